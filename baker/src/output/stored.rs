//! Compresses packs as `greybox_pack::stored` describes.

use bytemuck::{cast_slice, pod_collect_to_vec};
use greybox_pack::stored::{CHUNK_WORDS, HEADER_WORDS, MAGIC, Unpacker};
use lz4::block::CompressionMode;

/// No pack is larger than the console's RAM.
const MOST_BYTES: usize = 2 << 20;

const EFFORT: CompressionMode = CompressionMode::HIGHCOMPRESSION(6);

pub fn store(pack: &[u8]) -> Vec<u8> {
    let mut stored = [MAGIC, (pack.len() as u32).to_le_bytes()].concat();
    for chunk in pack.chunks(4 * CHUNK_WORDS) {
        let block =
            lz4::block::compress(chunk, Some(EFFORT), false).unwrap_or_else(|_| chunk.into());
        let bytes = if block.len() < chunk.len() { &block } else { chunk };
        stored.extend((bytes.len() as u32).to_le_bytes());
        stored.extend(bytes);
        stored.resize(stored.len().next_multiple_of(4), 0);
    }
    stored
}

/// The pack in a `.PAK` file, if that is whole.
pub fn unpack(stored: &[u8]) -> Option<Vec<u8>> {
    let words: Vec<u32> = stored.starts_with(&MAGIC).then(|| pod_collect_to_vec(stored))?;
    let bytes = Some(*words.get(HEADER_WORDS - 1)? as usize).filter(|&it| it <= MOST_BYTES)?;
    let mut pack = vec![0; bytes / 4];
    let mut unpacker = Unpacker::new(words.len(), pack.len());
    while unpacker.step(&words[unpacker.words_read()..], &mut pack).ok()? {}
    unpacker.checksum().map(|_| cast_slice(&pack).to_vec())
}
