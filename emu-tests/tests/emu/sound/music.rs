use emu_tests::listen::Wave;
use emu_tests::{Project, Run, json, scaled};
use greybox_art::sound::{sine, tone, wav};

use crate::steps::{self, answer, assert_near, scripted, step};

/// Two voices whose pitches wander and never repeat, so that every moment can be told from the rest.
fn wandering(time: f64) -> [f64; 2] {
    let voice = |hertz: f64, rate: f64| {
        0.5 * sine(hertz, time + 0.04 * sine(rate, time) + 0.1 * sine(rate / 7.3, time))
    };
    [voice(300.0, 0.61), voice(470.0, 0.37)]
}

/// A tone that rises by 200 Hz a second from 400, so that its pitch tells the place in the track.
fn rising(seconds: f64) -> Vec<u8> {
    wav(22_050, seconds, |time| [0.5 * sine(400.0 + 100.0 * time, time)])
}

/// Seconds into [`rising`] at `time` of the recording.
fn place_in_track(wave: &Wave, time: f64) -> f64 {
    (wave.part(time - 0.01..time + 0.01).hertz() - 400.0) / 200.0
}

#[track_caller]
fn until_heard(run: &mut Run) -> &mut Run {
    run.until(|it| it.audio().samples.iter().rev().take(100).any(|pair| pair[0] > 500))
}

/// Checks that the sound stopped once, and went on within a stride of the disc of where it was.
#[track_caller]
fn expect_one_seamless_break(run: &Run) {
    let [wave, _] = run.heard_since(0);
    let [before, after] = &wave.sounds()[..] else { panic!("{:?}", wave.sounds()) };
    let left_at = place_in_track(&wave, before.end - 0.02) + 0.02;
    let resumed_at = place_in_track(&wave, after.start + 0.03) - 0.03;
    assert_near(resumed_at, left_at, 0.12);
}

#[test]
fn music_matches_its_source_while_the_game_runs_at_full_rate() {
    let seconds = scaled(4, 60);
    let mut run = Project::with_scene(json!({"audio": {"music": "tune"}, "objects": []}))
        .setting("music", json!(["other.wav", "tune.wav"]))
        .file("tune.wav", wav(44_100, f64::from(seconds) + 0.5, wandering))
        .file("other.wav", tone(2000.0, 22_050, 1.0))
        .bake()
        .boot_disc();
    until_heard(&mut run).frames(60 * seconds + 10);
    let heard = run.heard_since(0);
    let rate = heard[0].rate;
    let decibels = |side: usize, start: f64, window: u32| {
        let first = (start * rate) as usize + window as usize * 2205;
        let source = |at: usize| wandering(at as f64 / rate - start)[side];
        let recorded = &heard[side].samples[first..][..2205];
        // The drive's filter takes a little off the level.
        let gain = Wave { rate, samples: recorded.to_vec() }.level() / 0.5;
        assert_near(gain, 0.95, 0.1);
        let samples = (first..first + 2205).map(|at| source(at) * gain).collect();
        Wave { rate, samples }.decibels_over_error(recorded)
    };
    let onset = heard[0].sounds()[0].start;
    let starts = (-40..200).map(|quarters| onset + f64::from(quarters) / 4.0 / rate);
    let start = starts.max_by_key(|&start| (1000.0 * decibels(0, start, 1)) as i64).unwrap();
    let windows = (0..20 * seconds).flat_map(|window| [0, 1].map(|side| (side, window)));
    let worst =
        windows.map(|(side, window)| decibels(side, start, window)).fold(f64::MAX, f64::min);
    println!("the worst 50 ms of {seconds} seconds match the source by {worst:.1} dB");
    assert!(worst > 25.0, "{worst} dB");
    assert!(run.stats()[1..].iter().all(|frame| frame.vblanks == 1));
}

#[test]
fn a_track_loops_to_its_loop_point_with_a_short_gap() {
    let mut run = Project::with_scene(json!({"audio": {"music": "tune"}, "objects": []}))
        .setting("music", json!([{"file": "tune.wav", "loop_start": 0.4}]))
        .file("tune.wav", rising(1.0))
        .bake()
        .boot_disc();
    let [wave, _] = until_heard(&mut run).frames(190).heard_since(0);
    let sounds = wave.sounds();
    assert_near(sounds[0].end - sounds[0].start, 1.0, 0.01);
    for round in sounds[..3].windows(2) {
        assert!(round[1].start - round[0].end <= 0.4, "{sounds:?}");
        assert_near(place_in_track(&wave, round[1].start + 0.05), 0.45, 0.01);
        assert_near(round[1].end - round[1].start, 0.6, 0.01);
    }
}

