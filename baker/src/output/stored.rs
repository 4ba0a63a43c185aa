//! Compresses packs as `greybox_pack::stored` describes.

use bytemuck::{cast_slice, pod_collect_to_vec};
use greybox_pack::stored::{CHUNK_WORDS, MAGIC, Unpacker};
use lz4::block::CompressionMode;

/// No pack is larger than the console's RAM.
const MOST_BYTES: usize = 2 << 20;

/// LZ4's levels. Machine code has so many short matches that a long search is slow and gains little.
pub(super) const PACK_EFFORT: i32 = 6;
pub(super) const CODE_EFFORT: i32 = 2;

/// The stored form of a scene's `code` and `pack`, each as [`compress`] gave it.
pub(super) fn store(code: &Compressed, pack: &Compressed) -> Vec<u8> {
    let header = [MAGIC, code.bytes.to_le_bytes(), pack.bytes.to_le_bytes()];
    [header.as_flattened(), &code.chunks, &pack.chunks].concat()
}

#[derive(Clone, Default)]
pub(super) struct Compressed {
    /// Before compression.
    bytes: u32,
    chunks: Vec<u8>,
}

pub(super) fn compress(whole: &[u8], effort: i32) -> Compressed {
    let mut stored = Vec::new();
    for chunk in whole.chunks(4 * CHUNK_WORDS) {
        let block =
            lz4::block::compress(chunk, Some(CompressionMode::HIGHCOMPRESSION(effort)), false)
                .unwrap_or_else(|_| chunk.into());
        let bytes = if block.len() < chunk.len() { &block } else { chunk };
        stored.extend((bytes.len() as u32).to_le_bytes());
        stored.extend(bytes);
        stored.resize(stored.len().next_multiple_of(4), 0);
    }
    Compressed { bytes: whole.len() as u32, chunks: stored }
}

/// The pack in a `.PAK` file, if that is whole.
pub fn unpack(stored: &[u8]) -> Option<Vec<u8>> {
    let words: Vec<u32> = stored.starts_with(&MAGIC).then(|| pod_collect_to_vec(stored))?;
    let length = |at: usize| Some(*words.get(at)? as usize / 4).filter(|&it| it <= MOST_BYTES / 4);
    let (code_words, pack_words) = (length(1)?, length(2)?);
    let mut whole = vec![0; code_words + pack_words];
    let mut unpacker = Unpacker::new(words.len(), code_words, pack_words);
    while unpacker.step(&words[unpacker.words_read()..], &mut whole).ok()? {}
    unpacker.checksum().map(|_| cast_slice(&whole[code_words..]).to_vec())
}
