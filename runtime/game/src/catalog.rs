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
/// The most letters in each of the loading screen's texts.
pub const LOADING_TEXT_BYTES: usize = 24;

/// The settings of a whole game, and the lengths of the lists that follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Catalog {
    /// [`MAGIC`]. A runtime that has not been baked lacks it.
    pub magic: [u8; 4],
    /// Sets the frame rate, and so the tick rate.
    pub video: Video,
    /// Video frames in a tick: 1 or 2.
    pub tick_divider: u32,
    /// Where the packs are read from.
    pub medium: Medium,
    /// How many [`Entry`] records follow. The game starts in the first.
    pub scene_count: u32,
    /// How many music tracks follow the entries.
    pub track_count: u32,
    /// How many cues of an input recording follow the tracks.
    pub cue_count: u32,
    /// Empty in a plain game.
    pub instruments: crate::instruments::Instruments,
    /// The length of the carried packs together; a multiple of four.
    pub carried_bytes: u32,
    /// From the project's settings.
    pub loading: LoadingScreen,
    /// How the game's files appear on a memory card.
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
    /// How long a scene takes to fade out, and the next to fade in.
    pub fade_seconds: Fixed,
    /// Also the colour that scenes fade to.
    pub background: Rgb,
    /// Of the texts and the bar.
    pub color: Rgb,
    /// 1 to show the text and a bar, else 0.
    pub progress: u32,
    /// Shown above the bar.
    pub text: [u8; LOADING_TEXT_BYTES],
    /// Shown while the drive's lid is open.
    pub lid_text: [u8; LOADING_TEXT_BYTES],
}

/// The television standard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Video(u32);

impl Video {
    /// 60 frames a second.
    pub const NTSC: Self = Self(0);
    /// 50 frames a second.
    pub const PAL: Self = Self(1);
}

/// Where a game keeps its scenes.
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
