//! Which nodes are drawn, and how many times.

use glam::{Mat4, Quat, Vec3, Vec4};
use gltf::json::{Accessor, Index};
use serde_json::Value;

use super::document::{Document, damaged};
use super::{Result, children, local};
use crate::import::naming;

impl Document<'_> {
    /// Null if the node does not use the extension.
    fn node_extension(&self, node: usize, name: &str) -> &Value {
        &self.json["nodes"][node]["extensions"][name]
    }

    /// For each node, whether it or an ancestor is invisible or is a coarser level of detail.
    pub(crate) fn hidden_nodes(&self) -> Vec<bool> {
        let nodes = &self.root.nodes;
        // A level may have a coarse copy on its own, far from the fine one.
        let meshes = nodes.iter().map(|node| {
            let name = node.name.as_deref().filter(|_| node.mesh.is_some());
            (name.unwrap_or_default(), local(node).w_axis.to_array().map(f32::to_bits))
        });
        let mut pending = Vec::new();
        for (node, is_coarser) in naming::coarser_levels(meshes).into_iter().enumerate() {
            if is_coarser || self.node_extension(node, "KHR_node_visibility")["visible"] == false {
                pending.push(node);
            }
            let levels = self.node_extension(node, "MSFT_lod")["ids"].as_array();
            let levels = levels.into_iter().flatten().filter_map(Value::as_u64);
            pending.extend(levels.map(|it| it as usize).filter(|&it| it != node));
        }
        let mut hidden = vec![false; nodes.len()];
        while let Some(node) = pending.pop() {
            if hidden.get(node) == Some(&false) {
                hidden[node] = true;
                pending.extend(children(&nodes[node]).iter().map(Index::value));
            }
        }
        hidden
    }

    /// The accessors of the translations, rotations and scales of a node's GPU instances.
    fn copy_accessors(&self, node: usize) -> [Option<Index<Accessor>>; 3] {
        let attributes = &self.node_extension(node, "EXT_mesh_gpu_instancing")["attributes"];
        let index =
            |name| attributes[name].as_u64().map(|it| u32::try_from(it).unwrap_or(u32::MAX));
        ["TRANSLATION", "ROTATION", "SCALE"].map(|name| index(name).map(Index::new))
    }

    /// How many [`Self::copies`] a node has, without reading them.
    pub(crate) fn copy_count(&self, node: usize) -> Result<usize> {
        self.copy_accessors(node).into_iter().flatten().next().map_or(Ok(1), |it| self.count(it))
    }

    /// The place in the node of each copy of its mesh. Without GPU instancing there is one, at the
    /// node itself.
    pub(crate) fn copies(&self, node: usize) -> Result<Vec<Mat4>> {
        let ([places, turns, scales], count) = (self.copy_accessors(node), self.copy_count(node)?);
        let read = |accessor: Option<_>, absent: Vec4| match accessor {
            Some(accessor) => match self.vectors(accessor, 0.0)? {
                values if values.len() == count => Ok(values.into_iter().map(Vec4::from).collect()),
                _ => {
                    Err(damaged(format!("the instance attributes of node {node} differ in length")))
                }
            },
            None => Ok(vec![absent; count]),
        };
        let places = read(places, Vec4::ZERO)?;
        let (turns, scales) = (read(turns, Vec4::W)?, read(scales, Vec4::ONE)?);
        let copy = |at: usize| {
            let turn = Quat::from_vec4(turns[at].normalize_or(Vec4::W));
            let [scale, place]: [Vec3; 2] = [scales[at].truncate(), places[at].truncate()];
            Mat4::from_scale_rotation_translation(scale, turn, place)
        };
        Ok((0..count).map(copy).collect())
    }
}
