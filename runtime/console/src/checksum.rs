//! A checksum that is cheap on the console.

/// The checksum of nothing.
pub const CHECKSUM_START: u32 = u32::from_le_bytes(*b"GBC3");

/// Jenkins's one-at-a-time mix, a word at a time: five one-cycle instructions beside each load.
/// Every step can be undone, so damage to any one word always changes the result.
pub fn checksum(words: impl IntoIterator<Item = u32>) -> u32 {
    continue_checksum(CHECKSUM_START, words)
}

/// Adds more words to a [`checksum`], for data that arrives in pieces.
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
    use crate::disc::SECTOR_BYTES;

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
