//! A project in, artefacts and diagnostics out. The baker never prints.

pub mod bake;
pub mod convert;
pub mod diagnostic;
mod font;
pub mod import;
pub mod inspect;
pub mod load;
pub mod lua;
pub mod output;
pub mod texture;

use std::path::Path;

use diagnostic::Diagnostics;
use output::{Game, License};

pub struct Options<'a> {
    pub runtime_elf: &'a [u8],
    pub license: Option<&'a License>,
}

/// Bakes a project folder, a scene or a model in memory. There is a game unless there is an error.
pub fn bake(input: &Path, options: &Options) -> (Option<Game>, Diagnostics) {
    let mut diagnostics = Diagnostics::default();
    let game = load::project(input, &mut diagnostics).and_then(|project| {
        let Options { runtime_elf, license } = *options;
        let arena = output::arena_bytes(runtime_elf, project.settings.scenes.len().max(1));
        let scenes = bake::scenes(&project, diagnostics.take(arena)?, &mut diagnostics);
        output::assemble(&project.settings, &scenes, runtime_elf, license, &mut diagnostics)
    });
    (game, diagnostics)
}
