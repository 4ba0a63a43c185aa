//! Cutting a face into pieces that the loops can draw.

use core::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use greybox_hal::gte::command;

use super::clip;
use super::corners::{self, Corner, FINE_BITS, SPARE};
use super::piece::Piece;
use crate::loops::{MOST_FACE_BYTES, assemble};
use crate::scratch::{SLOTS, Scratch, code};
use crate::vertices::Bounds;

/// About how many pixels affine mapping may misplace the middle of a piece; `split.s` has it as shifts.
pub const WARP_PIXELS: u32 = 6;

/// What holds for all the pieces of a face. It lies in the spare slots of `screen`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Splitting {
    /// The loops for a triangle and for a quad.
    pub loops: [u32; 2],
    /// Zero if no texture would show that it is bent.
    pub bend: u32,
    /// As [`FaceState::sorting_span`](crate::scratch::FaceState::sorting_span).
    pub sorting_span: u32,
}

/// Byte offsets of the spare slots of three arrays.
const SPLITTING: u32 = corners::SCREEN + Corner::END.0;
const FACE: u32 = corners::DEPTH + Corner::END.0;
const START: u32 = corners::COLOR + Corner::END.0;
const _: () = assert!(size_of::<Splitting>() <= 4 * (SPARE.end - SPARE.start));

assemble! {
    ["split.s"], rare_piece = sym rare_piece;
    RTPS = command::RTPS,
    NCLIP = command::NCLIP,
    OUTSIDE = code::OUTSIDE,
    UNSAFE = code::UNSAFE,
    BEHIND = code::BEHIND,
    UNSAFE_BIT = code::UNSAFE.ilog2(),
    BEHIND_BIT = code::BEHIND.ilog2(),
    SAFE_LEAST = Bounds::SAFE.least,
    SAFE_MOST = Bounds::SAFE.most,
    FINE_BITS = FINE_BITS,
    MOST_FACE_BYTES = MOST_FACE_BYTES,
    SMALLEST_PIXELS = 16,
    FEWEST_TEXELS = 3,
    // In the corners' units: a piece that is unsafe at this size touches the eye.
    SHORTEST_LENGTH = 8,
    // With less packet memory left than this, faces are drawn whole rather than dropped.
    RESERVE_BYTES = 4 * 1024,
    LAST_FREE = Corner::END.0 - Corner::nth(2).0,
    SCREEN = corners::SCREEN,
    DEPTH = corners::DEPTH,
    COLORS = corners::COLOR,
    CODE = corners::CODE,
    X = corners::X,
    Y = corners::Y,
    Z = corners::Z,
    SPLIT_LOOPS = SPLITTING + offset_of!(Splitting, loops) as u32,
    SPLIT_BEND = SPLITTING + offset_of!(Splitting, bend) as u32,
    SPLIT_SORTING_SPAN = SPLITTING + offset_of!(Splitting, sorting_span) as u32,
    SPLIT_FACE = FACE,
    SPLIT_FREE = START,
    SPLIT_LEAST = START + 4,
    SPLIT_MOST = START + 8,
    PACKETS = offset_of!(Scratch, faces.packets),
    TRANSLUCENT = offset_of!(Scratch, faces.translucent),
    FACE_BYTES = offset_of!(Scratch, faces.face_bytes),
    PACKETS_END = offset_of!(Scratch, draw.packets_end),
    DRAWN = offset_of!(Scratch, draw.drawn),
    FINE_NEAR = offset_of!(Scratch, draw.fine_near),
    FOG_START = offset_of!(Scratch, mesh.fog_start),
    FOG_SLOPE = offset_of!(Scratch, mesh.fog_slope),
}

unsafe extern "C" {
    fn split_piece(corners: u32, uv01: u32, scratch: &mut Scratch, uv23: u32) -> bool;
    pub fn settle_corner(from: Corner, to: Corner, scratch: &mut Scratch, new: Corner);
}

impl Scratch {
    /// Pieces beyond one side of `bounds` are left out.
    #[inline(always)]
    pub(super) fn start_splitting(&mut self, bounds: Bounds) {
        self.write(START, Corner::nth(1), bounds);
    }

    #[inline(always)]
    pub(super) fn set_splitting(&mut self, splitting: Splitting) {
        self.write(SPLITTING, Corner::nth(0), splitting);
    }
}

/// Whether there was packet memory for all of it. The GTE's vector must be zero, and it loses its
/// translation.
#[inline(always)]
pub fn draw(scratch: &mut Scratch, piece: Piece) -> bool {
    scratch.write(START, Corner::nth(0), piece.free.0);
    // SAFETY: the piece's corners are in the scratchpad, and so is all that the loops need.
    unsafe { split_piece(piece.corners, piece.uvs[0], scratch, piece.uvs[1]) }
}

/// For a piece that needs clipping, or has used up the corners.
#[cold]
extern "C" fn rare_piece(corners: u32, uv01: u32, scratch: &mut Scratch, uv23: u32) -> bool {
    let piece =
        Piece { corners, uvs: [uv01, uv23], free: Corner(scratch.read(START, Corner::nth(0))) };
    if piece.free.after(4) <= Corner::END {
        return clip::draw(scratch, piece);
    }
    // It goes on from its own four corners alone.
    let kept = scratch.vertices;
    let from: &[[u32; SLOTS / 2]; 6] = bytemuck::cast_ref(&kept);
    let to: &mut [[u32; SLOTS / 2]; 6] = bytemuck::cast_mut(&mut scratch.vertices);
    for (to, from) in to.iter_mut().zip(from) {
        for (to, corner) in to.iter_mut().zip(piece.corners()) {
            *to = from[corner.0 as usize / 4];
        }
    }
    let is_drawn = draw(scratch, Piece::whole(piece.is_quad(), piece.uvs));
    scratch.vertices = kept;
    is_drawn
}
