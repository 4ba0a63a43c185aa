//! The RAM that linking leaves to a scene.

use std::fs;

use emu_tests::scripted::running;
use emu_tests::{Baked, Project, json};
use greybox_baker::link::{Runtime, Uses};
use greybox_toolchain::workspace_root;
use serde_json::Value;

use super::{code_of, features_of, runtime_object};

const MIB: f64 = 1024.0 * 1024.0;
/// Every scene pays for the core. Put new code behind a gate before you think of raising this.
const MOST_CORE_BYTES: usize = 192 * 1024;

fn ram_mib(game: &Baked) -> f64 {
    println!("{:?}", code_of(game, 0));
    game.game.budgets[0].limit as f64 / MIB
}

fn meshes() -> Vec<Value> {
    vec![
        json!({"position": [0, 1, 4], "components": {"camera": {}}}),
        json!({"components": {"directional_light": {}}}),
        json!({"components": {"mesh_renderer": {"material": "builtin:checker"}}}),
        json!({"position": [2, 0, 0], "static": false, "components": {"mesh_renderer": {"mesh": "builtin:sphere"}}}),
    ]
}

#[test]
fn the_core_stays_small() {
    let object = runtime_object();
    let code = Runtime::read(&object).unwrap().code_bytes(&Uses::default());
    assert!(matches!(code[..], [("core", ..=MOST_CORE_BYTES)]), "{code:?}");
}

#[test]
fn a_scene_of_meshes_has_1_65_mib() {
    let game = Project::with_scene(json!({"objects": meshes()})).bake();
    assert!(ram_mib(&game) >= 1.65, "{}", ram_mib(&game));
    assert!(features_of(&game, 0).iter().all(|it| it == "scenery"));
}

#[test]
fn a_scene_with_lua_has_1_5_mib() {
    let lua = "local seen = {}
        function Update(self, dt)
            self:Rotate(Vector3(0, 90 * dt, 0))
            table.insert(seen, math.sin(Time.Now()))
            if Input.WasPressed('cross') then print(('%d'):format(#seen), GameObject.Find('main')) end
        end";
    let objects = [meshes(), vec![running("main", json!({}))]].concat();
    let game = Project::with_scene(json!({"objects": objects})).file("main.lua", lua).bake();
    assert!(ram_mib(&game) >= 1.5, "{}", ram_mib(&game));
}

#[test]
fn the_third_person_template_has_1_35_mib() {
    let read =
        |path: &str| fs::read(workspace_root().join("tools/cli/templates").join(path)).unwrap();
    let scene = String::from_utf8(read("third-person/main.scene.json")).unwrap();
    let game = Project::with_scene(json!({}))
        .file("main.scene.json", scene)
        .file("hero.glb", read("third-person/hero.glb"))
        .file("level.glb", read("level/level.glb"))
        .file("gem.lua", read("level/gem.lua"))
        .bake();
    assert!(ram_mib(&game) >= 1.35, "{}", ram_mib(&game));
}

#[test]
fn the_report_accounts_for_all_the_ram_that_code_takes() {
    let game = crate::robustness::everything("").bake();
    let code = code_of(&game, 0);
    let bytes: usize = code.iter().map(|part| part.1).sum();
    // What is left is the low RAM, the stack and the list of scenes.
    let rest = (2 << 20) - bytes - game.game.budgets[0].limit;
    assert!((96 * 1024..97 * 1024).contains(&rest), "{rest}");
    for (name, bytes) in code {
        assert!(game.game.report_html.contains(&format!("{bytes}")), "{name}");
    }
}
