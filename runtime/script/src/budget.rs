//! Catching endless loops.
//!
//! Running code burns fuel, which is only a rough measure of time. Whenever it runs out, the clock
//! decides whether the call gets more.

use core::num::NonZeroU32;

use crate::error::{Result, Unwind};
use crate::machine::Machine;

/// A word of code burns 4 fuel, so this lasts for roughly 100,000 cycles.
pub(crate) const FULL_FUEL: i32 = 16_000;
const CYCLES_PER_FUEL: u32 = 8;

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub fuel: i32,
    /// When the call's fuel first ran out. Most calls end sooner, and never read the clock.
    pub started: Option<NonZeroU32>,
    limit: u32,
    clock: fn() -> u32,
}

impl Budget {
    pub(crate) fn new(limit: u32, clock: fn() -> u32) -> Self {
        Self { fuel: FULL_FUEL, started: None, limit, clock }
    }

    #[inline(always)]
    pub(crate) fn restart(&mut self) {
        (self.fuel, self.started) = (FULL_FUEL, None);
    }

    #[inline(always)]
    fn burn(&mut self, cycles: u32) {
        self.fuel -= (cycles / CYCLES_PER_FUEL) as i32;
    }

    /// Starts the clock afresh for a nested call, and returns when the outer call's began.
    #[inline(always)]
    pub(crate) fn begin_isolation(&mut self) -> Option<NonZeroU32> {
        self.started.take()
    }

    #[inline(always)]
    pub(crate) fn end_isolation(&mut self, outer: Option<NonZeroU32>, was_endless: bool) {
        if let Some(inner) = core::mem::replace(&mut self.started, outer) {
            // The caller still pays a quarter, or it could start endless calls for ever.
            let forgiven = if was_endless { self.limit / 4 * 3 } else { 0 };
            self.started =
                Some(NonZeroU32::MIN | outer.unwrap_or(inner).get().wrapping_add(forgiven));
            self.fuel = -1;
        }
    }

    /// Whether the call may go on.
    #[inline(always)]
    pub(crate) fn spend(&mut self, cycles: u32) -> bool {
        self.burn(cycles);
        self.fuel >= 0 || self.refuel()
    }

    #[cold]
    #[inline(never)]
    fn refuel(&mut self) -> bool {
        let now = NonZeroU32::MIN | (self.clock)();
        let in_time = now.get().wrapping_sub(self.started.get_or_insert(now).get()) <= self.limit;
        self.fuel = if in_time { FULL_FUEL } else { -1 };
        in_time
    }
}

impl Machine {
    /// Counts work against the running call's budget, and fails if that is used up.
    #[inline(always)]
    pub(crate) fn charge(&mut self, cycles: u32) -> Result<()> {
        self.burn(cycles);
        if self.budget.fuel >= 0 { Ok(()) } else { self.refuel() }
    }

    #[cold]
    #[inline(never)]
    fn refuel(&mut self) -> Result<()> {
        if self.budget.refuel() || self.depth == 0 {
            Ok(())
        } else {
            Err(self.unwind(Unwind::Endless))
        }
    }

    /// Counts work, and leaves the check to the next call or backward jump.
    #[inline(always)]
    pub(crate) fn burn(&mut self, cycles: u32) {
        self.budget.burn(cycles);
    }
}
