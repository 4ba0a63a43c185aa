//! Cutting a face into pieces that the face loop can draw.

use super::clip;
use super::corners::{self, Corner};
use super::piece::Piece;
use crate::loops;
use crate::scratch::{SLOTS, Scratch};

/// A piece is not halved to straighten fewer texels than this.
pub const FEWEST_TEXELS: u32 = 3;
/// In the corners' units: a piece that is unsafe at this size touches the eye.
pub const SHORTEST_LENGTH: u32 = 8;
/// Up to this warp, a textured face's cracks are filled by slivers and its corners stay true.
pub const SLIVER_WARP: u32 = 15;
/// A sliver is long, so it counts as this large: it has one colour only if its face always has.
pub const SLIVER_AREA: i32 = 1 << 30;

/// The byte offsets of what holds for all the pieces of a face. It lies in the spare slots of the
/// scratchpad's arrays. These two are the face's first word, and the top byte of its last.
pub(crate) const CORNERS: u32 = corners::SCREEN + Corner::END.0;
pub(crate) const BIAS: u32 = CORNERS + 4;
/// Zero if no texture would show that it is bent.
pub(crate) const WARP: u32 = CORNERS + 8;
/// All ones if it hides nothing.
pub(crate) const SORTING_SPAN: u32 = CORNERS + 12;
/// Just past the piece in hand, as the last four words of a face.
pub(crate) const FACE_END: u32 = corners::DEPTH + Corner::END.0 + 16;
/// Pieces beyond one side of this rectangle are left out.
pub(crate) const BOUNDS: u32 = corners::COLOR + Corner::END.0;
/// Not zero if the face is translucent.
pub(crate) const OVERLAP_SHOWS: u32 = BOUNDS + 8;
/// The address of its `Deferred`.
pub(crate) const ENTRY: u32 = BOUNDS + 12;

/// New corners go from `free` on. The GTE's vector must be zero, and it loses its translation.
pub(super) fn draw(scratch: &mut Scratch, piece: Piece, free: Corner) {
    // SAFETY: the piece's corners are in the scratchpad, and so is all that the loops need.
    unsafe { loops::split_piece(piece, free, scratch) }
}

/// For a piece that needs clipping, or has used up the corners.
#[cold]
pub(crate) extern "C" fn rare_piece(piece: Piece, free: Corner, scratch: &mut Scratch) {
    if free.after(4) <= Corner::END {
        return clip::draw(scratch, piece, free);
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
    let own = [0, 1, 2, 2 + usize::from(piece.is_quad())].map(Corner::nth);
    draw(scratch, Piece::new(own), Corner::nth(4));
    scratch.vertices = kept;
}
