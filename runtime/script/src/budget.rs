//! Catching endless loops.
//!
//! Running code burns fuel, which is only a rough measure of time. Whenever it runs out, the clock
//! decides whether the call gets more.

use crate::error::{Result, Unwind};
use crate::vm::Vm;

/// A word of code burns 4 fuel, so this lasts for roughly 100,000 cycles.
const TANK: i32 = 16_000;
const CYCLES_PER_FUEL: u32 = 8;

#[derive(Clone, Copy)]
pub struct Budget {
    pub fuel: i32,
    /// When the call's first tank ran out. Most calls end sooner, and never read the clock.
    started: Option<u32>,
    limit: u32,
    clock: fn() -> u32,
}

impl Budget {
    pub fn new(limit: u32, clock: fn() -> u32) -> Self {
        Self { fuel: TANK, started: None, limit, clock }
    }

    #[inline(always)]
    pub fn restart(&mut self) {
        (self.fuel, self.started) = (TANK, None);
    }

    #[inline(always)]
    fn burn(&mut self, cycles: u32) {
        self.fuel -= (cycles / CYCLES_PER_FUEL) as i32;
    }

    /// Whether the call may go on.
    #[inline(always)]
    pub fn spend(&mut self, cycles: u32) -> bool {
        self.burn(cycles);
        self.fuel >= 0 || self.refuel()
    }

    #[cold]
    #[inline(never)]
    fn refuel(&mut self) -> bool {
        let now = (self.clock)();
        let in_time = now.wrapping_sub(*self.started.get_or_insert(now)) <= self.limit;
        self.fuel = if in_time { TANK } else { -1 };
        in_time
    }
}

impl Vm {
    /// Counts work against the running call's budget. A native that takes many thousands of cycles
    /// calls this, so that an endless loop around it is caught in good time.
    #[inline(always)]
    pub fn charge(&mut self, cycles: u32) -> Result<()> {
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

    /// Counts work, and leaves the verdict to the next call or backward jump.
    #[inline(always)]
    pub(crate) fn burn(&mut self, cycles: u32) {
        self.budget.burn(cycles);
    }

    /// Gives `body` a whole budget of its own, even from a native. A script that runs another's
    /// code can then go on if that turns out to be endless.
    #[inline(never)]
    pub fn isolate(&mut self, body: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let outer = self.budget.started.take();
        let outcome = body(self);
        if let Some(inner) = core::mem::replace(&mut self.budget.started, outer) {
            // The caller still pays a quarter, or it could start endless calls for ever.
            let forgiven =
                if outcome == Err(Unwind::Endless) { self.budget.limit / 4 * 3 } else { 0 };
            self.budget.started = Some(outer.unwrap_or(inner).wrapping_add(forgiven));
            self.budget.fuel = -1;
        }
        outcome
    }
}
