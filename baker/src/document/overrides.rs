//! Changes to the parts of a prefab or a level, however deep they lie.

use std::cell::LazyCell;
use std::collections::HashMap;

use serde_json::{Value, json};

use super::Object;
use super::json::{Catalog, Field, Node, Reader, Rules, Slot};
use crate::diagnostic::{Diagnostic, Spanned};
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
    let mut parts = Vec::new();
    list(copy, "", &[], &mut parts);
    let mut by_ending: HashMap<_, Vec<_>> = HashMap::new();
    for part @ (path, _) in &parts {
        for (start, _) in path.match_indices('/') {
            by_ending.entry(&path[start..]).or_default().push(part);
        }
    }
    let known =
        LazyCell::new(|| Vocabulary::new(parts.iter().filter_map(|it| it.0.rsplit('/').next())));
    for member in &overrides.properties {
        let name = member.name.as_str();
        let whole = format!("/{name}");
        let mut found = by_ending.get(whole.as_str()).cloned().unwrap_or_default();
        if found.iter().any(|it| it.0 == whole) {
            found.retain(|it| it.0 == whole);
        }
        let problem = match found[..] {
            [(_, route)] => {
                let part = route.iter().try_fold(&mut *copy, |it, &index| {
                    it.children.0.get_mut(index).map(|it| &mut it.value)
                });
                let slot = Slot {
                    key: &format!("\"{name}\""),
                    rules: Rules::NONE,
                    record: &written.value,
                };
                if let Some(part) = part
                    && let Some(changed) = part.overridden(&member.value, slot, reader)
                {
                    *part = changed;
                }
                continue;
            }
            [] => Diagnostic::error(format!("the prefab has no object named \"{name}\""))
                .among_many(name, &known),
            _ => Diagnostic::error(format!(
                "{} of the prefab's objects are named \"{name}\"",
                found.len()
            ))
            .cure(format!("write a path, such as \"{}\"", &found[0].0[1..])),
        };
        reader.report(&member.name, problem);
    }
}

/// Each descendant's path, and the indices that lead to it.
fn list(object: &Object, path: &str, route: &[usize], parts: &mut Vec<(String, Vec<usize>)>) {
    for (index, Spanned { value: child, .. }) in object.children.iter().enumerate() {
        let (path, route) = (format!("{path}/{}", child.name), [route, &[index]].concat());
        list(child, &path, &route, parts);
        parts.push((path, route));
    }
}
