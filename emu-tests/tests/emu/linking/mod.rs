//! Each scene gets the code that it uses, and no other.

mod alone;
mod blocks;
mod programs;
mod samples;
mod sizes;

use std::fs;

use emu_tests::{Baked, console_build};

fn runtime_object() -> Vec<u8> {
    fs::read(console_build().runtime_elf()).unwrap()
}

/// The report's list of the core and the features in a scene's program, with their bytes.
pub(crate) fn code_of(game: &Baked, scene: usize) -> Vec<(String, usize)> {
    let report = game.report();
    let parts = report["scenes"][scene]["code"].as_array().unwrap().iter();
    parts
        .map(|it| (it["name"].as_str().unwrap().into(), it["bytes"].as_u64().unwrap() as usize))
        .collect()
}

fn features_of(game: &Baked, scene: usize) -> Vec<String> {
    code_of(game, scene).into_iter().map(|part| part.0).skip(1).collect()
}
