//! Finding the ground that has nothing over it, which a ray can land on without a search.

use glam::Vec3;
use greybox_pack::Fixed;
use greybox_physics::records::probe::{CLEARANCE, OPEN_CLEARANCE};
use rayon::prelude::*;

use super::Shared;
use super::faces::{Face, Shape};
use crate::features::physics::tree;
use crate::geometry::Bounds;

/// Metres. What reaches no farther than this over a face's edge, or up through it, is rounding.
const ROUNDING: f32 = 0.002;
/// The least Y of the normal of a face that counts as ground. A probe holds no steeper one.
const LEAST_UPRIGHT: f32 = 0.6;

/// Marks such faces of the meshes that have one user, and returns whether there are any. `level`
/// has the bounds of every static collider.
pub(crate) fn mark_uncovered(meshes: &mut [Shared], level: &[Bounds]) -> bool {
    let mut others: Vec<_> = level.iter().copied().map(Some).collect();
    let (mut faces, mut placed) = (Vec::new(), Vec::new());
    for mesh in meshes {
        if let [(index, transform)] = mesh.users[..] {
            others[index] = None;
            placed.extend(mesh.faces.iter().map(|it| it.map(|it| transform.transform_point3(it))));
            faces.extend(&mut mesh.faces);
        }
    }
    let others = others.into_iter().flatten();
    let bounds: Vec<_> = placed.iter().map(|it| it.bounds()).chain(others).collect();
    let outline = |index: usize| placed.get(index).and_then(|&it| corners(it));
    let nodes = tree::by_halves(&bounds);
    faces.par_iter_mut().enumerate().for_each(|(own, face)| {
        let Some(column) = outline(own).and_then(|it| column_over(&it)) else { return };
        let is_clear = |height: Fixed| {
            let max = bounds[own].max + Vec3::Y * height.to_num::<f32>();
            let space = Bounds { max, ..bounds[own] }.shrunk(-ROUNDING);
            !tree::overlapping(&nodes, space).any(|other| {
                other != own
                    && reaches(outline(other).unwrap_or_else(|| top(bounds[other])), &column)
            })
        };
        face.is_open = is_clear(OPEN_CLEARANCE);
        face.is_uncovered = face.is_open || is_clear(CLEARANCE);
    });
    faces.iter().any(|it| it.is_uncovered)
}

/// In order around it. A box has none.
fn corners(face: Face) -> Option<Vec<Vec3>> {
    match face.shape {
        Shape::Triangle(corners) => Some(corners.into()),
        Shape::Rectangle([a, b, c]) => Some(vec![a, b, b + c - a, c]),
        Shape::Box(_) => None,
    }
}

fn top(Bounds { min, max }: Bounds) -> Vec<Vec3> {
    vec![min.with_y(max.y), max.with_z(min.z), max, max.with_x(min.x)]
}

/// A point of a plane, and its normal.
type Plane = (Vec3, Vec3);

/// The planes that the space over a face is in front of. `None` if the face is steep.
fn column_over(corners: &[Vec3]) -> Option<Vec<Plane>> {
    let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).try_normalize()?;
    let up = Vec3::Y * normal.y.signum();
    let sides = corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| {
        let inwards = up.cross(to - from).normalize_or_zero();
        (from + inwards * ROUNDING, inwards)
    });
    let floor = (corners[0] - Vec3::Y * ROUNDING, normal * up.y);
    (normal.y.abs() >= LEAST_UPRIGHT).then(|| sides.chain([floor]).collect())
}

/// Whether any of a polygon is in front of all the planes.
fn reaches(mut polygon: Vec<Vec3>, planes: &[Plane]) -> bool {
    planes.iter().all(|&(point, normal)| {
        let whole = std::mem::take(&mut polygon);
        for (&from, &to) in whole.iter().zip(whole.iter().cycle().skip(1)) {
            let [start, end] = [from, to].map(|it| (it - point).dot(normal));
            polygon.extend((start >= 0.0).then_some(from));
            polygon.extend((start * end < 0.0).then(|| from.lerp(to, start / (start - end))));
        }
        !polygon.is_empty()
    })
}
