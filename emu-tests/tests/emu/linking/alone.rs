//! A feature works with none of the others linked, and so never calls a gate that is shut.

use std::collections::BTreeSet;

use emu_tests::scripted::running;
use emu_tests::{Baked, Project, json, mask, scaled};
use fastrand::Rng;
use greybox_baker::link::Runtime;
use greybox_game::api::API;
use greybox_game::instruments::Instruments;
use serde_json::Value;

use super::{features_of, runtime_object};
use crate::robustness::{abuse, calls, everything, random_input};

const FRAMES: u32 = 20;

/// `scene` with a camera, and the files of the scene that has everything.
fn project(mut scene: Value) -> Project {
    let camera = json!({"name": "Eye", "static": false, "position": [0, 2, 8], "components": {"camera": {}}});
    let objects = scene["objects"].as_array().cloned().unwrap_or_default();
    scene["objects"] = objects.into_iter().chain([camera]).collect();
    let project = everything("").setting("sounds", json!([])).setting("music", json!([]));
    project.file("main.scene.json", scene.to_string())
}

/// A scene with one object for each set of components.
fn with(components: impl IntoIterator<Item = Value>) -> Project {
    let object = |(index, components): (usize, Value)| json!({"name": format!("N{index}"), "position": [0, index, 0], "components": components});
    project(json!({"objects": components.into_iter().enumerate().map(object).collect::<Value>()}))
}

fn script(lua: &str, mut scene: Value) -> Project {
    scene["objects"] = json!([running("test", json!({}))]);
    project(scene).file("test.lua", lua)
}

fn widget(element: Value) -> Project {
    project(json!({"canvases": [{"name": "Hud", "elements": [element]}]}))
}

