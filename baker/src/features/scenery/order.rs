//! Depth order: hands faces to `greybox_order`, and puts what it chooses into their tags.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::rc::Rc;

use glam::{Affine3A, IVec3, Vec3};
use greybox_order::{Face, Piece, Placement, Scene};

use super::ground::Ground;
use super::placed::Placed;
use super::vast;
use crate::Cache;
use crate::geometry::{self, Finish, Order, Polygon, Tag, Triangle};

/// Cuts may add this many triangles to a level of up to this many, which has time to spare.
const SPARE_IN_LIGHT_LEVEL: usize = 256;
const LIGHT_LEVEL: usize = 8000;
/// To a heavier one they may add one for each this many, and at least this many in all.
const TRIANGLES_PER_SPARE: usize = 200;
const LEAST_SPARE: usize = 96;
/// They may add half as many again to a mesh that moves, up to this many.
const MOST_SPARE_IN_MOVER: usize = 24;

/// In metres: the least length of a face of a wall.
const LEAST_WALL: f32 = 0.5;

type Merged<'a> = (&'a Placed<'a>, Polygon);

/// What a static part that is not merged is drawn with.
#[derive(Clone)]
pub(crate) struct OrderedPart {
    /// Parts with one `id` have the same triangles.
    pub id: usize,
    /// In place of the part's own.
    pub triangles: Rc<[Triangle]>,
}

/// Orders all static faces against each other. Returns what takes the place of `merged`, with its
/// biases, and of each of `alone`.
pub(crate) fn statics<'a>(
    merged: &[Merged<'a>],
    alone: &[&Placed],
    ground: &Ground,
    finishes: &[Finish],
    cache: &Cache,
) -> (Vec<Merged<'a>>, Vec<OrderedPart>) {
    let mut merged = with_bent_quads(merged, finishes);
    part_sides(&mut merged);
    for (placed, polygon) in &mut merged {
        polygon.tag.bias = placed.bias + ground.bias_of_face(placed, polygon);
    }
    // Floats are finest near zero.
    let first = merged.first().map(|it| it.0).or(alone.first().copied());
    let origin = first.map_or(Vec3::ZERO, |it| it.bounds.center());
    let merged_face = |(placed, polygon): &Merged| {
        let mut face = static_face(placed, polygon, finishes);
        face.corners.iter_mut().for_each(|corner| *corner -= origin);
        face
    };
    let mut scene = Scene::of_one_mesh(merged.iter().map(merged_face).collect());

    let (mut meshes, mut shared) = (HashMap::new(), Vec::new());
    for placed in alone {
        let transform = placed.transform;
        let biases = (placed.bias, ground.bias_of_whole(placed));
        let key = (placed.part.id, size_class(transform), biases);
        let mesh = *meshes.entry(key).or_insert_with(|| {
            let polygons = geometry::polygons(&placed.part.triangles, finishes);
            let face = |polygon| shared_face(placed, polygon, ground, finishes);
            scene.meshes.push(polygons.iter().map(face).collect());
            shared.push(polygons);
            shared.len()
        });
        let transform = Affine3A::from_translation(-origin) * transform;
        scene.placements.push(Placement { mesh, transform });
    }
    scene.spare_triangles = match placed_triangles(&scene) {
        ..=LIGHT_LEVEL => SPARE_IN_LIGHT_LEVEL,
        placed => (placed / TRIANGLES_PER_SPARE).max(LEAST_SPARE),
    };

    let ordered = cache.step("order of static faces", &scene, greybox_order::order);
    let merged_piece = |(number, piece): (usize, &Piece)| {
        let (placed, whole) = &merged[piece.face];
        (*placed, polygon(number, piece, whole))
    };
    let part = |(id, (wholes, pieces)): (usize, (&Vec<Polygon>, &Vec<Piece>))| OrderedPart {
        id,
        triangles: triangles(pieces, wholes).into(),
    };
    let parts: Vec<_> = shared.iter().zip(&ordered[1..]).enumerate().map(part).collect();
    (
        ordered[0].iter().enumerate().map(merged_piece).collect(),
        scene.placements[1..].iter().map(|it| parts[it.mesh - 1].clone()).collect(),
    )
}

/// Orders the faces of a rigid mesh that moves against each other.
pub(crate) fn moving(mesh: &[Triangle], finishes: &[Finish], cache: &Cache) -> Vec<Triangle> {
    let polygons = geometry::polygons(mesh, finishes);
    let faces = polygons.iter().map(|polygon| face(polygon, finishes)).collect();
    let spare_triangles = (mesh.len() / 2).min(MOST_SPARE_IN_MOVER);
    let scene = Scene { moves: true, spare_triangles, ..Scene::of_one_mesh(faces) };
    let ordered = cache.step("order of a moving mesh", &scene, greybox_order::order);
    triangles(&ordered[0], &polygons)
}

