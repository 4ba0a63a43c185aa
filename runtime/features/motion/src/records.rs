//! Objects that move or are removed by a simple rule.

use bytemuck::{Pod, Zeroable};
use greybox_pack::math::Quat;
use greybox_pack::{Fixed, ObjectId, Switch, sections};
use greybox_scene::clocks::Clocks;

/// Turns an object about its own axes at a steady rate.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Spin {
    /// What turns.
    pub object: ObjectId,
    /// The one that it follows.
    pub clock: Clocks,
    /// The turn of one tick.
    pub step: Quat,
}

/// Lets the first pad fly an object, through any wall.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct FlyCamera {
    /// What flies.
    pub object: ObjectId,
    /// The component's own switch.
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
