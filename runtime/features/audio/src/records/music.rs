//! Tracks of music, and orders to play them.

use bytemuck::{Pod, Zeroable};
use greybox_console::disc::Stream;
use greybox_pack::{Fixed, NameHash};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Track {
    pub name: NameHash,
    pub volume: Fixed,
    pub seconds: Fixed,
    pub stream: Stream,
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
