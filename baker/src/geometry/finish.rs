//! What covers a face, and how its UVs become the GPU's texel coordinates.

use std::sync::{Arc, OnceLock};

use glam::{IVec2, Vec2, Vec3};
use greybox_render::records::material::{Material, MaterialFlags};
use serde::{Serialize, Serializer};

use super::blur::Blur;
use crate::document::{Blend, FlipBook};
use crate::fixed;
use crate::import::{Picture, Vertex, Wrap};
use crate::texture::Placement;

/// The finish with no texture or blending, which every scene has.
pub(crate) const PLAIN: usize = 0;

/// A texel coordinate is a byte.
const PAGE: i32 = 256;
/// A coordinate this close to a texel's border lies on it, and goes to the side of its face.
const NUDGE: f32 = 1.0 / 16.0;
/// A texture has detail if it strays this far from a smooth gradient across a face.
const DETAIL: f32 = 0.06;

#[derive(Serialize)]
pub(crate) struct Finish {
    pub mapping: Option<Mapping>,
    pub blend: Blend,
    /// Made from the other two.
    #[serde(skip)]
    blur: OnceLock<Option<Blur>>,
}

#[derive(Serialize)]
pub(crate) struct Mapping {
    #[serde(serialize_with = "by_digest")]
    pub picture: Arc<Picture>,
    pub placement: Placement,
    /// `None` along an axis whose UVs stay within the texture.
    pub wrap: [Option<Wrap>; 2],
    /// Repeats a second.
    pub scroll: Vec2,
    pub flip_book: Option<FlipBook>,
    /// A reduction has made it, so each face has its own part of it.
    pub is_baked: bool,
}

fn by_digest<S: Serializer>(picture: &Picture, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(picture.digest.as_bytes())
}

/// A face's corners in its texture page.
pub(crate) struct Texels {
    pub corners: Vec<[u8; 2]>,
    /// They count on the texture window.
    pub windowed: bool,
}

impl Finish {
    pub(crate) fn new(mapping: Option<Mapping>, blend: Blend) -> Self {
        Self { mapping, blend, blur: OnceLock::new() }
    }

    /// What its texture comes to from far away, if one solid colour can stand for it.
    pub(crate) fn blur(&self) -> Option<Blur> {
        let mapping = self.mapping.as_ref()?;
        if self.blend != Blend::Opaque || mapping.placement.has_holes || mapping.is_animated() {
            return None;
        }
        *self.blur.get_or_init(|| Blur::of(|uv| mapping.sample(uv)))
    }

    /// The texture page, with the blend mode. An opaque face's is the one that its fog needs.
    pub(crate) fn page(&self) -> u16 {
        let mode = match self.blend {
            Blend::Average => 0,
            Blend::Opaque | Blend::Add => 1,
            Blend::Subtract => 2,
            Blend::AddQuarter => 3,
        };
        self.mapping.as_ref().map_or(0, |it| it.placement.page) | mode << 5
    }

    /// What a face needs besides its palette and page. Most faces need nothing, and share one.
    pub(crate) fn material(&self, windowed: bool) -> Material {
        let mut material: Material = bytemuck::Zeroable::zeroed();
        let flags = &mut material.flags;
        flags.set(MaterialFlags::TEXTURED, self.mapping.is_some());
        flags.set(MaterialFlags::TRANSLUCENT, self.blend != Blend::Opaque);
        flags.set(MaterialFlags::GLOWS, !matches!(self.blend, Blend::Opaque | Blend::Average));
        match &self.mapping {
            None if self.blend != Blend::Opaque => material.page = self.page(),
            None => {}
            Some(mapping) => {
                if mapping.placement.has_holes || self.blend == Blend::Average {
                    material.flags |= MaterialFlags::PIERCED;
                    material.silhouette = u32::from(mapping.placement.silhouette) << 16;
                }
                if windowed {
                    mapping.set_window(&mut material);
                }
            }
        }
        material
    }

    pub(crate) fn is_see_through(&self) -> bool {
        self.blend != Blend::Opaque
            || self.mapping.as_ref().is_some_and(|it| it.placement.has_holes)
    }

    /// Whether the GPU can map one face with these corners.
    pub(crate) fn fits(&self, corners: &[Vertex]) -> bool {
        self.mapping
            .as_ref()
            .is_none_or(|it| (0..2).all(|axis| it.overreach(corners, axis).is_none()))
    }

    /// How many times as much of a tiled texture as the GPU can map lies across a face.
    pub(crate) fn pages_spanned(&self, corners: &[Vertex]) -> f32 {
        let Some(mapping) = self.mapping.as_ref().filter(|it| it.repeats(0) && it.repeats(1))
        else {
            return 0.0;
        };
        let along = |axis: usize| {
            let (least, most) = mapping.range(corners, axis);
            (most - least) as f32 / mapping.span(axis) as f32
        };
        along(0).max(along(1))
    }

    /// The colour of each corner, with its texel.
    pub(crate) fn colors(&self, corners: &[Vertex; 3]) -> [Vec3; 3] {
        let Some(mapping) = &self.mapping else { return corners.map(|corner| corner.color) };
        let middle = middle_uv(corners);
        corners.map(|corner| 2.0 * corner.color * mapping.sample(corner.uv.lerp(middle, 0.1)))
    }

