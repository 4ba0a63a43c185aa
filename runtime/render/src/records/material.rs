//! What a batch of faces needs besides the palette and page that each face has.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_pack::Fixed;

/// How faces are blended and fogged, and how their texture moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Material {
    /// The loops read this part.
    pub state: MaterialState,
    /// They choose the code that draws its faces.
    pub flags: MaterialFlags,
    /// The blend mode of a translucent face that has no texture page of its own.
    pub page: u16,
    /// A palette that turns every solid texel grey, to lay fog on the texture's shape alone. It
    /// is in the top half, as the GPU takes it.
    pub silhouette: u32,
    /// The texture window's size in texels; zero for none.
    pub window_size: [u16; 2],
    /// The top left texel of the window, or of a flip-book's first frame, in its texture page.
    pub window_origin: [u8; 2],
    /// Cells in a row of the flip-book.
    pub columns: u8,
    /// How many pictures the flip-book has.
    pub frames: u8,
    /// How fast the flip-book plays.
    pub frames_per_second: Fixed,
    /// Texels a second.
    pub scroll: [Fixed; 2],
}

/// What sort of faces a material has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct MaterialFlags(u16);

bitflags! {
    impl MaterialFlags: u16 {
        /// Its faces have texels.
        const TEXTURED = 1;
        /// Its faces are blended with what is behind them.
        const TRANSLUCENT = 1 << 1;
        /// It adds or takes light, so fog fades it out rather than colouring it.
        const GLOWS = 1 << 2;
        /// It has holes or is see-through, so fog cannot be laid over its whole face.
        const PIERCED = 1 << 3;
    }
}

/// What the renderer works out from the rest of a material, the fog and the time. Zero in a
/// fresh pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct MaterialState {
    /// The code that takes each face, out of fog and in it.
    pub entries: [u32; 2],
    /// The code that writes the packet, where the entry does something else first.
    pub writers: [u32; 2],
    /// What fog fades a face's colours to, as the GTE takes it.
    pub far_color: [i32; 3],
    /// The GPU's command before each face, or zero.
    pub prefix: u32,
    /// The GPU's command after each face, or zero.
    pub suffix: u32,
    /// Joins each face's command byte.
    pub translucent: u32,
    /// How far two texture coordinates have scrolled.
    pub uv_offset: u32,
}
