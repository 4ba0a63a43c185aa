//! Memory card files, and what survives a signal.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use emu_tests::desktop::Process;
use emu_tests::json;

use crate::play::with_sdl;
use crate::work_folder::WorkFolder;

const SAVER: &str =
    "function Start() Save.Write('slot1', {level = 7}, function(ok) print('saved', ok) end) end";
const READER: &str = "function Start()
    Save.Read('slot1', function(data, why) print(data and data.level or why) Application.Quit() end)
end";
/// Only bounds a failure.
const LOOKS: u32 = 6000;

impl WorkFolder {
    fn set_script(&self, lua: &str) {
        let settings = json!({"name": "g", "serial": "GBOX-00001", "scenes": ["main.scene.json"]});
        let scene = json!({"objects": [{"components": {"lua_behaviour": {"script": "main.lua"}}}]});
        self.write("game/greybox.json", settings.to_string());
        self.write("game/main.scene.json", scene.to_string());
        self.write("game/main.lua", lua);
    }

    /// With no screen, and with `tmp` for its temporary files.
    fn headless(&self, line: &str) -> Command {
        fs::create_dir_all(self.path("tmp")).unwrap();
        let mut command = with_sdl(self.command(line));
        command.env("SDL_VIDEODRIVER", "dummy").env("SDL_AUDIODRIVER", "dummy");
        command.env("TMPDIR", self.path("tmp"));
        command
    }

    /// Leaves it running once it has printed `words`.
    fn start(&self, line: &str, words: &str) -> Process {
        let log = File::create(self.path("log")).unwrap();
        let mut command = self.headless(line);
        let mut process =
            Process(command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap());
        self.wait_until(&mut process, || self.log().contains(words));
        process
    }

    fn log(&self) -> String {
        String::from_utf8_lossy(&self.read("log")).into_owned()
    }

    #[track_caller]
    fn wait_until(&self, process: &mut Process, done: impl Fn() -> bool) {
        for _ in 0..LOOKS {
            if done() {
                return;
            }
            assert!(process.0.try_wait().unwrap().is_none(), "it stopped:\n{}", self.log());
            sleep(Duration::from_millis(50));
        }
        panic!("it never happened:\n{}", self.log());
    }

    fn saved_level(&self, card: &str) -> String {
        self.set_script(READER);
        self.greybox(&format!("run game --card {card}"), 0).stdout.trim().into()
    }
}

/// It must die of the signal.
#[track_caller]
pub(crate) fn stop(mut process: Process, signal: i32) {
    // SAFETY: it is a child that has not been waited for, so the id is still its own.
    assert_eq!(unsafe { libc::kill(process.0.id() as i32, signal) }, 0);
    assert_eq!(process.0.wait().unwrap().signal(), Some(signal));
}

#[test]
fn a_signal_loses_no_save_and_leaves_nothing_behind() {
    for (command, signal) in [
        ("run game --frames 9999999 --screenshot out/last.png", libc::SIGINT),
        ("play game", libc::SIGHUP),
        ("play game --watch", libc::SIGTERM),
    ] {
        let work = WorkFolder::new();
        work.set_script(SAVER);
        stop(work.start(&format!("{command} --card out/c.mcr"), "saved\ttrue"), signal);
        assert_eq!(work.list("tmp"), [""; 0]);
        let count = if command.starts_with("run") { 2 } else { 1 };
        assert_eq!(work.list("out"), ["c.mcr", "last.png"][..count]);
        assert_eq!(work.saved_level("out/c.mcr"), "7");
    }
}

#[test]
fn a_signal_lets_a_save_that_has_begun_end() {
    let always_saving = "local level = 0
        local function save() level = level + 1 Save.Write('slot1', {level = level}, save) print('begun', level) end
        function Start() save() end";
    for command in ["run game --frames 9999999", "play game"] {
        let work = WorkFolder::new();
        work.set_script(always_saving);
        stop(work.start(&format!("{command} --card out/c.mcr"), "begun\t2"), libc::SIGINT);
        let begun = work.log().matches("begun").count();
        assert_eq!(work.saved_level("out/c.mcr"), begun.to_string(), "{command}");
    }
}

#[test]
fn so_do_the_end_of_a_run_and_a_terminal_that_takes_no_more() {
    let work = WorkFolder::new();
    work.set_script(
        "function Update()
            if Time.Tick() == 1790 then Save.Write('slot1', {level = 7}) print('begun') end
        end",
    );
    assert!(work.greybox("run game --card limit.mcr", 0).stderr.contains("stopped after"));
    work.set_script("function Start() Save.Write('slot1', {level = 7}) print('begun') end");
    work.greybox("run game --frames 3 --card frames.mcr", 0);
    let unwritable = File::open(work.path("game/main.lua")).unwrap();
    let output = work.command("run game --card closed.mcr").stdout(unwritable).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to standard output"));
    for card in ["limit.mcr", "frames.mcr", "closed.mcr"] {
        assert_eq!(work.saved_level(card), "7", "{card}");
    }
}

