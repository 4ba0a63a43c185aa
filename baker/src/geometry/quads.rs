//! Pairing triangles into quads, which cost the console little more than one triangle.

use std::collections::HashMap;

use super::{Numbering, Polygon, Triangle, vertex_key};

/// Joins triangles whose normals have at least `flatness` as their dot product, where the quad is
/// convex and `accept` agrees. The quad keeps their shared edge as its diagonal.
pub(crate) fn pair(
    triangles: &[Triangle],
    flatness: f32,
    accept: impl Fn(&Polygon) -> bool,
) -> Vec<Polygon> {
    let mut numbering = Numbering::new();
    let numbered: Vec<_> = triangles
        .iter()
        .map(|it| {
            it.corners.map(|corner| numbering.of((vertex_key(&corner), it.tag.for_pairing())))
        })
        .collect();
    let mut edges = HashMap::new();
    let mut candidates = Vec::new();
    for (second, corners) in numbered.iter().enumerate() {
        for edge in 0..3 {
            let (from, to) = (corners[edge], corners[(edge + 1) % 3]);
            if let Some(&(first, first_edge)) = edges.get(&(to, from))
                && let Some((quad, skew)) =
                    join((&triangles[first], first_edge), (&triangles[second], edge), flatness)
                && accept(&quad)
            {
                candidates.push((skew, first, second, quad));
            }
            edges.insert((from, to), (second, edge));
        }
    }
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut polygons: Vec<_> = triangles.iter().map(|&it| Some(Polygon::from(it))).collect();
    let is_single =
        |polygon: &Option<Polygon>| polygon.as_ref().is_some_and(|it| it.corners.len() == 3);
    for (_, first, second, quad) in candidates {
        if is_single(&polygons[first]) && is_single(&polygons[second]) {
            (polygons[first], polygons[second]) = (Some(quad), None);
        }
    }
    polygons.into_iter().flatten().collect()
}

/// The quad, and how far its corners are from right angles.
fn join(
    (first, first_edge): (&Triangle, usize),
    (second, second_edge): (&Triangle, usize),
    flatness: f32,
) -> Option<(Polygon, f32)> {
    let normals = [first, second].map(|triangle| triangle.area().normalize_or_zero());
    if normals[0].dot(normals[1]) < flatness {
        return None;
    }
    let corner = |triangle: &Triangle, index: usize| triangle.corners[index % 3];
    let corners = vec![
        corner(first, first_edge + 1),
        corner(first, first_edge + 2),
        corner(first, first_edge),
        corner(second, second_edge + 2),
    ];
    let edge =
        |i: usize| (corners[(i + 1) % 4].position - corners[i % 4].position).normalize_or_zero();
    let normal = (normals[0] + normals[1]).normalize_or_zero();
    let is_convex = (0..4).all(|i| edge(i).cross(edge(i + 1)).dot(normal) > -0.01);
    let skew = (0..4).map(|i| edge(i).dot(edge(i + 1)).abs()).sum();
    is_convex.then_some((Polygon { corners, tag: first.tag }, skew))
}
