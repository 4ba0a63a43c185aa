//! A pack as the disc and the executable hold it: in chunks that can be unpacked while later ones
//! are still arriving.
//!
//! After [`MAGIC`], each chunk is a word with its length in bytes, then that many bytes padded to
//! a word. They are an LZ4 block, or the chunk itself if the length is the chunk's own. The scene's
//! block of code comes first, if it has one, and the pack starts a new chunk.

use bytemuck::{Pod, Zeroable};
use bytemuck::{cast_slice, cast_slice_mut};
use greybox_console::checksum::{CHECKSUM_START, continue_checksum};

use crate::NameHash;

/// The first four bytes of the stored form.
pub const MAGIC: [u8; 4] = *b"GBXZ";
/// Unpacked. The last chunk of the code and of the pack may be shorter.
pub const CHUNK_WORDS: usize = 8 * 1024;
/// The magic, then the lengths of the code and of the pack in bytes.
pub const HEADER_WORDS: usize = 3;

/// The memory in which a pack of `words` can be unpacked to the start while its stored form lies at
/// the end: however little it shrank, a chunk then ends before its own stored form begins.
pub const fn room_words(words: usize) -> usize {
    let chunk = if words < CHUNK_WORDS { words } else { CHUNK_WORDS };
    words + chunk + words.div_ceil(CHUNK_WORDS) + HEADER_WORDS
}

/// A chunk is too long, or does not unpack to the length that it must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Damaged;

/// Unpacks a stored pack a chunk at a time, and keeps the checksum of the result.
pub struct Unpacker {
    stored_words: usize,
    code_words: usize,
    /// Of the code and the pack together.
    words: usize,
    read: usize,
    written: usize,
    checksum: u32,
}

impl Unpacker {
    /// Starts at the first chunk. `stored_words` includes the header.
    pub fn new(stored_words: usize, code_words: usize, pack_words: usize) -> Self {
        let words = code_words + pack_words;
        Self {
            stored_words,
            code_words,
            words,
            read: HEADER_WORDS,
            written: 0,
            checksum: CHECKSUM_START,
        }
    }

    /// For the pack that a catalog's entry describes.
    pub fn of(entry: &Entry) -> Self {
        let words = |bytes: u32| bytes as usize / 4;
        Self::new(words(entry.stored_bytes), words(entry.code_bytes), words(entry.bytes))
    }

    /// Words of the stored form that are no longer needed.
    pub fn words_read(&self) -> usize {
        self.read
    }

    /// Words of the code and the pack that are unpacked so far.
    pub fn words_written(&self) -> usize {
        self.written
    }

    /// The checksum of the code and the pack, once they are complete.
    pub fn checksum(&self) -> Option<u32> {
        (self.written == self.words).then_some(self.checksum)
    }

    /// Unpacks the next chunk into `pack` if all of it is in `arrived`, the stored form from
    /// [`Self::words_read`] on. Says whether it did.
    pub fn step(&mut self, arrived: &[u32], pack: &mut [u32]) -> Result<bool, Damaged> {
        let end = if self.written < self.code_words { self.code_words } else { self.words };
        let words = (end - self.written).min(CHUNK_WORDS);
        let Some((&bytes, rest)) = arrived.split_first().filter(|_| words > 0) else {
            return Ok(false);
        };
        let (bytes, stored) = (bytes as usize, bytes.div_ceil(4) as usize);
        if stored > words || self.read + 1 + stored > self.stored_words {
            return Err(Damaged);
        }
        let Some(source) = rest.get(..stored) else { return Ok(false) };
        let chunk = pack.get_mut(self.written..self.written + words).ok_or(Damaged)?;
        if bytes == 4 * words {
            chunk.copy_from_slice(source);
        } else {
            let block = &cast_slice(source)[..bytes];
            let length = lz4_flex::block::decompress_into(block, cast_slice_mut(chunk));
            length.ok().filter(|&length| length == 4 * words).ok_or(Damaged)?;
        }
        self.checksum = continue_checksum(self.checksum, chunk.iter().copied());
        self.read += 1 + stored;
        self.written += words;
        Ok(true)
    }
}

/// A scene in the game's catalog: where its pack is stored, and how to check it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    /// Scripts ask for the scene by this.
    pub name: NameHash,
    /// A logical sector of the disc, or a byte offset into the carried packs.
    pub location: u32,
    /// The length of the pack's [stored](self) form.
    pub stored_bytes: u32,
    /// The pack's length once unpacked; a multiple of four.
    pub bytes: u32,
    /// The length of the block of code that is stored before the pack; a multiple of four.
    pub code_bytes: u32,
    /// Of the code and the pack once unpacked.
    pub checksum: u32,
}
