//! Loop points, wherever a file keeps them.

use std::fs;

use emu_tests::{Project, json};
use greybox_adpcm::read;
use greybox_art::sound::{sine, tone, wav, with_chunk, with_loop};

use super::convert::Folder;
use super::joined::{id3, whole};
use crate::steps::{self, assert_near, step};

fn second() -> Vec<u8> {
    tone(440.0, 8000, 1.0)
}

#[test]
fn loop_tags_are_read_in_every_spelling_and_format() {
    let cases = [
        ("LOOPSTART=2000 LOOPLENGTH=3000", 2000..5000),
        ("loop_start=2000 Loop-End=5000", 2000..5000),
        ("LoopStart=0:00.25 LoopEnd=0.5", 2000..4000),
        ("LOOP_BEGIN=100 LOOPLENGTH=0", 100..8000),
        ("LOOPEND=4000", 0..4000),
        ("LOOPSTART=2000 LOOPEND=8001", 2000..8000),
        ("comment=LOOPPOINT=3000", 3000..8000),
    ];
    let folder = Folder::new();
    let formats = ["ogg", "flac", "mp3"];
    let mut outputs = String::new();
    for (index, (tags, _)) in cases.iter().enumerate() {
        for format in formats {
            outputs.extend(tags.split(' ').map(|tag| format!(" -metadata {tag}")));
            outputs += &format!(" {}", folder.path(&format!("{index}.{format}")).display());
        }
    }
    folder.ffmpeg(&folder.write("in.wav", second()), &outputs, "last.wav");
    for (index, (tags, frames)) in cases.into_iter().enumerate() {
        for format in formats {
            let file = fs::read(folder.path(&format!("{index}.{format}"))).unwrap();
            assert_eq!(whole(&file).looped, Some(frames.clone()), "{format}: {tags}");
        }
    }
    let tagged = with_chunk(second(), b"id3 ", &id3(b"TXXX", b"\0LOOPSTART\x001234"));
    assert_eq!(whole(&tagged).looped, Some(1234..8000));
}

/// Each point has a frame, a length and a label.
fn with_cues(file: Vec<u8>, points: &[(u32, u32, &str)]) -> Vec<u8> {
    let words = |words: &[u32]| bytemuck::cast_slice::<_, u8>(words).to_vec();
    let (mut cues, mut list) = (words(&[points.len() as u32]), b"adtl".to_vec());
    for (id, &(frame, length, label)) in (1..).zip(points) {
        cues.extend(words(&[id, 0, u32::from_le_bytes(*b"data"), 0, 0, frame]));
        list.extend(
            [&b"labl"[..], &words(&[5 + label.len() as u32, id]), label.as_bytes()].concat(),
        );
        list.extend(&[0, 0][..2 - label.len() % 2]);
        list.extend([&b"ltxt"[..], &words(&[20, id, length, 0, 0, 0])].concat());
    }
    let named = with_chunk(file, b"LIST", b"INFOISFT\x02\0\0\0a\0");
    with_chunk(with_chunk(named, b"cue ", &cues), b"LIST", &list)
}

#[test]
fn cue_points_mark_a_loop_unless_a_sampler_chunk_does() {
    for (points, frames) in [
        (&[(3000, 0, "")][..], Some(3000..8000)),
        (&[(3000, 1500, "Region")], Some(3000..4500)),
        (&[(10, 0, "Intro"), (6000, 0, "Loop End"), (2000, 0, "loop_start")], Some(2000..6000)),
        (&[(10, 500, "Intro"), (510, 4000, "Loop")], Some(510..4510)),
        (&[(0, 0, "Start"), (4000, 0, "Beat")], None),
        (&[(8000, 0, "End")], None),
    ] {
        assert_eq!(whole(&with_cues(second(), points)).looped, frames, "{points:?}");
    }
    let both = with_cues(with_loop(second(), 100..200), &[(3000, 0, ""), (4000, 0, "")]);
    assert_eq!(whole(&both).looped, Some(100..200));
}

#[test]
fn a_loop_that_cannot_be_followed_gets_one_warning() {
    let tagged = |tag: &[u8]| with_chunk(second(), b"id3 ", &id3(b"TXXX", tag));
    for (file, frames, warning) in [
        (with_loop(second(), 9000..9500), None, "so it is left out"),
        (with_loop(second(), 100..20_000), Some(100..8000), "so it ends with the sound"),
        (tagged(b"\0LOOPSTART\0soon"), None, "LOOPSTART is left out"),
        (with_cues(second(), &[(5, 0, "A"), (9, 0, "B")]), Some(5..8000), "first of 2 markers"),
    ] {
        assert_eq!(read(&file).unwrap().looped, frames);
        let scene = json!({"audio": {"sounds": ["a.wav"]}, "objects": []});
        let said = Project::with_scene(scene).file("a.wav", file).bake().diagnostics.to_string();
        assert_eq!(said.matches(warning).count(), 1, "{said}");
    }
}

#[test]
fn effects_and_music_repeat_the_tagged_part_and_play_the_rest_once() {
    // An introduction, a loop and an ending, each of 0.4 seconds and of its own pitch.
    let hertz = [400.0, 800.0, 1200.0];
    let source = wav(22_050, 1.2, |time| [0.5 * sine(hertz[(time / 0.4) as usize], time)]);
    let folder = Folder::new();
    let tags = "-metadata LOOPSTART=8820 -metadata LOOPLENGTH=8820";
    let ogg = fs::read(folder.ffmpeg(&folder.write("in.wav", source), tags, "a.ogg")).unwrap();
    let steps = [
        "sound = Audio.Play('tune')",
        "Audio.Stop(sound)",
        "Music.Play('tune')",
        "Music.Stop()",
        "Music.Play('tune', false)",
        "Music.Stop()",
    ];
    let scene = json!({"audio": {"sounds": [{"file": "tune.ogg", "loop": true}]}});
    let project = steps::project(scene, &steps).setting("music", json!(["tune.ogg"]));
    let mut run = project.file("tune.ogg", ogg).bake().boot_disc();
    // For how many seconds each part is heard.
    let mut listen = || {
        let start = run.audio().samples.len();
        let [wave, _] = step(&mut run).frames(150).heard_since(start);
        step(&mut run).frames(10);
        hertz.map(|hertz| {
            let moments =
                (0..120).map(|at| wave.part(0.02 * f64::from(at)..0.02 * f64::from(at + 1)));
            0.02 * moments.filter(|it| it.level_of(hertz) > 0.08).count() as f64
        })
    };
    let (effect, looping, once) = (listen(), listen(), listen());
    for [introduction, repeated, ending] in [effect, looping] {
        assert_near(introduction, 0.4, 0.06);
        assert!(repeated > 0.9 && ending == 0.0, "{effect:?} {looping:?}");
    }
    once.into_iter().for_each(|seconds| assert_near(seconds, 0.4, 0.06));
}
