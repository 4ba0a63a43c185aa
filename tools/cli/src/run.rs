//! `greybox run`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use greybox_baker::diagnostic::Diagnostic;
use greybox_emu::{InputScript, Options, Session, stats_json, take_stdout};

use crate::bake::{Fitting, Source};
use crate::emulator::{Emulator, Medium, Pad, prepare_outputs, verdict};
use crate::terminal;

/// How long a game that never quits runs without `--frames`, in emulated seconds.
const DEFAULT_SECONDS: u32 = 30;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Stop after this many video frames of the game [default: when it quits, or after 30 seconds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// What to press, tick by tick
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Save the last frame
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
    /// Save the sound
    #[arg(long, value_name = "WAV")]
    audio: Option<PathBuf>,
    /// Save a line of JSON for each presented frame
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// The memory card in slot 1; created if it does not exist
    #[arg(long, value_name = "FILE")]
    card: Option<PathBuf>,
    /// What is plugged into the controller ports
    #[arg(long, value_enum, default_value_t = Pad::Analog)]
    pad: Pad,
    #[command(flatten)]
    emulator: Emulator,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { source, input, screenshot, audio, stats, card, emulator, .. } = arguments;
    let options = Options {
        pad: arguments.pad.into(),
        card: card.clone(),
        input: input.as_deref().map(InputScript::load).transpose()?.unwrap_or_default(),
        ..emulator.options()?
    };
    let medium = Medium::of_source(source, &Fitting::default())?;
    prepare_outputs(
        &[screenshot, audio, stats, card],
        &[Some(&source.path), input.as_ref(), emulator.bios.as_ref()],
    )?;
    let mut stdout = take_stdout().context("cannot take over standard output")?;
    let mut session = Session::boot(&medium.path, &options)?;
    let outcome = play(&mut session, arguments.frames, &mut stdout);
    // What led up to a crash or a hang is worth saving too.
    let saved = arguments.save_outputs(&mut session);
    outcome.and(saved)?;
    verdict(session.script_errors(), session.exit_status())
}

/// Prints the log as it grows.
fn play(session: &mut Session, frames: Option<u32>, stdout: &mut impl Write) -> Result<()> {
    let limit = frames.unwrap_or(DEFAULT_SECONDS * session.frame_rate());
    while session.frames() < limit && session.exit_status().is_none() {
        let printed = session.log_bytes().len();
        let outcome = session.run_frames(1);
        terminal::write_output(stdout, &session.log_bytes()[printed..])?;
        outcome?;
    }
    if frames.is_none() && session.exit_status().is_none() {
        let note = format!("stopped after {limit} frames; --frames sets another length");
        terminal::show(&Diagnostic::note(note));
    }
    Ok(())
}

impl Arguments {
    /// Tries every file, and gives the first failure.
    fn save_outputs(&self, session: &mut Session) -> Result<()> {
        let outcomes = [
            self.card.as_ref().map(|path| Ok(session.machine().save_card(path)?)),
            self.screenshot.as_ref().map(|path| Ok(session.screenshot().save(path)?)),
            self.audio.as_ref().map(|path| Ok(session.audio().save(path)?)),
            self.stats.as_ref().map(|path| save_stats(session, path)),
        ];
        outcomes.into_iter().flatten().collect()
    }
}

fn save_stats(session: &Session, path: &Path) -> Result<()> {
    let frames = session.stats().iter().enumerate();
    let lines: String = frames.map(|(n, stats)| format!("{}\n", stats_json(n, stats))).collect();
    fs::write(path, lines).with_context(|| format!("cannot write {}", path.display()))
}
