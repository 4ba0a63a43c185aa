//! The corners of pieces. They fill the first half of each of the scratchpad's vertex arrays, as
//! the loops expect, and keep their place in view space in the second halves.

use core::mem::offset_of;

use bytemuck::Pod;

use crate::scratch::{SLOTS, Scratch, Vertices};

/// Where a corner lies. It is the top byte of its colour.
pub mod code {
    /// Left, above, right, below and behind: a piece is unseen if its corners share one.
    pub const OUTSIDE: u32 = 0x1F;
    /// It is nearer than the near plane.
    pub const BEHIND: u32 = 0x10;
    /// It may be beyond the GPU's reach: its pieces need cutting.
    pub const UNSAFE: u32 = 0x20;
    /// It is unsafe, and its place on the screen may be wrong too.
    pub const ASTRAY: u32 = 0x40;
}

/// A corner's position has this many more fractional bits than view space.
pub const FINE_BITS: i32 = 8;
/// The byte offset of the corners' places on the screen. Each array here is half of a vertex array.
pub(crate) const SCREEN: u32 = offset_of!(Vertices, screen) as u32;
pub(crate) const DEPTH: u32 = offset_of!(Vertices, depth) as u32;
/// The byte offset of their colours.
pub(crate) const COLOR: u32 = offset_of!(Vertices, colors) as u32;
/// The byte offset of their X in view space.
pub(crate) const X: u32 = SCREEN + 2 * SLOTS as u32;
/// The byte offset of their Y in view space.
pub(crate) const Y: u32 = DEPTH + 2 * SLOTS as u32;
/// The byte offset of their Z in view space.
pub(crate) const Z: u32 = COLOR + 2 * SLOTS as u32;
/// The byte offset of their texture coordinates, which share a word with the depth.
pub(crate) const UV: u32 = DEPTH + 2;
pub(crate) const CODE: u32 = COLOR + 3;

/// An index times four, as faces hold them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct Corner(pub u32);

impl Corner {
    /// The four slots from here on are spare.
    pub(crate) const END: Self = Self::nth(SLOTS / 2 - 4);

    /// The corner in slot `index`.
    pub(crate) const fn nth(index: usize) -> Self {
        Self(4 * index as u32)
    }

    /// The corner `count` slots on.
    pub(crate) const fn after(self, count: u32) -> Self {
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
