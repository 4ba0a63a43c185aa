//! Lights that the console works out as the game runs.

use bytemuck::{Pod, Zeroable};
use greybox_pack::math::{Direction, Rgb};
use greybox_pack::{Fixed, ObjectId, Switch};

/// Light that falls everywhere from one direction, as the sun's does.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct DirectionalLight {
    /// The light turns with it, and shines only while it is active.
    pub object: ObjectId,
    /// The component's own switch.
    pub enabled: Switch,
    /// The way the light travels, in the object's space.
    pub direction: Direction,
    /// At an intensity of 1.
    pub color: Rgb,
    /// Multiplies `color`, but not `ambient`.
    pub intensity: Fixed,
    /// Added to every lit face, whichever way it is turned.
    pub ambient: Rgb,
}

/// Its light falls off as (1 − distance ÷ range)².
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct PointLight {
    /// The light is at its origin, and shines only while it is active.
    pub object: ObjectId,
    /// The component's own switch.
    pub enabled: Switch,
    /// At an intensity of 1.
    pub color: Rgb,
    /// Multiplies `color`.
    pub intensity: Fixed,
    /// In metres.
    pub range: Fixed,
    /// It shines nowhere outside this box along X and Z. The box of one that can move is the world.
    pub lit: [[Fixed; 2]; 2],
}

impl PointLight {
    /// The `lit` box that shuts nothing out.
    pub const EVERYWHERE: [[Fixed; 2]; 2] = [[Fixed::MIN, Fixed::MAX]; 2];
}
