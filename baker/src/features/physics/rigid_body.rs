//! Rigid bodies.

use greybox_pack::Fixed;
use greybox_pack::collider::{BodyFlags, ColliderId, RigidBody};

use crate::fixed;
use crate::pipeline::Bake;
use crate::scene::hierarchy::Entry;

pub fn bake(entry: &Entry, collider: ColliderId, bake: &mut Bake) {
    let Some(it) = &entry.object.components.rigid_body else { return };
    let mut flags = BodyFlags::empty();
    flags.set(BodyFlags::KINEMATIC, it.is_kinematic);
    flags.set(BodyFlags::CAN_SLEEP, it.can_sleep);
    bake.sections.bodies.push(RigidBody {
        object: entry.id,
        collider,
        velocity: fixed::vector(it.velocity),
        mass: fixed::number(it.mass),
        gravity_scale: fixed::number(if it.use_gravity { it.gravity_scale } else { 0.0 }),
        bounce: fixed::number(it.bounce),
        friction: fixed::number(it.friction),
        drag: fixed::number(it.drag),
        stillness: Fixed::ZERO,
        support: ColliderId::NONE,
        flags,
    });
}
