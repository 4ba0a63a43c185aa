//! Geometry, and the records that place it in a scene.
//!
//! A mesh has levels of detail, a level has clusters, and a cluster has up to
//! [`CLUSTER_VERTICES`](crate::limits::CLUSTER_VERTICES) positions and as many shades, which
//! its batches of faces index separately. Offsets count words into the `geometry` section.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};

use crate::Fixed;
use crate::math::{Rgb, Vec3};
use crate::object::{ObjectId, Pose, Switch};
use crate::room::{Residence, Sight};
use crate::scene::Run;
use crate::shadow::FloorSearch;

/// A bounding sphere in a mesh's units.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Ball {
    pub center: [i16; 3],
    pub radius: u16,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Mesh {
    pub bounds: Ball,
    /// How far the mesh reaches from its origin, in its units.
    pub extent: i32,
    /// The mesh has 2 to the power of this many units to the metre.
    pub unit_bits: i32,
    /// In `levels`, finest first.
    pub levels: Run,
    /// Offset of a [`LitShade`] for every shade, if the mesh is lit on the console.
    pub lit_shades: u32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Level {
    /// Offset of the first [`Cluster`].
    pub clusters: u32,
    pub cluster_count: u32,
    /// The most packet memory that the level can need without splitting faces.
    pub packet_bytes: u32,
    /// The level serves once a pixel spans this many mesh units, in 16ths.
    pub pixel_size: u32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Cluster {
    pub bounds: Ball,
    /// Offset of its [`Triple`]s, which its batches follow.
    pub data: u32,
    /// Where its shades start among the mesh's.
    pub first_shade: u32,
    pub counts: ClusterCounts,
}

/// Packed into one word, because every load from RAM costs seven cycles.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct ClusterCounts(u32);

impl ClusterCounts {
    /// With `even_color`, shades come in threes of one colour, which the GTE lights at once.
    pub const fn new(triples: u8, shades: u8, batches: u8, even_color: bool) -> Self {
        Self(u32::from_le_bytes([triples, shades, batches, even_color as u8]))
    }

    pub const fn triples(self) -> usize {
        self.0 as usize & 0xFF
    }

    pub const fn shades(self) -> usize {
        (self.0 as usize >> 8) & 0xFF
    }

    pub const fn batches(self) -> usize {
        (self.0 as usize >> 16) & 0xFF
    }

    pub const fn has_even_color(self) -> bool {
        self.0 >> 24 != 0
    }
}

/// Three positions, laid out for the GTE's registers.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Triple {
    pub xy: [[i16; 2]; 3],
    /// The fourth is padding.
    pub z: [i16; 4],
}

/// A normal and the colour that its light multiplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct LitShade {
    /// 4,096 is one.
    pub normal_xy: [i16; 2],
    pub color: [u8; 3],
    /// 128 is one.
    pub normal_z: i8,
}

/// Faces that one loop can draw. They follow it: a word of position indices and one of shade
/// indices each, then two of texture coordinates if textured. An index is a byte, times four.
/// A quad is the triangles 0 1 2 and 2 1 3, clockwise from the front.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Batch {
    pub flags: BatchFlags,
    pub faces: u8,
    /// Merged geometry is hidden with this object.
    pub owner: ObjectId,
    pub palette: u16,
    /// The texture page and blend mode.
    pub page: u16,
    /// Nearer than this, in 64ths of a metre, faces that slope away are split.
    pub reach: u16,
    /// Added to the depth that faces are sorted by, in 64ths of a metre.
    pub bias: i16,
    /// An index into `effects`, used if the flags say so.
    pub effect: u32,
}

impl Batch {
    /// Beyond this many times its size, no face's depth varies enough for splitting to help.
    pub const REACH_IN_EDGES: u32 = 4;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct BatchFlags(u8);

bitflags! {
    impl BatchFlags: u8 {
        const QUADS = 1;
        const TEXTURED = 1 << 1;
        /// All corners of a face share a shade, which halves the GPU's work.
        const FLAT = 1 << 2;
        /// Sorted by the farthest corner, so that what stands in front is drawn later.
        const BACKING = 1 << 3;
        /// The texture has detail that affine mapping visibly bends.
        const WARPS = 1 << 4;
        const EFFECT = 1 << 5;
        /// Things lie behind it, which would show through if its farthest corner were beyond them.
        const HIDES = 1 << 6;
        /// Some quad is far enough from flat that half of it can show alone.
        const BENT = 1 << 7;
    }
}

/// What a material needs beyond an opaque texture or colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Effect {
    pub flags: EffectFlags,
    /// A palette that turns every solid texel grey, to lay fog on the texture's shape alone.
    pub silhouette: u16,
    /// The texture window's size in texels; zero for none.
    pub window_size: [u16; 2],
    pub window_origin: [u8; 2],
    /// Cells in a row of the flip-book.
    pub columns: u8,
    pub frames: u8,
    pub frames_per_second: Fixed,
    /// Texels a second.
    pub scroll: [Fixed; 2],
    /// Kept by the console: the GPU's command for the texture window, or zero.
    pub window: u32,
    /// Kept by the console: how far two texture coordinates have scrolled.
    pub uv_offset: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct EffectFlags(u16);

bitflags! {
    impl EffectFlags: u16 {
        const TRANSLUCENT = 1;
        /// It adds or takes light, so fog fades it out rather than colouring it.
        const GLOWS = 1 << 1;
        /// It has holes or is see-through, so fog cannot be laid over its whole face.
        const PIERCED = 1 << 2;
    }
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
