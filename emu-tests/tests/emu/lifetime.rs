//! Objects that are destroyed after a time.

use emu_tests::scripted::{Scripted, checked, pass, running};
use emu_tests::staging::{camera, card};
use emu_tests::{Project, json};
use serde_json::Value;

use crate::linking::code_of;

/// Lua for `ticks_left(object)`, which waits for its end and gives the ticks that it took.
const TICKS_LEFT: &str = "local function ticks_left(object) local count = 0 \
    while object.exists do ticks(1) count = count + 1 assert(count < 300) end return count end ";

fn lasting(name: &str, seconds: f64) -> Value {
    json!({"name": name, "components": {"lifetime": {"seconds": seconds}}})
}

fn with_objects(objects: Value, lua: &str) -> Project {
    checked(json!({"objects": objects}), &format!("{TICKS_LEFT}{lua}"))
}

#[test]
fn without_scripts_meshes_colliders_and_children_go_and_lua_is_not_linked() {
    const RED: [u8; 3] = [255, 0, 0];
    const GREEN: [u8; 3] = [0, 255, 0];
    let mut shelf = card([0.0, -1.0, -5.0], 1.0, json!({"color": "#f00"}));
    shelf["components"]["lifetime"] = json!({"seconds": 0.5});
    shelf["components"]["collider"] = json!({"size": [1, 1, 1]});
    shelf["children"] = json!([card([2.0, 0.0, 0.0], 1.0, json!({"color": "#f00"}))]);
    let mut load = card([0.0, 0.0, -5.0], 1.0, json!({"color": "#0f0"}));
    load["components"]["collider"] = json!({"size": [1, 1, 1]});
    load["components"]["rigid_body"] = json!({});
    let game = Project::with_scene(json!({"dither": false, "objects": [camera(), shelf, load]}));
    let game = game.bake();
    let code = code_of(&game, 0);
    let scripting = code.iter().find(|it| it.0 == "scripting").map_or(0, |it| it.1);
    assert!(scripting < 8 * 1024, "{code:?}");

    let mut run = game.boot_disc();
    let before = run.frames(25).screenshot();
    assert!(before.count(RED) > 1000 && before.count(GREEN) > 500);
    assert_eq!(run.frames(10).screenshot().count(RED), 0);
    assert_eq!(run.frames(90).screenshot().count(GREEN), 0, "the load has not fallen");
}

#[test]
fn a_sleeping_body_falls_when_its_floor_has_gone() {
    let mut floor = lasting("Floor", 2.0);
    floor["components"]["collider"] = json!({});
    let load = json!({"name": "Load", "position": [0, 1, 0], "components": {"rigid_body": {}}});
    let lua = "ticks(110) assert(RigidBody.IsSleeping(find('Load')))
        ticks_left(find('Floor')) ticks(30) assert(find('Load').position.y < 0.5)";
    pass(&with_objects(json!([floor, load]), lua), "");
}

#[test]
fn seconds_are_the_same_at_every_tick_rate() {
    let objects = json!([
        lasting("Instant", 0.0),
        {"name": "Default", "components": {"lifetime": {}}},
        lasting("Two", 2.0),
        lasting("Longest", 3600.0),
    ]);
    let lua = "assert(find('Instant') == nil)
        ticks_left(find('Default')) print(Time.Tick() + 1)
        ticks_left(find('Two')) print(Time.Tick() + 1)
        assert(find('Longest').exists)";
    for (region, rate, ticks) in
        [("ntsc_u", "full", 60), ("pal", "full", 50), ("ntsc_u", "half", 30), ("pal", "half", 25)]
    {
        let project =
            with_objects(objects.clone(), lua).setting("region", region).setting("tick_rate", rate);
        let mut run = project.bake().boot_disc();
        assert_eq!(run.until_quit(), 0);
        assert_eq!(run.log(), format!("{ticks}\n{}\n", 2 * ticks));
    }
}

#[test]
fn only_game_time_counts_and_only_while_the_object_is_active() {
    let held = |name| json!({"enabled": false, "children": [lasting(name, 0.2)]});
    let lua = "local function wake(name) find(name).parent.enabled = true return find(name) end
        ticks(20)
        local it = wake('Hidden') ticks(5) it.enabled = false ticks(20) it.enabled = true
        print(ticks_left(it))
        it = wake('Paused') ticks(2) Time.SetPaused(true) ticks(20) Time.SetPaused(false)
        print(ticks_left(it))
        Time.SetScale(4) print(ticks_left(wake('Fast')))
        Time.SetScale(0.5) print(ticks_left(wake('Slow')))";
    let objects = json!(["Hidden", "Paused", "Fast", "Slow"].map(held));
    assert_eq!(pass(&with_objects(objects, lua), ""), "7; 10; 3; 24");
}

#[test]
fn scripts_hear_of_the_end_once_and_contacts_end() {
    let mut parent = running("tell", lasting("Parent", 0.1));
    parent["components"]["collider"] = json!({});
    parent["children"] = json!([running("tell", lasting("Child", 0.1))]);
    let zone = json!({"name": "Zone", "components": {"collider": {"is_trigger": true}}});
    let tell = "function OnDisable(self) print('off', self.name) end
        function OnDestroy(self) print('gone', self.name) end
        function OnTriggerExit(self, other) print(self.name, 'left', other.name) end";
    let lua = "local function hit() return Physics.Raycast(V(0, 5, 0), V(0, -1, 0)) end
        assert(hit().object.name == 'Parent')
        Time.SetScale(4) ticks(5)
        assert(hit() == nil and find('Child') == nil)";
    let project = with_objects(json!([parent, running("tell", zone)]), lua).script("tell", tell);
    let log = pass(&project, "");
    let mut lines: Vec<_> = log.split("; ").collect();
    lines[2..4].sort();
    let expected =
        "off Parent; off Child; Parent left Zone; Zone left Parent; gone Parent; gone Child";
    assert_eq!(lines.join("; "), expected);
}

#[test]
fn a_spawned_instance_starts_afresh_and_returns_to_its_pool() {
    let mut spark = lasting("Spark", 0.2);
    spark["children"] = json!([lasting("Flash", 0.1)]);
    let scene = json!({"objects": [], "pools": [{"prefab": "spark.prefab.json", "count": 1}]});
    let lua = "ticks(20)
        for _ = 1, 2 do
            local spark = GameObject.Spawn('spark')
            assert(GameObject.Spawn('spark') == nil)
            print(ticks_left(spark:FindChild('Flash')), ticks_left(spark)) ticks(1)
        end
        local early = GameObject.Spawn('spark') ticks(4) early:Destroy() ticks(1)
        print(ticks_left(GameObject.Spawn('spark')))";
    let project =
        checked(scene, &format!("{TICKS_LEFT}{lua}")).file("spark.prefab.json", spark.to_string());
    assert_eq!(pass(&project, ""), "6 6; 6 6; 12");
}

#[test]
fn bad_lifetimes_are_refused() {
    for seconds in [-1.0, 3601.0] {
        let errors = Project::with_scene(json!({"objects": [lasting("Bad", seconds)]})).errors();
        assert!(errors.contains("3600"), "{errors}");
    }
    let mut fixed = lasting("Fixed", 1.0);
    fixed["static"] = true.into();
    let errors = Project::with_scene(json!({"objects": [fixed]})).errors();
    assert!(errors.contains("a lifetime"), "{errors}");
}
