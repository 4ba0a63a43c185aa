//! A part of a face.

use super::corners::Corner;

/// Its corners are bytes, in the GPU's order. A triangle's fourth corner repeats
/// its third.
#[derive(Clone, Copy)]
pub struct Piece {
    pub corners: u32,
    /// Two corners to a word.
    pub uvs: [u32; 2],
    /// Where corners may be made for its own pieces.
    pub free: Corner,
}

impl Piece {
    #[inline(always)]
    pub fn new([a, b, c, d]: [Corner; 4], uvs: [u32; 4], free: Corner) -> Self {
        let corners = a.0 | b.0 << 8 | c.0 << 16 | d.0 << 24;
        Self { corners, uvs: [uvs[0] | uvs[1] << 16, uvs[2] | uvs[3] << 16], free }
    }

    /// Made of the first corners in the scratchpad.
    #[inline(always)]
    pub fn whole(is_quad: bool, uvs: [u32; 2]) -> Self {
        let corners = if is_quad { 0x0C08_0400 } else { 0x0808_0400 };
        Self { corners, uvs, free: Corner::nth(4) }
    }

    #[inline(always)]
    pub fn corners(self) -> [Corner; 4] {
        let word = self.corners;
        [
            Corner(word & 0xFF),
            Corner(word >> 8 & 0xFF),
            Corner(word >> 16 & 0xFF),
            Corner(word >> 24),
        ]
    }

    #[inline(always)]
    pub fn uvs(self) -> [u32; 4] {
        let [first, second] = self.uvs;
        [first & 0xFFFF, first >> 16, second & 0xFFFF, second >> 16]
    }

    #[inline(always)]
    pub fn is_quad(self) -> bool {
        (self.corners ^ self.corners << 8) >> 24 != 0
    }
}
