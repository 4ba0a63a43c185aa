//! `greybox profile`.

mod summary;
mod trace;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use greybox_console::timing::{NTSC_FRAME_CYCLES, PAL_FRAME_CYCLES};
use greybox_emu::{InputScript, Options, Session, take_stdout};
use greybox_game::instruments::Instruments;
use greybox_game::stats::FrameStats;

use crate::bake::{Fitting, Source};
use crate::emulator::{Emulator, Medium, Pad, verdict};
use crate::terminal;
use crate::write::{Force, Kind, Rule};

/// How long it runs on after the last input.
const DEFAULT_SECONDS: u32 = 10;

#[derive(clap::Args)]
#[group(id = "profile")]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Video frames to measure [default: until ten seconds after the last input]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// What to press, tick by tick
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Save every frame as a trace that Perfetto opens
    #[arg(long, value_name = "JSON")]
    trace: Option<PathBuf>,
    /// What is plugged into the controller ports
    #[arg(long, value_enum, default_value_t = Pad::Analog)]
    pad: Pad,
    #[command(flatten)]
    emulator: Emulator,
    #[command(flatten)]
    force: Force,
}

fn video_frame_cycles(session: &Session) -> u32 {
    if session.frame_rate() == 50 { PAL_FRAME_CYCLES } else { NTSC_FRAME_CYCLES }
}

/// Each part of a frame's CPU time. Together they are all of it.
fn systems(stats: &FrameStats) -> Vec<(&'static str, u32)> {
    let it = stats.cycles;
    let mut parts =
        vec![("scripts", it.scripts.saturating_sub(it.garbage)), ("garbage", it.garbage)];
    parts.extend(it.simulation());
    let counted = parts.iter().map(|part| part.1).sum::<u32>() + it.render + it.ui;
    parts.extend([
        ("other", it.total.saturating_sub(counted)),
        ("render", it.render),
        ("ui", it.ui),
    ]);
    parts
}

pub(crate) fn profile(
    Arguments { source, frames, input, trace, pad, emulator, force }: &Arguments,
) -> Result<()> {
    let script = input.as_deref().map(InputScript::load).transpose()?.unwrap_or_default();
    let last_tick = script.last_tick();
    let options = Options { pad: (*pad).into(), input: script, ..emulator.options()? };
    let fitting = Fitting { instruments: Instruments::PROFILER, ..Fitting::default() };
    let medium = Medium::of_game(&source.game(&fitting)?)?;
    let rule = Rule::after_baking(source, *force).reading([input.as_ref()]);
    let trace = rule.reading(emulator.files()).option(trace, Kind::Trace)?;
    let mut stdout = take_stdout().context("cannot take over standard output")?;
    let mut session = Session::boot(&medium.path, &options)?;
    let (spinner, mut end) = (terminal::Spinner::start(), *frames);
    while session.exit_status().is_none() && end.is_none_or(|end| session.frames() < end) {
        session.run_frames(1)?;
        session.take_audio();
        spinner.say(format!("frame {}", session.frames()));
        if session.tick() >= last_tick {
            end.get_or_insert(session.frames() + DEFAULT_SECONDS * session.frame_rate());
        }
    }
    drop(spinner);
    ensure!(!session.stats().is_empty(), "the game quit before it showed a frame");
    terminal::write_output(&mut stdout, summary::text(&mut session)?.as_bytes())?;
    if let Some(file) = trace {
        file.write(trace::json(&session).to_string().as_bytes())?;
    }
    verdict(session.script_errors(), session.exit_status())
        .inspect_err(|_| terminal::say(session.log().trim_end()))
}
