//! Fewer triangles for a mesh, within a tolerance.

use std::collections::{HashMap, HashSet};

use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::distance::Envelope;
use super::soup::{Soup, area};
use crate::geometry::Bounds;

/// Metres. Faces this near to one plane are in it.
const COPLANAR: f32 = 0.0002;
/// The error that ground is simplified with. It is a mean, so the worst is a few times as much.
const GROUND_ERROR: f32 = 0.002;
/// A box's side stands for the ground that is this near to it.
pub(crate) const FLUSH: f32 = 0.01;
/// Somebody may be meant to be inside a box that is more than this many metres each way.
pub(crate) const THICKEST_BOX: f32 = 1.5;
/// Surfaces are compared at points this many tolerances apart.
pub(crate) const SAMPLE_SPACING: f32 = 4.0;
/// A part with less than this share of the largest part's area may be left out as decoration.
const TRIMMING_SHARE: f32 = 0.25;
const MOST_ROUNDS: usize = 10;

/// With the faces of each plane joined.
pub(crate) fn flattened(mesh: &Soup) -> Soup {
    collapse(mesh, &vec![false; mesh.points.len()], COPLANAR)
}

/// With no more change than would go unnoticed on the ground.
pub(crate) fn smoothed(mesh: &Soup, tolerance: f32) -> Soup {
    collapse(mesh, &mesh.seams(), GROUND_ERROR.min(tolerance / 5.0))
}

/// Neither the result nor `mesh` is farther than `tolerance` from the other, and the triangles that
/// `kept` marks stay as they are, as do the points that are `locked`.
pub(crate) fn roughened(mesh: &Soup, kept: &[bool], mut locked: Vec<bool>, tolerance: f32) -> Soup {
    let lock = |locked: &mut [bool], triangle: [u32; 3]| {
        triangle.iter().for_each(|&point| locked[point as usize] = true);
    };
    for (&triangle, _) in mesh.triangles.iter().zip(kept).filter(|it| *it.1) {
        lock(&mut locked, triangle);
    }
    let (start, mut original) = (without_trimmings(mesh, kept, tolerance), None);
    let (mut error, spacing) = (tolerance, SAMPLE_SPACING * tolerance);
    // The library's error is an estimate, so its result is measured, and pinned where it strays.
    for _ in 0..MOST_ROUNDS {
        let simple = collapse(&start, &locked, error);
        if simple.triangles.len() * 10 > mesh.triangles.len() * 9 {
            break;
        }
        let original = original.get_or_insert_with(|| Envelope::new(mesh.all_corners(), tolerance));
        let envelope = Envelope::new(simple.all_corners(), tolerance);
        let strays = |from: &Soup, to: &Soup, envelope: &Envelope| -> Vec<Vec3> {
            let common: HashSet<_> = to.triangles.iter().collect();
            let changed = from.triangles.iter().filter(|it| !common.contains(it));
            changed.filter_map(|&it| envelope.stray(from.corners(it), spacing)).collect()
        };
        let strays = [strays(mesh, &simple, &envelope), strays(&simple, mesh, original)].concat();
        if strays.is_empty() {
            return simple;
        }
        let before = locked.clone();
        let mut has_left: Vec<_> = vec![true; locked.len()];
        simple.triangles.iter().flatten().for_each(|&point| has_left[point as usize] = false);
        for stray in strays {
            let near = original.around(stray, 2.0 * tolerance).flat_map(|it| mesh.triangles[it]);
            let distance = |point: &u32| mesh.points[*point as usize].distance_squared(stray);
            let lost = near.filter(|&point| has_left[point as usize] && !before[point as usize]);
            if let Some(point) = lost.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                locked[point as usize] = true;
            }
        }
        error *= if locked == before { 0.5 } else { 0.85 };
    }
    start
}

/// Without the small parts, such as bricks and rivets, that lie within `tolerance` of the large.
fn without_trimmings(mesh: &Soup, kept: &[bool], tolerance: f32) -> Soup {
    let (parts, mut areas) = (mesh.parts(), vec![0.0; mesh.points.len()]);
    for (&triangle, &part) in mesh.triangles.iter().zip(&parts) {
        areas[part] += area(mesh.corners(triangle)).length();
    }
    let least = TRIMMING_SHARE * areas.iter().copied().fold(0.0, f32::max);
    let mut stays: Vec<_> = areas.iter().map(|&area| area >= least).collect();
    let marks = |stays: &[bool]| Vec::from_iter(parts.iter().map(|&part| stays[part]));
    let envelope = Envelope::new(mesh.only(&marks(&stays)).all_corners(), tolerance);
    for ((&triangle, &part), &is_kept) in mesh.triangles.iter().zip(&parts).zip(kept) {
        stays[part] = stays[part]
            || is_kept
            || envelope.stray(mesh.corners(triangle), SAMPLE_SPACING * tolerance).is_some();
    }
    mesh.only(&marks(&stays))
}

