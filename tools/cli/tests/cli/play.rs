//! `greybox play` on a virtual screen, and `greybox doctor`.

use std::process::Command;

use emu_tests::desktop::Desktop;
use emu_tests::json;
use greybox_toolchain::debian::MEDNAFEN;

use crate::cards::stop;
use crate::work_folder::{BLUE, WorkFolder};

/// With the SDL that Mednafen brings, if the system has none.
pub(crate) fn with_sdl(mut command: Command) -> Command {
    command.envs(
        MEDNAFEN.command().unwrap().get_envs().filter_map(|(name, value)| Some((name, value?))),
    );
    command
}

#[test]
fn play_shows_sounds_records_and_follows_saves() {
    let (work, desktop) = (WorkFolder::new(), Desktop::new("960x720"));
    let scene = |background: &str| {
        let components = json!({"lua_behaviour": {"script": "keys.lua"}, "audio_source": {"audio_clip": "a.wav", "loop": true}});
        json!({"background": background, "objects": [{"components": components}]}).to_string()
    };
    work.write("game/a.wav", greybox_art::sound::tone(440.0, 22_050, 0.5));
    work.write("game/main.scene.json", scene("#0040f8"));
    work.write(
        "game/keys.lua",
        "function Update()
            if Input.WasPressed('cross') then print('> down', Time.Tick(), Input.Axis('move')) end
            if Input.WasReleased('cross') then print('> up', Time.Tick()) end
        end",
    );
    let mut command = with_sdl(work.command("play game --watch --record game/moves.txt"));
    command.env("SDL_AUDIODRIVER", "disk").env("SDL_DISKAUDIOFILE", work.path("sound.raw"));
    let mut play = desktop.start(&mut command);
    desktop.until(&mut play, || desktop.pixels_of(BLUE) > 600_000);
    desktop
        .until(&mut play, || work.read("sound.raw").iter().filter(|&&it| it != 0).count() > 20_000);

    work.write("game/main.scene.json", scene("#0040f"));
    desktop.until(&mut play, || desktop.output().contains("is not a colour"));
    assert!(desktop.pixels_of(BLUE) > 600_000);
    work.write("game/main.scene.json", scene("#40f800"));
    desktop.until(&mut play, || desktop.pixels_of([64, 248, 0]) > 600_000);

    desktop.act("mousemove 400 300 keydown w keydown z");
    desktop.until(&mut play, || desktop.output().contains("> down"));
    desktop.act("keyup z keyup w");
    desktop.until(&mut play, || desktop.output().contains("> up"));
    desktop.act("key Escape");
    assert!(play.0.wait().unwrap().success(), "{}", desktop.output());

    let output = desktop.output();
    let played: String =
        output.lines().filter(|it| it.starts_with("> ")).map(|it| format!("{it}\n")).collect();
    assert!(played.contains("\t0.0\t1.0\n") || played.contains("\t0\t1\n"), "{played}");
    let recording = String::from_utf8(work.read("game/moves.txt")).unwrap();
    let frames: u32 = recording.split(' ').nth(3).unwrap().parse().unwrap();
    let replayed =
        work.greybox(&format!("run game --input game/moves.txt --frames {}", frames + 2), 0);
    assert_eq!(replayed.stdout, played);
}

#[test]
fn a_recording_survives_a_restart_a_closed_terminal_and_a_second_record() {
    let (work, desktop) = (WorkFolder::new(), Desktop::new("960x720"));
    let script = json!({"lua_behaviour": {"script": "keys.lua"}});
    work.write("game/main.scene.json", json!({"objects": [{"components": script}]}).to_string());
    work.write(
        "game/keys.lua",
        "function Update()
            if Time.Tick() == 90 then print('> settled') end
            if Input.WasPressed('cross') then print('> cross') end
            if Input.WasPressed('circle') then print('> circle') end
        end",
    );
    let line = "play game --watch --record game/moves.txt";
    let mut play = desktop.start(with_sdl(work.command(line)).env("SDL_AUDIODRIVER", "dummy"));
    let count = |words: &str| desktop.output().matches(words).count();
    desktop.until(&mut play, || count("> settled") == 1);
    desktop.act("mousemove 400 300 keydown z");
    desktop.until(&mut play, || count("> cross") == 1);
    // The key is held for long enough to repeat.
    desktop.act("keyup z keydown F5");
    desktop.until(&mut play, || count("> settled") == 2 || count("restarted") > 1);
    desktop.act("keyup F5 keydown x");
    desktop.until(&mut play, || count("> circle") > 0);
    stop(play, libc::SIGHUP);
    assert_eq!(count("before the restart is game/moves.1.txt"), 1, "{}", desktop.output());
    assert_eq!(count("> settled"), 2);
    assert_eq!(count("restarted"), 1);

    let said = with_sdl(work.command(line)).output().unwrap().stderr;
    assert!(String::from_utf8_lossy(&said).contains("--force"));
    let take = |name: &str| String::from_utf8(work.read(name)).unwrap();
    assert!(take("game/moves.1.txt").contains(" cross\n"));
    assert!(
        take("game/moves.txt").contains(" circle\n") && !take("game/moves.txt").contains("cross")
    );
}

#[test]
fn doctor_tries_the_core_and_says_what_is_missing() {
    let work = WorkFolder::new();
    let output = with_sdl(work.command("doctor")).output().unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success()
            && said.contains("psx_libretro")
            && said.contains("optional --emulator"),
        "{said}"
    );
    assert!(
        work.greybox("doctor --core game/greybox.json", 1).stdout.contains("MISSING  run, test")
    );
}
