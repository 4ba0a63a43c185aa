//! The ground that a script's downward ray last met.

use bytemuck::{Pod, Zeroable};
use greybox_pack::Fixed;
use greybox_pack::math::Unit;
use greybox_script::{Name, Vector};

use super::collider::ColliderId;
use crate::convex::Convex;

/// Metres. Nothing static is this near over a face that is
/// [`UNCOVERED`](super::mesh::FaceFlags::UNCOVERED).
pub const CLEARANCE: Fixed = Fixed::const_from_int(3);
/// The same over one that is [`OPEN`](super::mesh::FaceFlags::OPEN) too, for what jumps or flies.
pub const OPEN_CLEARANCE: Fixed = Fixed::const_from_int(12);

/// Such a face, with what a hit tells of it. What it holds changes how long a ray takes, and never
/// what the ray finds. Zero in a fresh pack.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Probe {
    /// It is not flat while there is no face.
    pub(crate) shape: Convex,
    /// How the face's own X and Y, and its height, grow along the world's X and Z.
    pub(crate) rates: [[Unit; 2]; 3],
    pub(crate) normal: Vector,
    /// How far over the face nothing static is. It outlasts the face, until a ray meets nothing.
    pub(crate) clearance: Fixed,
    /// The bits of its object's handle, which a static object keeps for as long as it lives.
    pub(crate) handle: u32,
    pub(crate) collider: ColliderId,
    pub(crate) material: Name,
}
