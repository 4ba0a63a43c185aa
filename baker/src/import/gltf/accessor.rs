//! Typed arrays within buffers, sparse ones included.

use gltf::json::accessor::ComponentType;
use gltf::json::buffer::View;
use gltf::json::{Accessor, Index};

use super::Result;
use super::document::{Document, damaged, valid};
use crate::import::{MAX_KEYS, MAX_TRIANGLES, too_many_keys, too_many_triangles};

/// How to find `count` elements of `width` components in a view.
#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    width: usize,
    count: usize,
}

impl Document<'_> {
    /// Of vertices or corners.
    pub fn count(&self, accessor: Index<Accessor>) -> Result<usize> {
        let count = self.get(accessor)?.count.0;
        if count > 3 * MAX_TRIANGLES as u64 {
            Err(too_many_triangles())
        } else {
            Ok(count as usize)
        }
    }

    /// Normalised if the accessor says so. A missing last component is `padding`.
    pub fn vectors<const N: usize>(
        &self,
        index: Index<Accessor>,
        padding: f32,
    ) -> Result<Vec<[f32; N]>> {
        self.read(index, self.count(index)?, padding)
    }

    /// The times or the values of an animation, of which a key may have three.
    pub fn keys<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>> {
        let count = self.get(index)?.count.0;
        if count > 3 * MAX_KEYS as u64 {
            return Err(too_many_keys());
        }
        self.read(index, count as usize, 0.0)
    }

    fn read<const N: usize>(
        &self,
        index: Index<Accessor>,
        count: usize,
        padding: f32,
    ) -> Result<Vec<[f32; N]>> {
        let accessor = self.get(index)?;
        let layout = Layout {
            component: valid(&accessor.component_type, "component type")?.0,
            width: valid(&accessor.type_, "accessor type")?.multiplicity(),
            count,
        };
        if layout.width != N && (layout.width, N) != (3, 4) {
            return Err(damaged(format!("accessor {index} has the wrong type for its use")));
        }
        let vector = |bytes: &[u8]| {
            let mut vector = [padding; N];
            for (value, bytes) in vector.iter_mut().zip(bytes.chunks(layout.component.size())) {
                *value = number(bytes, layout.component, accessor.normalized);
            }
            vector
        };
        let offset = accessor.byte_offset.unwrap_or_default().0;
        let mut vectors = match accessor.buffer_view {
            Some(view) => self.elements(view, offset, layout)?.map(vector).collect(),
            None => vec![[0.0; N]; layout.count],
        };
        if let Some(sparse) = &accessor.sparse {
            let (indices, values) = (&sparse.indices, &sparse.values);
            let count = sparse.count.0 as usize;
            let component = valid(&indices.component_type, "component type")?.0;
            let targets = Layout { component, width: 1, count };
            let targets = self.elements(indices.buffer_view, indices.byte_offset.0, targets)?;
            let values = self.elements(
                values.buffer_view,
                values.byte_offset.0,
                Layout { count, ..layout },
            )?;
            for (target, value) in targets.zip(values) {
                let target = vectors.get_mut(number(target, component, false) as usize);
                *target.ok_or_else(|| damaged("a sparse index is out of range"))? = vector(value);
            }
        }
        Ok(vectors)
    }

    fn elements(
        &self,
        view: Index<View>,
        offset: u64,
        layout: Layout,
    ) -> Result<impl Iterator<Item = &[u8]>> {
        let view = self.get(view)?;
        let size = layout.component.size() * layout.width;
        let stride = view.byte_stride.map(|it| it.0).filter(|&it| it != 0).unwrap_or(size);
        let needed = match layout.count {
            0 => 0,
            count => stride.saturating_mul(count - 1).saturating_add(size),
        };
        let bytes = self.bytes(view)?.get(offset as usize..).and_then(|rest| rest.get(..needed));
        match bytes {
            Some(bytes) if stride >= size => Ok(bytes.chunks(stride).map(move |it| &it[..size])),
            _ => Err(damaged("an accessor does not fit its buffer view")),
        }
    }
}

/// Exact for indices too: no mesh is large enough for an `f32` to round one.
fn number(bytes: &[u8], component: ComponentType, normalized: bool) -> f32 {
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
    let (value, full_scale) = match component {
        ComponentType::F32 => return f32::from_bits(bits),
        ComponentType::U32 => return bits as f32,
        ComponentType::I8 => (f32::from(bits as i8), 127.0),
        ComponentType::U8 => (bits as f32, 255.0),
        ComponentType::I16 => (f32::from(bits as i16), 32_767.0),
        ComponentType::U16 => (bits as f32, 65_535.0),
    };
    if normalized { (value / full_scale).max(-1.0) } else { value }
}
