//! Finding the pairs of colliders whose bounds overlap.
//!
//! Dynamic colliders are swept along one axis, in an order that is kept from step to step and so
//! needs little sorting. When only a few have changed, each is compared with the rest instead.
//! One whose script listens finds its static neighbours in their hierarchy, and only after it has
//! moved, so two static colliders never meet.

use greybox_gate::gate;

use super::trails::Regard;
use super::{Colliders, tree};
use crate::convex::Bounds;
use crate::records::collider::{Collider, ColliderFlags as Flags, ColliderId, SweepEntry};

/// Comparing this many colliders with all the others takes about as long as a sweep.
const FEW_CHANGED: usize = 10;

/// Takes each pair of which either has changed, the lesser first, in no particular order.
pub(crate) type Visit<'v> = &'v mut dyn FnMut(&mut Colliders, [ColliderId; 2]);

/// The sweep-and-prune list of the live dynamic colliders.
pub struct Sweep<'a> {
    entries: &'a mut [SweepEntry],
    len: usize,
    /// Some live collider has no entry, so the sweep cannot be trusted.
    is_overfull: bool,
}

#[inline(always)]
pub(super) fn meet(a: &Collider, b: &Collider) -> bool {
    a.layer & b.mask != 0 && b.layer & a.mask != 0
}

impl<'a> Sweep<'a> {
    pub(crate) fn new(entries: &'a mut [SweepEntry]) -> Self {
        Self { entries, len: 0, is_overfull: false }
    }

    /// Whether there were too few entries, so that every pair is being tried.
    pub fn is_overfull(&self) -> bool {
        self.is_overfull
    }

    /// Returns how many pairs it has visited.
    pub fn find_pairs(&mut self, colliders: &mut Colliders, visit: Visit) -> u32 {
        let dynamic = match colliders.changed.len {
            0 => return 0,
            _ if colliders.live.len < 2 => 0,
            1..=FEW_CHANGED => pairs_of_changed(colliders, visit),
            _ => self.sorted_pairs(colliders, visit),
        };
        dynamic + if colliders.has_trails() { static_pairs(colliders, visit) } else { 0 }
    }

    #[inline(never)]
    fn sorted_pairs(&mut self, colliders: &mut Colliders, visit: Visit) -> u32 {
        if core::mem::take(&mut colliders.has_turnover) {
            self.take_in(colliders);
        }
        if self.is_overfull {
            return all_pairs(colliders, visit);
        }
        let (entries, mut count) = (&mut self.entries[..self.len], 0);
        sort(entries, colliders.records);
        let mut places = [0, 1];
        while let Some([first, second]) = next_close(entries, places) {
            let (a, b) = (entries[first].collider as u16, entries[second].collider as u16);
            let (a, b) = (ColliderId(a.min(b)), ColliderId(a.max(b)));
            if colliders.get(a).bounds.window().overlaps(&colliders.get(b).bounds) {
                count += offer(colliders, a, b, visit);
            }
            places = [first, second + 1];
        }
        count
    }

    /// Drops the dead, and then adds the new.
    #[inline(never)]
    fn take_in(&mut self, colliders: &mut Colliders) {
        for index in 0..core::mem::take(&mut self.len) {
            let flags = &mut colliders.records[self.entries[index].collider as usize].flags;
            if flags.contains(Flags::LIVE) {
                self.entries[self.len] = self.entries[index];
                self.len += 1;
            } else {
                flags.remove(Flags::LISTED);
            }
        }
        self.is_overfull = colliders.live.len > self.entries.len();
        for &index in colliders.live.all() {
            let flags = &mut colliders.records[index as usize].flags;
            if !flags.contains(Flags::LISTED)
                && let Some(entry) = self.entries.get_mut(self.len)
            {
                flags.insert(Flags::LISTED);
                entry.collider = index;
                self.len += 1;
            }
        }
    }
}

/// An entry's key has 12 bits for where it starts along the swept axis. Below them are its least
/// place along the other level axis and its greatest, counted down, in 9 bits each. So one load and
/// one subtraction compare two entries, and these bits survive that only if they overlap.
const GUARDS: u32 = 1 << 19 | 1 << 9;
const ACROSS: u32 = (1 << 20) - 1;

#[inline(always)]
fn entry(collider: u32, Bounds([along, across, _]): &Bounds) -> SweepEntry {
    let (least, most) = (across >> 6 & 0x1FF, across >> 22);
    let key = (along >> 3) << 20 | most << 10 | least;
    let window = !((along >> 19) << 20 | least << 10 | most);
    SweepEntry { key, window, collider }
}

