//! How a memory card is spoken to.

pub const FRAME_BYTES: usize = 128;
pub const BLOCK_FRAMES: usize = 64;

/// The unit in which a card is read and written.
pub type Frame = [u8; FRAME_BYTES];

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
