//! Thinning a dense mesh by quadric error (Garland and Heckbert), which is quick but sees no
//! pictures.

use glam::{DMat3, DMat4, DVec3, Vec3A};

use crate::collapse::{LAST_RESORT, Queue};
use crate::mesh::{Mesh, Point, area};
use crate::view::Poses;

/// How much a hidden face counts, beside one that shows.
const HIDDEN: f32 = 0.02;
/// How much it counts that an open edge, or a border between colours, stays in place.
const RIM: f32 = 2.0;
const BORDER: f32 = 0.1;
/// Where the shape leaves the choice open, this makes short edges go first.
const EVENNESS: f64 = 1e-4;
/// What a collapse costs more if it turns a face over.
const FOLD: f32 = 100.0;

/// Collapses edges until at most `count` facets are left. `seen` is by facet of `source`.
pub(crate) fn thin(mesh: &mut Mesh, source: &Mesh, seen: &[bool], poses: &Poses, count: usize) {
    if mesh.count() <= count {
        return;
    }
    let mut is_seen = vec![false; source.facets.last().map_or(0, |it| it.source as usize + 1)];
    source.facets.iter().zip(seen).for_each(|(it, &seen)| is_seen[it.source as usize] = seen);
    let mut quadrics = quadrics(mesh, &is_seen);
    let mut queue = Queue::default();
    for edge in mesh.edges() {
        queue.push(best(mesh, &quadrics, poses, edge).0, edge);
    }
    while mesh.count() > count
        && let Some((queued, edge)) = queue.pop(mesh)
    {
        let (mut cost, point) = best(mesh, &quadrics, poses, edge);
        let edit = mesh.merging(edge, point);
        let old = edit.removed.iter().map(|&id| mesh.facet(id));
        let old = old.filter(|it| !edge.iter().all(|end| it.points.contains(end)));
        let folds = old.zip(&edit.added).any(|(old, new)| {
            let after = mesh.points_after(new, &edit).map(|it| it.position);
            area(mesh.positions(old)).dot(area(after)) < 0.0
        });
        cost *= if folds { FOLD } else { 1.0 };
        if cost > queued {
            queue.push(cost, edge);
            continue;
        }
        let [kept, lost] = edge.map(|it| it as usize);
        quadrics[kept] = quadrics[kept] + quadrics[lost];
        let old_neighbours = mesh.neighbours(edge[0]);
        mesh.apply(edit);
        // The edges that it had can only have grown dearer, which shows when their turn comes.
        for other in mesh.neighbours(edge[0]).into_iter().filter(|it| !old_neighbours.contains(it))
        {
            queue.push(best(mesh, &quadrics, poses, [edge[0], other]).0, [edge[0], other]);
        }
    }
    *mesh = mesh.compacted();
}

/// By point. `is_seen` is by the source's face.
fn quadrics(mesh: &Mesh, is_seen: &[bool]) -> Vec<DMat4> {
    let mut quadrics = vec![DMat4::ZERO; mesh.points.len()];
    let mut add = |points: &[u32], normal: Vec3A, weight: f64| {
        let normal = normal.normalize_or_zero().as_dvec3();
        for &point in points {
            let plane = normal.extend(-normal.dot(mesh.point(point).position.as_dvec3()));
            let columns = plane.to_array().map(|it| (plane * it * weight).to_array());
            quadrics[point as usize] += DMat4::from_cols_array_2d(&columns);
        }
    };
    for id in mesh.ids() {
        let facet = mesh.facet(id);
        let weight = if is_seen[facet.source as usize] { 1.0 } else { HIDDEN };
        let area = area(mesh.positions(facet));
        let size = f64::from(weight * area.length());
        add(&facet.points, area, size);
        Vec3A::AXES.iter().for_each(|&axis| add(&facet.points, axis, EVENNESS * size));
        for (corner, edge) in facet.edges().into_iter().enumerate() {
            let look = facet.shades[corner].look;
            let differs = |other: u32| {
                let other = mesh.facet(other);
                other
                    .corner_at(edge[0])
                    .is_some_and(|it| other.shades[it].look.distance(look) > 1.0)
            };
            let firmness = match mesh.beside(edge).find(|&other| other != id) {
                None => RIM,
                Some(other) if differs(other) => BORDER,
                Some(_) => continue,
            };
            let along = mesh.point(edge[1]).position - mesh.point(edge[0]).position;
            add(&edge, along.cross(area), f64::from(firmness * weight * along.length_squared()));
        }
    }
    quadrics
}

/// The least that collapsing an edge costs, and the point that is then left.
fn best(mesh: &Mesh, quadrics: &[DMat4], poses: &Poses, edge: [u32; 2]) -> (f32, Point) {
    let own = edge.map(|it| quadrics[it as usize]);
    let (ends, quadric) = (edge.map(|it| mesh.point(it)), own[0] + own[1]);
    let [a, b] = ends.map(|it| it.position.as_dvec3());
    let least = -(DMat3::from_mat4(quadric).inverse() * quadric.w_axis.truncate());
    let is_near = |it: &DVec3| it.distance(a.midpoint(b)) <= a.distance(b);
    let place = match ends.map(|it| it.is_pinned) {
        [true, true] => return (LAST_RESORT, ends[0]),
        [true, false] => a,
        [false, true] => b,
        [false, false] => Some(least).filter(is_near).unwrap_or(a.midpoint(b)),
    };
    let nearer = usize::from(ends[1].is_pinned || place.distance(b) < place.distance(a));
    let sides = ends[0].sides | ends[1].sides;
    let mut point = Point { position: place.as_vec3a(), sides, ..ends[nearer] };
    point.position = mesh.sides.confined(point);
    let place = point.position.as_dvec3().extend(1.0);
    let mut cost = place.dot(quadric * place).max(0.0);

    // The farther end follows the other's bone and shape keys from now on.
    let (lost, own) = (ends[1 - nearer], own[1 - nearer]);
    let mut slip = lost.sway.distance_squared(point.sway);
    if lost.bone != point.bone {
        let slips = poses.iter().map(|pose| {
            let place = |bone: u32| pose[bone as usize].transform_point3a(lost.position);
            place(lost.bone).distance_squared(place(point.bone))
        });
        slip += slips.sum::<f32>() / poses.iter().len() as f32;
    }
    cost += f64::from(slip) * (own.x_axis.x + own.y_axis.y + own.z_axis.z) / 3.0;
    (cost as f32, point)
}
