//! The disc in a second emulator, which the harness has no hand in.

use std::collections::BTreeMap;

use emu_tests::desktop::Desktop;
use emu_tests::{Baked, InputScript, Project, Rgb, console_build};
use greybox_game::instruments::{Instruments, Mark};
use greybox_toolchain::debian::MEDNAFEN;

use crate::probe::{ORANGE, small_game};

/// Boots the disc, and waits until each colour covers at least its number of the screen's pixels.
pub(crate) fn expect_on_screen(game: &Baked, flags: &[&str], colors: &[(Rgb, usize)]) {
    let (desktop, mut mednafen) = (Desktop::new("400x300"), MEDNAFEN.command().unwrap());
    mednafen
        .env("MEDNAFEN_HOME", desktop.folder())
        .args("-force_module psx -psx.bios_sanity 0 -sound 0 -video.driver softfb".split(' '))
        .args(flags)
        .args("-psx.xscale 1 -psx.yscale 1 -psx.correct_aspect 0 -psx.bios_na".split(' '))
        .args([console_build().boot_rom(), game.path("cue")]);
    let is_shown = || colors.iter().all(|&(color, pixels)| desktop.pixels_of(color) >= pixels);
    desktop.until(&mut desktop.start(&mut mednafen), is_shown);
}

#[test]
fn the_disc_boots_in_mednafen() {
    expect_on_screen(&small_game(), &[], &[(ORANGE, 60_000)]);
}

#[test]
fn discs_that_play_themselves_write_the_same_log_in_mednafen() {
    for (sample, input, ticks, line) in [
        ("guards", "0 left\n10", 900, "caught"),
        ("journey", "2 cross\n4 circle\n6", 90, "In the cave with 1"),
        ("stage", "125 up", 150, "played"),
    ] {
        let cues =
            InputScript::parse(input, sample).unwrap().cues(&BTreeMap::from([(ticks, Mark::END)]));
        let game =
            Project::at(format!("scenes/{sample}")).fitted(Instruments::PLAYBACK, cues).bake();
        let mut run = game.boot_disc();
        assert_eq!(run.until_quit(), 0);
        run.step().unwrap();
        assert!(run.log().contains(line), "{}", run.log());
        let [verdict, checksum] = [60, 180].map(|y| run.screenshot().pixel(160, y));
        assert_eq!(verdict, [0, 192, 0]);
        expect_on_screen(&game, &["-nothrottle", "1"], &[(verdict, 30_000), (checksum, 30_000)]);
    }
}
