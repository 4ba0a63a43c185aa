//! The inner loops, in assembly. Console tests compare them with plain Rust that does the same.

use core::mem::offset_of;

use greybox_hal::gte::command;
use greybox_pack::mesh::{BatchFlags, LitShade, Triple};

use crate::material::{BLEND_ADD, BLEND_MASK};
use crate::order;
use crate::scratch::{Scratch, code};
use crate::vertices::Bounds;

/// The most that one face writes: two textured quads with their tags, and a wrapping.
pub const MOST_FACE_BYTES: u32 = 2 * 52 + 8;

/// Assembles files beside the caller's, with these constants.
macro_rules! assemble {
    ([$($file:literal),*] $(, $function:ident = sym $path:path)?; $($name:ident = $value:expr,)*) => {
        core::arch::global_asm!(
            $(concat!(".set ", stringify!($name), ", {}"),)*
            ".set push",
            ".set noreorder",
            ".set noat",
            r#".macro begin_code name, section
                .section .text.\section, "ax", @progbits
                .balign 4
                .globl \name
                .type \name, @function
            \name:
            .endm
            .macro end_code name
                .size \name, . - \name
            .endm"#,
            $(include_str!($file),)*
            ".purgem begin_code",
            ".purgem end_code",
            ".set pop",
            ".text",
            $(const $value,)*
            $($function = sym $path,)?
        );
    };
}
pub(crate) use assemble;

assemble! {
    ["vertices.s", "faces.s"];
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
    OFFSET = offset_of!(Scratch, mesh.offset),
    FOG_START = offset_of!(Scratch, mesh.fog_start),
    SAFE_DEPTH = offset_of!(Scratch, mesh.safe_depth),
    SAFE_LEAST = Bounds::SAFE.least,
    SAFE_MOST = Bounds::SAFE.most,
    BEHIND = code::BEHIND,
    GPF = command::GPF,
    FOG_SLOPE = offset_of!(Scratch, mesh.fog_slope),
    SURE_AREA = offset_of!(Scratch, faces.sure_area),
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

/// Fills `screen` and `depth`. Takes at least one triple, and no more than there is room for.
pub type ProjectLoop = unsafe extern "C" fn(first: *const Triple, end: *const Triple, &mut Scratch);

// Each takes at least one record, and no more than the scratchpad has room for.
unsafe extern "C" {
    /// Fills `colors` from shades that come in threes of one colour.
    pub fn light_threes(first: *const LitShade, end: *const LitShade, scratch: &mut Scratch);
    /// Fills `colors`.
    pub fn light_each(first: *const LitShade, end: *const LitShade, scratch: &mut Scratch);

    /// Fills `colors`, adding to `ambient` a colour of baked light for each shade.
    pub fn light_with_glow(
        first: *const LitShade,
        end: *const LitShade,
        scratch: &mut Scratch,
        glows: *const u32,
        ambient: &[i32; 3],
    );
    /// Gives each position its code, and returns the bits that any has. `code_mask` must hold the
    /// bits to trust for a position nearer than `safe_depth`.
    pub fn classify(least: u32, most: u32, scratch: &mut Scratch, triples: usize) -> u32;

    safe static PROJECT_LOOPS: [[ProjectLoop; 2]; 2];
    safe static FACE_LOOPS: [[[FaceLoop; 4]; 5]; 2];
}

#[inline(always)]
pub fn project_loop(has_offset: bool, is_fogged: bool) -> ProjectLoop {
    PROJECT_LOOPS[usize::from(has_offset)][usize::from(is_fogged)]
}

#[inline(always)]
pub fn face_loop(careful: bool, shading: Shading, flags: BatchFlags) -> FaceLoop {
    let shape = flags.intersection(BatchFlags::QUADS.union(BatchFlags::TEXTURED)).bits();
    FACE_LOOPS[usize::from(careful)][shading as usize][usize::from(shape)]
}
