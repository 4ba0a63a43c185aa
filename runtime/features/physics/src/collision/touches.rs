//! The contacts that scripts hear of, kept in one order however they were found.

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_pack::arithmetic::{cosine, percent};
use greybox_pack::math::Unit;
use greybox_scene::objects::Objects;

use super::Colliders;
use super::contact::first_along;
use super::trails::Regard;
use crate::records::collider::{
    CONTACT_MARGIN, ColliderFlags as Flags, ColliderId, Phase, Touch, TouchFlags,
};

/// The sine of the least angle at which a trigger flies into a surface, rather than along it.
const GLANCING: Unit = percent(3);

/// The pairs of colliders that are in contact, of which a script listens to at least one.
pub struct Touches<'a> {
    /// Sorted by pair.
    slots: &'a mut [Touch],
    len: usize,
    /// Some contact could not begin in this step, and must be offered again in the next.
    has_waiting: bool,
    /// How many have found no room, since this was last taken.
    pub(crate) delayed: u32,
}

impl<'a> Touches<'a> {
    pub(crate) fn new(slots: &'a mut [Touch]) -> Self {
        Self { slots, len: 0, has_waiting: false, delayed: 0 }
    }

    /// This step's contacts, those that have just ended included.
    pub fn current(&self) -> &[Touch] {
        &self.slots[..self.len]
    }

    /// Drops a contact once its step has been reported. It begins anew if the two still touch.
    pub(crate) fn forget(&mut self, index: usize) {
        self.slots[index].phase = Phase::EXIT;
        self.has_waiting = true;
    }

    /// Ends the contacts that are over. Call it before the broad phase, and [`Self::offer`] from it.
    #[inline(always)]
    pub fn review(&mut self, colliders: &mut Colliders, objects: &Objects) {
        if self.len > 0 || self.has_waiting {
            self.review_each(colliders, objects);
        }
    }

    #[gate(physics, trails)]
    fn review_each(&mut self, colliders: &mut Colliders, objects: &Objects) {
        if core::mem::take(&mut self.has_waiting) {
            colliders.dynamic().for_each(|index| colliders.disturb(ColliderId(index as u16)));
        }
        self.retain(|touch| {
            let lasts = touch.phase != Phase::EXIT;
            let stays = lasts && holds(colliders, objects, touch);
            touch.phase = if stays { Phase::STAY } else { Phase::EXIT };
            lasts
        });
    }

    fn retain(&mut self, mut keep: impl FnMut(&mut Touch) -> bool) {
        let mut kept = 0;
        for index in 0..self.len {
            let mut touch = self.slots[index];
            if keep(&mut touch) {
                self.slots[kept] = touch;
                kept += 1;
            }
        }
        self.len = kept;
    }

    /// Begins a contact between two colliders, if they touch and a script would hear of it.
    #[inline]
    pub fn offer(&mut self, colliders: &Colliders, objects: &Objects, pair: [ColliderId; 2]) {
        if (colliders.flags(pair[0]) | colliders.flags(pair[1])).contains(Flags::LISTENS) {
            self.begin(colliders, objects, pair);
        }
    }

    #[gate(physics, trails)]
    fn begin(&mut self, colliders: &Colliders, objects: &Objects, pair: [ColliderId; 2]) {
        let key = |[a, b]: [ColliderId; 2]| u32::from(a.0) << 16 | u32::from(b.0);
        let place = match self.current().binary_search_by_key(&key(pair), |it| key(it.pair)) {
            Ok(known) => {
                self.has_waiting |= self.slots[known].phase == Phase::EXIT;
                return;
            }
            Err(place) => place,
        };
        let is_part_of = |part: ColliderId, whole: ColliderId| {
            colliders.flags(whole).intersects(Flags::CHARACTER | Flags::BODY)
                && objects.is_within(colliders.get(part).object, colliders.get(whole).object)
        };
        let [a, b] = pair;
        if is_part_of(a, b) || is_part_of(b, a) {
            return;
        }
        let Some(flags) = beginning(colliders, objects, pair) else { return };
        let mut end = self.len;
        if self.len < self.slots.len() {
            self.len += 1;
        } else {
            // The last newcomer in order waits, so that the order of finding makes no difference.
            self.has_waiting = true;
            self.delayed += 1;
            let later = self.current()[place..].iter().rposition(|it| it.phase == Phase::ENTER);
            let Some(later) = later else { return };
            end = place + later;
        }
        self.slots.copy_within(place..end, place + 1);
        self.slots[place] = Touch { pair, phase: Phase::ENTER, flags };
    }
}

