//! Builds and lints the programs that run on the console.

use crate::{boot_rom, cargo, output_of, rust_src, workspace_root, write_if_changed};
use anyhow::{Context, Result};
use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) const TARGET: &str = "mipsel-sony-psx";
/// The packages whose programs users get.
pub(crate) const SHIPPED_PACKAGES: [&str; 2] = ["greybox-runtime", "greybox-bootrom"];
const TEST_PACKAGE: &str = "greybox-console-tests";

pub(crate) const CODE_FLAGS: [&str; 3] = [
    // Without it, a call that never returns may overwrite the return address that backtraces need.
    "-Cforce-unwind-tables=yes",
    // LLVM leaves these searches off. They fill half of the delay slots that would stay empty.
    "-Cllvm-args=-disable-mips-df-succbb-search=false",
    "-Cllvm-args=-disable-mips-df-forward-search=false",
];

/// Freshly built programs. All but the boot ROM are relocatable objects, for the baker to link.
#[derive(Clone, Debug)]
pub struct ConsoleBuild {
    /// Holds `NAME.elf` for every program, and `bootrom.bin`.
    pub folder: PathBuf,
}

impl ConsoleBuild {
    /// The program that plays games, as opposed to the on-console tests.
    pub fn runtime_elf(&self) -> PathBuf {
        self.program("runtime")
    }

    /// The 512 KiB image.
    pub fn boot_rom(&self) -> PathBuf {
        self.folder.join("bootrom.bin")
    }

    /// The ELF file of the `[[bin]]` with this name.
    pub fn program(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.elf"))
    }
}

/// Builds the runtime, the boot ROM and the test programs. Several processes may call it at once.
pub fn build_console() -> Result<ConsoleBuild> {
    let _lock = lock()?;
    let mut command = console_cargo("build")?;
    let messages = output_of(command.arg("--message-format=json-render-diagnostics"))
        .context("the console build failed")?;
    let build = ConsoleBuild { folder: target_dir().join("programs") };
    fs::create_dir_all(&build.folder)?;
    for line in messages.lines() {
        let message: serde_json::Value = serde_json::from_str(line)?;
        let (Some(path), Some(name)) =
            (message["executable"].as_str(), message["target"]["name"].as_str())
        else {
            continue;
        };
        let elf = fs::read(path).with_context(|| format!("cannot read {path}"))?;
        write_if_changed(&build.program(name), &elf)?;
    }
    write_if_changed(&build.boot_rom(), &boot_rom::image(&fs::read(build.program("bootrom"))?)?)?;
    Ok(build)
}

/// Runs Clippy on the console's programs, and on every crate of ours that they are built from.
/// A warning is an error.
pub fn clippy_console() -> Result<()> {
    let _lock = lock()?;
    let mut command = console_cargo("clippy")?;
    output_of(command.args(["--", "-Dwarnings"])).context("Clippy rejects the console code")?;
    Ok(())
}

fn target_dir() -> PathBuf {
    workspace_root().join("target/psx")
}

fn lock() -> Result<File> {
    fs::create_dir_all(target_dir())?;
    let file = File::create(target_dir().join("build.lock"))?;
    file.lock().context("cannot lock the console's build folder")?;
    Ok(file)
}

fn console_cargo(subcommand: &str) -> Result<Command> {
    let library = rust_src()?;
    let mut flags = CODE_FLAGS.map(String::from).to_vec();
    let mut remap = |from: &Path, to: &str| {
        flags.push(format!("--remap-path-prefix={}={to}", from.display()));
    };
    // Panic messages hold source paths, which must not depend on the machine.
    remap(&workspace_root(), "");
    remap(&library, "rust");
    registry_folders().iter().for_each(|folder| remap(folder, "crates"));

    let mut command = cargo(subcommand);
    command
        .args(["--quiet", "--profile=console", "--features=console", "--target", TARGET])
        .args(["-Zbuild-std=core", "-Zbuild-std-features=compiler-builtins-mem"])
        .args(SHIPPED_PACKAGES.iter().chain([&TEST_PACKAGE]).map(|it| format!("--package={it}")))
        .arg("--target-dir")
        .arg(target_dir())
        .env("RUSTC_BOOTSTRAP", "1")
        .env("__CARGO_TESTS_ONLY_SRC_ROOT", library)
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    Ok(command)
}

/// The folders into which Cargo unpacks downloaded crates.
fn registry_folders() -> Vec<PathBuf> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".cargo"))).unwrap_or_default();
    let entries = fs::read_dir(home.join("registry/src")).into_iter().flatten().flatten();
    let mut folders: Vec<_> = entries.map(|entry| entry.path()).collect();
    folders.sort();
    folders
}
