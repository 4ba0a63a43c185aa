//! Real models and images, which are kept outside the repository.

use std::path::{Path, PathBuf};

/// The collection beside the checkout. A test that calls this is ignored unless `has_corpus` is set.
pub(crate) fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus")
}
