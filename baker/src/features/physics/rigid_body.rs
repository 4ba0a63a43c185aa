//! Rigid bodies.

use greybox_pack::Fixed;
use greybox_physics::records::collider::{BodyFlags, ColliderId, RigidBody};

use crate::fixed;
use crate::scene::hierarchy::Entry;

/// `None` if the object has none.
pub(crate) fn record(entry: &Entry, collider: ColliderId) -> Option<RigidBody> {
    let it = entry.object.components.rigid_body.as_ref()?;
    let mut flags = BodyFlags::empty();
    flags.set(BodyFlags::KINEMATIC, it.is_kinematic);
    flags.set(BodyFlags::CAN_SLEEP, it.can_sleep);
    Some(RigidBody {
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
    })
}
