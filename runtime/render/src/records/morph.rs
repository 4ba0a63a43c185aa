//! How shape keys move a mesh's positions. All the objects that show a mesh share its positions,
//! which are brought to each one's shape just before it is drawn.

use bytemuck::{Pod, Zeroable};
use greybox_pack::{ObjectId, Run};

/// The most shape keys that one object can change.
pub const MOST_SHAPE_KEYS: usize = 128;

/// The value of each of an object's shape keys, where 4,096 is one.
pub type ShapeValues = [i16; MOST_SHAPE_KEYS];

/// A level of detail that shape keys move. They are sorted by level.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct MorphLevel {
    /// An index into `levels`.
    pub level: u16,
    /// Kept by the renderer: the last that it was drawn for.
    pub object: ObjectId,
    /// In `morph_targets`.
    pub targets: Run,
}

/// What one shape key does to one level. A key has one more for each in-between shape.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct MorphTarget {
    /// An index into the [`ShapeValues`].
    pub key: u16,
    /// Kept by the renderer: the value that the positions have.
    pub applied: i16,
    /// The least and the greatest value of the key that it follows.
    pub span: [i16; 2],
    /// The value at which the positions are as baked.
    pub stored: i32,
    /// The share of its offsets that a change of one in the value adds, in 4,096ths.
    pub slope: i32,
    /// Where its records begin and end in `morph_offsets`.
    pub offsets: [u32; 2],
}

/// How a target moves one position.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct MorphOffset {
    /// Where the position's X and Y are, in words of the `geometry` section.
    pub place: u32,
    /// In the space and the units of the position.
    pub offset: [i16; 3],
    /// How many halves of a word after its X its Z is.
    pub z_gap: u16,
}
