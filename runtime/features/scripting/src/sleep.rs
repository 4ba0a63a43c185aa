//! What it means for scripts that their objects fall asleep and wake.

use greybox_gate::gate;
use greybox_pack::ObjectId;
use greybox_scene::Scene;
use greybox_script::Vm;

use crate::calls::call_back;
use crate::lifecycle::{follow_family, start};
use crate::objects::Callback;
use crate::records::BehaviourFlags as Flags;
use crate::{ScriptHost, Scripts};

/// Tells the scripts of `root` and of all below it, which have fallen asleep or woken.
pub fn follow_change<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, root: ObjectId) {
    game.scripts().has_sleep_changed = true;
    follow_family(game, vm, root);
}

/// Stops the timers of those that have fallen asleep, and starts those of the woken.
pub fn follow_timers(scripts: &mut Scripts, scene: &Scene, vm: &mut Vm) {
    if core::mem::take(&mut scripts.has_sleep_changed) && !scripts.is_empty() {
        scripts.hold_timers(scene, vm);
    }
}

/// Has an object sleep as its new parent does.
#[gate(scripting, sleepers)]
pub(crate) fn follow_parent<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, object: ObjectId) {
    let Scene { sleep, objects, .. } = game.scene();
    if sleep.follow_parent(object, objects) {
        follow_change(game, vm, object);
    }
}

/// Gives a behaviour that is on its `OnSleep` or `OnWake`, if one is due.
#[gate(scripting, sleepers)]
pub(crate) fn tell<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, index: usize) {
    let (scripts, scene) = game.parts();
    let behaviour = &mut scripts.behaviours[index];
    let is_asleep = scene.objects.is_asleep(behaviour.object);
    if behaviour.flags.contains(Flags::ON) && is_asleep != behaviour.flags.contains(Flags::ASLEEP) {
        behaviour.flags.toggle(Flags::ASLEEP);
        let callback = if is_asleep { Callback::OnSleep } else { Callback::OnWake };
        if behaviour.callbacks & callback.bit() != 0 {
            start(game, vm, index);
            call_back(game, vm, index, callback);
        }
    }
}