#[test]
fn music_pauses_fades_changes_and_ends() {
    let steps = [
        "Music.Play('tune')",
        "Music.Pause() assert(not Music.IsPlaying())",
        "Music.Resume() assert(Music.IsPlaying('tune') and not Music.IsPlaying('sting'))",
        "Music.SetVolume(0.5) Audio.SetEffectsVolume(0)",
        "Music.SetVolume(1) Music.FadeTo(0.25, 0.1)",
        "Music.Play('tune') Music.Stop(0.5)",
        "Music.Play('sting', false) StartCoroutine(function() \
            while Music.IsPlaying() do Wait() end done() end)",
    ];
    let mut run = steps::project(json!({}), &steps)
        .setting("music", json!(["tune.wav", {"file": "sting.wav", "volume": 0.5}]))
        .file("tune.wav", rising(6.0))
        .file("sting.wav", tone(2000.0, 22_050, 0.3))
        .bake()
        .boot_disc();
    let full = until_heard(step(&mut run)).listen(20)[0].level();
    assert!(step(&mut run).listen(20)[0].is_silent());
    expect_one_seamless_break(until_heard(step(&mut run)).frames(6));
    assert_near(step(&mut run).listen(4)[0].level() / full, 0.5, 0.02);
    assert_near(step(&mut run).frames(6).listen(4)[0].level() / full, 0.25, 0.02);
    assert_near(step(&mut run).frames(10).listen(4)[0].level() / full, 0.5, 0.1);
    assert!(run.frames(18).listen(4)[0].is_silent());

    let start = run.audio().samples.len();
    answer(&mut run);
    let [wave, _] = run.frames(30).heard_since(start);
    let [sting] = &wave.sounds()[..] else { panic!("{:?}", wave.sounds()) };
    assert_near(sting.end - sting.start, 0.3, 0.01);
    let middle = wave.part(sting.start + 0.05..sting.end - 0.05);
    assert_near(middle.hertz(), 2000.0, 0.5);
    assert_near(middle.level() / full, 0.5, 0.03);
}

fn two_scenes() -> Project {
    let lua = "function Start() print('playing', Music.IsPlaying()) end";
    steps::project(json!({"audio": {"music": "tune"}}), &["Scene.Load('second')"])
        .scene("second", scripted(json!({"audio": {"music": "tune"}}), "second.lua"))
        .file("second.lua", lua)
        .setting("loading", json!({"fade_seconds": 0}))
        .setting("music", json!(["tune.wav"]))
        .file("tune.wav", rising(4.0))
}

#[test]
fn music_waits_out_a_scene_load_and_goes_on() {
    let mut run = two_scenes().bake().boot_disc();
    step(until_heard(&mut run).frames(30)).until_logged("playing\ttrue");
    expect_one_seamless_break(until_heard(&mut run).frames(6));
}

#[test]
fn music_goes_on_after_the_lid_has_been_open() {
    let mut run = two_scenes().bake().boot_disc();
    until_heard(&mut run).frames(30).machine().set_lid_open(true).unwrap();
    assert!(run.frames(20).listen(25)[0].is_silent());
    run.machine().set_lid_open(false).unwrap();
    expect_one_seamless_break(until_heard(&mut run).frames(6));
    assert!(run.stats()[1..].iter().all(|frame| frame.vblanks == 1));
}

#[test]
fn the_stand_alone_exe_plays_its_music_in_silence() {
    let mut run = two_scenes().bake().boot_exe();
    step(run.frames(30)).until_logged("playing\ttrue").frames(10);
    assert_eq!(run.audio().peak(), 0);
}

#[test]
fn more_tracks_than_channels_each_play_alone() {
    let names: Vec<_> = (0..9).map(|index| format!("t{index}.wav")).collect();
    let steps = ["Music.Play('t8')", "Music.Play('t1')"];
    let mut project = steps::project(json!({}), &steps).setting("music", names.clone());
    for (name, index) in names.iter().zip(0..) {
        project = project.file(name, tone(500.0 + 100.0 * f64::from(index), 8000, 0.2));
    }
    let mut run = project.bake().boot_disc();
    for hertz in [1300.0, 600.0] {
        let start = step(&mut run).frames(10).audio().samples.len();
        let [wave, _] = run.frames(60).heard_since(start);
        let whole = wave.sounds().into_iter().filter(|it| it.end - it.start > 0.19);
        let pitches: Vec<_> =
            whole.map(|it| wave.part(it.start + 0.02..it.end - 0.02).hertz()).collect();
        assert!(
            !pitches.is_empty() && pitches.iter().all(|it| (it - hertz).abs() < 1.0),
            "{pitches:?}"
        );
    }
}
