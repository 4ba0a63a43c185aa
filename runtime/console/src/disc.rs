//! Sectors, and music on the disc. That is one file, whose sectors belong in turn to seven
//! channels and a marker.
//!
//! The drive decodes the chosen channel itself and tells the CPU nothing about it. A marker is a
//! data sector, which does raise an interrupt, and whose header says how far the music has come.

use bytemuck::{Pod, Zeroable};

/// The data in one sector of a disc.
pub const SECTOR_BYTES: usize = 2048;
/// At double speed, stereo at 37,800 Hz takes every eighth sector.
pub const STRIDE: usize = 8;
/// The tracks that can be interleaved. The remaining sector of each stride is the marker.
pub const CHANNELS: usize = STRIDE - 1;
/// In every sector's subheader.
pub const FILE_NUMBER: u8 = 1;

/// Where a track is, in logical sectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Stream {
    /// Below [`CHANNELS`]: the drive plays only the sectors whose subheader has this number.
    pub channel: u32,
    /// Where playing starts.
    pub first: u32,
    /// Where a loop goes back to.
    pub again: u32,
    /// The first marker to come after the last sample has sounded.
    pub end: u32,
}
