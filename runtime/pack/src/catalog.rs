//! What the baker tells the runtime about a game: how it runs, and where its scene packs are.
//!
//! The executable loads a [`Catalog`] at the start of the arena. An [`Entry`] for each scene
//! follows it, and then the packs that the executable carries.

use bytemuck::{Pod, Zeroable};

/// The last digit is the version.
pub const MAGIC: [u8; 4] = *b"GBC1";
/// The data in one sector of a disc.
pub const SECTOR_BYTES: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Catalog {
    pub magic: [u8; 4],
    pub video: Video,
    /// Video frames in a tick: 1 or 2.
    pub tick_divider: u32,
    pub medium: Medium,
    pub scene_count: u32,
    /// The length of the carried packs together; a multiple of four.
    pub carried_bytes: u32,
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
    /// Packs are files on the disc, as they are.
    pub const DISC: Self = Self(0);
    /// Packs are in the executable, each as one LZ4 block.
    pub const CARRIED: Self = Self(1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    /// A logical sector of the disc, or a byte offset into the carried packs.
    pub location: u32,
    /// The pack's length on its medium.
    pub stored_bytes: u32,
    /// The pack's length in use; a multiple of four.
    pub bytes: u32,
    /// Of the pack in use.
    pub checksum: u32,
}

const _: () = assert!(size_of::<Catalog>() == 24 && size_of::<Entry>() == 16);

/// Jenkins's one-at-a-time mix, a word at a time: five one-cycle instructions beside each load.
/// Every step can be undone, so damage to any one word always changes the result.
pub fn checksum(words: impl IntoIterator<Item = u32>) -> u32 {
    words.into_iter().fold(u32::from_le_bytes(MAGIC), |sum, word| {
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
