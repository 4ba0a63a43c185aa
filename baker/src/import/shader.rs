//! A material as its file describes it, and the nearest that the console has, for every format.

use std::path::Path;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};

use super::faces::Faces;
use super::layers::{BRIGHTNESS, Glow, Layers, Mask, glowing};
use super::pictures::{Pictures, usable};
use super::{Alpha, Material, Picture, Texture, Vertex, Wrap, to_linear};
use crate::diagnostic::{Diagnostic, Diagnostics};

/// Less linear light than this hardly shows in five bits.
const LEAST_EMISSION: f32 = 0.004;
/// How much of what lies behind clear glass shows. The rest is the glass's colour.
const GLASS: f32 = 0.5;
/// The linear grey of a Blender material whose colour nobody has set.
const BLENDER_GREY: f32 = 0.8;
const ALPHA: usize = 3;

/// Which UVs a map uses, and how they are moved. `Set` is how the format names a set of UVs.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct UvMapping<Set> {
    pub set: Set,
    pub transform: Affine2,
}

#[derive(Clone)]
pub(crate) struct Map<Set> {
    pub texture: Texture,
    pub mapping: UvMapping<Set>,
}

/// What a map is for, which decides what happens when its image cannot be read.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Color,
    Emission,
    Mask,
}

impl Role {
    /// A checker shows that a colour map is missing, but would mar the material in any other role.
    pub(crate) fn picture(
        self,
        picture: Result<Arc<Picture>, Diagnostic>,
        pictures: &mut Pictures,
        diagnostics: &mut Diagnostics,
    ) -> Option<Arc<Picture>> {
        match self {
            Self::Color => Some(pictures.or_stand_in(picture, diagnostics)),
            Self::Emission => usable(picture, "the emission map is ignored", diagnostics),
            Self::Mask => usable(picture, "the mask is ignored", diagnostics),
        }
    }
}

/// Where a material's opacity varies.
#[derive(Default)]
pub(crate) enum OpacityMap<Set> {
    #[default]
    None,
    /// The alpha of its colour map.
    Color,
    /// A channel of this map: by default its alpha, or else its brightness.
    Own(Map<Set>, Option<usize>),
}

#[derive(Default)]
pub(crate) struct Shader<Set> {
    /// All but the texture, which is made from the maps.
    pub material: Material,
    pub color_map: Option<Map<Set>>,
    pub opacity_map: OpacityMap<Set>,
    /// Linear, and perhaps more than 1. Multiplies its map.
    pub emission: Vec3,
    pub emission_map: Option<Map<Set>>,
    /// From 0 to 1: how much it is like glass. Multiplies the red of its map.
    pub transmission: f32,
    pub transmission_map: Option<Map<Set>>,
}

/// What decides the material of each face, beyond the one that they share.
#[derive(Default)]
pub(crate) struct Variation {
    /// The maps of a material that glows only in places.
    glow: Option<(Layers, [Wrap; 2])>,
    /// The colour only stands in for vertex colours, if the faces have any.
    pub yields_to_paint: bool,
    /// The alpha of vertex colours multiplies the opacity.
    pub uses_vertex_alpha: bool,
}

impl<Set: Clone + Default + PartialEq> Shader<Set> {
    /// Blender shows both sides of a face, which FBX and OBJ cannot say. Nor can they say that the
    /// colour comes from the vertices, so it writes the grey that was there before.
    pub(crate) fn into_blender_faces(
        mut self,
        path: &Path,
        pictures: &mut Pictures,
        diagnostics: &mut Diagnostics,
    ) -> (Faces, UvMapping<Set>) {
        self.material.double_sided = true;
        let is_grey = to_linear(self.material.color).abs_diff_eq(Vec3::splat(BLENDER_GREY), 1e-4);
        let yields_to_paint = is_grey && self.emission == Vec3::ZERO;
        let (mut faces, mapping) = self.into_faces(path, pictures, diagnostics);
        faces.variation.yields_to_paint = yields_to_paint;
        (faces, mapping)
    }

