//! The part of an MTL material that the console can show.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine2, DVec4, Vec2, Vec3, Vec4, Vec4Swizzles};
use ufbx::{PropFlags, Props};

use super::Result;
use super::statement::Exporter;
use crate::diagnostic::Diagnostics;
use crate::import::faces::Faces;
use crate::import::pictures::Pictures;
use crate::import::shader::{Map, OpacityMap, Role, Shader, UvMapping};
use crate::import::{Alpha, Material, Picture, Texture, Wrap, to_linear, to_srgb};

/// The keywords of maps that the console cannot show, without their `map_`, and what to call them.
const UNSHOWN: [(&[&str], &str); 7] = [
    (&["bump", "norm"], "the normal map"),
    (&["disp"], "the displacement map"),
    (&["decal"], "the decal map"),
    (&["pm", "pr"], "the metal and roughness map"),
    (&["ks", "ns"], "the gloss map"),
    (&["refl"], "the reflection map"),
    (&["tr", "tf"], "the transmission map"),
];
/// The values of `illum` for which light passes through a surface.
const GLASS_MODELS: [f32; 4] = [4.0, 6.0, 7.0, 9.0];

pub(crate) struct Entry {
    exporter: Exporter,
    /// These two are as they are written.
    color: Option<Vec3>,
    emission: Option<Vec3>,
    opacity: f32,
    transmission: f32,
    color_map: Option<Image>,
    opacity_map: Option<Image>,
    emission_map: Option<Image>,
    unlit: bool,
    pub unshown: Vec<&'static str>,
}

pub(crate) struct Image {
    file: Result<PathBuf>,
    uv_transform: Affine2,
    wrap: Wrap,
    /// The one that `-imfchan` names.
    channel: Option<usize>,
}

impl Entry {
    /// `image` gets a map's keyword without its `map_`.
    pub(crate) fn new(
        material: &ufbx::Material,
        exporter: Exporter,
        image: impl Fn(&str) -> Option<Image>,
    ) -> Self {
        let props = &material.element.props;
        let number = |key| numbers(props, key).map(|it| it.0.x);
        let color = |key| {
            let (values, count) = numbers(props, key)?;
            Some(if count < 3 { Vec3::splat(values.x) } else { values.truncate() })
        };
        let filter = color("tf").map(|it| it.element_sum() / 3.0);
        // Some exporters write "Tr 1" for an opaque material.
        let from_transparency = number("tr").filter(|&it| it < 1.0).map(|it| 1.0 - it);
        // Maya writes only this, and has it the other way round from Blender.
        let is_glass = number("illum").is_some_and(|it| GLASS_MODELS.contains(&it));
        let from_filter = filter.filter(|&it| it > 0.0 && is_glass && exporter == Exporter::Other);
        let has_map = |key: &&str| material.textures.iter().any(|it| it.material_prop == *key);
        Self {
            exporter,
            color: color("kd").map(|it| it.clamp(Vec3::ZERO, Vec3::ONE)),
            emission: color("ke"),
            opacity: number("d").or(from_transparency).or(from_filter).unwrap_or(1.0).max(0.0),
            transmission: filter.filter(|_| exporter == Exporter::Blender).unwrap_or(0.0),
            color_map: image("kd"),
            opacity_map: image("d"),
            emission_map: image("ke"),
            unlit: number("illum") == Some(0.0),
            unshown: UNSHOWN.iter().filter(|it| it.0.iter().any(has_map)).map(|it| it.1).collect(),
        }
    }

    /// No faces yet, and what their UVs must go through.
    pub(crate) fn faces(
        &self,
        name: String,
        model: &Path,
        pictures: &mut Pictures,
        diagnostics: &mut Diagnostics,
    ) -> (Faces, UvMapping<()>) {
        let is_from_blender = self.exporter == Exporter::Blender;
        let mut open = |image: Option<&Image>, role: Role| {
            let picture = image?.file.clone().and_then(|file| pictures.open(&file));
            Some(image?.map(role.picture(picture, pictures, diagnostics)?))
        };
        let color_map = open(self.color_map.as_ref(), Role::Color);
        let opacity_map = match open(self.opacity_map.as_ref(), Role::Mask) {
            Some(map) => OpacityMap::Own(map, self.opacity_map.as_ref().and_then(|it| it.channel)),
            None if self.opacity < 1.0 => OpacityMap::Color,
            None => OpacityMap::None,
        };
        let emission_map = open(self.emission_map.as_ref(), Role::Emission);
        // In Blender and 3ds Max a map replaces its colour, and Maya writes black under one.
        let factor = |color: Option<Vec3>, is_mapped: bool| {
            color.filter(|&it| !is_mapped || self.exporter == Exporter::Other && it != Vec3::ZERO)
        };
        let color = factor(self.color, color_map.is_some()).unwrap_or(Vec3::ONE);
        let unwritten = if emission_map.is_some() { Vec3::ONE } else { Vec3::ZERO };
        let emission = factor(self.emission, emission_map.is_some()).unwrap_or(unwritten);
        let is_opaque = matches!(opacity_map, OpacityMap::None);
        let shader = Shader {
            material: Material {
                name,
                // Blender alone writes linear values.
                color: if is_from_blender { to_srgb(color) } else { color },
                alpha: if is_opaque { Alpha::Opaque } else { Alpha::Blend(self.opacity.min(1.0)) },
                unlit: self.unlit,
                ..Material::default()
            },
            color_map,
            opacity_map,
            emission: if is_from_blender { emission } else { to_linear(emission) },
            emission_map,
            transmission: self.transmission,
            transmission_map: None,
        };
        match is_from_blender {
            true => shader.into_blender_faces(model, pictures, diagnostics),
            false => shader.into_faces(model, pictures, diagnostics),
        }
    }
}

impl Image {
    pub(crate) fn new(file: Result<PathBuf>, options: &Props) -> Self {
        let pair = |key, absent| match numbers(options, key) {
            Some((values, 1)) => Vec2::new(values.x, absent),
            Some((values, _)) => values.xy(),
            None => Vec2::splat(absent),
        };
        let is_clamped = options.find_prop("clamp").is_some_and(|it| it.value_int != 0);
        let channel = options.find_prop("imfchan").and_then(|channel| {
            ["r", "g", "b", "m"].iter().position(|&it| channel.value_str == it)
        });
        Self {
            file,
            uv_transform: Affine2::from_scale_angle_translation(
                pair("s", 1.0),
                0.0,
                pair("o", 0.0),
            ),
            wrap: if is_clamped { Wrap::Clamp } else { Wrap::Repeat },
            channel,
        }
    }

    fn map(&self, picture: Arc<Picture>) -> Map<()> {
        let mapping = UvMapping { set: (), transform: self.uv_transform };
        Map { texture: Texture { picture, wrap: [self.wrap; 2] }, mapping }
    }
}

/// The numbers of a statement or an option, and how many there are.
fn numbers(props: &Props, key: &str) -> Option<(Vec4, usize)> {
    use PropFlags as Flags;
    let prop = props.find_prop(key)?;
    let sizes = [Flags::VALUE_REAL, Flags::VALUE_VEC2, Flags::VALUE_VEC3, Flags::VALUE_VEC4];
    let count = 1 + sizes.iter().position(|&it| prop.flags.has_any(it))?;
    let ufbx::Vec4 { x, y, z, w } = prop.value_vec4;
    Some((DVec4::new(x, y, z, w).as_vec4(), count))
}