/// Joins the triangles that the encoder would, since what is ordered must be what is drawn.
fn with_bent_quads<'a>(merged: &[Merged<'a>], finishes: &[Finish]) -> Vec<Merged<'a>> {
    let mut faces = Vec::new();
    for run in merged.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
        let (lone, quads): (Vec<_>, Vec<_>) =
            run.iter().map(|it| &it.1).partition(|it| it.corners.len() == 3);
        let lone: Vec<_> = lone.into_iter().flat_map(Polygon::triangles).collect();
        let polygons = quads.into_iter().cloned().chain(geometry::polygons(&lone, finishes));
        faces.extend(polygons.map(|polygon| (run[0].0, polygon)));
    }
    faces
}

/// Makes two faces of each two-sided wall, floor or ceiling, since what stands against one side
/// needs another order than what stands against the other.
fn part_sides(merged: &mut Vec<Merged>) {
    let mut backs = Vec::new();
    for (placed, polygon) in merged.iter_mut().filter(|it| it.1.tag.two_sided) {
        let upward = polygon.area().normalize_or_zero().y.abs();
        if polygon.longest_edge() >= LEAST_WALL && !(0.1..0.99).contains(&upward) {
            polygon.tag.two_sided = false;
            backs.push((*placed, polygon.back()));
        }
    }
    merged.extend(backs);
}

/// Powers of two: the scale along X, and how each axis compares with that. Biases are in metres,
/// so only copies of about one size can share them.
fn size_class(transform: Affine3A) -> (i32, IVec3) {
    let scales = Vec3::from([0, 1, 2].map(|axis| transform.matrix3.col(axis).length().log2()));
    (scales.x.round() as i32, (scales - scales.x).round().as_ivec3())
}

fn placed_triangles(scene: &Scene) -> usize {
    let count = |mesh: &Vec<Face>| mesh.iter().map(|face| face.corners.len() - 2).sum();
    let counts: Vec<usize> = scene.meshes.iter().map(count).collect();
    scene.placements.iter().map(|placement| counts[placement.mesh]).sum()
}

fn face(polygon: &Polygon, finishes: &[Finish]) -> Face {
    Face {
        is_backing: polygon.is_backing(),
        is_two_sided: polygon.tag.two_sided,
        is_see_through: finishes[polygon.tag.finish].is_see_through(),
        ..Face::plain(&polygon.positions())
    }
}

fn static_face(placed: &Placed, in_world: &Polygon, finishes: &[Finish]) -> Face {
    let face = face(in_world, finishes);
    Face {
        bias: in_world.tag.bias,
        is_see_through: face.is_see_through || placed.can_hide,
        is_pinned: placed.bias != 0 || vast::coarseness(in_world) > 0,
        object_size: placed.bounds.size().length(),
        ..face
    }
}

/// A face of a shared mesh, judged by how `placed` has it.
fn shared_face(placed: &Placed, polygon: &Polygon, ground: &Ground, finishes: &[Finish]) -> Face {
    let (mut in_world, transform) = (polygon.clone(), placed.transform);
    for corner in &mut in_world.corners {
        corner.position = transform.transform_point3(corner.position);
    }
    if transform.matrix3.determinant() < 0.0 {
        in_world.corners[1..].reverse();
    }
    in_world.tag.bias = placed.bias + ground.bias_within_whole(placed, &in_world);
    Face { corners: polygon.positions(), ..static_face(placed, &in_world, finishes) }
}

/// `number` sets the piece apart from the others of its mesh.
fn polygon(number: usize, piece: &Piece, whole: &Polygon) -> Polygon {
    if !piece.is_changed {
        return whole.clone();
    }
    let middle = |from: &_, to: &_| geometry::between(from, to, 0.5);
    let face = NonZeroU32::new(number as u32 + 1);
    let order = Order { face, bias: piece.bias, is_backing: Some(piece.is_backing) };
    Polygon {
        corners: piece.corners.iter().map(|it| it.resolve(&whole.corners, &middle)).collect(),
        tag: Tag { order, ..whole.tag },
    }
}

fn triangles(pieces: &[Piece], wholes: &[Polygon]) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    for (number, piece) in pieces.iter().enumerate() {
        triangles.extend(polygon(number, piece, &wholes[piece.face]).triangles());
    }
    triangles
}
