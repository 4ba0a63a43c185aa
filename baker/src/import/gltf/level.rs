//! A file as a tree of nodes with a mesh each, rather than as one model.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{Mat4, Vec3};
use gltf::json::{Index, Node};
use greybox_pack::limits::HIERARCHY_DEPTH;
use serde_json::Value;

use super::document::Document;
use super::primitive::Pose;
use super::{
    Hierarchy, Result, animation, check_size, children, faces, local, material, with_document,
};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::import::pictures::Pictures;
use crate::import::{Model, Rig, RigNode, blend};
use crate::spelling::Vocabulary;

/// Every mesh of a file in its own space.
pub(crate) struct Meshes {
    pub models: Vec<Arc<Model>>,
    /// Of the first that has each name.
    pub indices: HashMap<String, usize>,
    pub names: Vocabulary,
}

pub(crate) struct Level {
    pub roots: Vec<LevelNode>,
    /// The names of the meshes, materials, cameras and lights that have custom properties.
    pub other_extras: Vec<String>,
}

pub(crate) struct LevelNode {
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

pub(crate) fn meshes(
    path: &Path,
    pictures: &mut Pictures,
    diagnostics: &mut Diagnostics,
) -> Result<Meshes> {
    with_document(path, |document| {
        check_size(document, document.root.meshes.iter().flat_map(|mesh| &mesh.primitives))?;
        material::left_out(document).report(path, diagnostics);
        let import = |mesh: &gltf::json::Mesh| {
            let instances = mesh.primitives.iter().map(|it| (0, mesh, it)).collect();
            let pose = || Pose { node: (Mat4::IDENTITY, 0), joints: Vec::new(), is_hard: false };
            let poses = |_| Ok((pose(), vec![Mat4::IDENTITY]));
            let faces =
                faces(document, instances, poses, &mut Default::default(), pictures, diagnostics)?;
            let surfaces = faces.into_iter().flat_map(|(_, faces)| faces.into_surfaces());
            Ok(Arc::new(Model { surfaces: surfaces.collect() }))
        };
        let meshes = &document.root.meshes;
        let names = meshes.iter().enumerate().filter_map(|it| Some((it.1.name.clone()?, it.0)));
        Ok(Meshes {
            models: meshes.iter().map(import).collect::<Result<_>>()?,
            indices: names.clone().rev().collect(),
            names: Vocabulary::new(names.map(|it| it.0)),
        })
    })
}

pub(crate) fn level(path: &Path, diagnostics: &mut Diagnostics) -> Result<Level> {
    blend::report_losses(path, diagnostics)?;
    with_document(path, |document| {
        check_size(document, document.root.meshes.iter().flat_map(|mesh| &mesh.primitives))?;
        let shown = Hierarchy::of(document)?.shown(document)?;
        let rig = animation::rig(document)?;
        let facts = Facts::of(document, &rig);
        let roots = shown.into_iter().map(|index| node(document, &facts, index, 2));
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

/// What would take a pass over the file for each node.
struct Facts<'a> {
    rig: &'a Rig,
    /// By node, the first clip that has a channel for it.
    clips: HashMap<usize, &'a String>,
    /// How many meshes have each name.
    namesakes: HashMap<&'a str, usize>,
    /// By mesh.
    bounds: Vec<OnceCell<Result<[Vec3; 2]>>>,
}

impl<'a> Facts<'a> {
    fn of(document: &'a Document, rig: &'a Rig) -> Self {
        let (meshes, mut namesakes) = (&document.root.meshes, HashMap::new());
        for name in meshes.iter().filter_map(|mesh| mesh.name.as_deref()) {
            *namesakes.entry(name).or_insert(0) += 1;
        }
        let clips = rig.clips.iter().rev();
        let clips = clips.flat_map(|clip| clip.channels.iter().map(|it| (it.node, &clip.name)));
        Self { rig, clips: clips.collect(), namesakes, bounds: vec![OnceCell::new(); meshes.len()] }
    }
}

/// `depth` counts the object that holds the level.
fn node(document: &Document, facts: &Facts, index: Index<Node>, depth: usize) -> Result<LevelNode> {
    let (own, json) = (document.get(index)?, &document.json);
    let RigNode { name, is_joint, .. } = &facts.rig.nodes[index.value()];
    if depth >= HIERARCHY_DEPTH {
        let problem = Diagnostic::error(format!("\"{name}\" is nested too deep"));
        return Err(problem.cure(format!("the most is {} levels", HIERARCHY_DEPTH - 2)));
    }
    let written = &json["nodes"][index.value()];
    let item = |list: &Value, index: &Value| {
        index.as_u64().map_or(Value::Null, |it| list[it as usize].clone())
    };
    let children = children(own).iter().map(|&child| node(document, facts, child, depth + 1));
    Ok(LevelNode {
        name: name.clone(),
        transform: local(own),
        mesh: own.mesh.map(|index| mesh(document, facts, index)).transpose()?,
        is_skinned: own.skin.is_some(),
        clip: facts.clips.get(&index.value()).filter(|_| !is_joint).map(|&it| it.clone()),
        extras: written["extras"].clone(),
        camera: item(&json["cameras"], &written["camera"]),
        light: item(lights(json), &written["extensions"]["KHR_lights_punctual"]["light"]),
        children: children.collect::<Result<_>>()?,
    })
}

fn mesh(
    document: &Document,
    facts: &Facts,
    index: Index<gltf::json::Mesh>,
) -> Result<(String, [Vec3; 2])> {
    let own = document.get(index)?;
    let is_telling =
        |it: &String| facts.namesakes[it.as_str()] == 1 && it.parse::<usize>().is_err();
    let name = own.name.clone().filter(is_telling).unwrap_or_else(|| index.to_string());
    Ok((name, facts.bounds[index.value()].get_or_init(|| bounds(document, own)).clone()?))
}

fn bounds(document: &Document, own: &gltf::json::Mesh) -> Result<[Vec3; 2]> {
    let mut bounds = [Vec3::MAX, Vec3::MIN];
    for primitive in &own.primitives {
        let position = gltf::json::validation::Checked::Valid(gltf::Semantic::Positions);
        let Some(&positions) = primitive.attributes.get(&position) else { continue };
        for point in document.vectors(positions, 0.0)?.into_iter().map(Vec3::from_array) {
            bounds = [bounds[0].min(point), bounds[1].max(point)];
        }
    }
    Ok(bounds)
}
