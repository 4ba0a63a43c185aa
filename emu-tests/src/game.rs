//! A baked game in a temporary folder.

use std::path::PathBuf;
use std::sync::Arc;

use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::output::{Game, bootable};
use greybox_emu::{Options, Session};
use serde_json::Value;
use tempfile::TempDir;

use crate::{Run, find_program, must, options};

/// A game whose files are written, and which can be booted any number of times.
pub struct Baked {
    /// The same outputs in memory.
    pub game: Game,
    /// The bake's warnings and notes.
    pub diagnostics: Diagnostics,
    /// How the game will be booted: the pad, the card, an input script and so on.
    pub options: Options,
    folder: Arc<TempDir>,
}

impl Baked {
    /// Writes `game`, whose program was linked from the object `elf`.
    pub fn new(game: Game, elf: Vec<u8>, diagnostics: Diagnostics) -> Self {
        let folder = Arc::new(must(TempDir::new()));
        must(game.write(folder.path()));
        Self {
            game,
            diagnostics,
            options: Options { program: Some(find_program(elf)), ..options() },
            folder,
        }
    }

    /// The output file with this extension.
    pub fn path(&self, extension: &str) -> PathBuf {
        self.game.path(self.folder.path(), extension)
    }

    /// The contents of `report.json`.
    pub fn report(&self) -> Value {
        must(serde_json::from_str(&self.game.report_json))
    }

    /// Switches on a console with the disc in it. No frame runs yet.
    #[track_caller]
    pub fn boot_disc(&self) -> Run {
        self.boot("cue")
    }

    /// Switches on a console with the stand-alone executable. No frame runs yet.
    #[track_caller]
    pub fn boot_exe(&self) -> Run {
        self.boot("exe")
    }

    #[track_caller]
    fn boot(&self, extension: &str) -> Run {
        let path = must(bootable(&self.path(extension), self.folder.path()));
        Run::new(must(Session::boot(&path, &self.options)), self.folder.clone())
    }
}
