//! glTF files as levels. `blender/level.glb` is Blender 3.4's export of `level.blend`.

mod blender;
mod contents;
mod drafts;
mod lights;
mod motion;
mod names;

use emu_tests::{Project, json, keep_picture};
use greybox_art::glb::Glb;
use serde_json::Value;

const ALARM: &str = "function OnTriggerEnter(self, other)
    print(self.properties.word, other.name, self:HasTag('loud'))
end";
const WATCH: &str = "function Update()
    local find = GameObject.Find
    if Time.Tick() == 1 then print('start', find('Player').position) end
    if Time.Tick() == 60 then print('moved', find('Lift').position.y > 0.5, find('Table/Coin').rotation.y > 80) end
    if Time.Tick() == 330 then print('stopped', math.floor(find('Player').position.z * 10)) end
end";

pub(crate) fn blender_level(overrides: Value) -> Project {
    Project::with_scene(json!({"objects": [
        {"name": "Player", "components": {"third_person_controller": {}, "lua_behaviour": {"script": "watch.lua"}}},
        {"prefab": "level.glb", "overrides": overrides},
    ]}))
    .file("level.glb", include_bytes!("../../../blender/level.glb"))
    .file("alarm.lua", ALARM)
    .file("watch.lua", WATCH)
}

fn level_of(nodes: &[Value]) -> Project {
    let mut glb = Glb::default();
    glb.add("cameras", json!({"type": "orthographic", "name": "Top", "extras": {"spin": 1}}));
    let roots: Vec<_> = nodes.iter().map(|node| glb.add("nodes", node.clone())).collect();
    Project::with_scene(json!({"objects": [{"prefab": "a.glb"}]})).file("a.glb", glb.finish(&roots))
}

#[test]
fn an_export_from_blender_is_walked_as_it_was_laid_out() {
    let game = blender_level(json!({})).bake();
    assert_eq!(game.diagnostics.to_string(), "");
    let mut run = game.boot_exe();
    let picture = run.frames(10).screenshot();
    keep_picture("blender-level", &picture);
    let is_red = |[red, green, _]: [u8; 3]| red > 40 && green < red / 2;
    assert!(picture.count_where(is_red) > 5000);
    assert_eq!(run.hold("up").frames(90).last_stats().rooms_visible, 2);
    run.until_logged("stopped");
    let log = run.log();
    assert!(log.contains("caught\tPlayer\ttrue") && log.contains("moved\ttrue\ttrue"), "{log}");
    // Through the curtain, and up to the fence that is not drawn.
    assert!(log.contains("stopped\t-96") && log.contains(", 2"), "{log}");
}

#[test]
fn the_scene_overrides_any_node_by_its_name_or_path() {
    let project = blender_level(json!({
        "Alarm": {"components": {"lua_behaviour": {"properties": {"word": "heard"}}}},
        "Table/Coin": {"components": {"spin": null}},
        "Door": {"components": {"portal": {"open": false}}},
    }));
    let mut run = project.bake().boot_exe();
    assert_eq!(run.hold("up").frames(90).last_stats().rooms_visible, 1);
    assert!(run.until_logged("heard").log().contains("moved\ttrue\tfalse"));
    assert!(blender_level(json!({"Cion": {}})).errors().contains("did you mean \"Coin\"?"));
}

#[test]
fn what_cannot_be_used_is_reported() {
    let nodes = [json!({"name": "A/B", "camera": 0, "extras": {"colider": 1}})];
    let said = level_of(&nodes).bake().diagnostics.to_string();
    for words in
        ["renamed \"A-B\"", "orthographic", "did you mean \"collider\"?", "of \"Top\" are not used"]
    {
        assert!(said.contains(words), "{words}: {said}");
    }
    for (node, words) in [
        (json!({"name": "Crate", "extras": {"collider.sise": 1}}), "did you mean \"size\"?"),
        (json!({"name": "Crate", "extras": {"spin": "{oops"}}), "not valid JSON"),
        (json!({"name": "Crate", "extras": {"script": "gone.lua"}}), "gone.lua"),
        (json!({"name": "Crate", "extras": {"prefab": "a.glb"}}), "holds itself"),
        (json!({"name": "Crate", "scale": [1e6, 1, 1]}), "out of range"),
        (json!({"name": "Crate-portal"}), "no two rooms"),
    ] {
        let said = level_of(&[node]).errors();
        assert!(said.contains(words) && said.contains("a.glb"), "{words}: {said}");
    }
}
