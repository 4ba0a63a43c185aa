//! The ways in which a run fails.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// What the harness's calls give.
pub type Result<T> = std::result::Result<T, Error>;

/// Each displays as a whole message for the user.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// None was named, and none is in the usual folders.
    #[error(
        "no PlayStation libretro core was found\n\
         Install one (on Debian or Ubuntu, the package libretro-beetle-psx), \
         or name its library with --core or GREYBOX_CORE. `greybox doctor` says more."
    )]
    NoCore,

    /// A game, BIOS, card, picture or core cannot be used.
    #[error("{}: {problem}", path.display())]
    File {
        /// As the caller gave it.
        path: PathBuf,
        /// What is wrong, and the cure if there is one.
        problem: String,
    },

    /// A mistake in an input file.
    #[error("{message}\n  --> {file}:{line}:{column}\n   | {text}\n   | {:>column$} {cure}", "^")]
    Input {
        /// What is wrong.
        message: String,
        /// What to call the file.
        file: String,
        /// Counted from 1.
        line: usize,
        /// In characters, counted from 1.
        column: usize,
        /// The whole line, to quote.
        text: String,
        /// What to write instead.
        cure: String,
    },

    /// No program wrote its link to the host in time.
    #[error(
        "the game did not start within {seconds} emulated seconds; \
         only programs made with Greybox can be run"
    )]
    NeverStarted {
        /// The limit, from [`crate::Options::boot_seconds`].
        seconds: u32,
    },

    /// The program's heartbeat stopped, or it never showed a frame. The text says which.
    #[error("the game hung: {0}")]
    Hang(String),

    /// The program reported a panic or a CPU exception.
    #[error("the game crashed: {message}{}", backtrace.iter().map(|call| format!("\n    at {call}")).collect::<String>())]
    Crash {
        /// The words of the program's report.
        message: String,
        /// The innermost call first, by name if the program is one that the harness knows.
        backtrace: Vec<String>,
    },

    /// The condition of [`crate::Session::run_until`] stayed false.
    #[error("what the run waited for did not happen within {frames} video frames")]
    Timeout {
        /// The limit that the caller gave.
        frames: u32,
    },
}

impl Error {
    pub(crate) fn file(path: &Path, problem: impl Display) -> Self {
        Self::File { path: path.to_owned(), problem: problem.to_string() }
    }
}
