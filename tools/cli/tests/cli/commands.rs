//! Baking, running, inspecting and converting.

use emu_tests::Screenshot;
use serde_json::Value;

use crate::work_folder::{Outcome, WorkFolder};

const QUAD: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";

#[test]
fn two_bakes_write_the_same_five_files() {
    let work = WorkFolder::new();
    work.greybox("bake game", 0);
    work.greybox("bake ./game/greybox.json --out deep/er", 0);
    let mut names = work.list("game/build");
    assert_eq!(names.remove(0), ".cache");
    assert_eq!(names, ["my game.bin", "my game.cue", "my game.exe", "report.html", "report.json"]);
    for name in names {
        assert!(work.read(&format!("game/build/{name}")) == work.read(&format!("deep/er/{name}")));
    }
}

#[test]
fn check_reports_budgets_and_writes_nothing() {
    let work = WorkFolder::new();
    let budgets = work.greybox("check game", 0).stdout;
    assert!(budgets.contains("RAM of scene \"main\"") && budgets.contains("disc"), "{budgets}");
    assert!(budgets.contains("for \"main\", chose two packet buffers of "), "{budgets}");
    assert_eq!(work.list("game"), ["greybox.json", "main.scene.json"]);
}

#[test]
fn a_typo_is_pointed_at_and_the_last_good_output_survives() {
    let work = WorkFolder::new();
    work.greybox("bake game", 0);
    let good = work.read("game/build/my game.bin");
    let scene = String::from_utf8(work.read("game/main.scene.json")).unwrap();
    work.write("game/main.scene.json", scene.replace("mesh_renderer", "mesh_rendrer"));
    for command in ["check", "bake", "run"] {
        let Outcome { stdout, stderr } = work.greybox(&format!("{command} game"), 1);
        assert!(stderr.contains("--> game/main.scene.json:"), "{stderr}");
        assert!(
            stderr.contains("did you mean \"mesh_renderer\"?") && stdout.is_empty(),
            "{stderr}"
        );
    }
    assert!(work.read("game/build/my game.bin") == good);
}

#[test]
fn run_saves_what_it_is_asked_for_and_prints_only_the_log() {
    let work = WorkFolder::new();
    work.write("moves.txt", "0\r\n2 up cross\r\n");
    let files = "--screenshot out/a.png --audio out/a.wav --stats out/a.jsonl --card out/a.mcr";
    let outcome = work.greybox(&format!("run game --frames 6 --input moves.txt {files}"), 0);
    assert_eq!((outcome.stdout.as_str(), outcome.stderr.as_str()), ("", ""));
    assert_eq!(work.list("game"), ["greybox.json", "main.scene.json"]);
    work.assert_shows_the_scene("out/a.png");
    assert!(work.read("out/a.wav").starts_with(b"RIFF") && work.read("out/a.wav").len() > 17_000);
    assert_eq!(work.read("out/a.mcr").len(), 128 * 1024);

    let stats = String::from_utf8(work.read("out/a.jsonl")).unwrap();
    let stats: Vec<Value> = stats.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(stats.len(), 6);
    let last = &stats[5];
    assert_eq!([&last["frame"], &last["vblanks"], &last["triangles_submitted"]], [5, 1, 12]);
    assert!(last["cycles"]["total"].as_u64() > last["cycles"]["render"].as_u64());
}

#[test]
fn the_first_frame_of_the_disc_and_the_exe_shows_the_scene() {
    let work = WorkFolder::new();
    work.greybox("bake game --out out", 0);
    work.greybox("bootrom rom.bin", 0);
    for game in ["out/my~game.cue --bios rom.bin", "out/my~game.exe --pad digital"] {
        work.greybox(&format!("run {game} --frames 1 --screenshot first.png"), 0);
        work.assert_shows_the_scene("first.png");
    }
}

#[test]
fn the_committed_runtime_and_boot_rom_run_a_game() {
    let work = WorkFolder { prebuilt: true, ..WorkFolder::new() };
    work.greybox("run game --frames 1 --screenshot first.png", 0);
    work.assert_shows_the_scene("first.png");
}

