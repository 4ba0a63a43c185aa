//! Cutscenes.

use emu_tests::scripted::{Scripted, boot, checked, pass, running};
use emu_tests::staging::camera;
use emu_tests::{Project, json};
use greybox_art::sound::tone;
use serde_json::Value;

fn cutscene(lua: &str) -> Project {
    let tracks = json!([
        {"object": "Cart", "transform": [{"time": 0, "position": [0, 0, 0]}, {"time": 1, "position": [6, 0, 0]}]},
        {"object": "Crane", "look_at": "Cart", "camera": [{"time": 0.25, "fov": 80}, {"time": 0.75, "fov": 40}]},
        {"object": "Flag", "activation": [{"time": 0.5}], "clips": [{"time": 0.5, "clip": "up"}]},
        {"object": "Fire", "particles": [{"time": 0.5, "burst": 7}]},
        {"calls": [{"time": 0.4, "function": "Say", "argument": "hello", "on_skip": false}, {"time": 0.9, "function": "Say", "argument": 3}]},
        {"ui": [{"time": 0.25, "element": "Bar", "visible": true, "value": 1, "position": [40, 0], "seconds": 0.5}, {"time": 0.5, "element": "Line", "text_key": "bye"}]},
    ]);
    let up = json!({"play_on_start": false, "loop": false, "states": [{"name": "up", "keys": [{"time": 0, "position": [0, 0, 0]}, {"time": 0.25, "position": [0, 2, 0]}]}]});
    let scene = json!({
    "canvases": [{"name": "C", "elements": [{"type": "progress_bar", "name": "Bar", "value": 0, "visible": false}, {"type": "text", "name": "Line", "text": "Hello"}]}],
    "objects": [
        camera(), {"name": "Cart", "static": false}, {"name": "Flag", "enabled": false, "components": {"transform_animator": up}},
        {"name": "Crane", "position": [3, 0, 4], "static": false, "components": {"camera": {"enabled": false}}},
        {"name": "Fire", "components": {"particle_system": {"play_on_start": false, "lifetime": 5}}},
        running("ear", json!({"name": "Show", "components": {"timeline": {"tracks": tracks, "play_on_start": false, "skip_action": "start"}}})),
    ]});
    let ear = "function Say(self, what) print(what) end function OnTimelineFinished(self, skipped) print('end', skipped) end";
    let ended = "assert(not Timeline.IsPlaying(show) and Camera.GetActive().name == 'Camera' and UI.GetValue('Bar') == 1 and UI.GetText('Line') == 'Bye')
        near(find('Cart').position.x, 6) near(find('Flag').position.y, 2)";
    checked(scene, &format!("local show = find('Show') Timeline.Play(show) {lua} {ended}"))
        .script("ear", ear)
        .setting("languages", json!({"en": {"strings": {"bye": "Bye"}}}))
}

#[test]
fn every_kind_of_track_plays() {
    let lua = "ticks(30) near(Timeline.GetTime(show), 0.5) near(Timeline.GetLength(show), 1) near(find('Cart').position.x, 3)
        assert(Camera.GetActive().name == 'Crane') near(Camera.GetFov(find('Crane')), 60, 1) near(find('Crane').forward, V(0, 0, -1))
        near(UI.GetValue('Bar'), 0.5, 0.05) near(UI.GetPosition('Bar'), 20, 2) assert(UI.IsVisible('Bar'))
        ticks(1) assert(find('Flag').active and ParticleSystem.GetCount() == 7)
        Timeline.SetPaused(show, true) ticks(9) near(find('Cart').position.x, 3.1) Timeline.SetPaused(show, false)
        Timeline.SetSpeed(show, 2) ticks(20)";
    assert_eq!(pass(&cutscene(lua), ""), "hello; 3; end false");
}

#[test]
fn skipping_leaves_the_scene_as_playing_would_have() {
    assert_eq!(pass(&cutscene("ticks(3) Timeline.Skip(show) ticks(2)"), ""), "3; end true");
    assert_eq!(
        pass(&cutscene("ticks(8) assert(ParticleSystem.GetCount() == 0)"), "5 start"),
        "3; end true"
    );
}

#[test]
fn stopping_gives_the_camera_back_and_raises_nothing() {
    let lua = "ticks(20) Timeline.Stop(show) ticks(60) near(find('Cart').position.x, 2) assert(Camera.GetActive().name == 'Camera') do return end";
    assert_eq!(pass(&cutscene(lua), ""), "");
}

