use emu_tests::listen::Wave;
use emu_tests::{Project, Run, json};
use greybox_art::sound::{sine, tone, wav, with_loop};
use serde_json::Value;

use crate::steps::{self, answer, assert_near, step};

/// A scene with the sounds "hum" and "high", which loop at 440 and 1,000 Hz, and a short "beep".
fn project(mut scene: Value, steps: &[&str]) -> Project {
    scene["audio"]["sounds"] = json!([
        {"file": "hum.wav", "loop": true},
        {"file": "high.wav", "loop": true, "priority": 200},
        "beep.wav",
    ]);
    steps::project(scene, steps)
        .file("hum.wav", tone(440.0, 22_050, 0.1))
        .file("high.wav", tone(1000.0, 22_050, 0.1))
        .file("beep.wav", tone(700.0, 22_050, 0.2))
}

/// After the next step, each side's level as a share of the tones' own.
#[track_caller]
fn expect_levels(run: &mut Run, expected: [f64; 2]) {
    for (wave, expected) in step(run).listen(4).iter().zip(expected) {
        assert_near(wave.level() / 0.5, expected, 0.03);
    }
}

fn source(name: &str, position: [f32; 3], source: Value) -> Value {
    json!({"name": name, "position": position, "static": false, "components": {"audio_source": source}})
}

#[test]
fn a_440_hz_clip_measures_440_hz_and_lasts_its_length() {
    let scene = json!({"objects": [source("Tone", [0.0; 3], json!({"audio_clip": "a.wav"}))]});
    let game = Project::with_scene(scene).file("a.wav", tone(440.0, 48_000, 0.5)).bake();
    let mut run = game.boot_disc();
    for wave in run.listen(45) {
        assert_near(wave.part(0.1..0.4).hertz(), 440.0, 0.05);
        assert_near(wave.part(0.1..0.4).level(), 0.5, 0.01);
        // The recording begins with the first picture, which takes two frames to show.
        let [sound] = &wave.sounds()[..] else { panic!("{:?}", wave.sounds()) };
        assert_near(sound.end, 0.49, 0.03);
    }
    assert_eq!((run.stats()[5].voices_playing, run.last_stats().voices_playing), (1, 0));
}

#[test]
fn loops_are_in_tune_and_have_no_click() {
    // No loop is a whole number of blocks, and the last does not even meet its own start.
    let whole = tone(441.0, 22_050, 0.02);
    let marked = with_loop(tone(480.0, 48_000, 0.2), 1013..2313);
    let cut = tone(440.0, 22_050, 0.1001);
    let sounds = ["a.wav", "b.wav", "c.wav"].map(|file| json!({"file": file, "loop": true}));
    let steps = ["a", "b", "c"].map(|name| format!("Audio.StopAll() Audio.Play('{name}')"));
    let steps = steps.each_ref().map(String::as_str);
    let project = steps::project(json!({"audio": {"sounds": sounds}}), &steps);
    let whole = with_loop(whole, 0..400);
    let game = project.file("a.wav", whole).file("b.wav", marked).file("c.wav", cut).bake();
    let mut run = game.boot_exe();
    for (hertz, tolerance) in [(441.0, 0.15), (480.0, 0.15), (440.0, 0.7)] {
        let [wave, _] = step(&mut run).listen(25);
        assert_near(wave.hertz(), hertz, tolerance);
        assert_near(wave.level(), 0.5, 0.01);
        assert!(wave.roughness() < 0.01, "{hertz} Hz has a click of {}", wave.roughness());
    }
}

