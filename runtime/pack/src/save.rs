//! What a game's saves look like on a memory card, and how a card is spoken to.

use bytemuck::{Pod, Zeroable};

pub const FRAME_BYTES: usize = 128;
pub const BLOCK_FRAMES: usize = 64;
pub const MOST_BLOCKS: usize = 3;
/// Of one save: the whole game state, and a kibibyte beside it.
pub const MOST_BYTES: usize = 9 * 1024;
pub const ICON_FRAMES: usize = 3;
/// In a file's first frame: how many blocks it has.
pub const BLOCKS_AT: usize = 3;
/// In a file's first frame: Shift-JIS, padded with zeros.
pub const TITLE: core::ops::Range<usize> = 4..68;

/// The unit in which a card is read and written.
pub type Frame = [u8; FRAME_BYTES];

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
pub const fn bank_frames(blocks: usize) -> usize {
    (blocks * BLOCK_FRAMES - 1 - ICON_FRAMES) / 2
}

/// The most bytes that a file of `blocks` can keep.
pub const fn capacity(blocks: usize) -> usize {
    if blocks < MOST_BLOCKS { (bank_frames(blocks) - 1) * FRAME_BYTES } else { MOST_BYTES }
}

const _: () = assert!(MOST_BYTES <= (bank_frames(MOST_BLOCKS) - 1) * FRAME_BYTES);

/// The full-width form of a letter or digit. Card managers show no other kind reliably.
pub fn shift_jis(letter: u8) -> Option<[u8; 2]> {
    match letter {
        b'0'..=b'9' | b'A'..=b'Z' => Some([0x82, letter + 0x1F]),
        b'a'..=b'z' => Some([0x82, letter + 0x20]),
        b' ' => Some([0x81, 0x40]),
        b'_' => Some([0x81, 0x51]),
        b'-' => Some([0x81, 0x7C]),
        _ => None,
    }
}

/// The reading or writing of one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer {
    pub port: u8,
    pub frame: u16,
    pub write: bool,
    /// Whether to go on with a card that has not been written since it was put in.
    pub accept_new: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    NoAnswer,
    /// The transfer was broken off before it could change anything.
    NewCard,
    Garbled,
}
