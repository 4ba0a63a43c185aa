//! A card that the first release wrote, for a project named "test". It must never be written anew.
//!
//! The slots `once` and `twice` have one block each, and were saved that often. `wide` has two.

use emu_tests::json;

use super::card::{self, BLOCK};
use super::saves::{boot, image};
use crate::steps::{self, answer};

const CARD: &[u8] = include_bytes!("../../../cards/released.mcr");

fn read(slot: &str, values: &str) -> String {
    format!("Save.Read('{slot}', function(it, _, ...) done({values}, ...) end)")
}

#[test]
fn its_saves_open_whole() {
    let steps = [
        read("once", "it.gold"),
        read(
            "twice",
            "it.gold, it.debt, it.speed, it.name, it.alive, it.lost, it.bag[1], it.bag[2].at == Vector3(1, 2.5, -3)",
        ),
        read("wide", "it.gold, it.map == string.rep('0123456789', 770)"),
    ];
    let mut run = boot(&steps::project(json!({}), &steps.each_ref().map(String::as_str)), CARD);
    for expected in ["1 3", "70000 -300 1.5 Ada true false key true 3", "4 true 4"] {
        assert_eq!(answer(&mut run), expected);
    }
    assert!(image(&mut run) == CARD);
}

#[test]
fn a_game_is_told_that_it_has_the_save_before_a_damaged_one() {
    let mut damaged = CARD.to_vec();
    damaged[CARD.windows(3).position(|it| it == b"Ada").unwrap()] ^= 1;
    let gold = read("twice", "it.gold");
    let steps = [&gold, "Save.Write('twice', {gold = 5}, done)", &gold];
    let mut run = boot(&steps::project(json!({}), &steps), &damaged);
    for expected in ["2 3 true", "true", "5 1"] {
        assert_eq!(answer(&mut run), expected);
    }
}

#[test]
fn a_save_grows_and_a_power_cut_at_any_entry_leaves_the_old_or_the_new() {
    let grow = "Save.Write('once', {gold = 6, map = string.rep('x', 4000)}, done)";
    let mut run = boot(&steps::project(json!({}), &[grow]), CARD);
    steps::step(&mut run);
    // Until the directory changes, only free blocks do. The simulation's tests cut at each of those.
    let mut states = vec![CARD.to_vec()];
    while run.log().is_empty() {
        let now = image(run.frames(1));
        assert!(now[BLOCK..5 * BLOCK] == CARD[BLOCK..5 * BLOCK]);
        if now[..BLOCK] != states[states.len() - 1][..BLOCK] {
            states.push(now);
        }
    }
    assert_eq!(run.log(), "done\ttrue\n");
    let (before, after) = (card::files(CARD), card::files(&image(&mut run)));
    assert!(after.len() == 3 && after[..2] == before[1..] && after[2].name == before[0].name);
    assert_eq!((after[2].contents.len(), after[2].contents[3]), (2 * BLOCK, 2));

    let gold = read("once", "it.gold");
    let mut reader = steps::project(json!({}), &[gold.as_str(); 4]).bake().boot_exe();
    let found = Vec::from_iter(states.iter().map(|state| {
        reader.frames(1).machine().swap_card(state).unwrap();
        answer(&mut reader)
    }));
    assert_eq!(found, ["1 3", "1 3", "6 1", "6 1"]);
}
