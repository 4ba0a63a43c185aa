//! From JSON as exporters write it to the `gltf` crate's types, which are stricter.

use std::collections::BTreeSet;

use gltf::json::Root;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::document::damaged;
use super::{Result, compression, material};
use crate::diagnostic::Diagnostic;

/// The beginnings of the names of extensions that are read, or that a model can do without.
const KNOWN_EXTENSIONS: [&str; 11] = [
    "EXT_lights_",
    "EXT_mesh_gpu_instancing",
    "GODOT_single_root",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_materials_",
    "KHR_mesh_quantization",
    "KHR_node_",
    "KHR_texture_transform",
    "KHR_xmp",
    "MSFT_lod",
];
/// Members that nothing reads from the typed document, so that a flaw in one does no harm.
const UNNEEDED: [&str; 15] = [
    "camera",
    "cameras",
    "copyright",
    "extras",
    "generator",
    "magFilter",
    "max",
    "metallicFactor",
    "metallicRoughnessTexture",
    "mimeType",
    "min",
    "minFilter",
    "normalTexture",
    "occlusionTexture",
    "roughnessFactor",
];
const NODE_PROPERTIES: [&str; 4] = ["translation", "rotation", "scale", "weights"];

pub(super) struct Parsed {
    pub root: Root,
    pub json: Value,
    /// What channels animate that is no part of a node's pose, as JSON pointers.
    pub unplayed: BTreeSet<String>,
}

pub(super) fn parse(bytes: &[u8]) -> Result<Parsed> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let text = text.trim_end_matches(['\0', ' ']);
    let mut json: Value = serde_json::from_str(text).map_err(damaged)?;
    check_support(&json)?;
    tidy(&mut json);
    // The format lets a scene be empty, as Blender's spare scenes are; the parser does not.
    for scene in items(&mut json, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    if json["scenes"][0].is_null()
        && let Some(members) = json.as_object_mut()
    {
        members.remove("scene");
    }
    for material in items(&mut json, "materials") {
        let color = material.pointer_mut("/pbrMetallicRoughness/baseColorFactor");
        if let Some(rgb) = color.and_then(Value::as_array_mut).filter(|it| it.len() == 3) {
            rgb.push(json!(1));
        }
        if let Some(rgba) = material.get_mut("emissiveFactor").and_then(Value::as_array_mut) {
            rgba.truncate(3);
        }
    }
    let mut unplayed = BTreeSet::new();
    for animation in items(&mut json, "animations") {
        if let Some(channels) = animation.get_mut("channels").and_then(Value::as_array_mut) {
            channels.retain_mut(|channel| aim_at_node(channel, &mut unplayed));
        }
    }
    let root = typed(&json).map_err(|error| {
        // The text gives the error its line and column, unless it fails at a harmless flaw first.
        let placed = serde_json::from_str::<Root>(text).err();
        damaged(placed.filter(|it| it.to_string().starts_with(&error.to_string())).unwrap_or(error))
    })?;
    Ok(Parsed { root, json, unplayed })
}

/// The part of a document that the importer reads through types.
fn typed(json: &Value) -> serde_json::Result<Root> {
    Root::deserialize(needed(json))
}

fn needed(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(needed).collect(),
        Value::Object(members) => {
            let kept = members.iter().filter(|(key, _)| !UNNEEDED.contains(&key.as_str()));
            Map::from_iter(kept.map(|(key, value)| (key.clone(), needed(value)))).into()
        }
        _ => value.clone(),
    }
}

/// Drops members that are null, and makes an integer of a number such as `3.0`.
fn tidy(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Object(members) => {
            members.retain(|_, value| !value.is_null());
            members.iter_mut().filter(|(key, _)| *key != "extras").for_each(|it| tidy(it.1));
        }
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|&it| it == f64::from(it as u32)) {
                *value = json!(whole as u32);
            }
        }
        _ => {}
    }
}

fn items<'a>(json: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    json.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten()
}

/// Whether the channel moves a node. One that does so through a pointer becomes a plain one.
fn aim_at_node(channel: &mut Value, unplayed: &mut BTreeSet<String>) -> bool {
    let target = &channel["target"];
    let Some(pointer) = target["extensions"]["KHR_animation_pointer"]["pointer"].as_str() else {
        return target.get("node").is_some();
    };
    let aim = pointer.strip_prefix("/nodes/").and_then(|rest| rest.split_once('/'));
    let aim = aim.filter(|(_, property)| NODE_PROPERTIES.contains(property));
    match aim.and_then(|(node, property)| Some((node.parse::<u32>().ok()?, property))) {
        Some((node, property)) => {
            channel["target"] = json!({"node": node, "path": property});
            true
        }
        None => {
            unplayed.insert(pointer.to_owned());
            false
        }
    }
}

fn check_support(json: &Value) -> Result<()> {
    let asset = &json["asset"];
    let version = asset["version"].as_str().filter(|it| !it.starts_with('2'));
    if let Some(version) = version.or(asset["minVersion"].as_str().filter(|&it| it > "2.0")) {
        return Err(Diagnostic::error(format!("glTF {version} cannot be read"))
            .cure("export the model as glTF 2.0"));
    }
    let known = || {
        KNOWN_EXTENSIONS.iter().chain(&compression::EXTENSIONS).chain(&material::IMAGE_EXTENSIONS)
    };
    let required = json["extensionsRequired"].as_array().into_iter().flatten();
    let unsupported: Vec<_> = required
        .filter_map(Value::as_str)
        .filter(|name| !known().any(|known| name.starts_with(known)))
        .collect();
    if unsupported.is_empty() {
        Ok(())
    } else {
        Err(unsupported_extension(&unsupported.join(", ")))
    }
}

pub(super) fn unsupported_extension(names: &str) -> Diagnostic {
    Diagnostic::error(format!("unsupported glTF extension: {names}"))
        .cure("export the model without it; in Blender, untick Compression to leave out Draco")
}
