//! What the baker tells the runtime about a game: how it runs, and where its scene packs are.
//!
//! The executable loads a [`Catalog`] at the start of the arena. An [`Entry`] for each scene
//! follows it, then a [`Track`](greybox_audio::records::music::Track) for each piece of music, any
//! [`Cue`](crate::instruments::Cue)s, and then the packs that the executable carries.

use bytemuck::{Pod, Zeroable};
use greybox_pack::Fixed;
use greybox_pack::math::Rgb;
use greybox_pack::stored::Entry;
use greybox_saves::records::SaveSettings;

/// The last digit is the version.
pub const MAGIC: [u8; 4] = *b"GBC4";
pub const LOADING_TEXT_BYTES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Catalog {
    pub magic: [u8; 4],
    pub video: Video,
    /// Video frames in a tick: 1 or 2.
    pub tick_divider: u32,
    pub medium: Medium,
    pub scene_count: u32,
    pub track_count: u32,
    pub cue_count: u32,
    pub instruments: crate::instruments::Instruments,
    /// The length of the carried packs together; a multiple of four.
    pub carried_bytes: u32,
    pub loading: LoadingScreen,
    pub save: SaveSettings,
}

impl Catalog {
    /// 60, 50, 30 or 25.
    pub fn ticks_per_second(&self) -> u32 {
        (if self.video == Video::PAL { 50 } else { 60 }) / self.tick_divider
    }
}

/// What shows between scenes. The texts are ASCII, padded with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct LoadingScreen {
    pub fade_seconds: Fixed,
    pub background: Rgb,
    pub color: Rgb,
    /// 1 to show the text and a bar, else 0.
    pub progress: u32,
    pub text: [u8; LOADING_TEXT_BYTES],
    pub lid_text: [u8; LOADING_TEXT_BYTES],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Video(u32);

impl Video {
    pub const NTSC: Self = Self(0);
    pub const PAL: Self = Self(1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Medium(u32);

impl Medium {
    /// Packs are files on the disc.
    pub const DISC: Self = Self(0);
    /// Packs are in the executable, which has no music.
    pub const CARRIED: Self = Self(1);
}

const _: () = assert!(size_of::<Catalog>() == 628 && size_of::<Entry>() == 24);
