//! What the commands say when a game meets a limit.

use std::fs;

use emu_tests::{Limit, json};
use serde_json::Value;

use crate::work_folder::WorkFolder;

/// It asks a pool of two for three instances in tick 4, and for `more` in tick 9.
fn greedy(more: &str) -> WorkFolder {
    let work = WorkFolder::new();
    let scene = json!({
        "pools": [{"prefab": "dart.prefab.json", "count": 2}],
        "objects": [{"components": {"camera": {}, "lua_behaviour": {"script": "greedy.lua"}}}],
    });
    work.write("game/main.scene.json", scene.to_string());
    work.write("game/dart.prefab.json", "{}");
    let script = format!(
        "function Update()
          if Time.Tick() == 4 then for _ = 1, 3 do GameObject.Spawn('dart') end end
          if Time.Tick() == 9 then {more} end
        end"
    );
    work.write("game/greedy.lua", script);
    work
}

#[test]
fn a_full_pool_is_counted_in_its_frame_and_warned_of_once() {
    let work = greedy("GameObject.Spawn('dart') GameObject.Spawn('dart')");
    let said = work.greybox("run game --frames 20 --stats stats.jsonl", 0).stderr;
    assert!(said.matches("warning").count() == 1 && said.contains(Limit::Spawns.cure()), "{said}");
    let (mut ticks, mut refusals) = (0, Vec::new());
    for line in String::from_utf8(work.read("stats.jsonl")).unwrap().lines() {
        let frame: Value = serde_json::from_str(line).unwrap();
        assert!(Limit::ALL.iter().all(|limit| frame[limit.stat()].is_u64()), "{frame}");
        ticks += frame["ticks"].as_u64().unwrap();
        refusals
            .extend(frame["spawns_refused"].as_u64().filter(|&it| it > 0).map(|it| (ticks, it)));
    }
    assert_eq!(refusals, [(5, 1), (10, 2)]);

    fs::create_dir(work.path("game/tests")).unwrap();
    work.write("game/tests/short.test.json", json!({"ticks": 20}).to_string());
    let said = work.greybox("test game", 0).stderr;
    assert_eq!(said.matches(Limit::Spawns.cure()).count(), 1, "{said}");
}

#[test]
fn a_limit_that_is_met_in_the_tick_that_quits_is_warned_of() {
    let work = greedy("ParticleSystem.Emit('dust', Vector3(), 4096) Application.Quit()");
    let said = work.greybox("run game", 0).stderr;
    assert!(said.contains("\"particle_pool\""), "{said}");
}

#[test]
fn the_manual_lists_every_limit() {
    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/limits.md");
    let page = fs::read_to_string(page).unwrap();
    for limit in Limit::ALL {
        assert!(page.contains(&format!("| `{}` |", limit.stat())), "{limit:?}");
    }
}