#[test]
fn a_crash_fails_the_run_and_still_gives_its_screen() {
    let work = WorkFolder::new();
    work.greybox("bake game --out out", 0);
    let pack = work.inspect("out/my~game.cue")["files"][2]["sector"].as_u64().unwrap() as usize;
    let image = work.read("out/my game.bin");
    // An empty sector, with the address of the one that it replaces.
    let empty = &image[image.len() - 2352 + 16..];
    let parts = [&image[..pack * 2352 + 16], empty, &image[(pack + 1) * 2352..]];
    work.write("out/my game.bin", parts.concat());
    let stderr = work.greybox("run out/my~game.cue --screenshot crash.png", 1).stderr;
    assert!(stderr.contains("scene 0 is damaged"), "{stderr}");
    assert_eq!(Screenshot::load(&work.path("crash.png")).unwrap().size(), (320, 240));
}

#[test]
fn inspect_describes_every_kind_of_file() {
    let work = WorkFolder::new();
    work.write("quad.obj", QUAD);
    assert_eq!(work.inspect("quad.obj")["triangles"], 2);
    assert!(work.greybox("inspect quad.obj", 0).stdout.contains("triangles: 2\n"));

    work.greybox("bake quad.obj", 0);
    assert_eq!(work.inspect("build/quad.exe")["game"]["packs"], "carried");
    let disc = work.inspect("build/quad.cue");
    assert_eq!(disc, work.inspect("build/quad.bin"));
    assert_eq!([&disc["boot_file"], &disc["files"][2]["path"]], ["SLUS_000.00", "SCENES/QUAD.PAK"]);

    let image = work.read("build/quad.bin");
    let listing = greybox_baker::output::DiscListing::read(&image).unwrap();
    work.write("quad.pak", listing.contents(&listing.files[2]));
    assert_eq!(work.inspect("quad.pak")["kind"], "pack");

    work.greybox("run build/quad.exe --frames 1 --screenshot quad.png", 0);
    assert_eq!(work.inspect("quad.png")["width"], 320);
}

#[test]
fn schema_prints_json() {
    let schema: Value =
        serde_json::from_str(&WorkFolder::new().greybox("schema", 0).stdout).unwrap();
    assert!(schema["$schema"].is_string() && schema.to_string().contains("mesh_renderer"));
}

#[test]
fn bad_input_is_status_1_and_names_the_file() {
    let work = WorkFolder::new();
    work.write("notes.txt", "30 jump");
    work.write("fake.exe", "MZ");
    for (line, words) in [
        ("bake", "no greybox.json"),
        ("bake gmae", "gmae"),
        ("bake game --out notes.txt", "notes.txt"),
        ("bake game --license notes.txt", "licence"),
        ("run game --input notes.txt", "notes.txt:1:4"),
        ("run game --bios notes.txt", "524288 bytes"),
        ("run game --card notes.txt", "131072 bytes"),
        ("run game --core notes.txt", "cannot load this libretro core"),
        ("run game --core absent.so", "absent.so"),
        ("run game --screenshot game", "it is a folder"),
        ("run fake.exe", "not a PlayStation executable"),
        ("run fake.exe --stats fake.exe", "also reads it"),
        ("run absent.cue", "absent.cue"),
        ("inspect notes.txt", "cannot be inspected"),
        ("bootrom absent/rom.bin", "absent/rom.bin"),
    ] {
        let Outcome { stdout, stderr } = work.greybox(line, 1);
        assert!(stderr.contains(words) && stdout.is_empty(), "greybox {line}\n{stdout}{stderr}");
    }
    assert_eq!(work.read("notes.txt"), b"30 jump");
}

#[test]
fn bad_usage_is_status_2() {
    let work = WorkFolder::new();
    for line in ["", "cook", "run --frames 0", "run --frames soon", "run --pad mouse", "inspect"] {
        assert!(!work.greybox(line, 2).stderr.is_empty());
    }
}

