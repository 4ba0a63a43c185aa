//! Sound files of every ordinary kind, and broken ones.

use std::fs;

use greybox_adpcm::vag::{Clip, Form};
use greybox_adpcm::{Sound, measure, read};
use greybox_art::sound::{sine, tone, wav};

use super::convert::{Folder, waves};
use crate::steps::assert_near;
use emu_tests::listen::Wave;

const KINDS: [(&str, &str); 12] = [
    ("-c:a pcm_u8", "u8.wav"),
    ("-c:a pcm_s24le -ar 96000", "s24.wav"),
    ("-c:a pcm_s32le -af pan=5.1|FL=c0|FR=c0", "s32.wav"),
    ("-c:a pcm_f32le -rf64 always", "f32.wav"),
    ("-c:a pcm_f64le", "f64.wav"),
    ("-c:a pcm_mulaw -ar 8000", "mulaw.wav"),
    ("-c:a pcm_alaw", "alaw.wav"),
    ("-c:a adpcm_ima_wav -ac 2", "ima.wav"),
    ("-c:a adpcm_ms", "ms.wav"),
    ("-ac 2", "a.flac"),
    ("", "a.ogg"),
    ("", "a.mp3"),
];

/// One run of ffmpeg writes a quarter of a second at 440 Hz in every kind.
fn every_kind(folder: &Folder) {
    let outputs = KINDS.map(|(flags, name)| format!("{flags} {}", folder.path(name).display()));
    folder.ffmpeg(
        &folder.write("in.wav", tone(440.0, 44_100, 0.25)),
        &outputs.join(" "),
        "s16.wav",
    );
}

#[test]
fn every_ordinary_kind_of_file_is_read() {
    let folder = Folder::new();
    every_kind(&folder);
    for (_, name) in KINDS {
        let wave = &waves(&folder.path(name))[0];
        // ffmpeg counts the padding of its last ADPCM block as sound.
        let padding = if matches!(name, "ima.wav" | "ms.wav") { 0.05 } else { 0.001 };
        assert!((0.249..0.25 + padding).contains(&wave.seconds()), "{name}: {}", wave.seconds());
        assert_near(wave.part(0.02..0.23).hertz(), 440.0, 0.2);
        assert!(wave.part(0.02..0.23).level() > 0.33, "{name}");
    }
}

#[test]
fn the_quirks_of_wav_writers_do_not_change_the_samples() {
    let chunk = |id: &[u8], stated: u32, body: &[u8]| [id, &stated.to_le_bytes(), body].concat();
    // One channel at 8,000 Hz, with 20 bits in 3 bytes.
    let format = chunk(b"fmt ", 16, bytemuck::cast_slice(&[0x1_0001_u32, 8000, 24_000, 0x14_0003]));
    let samples = [0, 0, 0x40, 0, 0, 0xe0];
    let (data, open_ended) = (chunk(b"data", 6, &samples), chunk(b"data", u32::MAX, &samples));
    let (padded, unpadded) = (chunk(b"note", 1, b"a\0"), chunk(b"note", 1, b"a"));
    for chunks in [
        [&format, &padded, &data],
        [&format, &unpadded, &data],
        [&data, &padded, &format],
        [&padded, &format, &open_ended],
    ] {
        let file = [b"RIFF\0\0\0\0WAVE".to_vec(), chunks.map(Vec::clone).concat()].concat();
        assert_eq!(read(&file).unwrap().channels, [[0.5, -0.25]]);
    }
}

#[test]
fn headers_tell_the_length_of_every_kind() {
    let folder = Folder::new();
    every_kind(&folder);
    for (_, name) in KINDS {
        let told = measure(fs::File::open(folder.path(name)).unwrap()).unwrap();
        let real = read(&fs::read(folder.path(name)).unwrap()).unwrap().extent();
        assert_eq!((told.rate, told.channels), (real.rate, real.channels), "{name}");
        assert_eq!(told.frames, real.frames, "{name}");
    }
}

#[test]
fn a_compressed_sound_that_is_too_long_is_refused_without_decoding() {
    let folder = Folder::new();
    let short = folder.write("in.wav", tone(440.0, 8000, 0.1));
    for name in ["long.flac", "long.ogg", "long.mp3"] {
        let path = folder.ffmpeg(&short, "-af apad=whole_dur=2161", name);
        let refusal = measure(fs::File::open(path).unwrap()).unwrap_err();
        assert!(refusal.message.contains("too long"), "{name}: {refusal:?}");
    }
}

#[test]
fn damaged_files_give_an_error_or_a_sound_that_encodes() {
    let folder = Folder::new();
    every_kind(&folder);
    let mut files = KINDS.map(|(_, name)| fs::read(folder.path(name)).unwrap()).to_vec();
    files.push(Clip::encode(&read(&files[0]).unwrap(), 8000, Form::Looped).to_file("a"));
    let mut state = 1_u32;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as usize % limit
    };
    for file in &files {
        for _ in 0..emu_tests::scaled(8, 60) {
            let mut bad = file.clone();
            bad[below(96)] = [0, 1, 128, 255][below(4)];
            bad.truncate(if below(4) == 0 { below(200) } else { usize::MAX });
            _ = measure(std::io::Cursor::new(&bad));
            if let Some(sound) = read(&bad).ok().filter(|it| it.seconds() < 1.0) {
                Clip::encode(&sound, 4000, Form::Looped);
            }
        }
    }
    let whole = tone(440.0, 8000, 0.1);
    assert!(read(&whole[..500]).unwrap_err().message.contains("cut short"));
    assert!(read(b"not a sound").unwrap_err().cure.contains("WAV"));
    assert!(read(&tone(440.0, 8000, 0.0)).unwrap_err().message.contains("no samples"));
}

fn through_adpcm(sound: &Sound, rate: u32) -> Wave {
    let decoded = Clip::encode(sound, rate, Form::Once).decode();
    Wave::new(decoded.rate, &decoded.channels[0]).part(0.02..0.18)
}

#[test]
fn resampling_keeps_what_fits_and_folds_nothing_back() {
    let file = wav(48_000, 0.2, |time| [0.4 * sine(9000.0, time) + 0.4 * sine(15_000.0, time)]);
    let wave = through_adpcm(&read(&file).unwrap(), 22_050);
    assert_near(wave.level_of(9000.0), 0.4, 0.01);
    assert!(wave.level_of(22_050.0 - 15_000.0) < 0.002);
}

#[test]
fn peaks_over_full_scale_are_turned_down_and_not_clipped() {
    let mut sound = read(&tone(440.0, 22_050, 0.2)).unwrap();
    sound.channels[0].iter_mut().for_each(|sample| *sample *= 8.0);
    let wave = through_adpcm(&sound, 22_050);
    assert_near(wave.level_of(440.0), 1.0, 0.01);
    assert!(wave.level_of(3.0 * 440.0) < 0.002);
}
