//! Greybox's development commands.

mod dist;

use std::env;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use greybox_toolchain::{
    build_console, clippy_console, debian, prebuilt_is_stale, refresh_prebuilt, workspace_root,
};

/// Greybox's development commands.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Fetch what is missing, then run every lint and test
    Test {
        /// Run the long tests at their full length
        #[arg(long)]
        full: bool,
        /// Instead, run the samples' replay tests in this emulator
        #[arg(long, value_parser = ["duckstation"], conflicts_with = "full")]
        emulator: Option<String>,
    },
    /// Run rustfmt, luacheck, flake8, mypy and Clippy alone, on host and console code
    Lint,
    /// Rebuild the runtime and boot ROM in targets/prebuilt
    Runtime,
    /// Write a release archive for this kind of system into target/dist
    Dist,
    /// Measure the engine in the emulator, and compare it with the baselines
    Bench {
        /// Passed on to the benchmark program
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Test { full, emulator: None } => test(full),
        Task::Test { emulator: Some(emulator), .. } => test_samples(&emulator),
        Task::Dist => dist::dist(),
        Task::Lint => lint(),
        Task::Runtime => refresh_prebuilt(),
        Task::Bench { arguments } => {
            debian::core()?;
            run(cargo("run --quiet --package emu-tests --bin bench --").args(arguments))
        }
    }
}

/// The quick checks come first, but for staleness: stale files must not hide a failing test.
fn test(full: bool) -> Result<()> {
    announce("Fetching the emulators and tools that are missing");
    debian::fetch_all()?;
    lint()?;
    announce("Building the console programs");
    build_console()?;
    announce("Running the tests");
    let mut tests = cargo("test --locked --workspace --no-fail-fast");
    if full {
        tests.env("GREYBOX_FULL", "1");
    }
    if workspace_root().join("../shared/corpus").is_dir() {
        tests.env("GREYBOX_HAS_CORPUS", "1");
    }
    run(&mut tests)?;
    announce("Checking that the prebuilt runtime matches its sources");
    ensure!(!prebuilt_is_stale()?, "targets/prebuilt is stale: run `cargo xtask runtime`");
    announce("Everything passed");
    Ok(())
}

fn test_samples(emulator: &str) -> Result<()> {
    let (build, mut failed) = (build_console()?, 0);
    let mut samples: Vec<_> =
        std::fs::read_dir(workspace_root().join("scenes"))?.flatten().map(|it| it.path()).collect();
    samples.sort();
    for sample in samples {
        announce(&format!("Testing {}", sample.display()));
        let mut command = cargo("run --quiet -- test --emulator");
        command.arg(emulator).arg(sample).env("GREYBOX_CONSOLE_BUILD", &build.folder);
        failed += u32::from(run(&mut command).is_err());
    }
    ensure!(failed == 0, "the tests of {failed} samples failed");
    Ok(())
}

fn lint() -> Result<()> {
    announce("Checking the format");
    run(&mut cargo("fmt --all --check"))?;
    announce("Linting the Lua scripts");
    let mut luacheck = debian::LUACHECK.command()?;
    luacheck.current_dir(workspace_root()).args([
        "--quiet",
        "scenes",
        "tools/cli/templates",
        "emu-tests",
    ]);
    ensure!(
        luacheck.status().context("cannot start luacheck")?.success(),
        "luacheck rejects the scripts"
    );
    announce("Linting the Python that runs in Blender");
    for (name, program) in [("flake8", debian::FLAKE8), ("mypy", debian::MYPY)] {
        let mut command = program.command()?;
        command.current_dir(workspace_root());
        let status = command.args(["baker/src/import/blend/scripts", "emu-tests/blender"]).status();
        let status = status.with_context(|| format!("cannot start {name}"))?;
        ensure!(status.success(), "{name} rejects the Python");
    }
    announce("Linting the host code");
    run(&mut cargo("clippy --locked --workspace --all-targets -- -D warnings"))?;
    announce("Linting the console code");
    clippy_console()
}

fn announce(step: &str) {
    eprintln!("==> {step}");
}

fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args(arguments.split(' ')).current_dir(workspace_root());
    // These describe xtask itself. Build scripts that watch them would otherwise run again.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_")) {
            command.env_remove(name);
        }
    }
    command
}

fn run(command: &mut Command) -> Result<()> {
    let arguments: Vec<_> = command.get_args().map(|word| word.display().to_string()).collect();
    let line = format!("cargo {}", arguments.join(" "));
    let status = command.status().with_context(|| format!("cannot start `{line}`"))?;
    ensure!(status.success(), "`{line}` failed");
    Ok(())
}
