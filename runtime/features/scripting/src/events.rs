//! Named messages between scripts.

use bytemuck::{Pod, Zeroable};
use greybox_script::{Held, Result, Value, Vm};

use crate::calls::call_listener;
use crate::{Listener, ScriptHost, Scripts};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Subscription {
    pub(crate) listener: Listener,
    pub(crate) id: i32,
    name: Value,
    /// Keeps the name alive.
    held_name: Held,
}

impl Scripts<'_> {
    /// Returns the subscription's id.
    pub(crate) fn subscribe(&mut self, vm: &mut Vm, name: Value, function: Value) -> Result<i32> {
        self.subscriptions.reserve(vm)?;
        let mut held_name = vm.hold(name)?;
        let listener = self.listener(vm, function).inspect_err(|_| vm.release(&mut held_name))?;
        let id = self.next_id();
        self.subscriptions.push(vm, Subscription { listener, id, name, held_name }).map(|()| id)
    }

    /// They keep their places until the tick ends, since the list may be being walked.
    #[inline(never)]
    pub(crate) fn drop_subscriptions(
        &mut self,
        vm: &mut Vm,
        is_chosen: &dyn Fn(&Subscription) -> bool,
    ) {
        for index in 0..self.subscriptions.len() {
            if let Some(mut chosen) = self.subscriptions.get(vm, index).filter(is_chosen) {
                chosen.listener.release(vm);
                vm.release(&mut chosen.held_name);
                self.subscriptions.set(vm, index, chosen);
                self.has_dropped_subscriptions = true;
            }
        }
    }

    pub(crate) fn tidy_subscriptions(&mut self, vm: &mut Vm) {
        if core::mem::take(&mut self.has_dropped_subscriptions) {
            self.subscriptions.retain(vm, |it| it.listener.is_set());
        }
    }
}

/// The caller keeps the arguments alive. A listener that is added meanwhile is not called.
pub(crate) fn emit<'a>(
    game: &mut impl ScriptHost<'a>,
    vm: &mut Vm,
    name: Value,
    arguments: &[Value],
) {
    for index in 0..game.scripts().subscriptions.len() {
        if let Some(found) =
            game.scripts().subscriptions.get(vm, index).filter(|it| it.name == name)
        {
            call_listener(game, vm, found.listener, arguments);
        }
    }
}
