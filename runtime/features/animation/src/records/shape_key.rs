//! The sliders that change the shape of an animator's mesh.

use bytemuck::{Pod, Zeroable};
use greybox_pack::{Name, ObjectId};

/// One object's. They are sorted by object, and then as its mesh numbers them. Values are in
/// 4,096ths.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ShapeKey {
    /// It has a skeletal animator.
    pub object: ObjectId,
    /// Keys of the model's different meshes can share one.
    pub name: Name,
    /// Its value in a clip that leaves it alone.
    pub stored: i16,
    /// What a script has set it to, or [`Self::FREE`].
    pub held: i16,
    /// The least and the greatest value that the mesh's bounds allow for.
    pub range: [i16; 2],
    /// The offset in `motion` of a [`Track`](crate::records::skeleton::Track) for each of the
    /// animator's clips. The first part of a track's key is the value.
    pub tracks: u32,
}

impl ShapeKey {
    /// In place of a value: it follows the clips.
    pub const FREE: i16 = i16::MIN;
}
