//! Morph targets, and the weights that meshes and nodes give them.

use glam::{Mat3, Vec3};
use gltf::json::mesh::Primitive;
use gltf::json::{Accessor, Index, Mesh, Node};

use super::Result;
use super::document::{Document, damaged};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::import::shape_keys::{check_size, not_finite};
use crate::import::{Morph, ShapeKey, ShapeKeys};

/// Those of every node, with no rows yet. Each key has one target, of the same index.
pub(super) fn keys(document: &Document) -> Result<ShapeKeys> {
    let meshes = document.root.nodes.iter().enumerate();
    let meshes = meshes.filter_map(|(index, node)| Some((index, node, node.mesh?)));
    let mut shown = Vec::new();
    for (index, node, mesh) in meshes {
        shown.push((index, node, mesh.value(), document.get(mesh)?));
    }
    check_size(shown.iter().map(|&(.., mesh)| (0, target_count(mesh))))?;
    let mut all = ShapeKeys::default();
    for (index, node, mesh_index, mesh) in shown {
        let written = &document.json["meshes"][mesh_index];
        // The format has no names for them, so exporters have agreed on these places.
        let names = [written, &written["primitives"][0]].map(|it| &it["extras"]["targetNames"]);
        for target in 0..target_count(mesh) {
            let name = names.iter().find_map(|names| names[target].as_str());
            let name = name.map_or_else(|| format!("key{}", target + 1), str::to_owned);
            let value = weight(Some(node), mesh, target).into();
            all.add_key(ShapeKey { name, node: index, value }, &[0.0, 1.0]);
        }
    }
    Ok(all)
}

/// Of what morph targets change besides a mesh's shape.
pub(super) fn warn_of_unused(document: &Document, diagnostics: &mut Diagnostics) {
    for (index, mesh) in document.root.meshes.iter().enumerate() {
        let primitives =
            document.json["meshes"][index]["primitives"].as_array().into_iter().flatten();
        let targets = primitives.filter_map(|it| it["targets"].as_array()).flatten();
        let mut attributes = targets.filter_map(|it| it.as_object()).flat_map(|it| it.keys());
        if let Some(attribute) = attributes.find(|it| ["COLOR_0", "TEXCOORD_0"].contains(&&***it)) {
            let name = mesh.name.as_deref().unwrap_or("unnamed");
            let message = format!("mesh \"{name}\": its shape keys do not change {attribute}");
            let skipped = Diagnostic::warning(message).in_file(document.path);
            diagnostics.push(skipped.cure("the console's shape keys only move vertices"));
        }
    }
}

fn target_count(mesh: &Mesh) -> usize {
    let counts = mesh.primitives.iter().filter_map(|it| it.targets.as_ref().map(Vec::len));
    counts.max().unwrap_or(0)
}

fn weight(node: Option<&Node>, mesh: &Mesh, target: usize) -> f32 {
    let weights = node.and_then(|it| it.weights.as_ref()).or(mesh.weights.as_ref());
    weights.and_then(|it| it.get(target)).copied().unwrap_or(0.0)
}

/// What shape keys do to one instance of a primitive.
pub(super) struct Shaping<'a> {
    node: Option<&'a Node>,
    mesh: &'a Mesh,
    /// If the vertices are to keep their offsets: the model's keys, and the mesh's first.
    kept: Option<(&'a mut ShapeKeys, usize)>,
    /// By vertex.
    offsets: Vec<Vec<(usize, Vec3)>>,
}

impl<'a> Shaping<'a> {
    /// A mesh on its own has the weights of the first node that shows it. `keys` get its rows, if
    /// they are the model's.
    pub(super) fn new(
        document: &'a Document,
        node: usize,
        mesh: &'a Mesh,
        keys: &'a mut ShapeKeys,
    ) -> Self {
        let (nodes, own) = (&document.root.nodes, keys.of_node(node));
        let shows = |node: &&Node| {
            node.mesh.and_then(|it| document.root.get(it)).is_some_and(|it| std::ptr::eq(it, mesh))
        };
        let candidates = nodes.get(node).into_iter().chain(nodes);
        let node = candidates.take_while(|_| target_count(mesh) > 0).find(shows);
        Self {
            node,
            mesh,
            kept: (!own.is_empty()).then_some((keys, own.start)),
            offsets: Vec::new(),
        }
    }

    /// Brings the primitive's vertices to the shape that is stored.
    pub(super) fn apply(
        &mut self,
        document: &Document,
        primitive: &Primitive,
        positions: &mut [[f32; 3]],
        normals: &mut [[f32; 3]],
    ) -> Result<()> {
        let count = positions.len();
        let read = |accessor: Option<Index<Accessor>>| {
            let Some(accessor) = accessor else { return Ok(Vec::new()) };
            let offsets =
                Vec::from_iter(document.vectors(accessor, 0.0)?.into_iter().map(Vec3::from));
            if offsets.len() != count {
                return Err(damaged("a morph target has more or fewer vertices than its mesh"));
            }
            offsets.iter().all(|it| it.is_finite()).then_some(offsets).ok_or_else(not_finite)
        };
        for (index, target) in primitive.targets.iter().flatten().enumerate() {
            let weight = weight(self.node, self.mesh, index);
            if weight == 0.0 && self.kept.is_none() {
                continue;
            }
            let offsets = read(target.positions)?;
            if let Some((_, first)) = self.kept {
                self.offsets.resize(count, Vec::new());
                for (kept, &offset) in self.offsets.iter_mut().zip(&offsets) {
                    kept.extend((offset != Vec3::ZERO).then_some((first + index, offset)));
                }
            }
            if weight == 0.0 {
                continue;
            }
            let add = |(own, offset): (&mut [f32; 3], Vec3)| {
                *own = (Vec3::from(*own) + weight * offset).into();
            };
            positions.iter_mut().zip(offsets).for_each(add);
            let turns = normals.iter_mut().zip(read(target.normals)?);
            turns.filter(|(own, _)| **own != [0.0; 3]).for_each(add);
        }
        Ok(())
    }

    /// For the vertex at this index, which `to_model` takes to the model's space.
    pub(super) fn morph(&mut self, vertex: usize, to_model: Mat3) -> Morph {
        match (&mut self.kept, self.offsets.get(vertex)) {
            (Some((keys, _)), Some(offsets)) => keys.add_row(offsets, to_model),
            _ => Morph::default(),
        }
    }
}
