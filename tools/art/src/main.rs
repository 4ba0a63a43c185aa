//! Writes the samples' art into `scenes`.

use std::fs;

use anyhow::{Context, Result};
use greybox_toolchain::workspace_root;

fn main() -> Result<()> {
    for (name, bytes) in greybox_art::files() {
        let path = workspace_root().join("scenes").join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
