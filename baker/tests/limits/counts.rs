//! The stated counts: exactly at each, and one past it.

use serde_json::{Value, json};

use crate::{Outcome, Project, object};

#[track_caller]
fn assert_most(most: usize, refusal: &str, bake: impl Fn(usize) -> Outcome) {
    bake(most).baked();
    bake(most + 1).assert_refused(refusal, 100);
}

#[test]
fn factions() {
    let project = Project::new();
    let member = |it| object(json!({"perceiver": {"faction": format!("clan{it}")}}));
    let stance = json!([{"name": "clan0", "hostile": ["player"]}]);
    assert_most(16, "17 factions, and", |count| {
        let members = Vec::from_iter((0..count).map(member));
        project.bake_scene(json!({"objects": members, "factions": stance}))
    });
    assert_most(15, "17 factions, counting \"player\"", |count| {
        project.bake((0..count).map(member).chain([object(json!({"perceivable": {}}))]))
    });
}

#[test]
fn objects() {
    let project = Project::new();
    let empties = |count| project.bake(vec![json!({}); count]);
    empties(65_534).assert_refused("bytes of RAM even without its meshes", 500);
    empties(65_535).assert_refused("more than 65534 objects", 50);
    empties(1_000_000).assert_refused("more than 65534 objects", 300);
}

#[test]
fn levels_of_parents() {
    let project = Project::new();
    let link = |it: usize| json!({"name": it.to_string(), "parent": it.checked_sub(1).map(|it| it.to_string())});
    assert_most(32, "nested too deep", |count| project.bake((0..count).map(link)));
    let nest = |inner: Value, _| json!({"children": [inner]});
    assert_most(32, "nested too deep", |count| project.bake([(1..count).fold(json!({}), nest)]));
    project.bake((0..3000).map(link)).assert_refused("nested too deep", 100);
    let closing = json!({"name": "0", "parent": "99"});
    project.bake((1..100).map(link).chain([closing])).assert_refused("nested too deep", 100);
}

#[test]
fn levels_of_prefabs() {
    let project = Project::new();
    let copy = |it: usize| json!({"prefab": format!("{it}.prefab.json")});
    project.write("1.prefab.json", "{}");
    for it in 2..=9 {
        project
            .write(&format!("{it}.prefab.json"), json!({"children": [copy(it - 1)]}).to_string());
    }
    assert_most(8, "nested too deep", |count| project.bake([copy(count)]));
}

#[test]
fn metres_and_lights() {
    let project = Project::new();
    assert_most(16_000, "within 16000 m", |metres| {
        let child = json!({"position": [metres - 10_000, 0, 0]});
        project.bake([json!({"position": [10_000, 0, 0], "children": [child]})])
    });
    assert_most(500, "out of range", |metres| project.bake_scene(json!({"far": metres})));
    assert_most(4096, "out of range", |count| project.bake_scene(json!({"particle_pool": count})));
    assert_most(3, "more than 3 directional", |count| {
        project.bake(vec![object(json!({"directional_light": {}})); count])
    });
    assert_most(16, "out of range", |layers| {
        project.bake([object(json!({"collider": {"layer": layers - 1}}))])
    });
}

#[test]
fn elements() {
    let project = Project::new();
    assert_most(4000, "4001 elements", |count| {
        let elements = vec![json!({"type": "panel"}); count];
        project.bake_scene(json!({"canvases": [{"name": "Boxes", "elements": elements}]}))
    });
}

#[test]
fn lua() {
    let project = Project::new();
    let bake = |lua: String| {
        project.write("a.lua", lua);
        project.bake([object(json!({"lua_behaviour": {"script": "a.lua"}}))])
    };
    assert_most(200, "nests too deeply", |count| bake("do ".repeat(count) + &"end ".repeat(count)));
    assert_most(250, "more than 250 locals", |count| {
        bake(format!("function F() {} end", "local a = {} ".repeat(count)))
    });
    assert_most(255, "more than 255 locals", |count| {
        let each = |range: std::ops::Range<usize>, pattern: &str| -> String {
            range.map(|it| pattern.replace('#', &it.to_string())).collect()
        };
        let [outer, inner] = [0..128, 128..count].map(|it| each(it, "local v# = {} "));
        let uses = each(0..count, "print(v#) ");
        bake(format!("{outer} function F() {inner} return function() {uses} end end"))
    });
}

#[test]
fn a_texture_that_repeats_more_than_ram_can_hold() {
    let material = json!({"texture": "builtin:checker", "tiling": [1024, 1024]});
    let outcome = Project::new().bake([object(json!({"mesh_renderer": {"material": material}}))]);
    outcome.assert_refused("repeat its texture less often", 60);
}
