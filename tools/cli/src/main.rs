//! The `greybox` command.

mod bake;
mod console;
mod convert;
mod doctor;
mod emulator;
mod inspect;
mod new;
mod play;
mod profile;
mod run;
mod terminal;
mod test;

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};

/// Make PlayStation 1 games from JSON scenes, models and images.
#[derive(Parser)]
#[command(name = "greybox", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a playable project
    New {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        #[arg(long, value_enum, default_value_t = new::Template::ThirdPerson)]
        template: new::Template,
    },
    /// Report every error and budget, and write nothing
    Check(bake::Check),
    /// Write the executable, the disc image and the reports
    Bake(bake::Arguments),
    /// Play a game in a window
    Play(play::Arguments),
    /// Run the project's own replay tests
    Test(test::Arguments),
    /// Show where the cycles go
    Profile(profile::Arguments),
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
    /// Print the Lua API as definitions for the Lua language server
    Definitions,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Say what is missing for each command, and how to get it
    Doctor(emulator::Emulator),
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
        Command::New { folder, template } => new::new(&folder, template),
        Command::Check(arguments) => bake::check(&arguments),
        Command::Bake(arguments) => bake::bake(&arguments),
        Command::Play(arguments) => play::play(&arguments),
        Command::Test(arguments) => test::test(&arguments),
        Command::Profile(arguments) => profile::profile(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Convert(arguments) => convert::convert(&arguments),
        Command::Inspect { file, json } => inspect::inspect(&file, json),
        Command::Schema => terminal::print(&new::schema()),
        Command::Definitions => terminal::print(&new::definitions()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "greybox", &mut script);
            terminal::print(&String::from_utf8_lossy(&script))
        }
        Command::Doctor(emulator) => doctor::doctor(&emulator),
        Command::Bootrom { file } => fs::write(&file, console::boot_rom()?)
            .with_context(|| format!("cannot write {}", file.display())),
    }
}
