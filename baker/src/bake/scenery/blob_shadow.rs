//! Blob shadows, and the floors that they fall on.

use std::collections::HashMap;
use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use greybox_pack::mesh::{BlobShadow, Floor, FloorCell};
use greybox_pack::object::{ObjectId, Pose};
use greybox_pack::room::Residence;

use super::ground::{Ground, Surface};
use super::look::{Build, Looks};
use super::material::SHADOW;
use crate::bake::fixed;
use crate::bake::geometry::{Bounds, Tag, Triangle};
use crate::bake::hierarchy::Hierarchy;
use crate::import::Vertex;

const SIDES: u32 = 8;
/// How much of the centre's darkness is left at the rim.
const RIM: f32 = 0.15;

pub fn bake(hierarchy: &Hierarchy, looks: &mut Looks, ground: &Ground) {
    let mut discs = HashMap::new();
    for (entry, shadow) in hierarchy.with(|it| &it.blob_shadow) {
        let (mesh, shading) = discs
            .entry([shadow.radius, shadow.strength].map(f32::to_bits))
            .or_insert_with(|| looks.plain(&disc(shadow.radius, shadow.strength), Build::PLAIN));
        let look = looks.look(mesh, shading, true);
        looks.encoder.sections.blob_shadows.push(BlobShadow {
            look,
            object: entry.id,
            enabled: true.into(),
            radius: fixed::number(shadow.radius),
            residence: Residence::UNKNOWN,
            pose: Pose::IDENTITY,
            floor: shadow.ground_height.map_or(BlobShadow::FIND_FLOOR, fixed::number),
        });
    }
    let sections = &mut *looks.encoder.sections;
    if sections.blob_shadows.iter().any(|shadow| shadow.floor == BlobShadow::FIND_FLOOR) {
        sections.floors = ground.surfaces.iter().flat_map(floors).collect();
        sections.floors.sort_by_key(|floor| floor.cell);
    }
}

fn disc(radius: f32, strength: f32) -> Vec<Triangle> {
    let corner = |position, darkness: f32| Vertex {
        position,
        normal: Vec3::ZERO,
        uv: Vec2::ZERO,
        color: Vec3::splat(darkness * strength * 0.75),
        bone: 0,
    };
    let rim = |step: u32| {
        let (sin, cos) = (TAU * (step % SIDES) as f32 / SIDES as f32).sin_cos();
        corner(Vec3::new(sin, 0.0, cos) * radius, RIM)
    };
    let tag = Tag { finish: SHADOW, owner: ObjectId::NONE, bias: 0, two_sided: false };
    (0..SIDES)
        .map(|step| Triangle { corners: [corner(Vec3::ZERO, 1.0), rim(step), rim(step + 1)], tag })
        .collect()
}

/// An entry for each cell that the surface reaches into.
fn floors(surface: &Surface) -> impl Iterator<Item = Floor> {
    let [fine, coarse] = FloorCell::SIZE_BITS.map(|bits| (1 << bits) as f32);
    let is_large = Bounds::of(surface.corners).size().max_element() > 2.0 * fine;
    let size = if is_large { coarse } else { fine };
    let slope = -surface.normal().xz() / surface.normal().y;
    surface.cells(size).map(move |cell| {
        let origin = cell.as_vec2() * size;
        Floor {
            cell: FloorCell::new(is_large.into(), cell.x, cell.y),
            corners: surface
                .corners
                .map(|it| ((it.xz() - origin) * 64.0).round().as_i16vec2().into()),
            height: fixed::number(surface.height_at(origin)),
            slope: slope.to_array().map(fixed::number),
        }
    })
}
