//! Fetches the development tools and builds and checks the console programs.

mod boot_rom;
mod console;
pub mod debian;
mod prebuilt;
mod rust_src;

pub use console::{ConsoleBuild, build_console, clippy_console};
pub use prebuilt::{prebuilt_is_stale, refresh_prebuilt};
pub use rust_src::rust_src;

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The checkout that this crate was compiled from.
pub fn workspace_root() -> PathBuf {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.ancestors().nth(2).unwrap_or(package).to_owned()
}

/// Builds the `greybox` program as users get it, and gives its path.
pub fn build_release() -> Result<PathBuf> {
    output_of(cargo("build").args(["--release", "--locked", "--package=greybox"]))?;
    let target = env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
    Ok(workspace_root().join(target).join(format!("release/greybox{}", env::consts::EXE_SUFFIX)))
}

fn cargo(subcommand: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.arg(subcommand).current_dir(workspace_root());
    command
}

/// Runs `command` and returns its standard output. A failure carries its standard error.
fn output_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    // LLVM prints this for every console crate, which would bury the error.
    let errors = String::from_utf8_lossy(&output.stderr)
        .replace("warning: MIPS-I support is experimental\n", "");
    ensure!(output.status.success(), "{}", errors.trim_end());
    String::from_utf8(output.stdout).with_context(|| format!("{program} did not print UTF-8"))
}

/// Replaces the file in one step, so that a reader never sees half of it.
fn write_if_changed(path: &Path, contents: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    let partial = path.with_added_extension("partial");
    fs::write(&partial, contents)
        .and_then(|()| fs::rename(&partial, path))
        .with_context(|| format!("cannot write {}", path.display()))
}
