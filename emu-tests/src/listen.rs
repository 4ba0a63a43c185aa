//! Measuring sound.

use std::f64::consts::TAU;
use std::ops::Range;

use crate::Run;

/// The emulator leaves headroom, and puts out three quarters of the console's level.
const FULL_SCALE: f64 = 0.75 * 32768.0;
/// Samples below this share of full scale count as silence.
const SILENT: f64 = 0.002;

/// One channel, with full scale at ±1.
#[derive(Clone, Debug)]
pub struct Wave {
    /// Samples a second.
    pub rate: f64,
    /// The first is at 0 seconds.
    pub samples: Vec<f64>,
}

impl Run {
    /// Runs `frames` more video frames, and gives their sound, left and right.
    #[track_caller]
    pub fn listen(&mut self, frames: u32) -> [Wave; 2] {
        let start = self.audio().samples.len();
        self.frames(frames).heard_since(start)
    }

    /// The sound from this sample on, left and right.
    pub fn heard_since(&self, start: usize) -> [Wave; 2] {
        let audio = self.audio();
        [0, 1].map(|side| Wave {
            rate: audio.sample_rate.into(),
            samples: audio.samples[start..]
                .iter()
                .map(|it| f64::from(it[side]) / FULL_SCALE)
                .collect(),
        })
    }
}

impl Wave {
    /// From one channel of a decoded file.
    pub fn new(rate: u32, samples: &[f32]) -> Self {
        Self { rate: rate.into(), samples: samples.iter().map(|&it| it.into()).collect() }
    }

    /// Its length, silences included.
    pub fn seconds(&self) -> f64 {
        self.samples.len() as f64 / self.rate
    }

    /// Panics if the wave ends sooner.
    pub fn part(&self, seconds: Range<f64>) -> Self {
        let [start, end] = [seconds.start, seconds.end].map(|it| (it * self.rate) as usize);
        Self { rate: self.rate, samples: self.samples[start..end].to_vec() }
    }

    /// The amplitude of a sine that is as loud.
    pub fn level(&self) -> f64 {
        (2.0 * energy(self.samples.iter().copied()) / self.samples.len() as f64).sqrt()
    }

    /// Whether every sample is within 0.2% of full scale from zero.
    pub fn is_silent(&self) -> bool {
        self.samples.iter().all(|sample| sample.abs() < SILENT)
    }

    /// The stretches of sound, in seconds, between silences of 5 ms or more.
    pub fn sounds(&self) -> Vec<Range<f64>> {
        let mut sounds: Vec<Range<f64>> = Vec::new();
        for (index, _) in self.samples.iter().enumerate().filter(|(_, it)| it.abs() >= SILENT) {
            let time = index as f64 / self.rate;
            match sounds.last_mut().filter(|last| time - last.end < 0.005) {
                Some(last) => last.end = time,
                None => sounds.push(time..time),
            }
        }
        sounds
    }

    /// The frequency of a plain tone, from its first and last rise through zero.
    #[track_caller]
    pub fn hertz(&self) -> f64 {
        let pairs = self.samples.windows(2).enumerate();
        let rises = pairs.filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
        let rises: Vec<_> = rises.map(|(at, it)| at as f64 + it[0] / (it[0] - it[1])).collect();
        let [first, .., last] = rises[..] else { panic!("there is no tone") };
        (rises.len() - 1) as f64 * self.rate / (last - first)
    }

    /// The amplitude of one frequency in a mixture.
    pub fn level_of(&self, hertz: f64) -> f64 {
        let length = self.samples.len() as f64;
        let [along, across] = [f64::cos, f64::sin].map(|wave| {
            let weigh = |(at, sample): (usize, &f64)| {
                let window = 1.0 - (TAU * at as f64 / length).cos();
                sample * window * wave(TAU * hertz * at as f64 / self.rate)
            };
            self.samples.iter().enumerate().map(weigh).sum::<f64>()
        });
        2.0 * along.hypot(across) / length
    }

    /// The furthest that any sample of a plain tone lies from where its neighbours put it, as a
    /// share of the tone's level. A click stands out in this.
    pub fn roughness(&self) -> f64 {
        let turn = 2.0 * (TAU * self.hertz() / self.rate).cos();
        let misses = self.samples.windows(3).map(|it| (it[0] + it[2] - turn * it[1]).abs());
        misses.fold(0.0, f64::max) / self.level()
    }

    /// The signal-to-noise ratio in decibels, with `self` as the signal.
    pub fn decibels_over_error(&self, copy: &[f64]) -> f64 {
        let errors = self.samples.iter().zip(copy).map(|(sample, copy)| sample - copy);
        10.0 * (energy(self.samples.iter().copied()) / energy(errors)).log10()
    }
}

fn energy(samples: impl Iterator<Item = f64>) -> f64 {
    samples.map(|sample| sample * sample).sum()
}
