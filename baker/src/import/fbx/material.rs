//! The part of an FBX material that the console can show.

use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use ufbx::{MaterialMap, WrapMode};

use super::{Result, matrix};
use crate::diagnostic::{Diagnostics, Place};
use crate::import::pictures::Pictures;
use crate::import::{Alpha, Material, Picture, Texture, Wrap, companion, to_srgb};

/// Which UVs the material's texture uses, and how they are moved.
#[derive(Default)]
pub(crate) struct UvMapping {
    pub set: String,
    pub transform: DAffine3,
}

pub(crate) fn read(
    source: Option<&ufbx::Material>,
    path: &Path,
    pictures: &mut Pictures,
    diagnostics: &mut Diagnostics,
) -> (Material, UvMapping) {
    let Some(source) = source else { return Default::default() };
    let (base, opacity) = (&source.pbr.base_color, &source.pbr.opacity);
    let image = file_texture(base);
    let texture = image.map(|image| {
        let picture = picture(image, path, pictures).map_err(|error| match error.place {
            Place::Nowhere => error.in_file(path),
            _ => error,
        });
        let wrap = [image.wrap_u, image.wrap_v]
            .map(|mode| if mode == WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
        Texture { picture: pictures.or_stand_in(picture, diagnostics), wrap }
    });
    let color = DVec3::new(base.value_vec4.x, base.value_vec4.y, base.value_vec4.z).as_vec3();
    // A texture takes the place of the colour rather than multiplying it.
    let is_colored = texture.is_none() && base.has_value && color.is_finite();
    let masks = [opacity, &source.fbx.transparency_color, &source.fbx.transparency_factor];
    let alpha = match opacity.value_vec4.x as f32 {
        _ if masks.into_iter().any(|map| file_texture(map).is_some()) => Alpha::Cutout(0.5),
        share if opacity.has_value && (0.0..1.0).contains(&share) => Alpha::Blend(share),
        _ => Alpha::Opaque,
    };
    let material = Material {
        name: source.element.name.to_string(),
        color: if is_colored { to_srgb(color) } else { Vec3::ONE },
        texture,
        alpha,
        double_sided: source.features.double_sided.enabled,
        unlit: source.features.unlit.enabled,
    };
    let mapping = image
        .map(|it| UvMapping { set: it.uv_set.to_string(), transform: matrix(&it.uv_to_texture) });
    (material, mapping.unwrap_or_default())
}

/// The first image among a map's layers.
fn file_texture(map: &MaterialMap) -> Option<&ufbx::Texture> {
    map.texture.as_ref()?.file_textures.as_ref().first().map(|it| &**it)
}

fn picture(image: &ufbx::Texture, path: &Path, pictures: &mut Pictures) -> Result<Arc<Picture>> {
    let names = [&image.relative_filename, &image.absolute_filename, &image.filename];
    let written = names.into_iter().find(|name| !name.is_empty()).map_or("", |name| name);
    if image.content.is_empty() {
        return pictures.open(&companion(path, written)?);
    }
    pictures.decode(&image.content, written.rsplit(['/', '\\']).next().unwrap_or(written))
}
