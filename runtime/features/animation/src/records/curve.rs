//! Values that change over time.

use bytemuck::{Pod, Zeroable};
use greybox_pack::Run;
use greybox_scene::moment::{Easing, Moment};

/// A keyframe of a curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Key {
    /// From the start of its clip or timeline. A curve's keys are in this order.
    pub time: Moment,
    /// Towards the next key.
    pub easing: Easing,
    /// The bits of up to four `Fixed`, or of a quaternion whose sign puts it nearest to the one
    /// before.
    pub value: [i32; 4],
}

/// Runs of `keys` that move an object. An empty one leaves its property alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Curves {
    /// Metres.
    pub position: Run,
    /// Degrees about X, Y and Z, so that two keys can be whole turns apart.
    pub angles: Run,
    /// Quaternions, used if there are no angles.
    pub rotation: Run,
    /// A factor for each axis.
    pub scale: Run,
}
