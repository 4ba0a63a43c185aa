//! The sounds and music of `scenes/sound` and `scenes/journey`.

use glam::IVec2;

use crate::File;
use crate::paint::hash;
use crate::sound::{pluck, sine, wav, with_loop};

const RATE: u32 = 16_000;

pub(crate) fn files() -> Vec<File> {
    vec![
        ("sound/audio/bell.wav", bell()),
        ("sound/audio/buzz.wav", buzz()),
        ("sound/audio/coin.wav", coin()),
        ("sound/audio/organ.wav", organ()),
        ("sound/audio/waltz.wav", waltz()),
        ("journey/audio/bell.wav", bell()),
        ("journey/audio/coin.wav", coin()),
        ("journey/audio/drip.wav", drip()),
        ("journey/audio/march.wav", march()),
    ]
}

/// Of a MIDI note.
pub(crate) fn hertz(note: i32) -> f64 {
    440.0 * (f64::from(note - 69) / 12.0).exp2()
}

/// Brings a sound in and out over a few milliseconds, so that it does not click.
pub(crate) fn gate(time: f64, seconds: f64) -> f64 {
    (time.min(seconds - time) / 0.004).clamp(0.0, 1.0)
}

pub(crate) fn effect(seconds: f64, wave: impl Fn(f64) -> f64) -> Vec<u8> {
    wav(RATE, seconds, |time| [wave(time) * gate(time, seconds)])
}

pub(crate) fn bell() -> Vec<u8> {
    let partials = [(660.0, 0.4), (1320.0, 0.2), (1820.0, 0.15), (2690.0, 0.08)];
    let partial = |time: f64, (hertz, level): (f64, f64)| {
        level * sine(hertz, time) * (-time * hertz / 130.0).exp()
    };
    effect(0.9, |time| partials.map(|it| partial(time, it)).iter().sum())
}

pub(crate) fn coin() -> Vec<u8> {
    effect(0.35, |time| match time < 0.07 {
        true => 0.4 * pluck(hertz(83), 3, 2.0, time) * gate(time, 0.07),
        false => 0.4 * pluck(hertz(88), 3, 12.0, time - 0.07),
    })
}

fn drip() -> Vec<u8> {
    effect(0.8, |time| 0.6 * sine(700.0 + 5000.0 * time.min(0.2), time) * (-45.0 * time).exp())
}

/// Loops as a whole.
fn buzz() -> Vec<u8> {
    wav(RATE, 0.25, |time| [0.3 * pluck(180.0, 12, 0.0, time + 0.001 * sine(8.0, time))])
}

/// Swells, and then loops between its loop points.
fn organ() -> Vec<u8> {
    let chord = |time| [220.0, 275.0, 330.0].map(|it| pluck(it, 4, 0.0, time)).iter().sum::<f64>();
    with_loop(wav(RATE, 0.5, |time| [0.15 * chord(time) * (time / 0.3).min(1.0)]), 4800..8000)
}

/// A melody over a bass, both as MIDI notes with 0 for a rest. The last is a rest, in which the
/// drive can seek.
fn tune(beat: f64, melody: &[i32], bass: &[i32]) -> Vec<u8> {
    let seconds = beat * melody.len() as f64;
    let voice = |notes: &[i32], overtones, time: f64| {
        let length = seconds / notes.len() as f64;
        let (note, since) = (notes[(time / length) as usize], time % length);
        f64::from(note != 0)
            * pluck(hertz(note), overtones, 1.2 / length, since)
            * gate(since, length)
    };
    let brush = |time: f64| {
        let hiss = f64::from(hash(IVec2::new((time * f64::from(RATE)) as i32, 0), 1)) - 0.5;
        hiss * (-60.0 * (time % beat)).exp()
    };
    wav(RATE, seconds, |it| {
        [0.25 * voice(melody, 5, it) + 0.25 * voice(bass, 8, it) + 0.1 * brush(it)]
    })
}

fn waltz() -> Vec<u8> {
    let melody =
        [69, 72, 76, 74, 72, 71, 72, 76, 81, 79, 77, 76, 74, 77, 74, 71, 68, 71, 69, 64, 0];
    tune(0.25, &melody, &[45, 43, 45, 48, 50, 40, 45])
}

fn march() -> Vec<u8> {
    let melody = [
        67, 72, 72, 74, 76, 72, 79, 76, 77, 76, 74, 72, 74, 67, 71, 74, //
        76, 72, 77, 74, 79, 76, 74, 71, 72, 67, 72, 0,
    ];
    tune(0.22, &melody, &[48, 43, 48, 52, 53, 50, 43, 47, 48, 53, 52, 43, 48, 36])
}
