//! Sounds for the SPU, and the VAG files that hold them.

use std::ops::Range;

use crate::adpcm::{BLOCK_SAMPLES, Block, Effort, Encoder, History, nibble, pair};
use crate::looping::Fit;
use crate::resample::{self, resample};
use crate::sound::to_pcm;
use crate::{Error, Extent, Sound};

/// A block holds 28 samples, and is what the SPU reads at a time.
pub const BLOCK_BYTES: usize = 16;
/// The SPU's pitch goes no higher.
pub const HIGHEST_RATE: u32 = 176_400;

pub(crate) const MAGIC: &[u8] = b"VAGp";
pub(crate) const HEADER_BYTES: usize = 48;
const VERSION: u32 = 0x20;
const SIZE_AT: usize = 12;
const RATE_AT: usize = 16;
const NAME: Range<usize> = 32..HEADER_BYTES;

/// A fifth of a cent, which is finer than the SPU can be tuned.
const INAUDIBLE: f64 = 1.0 / 8192.0;

const FLAGS_AT: usize = 1;
const END: u8 = 1;
/// With [`END`], jumps to the loop's start where the voice would otherwise fall silent.
const REPEAT: u8 = 2;
const LOOP_START: u8 = 4;

/// What a clip plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// The whole sound, once.
    Once,
    /// Up to the end of the sound's loop, or of the sound if it has none, and round again.
    Looped,
    /// Everything that the sound has: its loop if there is one, and what comes after.
    Complete,
}

/// Mono blocks as the SPU reads them.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// Samples a second. A loop's is within 1% of the rate asked for, and seldom whole.
    pub rate: f64,
    /// Whole blocks, with their loop flags set.
    pub bytes: Vec<u8>,
}

/// How a sound will be laid out in blocks.
struct Plan {
    ratio: f64,
    fit: Option<Fit>,
    blocks: usize,
}

impl Plan {
    fn new(sound: &Extent, rate: u32, form: Form) -> Self {
        let looped = match form {
            Form::Once => None,
            Form::Looped => sound.looped.clone().or(Some(0..sound.frames)),
            Form::Complete => sound.looped.clone(),
        };
        let wanted = f64::from(rate) / f64::from(sound.rate);
        let fit = looped.map(|looped| Fit::new(looped, wanted));
        let ratio = fit.as_ref().map_or(wanted, |fit| fit.ratio);
        let whole = resample::length(sound.frames, ratio).div_ceil(BLOCK_SAMPLES);
        let blocks = match &fit {
            Some(fit) if form == Form::Looped => fit.blocks.end,
            Some(fit) => fit.blocks.end.max(whole),
            None => whole,
        };
        Self { ratio, fit, blocks }
    }
}

impl Clip {
    /// The length of what [`Self::encode`] gives, without the work.
    pub fn bytes_needed(sound: &Extent, rate: u32, form: Form) -> usize {
        Plan::new(sound, rate, form).blocks * BLOCK_BYTES
    }

    /// Mixes down to mono, and resamples to `rate` samples a second.
    pub fn encode(sound: &Sound, rate: u32, form: Form) -> Self {
        let Plan { ratio, fit, blocks } = Plan::new(&sound.extent(), rate, form);
        let mono = sound.mono();
        let mut samples = fit.as_ref().map_or(Vec::new(), |fit| fit.apply(&mono, sound.rate));
        if samples.len() < blocks * BLOCK_SAMPLES {
            samples.extend(&resample(&mono, ratio)[samples.len()..]);
        }
        let pcm = to_pcm(&[samples]).remove(0);

        let mut encoder = Encoder::new(Effort::Clip);
        let looped = fit.map(|fit| fit.blocks);
        let encoded = match &looped {
            Some(looped) => {
                let (start, end) = (looped.start * BLOCK_SAMPLES, looped.end * BLOCK_SAMPLES);
                let lead_in = encoder.encode(&pcm[..start]);
                let round = encoder.encode_loop(&pcm[start..end]);
                [lead_in, round, encoder.encode(&pcm[end..])].concat()
            }
            None => encoder.encode(&pcm),
        };
        let flags = |index: usize| {
            let last = if index + 1 == blocks { END } else { 0 };
            let Some(looped) = looped.as_ref().filter(|it| it.contains(&index)) else {
                return last;
            };
            let start = if index == looped.start { LOOP_START } else { 0 };
            REPEAT | start | if index + 1 == looped.end { END } else { 0 }
        };
        let mut bytes = Vec::with_capacity(blocks * BLOCK_BYTES);
        for (index, block) in encoded.iter().enumerate() {
            bytes.extend([block.header(), flags(index)]);
            bytes.extend(block.codes.chunks(2).map(|codes| pair(codes[0], codes[1])));
        }
        let (asked, fitted) = (f64::from(rate), f64::from(sound.rate) * ratio);
        Self { rate: if (fitted / asked - 1.0).abs() < INAUDIBLE { asked } else { fitted }, bytes }
    }

