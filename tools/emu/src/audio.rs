//! Recorded sound.

use std::io::{self, Cursor};

use hound::{SampleFormat, WavSpec, WavWriter};

/// Where a RIFF file keeps the length of all that follows.
const RIFF_LENGTH: std::ops::Range<usize> = 4..8;

/// What the console's sound chip has put out.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Audio {
    /// Pairs of samples a second.
    pub sample_rate: u32,
    /// Left and right.
    pub samples: Vec<[i16; 2]>,
}

impl Audio {
    /// Ends each file: the chunk that names the program that wrote it.
    pub const WAV_SIGNATURE: &[u8] = b"LIST\x14\0\0\0INFOISFT\x08\0\0\0Greybox\0";

    /// The largest magnitude in either channel; 0 is silence.
    pub fn peak(&self) -> u16 {
        self.samples.as_flattened().iter().map(|sample| sample.unsigned_abs()).max().unwrap_or(0)
    }

    /// The root-mean-square level of the left and right channels.
    pub fn loudness(&self) -> [f64; 2] {
        [0, 1].map(|channel| {
            let energy: f64 =
                self.samples.iter().map(|pair| f64::from(pair[channel]).powi(2)).sum();
            (energy / self.samples.len().max(1) as f64).sqrt()
        })
    }

    /// The contents of a 16-bit stereo WAV file.
    pub fn wav(&self) -> io::Result<Vec<u8>> {
        let spec = WavSpec {
            channels: 2,
            sample_rate: self.sample_rate,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let mut file = Vec::new();
        let mut write = || {
            let mut writer = WavWriter::new(Cursor::new(&mut file), spec)?;
            self.samples.as_flattened().iter().try_for_each(|&one| writer.write_sample(one))?;
            writer.finalize()
        };
        write().map_err(io::Error::other)?;
        file.extend(Self::WAV_SIGNATURE);
        let length = (file.len() - RIFF_LENGTH.end) as u32;
        file[RIFF_LENGTH].copy_from_slice(&length.to_le_bytes());
        Ok(file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recording_is_measured_and_saved_by_channel() {
        let audio = Audio { sample_rate: 44_100, samples: vec![[300, 0], [-300, 0]] };
        assert_eq!((audio.peak(), audio.loudness()), (300, [300.0, 0.0]));
        let mut reader = hound::WavReader::new(Cursor::new(audio.wav().unwrap())).unwrap();
        assert_eq!((reader.spec().channels, reader.spec().sample_rate), (2, 44_100));
        assert_eq!(reader.samples().flatten().collect::<Vec<i16>>(), [300, 0, -300, 0]);
    }
}
