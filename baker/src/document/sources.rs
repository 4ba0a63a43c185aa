//! Which files a bake has read.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

thread_local! {
    /// Each bake has threads of its own, so no loader has to pass the list along.
    static CURRENT: RefCell<Option<Sources>> = const { RefCell::new(None) };
}

/// Canonical paths. Clones share one list.
#[derive(Clone, Default)]
pub struct Sources(Arc<Mutex<BTreeSet<PathBuf>>>);

impl Sources {
    /// Does nothing if there is no such file.
    pub fn add(&self, path: &Path) {
        if let Ok(path) = path.canonicalize() {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(path);
        }
    }

    /// Whether the bake has found or read this file.
    pub fn contains(&self, canonical: &Path) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).contains(canonical)
    }

    /// Those that are not under `folder` once links are followed, in order of name.
    pub fn outside(&self, folder: &Path) -> Vec<PathBuf> {
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let paths = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        paths.iter().filter(|path| !path.starts_with(&folder)).cloned().collect()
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

pub(super) fn note(path: &Path) {
    CURRENT.with_borrow(|current| {
        if let Some(sources) = current {
            sources.add(path);
        }
    });
}
