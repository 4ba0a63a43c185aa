//! The part of an FBX material that the console can show.

use std::path::Path;
use std::sync::Arc;

use glam::{Affine2, DVec3, Vec2, Vec3, Vec3Swizzles};
use ufbx::{MaterialMap, Props, ShaderType, WrapMode};

use super::{Result, matrix, vector};
use crate::diagnostic::{Diagnostics, Place};
use crate::import::faces::Faces;
use crate::import::left_out::LeftOut;
use crate::import::pictures::Pictures;
use crate::import::shader::{self, Map, OpacityMap, Role, Shader};
use crate::import::{Alpha, Material, Picture, Texture, Wrap, companion, to_srgb};

/// A set of UVs is named by its name.
pub(crate) type UvMapping = shader::UvMapping<String>;

/// Reads the materials of one file.
pub(crate) struct Materials<'a> {
    pub path: &'a Path,
    pub is_from_blender: bool,
    pub pictures: &'a mut Pictures,
    pub left_out: LeftOut,
}

impl Materials<'_> {
    /// No faces yet, and what their UVs must go through.
    pub(crate) fn read(
        &mut self,
        source: Option<&ufbx::Material>,
        diagnostics: &mut Diagnostics,
    ) -> (Faces, UvMapping) {
        let Some(source) = source else { return Default::default() };
        let shader = self.shader(source, diagnostics);
        // Vertex alpha is often a mask for some shader, so it counts only on what is plainly glass.
        let uses_vertex_alpha = matches!(shader.material.alpha, Alpha::Blend(..1.0));
        let (mut faces, mapping) = match self.is_from_blender {
            true => shader.into_blender_faces(self.path, self.pictures, diagnostics),
            false => shader.into_faces(self.path, self.pictures, diagnostics),
        };
        faces.variation.uses_vertex_alpha = uses_vertex_alpha;
        (faces, mapping)
    }

    fn shader(&mut self, source: &ufbx::Material, diagnostics: &mut Diagnostics) -> Shader<String> {
        let (pbr, fbx) = (&source.pbr, &source.fbx);
        self.note_unshown(source);
        let mut map = |map: &MaterialMap, role| self.map(map, role, source, diagnostics);
        // A texture takes the place of a colour rather than multiplying it.
        let color_map = map(&pbr.base_color, Role::Color);
        let color = match color_map {
            Some(_) => Vec3::ONE,
            None => rgb(&pbr.base_color, 1.0) * number(&pbr.base_factor, 1.0),
        };
        let strength = number(&pbr.emission_factor, 1.0);
        let emission_map =
            (strength > 0.0).then(|| map(&pbr.emission_color, Role::Emission)).flatten();
        let emission = match emission_map {
            Some(_) => Vec3::ONE,
            // The colour that a map has replaced is often white.
            None if pbr.emission_color.texture_enabled => Vec3::ZERO,
            None => rgb(&pbr.emission_color, 0.0),
        };

        let masks = [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor];
        let mask = masks.into_iter().find_map(|mask| map(mask, Role::Mask));
        let (opacity, transmission) = match source.shader_type {
            ShaderType::Unknown | ShaderType::FbxLambert | ShaderType::FbxPhong => {
                (phong_opacity(source), 0.0)
            }
            _ => (surface_opacity(source), number(&pbr.transmission_factor, 0.0)),
        };
        let stingray = |name: &str| find(&source.element.props, name).map(|it| it.x as f32);
        let is_masked_by_color = stingray("Maya|use_opacity_map") == Some(1.0)
            || find(&source.element.props, "3dsMax|main|alphaMode").is_some_and(|it| it.x > 1.0);
        let (alpha, opacity_map) = match mask {
            Some(mask) => (Alpha::Blend(1.0), OpacityMap::Own(mask, None)),
            None if is_masked_by_color => (Alpha::Blend(1.0), OpacityMap::Color),
            None if opacity < 1.0 => (Alpha::Blend(opacity.max(0.0)), OpacityMap::Color),
            None => (Alpha::Opaque, OpacityMap::None),
        };
        Shader {
            material: Material {
                name: source.element.name.to_string(),
                color: to_srgb(color),
                texture: None,
                alpha,
                double_sided: source.features.double_sided.enabled,
                unlit: source.features.unlit.enabled,
            },
            color_map,
            opacity_map,
            emission: emission * strength,
            emission_map,
            transmission,
            transmission_map: None,
        }
    }

    fn note_unshown(&mut self, source: &ufbx::Material) {
        let (pbr, fbx) = (&source.pbr, &source.fbx);
        for (kind, maps) in [
            ("the normal map", [&pbr.normal_map, &fbx.normal_map, &fbx.bump].as_slice()),
            ("the displacement map", &[&pbr.displacement_map, &fbx.displacement]),
            ("the occlusion map", &[&pbr.ambient_occlusion]),
            ("the metal and roughness map", &[&pbr.metalness, &pbr.roughness]),
            ("the gloss map", &[&pbr.specular_color, &pbr.specular_factor, &pbr.glossiness]),
            ("the reflection map", &[&fbx.reflection_color]),
            ("the emission strength map", &[&pbr.emission_factor]),
        ] {
            if maps.iter().any(|map| map.texture_enabled && map.texture.is_some()) {
                self.left_out.add(kind, &source.element.name);
            }
        }
    }

    /// The lowest image among a map's layers.
    fn map(
        &mut self,
        map: &MaterialMap,
        role: Role,
        source: &ufbx::Material,
        diagnostics: &mut Diagnostics,
    ) -> Option<Map<String>> {
        let texture = map.texture.as_ref().filter(|_| map.texture_enabled)?;
        let mut images =
            texture.file_textures.iter().filter(|it| written_names(it).next().is_some());
        let Some(image) = images.next() else {
            self.left_out.add("a procedural texture", &source.element.name);
            return None;
        };
        if images.next().is_some() {
            self.left_out.add("the upper texture layers", &source.element.name);
        }
        let picture = self.picture(image).map_err(|error| match error.place {
            Place::Nowhere => error.in_file(self.path),
            _ => error,
        });
        let wrap = [image.wrap_u, image.wrap_v]
            .map(|mode| if mode == WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
        let texture = Texture { picture: role.picture(picture, self.pictures, diagnostics)?, wrap };
        let transform = self.uv_transform(image, source);
        Some(Map { texture, mapping: UvMapping { set: image.uv_set.to_string(), transform } })
    }

    fn uv_transform(&self, image: &ufbx::Texture, source: &ufbx::Material) -> Affine2 {
        let pair = |props, name, absent| find(props, name).map_or(absent, |it| it.xy().as_vec2());
        let (own, shared) = (&image.element.props, &source.element.props);
        if self.is_from_blender {
            // It writes its Mapping node with the scale and the angle inverted, and in radians.
            let angle = find(own, "Rotation").map_or(0.0, |it| -it.z as f32);
            let scale = pair(own, "Scaling", Vec2::ONE).recip();
            return Affine2::from_scale_angle_translation(
                scale,
                angle,
                pair(own, "Translation", Vec2::ZERO),
            );
        }
        // Others write the number of repeats as the scale, although `ufbx` names it the other way.
        let [x, y, _, offset] = matrix(&image.texture_to_uv)
            .to_cols_array_2d()
            .map(|it| DVec3::from(it).xy().as_vec2());
        let (scale, shift) =
            (pair(shared, "Maya|uv_scale", Vec2::ONE), pair(shared, "Maya|uv_offset", Vec2::ZERO));
        Affine2::from_scale_angle_translation(scale, 0.0, shift) * Affine2::from_cols(x, y, offset)
    }

    fn picture(&mut self, image: &ufbx::Texture) -> Result<Arc<Picture>> {
        let written = written_names(image).next().unwrap_or_default();
        if !image.content.is_empty() {
            let name = written.rsplit(['/', '\\']).next().unwrap_or(written);
            return self.pictures.decode(&image.content, name);
        }
        let found = written_names(image).find_map(|name| companion(self.path, name).ok());
        self.pictures.open(&found.map_or_else(|| companion(self.path, written), Ok)?)
    }
}