#[test]
fn volume_pan_and_pitch_follow_the_script() {
    let steps = [
        "id = Audio.Play('hum', 0.5, 1, -1)",
        "Audio.SetVolume(id, 1) Audio.SetPan(id, 0.5)",
        "Audio.SetPan(id, 0) Audio.SetEffectsVolume(0.5) Music.SetVolume(0)",
        "Audio.SetMasterVolume(0.5) assert(Audio.GetMasterVolume() + Audio.GetEffectsVolume() == 1)",
        "Audio.SetPitch(id, 1.5) assert(Audio.IsPlaying(id))",
        "Audio.Stop(id) assert(not Audio.IsPlaying(id))",
    ];
    let mut run = project(json!({}), &steps).bake().boot_exe();
    for levels in [[0.5, 0.0], [0.5, 1.0], [0.5, 0.5], [0.25, 0.25]] {
        expect_levels(&mut run, levels);
    }
    assert_near(step(&mut run).listen(8)[0].hertz(), 660.0, 0.3);
    assert!(step(&mut run).listen(3)[0].is_silent());
}

#[test]
fn a_spatial_source_fades_with_distance_and_comes_from_its_side() {
    let hum = json!({"audio_clip": "hum.wav", "loop": true, "spatial": true, "max_distance": 10});
    let camera = json!({"name": "Camera", "static": false, "components": {"camera": {}}});
    let steps = [
        "bee = GameObject.Find('Bee')",
        "bee.position = Vector3(0, 0, -6)",
        "bee.position = Vector3(2, 0, 0)",
        "GameObject.Find('Camera').rotation = Vector3(0, 180, 0)",
        "bee.position = Vector3(0, 0, 30)",
        "assert(AudioSource.IsPlaying(bee)) bee.position = Vector3(0, 1, 0)",
        "bee.enabled = false",
        "bee.enabled = true AudioSource.SetVolume(bee, 0.5)",
        "AudioSource.Stop(bee)",
        "Audio.PlayAt('hum', Vector3(2, 0, 0))",
        "Audio.StopAll() Audio.PlayAt('hum', bee) bee.position = Vector3(-2, 0, 0)",
        "GameObject.Destroy(bee)",
    ];
    let scene = json!({"objects": [camera, source("Bee", [0.0, 0.0, -1.0], hum)]});
    let mut run = project(scene, &steps).bake().boot_exe();
    for levels in [[1.0, 1.0], [0.25, 0.25], [0.2, 1.0], [1.0, 0.2], [0.0, 0.0]] {
        expect_levels(&mut run, levels);
    }
    assert_eq!(run.last_stats().voices_playing, 0);
    for levels in [[1.0, 1.0], [0.0; 2], [0.5; 2], [0.0; 2], [1.0, 0.2], [0.2, 1.0], [0.0; 2]] {
        expect_levels(&mut run, levels);
    }
}

#[test]
fn a_spawned_object_plays_its_sound_which_outlives_it() {
    let coin = json!({"name": "Coin", "components": {"audio_source": {"audio_clip": "beep.wav"}}});
    let spawn = "local coin = GameObject.Spawn('coin', Vector3(0, 0, 0)) \
        Time.After(0.02, function() GameObject.Destroy(coin) end)";
    let scene = json!({"pools": [{"prefab": "coin.prefab.json", "count": 1}]});
    let project = project(scene, &[spawn; 2]).file("coin.prefab.json", coin.to_string());
    let mut run = project.bake().boot_exe();
    step(step(run.frames(5)).frames(20)).frames(20);
    let sounds = run.heard_since(0)[0].sounds();
    assert_eq!(sounds.len(), 2, "{sounds:?}");
    sounds.iter().for_each(|sound| assert_near(sound.end - sound.start, 0.2, 0.01));
}

#[test]
fn a_25th_sound_takes_the_voice_of_the_oldest_of_the_least_important() {
    let steps = [
        "hum = Audio.Play('hum', 0.5) for i = 1, 23 do Audio.Play('high', 0) end",
        "Audio.Play('high', 0.5) assert(not Audio.IsPlaying(hum))",
        "done(Audio.Play('hum'))",
    ];
    let mut run = project(json!({}), &steps).bake().boot_exe();
    let tones = |wave: &Wave| [440.0, 1000.0].map(|hertz| wave.level_of(hertz) > 0.1);
    assert_eq!(tones(&step(&mut run).listen(4)[0]), [true, false]);
    assert_eq!(tones(&step(&mut run).listen(4)[0]), [false, true]);
    assert_eq!(answer(&mut run), "nil");
    assert_eq!(tones(&run.listen(4)[0]), [false, true]);
    assert_eq!(run.last_stats().voices_playing, 24);
    assert_eq!(run.overflows(emu_tests::Limit::Voices), 2);
}

