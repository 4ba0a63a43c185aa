//! A parsed file and the buffers that it names.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::Glb;
use gltf::json::buffer::View;
use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{Buffer, Index, Root};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::Result;
use super::compression::Packed;
use super::parse::{Parsed, parse};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::document::files;
use crate::fit::short_list;
use crate::import::{MAX_FILE_BYTES, Picture, blend, companion};

const GLB_HEADER_BYTES: usize = 12;
/// Of the files that hold buffers, and again of the views that are unpacked.
const MAX_BUFFER_BYTES: u64 = 2 * MAX_FILE_BYTES;

pub(crate) struct Document<'a> {
    pub path: &'a Path,
    pub root: Root,
    /// For what `root` leaves out: custom properties, cameras and lights.
    pub json: Value,
    /// By image, since thousands of meshes may share one.
    pub pictures: Vec<OnceCell<Result<Arc<Picture>>>>,
    /// A missing buffer is an error only if a mesh needs it.
    buffers: Vec<Result<Vec<u8>>>,
    /// By view: its bytes, if they are stored packed.
    unpacked: Vec<OnceCell<Option<Result<Vec<u8>>>>>,
    unpacked_bytes: Cell<u64>,
    /// As [`Parsed::unplayed`].
    unplayed: BTreeSet<String>,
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
        let (Parsed { root, json, unplayed }, mut chunk) = if bytes.starts_with(b"glTF") {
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
        let mut allowance = MAX_BUFFER_BYTES;
        let mut load = |uri: Option<&str>| match uri.map(|uri| resource(path, uri)).transpose()? {
            Some(Resource::Embedded(bytes)) => Ok(bytes),
            Some(Resource::File(file)) => files::read_bytes(&file, allowance)
                .inspect(|bytes| allowance = allowance.saturating_sub(bytes.len() as u64)),
            None => chunk.take().ok_or_else(|| damaged("a buffer has no data")),
        };
        let buffers = root.buffers.iter().map(|buffer| load(buffer.uri.as_deref())).collect();
        let pictures = vec![OnceCell::new(); root.images.len()];
        let (unpacked, unpacked_bytes) =
            (vec![OnceCell::new(); root.buffer_views.len()], Cell::new(0));
        Ok(Self { path, root, json, pictures, buffers, unpacked, unpacked_bytes, unplayed })
    }

    /// For a use of the file's clips.
    pub(crate) fn report_unplayed(&self, diagnostics: &mut Diagnostics) {
        if !self.unplayed.is_empty() {
            let list = short_list(&Vec::from_iter(self.unplayed.iter().cloned()));
            let problem = Diagnostic::warning(format!("the animation of {list} is left out"));
            diagnostics.push(problem.in_file(self.path).cure("change these from a script instead"));
        }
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

    pub(crate) fn bytes(&self, index: Index<View>) -> Result<&[u8]> {
        let view = self.get(index)?;
        let unpack = || {
            Some(
                Packed::of(&self.json["bufferViews"][index.value()])?
                    .and_then(|it| self.unpack(&it)),
            )
        };
        match self.unpacked[index.value()].get_or_init(unpack) {
            Some(unpacked) => unpacked.as_deref().map_err(Diagnostic::clone),
            None => {
                self.stored(view.buffer, view.byte_offset.unwrap_or_default().0, view.byte_length.0)
            }
        }
    }

    fn unpack(&self, packed: &Packed) -> Result<Vec<u8>> {
        self.unpacked_bytes.update(|it| it.saturating_add(packed.unpacked_length() as u64));
        if self.unpacked_bytes.get() > MAX_BUFFER_BYTES {
            let most = MAX_BUFFER_BYTES / files::MIB;
            return Err(Diagnostic::error(format!("the model unpacks to more than {most} MiB"))
                .cure("decimate it in your modelling tool"));
        }
        packed.unpack(self.stored(packed.buffer, packed.byte_offset, packed.byte_length)?)
    }

    fn stored(&self, index: Index<Buffer>, offset: u64, length: u64) -> Result<&[u8]> {
        self.get(index)?;
        let buffer = self.buffers[index.value()].as_ref().map_err(Diagnostic::clone)?;
        let bytes = buffer.get(offset as usize..).and_then(|rest| rest.get(..length as usize));
        bytes.ok_or_else(|| damaged("a buffer is shorter than its views"))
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
