//! How much detail a view can afford. It depends on the view alone, so a picture is the same
//! however the frames before it went.

use bytemuck::{Pod, Zeroable};

use crate::Drawables;
use crate::gather::{self, Draw, Gathered};
use crate::limits::MOST_ERROR_PIXELS;
use crate::loops::REACH_BITS;
use crate::records::mesh::{Level, Look, LookFlags, Mesh};
use crate::records::settings::Settings;
use crate::scratch::Slice;

/// As [`ViewState::warp`](crate::scratch::ViewState::warp): for a view with time to spare, and for a busy one.
const FINEST_WARP: u32 = 5;
const COARSEST_WARP: u32 = 24;
/// The warp goes from the first to the second between these loads, and between these numbers of
/// triangles drawn.
const LIGHT_LOAD: u32 = 500;
const HEAVY_LOAD: u32 = 1524;
const FEW_DRAWN: u32 = 500;
const MANY_DRAWN: u32 = 1012;
/// A scene of no more triangles than this has time to spare in every view.
const SMALL_SCENE: u32 = 2048;

/// About how many cycles a mesh takes, and each triangle of it: plain, and then more for each of these.
const MESH_CYCLES: u32 = 2400;
const TRIANGLE_CYCLES: u32 = 88;
const LIT_CYCLES: u32 = 26;
const FOGGED_CYCLES: u32 = 26;
const SKINNED_CYCLES: u32 = 10;
/// For each of the [`Level::near_faces`] of a mesh that comes within [`NEAR`] of the eye.
const NEAR_FACE_CYCLES: u32 = 500;
const NEAR: i32 = 2 << gather::UNIT_BITS;
/// Pressure is how much detail a view gives up: the error allowed, in 64ths of a pixel for each
/// metre of depth. There are this many steps of it.
const PRESSURES: usize = 13;
const PRESSURE_BITS: u32 = 6;

/// The index of the mesh's coarsest level that serves where a pixel is this large.
///
/// # Safety
/// `levels` must be those of the mesh's pack.
#[inline(always)]
pub(crate) unsafe fn level(mesh: &Mesh, levels: Slice<Level>, pixel_size: u32) -> usize {
    let core::ops::Range { start: mut index, end } = mesh.levels.range();
    // SAFETY: the caller promises it.
    while index + 1 < end && unsafe { levels.at(index + 1) }.pixel_size <= pixel_size {
        index += 1;
    }
    index
}

/// If the view would take more cycles than its budget, gives its meshes coarser levels until it does
/// not: the more so, the farther they are. Gives what its load becomes.
#[inline(always)]
pub(crate) fn give_up(
    draws: &mut [Draw],
    drawables: &Drawables,
    found: &Gathered,
    settings: &Settings,
) -> u32 {
    let (load, budget) = (found.load, settings.detail_budget);
    let dearest = TRIANGLE_CYCLES
        + (LIT_CYCLES + SKINNED_CYCLES) * u32::from(found.is_lit != 0)
        + FOGGED_CYCLES * u32::from(settings.fog.is_on());
    // The load counts only half of what crosses an edge.
    if load * 7 / 4 * dearest + draws.len() as u32 * MESH_CYCLES <= budget {
        return load;
    }
    match least_pressure(draws, drawables, budget) {
        0 => load,
        pressure => press(draws, drawables, pressure),
    }
}

/// The least that meets the budget, or else the most that there is.
#[inline(never)]
fn least_pressure(draws: &[Draw], drawables: &Drawables, budget: u32) -> u32 {
    let (mut cycles, mut savings) = (0, [0; PRESSURES]);
    for &draw in draws {
        let look = drawables.look(draw.index());
        let each = TRIANGLE_CYCLES
            + LIT_CYCLES * u32::from(look.flags.contains(LookFlags::LIT))
            + SKINNED_CYCLES * u32::from(look.flags.contains(LookFlags::SKINNED))
            + FOGGED_CYCLES * u32::from(draw.has(Draw::FOGGED));
        let end = drawables.meshes[usize::from(look.mesh)].levels.range().end;
        let [level, coarser @ ..] = &drawables.levels[draw.level()..end] else { continue };
        // A mesh that crosses the view's edge loses much to culling only if it is large for its
        // depth.
        let eighths = match draw.has(Draw::CROSSING) {
            true if 2 * draw.nearest() as u32 <= draw.depth() => 4,
            true => 7,
            false => 8,
        };
        let (each, mut triangles) = (each * eighths / 8, level.triangles);
        cycles += MESH_CYCLES + triangles * each;
        if draw.nearest() < NEAR {
            cycles += u32::from(level.near_faces) * NEAR_FACE_CYCLES;
        }
        let (growth, largest) = (growth(draw, look), look.pixel_size * MOST_ERROR_PIXELS);
        for level in coarser.iter().take_while(|level| level.pixel_size <= largest) {
            let steps = (level.pixel_size - look.pixel_size - 1).checked_div(growth);
            let Some(saving) = steps.and_then(|it| savings.get_mut(it as usize)) else { break };
            *saving += triangles.saturating_sub(level.triangles) * each;
            triangles = level.triangles;
        }
    }
    let is_over = |saving: &&u32| {
        let was_over = cycles > budget;
        cycles = cycles.saturating_sub(**saving);
        was_over
    };
    savings.iter().take_while(is_over).count() as u32
}

