//! glTF 2.0 and GLB.
//!
//! The `gltf` crate parses the file. Its convenience layer panics on malformed files, so indices
//! and accessors are followed here, each step checked.

mod accessor;
mod animation;
mod document;
mod level;
mod material;
mod primitive;

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::Path;

use glam::{DMat4, Mat4, Quat, Vec3, Vec4};
use gltf::json::{Index, Node, Skin};

use self::document::{Document, damaged};
use self::primitive::Pose;
use super::faces::{Faces, Smoothing};
use super::pictures::Pictures;
use super::{MAX_TRIANGLES, Rig, Skinning, to_srgb, too_many_triangles};
use crate::diagnostic::{Diagnostic, Diagnostics, Place};

pub(crate) use self::level::{LevelNode, Meshes, level, meshes};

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
    let instances = hierarchy.instances(document)?;
    check_size(document, instances.iter().map(|it| it.2))?;
    if is_hard {
        rig = animation::rig(document, diagnostics)?;
        hierarchy.world = rig.reference().into_iter().map(|it| DMat4::from(it).as_mat4()).collect();
    }
    let pose = |index: usize| {
        let joints = match document.root.nodes[index].skin {
            Some(skin) => hierarchy.joints(document, document.get(skin)?)?,
            None => Vec::new(),
        };
        Ok(Pose { node: (hierarchy.world[index], index), joints, is_hard })
    };
    add_faces(&mut rig, document, instances, pose, pictures, diagnostics)?;
    Ok(rig)
}

fn check_size<'a>(
    document: &Document,
    primitives: impl Iterator<Item = &'a gltf::json::mesh::Primitive>,
) -> Result<()> {
    let (mut triangles, mut vertices) = (0, 0);
    for primitive in primitives {
        triangles += primitive::triangle_count(document, primitive)?;
        if triangles > MAX_TRIANGLES {
            return Err(too_many_triangles());
        }
        vertices += primitive::vertex_count(document, primitive)?;
        if vertices > MAX_VERTICES {
            let message = format!("the model has more than {MAX_VERTICES} vertices");
            return Err(Diagnostic { message, ..too_many_triangles() });
        }
    }
    Ok(())
}

/// `pose` gets the index of an instance's node.
fn add_faces(
    rig: &mut Rig,
    document: &Document,
    instances: Vec<Instance>,
    pose: impl Fn(usize) -> Result<Pose>,
    pictures: &mut Pictures,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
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
        let pose = pose(index)?;
        let key =
            (pose.is_hard.then_some(index), primitive.material.map(|material| material.value()));
        let (faces, mapping) = match surfaces.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let (material, mapping) =
                    material::read(document, primitive.material, pictures, diagnostics)?;
                entry.insert((Faces::new(material), mapping))
            }
        };
        for corners in primitive::triangles(document, primitive, &pose, mapping).map_err(in_mesh)? {
            // The format asks for flat shading where normals are missing.
            faces.add(&corners, Smoothing::Flat);
        }
    }
    rig.add_surfaces(surfaces.into_iter().map(|((part, _), (faces, _))| (part, faces)));
    Ok(())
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
