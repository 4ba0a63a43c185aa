//! The collision and trigger callbacks.

use greybox_script::Vm;
use greybox_scripting::arguments::ObjectArguments;
use greybox_scripting::objects::Callback;
use greybox_scripting::{ScriptHost, notify, notify_leaving};

use crate::Contact;
use crate::records::collider::Phase;

/// Tells both objects' scripts. The one that comes first in the scene hears first.
#[inline(never)]
pub fn deliver<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, contact: Contact) {
    let Contact { objects: [a, b], phase, is_trigger } = contact;
    let callback = match (phase, is_trigger) {
        (Phase::ENTER, false) => Callback::OnCollisionEnter,
        (Phase::STAY, false) => Callback::OnCollisionStay,
        (_, false) => Callback::OnCollisionExit,
        (Phase::ENTER, true) => Callback::OnTriggerEnter,
        (Phase::STAY, true) => Callback::OnTriggerStay,
        (_, true) => Callback::OnTriggerExit,
    };
    for (object, other) in [(a.min(b), a.max(b)), (a.max(b), a.min(b))] {
        let other = game.scene().handle(other);
        match phase {
            Phase::EXIT => notify_leaving(game, vm, object, callback, other),
            Phase::STAY if game.scene().objects.is_asleep(object) => {}
            _ => notify(game, vm, object, callback, &[other]),
        }
    }
}
