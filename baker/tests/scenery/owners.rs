//! Merged geometry names its object only if that can be hidden.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::baked::bake;
use crate::shown;

const NAMES: [&str; 5] = ["Plain", "Tagged", "Solid", "Group", "Child"];

/// The names of the owners. The last object has `components`, and may run `script`.
fn owners(components: Value, script: &str, change: impl Fn(&mut [Value])) -> Vec<&'static str> {
    let cube = |x: i32, mut object: Value| {
        object["position"] = json!([2 * x, 0, 0]);
        shown(object, json!({"mesh": "builtin:cube"}))
    };
    let mut objects = [
        cube(0, json!({"name": "Plain"})),
        cube(1, json!({"name": "Tagged", "tags": ["wall"]})),
        cube(2, json!({"name": "Solid", "components": {"collider": {}}})),
        json!({"name": "Group", "children": [cube(3, json!({"name": "Child"}))]}),
        json!({"components": components}),
    ];
    change(&mut objects);
    let module = b"return function() GameObject.Destroy(GameObject.Find('Plain')) end";
    let files = [("a.lua", script.as_bytes()), ("tools.lua", module)];
    let baked = bake(&json!({"objects": objects}), &files);
    let levels = baked.sections.scenery.instances.iter().map(|it| baked.level(&it.look, 0.0));
    let owners: BTreeSet<_> = levels
        .flat_map(|level| level.faces().filter_map(|it| it.batch.owner.some()).collect::<Vec<_>>())
        .collect();
    owners.into_iter().map(|owner| NAMES[owner.index()]).collect()
}

#[test]
fn scripts_make_owners_of_what_they_can_get_hold_of() {
    let all = ["Plain", "Tagged", "Solid", "Child"];
    let cases: [(&str, &[&str]); 13] = [
        ("if Physics.Raycast(self.position, self.forward) then self:Destroy() end", &[]),
        ("self = GameObject.Find('Plain') self:Destroy()", &["Plain"]),
        ("local function kill(self) self:Destroy() end kill(GameObject.Find('Plain'))", &["Plain"]),
        (
            "for _, self in ipairs(GameObject.FindAllWithTag('wall')) do self:Destroy() end",
            &["Tagged"],
        ),
        ("print(GameObject.Find('Plain').name)", &[]),
        ("self.enabled = false", &[]),
        ("GameObject.Find('Plain').enabled = false", &["Plain"]),
        ("GameObject.Find(\"Group\"):Destroy()", &["Child"]),
        ("Renderer.SetVisible(GameObject.FindWithTag('wall'), false)", &["Tagged"]),
        ("Physics.Raycast(Vector3(0, 0, 0), Vector3(1, 0, 0)).object:Destroy()", &["Solid"]),
        ("require('tools')()", &["Plain"]),
        ("GameObject.Find('Pla' .. self.name).enabled = false", &all),
        ("local find = GameObject.Find find(self.name):Destroy()", &all),
    ];
    for (body, expected) in cases {
        let script = format!("function Start(self) {body} end");
        let components = json!({"lua_behaviour": {"script": "a.lua"}});
        assert_eq!(owners(components, &script, |_| ()), expected, "{body}");
    }
    let behaviour = json!({"script": "a.lua", "properties": {"door": {"object": "Tagged"}}});
    let script = "function Start(self) self.properties.door.enabled = false end";
    assert_eq!(owners(json!({"lua_behaviour": behaviour}), script, |_| ()), ["Tagged"]);
}

#[test]
fn so_do_timelines_and_starting_hidden() {
    assert!(owners(json!({}), "", |_| ()).is_empty());
    let track = json!({"object": "Group", "activation": [{"time": 1, "enabled": false}]});
    assert_eq!(owners(json!({"timeline": {"tracks": [track]}}), "", |_| ()), ["Child"]);
    let hide = |objects: &mut [Value]| {
        objects[0]["components"]["mesh_renderer"]["enabled"] = false.into();
        objects[3]["enabled"] = false.into();
    };
    assert_eq!(owners(json!({}), "", hide), ["Plain", "Child"]);
}
