//! The console programs that games are made with.

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result};

/// For Greybox's own development: a folder of freshly built programs to use in place of the
/// prebuilt ones.
const FRESH_BUILD: &str = "GREYBOX_CONSOLE_BUILD";

pub(crate) fn runtime_elf() -> Result<Vec<u8>> {
    fresh("runtime.elf").unwrap_or_else(|| Ok(greybox_prebuilt::RUNTIME_ELF.to_vec()))
}

pub(crate) fn boot_rom() -> Result<Vec<u8>> {
    fresh("bootrom.bin").unwrap_or_else(|| Ok(greybox_prebuilt::boot_rom()))
}

fn fresh(name: &str) -> Option<Result<Vec<u8>>> {
    let folder = env::var_os(FRESH_BUILD).filter(|folder| !folder.is_empty())?;
    let path = Path::new(&folder).join(name);
    Some(fs::read(&path).with_context(|| format!("{FRESH_BUILD}: cannot read {}", path.display())))
}
