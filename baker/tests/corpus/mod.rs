//! Real models and images, which are kept outside the repository.

use std::io::Write;
use std::path::{Path, PathBuf};

/// The collection beside the checkout. Without it, says that the calling test did not run.
pub fn folder() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus");
    if folder.is_dir() {
        return Some(folder);
    }
    // Straight to the stream, because the harness hides what a passing test prints.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    let notice = format!("{test} DID NOT RUN: ../shared/corpus is absent\n");
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
    None
}
