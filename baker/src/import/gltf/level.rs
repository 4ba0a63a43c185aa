//! A file as a tree of nodes with a mesh each, rather than as one model.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use glam::{Mat4, Quat, Vec3};
use gltf::json::{Index, Mesh};
use greybox_pack::limits::{HIERARCHY_DEPTH, RECORDS};
use serde_json::Value;

use super::bodies::{Bodies, Body, BodyPart, Motions};
use super::document::Document;
use super::{Hierarchy, Result, animation, check_size, children, primitive, with_document};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::geometry::Bounds;
use crate::import::left_out::LeftOut;
use crate::import::{Rig, blend};

pub(crate) struct Level {
    pub roots: Vec<LevelNode>,
    /// The names of the meshes, materials, cameras and lights that have custom properties.
    pub other_extras: Vec<String>,
    /// The program that wrote it.
    pub generator: String,
}

#[derive(Default)]
pub(crate) struct LevelNode {
    pub name: String,
    /// What an animator calls it: its name, or its index if that would not tell it apart.
    pub key: String,
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// On each axis, the factor farthest from zero, if its scale has keys.
    pub greatest_scale: Option<Vec3>,
    /// Its scale was too near zero for anything of it to show.
    pub has_vanished: bool,
    /// As it says itself, whatever its ancestors say.
    pub is_visible: bool,
    pub mesh: Option<LevelMesh>,
    /// The clip that it starts with, if it moves within its parent.
    pub clip: Option<String>,
    pub body: Option<Body>,
    pub part: Option<BodyPart>,
    /// These three are as the file has them, or null.
    pub extras: Value,
    pub camera: Value,
    pub light: Value,
    pub children: Vec<LevelNode>,
}

pub(crate) struct LevelMesh {
    /// What names it after the `#`.
    pub name: String,
    pub bounds: Bounds,
}

impl LevelNode {
    pub(crate) fn transform(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    fn placed(self, transform: Mat4) -> Self {
        let (scale, rotation, position) = transform.to_scale_rotation_translation();
        let rotation = if rotation.is_finite() { rotation } else { Quat::IDENTITY };
        Self { position, rotation, scale, ..self }
    }
}

pub(crate) fn level(path: &Path, diagnostics: &mut Diagnostics) -> Result<Level> {
    blend::report_losses(path, diagnostics)?;
    with_document(path, |document| {
        check_size(document, document.root.meshes.iter().flat_map(|mesh| &mesh.primitives))?;
        let shown = Hierarchy::of(document)?.shown(document)?;
        document.report_unplayed(diagnostics);
        let rig = animation::rig(document)?;
        let mut reader = Reader::new(document, &rig, &shown)?;
        let roots = reader.nodes(shown.iter().map(Index::value), 2, true)?;
        reader.left_out.report(path, diagnostics);
        let json = &document.json;
        let others = [&json["meshes"], &json["materials"], &json["cameras"], lights(json)];
        let others = others.into_iter().filter_map(Value::as_array).flatten();
        // Blender lists a mesh's shape keys there, and add-ons keep groups of settings.
        let is_property =
            |(key, value): (&String, &Value)| key != "targetNames" && !value.is_object();
        let has_extras =
            |it: &&Value| it["extras"].as_object().is_some_and(|it| it.iter().any(is_property));
        let name = |it: &Value| it["name"].as_str().unwrap_or_default().to_owned();
        let other_extras = others.filter(has_extras).map(name).collect();
        let generator = json["asset"]["generator"].as_str().unwrap_or_default().to_owned();
        Ok(Level { roots, other_extras, generator })
    })
}

fn lights(json: &Value) -> &Value {
    &json["extensions"]["KHR_lights_punctual"]["lights"]
}

/// It holds what would take a pass over the file for each node.
struct Reader<'a> {
    document: &'a Document<'a>,
    rig: &'a Rig,
    motions: Motions<'a>,
    bodies: Bodies,
    hidden: Vec<bool>,
    node_names: Namesakes<'a>,
    mesh_names: Namesakes<'a>,
    /// By mesh. One with no faces has none.
    bounds: Vec<OnceCell<Result<Option<Bounds>>>>,
    count: usize,
    left_out: LeftOut,
}

/// How many have each name.
struct Namesakes<'a>(HashMap<&'a str, usize>);

impl<'a> Namesakes<'a> {
    fn of(names: impl Iterator<Item = &'a str>) -> Self {
        let mut counts = HashMap::new();
        names.for_each(|name| *counts.entry(name).or_insert(0) += 1);
        Self(counts)
    }

    /// The name if it tells the thing apart, or else the index.
    fn key(&self, name: &str, index: usize) -> String {
        if self.0.get(name) == Some(&1) && !name.is_empty() {
            return name.to_owned();
        }
        let mut key = index.to_string();
        // Another may have that number as its name.
        while self.0.contains_key(key.as_str()) {
            key.insert(0, '0');
        }
        key
    }
}

impl<'a> Reader<'a> {
    fn new(
        document: &'a Document,
        rig: &'a Rig,
        shown: &[Index<gltf::json::Node>],
    ) -> Result<Self> {
        let (meshes, mut left_out) = (&document.root.meshes, LeftOut::default());
        shown.iter().try_for_each(|&root| document.get(root).map(drop))?;
        let (motions, hidden) = (Motions::of(document, rig), document.hidden_nodes());
        Ok(Self {
            document,
            rig,
            bodies: Bodies::of(document, rig, &motions, &hidden, &mut left_out)?,
            motions,
            hidden,
            node_names: Namesakes::of(rig.nodes.iter().map(|node| node.name.as_str())),
            mesh_names: Namesakes::of(meshes.iter().filter_map(|mesh| mesh.name.as_deref())),
            bounds: vec![OnceCell::new(); meshes.len()],
            count: 0,
            left_out,
        })
    }

