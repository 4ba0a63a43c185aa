//! The `greybox` command.

mod bake;
mod card;
mod console;
mod convert;
mod doctor;
mod emulator;
mod inspect;
mod limits;
mod new;
mod play;
mod profile;
mod run;
mod shutdown;
mod terminal;
mod test;
mod write;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use self::write::{Force, Kind, Rule};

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
        #[command(flatten)]
        force: Force,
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
    Bootrom {
        file: PathBuf,
        #[command(flatten)]
        force: Force,
    },
}

/// The definition of the command line.
pub fn command() -> clap::Command {
    Arguments::command()
}

/// Runs the command that the process's arguments name, and prints any error.
pub fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let handler = shutdown::Handler::install();
    let outcome = match &handler {
        Ok(_) => execute(command),
        Err(error) => Err(anyhow::anyhow!("cannot handle signals: {error}")),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::show_error(&error);
            ExitCode::FAILURE
        }
    }
}

fn execute(command: Command) -> Result<()> {
    use Command::{Doctor, Play, Profile, Run, Test};
    if matches!(command, Doctor(_) | Play(_) | Profile(_) | Run(_) | Test(_)) {
        shutdown::gather_temporary_files()?;
    }
    match command {
        Command::New { folder, template, force } => new::new(&folder, template, force),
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
            clap_complete::generate(shell, &mut self::command(), "greybox", &mut script);
            terminal::print(&String::from_utf8_lossy(&script))
        }
        Command::Doctor(emulator) => doctor::doctor(&emulator),
        Command::Bootrom { file, force } => {
            Rule::new(force).named(&file, Kind::BootRom)?.write(&console::boot_rom()?)
        }
    }
}
