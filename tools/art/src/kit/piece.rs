//! Building the kit's models from quads, none of which shows more than one repeat of its texture.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3, dvec3};

use super::textures::Texture;
use super::{rounded, scatter};
use crate::glb;
use crate::mesh::{Mesh, Paint, Vertex};

/// The left, top, right and bottom of the part of a texture that a quad shows.
pub(crate) type Patch = [f64; 4];
pub(crate) const WHOLE: Patch = [0.0, 0.0, 1.0, 1.0];

/// A mesh for each texture.
#[derive(Default)]
pub(crate) struct Piece(Vec<(Texture, Mesh)>);

impl Piece {
    pub(crate) fn glb(self) -> Vec<u8> {
        glb::model(&Vec::from_iter(self.0.into_iter().map(|it| it.1)))
    }

    /// Corners are positions and normals, anticlockwise from the bottom left. Two may coincide.
    pub(crate) fn smooth(
        mut self,
        texture: Texture,
        corners: [(DVec3, DVec3); 4],
        patch: Patch,
    ) -> Self {
        let [left, top, right, bottom] = patch;
        let uvs = [[left, bottom], [right, bottom], [right, top], [left, top]].map(DVec2::from);
        let vertex = |index: usize| Vertex {
            position: corners[index].0.map(|it| rounded(it, 4)).as_vec3(),
            normal: corners[index].1.normalize_or_zero().map(|it| rounded(it, 4)).as_vec3(),
            uv: uvs[index].map(|it| rounded(it, 4)).as_vec2(),
            color: Vec3::ONE,
        };
        let index = self.0.iter().position(|it| it.0 == texture).unwrap_or_else(|| {
            self.0.push((texture, Mesh::new(Paint::File(texture.file), 1.0)));
            self.0.len() - 1
        });
        let mesh = &mut self.0[index].1;
        for [a, b, c] in [[0, 1, 2], [0, 2, 3]].map(|triangle| triangle.map(vertex)) {
            if a.position != b.position && b.position != c.position && c.position != a.position {
                mesh.indices.extend((mesh.vertices.len() as u32..).take(3));
                mesh.vertices.extend([a, b, c]);
            }
        }
        self
    }

    pub(crate) fn flat(self, texture: Texture, points: [DVec3; 4], patch: Patch) -> Self {
        let normal = (points[2] - points[0]).cross(points[3] - points[1]);
        self.smooth(texture, points.map(|point| (point, normal)), patch)
    }

    /// Draws a profile of (y, z) along x, through `stops`. The texture repeats every two metres.
    pub(crate) fn sweep(mut self, texture: Texture, profile: &[[f64; 2]], stops: &[f64]) -> Self {
        for &[low, high] in profile.array_windows() {
            let rise = (DVec2::from(low).distance(high.into()) / 2.0).min(1.0);
            for &[from, to] in stops.array_windows() {
                let points = [(from, low), (to, low), (to, high), (from, high)];
                let left = from.rem_euclid(2.0) / 2.0;
                let patch = [left, 0.0, left + (to - from) / 2.0, rise];
                self = self.flat(texture, points.map(|(x, [y, z])| dvec3(x, y, z)), patch);
            }
        }
        self
    }

    /// Turns a profile of (radius, y) about y. Each radius varies by the share `roughness`.
    pub(crate) fn lathe(
        mut self,
        texture: Texture,
        profile: &[[f64; 2]],
        sides: usize,
        roughness: f64,
    ) -> Self {
        let corner = |ring: usize, side: usize| {
            let ([radius, y], side) = (profile[ring], side % sides);
            let radius =
                radius * (1.0 + roughness * (scatter(format_args!("{ring}, {side}")) - 0.5));
            let (below, above) = (ring.saturating_sub(1), (ring + 1).min(profile.len() - 1));
            let slope = DVec2::from(profile[above]) - DVec2::from(profile[below]);
            let (x, z) = (TAU * side as f64 / sides as f64).sin_cos();
            (dvec3(radius * x, y, radius * z), dvec3(slope.y * x, -slope.x, slope.y * z))
        };
        for ring in 0..profile.len() - 1 {
            for side in 0..sides {
                let corners = [(0, 0), (0, 1), (1, 1), (1, 0)];
                let corners = corners.map(|(up, along)| corner(ring + up, side + along));
                let (left, top) = ((side % 4) as f64 / 4.0, (ring % 2) as f64 / 2.0);
                self = self.smooth(texture, corners, [left, top, left + 0.25, top + 0.5]);
            }
        }
        self
    }

    /// Stands on the origin, and has no underside.
    pub(crate) fn cube(mut self, texture: Texture, side: f64) -> Self {
        let foot = [(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)];
        let foot = foot.map(|(x, z)| dvec3(x, 0.0, z) * side / 2.0);
        let top = foot.map(|point| point.with_y(side));
        for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            self = self.flat(texture, [foot[from], foot[to], top[to], top[from]], WHOLE);
        }
        self.flat(texture, top, WHOLE)
    }
}
