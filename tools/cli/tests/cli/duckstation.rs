//! Our side of running DuckStation, against stand-ins that take options and write logs as each
//! real version does.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use emu_tests::desktop::Process;

use crate::cards::stop;
use crate::work_folder::WorkFolder;

const REGTEST: &str = "duck/duckstation-regtest";
const DESKTOP: &str = "duck/duckstation-qt";
const BUNDLED: &str = "duck/DuckStation.app/Contents/MacOS/DuckStation";
const TEST: &str = "test game --emulator duckstation";
const PLAY: &str = "play game --emulator duckstation";

/// A stand-in defines `log TAG TEXT` from these, and `tty TEXT` for the game's lines.
const COMMON: &str = r#"#!/bin/sh
set -e
home=$(dirname "$0")
to_console() { printf '[    1.2500] \033[1;37m%s: %s\033[0m\n' "$1" "$2"; }
blue() { printf '\033[1;34m%s\033[0m' "$1"; }
need() { test "$@" || { log 'E(Boot)' "missing: $*"; exit 1; }; }
# Before 2026 the file is not flushed, so it grows by whole blocks, and the rest comes on exit.
to_buffered_file() {
    printf '[    1.2500] %s: %s\n' "$1" "$2" >> "$home/buffer"
    flush $(( $(wc -c < "$home/buffer") / 4096 * 4096 ))
}
flush() { head -c "$1" "$home/buffer" | tail -c +$(( $(wc -c < "$file") + 1 )) >> "$file"; }
open_buffered_file() { file=$1; : > "$file"; : > "$home/buffer"; trap 'flush 999999' EXIT; }
# A game that has quit or hung does not end the emulator.
run_on() { while :; do log V/System "FPS: 60.00 $(printf '%0300d' 0)"; sleep 0.05; done; }
"#;

/// Reads no settings. `$takes_console` tells whether it knows that option.
const REGTEST_OPTIONS: &str = r#"
while test "$1" != --; do
    case $1 in
        -renderer) test "$2" = Software; shift;;
        -log | -frames | -dumpinterval) shift;;
        -dumpdir) dump=$2; shift;;
        -console) $takes_console || { echo "Unknown parameter: '$1'" >&2; exit 1; }; console=true;;
        *) echo "Unknown parameter: '$1'" >&2; exit 1;;
    esac
    shift
done
disc=$2
game="$dump/$(basename "$disc" .cue)"
test -d "$game" || mkdir "$game"
picture() { echo "$1" > "$game/frame_$1.png"; }
"#;

const REGTEST_BOOT: &str = r#"
need -f "$home/resources/db"
need "$(cat "$home"/bios/* | wc -c)" -eq 524288
need -f "$disc"
log I/System "a disc called I/TTY: [greybox] crash"
"#;

#[derive(Clone, Copy, Debug)]
enum Regtest {
    February2024,
    August2024,
    August2026,
}

const REGTESTS: [Regtest; 3] = [Regtest::February2024, Regtest::August2024, Regtest::August2026];

impl Regtest {
    fn work(self, game: &str) -> WorkFolder {
        let logging = match self {
            Self::February2024 => {
                r#"log() { to_console "$@"; }
                tty() { log I/TTY "$(blue "$1")"; }"#
            }
            // `-dumpdir` turns the console off, even after `-console`.
            Self::August2024 => {
                r#"open_buffered_file "$game/duckstation.log"
                log() { to_buffered_file "$@"; }
                tty() { log 'I()' "$(blue "$1")"; }"#
            }
            Self::August2026 => {
                r#"log() {
                    if test "$console"; then to_console "$@"; fi
                    printf '%s: %s\n' "$1" "$2" >> "$game/duckstation.log"
                }
                tty() { log I/TTY "$1"; }
                need -f "$home/libsqlite3.so.3""#
            }
        };
        let takes_console = format!("takes_console={}", !matches!(self, Self::February2024));
        folder_with(REGTEST, &[&takes_console, REGTEST_OPTIONS, logging, REGTEST_BOOT, game])
    }
}

/// Reads `settings.ini` in `$data`, where 2026 takes `#` and `;` for the start of a comment.
const DESKTOP_SETTINGS: &str = r#"
setting() { sed -n "s/^$1 = //p" "$data/settings.ini" | sed 's/[#;].*//'; }
is_on() { test "$(setting "$1")" = true; }
"#;

