//! The object hierarchy. A world pose is worked out when it is asked for, and only if the
//! object or an ancestor has moved since, so idle objects cost nothing.

use greybox_pack::Fixed;
use greybox_pack::math::{Axes, Quat, Vec3};
use greybox_pack::object::{Object, ObjectFlags, ObjectId, Pose, Transform};

const STALE: ObjectFlags = ObjectFlags::MOVED.union(ObjectFlags::TURNED);
const SHAPE: ObjectFlags = ObjectFlags::MIRRORED.union(ObjectFlags::SHEARED);

pub struct Objects<'a> {
    records: &'a mut [Object],
}

impl<'a> Objects<'a> {
    pub fn new(records: &'a mut [Object]) -> Self {
        Self { records }
    }

    #[inline]
    pub fn flags(&self, id: ObjectId) -> ObjectFlags {
        self.records[id.index()].flags
    }

    #[inline]
    pub fn is_active(&self, id: ObjectId) -> bool {
        self.flags(id).contains(ObjectFlags::ACTIVE)
    }

    #[inline]
    pub fn is_drawn(&self, id: ObjectId) -> bool {
        self.flags(id).contains(ObjectFlags::ACTIVE.union(ObjectFlags::RENDERS))
    }

    #[inline]
    pub fn local(&self, id: ObjectId) -> &Transform {
        &self.records[id.index()].local
    }

    #[inline]
    pub fn set_position(&mut self, id: ObjectId, position: Vec3) {
        self.records[id.index()].local.position = position;
        self.invalidate(id, ObjectFlags::MOVED.union(ObjectFlags::DISPLACED));
    }

    pub fn set_rotation(&mut self, id: ObjectId, rotation: Quat) {
        self.records[id.index()].local.rotation = rotation;
        self.invalidate(id, STALE);
    }

    /// Only the position of the world pose, which is cheap for an object with no parent.
    #[inline]
    pub fn world_position(&mut self, id: ObjectId) -> Vec3 {
        let object = &self.records[id.index()];
        if object.parent == ObjectId::NONE {
            object.local.position
        } else {
            self.world(id).position
        }
    }

    /// The most that the object stretches anything; cheap as [`Self::world_position`] is.
    #[inline]
    pub fn world_stretch(&mut self, id: ObjectId) -> Fixed {
        let object = &self.records[id.index()];
        if object.parent == ObjectId::NONE {
            return object.local.scale.abs().largest();
        }
        let scale = self.world(id).scale;
        if self.flags(id).contains(ObjectFlags::SHEARED) {
            scale.split().map_or(Fixed::ZERO, |(_, length)| length)
        } else {
            scale.largest()
        }
    }

    /// Clears [`ObjectFlags::DISPLACED`].
    #[inline]
    pub fn note_placed(&mut self, id: ObjectId) {
        self.records[id.index()].flags.remove(ObjectFlags::DISPLACED);
    }

    #[inline]
    pub fn world(&mut self, id: ObjectId) -> &Pose {
        if self.flags(id).intersects(STALE) {
            self.refresh(id);
        }
        &self.records[id.index()].world
    }

    fn invalidate(&mut self, id: ObjectId, stale: ObjectFlags) {
        let object = &mut self.records[id.index()];
        if object.flags.contains(stale) {
            return;
        }
        object.flags |= stale;
        let mut next = object.first_child;
        while let Some(child) = next.some() {
            self.invalidate(child, stale | ObjectFlags::DISPLACED);
            next = self.records[child.index()].next_sibling;
        }
    }

    fn refresh(&mut self, id: ObjectId) {
        let parent =
            self.records[id.index()].parent.some().map(|id| (*self.world(id), self.flags(id)));
        let Object { flags, local, world, .. } = &mut self.records[id.index()];
        if flags.contains(ObjectFlags::TURNED) {
            let mut shape = orient(world, local);
            if let Some((parent, inherited)) = &parent {
                shape = nest(world, shape, parent, *inherited);
            }
            *flags = flags.difference(SHAPE) | shape;
        }
        world.position = parent.map_or(local.position, |(parent, _)| parent.place(local.position));
        flags.remove(STALE);
    }
}

/// Sets the axes and scale that `local` has with no parent.
fn orient(pose: &mut Pose, local: &Transform) -> ObjectFlags {
    let mut shape = ObjectFlags::empty();
    pose.axes = local.rotation.axes();
    pose.scale = local.scale.abs();
    for (axis, scale) in pose.axes.0.iter_mut().zip(local.scale.to_bits()) {
        if scale < 0 {
            *axis = -*axis;
            shape.toggle(ObjectFlags::MIRRORED);
        }
    }
    shape
}

/// Carries axes and scale from the parent's space into the world.
fn nest(pose: &mut Pose, own: ObjectFlags, parent: &Pose, inherited: ObjectFlags) -> ObjectFlags {
    let shape = own ^ (inherited & SHAPE);
    let Vec3 { x, y, z } = parent.scale;
    if x == y && y == z && !inherited.contains(ObjectFlags::SHEARED) {
        pose.axes = Axes(pose.axes.0.map(|axis| parent.axes.turn(axis)));
        pose.scale = pose.scale.scaled(x);
        return shape;
    }
    let lengths = pose.axes.0.each_mut().map(|axis| {
        let stretched = parent.axes.apply(axis.times(Fixed::ONE).times(parent.scale));
        let (direction, length) = stretched.split().unwrap_or((*axis, Fixed::ZERO));
        *axis = direction;
        length.to_bits()
    });
    pose.scale = pose.scale.times(Vec3::from_bits(lengths));
    shape | ObjectFlags::SHEARED
}
