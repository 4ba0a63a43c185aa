//! Runs a disc in DuckStation, which is neither shipped nor fetched.
//!
//! DuckStation takes its settings and BIOS from beside its program, so it is started from a
//! temporary folder that stands in for its own. It cannot replay input or be ended by the game:
//! the disc plays itself, and the run is read from the TTY log.

mod logs;
mod stage;
mod transcript;

use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, bail, ensure};
use greybox_locate::find_program;

use self::logs::Logs;
use self::stage::Stage;
pub use self::transcript::Transcript;

/// Names the program, if it is not on `PATH`.
pub const VARIABLE: &str = "GREYBOX_DUCKSTATION";
const REGTEST: &str = "duckstation-regtest";
const DESKTOP: [&str; 4] =
    ["duckstation-qt", "duckstation", "DuckStation-x64.AppImage", "duckstation-qt-x64-ReleaseLTCG"];
const ON_MACOS: &str = "/Applications/DuckStation.app/Contents/MacOS/DuckStation";
/// Video frames between the pictures that are collected.
const DUMP_INTERVAL: u32 = 60;
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// DuckStation writes a card's file five emulated seconds after the game does, or when it is closed.
const CARD_DELAY: Duration = Duration::from_secs(7);
/// Time to close, and for the user to answer if it asks about a save that is under way.
#[cfg(unix)]
const CLOSING_TIME: Duration = Duration::from_secs(20);

/// The user's own copy of the emulator.
pub struct DuckStation {
    /// Absolute, with links followed.
    pub program: PathBuf,
    is_interrupted: Option<fn() -> bool>,
}

/// What every run needs.
pub struct Console<'a> {
    /// A cue sheet.
    pub disc: &'a Path,
    /// Greybox's boot ROM, or the user's BIOS.
    pub bios: &'a [u8],
    /// Only the desktop program has a card.
    pub card: Option<&'a Path>,
}

/// When to give up on a game that has not quit.
#[derive(Clone, Copy)]
pub struct Limit {
    /// Video frames from power-on. Only `duckstation-regtest` counts them.
    pub frames: u32,
    /// By the host's clock.
    pub time: Duration,
}

impl DuckStation {
    /// The program with a window.
    pub fn find_desktop() -> Result<Self> {
        Self::find(&DESKTOP)
    }

    /// `duckstation-regtest`, or else the desktop program.
    pub fn find_any() -> Result<Self> {
        Self::find(&[&[REGTEST], &DESKTOP[..]].concat())
    }

    fn find(names: &[&str]) -> Result<Self> {
        let named = env::var_os(VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from);
        let installed = || Some(ON_MACOS.into()).filter(|path: &PathBuf| path.is_file());
        let path = named.or_else(|| find_program(names)).or_else(installed).with_context(|| {
            format!(
                "DuckStation was not found: put {} on PATH, or name the program in {VARIABLE}",
                names[0]
            )
        })?;
        let program =
            path.canonicalize().with_context(|| format!("cannot open {}", path.display()))?;
        Ok(Self { program, is_interrupted: None })
    }

    /// For a caller that handles Ctrl-C and a closed terminal. They no longer reach the desktop
    /// program, which is ended, after time to write its card, once `is_interrupted` is true.
    pub fn stopping_when(self, is_interrupted: fn() -> bool) -> Self {
        Self { is_interrupted: Some(is_interrupted), ..self }
    }

    /// Whether it is the program without a window, going by its file's name.
    pub fn is_regtest(&self) -> bool {
        self.program.file_name().is_some_and(|name| name.to_string_lossy().contains("regtest"))
    }

    /// Plays in a window until that is closed or the game quits. `print` gets each line of the log.
    pub fn play(&self, console: &Console, print: impl FnMut(&str)) -> Result<Transcript> {
        ensure!(
            !self.is_regtest(),
            "{REGTEST} has no window; name the desktop program in {VARIABLE}"
        );
        self.run_desktop(console, &["-batch", "-fastboot"], None, print)
    }

    /// Runs a disc that plays itself until it quits or crashes. `duckstation-regtest` also leaves
    /// a picture of every second in `frames`.
    pub fn run(&self, console: &Console, limit: Limit, frames: &Path) -> Result<Transcript> {
        let transcript = if self.is_regtest() {
            self.run_regtest(console, limit, frames)?
        } else {
            self.run_desktop(console, &["-batch", "-nogui", "-fastboot"], Some(limit.time), |_| ())?
        };
        ensure!(
            transcript.is_over(),
            "DuckStation ended before the game did\n{}{}",
            transcript.log,
            transcript.last_words()
        );
        Ok(transcript)
    }