/// Gives the view's new load.
#[inline(never)]
fn press(draws: &mut [Draw], drawables: &Drawables, pressure: u32) -> u32 {
    let loads = draws.iter_mut().map(|draw| {
        let look = drawables.look(draw.index());
        let pixel_size = look.pixel_size + pressure * growth(*draw, look);
        let pixel_size = pixel_size.min(look.pixel_size * MOST_ERROR_PIXELS);
        let mesh = &drawables.meshes[usize::from(look.mesh)];
        // SAFETY: both are of one pack.
        draw.set_level(unsafe { level(mesh, Slice::of(drawables.levels), pixel_size) });
        draw.load(&drawables.levels[draw.level()])
    });
    loads.sum()
}

/// What each step of pressure adds to the size of pixel that a mesh's level is chosen by.
#[inline(always)]
fn growth(draw: Draw, look: &Look) -> u32 {
    /// In metres. At this depth the first step gives all that is allowed.
    const DEEPEST: u32 = (MOST_ERROR_PIXELS - 1) << PRESSURE_BITS;
    let metres = (draw.depth() >> gather::UNIT_BITS).min(DEEPEST) + 1;
    (look.pixel_size >> PRESSURE_BITS) * metres
}

/// How finely a scene's near faces are split.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Fineness {
    /// Zero for a scene so small that every view of it has time to spare, and otherwise all ones.
    can_be_busy: u32,
}

impl Fineness {
    pub(crate) fn of(drawables: &Drawables) -> Self {
        let finest = |index: usize| {
            let mesh = &drawables.meshes[usize::from(drawables.look(index).mesh)];
            drawables.levels[mesh.levels.range()].first().map_or(0, |level| level.triangles)
        };
        let triangles: u32 = (0..drawables.draws()).map(finest).sum();
        Self { can_be_busy: if triangles > SMALL_SCENE { u32::MAX } else { 0 } }
    }

    /// As [`ViewState::warp`](crate::scratch::ViewState::warp), for a view of this load.
    #[inline(always)]
    pub(crate) fn warp(self, load: u32) -> u32 {
        between::<LIGHT_LOAD, HEAVY_LOAD>(load & self.can_be_busy)
    }

    /// Pieces are triangles too, so a view with many faces `waiting` to be split has no time to spare.
    #[inline(always)]
    pub(crate) fn splitter_warp(self, warp: u32, drawn: u32, waiting: u32) -> u32 {
        warp.max(between::<FEW_DRAWN, MANY_DRAWN>((drawn + 4 * waiting) & self.can_be_busy))
    }
}

#[inline(always)]
fn between<const FROM: u32, const TO: u32>(triangles: u32) -> u32 {
    FINEST_WARP + (triangles.clamp(FROM, TO) - FROM) * (COARSEST_WARP - FINEST_WARP) / (TO - FROM)
}

/// The latest [`reach_in_edges`], which takes a root and two divisions.
#[derive(Default)]
pub(crate) struct Reach {
    of: (u32, i32),
    edges: u32,
}

impl Reach {
    #[inline(always)]
    pub(crate) fn get(&mut self, warp: u32, focal_length: i32) -> u32 {
        if self.of != (warp, focal_length) {
            *self = Self { of: (warp, focal_length), edges: reach_in_edges(warp, focal_length) };
        }
        self.edges
    }
}

/// Beyond this many times its size, no face needs splitting. It has [`REACH_BITS`] fractional bits.
#[inline(never)]
fn reach_in_edges(warp: u32, focal_length: i32) -> u32 {
    // Affine mapping errs by a face's size in pixels times the share of its depth that it spans,
    // and so by (size ÷ depth)². The half that is added allows for testing only one corner.
    let bends = ((180 * focal_length as u32 / warp) << (2 * REACH_BITS - 8)).isqrt();
    // Nearer than this, a face may be too large for the GPU.
    let overflows = ((focal_length as u32) << REACH_BITS) / 400 + (1 << REACH_BITS) / 2;
    bends.max(overflows).max(5 << (REACH_BITS - 1)) + (1 << REACH_BITS) / 2
}