    /// Whether anything on the face would show it being bent or stretched.
    pub(crate) fn has_detail(&self, corners: &[Vertex; 3]) -> bool {
        let Some(mapping) = &self.mapping else { return false };
        if mapping.is_animated() || mapping.is_baked {
            return true;
        }
        let middle = middle_uv(corners);
        let uvs = corners.map(|corner| corner.uv.lerp(middle, 0.1));
        let colors = uvs.map(|uv| mapping.sample(uv));
        // These steps never repeat, so no regular pattern hides between the samples.
        (1..24).any(|step| {
            let at = (Vec2::new(0.754_877_7, 0.569_840_3) * step as f32).fract();
            let at = if at.x + at.y > 1.0 { 1.0 - at } else { at };
            let weights = [1.0 - at.x - at.y, at.x, at.y];
            let uv = (0..3).map(|i| uvs[i] * weights[i]).sum();
            let smooth: Vec3 = (0..3).map(|i| colors[i] * weights[i]).sum();
            (mapping.sample(uv) - smooth).abs().max_element() > DETAIL
        })
    }
}

fn middle_uv(corners: &[Vertex]) -> Vec2 {
    corners.iter().map(|corner| corner.uv).sum::<Vec2>() / corners.len() as f32
}

impl Mapping {
    /// The UV along `axis` at which a face must be cut, if it must.
    pub(crate) fn overreach(&self, corners: &[Vertex], axis: usize) -> Option<f32> {
        let size = self.placement.size[axis] as i32;
        let (least, most) = self.range(corners, axis);
        let border = if self.repeats(axis) {
            let span = self.span(axis);
            // The middle one of the borders that it crosses, so that the pieces are few cuts deep.
            let middle = (least.div_euclid(span) + most.div_euclid(span) + 1).div_euclid(2) * span;
            Some(middle).filter(|_| most - self.base(least, axis) >= span)
        } else {
            [0, size].into_iter().find(|&border| least < border - 1 && most > border)
        };
        border.map(|texel| texel as f32 / size as f32)
    }

    /// For a face that [`Finish::fits`].
    pub(crate) fn texels(&self, corners: &[Vertex]) -> Texels {
        let period = self.placement.period.as_ivec2();
        let ranges = [0, 1].map(|axis| self.range(corners, axis));
        let base = IVec2::from([0, 1].map(|axis| self.base(ranges[axis].0, axis)));
        let straddles =
            |axis: usize| self.repeats(axis) && ranges[axis].1 - base[axis] >= period[axis];
        let windowed = self.is_animated() || straddles(0) || straddles(1);
        let coordinate = |corner: &Vertex, axis: usize| {
            let texel = self.texel(corner, corners, axis) - base[axis];
            if windowed && self.is_framed(axis) {
                let most = if self.repeats(axis) { self.span(axis) } else { period[axis] };
                texel.clamp(0, most - 1) as u8
            } else {
                (texel.clamp(0, period[axis] - 1) + self.placement.origin[axis] as i32) as u8
            }
        };
        let corners = corners.iter().map(|it| [coordinate(it, 0), coordinate(it, 1)]).collect();
        Texels { corners, windowed }
    }

    fn set_window(&self, material: &mut Material) {
        let Placement { period, origin, size, .. } = self.placement;
        for axis in 0..2 {
            let is_framed = self.is_framed(axis);
            material.window_size[axis] = if is_framed { period[axis] as u16 } else { PAGE as u16 };
            material.window_origin[axis] = if is_framed { origin[axis] as u8 } else { 0 };
            material.scroll[axis] = fixed::number(self.scroll[axis] * size[axis] as f32);
        }
        if let Some(book) = &self.flip_book {
            (material.columns, material.frames) = (book.columns as u8, book.frame_count() as u8);
            material.frames_per_second = fixed::number(book.fps);
        }
    }

    fn is_animated(&self) -> bool {
        self.flip_book.is_some() || self.scroll != Vec2::ZERO
    }

    fn repeats(&self, axis: usize) -> bool {
        matches!(self.wrap[axis], Some(Wrap::Repeat | Wrap::Mirror))
    }

    fn is_framed(&self, axis: usize) -> bool {
        self.repeats(axis) || self.flip_book.is_some()
    }

    /// The texels that one face can cover along a repeating axis. Scrolling adds up to a period.
    fn span(&self, axis: usize) -> i32 {
        if self.scroll[axis] == 0.0 { PAGE } else { PAGE - self.placement.period[axis] as i32 }
    }

    /// The start of the repeat that a texel is in.
    fn base(&self, texel: i32, axis: usize) -> i32 {
        let period = self.placement.period[axis] as i32;
        if self.repeats(axis) { texel.div_euclid(period) * period } else { 0 }
    }

    fn range(&self, corners: &[Vertex], axis: usize) -> (i32, i32) {
        let texels = corners.iter().map(|corner| self.texel(corner, corners, axis));
        texels.fold((i32::MAX, i32::MIN), |(least, most), it| (least.min(it), most.max(it)))
    }

    fn texel(&self, corner: &Vertex, face: &[Vertex], axis: usize) -> i32 {
        let size = self.placement.size[axis] as f32;
        let (at, middle) = (corner.uv[axis] * size, middle_uv(face)[axis] * size);
        (at + (middle - at).clamp(-NUDGE, NUDGE)).floor() as i32
    }

    pub(super) fn sample(&self, uv: Vec2) -> Vec3 {
        let pixels = &self.picture.preview;
        let [x, y] = [(0, pixels.width()), (1, pixels.height())].map(|(axis, side)| {
            let share = self.wrap[axis].unwrap_or(Wrap::Clamp).apply(uv[axis]);
            ((share * side as f32) as u32).min(side - 1)
        });
        let [red, green, blue, alpha] = pixels.get_pixel(x, y).0.map(|it| f32::from(it) / 255.0);
        Vec3::new(red, green, blue) * if self.placement.has_holes { alpha } else { 1.0 }
    }
}
