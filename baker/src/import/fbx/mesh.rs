//! One mesh's faces, posed in the model's space.

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec2, Vec3};
use ufbx::{Face, Mesh, Node};

use super::material::UvMapping;
use super::shape_keys::Shaped;
use super::{Result, matrix, vector};
use crate::diagnostic::Diagnostic;
use crate::import::faces::{Faces, Smoothing};
use crate::import::rig::strongest;
use crate::import::{ShapeKeys, Skinning, Vertex};

/// Cutting a polygon into triangles takes the square of its corners.
const MAX_CORNERS: u32 = 4096;

pub(crate) struct Posed<'a> {
    mesh: &'a Mesh,
    /// For each position, its way into the model's space and the node that it follows.
    moves: Vec<(DAffine3, usize)>,
    shaped: Shaped<'a>,
    is_hard: bool,
}

impl<'a> Posed<'a> {
    /// `world` is the place of every node.
    pub(crate) fn new(
        node: &Node,
        mesh: &'a Mesh,
        world: &[DAffine3],
        skinning: Skinning,
        keys: &mut ShapeKeys,
    ) -> Result<Self> {
        let own = node.element.typed_id as usize;
        let unskinned = (world[own] * matrix(&node.geometry_to_node), own);
        let skin = mesh.skin_deformers.as_ref().first();
        let joints: Vec<_> = skin
            .iter()
            .flat_map(|skin| skin.clusters.iter())
            .map(|cluster| match &cluster.bone_node {
                Some(bone) => {
                    let bone = bone.element.typed_id as usize;
                    (world[bone] * matrix(&cluster.geometry_to_bone), bone)
                }
                None => unskinned,
            })
            .collect();
        let skinned = |position: usize| {
            let vertex = skin?.vertices.get(position)?;
            let weights = skin?.weights.get(vertex.weight_begin as usize..)?;
            let weights = weights.iter().take(vertex.num_weights as usize);
            let weights: Vec<_> = weights
                .filter(|it| it.weight > 0.0)
                .filter_map(|it| Some((*joints.get(it.cluster_index as usize)?, it.weight)))
                .collect();
            let by_node: Vec<_> =
                weights.iter().map(|(it, weight)| (it.1, *weight as f32)).collect();
            let bone = strongest(&by_node)?;
            if skinning == Skinning::Hard {
                return weights.iter().map(|it| it.0).find(|joint| joint.1 == bone);
            }
            // It knows dual quaternions too.
            Some((matrix(&skin?.get_skin_vertex_matrix(position, &node.geometry_to_world)), bone))
        };
        let moves: Vec<_> =
            (0..mesh.num_vertices).map(|it| skinned(it).unwrap_or(unskinned)).collect();
        let is_hard = skinning == Skinning::Hard;
        let shaped = Shaped::new(node, mesh, keys, |at| is_hard.then(|| moves[at].0.matrix3))?;
        Ok(Self { mesh, moves, shaped, is_hard })
    }

    pub(crate) fn add(
        &self,
        index: usize,
        face: Face,
        mapping: &UvMapping,
        to: &mut Faces,
    ) -> Result<()> {
        if face.num_indices > MAX_CORNERS {
            return Err(Diagnostic::error(format!("a face has more than {MAX_CORNERS} corners"))
                .cure("triangulate the model when you export it"));
        }
        let first = face.index_begin as usize;
        let indices = first..first + face.num_indices as usize;
        let alphas: Vec<_> =
            indices.clone().filter_map(|it| Some(self.color(it)?.w as f32)).collect();
        let turned = self.shaped.normals(face);
        let corners = indices.map(|it| self.corner(it, mapping, &turned));
        let mut corners = corners.collect::<Result<Vec<_>>>()?;
        if self.moves[self.mesh.vertex_indices[first] as usize].0.matrix3.determinant() < 0.0 {
            // From the same first corner, so that a quad keeps its diagonal.
            corners[1..].reverse();
        }
        let is_flat = self.mesh.face_smoothing.get(index) == Some(&false);
        to.add(&corners, &alphas, if is_flat { Smoothing::Flat } else { Smoothing::Group(0) });
        Ok(())
    }

    fn color(&self, corner: usize) -> Option<&ufbx::Vec4> {
        let colors = &self.mesh.vertex_color;
        colors.values.get(*colors.indices.get(corner)? as usize)
    }

    fn corner(
        &self,
        index: usize,
        mapping: &UvMapping,
        turned: impl Fn(usize, DVec3) -> DVec3,
    ) -> Result<Vertex> {
        let mesh = self.mesh;
        let at = mesh.vertex_indices[index] as usize;
        let (transform, bone) = self.moves[at];
        let for_normals: DMat3 = transform.matrix3.inverse().transpose();
        let normals = &mesh.vertex_normal;
        let normal = normals.indices.get(index).and_then(|&it| normals.values.get(it as usize));
        let set = mesh.uv_sets.iter().find(|set| *set.name == *mapping.set);
        let uvs = set.map_or(&mesh.vertex_uv, |set| &set.vertex_uv);
        let uv = uvs.indices.get(index).and_then(|&it| uvs.values.get(it as usize));
        let uv = uv.map_or(Vec2::ZERO, |uv| DVec2::new(uv.x, uv.y).as_vec2());
        let uv = mapping.transform.transform_point2(uv);
        let color =
            self.color(index).map_or(Vec3::ONE, |it| DVec3::new(it.x, it.y, it.z).as_vec3());
        let normal = for_normals * turned(at, normal.copied().map_or(DVec3::ZERO, vector));
        let position = transform.transform_point3(self.shaped.positions[at]).as_vec3();
        if !(position.is_finite() && uv.is_finite() && color.is_finite()) {
            return Err(Diagnostic::error(format!("vertex {at} is NaN or infinite"))
                .cure("mend or delete that vertex in your modelling tool"));
        }
        Ok(Vertex {
            position,
            normal: normal.normalize_or_zero().as_vec3(),
            uv: Vec2::new(uv.x, 1.0 - uv.y),
            color: color.clamp(Vec3::ZERO, Vec3::ONE),
            bone: if self.is_hard { bone as u32 } else { 0 },
            morph: self.shaped.morphs.get(at).copied().unwrap_or_default(),
        })
    }
}
