//! FLAC files.
//!
//! `symphonia` refuses a file for a flaw in any of its metadata blocks, and loses the last frame if
//! a tag follows it. So it is given only the stream's own header and its frames.

use std::io::Read;

use memchr::memmem;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::errors::Error as Failure;
use symphonia::core::formats::FormatReader;
use symphonia::core::io::{BufReader, MediaSourceStream, ReadOnlySource};
use symphonia::core::meta::MetadataBuilder;
use symphonia::core::packet::Packet;
use symphonia::default::formats::FlacReader;
use symphonia::default::meta::embedded::flac::{FLAC_METADATA_INFO, read_flac_comment_block};

use super::contents::{
    Description, Packets, Part, Parts, cut_short, explain, foreign, packets, unknown,
};
use super::tags::{Tags, id3_length};
use super::{markers, number, word};
use crate::Error;

pub(super) const MAGIC: &[u8] = b"fLaC";

const STREAM_INFO: u8 = 0;
const APPLICATION: u8 = 2;
const COMMENTS: u8 = 4;
const LAST_BLOCK: u8 = 0x80;
const STREAM_INFO_BYTES: u8 = 34;

/// `tags` are those that stand before the file.
pub(super) fn parts(file: &[u8], mut tags: Tags) -> Parts<'_> {
    let mut rest = file;
    Box::new(std::iter::from_fn(move || {
        (!rest.is_empty()).then(|| part(&mut rest, std::mem::take(&mut tags)))
    }))
}

/// Takes one stream off the start of `rest`.
fn part<'f>(rest: &mut &'f [u8], tags: Tags) -> Result<Part<'f>, Error> {
    let mut description = Description { tags, ..Description::default() };
    let (mut stream_info, mut body) = (None, &rest[MAGIC.len()..]);
    loop {
        let (&[kind, high, middle, low], after) = body.split_first_chunk().ok_or_else(cut_short)?;
        let length = u32::from_be_bytes([0, high, middle, low]) as usize;
        let block = after.get(..length).ok_or_else(cut_short)?;
        body = &after[length..];
        match kind & !LAST_BLOCK {
            STREAM_INFO => stream_info = stream_info.or(block.get(..STREAM_INFO_BYTES.into())),
            COMMENTS => {
                let mut comments = MetadataBuilder::new(FLAC_METADATA_INFO);
                // Those before a flaw still count.
                _ = read_flac_comment_block(&mut BufReader::new(block), &mut comments);
                description.tags.add(&comments.build());
            }
            // The encoder can keep the chunks of the WAV file that it was given.
            APPLICATION if block.starts_with(b"riffsmpl") => {
                let chunk = block.get(12..).unwrap_or_default();
                description.looped = markers::sampler_loop(chunk, &mut description.left_out);
            }
            _ => {}
        }
        if kind & LAST_BLOCK != 0 {
            break;
        }
    }
    let stream_info = stream_info.ok_or_else(|| Error::damaged("it does not state its format"))?;
    let starts_stream = |&at: &usize| {
        matches!(body[at + MAGIC.len()..], [STREAM_INFO | LAST_BLOCK, 0, 0, STREAM_INFO_BYTES, ..])
    };
    let end = memmem::find_iter(body, MAGIC).find(starts_stream).unwrap_or(body.len());
    *rest = &body[end..];

    let start = MAGIC.chain(&[LAST_BLOCK | STREAM_INFO, 0, 0, STREAM_INFO_BYTES][..]);
    let frames = without_tags(&body[..end]);
    let bare = start.chain(stream_info).chain(frames);
    let stream = MediaSourceStream::new(Box::new(ReadOnlySource::new(bare)), Default::default());
    let reader =
        FlacReader::try_new(stream, Default::default()).map_err(|failure| match failure {
            Failure::IoError(_) => strays_from_header(),
            other => explain(other),
        })?;
    let track = reader.tracks().first().ok_or_else(unknown)?.clone();
    let parameters = track.codec_params.as_ref().and_then(|it| it.audio()).ok_or_else(unknown)?;
    let stated = track.num_frames.map(|it| it as usize);
    let packets = checked(packets(reader, track.id), parameters, frames.len(), stated);
    let part = Part::new(parameters.clone(), packets);
    Ok(Part { frames: stated, is_padded: false, description, ..part })
}

