//! MP3 files, and MPEG audio of the other layers.
//!
//! The frames are found here, because `symphonia`'s reader takes the inside of a tag for frames,
//! and stops at the length that the first header states or suggests.

use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::{AudioCodecParameters, well_known as codec};
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, Timestamp};

use super::contents::{Part, Parts, foreign, shorter_than_stated, unknown};
use super::number;
use super::tags::{Tags, id3_length};
use crate::Error;

/// By the index in a header, less one.
const KILOBITS: [[u16; 14]; 5] = [
    [32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448],
    [32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384],
    [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
    [32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256],
    [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
];
const MPEG_1_RATES: [u32; 3] = [44_100, 48_000, 32_000];
/// Frames by which a layer 3 decoder's output lags.
const DECODER_DELAY: usize = 529;
/// Among other bytes, this many headers in a row are taken for sound.
const CONVINCING_HEADERS: usize = 3;
/// How the tags that may follow the frames start.
const TAGS: [&[u8]; 4] = [b"ID3", b"TAG", b"APETAGEX", b"LYRICSBEGIN"];

/// What one decoder can play on through.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Format {
    layer: u8,
    rate: u32,
    is_mono: bool,
}

impl Format {
    fn is_mpeg_1(self) -> bool {
        MPEG_1_RATES.contains(&self.rate)
    }

    /// In each channel of a frame.
    fn samples(self) -> usize {
        match self.layer {
            1 => 384,
            3 if !self.is_mpeg_1() => 576,
            _ => 1152,
        }
    }

    fn parameters(self) -> AudioCodecParameters {
        let codecs = [codec::CODEC_ID_MP1, codec::CODEC_ID_MP2, codec::CODEC_ID_MP3];
        let right = if self.is_mono { Position::empty() } else { Position::FRONT_RIGHT };
        let mut parameters = AudioCodecParameters::new();
        parameters
            .for_codec(codecs[usize::from(self.layer) - 1])
            .with_sample_rate(self.rate)
            .with_channels(Channels::Positioned(Position::FRONT_LEFT | right));
        parameters
    }
}

#[derive(Clone, Copy)]
struct Frame<'f> {
    format: Format,
    bytes: &'f [u8],
}

impl<'f> Frame<'f> {
    /// The one that `bytes` start with, if they hold all of it.
    fn at(bytes: &'f [u8]) -> Option<Self> {
        let &[0xFF, kind @ 0xE0..=0xFF, rates, mode] = bytes.first_chunk()? else { return None };
        let divisor = [Some(4), None, Some(2), Some(1)][usize::from(kind >> 3 & 3)]?;
        let layer = Some(4 - (kind >> 1 & 3)).filter(|&layer| layer < 4)?;
        let rate = MPEG_1_RATES.get(usize::from(rates >> 2 & 3))? / divisor;
        let format = Format { layer, rate, is_mono: mode >> 6 == 3 };
        let table = if format.is_mpeg_1() { layer - 1 } else { 3 + u8::from(layer > 1) };
        let kilobits = KILOBITS[usize::from(table)].get(usize::from(rates >> 4).checked_sub(1)?)?;
        let slot_bytes = if layer == 1 { 4 } else { 1 };
        let slots =
            format.samples() / 8 / slot_bytes * 1000 * usize::from(*kilobits) / rate as usize;
        let padding = usize::from(rates >> 1 & 1);
        Some(Self { format, bytes: bytes.get(..(slots + padding) * slot_bytes)? })
    }

    /// If it holds no sound, but an encoder's summary of the frames after it.
    fn summary(self) -> Option<Summary> {
        let side_bytes = match (self.format.is_mpeg_1(), self.format.is_mono) {
            (true, false) => 32,
            (false, true) => 9,
            _ => 17,
        };
        let after = |at: usize, name: &[u8]| self.bytes.get(4 + at..)?.strip_prefix(name);
        let xing = after(side_bytes, b"Xing").or(after(side_bytes, b"Info"));
        let summary = xing.map(Summary::of_xing).or(after(32, b"VBRI").map(Summary::of_vbri));
        summary.filter(|_| self.format.layer == 3)
    }

    /// It takes no data from the frames before it, as the first that an encoder writes cannot.
    fn stands_alone(self) -> bool {
        let side = &self.bytes[if self.bytes[1] & 1 == 0 { 6 } else { 4 }..];
        side[0] == 0 && (!self.format.is_mpeg_1() || side[1] >> 7 == 0)
    }
}

/// The frames of a file, without the tags and the junk between them.
struct Frames<'f> {
    rest: &'f [u8],
    /// Of the frame that `rest` follows.
    last: Option<Format>,
    tags: Tags,
}

impl<'f> Iterator for Frames<'f> {
    type Item = Frame<'f>;

    fn next(&mut self) -> Option<Frame<'f>> {
        while !self.rest.is_empty() {
            let last = self.last.take();
            let follows = |frame: &Frame| last == Some(frame.format) || starts_sound(self.rest);
            let skipped = if let Some(frame) = Frame::at(self.rest).filter(follows) {
                let after = &self.rest[frame.bytes.len()..];
                // A file that was cut within a frame may have another joined to it.
                let starts_file = |&at: &usize| {
                    id3_length(&self.rest[at..]).is_some() || starts_sound(&self.rest[at..])
                };
                let is_whole = Frame::at(after).is_some() || ends_sound(after);
                match (1..frame.bytes.len()).take_while(|_| !is_whole).find(starts_file) {
                    Some(cut) => cut,
                    None => {
                        (self.rest, self.last) = (after, Some(frame.format));
                        return Some(frame);
                    }
                }
            } else if let Some(length) = id3_length(self.rest) {
                self.tags.add_id3(&self.rest[..length]);
                length
            } else {
                1 + memchr::memchr2(0xFF, b'I', &self.rest[1..]).unwrap_or(self.rest.len() - 1)
            };
            self.rest = &self.rest[skipped..];
        }
        None
    }
}

