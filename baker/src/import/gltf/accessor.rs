//! Typed arrays within buffers, sparse ones included.
//!
//! The `gltf` crate's `ItemIter` reads them. Its `Iter`, which would also find their bytes, panics
//! at a bad count or offset and passes over a bad sparse index in silence.

use gltf::accessor::util::{Item, ItemIter};
use gltf::json::accessor::ComponentType;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::buffer::View;
use gltf::json::{Accessor, Index};

use super::Result;
use super::document::{Document, damaged, valid};
use crate::import::{MAX_KEYS, MAX_TRIANGLES, too_many_keys, too_many_triangles};

/// Where an array is, and what it holds.
struct Array {
    view: Index<View>,
    offset: u64,
    component: ComponentType,
    /// Components in an element.
    width: usize,
    count: usize,
    is_normalized: bool,
}

impl Document<'_> {
    /// Of vertices or corners.
    pub(crate) fn count(&self, accessor: Index<Accessor>) -> Result<usize> {
        let count = self.get(accessor)?.count.0;
        if count > 3 * MAX_TRIANGLES as u64 {
            Err(too_many_triangles())
        } else {
            Ok(count as usize)
        }
    }

    /// Normalised if the accessor says so. A missing last component is `padding`.
    pub(crate) fn vectors<const N: usize>(
        &self,
        index: Index<Accessor>,
        padding: f32,
    ) -> Result<Vec<[f32; N]>> {
        self.read(index, self.count(index)?, padding)
    }

    /// The times or the values of an animation, of which a key may have three.
    pub(crate) fn keys<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>> {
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
        let component = valid(&accessor.component_type, "component type")?.0;
        let width = valid(&accessor.type_, "accessor type")?.multiplicity();
        if width != N && (width, N) != (3, 4) {
            return Err(damaged(format!("accessor {index} has the wrong type for its use")));
        }
        let is_normalized = accessor.normalized;
        let array =
            |view, offset, count| Array { view, offset, component, width, count, is_normalized };
        let offset = accessor.byte_offset.unwrap_or_default().0;
        let mut vectors = match accessor.buffer_view {
            Some(view) => self.elements(&array(view, offset, count), padding)?,
            None => vec![[0.0; N]; count],
        };
        if let Some(Sparse { count, indices, values, .. }) = &accessor.sparse {
            let targets = Array {
                component: valid(&indices.component_type, "component type")?.0,
                width: 1,
                is_normalized: false,
                ..array(indices.buffer_view, indices.byte_offset.0, count.0 as usize)
            };
            if targets.count > vectors.len() {
                return Err(damaged("a sparse accessor has too many values"));
            }
            let values = array(values.buffer_view, values.byte_offset.0, targets.count);
            let values = self.elements(&values, padding)?;
            for ([target], value) in self.elements(&targets, 0.0)?.into_iter().zip(values) {
                let target = vectors.get_mut(target as usize);
                *target.ok_or_else(|| damaged("a sparse index is out of range"))? = value;
            }
        }
        Ok(vectors)
    }

    /// Exact for indices too: no mesh is large enough for an `f32` to round one.
    fn elements<const N: usize>(&self, array: &Array, padding: f32) -> Result<Vec<[f32; N]>> {
        match array.component {
            ComponentType::I8 => self.items::<i8, N>(array, Some(i8::MAX), padding),
            ComponentType::U8 => self.items::<u8, N>(array, Some(u8::MAX), padding),
            ComponentType::I16 => self.items::<i16, N>(array, Some(i16::MAX), padding),
            ComponentType::U16 => self.items::<u16, N>(array, Some(u16::MAX), padding),
            ComponentType::U32 => self.items::<u32, N>(array, None, padding),
            ComponentType::F32 => self.items::<f32, N>(array, None, padding),
        }
    }

    /// `one` is the value that stands for 1 in a normalised array.
    fn items<T: Item + Into<f64>, const N: usize>(
        &self,
        array: &Array,
        one: Option<T>,
        padding: f32,
    ) -> Result<Vec<[f32; N]>> {
        let Some(last) = array.count.checked_sub(1) else { return Ok(Vec::new()) };
        let (view, size) = (self.get(array.view)?, array.width * size_of::<T>());
        let stride = view.byte_stride.map(|it| it.0).filter(|&it| it != 0).unwrap_or(size);
        let bytes = self.bytes(array.view)?.get(array.offset as usize..).filter(|_| stride >= size);
        let bytes = bytes.and_then(|it| it.get(..stride.saturating_mul(last).saturating_add(size)));
        let bytes = bytes.ok_or_else(|| damaged("an accessor does not fit its buffer view"))?;

        let one: Option<f64> = one.filter(|_| array.is_normalized).map(T::into);
        let mut vectors = vec![[padding; N]; array.count];
        for column in 0..array.width {
            let items = ItemIter::<T>::new(&bytes[column * size_of::<T>()..], stride).map(T::into);
            for (vector, item) in vectors.iter_mut().zip(items) {
                vector[column] = one.map_or(item, |one| (item / one).max(-1.0)) as f32;
            }
        }
        Ok(vectors)
    }
}