#[test]
fn reverb_rings_on_after_the_sound() {
    let steps = ["", "Audio.SetReverb('off')", "Audio.SetReverb('space', 1)"]
        .map(|change| format!("{change} Audio.Play('beep')"));
    let scene = json!({"audio": {"reverb": "hall"}});
    let mut run = project(scene, &steps.each_ref().map(String::as_str)).bake().boot_exe();
    assert!(run.listen(5)[0].is_silent());
    for rings in [true, false, true] {
        let [tail, _] = step(&mut run).frames(15).listen(10);
        assert_eq!(!tail.is_silent(), rings, "{}", tail.level());
    }
}

#[test]
fn overflowing_sound_ram_is_refused_with_a_rate_that_fits() {
    let long = wav(22_050, 25.0, |time| [0.1 * sine(200.0, time)]);
    let with_rate = |rate: u32| {
        let audio = json!({"sample_rate": rate, "sounds": ["a.wav", "b.wav"]});
        let steps = ["fails('sound RAM', Audio.SetReverb, 'echo') Audio.Play('b')"];
        steps::project(json!({"audio": audio}), &steps).file("a.wav", &long).file("b.wav", &long)
    };
    let errors = with_rate(22_050).errors();
    assert!(errors.contains("315008  a.wav (25.0 s at 22050 Hz)"), "{errors}");
    let rate = errors.split("\"sample_rate\": ").nth(1).and_then(|it| it.split('}').next());
    let rate: u32 = rate.unwrap().parse().unwrap();
    assert!(with_rate(rate + 50).errors().contains("sound RAM"));
    let mut run = with_rate(rate).bake().boot_exe();
    assert_near(step(&mut run).listen(10)[0].hertz(), 200.0, 0.3);
}

#[test]
fn mistakes_in_scripts_are_errors() {
    let project_with = |lua: &str| project(json!({}), &[lua]);
    let errors =
        project_with("Music.Play('tune') Scene.Load('mian') Audio.SetReverb('hal')").errors();
    for words in ["no track is named \"tune\"", "did you mean \"main\"", "did you mean \"hall\""] {
        assert!(errors.contains(words), "{errors}");
    }
    let game = project_with(
        "if false then Audio.Play('bep') end
        fails('no sound named', Audio.Play, 'nothing')
        fails('out of range', Audio.Play, 'beep', 2)
        fails('out of range', Audio.Play, 'beep', 1, -1)
        fails('Vector3 expected', Audio.PlayAt, 'beep', 'here')
        fails('value expected', Audio.Stop)
        fails('has no audio_source', AudioSource.Play, self)
        fails('no reverb', Audio.SetReverb, 'cave')
        fails('no track', Music.Play, 'tune')
        fails('out of range', Music.FadeTo, 1, 30000)
        fails('no scene', Scene.Load, 'moon')
        fails('at most 63', Scene.Reload, string.rep('x', 300))
        for _, id in ipairs{-1, 0, 24, 31, 1073741823} do Audio.SetPitch(id, 16) Audio.Stop(id) end
        Audio.Stop(nil) Music.Stop(1) Music.Resume()
        Audio.PlayAt('beep', Vector3(32767, -32767, 32767), 1, 16) Audio.Play('beep', 0, 0)
        done()",
    )
    .bake();
    assert!(game.diagnostics.to_string().contains("did you mean \"beep\""), "{}", game.diagnostics);
    let mut run = game.boot_exe();
    answer(&mut run);
    run.frames(3);
}
