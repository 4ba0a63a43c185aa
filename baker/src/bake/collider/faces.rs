//! From a mesh's triangles to convex pieces.

use std::collections::HashMap;

use glam::{Mat3, Vec3};
use greybox_pack::convex::{Convex, ConvexKind};

use super::axes;
use crate::bake::fixed;
use crate::bake::geometry::Bounds;

/// Corners this near are in the same place, and a thinner triangle is a line.
const TOLERANCE: f32 = 0.0005;
/// A piece's axes have 14 fractional bits, which over this many metres lose a millimetre.
const LONGEST_EDGE: f32 = 32.0;

pub struct Face {
    pub piece: Convex,
    pub bounds: Bounds,
}

/// Two triangles that make a rectangle become one piece, which halves most levels.
pub fn pieces(triangles: &[[Vec3; 3]]) -> Vec<Face> {
    let triangles: Vec<_> =
        triangles.iter().map(|&it| longest_first(it)).filter(has_area).collect();
    let mut by_diagonal = HashMap::new();
    let (mut faces, mut is_paired) = (Vec::new(), vec![false; triangles.len()]);
    for (index, &[a, b, c]) in triangles.iter().enumerate() {
        let mut key = [a, b].map(|corner| (corner / TOLERANCE).round().as_ivec3().to_array());
        key.sort();
        if let Some(other) = by_diagonal.insert(key, index)
            && !is_paired[other]
            && let Some(rectangle) = rectangle([a, b, c], triangles[other][2])
        {
            (is_paired[index], is_paired[other]) = (true, true);
            faces.push(rectangle);
        }
    }
    let mut single: Vec<_> =
        triangles.iter().zip(is_paired).filter(|it| !it.1).map(|it| *it.0).collect();
    while let Some([a, b, c]) = single.pop() {
        if a.distance(b) <= LONGEST_EDGE {
            faces.push(triangle([a, b, c]));
        } else {
            let middle = a.midpoint(b);
            single.extend(
                [[a, middle, c], [middle, b, c]].map(longest_first).into_iter().filter(has_area),
            );
        }
    }
    faces
}

/// So that the first two corners are the ends of the longest edge.
fn longest_first([a, b, c]: [Vec3; 3]) -> [Vec3; 3] {
    let length = |[from, to, _]: &[Vec3; 3]| from.distance_squared(*to);
    [[b, c, a], [c, a, b]]
        .into_iter()
        .fold([a, b, c], |best, it| if length(&it) > length(&best) { it } else { best })
}

fn has_area([a, b, c]: &[Vec3; 3]) -> bool {
    (b - a).cross(c - a).length() > TOLERANCE * a.distance(*b)
}

fn frame(along: Vec3, across: Vec3) -> Mat3 {
    let x = along.as_dvec3().normalize();
    let y = across.as_dvec3().reject_from_normalized(x).normalize();
    Mat3::from_cols(x.as_vec3(), y.as_vec3(), x.cross(y).as_vec3())
}

fn rectangle([a, b, c]: [Vec3; 3], opposite: Vec3) -> Option<Face> {
    let (along, across) = (a - c, b - c);
    let is_square = along.dot(across).abs() <= TOLERANCE * along.length().min(across.length());
    let frame = frame(along, across);
    let is_exact = [frame.x_axis, frame.y_axis].iter().all(|axis| axis.abs().max_element() == 1.0);
    let fits = is_exact || a.distance(b) <= 2.0 * LONGEST_EDGE;
    (is_square && fits && opposite.distance(a + across) <= TOLERANCE).then(|| {
        let half = fixed::vector(Vec3::new(along.length(), across.length(), 0.0) / 2.0);
        let piece =
            Convex::new(ConvexKind::RECTANGLE, fixed::vector(a.midpoint(b)), &axes(frame), half);
        Face { piece, bounds: Bounds::of([a, b, c, opposite]) }
    })
}

fn triangle([a, b, c]: [Vec3; 3]) -> Face {
    let frame = frame(b - a, c - a);
    let (left, height) = ((c - a).dot(frame.x_axis), (c - a).dot(frame.y_axis));
    let size = fixed::vector(Vec3::new(left, height, a.distance(b) - left).max(Vec3::ZERO));
    let piece = Convex::triangle(fixed::vector(a + frame.x_axis * left), &axes(frame), size);
    Face { piece, bounds: Bounds::of([a, b, c]) }
}
