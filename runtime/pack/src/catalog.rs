//! What the baker tells the runtime about a game: how it runs, and where its scene packs are.
//!
//! The executable loads a [`Catalog`] at the start of the arena. An [`Entry`] for each scene
//! follows it, then a [`Track`](crate::music::Track) for each piece of music, any
//! [`Cue`](crate::instruments::Cue)s, and then the packs that the executable carries.

use bytemuck::{Pod, Zeroable};

use crate::Fixed;
use crate::math::Rgb;
use crate::name_hash::NameHash;
use crate::save::SaveSettings;

/// The last digit is the version.
pub const MAGIC: [u8; 4] = *b"GBC4";
/// The data in one sector of a disc.
pub const SECTOR_BYTES: usize = 2048;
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    pub name: NameHash,
    /// A logical sector of the disc, or a byte offset into the carried packs.
    pub location: u32,
    /// The length of the pack's [stored](crate::stored) form.
    pub stored_bytes: u32,
    /// The pack's length in use; a multiple of four.
    pub bytes: u32,
    /// The length of the block of code that is stored before the pack; a multiple of four.
    pub code_bytes: u32,
    /// Of the code and the pack in use.
    pub checksum: u32,
}

const _: () = assert!(size_of::<Catalog>() == 628 && size_of::<Entry>() == 24);

pub const CHECKSUM_START: u32 = u32::from_le_bytes(MAGIC);

/// Jenkins's one-at-a-time mix, a word at a time: five one-cycle instructions beside each load.
/// Every step can be undone, so damage to any one word always changes the result.
pub fn checksum(words: impl IntoIterator<Item = u32>) -> u32 {
    continue_checksum(CHECKSUM_START, words)
}

pub fn continue_checksum(so_far: u32, words: impl IntoIterator<Item = u32>) -> u32 {
    words.into_iter().fold(so_far, |sum, word| {
        let sum = sum.wrapping_add(word);
        let sum = sum.wrapping_add(sum << 10);
        sum ^ (sum >> 6)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_checksum_notices_flipped_bits_and_swapped_or_missing_sectors() {
        const SECTOR: usize = SECTOR_BYTES / 4;
        let good: [u32; 2 * SECTOR] = core::array::from_fn(|index| index as u32 / 3);
        for (index, bit) in (0..good.len()).zip((0..32).cycle()) {
            let mut bad = good;
            bad[index] ^= 1 << bit;
            assert_ne!(checksum(bad), checksum(good));
        }
        let mut swapped = good;
        swapped.rotate_left(SECTOR);
        assert_ne!(checksum(swapped), checksum(good));
        assert_ne!(checksum([0; SECTOR]), checksum([0; 2 * SECTOR]));
    }
}
