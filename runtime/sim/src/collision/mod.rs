//! Colliders: keeping them where their objects are, and finding what is near or in contact.

pub mod broad_phase;
pub mod cast;
pub mod contact;
pub mod math;
pub mod obstacles;
pub mod query;
mod separation;
pub mod touches;

use greybox_pack::Fixed;
use greybox_pack::collider::{
    CONTACT_MARGIN, Collider, ColliderFlags as Flags, ColliderId, ColliderNode, LONGEST, Mover,
    PhysicsSettings,
};
use greybox_pack::convex::{Convex, ConvexKind};
use greybox_pack::math::{Axes, Direction, Vec3};
use greybox_pack::object::{ObjectId, Pose};

use self::math::mul;
use crate::objects::Objects;

pub struct Colliders<'a> {
    pub settings: PhysicsSettings,
    records: &'a mut [Collider],
    movers: &'a mut [Mover],
    /// A piece for each collider, then the faces of the meshes.
    pieces: &'a mut [Convex],
    nodes: &'a [ColliderNode],
    /// [`Objects::switches`] when it was last worked out which are live.
    switches: Option<u32>,
    /// A collider has become live since the sweep last took them in.
    has_newcomers: bool,
    /// Some collider is [`Flags::CHANGED`].
    has_changes: bool,
}

impl<'a> Colliders<'a> {
    pub fn new(
        settings: PhysicsSettings,
        records: &'a mut [Collider],
        movers: &'a mut [Mover],
        pieces: &'a mut [Convex],
        nodes: &'a [ColliderNode],
    ) -> Self {
        let (switches, has_newcomers, has_changes) = (None, true, false);
        Self { settings, records, movers, pieces, nodes, switches, has_newcomers, has_changes }
    }

    #[inline(always)]
    pub fn get(&self, id: ColliderId) -> &Collider {
        &self.records[id.index()]
    }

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
    pub fn is_dynamic(&self, id: ColliderId) -> bool {
        id.index() < self.movers.len()
    }

    pub fn any_dynamic(&self) -> bool {
        !self.movers.is_empty()
    }

    pub fn of(&self, object: ObjectId) -> Option<ColliderId> {
        let (dynamic, fixed) = self.records.split_at(self.movers.len());
        let search = |records: &[Collider]| records.binary_search_by_key(&object, |it| it.object);
        let index = search(dynamic).or_else(|_| search(fixed).map(|index| index + dynamic.len()));
        Some(ColliderId(index.ok()? as u16))
    }

    /// How far it has moved since pairs were last found.
    pub fn shift(&self, id: ColliderId) -> Vec3 {
        match self.movers.get(id.index()) {
            Some(mover) if self.flags(id).contains(Flags::CHANGED) => {
                self.shape(id).origin - mover.before
            }
            _ => Vec3::ZERO,
        }
    }

    pub fn set_asleep(&mut self, id: ColliderId, asleep: bool) {
        self.records[id.index()].flags.set(Flags::ASLEEP, asleep);
    }

    /// Changes a collider's switches or layers, and has its contacts looked at again.
    pub fn replace(&mut self, id: ColliderId, record: Collider) {
        self.records[id.index()] = record;
        self.switches = None;
        self.disturb(id);
    }

    /// For changing the size or place of a dynamic collider in its object's space.
    pub fn resize(&mut self, id: ColliderId) -> &mut Mover {
        self.records[id.index()].flags.insert(Flags::UNSHAPED);
        &mut self.movers[id.index()]
    }

    /// Makes a collider what its prefab's is.
    pub fn reset(&mut self, object: ObjectId, mould: ObjectId) {
        let (Some(id), Some(mould)) = (self.of(object), self.of(mould)) else { return };
        let (record, kept) = (*self.get(mould), self.flags(id) & Flags::LISTED);
        self.movers[id.index()] = self.movers[mould.index()];
        let flags = record.flags - Flags::CHANGED | kept | Flags::UNSHAPED | Flags::RENEWED;
        self.replace(id, Collider { object, flags, ..record });
    }

