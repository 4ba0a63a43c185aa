use std::fs;

use emu_tests::heavy::heavy_scene;
use emu_tests::{Baked, Error, Project, Run, json, keep_picture, scaled};
use greybox_art::sound::tone;
use greybox_baker::output::DiscListing;

use crate::steps::{self, scripted, step};

const RED: [u8; 3] = [248, 0, 0];
const BLUE: [u8; 3] = [0, 0, 248];
const INK: [u8; 3] = [0xd0; 3];
const SCREEN: usize = 320 * 240;

fn red_then(second: serde_json::Value) -> Project {
    steps::project(json!({"background": "#f80000"}), &["Scene.Load('second')"])
        .scene("second", second)
}

fn red_then_blue() -> Project {
    red_then(json!({"background": "#0000f8", "objects": []}))
}

#[track_caller]
fn until_blue(run: &mut Run) -> &mut Run {
    run.until(|it| it.screenshot().count(BLUE) == SCREEN)
}

#[test]
fn a_change_fades_out_and_in_and_tells_the_scripts() {
    let first = "function Start() Scene.Load('second', 'gate') Scene.Load('main') print(Scene.IsLeaving()) end
        function OnSceneExit() print('left', Scene.GetName(), Time.Tick()) end";
    let second = "function Start() print(Scene.GetName(), Scene.GetSpawn(), Scene.IsLeaving()) end
        function Update() assert(Input.IsHeld('cross') and not Input.WasPressed('cross')) end";
    let mut run = Project::with_scene(scripted(json!({"background": "#f80000"}), "first.lua"))
        .scene("second", scripted(json!({"background": "#0000f8"}), "second.lua"))
        .file("first.lua", first)
        .file("second.lua", second)
        .bake()
        .boot_disc();
    let mut colors = Vec::new();
    run.hold("cross").frames(1).until(|it| {
        colors.push(it.screenshot().pixel(5, 5));
        colors.ends_with(&[BLUE])
    });
    colors.dedup();
    let black = colors.iter().position(|&color| color == [0; 3]).unwrap();
    assert!(colors[..=black].is_sorted_by(|a, b| a[0] > b[0]), "{colors:?}");
    assert!(colors[black..].is_sorted_by(|a, b| a[2] < b[2]), "{colors:?}");
    assert!(black >= 12 && colors.len() - black >= 12, "{colors:?}");
    assert_eq!(run.log(), "true\nleft\tmain\t14\nsecond\tgate\tfalse\n");
}

#[test]
fn a_mebibyte_loads_within_four_seconds_behind_a_progress_bar() {
    let game = heavy_scene(steps::project(json!({}), &["Scene.Load('heavy')"]), 1 << 20)
        .setting("loading", json!({"fade_seconds": 0}))
        .bake();
    let mut run = game.boot_disc();
    step(&mut run);
    let (start, shown) = ((*run).frames(), run.stats().len());
    let mut ink = Vec::new();
    for _ in 0..3 {
        ink.push(run.frames(45).screenshot().count(INK));
    }
    keep_picture("loading", &run.screenshot());
    assert!(ink[0] > 0 && ink.is_sorted_by(|a, b| a < b), "{ink:?}");
    run.until(|it| it.stats().len() > shown);
    let frames = (*run).frames() - start + 3;
    assert!(frames <= 240, "{frames} frames");
}

/// Each visit uses a quarter of the heap, every voice, timers and the card's queue.
#[test]
fn many_scene_changes_leak_nothing() {
    let changes = scaled(20, 200);
    let lua = format!(
        "function Start()
            local visit = State.Get('visit', 0) State.Set('visit', visit + 1)
            print(collectgarbage('count'), Audio.Play('hum'))
            litter = {{}} for i = 1, 30 do litter[i] = string.rep('x', 500 + i) end
            for i = 1, 23 do assert(Audio.Play('hum', 0)) Time.Every(1, print) end
            if visit < {changes} then Scene.Load(Scene.GetName() == 'main' and 'second' or 'main') end
        end"
    );
    let scene = scripted(json!({"background": "#0000f8"}), "hop.lua");
    let mut game = Project::with_scene(scene.clone())
        .scene("second", scene)
        .file("hop.lua", lua)
        .file("hum.wav", tone(440.0, 22_050, 0.1))
        .setting("sounds", json!([{"file": "hum.wav", "loop": true}]))
        .setting("lua", json!({"heap_kib": 64}))
        .setting("loading", json!({"fade_seconds": 0}))
        .bake();
    game.options.pad = emu_tests::PadKind::Digital;
    let mut run = game.boot_exe();
    let mut untouched = Vec::new();
    for visit in 0..=changes {
        run.until(|it| it.log().lines().count() > visit);
        // What no scene has written yet is still as it was at power-on.
        let ram = run.machine().ram().unwrap();
        untouched.extend([4, changes].contains(&visit).then(|| never_written(ram)));
    }
    let log = run.log().into_owned();
    let visits: Vec<_> = log.lines().collect();
    assert!(visits.iter().zip(&visits[2..]).all(|(a, b)| a == b), "{log}");
    assert!(untouched[0] > 1 << 19 && untouched[0] == untouched[1], "{untouched:?}");
    let [wave, _] = until_blue(&mut run).listen(5);
    assert!((wave.hertz() - 440.0).abs() < 0.5 && run.last_stats().vblanks == 1);
}

