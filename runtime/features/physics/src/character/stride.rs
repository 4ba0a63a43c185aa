//! One move of a character: level along the walls, then up or down to the ground.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::{divide, dot, level_length, millimetres, mul, percent, upwards};
use greybox_pack::math::{Direction, Unit, Vec3};

use super::ground::{self, Landing};
use super::slide::{MOST_BLOCKERS, Walls};
use crate::collision::contact::{self, Contact};
use crate::collision::obstacles::{Obstacle, Obstacles};
use crate::collision::surroundings::Surroundings;
use crate::convex::{Convex, Window};
use crate::records::collider::{
    Build, Character, CharacterFlags as Flags, ColliderFlags, ColliderId, PieceId,
};

/// Rounding leaves overlaps this deep, and they are let be.
pub(crate) const SLOP: Fixed = millimetres(1);
/// A shorter move is no move.
pub(crate) const STILL: Fixed = Fixed::from_bits(16);
/// A plane whose normal points down more than this stops a jump; others turn it aside.
const CEILING: Unit = percent(-50);
const LEVEL: Unit = percent(99);

/// Takes each body that a character walks into, and its normal.
pub(crate) type Bump<'b> = &'b mut dyn FnMut(ColliderId, Direction);

/// What a character is to do in one stride.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub(crate) motion: Vec3,
    /// It follows the ground down.
    pub(crate) sticks: bool,
    /// It is long enough to be refused, where two shorter ones would be quicker or surer.
    pub(crate) may_split: bool,
}

pub(crate) struct Stride<'s, 'c> {
    around: &'s Surroundings<'s, 'c>,
    build: Build,
    feet: Vec3,
    motion: Vec3,
    /// The height of the last walkable point touched, if it is on the ground.
    foothold: Option<Fixed>,
    /// The most that the ground can raise it, and the most that it follows the ground down.
    lift: Fixed,
    sink: Fixed,
    /// How far the slope that it is on may rise before its top edge.
    crest: Fixed,
    /// Obstacles are known as far out as this.
    range: Fixed,
}

enum Footfall {
    Air,
    /// With the new foothold.
    Ground(Fixed),
    Blocked,
}

/// Moves `character.feet` by as much of the plan's motion as it can, and returns how many pieces it
/// has tried. `None`, with no change, if the stride must be split.
#[inline(never)]
pub(crate) fn take(
    character: &mut Character,
    around: &mut Surroundings,
    Plan { mut motion, sticks, may_split }: Plan,
    bump: Bump,
) -> Option<u32> {
    let (build, feet) = (character.build, character.feet);
    let foothold = character.flags.contains(Flags::GROUNDED).then_some(character.footing.height);
    let level = level_length(motion);
    let climb = level.wrapping_mul(build.steepest) + around.shove;
    // What is wholly below a step's height is left to the ground search, unless it is a body.
    let ledge = foothold.map_or(Fixed::MIN, |height| height + build.step);
    let stepping = foothold.map_or(Fixed::ZERO, |_| ledge - feet.y);
    // A fall on a steep slope turns into a level move.
    let range = level + motion.y.abs() * 2 + around.shove + build.skin * 2;
    let lift = stepping.max(climb + motion.y.max(Fixed::ZERO)) + SLOP * 2;
    let sink = if sticks && foothold.is_some() { build.step + climb } else { Fixed::ZERO };

    let (wide, low) = (build.radius + build.skin + range, feet.y + motion.y.min(Fixed::ZERO));
    let min = Vec3::new(feet.x - wide, low - sink - SLOP * 2, feet.z - wide);
    let max = feet + Vec3::new(wide, build.height + build.skin + lift, wide);
    let (all, grid) = (around.approach(min, max, motion), &around.colliders.settings.grid);
    let walls = grid.with_bottom(all, low.max(ledge));
    if may_split && around.is_crowded(walls) {
        return None;
    }
    let crest = if character.footing.normal.0[1] < LEVEL { climb } else { Fixed::ZERO };
    let mut stride = Stride { around, build, feet, motion, foothold, lift, sink, crest, range };
    let mut obstacles = Obstacles::new(feet, build.skin >> 1);
    let windows = [grid.with_bottom(all, low), walls];
    let is_placed = character.flags.contains(Flags::PLACED);
    let (buried, tried) = stride.survey(&windows, ledge, is_placed, &mut obstacles);
    if may_split && obstacles.forgotten < level + motion.y.abs() {
        return None;
    }
    if buried > lift {
        character.feet.y += buried;
        return Some(tried);
    }
    character.flags.insert(Flags::PLACED);
    for obstacle in obstacles.all() {
        let &Obstacle { normal, gap, piece, .. } = obstacle;
        if normal.0[1] < CEILING && motion.y.is_positive() && foothold.is_none() {
            let room = divide(gap.max(Fixed::ZERO), -normal.0[1]);
            if room < motion.y {
                motion.y = room;
                character.flags.insert(Flags::HIT_CEILING);
            }
        } else if stride.is_wall(obstacle) && dot(motion, normal) + gap < -STILL {
            note_wall(character, piece, normal);
            if around.colliders.flags(piece.collider).contains(ColliderFlags::BODY) {
                bump(piece.collider, normal);
            }
        }
    }
    stride.motion.y = motion.y;
    stride.finish(character, &obstacles);
    let is_level = character.footing.normal.0[1] == Unit::ONE && character.feet.y == feet.y;
    character.flags.set(Flags::IN_THE_OPEN, is_level && tried == 0);
    Some(tried)
}

