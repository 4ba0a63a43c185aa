//! Running the user's Blender: finding it, its failures, the cache, and `--watch`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use emu_tests::desktop::Desktop;
use emu_tests::{blender, json};
use glam::{Vec4, vec4};
use greybox_art::paint::png;
use greybox_toolchain::debian;

use crate::play::with_sdl;
use crate::work_folder::WorkFolder;

const RED: Vec4 = vec4(1.0, 0.0, 0.0, 1.0);
const GREEN: Vec4 = vec4(0.0, 1.0, 0.0, 1.0);

/// With the files of the scene `linked`, and a project that shows its level.
fn studio() -> WorkFolder {
    let work = WorkFolder::new();
    fs::create_dir(work.path("art")).unwrap();
    paint(&work, RED);
    blender::build("linked", work.folder.path());
    let camera = json!({"position": [0, 0, 2], "components": {"camera": {}}});
    let scene = json!({"dither": false, "objects": [camera, {"prefab": "level.blend"}]});
    work.write("game/main.scene.json", scene.to_string());
    stand_in(&work, "echo >> \"$RUNS\"; exec \"$REAL\" \"$@\"");
    work.write("runs", "");
    work
}

fn paint(work: &WorkFolder, color: Vec4) {
    work.write("art/paint.png", png([8, 8], |_| color));
}

/// Makes a shell script the Blender of [`command`].
fn stand_in(work: &WorkFolder, script: &str) {
    work.write("blender", format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(work.path("blender"), fs::Permissions::from_mode(0o755)).unwrap();
}

fn command(work: &WorkFolder, line: &str) -> Command {
    let mut command = work.command(line);
    command.env("GREYBOX_BLENDER", work.path("blender")).env("XDG_CACHE_HOME", work.path("cache"));
    command.env("REAL", debian::blender().unwrap()).env("RUNS", work.path("runs"));
    command
}

/// All that it prints.
#[track_caller]
fn said(command: &mut Command, status: i32) -> String {
    let output = command.output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{said}");
    said
}

#[test]
fn blender_runs_again_only_when_the_file_a_library_or_a_texture_has_changed() {
    let work = studio();
    let inspect = |runs: usize, words: &str| {
        let said = said(&mut command(&work, "inspect game/level.blend"), 0);
        assert!(said.contains(words) && work.read("runs").len() == runs, "{runs}: {said}");
    };
    inspect(1, "triangles: 12");
    let checked = said(&mut command(&work, "check game"), 0);
    assert!(checked.contains("kit.blend") && checked.contains("paint.png"), "{checked}");
    paint(&work, RED);
    inspect(1, "width 8");
    work.write("art/paint.png", png([16, 16], |_| RED));
    inspect(2, "width 16");
    fs::remove_file(work.path("art/kit.blend")).unwrap();
    inspect(3, "cannot find the linked file");
    fs::rename(work.path("art/pair.blend"), work.path("art/kit.blend")).unwrap();
    inspect(4, "triangles: 24");
    fs::remove_file(work.path("blender")).unwrap();
    inspect(4, "triangles: 24");
}

#[test]
fn a_file_from_a_newer_blender_is_exported_once_for_each_bake() {
    let work = studio();
    let mut file = work.read("game/plain.blend");
    file[..12].copy_from_slice(b"BLENDER-v499");
    work.write("game/level.blend", file);
    for runs in [1, 2] {
        let said = said(&mut command(&work, "check game"), 0);
        assert!(said.contains("saved by Blender 4.99"), "{said}");
        assert_eq!(work.read("runs").len(), runs);
    }
}

#[test]
fn neither_a_file_s_scripts_nor_its_name_are_run() {
    let work = studio();
    let name = "game/--python-expr 'a\"; $(touch ran) `b` é\n.BLEND";
    fs::rename(work.path("game/scripted.blend"), work.path(name)).unwrap();
    let said = said(command(&work, "inspect").arg(name), 0);
    assert!(said.contains("triangles: 12") && said.contains("scripts are not run"), "{said}");
    assert!(!work.path("ran").exists());
}

#[test]
fn a_blender_that_is_absent_fails_or_hangs_gives_an_error() {
    let work = WorkFolder::new();
    let refuses = |words: &str| {
        let said = said(command(&work, "check a.blend").env("GREYBOX_BLENDER_SECONDS", "1"), 1);
        assert!(said.contains(words) && said.contains("a.blend"), "{words}: {said}");
    };
    work.write("a.blend", "version https://git-lfs.github.com/spec/v1");
    refuses("git lfs pull");
    work.write("a.blend", "BLENDER-v304 and no more");
    refuses("Blender is needed");
    stand_in(&work, "echo out of memory; exit 3");
    refuses("out of memory");
    stand_in(&work, "exec sleep 600");
    refuses("has not exported it after 1 s");
    let real =
        said(command(&work, "check a.blend").env("GREYBOX_BLENDER", debian::blender().unwrap()), 1);
    assert!(real.contains("Blender could not export it"), "{real}");
}

#[test]
fn blender_has_a_temporary_folder_that_holds_nothing_else() {
    let work = WorkFolder::new();
    work.write("a.blend", "BLENDER-v304 and no more");
    stand_in(
        &work,
        r#"{ echo "$TMPDIR"; echo "$TMP"; echo "$TEMP"; ls -A "$TMPDIR"; } > "$RUNS" 2>&1"#,
    );
    said(&mut command(&work, "check a.blend"), 1);
    let seen = String::from_utf8(work.read("runs")).unwrap();
    let folder = seen.lines().next().unwrap();
    assert_eq!(Vec::from_iter(seen.lines()), [folder; 3]);
    assert!(Path::new(folder).starts_with(work.path("cache")) && !Path::new(folder).exists());
}

#[test]
fn watch_follows_what_a_level_links_and_files_that_were_missing() {
    let (work, desktop) = (studio(), Desktop::new("960x720"));
    let line = "play game --watch";
    let mut play = desktop.start(with_sdl(command(&work, line)).env("SDL_AUDIODRIVER", "dummy"));
    desktop.until(&mut play, || desktop.pixels_of([248, 0, 0]) > 100_000);
    paint(&work, GREEN);
    desktop.until(&mut play, || desktop.pixels_of([0, 248, 0]) > 100_000);

    let real = work.read("blender");
    let report = json!({
        "files": [work.path("art/forest.blend")],
        "is_from_newer": false,
        "warnings": [],
        "error": ["too many trees", "fell some"],
    });
    stand_in(&work, &format!("echo '{report}' > report.json"));
    paint(&work, RED);
    desktop.until(&mut play, || desktop.output().contains("too many trees"));
    work.write("blender", real);
    work.write("art/forest.blend", "");
    desktop.until(&mut play, || desktop.pixels_of([248, 0, 0]) > 100_000);

    let script = json!({"lua_behaviour": {"script": "../later/hello.lua"}});
    work.write("game/main.scene.json", json!({"objects": [{"components": script}]}).to_string());
    desktop.until(&mut play, || desktop.output().contains("cannot find"));
    fs::create_dir(work.path("later")).unwrap();
    work.write("later/hello.lua", "function Start() print('> found') end");
    desktop.until(&mut play, || desktop.output().contains("> found"));
}
