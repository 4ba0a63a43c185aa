//! A move across a level floor with nothing standing near, as most moves are. It ends where a
//! [stride](super::stride) would, in a third of the time.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::{dot, level_length, mul, saturating_times};
use greybox_pack::math::{Direction, Vec3};

use super::stride::{SLOP, STILL};
use crate::collision::contact::{local_up, offset, to_local};
use crate::collision::separation::reach;
use crate::collision::surroundings::Surroundings;
use crate::convex::{Convex, ConvexKind};
use crate::records::collider::{Build, Character, ColliderFlags, PieceId};

/// False, with no change, if the ground is not like that. The character must stand on a level face.
#[inline(never)]
pub(crate) fn cross(it: &mut Character, around: &mut Surroundings, motion: Vec3) -> bool {
    let Build { radius, height, step, skin, steepest, .. } = it.build;
    let (level, feet) = (level_length(motion), it.feet + motion);
    if !motion.y.is_zero() || level > radius || motion.x.abs().max(motion.z.abs()) < STILL {
        return false;
    }
    let wide = radius + level + skin * 3;
    let top = height + skin + step.max(saturating_times(level, steepest)) + SLOP * 2;
    let min = it.feet - Vec3::new(wide, SLOP, wide);
    let window = around.approach(min, it.feet + Vec3::new(wide, top, wide), motion);
    let (mut ground, mut is_open) = (PieceId::NONE, true);
    around.gather(&window, &window, |piece| {
        let (shape, collider) = (piece.shape, piece.id.collider);
        let loose = ColliderFlags::BODY | ColliderFlags::CHARACTER;
        if !is_open || around.colliders.flags(collider).intersects(loose) {
            is_open = false;
        } else if let Some(height) = level_top(shape) {
            is_open = height <= feet.y;
            if height == feet.y && ground == PieceId::NONE && is_under(shape, feet) {
                ground = piece.id;
            }
        } else {
            is_open = shape.origin.y + reach(shape, Direction::Y)[0] <= feet.y + (SLOP >> 1);
        }
    });
    if !is_open || ground == PieceId::NONE {
        return false;
    }
    it.feet = feet;
    it.ground = ground;
    it.climb_speed = Fixed::ZERO;
    true
}

/// The height of a piece's top face, if that is level.
#[inline(always)]
fn level_top(shape: &Convex) -> Option<Fixed> {
    let Direction([x, y, z]) = local_up(shape);
    match shape.kind {
        ConvexKind::BOX if x.is_zero() && z.is_zero() => {
            Some(shape.origin.y + mul(shape.size.y, y.abs()))
        }
        kind if kind.is_flat() && x.is_zero() && y.is_zero() => Some(shape.origin.y),
        _ => None,
    }
}

/// Whether a point at the height of a level top is on it.
#[inline(always)]
fn is_under(shape: &Convex, point: Vec3) -> bool {
    if shape.kind == ConvexKind::TRIANGLE {
        return offset(shape, to_local(shape, point)) == Vec3::ZERO;
    }
    let from_center = Vec3 { y: Fixed::ZERO, ..point - shape.origin };
    let (other, half) =
        if shape.kind == ConvexKind::BOX { (2, shape.size.z) } else { (1, shape.size.y) };
    dot(from_center, shape.axis(0)).abs() <= shape.size.x
        && dot(from_center, shape.axis(other)).abs() <= half
}