/// The first wall of a step is the nearest.
#[inline(never)]
fn note_wall(character: &mut Character, piece: PieceId, normal: Direction) {
    if !character.flags.contains(Flags::HIT_WALL) {
        character.flags.insert(Flags::HIT_WALL);
        character.wall = piece;
        character.wall_normal = normal;
    }
}

impl Stride<'_, '_> {
    /// With the capsule where it starts; the distance is from its skin.
    #[inline(always)]
    fn contact(&self, shape: &Convex, limit: Fixed) -> Option<Contact> {
        let Build { radius, height, skin, .. } = self.build;
        let (start, length) = (self.feet + upwards(radius), height - radius * 2);
        let limit = limit + radius + skin;
        let contact = contact::with_upright(shape, start, length, limit)?;
        Some(Contact { distance: contact.distance - radius - skin, ..contact })
    }

    /// Finds the obstacles, and returns how deep it is in a floor, and how many pieces it has tried.
    #[inline(always)]
    fn survey(
        &self,
        [dynamic, fixed]: &[Window; 2],
        ledge: Fixed,
        is_placed: bool,
        obstacles: &mut Obstacles,
    ) -> (Fixed, u32) {
        let (mut buried, mut tried) = (Fixed::ZERO, 0);
        self.around.gather(
            dynamic,
            fixed,
            #[inline(always)]
            |piece| {
                let (Build { skin, least_upright, .. }, colliders) =
                    (self.build, self.around.colliders);
                let is_dynamic = colliders.is_dynamic(piece.id.collider);
                let loose = ColliderFlags::BODY | ColliderFlags::CHARACTER;
                let is_loose = is_dynamic && colliders.flags(piece.id.collider).intersects(loose);
                if is_dynamic && !is_loose && colliders.settings.grid.top(piece.bounds) <= ledge {
                    return;
                }
                tried += 1;
                let Some(contact) = self.contact(piece.shape, self.range.max(self.lift)) else {
                    return;
                };
                let upright = contact.normal.0[1];
                if upright >= least_upright {
                    if contact.distance < (-skin - self.lift) >> 1 && !(is_dynamic && is_placed) {
                        buried = buried.max(divide(-contact.distance - skin, upright));
                    }
                } else if upright >= 0 && contact.distance > self.range
                    || !is_loose && upright > -percent(1) && self.is_step(piece.shape, ledge)
                {
                    return;
                }
                obstacles.add(piece.id, &contact, contact.distance, self.around);
            },
        );
        obstacles.drop_hidden(self.around);
        (buried, tried)
    }

