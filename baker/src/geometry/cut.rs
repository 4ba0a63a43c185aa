//! Cutting faces that are too large: for the GPU's texel coordinates, or to light and sort well.

use super::{Finish, Polygon, Triangle, between, pair};
use crate::import::Vertex;

/// In metres. The console splits what is near the camera further.
pub(crate) const LONGEST_EDGE: f32 = 16.0;
/// Several times what RAM holds.
pub(crate) const MOST_TRIANGLES: usize = 400_000;
/// More than RAM holds. Simplifying a mesh saves none of the triangles that cutting adds.
pub(crate) const MOST_ADDED_TRIANGLES: usize = 65_536;

/// `longest` says how long the edges of a face may be. `None` if that adds more than
/// [`MOST_ADDED_TRIANGLES`].
pub(crate) fn cut(
    triangles: Vec<Triangle>,
    finishes: &[Finish],
    longest: impl Fn(&Polygon) -> f32,
) -> Option<Vec<Triangle>> {
    cut_with(triangles, |polygon| {
        at_texture_border(polygon, &finishes[polygon.tag.finish])
            .or_else(|| in_half(polygon, longest(polygon)))
    })
}

/// Like [`cut`], but the pieces may span more of their texture than the GPU can map.
pub(crate) fn cut_by_size(
    triangles: Vec<Triangle>,
    longest: impl Fn(&Polygon) -> f32,
) -> Option<Vec<Triangle>> {
    cut_with(triangles, |polygon| in_half(polygon, longest(polygon)))
}

fn cut_with(
    triangles: Vec<Triangle>,
    divide: impl Fn(&Polygon) -> Option<[Polygon; 2]>,
) -> Option<Vec<Triangle>> {
    let most = triangles.len() + MOST_ADDED_TRIANGLES;
    let (large, mut done): (Vec<_>, Vec<_>) =
        triangles.into_iter().partition(|&triangle| divide(&triangle.into()).is_some());
    // Cut as one, the halves of a rectangle give rectangles.
    let mut waiting = pair(&large, 0.999, |_| true);
    while let Some(polygon) = waiting.pop() {
        match divide(&polygon) {
            Some(pieces) => waiting.extend(pieces),
            None => done.extend(polygon.triangles()),
        }
        if done.len() + waiting.len() > most {
            return None;
        }
    }
    Some(done)
}

fn at_texture_border(polygon: &Polygon, finish: &Finish) -> Option<[Polygon; 2]> {
    let mapping = finish.mapping.as_ref()?;
    let (axis, border) =
        (0..2).find_map(|axis| Some((axis, mapping.overreach(&polygon.corners, axis)?)))?;
    let side = |corner: &Vertex| corner.uv[axis] - border;
    let (mut below, mut above) = (Vec::new(), Vec::new());
    for (index, from) in polygon.corners.iter().enumerate() {
        let to = &polygon.corners[(index + 1) % polygon.corners.len()];
        below.extend((side(from) <= 0.0).then_some(*from));
        above.extend((side(from) >= 0.0).then_some(*from));
        if side(from) * side(to) < 0.0 {
            // In one order, so that the face across this edge gets the same point.
            let (low, high) = if side(from) < 0.0 { (from, to) } else { (to, from) };
            let mut crossing = between(low, high, side(low) / (side(low) - side(high)));
            crossing.uv[axis] = border;
            below.push(crossing);
            above.push(crossing);
        }
    }
    (below.len() >= 3 && above.len() >= 3).then(|| pieces(polygon, [below, above]))
}

/// Halves the longest edge, as the face beyond it will.
fn in_half(polygon: &Polygon, longest: f32) -> Option<[Polygon; 2]> {
    let mut corners = polygon.corners.clone();
    let sides = corners.len();
    let length =
        |edge: usize| corners[edge].position.distance(corners[(edge + 1) % sides].position);
    let worst = (0..sides).max_by(|&a, &b| length(a).total_cmp(&length(b)))?;
    if length(worst) <= longest * 1.001 {
        return None;
    }
    corners.rotate_left(worst);
    let middle = between(&corners[0], &corners[1], 0.5);
    Some(pieces(
        polygon,
        match corners[..] {
            [a, b, c] => [vec![a, middle, c], vec![middle, b, c]],
            [a, b, c, d] => {
                let opposite = between(&c, &d, 0.5);
                [vec![a, middle, opposite, d], vec![middle, b, c, opposite]]
            }
            _ => [corners[..4].to_vec(), [&corners[..1], &corners[3..]].concat()],
        },
    ))
}

fn pieces(whole: &Polygon, corners: [Vec<Vertex>; 2]) -> [Polygon; 2] {
    corners.map(|corners| Polygon { corners, tag: whole.tag })
}
