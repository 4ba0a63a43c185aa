//! The separating-axis test, for a box against a box, a rectangle or a triangle.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::{cosine, dot, mul, perpendicular};
use greybox_pack::math::{Direction, Unit};

use super::contact::{Contact, world_direction};
use crate::convex::{Convex, ConvexKind};

/// How far a piece reaches from its origin along a direction, and against it.
#[inline(never)]
pub(crate) fn reach(piece: &Convex, direction: Direction) -> [Fixed; 2] {
    let size = piece.size;
    let (x, y) = (cosine(direction, piece.axis(0)), cosine(direction, piece.axis(1)));
    if piece.kind == ConvexKind::TRIANGLE {
        let (left, apex, right) = (-mul(size.x, x), mul(size.y, y), mul(size.z, x));
        return [left.max(apex).max(right), -left.min(apex).min(right)];
    }
    let mut half = mul(size.x, x.abs()) + mul(size.y, y.abs()) + piece.radius();
    if piece.kind == ConvexKind::BOX {
        half += mul(size.z, cosine(direction, piece.axis(2)).abs());
    }
    [half; 2]
}

/// The axis along which the two are farthest apart, or overlap least.
#[inline(never)]
pub(crate) fn widest(
    shape: &Convex,
    piece: &Convex,
    limit: Fixed,
    enough: Fixed,
) -> Option<Contact> {
    let mut best = Contact { normal: Direction::Y, distance: Fixed::MIN, on_face: false };
    let consider = |best: &mut Contact, axis: Direction| {
        let apart = dot(shape.origin - piece.origin, axis);
        let ([own, _], [ahead, behind]) = (reach(shape, axis), reach(piece, axis));
        for (distance, normal) in [(apart - ahead - own, axis), (-apart - behind - own, -axis)] {
            if distance > best.distance {
                (best.distance, best.normal) = (distance, normal);
            }
        }
        (best.distance <= limit).then_some(())
    };
    for index in (if piece.kind.is_flat() { 2 } else { 0 }..3).rev() {
        consider(&mut best, piece.axis(index))?;
    }
    let is_own = |axis: Direction| (0..3).any(|it| cosine(axis, shape.axis(it)).abs() >= PARALLEL);
    for index in 0..3 {
        consider(&mut best, shape.axis(index))?;
    }
    if best.distance > enough {
        return Some(best);
    }
    let mut edges = [piece.axis(0), piece.axis(1), piece.axis(2)];
    if piece.kind == ConvexKind::TRIANGLE {
        let ([left_x, left_y], [right_x, right_y]) = (piece.side(false), piece.side(true));
        edges[1] = world_direction(piece, Direction([left_y, left_x, Unit::ZERO]));
        edges[2] = world_direction(piece, Direction([right_y, -right_x, Unit::ZERO]));
    } else if piece.kind == ConvexKind::BOX && edges.into_iter().any(is_own) {
        // With an axis in common, every pair of edges gives a face's normal again.
        return Some(best);
    }
    let count = if piece.kind == ConvexKind::RECTANGLE { 2 } else { 3 };
    for &edge in &edges[..count] {
        for axis in (0..3).filter_map(|index| perpendicular(edge, shape.axis(index))) {
            consider(&mut best, axis)?;
        }
    }
    Some(best)
}

/// Only axes that round to the same bits, or nearly, come this close to one.
const PARALLEL: Unit = Unit::from_bits((1 << 30) - 64);
