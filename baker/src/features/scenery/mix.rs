//! The nearest that the GPU has to a material's opacity. It can draw a texel solid, half and half
//! with what is behind it, added to that or taken from it, or not at all.

use glam::Vec3;

use crate::document::{self, Blend};
use crate::import::{Alpha, Mist, Picture, Surface};
use crate::texture::Transparency;

/// From this opacity on, a texel is solid.
const SOLID: f32 = 0.85;
/// Below this, half and half is too strong for a whole surface.
const FAINT: f32 = 0.375;
/// Below this, a hole is nearer than half and half.
const HOLE: f32 = 0.25;
/// A faint surface that is darker than this shades what is behind it.
const DARK: f32 = 0.25;
/// What is taken to lie behind such a surface.
const MID_GREY: f32 = 0.5;
const USUAL_CUTOFF: f32 = 0.5;

/// How a surface is drawn over what is behind it.
pub(crate) struct Mix {
    pub blend: Blend,
    pub transparency: Transparency,
    /// The opacity of a faint surface, which its colours carry.
    faintness: Option<f32>,
}

impl Mix {
    /// `picture` is the texture, which the scene may have replaced. `None` if nothing shows.
    pub(crate) fn new(
        surface: &Surface,
        overrides: &document::Material,
        picture: Option<&Picture>,
        is_replaced: bool,
    ) -> Option<Self> {
        let alpha = surface.material.alpha;
        let mist = picture.and_then(|it| it.mist);
        let own_cutoff = match alpha {
            _ if alpha.is_invisible() => {
                return overrides.blend.map(|it| Self::asked(it, None, picture));
            }
            Alpha::Blend(opacity) if opacity < SOLID || mist.is_some() => {
                if overrides.blend.is_none() && overrides.cutout != Some(true) {
                    let color = overrides.color.map_or(surface.material.color, |it| it.0);
                    return Some(Self::see_through(opacity, picture, || {
                        is_dark(color, surface, picture)
                    }));
                }
                None
            }
            Alpha::Blend(_) => Some(USUAL_CUTOFF),
            Alpha::Cutout(cutoff) => Some(cutoff),
            Alpha::Opaque => is_replaced.then_some(USUAL_CUTOFF),
        };
        let is_translucent = own_cutoff.is_none() && alpha != Alpha::Opaque;
        let blend =
            overrides.blend.unwrap_or(if is_translucent { Blend::Average } else { Blend::Opaque });
        let cutoff = match overrides.cutout {
            Some(on) => on.then_some(own_cutoff.unwrap_or(USUAL_CUTOFF)),
            None => own_cutoff.filter(|_| blend == Blend::Opaque),
        };
        Some(Self::asked(blend, cutoff, picture))
    }

    /// Every texel that is drawn has this blend.
    fn asked(blend: Blend, cutoff: Option<f32>, picture: Option<&Picture>) -> Self {
        let transparency = match (blend, cutoff) {
            (Blend::Opaque, Some(cutoff)) if picture.is_some_and(|it| it.has_alpha) => {
                Transparency::Cutout(cutoff)
            }
            (Blend::Opaque, _) => Transparency::Opaque,
            (Blend::Average, cutoff) => Transparency::Translucent(cutoff.unwrap_or(0.0)),
            _ => Transparency::Additive,
        };
        Self { blend, transparency, faintness: None }
    }

    fn see_through(opacity: f32, picture: Option<&Picture>, is_dark: impl Fn() -> bool) -> Self {
        let mist = picture.and_then(|it| it.mist);
        let Mist { usual, most } = mist.unwrap_or(Mist { usual: 1.0, most: 1.0 });
        if opacity * most < FAINT {
            let faint =
                |blend| Self { faintness: Some(opacity), ..Self::asked(blend, None, picture) };
            match picture {
                _ if !is_dark() => return faint(Blend::Add),
                None => return faint(Blend::Subtract),
                Some(_) => {}
            }
        }
        // The usual texel shows however faint it is, or a pane would vanish from its frame.
        let least = (HOLE / opacity).min(usual / 2.0);
        let transparency = match picture {
            Some(_) if opacity * most >= SOLID => Transparency::Graded(least, SOLID / opacity),
            Some(picture) if picture.has_alpha => Transparency::Translucent(least),
            _ => Transparency::Translucent(0.0),
        };
        Self { blend: Blend::Average, transparency, faintness: None }
    }

    /// What to give the GPU for a corner of this colour.
    pub(crate) fn color(&self, color: Vec3) -> Vec3 {
        match (self.faintness, self.blend) {
            (Some(opacity), Blend::Subtract) => (MID_GREY - color).max(Vec3::ZERO) * opacity,
            (Some(opacity), _) => color * opacity,
            (None, _) => color,
        }
    }
}

fn is_dark(color: Vec3, surface: &Surface, picture: Option<&Picture>) -> bool {
    let paint =
        surface.vertices.iter().map(|it| it.color).sum::<Vec3>() / surface.vertices.len() as f32;
    let texel = picture.map_or(Vec3::ONE, |picture| {
        // An odd step meets every column.
        let pixels = picture.preview.pixels().step_by((picture.preview.len() / 1024) | 1);
        let (sum, weight) = pixels.fold((Vec3::ZERO, f32::EPSILON), |(sum, weight), pixel| {
            let [red, green, blue, alpha] = pixel.0.map(|it| f32::from(it) / 255.0);
            (sum + Vec3::new(red, green, blue) * alpha, weight + alpha)
        });
        sum / weight
    });
    (color * paint * texel).max_element() < DARK
}
