//! The corners of pieces. They fill the first half of each of the scratchpad's vertex arrays, as
//! the loops expect, and keep their place in view space in the second halves.

use core::mem::offset_of;
use core::ops::Range;

use bytemuck::Pod;
use greybox_hal::gte::{self, command, data};

use super::piece::Piece;
use crate::scratch::{Depth, SLOTS, Scratch, Vertices, code};
use crate::vertices::Bounds;

/// A corner's position has this many more fractional bits than view space.
pub const FINE_BITS: i32 = 8;
/// The slots that no corner takes.
pub const SPARE: Range<usize> = SLOTS / 2 - 4..SLOTS / 2;
/// Byte offsets of the six half arrays.
const SCREEN: u32 = offset_of!(Vertices, screen) as u32;
const DEPTH: u32 = offset_of!(Vertices, depth) as u32;
const COLOR: u32 = offset_of!(Vertices, colors) as u32;
const X: u32 = SCREEN + 2 * SLOTS as u32;
const Y: u32 = DEPTH + 2 * SLOTS as u32;
const Z: u32 = COLOR + 2 * SLOTS as u32;
const CODE: u32 = COLOR + 3;

/// An index times four, as faces hold them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Corner(pub u32);

impl Corner {
    pub const END: Self = Self::nth(SPARE.start);

    pub const fn nth(index: usize) -> Self {
        Self(4 * index as u32)
    }

    pub const fn after(self, count: u32) -> Self {
        Self(self.0 + 4 * count)
    }
}

impl Scratch {
    #[inline(always)]
    fn read<T: Pod>(&self, array: u32, corner: Corner) -> T {
        // SAFETY: corners are made only before `Corner::END`, and arrays hold their own kind.
        unsafe { (&raw const self.vertices).byte_add((array + corner.0) as usize).cast::<T>().read() }
    }

    #[inline(always)]
    fn write<T: Pod>(&mut self, array: u32, corner: Corner, value: T) {
        // SAFETY: as for `read`.
        unsafe { (&raw mut self.vertices).byte_add((array + corner.0) as usize).cast::<T>().write(value) }
    }

    #[inline(always)]
    pub(super) fn position(&self, corner: Corner) -> [i32; 3] {
        [self.read(X, corner), self.read(Y, corner), self.read(Z, corner)]
    }

    #[inline(always)]
    pub(super) fn screen(&self, corner: Corner) -> u32 {
        self.read(SCREEN, corner)
    }

    /// The top byte is not part of it.
    #[inline(always)]
    pub(super) fn color(&self, corner: Corner) -> u32 {
        self.read(COLOR, corner)
    }

    #[inline(always)]
    pub(super) fn code(&self, corner: Corner) -> u32 {
        self.read::<u8>(CODE, corner).into()
    }

    /// For a corner between two safe ones, which rounding must not make unsafe.
    pub(super) fn trust(&mut self, corner: Corner) {
        self.write(CODE, corner, (self.code(corner) & !code::UNSAFE) as u8);
    }

    /// The [`code`] bits that any of the corners has, and that all have.
    #[inline(always)]
    pub(super) fn codes(&self, piece: Piece) -> (u32, u32) {
        let [a, b, c, d] = piece.corners();
        let [a, b, c, d] = [self.code(a), self.code(b), self.code(c), self.code(d)];
        (a | b | c | d, a & b & c & d)
    }

    #[inline(always)]
    pub(super) fn set_corner(&mut self, it: Corner, [x, y, z]: [i32; 3], color: u32) {
        self.write(X, it, x);
        self.write(Y, it, y);
        self.write(Z, it, z);
        self.write(COLOR, it, color);
        let z = (z >> FINE_BITS).max(0);
        let fog = if z > self.draw.fog_start { self.draw.fog_at(z) } else { 0 };
        self.write(DEPTH, it, Depth { z: z as u16, fog: fog as u16 });
    }

    /// Gives a corner its place on the screen, and its code. The sides are the whole screen's: the
    /// GTE pulls points beside the eye towards the centre, which a narrower window could not trust.
    #[inline(always)]
    pub(super) fn show_corner(&mut self, it: Corner, screen: u32, z: i32) {
        let mut bits = 0;
        if !Bounds::SCREEN.holds(screen) {
            bits = Bounds::SCREEN.sides(screen);
            bits |= if Bounds::SAFE.holds(screen) { 0 } else { code::UNSAFE };
        }
        if z < self.draw.fine_near {
            bits |= code::BEHIND | if z <= 0 { code::UNSAFE } else { 0 };
        }
        self.write(SCREEN, it, screen);
        self.write(CODE, it, bits as u8);
    }

    /// Makes a corner on a piece's edge, which runs clockwise round it.
    #[inline(always)]
    pub(super) fn add_on_edge(&mut self, new: Corner, [from, to]: [Corner; 2], position: [i32; 3], color: u32) {
        start_projecting(position);
        self.set_corner(new, position, color);
        let ends = self.code(from) | self.code(to);
        let screen = gte::read::<{ data::SXY2 }>();
        self.show_corner(new, screen, position[2]);
        // Where two translucent faces overlap, it shows as much as a crack would.
        if ends & code::UNSAFE == 0 && self.faces.translucent == 0 {
            let (from, to) = (self.screen(from), self.screen(to));
            let area = gte::signed_area(from, to, screen);
            if area > 0 {
                self.write(SCREEN, new, pushed_out(screen, [from, to], area));
            }
        }
    }
}

/// The face beyond an edge may be drawn whole, so a point that rounding has put inside the edge
/// would open a crack. This moves it the pixel or two that gets it onto the edge or past it.
#[inline(always)]
fn pushed_out(point: u32, [from, to]: [u32; 2], mut area: i32) -> u32 {
    let (mut x, mut y) = unpack(point);
    let (across, down) = (unpack(to).0 - unpack(from).0, unpack(to).1 - unpack(from).1);
    let (step_x, step_y, gain) = match across.abs() >= down.abs() {
        true => (0, -(across >> 31 | 1), across.abs()),
        false => (down >> 31 | 1, 0, down.abs()),
    };
    while area > 0 {
        (x, y, area) = (x + step_x, y + step_y, area - gain);
    }
    gte::pair(x, y)
}

#[inline(always)]
pub fn unpack(screen: u32) -> (i32, i32) {
    (i32::from(screen as i16), screen as i32 >> 16)
}

/// Projects a point however near it is, by scaling it to a size that the GTE can divide. The
/// point goes in as the translation, which leaves the matrix be; the vector must be zero.
#[inline(always)]
pub fn start_projecting([x, y, z]: [i32; 3]) {
    let up = gte::leading_zeros((x ^ x >> 31) | (y ^ y >> 31) | (z ^ z >> 31)) - 3;
    gte::set_translation([(x << up) >> 16, (y << up) >> 16, (z << up) >> 16]);
    gte::run::<{ command::RTPS }>();
}
