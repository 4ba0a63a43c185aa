//! One face's packets, built in plain Rust: what the assembly loops do for a whole batch.

use bytemuck::{Pod, Zeroable};
use greybox_hal::gpu::command::tag;
use greybox_hal::gte;

use crate::loops::Shading;
use crate::order;
use crate::scratch::{DrawState, FaceState};

/// The bits of a texture page that say how translucent faces mix.
pub const BLEND_MASK: u32 = 0x60;
pub const BLEND_ADD: u32 = 0x20;
pub const BLEND_SUBTRACT: u32 = 0x40;
/// The bit of a command byte that makes a face or a rectangle translucent.
pub const TRANSLUCENT: u32 = 0x02;
/// The most that one face writes: two textured quads with their tags, and a wrapping.
pub const MOST_BYTES: u32 = 2 * 52 + 8;

/// A corner's position has this many more fractional bits than view space.
pub const FINE_BITS: i32 = 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    pub position: [i32; 3],
    pub screen: u32,
    pub color: u32,
    /// U and V, each with 8 fractional bits.
    pub uv: u32,
}

#[derive(Clone, Copy)]
pub struct Style {
    pub shading: Shading,
    pub textured: bool,
}

/// The slot for a face whose corners' depths add up to `sum`, counted as four, and reach `farthest`.
#[inline(always)]
pub fn slot(state: &FaceState, sum: u32, farthest: u32) -> u32 {
    let depth = sum + (((farthest << 2) - sum) & state.backing);
    (order::slot((depth >> state.depth_shift) as i32 + state.bias) as u32).min(state.last_slot)
}

/// Links a triangle or a quad, with its corners in the GPU's order, into `slot`.
///
/// # Safety
/// `state` must point at [`MOST_BYTES`] of free packet memory, at a table that has `slot`, and
/// at the haze colours.
#[inline(always)]
pub unsafe fn emit(
    state: &mut FaceState,
    draw: &DrawState,
    style: Style,
    corners: &[&Corner],
    slot: u32,
) {
    let first = state.packets as *mut u32;
    let mut next = first.wrapping_add(1);
    let put = |next: &mut *mut u32, word: u32| {
        // SAFETY: the caller promises room for the most that this function writes.
        unsafe { next.write(word) };
        *next = next.wrapping_add(1);
    };
    let link = |node: *mut u32, end: *mut u32, to: u32| {
        put(&mut { node }, tag((end as usize - node as usize) / 4 - 1, to));
    };
    let fog = |corner: &Corner| draw.fog_at(corner.position[2] >> FINE_BITS);
    let texel = |corner: &Corner| {
        let rounded = corner.uv + 0x007F_007F;
        ((rounded >> 8 & 0xFF | rounded >> 16 & 0xFF00) + state.uv_offset) & 0xFFFF
    };
    let polygon = 0x20 | (corners.len() as u32 - 3) << 3;
    let smooth = style.shading != Shading::Flat;
    let wrapped = state.wrap_bytes != 0;

    if wrapped {
        put(&mut next, state.prefix);
    }
    let mut command =
        polygon | u32::from(smooth) << 4 | u32::from(style.textured) << 2 | state.translucent;
    let mut attributes = [state.palette, state.page];
    for corner in corners {
        if smooth || command != 0 {
            let fogged = style.shading >= Shading::Fog;
            let color = if fogged { gte::fade(corner.color, fog(corner)) } else { corner.color };
            put(&mut next, color & 0xFF_FFFF | core::mem::take(&mut command) << 24);
        }
        put(&mut next, corner.screen);
        if style.textured {
            put(&mut next, texel(corner) | attributes[0]);
            attributes = [attributes[1], 0];
        }
    }

    let mut last = first;
    if style.shading >= Shading::Haze {
        last = next;
        link(first, last, last as u32);
        next = next.wrapping_add(1);
        let shaped = style.shading == Shading::ShapedHaze;
        let mut command = polygon | 0x10 | TRANSLUCENT | u32::from(shaped) << 2;
        let mut attributes = [state.silhouette, state.page & !(BLEND_MASK << 16) | BLEND_ADD << 16];
        for corner in corners {
            // SAFETY: fog runs from 0 to 4,096, and the table has a colour for every 16.
            let haze = unsafe { *((state.haze + fog(corner) / 4) as *const u32) };
            put(&mut next, haze | core::mem::take(&mut command) << 24);
            put(&mut next, corner.screen);
            if shaped {
                put(&mut next, texel(corner) | attributes[0]);
                attributes = [attributes[1], 0];
            }
        }
    }
    if wrapped {
        put(&mut next, state.suffix);
    }
    // SAFETY: the caller promises that the table has this slot.
    let behind = unsafe { ((state.table + 4 * slot) as *mut u32).replace(first as u32) };
    link(last, next, behind);
    state.packets = next as u32;
}
