//! A part of a face.

use super::corners::Corner;

/// A byte for each corner, in the GPU's order. A triangle's fourth repeats its third.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Piece(u32);

impl Piece {
    pub(crate) fn new([a, b, c, d]: [Corner; 4]) -> Self {
        Self(a.0 | b.0 << 8 | c.0 << 16 | d.0 << 24)
    }

    pub(crate) fn corners(self) -> [Corner; 4] {
        self.0.to_le_bytes().map(|byte| Corner(byte.into()))
    }

    pub(crate) fn is_quad(self) -> bool {
        let [_, _, c, d] = self.corners();
        c != d
    }
}
