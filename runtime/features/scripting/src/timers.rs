//! Timers, and coroutines that wait.

use bytemuck::{Pod, Zeroable};
use greybox_gate::gate;
use greybox_scene::Scene;
use greybox_scene::time::Time;
use greybox_script::{Name, Result, Resumed, Value, Vm};

use crate::calls::{call_listener, run_as};
use crate::records::BehaviourFlags;
use crate::{Listener, ScriptHost, Scripts};

/// Its listener is a function, or a coroutine to resume.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Timer {
    pub(crate) listener: Listener,
    pub(crate) id: i32,
    schedule: Schedule,
    /// The tick in which it was started, and does not fire.
    started: u32,
}

/// In a clock's counts.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Schedule {
    due: u64,
    /// 0 unless it repeats.
    period: u64,
    real_time: u16,
    /// 1 while its script's object sleeps. Then `due` is the time that it has left.
    is_held: u16,
}

impl Scripts<'_> {
    /// Calls or resumes `task` after `delay`, and returns the timer's id.
    #[inline(never)]
    pub(crate) fn start_timer(
        &mut self,
        time: &Time,
        vm: &mut Vm,
        task: Value,
        delay: u64,
        repeats: bool,
        real_time: bool,
    ) -> Result<i32> {
        let due = time.clock(real_time).now + delay;
        let period = if repeats { delay.max(1) } else { 0 };
        self.timers.reserve(vm)?;
        let timer = Timer {
            listener: self.listener(vm, task)?,
            id: self.next_id(),
            schedule: Schedule { due, period, real_time: real_time.into(), is_held: 0 },
            started: time.ticks,
        };
        self.last_waiter = task;
        self.has_sleep_changed |=
            self.behaviours[usize::from(self.current)].flags.contains(BehaviourFlags::ASLEEP);
        self.timers.push(vm, timer).map(|()| timer.id)
    }

    /// Holds the timers whose scripts' objects are asleep, and lets the others run.
    #[gate(scripting, behaviours)]
    pub(crate) fn hold_timers(&mut self, scene: &Scene, vm: &mut Vm) {
        for index in 0..self.timers.len() {
            let Some(mut timer) = self.timers.get(vm, index) else { break };
            let Schedule { due, real_time, is_held, .. } = timer.schedule;
            let owner = self.behaviours[usize::from(timer.listener.owner)].object;
            let is_asleep = scene.objects.is_asleep(owner);
            if is_asleep != (is_held != 0) {
                let now = scene.time.clock(real_time != 0).now;
                timer.schedule.due =
                    if is_asleep { due.wrapping_sub(now) } else { due.wrapping_add(now) };
                timer.schedule.is_held = is_asleep.into();
                self.timers.set(vm, index, timer);
            }
        }
    }

    /// They keep their places until the next tick, since the list may be being walked.
    #[inline(never)]
    pub(crate) fn drop_timers(&mut self, vm: &mut Vm, is_chosen: &dyn Fn(&Timer) -> bool) {
        for index in 0..self.timers.len() {
            if let Some(mut timer) = self.timers.get(vm, index).filter(is_chosen) {
                timer.listener.release(vm);
                self.timers.set(vm, index, timer);
            }
        }
    }
}

/// Fires the timers that are due, oldest first.
#[inline(never)]
pub(crate) fn run_timers<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm) {
    let mut has_gaps = false;
    for index in 0..game.scripts().timers.len() {
        let Some(timer) = game.scripts().timers.get(vm, index) else { break };
        let Schedule { due, real_time, is_held, .. } = timer.schedule;
        let is_due = is_held == 0 && game.scene().time.clock(real_time != 0).has_reached(due);
        has_gaps |= !timer.listener.is_set();
        if is_due && timer.started != game.scene().time.ticks {
            has_gaps |= timer.schedule.period == 0;
            fire(game, vm, index, timer);
        }
    }
    if has_gaps {
        game.scripts().timers.retain(vm, |timer| timer.listener.is_set());
    }
}

#[inline(never)]
fn fire<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, index: u32, mut timer: Timer) {
    let (mut listener, Schedule { due, period, real_time, .. }) = (timer.listener, timer.schedule);
    let clock = *game.scene().time.clock(real_time != 0);
    let next = due + period;
    // A period shorter than a tick must not pile up calls.
    timer.schedule.due =
        if clock.has_reached(next) { clock.now + u64::from(clock.delta) } else { next };
    let repeats = period != 0 && game.scripts().is_listening(listener);
    if !repeats {
        timer.listener = Listener::default();
    }
    game.scripts().timers.set(vm, index, timer);
    let task = vm.held(listener.function);
    match vm.coroutine_status(task) {
        None => call_listener(game, vm, listener, &[]),
        Some(Name::SUSPENDED) if game.scripts().is_listening(listener) => {
            run_as(game, vm, listener.owner.into(), &mut |game, vm| drive(game, vm, task, &[]));
        }
        Some(_) => {}
    }
    if !repeats {
        listener.release(vm);
    }
}

/// Resumes a coroutine. One that yields without `Wait` goes on in the next tick.
#[inline(never)]
pub(crate) fn drive<'a>(
    game: &mut impl ScriptHost<'a>,
    vm: &mut Vm,
    coroutine: Value,
    arguments: &[Value],
) -> Result<()> {
    game.scripts().last_waiter = Value::NIL;
    let resumed = vm.resume(game, coroutine, arguments)?;
    if matches!(resumed, Resumed::Yielded(_)) && game.scripts().last_waiter != coroutine {
        let (scripts, scene) = game.parts();
        scripts.start_timer(&scene.time, vm, coroutine, 0, false, true)?;
    }
    Ok(())
}
