//! Where a mesh meets others. Its levels of detail must all be alike there, or cracks would open.

use std::collections::{HashMap, HashSet};

use glam::Vec3;
use serde::Serialize;

use super::islands::islands;
use super::{Bounds, Triangle, point_key};

/// In metres. A smaller part of a kit's piece is a detail, which meets no other piece.
const KIT_PIECE: f32 = 0.9;

#[derive(Clone, Copy, Serialize)]
pub(crate) enum Border<'a> {
    /// It meets nothing.
    None,
    /// It is a piece of a kit, and may meet the next piece at any open edge.
    Open,
    /// It meets other meshes at these points.
    At(&'a [Vec3]),
}

#[derive(Default)]
pub(crate) struct Seams {
    points: HashSet<[u32; 3]>,
    edges: Vec<[Vec3; 2]>,
    /// By triangle, whether its part of the mesh has a seam.
    pub is_joined: Vec<bool>,
}

impl Seams {
    pub(crate) fn new(triangles: &[Triangle], border: Border) -> Self {
        let shared = match border {
            Border::None => {
                return Self { is_joined: vec![false; triangles.len()], ..Self::default() };
            }
            Border::Open => &[],
            Border::At(points) => points,
        };
        let mut points: HashSet<_> = shared.iter().copied().map(point_key).collect();
        let parts = islands(triangles, |_, corner| point_key(corner.position));
        let mut boxes = HashMap::new();
        for (triangle, part) in triangles.iter().zip(&parts) {
            let own = Bounds::of(triangle.positions());
            boxes.entry(part).and_modify(|it| *it = own.union(*it)).or_insert(own);
        }

        let edges_of = |triangle: &Triangle| {
            let [a, b, c] = triangle.positions();
            [[a, b], [b, c], [c, a]]
        };
        let all: HashSet<_> =
            triangles.iter().flat_map(edges_of).map(|ends| ends.map(point_key)).collect();
        let is_open = |&[from, to]: &[Vec3; 2]| !all.contains(&[to, from].map(point_key));
        for (triangle, part) in triangles.iter().zip(&parts) {
            if matches!(border, Border::Open) && boxes[part].size().max_element() >= KIT_PIECE {
                points.extend(
                    edges_of(triangle).into_iter().filter(is_open).flatten().map(point_key),
                );
            }
        }

        let holds = |point: &Vec3| points.contains(&point_key(*point));
        let edges = triangles.iter().flat_map(edges_of).filter(is_open);
        let edges = edges.filter(|ends| ends.iter().all(holds)).collect();
        let joined: HashSet<_> = (triangles.iter().zip(&parts))
            .filter_map(|(triangle, part)| triangle.positions().iter().any(holds).then_some(part))
            .collect();
        let is_joined = parts.iter().map(|part| joined.contains(part)).collect();
        Self { points, edges, is_joined }
    }

    pub(crate) fn holds(&self, point: Vec3) -> bool {
        self.points.contains(&point_key(point))
    }

    /// If the point is within `tolerance` of a seam's edge, that edge's nearer end.
    pub(crate) fn nearest_end(&self, point: Vec3, tolerance: f32) -> Option<Vec3> {
        self.edges.iter().find_map(|&[from, to]| {
            let share = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
            let end = if share < 0.5 { from } else { to };
            (from.lerp(to, share).distance(point) <= tolerance).then_some(end)
        })
    }
}
