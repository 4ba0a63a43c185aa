//! What a game's saves look like on a memory card.

use bytemuck::{Pod, Zeroable};
use greybox_console::card::{BLOCK_FRAMES, FRAME_BYTES, Frame};

/// The most of the card's 8 KiB blocks that one file takes.
pub const MOST_BLOCKS: usize = 3;
/// Of one save: the whole game state, and a kibibyte beside it.
pub const MOST_BYTES: usize = 9 * 1024;
/// The pictures of a file's animated icon, each of which fills a frame of the card.
pub const ICON_FRAMES: usize = 3;
/// In a file's first frame: how many blocks it has.
pub(crate) const BLOCKS_AT: usize = 3;
/// In a file's first frame: Shift-JIS, padded with zeros.
pub const TITLE: core::ops::Range<usize> = 4..68;

/// What all of a game's files have in common. The baker makes it from the project's `save`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct SaveSettings {
    /// The region's two letters and the product code, with which every file's name starts.
    pub prefix: [u8; 12],
    /// The fewest that a new file takes.
    pub blocks: u16,
    /// The game's own, kept with each save.
    pub version: u16,
    /// A file's first frames: the title with the icon's palette, then the icon.
    pub cover: [Frame; 1 + ICON_FRAMES],
}

/// After its cover a file has two banks of this many frames, each starting with a header.
pub(crate) const fn bank_frames(blocks: usize) -> usize {
    (blocks * BLOCK_FRAMES - 1 - ICON_FRAMES) / 2
}

/// The most bytes that a file of `blocks` can keep.
pub const fn capacity(blocks: usize) -> usize {
    if blocks < MOST_BLOCKS { (bank_frames(blocks) - 1) * FRAME_BYTES } else { MOST_BYTES }
}

const _: () = assert!(MOST_BYTES <= (bank_frames(MOST_BLOCKS) - 1) * FRAME_BYTES);

/// The full-width form of a letter or digit. Card managers show no other kind reliably.
pub(crate) fn shift_jis(letter: u8) -> Option<[u8; 2]> {
    match letter {
        b'0'..=b'9' | b'A'..=b'Z' => Some([0x82, letter + 0x1F]),
        b'a'..=b'z' => Some([0x82, letter + 0x20]),
        b' ' => Some([0x81, 0x40]),
        b'_' => Some([0x81, 0x51]),
        b'-' => Some([0x81, 0x7C]),
        _ => None,
    }
}
