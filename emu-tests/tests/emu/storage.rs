//! Packs reach the console whole, from the disc and from the stand-alone executable.

use std::fs;

use emu_tests::Error;
use greybox_baker::document::Region;
use greybox_baker::link::{Runtime, Uses};
use greybox_baker::output::{BakedScene, DiscListing, arena_bytes};

use crate::probe::{bake, elf, scene, settings, try_assemble};

fn expected_log(scenes: &[BakedScene]) -> String {
    let line = |(index, scene): (usize, &BakedScene)| {
        let words = scene.pack.as_chunks().0.iter().copied().map(u32::from_le_bytes);
        let sum = words.fold(0, u32::wrapping_add);
        format!("pack {index}: {} words, sum {sum}\n", scene.pack.len() / 4)
    };
    scenes.iter().enumerate().map(line).collect()
}

#[test]
fn packs_of_every_shape_load_from_disc_and_exe() {
    let mut repetitive = scene("repetitive", 3000);
    repetitive.pack = repetitive.pack[..12].repeat(1000);
    let scenes = [scene("word", 1), scene("sector", 512), scene("odd", 5001), repetitive];
    let game = bake(&settings(Region::NtscU), &scenes);
    for mut run in [game.boot_disc(), game.boot_exe()] {
        assert!(run.frames(1).log().starts_with(&expected_log(&scenes)), "{}", run.log());
    }
}

#[test]
fn a_damaged_pack_stops_the_game_with_a_reason() {
    let scenes = [scene("main", 600)];
    let game = bake(&settings(Region::NtscU), &scenes);

    let mut exe = game.game.exe.clone().unwrap();
    let at = exe.windows(16).position(|bytes| bytes == &scenes[0].pack[100..116]).unwrap();
    exe[at] ^= 1;
    fs::write(game.path("exe"), exe).unwrap();

    // The sector's own checksum stays right, so only the pack's can tell.
    let mut other = scenes.clone();
    other[0].pack[100] ^= 1;
    let other = bake(&settings(Region::NtscU), &other).game.bin;
    let at = DiscListing::read(&other).unwrap().files.last().unwrap().sector * 2352;
    fs::write(game.path("bin"), [&game.game.bin[..at], &other[at..]].concat()).unwrap();

    for (mut run, reason) in [(game.boot_disc(), "on the disc"), (game.boot_exe(), "executable")] {
        let Error::Crash { message, .. } = run.until_failure() else { panic!("it did not crash") };
        assert!(message.contains("scene 0 is damaged") && message.contains(reason), "{message}");
    }
}

#[test]
fn a_scene_may_use_the_whole_arena_and_no_more() {
    let mut scenes = [scene("big", 1)];
    let elf = elf();
    let (runtime, options) = (Runtime::read(&elf).unwrap(), greybox_baker::Options::new(&elf));
    scenes[0].ram_bytes =
        arena_bytes(&runtime, &Uses::default(), &settings(Region::NtscU), &options);
    assert!(try_assemble(&settings(Region::NtscU), &scenes, None).0.is_some());
    scenes[0].ram_bytes += 4;
    let (game, diagnostics) = try_assemble(&settings(Region::NtscU), &scenes, None);
    assert!(game.is_none());
    assert!(diagnostics.to_string().contains("4 more than the console has"), "{diagnostics}");
}

#[test]
fn packs_too_large_for_an_exe_leave_a_disc_a_warning_and_no_stale_exe() {
    let small = bake(&settings(Region::NtscU), &[scene("one", 1)]);
    let scenes = [scene("one", 200_000), scene("two", 200_001)];
    let (large, diagnostics) = try_assemble(&settings(Region::NtscU), &scenes, None);
    let large = large.unwrap();
    let excess = large.budgets.iter().find_map(|budget| budget.excess()).unwrap();
    assert!(diagnostics.to_string().contains(&format!("EXE, by {excess} bytes")), "{diagnostics}");
    assert!(large.report_json.contains("do not fit") && large.report_html.contains("do not fit"));

    assert!(small.path("exe").exists());
    large.write(small.path("exe").parent().unwrap()).unwrap();
    assert!(!small.path("exe").exists());
    assert!(fs::read(small.path("bin")).unwrap() == large.bin);
}

#[test]
fn an_exe_that_fills_its_budget_exactly_runs() {
    let mut scenes = [scene("full", 60_000)];
    let budget = bake(&settings(Region::NtscU), &scenes).game.budgets[1].clone();
    scenes[0].ram_bytes += budget.limit - budget.used;
    let game = bake(&settings(Region::NtscU), &scenes);
    assert!(game.boot_exe().frames(1).log().starts_with(&expected_log(&scenes)));
}
