//! Meshes, and the records that place them in a scene.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_pack::math::{Rgb, Vec3};
use greybox_pack::{Fixed, ObjectId, Run, Switch};
use greybox_scene::records::Pose;

use crate::records::room::{Residence, Sight};
use crate::records::shadow::FloorSearch;

/// A bounding sphere in a mesh's units.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Ball {
    pub center: [i16; 3],
    pub radius: u16,
}

/// Offsets count words into the `geometry` section.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Mesh {
    /// Of a skinned mesh, around every pose.
    pub bounds: Ball,
    /// How far the mesh reaches from its origin, in its units.
    pub extent: i32,
    /// The mesh has 2 to the power of this many units to the metre.
    pub unit_bits: i32,
    /// In `levels`, finest first.
    pub levels: Run,
    /// Offset of a [`LitShade`](crate::records::cell::LitShade) for every shade, if the console lights it.
    pub lit_shades: u32,
}

/// One level of detail.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Level {
    /// Offset of the first [`Cell`](crate::records::cell::Cell).
    pub cells: u32,
    pub cell_count: u16,
    /// About how many of its faces are long enough, and near enough, to be split for a camera at it.
    pub near_faces: u16,
    pub triangles: u32,
    /// The level serves once a pixel spans this many 65,536ths of the mesh's metre.
    pub pixel_size: u32,
}

/// A mesh and how it is coloured.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Look {
    pub mesh: u16,
    pub flags: LookFlags,
    /// Offset of an [`Rgb`] for every shade: its colour or, if `LIT` and `GLOW`, baked light.
    pub colors: u32,
    /// Multiplies every colour.
    pub tint: Rgb,
    pub sight: Sight,
    /// Kept by the renderer: as [`Level::pixel_size`], where the mesh was nearest when last seen.
    pub pixel_size: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct LookFlags(u16);

bitflags! {
    impl LookFlags: u16 {
        /// The GTE lights it from its normals.
        const LIT = 1;
        /// Baked light, in which 128 is one, adds to the ambient light.
        const GLOW = 1 << 1;
        const FOG = 1 << 2;
        /// It turns about the vertical to face the camera.
        const UPRIGHT = 1 << 3;
        /// It lies parallel to the screen.
        const FACING = 1 << 4;
        /// Its object's animator poses it.
        const SKINNED = 1 << 5;
        /// It has the world's axes and scale, as merged geometry has.
        const ALIGNED = 1 << 6;
    }
}

/// A bounding sphere in the world.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Sphere {
    pub center: Vec3,
    pub radius: Fixed,
}

/// Static geometry in its place: one object's mesh, or a chunk merged from many.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    pub look: Look,
    pub position: Vec3,
    pub scale: Fixed,
    /// Where the mesh's axes point; 4,096 is one.
    pub axes: [[i16; 4]; 3],
    /// Added to every vertex, so that `position` can be a point of the world's grid.
    pub offset: [i16; 3],
    /// [`ObjectId::NONE`] for a chunk, whose batches name their own.
    pub owner: ObjectId,
    /// Of its lowest point and its highest.
    pub heights: [Fixed; 2],
}

/// A dome around the camera, and the colours of its gradient.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Sky {
    pub look: Look,
    pub horizon: Rgb,
    /// Straight down, and straight up.
    pub poles: [Rgb; 2],
}

impl Sky {
    /// Towards each pole, the slope at which the gradient would reach that pole's colour if it
    /// went on as it leaves the horizon. In 256ths.
    #[cfg(target_os = "psx")]
    pub(crate) const SLOPES: [i32; 2] = [45, 155];
}

/// One step of a depth-first walk over nested spheres.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    pub bounds: Sphere,
    /// How many of the following nodes lie inside this one; none for a leaf.
    pub descendants: u16,
    /// A leaf's index into `instances`.
    pub instance: u16,
}

/// A mesh that follows an object.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Renderer {
    pub look: Look,
    pub object: ObjectId,
    /// On the last of an object's renderers, which are adjacent.
    pub is_last: Switch,
    /// The reciprocal of the scale that is already in the mesh.
    pub unscale: Vec3,
    /// How far the mesh reaches from the object, before scaling.
    pub radius: Fixed,
    pub residence: Residence,
}

/// A dark disc on the floor below an object.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct BlobShadow {
    pub look: Look,
    pub object: ObjectId,
    pub enabled: Switch,
    pub radius: Fixed,
    pub residence: Residence,
    /// Where the disc was last laid.
    pub pose: Pose,
    pub floor: FloorSearch,
}
