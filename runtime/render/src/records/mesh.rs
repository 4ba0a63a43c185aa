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
    /// From the mesh's origin.
    pub center: [i16; 3],
    /// No vertex is farther from the centre.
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
    /// How many cells lie one after another from there.
    pub cell_count: u16,
    /// About how many of its faces are long enough, and near enough, to be split for a camera at it.
    pub near_faces: u16,
    /// In all its cells, with a quad as two.
    pub triangles: u32,
    /// The level is used once a pixel spans this many 65,536ths of the mesh's metre.
    pub pixel_size: u32,
}

/// A mesh and how it is coloured.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Look {
    /// An index into `meshes`.
    pub mesh: u16,
    /// How it is lit, fogged and placed.
    pub flags: LookFlags,
    /// Offset of an [`Rgb`] for every shade: its colour or, if `LIT` and `GLOW`, baked light.
    pub colors: u32,
    /// Darkens or brightens every colour.
    pub tint: Tint,
    /// Kept by the renderer: the part of the screen that it was last seen through.
    pub sight: Sight,
    /// Kept by the renderer: as [`Level::pixel_size`], where the mesh was nearest when last seen.
    pub pixel_size: u32,
}

/// Ten bits for each of red, green and blue. Up to 255, a channel multiplies a mesh's colours. From
/// there to 510 it takes them towards the brightest that they can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Tint(u32);

impl Tint {
    /// Changes nothing.
    pub const NONE: Self = Self::new([255; 3]);

    /// Each channel is at most 510.
    pub const fn new([red, green, blue]: [u32; 3]) -> Self {
        Self(red | green << 10 | blue << 20)
    }

    #[inline(always)]
    fn channels(self) -> [u32; 3] {
        [self.0 & 0x3FF, self.0 >> 10 & 0x3FF, self.0 >> 20]
    }

    /// What it multiplies the colours by.
    #[inline(never)]
    pub fn dimming(self) -> Rgb {
        Rgb::new(self.channels().map(|it| it.min(255) as u8))
    }

    /// Whether any channel is over 255.
    #[inline(always)]
    pub fn brightens(self) -> bool {
        self.0 & Self::new([256; 3]).0 != 0
    }

    /// What it leaves of each channel's distance from the brightest, in 4,096ths.
    pub fn headroom(self) -> [u32; 3] {
        self.channels().map(|it| (510 - it.max(255)) * 4096 / 255)
    }
}

/// How a mesh is lit, fogged and placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct LookFlags(u16);

bitflags! {
    impl LookFlags: u16 {
        /// The GTE lights it from its normals.
        const LIT = 1;
        /// Baked light, in which 128 is one, adds to the ambient light.
        const GLOW = 1 << 1;
        /// The scene's fog affects it.
        const FOG = 1 << 2;
        /// It turns about the vertical to face the camera.
        const UPRIGHT = 1 << 3;
        /// It lies parallel to the screen.
        const FACING = 1 << 4;
        /// Its object's animator poses it.
        const SKINNED = 1 << 5;
        /// It has the world's axes and scale, as merged geometry has.
        const ALIGNED = 1 << 6;
        /// It is `SKINNED`, and its object's shape keys move it too.
        const MORPHED = 1 << 7;
    }
}

/// A bounding sphere in the world.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Sphere {
    /// In metres, like the radius.
    pub center: Vec3,
    /// Nothing that it bounds is farther from the centre.
    pub radius: Fixed,
}

/// Static geometry in its place: one object's mesh, or a chunk merged from many.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// What is drawn there.
    pub look: Look,
    /// Of the mesh's origin, in the world.
    pub position: Vec3,
    /// The same along every axis.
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
    /// The dome's mesh.
    pub look: Look,
    /// The colour at eye level.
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
    /// Around every instance at or below this node.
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
    /// What is drawn.
    pub look: Look,
    /// Gives it its place, and hides it when inactive.
    pub object: ObjectId,
    /// On the last of an object's renderers, which are adjacent.
    pub is_last: Switch,
    /// The reciprocal of the scale that is already in the mesh.
    pub unscale: Vec3,
    /// How far the mesh reaches from the object, before scaling.
    pub radius: Fixed,
    /// The rooms that it is drawn from.
    pub residence: Residence,
}

/// A dark disc on the floor below an object.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct BlobShadow {
    /// The disc's mesh.
    pub look: Look,
    /// What casts it.
    pub object: ObjectId,
    /// The component's own switch.
    pub enabled: Switch,
    /// Of the disc, in metres.
    pub radius: Fixed,
    /// The rooms that it is drawn from.
    pub residence: Residence,
    /// Where the disc was last laid.
    pub pose: Pose,
    /// Kept so that an object that stands still needs no new search.
    pub floor: FloorSearch,
}
