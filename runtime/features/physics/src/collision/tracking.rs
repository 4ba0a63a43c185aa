//! Keeping dynamic colliders where their objects are.

use core::mem::offset_of;

use bytemuck::{Pod, cast, cast_slice};
use greybox_pack::math::Vec3;
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::objects::Objects;
use greybox_scene::records::{Object, ObjectFlags};

use super::Colliders;
use crate::records::collider::{Collider, ColliderFlags as Flags, ColliderId, Listed, TrailFlags};

/// With either, the object's axes or scale may not be those that its piece was shaped for.
pub(super) const REORIENTED: ObjectFlags = ObjectFlags::TURNED.union(ObjectFlags::RESHAPED);

impl Colliders<'_> {
    /// Brings every collider up to date with its object.
    #[inline]
    pub fn sync(&mut self, objects: &mut Objects) {
        if self.switches != Some(objects.switches()) {
            self.find_live(objects);
        } else if objects.strays == 0 && !self.has_unshaped {
            return;
        }
        self.follow(objects);
    }

    #[cold]
    #[inline(never)]
    fn find_live(&mut self, objects: &Objects) {
        self.switches = Some(objects.switches());
        self.has_static_triggers = false;
        let mut has_static_changed = false;
        for index in 0..self.records.len() {
            let is_dynamic = index < self.movers.len();
            let Collider { object, flags, .. } = &mut self.records[index];
            let live = flags.contains(Flags::ENABLED) && objects.is_active(*object);
            self.has_static_triggers |= live && !is_dynamic && flags.contains(Flags::TRIGGER);
            if live == flags.contains(Flags::LIVE) {
                continue;
            }
            flags.toggle(Flags::LIVE);
            if is_dynamic {
                flags.insert(Flags::UNSHAPED | Flags::RENEWED);
                self.has_turnover = true;
            } else if core::mem::replace(&mut has_static_changed, true) {
                continue;
            }
            self.disturb(ColliderId(index as u16));
        }
        self.level_revision += u32::from(has_static_changed);
        self.live.len = 0;
        for kind in [Flags::LIVE, Flags::LIVE | Flags::TRIGGER] {
            self.solids = self.live.len;
            for (index, record) in self.records[..self.movers.len()].iter().enumerate() {
                if record.flags & (Flags::LIVE | Flags::TRIGGER) == kind {
                    self.live.push(index);
                }
            }
        }
    }

    #[inline(never)]
    fn follow(&mut self, objects: &mut Objects) {
        let first_left = match self.settings.grid.sweeps_z() {
            true => self.follow_shifted::<true>(objects),
            false => self.follow_shifted::<false>(objects),
        };
        for index in first_left..self.movers.len() {
            let Collider { object, flags, .. } = self.records[index];
            if is_astray(flags, objects.flags(object)) {
                self.locate(index, objects);
            }
        }
        (objects.strays, self.has_unshaped) = (0, false);
    }

    /// Follows the objects that have no parent and have not turned, in a loop that calls nothing and
    /// keeps to registers. Returns the index of the first collider that it has had to leave.
    #[inline(never)]
    fn follow_shifted<const SWEEPS_Z: bool>(&mut self, objects: &mut Objects) -> usize {
        let (grid, count) = (self.settings.grid.sweeping(SWEEPS_Z), self.movers.len());
        let (mut first_left, mut changed) = (count, self.changed.len);
        let slots = &mut self.changed.slots[..count];
        let parts = self.movers.iter_mut().zip(&mut self.pieces[..count]);
        for (index, (record, (mover, piece))) in
            self.records[..count].iter_mut().zip(parts).enumerate()
        {
            let (id, flags) = two_fields(record, offset_of!(Collider, object));
            let object = objects.tracked_record(id);
            let (state, parent): (_, ObjectId) = two_fields(object, offset_of!(Object, flags));
            if !is_astray(flags, state) {
                continue;
            }
            if flags.intersects(Flags::UNSHAPED | Flags::OFF_CENTRE)
                || state.intersects(REORIENTED)
                || parent != ObjectId::NONE
            {
                first_left = first_left.min(index);
                continue;
            }
            let [x, y, z] = object.local.position.to_bits();
            if !flags.contains(Flags::CHANGED) {
                let [old_x, old_y, old_z] = piece.origin.to_bits();
                if x == old_x && y == old_y && z == old_z {
                    object.flags = state | ObjectFlags::TRACKED;
                    continue;
                }
                mover.before = Vec3::from_bits([old_x, old_y, old_z]);
                record.flags = flags | Flags::CHANGED;
                slots[changed] = index as Listed;
                changed += 1;
            }
            piece.origin = Vec3::from_bits([x, y, z]);
            let Some(bounds) = grid.spanned(piece.origin, &mover.span) else {
                first_left = first_left.min(index);
                continue;
            };
            record.bounds = bounds;
            object.flags = state | ObjectFlags::TRACKED;
        }
        self.changed.len = changed;
        first_left
    }

    /// Follows an object in any case.
    #[inline(never)]
    fn locate(&mut self, index: usize, objects: &mut Objects) {
        let Collider { object, flags, .. } = self.records[index];
        let position = objects.world_position(object);
        let has_turned =
            objects.flags(object).intersects(REORIENTED) && !flags.contains(Flags::CHARACTER);
        let is_reshaped =
            (has_turned || flags.contains(Flags::UNSHAPED)) && self.reorient(index, objects);
        objects.set_flag(object, ObjectFlags::TRACKED, true);
        let origin = position + self.movers[index].offset;
        if is_reshaped || flags.contains(Flags::CHANGED) || origin != self.pieces[index].origin {
            self.put(index, origin);
        }
        if flags.contains(Flags::UNSHAPED | Flags::RENEWED) {
            self.movers[index].before = origin;
        }
    }

    #[inline(always)]
    pub(super) fn put(&mut self, index: usize, Vec3 { x, y, z }: Vec3) {
        self.put_at(index, x, y, z);
    }

    /// Parts are passed in registers, and vectors are not.
    #[inline(never)]
    fn put_at(&mut self, index: usize, x: Fixed, y: Fixed, z: Fixed) {
        let (record, mover) = (&mut self.records[index], &mut self.movers[index]);
        let (piece, origin) = (&mut self.pieces[index], Vec3::new(x, y, z));
        if !record.flags.contains(Flags::CHANGED) {
            record.flags.insert(Flags::CHANGED);
            mover.before = piece.origin;
            self.changed.push(index);
        }
        piece.origin = origin;
        let grid = &self.settings.grid;
        let at_the_edge = || grid.bounds(origin - mover.reach, origin + mover.reach);
        record.bounds = grid.spanned(origin, &mover.span).unwrap_or_else(at_the_edge);
    }

    /// Moves a body's or a character's object by `travel`, to `position`, and its collider with it.
    /// The two must be in step.
    #[inline(always)]
    pub(crate) fn drive(
        &mut self,
        id: ColliderId,
        position: Vec3,
        travel: Vec3,
        objects: &mut Objects,
    ) {
        let (index, object) = (id.index(), self.get(id).object);
        if let Some(trail) = self.trails.get_mut(index) {
            trail.travel = travel;
            trail.step = self.step;
            trail.flags.insert(TrailFlags::DRIVEN);
        }
        if objects.parent(object).is_some() {
            return self.drive_child(index, position, objects);
        }
        objects.set_position(object, position);
        objects.strays = objects.strays.saturating_sub(1);
        objects.set_flag(object, ObjectFlags::TRACKED, true);
        self.put(index, position + self.movers[index].offset);
    }

    #[inline(never)]
    fn drive_child(&mut self, index: usize, position: Vec3, objects: &mut Objects) {
        objects.set_world_position(self.records[index].object, position);
        objects.strays = objects.strays.saturating_sub(1);
        self.locate(index, objects);
    }
}

const _: () = assert!(offset_of!(Collider, flags) == offset_of!(Collider, object) + 2);
const _: () = assert!(offset_of!(Object, parent) == offset_of!(Object, flags) + 2);

/// The halves of a record's word at `offset`, for one load of seven cycles rather than two.
#[inline(always)]
fn two_fields<A: Pod, B: Pod>(record: &impl Pod, offset: usize) -> (A, B) {
    let word: u32 = cast_slice(core::slice::from_ref(record))[offset / 4];
    let [first, second]: [u16; 2] = cast(word);
    (cast(first), cast(second))
}

#[inline(always)]
fn is_astray(flags: Flags, state: ObjectFlags) -> bool {
    (!state.contains(ObjectFlags::TRACKED) || flags.contains(Flags::UNSHAPED))
        && flags.contains(Flags::LIVE)
}