    /// Pairs are found from their dynamic side, so a change to a static collider disturbs them all.
    #[inline(never)]
    pub fn disturb(&mut self, id: ColliderId) {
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

    fn dynamic(&self) -> core::ops::Range<usize> {
        0..self.movers.len()
    }

    /// Brings every collider up to date with its object.
    #[inline(never)]
    pub fn sync(&mut self, objects: &mut Objects) {
        if self.switches != Some(objects.switches()) {
            self.find_live(objects);
        }
        for index in self.dynamic() {
            self.follow(ColliderId(index as u16), objects);
        }
    }

    #[cold]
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

    /// For whoever has just moved one object.
    #[inline(never)]
    pub fn sync_one(&mut self, id: ColliderId, objects: &mut Objects) {
        self.follow(id, objects);
    }

    #[inline(always)]
    fn follow(&mut self, id: ColliderId, objects: &mut Objects) {
        let Collider { object, flags, .. } = *self.get(id);
        if !flags.contains(Flags::LIVE) {
            return;
        }
        let turned = !flags.contains(Flags::CHARACTER) && objects.take_reshaped(object).is_some();
        let reshaped = (turned || flags.contains(Flags::UNSHAPED)) && self.reshape(id, objects);
        let (mover, piece) = (&mut self.movers[id.index()], &mut self.pieces[id.index()]);
        let origin = objects.world_position(object) + mover.offset;
        if origin == piece.origin && !reshaped {
            return;
        }
        // One that has only now appeared has not travelled here.
        if flags & (Flags::CHANGED | Flags::UNSHAPED) != Flags::CHANGED {
            mover.before = if flags.contains(Flags::UNSHAPED) { origin } else { piece.origin };
        }
        piece.origin = origin;
        let record = &mut self.records[id.index()];
        record.bounds = self.settings.grid.bounds(origin - mover.reach, origin + mover.reach);
        record.flags = flags.difference(Flags::UNSHAPED) | Flags::CHANGED;
        self.has_changes = true;
    }

    /// Whether the piece is any different for it, which that of a spinning ball is not.
    #[inline(never)]
    fn reshape(&mut self, id: ColliderId, objects: &mut Objects) -> bool {
        let Collider { object, flags, .. } = *self.get(id);
        let upright = flags.contains(Flags::CHARACTER);
        let pose = if upright { &Pose::IDENTITY } else { objects.world(object) };
        let (mover, piece) = (&mut self.movers[id.index()], &mut self.pieces[id.index()]);
        let most = Fixed::from_num(LONGEST / 2);
        let scaled = |length: Fixed, scale: Fixed| length.saturating_mul(scale).min(most);
        let (half, scale) = (mover.half_size, pose.scale);
        let shaped = if piece.kind != ConvexKind::CAPSULE {
            let size = Vec3::new(
                scaled(half.x, scale.x),
                scaled(half.y, scale.y),
                scaled(half.z, scale.z),
            );
            Convex::new(ConvexKind::BOX, piece.origin, &pose.axes, size)
        } else if half.y == 0 {
            let radius = scaled(mover.radius, scale.largest());
            Convex::capsule(piece.origin, &Axes::IDENTITY, Fixed::ZERO, radius)
        } else {
            let radius = scaled(mover.radius, scale.x.max(scale.z));
            let stretch = (scaled(half.y, scale.y) - radius).max(Fixed::ZERO);
            Convex::capsule(piece.origin, &pose.axes, stretch, radius)
        };
        let centred = mover.center == Vec3::ZERO;
        mover.offset = if centred { Vec3::ZERO } else { pose.place(mover.center) - pose.position };
        mover.reach = half_bounds(&shaped) + Vec3::splat(CONTACT_MARGIN);
        core::mem::replace(piece, shaped) != shaped || flags.contains(Flags::UNSHAPED)
    }

    /// Starts the next step with nothing changed.
    pub fn settle(&mut self) {
        if core::mem::take(&mut self.has_changes) {
            let dynamic = self.dynamic();
            for record in &mut self.records[dynamic] {
                record.flags.remove(Flags::CHANGED | Flags::RENEWED);
            }
        }
    }
}

/// Half the size of the axis-aligned box around a box or capsule.
pub fn half_bounds(shape: &Convex) -> Vec3 {
    let spread = |index: usize, half: Fixed| {
        let Direction([x, y, z]) = shape.axis(index);
        Vec3::new(mul(half, x.abs()), mul(half, y.abs()), mul(half, z.abs()))
    };
    let Vec3 { x, y, z } = shape.size;
    spread(0, x) + spread(1, y) + spread(2, z) + Vec3::splat(shape.radius())
}
