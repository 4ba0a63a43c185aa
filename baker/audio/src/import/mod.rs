//! From sound files to samples. The contents decide the format, not the name.

mod compressed;
mod wav;

use std::ops::RangeInclusive;

use crate::vag::{self, Clip};
use crate::{Error, Sound, xa};

const RATES: RangeInclusive<u32> = 1000..=768_000;
/// A disc holds no longer track.
const LONGEST_MINUTES: u32 = 36;
/// Of all channels together: a gibibyte when decoded.
const MOST_SAMPLES: usize = 1 << 28;

/// Reads WAV, Ogg Vorbis, FLAC, MP3, VAG, or the first channel of an XA file.
pub fn read(file: &[u8]) -> Result<Sound, Error> {
    let sound = if wav::recognises(file) {
        wav::read(file)?
    } else if file.starts_with(vag::MAGIC) {
        Clip::from_file(file)?.decode()
    } else if let Some(&channel) = xa::channels(file).first() {
        xa::decode(file, channel)?
    } else {
        compressed::read(file)?
    };
    if !RATES.contains(&sound.rate) {
        let cure = format!("export it at {} to {} Hz", RATES.start(), RATES.end());
        return Err(Error::new(format!("the rate of {} Hz is out of range", sound.rate), cure));
    }
    if sound.frames() == 0 {
        return Err(Error::new("the sound has no samples", "export it again"));
    }
    if sound.seconds() > f64::from(LONGEST_MINUTES * 60) {
        return Err(too_long());
    }
    // Filtering sums many samples, which must not overflow either.
    if !sound.channels.iter().flatten().all(|sample| sample.abs() < 1e20) {
        return Err(Error::damaged("a sample is infinite or not a number"));
    }
    Ok(sound)
}

fn too_long() -> Error {
    let cure = format!("keep it within {LONGEST_MINUTES} minutes of stereo at 48,000 Hz");
    Error::new("the sound is too long", cure)
}
