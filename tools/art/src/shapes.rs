//! Shapes that samples, tests and benchmarks share.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::mesh::{Mesh, Paint, Vertex};
use crate::paint;

/// 1,024 triangles with vertex colours and a checker texture, lying in the XY plane.
pub fn torus() -> Mesh {
    const TUBE: f32 = 0.42;
    let checker = paint::png([64, 64], |at| {
        Vec3::splat(if (at / 8).element_sum() % 2 == 0 { 90.0 } else { 240.0 } / 255.0).extend(1.0)
    });
    let mut mesh = Mesh::new(Paint::Embedded(checker), 1.0);
    for (patch_u, patch_v) in (0..4).flat_map(|u| [(u, 0), (u, 1)]) {
        mesh.grid([8, 8], |u, v| {
            let around = Vec2::from_angle(TAU * ((8 * patch_u + u) % 32) as f32 / 32.0).extend(0.0);
            let across = Vec2::from_angle(TAU * ((8 * patch_v + v) % 16) as f32 / 16.0);
            let normal = around * across.x + Vec3::Z * across.y;
            let uv = Vec2::new(u as f32, v as f32) / 8.0;
            Vertex { position: around + normal * TUBE, normal, uv, color: 0.5 + 0.35 * normal }
        });
    }
    mesh
}