/// The feature that each case must link, and its smallest scene.
fn cases() -> Vec<(&'static str, Project)> {
    let floor = || json!({"collider": {"size": [12, 1, 12]}});
    let ground =
        || json!({"collider": {"size": [12, 1, 12]}, "nav_mesh_surface": {"cell_size": 0.5}});
    let hero = || json!({"skin": "hero.glb", "clips": ["idle", "walk"]});
    let keys = || json!([{"position": [0, 0, 0]}, {"time": 0.2, "position": [1, 0, 0]}]);
    let room = |name, x| json!({"name": name, "position": [x, 0, 4], "components": {"room": {"size": [8, 8, 16]}}});
    let door =
        json!({"rotation": [0, 90, 0], "components": {"portal": {"from": "West", "to": "East"}}});
    let torch = json!({"components": {"bone_attachment": {"bone": "Hand.R"}, "mesh_renderer": {}}});
    let agent = |behaviour: &str, fields: Value| {
        with([
            ground(),
            json!({"nav_mesh_agent": {}, behaviour: fields}),
            json!({"perceivable": {}}),
        ])
    };
    vec![
        ("motion", with([json!({"spin": {}})])),
        ("motion", with([json!({"camera": {}, "fly_camera": {}})])),
        ("motion", with([json!({"lifetime": {"seconds": 0.1}})])),
        ("scene", with([json!({"sleep": {"distance": 1}})])),
        (
            "scripting",
            with([json!({"sleep": {"distance": 1}, "lua_behaviour": {"script": "test.lua"}})])
                .file("test.lua", "function OnSleep(self) self:SetParent(nil) end"),
        ),
        ("scenery", with([json!({"mesh_renderer": {}, "blob_shadow": {}})])),
        ("scenery", project(json!({"objects": [room("West", -3), room("East", 5), door]}))),
        ("physics", with([floor(), json!({"rigid_body": {}})])),
        (
            "physics",
            with([
                json!({"mesh_renderer": {"mesh": "builtin:sphere"}, "collider": {"type": "mesh"}}),
                json!({"rigid_body": {}}),
            ]),
        ),
        ("physics", with([floor(), json!({"character_controller": {}})])),
        ("players", with([floor(), json!({"first_person_controller": {}})])),
        (
            "players",
            with([floor(), json!({"third_person_controller": {}}), json!({"spawn_point": {}})]),
        ),
        (
            "players",
            with([
                floor(),
                json!({"third_person_controller": {}}),
                json!({"camera_zone": {"mode": "orbit"}}),
            ]),
        ),
        (
            "players",
            with([
                floor(),
                json!({"first_person_controller": {}, "interaction_ray": {}}),
                json!({"collider": {}, "interactable": {}, "lua_behaviour": {"script": "idle.lua"}}),
            ]),
        ),
        ("navigation", with([ground(), json!({"nav_mesh_agent": {}})])),
        ("navigation", agent("patrol", json!({"stops": [[-3, 0.5, 0], [3, 0.5, 0]]}))),
        ("navigation", agent("flee", json!({"target": "Eye"}))),
        ("perception", with([json!({"perceiver": {}}), json!({"perceivable": {}})])),
        (
            "animation",
            with([json!({"transform_animator": {"states": [{"name": "idle", "keys": keys()}]}})]),
        ),
        ("animation", with([json!({"animator": hero()})])),
        (
            "animation",
            with([json!({"animator": {"skin": "mask.glb", "default_clip": "talk"}})])
                .file("mask.glb", mask::model([0.0; 3], true)),
        ),
        (
            "animation",
            project(
                json!({"objects": [{"components": {"animator": hero()}, "children": [torch]}]}),
            ),
        ),
        (
            "animation",
            with([
                floor(),
                json!({"third_person_controller": {}, "player_animator": {}, "animator": hero()}),
            ]),
        ),
        (
            "timelines",
            with([json!({"timeline": {"tracks": [{"object": "Eye", "transform": keys()}]}})]),
        ),
        ("particles", with([json!({"particle_system": {"preset": "sparks"}})])),
        ("particles", with([json!({"particle_system": {"preset": "sparks", "trail": 0.1}})])),
        ("scripting", with([json!({"lua_behaviour": {"script": "idle.lua"}})])),
        (
            "scripting",
            script(
                "function Start() GameObject.Spawn('ball'):Destroy() end",
                json!({"pools": [{"prefab": "ball.prefab.json", "count": 1}]}),
            ),
        ),
        ("scripting", script("load('return 1')()", json!({}))),
        ("scripting", script("setmetatable({}, {__mode = 'k'}) collectgarbage()", json!({}))),
        ("scripting", script("for _ in ('a'):gmatch('.') do end", json!({}))),
        ("scripting", script("table.sort(table.move({2, 1}, 1, 2, 1, table.pack()))", json!({}))),
        ("saves", script("function Start() Save.Write(1, {}) end", json!({}))),
        ("state", script("function Start() State.Set('n', 1) end", json!({}))),
        (
            "ui",
            script(
                "function Start(self) UI.Tween('Box', 'opacity', 0, 0.1) UI.Follow('Box', self) end",
                json!({"canvases": [{"name": "Hud", "elements": [{"type": "panel", "name": "Box"}]}]}),
            ),
        ),
        ("audio", with([json!({"audio_source": {"audio_clip": "beep.wav", "spatial": true}})])),
        ("audio", project(json!({"audio": {"music": "beep"}})).setting("music", ["beep.wav"])),
        ("ui", widget(json!({"type": "panel", "color": "#204"}))),
        (
            "ui",
            widget(
                json!({"type": "text", "text": "[#f00]Hi {n}", "markup": true, "typewriter": 30}),
            ),
        ),
        ("ui", widget(json!({"type": "image", "image": "dot.png"}))),
        ("ui", widget(json!({"type": "progress_bar", "bind": "n"}))),
        ("ui", widget(json!({"type": "button", "text": "Go"}))),
        ("ui", widget(json!({"type": "toggle", "text": "On"}))),
        ("ui", widget(json!({"type": "slider", "text": "Size"}))),
        ("instruments", with([]).fitted(Instruments::PROFILER, Vec::new())),
        ("instruments", with([]).fitted(Instruments::OVERLAY, Vec::new())),
    ]
}