    /// How many its blocks hold, padding included.
    pub fn samples(&self) -> usize {
        self.bytes.len() / BLOCK_BYTES * BLOCK_SAMPLES
    }

    /// Every block up to the one that silences the voice, with the loop marked and not repeated.
    pub fn decode(&self) -> Sound {
        let (mut history, mut pcm) = (History::default(), Vec::new());
        let (mut loop_start, mut looped) = (0, None);
        for block in self.bytes.as_chunks::<BLOCK_BYTES>().0 {
            let flags = block[FLAGS_AT];
            let codes = std::array::from_fn(|at| nibble(block[2 + at / 2], at % 2 == 1));
            // Other encoders finish with a block that loops on itself, to park the voice.
            let parks = flags & (END | LOOP_START) == END | LOOP_START;
            if parks && !pcm.is_empty() && codes.iter().all(|&code| code == codes[0]) {
                break;
            }
            if flags & LOOP_START != 0 {
                loop_start = pcm.len();
            }
            pcm.extend(history.decode(&Block::new(block[0], 4, codes)));
            match (flags & END != 0, flags & REPEAT != 0) {
                (true, true) => looped = looped.or(Some(loop_start..pcm.len())),
                (true, false) => break,
                (false, _) => {}
            }
        }
        Sound { looped, ..Sound::from_pcm(self.rate.round() as u32, &[pcm]) }
    }

    /// A VAG file. Its header keeps the first 16 ASCII characters of `name`.
    pub fn to_file(&self, name: &str) -> Vec<u8> {
        let words = [VERSION, 0, self.bytes.len() as u32, self.rate.round() as u32];
        let mut file = [MAGIC, words.map(u32::to_be_bytes).as_flattened()].concat();
        file.resize(NAME.start, 0);
        file.extend(name.bytes().filter(u8::is_ascii).take(NAME.len()));
        file.resize(HEADER_BYTES, 0);
        file.extend(&self.bytes);
        file
    }

    /// Of a file of `length` bytes that begins with `start`, if no block ends it early.
    pub(crate) fn measure(start: &[u8], length: usize) -> Result<Extent, Error> {
        let (rate, size) = header(start, length)?;
        Ok(Extent { rate, channels: 1, frames: size / BLOCK_BYTES * BLOCK_SAMPLES, looped: None })
    }

    pub(crate) fn from_file(file: &[u8]) -> Result<Self, Error> {
        let (rate, size) = header(file, file.len())?;
        Ok(Self { rate: rate.into(), bytes: file[HEADER_BYTES..][..size].to_vec() })
    }
}

/// The rate and the bytes of blocks, in a file of `length` bytes that begins with `start`.
fn header(start: &[u8], length: usize) -> Result<(u32, usize), Error> {
    let cut_short = || Error::damaged("the file is cut short");
    let header = start.get(..HEADER_BYTES).ok_or_else(cut_short)?;
    let word = |at: usize| u32::from_be_bytes(std::array::from_fn(|byte| header[at + byte]));
    // Some tools count the header in the size.
    let size = word(SIZE_AT) as usize;
    if size > length {
        return Err(cut_short());
    }
    Ok((word(RATE_AT), size.min(length.saturating_sub(HEADER_BYTES))))
}
