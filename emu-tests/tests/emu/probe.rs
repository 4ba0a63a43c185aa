//! Games made of arbitrary packs and the `probe` console program, which stands in for the engine.

use std::fs;

use emu_tests::{Baked, Rgb, console_build, json};
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::document::{Region, Settings};
use greybox_baker::link::Runtime;
use greybox_baker::output::{BakedScene, Game, License, assemble};

pub(crate) const ORANGE: Rgb = [248, 128, 8];

pub(crate) fn elf() -> Vec<u8> {
    fs::read(console_build().program("probe")).unwrap()
}

pub(crate) fn settings(region: Region) -> Settings {
    Settings { name: "probe".into(), region, ..Settings::default() }
}

/// A pack that paints the screen [`ORANGE`] and does not compress.
pub(crate) fn scene(name: &str, words: usize) -> BakedScene {
    let mut state = words as u32;
    let noise = std::iter::repeat_with(move || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 24) as u8
    });
    let pack: Vec<u8> = ORANGE.into_iter().chain(noise).take(4 * words).collect();
    BakedScene {
        name: name.into(),
        ram_bytes: pack.len(),
        pack,
        report: json!({}),
        ..BakedScene::default()
    }
}

pub(crate) fn try_assemble(
    settings: &Settings,
    scenes: &[BakedScene],
    license: Option<&License>,
) -> (Option<Game>, Diagnostics) {
    let mut diagnostics = Diagnostics::default();
    let elf = elf();
    let options = greybox_baker::Options { license, ..greybox_baker::Options::new(&elf) };
    let runtime = Runtime::read(&elf).unwrap();
    (
        assemble(&runtime, settings, scenes, Default::default(), &options, &mut diagnostics),
        diagnostics,
    )
}

pub(crate) fn bake(settings: &Settings, scenes: &[BakedScene]) -> Baked {
    let (game, diagnostics) = try_assemble(settings, scenes, None);
    Baked::new(game.unwrap_or_else(|| panic!("{diagnostics}")), elf(), diagnostics)
}

pub(crate) fn small_game() -> Baked {
    bake(&settings(Region::NtscU), &[scene("main", 1)])
}
