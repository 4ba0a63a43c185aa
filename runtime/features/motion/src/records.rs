//! Objects that move by a simple rule.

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

sections! {
    /// Each is sorted by object.
    pub struct MotionSections {
        spins: Spin,
        fly_cameras: FlyCamera,
    }
}
