//! Buffer views that are packed with meshoptimizer's codecs, as `gltfpack` writes them.

use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use gltf::json::{Buffer, Index};
use meshopt::{encoding, ffi};
use serde::Deserialize;
use serde_json::Value;

use super::Result;
use super::document::damaged;

pub(super) const EXTENSIONS: [&str; 2] = ["KHR_meshopt_compression", "EXT_meshopt_compression"];

/// Where a view's packed bytes are, and what they hold.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Packed {
    pub buffer: Index<Buffer>,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Packed {
    /// `None` for a view that is stored as it is.
    pub(super) fn of(view: &Value) -> Option<Result<Self>> {
        let packed = EXTENSIONS.iter().find_map(|name| view["extensions"].get(name))?;
        Some(Self::deserialize(packed).map_err(damaged))
    }

    pub(super) fn unpacked_length(&self) -> usize {
        self.count.saturating_mul(self.byte_stride)
    }

    pub(super) fn unpack(&self, packed: &[u8]) -> Result<Vec<u8>> {
        let (count, stride) = (self.count, self.byte_stride);
        // The library aborts at a count or a stride that its codec does not have.
        let bytes = match (self.mode, stride) {
            (Mode::Attributes, 4..=256) if stride.is_multiple_of(4) => self.attributes(packed),
            (Mode::Triangles, _) if !count.is_multiple_of(3) => None,
            (Mode::Triangles, 2) => bytes_of(encoding::decode_index_buffer::<u16>(packed, count)),
            (Mode::Triangles, 4) => bytes_of(encoding::decode_index_buffer::<u32>(packed, count)),
            (Mode::Indices, 2) => bytes_of(encoding::decode_index_sequence::<u16>(packed, count)),
            (Mode::Indices, 4) => bytes_of(encoding::decode_index_sequence::<u32>(packed, count)),
            _ => None,
        };
        bytes.ok_or_else(|| damaged("its meshopt data cannot be unpacked"))
    }

    fn attributes(&self, packed: &[u8]) -> Option<Vec<u8>> {
        let mut bytes = vec![0_u8; self.unpacked_length()];
        // The crate's own function takes the stride from a type, and this one is in the file.
        // SAFETY: `bytes` has `count` elements of `byte_stride` bytes, and the decoder reads no
        // more of `packed` than its length.
        let status = unsafe {
            let (to, from) = (bytes.as_mut_ptr().cast(), packed.as_ptr());
            ffi::meshopt_decodeVertexBuffer(to, self.count, self.byte_stride, from, packed.len())
        };
        Some(match (self.filter, self.byte_stride) {
            _ if status != 0 => return None,
            (Filter::None, _) => bytes,
            (Filter::Octahedral, 4) => filtered(&bytes, encoding::decode_filter_oct::<i8>),
            (Filter::Octahedral, 8) => filtered(&bytes, encoding::decode_filter_oct::<i16>),
            (Filter::Quaternion, 8) => filtered(&bytes, encoding::decode_filter_quat),
            (Filter::Exponential, _) => filtered(&bytes, encoding::decode_filter_exp::<1>),
            (Filter::Color, 4) => filtered(&bytes, encoding::decode_filter_color::<u8>),
            (Filter::Color, 8) => filtered(&bytes, encoding::decode_filter_color::<u16>),
            _ => return None,
        })
    }
}

fn bytes_of<T: Pod>(indices: meshopt::Result<Vec<T>>) -> Option<Vec<u8>> {
    Some(cast_slice(&indices.ok()?).to_vec())
}

fn filtered<T: Pod>(bytes: &[u8], filter: fn(&mut [T])) -> Vec<u8> {
    let mut elements: Vec<T> = pod_collect_to_vec(bytes);
    filter(&mut elements);
    cast_slice(&elements).to_vec()
}
