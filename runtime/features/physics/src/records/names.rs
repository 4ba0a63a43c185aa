//! The strings that scripts read hits by.

use bytemuck::{Pod, Zeroable};
use greybox_script::Name;

/// What a collider is made of. Each has one, in their order, if a script can ask. After them come
/// the materials of models.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Material {
    /// As scripts read it.
    pub name: Name,
    /// Where its model's materials start, if each face has its own. Otherwise zero.
    pub of_faces: u16,
}

/// The keys of the tables that queries take and give.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct QueryKeys {
    pub(crate) hit: [Name; 5],
    pub(crate) ignore: Name,
    pub(crate) layers: Name,
    pub(crate) triggers: Name,
}

impl QueryKeys {
    /// `name` gives the number of a string.
    pub fn new(mut name: impl FnMut(&str) -> Name) -> Self {
        Self {
            hit: ["object", "distance", "material", "point", "normal"].map(&mut name),
            ignore: name("ignore"),
            layers: name("layers"),
            triggers: name("triggers"),
        }
    }
}
