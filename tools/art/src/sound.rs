//! Making sounds from functions of time.

use std::f64::consts::TAU;
use std::io::Cursor;
use std::ops::Range;

use hound::{SampleFormat, WavSpec, WavWriter};

/// A 16-bit WAV file. `wave` gets the time in seconds, and gives each channel from −1 to 1.
pub fn wav<const CHANNELS: usize>(
    rate: u32,
    seconds: f64,
    wave: impl Fn(f64) -> [f64; CHANNELS],
) -> Vec<u8> {
    let spec = WavSpec {
        channels: CHANNELS as u16,
        sample_rate: rate,
        bits_per_sample: 16,
        sample_format: SampleFormat::Int,
    };
    let frames = 0..(seconds * f64::from(rate)).round() as u32;
    let mut samples = frames.flat_map(|frame| wave(f64::from(frame) / f64::from(rate)));
    let mut file = Vec::new();
    let written = WavWriter::new(Cursor::new(&mut file), spec).and_then(|mut writer| {
        samples.try_for_each(|sample| writer.write_sample((sample * 32768.0).round() as i16))?;
        writer.finalize()
    });
    written.expect("memory takes any WAV");
    file
}

/// The WAV file with one more chunk at its end.
pub fn with_chunk(mut wav: Vec<u8>, id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    wav.extend([id, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat());
    let length = wav.len() as u32 - 8;
    wav[4..8].copy_from_slice(&length.to_le_bytes());
    wav
}

/// The file with a `smpl` chunk that loops these frames.
pub fn with_loop(wav: Vec<u8>, frames: Range<u32>) -> Vec<u8> {
    let (sampler, points) =
        ([0, 0, 0, 60, 0, 0, 0, 1, 0], [0, 0, frames.start, frames.end - 1, 0, 0]);
    let body: Vec<_> = sampler.into_iter().chain(points).flat_map(u32::to_le_bytes).collect();
    with_chunk(wav, b"smpl", &body)
}

/// From −1 to 1, and rising through 0 when `time` is 0 seconds.
pub fn sine(hertz: f64, time: f64) -> f64 {
    (TAU * hertz * time).sin()
}

/// A mono sine at half of full scale.
pub fn tone(hertz: f64, rate: u32, seconds: f64) -> Vec<u8> {
    wav(rate, seconds, |time| [0.5 * sine(hertz, time)])
}

/// A string of `overtones`, the higher of which die away sooner.
pub(crate) fn pluck(hertz: f64, overtones: u32, decay: f64, time: f64) -> f64 {
    let overtone = |k: f64| sine(hertz * k, time) * (-decay * k * time).exp() / k;
    (1..=overtones).map(|k| overtone(k.into())).sum()
}

/// The signals by which ADPCM encoders are compared: two seconds each at 22,050 Hz.
pub fn encoder_signals() -> [(&'static str, Vec<u8>); 3] {
    let signal = |wave: fn(f64) -> f64| wav(22_050, 2.0, |time| [0.5 * wave(time)]);
    [
        ("sine", signal(|time| sine(440.0, time))),
        ("sweep", signal(|time| sine(40.0 / 500_f64.ln(), 500_f64.powf(time / 2.0) - 1.0))),
        ("pluck", signal(|time| 0.75 * pluck(220.0, 16, 1.5, time))),
    ]
}
