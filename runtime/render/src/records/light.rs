//! Lights that the console works out as the game runs.

use bytemuck::{Pod, Zeroable};
use greybox_pack::math::{Direction, Rgb};
use greybox_pack::{Fixed, ObjectId, Switch};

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