    /// Those of `indices` that are no part of a body. `depth` counts the object that holds the
    /// level, and `is_visible` is about their ancestors.
    fn nodes(
        &mut self,
        indices: impl Iterator<Item = usize>,
        depth: usize,
        is_visible: bool,
    ) -> Result<Vec<LevelNode>> {
        let own = Vec::from_iter(indices.filter(|index| !self.bodies.parts.contains_key(index)));
        own.into_iter().map(|index| self.node(index, depth, is_visible)).collect()
    }

    fn node(&mut self, index: usize, depth: usize, is_parent_visible: bool) -> Result<LevelNode> {
        let (document, rig_node) = (self.document, &self.rig.nodes[index]);
        let (own, json) = (&document.root.nodes[index], &document.json);
        let name = Some(rig_node.name.clone()).filter(|it| !it.is_empty());
        let name = name.unwrap_or_else(|| format!("node{index}"));
        if depth >= HIERARCHY_DEPTH {
            let problem = Diagnostic::error(format!("\"{name}\" is nested too deep"));
            return Err(problem.cure(format!("the most is {} levels", HIERARCHY_DEPTH - 2)));
        }
        self.count = self.count.saturating_add(document.copy_count(index)?);
        if self.count > RECORDS {
            let problem = Diagnostic::error(format!("the level has more than {RECORDS} objects"));
            return Err(problem.cure("split it, or use it as one mesh in a mesh_renderer"));
        }
        let written = &json["nodes"][index];
        let item = |list: &Value, index: &Value| {
            index.as_u64().map_or(Value::Null, |it| list[it as usize].clone())
        };
        let is_visible = written["extensions"]["KHR_node_visibility"]["visible"] != false;
        let is_shown = is_visible && is_parent_visible;
        // What is invisible can be enabled, but the baker makes its own levels of detail.
        let mesh = own.mesh.filter(|_| !(is_shown && self.hidden[index]));
        let [position, rotation, scale] = rig_node.rest.map(|it| it.as_vec4());
        let mut node = LevelNode {
            key: self.node_names.key(&rig_node.name, index),
            position: position.truncate(),
            rotation: Quat::from_vec4(rotation),
            scale: scale.truncate(),
            greatest_scale: self.motions.greatest_scales.get(&index).copied(),
            has_vanished: false,
            is_visible,
            mesh: mesh.map(|mesh| self.mesh(mesh, &name)).transpose()?.flatten(),
            clip: self.motions.first_clip(index).map(|clip| clip.label.clone()),
            body: self.bodies.by_node.remove(&index),
            part: None,
            extras: written["extras"].clone(),
            camera: item(&json["cameras"], &written["camera"]),
            light: item(lights(json), &written["extensions"]["KHR_lights_punctual"]["light"]),
            children: self.nodes(children(own).iter().map(Index::value), depth + 1, is_shown)?,
            name,
        };
        self.add_parts(index, &mut node, depth + 1)?;
        let copies = document.copies(index)?;
        if copies != [Mat4::IDENTITY] {
            add_copies(&mut node, copies);
        }
        Ok(node)
    }

    /// A body's skins and bones become its children, wherever they are in the file.
    fn add_parts(&mut self, index: usize, node: &mut LevelNode, depth: usize) -> Result<()> {
        let mut taken: HashSet<_> = node.children.iter().map(|it| it.name.clone()).collect();
        for (member, part) in self.bodies.members(index) {
            let own = self.node(member, depth, true)?;
            let place = match part {
                BodyPart::Bone => Mat4::IDENTITY,
                BodyPart::Skin => self.bodies.place_in(index, member),
            };
            // A mesh is often named for its bone, and is what that name should find.
            let is_bare = part == BodyPart::Bone && own.children.is_empty() && own.mesh.is_none();
            if taken.insert(own.name.clone()) || !is_bare {
                let own = LevelNode { part: Some(part), clip: None, greatest_scale: None, ..own };
                node.children.push(own.placed(place));
            }
        }
        Ok(())
    }

    /// `None` if it has no faces. `owner` is the name of its node.
    fn mesh(&mut self, index: Index<Mesh>, owner: &str) -> Result<Option<LevelMesh>> {
        let own = self.document.get(index)?;
        let name = self.mesh_names.key(own.name.as_deref().unwrap_or_default(), index.value());
        let bounds =
            self.bounds[index.value()].get_or_init(|| bounds(self.document, own)).clone()?;
        if bounds.is_none() {
            self.left_out.add("the points and lines", owner);
        }
        Ok(bounds.map(|bounds| LevelMesh { name, bounds }))
    }
}

/// Moves its mesh to a child for each of its GPU instances.
fn add_copies(node: &mut LevelNode, places: Vec<Mat4>) {
    let Some(LevelMesh { name, bounds }) = node.mesh.take() else { return };
    for (number, place) in (1..).zip(places) {
        let copy = LevelNode {
            name: format!("{}.{number:03}", node.name),
            is_visible: true,
            mesh: Some(LevelMesh { name: name.clone(), bounds }),
            ..LevelNode::default()
        };
        node.children.push(copy.placed(place));
    }
}

fn bounds(document: &Document, own: &Mesh) -> Result<Option<Bounds>> {
    let mut points = Vec::new();
    for primitive in &own.primitives {
        let position = gltf::json::validation::Checked::Valid(gltf::Semantic::Positions);
        if let Some(&positions) = primitive.attributes.get(&position)
            && primitive::triangle_count(document, primitive)? > 0
        {
            points.extend(document.vectors(positions, 0.0)?.into_iter().map(Vec3::from_array));
        }
    }
    Ok((!points.is_empty()).then(|| Bounds::of(points)))
}
