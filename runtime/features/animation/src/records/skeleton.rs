//! Skeletons, their keys, and the objects that follow them.
//!
//! Offsets count words into the `motion` section.

use bytemuck::{Pod, Zeroable};
use greybox_pack::{ObjectId, Switch};
use greybox_scene::records::Transform;

use crate::records::Blend;

/// The most bones in a skeleton, once those that never move are merged into their parents.
pub const MOST_BONES: usize = 255;
/// The fractional bits of each part of a quaternion in a key.
pub const QUATERNION_BITS: u32 = 14;

/// What all the clips of one skinned model have in common.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Skeleton {
    /// How many it has, at most [`MOST_BONES`].
    pub bones: u32,
    /// It has 2 to the power of this many units to the model's metre.
    pub unit_bits: i32,
}

/// How one clip moves a bone within its parent.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Bone {
    /// An earlier bone, or [`Self::NO_PARENT`].
    pub parent: u32,
    /// In the skeleton's units.
    pub position: Track,
    /// Each quaternion has the sign that puts it nearest to the one before.
    pub rotation: Track,
    /// Has no keys if it is always one.
    pub scale: Track,
}

impl Bone {
    /// The `parent` of a root bone.
    pub const NO_PARENT: u32 = u32::MAX;
}

/// Points at keys: four `i16` for each, and then, unless there is only one, a `u16` time for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Track(u32);

impl Track {
    /// Has no keys.
    pub const NONE: Self = Self(0);
    /// The count of keys has 12 bits.
    pub const MOST_KEYS: usize = 0xFFF;

    /// `offset` is in words, and has 20 bits.
    pub const fn new(offset: usize, keys: usize) -> Self {
        Self((offset << 12 | keys) as u32)
    }

    pub(crate) const fn offset(self) -> usize {
        self.0 as usize >> 12
    }

    pub(crate) const fn keys(self) -> usize {
        self.0 as usize & Self::MOST_KEYS
    }
}

/// A clip as whole poses at even steps, which are far cheaper to play than keys but take more
/// memory. Each is a joint for every bone; the first is the clip's start, and the last its end.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Poses {
    /// The word of `motion` at which the first pose starts.
    pub offset: u32,
    /// Steps for each moment, in 2⁻³²ths. Zero if the clip has no poses.
    pub rate: u32,
}

/// Carries an object on a bone of its parent's skeleton.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct BoneAttachment {
    /// A child of the object that has the skeleton.
    pub object: ObjectId,
    /// Whether it also follows while the character is out of the camera's view.
    pub follows_unseen: Switch,
    /// An index into `skeletons`. It follows only a parent that has this one.
    pub skeleton: u16,
    /// An index into that skeleton's bones.
    pub bone: u16,
    /// From the bone.
    pub offset: Transform,
    /// How far the character and the object can reach from the character's origin, before scaling.
    pub reach: greybox_pack::Fixed,
    /// The pose that it last followed.
    pub blend: Blend,
}
