//! What dresses the demo's rooms. Those for walls have the wall at their origin, and face +Z.

use glam::{Affine3A, Quat, Vec3, vec3};

use super::props::{DOOR, IRON, MARBLE, turned};
use crate::mesh::{Mesh, Paint};

const CLAY: Paint = Paint::Color(vec3(0.5, 0.2, 0.09));
const WAX: Paint = Paint::Color(vec3(0.9, 0.8, 0.55));
const STEEL: Paint = Paint::Color(vec3(0.55, 0.58, 0.65));
const LEAVES: Paint = Paint::Color(vec3(0.07, 0.26, 0.08));

fn at(position: Vec3) -> Affine3A {
    Affine3A::from_translation(position)
}

/// The three sides of a turned hexagon that would stand out of a wall, made shallower.
fn half_turned(paint: Paint, outline: &[[f32; 2]]) -> Mesh {
    let whole = turned(paint.clone(), 6, outline);
    let mut half = Mesh::new(paint, whole.repeat);
    half.append(&whole, Affine3A::from_rotation_y(30_f32.to_radians()));
    let in_front =
        |corners: &&[u32]| corners.iter().all(|&it| half.vertices[it as usize].position.z > -0.001);
    half.indices = half.indices.chunks(3).filter(in_front).flatten().copied().collect();
    half.vertices.iter_mut().for_each(|vertex| vertex.position.z *= 0.7);
    half
}

/// A box with neither a back nor a top, for a wall above eye level.
fn ledge(mesh: &mut Mesh, min: Vec3, max: Vec3) {
    let [x, y, z] = Vec3::AXES.map(|axis| axis * (max - min));
    mesh.panel(min + z, x, y).panel(min + x + z, -z, y).panel(min, z, y).panel(min, x, z);
}

fn pilaster(height: f32) -> Mesh {
    let shaft = [[0.22, 0.55], [0.21, height / 2.0], [0.19, height - 0.5]];
    let capital = [[0.33, height - 0.22], [0.33, height]];
    half_turned(MARBLE, &[&[[0.33, 0.0], [0.33, 0.35]], &shaft[..], &capital].concat())
}

/// Two pilasters and a lintel with a keystone, to go round a doorway.
pub(crate) fn door_frame() -> Mesh {
    let (mut frame, middle) = (Mesh::new(MARBLE, 1.5), DOOR.x + 0.33);
    for side in [-1.0, 1.0] {
        frame.append(&pilaster(DOOR.y), at(Vec3::X * side * middle));
        let [inner, outer] = [0.25 * side, (middle + 0.4) * side];
        let (left, right) = (inner.min(outer), inner.max(outer));
        ledge(&mut frame, vec3(left, DOOR.y, 0.0), vec3(right, DOOR.y + 0.35, 0.24));
    }
    ledge(&mut frame, vec3(-0.25, DOOR.y, 0.0), vec3(0.25, DOOR.y + 0.6, 0.32));
    frame
}

/// A round shield over two crossed spears.
pub(crate) fn trophy() -> [Mesh; 3] {
    let facing = at(Vec3::Z * 0.1) * Affine3A::from_rotation_x(90_f32.to_radians());
    let red = Paint::Color(vec3(0.5, 0.04, 0.04));
    let [mut shield, mut steel, mut shafts] =
        [red.clone(), STEEL, IRON].map(|it| Mesh::new(it, 1.0));
    shield.append(&turned(red, 8, &[[0.36, 0.04], [0.11, 0.1]]), facing);
    steel.append(&turned(STEEL, 8, &[[0.44, 0.0], [0.36, 0.04]]), facing);
    steel.append(&turned(STEEL, 8, &[[0.11, 0.1], [0.0, 0.18]]), facing);
    for degrees in [-35_f32, 35.0] {
        let leaning = at(Vec3::Z * 0.03) * Affine3A::from_rotation_z(degrees.to_radians());
        steel.append(&half_turned(STEEL, &[[0.03, 0.9], [0.09, 1.0], [0.0, 1.3]]), leaning);
        for ends in [[-1.1, -0.42], [0.42, 0.9]] {
            shafts.append(&half_turned(IRON, &ends.map(|height| [0.035, height])), leaning);
        }
    }
    [shield, steel.faceted(), shafts]
}

/// An urn on a bracket, whose top is at the origin.
pub(crate) fn urn() -> [Mesh; 2] {
    let outline = [[0.1, 0.0], [0.25, 0.25], [0.24, 0.42], [0.11, 0.56], [0.17, 0.66]];
    let mut urn = Mesh::new(CLAY, 1.0);
    urn.append(&turned(CLAY, 6, &outline), at(Vec3::Z * 0.2));
    [urn, half_turned(MARBLE, &[[0.0, -0.5], [0.5, -0.1], [0.5, 0.0], [0.0, 0.0]])]
}

/// It stands on the floor, as high as a table.
pub(crate) fn vase() -> Mesh {
    let outline = [
        [0.17, 0.0],
        [0.11, 0.1],
        [0.3, 0.45],
        [0.27, 0.68],
        [0.11, 0.82],
        [0.2, 0.95],
        [0.0, 0.85],
    ];
    turned(CLAY, 8, &outline)
}

/// Three candles on a bracket, whose top is at the origin.
pub(crate) fn candles() -> [Mesh; 2] {
    let mut wax = Mesh::new(WAX, 1.0);
    for (x, height) in [(-0.2, 0.25), (0.0, 0.42), (0.2, 0.3)] {
        let outline = [[0.055, 0.0], [0.05, height], [0.0, height + 0.04]];
        wax.append(&turned(WAX, 4, &outline), at(vec3(x, 0.0, 0.12)));
    }
    [wax, half_turned(IRON, &[[0.0, -0.3], [0.42, 0.0], [0.0, 0.0]]).faceted()]
}

/// A row of brackets under a moulding, whose top is at the origin.
pub(crate) fn corbels(length: u8) -> Mesh {
    let mut row = Mesh::new(MARBLE, 1.5);
    for left in (0..length / 2).map(|it| f32::from(2 * it) - f32::from(length) / 2.0) {
        let corner = vec3(left, -0.25, 0.0);
        row.panel(corner + Vec3::Z * 0.25, Vec3::X * 2.0, Vec3::Y * 0.25);
        row.panel(corner, Vec3::X * 2.0, Vec3::Z * 0.25);
        let bracket = half_turned(MARBLE, &[[0.08, -0.45], [0.3, 0.0]]);
        row.append(&bracket, at(corner + Vec3::X));
    }
    row
}

/// Copies of `one`, each with its place on the ground and its size, and each turned another way.
fn clump(one: &Mesh, copies: &[[f32; 3]]) -> Mesh {
    let mut clump = Mesh::new(one.paint.clone(), one.repeat);
    for &[x, z, size] in copies {
        let (size, turn) = (Vec3::splat(size), Quat::from_rotation_y(7.0 * (x + z)));
        clump.append(one, Affine3A::from_scale_rotation_translation(size, turn, vec3(x, 0.0, z)));
    }
    clump
}

pub(crate) fn shrubs() -> Mesh {
    let shrub = turned(LEAVES, 5, &[[0.25, 0.0], [0.42, 0.25], [0.3, 0.5], [0.0, 0.62]]).faceted();
    clump(&shrub, &[[0.0, 0.0, 1.1], [0.7, 0.1, 0.7]])
}
