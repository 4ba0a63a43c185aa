//! Squares and strips that face the screen.

use bytemuck::{Pod, Zeroable};

/// The most packet memory that a square takes.
pub const SQUARE_BYTES: usize = 40;
/// The most packet memory that a strip takes from one point to the next.
pub const SEGMENT_BYTES: usize = 52;

/// How a square, or a point of a strip, looks.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Appearance {
    /// With [`Self::TRANSLUCENT`] above it, as the GPU's command has it.
    pub color: u32,
    /// The top left texel.
    pub uv: [u8; 2],
    /// The texture page and blend mode.
    pub page: u16,
    /// In its batch's units, up to [`Self::WIDEST`]; zero if it cannot be seen.
    pub width: u32,
}

impl Appearance {
    /// Set in `color` to blend with what is behind.
    pub const TRANSLUCENT: u32 = 2 << 24;
    /// The GTE scales a width, in a register of 15 bits, and then rounds it.
    pub const WIDEST: u32 = 32_000;
}
