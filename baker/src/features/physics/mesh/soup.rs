//! A mesh as collision sees it: points, and triangles that share them whatever their materials.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;
use serde::Serialize;

use crate::geometry::Bounds;

/// The least cosine of the angle between up and the normal of a slope, and of a level face.
pub(crate) const SLOPE: f32 = 0.7;
const LEVEL: f32 = 0.95;
/// Square metres: a patch of slopes this large is terrain, and a level one a tread or a table top.
const TERRAIN_AREA: f32 = 4.0;
const TREAD_AREA: f32 = 0.15;
/// Square metres: this much ground of a material is more than a trim.
const PATCH_AREA: f32 = 0.5;
/// Corners that round to the same multiple of this many metres are one.
const WELD: f32 = 0.0001;

#[derive(Clone, Default, Serialize)]
pub(crate) struct Soup {
    pub points: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// One for each triangle.
    pub materials: Vec<u16>,
}

impl Soup {
    /// All of one material.
    pub(crate) fn welded(triangles: impl IntoIterator<Item = [Vec3; 3]>, material: u16) -> Self {
        Self::mixed(triangles.into_iter().map(|corners| (corners, material)))
    }

    pub(crate) fn mixed(triangles: impl IntoIterator<Item = ([Vec3; 3], u16)>) -> Self {
        let (mut points, mut numbers) = (Vec::new(), HashMap::new());
        let mut number = |point: Vec3| {
            *numbers.entry((point / WELD).round().as_i64vec3()).or_insert_with(|| {
                points.push(point);
                points.len() as u32 - 1
            })
        };
        let numbered = triangles.into_iter().map(|it| (it.0.map(&mut number), it.1));
        let (triangles, materials) =
            numbered.filter(|([a, b, c], _)| a != b && b != c && c != a).unzip();
        Self { points, triangles, materials }
    }

    /// The square metres of each material among the marked triangles, the most first.
    fn cover(&self, marks: &[bool]) -> Vec<(u16, f32)> {
        let mut areas = BTreeMap::new();
        let only = self.only(marks);
        for (&triangle, &material) in only.triangles.iter().zip(&only.materials) {
            *areas.entry(material).or_insert(0.0) += area(self.corners(triangle)).length();
        }
        let mut areas = Vec::from_iter(areas);
        areas.sort_by(|a, b| b.1.total_cmp(&a.1));
        areas
    }

    /// The material that covers the most of it.
    pub(crate) fn main_material(&self) -> u16 {
        self.cover(&vec![true; self.triangles.len()]).first().map_or(0, |it| it.0)
    }

    /// The one material that can stand for all, which is that of its ground if it has any. There
    /// is none if feet would tell the difference.
    pub(crate) fn sole_material(&self, ups: &[Vec3]) -> Option<u16> {
        if self.materials.iter().all(|&it| it == self.materials[0]) {
            return self.materials.first().copied();
        }
        match self.cover(&self.ground(ups))[..] {
            [] => Some(self.main_material()),
            [_, (_, second), ..] if second >= PATCH_AREA => None,
            [(most, _), ..] => Some(most),
        }
    }

    pub(crate) fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|index| self.points[index as usize])
    }

    pub(crate) fn all_corners(&self) -> Vec<[Vec3; 3]> {
        self.triangles.iter().map(|&it| self.corners(it)).collect()
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::of(self.triangles.iter().flat_map(|&it| self.corners(it)))
    }

    /// For each triangle, whether it is walked on when one of `ups` is up.
    pub(crate) fn ground(&self, ups: &[Vec3]) -> Vec<bool> {
        let mut marks = vec![false; self.triangles.len()];
        for &up in ups {
            // Collision is two-sided, so terrain counts whichever way it is wound.
            self.mark_patches(|normal| normal.dot(up).abs() >= SLOPE, TERRAIN_AREA, &mut marks);
            self.mark_patches(|normal| normal.dot(up) >= LEVEL, TREAD_AREA, &mut marks);
        }
        marks
    }

    /// For each triangle, whether it is in a patch of `least_area` that faces one of `ups`.
    pub(crate) fn upward(&self, ups: &[Vec3], least_area: f32) -> Vec<bool> {
        let mut marks = vec![false; self.triangles.len()];
        for &up in ups {
            self.mark_patches(|normal| normal.dot(up) >= SLOPE, least_area, &mut marks);
        }
        marks
    }

    /// For each triangle, a point that it shares with all those that are joined to it.
    pub(crate) fn parts(&self) -> Vec<usize> {
        let mut leaders: Vec<u32> = (0..self.points.len() as u32).collect();
        self.triangles.iter().for_each(|&triangle| _ = join(&mut leaders, triangle));
        self.triangles.iter().map(|it| leader(&mut leaders, it[0]) as usize).collect()
    }

    /// With the triangles that are marked.
    pub(crate) fn only(&self, marks: &[bool]) -> Self {
        let all = self.triangles.iter().copied().zip(self.materials.iter().copied());
        let (triangles, materials) = all.zip(marks).filter(|it| *it.1).map(|it| it.0).unzip();
        Self { points: self.points.clone(), triangles, materials }
    }

    /// Marks the triangles that `faces` accepts the normal of, where enough of them are joined.
    fn mark_patches(&self, faces: impl Fn(Vec3) -> bool, least_area: f32, marks: &mut [bool]) {
        let mut leaders: Vec<u32> = (0..self.points.len() as u32).collect();
        let mut members = Vec::new();
        for (index, &triangle) in self.triangles.iter().enumerate() {
            let (normal, area) = area(self.corners(triangle)).normalize_and_length();
            if area > 0.0 && faces(normal) {
                members.push((index, join(&mut leaders, triangle), area));
            }
        }
        let mut areas = vec![0.0; self.points.len()];
        for &(_, point, area) in &members {
            areas[leader(&mut leaders, point) as usize] += area;
        }
        for (index, point, _) in members {
            marks[index] |= areas[leader(&mut leaders, point) as usize] >= least_area;
        }
    }

    /// For each point, whether it is on an open edge at a side of the bounds, where the next tile
    /// would meet it.
    pub(crate) fn seams(&self) -> Vec<bool> {
        let mut uses = HashMap::new();
        for &[a, b, c] in &self.triangles {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *uses.entry([from.min(to), from.max(to)]).or_insert(0) += 1;
            }
        }
        let (inner, mut marks) = (self.bounds().shrunk(0.002), vec![false; self.points.len()]);
        for (ends, _) in uses.into_iter().filter(|&(_, count)| count == 1) {
            let edge = Bounds::of(ends.map(|it| self.points[it as usize]));
            let at_side = edge.min.cmpgt(inner.max) | edge.max.cmplt(inner.min);
            if at_side.test(0) || at_side.test(2) {
                ends.iter().for_each(|&end| marks[end as usize] = true);
            }
        }
        marks
    }
}

/// Along the triangle's normal.
pub(crate) fn area([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a) / 2.0
}

/// Gives the leader that its points then share.
fn join(leaders: &mut [u32], triangle: [u32; 3]) -> u32 {
    let [first, rest @ ..] = triangle.map(|point| leader(leaders, point));
    rest.iter().for_each(|&other| leaders[other as usize] = first);
    first
}

fn leader(leaders: &mut [u32], mut member: u32) -> u32 {
    while leaders[member as usize] != member {
        leaders[member as usize] = leaders[leaders[member as usize] as usize];
        member = leaders[member as usize];
    }
    member
}
