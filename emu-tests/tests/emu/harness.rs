//! The harness, against a program whose every move is known.

use std::fs;

use emu_tests::{Error, Options, options};
use greybox_baker::load::Region;
use greybox_emu::{Machine, Session};

use crate::probe::{ORANGE, bake, scene, settings, small_game};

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
fn a_game_that_never_starts_is_an_error() {
    let mut game = small_game();
    game.options = Options { bios: vec![0; 512 * 1024], boot_seconds: 1, ..game.options };
    let error = game.boot_disc().until_failure();
    assert!(matches!(error, Error::NeverStarted { seconds: 1 }), "{error}");
}

#[test]
fn a_card_file_is_created_and_read_back() {
    let mut game = small_game();
    let path = game.path("mcr");
    game.options.card = Some(path.clone());
    let mut machine = Machine::boot(&game.path("exe"), &game.options).unwrap();
    assert!(machine.card().unwrap().starts_with(b"MC"));
    machine.card().unwrap()[0x2000] = 42;
    machine.save_card(&path).unwrap();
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
