//! From far enough away, a texture such as grass or brick is one colour. Faces that do without it
//! are cheaper to draw, need no cutting, and can be joined across its seams.

use glam::{Vec2, Vec3};

use super::{Finish, PLAIN, Tag, Triangle};
use crate::import::Vertex;

/// A texture is looked at in this many places along each side.
const SAMPLES: usize = 128;
/// Patches whose colours differ from their mean by less than this, as a root mean square, look even.
const EVEN: f32 = 0.035;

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
    let Blur { color, grain } = finishes[triangle.tag.finish].blur()?;
    let [a, b, c] = triangle.corners.map(|corner| corner.uv);
    let uv_area = (b - a).perp_dot(c - a).abs() / 2.0;
    // A texel is as it is under a colour of one half.
    let plain = |it: Vertex| Vertex { uv: Vec2::ZERO, color: 2.0 * it.color * color, ..it };
    let tag = Tag { finish: PLAIN, ..triangle.tag };
    let pixel = grain * (triangle.area().length() / uv_area).sqrt();
    pixel.is_finite().then(|| (Triangle { corners: triangle.corners.map(plain), tag }, pixel))
}
