//! glTF 2.0 and GLB.
//!
//! The `gltf` crate parses the file. Its convenience layer panics on malformed files, so indices
//! and accessors are followed here, each step checked.

mod accessor;
mod animation;
mod bodies;
mod compression;
mod document;
mod level;
mod material;
mod meshes;
mod parse;
mod primitive;
mod shape_keys;
mod visibility;

use std::collections::btree_map::{BTreeMap, Entry};
use std::iter::repeat_n;
use std::path::Path;

use glam::{DMat4, Mat4, Quat, Vec3, Vec4};
use gltf::json::{Index, Node, Skin};

use self::document::{Document, damaged};
use self::primitive::Pose;
use self::shape_keys::Shaping;
use super::faces::{Faces, Smoothing};
use super::pictures::Pictures;
use super::{
    MAX_TRIANGLES, Rig, ShapeKeys, Skinning, naming, shows_nothing, to_srgb, too_many_triangles,
};
use crate::diagnostic::{Diagnostic, Diagnostics, Place};

pub(crate) use self::bodies::BodyPart;
pub(crate) use self::level::{LevelNode, level};
pub(crate) use self::meshes::{Meshes, meshes};

/// Counted once per instance and per primitive, since each is posed afresh.
const MAX_VERTICES: usize = 10 * MAX_TRIANGLES;

type Result<T> = std::result::Result<T, Diagnostic>;

pub(crate) fn import(
    path: &Path,
    skinning: Skinning,
    pictures: &mut Pictures,
    diagnostics: &mut Diagnostics,
) -> Result<Rig> {
    with_document(path, |document| model(document, skinning, pictures, diagnostics))
}

fn with_document<T>(path: &Path, read: impl FnOnce(&Document) -> Result<T>) -> Result<T> {
    let result = Document::open(path).and_then(|document| read(&document));
    result.map_err(|error| if error.place == Place::Nowhere { error.in_file(path) } else { error })
}

fn model(
    document: &Document,
    skinning: Skinning,
    pictures: &mut Pictures,
    diagnostics: &mut Diagnostics,
) -> Result<Rig> {
    let mut hierarchy = Hierarchy::of(document)?;
    let (is_hard, mut rig) = (skinning == Skinning::Hard, Rig::default());
    if skinning == Skinning::Bones {
        return bones(document, &mut hierarchy, diagnostics);
    }
    let mut instances = hierarchy.instances(document)?;
    let hidden = hidden_in_model(document, &instances);
    if !instances.is_empty() && instances.iter().all(|it| hidden[it.0]) && !is_hard {
        diagnostics.push(shows_nothing(document.path, "every mesh is hidden"));
    }
    // A scene can ask for a hidden sub-mesh by name.
    instances.retain(|it| is_hard || !hidden[it.0]);
    let copies = instances.iter().map(|it| Ok(repeat_n(it.2, document.copy_count(it.0)?)));
    check_size(document, copies.collect::<Result<Vec<_>>>()?.into_iter().flatten())?;
    material::left_out(document).report(document.path, diagnostics);
    shape_keys::warn_of_unused(document, diagnostics);
    if is_hard {
        rig = bones(document, &mut hierarchy, diagnostics)?;
    }
    let poses = |index: usize| {
        let joints = match document.root.nodes[index].skin {
            Some(skin) => hierarchy.joints(document, document.get(skin)?)?,
            None => Vec::new(),
        };
        let pose = Pose { node: (hierarchy.world[index], index), joints, is_hard };
        Ok((pose, document.copies(index)?))
    };
    let surfaces = faces(document, instances, poses, &mut rig.shape_keys, pictures, diagnostics)?;
    rig.add_surfaces(surfaces.into_iter(), &hidden);
    Ok(rig)
}

