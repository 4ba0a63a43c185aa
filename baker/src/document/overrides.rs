//! Changes to the parts of a prefab or a level, however deep they lie.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use greybox_pack::limits::HIERARCHY_DEPTH;
use serde_json::{Value, json};

use super::Object;
use super::files::normalized;
use super::json::{Catalog, Field, Node, Reader, Rules, Slot};
use crate::diagnostic::Diagnostic;
use crate::spelling::Vocabulary;

/// They take effect as the prefab is copied, so nothing is left to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Overrides;

impl Field for Overrides {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        if node.as_object().is_none() {
            return reader.wrong_type::<Self, _>(node, slot);
        }
        if slot.record.as_object()?.get("prefab").is_none() {
            let problem = Diagnostic::error("there is no \"prefab\" to override");
            return reader.fail(node, problem.cure("put \"overrides\" beside the \"prefab\""));
        }
        Some(Self)
    }

    fn label() -> String {
        format!("names or paths, each with {}", Object::label())
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        json!({"type": "object", "additionalProperties": Object::schema(rules, catalog)})
    }
}

/// `node` is the object that names the prefab which `copy` is made from.
pub(crate) fn apply(copy: &mut Object, node: &Node, reader: &mut Reader) {
    let Some(written) = node.as_object().and_then(|it| it.get("overrides")) else { return };
    let Some(overrides) = written.value.as_object() else { return };
    let parts = Parts::of(copy);
    let known = LazyCell::new(|| Vocabulary::new(parts.all.iter().map(|it| &it.name)));
    for member in &overrides.properties {
        let name = member.name.as_str();
        let found = parts.find(name);
        let problem = if found.is_empty() {
            Diagnostic::error(format!("the prefab has no object named \"{name}\""))
                .among_many(name, &known)
        } else if found.len() > 1 && !parts.are_twins(&found) {
            let (count, path) = (found.len(), parts.path(found[0]));
            Diagnostic::error(format!("{count} of the prefab's objects are named \"{name}\""))
                .cure(format!("write a path, such as \"{path}\""))
        } else {
            let slot =
                Slot { key: &format!("\"{name}\""), rules: Rules::NONE, record: &written.value };
            for part in found {
                if let Some(part) = parts.within(part, copy)
                    && let Some(changed) = part.overridden(&member.value, slot, reader)
                {
                    *part = changed;
                }
            }
            continue;
        };
        reader.report(&member.name, problem);
    }
}

/// The objects below a prefab's root, and the labels that find them: a name, an alias, and either
/// with a number if siblings share it, as in `Rock[2]`.
#[derive(Default)]
struct Parts {
    all: Vec<Part>,
    by_label: HashMap<String, Vec<usize>>,
    by_parent: HashMap<(Option<usize>, String), Vec<usize>>,
}

struct Part {
    parent: Option<usize>,
    /// Among its parent's children.
    place: usize,
    name: String,
    /// Its alias, or else its name.
    full_name: String,
    /// None of its siblings has this label.
    own_label: String,
}

impl Parts {
    fn of(root: &Object) -> Self {
        let mut parts = Self::default();
        parts.add_children(root, None);
        parts
    }

    fn add_children(&mut self, object: &Object, parent: Option<usize>) {
        let first = self.all.len();
        let mut bearers: HashMap<String, Vec<usize>> = HashMap::new();
        for (place, child) in object.children.iter().enumerate() {
            let name = child.name.clone();
            let full_name = child.alias.clone().map_or_else(|| name.clone(), normalized);
            for label in HashSet::from([&name, &full_name]) {
                bearers.entry(label.clone()).or_default().push(first + place);
            }
            self.all.push(Part { parent, place, name, own_label: full_name.clone(), full_name });
        }
        for (label, parts) in bearers {
            for (number, &part) in (1..).zip(&parts).filter(|_| parts.len() > 1) {
                let numbered = format!("{label}[{number}]");
                if self.all[part].full_name == label {
                    self.all[part].own_label.clone_from(&numbered);
                }
                self.add_label(parent, numbered, &[part]);
            }
            self.add_label(parent, label, &parts);
        }
        for (place, child) in object.children.iter().enumerate() {
            self.add_children(child, Some(first + place));
        }
    }

    fn add_label(&mut self, parent: Option<usize>, label: String, parts: &[usize]) {
        self.by_label.entry(label.clone()).or_default().extend(parts);
        self.by_parent.entry((parent, label)).or_default().extend(parts);
    }

    /// A path from the root comes before one that starts deeper, and a full name before a name.
    fn find(&self, path: &str) -> Vec<usize> {
        let mut found = self.below(None, path);
        if found.is_empty() {
            found = self.follow(path, |label| self.by_label.get(label));
        }
        found.sort_unstable();
        found.dedup();
        let is_in_full = |&part: &usize| {
            let rest = path.strip_suffix(&self.all[part].full_name);
            rest.is_some_and(|it| it.is_empty() || it.ends_with('/'))
        };
        if found.iter().any(is_in_full) {
            found.retain(is_in_full);
        }
        found
    }

    fn below(&self, parent: Option<usize>, path: &str) -> Vec<usize> {
        self.follow(path, |label| self.by_parent.get(&(parent, label.to_owned())))
    }

    /// An alias may hold a slash, so the first label may end at any.
    fn follow<'s>(&self, path: &str, first: impl Fn(&str) -> Option<&'s Vec<usize>>) -> Vec<usize> {
        let mut found = first(path).cloned().unwrap_or_default();
        for (slash, _) in path.match_indices('/').take(2 * HIERARCHY_DEPTH) {
            for &part in first(&path[..slash]).into_iter().flatten() {
                found.extend(self.below(Some(part), &path[slash + 1..]));
            }
        }
        found
    }

    /// Siblings that differ only in their suffixes, as `Gate-nocol` and `Gate-colonly`, are one thing.
    fn are_twins(&self, parts: &[usize]) -> bool {
        let parts = parts.iter().map(|&it| &self.all[it]);
        let parents: HashSet<_> = parts.clone().map(|it| it.parent).collect();
        parents.len() == 1 && parts.clone().all(|it| it.own_label == it.full_name)
    }

    /// From the root down.
    fn route(&self, part: usize) -> impl Iterator<Item = &Part> {
        let lineage =
            std::iter::successors(Some(&self.all[part]), |it| Some(&self.all[it.parent?]));
        Vec::from_iter(lineage).into_iter().rev()
    }

    /// It finds no other.
    fn path(&self, part: usize) -> String {
        Vec::from_iter(self.route(part).map(|it| it.own_label.as_str())).join("/")
    }

    fn within<'o>(&self, part: usize, root: &'o mut Object) -> Option<&'o mut Object> {
        self.route(part)
            .try_fold(root, |it, step| it.children.0.get_mut(step.place).map(|it| &mut it.value))
    }
}
