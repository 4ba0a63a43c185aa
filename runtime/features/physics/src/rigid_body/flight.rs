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

/// A body's move in one step.
pub(super) struct Flight<'f, 'o, 'c, 'p> {
    pub(super) body: &'f mut RigidBody,
    pub(super) others: &'f mut Others<'o>,
    pub(super) around: Surroundings<'c, 'p>,
    /// What its velocity has gained in this step.
    pub(super) gravity: &'f Vec3,
    pub(super) step: Step,
}

/// A part of a step that is about to be tried.
struct Part<'s> {
    shape: &'s Convex,
    /// How many times over the step has been halved.
    splits: u32,
    /// How far an overlap is undone.
    recovery: Fixed,
    /// It asks whether it has been shoved only once it is found deep in something.
    may_be_shoved: bool,
}

/// What has come of trying a part.
enum Attempt {
    /// Too many pieces are near, and nothing has changed.
    TooLong,
    /// It is deep in something, and nothing has changed.
    Sunk,
    Moved {
        travel: Vec3,
        is_cut_short: bool,
        /// A script hears of what it has bounced off.
        is_heard: bool,
    },
}

impl Flight<'_, '_, '_, '_> {
    /// Returns how far the body moves, and whether that is not cut short to bound the step's time.
    /// One that `rides` lay on a dynamic collider in the last step.
    #[inline(always)]
    pub(super) fn fly(&mut self, rides: bool) -> (Vec3, bool) {
        let shape = self.around.colliders.shape(self.body.collider);
        let recovery = if rides { self.recovery_after_shove() } else { RECOVERY };
        // Nearly every move is made whole, which is far quicker with no loop around it.
        match self.attempt(&Part { shape, splits: 0, recovery, may_be_shoved: !rides }, &mut 0) {
            Attempt::Moved { travel, is_cut_short, .. } => (travel, !is_cut_short),
            Attempt::TooLong => self.fly_in_parts(1, recovery, !rides),
            Attempt::Sunk => self.fly_in_parts(0, self.recovery_after_shove(), false),
        }
    }

    #[inline(always)]
    fn recovery_after_shove(&self) -> Fixed {
        RECOVERY + self.around.measure_shove(self.body.collider)
    }

    #[inline(never)]
    #[cfg_attr(target_os = "psx", optimize(size))]
    fn fly_in_parts(
        &mut self,
        mut splits: u32,
        mut recovery: Fixed,
        mut may_be_shoved: bool,
    ) -> (Vec3, bool) {
        let mut shape = *self.around.colliders.shape(self.body.collider);
        let (mut parts, mut cost, mut moved, mut is_whole) = (1_u32 << splits, 0, Vec3::ZERO, true);
        while cost <= MOST_TRIED {
            match self.attempt(&Part { shape: &shape, splits, recovery, may_be_shoved }, &mut cost)
            {
                Attempt::TooLong => {
                    parts *= 2;
                    splits += 1;
                }
                Attempt::Sunk => {
                    may_be_shoved = false;
                    recovery += self.around.measure_shove(self.body.collider);
                }
                Attempt::Moved { travel, is_cut_short, is_heard } => {
                    moved += travel;
                    is_whole &= !is_cut_short;
                    parts -= 1;
                    // A bounce that a script hears of ends the step, so that the two are found in
                    // contact.
                    if parts == 0 || is_heard {
                        return (moved, is_whole);
                    }
                    shape.origin += travel;
                    recovery = Fixed::ZERO;
                    if splits > 0 && parts.is_multiple_of(2) {
                        parts /= 2;
                        splits -= 1;
                    }
                }
            }
        }
        (moved, false)
    }

    /// Adds to `cost` about how many pieces it has tried.
    #[inline(always)]
    fn attempt(&mut self, part: &Part, cost: &mut u32) -> Attempt {
        let Part { shape, splits, recovery, may_be_shoved } = *part;
        let (colliders, step) = (self.around.colliders, self.step);
        let part = Step { length: step.length >> splits, rate: step.rate << splits };
        let way = shrink_all(self.body.velocity, part.length);
        let length = level_length(way) + way.y.abs();
        // A shorter move cannot take its middle through anything, however many faces are near.
        let short = || shape.thinnest() >> 1;
        let may_split = || length > short() && splits < MOST_SPLITS;
        let range = Range { center: halved(way), radius: (length >> 1) + recovery, recovery };
        let center = shape.origin + range.center;
        let reach = colliders.reach(self.body.collider) + Vec3::splat(range.radius);
        let window = self.around.approach(center - reach, center + reach, way);
        if !self.around.is_listed() && may_split() && self.around.is_crowded(window) {
            return Attempt::TooLong;
        }
        let mut obstacles = Obstacles::new(shape.origin, SLOP * 8);
        *cost += PART_COST + survey(shape, &window, &range, &self.around, &mut obstacles);
        let has_forgotten = obstacles.forgotten < length;
        if has_forgotten && may_split() {
            return Attempt::TooLong;
        }
        let (travel, is_heard) = match obstacles.all_mut() {
            [] => (way, false),
            obstacles if may_be_shoved && obstacles.iter().any(|it| it.gap <= -RECOVERY) => {
                return Attempt::Sunk;
            }
            obstacles => {
                let collision = Collision { colliders, gravity: self.gravity, step, part };
                let (travel, is_heard) = collision.resolve(self.body, self.others, obstacles);
                (range.confine(travel), is_heard)
            }
        };
        match has_forgotten.then(|| shortened(travel, obstacles.forgotten.max(short()))).flatten() {
            Some(travel) => Attempt::Moved { travel, is_cut_short: true, is_heard },
            None => Attempt::Moved { travel, is_cut_short: false, is_heard },
        }
    }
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
#[inline(never)]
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
