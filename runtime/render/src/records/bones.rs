//! Posed bones, laid out for the GTE.

use bytemuck::{Pod, Zeroable};

/// Stands for 1 in an animation key or a matrix.
pub const ONE: i32 = 1 << 12;

/// A posed bone in the model's space: its three axes and its origin, laid out for the GTE's vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Joint {
    /// X and Y of each axis, where [`ONE`] is 1, and then of the origin.
    pub xy: [[i16; 2]; 4],
    /// Z of the same four vectors.
    pub z: [i16; 4],
}

impl Joint {
    /// From its axes and then its origin.
    #[inline(always)]
    pub fn new([a, b, c, d]: [[i32; 3]; 4]) -> Self {
        let xy = |[x, y, _]: [i32; 3]| [x as i16, y as i16];
        Self {
            xy: [xy(a), xy(b), xy(c), xy(d)],
            z: [a[2] as i16, b[2] as i16, c[2] as i16, d[2] as i16],
        }
    }

    /// An axis, or for 3 the origin.
    #[inline(always)]
    pub fn vector(&self, index: usize) -> [i32; 3] {
        [self.xy[index][0].into(), self.xy[index][1].into(), self.z[index].into()]
    }
}

/// A posed bone as one view sees it, laid out for the GTE's control registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct BoneMatrices {
    /// To view space, by rows. The tenth is padding, here and below.
    pub rotation: [i16; 10],
    /// The bone's origin in view space.
    pub translation: [i32; 3],
    /// A row for each light: the direction towards it, in the bone's space.
    pub lights: [i16; 10],
    /// To a size that a shift can index.
    pub padding: [u32; 3],
}
