//! WAV files.
//!
//! The decoders get a tidy copy of the format and the samples alone, because each of them refuses
//! or misreads some of what editors write: odd chunks, 20 bits in 24, a length left open.

use std::ops::Range;

use hound::{SampleFormat, WavReader};

use super::compressed;
use crate::{Error, Sound};

const PCM: u16 = 1;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const EXTENSIBLE: u16 = 0xFFFE;

// In the `fmt ` chunk.
const CHANNELS_AT: usize = 2;
const RATE_AT: usize = 4;
const BYTE_RATE_AT: usize = 8;
const FRAME_BYTES_AT: usize = 12;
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

pub fn recognises(file: &[u8]) -> bool {
    (file.starts_with(b"RIFF") || file.starts_with(b"RF64")) && file.get(8..12) == Some(b"WAVE")
}

pub fn read(file: &[u8]) -> Result<Sound, Error> {
    let chunks = chunks(file)?;
    let find = |id: &[u8]| chunks.iter().find(|chunk| chunk.0 == id).map(|chunk| chunk.1);
    let format = find(b"fmt ").filter(|format| format.len() >= PLAIN_FORMAT_BYTES);
    let format = format.ok_or_else(|| Error::damaged("it does not state its format"))?;
    let data = find(b"data").ok_or_else(|| Error::damaged("it has no data chunk"))?;
    let half = |at| half(format, at).unwrap_or(0);
    let codec = if half(0) == EXTENSIBLE { half(SUBFORMAT_AT) } else { half(0) };
    let (channels, frame_bytes) = (half(CHANNELS_AT), half(FRAME_BYTES_AT));
    let rate = word(format, RATE_AT).unwrap_or(0);
    if channels == 0 || frame_bytes < channels || rate == 0 {
        return Err(Error::damaged("its rate, channel count or frame size is 0"));
    }
    let data = &data[..data.len() - data.len() % usize::from(frame_bytes)];

    let mut sound = if matches!(codec, PCM | FLOAT | A_LAW | MU_LAW) {
        // Spare bits are the low ones, so a sample can be read at its container's width.
        let bits = (frame_bytes / channels).saturating_mul(8);
        if bits < half(BITS_AT) || frame_bytes % channels != 0 {
            return Err(Error::damaged("its frame size does not suit its samples"));
        }
        // Read as one channel, any number of them will do.
        let samples = uncompressed(codec, bits, data)?;
        Sound::from_interleaved(rate, channels.into(), &samples)
    } else {
        let mut sound = compressed::read(&tidy(format, data))?;
        // The last block is filled up, and only this chunk tells the real length.
        let stated = find(b"fact").and_then(|fact| word(fact, 0)).unwrap_or(0) as usize;
        if stated > 0 && stated + 2 * usize::from(frame_bytes) > sound.frames() {
            sound.channels.iter_mut().for_each(|channel| channel.truncate(stated));
        }
        sound
    };
    if let Some(sampler) = find(b"smpl") {
        sound.looped = first_loop(sampler, &mut sound)?;
    }
    Ok(sound)
}

fn uncompressed(codec: u16, bits: u16, data: &[u8]) -> Result<Vec<f32>, Error> {
    const ANY_RATE: u32 = 8000;
    let mut format = [0; PLAIN_FORMAT_BYTES + 2];
    let mut put = |at: usize, bytes: &[u8]| format[at..][..bytes.len()].copy_from_slice(bytes);
    put(0, &codec.to_le_bytes());
    put(CHANNELS_AT, &1_u16.to_le_bytes());
    put(RATE_AT, &ANY_RATE.to_le_bytes());
    put(BYTE_RATE_AT, &(ANY_RATE * u32::from(bits / 8)).to_le_bytes());
    put(FRAME_BYTES_AT, &(bits / 8).to_le_bytes());
    put(BITS_AT, &bits.to_le_bytes());
    if !matches!((codec, bits), (PCM, ..=32) | (FLOAT, 32)) {
        return Ok(compressed::read(&tidy(&format, data))?.channels.remove(0));
    }
    let file = tidy(&format[..PLAIN_FORMAT_BYTES], data);
    let reader = WavReader::new(file.as_slice()).map_err(Error::damaged)?;
    let full_scale = 2_f32.powi(i32::from(bits) - 1);
    let samples: Result<_, _> = match reader.spec().sample_format {
        SampleFormat::Float => reader.into_samples().collect(),
        SampleFormat::Int => {
            reader.into_samples().map(|it| it.map(|it: i32| it as f32 / full_scale)).collect()
        }
    };
    samples.map_err(Error::damaged)
}

/// The SPU loops only forwards, so a loop of another kind is written out.
fn first_loop(sampler: &[u8], sound: &mut Sound) -> Result<Option<Range<usize>>, Error> {
    let [count, kind, start, last] =
        [LOOP_COUNT_AT, LOOP_KIND_AT, LOOP_START_AT, LOOP_LAST_AT].map(|at| word(sampler, at));
    let (Some(1..), Some(kind), Some(start), Some(last @ 1..)) = (count, kind, start, last) else {
        return Ok(None);
    };
    // Some editors give the frame after the last.
    let (start, end) = (start as usize, (last as usize + 1).min(sound.frames()));
    if start >= end || last as usize > sound.frames() {
        let frames = sound.frames();
        let message = format!("the loop from {start} to {last} is out of range of {frames} frames");
        return Err(Error::new(message, "set the loop points again, or remove them"));
    }
    if !matches!(kind, BACK_AND_FORTH | BACKWARDS) {
        return Ok(Some(start..end));
    }
    for channel in &mut sound.channels {
        let reversed: Vec<_> = channel[start..end].iter().rev().copied().collect();
        channel.splice(end..end, reversed);
    }
    Ok(Some(if kind == BACKWARDS { end } else { start }..2 * end - start))
}

/// A chunk's name and contents.
type Chunk<'a> = (&'a [u8], &'a [u8]);

fn chunks(file: &[u8]) -> Result<Vec<Chunk<'_>>, Error> {
    let (mut chunks, mut rest) = (Vec::<Chunk>::new(), &file[12..]);
    while let Some(size) = word(rest, 4) {
        let (id, body) = (&rest[..4], &rest[8..]);
        let size = match (id, size) {
            // RF64 has the length elsewhere, and a writer to a pipe never learns it.
            (b"data", 0x7FFF_0000..) => {
                let sizes = chunks.iter().find(|chunk| chunk.0 == b"ds64");
                sizes.and_then(|chunk| word(chunk.1, 8)).map_or(body.len(), |it| it as usize)
            }
            _ => size as usize,
        };
        match body.get(..size) {
            Some(contents) => chunks.push((id, contents)),
            None if id == b"data" => return Err(Error::damaged("the file is cut short")),
            None => break,
        }
        // Not every writer pads a chunk of odd length.
        let padding = size % 2 == 1 && !body.get(size).is_none_or(u8::is_ascii_alphabetic);
        rest = &body[size + usize::from(padding)..];
    }
    Ok(chunks)
}

fn tidy(format: &[u8], data: &[u8]) -> Vec<u8> {
    let chunk = |id: &[u8], body: &[u8]| {
        [id, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
    };
    chunk(b"RIFF", &[b"WAVE", &chunk(b"fmt ", format)[..], &chunk(b"data", data)].concat())
}

fn half(bytes: &[u8], at: usize) -> Option<u16> {
    bytes.get(at..)?.first_chunk().copied().map(u16::from_le_bytes)
}

fn word(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().copied().map(u32::from_le_bytes)
}
