//! The demo under random input, across scene changes.

use std::fs;

use emu_tests::{Baked, console_build, scaled};
use greybox_baker::document::ReplayTest;
use greybox_baker::features::ScriptPath;
use greybox_toolchain::workspace_root;

use super::random_input;

/// With every door unlocked, it starts the hero somewhere else each time, and moves on.
const WANDERER: &str = "function Start()
    local visits = State.Get('visits', 0) + 1
    State.Set('visits', visits)
    for _, key in ipairs({'has_begun', 'blessing', 'iron_key', 'gold_key', 'three_flames'}) do State.Set(key, true) end
    local hero = Player.Find()
    if hero then hero.position = Vector3(0, 1, 12 - visits % 7 * 6) end
    collectgarbage()
    print('heap', Scene.GetName(), collectgarbage('count'))
    Time.After(hero and 10 or 1, function() Scene.Load(({'title', 'keep', 'crypt'})[visits % 3 + 1]) end, true)
end";

#[test]
fn random_play_neither_crashes_nor_hangs_nor_leaks() {
    let (frames, folder) = (scaled(2500, 100_000), tempfile::tempdir().unwrap());
    let (script, elf) =
        (folder.path().join("wanderer.lua"), fs::read(console_build().runtime_elf()).unwrap());
    fs::write(&script, WANDERER).unwrap();
    let test = ReplayTest { script: Some(ScriptPath(script).into()), ..ReplayTest::default() };
    let (demo, options) = (workspace_root().join("scenes/demo"), greybox_baker::Options::new(&elf));
    let (game, diagnostics) = greybox_baker::bake_changed(&demo, &options, &|it| test.prepare(it));
    let mut game = Baked::new(game.unwrap(), elf.clone(), diagnostics);
    game.options.input = random_input(&mut fastrand::Rng::with_seed(11), frames);
    let mut run = game.boot_disc();
    for _ in 0..frames / 500 {
        run.frames(500).take_audio();
    }
    let log = run.log();
    let heaps = |scene: &str| -> Vec<f32> {
        log.lines()
            .filter_map(|it| it.strip_prefix(&format!("heap\t{scene}\t"))?.parse().ok())
            .collect()
    };
    assert!(log.matches("heap").count() as u32 > frames / 1000, "{log}");
    for heaps in ["title", "keep", "crypt"].map(heaps) {
        assert!(heaps.iter().all(|kib| *kib < heaps[0] + 1.0), "{heaps:?}");
    }
}
