//! The faces that queries have lately been near, as pieces: a hash table that forgets its oldest.

use crate::convex::{Bounds, Convex};
use crate::records::mesh::CachedPiece;

pub(crate) struct PieceCache<'a> {
    /// A power of two of them.
    entries: &'a mut [CachedPiece],
    oldest: usize,
}

impl<'a> PieceCache<'a> {
    pub(crate) fn new(entries: &'a mut [CachedPiece]) -> Self {
        Self { entries, oldest: 0 }
    }

    /// Never zero.
    #[inline(always)]
    pub(crate) fn key(instance: u16, face: u16) -> u32 {
        (u32::from(instance) << 16 | u32::from(face)) + 1
    }

    #[inline(always)]
    pub(crate) fn at(&self, slot: usize, key: u32) -> Option<&Convex> {
        self.entries.get(slot).filter(|it| it.key == key).map(|it| &it.shape)
    }

    /// With its slot.
    #[inline(always)]
    pub(crate) fn find(&self, key: u32) -> Option<(usize, &CachedPiece)> {
        let mut link = self.entries.get(self.bucket(key))?.first_in_bucket;
        loop {
            let slot = usize::from(link).wrapping_sub(1);
            let entry = self.entries.get(slot)?;
            if entry.key == key {
                return Some((slot, entry));
            }
            link = entry.next;
        }
    }

    /// Neighbouring faces have neighbouring numbers, and so never share one.
    #[inline(always)]
    fn bucket(&self, key: u32) -> usize {
        (key + (key >> 16) * 17) as usize & (self.entries.len() - 1)
    }

    pub(crate) fn insert(&mut self, key: u32, shape: &Convex, bounds: Bounds) {
        let index = self.oldest;
        self.oldest = (index + 1) & (self.entries.len() - 1);
        if self.entries[index].key != 0 {
            self.unlink(index);
        }
        let bucket = self.bucket(key);
        let next = core::mem::replace(&mut self.entries[bucket].first_in_bucket, index as u16 + 1);
        let entry = &mut self.entries[index];
        entry.shape = *shape;
        entry.bounds = bounds;
        entry.key = key;
        entry.next = next;
    }

    /// The oldest entry is the last of its bucket.
    fn unlink(&mut self, oldest: usize) {
        let (own, bucket) = (oldest as u16 + 1, self.bucket(self.entries[oldest].key));
        let mut link = &mut self.entries[bucket].first_in_bucket;
        while *link != own {
            let index = usize::from(*link) - 1;
            link = &mut self.entries[index].next;
        }
        *link = 0;
    }
}
