//! A scene's rooms, and which of them a thing is in.

use greybox_pack::Fixed;
use greybox_pack::math::Vec3;

use crate::records::room::{Doorway, Portal, Residence, Room, RoomId};

/// How far a thing may move before its rooms are worked out again.
const LEEWAY: Vec3 = Vec3::splat(Fixed::from_bits(1 << 14));

/// The sections that say which room leads to which.
pub struct Rooms<'a> {
    /// By [`RoomId`].
    pub rooms: &'a [Room],
    /// Each room has a run of them.
    pub doorways: &'a [Doorway],
    /// Sorted by object.
    pub portals: &'a mut [Portal],
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// The corner with the least X, Y and Z.
    pub min: Vec3,
    /// The opposite corner.
    pub max: Vec3,
}

impl Extent {
    /// `reach` is half its size along each axis.
    #[inline]
    pub fn around(center: Vec3, reach: Vec3) -> Self {
        Self { min: center - reach, max: center + reach }
    }

    /// Whether all of it lies in the box between these corners.
    #[inline]
    pub fn is_within(&self, min: Vec3, max: Vec3) -> bool {
        at_most(min, self.min) && at_most(self.max, max)
    }

    /// The part of it that is inside a room that it touches.
    pub fn cut_to(self, room: &Room) -> Self {
        let (Self { min, max }, (low, high)) = (self, (room.min, room.max));
        Self {
            min: Vec3::new(min.x.max(low.x), min.y.max(low.y), min.z.max(low.z)),
            max: Vec3::new(max.x.min(high.x), max.y.min(high.y), max.z.min(high.z)),
        }
    }

    /// Whether it overlaps the room's box, or meets it at an edge.
    #[inline]
    pub fn touches(&self, room: &Room) -> bool {
        at_most(room.min, self.max) && at_most(self.min, room.max)
    }
}

#[inline]
fn at_most(a: Vec3, b: Vec3) -> bool {
    a.x <= b.x && a.z <= b.z && a.y <= b.y
}

/// The rooms that `extent` reaches into, less those outranked by one that holds all of it.
/// `None` if they are more than `N`.
pub fn touched<const N: usize>(
    rooms: &[Room],
    extent: &Extent,
) -> Option<heapless::Vec<RoomId, N>> {
    let mut found = heapless::Vec::<RoomId, N>::new();
    let mut least_priority = i32::MIN;
    for (index, room) in rooms.iter().enumerate() {
        if !extent.touches(room) || room.priority < least_priority {
            continue;
        }
        if extent.is_within(room.min, room.max) {
            least_priority = room.priority;
            found.retain(|other| rooms[other.index()].priority >= least_priority);
        }
        found.push(RoomId(index as u16)).ok()?;
    }
    Some(found)
}

/// Brings `residence` up to date for a thing that now fills `extent`.
#[inline]
pub fn follow(residence: &mut Residence, rooms: &[Room], extent: &Extent) {
    if !extent.is_within(residence.min, residence.max) {
        settle(residence, rooms, extent);
    }
}

#[cold]
fn settle(residence: &mut Residence, rooms: &[Room], extent: &Extent) {
    let roomy = Extent { min: extent.min - LEEWAY, max: extent.max + LEEWAY };
    *residence = Residence { min: roomy.min, max: roomy.max, ..Residence::UNKNOWN };
    for (slot, room) in
        residence.rooms.iter_mut().zip(touched::<4>(rooms, &roomy).unwrap_or_default())
    {
        *slot = room;
    }
}
