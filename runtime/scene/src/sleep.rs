//! Objects that stand still while the camera and the players are far away.
//!
//! This only decides who sleeps. Each feature passes over what is not [`Objects::is_awake`].

use greybox_pack::math::Vec3;
use greybox_pack::{Fixed, ObjectId};

use crate::component::{self, range_of};
use crate::objects::Objects;
use crate::records::{ObjectFlags, Sleeper, Viewer};

crate::components!(Sleeper);

/// The most metres that a sleeper's distance can be, so that its square fits.
pub const MOST_DISTANCE: i16 = 1000;
/// Sleepers take turns, and each is reviewed once in this many ticks.
const INTERVAL: usize = 8;
/// Lengths here have 2 to the power of this many units to the metre.
const UNIT_BITS: u32 = 4;
/// A viewer that goes farther than this in a tick has jumped to another place.
const LONGEST_STRIDE: i32 = 2 << UNIT_BITS;

/// A scene's `sleep` components, and those whose nearness keeps them awake.
pub struct Sleep<'a> {
    /// Sorted by object.
    pub sleepers: &'a mut [Sleeper],
    viewers: &'a mut [Viewer],
}

/// The sleepers that a tick has yet to review.
pub struct Review {
    next: usize,
    stride: usize,
}

impl<'a> Sleep<'a> {
    pub(crate) fn new(sleepers: &'a mut [Sleeper], viewers: &'a mut [Viewer]) -> Self {
        Self { sleepers, viewers }
    }

    /// Notes where the viewers are. `viewers` has one for each record, in the same order each time.
    pub fn begin_review(
        &mut self,
        tick: u32,
        viewers: impl Iterator<Item = Option<ObjectId>>,
        objects: &mut Objects,
    ) -> Review {
        let mut has_jumped = false;
        for (viewer, object) in self.viewers.iter_mut().zip(viewers) {
            let object = object.filter(|&it| objects.is_active(it));
            let position = object.map_or([0; 3], |it| coarse(objects.world_position(it)));
            let object = object.unwrap_or(ObjectId::NONE);
            has_jumped |=
                object != viewer.object || !is_within(position, viewer.position, LONGEST_STRIDE);
            (viewer.object, viewer.position) = (object, position);
        }
        match has_jumped {
            true => Review { next: 0, stride: 1 },
            false => Review { next: tick as usize % INTERVAL, stride: INTERVAL },
        }
    }

    /// Goes on with the review until an object falls asleep or wakes, and gives that.
    #[inline(never)]
    pub fn next_change(&self, review: &mut Review, objects: &mut Objects) -> Option<ObjectId> {
        let Review { mut next, stride } = *review;
        while let Some(&Sleeper { object, distance, .. }) = self.sleepers.get(next) {
            next += stride;
            let (flags, distance) = (objects.flags(object), distance.to_bits() >> (16 - UNIT_BITS));
            let is_asleep = flags.contains(ObjectFlags::ASLEEP);
            // With one distance for both, an object on the edge would sleep and wake in turn.
            let reach = if is_asleep { distance } else { distance + distance / 8 };
            let is_far = flags.contains(ObjectFlags::ACTIVE)
                && distance != 0
                && self.is_far(object, reach, objects);
            if is_far != is_asleep {
                self.set_asleep(object, is_far, objects);
                review.next = next;
                return Some(object);
            }
        }
        None
    }

    /// False if there is no viewer, or if the object carries one.
    #[inline(always)]
    fn is_far(&self, object: ObjectId, reach: i32, objects: &mut Objects) -> bool {
        let (position, mut is_far) = (coarse(objects.world_position(object)), false);
        for viewer in self.viewers.iter().filter(|it| it.object != ObjectId::NONE) {
            if is_within(position, viewer.position, reach)
                || objects.is_within(viewer.object, object)
            {
                return false;
            }
            is_far = true;
        }
        is_far
    }

    /// Also sets the descendants, but for those that have a `sleep` of their own.
    #[inline(never)]
    fn set_asleep(&self, object: ObjectId, is_asleep: bool, objects: &mut Objects) {
        objects.set_flag(object, ObjectFlags::ASLEEP, is_asleep);
        let mut next = objects.records[object.index()].first_child;
        while let Some(child) = next.some() {
            if range_of(self.sleepers, child).is_empty() {
                self.set_asleep(child, is_asleep, objects);
            }
            next = objects.records[child.index()].next_sibling;
        }
    }

    /// Has an object sleep as its new parent does. Says whether that is a change.
    pub fn follow_parent(&self, object: ObjectId, objects: &mut Objects) -> bool {
        let is_asleep = objects.parent(object).is_some_and(|parent| objects.is_asleep(parent));
        let changes =
            is_asleep != objects.is_asleep(object) && range_of(self.sleepers, object).is_empty();
        if changes {
            self.set_asleep(object, is_asleep, objects);
        }
        changes
    }

    /// The distance beyond which the object sleeps, if it has a `sleep`. Zero is never.
    pub fn distance_of(&mut self, object: ObjectId) -> Option<&mut Fixed> {
        component::of(self.sleepers, object).first_mut().map(|it| &mut it.distance)
    }
}

#[inline(always)]
fn coarse(point: Vec3) -> [i32; 3] {
    let [x, y, z] = point.to_bits();
    [x >> (16 - UNIT_BITS), y >> (16 - UNIT_BITS), z >> (16 - UNIT_BITS)]
}

#[inline(always)]
fn is_within(a: [i32; 3], b: [i32; 3], reach: i32) -> bool {
    let [x, y, z] = [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
    x.abs() <= reach
        && z.abs() <= reach
        && y.abs() <= reach
        && x * x + y * y + z * z <= reach * reach
}