#[test]
fn convert_goes_both_ways_and_a_failure_spares_the_output() {
    let work = WorkFolder::new();
    work.write("a.wav", greybox_art::sound::tone(440.0, 32_000, 0.14));
    work.greybox("convert a.wav a.vag", 0);
    assert_eq!((&work.read("a.vag")[..4], work.read("a.vag").len()), (&b"VAGp"[..], 48 + 160 * 16));
    work.greybox("convert a.vag b.wav", 0);
    assert_eq!(work.inspect("b.wav")["sample_rate"], 32_000);
    work.greybox("convert a.wav a.xa --stereo --rate 18900", 0);
    assert_eq!(work.inspect("a.xa")["channels"], 2);

    let before = work.read("a.vag");
    work.write("bad.wav", "RIFF....WAVE");
    for (line, status, words) in [
        ("bad.wav a.vag", 1, "damaged"),
        ("gone.wav a.vag", 1, "gone.wav"),
        ("a.vag a.vag", 1, "replace the input"),
        ("a.wav a.vag --bits 4", 1, "does not apply"),
        ("a.wav a.vag --rate 5", 2, "--rate"),
        ("a.wav a.xa --rate 44100", 1, "out of range"),
        ("a.wav a.tim", 1, "a.wav"),
        ("a.wav a.mod", 1, ".vag, .xa"),
    ] {
        let said = work.greybox(&format!("convert --force {line}"), status).stderr;
        assert!(said.contains(words), "{line}: {said}");
    }
    assert!(work.greybox("convert b.wav a.vag", 1).stderr.contains("--force"));
    assert!(work.read("a.vag") == before);
}

