//! Calling into scripts, and stopping those that fail.

use bytemuck::{Pod, Zeroable};
use greybox_hal::{host, log, timer};
use greybox_pack::api::Callback;
use greybox_pack::object::ObjectId;
use greybox_pack::script::BehaviourFlags;
use greybox_script::{Held, Name, Result, Unwind, Value, Vm};

use super::NOBODY;
use crate::game::Game;

/// The most values that one call from the engine passes.
pub const MOST_ARGUMENTS: usize = 8;

/// A function that a script has handed over, to be called later on its behalf.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Listener {
    pub(super) function: Held,
    pub(super) owner: u16,
    generation: u16,
}

impl Listener {
    /// Whether it holds a function. The default does not.
    pub fn is_set(&self) -> bool {
        self.function != Held::NONE
    }

    pub fn release(&mut self, vm: &mut Vm) {
        vm.release(&mut self.function);
    }
}

type Body<'b, 'a> = &'b mut dyn FnMut(&mut Game<'a>, &mut Vm) -> Result<()>;

impl<'a> Game<'a> {
    /// Runs a callback in those of the object's scripts that are on. They get the object, then
    /// `arguments`.
    #[inline]
    pub fn notify(
        &mut self,
        vm: &mut Vm,
        object: ObjectId,
        callback: Callback,
        arguments: &[Value],
    ) {
        for index in self.behaviours_of(object) {
            if self.scripts.behaviours[index].callbacks & callback.bit() != 0 {
                self.notify_one(vm, index, callback, arguments);
            }
        }
    }

    #[inline(never)]
    fn notify_one(&mut self, vm: &mut Vm, index: usize, callback: Callback, arguments: &[Value]) {
        let mut kept = keep(vm, arguments);
        self.start(vm, index);
        if self.scripts.behaviours[index].flags.contains(BehaviourFlags::ON) {
            self.call_named(vm, index, callback.name(), arguments);
        }
        kept.iter_mut().take(arguments.len()).for_each(|held| vm.release(held));
    }

    /// Like [`Game::notify`], but it also reaches the scripts that went off with their object.
    #[inline(never)]
    pub fn notify_leaving(
        &mut self,
        vm: &mut Vm,
        object: ObjectId,
        callback: Callback,
        other: Value,
    ) {
        for index in self.behaviours_of(object) {
            let behaviour = &self.scripts.behaviours[index];
            let has_run =
                behaviour.flags.contains(BehaviourFlags::ENABLED | BehaviourFlags::STARTED);
            if has_run && behaviour.callbacks & callback.bit() != 0 {
                self.call_named(vm, index, callback.name(), &[other]);
            }
        }
    }

    /// Calls the global function `name` in each of the object's scripts that has one, on or not.
    /// They get the object, then `arguments`. Gives the last one's result.
    #[inline(never)]
    pub fn invoke(
        &mut self,
        vm: &mut Vm,
        object: ObjectId,
        name: Name,
        arguments: &[Value],
    ) -> Value {
        let mut kept = keep(vm, arguments);
        self.behaviours_of(object).for_each(|index| self.wake(vm, index));
        let results =
            self.behaviours_of(object).map(|index| self.call_named(vm, index, name, arguments));
        let result = results.flatten().last();
        kept.iter_mut().take(arguments.len()).for_each(|held| vm.release(held));
        result.unwrap_or(Value::NIL)
    }

    pub(super) fn call_back(&mut self, vm: &mut Vm, index: usize, callback: Callback) {
        if self.scripts.behaviours[index].callbacks & callback.bit() != 0 {
            self.call_named(vm, index, callback.name(), &[]);
        }
    }

    /// `None` if the script has no such function.
    #[inline(never)]
    fn call_named(
        &mut self,
        vm: &mut Vm,
        index: usize,
        name: Name,
        arguments: &[Value],
    ) -> Option<Value> {
        let behaviour = &self.scripts.behaviours[index];
        let function =
            Some(vm.global_named(behaviour.instance, name)).filter(|it| it.is_function())?;
        let mut all = [behaviour.handle; MOST_ARGUMENTS];
        let count = all[1..].iter_mut().zip(arguments).map(|(slot, &value)| *slot = value).count();
        Some(self.call_as(vm, index, function, &all[..count + 1]))
    }

