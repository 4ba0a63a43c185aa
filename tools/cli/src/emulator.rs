//! The options of every command that runs a game.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Error, Result, bail};
use clap::ValueEnum;
use greybox_baker::link::Runtime;
use greybox_baker::output::{Game, bootable};
use greybox_emu::{Options, PadKind};
use tempfile::TempDir;

use crate::bake::{Fitting, Source};
use crate::console;

#[derive(clap::Args)]
pub(crate) struct Emulator {
    /// The libretro core [default: GREYBOX_CORE, the user's cache, then the system's folders]
    #[arg(long, value_name = "LIB")]
    core: Option<PathBuf>,
    /// Set one of the core's options
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    core_option: Vec<(String, String)>,
    /// A BIOS to use in place of Greybox's boot ROM
    #[arg(long, value_name = "FILE")]
    bios: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Program {
    Libretro,
    Duckstation,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Pad {
    Digital,
    Analog,
    None,
}

impl From<Pad> for PadKind {
    fn from(pad: Pad) -> Self {
        match pad {
            Pad::Digital => Self::Digital,
            Pad::Analog => Self::Analog,
            Pad::None => Self::None,
        }
    }
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.into(), value.into()))
}

impl Emulator {
    /// The files that its options name.
    pub(crate) fn files(&self) -> [Option<&PathBuf>; 2] {
        [self.core.as_ref(), self.bios.as_ref()]
    }

    pub(crate) fn options(&self) -> Result<Options> {
        let bios = match &self.bios {
            Some(path) => Options::read_bios(path)?,
            None => console::boot_rom()?,
        };
        let runtime = console::runtime_elf()?;
        Ok(Options {
            core: self.core.clone(),
            core_options: self.core_option.clone(),
            program: Some(Arc::new(move |ram| Runtime::read(&runtime).ok()?.running_program(ram))),
            ..Options::new(bios)
        })
    }
}

/// A cue sheet or an executable, which lasts as long as this does.
pub(crate) struct Medium {
    pub path: PathBuf,
    _scratch: TempDir,
}

impl Medium {
    fn new(find: impl FnOnce(&Path) -> Result<PathBuf>) -> Result<Self> {
        let scratch = TempDir::with_prefix("greybox-").context("cannot make a temporary folder")?;
        Ok(Self { path: find(scratch.path())?, _scratch: scratch })
    }

    pub(crate) fn of_game(game: &Game) -> Result<Self> {
        Self::new(|scratch| {
            game.write(scratch).map(|_| game.path(scratch, "cue")).map_err(Error::msg)
        })
    }

    /// Bakes it, unless it is baked already.
    pub(crate) fn of_source(source: &Source, fitting: &Fitting) -> Result<Self> {
        let path = &source.path;
        let (extension, cue) =
            (path.extension().unwrap_or_default().to_ascii_lowercase(), path.with_extension("cue"));
        match extension.to_str().filter(|_| !path.is_dir()) {
            Some("cue" | "exe") => Self::new(|scratch| bootable(path, scratch).map_err(Error::msg)),
            Some("bin") if path.is_file() && cue.is_file() => Self::new(|_| Ok(cue)),
            _ => Self::of_game(&source.game(fitting)?),
        }
    }
}

/// Fails if a script did, or if the game quit with a failure.
pub(crate) fn verdict(script_errors: u32, exit_status: Option<i32>) -> Result<()> {
    match (script_errors, exit_status) {
        (0, None | Some(0)) => Ok(()),
        (0, Some(status)) => bail!("the game quit with status {status}"),
        (1, _) => bail!("a script failed; the log says where"),
        (count, _) => bail!("{count} scripts failed; the log says where"),
    }
}
