//! `greybox new` and `greybox test`.

use std::fs;

use emu_tests::{Screenshot, json, keep_picture};
use glam::Vec2;

use crate::work_folder::{BLUE, WorkFolder, sample};

#[test]
fn every_template_bakes_cleanly_and_passes_its_test() {
    let work = WorkFolder::new();
    for template in ["first-person", "third-person", "empty"] {
        work.greybox(&format!("new {template} --template {template}"), 0);
        assert_eq!(work.greybox(&format!("bake {template}"), 0).stderr, "");
        assert!(work.greybox(&format!("test {template}"), 0).stdout.ends_with(": ok\n"));
        work.greybox(&format!("run {template} --frames 20 --screenshot first.png"), 0);
        keep_picture(template, &Screenshot::load(&work.path("first.png")).unwrap());
        assert_eq!(work.list(&format!("{template}/.greybox")), ["api.lua", "schema.json"]);
    }
}

#[test]
fn the_floor_lines_of_a_new_project_are_straight_to_two_pixels() {
    let work = WorkFolder::new();
    work.greybox("new fresh", 0);
    work.greybox("run fresh --frames 20 --screenshot floor.png", 0);
    let picture = Screenshot::load(&work.path("floor.png")).unwrap();
    let is_dark = |x: u32, y: u32| picture.pixel(x, y).iter().all(|&channel| channel < 110);
    // The middles of the lines that cross a row, on either side of the hero.
    let crossings = |y: u32| {
        let dark = Vec::from_iter((0..135).chain(185..320).filter(|&x| is_dark(x, y)));
        let runs = dark.chunk_by(|a, b| a + 1 == *b).filter(|run| run.len() < 12);
        Vec::from_iter(
            runs.map(|run| Vec2::new((run[0] + run[run.len() - 1]) as f32 / 2.0, y as f32)),
        )
    };
    let starts = crossings(236);
    assert_eq!(starts.len(), 4, "{starts:?}");
    for start in starts {
        let mut line = vec![start];
        for y in (140..236).rev() {
            let last = line[line.len() - 1];
            line.extend(crossings(y).into_iter().find(|it| it.distance(last) < 8.0));
        }
        let along = (line[line.len() - 1] - start).normalize();
        let stray = line.iter().map(|&it| along.perp_dot(it - start).abs()).fold(0.0, f32::max);
        assert!(line.len() > 70 && stray <= 2.0, "{stray} pixels in {line:?}");
    }
}

#[test]
fn new_replaces_no_file() {
    let work = WorkFolder::new();
    assert!(work.greybox("new game", 1).stderr.contains("exists already"));
    assert_eq!(work.list("game"), ["greybox.json", "main.scene.json"]);
    work.write(".gitignore", "mine");
    work.greybox("new .", 0);
    assert_eq!(work.read(".gitignore"), b"mine");
}

#[test]
fn new_gives_each_game_a_name_and_a_serial_of_its_own() {
    let work = WorkFolder::new();
    let [first, second] = ["a", "b"].map(|parent| {
        work.greybox(&format!("new {parent}/v0.1~racer --template empty"), 0);
        let settings = work.read(&format!("{parent}/v0.1 racer/greybox.json"));
        serde_json::from_slice::<serde_json::Value>(&settings).unwrap()
    });
    assert_eq!(first["name"], "v0.1 racer");
    assert!(first["serial"].is_string() && first["serial"] != second["serial"]);
}

#[test]
fn a_failed_test_changes_no_golden_image() {
    let work = WorkFolder::new();
    fs::create_dir_all(work.path("game/tests/golden")).unwrap();
    work.write("game/tests/late.lua", "function Update() assert(Time.Tick() < 6) end");
    work.write(
        "game/tests/quit.lua",
        "function Update() if Time.Tick() > 6 then Application.Quit() end end",
    );
    for (name, test) in [
        ("log", json!({"screenshots": [2], "ticks": 9, "log": ["won"]})),
        ("late", json!({"screenshots": [2], "ticks": 9, "script": "late.lua"})),
        ("quit", json!({"screenshots": [2, 50], "script": "quit.lua"})),
        ("good", json!({"screenshots": [2]})),
    ] {
        work.write(&format!("game/tests/{name}.test.json"), test.to_string());
        work.write(&format!("game/tests/golden/{name}-2.png"), "old");
    }
    assert!(work.greybox("test game --update", 1).stderr.contains("3 of 4 tests failed"));
    work.assert_shows_the_scene("game/tests/golden/good-2.png");
    for name in ["log", "late", "quit"] {
        assert_eq!(work.read(&format!("game/tests/golden/{name}-2.png")), b"old");
    }
}

