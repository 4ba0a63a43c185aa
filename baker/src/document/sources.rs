//! Which files a bake has read.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::files::{Stamp, stamp};

thread_local! {
    /// Each bake has threads of its own, so no loader has to pass the list along.
    static CURRENT: RefCell<Option<Sources>> = const { RefCell::new(None) };
}

/// Clones share one list.
#[derive(Clone, Default)]
pub struct Sources(Arc<Mutex<Lists>>);

#[derive(Default)]
struct Lists {
    /// Canonical paths.
    found: BTreeSet<PathBuf>,
    /// Each path as it was asked for, and what was there, if anything.
    sought: HashMap<PathBuf, Option<Stamp>>,
}

impl Sources {
    /// Does nothing if there is no such file.
    pub fn add(&self, path: &Path) {
        if let Some(path) = path.canonicalize().ok().filter(|it| !it.is_dir()) {
            self.lists().found.insert(path);
        }
    }

    /// Whether the bake has found or read this file.
    pub fn contains(&self, canonical: &Path) -> bool {
        self.lists().found.contains(canonical)
    }

    /// Those that are not under `folder` once links are followed, in order of name.
    pub fn outside(&self, folder: &Path) -> Vec<PathBuf> {
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        self.lists().found.iter().filter(|path| !path.starts_with(&folder)).cloned().collect()
    }

    /// Whether a file has been saved, made or removed since a bake looked for it, and since the
    /// last call.
    pub fn take_changed(&self) -> bool {
        let mut has_changed = false;
        for (path, known) in &mut self.lists().sought {
            let now = stamp(path);
            has_changed |= std::mem::replace(known, now) != now;
        }
        has_changed
    }

    fn lists(&self) -> MutexGuard<'_, Lists> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The list that this thread adds to, for a thread that it starts.
    pub(crate) fn of_this_thread() -> Self {
        CURRENT.with_borrow(Clone::clone).unwrap_or_default()
    }

    /// From now on, adds each file that this thread finds or reads.
    pub(crate) fn follow_this_thread(&self) {
        CURRENT.set(Some(self.clone()));
    }
}

/// Records that the bake depends on a file, or on its being missing.
pub(crate) fn note(path: &Path) {
    CURRENT.with_borrow(|current| {
        if let Some(sources) = current {
            sources.add(path);
            sources.lists().sought.entry(path.to_owned()).or_insert_with(|| stamp(path));
        }
    });
}
