//! The backs of double-sided faces.

use std::collections::HashMap;

use super::islands::islands;
use super::{Bounds, Triangle, point_key};
use crate::import::Vertex;

/// A part this many metres across every way may be a room, and be seen from inside.
const ROOMY: f32 = 2.5;

/// Exporters call every material double-sided unless told otherwise. This makes the triangles of
/// closed parts one-sided again, since their backs never show.
pub fn mark_open_parts(triangles: &mut [Triangle]) {
    if !triangles.iter().any(|triangle| triangle.tag.two_sided) {
        return;
    }
    let parts = islands(triangles, |_, corner| point_key(corner.position));
    let mut balance = HashMap::new();
    let mut facts: HashMap<u32, (Bounds, f32)> = HashMap::new();
    for (triangle, &part) in triangles.iter().zip(&parts) {
        let points = triangle.positions();
        let (bounds, volume) = facts.entry(part).or_insert((Bounds::point(points[0]), 0.0));
        *bounds = bounds.union(Bounds::of(points));
        *volume += triangle.area().dot(points[0]);
        for edge in 0..3 {
            let (from, to) = (point_key(points[edge]), point_key(points[(edge + 1) % 3]));
            *balance.entry((part, from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
        }
    }
    facts.retain(|_, (bounds, volume)| *volume > 0.0 && bounds.size().min_element() < ROOMY);
    for ((part, ..), _) in balance.iter().filter(|(_, unmatched)| **unmatched != 0) {
        facts.remove(part);
    }
    for (triangle, part) in triangles.iter_mut().zip(parts) {
        triangle.tag.two_sided &= !facts.contains_key(&part);
    }
}

/// Gives each two-sided triangle a twin that faces, and is lit from, the other way.
pub fn with_backs(triangles: &[Triangle]) -> Vec<Triangle> {
    let backs = triangles.iter().filter(|triangle| triangle.tag.two_sided).map(|triangle| {
        let [a, b, c] = triangle.corners.map(|corner| Vertex { normal: -corner.normal, ..corner });
        // Another tag, so that no front is paired with a back.
        Triangle { corners: [a, c, b], tag: super::Tag { two_sided: false, ..triangle.tag } }
    });
    triangles.iter().copied().chain(backs).collect()
}
