//! Colliders: keeping them where their objects are, and finding what is near or in contact.

mod bobbing;
pub mod broad_phase;
pub mod cast;
pub mod contact;
mod floor;
mod line;
mod list;
mod mesh;
pub(crate) mod obstacles;
mod piece_cache;
pub(crate) mod probes;
pub mod query;
pub(crate) mod separation;
mod shaping;
pub(crate) mod surroundings;
pub mod touches;
mod tracking;
mod trails;
mod tree;

use core::ops::Range;

use greybox_pack::limits::WORLD_REACH;
use greybox_pack::math::Vec3;
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::objects::Objects;

use self::list::List;
pub(crate) use self::mesh::MeshRecords;
use self::mesh::Meshes;
pub(crate) use self::shaping::half_bounds;
use crate::convex::{Convex, Grid, Window};
use crate::records::collider::{
    Collider, ColliderFlags as Flags, ColliderId, ColliderNode, Listed, Mover, PhysicsSettings,
    Trail,
};

/// The sections that hold the colliders.
pub(crate) struct ColliderRecords<'a> {
    pub(crate) records: &'a mut [Collider],
    pub(crate) movers: &'a mut [Mover],
    pub(crate) lists: &'a mut [Listed],
    pub(crate) trails: &'a mut [Trail],
    pub(crate) pieces: &'a mut [Convex],
    pub(crate) nodes: &'a [ColliderNode],
    pub(crate) ground_nodes: &'a [ColliderNode],
}

/// A scene's colliders, with the hierarchies that queries search.
pub struct Colliders<'a> {
    /// Scripts can change the gravity in them.
    pub settings: PhysicsSettings,
    /// Some dynamic collider is not a character's.
    pub(crate) has_moving_floors: bool,
    records: &'a mut [Collider],
    movers: &'a mut [Mover],
    /// One for each collider.
    pieces: &'a mut [Convex],
    nodes: &'a [ColliderNode],
    /// Of the drawn ground that only shadows meet. Its items count on from the last collider.
    ground_nodes: &'a [ColliderNode],
    meshes: Meshes<'a>,
    /// Counts changes to the settings of floors.
    revision: u32,
    /// [`Objects::switches`] when it was last worked out which are live.
    switches: Option<u32>,
    /// Counts the changes after which a [`Neighbourhood`](crate::records::neighbourhood) is stale.
    level_revision: u32,
    /// A collider has come or gone since the sweep last took them in.
    has_turnover: bool,
    /// Some live collider may be [`Flags::UNSHAPED`].
    has_unshaped: bool,
    /// Some static collider is a live trigger.
    has_static_triggers: bool,
    /// The live dynamic colliders. The first `solids` are not triggers.
    live: List<'a>,
    solids: usize,
    /// Those that are [`Flags::CHANGED`].
    changed: List<'a>,
    trails: &'a mut [Trail],
    /// Counts the steps.
    step: u32,
    /// How many speeds, moves and sizes have been reduced, since this was last taken.
    pub(crate) capped: u32,
    /// Likewise, how many have been held at the world's edge.
    pub(crate) held: u32,
}

impl<'a> Colliders<'a> {
    pub(crate) fn new(
        settings: PhysicsSettings,
        sections: ColliderRecords<'a>,
        meshes: MeshRecords<'a>,
    ) -> Self {
        let ColliderRecords { records, movers, lists, trails, pieces, nodes, ground_nodes } =
            sections;
        let (live, changed) = lists.split_at_mut(lists.len() / 2);
        Self {
            settings,
            has_moving_floors: records[..movers.len()]
                .iter()
                .any(|it| !it.flags.contains(Flags::CHARACTER)),
            records,
            movers,
            pieces,
            nodes,
            ground_nodes,
            meshes: Meshes::new(meshes, settings.grid),
            revision: 0,
            switches: None,
            level_revision: 1,
            has_turnover: true,
            has_unshaped: true,
            has_static_triggers: false,
            live: List::new(live),
            solids: 0,
            changed: List::new(changed),
            trails,
            step: 0,
            capped: 0,
            held: 0,
        }
    }