const DESKTOP_BOOT: &str = r#"
for disc; do :; done
need "$1" = -batch
need -f "$resources/db"
need "$(wc -c < "$(setting SearchDirectory)/$(setting PathNTSCU)")" -eq 524288
need -f "$disc"
# The card's file is replaced five seconds after the game has saved.
save() {
    echo "$1" > "$data/new"
    (sleep 5; kill -0 $$; test ! -e "$data/paused"; mv "$data/new" "$(setting Card1Path)") &
}
# Asked to exit before then, it pauses and waits for an answer.
trap 'if test -e "$data/new"; then : > "$data/paused"; else exit; fi' TERM
"#;

#[derive(Clone, Copy, Debug)]
enum Desktop {
    /// Its program is in a mounted image, so it does not see the settings beside that.
    AppImageOfAugust2024,
    Linux2026,
    MacOs2026,
    /// What it prints does not reach a pipe or a file.
    Windows2026,
}

impl Desktop {
    fn work(self, game: &str) -> WorkFolder {
        let (program, folders) = match self {
            Self::AppImageOfAugust2024 => {
                (DESKTOP, "data=$XDG_CONFIG_HOME/duckstation resources=$home/resources")
            }
            Self::MacOs2026 => (
                BUNDLED,
                r#"data=$home resources=$home/../Resources; test -f "$home/../Frameworks/Qt""#,
            ),
            Self::Linux2026 | Self::Windows2026 => {
                (DESKTOP, "data=$home resources=$home/resources")
            }
        };
        let logging = match self {
            Self::AppImageOfAugust2024 => {
                r#"open_buffered_file "$data/duckstation.log"
                to_file() { to_buffered_file "$@"; }
                tty() { log 'I()' "$(blue "$1")"; }"#
            }
            _ => {
                r#"to_file() { printf '%s: %s\n' "$1" "$2" >> "$data/duckstation.log"; }
                tty() { log I/TTY "$1"; }"#
            }
        };
        let console = if matches!(self, Self::Windows2026) { "to_console() { :; }" } else { "" };
        let log = r#"log() {
            if is_on LogToConsole; then to_console "$@"; fi
            if is_on LogToFile; then to_file "$@"; fi
        }"#;
        folder_with(
            program,
            &[folders, DESKTOP_SETTINGS, logging, console, log, DESKTOP_BOOT, game],
        )
    }
}

fn folder_with(program: &'static str, script: &[&str]) -> WorkFolder {
    let work = WorkFolder { duckstation: program, ..WorkFolder::new() };
    let installed: &[&str] = match program {
        BUNDLED => &["../Resources/db", "../Frameworks/Qt"],
        _ => &["resources/db", "libsqlite3.so.3"],
    };
    let beside = work.path(program).parent().unwrap().to_owned();
    fs::create_dir_all(&beside).unwrap();
    for name in installed.iter().chain(&["settings.ini"]) {
        fs::create_dir_all(beside.join(name).parent().unwrap()).unwrap();
        fs::write(beside.join(name), "the user's own").unwrap();
    }
    fs::create_dir(work.path("game/tests")).unwrap();
    work.write(
        "game/tests/a.test.json",
        r#"{"input": ["3 cross"], "log": ["one", "two"], "ticks": 10}"#,
    );
    work.write(program, COMMON.to_owned() + &script.join("\n"));
    fs::set_permissions(work.path(program), Permissions::from_mode(0o755)).unwrap();
    work
}

const PASSES: &str = "tty one; tty two; tty '[greybox] end of recording'; tty '[greybox] quit 0'";

#[test]
fn every_regtest_is_read_from_its_log_and_its_frames_are_kept() {
    for version in REGTESTS {
        let work = version.work(&format!("picture 00060; {PASSES}; run_on"));
        assert_eq!(work.greybox(TEST, 0).stdout, "a: ok\n", "{version:?}");
        assert_eq!(work.list("game/build/tests/a-frames"), ["frame_00060.png"]);
        let installed = ["duckstation-regtest", "libsqlite3.so.3", "resources", "settings.ini"];
        assert_eq!(work.list("duck"), installed);
        assert_eq!(work.read("duck/settings.ini"), b"the user's own");
        assert!(work.greybox(PLAY, 1).stderr.contains("no window"));
    }
}

