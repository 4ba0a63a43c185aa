//! Writing shared meshes into the pack.

use std::collections::HashMap;

use glam::{Affine3A, Mat3, Vec3};
use greybox_pack::math::{Axes, Direction, Unit};
use greybox_physics::convex::{self, Grid};
use greybox_physics::records::PhysicsSections;
use greybox_physics::records::collider::ColliderNode;
use greybox_physics::records::mesh::{self as records, FaceFlags, MeshInstance, Placement};

use super::faces::{Face, Shape};
use super::{Shared, crowd};
use crate::features::physics::{cells, tree};
use crate::fixed;
use crate::geometry::Bounds;
use crate::storage::Growing;

/// Pieces to keep for the queries of scripts and cameras, and for each thing that moves among them.
const CACHED_PIECES: usize = 64;
const CACHED_FOR_EACH_MOVER: usize = 16;
const MOST_CACHED: usize = 1024;
/// A shadow meets fewer faces.
const SHADOWS_FOR_A_MOVER: usize = 4;

/// Up to this many faces share a leaf, if that makes queries meet at most this many times as many.
const LEAF_FACES: usize = 4;
const LEAF_WASTE: f32 = 1.35;

pub(crate) fn cache_entries(meshes: &[Shared], movers: usize, shadows: usize) -> usize {
    // The cache holds two metres of the densest cluster of faces, so that a character pushed
    // against it does not build its pieces again in every query.
    let crowd = 2 * meshes.iter().map(|it| crowd::centred(&it.faces)).max().unwrap_or(0);
    match meshes.iter().map(|it| it.faces.len() * it.users.len()).sum::<usize>() {
        0 => 0,
        all => all
            .min(
                CACHED_PIECES.max(crowd)
                    + CACHED_FOR_EACH_MOVER * (movers + shadows / SHADOWS_FOR_A_MOVER),
            )
            .min(MOST_CACHED)
            .next_power_of_two(),
    }
}

/// Fills in the records of the mesh's users.
pub(crate) fn store(mesh: &Shared, grid: &Grid, sections: &mut PhysicsSections<Growing>) {
    let first_node = sections.collision_nodes.len();
    if let [(_, transform)] = mesh.users[..] {
        let place = |face: &Face| face.map(|corner| transform.transform_point3(corner));
        let faces: Vec<_> = mesh.faces.iter().map(place).collect();
        add_faces(&faces, |bounds| cells(bounds, grid), sections);
    } else {
        let size = mesh.faces.iter().map(|it| it.bounds()).reduce(Bounds::union).map(Bounds::size);
        // For the rounding of the matrix that brings queries here.
        let slack = size.unwrap_or_default().length() / (1 << Placement::FRACTION_BITS) as f32;
        add_faces(&mesh.faces, |bounds| own_cells(bounds, slack, grid), sections);
    }
    let nodes = fixed::run_from(first_node, &sections.collision_nodes);
    for &(index, transform) in &mesh.users {
        let record = &mut sections.collision_instances[index];
        record.nodes = nodes;
        record.placement = MeshInstance::IN_WORLD;
        if mesh.users.len() > 1 {
            record.placement = sections.collision_placements.len() as u16;
            sections.collision_placements.push(placement(transform, grid));
        }
    }
}

fn add_faces(
    faces: &[Face],
    cells: impl Fn(Bounds) -> convex::Bounds,
    sections: &mut PhysicsSections<Growing>,
) {
    let bounds: Vec<_> = faces.iter().map(|it| it.bounds()).collect();
    let leaves = pairs(faces, &bounds);
    let around = |&(first, second): &(usize, Option<usize>)| {
        second.map_or(bounds[first], |second| bounds[first].union(bounds[second]))
    };
    let members = |leaf: usize| [leaves[leaf].0].into_iter().chain(leaves[leaf].1);
    let nodes = tree::build(&Vec::from_iter(leaves.iter().map(around)));
    // Where each node is stored, and the stored branches with their ends among `nodes`.
    let (mut places, mut branches) = (vec![0; nodes.len() + 1], Vec::new());
    let (first_node, mut numbers, mut index) = (sections.collision_nodes.len(), HashMap::new(), 0);
    while let Some(node) = nodes.get(index) {
        let below = nodes[index..node.end].iter().filter_map(|it| it.item).flat_map(members);
        let below = Vec::from_iter(below.take(LEAF_FACES + 1));
        let apart: f32 = below.iter().map(|&it| tree::cost(bounds[it])).sum();
        let is_leaf = node.item.is_some()
            || below.len() <= LEAF_FACES
                && tree::cost(node.bounds) * below.len() as f32 <= LEAF_WASTE * apart;
        let (place, mut item) = (places[index], ColliderNode::BRANCH);
        if is_leaf {
            item = sections.collision_faces.len() as u16;
            for (&member, left) in below.iter().zip((0..below.len()).rev()) {
                let mut record =
                    face(faces[member], &mut sections.collision_vertices, &mut numbers);
                record.flags.set(FaceFlags::HAS_NEXT, left > 0);
                sections.collision_faces.push(record);
            }
            index = node.end;
        } else {
            branches.push((place, node.end));
            index += 1;
        }
        places[index] = place + 1;
        let end = (place + 1) as u16;
        sections.collision_nodes.push(ColliderNode { bounds: cells(node.bounds), end, item });
    }
    for (place, end) in branches {
        sections.collision_nodes[first_node + place].end = places[end] as u16;
    }
}

