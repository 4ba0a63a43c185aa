//! The build script of the crates whose tests read `../shared/corpus`. It sets `has_corpus`, without
//! which those tests are reported as ignored.

use std::path::Path;

/// From the crate's folder.
const LISTING: &str = "../../shared/corpus/SOURCES.md";

fn main() {
    println!("cargo::rustc-check-cfg=cfg(has_corpus)");
    if Path::new(LISTING).exists() {
        println!("cargo::rustc-cfg=has_corpus");
        println!("cargo::rerun-if-changed={LISTING}");
    } else {
        // Watching a missing file would rebuild the crate every time. `cargo xtask test` sets this
        // once the corpus is there.
        println!("cargo::rerun-if-env-changed=GREYBOX_HAS_CORPUS");
    }
}
