//! Riding a ground that moves, and keeping its speed after leaving it.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::{along, dot, product};
use greybox_pack::math::{Angle, Direction, Quat, Vec3};
use greybox_scene::objects::Objects;

use super::FASTEST_FALL;
use crate::Step;
use crate::collision::Colliders;
use crate::collision::contact::{to_local, to_world};
use crate::records::collider::{Character, CharacterFlags as Flags, ColliderFlags, ColliderId};

/// How far the ground that it is on, or has left, takes it in this step.
#[inline(never)]
pub(super) fn carry(
    it: &mut Character,
    colliders: &Colliders,
    objects: &mut Objects,
    step: Step,
) -> Vec3 {
    if it.flags.contains(Flags::GROUNDED) {
        return ride(it, colliders, objects);
    }
    if !it.flags.contains(Flags::KEEPS_CARRY | Flags::USES_GRAVITY) {
        it.carry = Vec3::ZERO;
    }
    // A lift that sinks takes nothing from a jump.
    let rise = core::mem::take(&mut it.carry.y).max(Fixed::ZERO);
    it.climb_speed = (it.climb_speed + rise * step.rate).min(FASTEST_FALL);
    it.carry
}

/// After the move. `ridden` is how far the ground has carried it, if it began the step on one
/// that moves.
#[inline(never)]
pub(super) fn settle(
    it: &mut Character,
    ridden: Option<Vec3>,
    colliders: &mut Colliders,
    objects: &mut Objects,
) {
    let ground = it.ground.collider;
    if it.flags.contains(Flags::GROUNDED) && colliders.is_dynamic(ground) {
        let shift = || Some(colliders.shift(ground)).filter(|&by| is_travel(by, it, colliders));
        it.carry = ridden.or_else(shift).unwrap_or_default();
        colliders.watch(ground, objects);
        drop_anchor(it, colliders);
    } else if it.flags.intersects(Flags::GROUNDED | Flags::WEDGED) {
        it.carry = Vec3::ZERO;
    } else if let Some(carried) = ridden {
        it.carry = carried;
    } else if it.flags.contains(Flags::HIT_WALL) {
        let into = dot(it.carry, it.wall_normal).min(Fixed::ZERO);
        it.carry = Vec3 { y: Fixed::ZERO, ..it.carry - along(it.wall_normal, into) };
    }
}

/// A platform that is put somewhere else leaves its riders behind.
fn is_travel(shift: Vec3, it: &Character, colliders: &Colliders) -> bool {
    let flags = colliders.flags(it.ground.collider);
    flags & (ColliderFlags::LIVE | ColliderFlags::RENEWED) == ColliderFlags::LIVE
        && shift.longest() <= it.build.height
}

/// Notes where it stands on a ground that can move.
fn drop_anchor(it: &mut Character, colliders: &Colliders) {
    let ground = colliders.shape(it.ground.collider);
    let local = to_local(ground, it.feet);
    it.anchor = [local, ground.origin + to_world(ground, local)];
    it.anchor_axis = level_axis(colliders, it.ground.collider);
}

/// How far the ground has carried it. It turns with the ground too.
fn ride(it: &mut Character, colliders: &Colliders, objects: &mut Objects) -> Vec3 {
    let ground = colliders.shape(it.ground.collider);
    let carried = ground.origin + to_world(ground, it.anchor[0]) - it.anchor[1];
    if !is_travel(carried, it, colliders) {
        return Vec3::ZERO;
    }
    let (Direction([x, _, z]), Direction([old_x, _, old_z])) =
        (level_axis(colliders, it.ground.collider), it.anchor_axis);
    if (x, z) != (old_x, old_z) {
        let sine = product(old_z, x) - product(old_x, z);
        let cosine = product(old_x, x) + product(old_z, z);
        let turn = Angle::towards(sine.to_bits(), cosine.to_bits());
        let rotation = objects.local(it.object).rotation;
        objects.set_rotation(it.object, Quat::from_yaw_pitch(turn, Angle(0)).then_local(rotation));
    }
    it.footing.height += carried.y;
    carried
}

/// An axis of the ground that is far enough from upright to show which way it faces.
fn level_axis(colliders: &Colliders, ground: ColliderId) -> Direction {
    let shape = colliders.shape(ground);
    shape.axis(if shape.axis(0).0[1].abs() < 0.9 { 0 } else { 2 })
}
