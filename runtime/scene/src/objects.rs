//! The object hierarchy. A world pose is worked out when it is asked for, and only if the
//! object or an ancestor has moved since, so idle objects cost nothing.

use greybox_pack::math::{Axes, Direction, Quat, Vec3};
use greybox_pack::{Fixed, ObjectId};

use crate::records::{Object, ObjectFlags, Pose, Transform};

const STALE: ObjectFlags = ObjectFlags::MOVED.union(ObjectFlags::TURNED);
pub(crate) const ALL_STALE: ObjectFlags = STALE.union(ObjectFlags::DISPLACED);
/// What an object that has moved is marked with.
pub const SHIFTED: ObjectFlags = ObjectFlags::MOVED.union(ObjectFlags::DISPLACED);
const SHAPE: ObjectFlags = ObjectFlags::MIRRORED.union(ObjectFlags::SHEARED);

/// A scene's objects. Every change goes through here, so that their flags stay true.
pub struct Objects<'a> {
    pub(crate) records: &'a mut [Object],
    switches: u32,
    /// How many have lost [`ObjectFlags::TRACKED`] since their tracker last caught up.
    pub strays: u32,
}

impl<'a> Objects<'a> {
    /// Over a pack's `objects` section.
    pub fn new(records: &'a mut [Object]) -> Self {
        Self { records, switches: 0, strays: 0 }
    }

    /// For the tracker of moved objects, which sets [`ObjectFlags::TRACKED`] and clears `RESHAPED`.
    #[inline(always)]
    pub fn tracked_record(&mut self, id: ObjectId) -> &mut Object {
        &mut self.records[id.index()]
    }

    /// By [`ObjectId`]. Their world poses may be out of date: [`Self::world`] gives a fresh one.
    pub fn records(&self) -> &[Object] {
        self.records
    }

    /// As they are now, with no pose worked out first.
    #[inline]
    pub fn flags(&self, id: ObjectId) -> ObjectFlags {
        self.records[id.index()].flags
    }

    /// Whether it and all its ancestors are enabled.
    #[inline]
    pub fn is_active(&self, id: ObjectId) -> bool {
        self.flags(id).contains(ObjectFlags::ACTIVE)
    }

    /// Whether its own `sleep`, or the nearest one above it, has found it far away.
    #[inline]
    pub fn is_asleep(&self, id: ObjectId) -> bool {
        self.flags(id).contains(ObjectFlags::ASLEEP)
    }

    /// Whether it is active and not asleep, so that its components run.
    #[inline]
    pub fn is_awake(&self, id: ObjectId) -> bool {
        self.flags(id) & ObjectFlags::ACTIVE.union(ObjectFlags::ASLEEP) == ObjectFlags::ACTIVE
    }

    /// Whether it is active and its mesh renderer is enabled.
    #[inline]
    pub fn is_drawn(&self, id: ObjectId) -> bool {
        self.flags(id).contains(ObjectFlags::ACTIVE.union(ObjectFlags::RENDERS))
    }

    /// Changes whenever any object's [`ObjectFlags::ACTIVE`] does.
    pub fn switches(&self) -> u32 {
        self.switches
    }

    /// Sets the object's own switch, which its descendants' activity follows.
    pub fn set_enabled(&mut self, id: ObjectId, enabled: bool) {
        self.records[id.index()].flags.set(ObjectFlags::ENABLED, enabled);
        self.follow_parent(id);
    }

    pub(crate) fn follow_parent(&mut self, id: ObjectId) {
        let active = self.flags(id).contains(ObjectFlags::ENABLED)
            && self.parent(id).is_none_or(|parent| self.is_active(parent));
        if active == self.is_active(id) {
            return;
        }
        self.switches = self.switches.wrapping_add(1);
        let object = &mut self.records[id.index()];
        object.flags.set(ObjectFlags::ACTIVE, active);
        let mut next = object.first_child;
        while let Some(child) = next.some() {
            self.follow_parent(child);
            next = self.records[child.index()].next_sibling;
        }
    }

    /// `None` for a root.
    #[inline]
    pub fn parent(&self, id: ObjectId) -> Option<ObjectId> {
        self.records[id.index()].parent.some()
    }

