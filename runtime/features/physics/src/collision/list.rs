//! Lists of dynamic colliders, which spare a step from looking at all of them.

use crate::records::collider::{ColliderId, Listed};

/// It has room for every dynamic collider once.
pub(super) struct List<'a> {
    pub(super) slots: &'a mut [Listed],
    pub(super) len: usize,
}

impl<'a> List<'a> {
    pub(super) fn new(slots: &'a mut [Listed]) -> Self {
        Self { slots, len: 0 }
    }

    #[inline(always)]
    pub(super) fn all(&self) -> &[Listed] {
        &self.slots[..self.len]
    }

    #[inline(always)]
    pub(super) fn get(&self, place: usize) -> ColliderId {
        ColliderId(self.slots[place] as u16)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, index: usize) {
        self.slots[self.len] = index as Listed;
        self.len += 1;
    }
}
