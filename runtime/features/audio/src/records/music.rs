//! Tracks of music, and orders to play them.

use bytemuck::{Pod, Zeroable};
use greybox_console::disc::Stream;
use greybox_pack::{Fixed, NameHash};

/// A piece of music on the disc.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Track {
    /// What scripts play it by.
    pub name: NameHash,
    /// From 0 to 1.
    pub volume: Fixed,
    /// How long it sounds.
    pub seconds: Fixed,
    /// The sectors that play it to its end.
    pub once: Stream,
    /// The sectors that play it to the end of its loop. They are often the same.
    pub looping: Stream,
}

/// An order to the music.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct MusicCue {
    /// Whether to play or to stop.
    pub action: MusicAction,
    /// An index into the game's tracks. Only playing uses it.
    pub track: u16,
    /// The length of the fade in or out; zero for none.
    pub fade_seconds: Fixed,
}

/// What a [`MusicCue`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct MusicAction(u16);

impl MusicAction {
    /// Leaves the music as it is.
    pub const NONE: Self = Self(0);
    /// Plays the track over and over. If it is looping already, it goes on.
    pub const LOOP: Self = Self(1);
    /// Plays the track from its beginning to its end.
    pub const PLAY_ONCE: Self = Self(2);
    /// Ends whatever is playing.
    pub const STOP: Self = Self(3);
}
