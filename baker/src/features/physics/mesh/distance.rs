//! Whether one surface stays near another.

use glam::Vec3;

use super::faces::longest_first;
use crate::features::physics::tree::{self, Node};
use crate::geometry::Bounds;

/// What lies within a tolerance of some triangles.
pub(crate) struct Envelope {
    triangles: Vec<[Vec3; 3]>,
    nodes: Vec<Node>,
    tolerance: f32,
}

impl Envelope {
    pub(crate) fn new(triangles: Vec<[Vec3; 3]>, tolerance: f32) -> Self {
        let bounds: Vec<_> = triangles.iter().map(|&it| Bounds::of(it)).collect();
        Self { triangles, nodes: tree::by_halves(&bounds), tolerance }
    }

    /// A point of the triangle that is outside. Parts less than `finest` long are judged by their
    /// corners and their middle.
    pub(crate) fn stray(&self, triangle: [Vec3; 3], finest: f32) -> Option<Vec3> {
        if let Some(corner) = triangle.into_iter().find(|&it| self.near(it).next().is_none()) {
            return Some(corner);
        }
        let mut waiting = vec![triangle];
        while let Some(corners) = waiting.pop() {
            let [a, b, c] = longest_first(corners);
            let middle = (a + b + c) / 3.0;
            let mut near = self.near(middle).peekable();
            if near.peek().is_none() {
                return Some(middle);
            }
            // The space near one triangle is convex, so a part whose corners are in it is wholly in
            // it.
            if a.distance(b) > finest
                && !near.any(|it| corners.iter().all(|&corner| self.reaches(it, corner)))
            {
                let cut = a.midpoint(b);
                waiting.extend([[a, cut, c], [cut, b, c]]);
            }
        }
        None
    }

    /// The indices of the triangles whose bounds are within `reach` of the point.
    pub(crate) fn around(&self, point: Vec3, reach: f32) -> impl Iterator<Item = usize> {
        tree::overlapping(&self.nodes, Bounds { min: point - reach, max: point + reach })
    }

    fn near(&self, point: Vec3) -> impl Iterator<Item = usize> {
        self.around(point, self.tolerance).filter(move |&it| self.reaches(it, point))
    }

    fn reaches(&self, triangle: usize, point: Vec3) -> bool {
        let ([a, b, c], most) = (self.triangles[triangle], self.tolerance * self.tolerance);
        let normal = (b - a).cross(c - a);
        if (point - a).dot(normal).powi(2) > most * normal.length_squared() {
            return false;
        }
        let edges = [(a, b), (b, c), (c, a)];
        let is_inside =
            |&(from, to): &(Vec3, Vec3)| (to - from).cross(point - from).dot(normal) > 0.0;
        let is_beside = |&(from, to): &(Vec3, Vec3)| {
            let share = (point - from).dot(to - from) / from.distance_squared(to);
            from.lerp(to, share.clamp(0.0, 1.0)).distance_squared(point) <= most
        };
        edges.iter().all(is_inside) || edges.iter().any(is_beside)
    }
}
