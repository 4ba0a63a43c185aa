//! The corners of pieces. They fill the first half of each of the scratchpad's vertex arrays, as
//! the loops expect, and keep their place in view space in the second halves.

use core::mem::offset_of;

use bytemuck::Pod;

use crate::scratch::{SLOTS, Scratch, Vertices};

/// Where a corner lies. It is the top byte of its colour.
pub mod code {
    /// Left, above, right, below and behind: a piece is unseen if its corners share one.
    pub const OUTSIDE: u32 = 0x1F;
    pub const BEHIND: u32 = 0x10;
    /// It may be beyond the GPU's reach: its pieces need cutting.
    pub const UNSAFE: u32 = 0x20;
    /// It is unsafe, and its place on the screen may be wrong too.
    pub const ASTRAY: u32 = 0x40;
}

/// A corner's position has this many more fractional bits than view space.
pub const FINE_BITS: i32 = 8;
/// Byte offsets of the six half arrays.
pub const SCREEN: u32 = offset_of!(Vertices, screen) as u32;
pub(crate) const DEPTH: u32 = offset_of!(Vertices, depth) as u32;
pub const COLOR: u32 = offset_of!(Vertices, colors) as u32;
pub const X: u32 = SCREEN + 2 * SLOTS as u32;
pub const Y: u32 = DEPTH + 2 * SLOTS as u32;
pub const Z: u32 = COLOR + 2 * SLOTS as u32;
/// Above the depth.
pub const UV: u32 = DEPTH + 2;
pub(crate) const CODE: u32 = COLOR + 3;

/// An index times four, as faces hold them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Corner(pub u32);

impl Corner {
    /// The four slots from here on are spare.
    pub const END: Self = Self::nth(SLOTS / 2 - 4);

    pub const fn nth(index: usize) -> Self {
        Self(4 * index as u32)
    }

    pub const fn after(self, count: u32) -> Self {
        Self(self.0 + 4 * count)
    }
}

impl Scratch {
    #[inline(always)]
    pub(super) fn read<T: Pod>(&self, array: u32, corner: Corner) -> T {
        // SAFETY: corners are made only before `Corner::END`, and arrays hold their own kind.
        unsafe {
            (&raw const self.vertices).byte_add((array + corner.0) as usize).cast::<T>().read()
        }
    }

    #[inline(always)]
    pub(super) fn write<T: Pod>(&mut self, array: u32, corner: Corner, value: T) {
        // SAFETY: as for `read`.
        unsafe {
            (&raw mut self.vertices).byte_add((array + corner.0) as usize).cast::<T>().write(value)
        }
    }

    #[inline(always)]
    pub(super) fn position(&self, corner: Corner) -> [i32; 3] {
        [self.read(X, corner), self.read(Y, corner), self.read(Z, corner)]
    }

    #[inline(always)]
    pub(super) fn code(&self, corner: Corner) -> u32 {
        self.read::<u8>(CODE, corner).into()
    }
}
