//! Files that were tagged, joined or streamed hold the same sound as clean ones.

use std::fs;
use std::io::Cursor;

use emu_tests::listen::Wave;
use greybox_adpcm::{Sound, measure, read};
use greybox_art::sound::{sine, tone, wav};

use super::convert::Folder;
use crate::steps::assert_near;

/// An ID3v2.4 tag with one frame.
pub(super) fn id3(frame: &[u8; 4], body: &[u8]) -> Vec<u8> {
    let size = |bytes: usize| [21, 14, 7, 0].map(|shift| (bytes >> shift & 127) as u8);
    [b"ID3\x04\0\0", &size(body.len() + 10)[..], frame, &size(body.len()), &[0; 2], body].concat()
}

fn encoded(folder: &Folder, source: Vec<u8>, flags: &str, format: &str) -> Vec<u8> {
    let (input, name) = (folder.write("in.wav", source), format!("out.{format}"));
    fs::read(folder.ffmpeg(&input, flags, &name)).unwrap()
}

/// Checks that it is measured as it is read, and that nothing is left out.
#[track_caller]
pub(super) fn whole(file: &[u8]) -> Sound {
    let sound = read(file).unwrap();
    assert_eq!(measure(Cursor::new(file)).unwrap(), sound.extent());
    assert_eq!(sound.left_out, []);
    sound
}

#[test]
fn tags_of_any_size_before_between_and_after_change_nothing() {
    let folder = Folder::new();
    let mp3 = encoded(&folder, tone(900.0, 22_050, 0.3), "", "mp3");
    // The picture is full of what looks like sound.
    let picture = [&b"\0image/jpeg\0\x03\0"[..], &mp3.repeat(2_000_000 / mp3.len())].concat();
    let cover = id3(b"APIC", &picture);
    let id3v1 = [&b"TAG"[..], &[0xFF; 125]].concat();
    let ape = [&b"\xFF\xFB\x90\0"[..], b"APETAGEX\xD0\x07\0\0\x24\0\0\0", &[0; 16]].concat();
    for format in ["mp3", "flac", "ogg", "wav"] {
        let file = encoded(&folder, tone(440.0, 22_050, 0.25), "", format);
        let clean = whole(&file);
        assert_eq!(clean.frames(), 5513, "{format}");
        let padded = [&id3(b"TIT2", b"\0A")[..], &[0; 3000]].concat();
        for parts in [[&cover, &file, &id3v1], [&padded, &file, &ape], [&padded, &file, &cover]] {
            assert!(whole(&parts.map(Vec::clone).concat()) == clean, "{format}");
        }
        if format != "wav" {
            let twice = whole(&[&file[..], &id3v1, &cover, &file].concat());
            assert!(twice.channels[0] == clean.channels[0].repeat(2), "{format}");
        }
    }
}

#[test]
fn joined_files_play_in_turn_at_the_first_one_s_rate() {
    let folder = Folder::new();
    for format in ["mp3", "ogg", "flac"] {
        let first = encoded(&folder, tone(440.0, 22_050, 0.2), "", format);
        let stereo = wav(44_100, 0.3, |time| [0.0, 0.5 * sine(700.0, time)]);
        let sound = whole(&[first, encoded(&folder, stereo, "", format)].concat());
        assert_eq!((sound.rate, sound.frames()), (22_050, 11_025), "{format}");
        let [left, right] = [0, 1].map(|side| Wave::new(sound.rate, &sound.channels[side]));
        assert_near(left.part(0.02..0.18).hertz(), 440.0, 0.5);
        assert_near(right.part(0.02..0.18).hertz(), 440.0, 0.5);
        assert_near(right.part(0.22..0.48).hertz(), 700.0, 0.5);
        assert!(left.part(0.25..0.48).level() < 0.01, "{format}");
    }
}

#[test]
fn an_mp3_keeps_all_its_frames_whatever_its_header_says() {
    let folder = Folder::new();
    // Its first frames are its largest, so they suggest that it is short.
    let noise = |time: f64| [if time < 0.5 { 0.5 * sine(9000.0, time * time * 40.0) } else { 0.0 }];
    let bare =
        encoded(&folder, wav(44_100, 3.0, noise), "-q:a 2 -write_xing 0 -id3v2_version 0", "mp3");
    let frames = whole(&bare).frames();
    assert!(frames >= 3 * 44_100);

    let mut counted = encoded(&folder, tone(440.0, 44_100, 1.0), "", "mp3");
    assert_eq!(whole(&[&counted[..], &bare].concat()).frames(), 44_100 + frames);
    let cut = whole(&[&bare[..bare.len() - 9], &counted].concat());
    assert_eq!(cut.frames(), frames - 1152 + 44_100);
    let short = read(&counted[..counted.len() / 2]).unwrap();
    assert!(short.left_out[0].message.contains("shorter than its header says"));

    let clean = whole(&counted);
    let count_at = counted.windows(4).position(|it| it == b"Info").unwrap() + 11;
    counted[count_at] = 10;
    assert!(whole(&counted).channels[0].starts_with(&clean.channels[0]));
}

