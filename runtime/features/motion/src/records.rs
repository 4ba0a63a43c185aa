//! Objects that move by a simple rule.

use bytemuck::{Pod, Zeroable};
use greybox_pack::math::Quat;
use greybox_pack::{Fixed, ObjectId, Switch, sections};

/// Turns an object about its own axes at a steady rate.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Spin {
    /// What turns.
    pub object: ObjectId,
    /// The component's own switch.
    pub enabled: Switch,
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

sections! {
    /// Each is sorted by object.
    pub struct MotionSections {
        spins: Spin,
        fly_cameras: FlyCamera,
    }
}
