//! Setting the loops up for a batch's material.

use greybox_hal::gpu::command;
use greybox_hal::gte;
use greybox_pack::Fixed;
use greybox_pack::math::Rgb;
use greybox_pack::mesh::{Batch, BatchFlags, Effect, EffectFlags};

use crate::loops::Shading;
use crate::near::WARP_PIXELS;
use crate::scratch::{FaceState, Scratch};

/// The bits of a texture page that say how translucent faces mix.
pub const BLEND_MASK: u32 = 0x60;
pub const BLEND_ADD: u32 = 0x20;
pub const BLEND_SUBTRACT: u32 = 0x40;
/// The bit of a command byte that makes a face or a rectangle translucent.
pub const TRANSLUCENT: u32 = 0x02;

const WHOLE_PAGE: u16 = 256;
pub const NO_TEXTURE_WINDOW: u32 = command::texture_window(0, 0, WHOLE_PAGE, WHOLE_PAGE);

/// Sets what every loop reads about a batch. `texture` is its word of palette and page.
#[inline(always)]
pub fn start(faces: &mut FaceState, flags: BatchFlags, texture: u32) {
    /// More than rounding its corners to pixels adds to a small triangle's area.
    const ROUNDING: i32 = 12;
    (faces.palette, faces.page) = (texture << 16, texture & 0xFFFF_0000);
    faces.sure_area = -ROUNDING << (24 * u32::from(flags.contains(BatchFlags::BENT)));
}

/// How a batch with no effect is shaded. In fog, also sets the colour that the GTE fades to.
#[inline(always)]
pub fn plain_shading(scratch: &Scratch, flags: BatchFlags, is_fogged: bool) -> Shading {
    match is_fogged {
        true => fog_shading(flags, scratch.draw.fog_color),
        false if flags.contains(BatchFlags::FLAT) => Shading::Flat,
        false => Shading::Smooth,
    }
}

#[inline(never)]
#[unsafe(link_section = ".text.hot.12")]
fn fog_shading(flags: BatchFlags, color: Rgb) -> Shading {
    let is_hazed = color != Rgb::BLACK && flags.contains(BatchFlags::TEXTURED);
    gte::set_far_color(if is_hazed { 0 } else { color.0 });
    if is_hazed { Shading::Haze } else { Shading::Fog }
}

/// Sets what a careful loop reads about a batch, but for its texture. The caller has its
/// `flags` at hand.
#[inline(never)]
#[unsafe(link_section = ".text.hot.39")]
pub fn prepare(
    scratch: &mut Scratch,
    batch: &Batch,
    flags: BatchFlags,
    is_fogged: bool,
) -> Shading {
    let sorting = bytemuck::cast_ref::<_, [u32; 4]>(batch)[2];
    let Scratch { faces, draw, mesh, .. } = scratch;
    let depth_shift = mesh.depth_shift;
    faces.table = draw.table;
    // These faces may be long, and rounding then turns a thin one further than `start` allows for.
    faces.sure_area = i32::MIN;
    faces.depth_shift = depth_shift;
    faces.bias = sorting as i32 >> 16;
    faces.backing = if flags.contains(BatchFlags::BACKING) { u32::MAX } else { 0 };
    let reach = ((sorting & 0xFFFF) << depth_shift).min(1 << 18);
    faces.reach = reach | faces.backing;
    faces.bend = 0;
    if flags.contains(BatchFlags::WARPS) {
        // A face errs by its size on the screen, times the share of its depth that it spans.
        const SCALE: u32 = (1 << 14) / (16 * Batch::REACH_IN_EDGES * WARP_PIXELS);
        faces.bend = ((reach >> 6) * draw.frustum.focal_length as u32 * SCALE) >> 8;
    }
    faces.sorting_span =
        if flags.contains(BatchFlags::HIDES) { 1 << mesh.unit_bits() } else { u32::MAX };
    (faces.translucent, faces.wrap_bytes, faces.uv_offset) = (0, 0, 0);
    if flags.contains(BatchFlags::EFFECT) {
        // SAFETY: the baker writes only indices that lie within the section.
        let effect = unsafe { &*(draw.effects as *const Effect).add(batch.effect as usize) };
        if effect.window != 0 {
            (faces.prefix, faces.suffix) = (effect.window, NO_TEXTURE_WINDOW);
            (faces.wrap_bytes, faces.uv_offset) = (4, effect.uv_offset);
        }
        if !effect.flags.is_empty() {
            return see_through(scratch, batch, effect, is_fogged);
        }
    }
    plain_shading(scratch, flags, is_fogged)
}

#[inline(never)]
fn see_through(scratch: &mut Scratch, batch: &Batch, effect: &Effect, is_fogged: bool) -> Shading {
    let Scratch { faces, draw, .. } = scratch;
    if effect.flags.contains(EffectFlags::TRANSLUCENT) {
        faces.translucent = TRANSLUCENT;
        if !batch.flags.contains(BatchFlags::TEXTURED) {
            // With no texture page of its own, a face blends as the last one said.
            (faces.prefix, faces.suffix) = (command::draw_mode(batch.page, draw.dither != 0), 0);
            faces.wrap_bytes = 4;
        }
    }
    if !is_fogged {
        return plain_shading(scratch, batch.flags, false);
    }
    let color = if effect.flags.contains(EffectFlags::GLOWS) { Rgb::BLACK } else { draw.fog_color };
    match fog_shading(batch.flags, color) {
        Shading::Haze if effect.flags.contains(EffectFlags::PIERCED) => {
            if effect.silhouette == 0 {
                // With no palette to swap, the best there is is to tint the texture.
                gte::set_far_color(color.dimmed(128).0);
                return Shading::Fog;
            }
            faces.silhouette = u32::from(effect.silhouette) << 16;
            Shading::ShapedHaze
        }
        shading => shading,
    }
}

/// Moves flip-books and scrolling textures to `time`, in 65,536ths of a second.
pub fn animate(effects: &mut [Effect], time: u32) {
    let count = |rate: Fixed| ((i64::from(time) * i64::from(rate.to_bits())) >> 32) as u32;
    for effect in effects {
        if effect.frames > 1 {
            set_window(effect, count(effect.frames_per_second) % u32::from(effect.frames));
        }
        if effect.scroll != [Fixed::ZERO; 2] {
            let along =
                |axis: usize| count(effect.scroll[axis]) & u32::from(effect.window_size[axis] - 1);
            effect.uv_offset = (along(0) | along(1) << 8) * 0x1_0001;
        }
    }
}

/// Points the effect's texture window, if it has one, at a cell of its flip-book.
#[inline(never)]
pub fn set_window(effect: &mut Effect, frame: u32) {
    let ([width, height], columns) = (effect.window_size, u32::from(effect.columns).max(1));
    if width != 0 {
        let x = u32::from(effect.window_origin[0]) + frame % columns * u32::from(width);
        let y = u32::from(effect.window_origin[1]) + frame / columns * u32::from(height);
        effect.window = command::texture_window(x as u8, y as u8, width, height);
    }
}
