//! From far enough away, a texture such as grass or brick is one colour. Faces that do without it
//! are cheaper to draw, need no cutting, and can be joined across its seams.

use glam::{Vec2, Vec3};

use super::{Finish, Mapping, PLAIN, Tag, Triangle};
use crate::import::Vertex;

/// A texture is looked at in this many places along each side.
const SAMPLES: usize = 128;
/// Patches whose colours differ from their mean by less than this, as a root mean square, look even.
const EVEN: f32 = 0.035;
/// A face does without its baked texture once it is this many pixels across, and a pixel covers
/// this many texels. Its corners then have this many steps of colour, so that many are alike.
const BAKED_PIXELS: f32 = 6.0;
const BAKED_TEXELS: f32 = 2.0;
const BAKED_STEPS: f32 = 16.0;

#[derive(Clone, Copy)]
pub(crate) struct Blur {
    color: Vec3,
    /// The side, in UVs, of the smallest patches that all have about that colour.
    grain: f32,
}

impl Blur {
    /// `None` for a texture with large features, such as a picture or an atlas.
    pub(crate) fn of(sample: impl Fn(Vec2) -> Vec3) -> Option<Self> {
        let place = |it: usize| Vec2::new((it % SAMPLES) as f32, (it / SAMPLES) as f32) + 0.5;
        let mut patches: Vec<_> =
            (0..SAMPLES * SAMPLES).map(|it| sample(place(it) / SAMPLES as f32)).collect();
        let color = patches.iter().sum::<Vec3>() / patches.len() as f32;
        let mut side = SAMPLES;
        while side >= 4 {
            let squares = patches.iter().map(|patch| patch.distance_squared(color) / 3.0);
            if squares.sum::<f32>() / patches.len() as f32 <= EVEN * EVEN {
                return Some(Self { color, grain: 1.0 / side as f32 });
            }
            let mean = |it: usize| {
                let first = it / (side / 2) * 2 * side + it % (side / 2) * 2;
                [0, 1, side, side + 1].map(|step| patches[first + step]).iter().sum::<Vec3>() / 4.0
            };
            patches = (0..side * side / 4).map(mean).collect();
            side /= 2;
        }
        None
    }
}

/// The triangle without its texture, and the size of pixel in metres from which it looks the same.
pub(crate) fn blurred(triangle: &Triangle, finishes: &[Finish]) -> Option<(Triangle, f32)> {
    let finish = &finishes[triangle.tag.finish];
    if let Some(mapping) = finish.mapping.as_ref().filter(|it| it.is_baked) {
        return Some(unbaked(triangle, mapping));
    }
    let Blur { color, grain } = finish.blur()?;
    let [a, b, c] = triangle.corners.map(|corner| corner.uv);
    let uv_area = (b - a).perp_dot(c - a).abs() / 2.0;
    // A texel is as it is under a colour of one half.
    let plain = |it: Vertex| Vertex { uv: Vec2::ZERO, color: 2.0 * it.color * color, ..it };
    let tag = Tag { finish: PLAIN, ..triangle.tag };
    let pixel = grain * (triangle.area().length() / uv_area).sqrt();
    pixel.is_finite().then(|| (Triangle { corners: triangle.corners.map(plain), tag }, pixel))
}

/// A baked texture has a seam round every few faces, which would keep them all from being joined.
fn unbaked(triangle: &Triangle, mapping: &Mapping) -> (Triangle, f32) {
    let uvs = triangle.corners.map(|corner| corner.uv);
    let plain = |index: usize| {
        let (corner, [own, next, last]) =
            (triangle.corners[index], [0, 1, 2].map(|it| uvs[(index + it) % 3]));
        let near = [(0.1, 0.1), (0.4, 0.1), (0.1, 0.4), (0.3, 0.3)];
        let colors = near.map(|(a, b)| mapping.sample(own + (next - own) * a + (last - own) * b));
        let mean = colors.iter().sum::<Vec3>() / near.len() as f32;
        let color = (2.0 * corner.color * mean * BAKED_STEPS).round() / BAKED_STEPS;
        Vertex { uv: Vec2::ZERO, color, ..corner }
    };
    let [a, b, c] = uvs.map(|uv| uv * mapping.placement.size.as_vec2());
    let (side, texels) =
        (triangle.area().length().sqrt(), ((b - a).perp_dot(c - a).abs() / 2.0).max(1.0));
    let pixel = (side / BAKED_PIXELS).max(side / texels.sqrt() * BAKED_TEXELS).min(side);
    let tag = Tag { finish: PLAIN, ..triangle.tag };
    // In powers of two, so that many faces change at once.
    (Triangle { corners: [0, 1, 2].map(plain), tag }, pixel.log2().floor().exp2())
}
