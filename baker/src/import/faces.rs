//! From loose polygons to indexed triangles with normals, for every format.

use std::collections::HashMap;

use glam::{DVec3, Vec3};

use super::shader::Variation;
use super::{Alpha, Material, Surface, Vertex};

/// The cosine of the crease angle, 50°: an eight-sided pillar is round, a six-sided one is not.
const CREASE: f32 = 0.643;
/// Bounds the work at a vertex that thousands of faces share.
const MAX_NEIGHBOURS: usize = 256;

/// What a corner whose normal is zero gets instead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Smoothing {
    Flat,
    /// Shares normals with faces of the same group, except across a crease.
    Group(u32),
}

struct Triangle {
    corners: [Vertex; 3],
    /// That of the whole polygon, so that the halves of a bent quad still share their vertices.
    normal: Vec3,
    smoothing: Smoothing,
    variant: Variant,
}

/// What a file can vary across one material, and the console only from face to face.
#[derive(Clone, Copy, PartialEq)]
struct Variant {
    alpha: Alpha,
    unlit: bool,
}

/// The faces of one of a file's materials.
#[derive(Default)]
pub(crate) struct Faces {
    material: Material,
    pub variation: Variation,
    triangles: Vec<Triangle>,
}

impl Faces {
    pub(crate) fn new(material: Material) -> Self {
        Self { material, ..Self::default() }
    }

    /// Adds `corners.len() - 2` triangles. The polygon may be concave. `alphas` are those of its
    /// vertex colours, if it has any.
    pub(crate) fn add(&mut self, corners: &[Vertex], alphas: &[f32], smoothing: Smoothing) {
        let (normal, variant) = (polygon_normal(corners), self.variant(corners, alphas));
        let mut add = |indices: [usize; 3]| {
            let corners = indices.map(|index| corners[index]);
            self.triangles.push(Triangle { corners, normal, smoothing, variant });
        };
        let faces_forward = |indices: [usize; 3]| {
            polygon_normal(&indices.map(|index| corners[index])).dot(normal) > 0.0
        };
        match corners.len() {
            3 => add([0, 1, 2]),
            4 if faces_forward([0, 1, 2]) && faces_forward([0, 2, 3]) => {
                [[0, 1, 2], [0, 2, 3]].into_iter().for_each(add);
            }
            4 => [[1, 2, 3], [1, 3, 0]].into_iter().for_each(add),
            count => {
                let ears = ears(corners, normal);
                let ears = ears.as_chunks().0.iter();
                ears.map(|&[a, b, c]| if faces_forward([a, b, c]) { [a, b, c] } else { [a, c, b] })
                    .chain(std::iter::repeat([0; 3]))
                    .take(count - 2)
                    .for_each(add);
            }
        }
    }

    fn variant(&self, corners: &[Vertex], alphas: &[f32]) -> Variant {
        // Unlike the mean, this is the same for both halves of a quad that fades along one side.
        let [least, most] = [f32::min, f32::max].map(|it| alphas.iter().copied().reduce(it));
        let middle = least.zip(most).map_or(1.0, |(least, most)| (least + most) / 2.0);
        let alpha = match self.variation.uses_vertex_alpha && middle < 1.0 {
            true => self.material.alpha.times(middle).coarsened(),
            false => self.material.alpha,
        };
        Variant { alpha, unlit: self.material.unlit || self.variation.glows(corners) }
    }

    /// One for each opacity and lighting that its faces have.
    pub(crate) fn into_surfaces(mut self) -> Vec<Surface> {
        self.fill_normals();
        let mut corners = self.triangles.iter().flat_map(|triangle| &triangle.corners);
        if self.variation.yields_to_paint && corners.any(|corner| corner.color != Vec3::ONE) {
            self.material.color = Vec3::ONE;
        }
        let mut variants = Vec::new();
        for triangle in &self.triangles {
            if !variants.contains(&triangle.variant) {
                variants.push(triangle.variant);
            }
        }
        variants.into_iter().map(|variant| self.surface(variant)).collect()
    }

    fn surface(&self, variant: Variant) -> Surface {
        let mut vertices = Vec::new();
        let mut known = HashMap::new();
        let mut index_of = |vertex: Vertex| {
            let Vertex { position, normal, uv, color, bone, morph } = vertex;
            let key = ([position, normal, uv.extend(0.0), color].map(bits), bone, morph.row);
            *known.entry(key).or_insert_with(|| {
                vertices.push(vertex);
                vertices.len() as u32 - 1
            })
        };
        let triangles = self.triangles.iter().filter(|triangle| triangle.variant == variant);
        let triangles = triangles.map(|triangle| triangle.corners.map(&mut index_of)).collect();
        let Variant { alpha, unlit } = variant;
        Surface {
            material: Material { alpha, unlit, ..self.material.clone() },
            vertices,
            triangles,
        }
    }

    fn fill_normals(&mut self) {
        // The normal of each face at a position, and its angle there.
        let mut meeting: HashMap<_, Vec<(Vec3, f32)>> = HashMap::new();
        for Triangle { corners, normal, smoothing, .. } in &self.triangles {
            let Smoothing::Group(group) = *smoothing else { continue };
            for at in (0..3).filter(|&at| corners[at].normal == Vec3::ZERO) {
                let here = corners[at].position;
                let [a, b] =
                    [1, 2].map(|by| (corners[(at + by) % 3].position - here).normalize_or_zero());
                let angle = a.dot(b).clamp(-1.0, 1.0).acos();
                meeting.entry((bits(here), group)).or_default().push((*normal, angle));
            }
        }
        for Triangle { corners, normal, smoothing, .. } in &mut self.triangles {
            for corner in corners.iter_mut().filter(|corner| corner.normal == Vec3::ZERO) {
                let mut sum = Vec3::ZERO;
                if let Smoothing::Group(group) = *smoothing {
                    let faces = &meeting[&(bits(corner.position), group)];
                    let faces = faces.iter().step_by(faces.len().div_ceil(MAX_NEIGHBOURS));
                    let smooth = faces.filter(|(other, _)| other.dot(*normal) > CREASE);
                    sum = smooth.map(|(other, angle)| *other * *angle).sum();
                }
                corner.normal = sum.normalize_or(normal.normalize_or(Vec3::Y));
            }
        }
    }
}

/// Adding zero makes -0 equal to 0.
fn bits(vector: Vec3) -> [u32; 3] {
    (vector + 0.0).to_array().map(f32::to_bits)
}

/// Zero if the polygon has no area.
fn polygon_normal(corners: &[Vertex]) -> Vec3 {
    let spoke = |corner: &Vertex| corner.position.as_dvec3() - corners[0].position.as_dvec3();
    let area: DVec3 = corners.windows(2).map(|edge| spoke(&edge[0]).cross(spoke(&edge[1]))).sum();
    area.normalize_or_zero().as_vec3()
}

/// Three corner indices a triangle. Those with no area may be missing.
fn ears(corners: &[Vertex], normal: Vec3) -> Vec<usize> {
    // Dropping an axis, unlike turning the polygon, keeps straight edges exactly straight.
    let dropped = normal.abs().max_position();
    let flat = corners
        .iter()
        .flat_map(|corner| [1, 2].map(|axis| f64::from(corner.position[(dropped + axis) % 3])));
    earcutr::earcut(&flat.collect::<Vec<_>>(), &[], 2).unwrap_or_default()
}
