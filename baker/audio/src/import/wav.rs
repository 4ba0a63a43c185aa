//! WAV files.
//!
//! `symphonia` decodes the samples. The chunks are found here, because neither its reader nor
//! `hound` takes RF64, a loop, 20 bits in 24, or an odd chunk that its writer did not pad.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::{AudioCodecId, AudioCodecParameters, well_known as codec};
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, Timestamp};

use super::contents::{Description, Part, Parts, cut_short, foreign};
use super::tags::Tags;
use super::{markers, mpeg, word};
use crate::{Error, Extent, Speakers};

const PCM: u16 = 1;
const MS_ADPCM: u16 = 2;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const IMA_ADPCM: u16 = 0x11;
const MPEG: u16 = 0x50;
const MP3: u16 = 0x55;
const EXTENSIBLE: u16 = 0xFFFE;

// In the `fmt ` chunk.
const CHANNELS_AT: usize = 2;
const RATE_AT: usize = 4;
const BLOCK_BYTES_AT: usize = 12;
const BITS_AT: usize = 14;
const PLAIN_FORMAT_BYTES: usize = 16;
const VALID_BITS_AT: usize = 18;
const SPEAKERS_AT: usize = 20;
const SUBFORMAT_AT: usize = 24;

/// Of a chunk other than the samples, no more than this is read. A tag may hold a picture.
const MOST_CHUNK_BYTES: u64 = 16 << 20;
/// Uncompressed samples are decoded about this many bytes at a time.
const PACKET_BYTES: usize = 1 << 16;
/// A writer that counts its header as samples states up to this many bytes too many.
const MISCOUNTED_BYTES: u64 = 80;
/// Fewer bytes than this outside any chunk are padding or a tag.
const NOTABLE_BYTES: u64 = 1024;

pub(super) fn recognises(file: &[u8]) -> bool {
    [b"RIFF", b"RF64", b"BW64"].iter().any(|it| file.starts_with(*it))
        && file.get(8..12) == Some(b"WAVE")
}

/// `None` if the header does not tell.
pub(super) fn measure(file: impl Read + Seek) -> Result<Option<Extent>, Error> {
    let header = Header::read(io::BufReader::new(file))?;
    if header.holds_mpeg() {
        return Ok(None);
    }
    header.codec()?;
    let extent = header.extent();
    let looped = header.describe(Tags::default()).find_loop(extent.rate, extent.frames);
    Ok(Some(looped.map_or(extent.clone(), |it| it.measure(extent))))
}

/// `tags` are those that stand before the file.
pub(super) fn parts(file: &[u8], tags: Tags) -> Result<Parts<'_>, Error> {
    let header = Header::read(Cursor::new(file))?;
    let (data, description) = (&file[header.data.clone()], header.describe(tags));
    if header.holds_mpeg() {
        let mut parts = mpeg::parts(data, Tags::default())?;
        let first = parts.next().map(|part| part.map(|part| Part { description, ..part }));
        return Ok(Box::new(first.into_iter().chain(parts)));
    }
    let part = Part { description, frames: Some(header.extent().frames), ..header.part(data)? };
    Ok(Box::new(std::iter::once(Ok(part))))
}

/// All that a file says besides its samples.
struct Header {
    /// The first chunk of each name that is of use. A `LIST` goes by the name of its kind.
    chunks: HashMap<[u8; 4], Vec<u8>>,
    /// Blocks, each of one frame unless it is compressed.
    data: Range<usize>,
    /// How many bytes after the last chunk may be sound.
    stray_bytes: u64,
}

