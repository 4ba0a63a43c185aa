//! Finding the pairs of colliders whose bounds overlap.
//!
//! Dynamic colliders are swept along one axis, in an order that is kept from step to step and so
//! needs little sorting. Each finds its static neighbours in their hierarchy, and only after it has
//! moved, so two static colliders never meet.

use super::Colliders;
use crate::records::collider::{
    Collider, ColliderFlags as Flags, ColliderId, ColliderNode, SweepEntry,
};

/// Takes each pair of which either has changed, the lesser first, in no particular order.
pub(crate) type Visit<'v> = &'v mut dyn FnMut(&mut Colliders, [ColliderId; 2]);

/// The sweep-and-prune list of the live dynamic colliders.
pub struct Sweep<'a> {
    entries: &'a mut [SweepEntry],
    len: usize,
    /// Some live collider has no entry, so the sweep cannot be trusted.
    is_overfull: bool,
    /// What the last search counted.
    pairs: u32,
}

#[inline(always)]
pub(super) fn meet(a: &Collider, b: &Collider) -> bool {
    a.layer & b.mask != 0 && b.layer & a.mask != 0
}

impl<'a> Sweep<'a> {
    pub(crate) fn new(entries: &'a mut [SweepEntry]) -> Self {
        Self { entries, len: 0, is_overfull: false, pairs: 0 }
    }

    /// Whether there were too few entries, so that every pair is being tried.
    pub fn is_overfull(&self) -> bool {
        self.is_overfull
    }

    /// Returns how many pairs overlap, whether they have changed or not.
    pub fn find_pairs(&mut self, colliders: &mut Colliders, visit: Visit) -> u32 {
        if colliders.has_changes {
            if colliders.has_newcomers || self.is_overfull {
                self.take_in(colliders);
            }
            self.sort(colliders.records);
            if self.is_overfull && self.len < self.entries.len() {
                // The dead have just made room.
                self.take_in(colliders);
                self.sort(colliders.records);
            }
            self.pairs = match self.is_overfull {
                true => all_pairs(colliders, visit),
                false if self.len < 2 => static_pairs(colliders, visit),
                false => self.sweep(colliders, visit) + static_pairs(colliders, visit),
            };
        }
        self.pairs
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
    if !second.flags.contains(Flags::LIVE) || !meet(first, second) {
        return 0;
    }
    if (first.flags | second.flags).contains(Flags::CHANGED) {
        visit(colliders, [a, b]);
    }
    1
}

#[inline(never)]
fn static_pairs(colliders: &mut Colliders, visit: Visit) -> u32 {
    let (nodes, mut total) = (colliders.nodes, 0);
    if nodes.is_empty() {
        return 0;
    }
    for dynamic in colliders.dynamic() {
        let record = &colliders.records[dynamic];
        if !record.flags.contains(Flags::LIVE) {
            continue;
        }
        if record.flags.contains(Flags::CHANGED) {
            let (window, mut index, mut count) = (record.bounds.window(), 0, 0);
            while let Some(node) = nodes.get(index) {
                let overlaps = window.overlaps(&node.bounds);
                if overlaps && node.item == ColliderNode::BRANCH {
                    index += 1;
                    continue;
                }
                if overlaps {
                    count +=
                        offer(colliders, ColliderId(dynamic as u16), ColliderId(node.item), visit);
                }
                index = node.end.into();
            }
            colliders.movers[dynamic].static_pairs = count;
        }
        total += colliders.movers[dynamic].static_pairs;
    }
    total
}

/// Tries every dynamic collider against every other collider.
#[inline(never)]
fn all_pairs(colliders: &mut Colliders, visit: Visit) -> u32 {
    let mut total = 0;
    for a in colliders.dynamic() {
        if !colliders.records[a].flags.contains(Flags::LIVE) {
            continue;
        }
        let (window, mut b, mut with_static) = (colliders.records[a].bounds.window(), a + 1, 0);
        while let Some(skipped) =
            colliders.records[b..].iter().position(|it| window.overlaps(&it.bounds))
        {
            let other = ColliderId((b + skipped) as u16);
            let count = offer(colliders, ColliderId(a as u16), other, visit);
            total += count;
            with_static += if colliders.is_dynamic(other) { 0 } else { count };
            b = other.index() + 1;
        }
        colliders.movers[a].static_pairs = with_static;
    }
    total
}