    /// Whether `id` is `ancestor` or lies below it.
    #[inline]
    pub fn is_within(&self, id: ObjectId, ancestor: ObjectId) -> bool {
        core::iter::successors(Some(id), |&id| self.parent(id)).any(|id| id == ancestor)
    }

    /// Its transform relative to its parent.
    #[inline]
    pub fn local(&self, id: ObjectId) -> &Transform {
        &self.records[id.index()].local
    }

    /// Relative to its parent. Its descendants move with it.
    #[inline]
    pub fn set_position(&mut self, id: ObjectId, position: Vec3) {
        let object = &mut self.records[id.index()];
        object.local.position = position;
        object.flags.remove(ObjectFlags::POSITION_KNOWN);
        self.invalidate(id, SHIFTED);
    }

    /// For an object whose local position has been written in place.
    #[inline(always)]
    pub fn note_shifted(&mut self, id: ObjectId) {
        self.invalidate(id, SHIFTED);
    }

    /// Direct access to the local position of an object that is about to move. It is `None` for
    /// one that is static or has children, which needs [`Self::set_position`].
    #[inline(always)]
    pub fn lend_position(&mut self, id: ObjectId) -> Option<&mut Vec3> {
        let object = self.records.get_mut(id.index())?;
        if object.flags.contains(ObjectFlags::STATIC) || object.first_child != ObjectId::NONE {
            return None;
        }
        object.flags.remove(ObjectFlags::POSITION_KNOWN);
        mark(object, SHIFTED, &mut self.strays);
        Some(&mut object.local.position)
    }

    /// Relative to its parent. The angles that it was last given are forgotten.
    pub fn set_rotation(&mut self, id: ObjectId, rotation: Quat) {
        self.turn(id, |_| rotation);
    }

    /// For a rotation that its identity's angles stand for.
    #[inline(always)]
    pub(crate) fn set_known_rotation(&mut self, id: ObjectId, rotation: Quat) {
        self.replace_rotation(id, ObjectFlags::ANGLES_KNOWN, |_| rotation);
    }

    /// Replaces the rotation with what `turned` makes of it.
    #[inline(always)]
    pub fn turn(&mut self, id: ObjectId, turned: impl FnOnce(Quat) -> Quat) {
        self.replace_rotation(id, ObjectFlags::empty(), turned);
    }

    #[inline(always)]
    fn replace_rotation(
        &mut self,
        id: ObjectId,
        known: ObjectFlags,
        turned: impl FnOnce(Quat) -> Quat,
    ) {
        let object = &mut self.records[id.index()];
        let (rotation, was_yaw) = (turned(object.local.rotation), object.local.rotation.is_yaw());
        object.local.rotation = rotation;
        object.flags = object.flags.difference(ObjectFlags::ANGLES_KNOWN) | known;
        let first_child = object.first_child;
        if object.flags.contains(ObjectFlags::IGNORES_TURNS) {
            object.flags |= STALE;
            if first_child != ObjectId::NONE {
                self.swing_children(first_child, was_yaw && rotation.is_yaw());
            }
        } else if first_child != ObjectId::NONE {
            self.invalidate(id, STALE);
        } else {
            mark(object, STALE, &mut self.strays);
        }
    }

    /// Marks the children, from `next` on, of an object that has turned and whose collider has not.
    #[inline(never)]
    fn swing_children(&mut self, mut next: ObjectId, is_about_y: bool) {
        while let Some(id) = next.some() {
            let child = &mut self.records[id.index()];
            next = child.next_sibling;
            // One that lies on the axis only turns as well.
            if child.flags.contains(ObjectFlags::IGNORES_TURNS)
                && child.first_child == ObjectId::NONE
                && let [0, y, 0] = child.local.position.to_bits()
                && (y == 0 || is_about_y)
            {
                child.flags |= STALE;
            } else {
                self.invalidate(id, ALL_STALE);
            }
        }
    }

    /// Relative to its parent. A negative component mirrors it.
    pub fn set_scale(&mut self, id: ObjectId, scale: Vec3) {
        self.records[id.index()].local.scale = scale;
        self.invalidate(id, ALL_STALE);
    }

    /// Only for a flag that affects no other flag and no other object.
    #[inline]
    pub fn set_flag(&mut self, id: ObjectId, flag: ObjectFlags, on: bool) {
        self.records[id.index()].flags.set(flag, on);
    }