/// How two colliders that were not in contact have come to be, if they have.
fn beginning(
    colliders: &Colliders,
    objects: &Objects,
    pair @ [a, b]: [ColliderId; 2],
) -> Option<TouchFlags> {
    let either = colliders.flags(a) | colliders.flags(b);
    let is_trigger = either.contains(Flags::TRIGGER);
    let flags = if is_trigger { TouchFlags::TRIGGER } else { TouchFlags::empty() };
    let is_level = !colliders.is_dynamic(b) && !colliders.flags(b).contains(Flags::TRIGGER);
    let must_strike = is_level && colliders.regard(a) == Regard::Struck;
    if !must_strike && touch(colliders, objects, pair, is_trigger) {
        return Some(flags);
    }
    // A body's or a character's way round a solid is no straight line.
    let may_have_passed = match is_trigger {
        true => either.contains(Flags::SWEPT),
        false => colliders.is_unstoppable(a) || colliders.is_unstoppable(b),
    };
    let has_met =
        (must_strike || may_have_passed) && crossed(colliders, objects, pair, must_strike);
    has_met.then_some(flags | TouchFlags::FLEETING)
}

/// Whether the two have met on their way. To strike is to go into a surface, which a trigger that
/// slides over a floor or along a wall does not.
#[inline(never)]
fn crossed(
    colliders: &Colliders,
    objects: &Objects,
    [a, b]: [ColliderId; 2],
    must_strike: bool,
) -> bool {
    let Some((direction, length)) = (colliders.path(a) - colliders.path(b)).split() else {
        return false;
    };
    let shape = colliders.posed(a, objects);
    let is_new = (colliders.flags(a) | colliders.flags(b)).contains(Flags::RENEWED);
    let (is_falling, mut has_met) = (direction.0[1] < -GLANCING, false);
    colliders.gather_of(b, colliders.get(a).bounds.window(), objects, &mut |piece| {
        let grid = &colliders.settings.grid;
        // The side of the next tile of a floor is no wall. Bounds are rounded outwards.
        let is_below = || grid.top(piece.bounds) - grid.cell_size() * 2 <= shape.origin.y;
        if has_met || must_strike && !is_falling && is_below() {
            return;
        }
        has_met = first_along(&shape, direction, length, piece.shape).is_some_and(
            |(distance, normal)| match must_strike {
                true => cosine(normal, direction) < -GLANCING,
                // A contact at the start was the last step's.
                false => distance > 0 || is_new,
            },
        );
    });
    has_met
}

fn holds(colliders: &Colliders, objects: &Objects, known: &Touch) -> bool {
    let (a, b) = (colliders.get(known.pair[0]), colliders.get(known.pair[1]));
    let (either, trigger) = (a.flags | b.flags, known.flags.contains(TouchFlags::TRIGGER));
    let is_unproven = known.flags.contains(TouchFlags::FLEETING) && known.phase == Phase::ENTER;
    if !either.contains(Flags::CHANGED) && !is_unproven {
        return true;
    }
    (a.flags & b.flags).contains(Flags::LIVE)
        && either.contains(Flags::TRIGGER) == trigger
        && super::broad_phase::meet(a, b)
        && touch(colliders, objects, known.pair, trigger)
}

/// Solids that stop each other rest just apart, so they get a margin. Triggers need none.
fn touch(colliders: &Colliders, objects: &Objects, [a, b]: [ColliderId; 2], trigger: bool) -> bool {
    colliders.contact(a, b, if trigger { Fixed::ZERO } else { CONTACT_MARGIN }, objects).is_some()
}
