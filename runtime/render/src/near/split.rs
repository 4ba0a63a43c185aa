//! Cutting a face into pieces that the face loop can draw.

use bytemuck::{Pod, Zeroable};

use super::clip;
use super::corners::{self, Corner, SPARE};
use super::piece::Piece;
use crate::loops;
use crate::scratch::{SLOTS, Scratch};
use crate::screen::Bounds;

/// A piece is not halved to straighten fewer texels than this.
pub const FEWEST_TEXELS: u32 = 3;
/// In the corners' units: a piece that is unsafe at this size touches the eye.
pub const SHORTEST_LENGTH: u32 = 8;

/// What holds for all the pieces of a face.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Splitting {
    /// The face's first word, for its flags.
    pub corners: u32,
    /// The top byte of its last.
    pub bias: u32,
    /// As [`ViewState::warp`](crate::scratch::ViewState::warp); zero if no texture would show it.
    pub warp: u32,
    /// Four times [`MeshState::sorting_span`](crate::scratch::MeshState::sorting_span), if the
    /// face hides things.
    pub sorting_span: u32,
}

/// The byte offsets of what lies in the spare slots of the scratchpad's arrays.
pub const SPLITTING: u32 = corners::SCREEN + Corner::END.0;
/// The piece in hand, as the words of a face after its first.
pub const TEXELS: u32 = corners::DEPTH + Corner::END.0;
pub const FREE: u32 = corners::COLOR + Corner::END.0;
/// Pieces beyond one side of these are left out.
pub const BOUNDS: u32 = FREE + 4;
/// Not zero if the face is translucent.
pub const OVERLAP_SHOWS: u32 = BOUNDS + size_of::<Bounds>() as u32;
const _: () = assert!(size_of::<Splitting>() <= 4 * (SPARE.end - SPARE.start));

impl Scratch {
    #[inline(always)]
    pub(super) fn set_spare<T: Pod>(&mut self, offset: u32, value: T) {
        self.write(offset, Corner::nth(0), value);
    }
}

/// The GTE's vector must be zero, and it loses its translation.
#[inline(always)]
pub fn draw(scratch: &mut Scratch, piece: Piece) {
    scratch.set_spare(FREE, piece.free.0);
    // SAFETY: the piece's corners are in the scratchpad, and so is all that the loops need.
    unsafe { loops::split_piece(piece.corners, piece.uvs[0], scratch, piece.uvs[1]) }
}

/// For a piece that needs clipping, or has used up the corners.
#[cold]
pub extern "C" fn rare_piece(corners: u32, uv01: u32, scratch: &mut Scratch, uv23: u32) {
    let piece =
        Piece { corners, uvs: [uv01, uv23], free: Corner(scratch.read(FREE, Corner::nth(0))) };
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
    draw(scratch, Piece::whole(piece.is_quad(), piece.uvs));
    scratch.vertices = kept;
}
