//! A game's files in an output folder.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use greybox_console::disc::SECTOR_BYTES;
use serde_json::Value;
use tempfile::TempDir;

use super::disc::cue_sheet;
use super::iso::DESCRIPTOR_SECTOR;
use super::sector::{DATA_AT, RAW_BYTES};
use super::{DiscListing, Game};
use crate::diagnostic::Diagnostic;

/// Starts the name of the folder in which files wait until all are complete.
const STAGING: &str = ".greybox-";
/// The extension of the files in it.
const STAGED: &str = "staged";
/// Every release has this in its runtime, and as the preparer of its discs.
const SIGNATURE: &[u8] = b"GREYBOX";

/// A kind of file that a bake writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GameFile {
    /// The stand-alone executable.
    Exe,
    /// The raw disc image.
    Bin,
    /// The cue sheet, by which an emulator opens the image.
    Cue,
    /// `report.json`, for programs.
    JsonReport,
    /// `report.html`, for people.
    HtmlReport,
}

impl GameFile {
    /// Every kind, whether or not a game has it.
    pub const ALL: [Self; 5] =
        [Self::Exe, Self::Bin, Self::Cue, Self::JsonReport, Self::HtmlReport];

    /// Whether a bake, of this release or an earlier one, wrote the file at `path`. `start` is
    /// its first megabytes.
    pub fn recognises(self, path: &Path, start: &[u8]) -> bool {
        let holds = |bytes: &[u8], text: &[u8]| bytes.windows(text.len()).any(|it| it == text);
        match self {
            Self::Exe => start.starts_with(b"PS-X EXE") && holds(start, SIGNATURE),
            Self::Bin => {
                let at = DESCRIPTOR_SECTOR * RAW_BYTES + DATA_AT;
                // An image that is cut short before its volume begins holds nothing to keep.
                let descriptor = start.get(at..at + SECTOR_BYTES);
                DiscListing::recognises(start) && descriptor.is_none_or(|it| holds(it, SIGNATURE))
            }
            Self::Cue => {
                // Version control may have changed its line ends.
                let own = cue_sheet(&path.file_stem().unwrap_or_default().to_string_lossy());
                String::from_utf8_lossy(start).lines().eq(own.lines())
            }
            Self::JsonReport => [&b"\"boot_file\":"[..], b"\"budgets\":", b"\"scenes\":"]
                .iter()
                .all(|key| holds(start, key)),
            Self::HtmlReport => {
                start.starts_with(b"<!DOCTYPE html>") && holds(start, b": bake report</title>")
            }
        }
    }
}

impl Game {
    /// The path of the file with `extension` in the output `folder`.
    pub fn path(&self, folder: &Path, extension: &str) -> PathBuf {
        folder.join(format!("{}.{extension}", self.name))
    }

    /// The file's path in `folder`, and its contents if this game has it.
    pub fn file(&self, folder: &Path, file: GameFile) -> (PathBuf, Option<&[u8]>) {
        match file {
            GameFile::Exe => (self.path(folder, "exe"), self.exe.as_deref()),
            GameFile::Bin => (self.path(folder, "bin"), Some(&self.bin)),
            GameFile::Cue => (self.path(folder, "cue"), Some(self.cue.as_bytes())),
            GameFile::JsonReport => (folder.join("report.json"), Some(self.report_json.as_bytes())),
            GameFile::HtmlReport => (folder.join("report.html"), Some(self.report_html.as_bytes())),
        }
    }

    /// Whether the disc of this game's name in `folder` was baked from a project, and not from one
    /// scene or model. `None` if the report there is missing, or describes another disc.
    pub fn replaces_project(&self, folder: &Path) -> Option<bool> {
        let text = fs::read(self.file(folder, GameFile::JsonReport).0).ok()?;
        let report: Value = serde_json::from_slice(&text).ok()?;
        let name = report["name"].as_str()?;
        // The reports of version 0.1 have no `input`.
        let is_only_scene = matches!(&report["scenes"].as_array()?[..], [it] if it["name"] == name);
        self.is_named(name).then(|| report["input"] == "project" || !is_only_scene)
    }

    /// Whether a game called `name` has the same files, where letter case does not count.
    pub fn is_named(&self, name: &str) -> bool {
        name.to_lowercase() == self.name.to_lowercase()
    }

    /// Writes the files into `folder`, over any of their names, and returns their paths. None
    /// replaces an older one until all are complete. An older EXE goes if this game has none.
    pub fn write(&self, folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        let files = GameFile::ALL.map(|file| self.file(folder, file));
        let files = Vec::from_iter(files.into_iter().filter_map(|(path, it)| Some((path, it?))));
        if let Some((path, _)) = files.iter().find(|(path, _)| path.is_dir()) {
            return Err(unwritable(path)(io::ErrorKind::IsADirectory.into()));
        }

        fs::create_dir_all(folder).map_err(unwritable(folder))?;
        // Two bakes at once must not leave a mixture of their files.
        let lock = File::open(folder).and_then(|folder| folder.lock().map(|()| folder));
        if lock.is_ok() {
            remove_abandoned_staging(folder);
        }
        let staging = TempDir::with_prefix_in(STAGING, folder).map_err(unwritable(folder))?;
        for (index, (path, bytes)) in files.iter().enumerate() {
            fs::write(staged(staging.path(), index), bytes).map_err(unwritable(path))?;
        }
        for (index, (path, _)) in files.iter().enumerate() {
            fs::rename(staged(staging.path(), index), path).map_err(unwritable(path))?;
        }
        let exe = self.path(folder, "exe");
        if self.exe.is_none() && exe.is_file() {
            fs::remove_file(&exe).map_err(unwritable(&exe))?;
        }
        Ok(files.into_iter().map(|(path, _)| path).collect())
    }
}

fn staged(staging: &Path, index: usize) -> PathBuf {
    staging.join(format!("{index}.{STAGED}"))
}

/// Clears what a killed bake left. A folder that holds anything else is somebody else's, and stays.
fn remove_abandoned_staging(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(STAGING.as_bytes())
            && entry.file_type().is_ok_and(|it| it.is_dir())
        {
            for index in 0..GameFile::ALL.len() {
                let _ = fs::remove_file(staged(&entry.path(), index));
            }
            let _ = fs::remove_dir(entry.path());
        }
    }
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Diagnostic {
    move |error| {
        Diagnostic::error(format!("cannot write the output: {error}"))
            .in_file(path)
            .cure("make room there, or choose another folder with --out")
    }
}