#[test]
fn each_feature_boots_alone_and_the_cases_open_every_gate() {
    let object = runtime_object();
    let runtime = Runtime::read(&object).unwrap();
    // The next test opens the gates of these.
    let is_lua_table = |it: &&str| API.tables.iter().any(|table| table.name == *it);
    let mut shut: Vec<_> =
        runtime.gates().iter().filter(|gate| !gate.conditions.iter().any(is_lua_table)).collect();
    let mut failures = Vec::new();
    for (index, (feature, project)) in cases().into_iter().enumerate() {
        let mut game = project.bake();
        assert!(
            features_of(&game, 0).iter().any(|it| it == feature),
            "case {index} has no {feature}"
        );
        shut.retain(|gate| !gate.conditions.iter().any(|it| game.game.uses[0].has(it)));
        game.options.input =
            emu_tests::InputScript::parse("2 up cross\n6 right\n9 square\n12", "input").unwrap();
        let mut run = game.boot_exe();
        let failure = run.run_frames(FRAMES).err().map(|error| error.to_string());
        let failure = failure.or((run.script_errors() > 0).then(|| run.log().into()));
        failures.extend(failure.map(|failure| format!("case {index}, {feature}: {failure}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    let shut: BTreeSet<_> = shut.iter().map(|gate| &gate.conditions).collect();
    assert!(shut.is_empty(), "add a case for each of {shut:?}");
}

/// Why the script did not get to its end, if it did not.
fn failure_of(game: &Baked) -> Option<String> {
    let mut run = game.boot_disc();
    let outcome = run.run_until(3000, |it| it.log().contains("survived") || it.script_errors() > 0);
    let last = run.log().lines().last().unwrap_or_default().to_owned();
    (!run.log().contains("survived")).then(|| {
        format!("{last}\n{}", outcome.map_or_else(|it| it.to_string(), |()| run.log().into()))
    })
}

#[test]
fn each_lua_table_works_in_a_scene_that_has_none_of_its_components() {
    let (calls, mut failures) = (calls(), Vec::new());
    for table in
        API.tables.iter().filter(|table| table.name != greybox_bytecode::api::Table::GLOBALS)
    {
        let own: Vec<_> = calls
            .iter()
            .filter(|it| it.starts_with(&format!("{{'{}.", table.name)))
            .cloned()
            .collect();
        let scene = with([json!({"lua_behaviour": {"script": "test.lua"}})]);
        let game = scene.file("test.lua", abuse(0, 12, &own)).bake();
        failures.extend(failure_of(&game).map(|failure| format!("{}: {failure}", table.name)));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn any_part_of_the_scene_that_has_everything_survives_any_part_of_the_api() {
    const KEPT: [&str; 2] = ["Tester", "Floor"];
    // These refer to each other, and so stay or go together.
    const GROUPS: [&[&str]; 3] =
        [&["West", "East", "Door"], &["Paths", "Door", "Guard", "Hen"], &["Film"]];
    let whole: Value =
        serde_json::from_str(include_str!("../robustness/everything.scene.json")).unwrap();
    let mut failures = Vec::new();
    for seed in 0..scaled(4, 60) {
        let mut random = Rng::with_seed(seed);
        let groups = GROUPS.map(|_| random.bool());
        let mut scene = whole.clone();
        scene["objects"].as_array_mut().unwrap().retain(|object| {
            let name = object["name"].as_str().unwrap();
            let mut own = GROUPS.iter().zip(groups).filter(|it| it.0.contains(&name)).peekable();
            let is_for_film = groups[2] && name == "Fire";
            KEPT.contains(&name)
                || is_for_film
                || if own.peek().is_some() { own.all(|it| it.1) } else { random.bool() }
        });
        if !groups[2] && random.bool() {
            scene["canvases"] = json!([]);
        }
        let tables: Vec<_> = API
            .tables
            .iter()
            .filter(|_| random.bool())
            .map(|it| format!("{{'{}.", it.name))
            .collect();
        let calls: Vec<_> = calls()
            .into_iter()
            .filter(|call| tables.iter().any(|it| call.starts_with(it)))
            .collect();
        let mut game =
            everything(&abuse(seed, 12, &calls)).file("main.scene.json", scene.to_string()).bake();
        game.options.input = random_input(&mut random, 600);
        failures.extend(failure_of(&game).map(|failure| format!("seed {seed}: {failure}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
