//! When the collector runs, and for how long.

use greybox_bytecode::Value;

use super::Heap;
use super::collector::Phase;
use crate::machine::{Machine, Roots};

/// Keeps a cycle moving while scripts allocate little.
const SMALLEST_STEP: u32 = 1_500;
/// What a cycle is taken to cost for each byte in use, until one has been timed.
const FIRST_WORK_PER_BYTE: u32 = 4;

pub(crate) struct Pacing {
    clock: fn() -> u32,
    /// Time spent collecting that the embedder has not yet asked about.
    cycles: u32,
    /// The free block that the last step of sweeping ended with, or 0.
    pub last_swept: u32,
    available_after_step: u32,
    /// A cycle begins when fewer bytes than this are left.
    threshold: u32,
    expected_work: u32,
    work_done: u32,
    is_running: bool,
    #[cfg(not(target_arch = "mips"))]
    stressed: bool,
}

impl Pacing {
    pub(crate) fn new(capacity: u32, clock: fn() -> u32) -> Self {
        Self {
            clock,
            cycles: 0,
            last_swept: 0,
            available_after_step: capacity,
            threshold: capacity / 4 * 3,
            expected_work: capacity / 4 * FIRST_WORK_PER_BYTE,
            work_done: 0,
            is_running: true,
            #[cfg(not(target_arch = "mips"))]
            stressed: false,
        }
    }
}

impl Heap {
    pub(super) fn finish_cycle(&mut self) {
        self.pacing.last_swept = 0;
        // What was made during the cycle is probably garbage too, so a busy heap goes straight on.
        // One that is mostly free can afford a longer rest.
        let available = self.available();
        let rest = if available > self.capacity() / 2 { available / 3 } else { available / 8 };
        self.pacing.threshold = available - rest;
    }

    #[inline(always)]
    pub(super) fn is_stressed(&self) -> bool {
        #[cfg(not(target_arch = "mips"))]
        return self.pacing.stressed;
        #[cfg(target_arch = "mips")]
        false
    }

    /// Enough work to end the cycle well before the heap fills at the present rate.
    fn work_due(&self) -> u32 {
        let Pacing { available_after_step, expected_work, work_done, .. } = self.pacing;
        let allocated = available_after_step.saturating_sub(self.available());
        let remaining = expected_work.saturating_sub(work_done).max(expected_work / 2);
        let headroom = self.available() / 2 + 1;
        // The heap has at most 23 bits of bytes, so this share of the headroom has room for 8 more.
        let share = (allocated << 8).div_ceil(headroom);
        let due = (u64::from(share) * u64::from(remaining)) >> 8;
        (due.min(u32::MAX.into()) as u32).max(SMALLEST_STEP)
    }
}

impl Machine {
    #[inline(never)]
    fn spend(&mut self, budget: u32) -> u32 {
        let budget = budget.min(i32::MAX as u32 / 2) as i32;
        let spent = (budget - self.work(budget)) as u32;
        let Heap { pacing, phase, .. } = &mut self.heap;
        pacing.work_done += spent;
        if *phase == Phase::Idle && spent != 0 {
            pacing.expected_work = core::mem::take(&mut pacing.work_done);
        }
        spent
    }

    /// Collects garbage for as long as recent allocation calls for, and at most about `budget`
    /// cycles.
    pub(crate) fn collect_step(&mut self, budget: u32) {
        self.fast_stack_clean = 0;
        self.roots.recent = [Value::NIL; _];
        self.roots.pinned = [Value::NIL; _];
        let Heap { phase, pacing, .. } = &self.heap;
        if (*phase != Phase::Idle || self.heap.available() < pacing.threshold) && pacing.is_running
        {
            self.collect_for(self.heap.work_due().min(budget));
        }
        self.heap.pacing.available_after_step = self.heap.available();
    }

    /// Works for about `budget` cycles, and returns whether that has ended a cycle.
    #[inline(never)]
    pub(crate) fn collect_for(&mut self, budget: u32) -> bool {
        let started = (self.heap.pacing.clock)();
        if self.heap.phase == Phase::Idle {
            self.begin_cycle();
        }
        self.spend(budget);
        self.count_time_since(started);
        self.heap.phase == Phase::Idle
    }

    /// If this is false, only a full heap or a script starts a collection.
    pub(crate) fn is_collector_running(&mut self) -> &mut bool {
        &mut self.heap.pacing.is_running
    }

    /// Frees all garbage, however long that takes.
    #[inline(never)]
    pub(crate) fn collect_all(&mut self) {
        let started = (self.heap.pacing.clock)();
        let mut spent = self.spend(u32::MAX);
        self.begin_cycle();
        self.heap.weak.is_atomic = true;
        spent += self.spend(u32::MAX);
        self.heap.weak.is_atomic = false;
        self.burn(spent);
        self.count_time_since(started);
    }

    /// Bytes in use, garbage included.
    pub(crate) fn heap_used(&self) -> u32 {
        self.heap.capacity() - self.heap.available()
    }

    /// The time spent collecting since the last call, by the embedder's clock.
    pub(crate) fn take_collection_cycles(&mut self) -> u32 {
        core::mem::take(&mut self.heap.pacing.cycles)
    }

    fn count_time_since(&mut self, started: u32) {
        let pacing = &mut self.heap.pacing;
        pacing.cycles = pacing.cycles.wrapping_add((pacing.clock)().wrapping_sub(started));
    }

    fn begin_cycle(&mut self) {
        self.heap.begin_marking();
        self.fast_stack_clean = 0;
        if self.depth != 0 {
            self.memory.clear(self.free_slot(), self.stack_limit);
            // Stacks change without telling the collector, so the live ones are read now.
            self.heap.shade_range(self.stack, self.stack_limit);
            self.heap.shade_range(self.fast_stack, self.fast_stack_limit);
            self.shade_waiting_stacks();
        }
        let roots: &[Value; size_of::<Roots>() / 4] = bytemuck::cast_ref(&self.roots);
        roots.iter().for_each(|&root| self.heap.shade(root));
    }

    #[cfg(not(target_arch = "mips"))]
    pub(crate) fn stress_collector(&mut self) {
        self.heap.pacing.stressed = true;
    }

    pub(super) fn apply_stress(&mut self) {
        if self.heap.is_stressed() {
            let budget = self.budget;
            self.collect_all();
            self.begin_cycle();
            self.spend(self.heap.pacing.cycles / 1000 % 17 * 400);
            self.budget = budget;
        }
    }
}
