//! From sound files to samples. The contents decide the format, not the name.

mod contents;
mod flac;
mod loops;
mod markers;
mod mpeg;
mod ogg;
mod tags;
mod wav;

use std::io::{Cursor, Read, Seek, SeekFrom};
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};

use symphonia::core::io::MediaSourceStream;

use self::contents::{Parts, foreign};
use self::tags::Tags;
use crate::vag::{self, Clip};
use crate::{Error, Extent, Sound, xa};

/// Formats that have no reader here, by what they have at an offset.
const FOREIGN: [(usize, &[u8], &str); 14] = [
    (8, b"AIF", "AIFF"),
    (4, b"ftyp", "MP4 or M4A"),
    (0, b"\xFF\xF1", "AAC"),
    (0, b"\xFF\xF9", "AAC"),
    (0, b"\x0B\x77", "AC-3"),
    (0, b"\x1A\x45\xDF\xA3", "Matroska or WebM"),
    (0, b"\x30\x26\xB2\x75", "WMA"),
    (0, b"caff", "CAF"),
    (0, b".snd", "AU"),
    (0, b"wvpk", "WavPack"),
    (0, b"MThd", "MIDI"),
    (0, b"RIFX", "big-endian WAV"),
    (0, b"riff", "Wave64"),
    (0, b"VAGi", "interleaved VAG"),
];

const RATES: RangeInclusive<u32> = 1000..=768_000;
/// A disc holds no longer track.
const LONGEST_MINUTES: u32 = 36;
/// Of all channels together: as many as a gibibyte holds at 16 bits.
const MOST_SAMPLES: usize = 1 << 29;

/// What [`read`] would give, without decoding. It refuses a sound that is too long. A VAG or a file
/// whose header is wrong may turn out to have another length.
pub fn measure(mut file: impl Read + Seek) -> Result<Extent, Error> {
    let mut start = Vec::new();
    file.by_ref().take(64).read_to_end(&mut start)?;
    let from_header = if wav::recognises(&start) {
        guarded(|| wav::measure(&mut file))?
    } else if start.starts_with(vag::MAGIC) {
        Some(Clip::measure(&start, file.seek(SeekFrom::End(0))? as usize)?)
    } else {
        xa::measure(&start, &mut file)?
    };
    let extent = match from_header {
        Some(extent) => extent,
        None => {
            let mut whole = Vec::new();
            file.rewind()?;
            file.read_to_end(&mut whole)?;
            guarded(|| contents::measure(parts(&whole)?))?
        }
    };
    extent.check().map(|()| extent)
}

/// Reads WAV, Ogg Vorbis, FLAC, MP3, VAG, or the first channel of an XA file.
pub fn read(file: &[u8]) -> Result<Sound, Error> {
    let sound = if file.starts_with(vag::MAGIC) {
        Clip::from_file(file)?.decode()
    } else if let [first, others @ ..] = &xa::channels(file)[..] {
        let mut sound = xa::decode(file, *first)?;
        if !others.is_empty() {
            let message = format!("the XA channels {others:?} are left out");
            let cure = "take out the one that you want with greybox convert --channel";
            sound.left_out.push(Error::new(message, cure));
        }
        sound
    } else {
        guarded(|| contents::decode(parts(file)?))?
    };
    sound.extent().check()?;
    // Filtering sums many samples, which must not overflow either.
    if !sound.channels.iter().flatten().all(|sample| sample.abs() < 1e20) {
        return Err(Error::damaged("a sample is infinite or not a number"));
    }
    Ok(sound)
}

fn parts(file: &[u8]) -> Result<Parts<'_>, Error> {
    let mut tags = Tags::default();
    let file = tags.take_id3(file);
    let has = |at: usize, start: &[u8]| file.get(at..).is_some_and(|it| it.starts_with(start));
    if wav::recognises(file) {
        wav::parts(file, tags)
    } else if has(0, ogg::MAGIC) {
        Ok(ogg::parts(file, tags))
    } else if has(0, flac::MAGIC) {
        Ok(flac::parts(file, tags))
    } else if let Some((.., format)) = FOREIGN.iter().find(|it| has(it.0, it.1)) {
        Err(foreign(format))
    } else {
        // It has no signature.
        mpeg::parts(file, tags)
    }
}

/// The decoders check most of their input, but not all.
fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::damaged("its decoder gave up")))
}

fn stream(bytes: &[u8]) -> MediaSourceStream<'_> {
    MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default())
}

/// A big-endian field.
fn number(bytes: &[u8], at: usize, length: usize) -> Option<usize> {
    Some(bytes.get(at..at + length)?.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
}

/// A little-endian field.
fn word(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().copied().map(u32::from_le_bytes)
}

impl Extent {
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.frames == 0 {
            return Err(Error::new("the sound has no samples", "export it again"));
        }
        self.check_so_far()
    }

    /// For a sound that may go on.
    fn check_so_far(&self) -> Result<(), Error> {
        if !RATES.contains(&self.rate) {
            let cure = format!("export it at {} to {} Hz", RATES.start(), RATES.end());
            return Err(Error::new(format!("the rate of {} Hz is out of range", self.rate), cure));
        }
        let cure = if self.seconds() > f64::from(LONGEST_MINUTES * 60) {
            format!("keep it within {LONGEST_MINUTES} minutes")
        } else if self.frames * self.channels > MOST_SAMPLES {
            format!("keep it within {MOST_SAMPLES} samples: use a lower rate or fewer channels")
        } else {
            return Ok(());
        };
        Err(Error::new("the sound is too long", cure))
    }
}
