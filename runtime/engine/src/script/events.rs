//! Named messages between scripts.

use bytemuck::{Pod, Zeroable};
use greybox_script::{Held, Result, Value, Vm};

use super::Listener;
use crate::game::Game;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Subscription {
    pub listener: Listener,
    pub id: i32,
    name: Value,
    /// Keeps the name alive.
    held_name: Held,
}

impl Game<'_> {
    /// Returns the subscription's id.
    pub fn subscribe(&mut self, vm: &mut Vm, name: Value, function: Value) -> Result<i32> {
        self.scripts.subscriptions.reserve(vm)?;
        let mut held_name = vm.hold(name)?;
        let listener = self.listener(vm, function).inspect_err(|_| vm.release(&mut held_name))?;
        let id = self.scripts.next_id();
        self.scripts
            .subscriptions
            .push(vm, Subscription { listener, id, name, held_name })
            .map(|()| id)
    }

    /// The caller keeps the arguments alive. A listener that is added meanwhile is not called.
    pub fn emit(&mut self, vm: &mut Vm, name: Value, arguments: &[Value]) {
        for index in 0..self.scripts.subscriptions.len() {
            if let Some(found) =
                self.scripts.subscriptions.get(vm, index).filter(|it| it.name == name)
            {
                self.call_listener(vm, found.listener, arguments);
            }
        }
    }

    /// They keep their places until the tick ends, since the list may be being walked.
    #[inline(never)]
    pub fn drop_subscriptions(&mut self, vm: &mut Vm, is_chosen: &dyn Fn(&Subscription) -> bool) {
        for index in 0..self.scripts.subscriptions.len() {
            if let Some(mut chosen) = self.scripts.subscriptions.get(vm, index).filter(is_chosen) {
                chosen.listener.release(vm);
                vm.release(&mut chosen.held_name);
                self.scripts.subscriptions.set(vm, index, chosen);
                self.scripts.has_dropped_subscriptions = true;
            }
        }
    }

    pub(super) fn tidy_subscriptions(&mut self, vm: &mut Vm) {
        if core::mem::take(&mut self.scripts.has_dropped_subscriptions) {
            self.scripts.subscriptions.retain(vm, |it| it.listener.is_set());
        }
    }
}
