//! How a memory card is spoken to.

/// The size of a [`Frame`].
pub const FRAME_BYTES: usize = 128;
/// The frames in a block, the 8 KiB unit in which files take up a card.
pub const BLOCK_FRAMES: usize = 64;

/// The unit in which a card is read and written.
pub type Frame = [u8; FRAME_BYTES];

/// The reading or writing of one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer {
    /// The card's slot: 0 or 1.
    pub port: u8,
    /// Counts from the start of the card, from 0 to 1,023.
    pub frame: u16,
    /// False to read.
    pub write: bool,
    /// Whether to go on with a card that has not been written since it was put in.
    pub accept_new: bool,
}

/// Why a [`Transfer`] has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The slot is empty, or the card has stopped answering partway.
    NoAnswer,
    /// The card has been changed. The transfer was broken off before it could write anything.
    NewCard,
    /// The card has answered, but not as it does when a frame has come through whole.
    Garbled,
}