    /// Its bounds are as of the last [`Self::sync`].
    #[inline(always)]
    pub fn get(&self, id: ColliderId) -> &Collider {
        &self.records[id.index()]
    }

    /// `LIVE` is as of the last [`Self::sync`].
    #[inline(always)]
    pub fn flags(&self, id: ColliderId) -> Flags {
        self.get(id).flags
    }

    /// A mesh collider's is only the box around it. For one that may be
    /// [`Flags::TURNING`], use [`Self::posed`].
    #[inline(always)]
    pub fn shape(&self, id: ColliderId) -> &Convex {
        &self.pieces[id.index()]
    }

    /// Half the size of a dynamic collider's bounds.
    #[inline(always)]
    pub(crate) fn reach(&self, id: ColliderId) -> Vec3 {
        self.movers[id.index()].reach
    }

    /// No part of it is farther than this from its [`Self::shape`]'s origin along any axis.
    #[inline]
    pub fn extent(&self, id: ColliderId) -> Fixed {
        let shape = self.shape(id);
        let loosely = || shape.size.x + shape.size.y + shape.size.z + shape.radius();
        self.movers.get(id.index()).map_or_else(loosely, |it| it.reach.largest())
    }

    #[inline(always)]
    pub(crate) fn is_dynamic(&self, id: ColliderId) -> bool {
        id.index() < self.movers.len()
    }

    /// Whether the scene has a collider that can move, live or not.
    pub fn any_dynamic(&self) -> bool {
        !self.movers.is_empty()
    }

    pub(crate) fn of(&self, object: ObjectId) -> Option<ColliderId> {
        let (dynamic, fixed) = self.records.split_at(self.movers.len());
        let search = |records: &[Collider]| records.binary_search_by_key(&object, |it| it.object);
        let index = search(dynamic).or_else(|_| search(fixed).map(|index| index + dynamic.len()));
        Some(ColliderId(index.ok()? as u16))
    }

    /// How far it has moved since pairs were last found.
    pub(crate) fn shift(&self, id: ColliderId) -> Vec3 {
        match self.movers.get(id.index()) {
            Some(mover) if self.flags(id).contains(Flags::CHANGED) => {
                self.shape(id).origin - mover.before
            }
            _ => Vec3::ZERO,
        }
    }

    /// Holds each part of a speed or a move to `most`, and counts it if that changes it.
    #[inline(always)]
    pub(crate) fn cap(&mut self, vector: &mut Vec3, most: Fixed) {
        if vector.is_beyond(most) {
            *vector = clamped(*vector, most);
            self.capped += 1;
        }
    }

    /// Where a move ends, which is at the world's edge at the farthest.
    #[inline(always)]
    pub(crate) fn destination(&mut self, start: Vec3, travel: Vec3) -> Vec3 {
        let end = start + travel;
        if end.is_beyond(Fixed::const_from_int(WORLD_REACH)) { self.hold(end, travel) } else { end }
    }

    #[cold]
    #[inline(never)]
    fn hold(&mut self, end: Vec3, travel: Vec3) -> Vec3 {
        let (start, reach) = (end - travel, Fixed::const_from_int(WORLD_REACH));
        self.held += 1;
        // A script may have put it so far out that the sum has wrapped round.
        clamped(clamped(start, reach * 2) + travel, reach)
    }

    /// For a pair that the broad phase has found. A sleeping body wakes when a solid beside it has
    /// changed, and a collider is followed closely while its turns could matter to the other.
    #[inline]
    pub fn rouse(&mut self, pair @ [a, b]: [ColliderId; 2], objects: &mut Objects) {
        let either = self.flags(a) | self.flags(b);
        let is_blocking =
            !either.contains(Flags::TRIGGER) && either.intersects(Flags::BODY | Flags::CHARACTER);
        if is_blocking || either.contains(Flags::LISTENS) {
            for id in pair {
                self.watch(id, objects);
                if is_blocking {
                    self.set_asleep(id, false);
                }
            }
        }
    }

