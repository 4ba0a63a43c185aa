//! Upright capsules that walk, fall, and ride what they stand on.

mod ground;
mod open_ground;
mod slide;
mod stride;

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_pack::arithmetic::{level_length, mul, product, shrink_all, upwards};
use greybox_pack::math::{Angle, Direction, Quat, Unit, Vec3};
use greybox_scene::objects::Objects;

use crate::collision::Colliders;
use crate::collision::cast::Cast;
use crate::collision::contact::{to_local, to_world};
use crate::collision::query::{Filter, Piece};
use crate::records::collider::{
    Build, Character, CharacterFlags as Flags, ColliderFlags, ColliderId, RigidBody,
};
use crate::{Step, rigid_body};

/// Metres a second.
const FASTEST_FALL: Fixed = Fixed::from_bits(50 << 16);
/// Metres a step, along each axis.
const LONGEST_MOVE: Fixed = Fixed::from_bits(16 << 16);
/// A long move is made in strides of about a radius, so that it can follow the ground.
const MOST_STRIDES: i32 = 8;
const SUPPORTED: Flags = Flags::GROUNDED.union(Flags::WEDGED);

/// The colliders as one character meets them.
struct Surroundings<'c, 'p> {
    colliders: &'c Colliders<'p>,
    objects: &'c Objects<'c>,
    filter: Filter,
    /// The farthest that something near has moved in this step, and so may have moved into it.
    shove: Fixed,
}

impl Surroundings<'_, '_> {
    #[inline(always)]
    fn gather(&self, min: Vec3, max: Vec3, visit: &mut dyn FnMut(Piece)) {
        self.colliders.gather(self.colliders.window(min, max), &self.filter, self.objects, visit);
    }
}

/// Whether it stands on something or is wedged, so that it can jump.
pub fn is_grounded(character: &Character) -> bool {
    character.flags.intersects(SUPPORTED)
}

/// Adds to the move of the coming step.
pub fn request_move(character: &mut Character, motion: Vec3) {
    let add = |a: Fixed, b: Fixed| a.saturating_add(b).clamp(-LONGEST_MOVE, LONGEST_MOVE);
    let Vec3 { x, y, z } = character.wish;
    character.wish = Vec3::new(add(x, motion.x), add(y, motion.y), add(z, motion.z));
}

/// Launches it upwards, from the ground or not.
pub(crate) fn jump(character: &mut Character, speed: Fixed) {
    character.climb_speed = speed.clamp(-FASTEST_FALL, FASTEST_FALL);
    if speed > 0 {
        character.flags = character.flags.difference(SUPPORTED) | Flags::JUMPING;
    }
}

/// Jumps so that its gravity stops it `height` higher.
pub fn jump_to(character: &mut Character, height: Fixed) {
    let square = character.gravity.saturating_mul(height).to_bits().max(0) as u32;
    jump(character, Fixed::from_bits(((square * 2).isqrt() << 8) as i32));
}

/// Keeps its soles in place. False, with no change, if it would grow into something.
pub(crate) fn set_height(
    it: &mut Character,
    height: Fixed,
    colliders: &mut Colliders,
    objects: &mut Objects,
) -> bool {
    colliders.sync(objects);
    let Build { radius, skin, height: before, .. } = it.build;
    let head = objects.world_position(it.object) + it.to_feet + upwards(before - radius);
    let growth =
        Cast { origin: head, direction: Direction::Y, length: height - before + skin, radius };
    let filter = Filter::blocking(colliders.get(it.collider));
    if height > before && colliders.cast(&growth, &filter, objects).is_some() {
        return false;
    }
    it.build.height = height;
    let mover = colliders.resize(it.collider);
    (mover.center, mover.half_size) =
        (it.to_feet + upwards(height / 2), upwards(height / 2 + skin));
    true
}

