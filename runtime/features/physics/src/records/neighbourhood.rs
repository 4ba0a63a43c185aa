//! The static pieces around a character or a body, kept from step to step.

use bytemuck::{Pod, Zeroable};

use super::collider::PieceId;
use crate::convex::Bounds;

/// Spares its owner a search of the hierarchies until it leaves the bounds. What it holds changes
/// how long a step takes, and never what a search finds. Zero in a fresh pack.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Neighbourhood {
    pub(crate) bounds: Bounds,
    /// Of the level when the pieces were listed. That is never zero.
    pub(crate) revision: u32,
    /// More than there is room for, if the place is too crowded to list.
    pub(crate) len: u32,
    pub(crate) pieces: [Neighbour; 32],
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Neighbour {
    pub(crate) bounds: Bounds,
    pub(crate) id: PieceId,
    /// Where in the cache of pieces a face was last seen.
    pub(crate) slot: u32,
}
