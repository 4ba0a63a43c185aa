//! The `greybox` command.

mod bake;
mod console;
mod convert;
mod inspect;
mod run;
mod terminal;

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};

/// Make PlayStation 1 games from JSON scenes, models and images.
#[derive(Parser)]
#[command(name = "greybox", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Report every error and budget, and write nothing
    Check(bake::Source),
    /// Write the executable, the disc image and the reports
    Bake {
        #[command(flatten)]
        source: bake::Source,
        /// Where to write [default: build/ in the project]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Run a game without a window, and print its log
    Run(run::Arguments),
    /// Convert a sound to or from VAG or XA, or an image to or from TIM
    Convert(convert::Arguments),
    /// Show what is in a model, image, sound, pack, executable or disc
    Inspect {
        file: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print the JSON Schema of project and scene files
    Schema,
    /// Write Greybox's boot ROM, which emulators take in place of a BIOS
    Bootrom { file: PathBuf },
}

fn main() -> ExitCode {
    match execute(Arguments::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::show_error(&error);
            ExitCode::FAILURE
        }
    }
}

fn execute(command: Command) -> Result<()> {
    match command {
        Command::Check(source) => bake::check(&source),
        Command::Bake { source, out } => bake::bake(&source, out),
        Command::Run(arguments) => run::run(&arguments),
        Command::Convert(arguments) => convert::convert(&arguments),
        Command::Inspect { file, json } => inspect::inspect(&file, json),
        Command::Schema => terminal::print(&format!("{:#}\n", greybox_baker::load::schema())),
        Command::Bootrom { file } => fs::write(&file, console::boot_rom()?)
            .with_context(|| format!("cannot write {}", file.display())),
    }
}
