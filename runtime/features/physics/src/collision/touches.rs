//! The contacts that scripts hear of, kept in one order however they were found.

use greybox_pack::Fixed;
use greybox_scene::objects::Objects;

use super::Colliders;
use crate::records::collider::{CONTACT_MARGIN, ColliderFlags as Flags, ColliderId, Phase, Touch};

/// The pairs of colliders that are in contact, of which a script listens to at least one.
pub struct Touches<'a> {
    /// Sorted by pair.
    slots: &'a mut [Touch],
    len: usize,
    /// Some contact could not begin in this step, and must be offered again in the next.
    has_waiting: bool,
}

impl<'a> Touches<'a> {
    pub(crate) fn new(slots: &'a mut [Touch]) -> Self {
        Self { slots, len: 0, has_waiting: false }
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
    pub fn review(&mut self, colliders: &mut Colliders) {
        if self.len > 0 || self.has_waiting {
            self.review_each(colliders);
        }
    }

    #[inline(never)]
    fn review_each(&mut self, colliders: &mut Colliders) {
        if core::mem::take(&mut self.has_waiting) {
            colliders.dynamic().for_each(|index| colliders.disturb(ColliderId(index as u16)));
        }
        self.retain(|touch| {
            let lasts = touch.phase != Phase::EXIT;
            touch.phase = if lasts && holds(colliders, touch) { Phase::STAY } else { Phase::EXIT };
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

    #[inline(never)]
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
        let trigger = (colliders.flags(a) | colliders.flags(b)).contains(Flags::TRIGGER);
        if is_part_of(a, b) || is_part_of(b, a) || !touch(colliders, pair, trigger) {
            return;
        }
        let mut end = self.len;
        if self.len < self.slots.len() {
            self.len += 1;
        } else {
            // The last newcomer in order waits, so that the order of finding makes no difference.
            self.has_waiting = true;
            let later = self.current()[place..].iter().rposition(|it| it.phase == Phase::ENTER);
            let Some(later) = later else { return };
            end = place + later;
        }
        self.slots.copy_within(place..end, place + 1);
        self.slots[place] = Touch { pair, phase: Phase::ENTER, trigger: trigger.into() };
    }
}

fn holds(colliders: &Colliders, known: &Touch) -> bool {
    let (a, b) = (colliders.get(known.pair[0]), colliders.get(known.pair[1]));
    let (either, trigger) = (a.flags | b.flags, known.trigger != 0);
    if !either.contains(Flags::CHANGED) {
        return true;
    }
    (a.flags & b.flags).contains(Flags::LIVE)
        && either.contains(Flags::TRIGGER) == trigger
        && super::broad_phase::meet(a, b)
        && touch(colliders, known.pair, trigger)
}

/// Solids that stop each other rest just apart, so they get a margin. Triggers need none.
fn touch(colliders: &Colliders, [a, b]: [ColliderId; 2], trigger: bool) -> bool {
    colliders.contact(a, b, if trigger { Fixed::ZERO } else { CONTACT_MARGIN }).is_some()
}