/// The reader steps in silence over the frames that it cannot follow. All is well if it gets
/// through the `bytes` that hold them, or reaches the `stated` length.
fn checked<'f>(
    mut packets: Packets<'f>,
    parameters: &AudioCodecParameters,
    bytes: usize,
    stated: Option<usize>,
) -> Packets<'f> {
    const FIRST_SIDE_ASSIGNMENT: u8 = 0x80;
    const LARGEST_FRAME_AT: usize = 7;
    let is_widest = parameters.bits_per_sample == Some(32);
    let channels = parameters.channels.as_ref().map_or(1, |it| it.count());
    let largest = parameters.extra_data.as_ref().and_then(|it| number(it, LARGEST_FRAME_AT, 3));
    // It is larger than its header allows, and than it would be with no compression at all.
    let is_several = move |packet: &Packet| {
        let plain = 64 + 5 * channels * packet.dur.get() as usize;
        largest.is_some_and(|largest| largest > 0 && packet.data.len() > largest.max(plain))
    };
    let (mut bytes_read, mut frames_read) = (0, 0);
    Box::new(std::iter::from_fn(move || match packets.next() {
        // It takes the frames of another format for the end of the one before them.
        Some(Ok(packet)) if stated.is_none() && is_several(&packet) => {
            Some(Err(strays_from_header()))
        }
        // The difference of the two sides then takes 33 bits.
        Some(Ok(packet)) if is_widest && packet.data[3] >= FIRST_SIDE_ASSIGNMENT => {
            Some(Err(foreign("FLAC with 32 bits a sample in joint stereo")))
        }
        Some(Ok(packet)) => {
            bytes_read += packet.data.len();
            frames_read += packet.dur.get() as usize;
            Some(Ok(packet))
        }
        _ if bytes_read >= bytes || stated.is_some_and(|stated| frames_read >= stated) => None,
        _ => Some(Err(strays_from_header())),
    }))
}

fn strays_from_header() -> Error {
    Error::damaged(
        "it is cut short, or its frames differ from its header in rate, channels or size",
    )
}

/// Without the ID3 and APE tags at its end.
fn without_tags(mut frames: &[u8]) -> &[u8] {
    const ID3V1_BYTES: usize = 128;
    const APE_FOOTER_BYTES: usize = 32;
    const APE_HAS_HEADER: u32 = 1 << 31;
    /// Each takes a search of the whole file. Taggers write one of each kind.
    const MOST_TAGS: usize = 8;
    for _ in 0..MOST_TAGS {
        let last = |count: usize| &frames[frames.len().saturating_sub(count)..];
        let footer = last(APE_FOOTER_BYTES);
        let length = if footer.starts_with(b"APETAGEX") {
            let has_header = word(footer, 20).is_some_and(|flags| flags & APE_HAS_HEADER != 0);
            let size = word(footer, 12).unwrap_or(0) as usize;
            size.max(APE_FOOTER_BYTES) + if has_header { APE_FOOTER_BYTES } else { 0 }
        } else if last(ID3V1_BYTES).starts_with(b"TAG") {
            ID3V1_BYTES
        } else {
            let is_last = |&at: &usize| id3_length(&frames[at..]) == Some(frames.len() - at);
            let Some(start) = memmem::find_iter(frames, b"ID3").find(is_last) else {
                return frames;
            };
            frames.len() - start
        };
        frames = &frames[..frames.len().saturating_sub(length)];
    }
    frames
}
