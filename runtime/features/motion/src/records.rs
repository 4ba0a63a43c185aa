//! Objects that move or are removed by a simple rule.

use bytemuck::{Pod, Zeroable};
use greybox_pack::math::Quat;
use greybox_pack::sections;
use greybox_pack::{Fixed, ObjectId, Switch};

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

/// The time until an object is destroyed.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Lifetime {
    /// What is destroyed.
    pub object: ObjectId,
    /// Always 0.
    pub padding: u16,
    /// Starts at 1 or more, and counts down to 0.
    pub steps_left: u32,
}

sections! {
    /// Each is sorted by object.
    pub struct MotionSections {
        spins: Spin,
        fly_cameras: FlyCamera,
        lifetimes: Lifetime,
    }
}
