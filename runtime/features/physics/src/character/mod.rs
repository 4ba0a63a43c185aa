//! Upright capsules that walk, fall, and ride what they stand on.

mod ground;
mod open_ground;
mod platform;
mod slide;
mod stride;
mod walk;

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_pack::arithmetic::{saturating_times, upwards};
use greybox_pack::math::{Direction, Vec3};
use greybox_scene::objects::Objects;

use crate::collision::Colliders;
use crate::collision::cast::Cast;
use crate::collision::query::Filter;
use crate::collision::surroundings::Surroundings;
use crate::records::collider::{
    Build, Character, CharacterFlags as Flags, ColliderFlags, RigidBody,
};
use crate::records::neighbourhood::Neighbourhood;
use crate::{Step, rigid_body};

/// Metres a second.
const FASTEST_FALL: Fixed = Fixed::from_bits(50 << 16);
/// Metres a step, along each axis.
const LONGEST_MOVE: Fixed = Fixed::from_bits(16 << 16);
const SUPPORTED: Flags = Flags::GROUNDED.union(Flags::WEDGED);

/// Whether it stands on something or is wedged, so that it can jump.
pub fn is_grounded(character: &Character) -> bool {
    character.flags.intersects(SUPPORTED)
}

/// Adds to the move of the coming step.
pub fn request_move(character: &mut Character, motion: Vec3) {
    let Vec3 { x, y, z } = &mut character.wish;
    *x = x.saturating_add(motion.x);
    *y = y.saturating_add(motion.y);
    *z = z.saturating_add(motion.z);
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
    let square = saturating_times(character.gravity, height).to_bits().max(0) as u32;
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

/// False if its move has been cut short, for the number of faces in its way.
#[gate(physics, characters)]
pub(crate) fn step(
    it: &mut Character,
    neighbourhood: Option<&mut Neighbourhood>,
    colliders: &mut Colliders,
    objects: &mut Objects,
    bodies: &mut [RigidBody],
    step: Step,
) -> bool {
    let mut wish = core::mem::take(&mut it.wish);
    let flags = colliders.flags(it.collider);
    // One that stands on the ground costs little, and must learn if that goes.
    let hangs =
        objects.is_asleep(it.object) && wish == Vec3::ZERO && !it.flags.contains(Flags::GROUNDED);
    if !flags.contains(ColliderFlags::LIVE) || hangs {
        it.moved = Vec3::ZERO;
        return true;
    }
    colliders.cap(&mut wish, LONGEST_MOVE);
    let start = objects.world_position(it.object) + it.to_feet;
    // A parent's space rounds positions, which must not pass for a script's move.
    let is_off = |a: Fixed, b: Fixed| a.wrapping_sub(b).to_bits().wrapping_add(64) as u32 > 128;
    if is_off(start.x, it.feet.x) || is_off(start.y, it.feet.y) || is_off(start.z, it.feet.z) {
        it.feet = start;
        it.carry = Vec3::ZERO;
        it.flags.remove(SUPPORTED | Flags::PLACED);
    }
    let start = it.feet;
    if wish.y > Fixed::ZERO {
        it.flags.remove(SUPPORTED);
    }
    let grounded = it.flags.contains(Flags::GROUNDED);
    let rides = grounded && colliders.is_dynamic(it.ground.collider);
    let is_carried = rides || !grounded && it.carry != Vec3::ZERO;
    let carried =
        if is_carried { platform::carry(it, colliders, objects, step) } else { Vec3::ZERO };
    let mut around = Surroundings::new(it.collider, neighbourhood, colliders, objects);
    around.shove = around.measure_shove(it.collider).min(it.build.radius);
    let is_disturbed = flags.contains(ColliderFlags::CHANGED) || around.shove > Fixed::ZERO;
    it.flags.remove(Flags::HIT_WALL | Flags::HIT_CEILING);
    let is_idle = wish.x.is_zero() && wish.z.is_zero() && it.moved == Vec3::ZERO;
    if grounded && is_idle && !is_disturbed && !rides {
        return true;
    }

    let motion = Vec3 { y: if grounded { carried.y } else { wish.y }, ..wish + carried };
    let is_open = it.flags.contains(Flags::GROUNDED | Flags::PLACED | Flags::IN_THE_OPEN)
        && around.shove.is_zero()
        && open_ground::cross(it, &mut around, motion);
    let strength = it.push_strength;
    let mut bump = |body, normal| rigid_body::push(bodies, body, normal, wish, strength, step);
    let is_whole = is_open || walk::go(it, &mut around, motion, wish.y < 0, step, &mut bump);
    let travel = it.feet - start;
    it.moved = travel - carried;
    if travel != Vec3::ZERO {
        let position = colliders.destination(start - it.to_feet, travel);
        colliders.drive(it.collider, position, travel, objects);
    }
    if is_carried || colliders.is_dynamic(it.ground.collider) {
        platform::settle(it, rides.then_some(carried), colliders, objects);
    }
    is_whole
}
