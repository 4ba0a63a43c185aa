//! Sound effects.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_console::sound::Reverb;
use greybox_pack::{Fixed, NameHash, ObjectId};

use crate::records::music::MusicCue;

/// A scene with no sound has none.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct AudioSettings {
    /// The clips' ADPCM, which is the last part of the pack.
    pub clip_words: u32,
    pub reverb: Reverb,
    pub reverb_depth: Fixed,
    pub music: MusicCue,
}

/// ADPCM in sound RAM.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Clip {
    /// In units of [`greybox_console::sound::ADDRESS_BYTES`].
    pub address: u16,
    /// What plays it at its own pitch.
    pub step: u16,
    /// Its length, or 0 if it loops.
    pub samples: u32,
}

impl Clip {
    pub fn loops(self) -> bool {
        self.samples == 0
    }
}

/// A clip and how to play it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Sound {
    pub clip: Clip,
    /// A sound takes the voice of one whose priority is no higher.
    pub priority: u32,
    pub volume: Fixed,
    /// Multiplies the speed.
    pub pitch: Fixed,
    /// From −1, left, to 1.
    pub pan: Fixed,
    /// Where it has a place: the distance up to which it is at full volume.
    pub near: Fixed,
    /// And from which it is silent. Beyond `near`.
    pub far: Fixed,
}

/// A sound that scripts and timelines can ask for.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct NamedSound {
    pub name: NameHash,
    pub sound: Sound,
}

/// Sorted by object.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct AudioSource {
    pub object: ObjectId,
    pub flags: SourceFlags,
    pub sound: Sound,
    pub playing: SoundId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct SourceFlags(u16);

bitflags! {
    impl SourceFlags: u16 {
        const PLAY_ON_START = 1;
        /// Heard from the object's place.
        const SPATIAL = 1 << 1;
        /// The object was active at the last tick.
        const AWAKE = 1 << 2;
        /// Its loop is on. It holds a voice only while it is in earshot and can get one.
        const LOOPING = 1 << 3;
    }
}

/// One playing of a sound. It means nothing once that has ended. Fits a Lua integer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct SoundId(pub u32);

impl SoundId {
    pub const NONE: Self = Self(0);
}
