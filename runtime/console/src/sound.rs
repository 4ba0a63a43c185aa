//! The SPU's voices, and the layout of sound RAM.

use bytemuck::{Pod, Zeroable};

/// How many clips the SPU can play at once.
pub const VOICES: usize = 24;
/// All of the SPU's memory, which clips share with the reverb.
pub const SOUND_RAM_BYTES: usize = 512 * 1024;
/// Below this are the SPU's capture buffers and the silence that idle voices play.
pub const FIRST_CLIP_BYTE: usize = 0x1040;
/// Sound RAM is written in pieces of this size, so the clips together are padded to it.
pub const UPLOAD_BYTES: usize = 64;
/// The SPU counts addresses in units of this many bytes.
pub const ADDRESS_BYTES: usize = 8;

/// Samples a second at the SPU's output.
pub const OUTPUT_RATE: u32 = 44_100;
/// The step, which is a voice's pitch register, that plays a clip at [`OUTPUT_RATE`].
pub const UNIT_STEP: u32 = 0x1000;
/// Just under four times [`UNIT_STEP`]: the SPU plays no faster.
pub const LARGEST_STEP: u32 = 0x3FFF;

/// An index into [`Reverb::PRESETS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Reverb(u32);

impl Reverb {
    /// No echo, and the most room for clips.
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

    /// The preset that has this name in [`Self::PRESETS`].
    pub fn named(name: &[u8]) -> Option<Self> {
        Self::PRESETS.iter().position(|it| it.0.as_bytes() == name).map(|at| Self(at as u32))
    }

    /// Its place in [`Self::PRESETS`].
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The size of its work area, which lies at the end of sound RAM.
    pub fn bytes(self) -> usize {
        Self::PRESETS[self.index()].1
    }

    /// The bytes of sound RAM that the preset leaves.
    pub fn room_for_clips(self) -> usize {
        SOUND_RAM_BYTES - FIRST_CLIP_BYTE - self.bytes()
    }
}
