//! Runs a disc in DuckStation, which is neither shipped nor fetched.
//!
//! DuckStation takes its settings and BIOS from beside its program, so it is started from a
//! temporary folder that stands in for its own. It cannot replay input or be ended by the game:
//! the disc plays itself, and the run is read from the TTY log.

mod stage;
mod transcript;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use anyhow::{Context, Result, bail, ensure};
use greybox_locate::find_program;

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

pub struct DuckStation {
    pub program: PathBuf,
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
    pub frames: u32,
    pub time: Duration,
}

/// Ends the emulator, however the run ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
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
        Ok(Self { program })
    }

    pub fn is_regtest(&self) -> bool {
        self.program.file_name().is_some_and(|name| name.to_string_lossy().contains("regtest"))
    }

    /// Plays in a window until that is closed or the game quits. `print` gets each line of the log.
    pub fn play(&self, console: &Console, print: impl FnMut(&str)) -> Result<Transcript> {
        ensure!(
            !self.is_regtest(),
            "{REGTEST} has no window; name the desktop program in {VARIABLE}"
        );
        self.watch(console, &["-batch", "-fastboot"].map(Into::into), None, print)
    }

    /// Runs a disc that plays itself until it quits or crashes. `duckstation-regtest` also leaves
    /// a picture of every second in `frames`.
    pub fn run(&self, console: &Console, limit: Limit, frames: &Path) -> Result<Transcript> {
        let arguments: Vec<std::ffi::OsString> = if self.is_regtest() {
            std::fs::create_dir_all(frames)
                .with_context(|| format!("cannot create {}", frames.display()))?;
            let words = format!(
                "-renderer Software -log Info -frames {} -dumpinterval {DUMP_INTERVAL} -dumpdir",
                limit.frames
            );
            words.split(' ').map(Into::into).chain([std::path::absolute(frames)?.into()]).collect()
        } else {
            ["-batch", "-nogui", "-fastboot"].map(Into::into).into()
        };
        let transcript = self.watch(console, &arguments, Some(limit.time), |_| ())?;
        ensure!(transcript.is_over(), "DuckStation ended before the game did\n{}", transcript.log);
        Ok(transcript)
    }

    fn watch(
        &self,
        console: &Console,
        arguments: &[std::ffi::OsString],
        time: Option<Duration>,
        mut print: impl FnMut(&str),
    ) -> Result<Transcript> {
        let stage =
            Stage::new(&self.program, console).context("cannot prepare DuckStation's folder")?;
        let (output, writer) = io::pipe()?;
        let mut command = stage.command();
        command.args(arguments).arg("--").arg(std::path::absolute(console.disc)?);
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let started =
            command.spawn().with_context(|| format!("cannot start {}", self.program.display()));
        // The command holds the pipe open.
        drop(command);
        let mut running = Running(started?);
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(output)
                .split(b'\n')
                .map_while(io::Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        let (mut transcript, began) = (Transcript::default(), Instant::now());
        while !transcript.is_over() {
            match lines
                .recv_timeout(time.map_or(Duration::MAX, |it| it.saturating_sub(began.elapsed())))
            {
                Ok(line) => transcript
                    .read(&String::from_utf8_lossy(&line))
                    .into_iter()
                    .for_each(|it| print(&it)),
                Err(RecvTimeoutError::Timeout) => {
                    bail!("the game did not end within {:.0?}\n{}", began.elapsed(), transcript.log)
                }
                Err(RecvTimeoutError::Disconnected) => {
                    let status = running.0.wait()?;
                    ensure!(
                        status.success(),
                        "DuckStation failed ({status})\n{}",
                        transcript.last_words()
                    );
                    break;
                }
            }
        }
        Ok(transcript)
    }
}
