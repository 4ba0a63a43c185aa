//! A parsed file and the buffers that it names.

use std::cell::OnceCell;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::Glb;
use gltf::json::buffer::View;
use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{Index, Root};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::Result;
use crate::diagnostic::Diagnostic;
use crate::document::files;
use crate::import::{MAX_FILE_BYTES, Picture, blend, companion};

const GLB_HEADER_BYTES: usize = 12;
/// Read here, or of no effect on a model's shape and base colour.
const HARMLESS_EXTENSIONS: [&str; 4] =
    ["KHR_texture_transform", "KHR_mesh_quantization", "KHR_lights_punctual", "KHR_materials_"];

pub(crate) struct Document<'a> {
    pub path: &'a Path,
    pub root: Root,
    /// For what `root` leaves out: custom properties, cameras and lights.
    pub json: Value,
    /// By image, since thousands of meshes may share one.
    pub pictures: Vec<OnceCell<Result<Arc<Picture>>>>,
    /// A missing buffer is an error only if a mesh needs it.
    buffers: Vec<Result<Vec<u8>>>,
}

pub(crate) enum Resource {
    Embedded(Vec<u8>),
    File(PathBuf),
}

pub(crate) fn damaged(what: impl Display) -> Diagnostic {
    Diagnostic::error(format!("not valid glTF: {what}")).cure("export the model again")
}

pub(crate) fn valid<T: Copy>(value: &Checked<T>, what: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => Err(damaged(format!("unknown {what}"))),
    }
}

impl<'a> Document<'a> {
    pub(crate) fn open(path: &'a Path) -> Result<Self> {
        let bytes = match blend::is_blend(path) {
            true => blend::export(path)?.glb.clone(),
            false => files::read_bytes(path, MAX_FILE_BYTES)?,
        };
        let ((root, json), mut chunk) = if bytes.starts_with(b"glTF") {
            let length = bytes.get(8..).and_then(|rest| rest.first_chunk().copied());
            if length.is_none_or(|length| (u32::from_le_bytes(length) as usize) < GLB_HEADER_BYTES)
            {
                return Err(damaged("the header is cut short"));
            }
            let glb = Glb::from_slice(&bytes).map_err(damaged)?;
            (parse(&glb.json)?, glb.bin.map(|chunk| chunk.into_owned()))
        } else {
            (parse(&bytes)?, None)
        };
        drop(bytes);
        let mut allowance = 2 * MAX_FILE_BYTES;
        let mut load = |uri: Option<&str>| match uri.map(|uri| resource(path, uri)).transpose()? {
            Some(Resource::Embedded(bytes)) => Ok(bytes),
            Some(Resource::File(file)) => files::read_bytes(&file, allowance)
                .inspect(|bytes| allowance = allowance.saturating_sub(bytes.len() as u64)),
            None => chunk.take().ok_or_else(|| damaged("a buffer has no data")),
        };
        let buffers = root.buffers.iter().map(|buffer| load(buffer.uri.as_deref())).collect();
        let pictures = vec![OnceCell::new(); root.images.len()];
        Ok(Self { path, root, json, pictures, buffers })
    }

    pub(crate) fn get<T>(&self, index: Index<T>) -> Result<&T>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| {
            let kind = std::any::type_name::<T>().rsplit(':').next().unwrap_or_default();
            damaged(format!("there is no {} {index}", kind.to_lowercase()))
        })
    }

    pub(crate) fn bytes(&self, view: &View) -> Result<&[u8]> {
        self.get(view.buffer)?;
        let buffer = self.buffers[view.buffer.value()].as_ref().map_err(Diagnostic::clone)?;
        let rest = buffer.get(view.byte_offset.unwrap_or_default().0 as usize..);
        rest.and_then(|rest| rest.get(..view.byte_length.0 as usize))
            .ok_or_else(|| damaged("a buffer is shorter than its views"))
    }
}

pub(crate) fn resource(model: &Path, uri: &str) -> Result<Resource> {
    if let Some(data) = uri.strip_prefix("data:") {
        let (kind, data) = data.split_once(',').ok_or_else(|| damaged("a data URI has no data"))?;
        let bytes = if kind.ends_with(";base64") {
            STANDARD_NO_PAD.decode(data.trim_end_matches('=')).map_err(damaged)?
        } else {
            percent_decode_str(data).collect()
        };
        return Ok(Resource::Embedded(bytes));
    }
    // Some exporters do not encode names, and a name may hold a percent sign.
    let decoded = companion(model, &percent_decode_str(uri).decode_utf8_lossy());
    decoded.or_else(|missing| companion(model, uri).map_err(|_| missing)).map(Resource::File)
}

fn parse(bytes: &[u8]) -> Result<(Root, Value)> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let text = text.trim_end_matches('\0');
    let mut json: Value = serde_json::from_str(text).map_err(damaged)?;
    check_support(&json)?;
    // The format lets a scene be empty, as Blender's spare scenes are; the parser does not.
    let scenes = json.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten();
    for scene in scenes.filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    // Parsing the text again gives the error its line and column.
    let root = serde::Deserialize::deserialize(&json).or_else(|_| serde_json::from_str(text));
    Ok((root.map_err(damaged)?, json))
}

fn check_support(json: &Value) -> Result<()> {
    if let Some(version) = json["asset"]["version"].as_str().filter(|it| !it.starts_with('2')) {
        return Err(Diagnostic::error(format!("glTF {version} cannot be read"))
            .cure("export the model as glTF 2.0"));
    }
    let required = json["extensionsRequired"].as_array().into_iter().flatten();
    let unsupported: Vec<_> = required
        .filter_map(Value::as_str)
        .filter(|name| !HARMLESS_EXTENSIONS.iter().any(|known| name.starts_with(known)))
        .collect();
    if unsupported.is_empty() {
        return Ok(());
    }
    Err(Diagnostic::error(format!("unsupported glTF extension: {}", unsupported.join(", ")))
        .cure("export the model without compression, and with PNG or JPEG textures"))
}
