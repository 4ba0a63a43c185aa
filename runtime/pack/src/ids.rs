//! The small values by which records refer to each other.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

/// An index into the scene's objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct ObjectId(pub u16);

impl ObjectId {
    /// Stands for no object in a record, which cannot hold an `Option`.
    pub const NONE: Self = Self(u16::MAX);

    /// For the `objects` and `identities` sections.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// `None` for [`Self::NONE`].
    pub fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

/// Consecutive records of a section.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Run {
    /// The index of the first, in the section that the field's holder names.
    pub first: u16,
    /// Zero for none.
    pub count: u16,
}

impl Run {
    /// For slicing the section.
    pub fn range(self) -> Range<usize> {
        self.first.into()..usize::from(self.first) + usize::from(self.count)
    }
}

/// A yes or no that a pack can hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Switch(u16);

impl Switch {
    /// What zeroed memory holds. `Switch::from(true)` is on.
    pub const OFF: Self = Self(0);

    /// Any value but zero is on.
    pub fn is_on(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Switch {
    fn from(on: bool) -> Self {
        Self(on.into())
    }
}
