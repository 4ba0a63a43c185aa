//! The harness, against a program whose every move is known.

use std::fs;

use emu_tests::{Error, InputScript, Options, PadKind, options};
use greybox_baker::document::{Region, Settings, TickRate};
use greybox_emu::{Machine, Session};

use crate::probe::{ORANGE, bake, scene, settings, small_game};

fn pad_lines(log: &str) -> Vec<&str> {
    log.lines().filter(|line| line.starts_with("tick")).collect()
}

#[test]
fn the_first_frame_is_exactly_the_display_area_in_every_region() {
    for (region, rate) in [(Region::NtscU, 60), (Region::NtscJ, 60), (Region::Pal, 50)] {
        let game = bake(&settings(region), &[scene("main", 1)]);
        for mut run in [game.boot_disc(), game.boot_exe()] {
            let picture = run.frames(1).screenshot();
            assert_eq!((picture.size(), run.frame_rate()), ((320, 240), rate), "{region:?}");
            assert_eq!(picture.count(ORANGE), 320 * 240 - 4, "{region:?}");
            for (x, y) in [(0, 0), (319, 0), (0, 239), (319, 239)] {
                assert_eq!(picture.pixel(x, y), [248; 3], "{region:?}");
            }
        }
    }
}

#[test]
fn statistics_and_sound_cover_the_frames_of_the_game_alone() {
    let mut run = small_game().boot_disc();
    run.frames(20);
    assert_eq!((run.frames(0).stats().len(), run.audio().peak()), (20, 0));
    assert!(run.stats().iter().all(|stats| stats.vblanks == 1));
    assert!(run.audio().samples.len().abs_diff(20 * 44_100 / 60) < 100);
}

#[test]
fn input_arrives_on_its_very_tick_whatever_the_medium_and_rate() {
    let script = "0 up\n3 cross 2:r2\n4 left_stick=1,-1 right_stick=-1,0\n6\n8 start";
    let expected = [
        "tick 0: Analog UP 0,0 0,0 | Analog 0,0 0,0",
        "tick 3: Analog CROSS 0,0 0,0 | Analog R2 0,0 0,0",
        "tick 4: Analog 127,-128 -128,0 | Analog 0,0 0,0",
        "tick 6: Analog 0,0 0,0 | Analog 0,0 0,0",
        "tick 8: Analog START 0,0 0,0 | Analog 0,0 0,0",
    ];
    for (region, tick_rate) in [(Region::NtscU, TickRate::Full), (Region::Pal, TickRate::Half)] {
        let mut game = bake(&Settings { tick_rate, ..settings(region) }, &[scene("main", 1)]);
        game.options.input = InputScript::parse(script, "script").unwrap();
        for mut run in [game.boot_disc(), game.boot_exe()] {
            assert_eq!(run.until_quit(), 7);
            assert_eq!(pad_lines(&run.log()), expected);
        }
    }
}

#[test]
fn every_button_reaches_the_console_under_its_own_name() {
    let mut game = small_game();
    game.options.pad = PadKind::Digital;
    let mut run = game.boot_exe();
    for (name, _) in greybox_emu::Button::NAMED {
        // The probe obeys a button only when it is alone.
        let (other, sticks) = (if name == "r2" { "l2" } else { "r2" }, "left_stick=1,1");
        run.press(&format!("{name} {other} {sticks}")).frames(1);
        let log = run.log();
        let line = log.lines().rfind(|line| line.contains(&other.to_uppercase())).unwrap();
        assert!(line.contains(&name.to_uppercase()) && line.contains("Digital"), "{name}: {line}");
        assert!(line.ends_with("0,0 0,0 | Digital 0,0 0,0"), "{line}");
    }
}

#[test]
fn without_a_pad_nothing_is_pressed() {
    let mut game = small_game();
    game.options.pad = PadKind::None;
    let mut run = game.boot_exe();
    assert_eq!(run.hold("start").frames(5).exit_status(), None);
}

#[test]
fn a_hang_is_an_error() {
    let mut game = small_game();
    game.options.hang_seconds = 1;
    let mut run = game.boot_exe();
    let error = run.frames(70).hold("select").until_failure();
    assert!(matches!(error, Error::Hang(_)), "{error}");
    assert!(run.log().contains("SELECT"));
}

#[test]
fn a_game_that_never_starts_is_an_error() {
    let mut game = small_game();
    game.options.boot_seconds = 1;
    // Somebody else's program: it branches to itself.
    let mut exe = game.game.exe.clone().unwrap();
    exe[2048..2056].copy_from_slice(&0x1000_FFFF_u64.to_le_bytes());
    fs::write(game.path("exe"), exe).unwrap();
    let error = game.boot_exe().until_failure();
    assert!(matches!(error, Error::NeverStarted { seconds: 1 }), "{error}");
}

#[test]
fn a_crash_names_its_function_only_from_the_right_elf() {
    let mut game = small_game();
    let named = game.boot_exe().hold("l1").until_failure().to_string();
    assert!(
        named.contains("asked to crash") && named.contains("at probe::crash_on_request"),
        "{named}"
    );

    let other = fs::read(emu_tests::console_build().runtime_elf()).unwrap();
    game.options.program = Some(emu_tests::find_program(other));
    let Error::Crash { backtrace, .. } = game.boot_exe().hold("l1").until_failure() else {
        panic!("it did not crash")
    };
    assert!(!backtrace.is_empty() && backtrace.iter().all(|call| call.starts_with("0x80")));
}

#[test]
fn two_consoles_on_one_thread_stay_apart() {
    let game = small_game();
    let (mut first, mut second) = (game.boot_exe(), game.boot_exe());
    first.frames(2).hold("up");
    second.frames(2).hold("down");
    for _ in 0..3 {
        first.frames(1);
        second.frames(1);
    }
    assert!(first.log().contains("UP") && !first.log().contains("DOWN"));
    assert!(second.log().contains("DOWN") && !second.log().contains("UP"));
}

#[test]
fn a_card_file_is_created_and_read_back() {
    let mut game = small_game();
    let path = game.path("mcr");
    game.options.card = Some(path.clone());
    let mut machine = Machine::boot(&game.path("exe"), &game.options).unwrap();
    assert!(machine.card().unwrap().starts_with(b"MC"));
    machine.card().unwrap()[0x2000] = 42;
    fs::write(&path, machine.card().unwrap()).unwrap();
    assert_eq!(game.boot_exe().frames(1).machine().card().unwrap()[0x2000], 42);

    fs::write(&path, "notes").unwrap();
    let error = Machine::boot(&game.path("exe"), &game.options).err().unwrap();
    assert!(error.to_string().contains("131072 bytes"), "{error}");
}

#[test]
fn bad_files_are_refused_before_the_core_sees_them() {
    let game = small_game();
    let refusal = |extension: &str, options: &Options| {
        Session::boot(&game.path(extension), options).err().unwrap().to_string()
    };
    let not_a_core = Options { core: Some(game.path("bin")), ..options() };
    assert!(refusal("cue", &not_a_core).contains("cannot load this libretro core"));
    fs::write(game.path("exe"), &game.game.exe.as_ref().unwrap()[..5000]).unwrap();
    assert!(refusal("exe", &options()).contains("damaged"));
    fs::write(game.path("bin"), &game.game.bin[..5000]).unwrap();
    assert!(refusal("cue", &options()).contains("cut short"));
    fs::remove_file(game.path("bin")).unwrap();
    assert!(refusal("cue", &options()).contains("cannot open probe.bin"));
    fs::write(game.path("cue"), "hello").unwrap();
    assert!(refusal("cue", &options()).contains("not a cue sheet"));
}
