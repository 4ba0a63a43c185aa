//! What the suffix of a node's name makes of it.

use glam::{Affine3A, Mat4, Vec3};

use super::extras::COLLECTIONS;
use crate::document::files::normalized;
use crate::geometry::Bounds;
use crate::import::{LevelNode, naming};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Role {
    #[default]
    Solid,
    Ghost,
    Box,
    Blocker,
    Trigger,
    Room,
    Portal,
    Spawn,
    /// A mesh that only gives its size to an ancestor's collider.
    Outline,
}

const SUFFIXES: [(&str, Role); 8] = [
    ("col", Role::Solid),
    ("nocol", Role::Ghost),
    ("box", Role::Box),
    ("colonly", Role::Blocker),
    ("trigger", Role::Trigger),
    ("room", Role::Room),
    ("portal", Role::Portal),
    ("spawn", Role::Spawn),
];

impl Role {
    pub(super) fn is_drawn(self) -> bool {
        matches!(self, Self::Solid | Self::Ghost | Self::Box)
    }

    /// Whether the meshes that a node contains have its role. What is in a room is not a room.
    pub(super) fn reaches_contents(self) -> bool {
        !matches!(self, Self::Room | Self::Portal | Self::Spawn)
    }

    /// That of its own suffix, or else of the innermost of its collections that has one.
    pub(super) fn of(node: &LevelNode) -> Option<Self> {
        let is_empty = node.camera.is_null() && node.light.is_null();
        let applies = |&role: &Self| role != Self::Box && is_empty || has_meshes(node);
        let of_hull = (node.mesh.is_some() && naming::is_hull(&node.name)).then_some(Self::Blocker);
        split(&node.name).1.or(of_hull).or(Self::of_collection(node).filter(applies))
    }

    /// The one that it gives to the meshes below it.
    pub(super) fn for_contents(node: &LevelNode) -> Option<Self> {
        let own = Self::of(node).filter(|it| it.reaches_contents() && !keeps_cube(node));
        own.or_else(|| Self::of_collection(node))
    }

    /// A collection only has contents, so `Living-room` makes no rooms.
    fn of_collection(node: &LevelNode) -> Option<Self> {
        let collections = node.extras[COLLECTIONS].as_array().into_iter().flatten().rev();
        collections.filter_map(|name| split(name.as_str()?).1).find(|it| it.reaches_contents())
    }
}

/// Whether it is an empty that has been scaled to be a collider, whatever it holds. An instance that
/// is named for its collection is not, since the suffix is meant for what that holds.
pub(super) fn keeps_cube(node: &LevelNode) -> bool {
    let suffix = split(&node.name).1;
    matches!(suffix, Some(Role::Box | Role::Blocker | Role::Trigger))
        && node.mesh.is_none()
        && node.body.is_none()
        && is_scaled(node)
        && suffix != Role::of_collection(node)
}

fn is_scaled(node: &LevelNode) -> bool {
    !node.scale.abs().abs_diff_eq(Vec3::ONE, 1e-4)
}

/// What the node's object is called.
pub(super) fn name(node: &LevelNode) -> String {
    normalized(split(&node.name).0.replace('/', "-"))
}

/// `Wall-box.001`, as Blender names a copy, is a box named `Wall.001`.
fn split(name: &str) -> (String, Option<Role>) {
    let is_number = |(_, digits): &(&str, &str)| digits.bytes().all(|it| it.is_ascii_digit());
    let stem = name.rsplit_once('.').filter(is_number).map_or(name, |(stem, _)| stem);
    let marked = stem.rsplit_once('-').and_then(|(own, suffix)| {
        let &(_, role) = SUFFIXES.iter().find(|it| it.0.eq_ignore_ascii_case(suffix))?;
        Some((own.to_owned() + &name[stem.len()..], Some(role)))
    });
    marked.unwrap_or((name.to_owned(), None))
}

pub(super) fn has_meshes(node: &LevelNode) -> bool {
    node.mesh.is_some() || node.children.iter().any(has_meshes)
}

/// The meshes below a node that have no role of their own, each with its box in the node's space.
pub(super) fn heirs(node: &LevelNode) -> Vec<(&LevelNode, Bounds)> {
    fn add<'a>(node: &'a LevelNode, space: Mat4, heirs: &mut Vec<(&'a LevelNode, Bounds)>) {
        for child in &node.children {
            let (role, space) = (Role::of(child), space * child.transform());
            if let (None, Some(mesh)) = (role, &child.mesh) {
                heirs.push((child, mesh.bounds.transformed(Affine3A::from_mat4(space))));
            }
            if Role::for_contents(child).is_none() {
                add(child, space, heirs);
            }
        }
    }
    let mut heirs = Vec::new();
    add(node, Mat4::IDENTITY, &mut heirs);
    heirs
}

/// The box around a node's mesh and those of its [`heirs`].
pub(super) fn contents(node: &LevelNode) -> Option<Bounds> {
    let own = node.mesh.as_ref().map(|mesh| mesh.bounds);
    heirs(node).into_iter().map(|it| it.1).chain(own).reduce(Bounds::union)
}

/// The box around its mesh, or the cube that Blender draws for an empty. An empty that has not been
/// scaled, as a collection's instance, fits what it holds.
pub(super) fn volume(node: &LevelNode) -> Bounds {
    let own = node.mesh.as_ref().map(|mesh| mesh.bounds);
    own.or_else(|| contents(node).filter(|_| !is_scaled(node)))
        .unwrap_or(Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE })
}

/// The suffix that a name seems to mean. Only those that are no ordinary words are guessed at.
pub(super) fn misspelt_suffix(name: &str) -> Option<&'static str> {
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
    let (_, typed) = stem.rsplit_once(['-', '_', ' ']).filter(|_| split(name).1.is_none())?;
    let is_meant = |it: &&str| strsim::osa_distance(&typed.to_lowercase(), it) <= 1;
    ["nocol", "colonly"].into_iter().find(is_meant)
}
