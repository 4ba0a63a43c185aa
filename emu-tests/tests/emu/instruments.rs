//! Recordings in the executable, the profiler and the overlay.

use std::collections::BTreeMap;

use emu_tests::scripted::running;
use emu_tests::{InputScript, Project, json, keep_picture};
use greybox_console::host_link::SAMPLE_CYCLES;
use greybox_game::instruments::{Instruments, Mark};

fn scripted(lua: &str) -> Project {
    Project::with_scene(json!({"objects": [running("main", json!({}))]})).file("main.lua", lua)
}

fn parse(text: &str) -> InputScript {
    InputScript::parse(text, "input").unwrap()
}

#[test]
fn a_carried_recording_gives_the_game_what_the_pads_would() {
    let project = || {
        let lua = "function Update()
            local x, y = Input.Axis('move')
            print(x, y, Input.IsHeld('cross'), Input.IsHeld('l2', 2), Input.Axis('look'))
            if Time.Tick() == 90 then Application.Quit() end
        end";
        scripted(lua)
    };
    let line = |tick: i32| {
        let (x, buttons) = (f64::from(tick - 40) / 40.0, ["", "cross", "2:l2"][tick as usize % 3]);
        format!("{tick} {buttons} left_stick={x},{} right_stick=0,{x}\n", -x)
    };
    let input = parse(&(0..=80).map(line).collect::<String>());
    let mut played =
        project().fitted(Instruments::PLAYBACK, input.cues(&BTreeMap::new())).bake().boot_exe();
    let mut game = project().bake();
    game.options.input = input;
    let mut pressed = game.boot_exe();
    assert_eq!((played.until_quit(), pressed.until_quit()), (0, 0));
    assert!(pressed.log().contains("true"));
    assert_eq!(played.log(), pressed.log());
}

#[test]
fn a_real_button_ends_an_attract_mode() {
    let project =
        scripted("function Update() if Input.WasReleased('cross') then print('mine') end end");
    let cues = parse("0 cross").cues(&BTreeMap::new());
    let mut run =
        project.fitted(Instruments::PLAYBACK | Instruments::ATTRACT, cues).bake().boot_exe();
    assert_eq!(run.frames(20).log(), "");
    run.press("start").until_logged("mine");
}

#[test]
fn a_late_game_still_shows_the_frame_of_a_marked_tick() {
    let marks = BTreeMap::from([(10, Mark::PICTURE), (11, Mark::PICTURE), (21, Mark::END)]);
    let project = scripted("function Update() for i = 1, 30000 do end end");
    let mut run =
        project.fitted(Instruments::empty(), InputScript::default().cues(&marks)).bake().boot_exe();
    run.until_quit();
    let shown: Vec<_> = run
        .stats()
        .iter()
        .scan(0, |sum, it| Some(*sum + it.ticks).inspect(|&it| *sum = it))
        .collect();
    assert!(
        shown.len() < 16 && shown.contains(&11) && shown.contains(&12) && shown.ends_with(&[22]),
        "{shown:?}"
    );
}

#[test]
fn the_profiler_finds_where_scripts_spend_their_time_and_times_the_gpu() {
    let lua = "local function heavy()
        for i = 1, 6000 do end
    end
    local function light() for i = 1, 2000 do end end
    function Update() heavy() light() end";
    let mut run = scripted(lua).fitted(Instruments::PROFILER, Vec::new()).bake().boot_exe();
    run.frames(200);
    let cycles = |name: &str, line| {
        let places = run.samples().iter().filter_map(|it| it.lua.as_ref());
        let count = places
            .filter(|it| (&*it.file, &*it.function, it.line) == ("main.lua", name, line))
            .count();
        f64::from(SAMPLE_CYCLES) * count as f64 / 200.0 / f64::from(run.last_stats().cycles.scripts)
    };
    let shares = [cycles("heavy", 2), cycles("light", 4)];
    assert!((shares[0] - 0.75).abs() < 0.06 && (shares[1] - 0.25).abs() < 0.06, "{shares:?}");
    // An empty frame is one clearing of the screen.
    assert!((5000..9000).contains(&run.last_stats().gpu_cycles), "{:?}", run.last_stats());
}

#[test]
fn the_overlay_draws_its_layers_and_the_pad_switches_them() {
    let layers = Instruments::OVERLAY | Instruments::PROFILER;
    let mut run = Project::at("scenes/guards").fitted(layers, Vec::new()).bake().boot_exe();
    let picture = run.frames(130).screenshot();
    keep_picture("overlay", &picture);
    let [text, chart, colliders, paths] = [[248; 3], [64, 208, 64], [0, 248, 0], [248, 0, 248]];
    assert!(
        [text, chart, colliders].iter().all(|&it| picture.count(it) > 100)
            && picture.count(paths) > 5
    );
    let picture = run.press("select r1").frames(3).press("select r2").next_picture();
    assert_eq!([colliders, paths].map(|it| picture.count(it)), [0, 0]);
    assert!(picture.count(chart) > 100);
    assert_eq!(run.press("select l1").next_picture().count(chart), 0);

    let level = crate::level::blender_level(json!({}));
    let picture =
        level.fitted(Instruments::PORTALS, Vec::new()).bake().boot_exe().frames(5).screenshot();
    assert!(picture.count([0, 248, 248]) > 100);
}
