//! One picture from a material's several maps, since a face of the console has one texture.

use std::sync::Arc;

use glam::{UVec2, Vec3};
use image::{Rgba, RgbaImage};

use super::{Picture, to_linear, to_srgb};
use crate::diagnostic::Diagnostic;

/// Leaves sixteen pixels for each texel of the largest texture.
const LARGEST_SIDE: u32 = 1024;
/// How much of its own colour a glowing surface shows, as in a dim light.
const BASE_IN_GLOW: f32 = 0.25;

/// Stands for the brightest of red, green and blue, as the channel after alpha.
pub(super) const BRIGHTNESS: usize = 4;

/// Maps that lie on the same UVs.
#[derive(Clone, Debug)]
pub(crate) struct Layers {
    pub color: Option<Arc<Picture>>,
    pub glow: Option<Glow>,
    /// The alpha is their product.
    pub masks: Vec<Mask>,
}

/// Light that a surface gives off. Both factors are linear.
#[derive(Clone, Debug)]
pub(crate) struct Glow {
    /// Multiplies the colour map.
    pub base: Vec3,
    /// Multiplies `picture`.
    pub emission: Vec3,
    pub picture: Option<Arc<Picture>>,
}

/// One channel of a picture, as opacity.
#[derive(Clone, Debug)]
pub(crate) struct Mask {
    pub picture: Arc<Picture>,
    pub channel: usize,
    /// The opacity where the channel is empty, and where it is full.
    pub range: [f32; 2],
}

impl Layers {
    /// The colour map first, if there is one.
    pub(crate) fn pictures(&self) -> impl Iterator<Item = &Arc<Picture>> {
        let glow = self.glow.iter().flat_map(|glow| &glow.picture);
        self.color.iter().chain(glow).chain(self.masks.iter().map(|mask| &mask.picture))
    }

    /// Stands for the pixels that they make.
    pub(crate) fn digest(&self) -> blake3::Hash {
        let of = |picture: &Arc<Picture>| *picture.digest.as_bytes();
        let glow = self.glow.as_ref().map(|it| (it.base, it.emission, it.picture.as_ref().map(of)));
        let masks: Vec<_> =
            self.masks.iter().map(|it| (of(&it.picture), it.channel, it.range)).collect();
        let recipe = postcard::to_stdvec(&(self.color.as_ref().map(of), glow, masks));
        blake3::hash(&recipe.expect("plain numbers can be written"))
    }

    /// `load` gives all the pixels of a picture, of which only one is held at a time.
    pub(super) fn flatten(
        &self,
        load: impl Fn(&Picture) -> Result<RgbaImage, Diagnostic>,
    ) -> Result<RgbaImage, Diagnostic> {
        let largest = self.pictures().map(|it| it.size).fold(UVec2::ONE, UVec2::max);
        let size = (largest / largest.max_element().div_ceil(LARGEST_SIDE)).max(UVec2::ONE);
        let fitted = |picture: Option<&Arc<Picture>>| match picture {
            Some(picture) => load(picture).map(|pixels| stretched(pixels, size)),
            None => Ok(RgbaImage::from_pixel(size.x, size.y, Rgba([255; 4]))),
        };
        let mut pixels = fitted(self.color.as_ref())?;
        pixels.pixels_mut().for_each(|pixel| pixel[3] = 255);
        if let Some(glow) = &self.glow {
            let levels: [f32; 256] =
                std::array::from_fn(|byte| to_linear(Vec3::splat(byte as f32 / 255.0)).x);
            let linear =
                |pixel: &Rgba<u8>| Vec3::from([0, 1, 2].map(|it| levels[pixel[it] as usize]));
            let lights = fitted(glow.picture.as_ref())?;
            for (pixel, light) in pixels.pixels_mut().zip(lights.pixels()) {
                let color = glowing(glow.base * linear(pixel), glow.emission * linear(light));
                pixel.0 = (color * 255.0).round().as_u8vec3().extend(255).into();
            }
        }
        for Mask { picture, channel, range: [empty, full] } in &self.masks {
            for (pixel, mask) in pixels.pixels_mut().zip(fitted(Some(picture))?.pixels()) {
                let Rgba([red, green, blue, alpha]) = *mask;
                let level = [red, green, blue, alpha, red.max(green).max(blue)][*channel];
                let opacity = empty + (full - empty) * f32::from(level) / 255.0;
                pixel[3] = (f32::from(pixel[3]) * opacity).round() as u8;
            }
        }
        Ok(pixels)
    }
}

/// The display colour of a surface with this linear colour and this light of its own. A light that
/// is too bright for the screen keeps its hue.
pub(super) fn glowing(base: Vec3, emission: Vec3) -> Vec3 {
    let glow = (emission.max_element() / base.max_element().max(f32::EPSILON)).min(1.0);
    let sum = emission + base * (1.0 - (1.0 - BASE_IN_GLOW) * glow);
    to_srgb(sum / sum.max_element().max(1.0))
}

/// By the nearest pixel, which keeps the swatches of an atlas apart.
fn stretched(pixels: RgbaImage, size: UVec2) -> RgbaImage {
    let own = UVec2::from(pixels.dimensions());
    if own == size {
        return pixels;
    }
    RgbaImage::from_fn(size.x, size.y, |x, y| pixels[(x * own.x / size.x, y * own.y / size.y)])
}
