//! Leaving out the code that a sample does not use changes nothing that it does or shows.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use emu_tests::{Baked, InputScript, PadKind, Screenshot, scaled};
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::document::{self, Recording, ReplayTest, TestPad};
use greybox_baker::{Cache, Options};
use greybox_game::instruments::Mark;
use greybox_toolchain::workspace_root;

use super::runtime_object;

const PICTURES: u32 = 6;

/// The log, and pictures at even steps. Each follows a marked tick, whatever the frame rate.
fn play(folder: &Path, test: &ReplayTest, options: &Options) -> (String, Vec<Screenshot>) {
    let input = match &test.input {
        None => InputScript::default(),
        Some(Recording::File(path)) => InputScript::load(path).unwrap(),
        Some(Recording::Lines(lines)) => InputScript::parse(&lines.join("\n"), "input").unwrap(),
    };
    let length = test.ticks.unwrap_or(input.last_tick() + 120).min(scaled(240, 20_000) as u32);
    let moments: Vec<_> = (1..=PICTURES).map(|it| it * length / PICTURES).collect();
    let marks: BTreeMap<_, _> = moments.iter().map(|tick| (tick - 1, Mark::PICTURE)).collect();
    let cues = &InputScript::default().cues(&marks);
    let options =
        Options { cues, cache: options.cache.clone(), sources: Default::default(), ..*options };
    let (game, diagnostics) = greybox_baker::bake_changed(folder, &options, &|it| test.prepare(it));
    let game = game.unwrap_or_else(|| panic!("{diagnostics}"));
    let mut game = Baked::new(game, options.runtime_elf.into(), diagnostics);
    game.options.input = input;
    game.options.pad =
        if test.pad == TestPad::Digital { PadKind::Digital } else { PadKind::Analog };

    let (mut run, mut ticks, mut pictures) = (game.boot_disc(), 0, Vec::new());
    while ticks < length && run.exit_status().is_none() {
        let shown = run.stats().len();
        ticks += run.frames(1).stats()[shown..].iter().map(|it| it.ticks).sum::<u32>();
        if moments.get(pictures.len()) == Some(&ticks) {
            pictures.push(run.screenshot());
        }
    }
    assert!(pictures.len() == moments.len() || run.exit_status().is_some());
    (run.log().into(), pictures)
}

#[test]
fn every_sample_gives_the_same_log_and_pictures_linked_whole_and_pruned() {
    let object = runtime_object();
    let mut compared = 0;
    for sample in fs::read_dir(workspace_root().join("scenes")).unwrap() {
        let (folder, mut diagnostics) = (sample.unwrap().path(), Diagnostics::default());
        let project = document::project(&folder, &mut diagnostics).unwrap();
        let tests = document::tests(&project, &mut diagnostics);
        assert!(!tests.is_empty(), "{} has no test", folder.display());
        let cache = std::sync::Arc::new(Cache::default());
        // One that follows another needs that one's card.
        for (name, _, test) in tests.iter().filter(|it| it.2.after.is_none()) {
            let [whole, pruned] = [true, false].map(|links_whole| {
                let options =
                    Options { links_whole, cache: cache.clone(), ..Options::new(&object) };
                play(&folder, test, &options)
            });
            assert_eq!(whole.0, pruned.0, "{name} of {}", folder.display());
            assert!(whole.1 == pruned.1, "the pictures differ in {name} of {}", folder.display());
            compared += pruned.1.len();
        }
    }
    assert!(compared >= 40, "{compared}");
}
