//! Colliders: keeping them where their objects are, and finding what is near or in contact.

pub mod broad_phase;
pub mod cast;
pub mod contact;
mod floor;
mod mesh;
pub(crate) mod obstacles;
mod piece_cache;
pub mod query;
pub(crate) mod separation;
pub mod touches;

use core::mem::take;
use core::ops::Range;

use greybox_pack::arithmetic::mul;
use greybox_pack::math::{Axes, Direction, Vec3};
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::objects::Objects;
use greybox_scene::records::{ObjectFlags, Pose};

pub(crate) use self::mesh::MeshRecords;
use self::mesh::Meshes;
use crate::convex::{Convex, ConvexKind, Grid, Window};
use crate::records::collider::{
    CONTACT_MARGIN, Collider, ColliderFlags as Flags, ColliderId, ColliderNode, LONGEST, Mover,
    PhysicsSettings,
};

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
    /// A collider has become live since the sweep last took them in.
    has_newcomers: bool,
    /// Some collider is [`Flags::CHANGED`].
    has_changes: bool,
    /// Some live collider may be [`Flags::UNSHAPED`].
    has_unshaped: bool,
}

impl<'a> Colliders<'a> {
    /// `trees` are those of the static colliders, and of the drawn ground that has none.
    pub(crate) fn new(
        settings: PhysicsSettings,
        records: &'a mut [Collider],
        movers: &'a mut [Mover],
        pieces: &'a mut [Convex],
        trees: [&'a [ColliderNode]; 2],
        meshes: MeshRecords<'a>,
    ) -> Self {
        let [nodes, ground_nodes] = trees;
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
            has_newcomers: true,
            has_changes: false,
            has_unshaped: true,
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

    /// A mesh collider's is only the box around it.
    #[inline(always)]
    pub fn shape(&self, id: ColliderId) -> &Convex {
        &self.pieces[id.index()]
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

    pub(crate) fn set_asleep(&mut self, id: ColliderId, asleep: bool) {
        self.records[id.index()].flags.set(Flags::ASLEEP, asleep);
    }

    /// Changes a collider's switches or layers, and has its contacts looked at again.
    pub(crate) fn replace(&mut self, id: ColliderId, record: Collider) {
        self.records[id.index()] = record;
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
        let (record, own) = (*self.get(template), Flags::LISTED | Flags::LIVE);
        self.movers[id.index()] = self.movers[template.index()];
        let flags = (record.flags - own - Flags::CHANGED)
            | (self.flags(id) & own)
            | Flags::UNSHAPED
            | Flags::RENEWED;
        self.replace(id, Collider { object, flags, ..record });
    }

    /// Pairs are found from their dynamic side, so a change to a static collider disturbs them all.
    #[inline(never)]
    pub(crate) fn disturb(&mut self, id: ColliderId) {
        self.has_changes = true;
        let disturbed =
            if self.is_dynamic(id) { id.index()..id.index() + 1 } else { self.dynamic() };
        for index in disturbed {
            let flags = &mut self.records[index].flags;
            if !flags.contains(Flags::CHANGED) {
                flags.insert(Flags::CHANGED);
                self.movers[index].before = self.pieces[index].origin;
            }
        }
    }

    fn dynamic(&self) -> Range<usize> {
        0..self.movers.len()
    }

    /// Brings every collider up to date with its object.
    #[inline]
    pub fn sync(&mut self, objects: &mut Objects) {
        if self.switches != Some(objects.switches()) {
            self.find_live(objects);
        } else if objects.strays == 0 && !self.has_unshaped {
            return;
        }
        self.follow(self.dynamic(), objects);
        (objects.strays, self.has_unshaped) = (0, false);
    }

    #[cold]
    #[inline(never)]
    fn find_live(&mut self, objects: &Objects) {
        self.switches = Some(objects.switches());
        for index in 0..self.records.len() {
            let Collider { object, flags, .. } = &mut self.records[index];
            let live = flags.contains(Flags::ENABLED) && objects.is_active(*object);
            if live != flags.contains(Flags::LIVE) {
                flags.toggle(Flags::LIVE);
                flags.insert(Flags::UNSHAPED);
                self.has_newcomers |= live;
                self.disturb(ColliderId(index as u16));
            }
        }
    }

    /// For whoever has just moved one live collider's object, since the last [`Self::sync`].
    #[inline]
    pub(crate) fn sync_one(&mut self, id: ColliderId, objects: &mut Objects) {
        objects.strays = objects.strays.saturating_sub(1);
        self.follow(id.index()..id.index() + 1, objects);
    }

    /// Moves a character's object, and its capsule with it. They must be in step.
    #[inline(always)]
    pub(crate) fn move_character(&mut self, id: ColliderId, position: Vec3, objects: &mut Objects) {
        let record = &mut self.records[id.index()];
        objects.set_world_position(record.object, position);
        let object = objects.tracked_record(record.object);
        if object.parent != ObjectId::NONE {
            return self.sync_one(id, objects);
        }
        object.flags.insert(ObjectFlags::TRACKED);
        objects.strays = objects.strays.saturating_sub(1);
        let (mover, piece) = (&mut self.movers[id.index()], &mut self.pieces[id.index()]);
        if !record.flags.contains(Flags::CHANGED) {
            mover.before = piece.origin;
        }
        let origin = position + mover.offset;
        piece.origin = origin;
        let window = window(&self.settings.grid, origin - mover.reach, origin + mover.reach);
        record.bounds = window.bounds();
        record.flags.insert(Flags::CHANGED);
        self.has_changes = true;
    }

    #[inline(never)]
    fn follow(&mut self, range: Range<usize>, objects: &mut Objects) {
        let (grid, mut has_changes) = (self.settings.grid, self.has_changes);
        let movers = self.movers[range.clone()].iter_mut().zip(&mut self.pieces[range.clone()]);
        for (record, (mover, piece)) in self.records[range].iter_mut().zip(movers) {
            let (flags, object) = (record.flags, objects.tracked_record(record.object));
            let (state, is_unshaped) = (object.flags, flags.contains(Flags::UNSHAPED));
            if state.contains(ObjectFlags::TRACKED) && !is_unshaped || !flags.contains(Flags::LIVE)
            {
                continue;
            }
            object.flags = state | ObjectFlags::TRACKED;
            let (mut origin, mut is_reshaped) = (object.local.position, false);
            let has_turned = state.intersects(ObjectFlags::TURNED | ObjectFlags::RESHAPED);
            if object.parent != ObjectId::NONE
                || is_unshaped
                || has_turned && !flags.contains(Flags::CHARACTER)
            {
                (origin, is_reshaped) = locate(record, mover, piece, objects);
            }
            let flags = record.flags;
            if flags.contains(Flags::OFF_CENTRE) {
                origin += mover.offset;
            }
            let before = piece.origin;
            if origin == before && !is_reshaped {
                continue;
            }
            if !flags.contains(Flags::CHANGED) {
                mover.before = before;
            }
            piece.origin = origin;
            record.bounds = grid.bounds(origin - mover.reach, origin + mover.reach);
            (record.flags, has_changes) = (flags | Flags::CHANGED, true);
        }
        self.has_changes = has_changes;
    }

    /// Starts the next step with nothing changed.
    pub fn settle(&mut self) {
        if take(&mut self.has_changes) {
            let dynamic = self.dynamic();
            for record in &mut self.records[dynamic] {
                record.flags.remove(Flags::CHANGED | Flags::RENEWED);
            }
        }
    }
}

/// One copy serves every query, so that it is often in the instruction cache.
#[inline(never)]
fn window(grid: &Grid, min: Vec3, max: Vec3) -> Window {
    grid.bounds(min, max).window()
}

/// The object's position in the world, and whether its piece has had to change shape.
#[inline(never)]
fn locate(
    record: &mut Collider,
    mover: &mut Mover,
    piece: &mut Convex,
    objects: &mut Objects,
) -> (Vec3, bool) {
    let Collider { object, flags, .. } = *record;
    let (position, is_upright) = (objects.world_position(object), flags.contains(Flags::CHARACTER));
    let has_turned = !is_upright && objects.take_reshaped(object).is_some();
    if !has_turned && !flags.contains(Flags::UNSHAPED) {
        return (position, false);
    }
    let pose = if is_upright { &Pose::IDENTITY } else { objects.world(object) };
    let is_centred = mover.center == Vec3::ZERO;
    mover.offset = if is_centred { Vec3::ZERO } else { pose.place(mover.center) - pose.position };
    record.flags.set(Flags::OFF_CENTRE, !is_centred);
    let shaped = shaped(piece, mover, pose);
    mover.reach = half_bounds(&shaped) + Vec3::splat(CONTACT_MARGIN);
    // A ball that spins is no different for it.
    let is_different = core::mem::replace(piece, shaped) != shaped;
    if flags.contains(Flags::UNSHAPED) {
        // One that has only now appeared has not travelled here.
        mover.before = position + mover.offset;
        record.flags = record.flags.difference(Flags::UNSHAPED) | Flags::CHANGED;
    }
    (position, is_different || flags.contains(Flags::UNSHAPED))
}

fn shaped(piece: &Convex, mover: &Mover, pose: &Pose) -> Convex {
    let most = Fixed::from_num(LONGEST / 2);
    let scaled = |length: Fixed, scale: Fixed| length.saturating_mul(scale).min(most);
    let (half, scale) = (mover.half_size, pose.scale);
    if piece.kind != ConvexKind::CAPSULE {
        let size =
            Vec3::new(scaled(half.x, scale.x), scaled(half.y, scale.y), scaled(half.z, scale.z));
        Convex::new(ConvexKind::BOX, piece.origin, &pose.axes, size)
    } else if half.y == 0 {
        let radius = scaled(mover.radius, scale.largest());
        Convex::capsule(piece.origin, &Axes::IDENTITY, Fixed::ZERO, radius)
    } else {
        let radius = scaled(mover.radius, scale.x.max(scale.z));
        let stretch = (scaled(half.y, scale.y) - radius).max(Fixed::ZERO);
        Convex::capsule(piece.origin, &pose.axes, stretch, radius)
    }
}

/// Half the size of the axis-aligned box around a box or capsule.
pub(crate) fn half_bounds(shape: &Convex) -> Vec3 {
    let spread = |index: usize, half: Fixed| {
        let Direction([x, y, z]) = shape.axis(index);
        Vec3::new(mul(half, x.abs()), mul(half, y.abs()), mul(half, z.abs()))
    };
    let Vec3 { x, y, z } = shape.size;
    spread(0, x) + spread(1, y) + spread(2, z) + Vec3::splat(shape.radius())
}
