//! Where a ray or a moving sphere first meets a convex piece.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::{along, cosine, divide, dot, millimetres, mul, upwards};
use greybox_pack::math::{Direction, Unit, Vec3};

use super::contact::{local_direction, offset, to_local, world_direction};
use crate::convex::{Convex, ConvexKind};

/// Faces are this much wider to a ray, so that none slips between two that meet.
const SEAM: Fixed = millimetres(2);
const TOUCHING: Fixed = Fixed::from_bits(8);

/// A sphere that moves in a straight line, or a ray.
#[derive(Clone, Copy, Debug)]
pub struct Cast {
    /// Where its centre starts, in the world.
    pub origin: Vec3,
    /// In the world.
    pub direction: Direction,
    /// The most metres that it goes.
    pub length: Fixed,
    /// Zero for a ray.
    pub radius: Fixed,
}

impl Cast {
    /// Where its centre is after `distance` metres.
    pub fn at(&self, distance: Fixed) -> Vec3 {
        self.origin + self.direction.times(distance)
    }

    /// Most rays look for the ground, and need fewer products for that.
    #[inline(always)]
    pub(super) fn is_downwards(&self) -> bool {
        self.direction == -Direction::Y
    }

    /// From its origin to where it is after `distance` metres.
    #[inline(always)]
    pub(super) fn way(&self, distance: Fixed) -> Vec3 {
        if self.is_downwards() { upwards(-distance) } else { along(self.direction, distance) }
    }

    /// The distance to where it hits the piece, and the piece's normal there. A ray ignores what it
    /// starts inside. A sphere that starts in contact hits at once, unless it is moving away or its
    /// centre is inside.
    #[inline(always)]
    pub fn against(&self, piece: &Convex) -> Option<(Fixed, Direction)> {
        match piece.kind {
            _ if !self.radius.is_zero() => self.against_in_its_space(piece),
            ConvexKind::RECTANGLE | ConvexKind::TRIANGLE => self.against_face(piece),
            ConvexKind::BOX if self.is_downwards() && piece.axis(1) == Direction::Y => {
                self.onto_level_box(piece)
            }
            _ => self.against_in_its_space(piece),
        }
    }

    #[inline(always)]
    fn onto_level_box(&self, piece: &Convex) -> Option<(Fixed, Direction)> {
        let (from, half) = (self.origin - piece.origin, piece.size);
        let is_within = |axis: usize, half: Fixed| dot(from, piece.axis(axis)).abs() - half <= SEAM;
        let fall = from.y - half.y;
        let is_in_reach = !fall.is_negative() && fall <= self.length;
        (is_in_reach && is_within(0, half.x) && is_within(2, half.z))
            .then_some((fall, Direction::Y))
    }

    #[inline(never)]
    pub(super) fn against_in_its_space(&self, piece: &Convex) -> Option<(Fixed, Direction)> {
        if piece.kind.is_flat() && self.stays_off_plane(piece) {
            return None;
        }
        let origin = to_local(piece, self.origin);
        let local = Self { origin, direction: local_direction(piece, self.direction), ..*self };
        let (distance, normal) = if self.radius.is_positive() || piece.kind == ConvexKind::CAPSULE {
            local.march(piece)
        } else {
            local.against_box(piece.size)
        }?;
        Some((distance, world_direction(piece, normal)))
    }

    /// Most faces near a cast are ruled out by their planes, for a third of the products.
    #[inline(always)]
    fn stays_off_plane(&self, face: &Convex) -> bool {
        let (normal, reach) = (face.axis(2), self.radius + SEAM);
        let start = dot(self.origin - face.origin, normal);
        let end = start + mul(self.length, cosine(self.direction, normal));
        start.min(end) > reach || start.max(end) < -reach
    }

    /// Conservative advancement: steps to the nearest point's plane, which is never too far.
    fn march(&self, piece: &Convex) -> Option<(Fixed, Direction)> {
        let (radius, mut distance) = (self.radius + piece.radius(), Fixed::ZERO);
        for _ in 0..32 {
            let center = self.origin + along(self.direction, distance);
            let (normal, apart) = offset(piece, center).split()?;
            let (gap, closing) = (apart - radius, -cosine(normal, self.direction));
            if closing <= 0 || distance == 0 && apart < piece.radius() {
                return None;
            }
            if gap <= TOUCHING {
                return Some((distance, normal));
            }
            distance = distance.saturating_add(divide(gap, closing));
            if distance > self.length {
                return None;
            }
        }
        None
    }

    /// For a ray and a flat piece.
    #[inline(always)]
    pub(super) fn against_face(&self, face: &Convex) -> Option<(Fixed, Direction)> {
        let (from, normal) = (self.origin - face.origin, face.axis(2));
        let (height, rate) = (dot(from, normal), cosine(self.direction, normal));
        if height.is_zero() || height.is_negative() == rate.is_negative() {
            return None;
        }
        let distance = divide(height.abs(), rate.abs());
        if distance > self.length {
            return None;
        }
        let point = from + self.way(distance);
        let outside = face.outside(dot(point, face.axis(0)), dot(point, face.axis(1)));
        (outside <= SEAM).then(|| (distance, if height.is_negative() { -normal } else { normal }))
    }

    /// The last face whose plane it crosses is the only one that it can enter by.
    fn against_box(&self, half: Vec3) -> Option<(Fixed, Direction)> {
        let mut entry = None;
        for (axis, (from, half)) in
            self.origin.to_bits().into_iter().zip(half.to_bits()).enumerate()
        {
            let (outside, rate) = (from.abs() - half, self.direction.0[axis]);
            if outside < 0 || outside <= SEAM.to_bits() && rate == 0 {
                continue;
            }
            if rate == 0 || (from > 0) == (rate > 0) {
                return None;
            }
            let distance = divide(Fixed::from_bits(outside), rate.abs());
            if entry.is_none_or(|(farthest, _)| distance > farthest) {
                let mut normal = Direction([Unit::ZERO; 3]);
                normal.0[axis] = if from > 0 { Unit::ONE } else { Unit::NEG_ONE };
                entry = Some((distance, normal));
            }
        }
        entry.filter(|&(distance, _)| {
            distance <= self.length
                && ((self.origin + along(self.direction, distance)).abs() - half).largest() <= SEAM
        })
    }
}
