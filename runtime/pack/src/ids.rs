//! The small values by which records refer to each other.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

/// An index into the scene's objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct ObjectId(pub u16);

impl ObjectId {
    pub const NONE: Self = Self(u16::MAX);

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

/// Consecutive records of a section.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Run {
    pub first: u16,
    pub count: u16,
}

impl Run {
    pub fn range(self) -> Range<usize> {
        self.first.into()..usize::from(self.first) + usize::from(self.count)
    }
}

/// A yes or no that a pack can hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Switch(u16);

impl Switch {
    pub const OFF: Self = Self(0);

    pub fn is_on(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Switch {
    fn from(on: bool) -> Self {
        Self(on.into())
    }
}