    /// Whether a foot at the height of `ledge` would be nearest to an edge that is no higher.
    #[inline(always)]
    fn is_step(&self, shape: &Convex, ledge: Fixed) -> bool {
        if self.foothold.is_none() || shape.upright_top().is_some_and(|top| top > ledge + SLOP * 2)
        {
            return false;
        }
        let radius = self.build.radius;
        let probe = contact::to_local(shape, Vec3 { y: ledge + radius, ..self.feet });
        let outwards = contact::offset(shape, probe);
        dot(outwards, contact::local_up(shape)) >= radius + shape.radius() - SLOP
            && !contact::is_from_face(shape, outwards)
    }

    /// Floors are in the list only to hide what is behind them. One that has blocked a move is a wall.
    fn is_wall(&self, obstacle: &Obstacle) -> bool {
        obstacle.normal.0[1] < self.build.least_upright
    }

    /// The move that the walls allow if it rises by `rise`. A fall or jump that they leave no room
    /// for is shortened.
    #[inline(never)]
    fn slide(&self, obstacles: &[Obstacle], blockers: &[Obstacle], mut rise: Fixed) -> Vec3 {
        let deepest = -self.around.shove - self.build.skin;
        for attempt in 0..5 {
            let mut walls = Walls::new();
            let mut is_jammed = false;
            for obstacle in obstacles.iter().filter(|it| self.is_wall(it)).chain(blockers) {
                // It moves out of what has moved into it, unless that leaves it nowhere to go.
                let out =
                    if attempt == 0 { (obstacle.gap + SLOP).max(deepest) } else { Fixed::ZERO };
                walls.add(obstacle, obstacle.gap.max(out.min(Fixed::ZERO)), rise);
                is_jammed |=
                    obstacle.normal.0[1].is_positive() && obstacle.gap < -self.build.skin >> 2;
            }
            if let Some([x, z]) = walls.slide([self.motion.x, self.motion.z])
                && let level = level_length(Vec3::new(x, rise, z))
                && level <= self.range
            {
                return if level < STILL { upwards(rise) } else { Vec3::new(x, rise, z) };
            }
            if attempt == 3 || is_jammed && rise < 0 {
                rise = Fixed::ZERO;
            } else if attempt > 0 {
                rise /= 2;
            }
        }
        Vec3::ZERO
    }

    fn judge(&self, landing: &Landing, intended: Fixed) -> Footfall {
        let Build { radius, step, least_upright, .. } = self.build;
        if landing.height > self.feet.y + self.lift {
            return Footfall::Blocked;
        }
        let above_feet = radius - mul(radius, landing.normal.0[1]);
        let touched = landing.height + above_feet;
        let excess = self.foothold.map_or(Fixed::ZERO, |height| touched - height - step - SLOP * 2);
        if landing.normal.0[1] >= least_upright {
            // A round foot meets a low edge at a gentle angle, but the edge is still a step.
            let is_edge = landing.upright > landing.normal.0[1] + percent(1);
            let is_too_high = is_edge && excess > self.crest;
            return if is_too_high { Footfall::Blocked } else { Footfall::Ground(touched) };
        }
        let is_in_reach = !excess.is_positive();
        if landing.upright >= least_upright && above_feet <= step + SLOP && is_in_reach {
            return Footfall::Ground(touched);
        }
        // Anything lower than a step can be stood on, but is no start for another step.
        match self.foothold {
            Some(height) if is_in_reach && touched > height - SLOP * 2 => Footfall::Ground(height),
            _ if landing.height > intended.max(self.feet.y) + SLOP => Footfall::Blocked,
            _ => Footfall::Air,
        }
    }

