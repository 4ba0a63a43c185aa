//! Making a dynamic collider's piece from its object's rotation and scale.
//!
//! That takes some thousands of cycles, so it is not done for a turn that makes no difference: a
//! ball's, a character's, or one of anything that has nothing near it.

use greybox_pack::arithmetic::{mul, saturating_times};
use greybox_pack::math::{Axes, Direction, Vec3};
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::objects::Objects;
use greybox_scene::records::{ObjectFlags, Pose};

use super::Colliders;
use crate::convex::{Convex, ConvexKind};
use crate::records::collider::{
    CONTACT_MARGIN, Collider, ColliderFlags as Flags, ColliderId, LONGEST, Mover,
};

impl Colliders<'_> {
    /// Its piece as its object is now turned.
    #[inline(never)]
    pub fn posed(&self, id: ColliderId, objects: &Objects) -> Convex {
        let (record, piece) = (self.get(id), self.shape(id));
        if !record.flags.contains(Flags::TURNING) {
            return *piece;
        }
        let (mover, axes) =
            (&self.movers[id.index()], objects.world_rotation(record.object).axes());
        let pose = Pose { position: piece.origin, axes, scale: mover.scale };
        shaped(piece.kind, pose.place(mover.center), mover, &pose)
    }

    /// Has the piece follow its object's turns, now that something is near it.
    #[inline]
    pub(crate) fn watch(&mut self, id: ColliderId, objects: &mut Objects) {
        let flags = &mut self.records[id.index()].flags;
        flags.insert(Flags::WATCHED);
        if flags.contains(Flags::TURNING) {
            self.reshape(id.index(), objects);
        }
    }

    /// Takes up a turn or a new size. Returns whether the piece or its reach has changed.
    #[inline(never)]
    pub(super) fn reorient(&mut self, index: usize, objects: &mut Objects) -> bool {
        let Collider { object, flags, .. } = self.records[index];
        let mover = &self.movers[index];
        if !flags.contains(Flags::UNSHAPED) && world_scale(object, objects) == mover.scale {
            if is_ball(self.pieces[index].kind, mover) {
                return false;
            }
            if !flags.intersects(Flags::BODY | Flags::WATCHED) && is_rigid(object, objects) {
                return !flags.contains(Flags::TURNING) && self.let_turn(index, objects);
            }
        }
        self.records[index].flags.remove(Flags::WATCHED);
        self.reshape(index, objects)
    }

    #[inline(never)]
    fn reshape(&mut self, index: usize, objects: &mut Objects) -> bool {
        let Collider { object, flags, .. } = self.records[index];
        let (mover, piece) = (&mut self.movers[index], &mut self.pieces[index]);
        objects.take_reshaped(object);
        let is_upright = flags.contains(Flags::CHARACTER);
        let pose = if is_upright { &Pose::IDENTITY } else { objects.world(object) };
        let is_centred = mover.center == Vec3::ZERO;
        let offset = if is_centred { Vec3::ZERO } else { pose.place(mover.center) - pose.position };
        let is_new = flags.intersects(Flags::UNSHAPED | Flags::TURNING);
        if is_new {
            recentre(mover, piece, offset);
        }
        let shaped = shaped(piece.kind, piece.origin, mover, pose);
        let half_length = shaped.size.largest() + shaped.radius();
        self.capped += u32::from(half_length >= LONGEST / 2 && pose.scale.largest() > 1);
        mover.offset = offset;
        mover.scale = pose.scale;
        mover.reach = half_bounds(&shaped) + Vec3::splat(CONTACT_MARGIN);
        mover.span = self.settings.grid.span(mover.reach);
        let is_different = core::mem::replace(piece, shaped) != shaped;
        let ignores_turns = is_upright || is_ball(piece.kind, mover);
        let flags = &mut self.records[index].flags;
        flags.remove(Flags::UNSHAPED | Flags::TURNING);
        flags.set(Flags::OFF_CENTRE, !is_centred);
        match ignores_turns {
            true => self.ignore_turns(object, objects),
            false => objects.set_flag(object, ObjectFlags::IGNORES_TURNS, false),
        }
        is_new || is_different
    }

    /// Centres the piece on its object, with a reach that holds however that turns.
    #[inline(never)]
    fn let_turn(&mut self, index: usize, objects: &mut Objects) -> bool {
        let (mover, piece) = (&mut self.movers[index], &mut self.pieces[index]);
        let radius = mover.offset.length() + piece.size.length() + piece.radius();
        mover.reach = Vec3::splat(radius + (radius >> 10) + CONTACT_MARGIN);
        mover.span = self.settings.grid.span(mover.reach);
        recentre(mover, piece, Vec3::ZERO);
        self.records[index].flags.insert(Flags::TURNING);
        self.ignore_turns(self.records[index].object, objects);
        true
    }

    /// A parent with no collider of its own ignores turns too, which spares a child on its axis.
    fn ignore_turns(&self, object: ObjectId, objects: &mut Objects) {
        objects.set_flag(object, ObjectFlags::IGNORES_TURNS, true);
        if let Some(parent) = objects.parent(object).filter(|&it| self.of(it).is_none()) {
            objects.set_flag(parent, ObjectFlags::IGNORES_TURNS, true);
        }
    }
}

/// Changes where the piece lies from its object, in a way that does not count as a move.
#[inline(never)]
fn recentre(mover: &mut Mover, piece: &mut Convex, offset: Vec3) {
    let change = offset - core::mem::replace(&mut mover.offset, offset);
    piece.origin += change;
    mover.before += change;
}

fn is_ball(kind: ConvexKind, mover: &Mover) -> bool {
    kind == ConvexKind::CAPSULE && mover.half_size.y == 0 && mover.center == Vec3::ZERO
}

/// It needs no pose for an object with no parent.
fn world_scale(object: ObjectId, objects: &mut Objects) -> Vec3 {
    match objects.parent(object) {
        None => objects.local(object).scale.abs(),
        Some(_) => objects.world(object).scale,
    }
}

/// Whether the object's axes follow from its rotation, with no mirror or shear.
fn is_rigid(object: ObjectId, objects: &Objects) -> bool {
    core::iter::successors(Some(object), |&it| objects.parent(it)).all(|it| {
        let [x, y, z] = objects.local(it).scale.to_bits();
        x | y | z >= 0 && (it == object || x == y && y == z)
    })
}

#[inline(never)]
fn shaped(kind: ConvexKind, origin: Vec3, mover: &Mover, pose: &Pose) -> Convex {
    let most = Fixed::from_num(LONGEST / 2);
    let scaled = |length: Fixed, scale: Fixed| saturating_times(length, scale).min(most);
    let (half, scale) = (mover.half_size, pose.scale);
    if kind != ConvexKind::CAPSULE {
        let size =
            Vec3::new(scaled(half.x, scale.x), scaled(half.y, scale.y), scaled(half.z, scale.z));
        Convex::new(ConvexKind::BOX, origin, &pose.axes, size)
    } else if half.y == 0 {
        Convex::capsule(origin, &Axes::IDENTITY, Fixed::ZERO, scaled(mover.radius, scale.largest()))
    } else {
        let radius = scaled(mover.radius, scale.x.max(scale.z));
        let stretch = (scaled(half.y, scale.y) - radius).max(Fixed::ZERO);
        Convex::capsule(origin, &pose.axes, stretch, radius)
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
