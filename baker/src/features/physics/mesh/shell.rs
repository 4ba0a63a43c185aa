//! The convex shell of a prop, which has far fewer faces than the prop has inside and out.

use glam::Vec3;

use super::distance::Envelope;
use super::simplify::{FLUSH, SAMPLE_SPACING, THICKEST_BOX, side};
use super::soup::{Soup, area};

/// In metres. Anything longer is a piece of the level, which must meet its neighbours exactly.
const LONGEST_PROP: f32 = 2.5;
/// In square metres: how much ground may lie farther under the shell than [`FLUSH`].
const SUNKEN_GROUND: f32 = 0.15;

/// A box with its edges cut off, if all of that is within `tolerance` of the mesh. It need have no
/// bottom if that is down for all of `ups`.
pub(crate) fn around(mesh: &Soup, ups: &[Vec3], tolerance: f32, material: u16) -> Option<Soup> {
    let (triangles, size) = (mesh.all_corners(), mesh.bounds().size());
    // A shaft or a cupboard that is seen from within has a negative volume.
    let volume: f32 = triangles.iter().map(|&it| it[0].dot(area(it))).sum();
    if size.max_element() > LONGEST_PROP || size.min_element() > THICKEST_BOX || volume <= 0.0 {
        return None;
    }
    let plane = |normal: Vec3| {
        let heights = triangles.iter().flatten().map(|point| point.dot(normal));
        (normal, side(&triangles, normal, heights.fold(f32::MIN, f32::max), tolerance))
    };
    let planes: Vec<_> = normals().map(plane).collect();

    let depth = |point: Vec3| {
        let upward = planes.iter().filter(|(normal, _)| ups.iter().any(|up| up.dot(*normal) > 0.5));
        upward.map(|(normal, height)| height - point.dot(*normal)).fold(f32::MAX, f32::min)
    };
    let ground = triangles.iter().zip(mesh.ground(ups)).filter(|it| it.1).map(|it| *it.0);
    let sunken = ground.filter(|&[a, b, c]| (FLUSH..tolerance).contains(&depth((a + b + c) / 3.0)));
    if sunken.map(|it| area(it).length()).sum::<f32>() > SUNKEN_GROUND {
        return None;
    }

    let bottom = mesh.bounds().min.y;
    let is_upright = ups.iter().all(|up| up.y > 0.99);
    let envelope = Envelope::new(triangles, tolerance);
    let mut faces = Vec::new();
    for &(normal, height) in &planes {
        let corners = face(normal, height, &planes);
        for edge in corners.get(1..).unwrap_or_default().windows(2) {
            let triangle = [corners[0], edge[0], edge[1]];
            let is_underside = is_upright
                && normal.y < 0.0
                && triangle.iter().all(|it| it.y <= bottom + tolerance);
            if !is_underside && envelope.stray(triangle, SAMPLE_SPACING * tolerance).is_some() {
                return None;
            }
            faces.push(triangle);
        }
    }
    Some(Soup::welded(faces, material))
}

/// Towards the six sides of a cube, and its twelve edges.
fn normals() -> impl Iterator<Item = Vec3> {
    let steps =
        (0..27).map(|it| Vec3::from([it % 3, it / 3 % 3, it / 9].map(|it| it as f32 - 1.0)));
    steps.filter(|it| (1.0..=2.0).contains(&it.length_squared())).map(Vec3::normalize)
}

/// What the other planes leave of one, anticlockwise from outside.
fn face(normal: Vec3, height: f32, planes: &[(Vec3, f32)]) -> Vec<Vec3> {
    let across = normal.any_orthonormal_vector() * 2.0 * LONGEST_PROP;
    let up = normal.cross(across);
    let square = [across, up, -across, -up].map(|it| normal * height + it);
    let others = planes.iter().filter(|(other, _)| *other != normal);
    others.fold(square.to_vec(), |corners, &(other, limit)| {
        let mut kept = Vec::new();
        for (index, &from) in corners.iter().enumerate() {
            let to = corners[(index + 1) % corners.len()];
            let [over_from, over_to] = [from, to].map(|it| it.dot(other) - limit);
            kept.extend((over_from <= 0.0).then_some(from));
            kept.extend(
                (over_from * over_to < 0.0)
                    .then(|| from.lerp(to, over_from / (over_from - over_to))),
            );
        }
        kept
    })
}