/// All of the rig but its model. It brings `hierarchy` to the rig's reference pose.
fn bones(
    document: &Document,
    hierarchy: &mut Hierarchy,
    diagnostics: &mut Diagnostics,
) -> Result<Rig> {
    document.report_unplayed(diagnostics);
    let rig = animation::rig(document)?;
    hierarchy.world = rig.reference().into_iter().map(|it| DMat4::from(it).as_mat4()).collect();
    Ok(Rig { bind_pose: animation::bind_pose(document, hierarchy, &rig), ..rig })
}

/// For each node, whether its mesh is left out of the file as one model.
fn hidden_in_model(document: &Document, instances: &[Instance]) -> Vec<bool> {
    let mut hidden = document.hidden_nodes();
    let shown: Vec<_> = instances.iter().map(|it| it.0).filter(|&node| !hidden[node]).collect();
    let name = |&node: &usize| document.root.nodes[node].name.as_deref().unwrap_or_default();
    let stand_ins = naming::stand_ins(&Vec::from_iter(shown.iter().map(name)));
    for (node, is_stand_in) in shown.into_iter().zip(stand_ins) {
        hidden[node] = is_stand_in;
    }
    hidden
}

fn check_size<'a>(
    document: &Document,
    primitives: impl Iterator<Item = &'a gltf::json::mesh::Primitive>,
) -> Result<()> {
    let (mut triangles, mut vertices, mut shapes) = (0, 0, Vec::new());
    for primitive in primitives {
        // Even an empty one is work.
        triangles += primitive::triangle_count(document, primitive)?.max(1);
        if triangles > MAX_TRIANGLES {
            return Err(too_many_triangles());
        }
        let own = primitive::vertex_count(document, primitive)?;
        shapes.extend(primitive.targets.as_ref().map(|targets| (own, targets.len())));
        vertices += own;
        if vertices > MAX_VERTICES {
            let message = format!("the model has more than {MAX_VERTICES} vertices");
            return Err(Diagnostic { message, ..too_many_triangles() });
        }
    }
    super::shape_keys::check_size(shapes.into_iter())
}

/// The faces of each material, with their node if sub-meshes are kept apart. `poses` gets the index
/// of an instance's node, and gives its pose and the place in that of each copy of its mesh.
/// `shape_keys` get the vertices' offsets, if they are the model's.
fn faces(
    document: &Document,
    instances: Vec<Instance>,
    poses: impl Fn(usize) -> Result<(Pose, Vec<Mat4>)>,
    shape_keys: &mut ShapeKeys,
    pictures: &mut Pictures,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<(Option<usize>, Faces)>> {
    let mut surfaces = BTreeMap::new();
    for (index, mesh, primitive) in instances {
        let in_mesh = |error: Diagnostic| {
            let name = mesh.name.as_deref().unwrap_or("unnamed");
            Diagnostic { message: format!("mesh \"{name}\": {}", error.message), ..error }
        };
        if primitive::triangle_count(document, primitive)? == 0 {
            let skipped = Diagnostic::warning("points and lines are not drawn");
            diagnostics.push(in_mesh(skipped.in_file(document.path).cure("give them faces")));
            continue;
        }
        let (mut pose, copies) = poses(index)?;
        let key =
            (pose.is_hard.then_some(index), primitive.material.map(|material| material.value()));
        let (faces, mapping) = match surfaces.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(material::read(document, primitive.material, pictures, diagnostics)?)
            }
        };
        let node = pose.node.0;
        for copy in copies {
            pose.node.0 = node * copy;
            let shaping = Shaping::new(document, index, mesh, shape_keys);
            let triangles = primitive::triangles(document, primitive, &pose, shaping, mapping);
            for (corners, alphas) in triangles.map_err(in_mesh)? {
                // The format asks for flat shading where normals are missing.
                faces.add(&corners, &alphas, Smoothing::Flat);
            }
        }
    }
    Ok(surfaces.into_iter().map(|((part, _), (faces, _))| (part, faces)).collect())
}

