//! Finding the pairs of colliders whose bounds overlap.
//!
//! Dynamic colliders are swept along one axis, in an order that is kept from step to step and so
//! needs little sorting. When only a few have changed, each is compared with the rest instead.
//! One whose script listens finds its static neighbours in their hierarchy, and only after it has
//! moved, so two static colliders never meet.

use greybox_gate::gate;

use super::Colliders;
use super::trails::Regard;
use crate::records::collider::{
    Collider, ColliderFlags as Flags, ColliderId, ColliderNode, SweepEntry,
};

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
            ..=FEW_CHANGED => all_pairs(colliders, visit),
            _ => self.sorted_pairs(colliders, visit),
        };
        dynamic + if colliders.has_trails() { static_pairs(colliders, visit) } else { 0 }
    }

    #[inline(never)]
    fn sorted_pairs(&mut self, colliders: &mut Colliders, visit: Visit) -> u32 {
        if colliders.has_newcomers || self.is_overfull {
            self.take_in(colliders);
        }
        self.sort(colliders.records);
        if self.is_overfull && self.len < self.entries.len() {
            // The dead have just made room.
            self.take_in(colliders);
            self.sort(colliders.records);
        }
        if self.is_overfull { all_pairs(colliders, visit) } else { self.sweep(colliders, visit) }
    }

    #[inline(never)]
    fn take_in(&mut self, colliders: &mut Colliders) {
        (colliders.has_newcomers, self.is_overfull) = (false, false);
        let dynamic = colliders.dynamic();
        for (index, record) in colliders.records[dynamic].iter_mut().enumerate() {
            if record.flags & (Flags::LIVE | Flags::LISTED) == Flags::LIVE {
                let Some(entry) = self.entries.get_mut(self.len) else {
                    self.is_overfull = true;
                    return;
                };
                record.flags.insert(Flags::LISTED);
                entry.collider = index as u32;
                self.len += 1;
            }
        }
    }

    /// An insertion sort that takes up the new bounds, and drops the dead, as it goes.
    #[inline(never)]
    fn sort(&mut self, records: &mut [Collider]) {
        let (entries, mut kept, mut latest) = (&mut self.entries[..self.len], 0, 0);
        for index in 0..entries.len() {
            let collider = entries[index].collider;
            let record = &mut records[collider as usize];
            if !record.flags.contains(Flags::LIVE) {
                record.flags.remove(Flags::LISTED);
                continue;
            }
            let (bounds, mut place) = (record.bounds, kept);
            if bounds.start() >= latest {
                latest = bounds.start();
            } else {
                while place > 0 && entries[place - 1].bounds.start() > bounds.start() {
                    entries[place] = entries[place - 1];
                    place -= 1;
                }
            }
            entries[place] = SweepEntry { bounds, collider };
            kept += 1;
        }
        self.len = kept;
    }

    #[inline(never)]
    fn sweep(&self, colliders: &mut Colliders, visit: Visit) -> u32 {
        let (mut later, mut count) = (&self.entries[..self.len], 0);
        while let Some((entry, rest)) = later.split_first() {
            later = rest;
            let window = entry.bounds.window();
            for other in rest.iter().take_while(|it| window.overlaps_on(0, &it.bounds)) {
                if window.overlaps_on(1, &other.bounds) && window.overlaps_on(2, &other.bounds) {
                    let (a, b) = (entry.collider as u16, other.collider as u16);
                    count += offer(colliders, ColliderId(a.min(b)), ColliderId(a.max(b)), visit);
                }
            }
        }
        count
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
        let (window, mut index) = (colliders.get(own).bounds.window(), 0);
        while let Some(node) = nodes.get(index) {
            if !window.overlaps(&node.bounds) {
                index = node.end.into();
                continue;
            }
            index += 1;
            let other = ColliderId(node.item);
            if node.item != ColliderNode::BRANCH
                && (meets_solids || colliders.flags(other).contains(Flags::TRIGGER))
            {
                total += offer(colliders, own, other, visit);
            }
        }
    }
    total
}

/// Tries each collider that has changed against every other dynamic one.
#[inline(never)]
fn all_pairs(colliders: &mut Colliders, visit: Visit) -> u32 {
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
