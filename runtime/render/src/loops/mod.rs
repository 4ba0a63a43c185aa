//! The inner loops, in assembly. Console tests compare each with plain Rust that does the same.

use core::arch::global_asm;
use core::mem::offset_of;

use greybox_hal::gte::command;
use greybox_pack::mesh::{BatchFlags, LitShade, Triple};

use crate::order;
use crate::material::{BLEND_ADD, BLEND_MASK};
use crate::scratch::{Scratch, code};

/// The most that one face writes: two textured quads with their tags, and a wrapping.
pub const MOST_FACE_BYTES: u32 = 2 * 52 + 8;

macro_rules! assemble {
    ($($name:ident = $value:expr,)*) => {
        global_asm!(
            $(concat!(".equ ", stringify!($name), ", {}"),)*
            ".set push",
            ".set noreorder",
            ".set noat",
            r#".macro begin_loop name, section
                .section .text.hot.\section, "ax", @progbits
                .balign 4
                .globl \name
                .type \name, @function
            \name:
            .endm
            .macro end_loop name
                .size \name, . - \name
            .endm"#,
            include_str!("vertices.s"),
            include_str!("faces.s"),
            ".set pop",
            ".text",
            $(const $value,)*
        );
    };
}

assemble! {
    RTPT = command::RTPT,
    NCLIP = command::NCLIP,
    NCCS = command::NCCS,
    NCCT = command::NCCT,
    DPCS = command::DPCS,
    OUTSIDE = code::OUTSIDE,
    UNSAFE = code::UNSAFE,
    BLEND_MASK = BLEND_MASK,
    BLEND_ADD = BLEND_ADD,
    NEAR_SLOTS = order::NEAR_SLOTS,
    FAR_SHIFT = order::FAR_SHIFT,
    FAR_BASE = order::FAR_BASE,
    SCREEN = offset_of!(Scratch, vertices.screen),
    DEPTH = offset_of!(Scratch, vertices.depth),
    COLORS = offset_of!(Scratch, vertices.colors),
    PACKETS = offset_of!(Scratch, faces.packets),
    SHADES = offset_of!(Scratch, faces.shades),
    TABLE = offset_of!(Scratch, faces.table),
    DEPTH_SHIFT = offset_of!(Scratch, faces.depth_shift),
    PALETTE = offset_of!(Scratch, faces.palette),
    PAGE = offset_of!(Scratch, faces.page),
    HAZE_COLORS = offset_of!(Scratch, faces.haze),
    CODE_MASK = offset_of!(Scratch, faces.code_mask),
    FLIP = offset_of!(Scratch, faces.flip),
    BACKING = offset_of!(Scratch, faces.backing),
    REACH = offset_of!(Scratch, faces.reach),
    BEND = offset_of!(Scratch, faces.bend),
    SORTING_SPAN = offset_of!(Scratch, faces.sorting_span),
    BIAS = offset_of!(Scratch, faces.bias),
    LAST_SLOT = offset_of!(Scratch, faces.last_slot),
    TRANSLUCENT = offset_of!(Scratch, faces.translucent),
    WRAP_BYTES = offset_of!(Scratch, faces.wrap_bytes),
    PREFIX = offset_of!(Scratch, faces.prefix),
    SUFFIX = offset_of!(Scratch, faces.suffix),
    UV_OFFSET = offset_of!(Scratch, faces.uv_offset),
    SILHOUETTE = offset_of!(Scratch, faces.silhouette),
    DEFERRED = offset_of!(Scratch, faces.deferred),
    OFFSET = offset_of!(Scratch, draw.offset),
    FOG_START = offset_of!(Scratch, draw.fog_start),
    FOG_LENGTH = offset_of!(Scratch, draw.fog_length),
    FOG_SLOPE = offset_of!(Scratch, draw.fog_slope),
    SAVED = offset_of!(Scratch, faces.saved),
}

/// How a batch's faces are coloured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shading {
    Flat,
    Smooth,
    /// Faded to the GTE's far colour.
    Fog,
    /// The GPU can only multiply a texture, so it fades to black and a second face adds the fog.
    Haze,
    /// The second face has the texture's holes. Only the careful loops draw this.
    ShapedHaze,
}

/// Takes at least one face, and returns how many it drew.
pub type FaceLoop = unsafe extern "C" fn(first: *const u32, end: *const u32, &mut Scratch) -> u32;

// Each takes at least one record, and no more than the scratchpad has room for.
unsafe extern "C" {
    /// Fills `screen` and `depth` from positions with the draw's offset added.
    pub fn project(first: *const Triple, end: *const Triple, scratch: &mut Scratch);
    /// The same, with each depth's fog.
    pub fn project_in_fog(first: *const Triple, end: *const Triple, scratch: &mut Scratch);
    /// Fills `colors` from shades that come in threes of one colour.
    pub fn light_threes(first: *const LitShade, end: *const LitShade, scratch: &mut Scratch);
    /// Fills `colors`.
    pub fn light_each(first: *const LitShade, end: *const LitShade, scratch: &mut Scratch);

    safe static FACE_LOOPS: [[[FaceLoop; 4]; 5]; 2];
}

#[inline(always)]
pub fn face_loop(careful: bool, shading: Shading, flags: BatchFlags) -> FaceLoop {
    let shape = flags.intersection(BatchFlags::QUADS.union(BatchFlags::TEXTURED)).bits();
    FACE_LOOPS[usize::from(careful)][shading as usize][usize::from(shape)]
}
