//! What blob shadows know of the floors that they lie on.

use bytemuck::{Pod, Zeroable};
use greybox_pack::Fixed;
use greybox_pack::math::{Direction, Vec3};
use greybox_scene::floor::Floor;

/// A shadow's last search among the things that do not move.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct FloorSearch {
    /// [`Floor::NONE`] if there was nothing below.
    pub found: Floor,
    /// Its rise along X and along Z.
    pub slope: [Fixed; 2],
    /// Where its object was.
    pub position: Vec3,
    /// The floors' [revision](greybox_scene::floor::Survey::revision) at the time. The two highest
    /// values mean that there has been no search yet, and that none is needed.
    pub revision: u32,
    /// The normal that the disc's axes were last fitted to.
    pub fitted: Direction,
}

impl FloorSearch {
    pub(crate) const NEVER: u32 = u32::MAX;
    /// The scene has given the floor's height, so there are no searches.
    pub(crate) const GIVEN: u32 = u32::MAX - 1;

    /// Before any search. With the floor's height `given`, there will be none.
    pub fn new(given: Option<Fixed>) -> Self {
        Self {
            found: given.map_or(Floor::NONE, Floor::level),
            slope: [Fixed::ZERO; 2],
            position: Vec3::ZERO,
            revision: if given.is_some() { Self::GIVEN } else { Self::NEVER },
            fitted: Direction::Y,
        }
    }
}
