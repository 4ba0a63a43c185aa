//! Skeletons, their keys, and the meshes and objects that follow them.
//!
//! A skinned mesh is an ordinary mesh whose positions and normals are written afresh before each
//! time that it is drawn. Offsets count words into the `motion` section unless they say otherwise.

use bytemuck::{Pod, Zeroable};

use crate::animation::Blend;
use crate::mesh::Ball;
use crate::object::{ObjectId, Switch, Transform};
use crate::scene::Run;

/// The most bones in a skeleton, once those that never move are merged into their parents.
pub const MOST_BONES: usize = 255;
/// In a key or a matrix.
pub const ONE: i32 = 1 << 12;
/// The length of a quaternion in a key.
pub const QUATERNION_BITS: u32 = 14;
/// The length of a normal in a [`Follower`].
pub const NORMAL_LENGTH: i32 = 0x7FFF;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Skeleton {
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
    pub position: Track,
    /// Each quaternion is on the same side as the one before.
    pub rotation: Track,
    /// Has no keys if it is always one.
    pub scale: Track,
}

impl Bone {
    pub const NO_PARENT: u32 = u32::MAX;
}

/// Points at keys: four `i16` for each, and then, unless there is only one, a `u16` time for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Track(u32);

impl Track {
    pub const NONE: Self = Self(0);
    pub const MOST_KEYS: usize = 0xFFF;

    pub const fn new(offset: usize, keys: usize) -> Self {
        Self((offset << 12 | keys) as u32)
    }

    pub const fn offset(self) -> usize {
        self.0 as usize >> 12
    }

    pub const fn keys(self) -> usize {
        self.0 as usize & Self::MOST_KEYS
    }
}

/// A posed bone, laid out for the GTE's registers.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Joint {
    pub rows: [[i16; 3]; 3],
    /// The matrix is more than a rotation.
    pub is_scaled: Switch,
    pub origin: [i32; 3],
}

/// What poses a mesh. They are sorted by mesh.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Skin {
    pub mesh: u32,
    /// All of the mesh's levels; the mesh itself names only the one that is posed.
    pub levels: Run,
    /// In `skin_levels`, one for each of `levels`.
    pub first_level: u32,
    /// In `limbs`.
    pub limbs: Run,
    /// The pose that the mesh has.
    pub blend: Blend,
}

/// The vertices of one bone, in its space.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Limb {
    pub bone: u32,
    pub bounds: Ball,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct SkinLevel {
    /// The offset and the length of its [`Group`]s, each with its positions and then its normals.
    pub groups: u32,
    pub words: u32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Group {
    pub bone: u32,
    pub positions: u16,
    pub normals: u16,
    /// Offsets into `geometry`, from which the followers' targets count.
    pub position_base: u32,
    pub normal_base: u32,
}

/// A position or a normal in its bone's space.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Follower {
    pub vector: [i16; 3],
    /// Bytes from the base to its X and Y. For a position, plus its place in its triple.
    pub target: u16,
}

/// Carries an object on a bone of its parent's skeleton.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct BoneAttachment {
    pub object: ObjectId,
    pub follows_unseen: Switch,
    pub skeleton: u16,
    pub bone: u16,
    /// From the bone.
    pub offset: Transform,
    /// How far the character and the object can reach from the character's origin, before scaling.
    pub reach: crate::Fixed,
    /// The pose that it last followed.
    pub blend: Blend,
}
