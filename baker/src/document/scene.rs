//! A scene's objects.

use std::path::Path;

use glam::Vec3;
use greybox_pack::limits::RECORDS;

use super::json::{Node, Reader, record, within};
use super::prefab::{Original, base};
use super::values::COORDINATE;
use super::{Children, Reference, Scale};
use crate::diagnostic::{Diagnostic, Spanned};
use crate::features::Components;

/// How many objects are written in a scene, or within an object.
pub(super) fn objects_within(node: &Node) -> usize {
    let Node::Object(record) = node else { return 0 };
    let lists = ["objects", "children"].into_iter().filter_map(|key| record.get_array(key));
    lists.flat_map(|list| &list.elements).map(|object| 1 + objects_within(object)).sum()
}

pub(crate) fn too_many_objects(path: &Path) -> Diagnostic {
    Diagnostic::error(format!("the scene has more than {RECORDS} objects"))
        .in_file(path)
        .cure("split it into several scenes")
}

record! {
    /// A place in the scene, with components that give it a look or a behaviour.
    pub struct Object as "object" based on base checked by check_name {
        /// What references and scripts call it. It cannot hold a `/`.
        name: String;
        /// A second name by which `overrides` finds it. A level's objects have their names in the
        /// file, suffix and all.
        alias: Option<String>;
        /// A file that holds an object, or a glTF or .blend level. This one is a copy of it, and overrides
        /// what it gives.
        prefab: Option<Original>;
        /// Changes to the objects inside the prefab, at any depth.
        overrides: super::Overrides;
        /// Metres from the parent, in the parent's space.
        position: Vec3, COORDINATE;
        /// Degrees about x, y and z, applied as roll (z), then pitch (x), then yaw (y).
        rotation: Vec3, within(-36_000.0, 36_000.0);
        /// Size factors, not 0. A negative one mirrors.
        scale: Scale = Scale(Vec3::ONE), COORDINATE;
        /// Labels for finding the object.
        tags: Vec<Spanned<String>>;
        /// Whether the object never moves. By default it is static unless a component of it or of
        /// an ancestor moves it.
        r#static: Option<Spanned<bool>>;
        /// A disabled object and its children take no part in the scene.
        enabled: bool = true;
        /// Makes this a child of another object, as an alternative to nesting it in `children`.
        parent: Option<Spanned<Reference>>;
        /// Objects that move with this one.
        children: Children;
        /// At most one of each kind.
        components: Box<Components>;
    }
}

fn check_name(object: &Object, node: &Node, reader: &mut Reader) {
    if object.name.contains('/') {
        let problem = Diagnostic::error("an object's name cannot hold \"/\"")
            .cure("paths use it to separate parent and child; use \"-\"");
        reader.report_member(node, "name", problem);
    }
}