    /// Sets the local position that puts it at this point of the world.
    #[inline]
    pub fn set_world_position(&mut self, id: ObjectId, position: Vec3) {
        let local = self.parent(id).map_or(position, |parent| self.to_local(parent, position));
        self.set_position(id, local);
    }

    /// Both are relative to its parent. It is cheaper than setting each.
    #[inline(always)]
    pub fn set_position_and_rotation(&mut self, id: ObjectId, position: Vec3, rotation: Quat) {
        let object = &mut self.records[id.index()];
        object.local.position = position;
        object.local.rotation = rotation;
        object.flags.remove(ObjectFlags::ANGLES_KNOWN | ObjectFlags::POSITION_KNOWN);
        self.invalidate(id, ALL_STALE);
    }

    /// Where a point of the world lies in the object's space. Shear is ignored.
    pub fn to_local(&mut self, id: ObjectId, point: Vec3) -> Vec3 {
        let Pose { position, axes: Axes([x, y, z]), scale } = *self.world(id);
        let part = |axis, scale: Fixed| {
            let length = (point - position).along(axis);
            if scale == Fixed::ONE { length } else { length.checked_div(scale).unwrap_or(length) }
        };
        Vec3::new(part(x, scale.x), part(y, scale.y), part(z, scale.z))
    }

    /// The rotations of the object and its ancestors together, whatever their scales.
    #[inline(always)]
    pub fn world_rotation(&self, id: ObjectId) -> Quat {
        let own = self.local(id).rotation;
        self.parent(id).map_or(own, |parent| self.rotation_within(parent, own))
    }

    #[inline(never)]
    fn rotation_within(&self, parent: ObjectId, rotation: Quat) -> Quat {
        self.world_rotation(parent).then_local(rotation)
    }

    /// Sets the local rotation for which [`Self::world_rotation`] gives this one.
    pub fn set_world_rotation(&mut self, id: ObjectId, rotation: Quat) {
        let undo = self.parent(id).map(|parent| self.world_rotation(parent).inverse());
        self.set_rotation(id, undo.map_or(rotation, |undo| undo.then_local(rotation)));
    }