    #[inline(always)]
    fn finish(&self, character: &mut Character, obstacles: &Obstacles) {
        let Build { radius, height, skin, .. } = self.build;
        let mut blockers = heapless::Vec::<Obstacle, MOST_BLOCKERS>::new();
        let (mut rise, mut skip) = (None, ColliderId::NONE);
        for _ in 0..=MOST_BLOCKERS {
            let mut moved = match obstacles.all().is_empty() && blockers.is_empty() {
                true if level_length(self.motion) < STILL => upwards(self.motion.y),
                true => self.motion,
                false => self.slide(obstacles.all(), &blockers, rise.unwrap_or(self.motion.y)),
            };
            if rise.is_some() {
                moved.y = self.motion.y;
            }
            let mut feet = self.feet + moved;
            // The foot starts inside the capsule, so that it is clear of the obstacles.
            let top = feet.y.max(self.feet.y + self.lift.min(height - radius * 2));
            let fall = top - feet.y + self.sink;
            let landing = ground::find(self.around, Vec3 { y: top, ..feet }, radius, fall, skip);
            let mut footfall = landing.map_or(Footfall::Air, |it| self.judge(&it, feet.y));
            match (&footfall, &landing) {
                (Footfall::Ground(_), Some(landing)) => feet.y = landing.height,
                (_, Some(landing)) => feet.y = feet.y.max(landing.height),
                (_, None) => {}
            }
            let moved = feet - self.feet;
            // Higher than the slide allowed for, it may be in what hangs over it.
            if moved.y > self.motion.y.min(Fixed::ZERO) + STILL
                && let Some(overhang) = obstacles.all().iter().find(|it| {
                    let least = it.gap.min(-skin >> 1) - STILL;
                    it.normal.0[1] < 0 && dot(moved, it.normal) + it.gap < least
                })
            {
                if rise.is_none() && overhang.normal.0[1] > -percent(90) {
                    rise = Some(moved.y);
                    continue;
                }
                footfall = Footfall::Blocked;
            }
            if !matches!(footfall, Footfall::Blocked) {
                return self.arrive(character, feet, footfall, landing);
            }
            let Some(Landing { piece, .. }) = landing else { break };
            let shape = self.around.piece(piece);
            let Some(contact) = self.contact(&shape, self.range) else { break };
            if contact.distance < -skin * 2 && self.around.colliders.is_dynamic(piece.collider) {
                // It is being crushed, and lets the mover pass through rather than leave the level.
                skip = piece.collider;
            } else {
                let gap = contact.distance.max(Fixed::ZERO);
                blockers.push(Obstacle::new(piece, &contact, gap)).ok();
            }
            note_wall(character, piece, contact.normal);
            rise = None;
        }
        if self.foothold.is_none() {
            character.flags.insert(if self.motion.y < 0 {
                Flags::WEDGED
            } else {
                Flags::HIT_CEILING
            });
        }
    }

    fn arrive(&self, it: &mut Character, feet: Vec3, footfall: Footfall, landing: Option<Landing>) {
        let moved = feet - self.feet;
        if moved.longest() >= STILL || self.foothold.is_none() {
            it.feet = feet;
        }
        if let (Footfall::Ground(foothold), Some(landing)) = (footfall, landing)
            && (self.foothold.is_some() || !self.motion.y.is_positive())
        {
            it.flags.insert(Flags::GROUNDED);
            it.ground = landing.piece;
            it.footing.height = foothold;
            it.footing.normal = landing.normal;
        } else {
            it.flags.remove(Flags::GROUNDED);
            it.ground = PieceId::NONE;
            let is_held_up = self.foothold.is_none() && self.motion.y < -STILL && moved.y >= -STILL;
            it.flags.set(Flags::WEDGED, is_held_up);
        }
    }
}
