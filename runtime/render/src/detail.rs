//! How much detail a view can afford. It depends on the view alone, so a picture is the same
//! however the frames before it went.

use greybox_pack::mesh::Level;

use crate::loops::REACH_BITS;
use crate::scratch::ViewState;

/// As [`ViewState::warp`]: for a view with time to spare, and for a busy one.
const FINEST_WARP: u32 = 5;
const COARSEST_WARP: u32 = 24;
/// Between these loads, and between these numbers of triangles drawn, one gives way to the other.
const LIGHT_LOAD: u32 = 1000;
const HEAVY_LOAD: u32 = 2024;
const FEW_DRAWN: u32 = 500;
const MANY_DRAWN: u32 = 1012;

/// A view of twice its budget lets a level err by one more pixel for each this many metres away.
const METRES_A_PIXEL: u32 = 6;
/// In 256ths of a pixel: beyond this, a change of level would be seen as a jump.
const MOST_ERROR: u32 = 5 << 8;

/// The coarsest level that serves where a pixel is this large.
#[inline(always)]
pub fn level(levels: &[Level], pixel_size: u32) -> Option<&Level> {
    levels.iter().rfind(|level| level.pixel_size <= pixel_size).or(levels.first())
}

/// How hard a view of `load` triangles presses on its budget, in 256ths of a pixel for each metre.
pub fn pressure(load: u32, budget: u32) -> u32 {
    match load.checked_sub(budget) {
        Some(excess) => (excess.min(4 * budget) << 8) / (budget * METRES_A_PIXEL),
        None => 0,
    }
}

/// The size of pixel to choose a level by, for a mesh whose depth is in 16ths of a metre.
#[inline(always)]
pub fn pressed(pixel_size: u32, depth: u32, pressure: u32) -> u32 {
    let error = ((1 << 8) + ((pressure * depth) >> 4)).min(MOST_ERROR);
    (pixel_size >> 4).saturating_mul(error) >> 4
}

pub fn warp(load: u32) -> u32 {
    between::<LIGHT_LOAD, HEAVY_LOAD>(load)
}

/// Pieces are triangles too, so a view that splits many faces stops being one with time to spare.
#[inline(always)]
pub fn warp_left(view: &ViewState) -> u32 {
    view.warp.max(between::<FEW_DRAWN, MANY_DRAWN>(view.drawn))
}

#[inline(always)]
fn between<const FROM: u32, const TO: u32>(triangles: u32) -> u32 {
    FINEST_WARP + (triangles.clamp(FROM, TO) - FROM) * (COARSEST_WARP - FINEST_WARP) / (TO - FROM)
}

/// Beyond this many times its size, no face needs splitting. It has [`REACH_BITS`] fractional bits.
pub fn reach_in_edges(warp: u32, focal_length: i32) -> u32 {
    // A face errs by its pixels times the share of its depth that it spans: by the square of its
    // size over its depth. The half is for the corner that is tested.
    let bends = ((180 * focal_length as u32 / warp) << (2 * REACH_BITS - 8)).isqrt();
    // Nearer than this, a face may be too large for the GPU.
    let overflows = ((focal_length as u32) << REACH_BITS) / 400 + (1 << REACH_BITS) / 2;
    bends.max(overflows).max(5 << (REACH_BITS - 1)) + (1 << REACH_BITS) / 2
}
