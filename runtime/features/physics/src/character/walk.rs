//! A step's move, made in as many strides as it needs.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::{level_length, mul, shrink_all};
use greybox_pack::math::{Unit, Vec3};

use super::stride::{self, Bump, Plan};
use super::{FASTEST_FALL, SUPPORTED};
use crate::Step;
use crate::collision::surroundings::{MOST_TRIED, Surroundings};
use crate::records::collider::{Character, CharacterFlags as Flags};

/// A long move is made in strides of about a radius, so that it can follow the ground. It takes
/// more than this many only among crowded faces.
const USUAL_STRIDES: i32 = 8;
/// A stride takes about as long as trying this many pieces.
const STRIDE_COST: u32 = 8;

/// Moves its feet, falling or rising if it is not on the ground. One that `presses` down follows
/// the ground even without gravity. False if it has had to stop short, to bound the step's time.
#[inline(always)]
pub(super) fn go(
    it: &mut Character,
    around: &mut Surroundings,
    mut motion: Vec3,
    presses: bool,
    step: Step,
    bump: Bump,
) -> bool {
    let grounded = it.flags.contains(Flags::GROUNDED);
    let falls = it.flags.contains(Flags::USES_GRAVITY);
    if !grounded {
        let before = it.climb_speed;
        if falls {
            it.climb_speed = (before - mul(it.gravity, step.length)).max(-FASTEST_FALL);
        }
        // The mean speed makes a jump as high at any tick rate.
        motion.y += mul((before + it.climb_speed) >> 1, step.length);
    }
    let plan = Plan { motion, sticks: falls || presses, may_split: false };
    let is_whole = match is_long(motion, it) {
        true => in_strides(it, around, plan, bump),
        false => stride::take(it, around, plan, bump).is_some(),
    };

    if it.flags.intersects(SUPPORTED) {
        it.climb_speed = Fixed::ZERO;
        it.flags.remove(Flags::JUMPING);
    } else if it.flags.contains(Flags::HIT_CEILING) {
        it.climb_speed = it.climb_speed.min(Fixed::ZERO);
    } else if grounded && falls {
        // Its foot was already rolling down over the edge.
        it.climb_speed = (it.moved.y.max(-it.build.radius >> 3) * step.rate).min(Fixed::ZERO);
    }
    is_whole
}

/// A shorter stride cannot take it through anything, however many faces are near.
#[inline(always)]
fn is_long(motion: Vec3, it: &Character) -> bool {
    let rise = if it.flags.contains(Flags::GROUNDED) { Fixed::ZERO } else { motion.y.abs() };
    level_length(motion).max(rise) > it.build.radius >> 1
}

#[inline(never)]
fn in_strides(it: &mut Character, around: &mut Surroundings, plan: Plan, bump: Bump) -> bool {
    let (mut motion, grounded) = (plan.motion, it.flags.contains(Flags::GROUNDED));
    let (length, radius) = (level_length(motion).to_bits(), it.build.radius.to_bits());
    let mut strides = if length > radius { (length / radius + 1).min(USUAL_STRIDES) } else { 1 };
    // How many times over the strides have been halved.
    let (mut splits, mut cost) = (0, 0);
    while strides > 0 {
        if cost > MOST_TRIED {
            return false;
        }
        let part = match strides {
            1 => motion,
            _ if grounded => Vec3::new(motion.x / strides, motion.y, motion.z / strides),
            _ => shrink_all(motion, Unit::ONE / strides),
        };
        let (from, may_split) = (it.feet, is_long(part, it));
        let Some(tried) = stride::take(it, around, Plan { motion: part, may_split, ..plan }, bump)
        else {
            strides *= 2;
            splits += 1;
            continue;
        };
        motion = motion - part;
        strides -= 1;
        cost += STRIDE_COST + tried;
        if it.flags.intersects(SUPPORTED | Flags::HIT_CEILING) {
            motion.y = Fixed::ZERO;
        }
        // More strides would fare no better. On a rough wall they would only creep about.
        let least = level_length(part) >> if splits > 0 { 2 } else { 4 };
        if it.flags.contains(Flags::HIT_WALL) && level_length(it.feet - from) < least {
            motion = Vec3 { y: motion.y, ..Vec3::ZERO };
        }
        if motion == Vec3::ZERO {
            break;
        }
        if splits > 0 && strides % 2 == 0 {
            strides /= 2;
            splits -= 1;
        }
    }
    true
}