    pub(crate) fn set_asleep(&mut self, id: ColliderId, asleep: bool) {
        self.records[id.index()].flags.set(Flags::ASLEEP, asleep);
    }

    /// Changes a collider's switches or layers, and has its contacts looked at again.
    pub(crate) fn replace(&mut self, id: ColliderId, record: Collider) {
        let old = core::mem::replace(&mut self.records[id.index()], record);
        if !self.is_dynamic(id) || (old.layer, old.mask) != (record.layer, record.mask) {
            self.level_revision += 1;
        }
        self.switches = None;
        self.revise_floors();
        self.disturb(id);
    }

    /// For changing the size or place of a dynamic collider in its object's space.
    pub(crate) fn resize(&mut self, id: ColliderId) -> &mut Mover {
        self.records[id.index()].flags.insert(Flags::UNSHAPED);
        self.has_unshaped = true;
        &mut self.movers[id.index()]
    }

    /// Makes a collider what its prefab's is.
    pub(crate) fn reset(&mut self, object: ObjectId, template: ObjectId) {
        let (Some(id), Some(template)) = (self.of(object), self.of(template)) else { return };
        let (record, own) = (*self.get(template), Flags::LISTED | Flags::LIVE | Flags::CHANGED);
        self.movers[id.index()] = self.movers[template.index()];
        if let Some(&trail) = self.trails.get(template.index()) {
            self.trails[id.index()] = trail;
        }
        let flags =
            (record.flags - own) | (self.flags(id) & own) | Flags::UNSHAPED | Flags::RENEWED;
        self.replace(id, Collider { object, flags, ..record });
    }

    /// Pairs are found from their dynamic side, so a change to a static collider disturbs them all.
    #[inline(never)]
    pub(crate) fn disturb(&mut self, id: ColliderId) {
        let disturbed =
            if self.is_dynamic(id) { id.index()..id.index() + 1 } else { self.dynamic() };
        for index in disturbed {
            let flags = &mut self.records[index].flags;
            if !flags.contains(Flags::CHANGED) {
                flags.insert(Flags::CHANGED);
                self.movers[index].before = self.pieces[index].origin;
                self.changed.push(index);
            }
        }
    }

    fn dynamic(&self) -> Range<usize> {
        0..self.movers.len()
    }

    /// The live dynamic colliders, with or without the triggers.
    #[inline(always)]
    fn live(&self, triggers: bool) -> &[Listed] {
        &self.live.slots[..if triggers { self.live.len } else { self.solids }]
    }

    /// Starts the next step with nothing changed.
    pub fn settle(&mut self) {
        let clear = |record: &mut Collider| record.flags.remove(Flags::CHANGED | Flags::RENEWED);
        // Going through the list takes twice as long for each.
        if self.changed.len * 2 > self.movers.len() {
            self.records[..self.movers.len()].iter_mut().for_each(clear);
        } else {
            self.changed.all().iter().for_each(|&index| clear(&mut self.records[index as usize]));
        }
        self.changed.len = 0;
        self.step = self.step.wrapping_add(1);
    }
}

/// With each part from `-most` to `most`.
#[inline(never)]
pub(crate) fn clamped(vector: Vec3, most: Fixed) -> Vec3 {
    vector.max(Vec3::splat(-most)).min(Vec3::splat(most))
}

#[inline(always)]
fn window(grid: &Grid, min: Vec3, max: Vec3) -> Window {
    window_of_parts(grid, min.x, min.y, min.z, max.x, max.y, max.z)
}

/// One copy serves every query, so that it is often in the instruction cache. Parts are passed in
/// registers, and vectors are not.
#[inline(never)]
fn window_of_parts(
    grid: &Grid,
    left: Fixed,
    bottom: Fixed,
    front: Fixed,
    right: Fixed,
    top: Fixed,
    back: Fixed,
) -> Window {
    grid.bounds(Vec3::new(left, bottom, front), Vec3::new(right, top, back)).window()
}
