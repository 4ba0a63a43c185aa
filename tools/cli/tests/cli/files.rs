//! No command loses a user's file.

use std::any::TypeId;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use emu_tests::json;
use serde_json::Value;

use crate::play::with_sdl;
use crate::work_folder::WorkFolder;

const MINE: &[u8] = b"the user's own";

/// An argument that names something to write.
struct Writer {
    /// The command and the argument, as the command line's definition has them.
    id: &'static str,
    /// With `{}` for the path.
    line: &'static str,
    /// If the path is a folder, a file that is written in it.
    inside: Option<&'static str>,
}

const fn file(id: &'static str, line: &'static str) -> Writer {
    Writer { id, line, inside: None }
}

const WRITERS: [Writer; 12] = [
    Writer { id: "new folder", line: "new {} --template empty", inside: Some("cube.lua") },
    Writer { id: "bake out", line: "bake game --out {}", inside: Some("report.json") },
    file("bake elf", "bake game --elf {}"),
    file("play record", "play game --record {}"),
    file("play card", "play game --card {}"),
    file("profile trace", "profile game --frames 2 --trace {}"),
    file("run screenshot", "run game --screenshot {}"),
    file("run audio", "run game --audio {}"),
    file("run stats", "run game --stats {}"),
    file("run card", "run game --card {}"),
    file("convert output", "convert tone.wav {}"),
    file("bootrom file", "bootrom {}"),
];
/// Arguments whose paths are only read, in whichever command.
const READERS: [&str; 5] = ["path", "license", "input", "core", "bios"];

impl Writer {
    /// The word to give it for `name`, and the file that it then writes.
    fn target(&self, name: &str) -> (String, String) {
        match self.inside {
            Some(inside) => (name.into(), format!("{name}/{inside}")),
            None => (format!("{name}/out.wav"), format!("{name}/out.wav")),
        }
    }

    /// Gives what it said on standard error.
    #[track_caller]
    fn run(&self, work: &WorkFolder, path: &str, status: i32) -> String {
        let line = self.line.replace("{}", path);
        let mut command = with_sdl(work.command(&line));
        command.env("SDL_VIDEODRIVER", "dummy").env("SDL_AUDIODRIVER", "dummy");
        let output = command.output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(status), "{line}\n{said}");
        said
    }
}

/// Its game quits by itself, and reads files that no JSON names.
fn folder_with_sources() -> WorkFolder {
    let work = WorkFolder::new();
    let tone = greybox_art::sound::tone(440.0, 22_050, 0.1);
    work.write("tone.wav", greybox_art::sound::tone(880.0, 22_050, 0.1));
    work.write("game/coin.wav", tone);
    work.greybox("run game --frames 1 --screenshot game/wall.png", 0);
    work.write("game/wall.mtl", "newmtl a\nmap_Kd wall.png");
    work.write(
        "game/wall.obj",
        "mtllib wall.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nf 1/1 2/2 3/3",
    );
    work.write("game/empty.lua", "");
    work.write(
        "game/cube.lua",
        "require('empty') function Update() if Time.Tick() > 5 then Application.Quit() end end",
    );
    let components = json!({
        "mesh_renderer": {"mesh": "wall.obj"},
        "audio_source": {"audio_clip": "coin.wav"},
        "lua_behaviour": {"script": "cube.lua"},
    });
    work.write("game/report.json", json!({"objects": [{"components": components}]}).to_string());
    work.write("game/greybox.json", json!({"name": "g", "scenes": ["report.json"]}).to_string());
    work
}

#[test]
fn every_path_on_the_command_line_is_known_as_read_or_written() {
    let mut written = Vec::new();
    for command in greybox::command().get_subcommands() {
        let has_force = command.get_arguments().any(|it| it.get_long() == Some("force"));
        for argument in command.get_arguments() {
            let id = format!("{} {}", command.get_name(), argument.get_id());
            let is_path = argument.get_value_parser().type_id() == TypeId::of::<PathBuf>();
            if is_path && !READERS.contains(&argument.get_id().as_str()) && id != "inspect file" {
                assert!(has_force, "{id} needs --force");
                written.push(id);
            }
        }
    }
    assert_eq!(written, WRITERS.map(|it| it.id), "add each new one to WRITERS or READERS");
}

