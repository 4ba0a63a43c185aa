//! Our side of running DuckStation, against stand-ins that answer as it is described to.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::desk::Desk;

const HEADLESS: &str = "duck/duckstation-regtest";
const DESKTOP: &str = "duck/duckstation-qt";
/// What both programs need before they can run a game.
const PRELUDE: &str = r#"#!/bin/sh
set -e
home=$(dirname "$0")
for disc; do :; done
test "$(cat "$home"/bios/* | wc -c)" -eq 524288 && test -f "$home/resources/db" && test -f "$disc" || exit 9
grep -q 'TTYLogging = true' "$home/settings.ini" "$XDG_CONFIG_HOME/duckstation/settings.ini"
tty() { printf '\033[1;37m[  1.25] I/TTY: %s\033[0m\r\n' "$1"; }
echo "I/System: $*"
"#;

fn desk_with(program: &'static str, script: &str) -> Desk {
    let desk = Desk { duckstation: program, ..Desk::new() };
    ["duck/resources", "game/tests"]
        .iter()
        .for_each(|it| fs::create_dir_all(desk.path(it)).unwrap());
    desk.write("duck/resources/db", "");
    desk.write("duck/settings.ini", "the user's own");
    desk.write(
        "game/tests/a.test.json",
        r#"{"input": ["3 cross"], "log": ["one", "two"], "ticks": 10}"#,
    );
    desk.write(program, PRELUDE.to_owned() + script);
    fs::set_permissions(desk.path(program), Permissions::from_mode(0o755)).unwrap();
    desk
}

#[test]
fn a_headless_run_is_read_from_the_log_and_its_frames_are_kept() {
    let script = r#"test "$1 $2 $5" = "-renderer Software -frames"
        touch "${10}/frame_00060.png"
        tty one; tty two; tty '[greybox] end of recording'; tty '[greybox] quit 0'
        exec sleep 600"#;
    let desk = desk_with(HEADLESS, script);
    assert_eq!(desk.greybox("test game --emulator duckstation", 0).stdout, "a: ok\n");
    assert_eq!(desk.list("game/build/tests/a-frames"), ["frame_00060.png"]);
    assert_eq!(desk.list("duck"), ["duckstation-regtest", "resources", "settings.ini"]);
    assert_eq!(desk.read("duck/settings.ini"), b"the user's own");
    assert!(desk.greybox("play game --emulator duckstation", 1).stderr.contains("no window"));
}

#[test]
fn every_other_ending_fails_the_test() {
    for (script, words) in [
        ("tty one; tty '[greybox] quit 0'", "lacks \"two\""),
        ("tty one; tty two; tty '[greybox] quit 4'", "status 4"),
        (
            "tty one; tty two; tty '[greybox] script error'; tty '[greybox] quit 0'",
            "a script failed",
        ),
        ("tty 'panic: oh'; tty '[greybox] crash'", "panic: oh"),
        ("tty one; tty two", "ended before the game did"),
        ("echo 'E/Host: no renderer' >&2; exit 1", "no renderer"),
        ("tty one; exec sleep 600", "did not end within"),
    ] {
        let limit = if script.contains("sleep") { 1 } else { 600 };
        let said = desk_with(HEADLESS, script)
            .greybox(&format!("test game --emulator duckstation --timeout {limit}"), 1)
            .stdout;
        assert!(said.contains(words), "{script}: {said}");
    }
}

#[test]
fn the_desktop_program_plays_and_tests_in_batch_mode() {
    let script = r#"test "$1" = -batch
        grep -q 'Card1Path = /.*mcr' "$home/settings.ini"
        tty one; tty two; if test "$2" = -nogui; then tty '[greybox] quit 0'; fi"#;
    let desk = desk_with(DESKTOP, script);
    assert_eq!(desk.greybox("play game --emulator duckstation", 0).stdout, "one\ntwo\n");
    desk.greybox("test game --emulator duckstation", 0);
    assert!(Desk::new().greybox("play game --emulator duckstation", 1).stderr.contains("absent"));
}