impl Header {
    fn read(mut file: impl Read + Seek) -> Result<Self, Error> {
        let length = file.seek(SeekFrom::End(0))?;
        let mut read = |at: u64, count: u64| {
            let mut bytes = Vec::new();
            file.seek(SeekFrom::Start(at))?;
            file.by_ref().take(count).read_to_end(&mut bytes).map(|_| bytes)
        };
        let is_whole = word(&read(0, 8)?, 4).is_some_and(|size| u64::from(size) + 8 == length);
        let mut header = Self { chunks: HashMap::new(), data: 0..0, stray_bytes: 0 };
        let (mut data, mut at) = (None, 12);
        while let Some((id, stated)) = chunk_header(&read(at, 8)?) {
            // Before the samples, a chunk with an odd name is stepped over like any other.
            if id == [0; 4] || data.is_some() && !is_name(id) {
                break;
            }
            let (body, room) = (at + 8, length - at - 8);
            let size = match (&id, stated) {
                // RF64 has the length elsewhere, and a writer to a pipe never learns it.
                (b"data", 0x7FFF_0000..) => {
                    word(header.chunk(b"ds64"), 8).filter(|&it| it > 0).map_or(room, u64::from)
                }
                // Nor does a recorder that is cut off.
                (b"data", 0)
                    if chunk_header(&read(body, 8)?)
                        .is_none_or(|it| !is_name(it.0) || it.1 > room) =>
                {
                    room
                }
                _ => stated,
            };
            match &id {
                b"data" if size > room + MISCOUNTED_BYTES && !is_whole => return Err(cut_short()),
                b"data" => data = data.or(Some(body as usize..(body + size.min(room)) as usize)),
                // Another file was joined to this one.
                b"RIFF" => break,
                _ if size > room => break,
                b"fmt " | b"ds64" | b"fact" | b"smpl" | b"cue " | b"id3 " | b"ID3 " | b"LIST" => {
                    let mut name = id.map(|letter| letter.to_ascii_lowercase());
                    if &id == b"LIST" && read(body, 4)? == b"adtl" {
                        name = *b"adtl";
                    }
                    if let Entry::Vacant(entry) = header.chunks.entry(name) {
                        entry.insert(read(body, size.min(MOST_CHUNK_BYTES))?);
                    }
                }
                _ => {}
            }
            // Not every writer pads a chunk of odd length.
            at = body + size;
            if size % 2 == 1 && !read(at, 1)?.first().is_none_or(u8::is_ascii_alphabetic) {
                at += 1;
            }
        }
        // A recorder that reserves its room leaves zeros after the last chunk.
        let stray = read(at, NOTABLE_BYTES)?;
        let is_tag = [&b"ID3"[..], b"APETAGEX", b"LIST"].iter().any(|it| stray.starts_with(it));
        if stray.len() as u64 == NOTABLE_BYTES && !is_tag && stray.iter().any(|&byte| byte != 0) {
            header.stray_bytes = length - at;
        }
        if header.chunk(b"fmt ").len() < PLAIN_FORMAT_BYTES {
            return Err(Error::damaged("it does not state its format"));
        }
        header.data = data.ok_or_else(|| Error::damaged("it has no data chunk"))?;
        let lacks_blocks = header.block_bytes() == 0 && !header.holds_mpeg();
        if header.half(CHANNELS_AT) == 0 || header.rate() == 0 || lacks_blocks {
            return Err(Error::damaged("its rate, channel count or frame size is 0"));
        }
        Ok(header)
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

    fn holds_mpeg(&self) -> bool {
        matches!(self.format_tag(), MPEG | MP3)
    }

    /// Players work it out for plain samples, so a writer's mistake there goes unnoticed.
    fn block_bytes(&self) -> usize {
        let [stated, channels, bits] =
            [BLOCK_BYTES_AT, CHANNELS_AT, BITS_AT].map(|at| usize::from(self.half(at)));
        let least = channels * bits.div_ceil(8);
        let is_plain = matches!(self.format_tag(), PCM | FLOAT | A_LAW | MU_LAW);
        if is_plain && (stated < least || !stated.is_multiple_of(channels)) {
            least
        } else {
            stated
        }
    }

    fn codec(&self) -> Result<AudioCodecId, Error> {
        // Spare bits are the low ones, so a sample can be read at its container's width.
        let width = self.block_bytes() / usize::from(self.half(CHANNELS_AT));
        Ok(match (self.format_tag(), width) {
            (MS_ADPCM, _) if self.half(BITS_AT) == 4 => codec::CODEC_ID_ADPCM_MS,
            (IMA_ADPCM, _) if self.half(BITS_AT) == 4 => codec::CODEC_ID_ADPCM_IMA_WAV,
            (PCM, 1) => codec::CODEC_ID_PCM_U8,
            (PCM, 2) => codec::CODEC_ID_PCM_S16LE,
            (PCM, 3) => codec::CODEC_ID_PCM_S24LE,
            (PCM, 4) => codec::CODEC_ID_PCM_S32LE,
            (FLOAT, 4) => codec::CODEC_ID_PCM_F32LE,
            (FLOAT, 8) => codec::CODEC_ID_PCM_F64LE,
            (A_LAW, 1) => codec::CODEC_ID_PCM_ALAW,
            (MU_LAW, 1) => codec::CODEC_ID_PCM_MULAW,
            (tag, _) => {
                let bits = self.half(BITS_AT);
                return Err(foreign(&format!("WAV encoding {tag:#06x} with {bits} bits a sample")));
            }
        })
    }

    fn block_frames(&self) -> usize {
        self.frames_in(self.block_bytes()).max(1)
    }

    /// In a block, or in the start of one. Each channel of an ADPCM block has a preamble with its
    /// first frames, then two to a byte.
    fn frames_in(&self, bytes: usize) -> usize {
        let (preamble_bytes, first_frames) = match self.format_tag() {
            MS_ADPCM => (7, 2),
            IMA_ADPCM => (4, 1),
            _ => return bytes / self.block_bytes(),
        };
        let channels = usize::from(self.half(CHANNELS_AT));
        bytes
            .checked_sub(preamble_bytes * channels)
            .map_or(0, |it| 2 * it / channels + first_frames)
    }

    fn part<'f>(&self, data: &'f [u8]) -> Result<Part<'f>, Error> {
        let (block_bytes, block_frames) = (self.block_bytes(), self.block_frames());
        let packet_blocks = if block_frames == 1 { PACKET_BYTES.div_ceil(block_bytes) } else { 1 };
        let mut parameters = AudioCodecParameters::new();
        parameters
            .for_codec(self.codec()?)
            .with_sample_rate(self.rate())
            .with_channels(Channels::Discrete(self.half(CHANNELS_AT)))
            .with_frames_per_block(block_frames as u64)
            .with_max_frames_per_packet((packet_blocks * block_frames) as u64);
        let spare = data.len() % block_bytes;
        let blocks = if self.frames_in(spare) > 0 { data } else { &data[..data.len() - spare] };
        // ALSA's recorder keeps 24 bits at the low end of four bytes, where the format has zeros.
        let valid_bits =
            self.half(if self.half(0) == EXTENSIBLE { VALID_BITS_AT } else { BITS_AT });
        let words = || blocks.as_chunks::<4>().0.iter();
        let is_low = (self.codec()?, valid_bits) == (codec::CODEC_ID_PCM_S32LE, 24)
            && words().all(|it| matches!(it[3], 0 | 0xFF))
            && words().any(|it| it[0] != 0);
        let packets = blocks.chunks(packet_blocks * block_bytes).map(move |bytes| {
            let mut bytes = bytes.to_vec();
            // Some encoders do not fill up their last block.
            bytes.resize(bytes.len().next_multiple_of(block_bytes), 0);
            let frames = Duration::new((bytes.len() / block_bytes * block_frames) as u64);
            if is_low {
                bytes
                    .as_chunks_mut()
                    .0
                    .iter_mut()
                    .for_each(|it| *it = (u32::from_le_bytes(*it) << 8).to_le_bytes());
            }
            Ok(Packet::new(0, Timestamp::ZERO, frames, bytes))
        });
        Ok(Part::new(parameters, Box::new(packets)))
    }

    /// Without its loop.
    fn extent(&self) -> Extent {
        let blocks = self.data.len() / self.block_bytes();
        let frames = match self.block_frames() {
            1 => blocks,
            block_frames => {
                let last = self.frames_in(self.data.len() % self.block_bytes());
                self.without_filling(blocks * block_frames + last)
            }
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

    fn describe(&self, mut tags: Tags) -> Description {
        let mut left_out = Vec::new();
        if self.stray_bytes > 0 {
            let message = format!(
                "{} bytes after the length that the header gives are left out",
                self.stray_bytes
            );
            left_out.push(Error::new(message, "export the sound again if its end is missing"));
        }
        tags.add_id3(self.chunk(b"id3 "));
        let sampler_loop = markers::sampler_loop(self.chunk(b"smpl"), &mut left_out);
        let frames = if self.holds_mpeg() { usize::MAX } else { self.extent().frames };
        let is_marked =
            sampler_loop.is_some() || tags.find_loop(self.rate(), &mut Vec::new()).is_some();
        let cues = if is_marked { &[] } else { self.chunk(b"cue ") };
        let marker_loop = markers::cue_loop(cues, self.chunk(b"adtl"), frames, &mut left_out);
        let mask = word(self.chunk(b"fmt "), SPEAKERS_AT).filter(|_| self.half(0) == EXTENSIBLE);
        Description {
            tags,
            looped: sampler_loop.or(marker_loop),
            speakers: mask.map(Speakers),
            left_out,
        }
    }
}

/// Its name and its stated size.
fn chunk_header(bytes: &[u8]) -> Option<([u8; 4], u64)> {
    Some((*bytes.first_chunk()?, word(bytes, 4)?.into()))
}

fn is_name(id: [u8; 4]) -> bool {
    id[0].is_ascii_graphic() && id.iter().all(|it| matches!(it, 0 | b' '..=b'~'))
}

fn half(bytes: &[u8], at: usize) -> Option<u16> {
    bytes.get(at..)?.first_chunk().copied().map(u16::from_le_bytes)
}
