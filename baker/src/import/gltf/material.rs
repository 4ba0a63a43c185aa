//! The part of a glTF material that the console can show.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::document::{Document, Resource, damaged, resource, valid};
use super::{Result, to_srgb};
use crate::diagnostic::{Diagnostics, Place};
use crate::import::pictures::Pictures;
use crate::import::{Alpha, Material, Picture, Texture, Wrap};

/// Which UVs the material's texture uses, and how they are moved.
#[derive(Default)]
pub(crate) struct UvMapping {
    pub set: u32,
    pub transform: Affine2,
}

pub(crate) fn read(
    document: &Document,
    index: Option<Index<json::Material>>,
    pictures: &mut Pictures,
    diagnostics: &mut Diagnostics,
) -> Result<(Material, UvMapping)> {
    let Some(index) = index else { return Ok(Default::default()) };
    let source = document.get(index)?;
    let extensions = source.extensions.as_ref();
    let mut unlit = extensions.is_some_and(|it| it.unlit.is_some());
    let metallic = &source.pbr_metallic_roughness;
    let (factor, mut info) = match extensions.and_then(|it| it.pbr_specular_glossiness.as_ref()) {
        Some(glossy) => (Vec4::from(glossy.diffuse_factor.0), glossy.diffuse_texture.as_ref()),
        None => (Vec4::from(metallic.base_color_factor.0), metallic.base_color_texture.as_ref()),
    };
    let mut color = factor.truncate();
    // Blender exports an Emission shader as a black surface that glows.
    if color == Vec3::ZERO && source.emissive_factor.0 != [0.0; 3] {
        color = Vec3::from(source.emissive_factor.0);
        info = source.emissive_texture.as_ref();
        unlit = true;
    }
    let material = Material {
        name: source.name.clone().unwrap_or_else(|| format!("material {index}")),
        color: to_srgb(color),
        texture: info.map(|info| texture(document, info, pictures, diagnostics)).transpose()?,
        alpha: match valid(&source.alpha_mode, "alpha mode")? {
            AlphaMode::Opaque => Alpha::Opaque,
            AlphaMode::Mask => Alpha::Cutout(source.alpha_cutoff.unwrap_or_default().0),
            AlphaMode::Blend => Alpha::Blend(factor.w.clamp(0.0, 1.0)),
        },
        double_sided: source.double_sided,
        unlit,
    };
    Ok((material, info.map(mapping).unwrap_or_default()))
}

fn mapping(info: &Info) -> UvMapping {
    match info.extensions.as_ref().and_then(|it| it.texture_transform.as_ref()) {
        None => UvMapping { set: info.tex_coord, transform: Affine2::IDENTITY },
        Some(moved) => UvMapping {
            set: moved.tex_coord.unwrap_or(info.tex_coord),
            // The angle is counter-clockwise, and v points down.
            transform: Affine2::from_scale_angle_translation(
                Vec2::from(moved.scale.0),
                -moved.rotation.0,
                Vec2::from(moved.offset.0),
            ),
        },
    }
}

fn texture(
    document: &Document,
    info: &Info,
    pictures: &mut Pictures,
    diagnostics: &mut Diagnostics,
) -> Result<Texture> {
    let texture = document.get(info.index)?;
    let sampler = texture.sampler.map(|sampler| document.get(sampler)).transpose()?;
    let wrap = sampler.map_or([Wrap::Repeat; 2], |sampler| {
        [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
            Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        })
    });
    let picture = picture(document, texture.source, pictures).map_err(|error| match error.place {
        Place::Nowhere => error.in_file(document.path),
        _ => error,
    });
    Ok(Texture { picture: pictures.or_stand_in(picture, diagnostics), wrap })
}

fn picture(
    document: &Document,
    index: Index<json::Image>,
    pictures: &mut Pictures,
) -> Result<Arc<Picture>> {
    let image = document.get(index)?;
    let name = format!(
        "{} in {}",
        image.name.clone().unwrap_or_else(|| format!("image {index}")),
        document.path.file_name().unwrap_or_default().display()
    );
    let open = || match (image.buffer_view, &image.uri) {
        (Some(view), _) => pictures.decode(document.bytes(document.get(view)?)?, &name),
        (None, Some(uri)) => match resource(document.path, uri)? {
            Resource::Embedded(bytes) => pictures.decode(&bytes, &name),
            Resource::File(path) => pictures.open(&path),
        },
        (None, None) => Err(damaged(format!("image {index} has no data"))),
    };
    document.pictures[index.value()].get_or_init(open).clone()
}
