//! Bake a project, boot it, press buttons, and assert on what happened.
//!
//! Everything here panics with the reason when it fails, as a test should.

mod game;
mod run;
mod tools;

pub use game::Baked;
pub use greybox_emu::{Error, InputScript, Options, PadKind, Rgb, Screenshot};
pub use run::Run;
pub use serde_json::json;
pub use tools::{assert_golden, console_build, keep_picture, options, scaled, shared_folder};

/// Unwraps with the error's message as a user would read it.
#[track_caller]
fn must<T>(result: Result<T, impl std::fmt::Display>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error:#}"),
    }
}
