//! Fits a loop to the SPU, which can repeat only whole blocks of 28 samples.
//!
//! The loop is resampled to a whole number of blocks, and the rate of play changes by the same
//! factor, so the pitch stays true. Its start is moved to a block's edge by playing some of the
//! first round as part of the lead-in.

use std::f32::consts::PI;
use std::ops::Range;

use crate::adpcm::BLOCK_SAMPLES;
use crate::resample::{self, resample};

/// A short loop is written out several times rather than change the rate by more than this.
const RATE_TOLERANCE: f64 = 0.01;
/// How long a step at the seam is spread over.
const MEND_SECONDS: f32 = 0.005;

pub(crate) struct Fit {
    source: Range<usize>,
    /// The new rate over the source's.
    pub ratio: f64,
    /// The blocks that repeat.
    pub blocks: Range<usize>,
}

impl Fit {
    pub(crate) fn new(source: Range<usize>, wanted_ratio: f64) -> Self {
        let attempt = |rounds: usize| {
            let frames = (rounds * source.len()) as f64;
            let blocks = (frames * wanted_ratio / BLOCK_SAMPLES as f64).round();
            (blocks as usize, blocks * BLOCK_SAMPLES as f64 / frames)
        };
        let (blocks, ratio) = (1..)
            .map(attempt)
            .find(|(_, ratio)| (ratio / wanted_ratio - 1.0).abs() <= RATE_TOLERANCE)
            .expect("fifty blocks are always close enough");
        // The decoder predicts from the two samples before the loop, so they too must belong to it.
        let settled = (source.start as f64 * ratio).ceil() as usize + resample::reach(ratio) + 2;
        let first = settled.div_ceil(BLOCK_SAMPLES);
        Self { source, ratio, blocks: first..first + blocks }
    }

    /// The lead-in and one round of the new loop, from `samples` at `rate`.
    pub(crate) fn apply(&self, samples: &[f32], rate: u32) -> Vec<f32> {
        let mut round = samples[self.source.clone()].to_vec();
        mend_seam(&mut round, rate);
        let length = self.blocks.end * BLOCK_SAMPLES;
        let needed = ((length + resample::reach(self.ratio)) as f64 / self.ratio).ceil() as usize;
        let endless = samples[..self.source.start].iter().chain(round.iter().cycle());
        let mut fitted =
            resample(&endless.take(needed + 1).copied().collect::<Vec<_>>(), self.ratio);
        fitted.truncate(length);
        fitted
    }
}

/// If the wave jumps where the end meets the start, bends the end to meet it.
fn mend_seam(round: &mut [f32], rate: u32) {
    let span = ((rate as f32 * MEND_SECONDS) as usize).min(round.len() / 2);
    if span < 3 {
        return;
    }
    let surprise = |three: &[f32]| three[2] - (2.0 * three[1] - three[0]);
    let (head, tail) = (&round[..span], &round[round.len() - span..]);
    let surprises = head.windows(3).chain(tail.windows(3)).map(surprise);
    let usual = surprises.fold(0.0, |most, it| it.abs().max(most));
    let step = surprise(&[tail[span - 2], tail[span - 1], head[0]]);
    if step.abs() > 2.0 * usual {
        for (index, sample) in round.iter_mut().rev().take(span).enumerate() {
            *sample += step * (1.0 + (PI * (index + 1) as f32 / span as f32).cos()) / 2.0;
        }
    }
}
