//! What the encoder must know of a mesh's colours before any look has given it them.

use std::f32::consts::{FRAC_PI_4, TAU};

use glam::Vec3;
use serde::Serialize;

use super::look::{Lighting, Shading};
use crate::cache::Digest;
use crate::fixed;
use crate::geometry::Coloring;
use crate::import::Vertex;

/// About how far apart the normals of two bones turn, in radians.
const BEND: f32 = 0.3;
/// About how much a lamp's light changes in a metre.
const LAMP_SLOPE: f32 = 0.4;
/// In metres: about how wide a small lamp's pool of light is.
const POOL: f32 = 3.0;

/// A mesh that only this shading colours.
impl Coloring for Shading<'_> {
    fn varies(&self) -> bool {
        Shading::varies(self)
    }

    fn distinction(&self, corner: &Vertex) -> [u32; 4] {
        [self.color(corner).0, 0, 0, 0]
    }

    fn contrast(&self, one: &Vertex, other: &Vertex) -> f32 {
        let [a, b] = [one, other].map(|it| Vec3::from(self.color(it).channels().map(f32::from)));
        let baked = (a - b).abs().max_element();
        match self.lighting {
            // What is baked is then a glow, in which 128 is one.
            Lighting::Live => contrast(one, other, turn(one, other) + baked / 128.0),
            _ => baked,
        }
    }

    fn lamplight(&self, corner: &Vertex) -> Vec3 {
        (corner.color * self.glow(corner)).min(Vec3::ONE)
    }

    fn digest(&self) -> Digest {
        Digest::of(self)
    }
}

/// A mesh for many looks.
#[derive(Serialize)]
pub(crate) struct Shared {
    pub lighting: Lighting,
    /// Each look can give every position its own colour.
    pub varies: bool,
}

impl Coloring for Shared {
    fn varies(&self) -> bool {
        self.varies
    }

    fn distinction(&self, corner: &Vertex) -> [u32; 4] {
        let rounded = |vector: Vec3, steps: f32| {
            let [x, y, z] =
                (vector * steps).round().as_ivec3().to_array().map(|it| it as u32 & 0xFFFF);
            [x | y << 16, z]
        };
        let normal =
            rounded(corner.normal, if self.lighting == Lighting::Baked { 512.0 } else { 0.0 });
        // Light changes little over a few centimetres, and bevels then need no shades of their own.
        let place = rounded(corner.position, if self.varies { 4.0 } else { 0.0 });
        [fixed::color(corner.color).0, normal[0], place[0], normal[1] | place[1] << 16]
    }

    fn contrast(&self, one: &Vertex, other: &Vertex) -> f32 {
        let turn = if self.lighting == Lighting::None { 0.0 } else { turn(one, other) };
        let slope = if self.varies { LAMP_SLOPE } else { 0.0 };
        contrast(one, other, turn + slope * one.position.distance(other.position))
    }

    /// A look's lamp may be anywhere, so this is a pattern of pools.
    fn lamplight(&self, corner: &Vertex) -> Vec3 {
        let wave = corner.position.map(|it| (it * TAU / POOL + FRAC_PI_4).sin());
        wave * corner.color.max_element() * if self.varies { 0.25 } else { 0.0 }
    }

    fn digest(&self) -> Digest {
        Digest::of(self)
    }
}

/// The most that a light of full strength differs by between two corners.
fn turn(one: &Vertex, other: &Vertex) -> f32 {
    one.normal.distance(other.normal) + if one.bone == other.bone { 0.0 } else { BEND }
}

/// Of two corners whose light differs by `light`.
fn contrast(one: &Vertex, other: &Vertex, light: f32) -> f32 {
    let own = (one.color - other.color).abs();
    255.0 * (own + one.color.max(other.color) * light).max_element()
}