/// The bytes of RAM in kibibytes that are all zero.
fn never_written(ram: &[u8]) -> usize {
    1024 * ram[0x1_0000..].chunks(1024).filter(|piece| **piece == [0; 1024]).count()
}

#[test]
fn reload_starts_the_scene_afresh_at_the_same_spawn() {
    let lua = "function Start(self)
        local visit = State.Get('visit', 0) State.Set('visit', visit + 1)
        print(self.position.x, Scene.GetSpawn(), marker) marker = 1 self.position = Vector3(5, 0, 0)
        if visit == 0 then Scene.Reload('well') elseif visit == 1 then Scene.Reload() else print('done') end
    end";
    let project = Project::with_scene(scripted(json!({}), "a.lua")).file("a.lua", lua);
    let mut run = project.setting("loading", json!({"fade_seconds": 0})).bake().boot_exe();
    assert_eq!(
        run.until_logged("done").log(),
        "0.0\tnil\tnil\n0.0\twell\tnil\n0.0\twell\tnil\ndone\n"
    );
}

#[test]
fn an_open_lid_is_waited_out() {
    let mut run = red_then_blue().bake().boot_disc();
    run.frames(1).machine().set_lid_open(true).unwrap();
    // For longer than all of the drive's retries.
    let picture = step(&mut run).frames(240).screenshot();
    keep_picture("lid", &picture);
    assert!(picture.count(INK) > 500 && picture.count(RED) == 0);
    run.machine().set_lid_open(false).unwrap();
    until_blue(&mut run);
}

#[test]
fn a_lid_opened_in_the_middle_of_a_load_is_waited_out() {
    let project = steps::project(json!({}), &["Scene.Load('heavy')"]);
    let mut run = heavy_scene(project, 200_000)
        .setting("loading", json!({"fade_seconds": 0}))
        .bake()
        .boot_disc();
    let shown = step(&mut run).frames(25).stats().len();
    run.machine().set_lid_open(true).unwrap();
    assert_eq!(run.frames(60).stats().len(), shown);
    run.machine().set_lid_open(false).unwrap();
    run.until(|it| it.stats().len() > shown);
}

/// The disc with the second scene's sector scratched beyond repair.
fn scratched(game: &Baked) -> Vec<u8> {
    let mut bin = game.game.bin.clone();
    let sector = DiscListing::read(&bin).unwrap().files.last().unwrap().sector;
    bin[sector * 2352 + 40..][..1000].fill(0x55);
    bin
}

#[test]
fn an_unreadable_scene_ends_with_the_reason_on_the_screen() {
    let game = red_then_blue().bake();
    fs::write(game.path("bin"), scratched(&game)).unwrap();
    let mut run = game.boot_disc();
    let Error::Crash { message, .. } = step(&mut run).until_failure() else { panic!("it hung") };
    assert!(message.contains("scene 1") && message.contains("disc"), "{message}");
    (0..10).for_each(|_| drop(run.step()));
    keep_picture("unreadable", &run.screenshot());
    assert!(run.screenshot().count_where(|color| color.iter().all(|&it| it > 200)) > 300);
}

#[test]
fn a_bad_read_is_tried_again() {
    // The emulator remembers the last 256 sectors, so the scene must be longer.
    let mut game = heavy_scene(steps::project(json!({}), &["Scene.Load('heavy')"]), 600_000)
        .setting("loading", json!({"fade_seconds": 0}))
        .bake();
    game.options.core_options.push(("beetle_psx_cdimagecache".into(), "disabled".into()));
    fs::write(game.path("bin"), scratched(&game)).unwrap();
    let mut run = game.boot_disc();
    // By now a good read would be over.
    let shown = step(&mut run).stats().len();
    assert_eq!(run.frames(170).stats().len(), shown);
    let mut bin = fs::OpenOptions::new().write(true).open(game.path("bin")).unwrap();
    std::io::Write::write_all(&mut bin, &game.game.bin).unwrap();
    run.until(|it| it.stats().len() > shown);
}

#[test]
fn input_reaches_the_same_ticks_from_the_disc_as_from_the_exe() {
    let lua =
        "function Update() if Input.WasPressed('cross') then print('done', Time.Tick()) end end";
    let first = "function Start() Scene.Load('second') end";
    let mut game = Project::with_scene(scripted(json!({}), "first.lua"))
        .scene("second", scripted(json!({}), "second.lua"))
        .file("first.lua", first)
        .file("second.lua", lua)
        .bake();
    game.options.input = emu_tests::InputScript::parse("0\n20 cross", "input").unwrap();
    for mut run in [game.boot_disc(), game.boot_exe()] {
        assert_eq!(steps::answer_since(&mut run, 0), "5");
    }
}
