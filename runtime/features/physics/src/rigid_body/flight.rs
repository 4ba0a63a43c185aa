//! A body's move in a step, made in shorter parts where it is fast among crowded faces.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::{along, level_length, millimetres, shrink_all};
use greybox_pack::math::Vec3;

use super::impact::Collision;
use super::{Others, SLOP};
use crate::Step;
use crate::collision::contact;
use crate::collision::obstacles::Obstacles;
use crate::collision::surroundings::{MOST_TRIED, Surroundings};
use crate::convex::{Convex, Window};
use crate::records::collider::RigidBody;

/// How far an overlap is undone in one step.
const RECOVERY: Fixed = millimetres(10);
/// How many times over a step may be halved. The fastest body then goes 5 cm in each part.
const MOST_SPLITS: u32 = 6;
/// A part takes about as long as trying this many pieces.
const PART_COST: u32 = 4;

/// Returns how far the body moves, and whether that is not cut short to bound the step's time.
/// `gravity` is what its velocity has gained in this step.
#[inline(always)]
pub(super) fn fly(
    body: &mut RigidBody,
    others: &mut Others,
    around: &mut Surroundings,
    gravity: Vec3,
    step: Step,
) -> (Vec3, bool) {
    let colliders = around.colliders;
    let (start, reach) = (colliders.shape(body.collider), colliders.reach(body.collider));
    // A shorter move cannot take its middle through anything, however many faces are near.
    let short = start.thinnest() >> 1;
    let (mut shape, mut recovery) = (*start, RECOVERY + around.shove);
    let (mut parts, mut splits, mut cost, mut is_whole) = (1_u32, 0, 0, true);
    while parts > 0 && cost <= MOST_TRIED {
        let part = Step { length: step.length >> splits, rate: step.rate << splits };
        let way = shrink_all(body.velocity, part.length);
        let length = level_length(way) + way.y.abs();
        let (range, may_split) = (length + recovery, length > short && splits < MOST_SPLITS);
        let reach = reach + Vec3::splat(range);
        let window = around.approach(shape.origin - reach, shape.origin + reach, way);
        let mut obstacles = Obstacles::new(shape.origin, SLOP * 8);
        let is_crowded = may_split && around.is_crowded(window);
        if !is_crowded {
            cost += PART_COST + survey(&shape, &window, [range, recovery], around, &mut obstacles);
        }
        if is_crowded || may_split && obstacles.forgotten < length {
            parts *= 2;
            splits += 1;
            continue;
        }
        let (mut travel, is_heard) = match obstacles.all_mut() {
            [] => (way, false),
            obstacles => {
                Collision { colliders, gravity, step, part }.resolve(body, others, obstacles)
            }
        };
        if obstacles.forgotten < length
            && let Some(shorter) = shortened(travel, obstacles.forgotten.max(short))
        {
            travel = shorter;
            is_whole = false;
        }
        shape.origin += travel;
        recovery = Fixed::ZERO;
        // A bounce that a script hears of ends the step, so that the two are found in contact.
        parts = if is_heard { 0 } else { parts - 1 };
        if splits > 0 && parts.is_multiple_of(2) {
            parts /= 2;
            splits -= 1;
        }
    }
    (shape.origin - start.origin, is_whole && parts == 0)
}

/// Finds the obstacles within `range`, with overlaps no deeper than `recovery`. Returns how many
/// pieces it has tried.
#[inline(always)]
fn survey(
    shape: &Convex,
    window: &Window,
    [range, recovery]: [Fixed; 2],
    around: &Surroundings,
    obstacles: &mut Obstacles,
) -> u32 {
    let mut tried = 0;
    around.gather(
        window,
        window,
        #[inline(always)]
        |piece| {
            tried += 1;
            if let Some(contact) = contact::between(shape, piece.shape, range, -SLOP * 4) {
                let distance = contact.distance;
                let gap =
                    if distance.abs() <= SLOP { Fixed::ZERO } else { distance.max(-recovery) };
                obstacles.add(piece.id, &contact, gap, around);
            }
        },
    );
    obstacles.drop_hidden(around);
    tried
}

/// The move as far as `room`, if it is longer.
#[cold]
fn shortened(travel: Vec3, room: Fixed) -> Option<Vec3> {
    travel.split().filter(|it| it.1 > room).map(|(direction, _)| along(direction, room))
}
