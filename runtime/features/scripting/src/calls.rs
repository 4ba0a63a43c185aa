//! Calling into scripts, and stopping those that fail.

use core::fmt::{self, Write};

use bytemuck::{Pod, Zeroable};
use greybox_gate::gate;
use greybox_pack::{Name, ObjectId};
use greybox_scene::Scene;
use greybox_scene::overflow::Limit;
use greybox_script::{Held, Result, Unwind, Value, Vm};

use crate::fields::own_fields;
use crate::lifecycle::{start, wake};
use crate::objects::Callback;
use crate::records::BehaviourFlags;
use crate::{Console, NOBODY, ScriptHost, Scripts};

/// The most values that one call into a script passes.
pub(crate) const MOST_ARGUMENTS: usize = 8;

/// A function that a script has handed over, to be called later on its behalf.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Listener {
    pub(crate) function: Held,
    pub(crate) owner: u16,
    generation: u16,
}

impl Listener {
    /// Whether it holds a function. The default does not.
    pub fn is_set(&self) -> bool {
        self.function != Held::NONE
    }

    /// Lets the function go, and leaves the listener unset.
    pub fn release(&mut self, vm: &mut Vm) {
        vm.release(&mut self.function);
    }
}

/// Runs a callback in those of the object's scripts that are on. They get the object, then
/// `arguments`.
#[inline]
pub fn notify<'a>(
    game: &mut impl ScriptHost<'a>,
    vm: &mut Vm,
    object: ObjectId,
    callback: Callback,
    arguments: &[Value],
) {
    for index in game.scene().roster.behaviours_of(object) {
        if game.scripts().behaviours[index].callbacks & callback.bit() != 0 {
            notify_one(game, vm, index, callback, arguments);
        }
    }
}

#[gate(scripting, behaviours)]
fn notify_one<'a>(
    game: &mut impl ScriptHost<'a>,
    vm: &mut Vm,
    index: usize,
    callback: Callback,
    arguments: &[Value],
) {
    let mut kept = keep(vm, arguments);
    start(game, vm, index);
    if game.scripts().behaviours[index].flags.contains(BehaviourFlags::ON) {
        call_named(game, vm, index, callback.name(), arguments);
    }
    kept.iter_mut().take(arguments.len()).for_each(|held| vm.release(held));
}

/// Like [`notify`], but it also reaches the scripts that went off with their object.
#[inline(never)]
pub fn notify_leaving<'a>(
    game: &mut impl ScriptHost<'a>,
    vm: &mut Vm,
    object: ObjectId,
    callback: Callback,
    other: Value,
) {
    for index in game.scene().roster.behaviours_of(object) {
        let behaviour = &game.scripts().behaviours[index];
        let has_run = behaviour.flags.contains(BehaviourFlags::ENABLED | BehaviourFlags::STARTED);
        if has_run && behaviour.callbacks & callback.bit() != 0 {
            call_named(game, vm, index, callback.name(), &[other]);
        }
    }
}

/// Calls the global function `name` in each of the object's scripts that has one, on or not.
/// They get the object, then `arguments`. Gives the last one's result.
#[inline]
pub fn invoke<'a>(
    game: &mut impl ScriptHost<'a>,
    vm: &mut Vm,
    object: ObjectId,
    name: Name,
    arguments: &[Value],
) -> Value {
    if game.scripts().is_empty() {
        Value::NIL
    } else {
        invoke_each(game, vm, object, name, arguments)
    }
}

#[gate(scripting, behaviours)]
fn invoke_each<'a>(
    game: &mut impl ScriptHost<'a>,
    vm: &mut Vm,
    object: ObjectId,
    name: Name,
    arguments: &[Value],
) -> Value {
    let mut kept = keep(vm, arguments);
    let own = game.scene().roster.behaviours_of(object);
    own.clone().for_each(|index| wake(game, vm, index));
    let result = own
        .filter_map(|index| call_named(game, vm, index, name, arguments))
        .fold(Value::NIL, |_, it| it);
    kept.iter_mut().take(arguments.len()).for_each(|held| vm.release(held));
    result
}

pub(crate) fn call_back<'a>(
    game: &mut impl ScriptHost<'a>,
    vm: &mut Vm,
    index: usize,
    callback: Callback,
) {
    if game.scripts().behaviours[index].callbacks & callback.bit() != 0 {
        call_named(game, vm, index, callback.name(), &[]);
    }
}

/// `None` if the script has no such function.
#[gate(scripting, behaviours)]
fn call_named<'a>(
    game: &mut impl ScriptHost<'a>,
    vm: &mut Vm,
    index: usize,
    name: Name,
    arguments: &[Value],
) -> Option<Value> {
    let behaviour = &game.scripts().behaviours[index];
    let function = Some(vm.global_named(behaviour.instance, name)).filter(|it| it.is_function())?;
    let mut all = [behaviour.handle; MOST_ARGUMENTS];
    let count = all[1..].iter_mut().zip(arguments).map(|(slot, &value)| *slot = value).count();
    Some(call_as(game, vm, index, function, &all[..count + 1]))
}

