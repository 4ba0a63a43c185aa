//! Reducing a model's opaque triangles by their pictures, with `greybox_reduce`.

use std::collections::BTreeMap;

use glam::{UVec2, Vec2};
use greybox_reduce::{Corner, Face, Light, Model, Paint, Reduced, Skeleton, Texture};
use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::material::Cover;
use super::source::NEUTRAL;
use super::surroundings::Setting;
use crate::cache::{Cache, Digest};
use crate::geometry::{self, Bounds, PLAIN, Tag, Triangle};
use crate::import::{Vertex, Wrap};

/// With more triangles than this, each covers so few pixels that pictures tell little.
const MOST_TRIANGLES: usize = 3000;
/// A closed shape needs this many.
const FEWEST_TRIANGLES: usize = 4;
/// In metres. A larger model is a landscape or a street, which is seen a part at a time.
const LARGEST_THING: f32 = 16.0;
/// A new texture cannot stand for tiled ones that show more texels than this.
const MOST_TILED_TEXELS: f32 = 512.0 * 512.0;
/// The triangles of a simple animated figure, and the new texels that any has for each triangle.
const SIMPLE_FIGURE: u32 = 1024;
const FIGURE_TEXELS: u32 = 6;

/// One part of a model, and what it may keep.
#[derive(Serialize)]
pub(crate) struct Input<'a> {
    pub triangles: &'a [Triangle],
    /// By finish, for those that the triangles have.
    pub covers: BTreeMap<usize, Cover<'a>>,
    pub setting: &'a Setting<'a>,
    pub budget: usize,
    /// As in [`Model::shape`].
    pub effort: f32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Output {
    /// Each with whether it shows the new texture, which has no finish yet.
    pub reduced: Vec<(Triangle, bool)>,
    /// The see-through and animated triangles, all as they were.
    pub others: Vec<Triangle>,
    texture: Option<(UVec2, Vec<u8>)>,
}

impl Output {
    pub(crate) fn take_texture(&mut self) -> Option<RgbaImage> {
        self.texture.take().and_then(|(size, pixels)| RgbaImage::from_raw(size.x, size.y, pixels))
    }
}

/// `None` for a model that pictures from outside cannot judge. A new texture has at most `texels`.
pub(crate) fn reduce(input: &Input, light: &Light, texels: u32, cache: &Cache) -> Option<Output> {
    let digest = Digest::of(input);
    cache.get("paint of a reduced mesh", (digest, Digest::of(light), texels), || {
        let (opaque, others): (Vec<_>, Vec<_>) =
            input.triangles.iter().partition(|it| input.is_opaque(it));
        let budget = input.budget - (input.budget * others.len()).div_ceil(input.triangles.len());
        if !(FEWEST_TRIANGLES..=MOST_TRIANGLES).contains(&budget) || !input.is_a_thing(&opaque) {
            return None;
        }
        let texels = texels.min(input.most_texels());
        let model = input.model(&opaque, texels > 0);
        let key = (digest, model.may_bake);
        let shape = cache.get("shape of a reduced mesh", key, || model.shape(budget, input.effort));
        let Reduced { faces, texture } = model.paint(shape, light, texels);
        let reduced = Vec::from_iter(faces.iter().map(|face| {
            let tag = opaque[face.source].tag;
            let (finish, is_textured) = match face.paint {
                Paint::Source => (tag.finish, input.covers[&tag.finish].texture.is_some()),
                paint => (PLAIN, paint == Paint::Baked),
            };
            let corners = [0, 1, 2].map(|index| {
                let Corner { position, normal, uv, color, .. } = face.corners[index];
                let source = face.source_corners[index];
                let color = if is_textured { color * NEUTRAL } else { color };
                Vertex { position, normal, uv, color, ..opaque[source / 3].corners[source % 3] }
            });
            (Triangle { corners, tag: Tag { finish, ..tag } }, face.paint == Paint::Baked)
        }));
        (!reduced.is_empty()).then_some(Output { reduced, others, texture })
    })
}

impl<'a> Input<'a> {
    /// Exporters often give a whole character the cut-out material that only its hair needs.
    fn is_opaque(&self, triangle: &Triangle) -> bool {
        let cover = &self.covers[&triangle.tag.finish];
        let is_solid = || texture(cover).is_none_or(|it| it.is_solid(uvs(triangle)));
        cover.is_still_and_opaque && (!cover.is_cutout || is_solid())
    }

