//! Rooms, and the portals through which one sees into another.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_pack::math::Vec3;
use greybox_pack::{Fixed, ObjectId, Run};

/// An index into the scene's rooms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct RoomId(pub u16);

impl RoomId {
    /// Stands for no room, and ends a list of them.
    pub const NONE: Self = Self(u16::MAX);

    /// For the `rooms` and `room_sights` sections.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A box of the world, whose contents are drawn only when the camera is in it or sees into it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Room {
    /// The corner with the least X, Y and Z.
    pub min: Vec3,
    /// The opposite corner.
    pub max: Vec3,
    /// Where rooms overlap, a thing that is wholly inside this one is in none of lower priority.
    pub priority: i32,
    /// In `doorways`: the portals that lead out of the room.
    pub doorways: Run,
    /// In `nodes`: the room's static geometry.
    pub nodes: Run,
}

/// What the renderer keeps about the room of the same index. Zero in a fresh pack.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct RoomSight {
    /// The part of the screen through which the room was last seen.
    pub sight: Sight,
    /// Links the rooms that a search has still to look out of.
    pub next_pending: RoomId,
    /// Links the rooms in sight.
    pub next_visible: RoomId,
}

/// One way through a portal.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Doorway {
    /// An index into `portals`.
    pub portal: u16,
    /// The room on the far side.
    pub into: RoomId,
}

/// A rectangular opening between two rooms.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Portal {
    /// Gives the rectangle its place.
    pub object: ObjectId,
    /// Scripts change them.
    pub flags: PortalFlags,
    /// The two that it joins.
    pub rooms: [RoomId; 2],
    /// Half the width and height, in the object's XY plane.
    pub half_size: [Fixed; 2],
}

/// The switches of a portal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct PortalFlags(u16);

bitflags! {
    impl PortalFlags: u16 {
        /// The component's own switch.
        const ENABLED = 1;
        /// Cleared while a door shuts it, so that nothing is seen through it.
        const OPEN = 1 << 1;
    }
}

/// The part of the screen through which something was seen, and when. Zero in a fresh pack.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Sight {
    /// Stamping with the frame saves clearing what is out of sight.
    pub frame: u32,
    /// Holds only for that frame.
    pub window: Window,
}

/// A rectangle of a viewport, in pixels from its centre, with Y down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Window {
    /// Negative left of the centre.
    pub left: i16,
    /// Negative above the centre.
    pub top: i16,
    /// The window is empty unless this is more than `left`.
    pub right: i16,
    /// The window is empty unless this is more than `top`.
    pub bottom: i16,
}

impl Window {
    /// Nothing is seen through it.
    pub const EMPTY: Self = Self { left: 0, top: 0, right: 0, bottom: 0 };

    /// Whether it has no area.
    pub fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    #[cfg(target_os = "psx")]
    pub(crate) fn overlap(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// The smallest window around two that are not empty.
    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}

/// The rooms that a moving thing reaches into. With none, it is drawn from anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Residence {
    /// Padded with [`RoomId::NONE`].
    pub rooms: [RoomId; 4],
    /// The least corner of a box. The rooms hold for anything inside it.
    pub min: Vec3,
    /// The opposite corner.
    pub max: Vec3,
}

impl Residence {
    /// Holds for nothing, so the first look works the rooms out.
    pub const UNKNOWN: Self = Self {
        rooms: [RoomId::NONE; 4],
        min: Vec3::splat(Fixed::MAX),
        max: Vec3::splat(Fixed::MIN),
    };

    /// For a thing that counts as in `room` wherever it goes.
    pub const fn always(room: RoomId) -> Self {
        Self {
            rooms: [room, RoomId::NONE, RoomId::NONE, RoomId::NONE],
            min: Vec3::splat(Fixed::MIN),
            max: Vec3::splat(Fixed::MAX),
        }
    }
}
