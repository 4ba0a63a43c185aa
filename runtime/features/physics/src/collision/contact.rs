//! How far a point, a segment or another piece is from a convex piece, and which way.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::{along, cosine, divide, dot, mul};
use greybox_pack::math::{Direction, Unit, Vec3, fraction};

use super::separation;
use crate::convex::{Convex, ConvexKind};

/// An offset this near to a right angle with a segment marks the segment's nearest point.
const SQUARE_ENOUGH: Fixed = Fixed::from_bits(16);
/// A shorter offset is mostly rounding, and has no direction to trust.
const SHORTEST: Fixed = Fixed::from_bits(48);

/// How a shape lies against a convex piece.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// Out of the piece.
    pub(crate) normal: Direction,
    /// Negative for an overlap. Moving by `d` leaves at least this plus `d · normal`.
    pub distance: Fixed,
    /// The normal is that of a face which lies squarely opposite, rather than of an edge.
    pub(crate) on_face: bool,
}

#[inline(never)]
pub(crate) fn to_local(piece: &Convex, point: Vec3) -> Vec3 {
    let offset = point - piece.origin;
    Vec3::new(dot(offset, piece.axis(0)), dot(offset, piece.axis(1)), dot(offset, piece.axis(2)))
}

/// Turns a vector of the piece's space into the world's.
pub(crate) fn to_world(piece: &Convex, vector: Vec3) -> Vec3 {
    along(piece.axis(0), vector.x) + along(piece.axis(1), vector.y) + along(piece.axis(2), vector.z)
}

#[inline(always)]
pub(crate) fn local_up(piece: &Convex) -> Direction {
    Direction([piece.axis(0).0[1], piece.axis(1).0[1], piece.axis(2).0[1]])
}

#[inline(never)]
pub(crate) fn local_direction(piece: &Convex, direction: Direction) -> Direction {
    let part = |index| cosine(direction, piece.axis(index));
    Direction([part(0), part(1), part(2)])
}

#[inline(never)]
pub(crate) fn world_direction(piece: &Convex, Direction([x, y, z]): Direction) -> Direction {
    let part = |unit: Unit| Fixed::from_bits(unit.to_bits() >> 2);
    let turned = to_world(piece, Vec3::new(part(x), part(y), part(z)));
    let unit = |part: Fixed| Unit::from_bits(part.to_bits() << 2);
    Direction([unit(turned.x), unit(turned.y), unit(turned.z)])
}

#[inline(always)]
fn beyond(value: Fixed, half: Fixed) -> Fixed {
    if value > half {
        value - half
    } else if value < -half {
        value + half
    } else {
        Fixed::ZERO
    }
}

/// To a point from the nearest point of the piece, both in its space. A capsule's radius is left out.
#[inline(never)]
pub(crate) fn offset(piece: &Convex, Vec3 { x, y, z }: Vec3) -> Vec3 {
    let size = &piece.size;
    if piece.kind != ConvexKind::TRIANGLE {
        return Vec3::new(beyond(x, size.x), beyond(y, size.y), beyond(z, size.z));
    }
    // The Y axis cuts it into two right triangles, and the nearest point is in the nearer one.
    let right = x >= 0;
    let (across, base) = (x.abs(), if right { size.z } else { size.x });
    let (out, up) = if !y.is_positive() {
        ((across - base).max(Fixed::ZERO), y)
    } else {
        let [side_x, side_y] = piece.side(right);
        let outside = (mul(across, side_x) + mul(y - size.y, side_y)).max(Fixed::ZERO);
        let (out, up) = (mul(outside, side_x), mul(outside, side_y));
        if out > across {
            (across, y - size.y)
        } else if up > y || across - out > base {
            (across - base, y)
        } else {
            (out, up)
        }
    };
    Vec3::new(if right { out } else { -out }, up, z)
}

/// The axis that an offset lies along, if it lies along one.
#[inline(always)]
fn sole_axis(Vec3 { x, y, z }: Vec3) -> Option<(usize, Fixed)> {
    match (x.is_zero(), y.is_zero(), z.is_zero()) {
        (true, true, _) => Some((2, z)),
        (true, _, true) => Some((1, y)),
        (_, true, true) => Some((0, x)),
        _ => None,
    }
}

/// Whether an offset is from a face, rather than from an edge, a corner or a curve.
pub(crate) fn is_from_face(piece: &Convex, offset: Vec3) -> bool {
    sole_axis(offset).is_some_and(|(axis, _)| has_face(piece, axis))
}

#[inline(always)]
fn has_face(piece: &Convex, axis: usize) -> bool {
    piece.kind == ConvexKind::BOX || piece.kind.is_flat() && axis == 2
}

