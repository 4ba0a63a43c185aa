//! What a folder holds, for the paths that do not name a file exactly.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::SystemTime;

use super::files::normalized;
use crate::spelling::Vocabulary;

/// Thousands of paths may lead into a folder of thousands of files, so it is read only once for as
/// long as it does not change.
static LISTINGS: LazyLock<Mutex<HashMap<PathBuf, Arc<Listing>>>> = LazyLock::new(Mutex::default);

pub(crate) struct Listing {
    pub names: Vocabulary,
    by_plain_name: HashMap<String, Vec<String>>,
    modified: Option<SystemTime>,
}

impl Listing {
    /// It is empty if the folder cannot be read.
    pub(crate) fn of(folder: &Path) -> Arc<Self> {
        let folder = Path::new(".").join(folder);
        let modified = fs::metadata(&folder).and_then(|it| it.modified()).ok();
        let mut listings = LISTINGS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = listings.get(&folder).filter(|it| it.modified == modified) {
            return known.clone();
        }
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let mut names: Vec<_> =
            entries.filter_map(|it| it.file_name().into_string().ok()).collect();
        names.sort();
        let mut by_plain_name: HashMap<_, Vec<_>> = HashMap::new();
        for name in &names {
            by_plain_name.entry(plain(name)).or_default().push(name.clone());
        }
        let listing = Arc::new(Self { names: Vocabulary::new(names), by_plain_name, modified });
        listings.insert(folder, listing.clone());
        listing
    }

    /// Not every file system dates a folder's changes, so each bake starts afresh.
    pub(crate) fn forget_all() {
        LISTINGS.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// The names that differ from this one only in letter case, or in how accents are encoded.
    pub(crate) fn alike(&self, name: &str) -> &[String] {
        self.by_plain_name.get(&plain(name)).map_or(&[], Vec::as_slice)
    }
}

fn plain(name: &str) -> String {
    normalized(name.to_lowercase())
}
