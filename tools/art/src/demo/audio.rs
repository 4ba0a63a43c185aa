//! The demo's sounds and music.

use glam::IVec2;

use crate::File;
use crate::paint::hash;
use crate::sound::{pluck, sine, wav};
use crate::tunes::{bell, coin, effect, gate, hertz};

const RATE: u32 = 18_900;

pub(crate) fn files() -> Vec<File> {
    let alarm = effect(0.4, |time| {
        0.35 * pluck(hertz(if time < 0.12 { 70 } else { 76 }), 6, 1.0, time % 0.12)
    });
    let creak = |time: f64| {
        pluck(70.0 + 50.0 * time + 6.0 * sine(9.0, time), 14, 0.0, time) * 0.15 * sine(0.55, time)
    };
    vec![
        ("demo/audio/alarm.wav", alarm),
        ("demo/audio/blip.wav", effect(0.06, |time| 0.3 * pluck(hertz(81), 2, 40.0, time))),
        ("demo/audio/chime.wav", bell()),
        (
            "demo/audio/door.wav",
            effect(0.9, |time| creak(time) + 0.5 * rumble(400.0, time) * (-8.0 * time).exp()),
        ),
        (
            "demo/audio/fire.wav",
            wav(8000, 1.0, |time| {
                [0.15 * rumble(900.0, time)
                    + 0.5 * rumble(4000.0, time) * rumble(37.0, time).powi(8)]
            }),
        ),
        (
            "demo/audio/hurt.wav",
            effect(0.35, |time| 0.5 * pluck(260.0 - 300.0 * time, 5, 5.0, time)),
        ),
        (
            "demo/audio/ignite.wav",
            effect(0.8, |time| {
                0.7 * rumble(500.0 + 1500.0 * time, time)
                    * (time * 12.0).min(1.0)
                    * (-4.0 * time).exp()
            }),
        ),
        ("demo/audio/item.wav", coin()),
        ("demo/audio/locked.wav", effect(0.25, |time| 0.5 * pluck(110.0, 9, 30.0, time % 0.12))),
        (
            "demo/audio/step.wav",
            effect(0.1, |time| 0.5 * rumble(1400.0, time) * (-45.0 * time).exp()),
        ),
        ("demo/audio/keep.wav", air(0.3, &KEEP_CHORDS, &KEEP_MELODY)),
        ("demo/audio/crypt.wav", air(0.38, &CRYPT_CHORDS, &CRYPT_MELODY)),
    ]
}

/// Noise that changes about `hertz` times a second.
fn rumble(hertz: f64, time: f64) -> f64 {
    let at = |step: f64| 2.0 * f64::from(hash(IVec2::new(step as i32, 0), 20)) - 1.0;
    let (step, share) = ((time * hertz).floor(), (time * hertz).fract());
    at(step) + (at(step + 1.0) - at(step)) * share
}

/// MIDI notes: for each bar of six beats a root and its third, and three notes of the melody, in
/// which 0 holds the one before.
const KEEP_CHORDS: [[i32; 2]; 12] = [
    [50, 3],
    [48, 4],
    [46, 4],
    [45, 3],
    [50, 3],
    [53, 4],
    [55, 3],
    [45, 4],
    [46, 4],
    [48, 4],
    [45, 4],
    [50, 3],
];
const KEEP_MELODY: [i32; 36] = [
    69, 0, 74, 76, 0, 72, 74, 0, 70, 69, 0, 0, 69, 74, 76, 77, 0, 81, 79, 77, 74, 76, 0, 0, 77, 0,
    74, 76, 0, 72, 73, 0, 76, 74, 0, 0,
];
const CRYPT_CHORDS: [[i32; 2]; 8] =
    [[40, 3], [41, 4], [40, 3], [38, 3], [45, 3], [41, 4], [47, 4], [40, 3]];
const CRYPT_MELODY: [i32; 24] =
    [64, 0, 0, 65, 0, 69, 67, 0, 0, 65, 0, 62, 64, 0, 72, 69, 0, 65, 63, 0, 66, 64, 0, 0];

/// A flute over a harp and a drone, with an echo. It dies away at the end, where the drive seeks.
fn air(beat: f64, chords: &[[i32; 2]], melody: &[i32]) -> Vec<u8> {
    let seconds = 6.0 * beat * chords.len() as f64;
    let harp = |time: f64| {
        let string = |index: usize| {
            let ([root, third], since) = (chords[index / 6], time - beat * index as f64);
            pluck(hertz(root + [0, 7, 12, 12 + third, 12, 7][index % 6]), 4, 3.0, since)
                * gate(since, 3.0 * beat)
        };
        let now = (time / beat) as usize;
        (now.saturating_sub(2)..=now).map(string).sum::<f64>()
    };
    let flute = |time: f64| {
        let now = (time / beat / 2.0) as usize;
        let start = melody[..=now].iter().rposition(|&note| note != 0).unwrap_or(0);
        let length = 2.0
            * beat
            * (1 + melody[start + 1..].iter().take_while(|&&note| note == 0).count()) as f64;
        let since = time - 2.0 * beat * start as f64;
        let tone = |times: f64| {
            sine(times * hertz(melody[start]), since + 0.0002 * since.min(1.0) * sine(5.0, since))
        };
        (tone(1.0) + 0.25 * tone(2.0) + 0.08 * tone(3.0))
            * (since.min(length - since) / 0.08).min(1.0)
    };
    let drone = |time: f64| {
        let since = time % (6.0 * beat);
        sine(hertz(chords[(time / beat / 6.0) as usize][0] - 12), since)
            * sine(1.0 / (12.0 * beat), since)
    };
    let dry = |time: f64| if time < 0.0 { 0.0 } else { 0.14 * harp(time) + 0.17 * flute(time) };
    wav(RATE, seconds, |time| {
        [(dry(time) + 0.3 * dry(time - 1.5 * beat) + 0.14 * drone(time))
            * (seconds - time).min(1.0)]
    })
}
