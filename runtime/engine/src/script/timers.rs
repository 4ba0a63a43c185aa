//! Timers, and coroutines that wait.

use bytemuck::{Pod, Zeroable};
use greybox_script::{Name, Result, Resumed, Value, Vm};
use greybox_sim::time::Clock;

use super::Listener;
use crate::game::Game;

/// Its listener is a function, or a coroutine to resume.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Timer {
    pub listener: Listener,
    pub id: i32,
    schedule: Schedule,
    /// The tick in which it was started, and does not fire.
    started: u32,
}

/// In a [`Clock`]'s counts.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Schedule {
    due: u32,
    /// 0 unless it repeats.
    period: u32,
    real_time: u32,
}

impl Game<'_> {
    pub fn clock(&self, real_time: bool) -> &Clock {
        if real_time { &self.world.time.real } else { &self.world.time.game }
    }

    /// Calls or resumes `task` after `delay`, and returns the timer's id.
    #[inline(never)]
    pub fn start_timer(
        &mut self,
        vm: &mut Vm,
        task: Value,
        delay: u32,
        repeats: bool,
        real_time: bool,
    ) -> Result<i32> {
        let due = self.clock(real_time).now.wrapping_add(delay);
        let period = if repeats { delay.max(1) } else { 0 };
        self.scripts.timers.reserve(vm)?;
        let timer = Timer {
            listener: self.listener(vm, task)?,
            id: self.scripts.next_id(),
            schedule: Schedule { due, period, real_time: real_time.into() },
            started: self.world.time.ticks,
        };
        self.scripts.last_waiter = task;
        self.scripts.timers.push(vm, timer).map(|()| timer.id)
    }

    /// They keep their places until the next tick, since the list may be being walked.
    #[inline(never)]
    pub fn drop_timers(&mut self, vm: &mut Vm, is_chosen: &dyn Fn(&Timer) -> bool) {
        for index in 0..self.scripts.timers.len() {
            if let Some(mut timer) = self.scripts.timers.get(vm, index).filter(is_chosen) {
                timer.listener.release(vm);
                self.scripts.timers.set(vm, index, timer);
            }
        }
    }

    /// Fires the timers that are due, oldest first.
    #[inline(never)]
    pub(super) fn run_timers(&mut self, vm: &mut Vm) {
        let mut has_gaps = false;
        for index in 0..self.scripts.timers.len() {
            let Some(timer) = self.scripts.timers.get(vm, index) else { break };
            let is_due = self.clock(timer.schedule.real_time != 0).has_reached(timer.schedule.due);
            has_gaps |= !timer.listener.is_set();
            if is_due && timer.started != self.world.time.ticks {
                has_gaps |= timer.schedule.period == 0;
                self.fire(vm, index, timer);
            }
        }
        if has_gaps {
            self.scripts.timers.retain(vm, |timer| timer.listener.is_set());
        }
    }

    #[inline(never)]
    fn fire(&mut self, vm: &mut Vm, index: u32, mut timer: Timer) {
        let (mut listener, Schedule { due, period, real_time }) = (timer.listener, timer.schedule);
        let clock = self.clock(real_time != 0);
        let next = due.wrapping_add(period);
        // A period shorter than a tick must not pile up calls.
        timer.schedule.due =
            if clock.has_reached(next) { clock.now.wrapping_add(clock.delta) } else { next };
        let repeats = period != 0 && self.is_listening(listener);
        if !repeats {
            timer.listener = Listener::default();
        }
        self.scripts.timers.set(vm, index, timer);
        let task = vm.held(listener.function);
        match vm.coroutine_status(task) {
            None => self.call_listener(vm, listener, &[]),
            Some(Name::SUSPENDED) if self.is_listening(listener) => {
                self.run_as(vm, listener.owner.into(), &mut |game, vm| game.drive(vm, task, &[]));
            }
            Some(_) => {}
        }
        if !repeats {
            listener.release(vm);
        }
    }

    /// Resumes a coroutine. One that yields without `Wait` goes on in the next tick.
    #[inline(never)]
    pub fn drive(&mut self, vm: &mut Vm, coroutine: Value, arguments: &[Value]) -> Result<()> {
        self.scripts.last_waiter = Value::NIL;
        let resumed = vm.resume(self, coroutine, arguments)?;
        if matches!(resumed, Resumed::Yielded(_)) && self.scripts.last_waiter != coroutine {
            self.start_timer(vm, coroutine, 0, false, true)?;
        }
        Ok(())
    }
}