    /// Keeps a function for [`Game::call_listener`], until it is released.
    pub fn listener_argument(&mut self, vm: &mut Vm, index: u32) -> Result<Listener> {
        let function = vm.function_argument(index)?;
        self.listener(vm, function)
    }

    #[inline(never)]
    pub(super) fn listener(&mut self, vm: &mut Vm, function: Value) -> Result<Listener> {
        let owner = self.scripts.current;
        let generation = self.scripts.behaviours[usize::from(owner)].generation as u16;
        Ok(Listener { function: vm.hold(function)?, owner, generation })
    }

    /// Whether it is set, and its script has neither failed nor been destroyed.
    pub fn is_listening(&self, listener: Listener) -> bool {
        listener.is_set() && {
            let owner = &self.scripts.behaviours[usize::from(listener.owner)];
            owner.generation as u16 == listener.generation
                && !owner.flags.contains(BehaviourFlags::STOPPED)
        }
    }

    /// Does nothing if the listener's script has failed or been destroyed.
    pub fn call_listener(&mut self, vm: &mut Vm, listener: Listener, arguments: &[Value]) {
        if self.is_listening(listener) {
            self.call_as(vm, listener.owner.into(), vm.held(listener.function), arguments);
        }
    }

    /// As [`Game::call_listener`], for arguments that take some making. `call` gets the function.
    pub fn run_listener(
        &mut self,
        vm: &mut Vm,
        listener: Listener,
        call: &dyn Fn(&mut Self, &mut Vm, Value) -> Result<()>,
    ) {
        if self.is_listening(listener) {
            let function = vm.held(listener.function);
            self.run_as(vm, listener.owner.into(), &mut |game, vm| call(game, vm, function));
        }
    }

    #[inline(never)]
    fn call_as(
        &mut self,
        vm: &mut Vm,
        index: usize,
        function: Value,
        arguments: &[Value],
    ) -> Value {
        let mut result = Value::NIL;
        self.run_as(vm, index, &mut |game, vm| {
            vm.call(game, function, arguments).map(|it| result = it)
        });
        result
    }

    /// Runs `body` on a behaviour's behalf, and stops that if it fails.
    #[inline(never)]
    pub(super) fn run_as(&mut self, vm: &mut Vm, index: usize, body: Body<'_, 'a>) {
        let outer = core::mem::replace(&mut self.scripts.current, index as u16);
        let started = (outer == NOBODY).then(timer::cycles);
        let outcome = vm.isolate(&mut |vm| body(self, vm));
        self.scripts.current = outer;
        if let Err(unwind) = outcome {
            self.stop(vm, index, unwind);
        }
        started.into_iter().for_each(|started| self.count_time_since(started));
    }

    #[cold]
    #[inline(never)]
    pub(super) fn stop(&mut self, vm: &mut Vm, index: usize, unwind: Unwind) {
        let behaviour = &mut self.scripts.behaviours[index];
        behaviour.flags = behaviour.flags.difference(BehaviourFlags::ON) | BehaviourFlags::STOPPED;
        let identity = &mut self.roster.identities[behaviour.object.index()];
        log!("error: {}", vm.report(unwind));
        let [script, object] = [behaviour.name, identity.name].map(|name| vm.name_text(name));
        for part in [b"the script \"", script, b"\" on \"", object, b"\" has been stopped\n"] {
            log::write(part);
        }
        host::count_recoverable_error();
        if unwind == Unwind::HeapFull {
            // The other scripts need the room.
            vm.release(&mut identity.fields);
            vm.release(&mut behaviour.properties);
        }
        self.end_instance(vm, index);
    }

    /// Lets go of a behaviour's globals, timers and listeners.
    pub(super) fn end_instance(&mut self, vm: &mut Vm, index: usize) {
        let behaviour = &mut self.scripts.behaviours[index];
        behaviour.generation += 1;
        vm.release(&mut behaviour.instance);
        self.drop_timers(vm, &|timer| usize::from(timer.listener.owner) == index);
        self.drop_subscriptions(vm, &|it| usize::from(it.listener.owner) == index);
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
