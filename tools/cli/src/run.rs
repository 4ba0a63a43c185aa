//! `greybox run`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use greybox_baker::diagnostic::Diagnostic;
use greybox_emu::{InputScript, Options, Session, stats_json, take_stdout};

use crate::bake::{Fitting, Source};
use crate::card::CardFile;
use crate::emulator::{Emulator, Medium, Pad, verdict};
use crate::limits::LimitWarnings;
use crate::shutdown::{self, Delay};
use crate::terminal;
use crate::write::{Force, Kind, Output, Rule};

/// How long a game that never quits runs without `--frames`, in emulated seconds.
const DEFAULT_SECONDS: u32 = 30;

#[derive(clap::Args)]
pub(crate) struct Arguments {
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
    #[command(flatten)]
    force: Force,
}

/// What is saved when the run ends.
struct Results {
    screenshot: Option<Output>,
    audio: Option<Output>,
    stats: Option<Output>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { source, input, screenshot, audio, stats, card, emulator, .. } = arguments;
    let options = Options {
        pad: arguments.pad.into(),
        input: input.as_deref().map(InputScript::load).transpose()?.unwrap_or_default(),
        ..emulator.options()?
    };
    let medium = Medium::of_source(source, &Fitting::default())?;
    let mut rule = Rule::after_baking(source, arguments.force)
        .reading([input.as_ref()])
        .reading(emulator.files());
    let results = Results {
        screenshot: rule.option(screenshot, Kind::Screenshot)?,
        audio: rule.option(audio, Kind::Audio)?,
        stats: rule.option(stats, Kind::Statistics)?,
    };
    let mut card = rule.option(card, Kind::Card)?.map(CardFile::open).transpose()?;
    let mut stdout = take_stdout().context("cannot take over standard output")?;
    let mut session = Session::boot(&medium.path, &options)?;
    if let Some(card) = &mut card {
        card.insert(session.machine())?;
    }
    let _delay = Delay::begin();
    let outcome = play(&mut session, card.as_mut(), arguments.frames, &mut stdout);
    // What led up to a crash, a hang or Ctrl-C is worth saving too.
    let saved = results.save(&session);
    let ending = verdict(session.script_errors(), session.exit_status());
    // Last, so that the frames that it takes are in no result.
    let finished = card.iter_mut().try_for_each(|card| card.finish(&mut session));
    outcome.and(saved).and(finished)?;
    card.iter().try_for_each(CardFile::verdict)?;
    ending
}

/// Prints the log as it grows.
fn play(
    session: &mut Session,
    mut card: Option<&mut CardFile>,
    frames: Option<u32>,
    stdout: &mut impl Write,
) -> Result<()> {
    let limit = frames.unwrap_or(DEFAULT_SECONDS * session.frame_rate());
    let mut warnings = LimitWarnings::default();
    while session.frames() < limit && session.exit_status().is_none() {
        if shutdown::is_requested() {
            return Ok(());
        }
        let printed = session.log_bytes().len();
        let outcome = session.run_frames(1);
        // Before the log can say that the game has saved.
        if let Some(card) = &mut card {
            card.save_changes(session.machine())?;
        }
        terminal::write_output(stdout, &session.log_bytes()[printed..])?;
        warnings.follow(session);
        outcome?;
    }
    if frames.is_none() && session.exit_status().is_none() {
        let note = format!("stopped after {limit} frames; --frames sets another length");
        terminal::show(&Diagnostic::note(note));
    }
    Ok(())
}

impl Results {
    /// Tries every file, and gives the first failure.
    fn save(&self, session: &Session) -> Result<()> {
        let outcomes = [
            self.screenshot.as_ref().map(|file| file.write(&session.screenshot().png()?)),
            self.audio.as_ref().map(|file| file.write(&session.audio().wav()?)),
            self.stats.as_ref().map(|file| file.write(stats_lines(session).as_bytes())),
        ];
        outcomes.into_iter().flatten().collect()
    }
}

fn stats_lines(session: &Session) -> String {
    (0..session.stats().len()).map(|frame| format!("{}\n", stats_json(session, frame))).collect()
}