    fn run_regtest(&self, console: &Console, limit: Limit, frames: &Path) -> Result<Transcript> {
        let stage = self.stage(&Console { card: None, ..*console })?;
        let mut command = stage.command()?;
        command.args(["-renderer", "Software", "-log", "Info"]);
        command.args(["-frames", &limit.frames.to_string()]);
        command.args(["-dumpinterval", &DUMP_INTERVAL.to_string()]);
        command.arg("-dumpdir").arg(stage.dump_folder());
        // Even its software renderer opens a GPU device, for which Mesa looks for a display.
        if ["DISPLAY", "EGL_PLATFORM"].iter().all(|name| env::var_os(name).is_none()) {
            command.env("EGL_PLATFORM", "surfaceless");
        }
        let transcript = self.start(command, console)?.watch(&stage, Some(limit.time), |_| ());
        // They are of most use when the run has failed.
        stage
            .keep_pictures(frames)
            .with_context(|| format!("cannot write {}", frames.display()))?;
        transcript
    }

    fn run_desktop(
        &self,
        console: &Console,
        options: &[&str],
        time: Option<Duration>,
        print: impl FnMut(&str),
    ) -> Result<Transcript> {
        let stage = self.stage(console)?;
        let mut command = stage.command()?;
        command.args(options);
        #[cfg(unix)]
        if self.is_interrupted.is_some() {
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
        }
        let mut running = self.start(command, console)?;
        let transcript = running.watch(&stage, time, print);
        if console.card.is_some() {
            running.close()?;
        }
        transcript
    }

    fn stage(&self, console: &Console) -> Result<Stage> {
        Stage::new(&self.program, console).context("cannot prepare DuckStation's folder")
    }

    fn start(&self, mut command: Command, console: &Console) -> Result<Running> {
        command.arg("--").arg(std::path::absolute(console.disc)?);
        let child =
            command.spawn().with_context(|| format!("cannot start {}", self.program.display()))?;
        Ok(Running { child, is_interrupted: self.is_interrupted })
    }
}

/// Ends the emulator, however the run ends.
struct Running {
    child: Child,
    is_interrupted: Option<fn() -> bool>,
}

impl Running {
    /// Reads the logs until the game or the emulator ends, or the run is interrupted.
    fn watch(
        &mut self,
        stage: &Stage,
        time: Option<Duration>,
        mut print: impl FnMut(&str),
    ) -> Result<Transcript> {
        let (mut logs, mut transcript) = (Logs::default(), Transcript::default());
        let began = Instant::now();
        loop {
            // Asked first, so that the lines written on exit are read.
            let exit = self.child.try_wait()?;
            for line in logs.read(stage.logs(), exit.is_some())? {
                if let Some(said) = transcript.read(line) {
                    print(&said);
                }
                if transcript.is_over() {
                    return Ok(transcript);
                }
            }
            if let Some(status) = exit {
                ensure!(
                    status.success(),
                    "DuckStation failed ({status})\n{}",
                    transcript.last_words()
                );
                return Ok(transcript);
            }
            if self.is_interrupted.is_some_and(|is_interrupted| is_interrupted()) {
                return Ok(transcript);
            }
            if let Some(time) = time.filter(|&time| began.elapsed() >= time) {
                bail!("the game did not end within {time:.0?}\n{}", transcript.log);
            }
            thread::sleep(POLL_INTERVAL);
        }
    }

    /// Lets it write its card and exit by itself.
    fn close(&mut self) -> Result<()> {
        // Asked to exit with a write waiting, versions since August 2024 pause and put a question.
        self.wait_at_most(CARD_DELAY)?;
        #[cfg(unix)]
        if self.child.try_wait()?.is_none() {
            // SAFETY: the child has not been reaped, so the id is still its own.
            unsafe { libc::kill(self.child.id() as libc::pid_t, libc::SIGTERM) };
            self.wait_at_most(CLOSING_TIME)?;
        }
        Ok(())
    }

    fn wait_at_most(&mut self, time: Duration) -> Result<()> {
        let began = Instant::now();
        while self.child.try_wait()?.is_none() && began.elapsed() < time {
            thread::sleep(POLL_INTERVAL);
        }
        Ok(())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn an_interrupted_game_is_closed_so_that_it_writes_its_card() {
        let folder = tempfile::tempdir().unwrap();
        let (program, card) = (folder.path().join("duckstation-qt"), folder.path().join("card"));
        let script = format!(
            "#!/bin/sh\ntrap \"echo $$ > '{}'; exit\" TERM; while :; do sleep 0.1; done",
            card.display()
        );
        fs::write(&program, script).unwrap();
        fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
        let duckstation = DuckStation { program, is_interrupted: None }.stopping_when(|| true);
        let console = Console { disc: Path::new("game.cue"), bios: &[], card: Some(&card) };
        assert!(!duckstation.play(&console, |_| ()).unwrap().is_over());
        let is_running = format!("kill -0 {}", fs::read_to_string(card).unwrap());
        assert!(!Command::new("sh").args(["-c", &is_running]).output().unwrap().status.success());
    }
}
