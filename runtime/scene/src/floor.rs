//! What lies straight below a point.

use bytemuck::{Pod, Zeroable};
use greybox_pack::math::{Direction, Vec3};
use greybox_pack::{Fixed, ObjectId};

use crate::objects::Objects;

/// A surface, straight below some point.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Floor {
    /// The world's Y where it is below that point.
    pub height: Fixed,
    /// It points up and out of the surface.
    pub normal: Direction,
}

impl Floor {
    /// Lower than any other.
    pub const NONE: Self = Self::level(Fixed::MIN);

    /// A floor with no slope.
    pub const fn level(height: Fixed) -> Self {
        Self { height, normal: Direction::Y }
    }
}

/// Finds the highest surface below `from` and above `bottom` that is no part of `ignore`.
pub trait Floors {
    /// What holds for every search, until the next step.
    fn survey(&self, objects: &Objects) -> Survey;

    /// Among what cannot move. [`Floor::NONE`] if there is none.
    fn static_floor(&self, from: Vec3, bottom: Fixed, ignore: ObjectId, objects: &Objects)
    -> Floor;

    /// Among what can move.
    fn moving_floor(
        &self,
        from: Vec3,
        bottom: Fixed,
        ignore: ObjectId,
        objects: &Objects,
    ) -> Option<Floor>;
}

/// The state of a scene's floors.
#[derive(Clone, Copy, Debug)]
pub struct Survey {
    /// Changes whenever the answers of [`Floors::static_floor`] may have.
    pub revision: u32,
    /// No static floor is below this height.
    pub lowest: Fixed,
    /// Whether [`Floors::moving_floor`] can find anything.
    pub has_moving_floors: bool,
}