/// Where the file says that an image is, the likeliest first.
fn written_names(image: &ufbx::Texture) -> impl Iterator<Item = &str> {
    let names = [&image.relative_filename, &image.absolute_filename, &image.filename];
    let embedded = (!image.content.is_empty()).then_some(&image.element.name);
    names.into_iter().filter(|it| !it.is_empty()).chain(embedded).map(|it| &**it)
}

/// Exporters disagree on how the colour and the factor of transparency make an opacity, so most
/// also write the result.
fn phong_opacity(source: &ufbx::Material) -> f32 {
    // The template's value says nothing of this material.
    if let Some(own) = source.element.props.props.iter().find(|it| it.name == "Opacity") {
        return own.value_vec4.x as f32;
    }
    let factor = number(&source.fbx.transparency_factor, 1.0);
    match rgb(&source.fbx.transparency_color, 0.0).element_sum() / 3.0 {
        0.0 if factor < 1.0 => 1.0 - factor,
        color => 1.0 - factor * color,
    }
}

fn surface_opacity(source: &ufbx::Material) -> f32 {
    let opacity = &source.pbr.opacity;
    match source.shader_type {
        ShaderType::BlenderPhong => number(opacity, 1.0),
        ShaderType::ShaderfxGraph => {
            find(&source.element.props, "Maya|opacity").map_or(1.0, |it| it.x as f32)
        }
        _ => rgb(opacity, 1.0).element_sum() / 3.0,
    }
}

fn find(props: &Props, name: &str) -> Option<DVec3> {
    let ufbx::Vec4 { x, y, z, .. } = props.find_prop(name)?.value_vec4;
    Some(vector(ufbx::Vec3 { x, y, z })).filter(|it| it.is_finite())
}

fn rgb(map: &MaterialMap, absent: f32) -> Vec3 {
    let color = DVec3::new(map.value_vec4.x, map.value_vec4.y, map.value_vec4.z).as_vec3();
    if map.has_value && color.is_finite() { color } else { Vec3::splat(absent) }
}

fn number(map: &MaterialMap, absent: f32) -> f32 {
    rgb(map, absent).x
}
