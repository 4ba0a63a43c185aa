//! Uncompressed sound.

use std::io::Cursor;
use std::ops::Range;

use hound::{SampleFormat, WavSpec, WavWriter};

use crate::{Error, Speakers};

const FULL_SCALE: f32 = 32768.0;

/// Decoded samples, with the loop that their file marks.
#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    /// Frames a second.
    pub rate: u32,
    /// At least one, all of one length. Full scale is ±1, which samples may exceed.
    pub channels: Vec<Vec<f32>>,
    /// The frames that repeat, if the file marks any.
    pub looped: Option<Range<usize>>,
    /// Where its channels are heard.
    pub speakers: Speakers,
    /// What its file has or says, and it lacks.
    pub left_out: Vec<Error>,
}

/// All of a sound but its samples.
#[derive(Clone, Debug, PartialEq)]
pub struct Extent {
    /// Frames a second.
    pub rate: u32,
    /// At least one.
    pub channels: usize,
    /// Samples in each channel.
    pub frames: usize,
    /// The frames that repeat, if the file marks any.
    pub looped: Option<Range<usize>>,
}

impl Extent {
    /// With its loop played once.
    pub fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.rate)
    }
}

impl Sound {
    pub(crate) fn empty(rate: u32, channels: usize) -> Self {
        let (channels, speakers) = (vec![Vec::new(); channels], Speakers::default());
        Self { rate, channels, looped: None, speakers, left_out: Vec::new() }
    }

    pub(crate) fn extend_interleaved(&mut self, samples: &[f32]) {
        let count = self.channels.len();
        for (index, channel) in self.channels.iter_mut().enumerate() {
            channel.extend(samples.chunks_exact(count).map(|frame| frame[index]));
        }
    }

    /// What [`crate::measure`] would give for its file.
    pub fn extent(&self) -> Extent {
        let (channels, looped) = (self.channels.len(), self.looped.clone());
        Extent { rate: self.rate, channels, frames: self.frames(), looped }
    }

    pub(crate) fn from_pcm(rate: u32, channels: &[Vec<i16>]) -> Self {
        let scaled = |pcm: &Vec<i16>| pcm.iter().map(|&it| f32::from(it) / FULL_SCALE).collect();
        Self { channels: channels.iter().map(scaled).collect(), ..Self::empty(rate, 0) }
    }

    /// Samples in each channel.
    pub fn frames(&self) -> usize {
        self.channels[0].len()
    }

    /// With its loop played once.
    pub fn seconds(&self) -> f64 {
        self.extent().seconds()
    }

    /// The largest magnitude in any channel, where 1 is full scale.
    pub fn peak(&self) -> f32 {
        peak(&self.channels)
    }

    /// The mean of the two sides of its mix for stereo.
    pub fn mono(&self) -> Vec<f32> {
        self.mix(|[left, right]| (left + right) / 2.0)
    }

    pub(crate) fn stereo_side(&self, side: usize) -> Vec<f32> {
        self.mix(|shares| shares[side])
    }

    fn mix(&self, share: impl Fn([f32; 2]) -> f32) -> Vec<f32> {
        let shares = self.speakers.stereo_shares(self.channels.len()).into_iter().map(share);
        let mut mix = vec![0.0; self.frames()];
        for (channel, share) in self.channels.iter().zip(shares) {
            mix.iter_mut().zip(channel).for_each(|(sum, sample)| *sum += sample * share);
        }
        mix
    }

    /// A 16-bit WAV file, with the loop in a `smpl` chunk.
    pub fn to_wav(&self) -> Vec<u8> {
        let spec = WavSpec {
            channels: self.channels.len() as u16,
            sample_rate: self.rate,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let pcm = to_pcm(&self.channels);
        let mut file = Vec::new();
        let written = WavWriter::new(Cursor::new(&mut file), spec).and_then(|mut writer| {
            let frames = (0..self.frames()).flat_map(|at| pcm.iter().map(move |it| it[at]));
            frames.into_iter().try_for_each(|sample| writer.write_sample(sample))?;
            writer.finalize()
        });
        written.expect("whole frames can be written to memory");
        if self.channels.len() > 2 {
            // The writer has no setting for the channel mask.
            const MASK: Range<usize> = 40..44;
            file[MASK].copy_from_slice(&self.speakers.mask(self.channels.len()).to_le_bytes());
        }
        if let Some(looped) = &self.looped {
            const MIDDLE_C: u32 = 60;
            let sampler = [0, 0, 1_000_000_000 / self.rate, MIDDLE_C, 0, 0, 0, 1, 0];
            let points = [0, 0, looped.start as u32, looped.end as u32 - 1, 0, 0];
            let chunk = [&[u32::from_le_bytes(*b"smpl"), 60][..], &sampler, &points].concat();
            file.extend(chunk.into_iter().flat_map(u32::to_le_bytes));
            let length = file.len() as u32 - 8;
            file[4..8].copy_from_slice(&length.to_le_bytes());
        }
        file
    }
}

fn peak(channels: &[Vec<f32>]) -> f32 {
    channels.iter().flatten().fold(0.0, |peak, sample| sample.abs().max(peak))
}

/// A sound with peaks over full scale is turned down as a whole, which unlike clipping adds nothing.
pub(crate) fn to_pcm(channels: &[Vec<f32>]) -> Vec<Vec<i16>> {
    let scale = FULL_SCALE / peak(channels).max(1.0);
    let convert =
        |channel: &Vec<f32>| channel.iter().map(|it| (it * scale).round() as i16).collect();
    channels.iter().map(convert).collect()
}