#[test]
fn no_option_replaces_a_source_even_by_force() {
    let work = folder_with_sources();
    let contents = || {
        let paths = work.list("game").into_iter().map(|it| work.path("game").join(it));
        Vec::from_iter(paths.filter(|it| it.is_file()).map(|it| fs::read(it).unwrap()))
    };
    let before = contents();
    for writer in &WRITERS {
        let paths = match writer.inside {
            Some(_) => ["game", "absent/../game"],
            None => ["game/wall.png", "absent/../game/coin.wav"],
        };
        for path in paths {
            // A sound cannot become a picture.
            let path = if writer.id == "convert output" { "game/coin.wav" } else { path };
            writer.run(&work, path, 1);
            let said = writer.run(&work, &format!("{path} --force"), 1);
            assert!(said.contains("also reads it"), "{}: {said}", writer.id);
        }
        assert!(contents() == before, "{}", writer.id);
    }
}

#[test]
fn the_sources_of_a_project_that_the_command_does_not_bake_are_kept_too() {
    let work = folder_with_sources();
    fs::create_dir_all(work.path("game/tests/golden")).unwrap();
    work.write("game/tests/a.test.json", r#"{"input": "a.txt", "script": "a.lua"}"#);
    work.write("game/tests/a.lua", "require('helper')");
    for name in ["a.txt", "helper.lua", "golden/a-1.png"] {
        work.write(&format!("game/tests/{name}"), " ");
    }
    work.greybox("bake game", 0);
    for line in [
        "run game/build/g.cue --screenshot game/wall.png",
        "run game/build/g.exe --stats game/report.json",
        "run game/build/g.cue --stats game/build/g.bin --force",
        "run game/main.scene.json --screenshot game/wall.png",
        "profile game/main.scene.json --trace game/empty.lua",
        "run game --stats game/tests/a.txt --force",
        "run game --stats game/tests/helper.lua --force",
        "run game --screenshot game/tests/golden/a-1.png",
    ] {
        let said = work.greybox(&format!("{line} --frames 1"), 1).stderr;
        assert!(said.contains("read"), "{line}: {said}");
    }
    let said = work.greybox("run game --card a.mcr --stats ./a.mcr", 1).stderr;
    assert!(said.contains("two options"), "{said}");
    work.write("game/report.json", "{ half an edit");
    work.write("outside.png", work.read("game/wall.png"));
    for picture in ["game/wall.png", "outside.png"] {
        for force in ["", "--force"] {
            let line = format!("run game/build/g.cue --screenshot {picture} {force}");
            let said = work.greybox(&line, 1).stderr;
            assert!(said.contains("has errors") && !said.contains("--force"), "{said}");
        }
    }
}

#[test]
fn so_are_the_sources_of_files_that_the_project_does_not_list_yet() {
    let work = WorkFolder::new();
    work.greybox("run game --frames 1 --screenshot game/shot.png", 0);
    let cube = |texture: &str| {
        let renderer = json!({"mesh": "builtin:cube", "material": {"texture": texture}});
        json!({"components": {"mesh_renderer": renderer}})
    };
    let drafts = [
        ("scene", json!({"objects": [cube("scene.png")]})),
        ("prefab", cube("prefab.png")),
        ("material", json!({"texture": "material.png"})),
        ("canvas", json!({"elements": [{"type": "image", "image": "canvas.png"}]})),
    ];
    fs::create_dir(work.path("game/next")).unwrap();
    work.write("game/next/broken.scene.json", "{ half an edit");
    for (kind, contents) in &drafts {
        work.write(&format!("game/next/a.{kind}.json"), contents.to_string());
        work.write(&format!("game/next/{kind}.png"), work.read("game/shot.png"));
    }
    for (kind, _) in drafts {
        let line = format!("run game --frames 1 --screenshot game/next/{kind}.png");
        assert!(work.greybox(&line, 1).stderr.contains("also reads it"), "{kind}");
    }
    work.greybox("run game --frames 1 --screenshot game/shot.png", 0);
}

#[test]
fn every_option_replaces_its_own_result_and_another_file_only_by_force() {
    let work = folder_with_sources();
    for (index, writer) in WRITERS.iter().enumerate() {
        let (path, file) = writer.target(&format!("out{index}"));
        fs::create_dir(work.path(&format!("out{index}"))).unwrap();
        work.write(&file, MINE);
        let said = writer.run(&work, &path, 1);
        assert!(said.contains("--force") && said.contains(&file), "{}: {said}", writer.id);
        assert_eq!((work.read(&file), work.list(&format!("out{index}")).len()), (MINE.into(), 1));
        writer.run(&work, &format!("{path} --force"), 0);
        assert!(work.read(&file) != MINE, "{}", writer.id);
        // What `new` has written is a project's source from then on.
        writer.run(&work, &path, i32::from(writer.id == "new folder"));
    }
}

#[test]
fn no_option_follows_a_link_out_of_its_folder() {
    let work = folder_with_sources();
    fs::create_dir(work.path("private")).unwrap();
    // Anywhere else, these would be replaced freely.
    work.write("private/out.wav", "");
    symlink("../private", work.path("game/away")).unwrap();
    for (index, writer) in WRITERS.iter().enumerate() {
        let (path, file) = writer.target(&format!("out{index}"));
        fs::create_dir(work.path(&format!("out{index}"))).unwrap();
        symlink("../private/out.wav", work.path(&file)).unwrap();
        assert!(writer.run(&work, &path, 1).contains("link"), "{}", writer.id);
        writer.run(&work, &format!("{path} --force"), 0);
        assert!(!work.path(&file).is_symlink());
        if writer.inside.is_none() {
            assert!(writer.run(&work, "game/away/out.wav --force", 1).contains("link"));
        }
        assert!(work.read("private/out.wav").is_empty(), "{}", writer.id);
    }
    assert_eq!(work.list("private"), ["out.wav"]);
}

#[test]
fn links_in_a_project_lead_none_of_its_default_outputs_away() {
    for link in ["build", "build/.cache", "build/tests", "tests/golden", "build/tests/a-2.png"] {
        let work = WorkFolder::new();
        let path = work.path(&format!("game/{link}"));
        for folder in [&work.path("private"), &work.path("game/tests"), path.parent().unwrap()] {
            fs::create_dir_all(folder).unwrap();
        }
        work.write("game/tests/a.test.json", r#"{"screenshots": [2], "ticks": 4}"#);
        work.write("private/notes.txt", MINE);
        let target = if link.ends_with(".png") { "private/notes.txt" } else { "private" };
        symlink(work.path(target), path).unwrap();
        let blocks_tests = !matches!(link, "build/.cache" | "build/tests/a-2.png");
        work.greybox("bake game", i32::from(link == "build"));
        work.greybox("test game --update", blocks_tests.into());
        work.greybox("test game", blocks_tests.into());
        assert_eq!(work.list("private"), ["notes.txt"], "{link}");
        assert_eq!(work.read("private/notes.txt"), MINE);
    }
}

#[test]
fn a_named_screenshot_or_statistics_file_is_replaced_freely() {
    let work = WorkFolder::new();
    work.write("a.png", MINE);
    work.write("a.jsonl", MINE);
    work.greybox("run game --frames 1 --screenshot a.png --stats a.jsonl --audio /dev/null", 0);
    work.assert_shows_the_scene("a.png");
    assert!(work.read("a.jsonl").starts_with(b"{"));
    work.write("game/draft.scene.json", "{}");
    work.greybox("run game --frames 1 --stats game/draft.scene.json", 1);
    work.write("package.json", r#"{"name": "mine"}"#);
    assert!(work.greybox("run game --frames 1 --stats package.json", 1).stderr.contains("--force"));
    work.write("stats.json", MINE);
    for _ in 0..2 {
        work.greybox("run game --frames 1 --stats stats.json", 0);
    }
}

#[test]
fn convert_replaces_what_it_made_of_the_same_input_until_that_is_edited() {
    let work = WorkFolder::new();
    for pitch in [440.0, 880.0] {
        work.write("a.wav", greybox_art::sound::tone(pitch, 22_050, 0.1));
        work.greybox("convert a.wav a.vag", 0);
    }
    work.write("a.vag", [work.read("a.vag"), vec![0; 16]].concat());
    assert!(work.greybox("convert a.wav a.vag", 1).stderr.contains("--force"));
}

#[test]
fn a_bake_keeps_each_file_in_its_folder_that_no_bake_wrote() {
    let work = WorkFolder::new();
    work.greybox("bake game --out out", 0);
    assert!(work.greybox("bake game --out out/report.json", 1).stderr.contains("not a folder"));
    let mut other_disc = work.read("out/my game.bin");
    other_disc[16 * 2352 + 24 + 0x1BE..][..7].copy_from_slice(b"SOMEONE");
    let two_tracks =
        [work.read("out/my game.cue"), b"FILE \"song.wav\" WAVE\r\n".to_vec()].concat();
    for (name, contents) in [
        ("my game.bin", other_disc.as_slice()),
        ("my game.bin", b"vertices"),
        ("my game.cue", &two_tracks),
        ("my game.exe", b"PS-X EXE of another game"),
        ("report.json", br#"{"name": "sales"}"#),
        ("report.html", b"<!DOCTYPE html><title>Sales</title>"),
    ] {
        let file = format!("out/{name}");
        work.write(&file, contents);
        assert!(work.greybox("bake game --out out", 1).stderr.contains(&file));
        assert!(work.read(&file) == contents);
        fs::remove_file(work.path(&file)).unwrap();
    }
    fs::create_dir(work.path("out/.greybox-backup")).unwrap();
    let kept = ["out/.greybox-backup/0".to_owned(), format!("out/.cache/{}", "a".repeat(64))];
    for name in &kept {
        work.write(name, [7; 100]);
        let file = fs::File::options().write(true).open(work.path(name)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    work.greybox("bake game --out out", 0);
    assert!(kept.iter().all(|name| work.read(name) == [7; 100]));
}

#[test]
fn baking_one_scene_does_not_replace_the_project_s_disc() {
    let work = WorkFolder::new();
    work.write("game/my game.scene.json", "{}");
    work.greybox("bake game", 0);
    let disc = work.read("game/build/my game.bin");
    let scene = "bake game/my~game.scene.json";
    assert!(work.greybox(scene, 0).stdout.contains("wrote game/build/scene/my game.cue"));
    assert!(work.greybox(&format!("{scene} --out game/build"), 1).stderr.contains("--force"));
    work.greybox("bake game/main.scene.json", 0);
    assert!(work.path("game/build/main.cue").exists());
    assert!(work.read("game/build/my game.bin") == disc);
    for _ in 0..2 {
        work.greybox(&format!("{scene} --out alone"), 0);
    }
    work.write("game/greybox.json", r#"{"name": "my game", "scenes": ["my game.scene.json"]}"#);
    work.greybox("bake game --out alone", 0);
    work.greybox(&format!("{scene} --out alone"), 1);
    work.greybox(&format!("{scene} --out alone --force"), 0);
}

#[test]
fn nor_does_a_scene_from_elsewhere_or_from_a_project_with_errors() {
    let work = WorkFolder::new();
    work.write("my game.scene.json", "{}");
    work.write("game/my game.scene.json", "{}");
    work.greybox("bake game", 0);
    work.greybox("bake game --out out", 0);
    let disc = work.read("out/my game.bin");
    assert!(work.greybox("bake my~game.scene.json --out out", 1).stderr.contains("--force"));
    let settings = work.read("game/greybox.json");
    // The second time, the report in `build` is that of another scene.
    for _ in 0..2 {
        work.write("game/greybox.json", &settings);
        work.greybox("bake my~game.scene.json --out game/build", 1);
        work.write("game/greybox.json", "{ half an edit");
        let said = work.greybox("bake game/my~game.scene.json", 0).stdout;
        assert!(said.contains("wrote game/build/scene/my game.cue"), "{said}");
        work.greybox("bake game/main.scene.json", 0);
    }
    assert!(work.read("game/build/my game.bin") == disc && work.read("out/my game.bin") == disc);
}

#[test]
fn a_bake_lists_each_file_from_outside_the_project() {
    let work = folder_with_sources();
    assert!(!work.greybox("bake game", 0).stderr.contains("outside"));
    fs::create_dir(work.path("shared")).unwrap();
    for name in ["wall.png", "coin.wav", "empty.lua"] {
        fs::rename(work.path(&format!("game/{name}")), work.path(&format!("shared/{name}")))
            .unwrap();
    }
    work.write(
        "game/wall.mtl",
        format!("newmtl a\nmap_Kd {}", work.path("shared/wall.png").display()),
    );
    symlink("../shared/coin.wav", work.path("game/coin.wav")).unwrap();
    work.write("game/cube.lua", "require('../shared/empty')");
    let said = work.greybox("bake game --message-format json", 0).stdout;
    let messages = said.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let listed =
        messages.filter(|it| it["message"].as_str().is_some_and(|it| it.contains("outside")));
    let listed = Vec::from_iter(listed.map(|it| PathBuf::from(it["file"].as_str().unwrap())));
    let shared = work.path("shared").canonicalize().unwrap();
    assert_eq!(listed, ["coin.wav", "empty.lua", "wall.png"].map(|name| shared.join(name)));
    assert!(work.greybox("bake game", 0).stderr.contains("shared/wall.png"));
    work.write("shared/moves.txt", "3 cross");
    let said = work.greybox("bake game --input shared/moves.txt", 0).stderr;
    assert!(said.contains("shared/moves.txt"), "{said}");
}

#[test]
fn new_keeps_a_repository_s_own_ignore_file_and_gives_advice_that_works() {
    let work = WorkFolder::new();
    fs::create_dir(work.path("sp ace")).unwrap();
    work.write("sp ace/.gitignore", MINE);
    let outcome = work.greybox("new sp~ace --template empty", 0);
    assert!(outcome.stdout.ends_with("--watch 'sp ace'\n"), "{}", outcome.stdout);
    assert!(outcome.stderr.contains("/build/") && outcome.stderr.contains("/.greybox/*.mcr"));
    assert_eq!(work.read("sp ace/.gitignore"), MINE);
    assert!(!work.greybox("new sp~ace", 1).stderr.contains("--force"));
}

#[test]
fn the_elf_file_has_symbols_and_replaces_none_of_the_games_own_files() {
    let desk = folder_with_sources();
    let printed = desk.greybox("bake game --elf debug/game.elf", 0).stdout;
    assert!(printed.contains("wrote debug/game.elf"), "{printed}");
    let elf = desk.read("debug/game.elf");
    assert!(elf.starts_with(b"\x7fELF") && elf.windows(13).any(|it| it == b"lua_interpret"));

    let disc = desk.read("game/build/g.bin");
    let said = desk.greybox("bake game --elf game/build/g.bin --force", 1).stderr;
    assert!(said.contains("the game's own files"), "{said}");
    assert!(desk.read("game/build/g.bin") == disc);
}
