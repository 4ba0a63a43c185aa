//! Music on the disc: one file, whose sectors belong in turn to seven channels and a marker.
//!
//! The drive decodes the chosen channel itself and tells the CPU nothing about it. A marker is a
//! data sector, which does raise an interrupt, and whose header says how far the music has come.

use bytemuck::{Pod, Zeroable};

use crate::Fixed;
use crate::name_hash::NameHash;

/// At double speed, stereo at 37,800 Hz takes every eighth sector.
pub const STRIDE: usize = 8;
pub const CHANNELS: usize = STRIDE - 1;
/// In every sector's subheader.
pub const FILE_NUMBER: u8 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Track {
    pub name: NameHash,
    pub volume: Fixed,
    pub seconds: Fixed,
    pub stream: Stream,
}

/// Where a track is, in logical sectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Stream {
    pub channel: u32,
    pub first: u32,
    /// Where a loop goes back to.
    pub again: u32,
    /// The first marker to come after the last sample has sounded.
    pub end: u32,
}

/// An order to the music.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct MusicCue {
    pub action: MusicAction,
    pub track: u16,
    pub fade_seconds: Fixed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct MusicAction(u16);

impl MusicAction {
    pub const NONE: Self = Self(0);
    pub const LOOP: Self = Self(1);
    pub const PLAY_ONCE: Self = Self(2);
    pub const STOP: Self = Self(3);
}
