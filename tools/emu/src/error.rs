//! The ways in which a run fails.

use std::fmt::Display;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "no PlayStation libretro core was found\n\
         Install one (on Debian or Ubuntu, the package libretro-beetle-psx), \
         or name its library with --core or GREYBOX_CORE. `greybox doctor` says more."
    )]
    NoCore,

    #[error("{}: {problem}", path.display())]
    File { path: PathBuf, problem: String },

    /// A mistake in an input file. `line` and `column` count from 1.
    #[error("{message}\n  --> {file}:{line}:{column}\n   | {text}\n   | {:>column$} {cure}", "^")]
    Input { message: String, file: String, line: usize, column: usize, text: String, cure: String },

    #[error(
        "the game did not start within {seconds} emulated seconds; \
         only programs made with Greybox can be run"
    )]
    NeverStarted { seconds: u32 },

    #[error("the game hung: {0}")]
    Hang(String),

    #[error("the game crashed: {message}{}", backtrace.iter().map(|call| format!("\n    at {call}")).collect::<String>())]
    Crash { message: String, backtrace: Vec<String> },

    #[error("what the run waited for did not happen within {frames} video frames")]
    Timeout { frames: u32 },
}

impl Error {
    pub(crate) fn file(path: &Path, problem: impl Display) -> Self {
        Self::File { path: path.to_owned(), problem: problem.to_string() }
    }
}
