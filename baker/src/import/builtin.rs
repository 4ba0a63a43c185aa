//! The built-in shapes: one unit across and centred.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3};

use super::faces::{Faces, Smoothing};
use super::{Material, Model, Vertex};
use crate::document::{Segments, Shape};

const CAPSULE_RADIUS: f32 = 0.25;

pub(crate) fn model(shape: Shape, segments: Option<Segments>) -> Model {
    let usual = match shape {
        Shape::Cube | Shape::Plane | Shape::Quad => [1, 1],
        Shape::Sphere => [12, 8],
        Shape::Capsule => [8, 7],
        Shape::Cylinder => [12, 1],
    };
    let [u, v] = segments.map_or(usual, |segments| segments.0);
    let [least_u, least_v] = shape.fewest_segments();
    let [u, v] = [u.max(least_u), v.max(least_v)];
    let mut faces = Faces::new(Material::default());
    match shape {
        Shape::Plane => square(&mut faces, Vec3::Y, Vec3::Z, 0.0, [u, v]),
        Shape::Quad => square(&mut faces, Vec3::Z, Vec3::NEG_Y, 0.0, [u, v]),
        Shape::Cube => {
            for side in [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X] {
                square(&mut faces, side, Vec3::NEG_Y, 0.5, [u, v]);
            }
            square(&mut faces, Vec3::Y, Vec3::Z, 0.5, [u, u]);
            square(&mut faces, Vec3::NEG_Y, Vec3::NEG_Z, 0.5, [u, u]);
        }
        Shape::Sphere => lathe(&mut faces, [u, v], |ring| {
            let normal = meridian(PI * fraction(ring, v), ring == v);
            Ring { point: normal * 0.5, normal, v: fraction(ring, v) }
        }),
        Shape::Capsule => lathe(&mut faces, [u, v], |ring| capsule_ring(ring, v)),
        Shape::Cylinder => {
            lathe(&mut faces, [u, v], |ring| {
                let point = Vec2::new(0.5, -centred(ring, v));
                Ring { point, normal: Vec2::X, v: fraction(ring, v) }
            });
            disc(&mut faces, 1.0, u);
            disc(&mut faces, -1.0, u);
        }
    }
    Model { surfaces: faces.into_surfaces() }
}

fn fraction(step: u32, steps: u32) -> f32 {
    step as f32 / steps as f32
}

/// From -0.5 to 0.5, and exactly symmetric, so that neighbouring sides meet.
fn centred(step: u32, steps: u32) -> f32 {
    (2.0 * step as f32 - steps as f32) / (2 * steps) as f32
}

/// Columns run right and rows run down, as seen from the front.
fn grid(faces: &mut Faces, [columns, rows]: [u32; 2], vertex: impl Fn(u32, u32) -> Vertex) {
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let cell = [(0, 0), (0, 1), (1, 1), (1, 0)];
        let mut corners = cell.map(|(right, down)| vertex(column + right, row + down)).to_vec();
        // A cell at a pole is a triangle.
        if let Some(at) = (0..4).find(|&at| corners[at].position == corners[(at + 1) % 4].position)
        {
            corners[(at + 1) % 4].uv = corners[at].uv.midpoint(corners[(at + 1) % 4].uv);
            corners.remove(at);
        }
        faces.add(&corners, &[], Smoothing::Flat);
    }
}

fn square(faces: &mut Faces, normal: Vec3, down: Vec3, distance: f32, [u, v]: [u32; 2]) {
    let right = normal.cross(down);
    grid(faces, [u, v], |column, row| Vertex {
        position: normal * distance + right * centred(column, u) + down * centred(row, v),
        normal,
        uv: Vec2::new(fraction(column, u), fraction(row, v)),
        color: Vec3::ONE,
        bone: 0,
        morph: Default::default(),
    });
}

/// A point of an outline, as (distance from the axis, height).
struct Ring {
    point: Vec2,
    normal: Vec2,
    v: f32,
}

/// The unit vector at `angle` from straight up. The sine of π is not quite 0.
fn meridian(angle: f32, is_south_pole: bool) -> Vec2 {
    if is_south_pole { Vec2::NEG_Y } else { Vec2::new(angle.sin(), angle.cos()) }
}

/// One band is the straight middle; the caps share the rest.
fn capsule_ring(ring: u32, bands: u32) -> Ring {
    let upper = bands / 2;
    let (quarters, centre) = if ring <= upper {
        (fraction(ring, upper), 0.5 - CAPSULE_RADIUS)
    } else {
        (1.0 + fraction(ring - upper - 1, bands - upper - 1), CAPSULE_RADIUS - 0.5)
    };
    let normal = meridian(quarters * FRAC_PI_2, ring == bands);
    let point = normal * CAPSULE_RADIUS + Vec2::Y * centre;
    Ring { point, normal, v: 0.5 - point.y }
}

/// Starts and ends at the back, so that the middle of a texture faces +Z.
fn around(step: u32, steps: u32) -> Vec3 {
    let (sin, cos) = (TAU * fraction(step % steps, steps)).sin_cos();
    Vec3::new(-sin, 0.0, -cos)
}

fn lathe(faces: &mut Faces, [u, v]: [u32; 2], outline: impl Fn(u32) -> Ring) {
    grid(faces, [u, v], |column, row| {
        let (ring, outward) = (outline(row), around(column, u));
        Vertex {
            position: outward * ring.point.x + Vec3::Y * ring.point.y,
            normal: outward * ring.normal.x + Vec3::Y * ring.normal.y,
            uv: Vec2::new(fraction(column, u), ring.v),
            color: Vec3::ONE,
            bone: 0,
            morph: Default::default(),
        }
    });
}

/// The cylinder's top (`side` 1) or bottom (-1).
fn disc(faces: &mut Faces, side: f32, steps: u32) {
    let rim = (0..steps).map(|step| {
        let point = around(if side > 0.0 { step } else { steps - step }, steps) * 0.5;
        Vertex {
            position: point + Vec3::Y * side * 0.5,
            normal: Vec3::Y * side,
            uv: Vec2::new(point.x, point.z * side) + 0.5,
            color: Vec3::ONE,
            bone: 0,
            morph: Default::default(),
        }
    });
    let rim: Vec<_> = rim.collect();
    for at in (1..rim.len() - 1).step_by(2) {
        faces.add(&[&rim[..1], &rim[at..rim.len().min(at + 3)]].concat(), &[], Smoothing::Flat);
    }
}
