//! Closing cracks. The GPU leaves no gap between two faces only if they share both ends of an edge.

use std::collections::{HashMap, HashSet};

use glam::{IVec3, Vec3};

use super::{Numbering, Triangle, between, point_key};

/// Makes corners within `tolerance` one, drops the triangles that this flattens, and splits edges
/// at the corners that lie on them.
pub(crate) fn weld(mut triangles: Vec<Triangle>, tolerance: f32) -> Vec<Triangle> {
    snap(&mut triangles, tolerance);
    triangles.retain(Triangle::has_three_corners);
    repair_t_junctions(&triangles, tolerance)
}

fn snap(triangles: &mut [Triangle], tolerance: f32) {
    let cell = |point: Vec3| (point / (4.0 * tolerance)).floor().as_ivec3();
    let mut kept: HashMap<IVec3, Vec<Vec3>> = HashMap::new();
    let mut settled = HashMap::new();
    for corner in triangles.iter_mut().flat_map(|triangle| &mut triangle.corners) {
        let point = corner.position;
        corner.position = *settled.entry(point_key(point)).or_insert_with(|| {
            let (low, high) = (cell(point - tolerance), cell(point + tolerance));
            let cells = (0..8)
                .map(|bits| IVec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), high, low));
            let mut nearby = cells.filter_map(|cell| kept.get(&cell)).flatten().copied();
            nearby.find(|other| other.distance(point) <= tolerance).unwrap_or_else(|| {
                kept.entry(cell(point)).or_default().push(point);
                point
            })
        });
    }
}

fn repair_t_junctions(triangles: &[Triangle], tolerance: f32) -> Vec<Triangle> {
    let (mut numbering, mut points) = (Numbering::new(), Vec::new());
    let numbered: Vec<_> = triangles
        .iter()
        .map(|it| it.positions().map(|point| numbering.keep(point_key(point), point, &mut points)))
        .collect();
    let edges_of = |&[a, b, c]: &[u32; 3]| [(a, b), (b, c), (c, a)];
    let edges: HashSet<_> = numbered.iter().flat_map(edges_of).collect();
    let is_open = |(from, to): (u32, u32)| !edges.contains(&(to, from));

    let open = numbered.iter().flat_map(edges_of).filter(|&edge| is_open(edge));
    let mut ends: Vec<_> = open.flat_map(|(from, to)| [from, to]).collect();
    ends.sort_unstable();
    ends.dedup();
    let ends = Points::new(ends.iter().map(|&end| points[end as usize]).collect());

    let mut repaired = Vec::with_capacity(triangles.len());
    for (triangle, corners) in triangles.iter().zip(&numbered) {
        let stops = edges_of(corners).map(|edge| {
            let mut stops = match is_open(edge) {
                true => ends.along(points[edge.0 as usize], points[edge.1 as usize], tolerance),
                false => Vec::new(),
            };
            stops.retain(|stop| !triangle.positions().contains(stop));
            stops
        });
        split(*triangle, [&stops[0], &stops[1], &stops[2]], &mut repaired);
    }
    repaired
}

/// `stops` are the points on each edge, in order.
fn split(mut triangle: Triangle, mut stops: [&[Vec3]; 3], out: &mut Vec<Triangle>) {
    let Some(edge) =
        (0..3).filter(|&edge| !stops[edge].is_empty()).max_by_key(|&edge| stops[edge].len())
    else {
        return out.push(triangle);
    };
    triangle.corners.rotate_left(edge);
    stops.rotate_left(edge);
    let ([a, b, c], at) = (triangle.corners, stops[0].len() / 2);
    let position = stops[0][at];
    let share = a.position.distance(position) / a.position.distance(b.position);
    let stop = crate::import::Vertex { position, ..between(&a, &b, share) };
    split(Triangle { corners: [a, stop, c], ..triangle }, [&stops[0][..at], &[], stops[2]], out);
    split(
        Triangle { corners: [stop, b, c], ..triangle },
        [&stops[0][at + 1..], stops[1], &[]],
        out,
    );
}

/// Points sorted along each axis.
struct Points([Vec<Vec3>; 3]);

impl Points {
    fn new(points: Vec<Vec3>) -> Self {
        Self([0, 1, 2].map(|axis| {
            let mut sorted = points.clone();
            sorted.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
            sorted
        }))
    }

    /// Those that lie between two others, from the first to the second.
    fn along(&self, from: Vec3, to: Vec3, tolerance: f32) -> Vec<Vec3> {
        let (low, high) = (from.min(to) - tolerance, from.max(to) + tolerance);
        let slices = self.0.iter().enumerate().map(|(axis, sorted)| {
            &sorted[sorted.partition_point(|it| it[axis] < low[axis])
                ..sorted.partition_point(|it| it[axis] <= high[axis])]
        });
        let (direction, length) = (to - from).normalize_and_length();
        let distance = |point: Vec3| (point - from).dot(direction);
        let is_on_edge = |&point: &Vec3| {
            (tolerance..length - tolerance).contains(&distance(point))
                && (from + direction * distance(point)).distance(point) <= tolerance
        };
        let fewest = slices.min_by_key(|slice| slice.len()).unwrap_or_default();
        let mut found: Vec<_> = fewest.iter().copied().filter(is_on_edge).collect();
        found.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        found
    }
}