/// A point is split among the materials that meet at it, so that the borders between them stay.
fn collapse(mesh: &Soup, locked: &[bool], error: f32) -> Soup {
    let mut vertices: Vec<_> = (0..mesh.points.len() as u32).map(|point| (point, None)).collect();
    let mut copies = HashMap::new();
    let mut indices = Vec::new();
    for (triangle, &material) in mesh.triangles.iter().zip(&mesh.materials) {
        for &point in triangle {
            let is_first = *vertices[point as usize].1.get_or_insert(material) == material;
            let copy = || {
                vertices.push((point, Some(material)));
                vertices.len() as u32 - 1
            };
            indices.push(if is_first {
                point
            } else {
                *copies.entry((point, material)).or_insert_with(copy)
            });
        }
    }
    let points: Vec<_> = vertices.iter().map(|it| mesh.points[it.0 as usize].to_array()).collect();
    let Ok(points) = VertexDataAdapter::new(bytemuck::cast_slice(&points), size_of::<Vec3>(), 0)
    else {
        return mesh.clone();
    };
    let locked: Vec<_> = vertices.iter().map(|it| locked[it.0 as usize]).collect();
    let options = SimplifyOptions::ErrorAbsolute;
    let indices = meshopt::simplify_with_locks(&indices, &points, &locked, 0, error, options, None);
    let triangle = |corners: &[u32; 3]| {
        let corners = corners.map(|it| vertices[it as usize]);
        (corners.map(|it| it.0), corners[0].1.unwrap_or_default())
    };
    let (triangles, materials) = indices.as_chunks().0.iter().map(triangle).unzip();
    Soup { points: mesh.points.clone(), triangles, materials }
}

/// The solid box that the mesh is within `tolerance` of, if there is one. It need have no bottom
/// if that is down for all of `ups`.
pub(crate) fn as_box(mesh: &Soup, ups: &[Vec3], tolerance: f32) -> Option<Bounds> {
    let (triangles, outer) = (mesh.all_corners(), mesh.bounds());
    let mut fitted = outer;
    for axis in 0..3 {
        fitted.min[axis] = -side(&triangles, -Vec3::AXES[axis], -outer.min[axis], tolerance);
        fitted.max[axis] = side(&triangles, Vec3::AXES[axis], outer.max[axis], tolerance);
    }
    let is_near = |&point: &Vec3| fitted.gap(Bounds::point(point)) <= tolerance;
    if !(FLUSH..=THICKEST_BOX).contains(&fitted.size().min_element())
        || !triangles.iter().flatten().all(is_near)
    {
        return None;
    }
    // A shaft or a cupboard that is seen from within has a negative volume.
    let volume = triangles.iter().map(|&it| (it[0] - fitted.center()).dot(area(it))).sum::<f32>();
    if volume <= 0.0 {
        return None;
    }
    let (mut walked, mut flush) = (0.0, 0.0);
    for (&corners, _) in triangles.iter().zip(mesh.ground(ups)).filter(|it| it.1) {
        let (own, inner) = (Bounds::of(corners), fitted.shrunk(FLUSH));
        walked += area(corners).length();
        if (own.min.cmpge(inner.max) | own.max.cmple(inner.min)).any() {
            flush += area(corners).length();
        }
    }
    if flush < walked * 2.0 / 3.0 {
        return None;
    }
    let envelope = Envelope::new(triangles, tolerance);
    let is_covered = |it| envelope.stray(it, SAMPLE_SPACING * tolerance).is_none();
    let is_upright = ups.iter().all(|up| up.y > 0.99);
    sides(fitted, !is_upright).all(is_covered).then_some(fitted)
}

/// How far along `normal` the most area lies that faces that way, within `tolerance` of `farthest`.
pub(crate) fn side(triangles: &[[Vec3; 3]], normal: Vec3, farthest: f32, tolerance: f32) -> f32 {
    let mut faces: Vec<_> = triangles
        .iter()
        .filter(|&&it| area(it).normalize_or_zero().dot(normal) > 0.999)
        .map(|&it| (it[0].dot(normal), area(it).length()))
        .filter(|&(height, _)| height >= farthest - tolerance)
        .collect();
    faces.sort_by(|a, b| a.0.total_cmp(&b.0));
    let planes = faces.chunk_by(|a, b| b.0 - a.0 <= COPLANAR);
    let planes = planes.map(|plane| (plane[0].0, plane.iter().map(|it| it.1).sum::<f32>()));
    planes.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(farthest, |it| it.0)
}

fn sides(Bounds { min, max }: Bounds, with_bottom: bool) -> impl Iterator<Item = [Vec3; 3]> {
    let edges = Vec3::AXES.map(|axis| axis * (max - min));
    let sides = [(1, 0.0), (1, 1.0), (0, 0.0), (0, 1.0), (2, 0.0), (2, 1.0)];
    sides.into_iter().skip(usize::from(!with_bottom)).flat_map(move |(axis, far)| {
        let (corner, u, v) =
            (min + edges[axis] * far, edges[(axis + 1) % 3], edges[(axis + 2) % 3]);
        [[corner, corner + u, corner + u + v], [corner, corner + u + v, corner + v]]
    })
}
