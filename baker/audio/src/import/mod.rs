//! From sound files to samples. The contents decide the format, not the name.

mod compressed;
mod decoder;
mod wav;

use std::io::{Read, SeekFrom};
use std::ops::RangeInclusive;

use symphonia::core::io::MediaSource;

use crate::vag::{self, Clip};
use crate::{Error, Extent, Sound, xa};

const RATES: RangeInclusive<u32> = 1000..=768_000;
/// A disc holds no longer track.
const LONGEST_MINUTES: u32 = 36;
/// Of all channels together: as many as a gibibyte holds at 16 bits.
const MOST_SAMPLES: usize = 1 << 29;

/// What [`read`] would give, from the file's headers and in little memory. It refuses a sound that
/// is too long. A VAG or a damaged file may turn out shorter.
pub fn measure(mut file: impl MediaSource) -> Result<Extent, Error> {
    let mut start = Vec::new();
    file.by_ref().take(64).read_to_end(&mut start)?;
    let extent = if wav::recognises(&start) {
        wav::measure(file)?
    } else if start.starts_with(vag::MAGIC) {
        Clip::measure(&start, file.seek(SeekFrom::End(0))? as usize)?
    } else if let Some(extent) = xa::measure(&start, &mut file)? {
        extent
    } else {
        file.rewind()?;
        compressed::measure(file, &start)?
    };
    extent.check().map(|()| extent)
}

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
    sound.extent().check()?;
    // Filtering sums many samples, which must not overflow either.
    if !sound.channels.iter().flatten().all(|sample| sample.abs() < 1e20) {
        return Err(Error::damaged("a sample is infinite or not a number"));
    }
    Ok(sound)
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
