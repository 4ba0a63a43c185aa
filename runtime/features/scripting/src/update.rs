//! The callbacks that run every tick. Scripts that lack them are not even visited.

use greybox_gate::gate;
use greybox_pack::{Fixed, Run};
use greybox_script::{Value, Vm};

use crate::lua::seconds;
use crate::records::{Behaviour, BehaviourFlags, Subscriber};
use crate::{NOBODY, ScriptHost};

/// Runs `FixedUpdate`, before a step of the world.
#[inline]
pub fn fixed_update<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm) {
    let (scripts, scene) = game.parts();
    scene.time.stepped.advance(Fixed::ONE);
    scripts.in_fixed_update = true;
    let (subscribers, delta) = (scripts.settings.fixed_update, scene.time.stepped.delta);
    run_phase(game, vm, subscribers, delta);
    game.scripts().in_fixed_update = false;
}

/// Runs `Update`, once in a tick.
#[inline]
pub fn update<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm) {
    let (subscribers, delta) = (game.scripts().settings.update, game.scene().time.game.delta);
    run_phase(game, vm, subscribers, delta);
}

/// Runs `LateUpdate`, after everything has moved.
#[inline]
pub fn late_update<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm) {
    let (subscribers, delta) = (game.scripts().settings.late_update, game.scene().time.game.delta);
    run_phase(game, vm, subscribers, delta);
}

#[inline(always)]
fn run_phase<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, subscribers: Run, delta: u32) {
    if subscribers.count != 0 {
        time_subscribers(game, vm, subscribers, delta);
    }
}

#[gate(scripting, behaviours)]
fn time_subscribers<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, subscribers: Run, delta: u32) {
    let started = game.scripts().console.cycles();
    // A tick's length is 0, or at least 2⁻²², so it needs no box.
    let dt = Value::float(seconds(&game.scene().time, delta.into())).unwrap_or_default();
    call_subscribers(game, vm, subscribers, dt);
    game.scripts().current = NOBODY;
    game.scripts().count_time_since(started);
}

#[inline(always)]
fn call_subscribers<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, subscribers: Run, dt: Value) {
    let all = &game.scripts().subscribers[..subscribers.range().end];
    let mut later = subscribers.first.into()..all.len() as u32;
    while let Some(number) = later.next() {
        let (scripts, Subscriber { behaviour: index, slot }) =
            (game.scripts(), all[number as usize]);
        let Behaviour { flags, instance, handle, .. } = scripts.behaviours[usize::from(index)];
        if flags & BehaviourFlags::DECIDE_UPDATES != BehaviourFlags::UPDATING {
            continue;
        }
        scripts.current = index;
        if let Err(unwind) = vm.call_globals(game, (instance, slot), [handle, dt], &mut later) {
            let (scripts, scene) = game.parts();
            scripts.stop(scene, vm, scripts.current.into(), unwind);
        }
    }
}
