//! The source's textures.

use glam::{UVec2, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};

use crate::{Face, Model, scattered};

/// A texture has detail if it strays this far from a smooth gradient across a face.
const DETAIL: f32 = 0.06;
/// How many places of a face are looked at.
const SAMPLES: usize = 32;

/// A picture, and how it lies on faces.
#[derive(Clone, Copy)]
pub struct Texture<'a> {
    /// RGBA, row by row.
    pub pixels: &'a [u8],
    /// In pixels.
    pub size: UVec2,
    /// Along U, then along V.
    pub wrap: [Wrap; 2],
}

/// What UVs outside 0 to 1 show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wrap {
    /// The pixels of the edge.
    Clamp,
    /// Copies.
    Repeat,
    /// Copies, of which every other is mirrored.
    Mirror,
}

impl Texture<'_> {
    /// RGBA from 0 to 1.
    pub fn sample(&self, uv: Vec2) -> Vec4 {
        let [x, y] = [0, 1].map(|axis| {
            let share = match self.wrap[axis] {
                Wrap::Clamp => uv[axis],
                Wrap::Repeat => uv[axis].rem_euclid(1.0),
                Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
            };
            ((share * self.size[axis] as f32) as u32).min(self.size[axis] - 1)
        });
        let pixel = self.pixels.as_chunks::<4>().0[(y * self.size.x + x) as usize];
        Vec4::from(pixel.map(f32::from)) / 255.0
    }

    /// The GPU's corners are whole texels. One on a border goes to the side of its face.
    fn at_texels(&self, uvs: [Vec2; 3]) -> [Vec2; 3] {
        let (size, middle) = (self.size.as_vec2(), (uvs[0] + uvs[1] + uvs[2]) / 3.0);
        let nudge = |uv: Vec2| ((middle - uv) * size).clamp(Vec2::NEG_ONE, Vec2::ONE) / 16.0;
        uvs.map(|uv| ((uv * size + nudge(uv)).floor() + 0.5) / size)
    }

    /// Whether a face with these UVs shows only pixels that are opaque.
    pub fn is_solid(&self, uvs: [Vec2; 3]) -> bool {
        places().all(|weights| self.sample(mix_uvs(uvs, weights)).w == 1.0)
    }

    /// Whether the colours of its corners could not stand for a face with these UVs.
    pub fn has_detail(&self, uvs: [Vec2; 3]) -> bool {
        let uvs = inset(uvs);
        let [a, b, c] = uvs.map(|uv| self.sample(uv).xyz());
        places().any(|weights| {
            let smooth = a * weights.x + b * weights.y + c * weights.z;
            (self.sample(mix_uvs(uvs, weights)).xyz() - smooth).abs().max_element() > DETAIL
        })
    }
}

impl Model<'_> {
    /// The unlit colour of a point of a face.
    pub(crate) fn albedo(&self, face: &Face, weights: Vec3A) -> Vec3A {
        let [a, b, c] = face.corners.each_ref().map(|corner| Vec3A::from(corner.color));
        let color = a * weights.x + b * weights.y + c * weights.z;
        let Some(texture) = face.texture else { return color };
        let texture = &self.textures[texture];
        color * Vec3A::from_vec4(texture.sample(mix_uvs(texture.at_texels(face.uvs()), weights)))
    }

    /// The unlit colours of a face's corners.
    pub(crate) fn corner_albedos(&self, face: &Face) -> [Vec3; 3] {
        let uvs = inset(face.uvs());
        let texel = |uv| face.texture.map_or(Vec3::ONE, |it| self.textures[it].sample(uv).xyz());
        [0, 1, 2].map(|corner| face.corners[corner].color * texel(uvs[corner]))
    }
}

impl Face {
    pub(crate) fn uvs(&self) -> [Vec2; 3] {
        self.corners.each_ref().map(|corner| corner.uv)
    }
}

/// A corner on the border of an atlas's swatch could otherwise take the next swatch's colour.
fn inset(uvs: [Vec2; 3]) -> [Vec2; 3] {
    uvs.map(|uv| uv.lerp((uvs[0] + uvs[1] + uvs[2]) / 3.0, 0.05))
}

pub(crate) fn mix_uvs([a, b, c]: [Vec2; 3], weights: Vec3A) -> Vec2 {
    a * weights.x + b * weights.y + c * weights.z
}

fn places() -> impl Iterator<Item = Vec3A> {
    (0..SAMPLES).map(scattered).map(|at| {
        let at = if at.x + at.y > 1.0 { 1.0 - at } else { at };
        Vec3A::new(1.0 - at.x - at.y, at.x, at.y)
    })
}
