//! The part of a glTF material that the console can show.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use serde::Deserialize;
use serde_json::Value;

use super::document::{Document, Resource, damaged, resource, valid};
use super::{Result, to_srgb};
use crate::diagnostic::{Diagnostics, Place};
use crate::import::faces::Faces;
use crate::import::left_out::LeftOut;
use crate::import::pictures::Pictures;
use crate::import::shader::{self, Map, OpacityMap, Role, Shader};
use crate::import::{Alpha, Material, Picture, Texture, Wrap};

/// Each gives a texture an image in another format.
pub(super) const IMAGE_EXTENSIONS: [&str; 5] = [
    "EXT_texture_webp",
    "MSFT_texture_dds",
    "EXT_texture_avif",
    "KHR_texture_basisu",
    "EXT_texture_astc",
];
/// Where a material has what the console cannot show, and what to call that.
const UNSHOWN: [(&str, &str); 9] = [
    ("/normalTexture", "the normal map"),
    ("/occlusionTexture", "the occlusion map"),
    ("/pbrMetallicRoughness/metallicRoughnessTexture", "the metal and roughness map"),
    ("/extensions/KHR_materials_pbrSpecularGlossiness/specularGlossinessTexture", "the gloss map"),
    ("/extensions/KHR_materials_anisotropy/anisotropyStrength", "the anisotropy"),
    ("/extensions/KHR_materials_clearcoat/clearcoatFactor", "the clear coat"),
    (
        "/extensions/KHR_materials_diffuse_transmission/diffuseTransmissionFactor",
        "the translucency",
    ),
    ("/extensions/KHR_materials_iridescence/iridescenceFactor", "the iridescence"),
    ("/extensions/KHR_materials_sheen/sheenColorFactor", "the sheen"),
];

/// A set of UVs is named by its number.
pub(crate) type UvMapping = shader::UvMapping<u32>;

/// No faces yet, and what their UVs must go through.
pub(crate) fn read(
    document: &Document,
    index: Option<Index<json::Material>>,
    pictures: &mut Pictures,
    diagnostics: &mut Diagnostics,
) -> Result<(Faces, UvMapping)> {
    let Some(index) = index else { return Ok(Default::default()) };
    let source = document.get(index)?;
    let (extensions, metallic) = (source.extensions.as_ref(), &source.pbr_metallic_roughness);
    let (factor, color) = match extensions.and_then(|it| it.pbr_specular_glossiness.as_ref()) {
        Some(glossy) => (Vec4::from(glossy.diffuse_factor.0), glossy.diffuse_texture.as_ref()),
        None => (Vec4::from(metallic.base_color_factor.0), metallic.base_color_texture.as_ref()),
    };
    let coverage = match valid(&source.alpha_mode, "alpha mode")? {
        AlphaMode::Opaque => Alpha::Opaque,
        AlphaMode::Mask => Alpha::Cutout(source.alpha_cutoff.unwrap_or_default().0),
        AlphaMode::Blend => Alpha::Blend(1.0),
    };
    let unlit = extensions.is_some_and(|it| it.unlit.is_some());
    let others = &document.json["materials"][index.value()]["extensions"];
    let number = |value: &Value, absent: f32| value.as_f64().map_or(absent, |it| it as f32);
    let glass = &others["KHR_materials_transmission"];
    let transmission = number(&glass["transmissionFactor"], 0.0);
    let volume = &others["KHR_materials_volume"];
    let is_tinted = transmission > 0.0 && number(&volume["thicknessFactor"], 0.0) > 0.0;
    let tint = Vec3::deserialize(&volume["attenuationColor"]).ok().filter(|_| is_tinted);
    let strength = number(&others["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0);
    // An unlit material's emission is there for programs that lack the extension.
    let emits = !unlit || factor.truncate() == Vec3::ZERO;
    let emission = Vec3::from(source.emissive_factor.0) * if emits { strength } else { 0.0 };

    let mut map = |info: Option<&Info>, role: Role, is_used: bool| match info.filter(|_| is_used) {
        Some(info) => map(document, info, role, pictures, diagnostics),
        None => Ok(None),
    };
    let color_map = map(color, Role::Color, true)?;
    let glow = source.emissive_texture.as_ref();
    let emission_map = map(glow, Role::Emission, emission != Vec3::ZERO)?;
    let clearness = Info::deserialize(&glass["transmissionTexture"]).ok();
    let shader = Shader {
        material: Material {
            name: name(source, index.value()),
            color: to_srgb(factor.truncate() * tint.unwrap_or(Vec3::ONE)),
            texture: None,
            alpha: coverage.times(factor.w),
            double_sided: source.double_sided,
            unlit,
        },
        color_map,
        opacity_map: if coverage == Alpha::Opaque { OpacityMap::None } else { OpacityMap::Color },
        // Without its map, the factor would light up the whole material.
        emission: if glow.is_some() && emission_map.is_none() { Vec3::ZERO } else { emission },
        emission_map,
        transmission,
        transmission_map: map(clearness.as_ref(), Role::Mask, transmission > 0.0)?,
    };
    let (mut faces, mapping) = shader.into_faces(document.path, pictures, diagnostics);
    faces.variation.uses_vertex_alpha = coverage != Alpha::Opaque;
    Ok((faces, mapping))
}

fn name(material: &json::Material, index: usize) -> String {
    material.name.clone().unwrap_or_else(|| format!("material {index}"))
}

/// Of the materials that the meshes have by default.
pub(crate) fn left_out(document: &Document) -> LeftOut {
    let mut left_out = LeftOut::default();
    let primitives = document.root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    for index in primitives.filter_map(|primitive| primitive.material) {
        let Ok(material) = document.get(index) else { continue };
        let written = &document.json["materials"][index.value()];
        for (pointer, kind) in UNSHOWN {
            if written.pointer(pointer).is_some_and(|it| !is_zero(it)) {
                left_out.add(kind, &name(material, index.value()));
            }
        }
    }
    left_out
}

fn is_zero(factor: &Value) -> bool {
    factor.as_array().map_or(*factor == 0, |parts| parts.iter().all(is_zero))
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

fn map(
    document: &Document,
    info: &Info,
    role: Role,
    pictures: &mut Pictures,
    diagnostics: &mut Diagnostics,
) -> Result<Option<Map<u32>>> {
    let texture = document.get(info.index)?;
    let sampler = texture.sampler.map(|sampler| document.get(sampler)).transpose()?;
    let wrap = sampler.map_or([Wrap::Repeat; 2], |sampler| {
        [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
            Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        })
    });
    let written = &document.json["textures"][info.index.value()];
    let holders = IMAGE_EXTENSIONS.iter().map(|name| &written["extensions"][name]);
    let source =
        [written].into_iter().chain(holders).find_map(|it| Index::deserialize(&it["source"]).ok());
    let picture = source
        .ok_or_else(|| damaged(format!("texture {} has no image", info.index)))
        .and_then(|source| picture(document, source, pictures))
        .map_err(|error| match error.place {
            Place::Nowhere => error.in_file(document.path),
            _ => error,
        });
    let picture = role.picture(picture, pictures, diagnostics);
    Ok(picture.map(|picture| Map { texture: Texture { picture, wrap }, mapping: mapping(info) }))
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
        (Some(view), _) => pictures.decode(document.bytes(view)?, &name),
        (None, Some(uri)) => match resource(document.path, uri)? {
            Resource::Embedded(bytes) => pictures.decode(&bytes, &name),
            Resource::File(path) => pictures.open(&path),
        },
        (None, None) => Err(damaged(format!("image {index} has no data"))),
    };
    document.pictures[index.value()].get_or_init(open).clone()
}
