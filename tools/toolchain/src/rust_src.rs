//! Finds or fetches the standard library's source, from which `core` is built for the console.

use crate::output_of;
use anyhow::{Context, Result, bail};
use greybox_locate::cache_folder;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const LIBRARY: &str = "lib/rustlib/src/rust/library";

/// The `library` folder of exactly the compiler's version.
pub fn rust_src() -> Result<PathBuf> {
    let sysroot = PathBuf::from(rustc(&["--print", "sysroot"])?.trim());
    let banner = rustc(&["--version"])?;
    let version = banner.split_whitespace().nth(1).context("rustc did not print its version")?;
    let cached = cache_folder().join(format!("rust-src-{version}"));
    if let Some(library) = library_in(&sysroot).or_else(|| library_in(&cached)) {
        return Ok(library);
    }

    eprintln!("Installing rust-src {version} with rustup");
    let rustup = output_of(Command::new("rustup").args(["component", "add", "rust-src"]));
    if let Some(library) = library_in(&sysroot) {
        return Ok(library);
    }

    eprintln!("rustup could not. Installing it from conda-forge into {}", cached.display());
    let conda = install_from_conda_forge(version, &cached);
    if let Some(library) = library_in(&cached) {
        return Ok(library);
    }
    let reason = |result: Result<()>| result.err().map_or("no effect".into(), |e| format!("{e:#}"));
    bail!(
        "the console build needs rust-src {version}: install it with rustup, or install micromamba\n\
         rustup: {}\nmicromamba: {}",
        reason(rustup.map(drop)),
        reason(conda)
    )
}

fn rustc(arguments: &[&str]) -> Result<String> {
    output_of(Command::new(env::var_os("RUSTC").unwrap_or("rustc".into())).args(arguments))
}

fn library_in(prefix: &Path) -> Option<PathBuf> {
    Some(prefix.join(LIBRARY)).filter(|library| library.join("core/src/lib.rs").is_file())
}

/// Installs beside `prefix` and renames, so that an interrupted download leaves nothing behind.
fn install_from_conda_forge(version: &str, prefix: &Path) -> Result<()> {
    let cache = cache_folder();
    fs::create_dir_all(&cache)?;
    let staging = tempfile::tempdir_in(cache)?;
    let environment = staging.path().join("environment");
    output_of(
        Command::new("micromamba")
            .args(["create", "--yes", "--no-deps", "--override-channels", "--channel=conda-forge"])
            .arg("--root-prefix")
            .arg(staging.path().join("root"))
            .arg("--prefix")
            .arg(&environment)
            .arg(format!("rust-src={version}")),
    )?;
    Ok(fs::rename(environment, prefix)?)
}
