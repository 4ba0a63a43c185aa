//! Objects, and the records of their components.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};

use crate::Fixed;
use crate::math::{Axes, Direction, Quat, Rgb, Vec3};

/// An index into the scene's objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct ObjectId(pub u16);

impl ObjectId {
    pub const NONE: Self = Self(u16::MAX);

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

/// A yes or no that a pack can hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Switch(u16);

impl Switch {
    pub const OFF: Self = Self(0);

    pub fn is_on(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Switch {
    fn from(on: bool) -> Self {
        Self(on.into())
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Object {
    pub flags: ObjectFlags,
    pub parent: ObjectId,
    pub first_child: ObjectId,
    pub next_sibling: ObjectId,
    pub local: Transform,
    /// Out of date while the flags say `MOVED` or `TURNED`.
    pub world: Pose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct ObjectFlags(u16);

bitflags! {
    impl ObjectFlags: u16 {
        /// The object's own switch.
        const ENABLED = 1;
        /// The object and all its ancestors are enabled.
        const ACTIVE = 1 << 1;
        /// Its mesh renderer is enabled.
        const RENDERS = 1 << 2;
        /// Baked in place: it cannot move.
        const STATIC = 1 << 3;
        /// The world position is out of date.
        const MOVED = 1 << 4;
        /// The world axes and scale are out of date.
        const TURNED = 1 << 5;
        /// The world axes are left-handed.
        const MIRRORED = 1 << 6;
        /// The world axes may not be at right angles.
        const SHEARED = 1 << 7;
        /// It may have moved or grown since its renderer's rooms were found.
        const DISPLACED = 1 << 8;
        /// Its identity's angles stand for its rotation.
        const ANGLES_KNOWN = 1 << 9;
        /// It has a mesh renderer, enabled or not.
        const HAS_MESH = 1 << 10;
        /// It has not moved since its collider was placed.
        const TRACKED = 1 << 14;
        /// The world axes or scale have changed since its collider was shaped.
        const RESHAPED = 1 << 15;
    }
}

/// Relative to the parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

/// In the world. Any chain of transforms comes down to this, shear and mirroring included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Pose {
    pub position: Vec3,
    pub axes: Axes,
    /// The length of each axis; never negative.
    pub scale: Vec3,
}

impl Pose {
    pub const IDENTITY: Self =
        Self { position: Vec3::ZERO, axes: Axes::IDENTITY, scale: Vec3::ONE };

    /// Where a point of this space lies in the world.
    pub fn place(&self, point: Vec3) -> Vec3 {
        self.position + self.axes.apply(point.times(self.scale))
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Camera {
    pub object: ObjectId,
    pub enabled: Switch,
    /// The distance at which a metre spans one pixel.
    pub focal_length: i32,
    pub near: Fixed,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Spin {
    pub object: ObjectId,
    pub enabled: Switch,
    /// The turn of one tick.
    pub step: Quat,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct FlyCamera {
    pub object: ObjectId,
    pub enabled: Switch,
    /// Metres a tick.
    pub stride: Fixed,
    /// Degrees a tick.
    pub turn: Fixed,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct DirectionalLight {
    pub object: ObjectId,
    pub enabled: Switch,
    /// The way the light travels, in the object's space.
    pub direction: Direction,
    pub color: Rgb,
    pub intensity: Fixed,
    pub ambient: Rgb,
}

/// Its light falls off as (1 − distance ÷ range)².
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct PointLight {
    pub object: ObjectId,
    pub enabled: Switch,
    pub color: Rgb,
    pub intensity: Fixed,
    pub range: Fixed,
    /// It shines nowhere outside this box along X and Z. The box of one that can move is the world.
    pub lit: [[Fixed; 2]; 2],
}

impl PointLight {
    pub const EVERYWHERE: [[Fixed; 2]; 2] = [[Fixed::MIN, Fixed::MAX]; 2];
}
