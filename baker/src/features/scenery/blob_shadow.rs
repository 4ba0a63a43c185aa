//! Blob shadows.

use std::collections::HashMap;
use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use greybox_render::records::mesh::BlobShadow;
use greybox_render::records::room::Residence;
use greybox_render::records::shadow::FloorSearch;
use greybox_scene::records::Pose;

use super::look::{Build, Looks};
use super::material::SHADOW;
use crate::fixed;
use crate::geometry::{Tag, Triangle};
use crate::import::Vertex;
use crate::scene::hierarchy::Hierarchy;

const SIDES: u32 = 8;
/// How much of the centre's darkness is left at the rim.
const RIM: f32 = 0.15;

pub(crate) fn bake(hierarchy: &Hierarchy, looks: &mut Looks) -> Vec<BlobShadow> {
    let (mut shadows, mut discs) = (Vec::new(), HashMap::new());
    for (entry, shadow) in hierarchy.with(|it| &it.blob_shadow) {
        let (mesh, shading) = discs
            .entry([shadow.radius, shadow.strength].map(f32::to_bits))
            .or_insert_with(|| looks.plain(&disc(shadow.radius, shadow.strength), Build::PLAIN));
        let look = looks.look(mesh, shading, true);
        shadows.push(BlobShadow {
            look,
            object: entry.id,
            enabled: true.into(),
            radius: fixed::number(shadow.radius),
            residence: Residence::UNKNOWN,
            pose: Pose::IDENTITY,
            floor: FloorSearch::new(shadow.ground_height.map(fixed::number)),
        });
    }
    shadows
}

fn disc(radius: f32, strength: f32) -> Vec<Triangle> {
    let corner = |position, darkness: f32| Vertex {
        position,
        normal: Vec3::ZERO,
        uv: Vec2::ZERO,
        color: Vec3::splat(darkness * strength * 0.75),
        bone: 0,
        morph: Default::default(),
    };
    let rim = |step: u32| {
        let (sin, cos) = (TAU * (step % SIDES) as f32 / SIDES as f32).sin_cos();
        corner(Vec3::new(sin, 0.0, cos) * radius, RIM)
    };
    let tag = Tag::new(SHADOW, false);
    (0..SIDES)
        .map(|step| Triangle { corners: [corner(Vec3::ZERO, 1.0), rim(step), rim(step + 1)], tag })
        .collect()
}
