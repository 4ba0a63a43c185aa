//! Blender's custom properties, as an object's fields and components.

use serde_json::{Value, json};

use crate::diagnostic::Diagnostic;
use crate::import::blend::PLAYING;

/// The fields of the object itself that a property may set.
const FIELDS: [&str; 4] = ["tags", "static", "enabled", "prefab"];
/// The names of an object's collections, from the outermost in. The export of a .blend file adds it.
pub(super) const COLLECTIONS: &str = "greybox_collections";

fn members(extras: &Value) -> impl Iterator<Item = (&String, &Value)> {
    extras.as_object().into_iter().flatten()
}

/// Gives each property that cannot be used, with the end of a sentence that says why.
pub(crate) fn apply(
    extras: &Value,
    object: &mut Value,
    schema: &Value,
) -> Vec<(String, Diagnostic)> {
    let one = |(key, value): (&String, &Value)| {
        Some((key.clone(), set(key, value, object, schema).err()?))
    };
    members(extras).filter_map(one).collect()
}

fn set(key: &str, value: &Value, object: &mut Value, schema: &Value) -> Result<(), Diagnostic> {
    let definitions = &schema["$defs"];
    let components = || members(&definitions["components"]["properties"]).map(|it| it.0.as_str());
    let mut path: Vec<_> = key.split('.').collect();
    match path[0] {
        "script" => path = vec!["components", "lua_behaviour", "script"],
        "properties" => drop(path.splice(..0, ["components", "lua_behaviour"])),
        field if FIELDS.contains(&field) => {}
        component if components().any(|it| it == component) => path.insert(0, "components"),
        COLLECTIONS | PLAYING => return Ok(()),
        // Add-ons keep their settings in groups, which an artist cannot make.
        _ if value.is_object() => return Ok(()),
        unknown => {
            return Err(Diagnostic::warning("is not a component, so it is not used")
                .cure("a script's values go in properties.NAME")
                .suggest(unknown, components().chain(FIELDS).chain(["script"])));
        }
    }
    let wanted = path.iter().fold(&definitions["object"], |outer, key| {
        &resolved(outer, definitions)["properties"][key]
    });
    let value = match (value, resolved(wanted, definitions)["type"].as_str()) {
        (Value::String(text), _) if text.trim_start().starts_with(['{', '[']) => {
            serde_json::from_str(text).map_err(|error| {
                Diagnostic::error(format!("is not valid JSON: {error}"))
                    .cure("put keys and strings in double quotes")
            })?
        }
        (Value::String(text), Some("array")) => text.split(',').map(str::trim).collect(),
        // Blender had no flags before version 3.5.
        (Value::Number(number), Some("boolean")) => (number.as_f64() != Some(0.0)).into(),
        (Value::Bool(_) | Value::Number(_), Some("object"))
            if value == false || value.as_f64() == Some(0.0) =>
        {
            Value::Null
        }
        (Value::Bool(_) | Value::Number(_), Some("object")) => json!({}),
        _ => value.clone(),
    };
    merge(object, path.iter().rev().fold(value, |inner, &key| json!({key: inner})));
    Ok(())
}

/// The record that a schema refers to, if it does.
fn resolved<'a>(schema: &'a Value, definitions: &'a Value) -> &'a Value {
    let reference = schema["$ref"].as_str().or(schema["anyOf"][0]["$ref"].as_str());
    reference.and_then(|it| it.rsplit('/').next()).map_or(schema, |name| &definitions[name])
}

pub(super) fn merge(into: &mut Value, value: Value) {
    match (into, value) {
        (Value::Object(old), Value::Object(new)) => {
            new.into_iter()
                .for_each(|(key, value)| merge(old.entry(key).or_insert(Value::Null), value));
        }
        (into, value) => *into = value,
    }
}
