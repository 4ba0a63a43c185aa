//! Sound effects.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_console::sound::Reverb;
use greybox_pack::{Fixed, NameHash, ObjectId};

use crate::records::music::MusicCue;

/// What holds for all the audio of a scene. A scene with no sound has none.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct AudioSettings {
    /// The clips' ADPCM, which is the last part of the pack.
    pub clip_words: u32,
    /// The preset that the scene starts with.
    pub reverb: Reverb,
    /// From 0 to 1.
    pub reverb_depth: Fixed,
    /// Obeyed as the scene starts.
    pub music: MusicCue,
}

/// ADPCM in sound RAM.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Clip {
    /// In units of [`greybox_console::sound::ADDRESS_BYTES`].
    pub address: u16,
    /// The value of the SPU's pitch register that plays it at its recorded speed.
    pub step: u16,
    /// Its length, or 0 if it loops.
    pub samples: u32,
}

impl Clip {
    /// Whether it plays until it is stopped.
    pub fn loops(self) -> bool {
        self.samples == 0
    }
}

/// A clip and how to play it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Sound {
    /// The samples to play.
    pub clip: Clip,
    /// A sound takes the voice of one whose priority is no higher.
    pub priority: u32,
    /// From 0 to 1.
    pub volume: Fixed,
    /// Multiplies the speed.
    pub pitch: Fixed,
    /// From −1, left, to 1.
    pub pan: Fixed,
    /// For a sound that has a place: the metres within which it is at full volume.
    pub near: Fixed,
    /// The metres from which it is silent. More than `near`.
    pub far: Fixed,
}

/// A sound that scripts and timelines can ask for.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct NamedSound {
    /// Its key among the scene's or the project's `sounds`.
    pub name: NameHash,
    /// What is played, before a script's own volume and pitch.
    pub sound: Sound,
}

/// A sound that belongs to an object. They are sorted by object.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct AudioSource {
    /// A loop ends when this becomes inactive.
    pub object: ObjectId,
    /// How it starts, and where it is heard.
    pub flags: SourceFlags,
    /// Scripts can change its volume, pitch and pan.
    pub sound: Sound,
    /// What it last started. The baker leaves [`SoundId::NONE`].
    pub playing: SoundId,
}

/// The settings and the state of an [`AudioSource`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct SourceFlags(u16);

bitflags! {
    impl SourceFlags: u16 {
        /// It plays whenever its object becomes active.
        const PLAY_ON_START = 1;
        /// Heard from the object's place.
        const SPATIAL = 1 << 1;
        /// The object was active at the last tick.
        const AWAKE = 1 << 2;
        /// Its loop is on. It holds a voice only while it is in earshot and can get one.
        const LOOPING = 1 << 3;
        /// Its loop is in earshot, and has found no voice.
        const WAITING = 1 << 4;
    }
}

/// One playing of a sound. It means nothing once that has ended. Fits a Lua integer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct SoundId(pub u32);

impl SoundId {
    /// No sound ever has it.
    pub const NONE: Self = Self(0);
}
