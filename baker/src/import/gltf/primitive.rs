//! One primitive's triangles, posed in the model's space.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};

use super::document::{Document, damaged, valid};
use super::material::UvMapping;
use super::parse::unsupported_extension;
use super::shape_keys::Shaping;
use super::{Result, to_srgb};
use crate::diagnostic::Diagnostic;
use crate::import::Vertex;
use crate::import::rig::strongest;

const DRACO: &str = "KHR_draco_mesh_compression";

/// Each matrix comes with the index of its node.
pub(crate) struct Pose {
    pub node: (Mat4, usize),
    /// Empty unless the mesh is skinned.
    pub joints: Vec<(Mat4, usize)>,
    /// A vertex follows only its strongest joint.
    pub is_hard: bool,
}

impl Pose {
    /// For a vertex with these weights, by joint.
    fn of_vertex(&self, weights: &[(usize, f32)]) -> (Mat4, usize) {
        let Some(joint) = strongest(weights) else { return self.node };
        if self.is_hard {
            return self.joints[joint];
        }
        let sum: Mat4 = weights.iter().map(|&(joint, weight)| self.joints[joint].0 * weight).sum();
        (sum / weights.iter().map(|it| it.1).sum::<f32>(), self.joints[joint].1)
    }
}

fn accessor(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Checked::Valid(semantic)).copied()
}

pub(crate) fn vertex_count(document: &Document, primitive: &Primitive) -> Result<usize> {
    accessor(primitive, Semantic::Positions).map_or(Ok(0), |positions| document.count(positions))
}

pub(crate) fn triangle_count(document: &Document, primitive: &Primitive) -> Result<usize> {
    let Some(positions) = accessor(primitive, Semantic::Positions) else { return Ok(0) };
    let corners = document.count(primitive.indices.unwrap_or(positions))?;
    Ok(match valid(&primitive.mode, "primitive mode")? {
        Mode::Triangles => corners / 3,
        Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => 0,
    })
}

/// The corners of each, and the alphas of their colours.
pub(super) fn triangles(
    document: &Document,
    primitive: &Primitive,
    pose: &Pose,
    shaping: Shaping,
    mapping: &UvMapping,
) -> Result<impl Iterator<Item = ([Vertex; 3], [f32; 3])> + use<>> {
    let positions = accessor(primitive, Semantic::Positions).map(|it| document.get(it));
    let is_absent = |it: &Accessor| it.buffer_view.is_none() && it.sparse.is_none();
    let is_draco = primitive.extensions.as_ref().is_some_and(|it| it.others.contains_key(DRACO));
    if is_draco && positions.transpose()?.is_some_and(is_absent) {
        return Err(unsupported_extension(DRACO));
    }
    let vertices = Attributes::of(document, primitive)?.vertices(pose, shaping, mapping)?;
    let order: Vec<usize> = match primitive.indices {
        Some(indices) => document.vectors(indices, 0.0)?.iter().map(|&[it]| it as usize).collect(),
        None => (0..vertices.len()).collect(),
    };
    if let Some(index) = order.iter().find(|&&index| index >= vertices.len()) {
        return Err(damaged(format!("vertex index {index} is out of range")));
    }
    let mode = valid(&primitive.mode, "primitive mode")?;
    Ok((0..triangle_count(document, primitive)?).map(move |at| {
        let corners = match mode {
            Mode::TriangleStrip => [at, at + 1 + at % 2, at + 2 - at % 2],
            Mode::TriangleFan => [0, at + 1, at + 2],
            _ => [3 * at, 3 * at + 1, 3 * at + 2],
        };
        let [a, b, c] = corners.map(|corner| vertices[order[corner]]);
        let corners = if a.is_mirrored { [a, c, b] } else { [a, b, c] };
        (corners.map(|it| it.vertex), corners.map(|it| it.alpha))
    }))
}

#[derive(Clone, Copy)]
struct Posed {
    vertex: Vertex,
    alpha: f32,
    /// Its transform mirrors it.
    is_mirrored: bool,
}

struct Attributes<'a> {
    document: &'a Document<'a>,
    primitive: &'a Primitive,
    count: usize,
}

impl<'a> Attributes<'a> {
    fn of(document: &'a Document, primitive: &'a Primitive) -> Result<Self> {
        Ok(Self { document, primitive, count: vertex_count(document, primitive)? })
    }

    /// A value for each vertex; `absent` in every component if the primitive has none.
    fn read<const N: usize>(&self, semantic: Semantic, absent: f32) -> Result<Vec<[f32; N]>> {
        let values = match accessor(self.primitive, semantic) {
            Some(accessor) => self.document.vectors(accessor, absent)?,
            None => vec![[absent; N]; self.count],
        };
        if values.len() != self.count {
            return Err(damaged("the vertex attributes differ in length"));
        }
        Ok(values)
    }

    fn vertices(
        &self,
        pose: &Pose,
        mut shaping: Shaping,
        mapping: &UvMapping,
    ) -> Result<Vec<Posed>> {
        let mut positions = self.read(Semantic::Positions, 0.0)?;
        let mut normals = self.read(Semantic::Normals, 0.0)?;
        shaping.apply(self.document, self.primitive, &mut positions, &mut normals)?;
        let uvs = self.read(Semantic::TexCoords(mapping.set), 0.0)?;
        let colors = self.read(Semantic::Colors(0), 1.0)?;
        let weights = self.weights(pose.joints.len())?;
        let vertex = |at: usize| {
            let (transform, node) = weights.get(at).map_or(pose.node, |it| pose.of_vertex(it));
            let linear = Mat3::from_mat4(transform);
            let vertex = Vertex {
                position: transform.transform_point3(Vec3::from(positions[at])),
                normal: (linear.inverse().transpose() * Vec3::from(normals[at]))
                    .normalize_or_zero(),
                uv: mapping.transform.transform_point2(Vec2::from(uvs[at])),
                color: to_srgb(Vec4::from(colors[at]).truncate()),
                bone: if pose.is_hard { node as u32 } else { 0 },
                morph: shaping.morph(at, linear),
            };
            let finite = [
                ("position", vertex.position.is_finite()),
                ("UV", vertex.uv.is_finite()),
                ("colour", Vec4::from(colors[at]).is_finite()),
            ];
            match finite.iter().find(|(_, finite)| !finite) {
                None => Ok(Posed {
                    vertex,
                    alpha: colors[at][3],
                    is_mirrored: linear.determinant() < 0.0,
                }),
                Some((what, _)) => {
                    Err(Diagnostic::error(format!("the {what} of vertex {at} is NaN or infinite"))
                        .cure("mend or delete that vertex in your modelling tool"))
                }
            }
        };
        (0..self.count).map(vertex).collect()
    }

    /// For each vertex, the joints that have any weight on it.
    fn weights(&self, joints: usize) -> Result<Vec<Vec<(usize, f32)>>> {
        if joints == 0 {
            return Ok(Vec::new());
        }
        let mut lists = vec![Vec::new(); self.count];
        for set in
            (0..).take_while(|&set| accessor(self.primitive, Semantic::Joints(set)).is_some())
        {
            let indices = self.read::<4>(Semantic::Joints(set), 0.0)?;
            let weights = self.read::<4>(Semantic::Weights(set), 0.0)?;
            for (list, (indices, weights)) in lists.iter_mut().zip(indices.iter().zip(&weights)) {
                for (&index, &weight) in indices.iter().zip(weights).filter(|it| *it.1 > 0.0) {
                    if index as usize >= joints {
                        return Err(damaged("a joint is out of range"));
                    }
                    list.push((index as usize, weight));
                }
            }
        }
        Ok(lists)
    }
}