#[test]
fn every_sample_bakes_without_a_warning_and_passes_its_tests() {
    let work = WorkFolder::new();
    for name in work.list(&sample("").replace('~', " ")) {
        let said = work.greybox(&format!("check {}", sample(&name)), 0).stderr;
        assert!(!said.contains("warning"), "{name}: {said}");
        work.greybox(&format!("test {}", sample(&name)), 0);
    }
}

#[test]
fn golden_images_are_written_on_request_and_a_difference_is_shown() {
    let work = WorkFolder::new();
    fs::create_dir(work.path("game/tests")).unwrap();
    work.write("game/tests/look.test.json", r#"{"screenshots": [3]}"#);
    assert!(work.greybox("test game", 1).stdout.contains("--update"));
    work.greybox("test game --update", 0);
    work.assert_shows_the_scene("game/tests/golden/look-3.png");
    work.greybox("test game", 0);
    let scene = String::from_utf8(work.read("game/main.scene.json")).unwrap();
    work.write("game/main.scene.json", scene.replace("#f80000", "#e00000"));
    assert!(work.greybox("test game", 1).stdout.contains("look-3-difference.png"));
    let difference =
        Screenshot::load(&work.path("game/build/tests/look-3-difference.png")).unwrap();
    assert!(
        difference.count([255, 0, 0]) > 1000 && difference.count(BLUE.map(|it| it / 4)) > 60_000
    );
    work.write("game/tests/look.test.json", r#"{"screenshots": [3], "tolerance": 32}"#);
    work.greybox("test game", 0);
}

#[test]
fn each_way_to_fail_is_told_and_the_other_tests_still_run() {
    let work = WorkFolder::new();
    assert!(work.greybox("test game", 1).stderr.contains("no test to run"));
    fs::create_dir(work.path("game/tests")).unwrap();
    let cases = [
        (
            "a",
            json!({"log": ["one", "two"]}),
            "print('one') print('two') Application.Quit()",
            "a: ok",
        ),
        (
            "b",
            json!({"log": ["two", "one"]}),
            "print('one') print('two') Application.Quit()",
            "the log lacks \"one\"",
        ),
        ("c", json!({}), "assert(1 == 2, 'no sum')", "no sum"),
        ("d", json!({}), "Application.Quit(3)", "status 3"),
        ("e", json!({}), "", "did not call Application.Quit"),
        ("f", json!({"ticks": 5, "pad": "digital"}), "assert(not Input.IsAnalog())", "f: ok"),
        ("g", json!({"after": "d"}), "", "follows \"d\""),
        ("h", json!({"input": ["3 jump"]}), "", "no button or stick"),
    ];
    for (name, test, lua, _) in &cases {
        let mut test = test.clone();
        test["script"] = format!("{name}.lua").into();
        work.write(&format!("game/tests/{name}.test.json"), test.to_string());
        work.write(&format!("game/tests/{name}.lua"), format!("function Start() {lua} end"));
    }
    let outcome = work.greybox("test game", 1);
    assert!(cases.iter().all(|case| outcome.stdout.contains(case.3)), "{}", outcome.stdout);
    assert!(outcome.stderr.contains("6 of 8 tests failed"));
    assert_eq!(work.greybox("test game --only f", 0).stdout, "f: ok\n");
    work.write("game/tests/h.test.json", r#"{"after": "h", "scene": "mian"}"#);
    assert!(work.greybox("test game", 1).stderr.contains("circle"));
}

#[test]
fn the_tutorial_s_steps_lead_to_a_disc() {
    let work = WorkFolder::new();
    fs::remove_dir_all(work.path("game")).unwrap();
    for block in include_str!("../../../../docs/tutorial.md").split("```").skip(1).step_by(2) {
        let (heading, text) = block.split_once('\n').unwrap();
        match heading.split_once(' ') {
            Some((_, file)) => work.write(file, text),
            // A window has a test of its own.
            None => text.lines().filter(|line| !line.contains(" play ")).for_each(|line| {
                assert_eq!(work.greybox(line.strip_prefix("greybox ").unwrap(), 0).stderr, "");
            }),
        }
    }
    keep_picture(
        "tutorial",
        &Screenshot::load(&work.path("game/tests/golden/win-200.png")).unwrap(),
    );
    assert!(work.path("game/build/start.png").is_file());
}
