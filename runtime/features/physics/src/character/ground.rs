//! Lowering a character's round foot onto whatever is under it.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::{along, cosine, divide, dot, millimetres, mul, percent};
use greybox_pack::math::{Direction, Unit, Vec3, fraction};

use crate::collision::contact::{local_up, offset, to_local, upmost_face, world_direction};
use crate::collision::query::Piece;
use crate::collision::surroundings::Surroundings;
use crate::convex::{Convex, ConvexKind};
use crate::records::collider::{ColliderId, PieceId};

/// An edge must be this much higher than the best so far to count. So a floor wins over the seams
/// in it, and the tread of a step over its riser.
const HIGHER: Fixed = millimetres(1);
const TOUCHING: Fixed = Fixed::from_bits(12);
/// A surface whose normal has a smaller Y than this is a wall, which nothing lands on.
const LEAST_UPRIGHT: Unit = percent(3);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Landing {
    /// Of the lowest point of the foot.
    pub height: Fixed,
    pub normal: Direction,
    /// The Y of the normal of the face there. On an edge, that of the most upward face.
    pub upright: Unit,
    pub piece: PieceId,
}

struct Descent {
    /// Of the foot, where it starts.
    center: Vec3,
    radius: Fixed,
    /// How far it can fall, given what has been tried. It is negative if it must rise.
    fall: Fixed,
    landing: Option<Landing>,
}

/// Lowers a foot from `feet` by up to `most`, past the collider `skip`.
#[inline(never)]
pub(crate) fn find(
    around: &Surroundings,
    feet: Vec3,
    radius: Fixed,
    most: Fixed,
    skip: ColliderId,
) -> Option<Landing> {
    let center = Vec3 { y: feet.y + radius, ..feet };
    let mut descent = Descent { center, radius, fall: most + HIGHER, landing: None };
    // Faces are cheap and usually settle it, so edges wait: those of tops, then those of sides.
    let mut edges = heapless::Deque::<(PieceId, Fixed), 32>::new();
    let grid = &around.colliders.settings.grid;
    let min = Vec3::new(feet.x - radius, feet.y - descent.fall, feet.z - radius);
    let window =
        around.colliders.window(min, Vec3::new(feet.x + radius, center.y, feet.z + radius));
    around.gather(
        &window,
        &window,
        #[inline(always)]
        |piece| {
            let to_top = feet.y.saturating_sub(grid.top(piece.bounds));
            if to_top >= descent.fall || piece.id.collider == skip {
                return;
            }
            let least_fall = descent.try_face(piece).max(to_top);
            if least_fall >= descent.fall - HIGHER {
                return;
            }
            let is_side =
                piece.shape.kind.is_flat() && piece.shape.axis(2).0[1].abs() < percent(50);
            let edge = (piece.id, least_fall);
            if if is_side { edges.push_back(edge) } else { edges.push_front(edge) }.is_err() {
                descent.try_edges(piece.id, piece.shape);
            }
        },
    );
    while let Some((piece, least_fall)) = edges.pop_front() {
        if least_fall < descent.fall - HIGHER {
            descent.try_edges(piece, &around.piece(piece));
        }
    }
    descent.landing
}

/// The axis of the face that is most nearly level.
#[inline(always)]
fn top_axis(shape: &Convex) -> usize {
    if shape.kind.is_flat() {
        return 2;
    }
    let [x, y, z] = local_up(shape).0;
    let (x, y, z) = (x.abs(), y.abs(), z.abs());
    if y >= x && y >= z { 1 } else { 2 * usize::from(z > x) }
}

impl Descent {
    /// Lands the foot on the piece's top face if it can. Returns the least that it could fall onto
    /// an edge, which is the greatest number if the piece is done with.
    #[inline(always)]
    fn try_face(&mut self, piece: Piece) -> Fixed {
        let (shape, radius) = (piece.shape, self.radius);
        if shape.kind == ConvexKind::CAPSULE {
            return Fixed::MIN;
        }
        let index = top_axis(shape);
        let axis = shape.axis(index);
        let normal = if axis.0[1] < 0 { -axis } else { axis };
        let (upright, from) = (normal.0[1], self.center - shape.origin);
        let mut above = dot(from, normal);
        if !shape.kind.is_flat() {
            above -= Fixed::from_bits(shape.size.to_bits()[index]);
        } else if above < -radius {
            return Fixed::MAX;
        }
        let gap = above - radius;
        if gap + TOUCHING >= mul(self.fall, upright) {
            return Fixed::MAX;
        }
        if !above.is_positive() || upright < LEAST_UPRIGHT {
            return Fixed::MIN;
        }
        let fall = divide(gap, upright);
        let aside = if shape.kind.is_flat() {
            let rest = Vec3 { y: from.y - fall, ..from };
            shape.outside(dot(rest, shape.axis(0)), dot(rest, shape.axis(1)))
        } else {
            let rest = to_local(shape, Vec3 { y: self.center.y - fall, ..self.center });
            let mut aside = offset(shape, rest).to_bits();
            aside[index] = 0;
            Vec3::from_bits(aside).longest()
        };
        if !aside.is_positive() {
            self.land(fall, normal, upright, piece.id);
            return Fixed::MAX;
        }
        if upright < percent(50) {
            return Fixed::MIN;
        }
        // Resting on the plane, the foot is √(radius² + aside²) − radius from the piece, or more.
        let share = fraction(aside.to_bits() as u32, (aside + radius * 2).to_bits() as u32);
        fall + mul(aside, share) - TOUCHING * 2
    }

    #[inline(never)]
    fn try_edges(&mut self, piece: PieceId, shape: &Convex) {
        let (start, up) = (to_local(shape, self.center), local_up(shape));
        let (radius, most) = (self.radius + shape.radius(), self.fall - HIGHER);
        let mut outwards = offset(shape, start - along(up, most));
        let square = |part: Fixed| i64::from(part.to_bits()).pow(2);
        let is_clear =
            square(outwards.x) + square(outwards.y) + square(outwards.z) >= square(radius);
        let rising = dot(outwards, up);
        if is_clear && rising >= -TOUCHING {
            return;
        }
        // Newton's method: from inside it steps back outside, and from there it never overshoots.
        // A foot that is not deep in the piece at the end of its fall starts there, being nearer.
        let mut fall = most;
        if rising < radius >> 2 {
            fall = Fixed::ZERO;
            outwards = offset(shape, start);
        }
        for round in (0..12).rev() {
            let Some((normal, distance)) = outwards.split() else { return };
            let (gap, upright) = (distance - radius, cosine(normal, up));
            if upright < LEAST_UPRIGHT {
                return;
            }
            if gap.abs() <= TOUCHING || round == 0 {
                let face = upmost_face(shape, outwards);
                return self.land(fall, world_direction(shape, normal), face, piece);
            }
            fall = fall.saturating_add(divide(gap, upright));
            if fall > most {
                return;
            }
            outwards = offset(shape, start - along(up, fall));
        }
    }

    #[inline(always)]
    fn land(&mut self, fall: Fixed, normal: Direction, upright: Unit, piece: PieceId) {
        let height = self.center.y - self.radius - fall;
        self.fall = fall;
        self.landing = Some(Landing { height, normal, upright, piece });
    }
}
