//! Reads sound files, and encodes and decodes the PlayStation's ADPCM formats.
//!
//! This is a crate apart from the baker so that development builds can optimise it alone.

mod adpcm;
mod import;
mod looping;
mod resample;
mod sound;
mod speakers;
pub mod vag;
pub mod xa;

pub use import::{measure, read};
pub use sound::{Extent, Sound};
pub use speakers::Speakers;

/// What is wrong with a file, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// A lower-case phrase, without the file's name.
    pub message: String,
    /// What the user can do, as an order.
    pub cure: String,
}

impl Error {
    fn new(message: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { message: message.into(), cure: cure.into() }
    }

    fn damaged(why: impl std::fmt::Display) -> Self {
        Self::new(format!("the sound is damaged: {why}"), "export it again")
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(format!("cannot read the file: {error}"), "check that you may read it")
    }
}