    /// No faces yet, and what their UVs must go through.
    pub(crate) fn into_faces(
        mut self,
        path: &Path,
        pictures: &mut Pictures,
        diagnostics: &mut Diagnostics,
    ) -> (Faces, UvMapping<Set>) {
        let mut masks = self.opacity_masks();
        let glow = self.take_glow();
        if self.transmission > 0.0 {
            let opacity = 1.0 - GLASS * self.transmission.min(1.0);
            let even = if self.transmission_map.is_some() { 1.0 } else { opacity };
            masks.extend(self.transmission_map.take().map(|map| (map, 0, [1.0, opacity])));
            self.material.alpha = match self.material.alpha {
                Alpha::Blend(own) => Alpha::Blend(own * even),
                alpha if alpha.is_invisible() => alpha,
                _ => Alpha::Blend(even),
            };
        }
        let Self { mut material, color_map, emission_map, .. } = self;
        let first =
            color_map.iter().chain(&emission_map).chain(masks.iter().map(|it| &it.0)).next();
        let Some(first) = first.cloned() else { return (Faces::new(material), Default::default()) };

        let mut aligned = |map: Map<Set>, kind: &str| {
            let is_aligned = map.mapping == first.mapping
                || Arc::ptr_eq(&map.texture.picture, &first.texture.picture);
            if !is_aligned {
                let name = &material.name;
                let problem = format!(
                    "the {kind} map of \"{name}\" is left out, since it lies on other UVs than \"{}\"",
                    first.texture.picture.name
                );
                let cure = "give all the material's maps the same UVs and tiling";
                diagnostics.push(Diagnostic::warning(problem).in_file(path).cure(cure));
            }
            is_aligned.then_some(map.texture.picture)
        };
        let glow = glow.and_then(|glow| match emission_map {
            Some(map) => Some(Glow { picture: Some(aligned(map, "emission")?), ..glow }),
            None => Some(glow),
        });
        let mask = |(map, channel, range)| {
            Some(Mask { picture: aligned(map, "opacity")?, channel, range })
        };
        let masks = masks.into_iter().filter_map(mask).collect();
        let layers = Layers { color: color_map.map(|it| it.texture.picture), glow, masks };

        let Map { texture: Texture { mut picture, wrap }, mapping } = first;
        let mut variation = Variation::default();
        if !is_only_color(&layers, material.alpha) {
            match pictures.layered(&layers) {
                Ok(layered) => picture = layered,
                Err(problem) => diagnostics.push(problem),
            }
        }
        if layers.glow.is_some() {
            material.color = Vec3::ONE;
            variation.glow = Some((layers, wrap));
        }
        material.texture = Some(Texture { picture, wrap });
        let mut faces = Faces::new(material);
        faces.variation = variation;
        (faces, mapping)
    }

    /// Each map with its channel and its range.
    fn opacity_masks(&mut self) -> Vec<(Map<Set>, usize, [f32; 2])> {
        let is_color = |map: &Map<Set>| {
            let color = self.color_map.as_ref();
            color.is_some_and(|it| Arc::ptr_eq(&it.texture.picture, &map.texture.picture))
        };
        let mask = match std::mem::take(&mut self.opacity_map) {
            OpacityMap::None => None,
            OpacityMap::Own(map, Some(channel)) => Some((map, channel)),
            OpacityMap::Own(map, None) if !map.texture.picture.has_alpha && !is_color(&map) => {
                Some((map, BRIGHTNESS))
            }
            OpacityMap::Own(map, None) => Some((map, ALPHA)),
            OpacityMap::Color => self.color_map.clone().map(|map| (map, ALPHA)),
        };
        let mask = mask.filter(|(map, channel)| *channel != ALPHA || map.texture.picture.has_alpha);
        mask.map(|(map, channel)| (map, channel, [0.0, 1.0])).into_iter().collect()
    }

    /// Folds the emission into the colour where that needs no new picture, and else gives it.
    fn take_glow(&mut self) -> Option<Glow> {
        let (base, emission) = (to_linear(self.material.color), self.emission.max(Vec3::ZERO));
        if !emission.is_finite() || emission.max_element() < LEAST_EMISSION {
            self.emission_map = None;
            return None;
        }
        let address =
            |map: &Option<Map<Set>>| map.as_ref().map(|it| Arc::as_ptr(&it.texture.picture));
        if base != Vec3::ZERO && address(&self.color_map) != address(&self.emission_map) {
            return Some(Glow { base, emission, picture: None });
        }
        self.color_map = self.emission_map.take();
        self.material.color = glowing(base, emission);
        self.material.unlit |= emission.max_element() >= base.max_element();
        None
    }
}

/// Whether the colour map serves as it is, and so stays shared with its other uses.
fn is_only_color(layers: &Layers, alpha: Alpha) -> bool {
    let Layers { color: Some(color), glow: None, masks } = layers else { return false };
    match &masks[..] {
        [] => alpha == Alpha::Opaque || !color.has_alpha,
        [mask] => mask.channel == ALPHA && Arc::ptr_eq(&mask.picture, color),
        _ => false,
    }
}

impl Variation {
    /// Whether a polygon gives off more light than it could reflect.
    pub(crate) fn glows(&self, corners: &[Vertex]) -> bool {
        /// From the middle towards each corner.
        const SAMPLES: [f32; 4] = [0.1, 0.35, 0.6, 0.85];
        let Some((Layers { color, glow: Some(glow), .. }, wrap)) = &self.glow else { return false };
        let middle = corners.iter().map(|it| it.uv).sum::<Vec2>() / corners.len() as f32;
        let uvs = corners.iter().flat_map(|corner| SAMPLES.map(|it| middle.lerp(corner.uv, it)));
        let brightness = |factor: Vec3, picture: &Option<Arc<Picture>>, uv| {
            let texel = picture.as_ref().map_or(Vec3::ONE, |it| texel(it, *wrap, uv));
            (factor * texel).max_element().min(1.0)
        };
        let excess =
            |uv| brightness(glow.emission, &glow.picture, uv) - brightness(glow.base, color, uv);
        uvs.map(excess).sum::<f32>() >= 0.0
    }
}

/// In linear light.
fn texel(picture: &Picture, wrap: [Wrap; 2], uv: Vec2) -> Vec3 {
    let pixels = &picture.preview;
    let [x, y] = [(0, pixels.width()), (1, pixels.height())]
        .map(|(axis, side)| ((wrap[axis].apply(uv[axis]) * side as f32) as u32).min(side - 1));
    let [red, green, blue, _] = pixels[(x, y)].0.map(f32::from);
    to_linear(Vec3::new(red, green, blue) / 255.0)
}
