//! What the renderer keeps in the scratchpad: one cluster's vertices, and the state that the
//! loops read for every face.

use bytemuck::{Pod, Zeroable};
use greybox_pack::math::Rgb;
use greybox_pack::mesh::LookFlags;

use crate::frustum::Frustum;
use crate::order::DEPTH_BITS;

pub const SLOTS: usize = 64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Scratch {
    pub vertices: Vertices,
    pub faces: FaceState,
    pub draw: DrawState,
    pub mesh: MeshState,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertices {
    /// By position.
    pub screen: [u32; SLOTS],
    /// By position.
    pub depth: [Depth; SLOTS],
    /// By shade. The top byte belongs to the position of that index: its [`code`].
    pub colors: [[u8; 4]; SLOTS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Depth {
    pub z: u16,
    /// In 4,096ths, in steps of 16 up to 4,080.
    pub fog: u16,
}

/// Where a position lies, for clusters that are not wholly in view.
pub mod code {
    /// Left, above, right, below and behind: a face is unseen if its corners share one.
    pub const OUTSIDE: u32 = 0x1F;
    pub const BEHIND: u32 = 0x10;
    /// Its place on the screen is wrong or beyond the GPU's reach: its faces need cutting.
    pub const UNSAFE: u32 = 0x20;
}

/// The face loops' arguments. Addresses are 24-bit, as the GPU's lists hold them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FaceState {
    /// The first free packet byte.
    pub packets: u32,
    /// Where the cluster's colours are: in the scratchpad, or in the pack as they were baked.
    pub shades: u32,
    /// The ordering table, for a quick loop already shifted by the bias.
    pub table: u32,
    /// From four times a depth to a slot.
    pub depth_shift: u32,
    /// In the top half.
    pub palette: u32,
    /// In the top half.
    pub page: u32,
    /// The fog's colour at each of its 256 strengths.
    pub haze: u32,
    /// A quad whose first triangle has less signed area than this is wholly turned away.
    pub sure_area: i32,

    // Only the careful loops read the rest.
    /// The code bits that any position has; zero if they were not worked out.
    pub code_mask: u32,
    /// All ones for a mirrored mesh, whose fronts run anticlockwise.
    pub flip: i32,
    /// All ones to sort by the farthest corner.
    pub backing: u32,
    /// Four times the depth within which a face's farthest corner matters.
    pub reach: u32,
    /// A face is split if twice this, times the depth from its middle to its farthest corner, is
    /// more than its depth squared.
    pub bend: u32,
    /// It is split too if four times that depth is more than this, and than a quarter of its own.
    pub sorting_span: u32,
    pub bias: i32,
    pub last_slot: u32,
    /// Joins the command byte.
    pub translucent: u32,
    /// 4 if each face is wrapped in `prefix` and `suffix`, else 0.
    pub wrap_bytes: u32,
    pub prefix: u32,
    pub suffix: u32,
    /// Added to both texture coordinates in a word.
    pub uv_offset: u32,
    /// In the top half.
    pub silhouette: u32,
    /// Where to list the next face that needs clipping or splitting.
    pub deferred: u32,
    /// The size of a face, for drawing one at a time.
    pub face_bytes: u32,
    /// The registers that a loop must keep.
    pub saved: [u32; 8],
}

/// What holds for the whole frame, and what is passed from step to step.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct DrawState {
    /// Through the mesh's window.
    pub frustum: Frustum,
    /// From mesh units to view units, with 15 fractional bits.
    pub magnification: i32,
    /// The depth of the near plane, in the units of the corners of pieces.
    pub fine_near: i32,
    pub fog_color: Rgb,
    pub dither: u32,
    pub geometry: u32,
    pub effects: u32,
    pub table: u32,
    pub packets_end: u32,
    pub first_deferred: u32,
    /// The cluster's positions.
    pub triples: u32,
    pub pending: u32,
    pub submitted: u32,
    pub drawn: u32,
}

/// What holds for all the clusters of one mesh. Lengths are in its view units.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MeshState {
    /// From four times a depth to the ordering table's units.
    pub depth_shift: u32,
    pub offset: [i32; 3],
    /// The depth from which the GTE's projection is good to a pixel.
    pub safe_depth: i32,
    /// `i32::MAX` if there is no fog.
    pub fog_start: i32,
    /// Fog for each unit of depth, in 2²⁴ths.
    pub fog_slope: i32,
    pub flags: u32,
    pub lit_shades: u32,
    pub colors: u32,
}

impl MeshState {
    /// View space has 2 to the power of this many units to the metre.
    #[inline(always)]
    pub fn unit_bits(&self) -> i32 {
        self.depth_shift as i32 + DEPTH_BITS - 2
    }

    #[inline(always)]
    pub fn flags(&self) -> LookFlags {
        LookFlags::from_bits_retain(self.flags as u16)
    }

    /// As [`Depth::fog`].
    #[inline(always)]
    pub fn fog_at(&self, z: i32) -> u16 {
        if z <= self.fog_start {
            0
        } else {
            ((((z - self.fog_start) * self.fog_slope) >> 16).min(255) << 4) as u16
        }
    }

    /// Word by word, where the compiler would call `memcpy`.
    #[inline(always)]
    pub fn copy_to(&self, other: &mut Self) {
        let from: &[u32; size_of::<Self>() / 4] = bytemuck::cast_ref(self);
        for (to, from) in
            bytemuck::cast_mut::<_, [u32; size_of::<Self>() / 4]>(other).iter_mut().zip(from)
        {
            *to = read_now(from);
        }
    }
}

/// A load that stays where it is written. The compiler would otherwise take one out of a loop and
/// keep it on the stack, which is seven times slower than the scratchpad.
#[inline(always)]
pub fn read_now<T: Copy>(place: &T) -> T {
    // SAFETY: it is a reference.
    unsafe { core::ptr::read_volatile(place) }
}