#[test]
fn itunes_padding_is_removed_and_other_mpeg_forms_are_read() {
    let folder = Folder::new();
    let source = || tone(440.0, 44_100, 0.5);
    let clean = whole(&encoded(&folder, source(), "", "mp3"));
    let bare = encoded(&folder, source(), "-write_xing 0", "mp3");
    let comment = id3(b"COMM", b"\0engiTunSMPB\0 00000000 00000240 00000000 0000000000005622");
    assert!(whole(&[comment, bare].concat()) == clean);
    for (flags, format) in [("-f mp2 -b:a 128k", "mp3"), ("-c:a libmp3lame", "wav")] {
        let sound = whole(&encoded(&folder, source(), flags, format));
        assert_near(Wave::new(sound.rate, &sound.channels[0]).part(0.1..0.4).hertz(), 440.0, 0.2);
    }
}

#[test]
fn lengths_that_a_writer_never_put_right_do_not_matter() {
    let folder = Folder::new();
    let file = tone(440.0, 8000, 0.5);
    let clean = whole(&file);
    let with = |at: usize, bytes: &[u8]| [&file[..at], bytes, &file[at + bytes.len()..]].concat();
    for size in [0, 8044, 1 << 20, 0x7FFF_FFFF, u32::MAX] {
        assert!(whole(&with(40, &size.to_le_bytes())) == clean, "{size}");
    }
    assert!(whole(&with(32, &[0, 0])) == clean, "no frame size");
    // 24 bits at the low end of four bytes.
    let mut low = with(32, &[4, 0, 24, 0])[..44].to_vec();
    low[40..].copy_from_slice(&8_u32.to_le_bytes());
    low.extend([0, 0, 0x40, 0, 1, 0, 0xE0, 0]);
    assert_eq!(whole(&low).channels[0].iter().map(|it| (it * 4.0).round()).sum::<f32>(), 1.0);
    let joined = read(&file.repeat(2)).unwrap();
    assert!(joined.left_out[0].message.contains("8044 bytes after"), "{:?}", joined.left_out);

    let mut flac = encoded(&folder, file.clone(), "", "flac");
    for stated in [0_u32, 1000] {
        flac[22..26].copy_from_slice(&stated.to_be_bytes());
        assert!(read(&flac).unwrap() == clean, "{stated}");
    }
    flac[22..26].fill(0);
    assert!(read(&flac[..flac.len() - 9]).unwrap_err().message.contains("cut short"));

    // Without its last page, it lacks the flag that ends a stream.
    let ogg = encoded(&folder, tone(440.0, 8000, 3.0), "", "ogg");
    let last_page = ogg.windows(4).rposition(|it| it == b"OggS").unwrap();
    assert!((8000..24_000).contains(&whole(&ogg[..last_page]).frames()));
    let mut damaged = ogg;
    damaged[last_page - 9] ^= 1;
    assert!(read(&damaged).unwrap().left_out[0].message.contains("damaged pages"));
}

#[test]
fn a_last_adpcm_block_need_not_be_whole() {
    let folder = Folder::new();
    for codec in ["adpcm_ima_wav", "adpcm_ms"] {
        let mut file = encoded(&folder, tone(440.0, 8000, 1.0), &format!("-c:a {codec}"), "wav");
        let clean = whole(&file);
        file.truncate(file.len() - 400);
        let size_at = file.windows(4).position(|it| it == b"data").unwrap() + 4;
        let size = (file.len() - size_at - 4) as u32;
        file[size_at..size_at + 4].copy_from_slice(&size.to_le_bytes());
        assert_eq!(whole(&file).channels[0], clean.channels[0][..clean.frames() - 800], "{codec}");
    }
}

#[test]
fn a_flac_stream_that_changes_its_rate_is_refused() {
    let folder = Folder::new();
    let noise = |time: f64| [0.5 * sine(9000.0, time * time * 400.0)];
    let [mut first, second] =
        [8000, 44_100].map(|rate| encoded(&folder, wav(rate, 1.0, noise), "", "flac"));
    first[22..26].fill(0);
    let frames_at = second.windows(2).position(|it| it == b"\xFF\xF8").unwrap();
    let refusal = read(&[&first, &second[frames_at..]].concat()).unwrap_err();
    assert!(refusal.message.contains("differ from its header"), "{refusal:?}");
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let folder = Folder::new();
    for (format, name) in [("opus", "Opus"), ("m4a", "M4A"), ("aiff", "AIFF"), ("aac", "AAC")] {
        let refusal = read(&encoded(&folder, tone(440.0, 48_000, 0.1), "", format)).unwrap_err();
        assert!(refusal.message.contains(name), "{refusal:?}");
    }
}
