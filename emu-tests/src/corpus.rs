//! Public data files beside the checkout, for the tests that read them. Such a test is marked
//! `#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{must, shared_folder};

/// Each file with one of the extensions, in order of path, and its row of the list of sources.
pub fn files(extensions: &[&str]) -> Vec<(PathBuf, String)> {
    let folder = shared_folder().join("corpus");
    let sources = must(fs::read_to_string(folder.join("SOURCES.md")));
    let rows = sources.lines().filter_map(|row| {
        Some((folder.join(row.strip_prefix("| `")?.split('`').next()?), row.to_owned()))
    });
    let mut files: Vec<_> = rows
        .filter(|(path, _)| {
            extensions.iter().any(|it| path.extension().is_some_and(|own| own == *it))
        })
        .collect();
    files.sort();
    assert!(!files.is_empty(), "the corpus has no {extensions:?}");
    files
}

/// A name for its picture.
pub fn label(path: &Path) -> String {
    let parts: Vec<_> = path.iter().rev().take(2).map(|it| it.to_string_lossy()).collect();
    format!("{}-{}", parts[1], parts[0]).replace([' ', '.'], "_")
}
