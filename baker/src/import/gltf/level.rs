//! A file as a tree of nodes with a mesh each, rather than as one model.

use std::path::Path;
use std::sync::Arc;

use glam::{Mat4, Vec3};
use gltf::json::{Index, Node};
use greybox_pack::limits::HIERARCHY_DEPTH;
use serde_json::Value;

use super::document::Document;
use super::primitive::Pose;
use super::{Hierarchy, Result, add_faces, animation, check_size, children, local, with_document};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::import::pictures::Pictures;
use crate::import::{Model, Rig};

/// Every mesh of a file in its own space, with its name.
pub type Meshes = Vec<(String, Arc<Model>)>;

pub struct Level {
    pub roots: Vec<LevelNode>,
    /// The names of the meshes, materials, cameras and lights that have custom properties.
    pub other_extras: Vec<String>,
}

pub struct LevelNode {
    pub name: String,
    pub transform: Mat4,
    /// What names its mesh among the [`Meshes`], and the least and greatest corners of that.
    pub mesh: Option<(String, [Vec3; 2])>,
    pub is_skinned: bool,
    /// The first clip that moves it within its parent.
    pub clip: Option<String>,
    /// These three are as the file has them, or null.
    pub extras: Value,
    pub camera: Value,
    pub light: Value,
    pub children: Vec<LevelNode>,
}

pub fn meshes(
    path: &Path,
    pictures: &mut Pictures,
    diagnostics: &mut Diagnostics,
) -> Result<Meshes> {
    with_document(path, |document| {
        check_size(document, document.root.meshes.iter().flat_map(|mesh| &mesh.primitives))?;
        let import = |mesh: &gltf::json::Mesh| {
            let (mut rig, instances) =
                (Rig::default(), mesh.primitives.iter().map(|it| (0, mesh, it)));
            let pose =
                |_| Ok(Pose { node: (Mat4::IDENTITY, 0), joints: Vec::new(), is_hard: false });
            add_faces(&mut rig, document, instances.collect(), pose, pictures, diagnostics)?;
            Ok((mesh.name.clone().unwrap_or_default(), Arc::new(rig.model)))
        };
        document.root.meshes.iter().map(import).collect()
    })
}

pub fn level(path: &Path, diagnostics: &mut Diagnostics) -> Result<Level> {
    with_document(path, |document| {
        let shown = Hierarchy::of(document)?.shown(document)?;
        let rig = animation::rig(document, diagnostics)?;
        let roots = shown.into_iter().map(|index| node(document, &rig, index, 2));
        let json = &document.json;
        let others = [&json["meshes"], &json["materials"], &json["cameras"], lights(json)];
        let others = others.into_iter().filter_map(Value::as_array).flatten();
        // Blender lists a mesh's shape keys there.
        let has_extras = |it: &&Value| {
            it["extras"].as_object().is_some_and(|it| it.keys().any(|key| key != "targetNames"))
        };
        let name = |it: &Value| it["name"].as_str().unwrap_or_default().to_owned();
        let other_extras = others.filter(has_extras).map(name).collect();
        Ok(Level { roots: roots.collect::<Result<_>>()?, other_extras })
    })
}

fn lights(json: &Value) -> &Value {
    &json["extensions"]["KHR_lights_punctual"]["lights"]
}

/// `depth` counts the object that holds the level.
fn node(document: &Document, rig: &Rig, index: Index<Node>, depth: usize) -> Result<LevelNode> {
    let (own, json) = (document.get(index)?, &document.json);
    let name = rig.nodes[index.value()].name.clone();
    if depth >= HIERARCHY_DEPTH {
        let problem = Diagnostic::error(format!("\"{name}\" is nested too deep"));
        return Err(problem.cure(format!("the most is {} levels", HIERARCHY_DEPTH - 2)));
    }
    let written = &json["nodes"][index.value()];
    let item = |list: &Value, index: &Value| {
        index.as_u64().map_or(Value::Null, |it| list[it as usize].clone())
    };
    let moves =
        |clip: &&crate::import::Clip| clip.channels.iter().any(|it| it.node == index.value());
    let children = children(own).iter().map(|&child| node(document, rig, child, depth + 1));
    Ok(LevelNode {
        name,
        transform: local(own),
        mesh: own.mesh.map(|index| mesh(document, index)).transpose()?,
        is_skinned: own.skin.is_some(),
        clip: rig
            .clips
            .iter()
            .find(moves)
            .filter(|_| !rig.nodes[index.value()].is_joint)
            .map(|it| it.name.clone()),
        extras: written["extras"].clone(),
        camera: item(&json["cameras"], &written["camera"]),
        light: item(lights(json), &written["extensions"]["KHR_lights_punctual"]["light"]),
        children: children.collect::<Result<_>>()?,
    })
}

fn mesh(document: &Document, index: Index<gltf::json::Mesh>) -> Result<(String, [Vec3; 2])> {
    let own = document.get(index)?;
    let namesakes = document.root.meshes.iter().filter(|it| it.name == own.name).count();
    let name = own.name.clone().filter(|it| namesakes == 1 && it.parse::<usize>().is_err());
    let mut bounds = [Vec3::MAX, Vec3::MIN];
    for primitive in &own.primitives {
        let position = gltf::json::validation::Checked::Valid(gltf::Semantic::Positions);
        let Some(&positions) = primitive.attributes.get(&position) else { continue };
        for point in document.vectors(positions, 0.0)?.into_iter().map(Vec3::from_array) {
            bounds = [bounds[0].min(point), bounds[1].max(point)];
        }
    }
    Ok((name.unwrap_or_else(|| index.to_string()), bounds))
}
