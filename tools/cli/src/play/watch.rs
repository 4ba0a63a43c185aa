//! Bakes again, in the background, whenever a file that the game is made from is saved.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use notify::{Event, EventKind, RecursiveMode, Watcher};

use crate::bake::Source;
use crate::emulator::Medium;
use crate::write::is_version_of;

/// An editor saves in several steps.
const QUIET: Duration = Duration::from_millis(100);
/// How often the files that the bakes have looked for are looked at. They may lie anywhere, behind
/// links or in folders that do not exist yet, where the system cannot be asked to tell of changes.
const POLL: Duration = Duration::from_millis(250);

/// Gives the outcome of each bake. Changes to `ignored` files and their numbered versions do not count.
pub(crate) fn watch(
    source: &Source,
    ignored: Arc<OnceLock<Vec<PathBuf>>>,
) -> Result<Receiver<Result<Medium>>> {
    let failed = || format!("cannot watch {}", source.folder().display());
    let folder = source.folder().canonicalize().with_context(failed)?;
    let ((changed, changes), (baked, bakes)) = (mpsc::channel(), mpsc::channel());
    let root = folder.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let counts = |path: &PathBuf| {
            let is_ignored = ignored.get().into_iter().flatten().any(|it| is_version_of(it, path));
            !is_ignored && is_source(path.strip_prefix(&root).unwrap_or(path))
        };
        if event
            .is_ok_and(|it| !matches!(it.kind, EventKind::Access(_)) && it.paths.iter().any(counts))
        {
            // Nobody listens once the window has closed.
            let _ = changed.send(());
        }
    })
    .with_context(failed)?;
    watcher.watch(&folder, RecursiveMode::Recursive).with_context(failed)?;
    let source = source.clone();
    thread::spawn(move || {
        let _watcher = watcher;
        let has_changed = |wait| {
            let is_told = changes.recv_timeout(wait).is_ok();
            source.sources.take_changed() || is_told
        };
        loop {
            while !has_changed(POLL) {}
            while has_changed(QUIET) {}
            if baked.send(super::bake(&source)).is_err() {
                break;
            }
        }
    });
    Ok(bakes)
}

/// Whether a file in the project's folder counts even if no bake has looked for it. The output, the
/// tests, Blender's own files, and what editors and version control keep do not.
fn is_source(path: &Path) -> bool {
    let is_aside = |part: &std::ffi::OsStr| {
        let part = part.to_string_lossy();
        part.starts_with(['.', '#']) || part.ends_with('~') || part.contains(".blend")
    };
    !path.starts_with("build")
        && !path.starts_with("tests")
        && path.extension().is_some()
        && !path.iter().any(is_aside)
}
