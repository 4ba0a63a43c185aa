//! Blender's own files, which the user's Blender turns into glTF.

mod program;

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::Cache;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::document::files::{self, Stamp};

/// The property in which an export lists the actions that play on a node and on its shape keys.
pub(crate) const PLAYING: &str = "greybox_playing";
const MAX_BYTES: u64 = 1024 * files::MIB;
/// A file starts with Blender's own mark, or with that of gzip or Zstandard.
const SIGNATURES: [&[u8]; 3] = [b"BLENDER", b"\x1f\x8b", b"\x28\xb5\x2f\xfd"];

/// The last export of one file. It is locked while Blender runs, so that scenes share one run.
type Latest = Arc<Mutex<Option<Arc<Export>>>>;
static EXPORTS: LazyLock<Mutex<HashMap<PathBuf, Latest>>> = LazyLock::new(Mutex::default);

/// So that one bake hashes a file and its libraries once, and waits once for a Blender that hangs.
static OUTCOMES: LazyLock<Mutex<HashMap<PathBuf, Outcome>>> = LazyLock::new(Mutex::default);
type Outcome = Result<Arc<Export>, Diagnostic>;

#[derive(Serialize, Deserialize)]
pub(super) struct Export {
    pub glb: Vec<u8>,
    /// Each with its cure.
    warnings: Vec<(String, String)>,
    /// The file itself, its libraries and its textures.
    inputs: Vec<Input>,
    blender: (PathBuf, Option<Stamp>),
    /// A newer Blender saved the file.
    is_from_newer: bool,
}

/// A file, and the hash of its contents unless it is missing.
type Input = (PathBuf, Option<[u8; blake3::OUT_LEN]>);

pub(super) fn is_blend(path: &Path) -> bool {
    files::extension(path) == "blend"
}

/// Each bake looks afresh.
pub(crate) fn forget_outcomes() {
    locked(&OUTCOMES).clear();
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Warns of what a .blend file has and its export lacks. Does nothing for any other file.
pub(super) fn report_losses(path: &Path, diagnostics: &mut Diagnostics) -> Result<(), Diagnostic> {
    if is_blend(path) {
        for (message, cure) in &export(path)?.warnings {
            diagnostics.push(Diagnostic::warning(message).in_file(path).cure(cure));
        }
    }
    Ok(())
}

/// Runs Blender, unless nothing has changed since it last exported the file.
pub(super) fn export(path: &Path) -> Outcome {
    check_signature(path)?;
    // Links are not followed, since Blender finds textures from the path that it is given.
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let latest = locked(&EXPORTS).entry(whole.clone()).or_default().clone();
    let mut latest = locked(&latest);
    let known = locked(&OUTCOMES).get(&whole).cloned();
    if let Some(outcome) = known {
        // It may be from another bake that is running.
        outcome.iter().flat_map(|it| &it.inputs).for_each(|it| files::note(&it.0));
        return outcome;
    }
    let outcome = renewed(&mut latest, &whole).map_err(|error| error.in_file(path));
    locked(&OUTCOMES).insert(whole, outcome.clone());
    outcome
}

fn renewed(latest: &mut Option<Arc<Export>>, whole: &Path) -> Outcome {
    let blender = program::find().map(|it| (it.clone(), files::stamp(&it)));
    let is_current = |export: &Export| {
        // The user has been told to upgrade, which leaves a Snap's or a Flatpak's launcher as it is.
        let is_final = |blender: &_| *blender == export.blender && !export.is_from_newer;
        export.inputs.iter().all(|known| input(&known.0) == *known)
            && blender.as_ref().ok().is_none_or(is_final)
    };
    if let Some(known) = latest.as_ref().filter(|it| is_current(it)) {
        return Ok(known.clone());
    }
    // Every command gains from it, so it is in the user's cache, not in the output of `bake`.
    let cache = Cache::in_folder(greybox_locate::cache_folder().join("blend"));
    let export = cache.renewed("blend", whole, is_current, || run(blender.clone()?, whole))?;
    cache.save();
    Ok(latest.insert(Arc::new(export)).clone())
}

fn check_signature(path: &Path) -> Result<(), Diagnostic> {
    let mut start = [0; 8];
    let read = std::io::Read::read_exact(&mut files::open(path, MAX_BYTES)?, &mut start);
    if read.is_ok() && SIGNATURES.iter().any(|it| start.starts_with(it)) {
        return Ok(());
    }
    Err(Diagnostic::error("this is not a file that Blender has saved")
        .in_file(path)
        .cure("save it again; if it is kept in Git LFS, run `git lfs pull`"))
}

fn run(blender: (PathBuf, Option<Stamp>), path: &Path) -> Result<Export, Diagnostic> {
    let (start, own) = (SystemTime::now(), input(path));
    let (glb, report) = program::run(&blender.0, path)?;
    // Blender may have read the old contents of a file that was saved meanwhile.
    let as_read = |path: &PathBuf| {
        let (known, saved) = (input(path), fs::metadata(path).and_then(|it| it.modified()));
        let is_doubtful = saved.is_ok_and(|it| (start..=SystemTime::now()).contains(&it));
        if is_doubtful { (known.0, None) } else { known }
    };
    let inputs = report.files.iter().map(as_read).chain([own]).collect();
    Ok(Export {
        glb,
        warnings: report.warnings,
        inputs,
        blender,
        is_from_newer: report.is_from_newer,
    })
}

fn input(path: &Path) -> Input {
    files::note(path);
    let hash = |file| Some(blake3::Hasher::new().update_reader(file).ok()?.finalize().into());
    let file = path.is_file().then(|| File::open(path).ok()).flatten();
    (path.to_owned(), file.and_then(hash))
}
