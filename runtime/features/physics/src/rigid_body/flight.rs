//! A body's move in a step, made in shorter parts where it is fast among crowded faces.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::{along, dot, level_length, millimetres, shrink_all};
use greybox_pack::math::Vec3;

use super::impact::Collision;
use super::{Others, SLOP};
use crate::Step;
use crate::collision::contact;
use crate::collision::obstacles::Obstacles;
use crate::collision::surroundings::{MOST_TRIED, Surroundings};
use crate::convex::{Convex, ConvexKind, Window};
use crate::records::collider::{PieceId, RigidBody};

/// How far an overlap is undone in one step.
const RECOVERY: Fixed = millimetres(10);
/// How many times over a step may be halved. The fastest body then goes 5 cm in each part.
const MOST_SPLITS: u32 = 6;
/// A part takes about as long as trying this many pieces.
const PART_COST: u32 = 4;

/// Returns how far the body moves, and whether that is not cut short to bound the step's time.
/// `gravity` is what its velocity has gained in this step. One that `rides` lay on a dynamic
/// collider in the last.
#[inline(always)]
pub(super) fn fly(
    body: &mut RigidBody,
    others: &mut Others,
    around: &mut Surroundings,
    gravity: &Vec3,
    rides: bool,
    step: Step,
) -> (Vec3, bool) {
    let colliders = around.colliders;
    let (start, reach) = (colliders.shape(body.collider), colliders.reach(body.collider));
    // A shorter move cannot take its middle through anything, however many faces are near.
    let short = start.thinnest() >> 1;
    let (mut shape, mut later, mut moved) = (start, None, Vec3::ZERO);
    // Otherwise it asks whether it has been shoved only once it is found deep in something.
    let (mut recovery, mut may_be_shoved) = (RECOVERY, !rides);
    if rides {
        recovery += around.measure_shove(body.collider);
    }
    let (mut parts, mut splits, mut cost, mut is_whole) = (1_u32, 0, 0, true);
    while cost <= MOST_TRIED {
        let part = Step { length: step.length >> splits, rate: step.rate << splits };
        let way = shrink_all(body.velocity, part.length);
        let length = level_length(way) + way.y.abs();
        let may_split = length > short && splits < MOST_SPLITS;
        let range = Range { center: halved(way), radius: (length >> 1) + recovery, recovery };
        let (center, reach) = (shape.origin + range.center, reach + Vec3::splat(range.radius));
        let window = around.approach(center - reach, center + reach, way);
        let mut obstacles = Obstacles::new(shape.origin, SLOP * 8);
        let is_crowded = may_split && around.is_crowded(window);
        if !is_crowded {
            cost += PART_COST + survey(shape, &window, &range, around, &mut obstacles);
        }
        if is_crowded || may_split && obstacles.forgotten < length {
            parts *= 2;
            splits += 1;
            continue;
        }
        let (mut travel, is_heard) = match obstacles.all_mut() {
            [] => (way, false),
            obstacles if may_be_shoved && obstacles.iter().any(|it| it.gap <= -RECOVERY) => {
                may_be_shoved = false;
                recovery += around.measure_shove(body.collider);
                continue;
            }
            obstacles => {
                let collision = Collision { colliders, gravity, step, part };
                let (travel, is_heard) = collision.resolve(body, others, obstacles);
                (range.confine(travel), is_heard)
            }
        };
        if obstacles.forgotten < length
            && let Some(shorter) = shortened(travel, obstacles.forgotten.max(short))
        {
            travel = shorter;
            is_whole = false;
        }
        moved += travel;
        // A bounce that a script hears of ends the step, so that the two are found in contact.
        parts = if is_heard { 0 } else { parts - 1 };
        if parts == 0 {
            return (moved, is_whole);
        }
        let next = later.insert(*start);
        next.origin += moved;
        (shape, recovery) = (next, Fixed::ZERO);
        if splits > 0 && parts.is_multiple_of(2) {
            parts /= 2;
            splits -= 1;
        }
    }
    (moved, false)
}

/// The ball that a move ends in. An obstacle takes away the part of a move that goes into it, so
/// what is left lies within the ball that has the free move as its diameter.
struct Range {
    center: Vec3,
    radius: Fixed,
    /// How far an overlap is undone. The radius includes it.
    recovery: Fixed,
}

impl Range {
    /// Several obstacles in turn, or a moving one's friction, can lead out of the ball.
    #[inline(always)]
    fn confine(&self, mut travel: Vec3) -> Vec3 {
        let square = |length: Fixed| i64::from(length.to_bits()).pow(2);
        loop {
            let Vec3 { x, y, z } = travel - self.center;
            if square(x) + square(y) + square(z) <= square(self.radius + RECOVERY) {
                return travel;
            }
            travel = halved(travel);
        }
    }
}

#[inline(always)]
fn halved(Vec3 { x, y, z }: Vec3) -> Vec3 {
    Vec3::new(x >> 1, y >> 1, z >> 1)
}

/// Finds the obstacles that a move within `range` could meet. Returns how many pieces it has tried.
#[inline(always)]
fn survey(
    shape: &Convex,
    window: &Window,
    range: &Range,
    around: &Surroundings,
    obstacles: &mut Obstacles,
) -> u32 {
    let mut tried = 0;
    // All of a sphere or a capsule stays within this ball. Most faces in the window lie outside it.
    let is_round = shape.kind == ConvexKind::CAPSULE;
    let (center, limit) =
        (shape.origin + range.center, shape.radius() + shape.size.y + range.radius);
    around.gather_approached(
        window,
        #[inline(always)]
        |piece| {
            tried += 1;
            let is_face = is_round && piece.shape.kind.is_flat();
            if !(is_face && contact::is_far_from_face(piece.shape, &center, limit + SLOP)) {
                consider(shape, piece.shape, piece.id, range, around, obstacles);
            }
        },
    );
    obstacles.drop_hidden(around);
    tried
}

#[inline(never)]
fn consider(
    shape: &Convex,
    piece: &Convex,
    id: PieceId,
    range: &Range,
    around: &Surroundings,
    obstacles: &mut Obstacles,
) {
    let farthest = range.radius * 2 - range.recovery;
    let Some(contact) = contact::between(shape, piece, farthest, -SLOP * 4) else { return };
    let distance = contact.distance;
    if distance + dot(range.center, contact.normal) <= range.radius + SLOP {
        let gap = if distance.abs() <= SLOP { Fixed::ZERO } else { distance.max(-range.recovery) };
        obstacles.add(id, &contact, gap, around);
    }
}

/// The move as far as `room`, if it is longer.
#[cold]
fn shortened(travel: Vec3, room: Fixed) -> Option<Vec3> {
    travel.split().filter(|it| it.1 > room).map(|(direction, _)| along(direction, room))
}
