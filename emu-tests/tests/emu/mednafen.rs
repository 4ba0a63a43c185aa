//! The disc in a second emulator, which the harness has no hand in.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use emu_tests::{Baked, Rgb, console_build};
use greybox_toolchain::debian::{MEDNAFEN, XVFB};

use crate::probe::{ORANGE, small_game};

/// Only bounds a failure: success ends the test at once, however slow the machine is.
const LOOKS: u32 = 1200;

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Boots the disc, and waits until each colour covers at least its number of the screen's pixels.
pub fn expect_on_screen(game: &Baked, flags: &[&str], colors: &[(Rgb, usize)]) {
    let folder = tempfile::tempdir().unwrap();
    let log_path = folder.path().join("log");
    let log = File::create(&log_path).unwrap();
    let read_log = || String::from_utf8_lossy(&fs::read(&log_path).unwrap()).into_owned();

    // The server picks a free display and says which.
    let mut xvfb = XVFB.command().unwrap();
    xvfb.args("-displayfd 1 -nolisten tcp -screen 0 400x300x24 -fbdir".split(' '));
    xvfb.arg(folder.path()).stdout(Stdio::piped()).stderr(log.try_clone().unwrap());
    let mut xvfb = Process(xvfb.spawn().unwrap());
    let mut display = String::new();
    BufReader::new(xvfb.0.stdout.as_mut().unwrap()).read_line(&mut display).unwrap();
    assert!(!display.is_empty(), "Xvfb did not start:\n{}", read_log());

    let mut mednafen = MEDNAFEN.command().unwrap();
    mednafen
        .env("DISPLAY", format!(":{}", display.trim()))
        .env("SDL_VIDEODRIVER", "x11")
        .env("MEDNAFEN_HOME", folder.path())
        .args("-force_module psx -psx.bios_sanity 0 -sound 0 -video.driver softfb".split(' '))
        .args(flags)
        .args("-psx.xscale 1 -psx.yscale 1 -psx.correct_aspect 0 -psx.bios_na".split(' '))
        .args([console_build().boot_rom(), game.path("cue")])
        .stdout(log.try_clone().unwrap())
        .stderr(log);
    let mut mednafen = Process(mednafen.spawn().unwrap());

    for _ in 0..LOOKS {
        let screen = fs::read(folder.path().join("Xvfb_screen0")).unwrap();
        let count = |[red, green, blue]: Rgb| {
            screen.rchunks_exact(4).filter(|pixel| pixel[..3] == [blue, green, red]).count()
        };
        if colors.iter().all(|&(color, pixels)| count(color) >= pixels) {
            return;
        }
        assert!(mednafen.0.try_wait().unwrap().is_none(), "Mednafen stopped:\n{}", read_log());
        sleep(Duration::from_millis(100));
    }
    panic!("Mednafen never showed the scene:\n{}", read_log());
}

#[test]
fn the_disc_boots_in_mednafen() {
    expect_on_screen(&small_game(), &[], &[(ORANGE, 60_000)]);
}
