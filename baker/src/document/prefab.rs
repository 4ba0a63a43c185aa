//! Prefabs: objects in files of their own, to place in a scene or to spawn from a pool.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use greybox_pack::limits::RECORDS;
use serde_json::Value;

use super::json::{Catalog, Field, Node, REQUIRED, Reader, Rules, Slot, record, within};
use super::project::short_name;
use super::{Object, files, level, overrides};
use crate::diagnostic::{Diagnostic, Spanned};
use crate::import;

/// Prefabs within prefabs, which bounds the stack.
const DEEPEST: usize = 8;

record! {
    /// Instances of a prefab that wait for `GameObject.Spawn`.
    pub struct Pool as "pool" {
        /// The prefab's file.
        prefab: Spanned<Prefab>, REQUIRED;
        /// How many can exist at once.
        count: u32 = 8, within(1.0, 4096.0);
        /// What `Spawn` calls it; by default the prefab file's name up to the first dot.
        name: Option<String>;
    }
}

impl Pool {
    pub(crate) fn name(&self) -> String {
        self.name.clone().unwrap_or_else(|| short_name(&self.prefab.path))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prefab {
    pub path: PathBuf,
    /// Without a name in the file, it has the file's.
    pub object: Arc<Spanned<Object>>,
}

/// The prefab files that a project has read.
#[derive(Default)]
pub(crate) struct Prefabs {
    loaded: HashMap<PathBuf, Option<Prefab>>,
    loading: Vec<PathBuf>,
    /// Objects that have been copied out of prefabs, which nesting could multiply without end.
    copies: usize,
}

impl Field for Prefab {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        let Node::StringLit(text) = node else { return reader.wrong_type::<Self, _>(node, slot) };
        let path = reader.locate(node, &text.value)?;
        let key = path.canonicalize().unwrap_or_else(|_| path.clone());
        let prefabs = &mut reader.session.prefabs;
        if let Some(known) = prefabs.loaded.get(&key) {
            return known.clone();
        }
        let is_level = import::is_gltf(&path);
        let problem = if files::extension(&path) != "json" && !is_level {
            Diagnostic::error(format!("\"{}\" is not a prefab", text.value))
                .cure("name a *.prefab.json, glTF, GLB or .blend file; other models go in a mesh_renderer")
        } else if prefabs.loading.contains(&key) {
            Diagnostic::error(format!("the prefab \"{}\" holds itself", text.value))
                .cure("take it out of the circle, or spawn it from a pool")
        } else if prefabs.loading.len() == DEEPEST {
            Diagnostic::error("prefabs are nested too deep")
                .cure(format!("the most is {DEEPEST} levels"))
        } else {
            prefabs.loading.push(key.clone());
            let span = reader.span(node);
            let object: Option<Object> = if is_level {
                let source = level::as_json(&path, reader.session.diagnostics);
                source.and_then(|source| reader.session.read_source(source))
            } else {
                reader.session.read_file(&path)
            };
            let prefab = object.map(|mut value| {
                if value.name.is_empty() {
                    value.name = short_name(&path);
                }
                Self { path, object: Arc::new(Spanned { value, span }) }
            });
            reader.session.prefabs.loading.pop();
            reader.session.prefabs.loaded.insert(key, prefab.clone());
            return prefab;
        };
        reader.fail(node, problem)
    }

    fn label() -> String {
        "a prefab's path".into()
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        String::schema(rules, catalog)
    }
}

/// The file that an object is a copy of. It holds no objects, so that a walk of a scene meets each once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Original(pub PathBuf);

impl Field for Original {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        Prefab::read(node, slot, reader).map(|prefab| Self(prefab.path))
    }

    fn label() -> String {
        Prefab::label()
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        Prefab::schema(rules, catalog)
    }
}

/// What an object starts as, if it names a prefab.
pub(super) fn base(node: &Node, reader: &mut Reader) -> Option<Object> {
    let member = node.as_object()?.get("prefab")?;
    let slot = Slot { key: "\"prefab\"", rules: Rules::NONE, record: node };
    let prefab = Option::<Prefab>::read(&member.value, slot, reader)??;
    let copies = &mut reader.session.prefabs.copies;
    if *copies > RECORDS {
        // The copy that passed the limit has reported it.
        return None;
    }
    *copies += prefab.object.family_size();
    if *copies > RECORDS {
        let problem =
            Diagnostic::error(format!("the project's prefabs make more than {RECORDS} objects"));
        return reader.fail(&member.value, problem.cure("place fewer, or nest them less"));
    }
    let mut object = prefab.object.value.clone();
    overrides::apply(&mut object, node, reader);
    Some(object)
}

impl Object {
    /// The object and all in its `children`.
    pub(crate) fn family_size(&self) -> usize {
        1 + self.children.iter().map(|child| child.family_size()).sum::<usize>()
    }
}

/// An object's children. One that has the name of a prefab's child overrides that.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Children(pub Vec<Spanned<Object>>);

impl std::ops::Deref for Children {
    type Target = [Spanned<Object>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Field for Children {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        Vec::read(node, slot, reader).map(Self)
    }

    fn overridden(&self, node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        let Node::Array(array) = node else { return reader.wrong_type::<Self, _>(node, slot) };
        let mut children = self.0.clone();
        // From the last, so that of several with one name the first is kept.
        let indices: HashMap<_, _> =
            self.iter().enumerate().rev().map(|(index, it)| (it.name.as_str(), index)).collect();
        for item in &array.elements {
            let name = item.as_object().and_then(|object| object.get_string("name"));
            match name.and_then(|name| indices.get(&*name.value).copied()) {
                Some(index) => children[index] = children[index].overridden(item, slot, reader)?,
                None => children.extend(Spanned::read(item, slot, reader)),
            }
        }
        Some(Self(children))
    }

    fn label() -> String {
        Vec::<Object>::label()
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        Vec::<Object>::schema(rules, catalog)
    }
}