/// Two triangles with the same longest edge, and much the same bounds, share a leaf.
fn pairs(faces: &[Face], bounds: &[Bounds]) -> Vec<(usize, Option<usize>)> {
    let (mut leaves, mut by_edge) = (Vec::<(usize, Option<usize>)>::new(), HashMap::new());
    for (index, face) in faces.iter().enumerate() {
        if let Shape::Triangle([a, b, _]) = face.shape {
            let mut edge = [a, b].map(|corner| fixed::vector(corner).to_bits());
            edge.sort();
            if let Some(leaf) = by_edge.insert(edge, leaves.len())
                && let Some(&(first, None)) = leaves.get(leaf)
                && let [own, other] = [bounds[index], bounds[first]]
                && tree::cost(own.union(other)) <= 0.7 * (tree::cost(own) + tree::cost(other))
            {
                leaves[leaf].1 = Some(index);
                by_edge.remove(&edge);
                continue;
            }
        }
        leaves.push((index, None));
    }
    leaves
}

fn face(
    face: Face,
    vertices: &mut Vec<greybox_pack::math::Vec3>,
    numbers: &mut HashMap<[i32; 3], u16>,
) -> records::Face {
    let mut number = |corner: Vec3| {
        let vertex = fixed::vector(corner);
        *numbers.entry(vertex.to_bits()).or_insert_with(|| {
            vertices.push(vertex);
            (vertices.len() - 1) as u16
        })
    };
    let (corners, mut flags) = match face.shape {
        Shape::Triangle(corners) => (corners.map(&mut number), FaceFlags::empty()),
        Shape::Rectangle(corners) => (corners.map(&mut number), FaceFlags::RECTANGLE),
        Shape::Box(corners) => {
            let first = vertices.len();
            vertices.extend(corners.map(fixed::vector));
            ([0, 1, 2].map(|corner| (first + corner) as u16), FaceFlags::BOX)
        }
    };
    flags.set(FaceFlags::UNCOVERED, face.is_uncovered);
    flags.set(FaceFlags::OPEN, face.is_open);
    records::Face { corners, flags: flags.with_material(face.material) }
}

/// A shared mesh has cells as large as the world's, around its own origin.
fn own_cells(bounds: Bounds, slack: f32, grid: &Grid) -> convex::Bounds {
    let size: f32 = grid.cell_size().to_num();
    let cell = |metres: f32| (metres / size).floor() as i32 + Placement::MIDDLE;
    convex::Bounds(grid.in_order([0, 1, 2]).map(|axis: usize| {
        convex::Bounds::word(cell(bounds.min[axis] - slack), cell(bounds.max[axis] + slack))
    }))
}

fn placement(transform: Affine3A, grid: &Grid) -> Placement {
    let (turn, origin) =
        (Mat3::from(transform.matrix3), fixed::vector(transform.translation.into()));
    // Coarsely enough that a quarter turn is exact.
    let unit = |part: f32| Unit::from_bits(((part * (1 << 20) as f32).round() as i32) << 10);
    let (back, order) =
        (turn.inverse() * (1 << Placement::FRACTION_BITS) as f32, grid.in_order([0, 1, 2]));
    let at_origin = grid.bounds(origin, origin);
    Placement {
        axes: Axes([0, 1, 2].map(|axis| Direction(turn.col(axis).to_array().map(unit)))),
        origin,
        to_mesh: order.map(|row| order.map(|column| back.col(column)[row].round() as i16)),
        origin_cell: [0, 1, 2].map(|axis| at_origin.cells(axis).0 as i16),
    }
}
