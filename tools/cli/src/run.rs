//! `greybox run`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, bail, ensure};
use clap::ValueEnum;
use greybox_baker::diagnostic::Diagnostic;
use greybox_baker::output::bootable;
use greybox_emu::{InputScript, Options, PadKind, Session, stats_json, take_stdout};
use tempfile::TempDir;

use crate::bake::Source;
use crate::{console, terminal};

/// How long a game that never quits runs without `--frames`, in emulated seconds.
const DEFAULT_SECONDS: u32 = 30;

#[derive(clap::Args)]
pub struct Arguments {
    /// A project folder, a *.scene.json file, a model, a .cue or an .exe
    #[arg(default_value = ".", value_name = "INPUT")]
    game: PathBuf,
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
    /// The libretro core [default: GREYBOX_CORE, the user's cache, then the system's folders]
    #[arg(long, value_name = "LIB")]
    core: Option<PathBuf>,
    /// Set one of the core's options
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    core_option: Vec<(String, String)>,
    /// A BIOS to use in place of Greybox's boot ROM
    #[arg(long, value_name = "FILE")]
    bios: Option<PathBuf>,
    /// Licence sectors for the disc that is baked, for a BIOS that checks them
    #[arg(long, value_name = "FILE")]
    license: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Pad {
    Digital,
    Analog,
    None,
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.into(), value.into()))
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let options = arguments.options()?;
    let scratch = TempDir::with_prefix("greybox-").context("cannot make a temporary folder")?;
    let game = arguments.bootable(scratch.path())?;
    arguments.prepare_outputs()?;

    let mut stdout = take_stdout().context("cannot take over standard output")?;
    let mut session = Session::boot(&game, &options)?;
    let outcome = play(&mut session, arguments.frames, &mut stdout);
    // What led up to a crash or a hang is worth saving too.
    let saved = arguments.save_outputs(&mut session);
    outcome.and(saved)?;
    match session.script_errors() {
        0 => {}
        1 => bail!("a script failed; the log says where"),
        count => bail!("{count} scripts failed; the log says where"),
    }
    match session.exit_status() {
        None | Some(0) => Ok(()),
        Some(status) => bail!("the game quit with status {status}"),
    }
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
    fn options(&self) -> Result<Options> {
        let bios = match &self.bios {
            Some(path) => Options::read_bios(path)?,
            None => console::boot_rom()?,
        };
        Ok(Options {
            core: self.core.clone(),
            core_options: self.core_option.clone(),
            pad: match self.pad {
                Pad::Digital => PadKind::Digital,
                Pad::Analog => PadKind::Analog,
                Pad::None => PadKind::None,
            },
            card: self.card.clone(),
            input: self.input.as_deref().map(InputScript::load).transpose()?.unwrap_or_default(),
            elf: Some(console::runtime_elf()?),
            ..Options::new(bios)
        })
    }

    /// The cue sheet or executable to boot, baked into `scratch` if need be.
    fn bootable(&self, scratch: &Path) -> Result<PathBuf> {
        let extension = self.game.extension().unwrap_or_default().to_ascii_lowercase();
        let cue = self.game.with_extension("cue");
        match extension.to_str().filter(|_| !self.game.is_dir()) {
            Some("cue" | "exe") => bootable(&self.game, scratch).map_err(Error::msg),
            Some("bin") if self.game.is_file() && cue.is_file() => Ok(cue),
            _ => {
                let source = Source { input: self.game.clone(), license: self.license.clone() };
                let game = source.game()?;
                game.write(scratch).map_err(Error::msg)?;
                Ok(game.path(scratch, "cue"))
            }
        }
    }

    /// Finds what would stop a file from being saved now, and not after the run.
    fn prepare_outputs(&self) -> Result<()> {
        let sources = [Some(&self.game), self.input.as_ref(), self.bios.as_ref()];
        let sources: Vec<_> = sources.into_iter().flatten().flat_map(fs::canonicalize).collect();
        for path in [&self.screenshot, &self.audio, &self.stats, &self.card].into_iter().flatten() {
            let name = path.display();
            ensure!(!path.is_dir(), "cannot write {name}: it is a folder");
            let is_source = fs::canonicalize(path).is_ok_and(|path| sources.contains(&path));
            ensure!(!is_source, "cannot write {name}: the run also reads it");
            fs::create_dir_all(path.parent().unwrap_or(path))
                .with_context(|| format!("cannot write {name}"))?;
        }
        Ok(())
    }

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
