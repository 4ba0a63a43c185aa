//! The scene's faces, numbered through all of its meshes, and what a line meets among them.

use std::ops::Range;

use glam::{Affine3A, Vec3A};

use crate::bvh::{Aabb, Bvh};
use crate::{Face, Scene};

/// In metres: how far behind its plane a face counts for each doubling of its object's size.
const LAYER_STEP: f32 = 0.0003;
/// In metres. The back of a face comes after every front in its plane.
const BACK_LAYER: f32 = 0.006;
/// In metres: corners this close are one.
const SAME_CORNER: f32 = 0.005;

/// A face, with what is worked out about it once.
pub(crate) struct Surface<'a> {
    pub face: &'a Face,
    pub mesh: usize,
    /// A triangle's fourth repeats its third.
    pub corners: [Vec3A; 4],
    /// In the world, as its mesh's first placement has it.
    pub area: f32,
    layer: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Hit {
    pub placement: usize,
    pub face: usize,
    /// Along the line.
    pub distance: f32,
    /// The distance, moved a little so that faces in one plane come in the order that they show.
    pub rank: f32,
    /// The console would draw it.
    pub is_front: bool,
    /// Of the face, towards the line's start.
    pub normal: Vec3A,
    /// Of the angle between the line and the normal.
    pub cosine: f32,
}

pub(crate) struct Tracer<'a> {
    pub scene: &'a Scene,
    pub surfaces: Vec<Surface<'a>>,
    /// By mesh.
    pub face_ranges: Vec<Range<usize>>,
    pub placements_of: Vec<Vec<usize>>,
    /// By placement.
    pub to_local: Vec<Affine3A>,
    meshes: Vec<Bvh>,
    placements: Bvh,
}

impl<'a> Tracer<'a> {
    pub(crate) fn new(scene: &'a Scene) -> Self {
        let to_local: Vec<_> = scene.placements.iter().map(|it| it.transform.inverse()).collect();
        let mut placements_of = vec![Vec::new(); scene.meshes.len()];
        for (index, placement) in scene.placements.iter().enumerate() {
            if to_local[index].is_finite() {
                placements_of[placement.mesh].push(index);
            }
        }
        let (mut surfaces, mut face_ranges, mut meshes) = (Vec::new(), Vec::new(), Vec::new());
        for (mesh, faces) in scene.meshes.iter().enumerate() {
            let first = placements_of[mesh].first().map(|&it| scene.placements[it].transform);
            let range = surfaces.len()..surfaces.len() + faces.len();
            let transform = first.unwrap_or(Affine3A::ZERO);
            surfaces.extend(faces.iter().map(|face| Surface::new(face, mesh, transform)));
            let bounds = |face: usize| (face as u32, Aabb::around(surfaces[face].corners));
            meshes.push(Bvh::new(range.clone().map(bounds)));
            face_ranges.push(range);
        }
        let placements = Bvh::new(placements_of.iter().flatten().filter_map(|&index| {
            let placement = scene.placements[index];
            let corners = meshes[placement.mesh].bounds()?.corners();
            let in_world = corners.map(|it| placement.transform.transform_point3a(it));
            Some((index as u32, Aabb::around(in_world)))
        }));
        Self { scene, surfaces, face_ranges, placements_of, to_local, meshes, placements }
    }

    /// How many times a face is in the scene.
    pub(crate) fn copies(&self, face: usize) -> usize {
        self.placements_of[self.surfaces[face].mesh].len()
    }

    /// Fills `hits`, by rank, with what lies at `distances` along a line. `direction` is a unit long.
    pub(crate) fn trace(
        &self,
        origin: Vec3A,
        direction: Vec3A,
        distances: Range<f32>,
        hits: &mut Vec<Hit>,
    ) {
        hits.clear();
        let in_world = direction;
        let (start, length) = (distances.start, distances.end - distances.start);
        self.placements.along(origin + direction * start, direction * length, |placement| {
            let to_local = &self.to_local[placement];
            let origin = to_local.transform_point3a(origin);
            let direction = to_local.transform_vector3a(direction);
            let mesh = &self.meshes[self.scene.placements[placement].mesh];
            mesh.along(origin + direction * start, direction * length, |face| {
                let surface = &self.surfaces[face];
                let [a, b, c, d] = surface.corners;
                let crossing = cross_triangle([a, b, c], origin, direction)
                    .or_else(|| cross_triangle([a, c, d], origin, direction));
                if let Some((distance, normal)) = crossing.filter(|it| distances.contains(&it.0)) {
                    let normal = (to_local.matrix3.transpose() * normal).normalize_or_zero();
                    let along = normal.dot(in_world);
                    let normal = normal * -along.signum();
                    let is_front = along < 0.0 || surface.face.is_two_sided;
                    let layer = if is_front { surface.layer } else { BACK_LAYER };
                    let cosine = along.abs().max(0.02);
                    let rank = distance + layer / cosine;
                    hits.push(Hit { placement, face, distance, rank, is_front, normal, cosine });
                }
            });
        });
        hits.sort_by(|a, b| a.rank.total_cmp(&b.rank));
    }

    /// Whether another placement has a face that ends on this edge of a mesh. Halving the edge
    /// would open a crack between the two.
    pub(crate) fn is_seam(&self, mesh: usize, edge: [Vec3A; 2]) -> bool {
        self.placements_of[mesh].iter().any(|&own| {
            let transform = self.scene.placements[own].transform;
            let [from, to] = edge.map(|end| transform.transform_point3a(end));
            let mut is_shared = false;
            self.placements.along(from, to - from, |other| {
                let placement = &self.scene.placements[other];
                let to_local = &self.to_local[other];
                let (start, end) =
                    (to_local.transform_point3a(from), to_local.transform_point3a(to));
                self.meshes[placement.mesh].along(start, end - start, |face| {
                    let corners = self.surfaces[face].corners;
                    let corners = corners.map(|it| placement.transform.transform_point3a(it));
                    let has = |end: Vec3A| corners.iter().any(|it| it.distance(end) < SAME_CORNER);
                    is_shared |= other != own && has(from) && has(to);
                });
            });
            is_shared
        })
    }
}

impl<'a> Surface<'a> {
    fn new(face: &'a Face, mesh: usize, transform: Affine3A) -> Self {
        let corners = [0, 1, 2, face.corners.len() - 1].map(|it| Vec3A::from(face.corners[it]));
        let [a, b, c, d] = corners.map(|it| transform.transform_vector3a(it));
        let area = (c - a).cross(d - b).length() / 2.0;
        let layer = LAYER_STEP * (face.object_size * 32.0).log2().clamp(0.0, 16.0);
        Self { face, mesh, corners, area, layer }
    }
}

/// The distance, and a normal of any length. After Möller and Trumbore.
fn cross_triangle([a, b, c]: [Vec3A; 3], origin: Vec3A, direction: Vec3A) -> Option<(f32, Vec3A)> {
    let (first, second, offset) = (b - a, c - a, origin - a);
    let (normal, across) = (first.cross(second), offset.cross(direction));
    let scale = -1.0 / normal.dot(direction);
    let (u, v) = (second.dot(across) * scale, -first.dot(across) * scale);
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0).then(|| (offset.dot(normal) * scale, normal))
}