#[test]
fn every_other_ending_fails_the_test() {
    for version in REGTESTS {
        for (game, words) in [
            ("tty one; tty '[greybox] quit 0'", "lacks \"two\""),
            ("tty one; tty two; tty '[greybox] quit 4'", "status 4"),
            (
                "tty one; tty two; tty '[greybox] script error'; tty '[greybox] quit 0'",
                "a script failed",
            ),
            ("tty 'panic: oh'; tty '[greybox] crash'", "panic: oh"),
            ("tty one; tty two", "ended before the game did"),
            (
                "log 'E(Boot)' 'no renderer'; for n in $(seq 20); do log D/GPU $n; done; exit 1",
                "no renderer",
            ),
            ("printf 'no such library' >&2; exit 127", "no such library"),
            ("tty one; run_on", "did not end within"),
        ] {
            let limit = if game.contains("run_on") { 1 } else { 600 };
            let said = version.work(game).greybox(&format!("{TEST} --timeout {limit}"), 1).stdout;
            assert!(said.contains(words), "{version:?}: {game}: {said}");
        }
    }
}

#[test]
fn a_line_that_is_cut_by_the_end_of_a_block_is_read_whole() {
    let work = Regtest::August2024
        .work(&format!("tty \"<$(printf '%05000d' 0)>\"; sleep 0.3; {PASSES}; run_on"));
    let line = format!("<{}>", "0".repeat(5000));
    work.write("game/tests/a.test.json", format!(r#"{{"log": ["{line}"], "ticks": 10}}"#));
    assert_eq!(work.greybox(TEST, 0).stdout, "a: ok\n");
}

#[test]
fn a_run_takes_nothing_from_the_one_before_and_replaces_only_its_pictures() {
    let work = Regtest::August2026.work(&format!(
        "if test \"$FAILS\"; then picture 00120; exit 1; fi; picture 00060; {PASSES}"
    ));
    work.greybox(TEST, 0);
    work.write("game/build/tests/a-frames/frame_notes.png", "the user's own");
    assert!(!work.command(TEST).env("FAILS", "1").output().unwrap().status.success());
    assert_eq!(work.list("game/build/tests/a-frames"), ["frame_00120.png", "frame_notes.png"]);
}

#[test]
fn the_desktop_program_plays_and_tests_on_every_platform() {
    let game = r#"tty one; tty one; tty two
        if test "$2" = -nogui; then tty '[greybox] quit 0'; fi"#;
    for version in [
        Desktop::AppImageOfAugust2024,
        Desktop::Linux2026,
        Desktop::MacOs2026,
        Desktop::Windows2026,
    ] {
        let work = version.work(game);
        assert_eq!(work.greybox(PLAY, 0).stdout, "one\none\ntwo\n", "{version:?}");
        assert_eq!(work.greybox(TEST, 0).stdout, "a: ok\n", "{version:?}");
        let settings = work.path(work.duckstation).with_file_name("settings.ini");
        assert_eq!(fs::read(settings).unwrap(), b"the user's own");
    }
    assert!(WorkFolder::new().greybox(PLAY, 1).stderr.contains("absent"));
}

#[test]
fn a_save_made_just_before_quitting_reaches_a_card_in_any_folder() {
    let work = Desktop::Linux2026.work("save progress; tty '[greybox] quit 0'; run_on");
    fs::create_dir(work.path("take #2")).unwrap();
    work.greybox(&format!("{PLAY} --card take~#2/card.mcr"), 0);
    assert_eq!(work.read("take #2/card.mcr"), b"progress\n");
    assert!(work.greybox(&format!("{PLAY} --card #2.mcr"), 1).stderr.contains("without # or ;"));
}

#[test]
fn a_save_made_just_before_a_signal_or_a_time_out_reaches_the_card() {
    let work = Desktop::Linux2026.work("save progress; tty saved; run_on");
    let mut command = work.command(&format!("{PLAY} --card c.mcr"));
    let mut play = Process(command.stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(play.0.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "saved");
    stop(play, libc::SIGINT);
    assert_eq!(work.read("c.mcr"), b"progress\n");

    assert!(work.greybox(&format!("{TEST} --timeout 1"), 1).stdout.contains("did not end"));
    assert_eq!(work.read("game/build/tests/a.mcr"), b"progress\n");
}