/// The Y of the most upward face that meets where an offset is from. A curve has none.
pub(crate) fn upmost_face(piece: &Convex, offset: Vec3) -> Unit {
    let Direction(up) = local_up(piece);
    if piece.kind != ConvexKind::BOX {
        return if piece.kind.is_flat() { up[2].abs() } else { Unit::ZERO };
    }
    let facing = |part: Fixed, up: Unit| up * part.to_bits().signum();
    facing(offset.x, up[0]).max(facing(offset.y, up[1])).max(facing(offset.z, up[2]))
}

/// The contact with a segment, if that is within `limit`.
#[inline(never)]
pub(crate) fn with_segment(
    piece: &Convex,
    start: Vec3,
    direction: Direction,
    length: Fixed,
    limit: Fixed,
) -> Option<Contact> {
    let start = to_local(piece, start);
    let upright = direction.0[1] == Unit::ONE;
    let direction = if upright { local_up(piece) } else { local_direction(piece, direction) };
    if piece.kind.is_flat() {
        let end = start.z + mul(length, direction.0[2]);
        if start.z.min(end) > limit || start.z.max(end) < -limit {
            return None;
        }
    }
    let nearest = nearest_offset(piece, start, direction, length);
    if nearest.longest() < SHORTEST {
        return Some(shallowest_way_out(piece, start, start + along(direction, length)));
    }
    from_offset(piece, nearest, limit)
}

/// As [`with_segment`], for one that goes straight up. It is quicker if that is beside a wall.
#[inline(always)]
pub(crate) fn with_upright(
    piece: &Convex,
    start: Vec3,
    length: Fixed,
    limit: Fixed,
) -> Option<Contact> {
    if piece.kind.is_flat() && piece.axis(2).0[1].is_zero() {
        let (contact, outside, _) = with_plane(piece, start, limit)?;
        if !outside.is_positive() && contact.distance >= SHORTEST {
            return Some(contact);
        }
    }
    with_segment(piece, start, Direction::Y, length, limit)
}

/// The contact of a flat piece's plane with a point, if that is within `limit`, at most how far the
/// point is to one side of the piece, and the point in the piece's space.
#[inline(always)]
fn with_plane(face: &Convex, point: Vec3, limit: Fixed) -> Option<(Contact, Fixed, Vec3)> {
    let (from, normal) = (point - face.origin, face.axis(2));
    let height = dot(from, normal);
    let (normal, distance) =
        if height.is_negative() { (-normal, -height) } else { (normal, height) };
    if distance > limit {
        return None;
    }
    let local = Vec3::new(dot(from, face.axis(0)), dot(from, face.axis(1)), height);
    Some((Contact { normal, distance, on_face: true }, face.outside(local.x, local.y), local))
}

/// True only if a flat piece is farther than `limit` from a point. It is quicker than a contact.
#[inline(never)]
pub(crate) fn is_far_from_face(face: &Convex, point: &Vec3, limit: Fixed) -> bool {
    let square = |length: Fixed| i64::from(length.to_bits()).pow(2);
    with_plane(face, *point, limit).is_none_or(|(contact, outside, _)| {
        outside.is_positive() && square(outside) + square(contact.distance) > square(limit)
    })
}

/// The contact with a point, if that is within `limit`.
#[inline(always)]
fn with_point(piece: &Convex, point: Vec3, limit: Fixed) -> Option<Contact> {
    let point = if piece.kind.is_flat() {
        let (contact, outside, local) = with_plane(piece, point, limit)?;
        if !outside.is_positive() && contact.distance >= SHORTEST {
            return Some(contact);
        }
        let square = |length: Fixed| i64::from(length.to_bits()).pow(2);
        if outside.is_positive() && square(outside) + square(contact.distance) > square(limit) {
            return None;
        }
        local
    } else {
        to_local(piece, point)
    };
    let nearest = offset(piece, point);
    if nearest.longest() < SHORTEST {
        return Some(shallowest_way_out(piece, point, point));
    }
    from_offset(piece, nearest, limit)
}

/// The contact with the point that has this [`offset`].
#[inline(never)]
fn from_offset(piece: &Convex, nearest: Vec3, limit: Fixed) -> Option<Contact> {
    let (largest, radius) = (nearest.longest(), piece.radius());
    if largest > limit + radius {
        return None;
    }
    let (normal, distance, on_face) = match sole_axis(nearest) {
        Some((index, part)) => {
            let axis = piece.axis(index);
            (if part < 0 { -axis } else { axis }, largest, has_face(piece, index))
        }
        None => {
            let (normal, distance) = nearest.split().filter(|it| it.1 <= limit + radius)?;
            (world_direction(piece, normal), distance, false)
        }
    };
    Some(Contact { normal, distance: distance - radius, on_face })
}