fn starts_sound(mut bytes: &[u8]) -> bool {
    let Some(first @ Frame { format, .. }) = Frame::at(bytes) else { return false };
    if first.summary().is_some() {
        return true;
    }
    for _ in 0..CONVINCING_HEADERS {
        match Frame::at(bytes) {
            Some(frame) if frame.format == format => bytes = &bytes[frame.bytes.len()..],
            _ => return ends_sound(bytes),
        }
    }
    true
}

fn ends_sound(bytes: &[u8]) -> bool {
    bytes.is_empty() || TAGS.iter().any(|tag| bytes.starts_with(tag))
}

/// What a summary frame states.
#[derive(Default)]
struct Summary {
    /// Frames of sound, with the decoder's own delay.
    delay: usize,
    padding: usize,
    /// The MPEG frames that follow.
    count: Option<usize>,
}

impl Summary {
    fn of_xing(fields: &[u8]) -> Self {
        /// Of the count, the length, the seek table and the quality, each of which has a flag.
        const OPTIONAL_BYTES: [usize; 4] = [4, 4, 100, 4];
        /// In what LAME adds, which starts with the encoder's name.
        const TRIM_AT: usize = 21;
        let flags = number(fields, 0, 4).unwrap_or(0);
        let present = OPTIONAL_BYTES.iter().enumerate().filter(|it| flags >> it.0 & 1 != 0);
        let lame = fields.get(4 + present.map(|it| it.1).sum::<usize>()..).unwrap_or_default();
        let has_trim = [b"LAME", b"Lavf", b"Lavc", b"L3.9"].iter().any(|it| lame.starts_with(*it));
        let trim = number(lame, TRIM_AT, 3).filter(|_| has_trim);
        Self {
            delay: trim.map_or(0, |it| (it >> 12) + DECODER_DELAY),
            padding: trim.map_or(0, |it| (it & 0xFFF).saturating_sub(DECODER_DELAY)),
            count: number(fields, 4, 4).filter(|&count| flags & 1 != 0 && count > 0),
        }
    }

    fn of_vbri(fields: &[u8]) -> Self {
        const COUNT_AT: usize = 10;
        Self { count: number(fields, COUNT_AT, 4).filter(|&count| count > 0), ..Self::default() }
    }
}

/// `tags` are those that stand before the file.
pub(super) fn parts(file: &[u8], tags: Tags) -> Result<Parts<'_>, Error> {
    let mut found = Frames { rest: file, last: None, tags };
    let frames: Vec<_> = found.by_ref().collect();
    // Other bytes now and then look like a few frames.
    let is_sound = frames.iter().map(|it| it.bytes.len()).sum::<usize>() > file.len() / 8
        || frames.len() > 4 * CONVINCING_HEADERS
        || Frame::at(file).is_some() && !frames.is_empty();
    if !is_sound {
        let has_free_rate = matches!(file, [0xFF, 0xE2..=0xFF, 0..0x0C, ..]);
        return Err(if has_free_rate { foreign("MP3 with a free bit rate") } else { unknown() });
    }
    let (mut tags, mut done) = (found.tags, 0);
    Ok(Box::new(std::iter::from_fn(move || {
        let mut rest = frames.get(done..).filter(|rest| !rest.is_empty())?;
        let part = part(&mut rest, std::mem::take(&mut tags));
        done = frames.len() - rest.len();
        Some(Ok(part))
    })))
}

/// Takes the frames of one run of an encoder off the start of `rest`.
fn part<'f>(rest: &mut &[Frame<'f>], tags: Tags) -> Part<'f> {
    let (format, summary) = (rest[0].format, rest[0].summary());
    *rest = &rest[summary.is_some().into()..];
    let summary = summary.unwrap_or_default();
    let belongs = |&(index, frame): &(usize, &Frame)| {
        // Any other frame there shows that the count is wrong.
        let starts_next = summary.count == Some(index) && frame.stands_alone();
        frame.format == format && frame.summary().is_none() && !starts_next
    };
    let count = rest.iter().enumerate().take_while(belongs).count();
    let frames = rest[..count].to_vec();
    *rest = &rest[count..];

    let samples = format.samples();
    let packet = move |frame: Frame| {
        Ok(Packet::new(0, Timestamp::ZERO, Duration::new(samples as u64), frame.bytes))
    };
    let mut part = Part::new(format.parameters(), Box::new(frames.into_iter().map(packet)));
    let missing = summary.count.map_or(0, |stated| stated.saturating_sub(count));
    // Some encoders count the summary itself.
    if missing > 1 {
        part.description.left_out.push(shorter_than_stated(missing * samples, format.rate));
    }
    let all = count * samples;
    let (delay, most) = match tags.itunes_frames() {
        // A tag outlives the encoding that it describes when a file is converted.
        Some([delay, frames])
            if summary.delay == 0 && delay < samples * 4 && all.abs_diff(frames) < samples * 8 =>
        {
            (delay + DECODER_DELAY, frames)
        }
        _ if summary.count.is_some_and(|stated| stated.abs_diff(count) <= 1)
            && all > summary.delay + summary.padding =>
        {
            (summary.delay, all - summary.delay - summary.padding)
        }
        _ => (summary.delay, all),
    };
    part.description.tags = tags;
    Part { delay, frames: Some(most.min(all.saturating_sub(delay))), survives_damage: true, ..part }
}
