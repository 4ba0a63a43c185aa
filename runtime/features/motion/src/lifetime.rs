//! Objects that last for a set time.

use greybox_gate::gate;
use greybox_pack::ObjectId;
use greybox_scene::Scene;
use greybox_scene::objects::Objects;

use crate::records::Lifetime;

/// Takes a step from the time of each active object, and says whether any has run out.
#[gate(motion, lifetimes)]
pub(crate) fn step(lifetimes: &mut [Lifetime], objects: &Objects) -> bool {
    let mut any_expired = false;
    for Lifetime { object, steps_left, .. } in lifetimes {
        if objects.is_active(*object) {
            *steps_left = steps_left.saturating_sub(1);
            any_expired |= *steps_left == 0;
        }
    }
    any_expired
}

/// The first living object from `next` on whose time has run out. `next` moves past it.
pub(crate) fn next_expired(
    lifetimes: &[Lifetime],
    next: &mut usize,
    scene: &Scene,
) -> Option<ObjectId> {
    loop {
        let lifetime = lifetimes.get(*next)?;
        *next += 1;
        if lifetime.steps_left == 0 && scene.roster.is_alive(lifetime.object) {
            return Some(lifetime.object);
        }
    }
}
