//! The dome that shows a sky's gradient.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use greybox_render::records::mesh;

use super::fields::Sky;
use super::look::{Build, Looks};
use crate::features::scripting::Survey;
use crate::fixed;
use crate::geometry::{PLAIN, Tag, Triangle};
use crate::import::Vertex;

/// Beyond any camera's near plane.
const RADIUS: f32 = 200.0;
/// Faces this small are within the GPU's reach at the usual field of view, so none needs splitting.
const SIDES: u32 = 16;
/// Each ring's degrees above the horizon, and how far its colour is from the horizon's.
const RINGS: [(f32, f32); 11] = [
    (-90.0, 1.0),
    (-70.0, 1.0),
    (-50.0, 1.0),
    (-30.0, 1.0),
    (-10.0, 1.0),
    (0.0, 0.0),
    (12.0, 0.35),
    (32.0, 0.7),
    (52.0, 0.9),
    (71.0, 0.97),
    (90.0, 1.0),
];

/// A sky of a single colour is drawn as the background, unless a script could change that.
pub(crate) fn needs_dome(sky: &Sky, survey: &Survey) -> bool {
    [sky.zenith, sky.ground] != [sky.horizon; 2] || survey.says(&["SetBackground"])
}

pub(crate) fn dome(sky: &Sky, looks: &mut Looks) -> mesh::Sky {
    let corner = |step: u32, (degrees, share): (f32, f32)| {
        let (sin, cos) = (TAU * (step % SIDES) as f32 / SIDES as f32).sin_cos();
        let (height, width) = degrees.to_radians().sin_cos();
        let pole = if degrees < 0.0 { sky.ground } else { sky.zenith };
        Vertex {
            position: Vec3::new(sin * width, height, cos * width) * RADIUS,
            normal: Vec3::ZERO,
            uv: Vec2::ZERO,
            color: sky.horizon.0.lerp(pole.0, share),
            bone: 0,
            morph: Default::default(),
        }
    };
    let tag = Tag::new(PLAIN, false);
    let mut triangles = Vec::new();
    for band in RINGS.windows(2) {
        for step in 0..SIDES {
            let [a, b, c, d] = [(step, 0), (step, 1), (step + 1, 1), (step + 1, 0)]
                .map(|(step, ring)| corner(step, band[ring]));
            triangles.extend([[a, b, c], [a, c, d]].map(|corners| Triangle { corners, tag }));
        }
    }
    let (mesh, shading) = looks.plain(&triangles, Build { is_sorted: false, ..Build::PLAIN });
    let look = looks.look(&mesh, &shading, false);
    mesh::Sky {
        look,
        horizon: fixed::color(sky.horizon.0),
        poles: [sky.ground, sky.zenith].map(|pole| fixed::color(pole.0)),
    }
}