#[test]
fn an_interrupted_test_or_profile_leaves_no_temporary_folder() {
    let work = WorkFolder::new();
    fs::create_dir(work.path("game/tests")).unwrap();
    work.write("game/tests/long.test.json", r#"{"ticks": 9999999}"#);
    for line in ["test game", "profile game --frames 9999999"] {
        let mut process = work.start(line, "");
        // One folder for the disc, and one for the emulator.
        let is_running =
            || work.list("tmp").iter().any(|it| work.list(&format!("tmp/{it}")).len() > 1);
        work.wait_until(&mut process, is_running);
        stop(process, libc::SIGINT);
        assert_eq!(work.list("tmp"), [""; 0]);
    }
}

#[test]
fn a_save_is_in_the_file_once_the_game_hears_of_it_and_a_read_writes_nothing() {
    let work = WorkFolder::new();
    work.set_script(SAVER);
    stop(work.start("run game --frames 9999999 --card c.mcr", "saved\ttrue"), libc::SIGKILL);
    let stamp = || fs::metadata(work.path("c.mcr")).map(|it| (it.ino(), it.modified().unwrap()));
    let before = stamp().unwrap();
    assert_eq!(work.saved_level("c.mcr"), "7");
    assert_eq!(stamp().unwrap(), before);
}

#[test]
fn a_card_in_use_is_refused_and_an_idle_game_undoes_no_change() {
    let work = WorkFolder::new();
    work.set_script(SAVER);
    work.greybox("run game --frames 200 --card full.mcr", 0);
    work.set_script("function Start() print('up') end");
    let idle = work.start("play game --card c.mcr", "up\n");
    assert!(work.greybox("run game --card game/../c.mcr", 1).stderr.contains("in use"));
    work.write("c.mcr", work.read("full.mcr"));
    stop(idle, libc::SIGINT);
    assert_eq!(work.saved_level("c.mcr"), "7");
}

#[test]
fn a_card_that_another_program_has_changed_is_kept_and_so_is_the_new_save() {
    let work = WorkFolder::new();
    // The whole test runs while it keeps saving.
    work.set_script(
        "local function save() Save.Write('slot1', {level = 7}, function() print('saved') save() end) end
        function Start() save() end",
    );
    let mut process = work.start("run game --frames 9999999 --card c.mcr", "saved");
    let theirs = vec![9; 128 * 1024];
    // A write that was under way may still land on the first try.
    work.wait_until(&mut process, || {
        work.write("theirs", &theirs);
        work.log().contains("c.1.mcr")
            || fs::rename(work.path("theirs"), work.path("c.mcr")).is_err()
    });
    stop(process, libc::SIGINT);
    assert!(work.read("c.mcr") == theirs);
    assert_eq!(work.saved_level("c.1.mcr"), "7");
}

#[test]
fn a_restart_keeps_a_file_that_is_no_longer_a_card_and_the_saves_that_it_held() {
    let work = WorkFolder::new();
    work.set_script(SAVER);
    let mut process = work.start("play game --watch --card c.mcr", "saved\ttrue");
    work.write("c.mcr", "a card in another format");
    work.write("game/main.lua", READER);
    work.wait_until(&mut process, || work.log().contains("\n7\n"));
    stop(process, libc::SIGINT);
    assert_eq!(work.read("c.mcr"), b"a card in another format");
    assert!(work.log().contains("saves are in c.1.mcr"), "{}", work.log());
    assert_eq!(work.saved_level("c.1.mcr"), "7");
}

#[test]
fn a_folder_that_is_deleted_during_play_is_made_again() {
    let work = WorkFolder::new();
    work.set_script("function Start() print('up') end");
    let line = "play game --watch --card out/c.mcr --record takes/moves.txt";
    let mut process = work.start(line, "up\n");
    for folder in ["out", "takes"] {
        fs::remove_dir_all(work.path(folder)).unwrap();
    }
    work.write("game/main.lua", SAVER);
    work.wait_until(&mut process, || work.log().contains("saved\ttrue"));
    stop(process, libc::SIGINT);
    assert_eq!(work.list("takes"), ["moves.txt"]);
    assert_eq!(work.saved_level("out/c.mcr"), "7");
}

#[test]
fn play_takes_over_the_card_in_build_and_keeps_it_when_that_is_deleted() {
    let work = WorkFolder::new();
    work.set_script(SAVER);
    work.greybox("run game --frames 200 --card game/build/card.mcr", 0);
    work.set_script(READER);
    let played = |input: &str| work.headless(&format!("play {input}")).output().unwrap().stdout;
    assert_eq!(played("game"), b"7\n");
    fs::remove_dir_all(work.path("game/build")).unwrap();
    assert_eq!(played("game"), b"7\n");
    work.greybox("bake game", 0);
    assert_eq!(played("game/build/g.cue"), b"7\n");
    assert_eq!(work.list("game/.greybox"), ["card.mcr"]);

    work.greybox("run game --frames 1 --card game/build/build/card.mcr", 0);
    let output = work.headless("play game/build/g.cue").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("build/build/card.mcr") && said.contains("--card"), "{said}");
    assert_eq!(output.stdout, b"7\n");
}
