//! Changes of sample rate.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{
    Async, FixedAsync, Resampler, SincInterpolationParameters, SincInterpolationType,
    WindowFunction,
};

/// The filter's length, in samples at the lower of the two rates.
const TAPS: f64 = 96.0;
const CHUNK_FRAMES: usize = 1024;

/// How many output samples, on either side, one input sample affects.
pub(crate) fn reach(ratio: f64) -> usize {
    if ratio == 1.0 { 0 } else { (TAPS / 2.0 * ratio.max(1.0)).ceil() as usize + 4 }
}

/// The number of samples that [`resample`] makes of `count`.
pub(crate) fn length(count: usize, ratio: f64) -> usize {
    ((count as f64 * ratio).round() as usize).max(1)
}

/// `ratio` is the new rate over the old.
pub(crate) fn resample(samples: &[f32], ratio: f64) -> Vec<f32> {
    if ratio == 1.0 {
        return samples.to_vec();
    }
    let taps = (TAPS / ratio.min(1.0)) as usize;
    let filter = SincInterpolationParameters {
        interpolation: SincInterpolationType::Linear,
        oversampling_factor: 256,
        ..SincInterpolationParameters::new(taps, WindowFunction::Blackman2)
    };
    let cutoff = rubato::calculate_cutoff(TAPS as usize, filter.window);
    let filter = filter.f_cutoff(cutoff);
    let input = InterleavedSlice::new(samples, 1, samples.len()).expect("the length is its own");
    let mut resampler = Async::new_sinc(ratio, 1.0, &filter, CHUNK_FRAMES, 1, FixedAsync::Input)
        .expect("rates are positive");
    let output = resampler.process_all(&input, samples.len(), None).expect("the buffers agree");
    let mut output = output.take_data();
    output.resize(length(samples.len(), ratio), 0.0);
    output
}