/// The offset's part along the segment rises in a few straight stretches, and is zero where the
/// segment is nearest. False position finds that exactly once both ends are on one stretch.
#[inline(always)]
fn nearest_offset(piece: &Convex, start: Vec3, direction: Direction, length: Fixed) -> Vec3 {
    // Each end of the search: how far along it is, and the size of that part there.
    let mut ends = [(Fixed::ZERO, 0), (length, 0)];
    let (mut nearest, mut at, mut last_side) = (offset(piece, start), Fixed::ZERO, 1);
    for round in 0..24 {
        let part = dot(nearest, direction);
        let side = usize::from(part.is_positive());
        if part.abs() <= SQUARE_ENOUGH || at == ends[1 - side].0 {
            break;
        }
        ends[side] = (at, part.to_bits().unsigned_abs());
        if side == last_side {
            // Otherwise one end can stay for ever while the other creeps.
            ends[1 - side].1 >>= 1;
        }
        last_side = side;
        let [(low, below), (high, above)] = ends;
        at =
            if round == 0 { length } else { low + mul(high - low, fraction(below, below + above)) };
        nearest = offset(piece, start + along(direction, at));
    }
    nearest
}

/// For a segment that passes through the piece. Up wins a tie, so that things rise out of floors.
#[cold]
fn shallowest_way_out(piece: &Convex, start: Vec3, end: Vec3) -> Contact {
    let (start, end, size) = (start.to_bits(), end.to_bits(), piece.size.to_bits());
    let mut best = (i32::MAX, 0, Direction::Y);
    for index in if piece.kind.is_flat() { 2..3 } else { 0..3 } {
        let half = if piece.kind.is_flat() { 0 } else { size[index] };
        let (least, most) = (start[index].min(end[index]), start[index].max(end[index]));
        let axis = piece.axis(index);
        for (depth, normal) in [(half - least, axis), (half + most, -axis)] {
            let cost = if normal.0[1] > 0.5 { depth / 2 } else { depth };
            if cost < best.0 {
                best = (cost, depth, normal);
            }
        }
    }
    Contact { normal: best.2, distance: -Fixed::from_bits(best.1) - piece.radius(), on_face: true }
}

/// The point of a piece's surface that is nearest to `point`, or `point` if it is inside.
#[inline(never)]
pub fn nearest_point(piece: &Convex, point: Vec3) -> Vec3 {
    let outwards = to_world(piece, offset(piece, to_local(piece, point)));
    outwards.split().map_or(point, |(normal, distance)| {
        point - along(normal, (distance - piece.radius()).max(Fixed::ZERO))
    })
}

/// A point of `piece` that is in `shape` or near it, found by going to and fro between the two.
#[inline(never)]
pub(crate) fn touching_point(shape: &Convex, piece: &Convex) -> Vec3 {
    let first = nearest_point(piece, shape.origin);
    (0..3).fold(first, |point, _| nearest_point(piece, nearest_point(shape, point)))
}

/// The contact of a box or capsule with a piece, if they are within `limit` of each other.
///
/// Without a capsule the distance is that along one axis, so it may be too small between corners.
/// The search for that axis ends at one that shows more than `enough`.
#[inline(always)]
pub fn between(shape: &Convex, piece: &Convex, limit: Fixed, enough: Fixed) -> Option<Contact> {
    if shape.kind == ConvexKind::CAPSULE {
        with_capsule(piece, shape, limit)
    } else if piece.kind == ConvexKind::CAPSULE {
        with_capsule(shape, piece, limit).map(|it| Contact { normal: -it.normal, ..it })
    } else {
        separation::widest(shape, piece, limit, enough)
    }
}

#[inline(never)]
fn with_capsule(piece: &Convex, capsule: &Convex, limit: Fixed) -> Option<Contact> {
    let (stretch, radius) = (capsule.size.y, capsule.radius());
    let contact = if stretch.is_zero() {
        with_point(piece, capsule.origin, limit + radius)
    } else {
        let axis = capsule.axis(1);
        with_segment(
            piece,
            capsule.origin - along(axis, stretch),
            axis,
            stretch * 2,
            limit + radius,
        )
    }?;
    Some(Contact { distance: contact.distance - radius, ..contact })
}

/// For a box or capsule that has come `length` along `direction` to where it is: how far it had
/// got when it first touched the piece, and the piece's normal there.
#[inline(never)]
pub(crate) fn first_along(
    shape: &Convex,
    direction: Direction,
    length: Fixed,
    piece: &Convex,
) -> Option<(Fixed, Direction)> {
    let (mut moving, mut done) = (*shape, Fixed::ZERO);
    // Each round goes as far as the plane that parts the two, which is never too far.
    for _ in 0..32 {
        moving.origin = shape.origin - along(direction, length - done);
        let contact = between(&moving, piece, length - done + SHORTEST, SHORTEST)?;
        if contact.distance <= SHORTEST {
            return Some((done, contact.normal));
        }
        let closing = -cosine(contact.normal, direction);
        if closing <= 0 {
            return None;
        }
        done = done.saturating_add(divide(contact.distance, closing));
        if done > length {
            return None;
        }
    }
    None
}
