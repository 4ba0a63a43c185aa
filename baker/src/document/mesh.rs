//! Fields that name a model or a built-in shape.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::asset::Asset;
use super::json::{Catalog, Choice, Field, Node, Reader, Rules, Slot, choice};
use crate::import::GLTF_EXTENSIONS;

choice! {
    /// A mesh that needs no file.
    pub enum Shape {
        Cube = "cube",
        Plane = "plane",
        Sphere = "sphere",
        Capsule = "capsule",
        Quad = "quad",
        Cylinder = "cylinder",
    }
}

impl Shape {
    /// Along u and v.
    pub fn fewest_segments(self) -> [u32; 2] {
        match self {
            Self::Cube | Self::Plane | Self::Quad => [1, 1],
            Self::Cylinder => [3, 1],
            Self::Sphere => [3, 2],
            Self::Capsule => [3, 3],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MeshSource {
    Builtin(Shape),
    File(PathBuf),
    /// One mesh of a glTF file in its own space, by its name or else its index.
    Within(PathBuf, String),
}

impl MeshSource {
    /// What reports call it.
    pub fn name(&self) -> String {
        let file = |path: &PathBuf| path.file_name().unwrap_or_default().display().to_string();
        match self {
            Self::Builtin(shape) => format!("builtin:{}", shape.word()),
            Self::File(path) => file(path),
            Self::Within(path, mesh) => format!("{}#{mesh}", file(path)),
        }
    }
}

impl Field for MeshSource {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        let Node::StringLit(text) = node else { return reader.wrong_type::<Self, _>(node, slot) };
        let lower = text.value.to_ascii_lowercase();
        let marks = GLTF_EXTENSIONS.map(|extension| format!(".{extension}#"));
        if let Some(mark) = marks.iter().filter_map(|it| Some(lower.find(it)? + it.len())).min() {
            let path = reader.locate(node, &text.value[..mark - 1])?;
            return Some(Self::Within(path, text.value[mark..].to_owned()));
        }
        Some(match Asset::read(node, &text.value, slot, Some("mesh_type"), reader)? {
            Asset::Builtin(shape) => Self::Builtin(shape),
            Asset::File(path) => Self::File(path),
        })
    }

    fn label() -> String {
        "a built-in name or a model's path".into()
    }

    fn schema(_: Rules, _: &mut Catalog) -> Value {
        Asset::<Shape>::schema()
    }

    fn written(&self) -> Value {
        match self {
            Self::Builtin(shape) => Asset::written(*shape),
            Self::File(_) | Self::Within(..) => json!(self.name()),
        }
    }
}

/// How finely a built-in shape is divided along u and v.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Segments(pub [u32; 2]);

impl Field for Segments {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        match node {
            Node::NumberLit(_) => u32::read(node, slot, reader).map(|count| [count; 2]),
            Node::Array(array) if array.elements.len() == 2 => {
                Vec::read(node, slot, reader)?.try_into().ok()
            }
            _ => reader.wrong_type::<Self, _>(node, slot),
        }
        .map(Self)
    }

    fn label() -> String {
        "a whole number or a list of 2".into()
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        let count = u32::schema(rules, catalog);
        json!({"anyOf": [count, {"type": "array", "items": count, "minItems": 2, "maxItems": 2}]})
    }
}
