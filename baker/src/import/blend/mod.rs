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

const MAX_BYTES: u64 = 1024 * files::MIB;
/// A file starts with Blender's own mark, or with that of gzip or Zstandard.
const SIGNATURES: [&[u8]; 3] = [b"BLENDER", b"\x1f\x8b", b"\x28\xb5\x2f\xfd"];

/// The outcome for one file. It is locked while Blender runs, so that scenes share one run.
type Latest = Arc<Mutex<Option<Arc<Export>>>>;
static EXPORTS: LazyLock<Mutex<HashMap<PathBuf, Latest>>> = LazyLock::new(Mutex::default);

/// So that one bake waits only once for a Blender that hangs.
static FAILURES: LazyLock<Mutex<HashMap<PathBuf, Diagnostic>>> = LazyLock::new(Mutex::default);

#[derive(Serialize, Deserialize)]
pub(super) struct Export {
    pub glb: Vec<u8>,
    /// Each with its cure.
    warnings: Vec<(String, String)>,
    /// The file itself, its libraries and its textures.
    inputs: Vec<Input>,
    blender: (PathBuf, Option<Stamp>),
}

/// A file, and the hash of its contents unless it is missing.
type Input = (PathBuf, Option<[u8; blake3::OUT_LEN]>);

pub(super) fn is_blend(path: &Path) -> bool {
    files::extension(path) == "blend"
}

/// Each bake tries afresh.
pub(crate) fn forget_failures() {
    locked(&FAILURES).clear();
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
pub(super) fn export(path: &Path) -> Result<Arc<Export>, Diagnostic> {
    check_signature(path)?;
    // Links are not followed, since Blender finds textures from the path that it is given.
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let latest = locked(&EXPORTS).entry(whole.clone()).or_default().clone();
    let mut latest = locked(&latest);
    if let Some(failure) = locked(&FAILURES).get(&whole) {
        return Err(failure.clone());
    }
    let blender = program::find().map(|it| (it.clone(), files::stamp(&it)));
    let is_current = |export: &Export| {
        export.inputs.iter().all(|known| input(&known.0) == *known)
            && blender.as_ref().ok().is_none_or(|it| *it == export.blender)
    };
    if let Some(known) = latest.as_ref().filter(|it| is_current(it)) {
        return Ok(known.clone());
    }
    // Every command gains from it, so it is in the user's cache, not in the output of `bake`.
    let cache = Cache::in_folder(greybox_locate::cache_folder().join("blend"));
    let export = cache.renewed("blend", &whole, is_current, || run(blender.clone()?, &whole));
    let export = export.map_err(|error: Diagnostic| error.in_file(path));
    let export =
        export.inspect_err(|error| drop(locked(&FAILURES).insert(whole, error.clone())))?;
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
    Ok(Export { glb, warnings: report.warnings, inputs, blender })
}

fn input(path: &Path) -> Input {
    files::note(path);
    let hash = |file| Some(blake3::Hasher::new().update_reader(file).ok()?.finalize().into());
    let file = path.is_file().then(|| File::open(path).ok()).flatten();
    (path.to_owned(), file.and_then(hash))
}
