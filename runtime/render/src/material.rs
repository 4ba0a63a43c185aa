//! Setting the loops up for a batch's material.

use greybox_hal::gpu::command;
use greybox_hal::gte;
use greybox_pack::Fixed;
use greybox_pack::math::Rgb;
use greybox_pack::mesh::{Batch, BatchFlags, Effect, EffectFlags};

use crate::loops::Shading;
use crate::order::DEPTH_BITS;
use crate::polygon::TRANSLUCENT;
use crate::scratch::{FaceState, Scratch};

const WHOLE_PAGE: u16 = 256;
pub const NO_TEXTURE_WINDOW: u32 = command::texture_window(0, 0, WHOLE_PAGE, WHOLE_PAGE);

pub struct Materials<'a> {
    pub effects: &'a [Effect],
    /// Game time in 65,536ths of a second. It wraps.
    pub time: u32,
}

/// How a batch with no effect is shaded. In fog, also sets the colour that the GTE fades to.
#[inline(always)]
pub fn plain_shading(flags: BatchFlags, fog: Option<Rgb>) -> Shading {
    match fog {
        None if flags.contains(BatchFlags::FLAT) => Shading::Flat,
        None => Shading::Smooth,
        Some(color) if color != Rgb::BLACK && flags.contains(BatchFlags::TEXTURED) => {
            gte::set_far_color(0);
            Shading::Haze
        }
        Some(color) => {
            gte::set_far_color(color.0);
            Shading::Fog
        }
    }
}

impl Materials<'_> {
    /// Sets all that a careful loop, or [`crate::polygon::emit`], reads about a batch.
    #[inline(always)]
    pub fn prepare(
        &self,
        Scratch { faces, draw, .. }: &mut Scratch,
        batch: &Batch,
        fog: Option<Rgb>,
    ) -> Shading {
        let flags = batch.flags;
        let depth_shift = draw.unit_bits + 2 - DEPTH_BITS;
        faces.palette = u32::from(batch.palette) << 16;
        faces.page = u32::from(batch.page) << 16;
        faces.table = draw.table;
        faces.depth_shift = depth_shift as u32;
        faces.backing = if flags.contains(BatchFlags::BACKING) { u32::MAX } else { 0 };
        faces.reach = u32::from(batch.reach) << depth_shift;
        faces.slope_bits = if flags.contains(BatchFlags::WARPS) { 5 } else { 3 };
        faces.bias = batch.bias.into();
        (faces.translucent, faces.wrap_bytes, faces.uv_offset) = (0, 0, 0);
        if flags.contains(BatchFlags::EFFECT) {
            self.prepare_effect(faces, batch, fog, draw.dither != 0)
        } else {
            plain_shading(flags, fog)
        }
    }

    #[inline(never)]
    fn prepare_effect(
        &self,
        faces: &mut FaceState,
        batch: &Batch,
        fog: Option<Rgb>,
        dither: bool,
    ) -> Shading {
        let effect = &self.effects[batch.effect as usize];
        let textured = batch.flags.contains(BatchFlags::TEXTURED);
        if effect.flags.contains(EffectFlags::TRANSLUCENT) {
            faces.translucent = TRANSLUCENT;
            if !textured {
                // With no texture page of its own, a face blends as the last one said.
                (faces.prefix, faces.suffix) = (command::draw_mode(batch.page, dither), 0);
                faces.wrap_bytes = 4;
            }
        }
        if effect.window_size != [0; 2] {
            self.animate(faces, effect);
        }
        let fog =
            fog.map(
                |color| if effect.flags.contains(EffectFlags::GLOWS) { Rgb::BLACK } else { color },
            );
        match (plain_shading(batch.flags, fog), fog) {
            (Shading::Haze, Some(color)) if effect.flags.contains(EffectFlags::PIERCED) => {
                if effect.silhouette == 0 {
                    // With no palette to swap, the best there is is to tint the texture.
                    gte::set_far_color(color.dimmed(128).0);
                    return Shading::Fog;
                }
                faces.silhouette = u32::from(effect.silhouette) << 16;
                Shading::ShapedHaze
            }
            (shading, _) => shading,
        }
    }

    fn animate(&self, faces: &mut FaceState, effect: &Effect) {
        let count = |rate: Fixed| ((i64::from(self.time) * i64::from(rate.to_bits())) >> 32) as u32;
        let [width, height] = effect.window_size;
        let [mut x, mut y] = effect.window_origin.map(u32::from);
        if effect.frames > 1 {
            let frame = count(effect.frames_per_second) % u32::from(effect.frames);
            let columns = u32::from(effect.columns).max(1);
            x += frame % columns * u32::from(width);
            y += frame / columns * u32::from(height);
        }
        faces.prefix = command::texture_window(x as u8, y as u8, width, height);
        faces.suffix = NO_TEXTURE_WINDOW;
        faces.wrap_bytes = 4;
        if effect.scroll != [Fixed::ZERO; 2] {
            let u = count(effect.scroll[0]) & u32::from(width - 1);
            let v = count(effect.scroll[1]) & u32::from(height - 1);
            faces.uv_offset = (u | v << 8) * 0x1_0001;
        }
    }
}
