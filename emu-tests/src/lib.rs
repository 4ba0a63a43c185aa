//! Bake a project, boot it, press buttons, and assert on what happened.
//!
//! ```no_run
//! use emu_tests::{Project, json};
//!
//! let game = Project::with_scene(json!({"background": "#ff0000", "objects": []})).bake();
//! let mut run = game.boot_disc();
//! run.hold("up cross").frames(10);
//! assert_eq!(run.screenshot().count([255, 0, 0]), 320 * 240);
//! ```
//!
//! Everything here panics with the reason when it fails, as a test should.

pub mod blender;
pub mod corpus;
pub mod course;
pub mod desktop;
mod game;
pub mod heavy;
pub mod host_vm;
pub mod levels;
pub mod likeness;
pub mod listen;
pub mod mask;
pub mod maze;
mod project;
mod run;
pub mod scripted;
pub mod simulation;
pub mod staging;
mod tools;
pub mod workloads;

pub use game::Baked;
pub use greybox_emu::{Error, InputScript, Options, PadKind, Rgb, Screenshot};
pub use greybox_scene::overflow::Limit;
pub use project::Project;
pub use run::Run;
pub use serde_json::json;
pub use simulation::Simulation;
pub use tools::{
    assert_golden, console_build, find_program, keep_picture, options, scaled, shared_folder,
};

/// Unwraps with the error's message as a user would read it.
#[track_caller]
fn must<T>(result: Result<T, impl std::fmt::Display>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error:#}"),
    }
}