    /// Whether it is seen whole and from outside, with no more detail than one texture holds.
    fn is_a_thing(&self, opaque: &[Triangle]) -> bool {
        let tiled_texels = |triangle: &Triangle| {
            let (texture, [a, b, c]) =
                (texture(&self.covers[&triangle.tag.finish])?, uvs(triangle));
            let texels =
                (b - a).perp_dot(c - a).abs() / 2.0 * texture.size.element_product() as f32;
            (texture.wrap != [greybox_reduce::Wrap::Clamp; 2]).then_some(texels)
        };
        let Setting { scale, armature, ref eyes, .. } = *self.setting;
        let size = geometry::bounds(opaque).size() * scale;
        let is_a_place =
            || size.max_element() > LARGEST_THING || geometry::has_an_inside(opaque, scale, eyes);
        size.length_squared().is_normal()
            && opaque.iter().filter_map(tiled_texels).sum::<f32>() <= MOST_TILED_TEXELS
            && (armature.is_some() || !is_a_place())
    }

    /// A figure is small on the screen and stored with every scene, so a simple one gets few texels,
    /// and none if it had none.
    fn most_texels(&self) -> u32 {
        let is_plain = self.covers.values().all(|cover| cover.texture.is_none());
        match self.triangles.len() as u32 {
            _ if self.setting.armature.is_none() => u32::MAX,
            ..=SIMPLE_FIGURE if is_plain => 0,
            triangles => FIGURE_TEXELS * triangles.max(SIMPLE_FIGURE).next_power_of_two(),
        }
    }

    fn model(&self, opaque: &[Triangle], may_bake: bool) -> Model<'a> {
        let textured = self.covers.iter().filter_map(|(&finish, it)| Some((finish, texture(it)?)));
        let (finishes, textures): (Vec<_>, Vec<_>) = textured.unzip();
        let armature = self.setting.armature;
        let keyed = opaque.iter().flat_map(|it| &it.corners).filter(|it| it.morph.row != 0);
        // A mouth that opens uncovers the teeth, which lie behind all that moves.
        let keyed = keyed
            .flat_map(|it| [-3.0, 3.0].map(|reach| it.position + reach * it.morph.sway.length()));
        let keyed = keyed.map(Bounds::point).reduce(Bounds::union);
        let face = |triangle: &Triangle| {
            let texture = finishes.iter().position(|&it| it == triangle.tag.finish);
            let corner = |Vertex { position, normal, uv, color, bone, morph, .. }| Corner {
                position,
                normal,
                uv,
                color: if texture.is_some() { color / NEUTRAL } else { color },
                bone: armature.map_or(0, |it| it.bone_of[bone as usize] as u32),
                shape_row: morph.row,
                sway: morph.sway,
            };
            let is_keyed = keyed.is_some_and(|it| it.gap(Bounds::of(triangle.positions())) == 0.0);
            Face {
                corners: triangle.corners.map(corner),
                texture,
                two_sided: triangle.tag.two_sided,
                may_emerge: is_keyed || self.setting.has_other_poses,
            }
        };
        let skeleton = armature.map(|armature| Skeleton {
            to_bone: armature.bones.iter().map(|it| it.reference.inverse().as_affine3a()).collect(),
            poses: &armature.poses,
        });
        let faces = opaque.iter().map(face).collect();
        Model {
            faces,
            textures,
            skeleton,
            joined_sides: self.setting.joined_sides,
            may_bake,
            has_steady_light: self.setting.has_steady_light,
        }
    }
}

fn uvs(triangle: &Triangle) -> [Vec2; 3] {
    triangle.corners.map(|corner| corner.uv)
}

fn texture<'a>(cover: &Cover<'a>) -> Option<Texture<'a>> {
    let (picture, wrap) = cover.texture?;
    let wrap = wrap.map(|wrap| match wrap {
        Some(Wrap::Repeat) => greybox_reduce::Wrap::Repeat,
        Some(Wrap::Mirror) => greybox_reduce::Wrap::Mirror,
        Some(Wrap::Clamp) | None => greybox_reduce::Wrap::Clamp,
    });
    Some(Texture { pixels: &picture.preview, size: picture.preview.dimensions().into(), wrap })
}