    /// The world pose, if its axes or scale may have changed since the last call.
    #[inline]
    pub fn take_reshaped(&mut self, id: ObjectId) -> Option<&Pose> {
        if !self.flags(id).intersects(ObjectFlags::TURNED.union(ObjectFlags::RESHAPED)) {
            return None;
        }
        self.world(id);
        let object = &mut self.records[id.index()];
        object.flags.remove(ObjectFlags::RESHAPED);
        Some(&object.world)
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

    /// One of the world pose's axes, from 0 to 2; cheap as [`Self::world_position`] is.
    #[inline(always)]
    pub fn world_axis(&mut self, id: ObjectId, index: usize) -> Direction {
        let Object { parent, local, .. } = &self.records[id.index()];
        if *parent != ObjectId::NONE {
            return self.world(id).axes.0[index];
        }
        let axis = local.rotation.axis(index);
        if bytemuck::cast_ref::<_, [i32; 3]>(&local.scale)[index] < 0 { -axis } else { axis }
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

    /// Its pose in the world, worked out first if it is out of date.
    #[inline]
    pub fn world(&mut self, id: ObjectId) -> &Pose {
        if self.flags(id).intersects(STALE) {
            self.refresh(id);
        }
        &self.records[id.index()].world
    }

    /// Marks an object and all below it. It follows the links, since a call for each would cost more
    /// than the marking.
    #[inline(never)]
    pub(crate) fn invalidate(&mut self, root: ObjectId, mut stale: ObjectFlags) {
        let (mut id, mut is_rising) = (root, false);
        while let Some(object) = self.records.get_mut(id.index()) {
            // Otherwise its descendants have been marked already.
            if !is_rising
                && object.flags & (stale | ObjectFlags::TRACKED | ObjectFlags::IGNORES_TURNS)
                    != stale
            {
                mark(object, stale, &mut self.strays);
                if object.first_child != ObjectId::NONE {
                    id = object.first_child;
                    stale |= ObjectFlags::DISPLACED;
                    continue;
                }
            }
            if id == root {
                return;
            }
            is_rising = object.next_sibling == ObjectId::NONE;
            id = if is_rising { object.parent } else { object.next_sibling };
        }
    }

    /// A short path for most moving objects, which have no parent and often stand upright. Its size
    /// matters, because the callers have evicted it from the instruction cache.
    #[inline(never)]
    fn refresh(&mut self, id: ObjectId) {
        let Object { flags, parent, local, world, .. } = &mut self.records[id.index()];
        if let Some(parent) = parent.some() {
            return self.refresh_child(id, parent);
        }
        let mut fresh = flags.difference(STALE);
        if flags.contains(ObjectFlags::TURNED) {
            let [x, y, z] = local.scale.to_bits();
            if !local.rotation.is_yaw() || x | y | z < 0 {
                return refresh_tilted(flags, world, local);
            }
            (world.axes, world.scale) = (local.rotation.yaw_axes(), local.scale);
            fresh = fresh.difference(SHAPE) | ObjectFlags::RESHAPED;
        }
        (world.position, *flags) = (local.position, fresh);
    }

    #[inline(never)]
    fn refresh_child(&mut self, id: ObjectId, parent: ObjectId) {
        self.world(parent);
        let Ok([object, parent]) = self.records.get_disjoint_mut([id.index(), parent.index()])
        else {
            return;
        };
        let Object { flags, local, world, .. } = object;
        if flags.contains(ObjectFlags::TURNED) {
            let shape = nest(world, local, &parent.world, parent.flags);
            *flags = flags.difference(SHAPE) | shape | ObjectFlags::RESHAPED;
        }
        world.position = parent.world.place(local.position);
        flags.remove(STALE);
    }
}

/// For an object with no parent that is tilted or mirrored.
#[inline(never)]
fn refresh_tilted(flags: &mut ObjectFlags, world: &mut Pose, local: &Transform) {
    world.position = local.position;
    *flags = flags.difference(SHAPE | STALE) | ObjectFlags::RESHAPED;
    *flags |= orient(world, local);
}

#[inline(always)]
fn mark(object: &mut Object, stale: ObjectFlags, strays: &mut u32) {
    if object.flags.contains(ObjectFlags::TRACKED) {
        *strays += 1;
    }
    object.flags = object.flags.difference(ObjectFlags::TRACKED) | stale;
}

/// Sets the axes and scale that `local` has with no parent.
#[inline(never)]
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

/// Sets the axes and scale that `local` has in the world, below a parent with these flags.
#[inline(always)]
fn nest(pose: &mut Pose, local: &Transform, parent: &Pose, inherited: ObjectFlags) -> ObjectFlags {
    let (Vec3 { x, y, z }, mut shape) = (parent.scale, inherited & SHAPE);
    if x != y || y != z || inherited.contains(ObjectFlags::SHEARED) {
        shape ^= orient(pose, local);
        shear(pose, parent);
        return shape | ObjectFlags::SHEARED;
    }
    // Most parts of a thing are neither turned nor mirrored on it.
    let [width, height, depth] = local.scale.to_bits();
    if local.rotation.is_identity() && width | height | depth >= 0 {
        // Copied as a whole, they would go through `memmove`.
        for (axis, &Direction([x, y, z])) in pose.axes.0.iter_mut().zip(&parent.axes.0) {
            *axis = Direction([x, y, z]);
        }
        pose.scale = local.scale;
    } else {
        shape ^= orient(pose, local);
        pose.axes.0.iter_mut().for_each(|axis| *axis = parent.axes.turn(*axis));
    }
    if x != Fixed::ONE {
        pose.scale = pose.scale.scaled(x);
    }
    shape
}

#[inline(never)]
#[cfg_attr(target_os = "psx", optimize(size))]
fn shear(pose: &mut Pose, parent: &Pose) {
    let lengths = pose.axes.0.each_mut().map(|axis| {
        let stretched = parent.axes.apply(axis.times(Fixed::ONE).times(parent.scale));
        let (direction, length) = stretched.split().unwrap_or((*axis, Fixed::ZERO));
        *axis = direction;
        length.to_bits()
    });
    pose.scale = pose.scale.times(Vec3::from_bits(lengths));
}