/// An insertion sort that takes up the new bounds as it goes.
#[inline(never)]
fn sort(entries: &mut [SweepEntry], records: &[Collider]) {
    let mut latest = 0;
    for index in 0..entries.len() {
        let collider = entries[index].collider;
        let fresh = entry(collider, &records[collider as usize].bounds);
        let start = fresh.key | ACROSS;
        if start >= latest {
            latest = start;
            entries[index].key = fresh.key;
            entries[index].window = fresh.window;
            continue;
        }
        let mut earlier = entries[..=index].iter_mut().rev();
        let Some(mut place) = earlier.next() else { continue };
        for other in earlier.take_while(|it| it.key > start) {
            *place = *other;
            place = other;
        }
        *place = fresh;
    }
}

/// The places of the next two entries that may overlap, from these places on. It calls nothing, so
/// that all of it stays in registers.
#[inline(never)]
fn next_close(entries: &[SweepEntry], [first, second]: [usize; 2]) -> Option<[usize; 2]> {
    let (mut owners, mut others) = (entries.get(first..)?.iter(), entries.get(second..)?.iter());
    let mut window = owners.next()?.window;
    loop {
        match others.next() {
            Some(other) if other.key <= window => {
                if (window - other.key) & GUARDS == GUARDS {
                    return Some([owners.len(), others.len()].map(|it| entries.len() - 1 - it));
                }
            }
            _ => {
                window = owners.next()?.window;
                others = owners.clone();
            }
        }
    }
}

/// One if the two make a pair.
#[inline(never)]
fn offer(colliders: &mut Colliders, a: ColliderId, b: ColliderId, visit: Visit) -> u32 {
    let (first, second) = (colliders.get(a), colliders.get(b));
    if !(first.flags & second.flags).contains(Flags::LIVE)
        || !(first.flags | second.flags).contains(Flags::CHANGED)
        || !meet(first, second)
    {
        return 0;
    }
    visit(colliders, [a, b]);
    1
}

/// A static collider has no script, so only the dynamic one of a pair can listen.
#[gate(physics, trails)]
fn static_pairs(colliders: &mut Colliders, visit: Visit) -> u32 {
    let (nodes, mut total) = (colliders.nodes, 0);
    for place in 0..colliders.changed.len {
        let own = colliders.changed.get(place);
        if !colliders.flags(own).contains(Flags::LIVE | Flags::LISTENS) {
            continue;
        }
        let meets_solids = colliders.regard(own) != Regard::Ignored;
        if !meets_solids && !colliders.has_static_triggers {
            continue;
        }
        let window = colliders.get(own).bounds.window();
        for leaf in tree::leaves(nodes, &window) {
            let other = ColliderId(leaf.item);
            if meets_solids || colliders.flags(other).contains(Flags::TRIGGER) {
                total += offer(colliders, own, other, visit);
            }
        }
    }
    total
}

/// Tries every two dynamic colliders.
#[inline(never)]
fn all_pairs(colliders: &mut Colliders, visit: Visit) -> u32 {
    let (count, mut total) = (colliders.movers.len(), 0);
    for own in 0..count {
        let Collider { bounds, flags, .. } = colliders.records[own];
        let (window, mut next) = (bounds.window(), own + 1);
        while flags.contains(Flags::LIVE)
            && let Some(skipped) =
                colliders.records[next..count].iter().position(|it| window.overlaps(&it.bounds))
        {
            next += skipped + 1;
            total += offer(colliders, ColliderId(own as u16), ColliderId(next as u16 - 1), visit);
        }
    }
    total
}

/// Tries each collider that has changed against every other dynamic one.
#[inline(never)]
fn pairs_of_changed(colliders: &mut Colliders, visit: Visit) -> u32 {
    let mut total = 0;
    for place in 0..colliders.changed.len {
        let own = colliders.changed.get(place);
        let (window, mut next) = (colliders.get(own).bounds.window(), 0);
        while let Some(skipped) = colliders.live.all()[next..]
            .iter()
            .position(|&it| window.overlaps(&colliders.records[it as usize].bounds))
        {
            let other = colliders.live.get(next + skipped);
            next += skipped + 1;
            // Of two that have changed, the lesser finds the pair.
            if other > own || !colliders.flags(other).contains(Flags::CHANGED) {
                total += offer(colliders, own.min(other), own.max(other), visit);
            }
        }
    }
    total
}