/// A primitive, with the index of the node that shows it and its mesh.
type Instance<'a> = (usize, &'a gltf::json::Mesh, &'a gltf::json::mesh::Primitive);

struct Hierarchy {
    roots: Vec<usize>,
    /// Of every node, because a joint need not be in the scene.
    world: Vec<Mat4>,
}

impl Hierarchy {
    fn of(document: &Document) -> Result<Self> {
        let nodes = &document.root.nodes;
        let mut has_parent = vec![false; nodes.len()];
        for &child in nodes.iter().flat_map(children) {
            document.get(child)?;
            if std::mem::replace(&mut has_parent[child.value()], true) {
                return Err(damaged(format!("node {child} has two parents")));
            }
        }
        let roots: Vec<_> = (0..nodes.len()).filter(|&index| !has_parent[index]).collect();
        let mut world = vec![Mat4::IDENTITY; nodes.len()];
        let mut pending: Vec<_> = roots.iter().map(|&root| (root, Mat4::IDENTITY)).collect();
        let mut reached = 0;
        while let Some((index, parent)) = pending.pop() {
            world[index] = parent * local(&nodes[index]);
            pending.extend(children(&nodes[index]).iter().map(|it| (it.value(), world[index])));
            reached += 1;
        }
        if reached < nodes.len() {
            return Err(damaged("a node is its own ancestor"));
        }
        Ok(Self { roots, world })
    }

    /// The roots of the default scene, or of the first, or else every root.
    fn shown(&self, document: &Document) -> Result<Vec<Index<Node>>> {
        let scene = document.root.scene.map(|scene| document.get(scene)).transpose()?;
        Ok(match scene.or(document.root.scenes.first()) {
            Some(scene) => scene.nodes.clone(),
            None => self.roots.iter().map(|&index| Index::new(index as u32)).collect(),
        })
    }

    fn instances<'a>(&self, document: &'a Document) -> Result<Vec<Instance<'a>>> {
        let root = &document.root;
        let mut pending = self.shown(document)?;
        pending.reverse();
        let mut visited = vec![false; root.nodes.len()];
        let mut instances = Vec::new();
        while let Some(index) = pending.pop() {
            let node = document.get(index)?;
            if std::mem::replace(&mut visited[index.value()], true) {
                continue;
            }
            pending.extend(children(node).iter().rev());
            if let Some(mesh) = node.mesh {
                let mesh = document.get(mesh)?;
                instances.extend(mesh.primitives.iter().map(|it| (index.value(), mesh, it)));
            }
            if instances.len() > MAX_TRIANGLES {
                return Err(too_many_triangles());
            }
        }
        Ok(instances)
    }

    /// From the mesh's space to the world, for each joint, with its node.
    fn joints(&self, document: &Document, skin: &Skin) -> Result<Vec<(Mat4, usize)>> {
        let binds = match skin.inverse_bind_matrices {
            Some(accessor) => document.vectors(accessor, 0.0)?,
            None => vec![Mat4::IDENTITY.to_cols_array(); skin.joints.len()],
        };
        if binds.len() < skin.joints.len() {
            return Err(damaged("a skin has fewer bind matrices than joints"));
        }
        let joint = |(&node, bind): (&Index<Node>, _)| {
            document.get(node)?;
            Ok((self.world[node.value()] * Mat4::from_cols_array(bind), node.value()))
        };
        skin.joints.iter().zip(&binds).map(joint).collect()
    }
}

fn children(node: &Node) -> &[Index<Node>] {
    node.children.as_deref().unwrap_or_default()
}

fn local(node: &Node) -> Mat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix);
    }
    let rotation = node.rotation.map_or(Vec4::W, |it| Vec4::from(it.0).normalize_or(Vec4::W));
    Mat4::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from),
        Quat::from_vec4(rotation),
        node.translation.map_or(Vec3::ZERO, Vec3::from),
    )
}
