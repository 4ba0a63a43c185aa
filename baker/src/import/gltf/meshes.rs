//! Each mesh of a file on its own.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::Mat4;
use gltf::json::Mesh;

use super::document::Document;
use super::primitive::Pose;
use super::{Hierarchy, Result, check_size, faces, material, with_document};
use crate::diagnostic::Diagnostics;
use crate::import::Model;
use crate::import::pictures::Pictures;
use crate::spelling::Vocabulary;

/// Every mesh of a file in its own space.
pub(crate) struct Meshes {
    pub models: Vec<Arc<Model>>,
    /// Of the first that has each name.
    pub indices: HashMap<String, usize>,
    /// Of the mesh of the first node that has each name, since artists name objects, not meshes.
    pub of_nodes: HashMap<String, usize>,
    pub names: Vocabulary,
}

pub(crate) fn meshes(
    path: &Path,
    pictures: &mut Pictures,
    diagnostics: &mut Diagnostics,
) -> Result<Meshes> {
    with_document(path, |document| {
        let (meshes, nodes) = (&document.root.meshes, &document.root.nodes);
        check_size(document, meshes.iter().flat_map(|mesh| &mesh.primitives))?;
        material::left_out(document).report(path, diagnostics);
        let joints = joints(document)?;
        let import = |(index, mesh): (usize, &Mesh)| {
            let instances = mesh.primitives.iter().map(|it| (0, mesh, it)).collect();
            let poses = |_| {
                let joints = joints.get(&index).cloned().unwrap_or_default();
                let pose = Pose { node: (Mat4::IDENTITY, 0), joints, is_hard: false };
                Ok((pose, vec![Mat4::IDENTITY]))
            };
            let faces =
                faces(document, instances, poses, &mut Default::default(), pictures, diagnostics)?;
            let surfaces = faces.into_iter().flat_map(|(_, faces)| faces.into_surfaces());
            Ok(Arc::new(Model { surfaces: surfaces.collect() }))
        };
        let names = meshes.iter().enumerate().filter_map(|it| Some((it.1.name.clone()?, it.0)));
        let of_nodes = nodes.iter().filter_map(|it| Some((it.name.clone()?, it.mesh?.value())));
        Ok(Meshes {
            models: meshes.iter().enumerate().map(import).collect::<Result<_>>()?,
            indices: names.clone().rev().collect(),
            of_nodes: of_nodes.clone().rev().collect(),
            names: Vocabulary::new(names.chain(of_nodes).map(|it| it.0)),
        })
    })
}

/// For each skinned mesh, the stored pose of its joints in the space of the first node that shows it.
fn joints(document: &Document) -> Result<HashMap<usize, Vec<(Mat4, usize)>>> {
    let (hierarchy, mut poses) = (Hierarchy::of(document)?, HashMap::new());
    for (index, node) in document.root.nodes.iter().enumerate() {
        let undo = hierarchy.world[index].inverse();
        if let (Some(mesh), Some(skin)) = (node.mesh, node.skin)
            && undo.is_finite()
            && !poses.contains_key(&mesh.value())
        {
            let joints = hierarchy.joints(document, document.get(skin)?)?.into_iter();
            poses.insert(mesh.value(), joints.map(|(place, node)| (undo * place, node)).collect());
        }
    }
    Ok(poses)
}