#[test]
fn json_messages_give_places_budgets_and_files() {
    let work = WorkFolder::new();
    let messages = |line: &str, status| -> Vec<Value> {
        let said = work.greybox(&format!("{line} game --message-format json"), status).stdout;
        said.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let good = messages("bake", 0);
    assert!(good.iter().any(|it| it["name"] == "VRAM of scene \"main\"" && it["type"] == "budget"));
    assert!(good.iter().any(|it| it["scene"] == "main" && it["type"] == "choice"));
    assert!(good.iter().any(|it| it["path"] == "game/build/my game.cue"));
    assert_eq!(good.last().unwrap()["success"], true);
    work.write("game/main.scene.json", "{\n \"é\": 1, \"fgo\": 2}");
    let bad = messages("check", 1);
    assert_eq!([&bad[1]["line"], &bad[1]["column"], &bad[1]["end_column"]], [2, 10, 15]);
    assert_eq!(
        [&bad[1]["severity"], &bad[1]["file"], &bad[1]["cure"]],
        ["error", "game/main.scene.json", "did you mean \"fog\"?"]
    );
    assert_eq!(bad[2]["success"], false);
}

#[test]
fn a_warm_or_damaged_cache_gives_the_same_disc() {
    let work = WorkFolder::new();
    let line = format!("bake {} --out out", crate::work_folder::sample("journey"));
    let bake = || (work.greybox(&line, 0), work.read("out/journey.bin")).1;
    let cold = bake();
    assert!(bake() == cold);
    let entries = work.list("out/.cache");
    assert!(entries.len() >= 4, "{entries:?}");
    for (index, name) in entries.iter().enumerate() {
        let (path, mut bytes) =
            (format!("out/.cache/{name}"), work.read(&format!("out/.cache/{name}")));
        if index % 2 == 0 {
            bytes.truncate(7)
        } else {
            bytes[9] ^= 1
        }
        work.write(&path, bytes);
    }
    assert!(bake() == cold);
}

#[test]
fn a_baked_recording_plays_itself() {
    let work = WorkFolder::new();
    work.greybox("new cube --template empty", 0);
    work.write("moves.txt", "0 right\n30\n35 cross");
    work.greybox("bake cube --input moves.txt", 0);
    let log = work.greybox("run cube/build/cube.cue --frames 40 --pad none", 0).stdout;
    assert_eq!(log, "The cube is at 45 degrees\n");
}

#[test]
fn profile_names_systems_and_functions_and_writes_a_trace() {
    let work = WorkFolder::new();
    work.greybox("new cube --template empty", 0);
    work.write("cube/cube.lua", "function Update()\n for i = 1, 9000 do end\n end");
    let text = work.greybox("profile cube --frames 40 --trace out/trace.json", 0).stdout;
    for words in [
        "40 frames",
        "GPU",
        "  render",
        "Update, most at cube.lua:2",
        "lua_interpret",
        "Worst frames",
        "100% │",
    ] {
        assert!(text.contains(words), "{words}: {text}");
    }
    let trace: Value = serde_json::from_slice(&work.read("out/trace.json")).unwrap();
    let count = |name: &str| {
        trace["traceEvents"].as_array().unwrap().iter().filter(|it| it["name"] == name).count()
    };
    assert_eq!([count("render"), count("draw")], [40, 40]);
    assert!(count("Update (cube.lua:2)") > 80);
}

#[test]
fn the_slices_of_each_track_of_a_trace_nest_or_stay_apart() {
    let work = WorkFolder::new();
    work.greybox("new cube --template empty", 0);
    let uneven = "function Update() for i = 1, Time.Tick() % 5 * 3100 do local _ = i % 3 end end";
    work.write("cube/cube.lua", uneven);
    work.greybox("profile cube --frames 120 --trace trace.json", 0);
    let trace: Value = serde_json::from_slice(&work.read("trace.json")).unwrap();
    for track in 1..=3 {
        let events = trace["traceEvents"].as_array().unwrap().iter();
        let slices = events.filter(|it| it["ph"] == "X" && it["tid"] == track);
        let slices = Vec::from_iter(slices.map(|it| {
            let [start, length] = ["ts", "dur"].map(|key| it[key].as_f64().unwrap());
            start..start + length
        }));
        assert!(slices.len() > 10);
        for (index, a) in slices.iter().enumerate() {
            for b in &slices[index + 1..] {
                let is_nested = track == 1 && a.start <= b.start && b.end <= a.end;
                assert!(is_nested || a.end <= b.start, "track {track}: {a:?} and {b:?}");
            }
        }
    }
}

#[test]
fn completions_and_definitions_are_printed() {
    let work = WorkFolder::new();
    assert!(work.greybox("completions bash", 0).stdout.contains("--message-format"));
    assert!(work.greybox("definitions", 0).stdout.contains("function Portal.SetOpen("));
}

#[test]
fn bakes_at_once_and_what_a_killed_one_left_end_in_one_whole_game() {
    let work = WorkFolder::new();
    work.greybox("bake game --out good", 0);
    std::fs::create_dir_all(work.path("out/.greybox-killed")).unwrap();
    let bakes = [(); 3].map(|()| {
        work.command("bake game --out out").stdout(std::process::Stdio::null()).spawn().unwrap()
    });
    assert!(bakes.map(|mut bake| bake.wait().unwrap().success()) == [true; 3]);
    assert_eq!(work.list("out"), work.list("good"));
    assert!(work.read("out/my game.bin") == work.read("good/my game.bin"));
}

#[test]
fn a_cached_bake_follows_every_kind_of_edit() {
    let work = WorkFolder::new();
    let edit = |file: &str, from: &str, to: &str| {
        let text = String::from_utf8(work.read(file)).unwrap();
        assert!(text.contains(from));
        work.write(file, text.replace(from, to));
    };
    let parts = r#"{"mesh_renderer": {"mesh": "a.obj"}, "collider": {"type": "mesh"}, "nav_mesh_surface": {}}"#;
    let script = r#"{"lua_behaviour": {"script": "a.lua"}}"#;
    work.write("game/main.scene.json", format!(r#"{{"objects": [{{"scale": 4, "components": {parts}}}, {{"components": {script}}}, {{"components": {{"camera": {{}}}}}}]}}"#));
    work.write(
        "game/a.obj",
        "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3 4",
    );
    work.write("game/a.mtl", "newmtl a\nKd 1 0 0");
    work.write("game/a.lua", "print(1)");
    work.greybox("bake game", 0);
    for (index, (file, from, to)) in [
        ("a.lua", "1", "'two'"),
        ("a.obj", "v 1 0 1", "v 2 0 1"),
        ("a.mtl", "1 0 0", "0 1 0"),
        ("main.scene.json", "4", "5"),
    ]
    .into_iter()
    .enumerate()
    {
        let before = work.read("game/build/my game.bin");
        edit(&format!("game/{file}"), from, to);
        work.greybox("bake game", 0);
        work.greybox(&format!("bake game --out cold{index}"), 0);
        let warm = work.read("game/build/my game.bin");
        assert!(warm != before && warm == work.read(&format!("cold{index}/my game.bin")), "{file}");
    }
}