#[gate(physics, characters)]
pub(crate) fn step(
    it: &mut Character,
    colliders: &mut Colliders,
    objects: &mut Objects,
    bodies: &mut [RigidBody],
    step: Step,
) {
    let wish = core::mem::take(&mut it.wish);
    let record = colliders.get(it.collider);
    let (flags, filter) = (record.flags, Filter::blocking(record));
    if !flags.contains(ColliderFlags::LIVE) {
        it.moved = Vec3::ZERO;
        return;
    }
    let start = objects.world_position(it.object) + it.to_feet;
    // A parent's space rounds positions, which must not pass for a script's move.
    if (start - it.feet).abs().largest().to_bits() > 64 {
        it.feet = start;
        it.flags.remove(SUPPORTED | Flags::PLACED);
    }
    let start = it.feet;
    if wish.y > Fixed::ZERO {
        it.flags.remove(SUPPORTED);
    }
    let grounded = it.flags.contains(Flags::GROUNDED);
    let rides = grounded && colliders.is_dynamic(it.ground);
    let carried = if rides { ride(it, colliders, objects) } else { Vec3::ZERO };
    let shove = colliders.shove(it.collider, objects).min(it.build.radius);
    let is_disturbed = flags.contains(ColliderFlags::CHANGED) || shove > Fixed::ZERO;
    it.flags.remove(Flags::HIT_WALL | Flags::HIT_CEILING);
    let is_idle = wish.x == 0 && wish.z == 0 && it.moved == Vec3::ZERO;
    if grounded && is_idle && !is_disturbed && !rides {
        return;
    }

    let mut bumps = stride::Bumps::new();
    let around = Surroundings { colliders, objects, filter, shove };
    let is_open = it.flags.contains(Flags::GROUNDED | Flags::PLACED | Flags::IN_THE_OPEN)
        && shove == 0
        && open_ground::cross(it, &around, Vec3 { y: carried.y, ..wish + carried });
    if !is_open {
        walk(it, &around, wish, carried, step, &mut bumps);
    }
    it.moved = it.feet - start - carried;
    if it.feet != start {
        colliders.drive(it.collider, it.feet - it.to_feet, it.feet - start, objects);
    }
    if it.flags.contains(Flags::GROUNDED) && colliders.is_dynamic(it.ground) {
        colliders.watch(it.ground, objects);
        drop_anchor(it, colliders);
    }
    for &(body, normal) in &bumps {
        rigid_body::push(bodies, colliders, body, normal, wish, it.push_strength, step);
    }
}

/// Moves its feet in strides, falling or rising if it is not on the ground.
#[inline(never)]
fn walk(
    it: &mut Character,
    around: &Surroundings,
    wish: Vec3,
    carried: Vec3,
    step: Step,
    bumps: &mut stride::Bumps,
) {
    let grounded = it.flags.contains(Flags::GROUNDED);
    let falls = it.flags.contains(Flags::USES_GRAVITY);
    let mut motion = Vec3 { y: carried.y, ..wish + carried };
    if !grounded {
        let before = it.climb_speed;
        if falls {
            it.climb_speed = (before - mul(it.gravity, step.length)).max(-FASTEST_FALL);
        }
        // The mean speed makes a jump as high at any tick rate.
        motion.y = wish.y + mul((before + it.climb_speed) >> 1, step.length);
    }
    let length = level_length(motion).to_bits();
    let radius = it.build.radius.to_bits();
    let mut strides = if length > radius { (length / radius + 1).min(MOST_STRIDES) } else { 1 };
    while strides > 0 {
        let part = match strides {
            1 => motion,
            _ if grounded => Vec3::new(motion.x / strides, motion.y, motion.z / strides),
            _ => shrink_all(motion, Unit::ONE / strides),
        };
        stride::take(it, around, part, falls || wish.y < 0, bumps);
        motion = motion - part;
        if it.flags.intersects(SUPPORTED | Flags::HIT_CEILING) {
            motion.y = Fixed::ZERO;
        }
        strides -= 1;
    }

    if it.flags.intersects(SUPPORTED) {
        it.climb_speed = Fixed::ZERO;
        it.flags.remove(Flags::JUMPING);
    } else if it.flags.contains(Flags::HIT_CEILING) {
        it.climb_speed = it.climb_speed.min(Fixed::ZERO);
    } else if grounded && falls {
        // Its foot was already rolling down over the edge.
        it.climb_speed = (it.moved.y.max(-it.build.radius >> 3) * step.rate).min(Fixed::ZERO);
    }
}

/// Notes where it stands on a ground that can move.
#[inline(never)]
fn drop_anchor(it: &mut Character, colliders: &Colliders) {
    let ground = colliders.shape(it.ground);
    let local = to_local(ground, it.feet);
    it.anchor = [local, ground.origin + to_world(ground, local)];
    it.anchor_axis = level_axis(colliders, it.ground);
}

/// How far the ground has carried it. It turns with the ground too.
#[inline(never)]
fn ride(it: &mut Character, colliders: &Colliders, objects: &mut Objects) -> Vec3 {
    let flags = colliders.flags(it.ground);
    if !flags.contains(ColliderFlags::LIVE) {
        return Vec3::ZERO;
    }
    let ground = colliders.shape(it.ground);
    let carried = ground.origin + to_world(ground, it.anchor[0]) - it.anchor[1];
    // A platform that is put somewhere else leaves its riders behind.
    if flags.contains(ColliderFlags::RENEWED) || carried.abs().largest() > it.build.height {
        return Vec3::ZERO;
    }
    let (Direction([x, _, z]), Direction([old_x, _, old_z])) =
        (level_axis(colliders, it.ground), it.anchor_axis);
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