#[test]
fn a_timeline_waits_while_its_object_is_disabled() {
    let slide =
        json!([{"transform": [{"position": [0, 0, 0]}, {"time": 1, "position": [6, 0, 0]}]}]);
    for loops in [true, false] {
        let lift = json!({"name": "Lift", "static": false, "components": {"timeline": {"loop": loops, "tracks": slide}}});
        let scene = json!({"objects": [{"name": "Room", "children": [lift]}]});
        let lua =
            "local room, lift = find('Room'), find('Lift') ticks(10) local x = lift.position.x
            room.enabled = false ticks(20) near(lift.position.x, x) assert(Timeline.IsPlaying(lift))
            room.enabled = true ticks(10) near(lift.position.x, x + 1)";
        assert_eq!(pass(&checked(scene, lua), ""), "");
    }
}

#[test]
fn disabling_a_cutscene_gives_the_camera_back_and_only_a_loop_starts_again() {
    for (loops, after) in [(true, "true Crane"), (false, "false Camera")] {
        let tracks = json!([{"object": "Crane", "camera": [{}]}]);
        let scene = json!({"objects": [camera(), {"name": "Crane", "components": {"camera": {"enabled": false}}},
            {"name": "Show", "components": {"timeline": {"loop": loops, "duration": 2, "tracks": tracks}}}]});
        let lua = "local show = find('Show') ticks(10) assert(Camera.GetActive().name == 'Crane')
            show.enabled = false ticks(5) assert(Camera.GetActive().name == 'Camera')
            show.enabled = true ticks(3) print(Timeline.IsPlaying(show), Camera.GetActive().name)";
        assert_eq!(pass(&checked(scene, lua), ""), after);
    }
}

fn with_sounds(tracks: Value) -> Project {
    let source = json!({"audio_clip": "mid.wav", "loop": true, "play_on_start": false});
    let scene = json!({"audio": {"sounds": [{"file": "low.wav", "loop": true}]},
        "objects": [{"components": {"timeline": {"tracks": tracks}, "audio_source": source}}]});
    let project = Project::with_scene(scene).setting("music", json!(["high.wav"]));
    [("low", 300.0, 0.2), ("mid", 500.0, 0.2), ("high", 800.0, 3.0)].into_iter().fold(
        project,
        |project, (name, hertz, seconds)| {
            project.file(&format!("{name}.wav"), tone(hertz, 22_050, seconds))
        },
    )
}

#[test]
fn sound_and_music_keys_are_heard() {
    let sounds = json!([{"time": 0, "sound": "low"}, {"time": 0.5, "sound": "low", "stop": true}, {"time": 0.5}, {"time": 1, "stop": true}]);
    let music = json!([{"time": 1, "track": "high"}, {"time": 2, "track": "none"}]);
    let mut run = with_sounds(json!([{"sounds": sounds, "music": music}])).bake().boot_disc();
    for (wait, hertz) in [(5, 300.0), (15, 500.0), (45, 800.0)] {
        let heard = run.frames(wait).listen(15)[0].hertz();
        assert!((heard - hertz).abs() < 3.0, "{heard} Hz is not {hertz}");
    }
    assert!(run.frames(20).listen(10)[0].level() < 0.001);
}

#[test]
fn a_timeline_can_hold_the_player_still_and_fade_the_screen() {
    let timeline = json!({"lock_players": true, "tracks": [{"fades": [{"time": 0, "seconds": 0.5, "color": "#f00"}]}]});
    let scene = json!({"objects": [{"name": "Player", "components": {"player_motor": {"use_gravity": false}, "timeline": timeline}}]});
    let lua = "ticks(25) near(find('Player').position.z, 0) ticks(25) assert(find('Player').position.z < -0.5)";
    let mut run = boot(&checked(scene, lua), "2 up");
    run.until_quit();
    assert_eq!(run.screenshot().count([255, 0, 0]), 320 * 240);
}

#[test]
fn a_track_that_cannot_work_is_refused() {
    for (track, words) in [
        (json!({"sounds": [{"sound": "lwo"}]}), "did you mean \"low\"?"),
        (json!({"music": [{"track": "hihg"}]}), "did you mean \"high\"?"),
        (json!({"ui": [{"element": "Bar"}]}), "no canvas or element is named"),
        (json!({"transform": [{"position": [1, 0, 0]}]}), "is static"),
        (json!({"camera": [{}]}), "has no camera"),
    ] {
        let said = with_sounds(json!([track])).errors();
        assert!(said.contains(words), "{said}");
    }
}