/// Does nothing if the listener's script has failed or been destroyed.
pub fn call_listener<'a>(
    game: &mut impl ScriptHost<'a>,
    vm: &mut Vm,
    listener: Listener,
    arguments: &[Value],
) {
    if game.scripts().is_listening(listener) {
        call_as(game, vm, listener.owner.into(), vm.held(listener.function), arguments);
    }
}

/// As [`call_listener`], for arguments that take some making. `call` gets the function.
pub fn run_listener<'a, G: ScriptHost<'a>>(
    game: &mut G,
    vm: &mut Vm,
    listener: Listener,
    call: &dyn Fn(&mut G, &mut Vm, Value) -> Result<()>,
) {
    if game.scripts().is_listening(listener) {
        let function = vm.held(listener.function);
        run_as(game, vm, listener.owner.into(), &mut |game, vm| call(game, vm, function));
    }
}

#[gate(scripting, behaviours)]
fn call_as<'a>(
    game: &mut impl ScriptHost<'a>,
    vm: &mut Vm,
    index: usize,
    function: Value,
    arguments: &[Value],
) -> Value {
    let mut result = Value::NIL;
    run_as(game, vm, index, &mut |game, vm| {
        vm.call(game, function, arguments).map(|it| result = it)
    });
    result
}

/// Runs `body` on a behaviour's behalf, and stops that if it fails.
#[inline(never)]
pub(crate) fn run_as<'a, G: ScriptHost<'a>>(
    game: &mut G,
    vm: &mut Vm,
    index: usize,
    body: &mut dyn FnMut(&mut G, &mut Vm) -> Result<()>,
) {
    let outer = core::mem::replace(&mut game.scripts().current, index as u16);
    let started = (outer == NOBODY).then(|| game.scripts().console.cycles());
    let outcome = vm.isolate(&mut |vm| body(game, vm));
    let (scripts, scene) = game.parts();
    scripts.current = outer;
    if let Err(unwind) = outcome {
        scripts.stop(scene, vm, index, unwind);
    }
    if let Some(started) = started {
        scripts.count_time_since(started);
    }
}

impl Scripts<'_> {
    /// Keeps a function for [`call_listener`], until it is released.
    pub fn listener_argument(&self, vm: &mut Vm, index: u32) -> Result<Listener> {
        let function = vm.function_argument(index)?;
        self.listener(vm, function)
    }

    #[inline(never)]
    pub(crate) fn listener(&self, vm: &mut Vm, function: Value) -> Result<Listener> {
        let owner = self.current;
        let generation = self.behaviours[usize::from(owner)].generation as u16;
        Ok(Listener { function: vm.hold(function)?, owner, generation })
    }

    /// Whether it is set, and its script has neither failed nor been destroyed.
    pub fn is_listening(&self, listener: Listener) -> bool {
        listener.is_set() && {
            let owner = &self.behaviours[usize::from(listener.owner)];
            owner.generation as u16 == listener.generation
                && !owner.flags.contains(BehaviourFlags::STOPPED)
        }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn stop(&mut self, scene: &mut Scene, vm: &mut Vm, index: usize, unwind: Unwind) {
        let behaviour = &mut self.behaviours[index];
        behaviour.flags = behaviour.flags.difference(BehaviourFlags::ON) | BehaviourFlags::STOPPED;
        let identity = &mut scene.roster.identities[behaviour.object.index()];
        // Writing to the log cannot fail.
        let _ = writeln!(Log(self.console), "error: {}", vm.report(unwind));
        let [script, object] = [behaviour.name, identity.name].map(|name| vm.name_text(name));
        for part in [b"the script \"", script, b"\" on \"", object, b"\" has been stopped\n"] {
            self.console.log(part);
        }
        self.console.count_script_error();
        if unwind == Unwind::HeapFull {
            scene.overflows.count(Limit::LuaHeap, 1);
            // The other scripts need the room.
            vm.release(own_fields(identity));
            vm.release(&mut behaviour.properties);
        }
        self.end_instance(vm, index);
    }

    /// Lets go of a behaviour's globals, timers and listeners.
    pub(crate) fn end_instance(&mut self, vm: &mut Vm, index: usize) {
        let behaviour = &mut self.behaviours[index];
        behaviour.generation += 1;
        vm.release(&mut behaviour.instance);
        self.drop_timers(vm, &|timer| usize::from(timer.listener.owner) == index);
        self.drop_subscriptions(vm, &|it| usize::from(it.listener.owner) == index);
    }
}

struct Log<'a>(&'a dyn Console);

impl Write for Log<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.log(text.as_bytes());
        Ok(())
    }
}

/// Keeps arguments alive while several scripts run in turn.
#[inline(never)]
fn keep(vm: &mut Vm, arguments: &[Value]) -> [Held; MOST_ARGUMENTS] {
    let mut kept = [Held::NONE; _];
    for (held, &value) in kept.iter_mut().zip(arguments).filter(|(_, value)| value.is_in_heap()) {
        *held = vm.hold_or_remember(value);
    }
    kept
}
