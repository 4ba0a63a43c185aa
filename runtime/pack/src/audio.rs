//! Sound effects, and the layout of sound RAM.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};

use crate::Fixed;
use crate::music::MusicCue;
use crate::name_hash::NameHash;
use crate::object::ObjectId;

pub const VOICES: usize = 24;
pub const SOUND_RAM_BYTES: usize = 512 * 1024;
/// Below this are the SPU's capture buffers and the silence that idle voices play.
pub const FIRST_CLIP_BYTE: usize = 0x1040;
/// Sound RAM is written in pieces of this size, so the clips together are padded to it.
pub const UPLOAD_BYTES: usize = 64;
/// The SPU counts addresses in units of this many bytes.
pub const ADDRESS_BYTES: usize = 8;

/// Samples a second at the SPU's output.
pub const OUTPUT_RATE: u32 = 44_100;
/// The step that plays a clip at [`OUTPUT_RATE`].
pub const UNIT_STEP: u32 = 0x1000;
pub const LARGEST_STEP: u32 = 0x3FFF;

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

/// An index into [`Reverb::PRESETS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Reverb(u32);

impl Reverb {
    pub const OFF: Self = Self(0);
    /// Each name, and the sound RAM that its echoes take.
    pub const PRESETS: [(&str, usize); 10] = [
        ("off", 0x40),
        ("room", 0x26C0),
        ("studio_small", 0x1F40),
        ("studio_medium", 0x4840),
        ("studio_large", 0x7000),
        ("hall", 0xAE00),
        ("pipe", 0x3C00),
        ("space", 0xF6C0),
        ("echo", 0x18040),
        ("delay", 0x18040),
    ];

    pub fn named(name: &[u8]) -> Option<Self> {
        Self::PRESETS.iter().position(|it| it.0.as_bytes() == name).map(|at| Self(at as u32))
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn bytes(self) -> usize {
        Self::PRESETS[self.index()].1
    }

    /// The bytes of sound RAM that the preset leaves.
    pub fn room_for_clips(self) -> usize {
        SOUND_RAM_BYTES - FIRST_CLIP_BYTE - self.bytes()
    }
}

/// ADPCM in sound RAM.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Clip {
    /// In units of [`ADDRESS_BYTES`].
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
