//! WAV files.
//!
//! `symphonia` decodes the samples. The chunks are found here, because neither its reader nor
//! `hound` takes RF64, a loop, 20 bits in 24, or an odd chunk that its writer did not pad.

use std::collections::HashMap;
use std::io::{BufReader, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::{AudioCodecId, AudioCodecParameters, well_known as codec};
use symphonia::core::packet::PacketRef;
use symphonia::core::units::{Duration, Timestamp};

use super::decoder::{Decoder, guarded, unknown};
use crate::{Error, Extent, Sound};

const PCM: u16 = 1;
const MS_ADPCM: u16 = 2;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const IMA_ADPCM: u16 = 0x11;
const EXTENSIBLE: u16 = 0xFFFE;

// In the `fmt ` chunk.
const CHANNELS_AT: usize = 2;
const RATE_AT: usize = 4;
const BLOCK_BYTES_AT: usize = 12;
const BITS_AT: usize = 14;
const PLAIN_FORMAT_BYTES: usize = 16;
const SUBFORMAT_AT: usize = 24;

// In the `smpl` chunk.
const LOOP_COUNT_AT: usize = 28;
const LOOP_KIND_AT: usize = 40;
const LOOP_START_AT: usize = 44;
const LOOP_LAST_AT: usize = 48;
const BACK_AND_FORTH: u32 = 1;
const BACKWARDS: u32 = 2;

/// Of a chunk other than the samples, no more than this is of use.
const MOST_HEADER_BYTES: u64 = 4096;
/// Uncompressed samples are decoded about this many bytes at a time.
const PACKET_BYTES: usize = 1 << 16;

pub(crate) fn recognises(file: &[u8]) -> bool {
    (file.starts_with(b"RIFF") || file.starts_with(b"RF64")) && file.get(8..12) == Some(b"WAVE")
}

pub(crate) fn measure(file: impl Read + Seek) -> Result<Extent, Error> {
    let header = Header::read(BufReader::new(file))?;
    header.codec()?;
    let mut extent = header.extent();
    if let Some((points, kind)) = header.first_loop(extent.frames)? {
        extent.frames += if is_written_out(kind) { points.len() } else { 0 };
        extent.looped = Some(forward_loop(points, kind));
    }
    Ok(extent)
}

pub(crate) fn read(file: &[u8]) -> Result<Sound, Error> {
    let header = Header::read(Cursor::new(file))?;
    let extent = header.extent();
    extent.check()?;
    let mut sound = guarded(|| header.decode(&file[header.data.clone()]))?;
    sound.channels.iter_mut().for_each(|channel| channel.truncate(extent.frames));
    if let Some((points, kind)) = header.first_loop(sound.frames())? {
        for channel in sound.channels.iter_mut().filter(|_| is_written_out(kind)) {
            let reversed: Vec<_> = channel[points.clone()].iter().rev().copied().collect();
            channel.splice(points.end..points.end, reversed);
        }
        sound.looped = Some(forward_loop(points, kind));
    }
    Ok(sound)
}

/// All that a file says besides its samples.
struct Header {
    /// The start of the first chunk of each name that is of use.
    chunks: HashMap<[u8; 4], Vec<u8>>,
    /// Whole blocks, each of one frame unless it is ADPCM.
    data: Range<usize>,
}

impl Header {
    fn read(mut file: impl Read + Seek) -> Result<Self, Error> {
        let length = file.seek(SeekFrom::End(0))?;
        let mut read = |at: u64, count: u64| {
            let mut bytes = Vec::new();
            file.seek(SeekFrom::Start(at))?;
            file.by_ref().take(count).read_to_end(&mut bytes).map(|_| bytes)
        };
        let (mut header, mut data, mut at) =
            (Self { chunks: HashMap::new(), data: 0..0 }, None, 12);
        while let Ok([a, b, c, d, size @ ..]) = <[u8; 8]>::try_from(read(at, 8)?) {
            let (id, body) = (&[a, b, c, d], at + 8);
            let size = match (id, u32::from_le_bytes(size)) {
                // RF64 has the length elsewhere, and a writer to a pipe never learns it.
                (b"data", 0x7FFF_0000..) => {
                    word(header.chunk(b"ds64"), 8).map_or(length - body, u64::from)
                }
                (_, size) => size.into(),
            };
            match id {
                b"data" if body + size > length => {
                    return Err(Error::damaged("the file is cut short"));
                }
                b"data" => data = data.or(Some(body as usize..(body + size) as usize)),
                // A recorder that reserves its room leaves zeros after the last chunk.
                _ if body + size > length || id == &[0; 4] && size == 0 => break,
                b"fmt " | b"ds64" | b"fact" | b"smpl" if !header.chunks.contains_key(id) => {
                    header.chunks.insert(*id, read(body, size.min(MOST_HEADER_BYTES))?);
                }
                _ => {}
            }
            // Not every writer pads a chunk of odd length.
            at = body + size;
            if size % 2 == 1 && !read(at, 1)?.first().is_none_or(u8::is_ascii_alphabetic) {
                at += 1;
            }
        }
        if header.chunk(b"fmt ").len() < PLAIN_FORMAT_BYTES {
            return Err(Error::damaged("it does not state its format"));
        }
        let data = data.ok_or_else(|| Error::damaged("it has no data chunk"))?;
        let (channels, block_bytes) = (header.half(CHANNELS_AT), header.half(BLOCK_BYTES_AT));
        if channels == 0 || block_bytes < channels || header.rate() == 0 {
            return Err(Error::damaged("its rate, channel count or frame size is 0"));
        }
        Ok(Self { data: data.start..data.end - data.len() % usize::from(block_bytes), ..header })
    }

    /// It is empty if the file has none.
    fn chunk(&self, id: &[u8; 4]) -> &[u8] {
        self.chunks.get(id).map_or(&[], Vec::as_slice)
    }

    /// A field of the format.
    fn half(&self, at: usize) -> u16 {
        half(self.chunk(b"fmt "), at).unwrap_or(0)
    }

    fn rate(&self) -> u32 {
        word(self.chunk(b"fmt "), RATE_AT).unwrap_or(0)
    }

    fn format_tag(&self) -> u16 {
        self.half(if self.half(0) == EXTENSIBLE { SUBFORMAT_AT } else { 0 })
    }

    fn codec(&self) -> Result<AudioCodecId, Error> {
        let (channels, block_bytes) = (self.half(CHANNELS_AT), self.half(BLOCK_BYTES_AT));
        // Spare bits are the low ones, so a sample can be read at its container's width.
        let width = block_bytes / channels;
        let fits = block_bytes % channels == 0 && width >= self.half(BITS_AT).div_ceil(8);
        Ok(match (self.format_tag(), width) {
            (MS_ADPCM, _) if self.half(BITS_AT) == 4 => codec::CODEC_ID_ADPCM_MS,
            (IMA_ADPCM, _) if self.half(BITS_AT) == 4 => codec::CODEC_ID_ADPCM_IMA_WAV,
            (PCM | FLOAT | A_LAW | MU_LAW, _) if !fits => {
                return Err(Error::damaged("its frame size does not suit its samples"));
            }
            (PCM, 1) => codec::CODEC_ID_PCM_U8,
            (PCM, 2) => codec::CODEC_ID_PCM_S16LE,
            (PCM, 3) => codec::CODEC_ID_PCM_S24LE,
            (PCM, 4) => codec::CODEC_ID_PCM_S32LE,
            (FLOAT, 4) => codec::CODEC_ID_PCM_F32LE,
            (FLOAT, 8) => codec::CODEC_ID_PCM_F64LE,
            (A_LAW, 1) => codec::CODEC_ID_PCM_ALAW,
            (MU_LAW, 1) => codec::CODEC_ID_PCM_MULAW,
            _ => return Err(unknown()),
        })
    }

    /// Each channel of an ADPCM block has a preamble with its first frames, then two to a byte.
    fn block_frames(&self) -> usize {
        let (preamble_bytes, first_frames) = match self.format_tag() {
            MS_ADPCM => (7, 2),
            IMA_ADPCM => (4, 1),
            _ => return 1,
        };
        let [bytes, channels] = [BLOCK_BYTES_AT, CHANNELS_AT].map(|at| usize::from(self.half(at)));
        2 * bytes.saturating_sub(preamble_bytes * channels) / channels + first_frames
    }

    fn decode(&self, data: &[u8]) -> Result<Sound, Error> {
        let (block_bytes, block_frames) = (self.half(BLOCK_BYTES_AT).into(), self.block_frames());
        let packet_blocks = if block_frames == 1 { PACKET_BYTES.div_ceil(block_bytes) } else { 1 };
        let mut decoder = Decoder::new(
            AudioCodecParameters::new()
                .for_codec(self.codec()?)
                .with_sample_rate(self.rate())
                .with_channels(Channels::Discrete(self.half(CHANNELS_AT)))
                .with_frames_per_block(block_frames as u64)
                .with_max_frames_per_packet((packet_blocks * block_frames) as u64),
        )?;
        for bytes in data.chunks(packet_blocks * block_bytes) {
            let frames = Duration::new((bytes.len() / block_bytes * block_frames) as u64);
            decoder.add(&PacketRef::new(0, Timestamp::ZERO, frames, bytes))?;
        }
        decoder.finish()
    }

    /// Without its loop.
    fn extent(&self) -> Extent {
        let blocks = self.data.len() / usize::from(self.half(BLOCK_BYTES_AT));
        let frames = match self.block_frames() {
            1 => blocks,
            block_frames => self.without_filling(blocks * block_frames),
        };
        Extent { rate: self.rate(), channels: self.half(CHANNELS_AT).into(), frames, looped: None }
    }

    /// The last compressed block is filled up, and only the `fact` chunk tells the real length.
    fn without_filling(&self, frames: usize) -> usize {
        let stated = word(self.chunk(b"fact"), 0).unwrap_or(0) as usize;
        let is_credible =
            stated > 0 && stated + 2 * usize::from(self.half(BLOCK_BYTES_AT)) > frames;
        if is_credible { stated.min(frames) } else { frames }
    }

    /// Its frames, and its kind.
    fn first_loop(&self, frames: usize) -> Result<Option<(Range<usize>, u32)>, Error> {
        let fields = [LOOP_COUNT_AT, LOOP_KIND_AT, LOOP_START_AT, LOOP_LAST_AT];
        let [Some(1..), Some(kind), Some(start), Some(last @ 1..)] =
            fields.map(|at| word(self.chunk(b"smpl"), at))
        else {
            return Ok(None);
        };
        // Some editors give the frame after the last.
        let (start, end) = (start as usize, (last as usize + 1).min(frames));
        if start >= end || last as usize > frames {
            let message =
                format!("the loop from {start} to {last} is out of range of {frames} frames");
            return Err(Error::new(message, "set the loop points again, or remove them"));
        }
        Ok(Some((start..end, kind)))
    }
}

/// The SPU loops only forwards, so a loop of another kind is followed by its reverse.
fn is_written_out(kind: u32) -> bool {
    matches!(kind, BACK_AND_FORTH | BACKWARDS)
}

/// The frames that repeat once that is done.
fn forward_loop(Range { start, end }: Range<usize>, kind: u32) -> Range<usize> {
    match kind {
        BACK_AND_FORTH => start..2 * end - start,
        BACKWARDS => end..2 * end - start,
        _ => start..end,
    }
}

fn half(bytes: &[u8], at: usize) -> Option<u16> {
    bytes.get(at..)?.first_chunk().copied().map(u16::from_le_bytes)
}

fn word(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().copied().map(u32::from_le_bytes)
}
