//! What scripts hear of contacts, on the console.

use emu_tests::json;
use serde_json::Value;

use crate::{floor, player};
use emu_tests::scripted::{Scripted, checked, pass, running};

/// Logs everything but repeats of a stay.
const EAR: &str = "local stays = {}
    local function note(what) return function(self, other) stays[other] = nil print(what, self.name, other.name) end end
    local function stay(what) return function(self, other)
      if not stays[other] then stays[other] = true print(what, self.name, other.name) end end end
    OnCollisionEnter, OnCollisionStay, OnCollisionExit = note('hit'), stay('touch'), note('part')
    OnTriggerEnter, OnTriggerStay, OnTriggerExit = note('enter'), stay('stay'), note('exit')";

fn ear(name: &str, position: [f32; 3], collider: Value) -> Value {
    running(
        "ear",
        json!({"name": name, "position": position, "components": {"collider": collider}}),
    )
}

#[test]
fn a_player_enters_and_leaves_a_trigger_and_bumps_into_a_wall() {
    let wall = json!({"name": "Wall", "position": [0, 1, -3], "components": {"collider": {"size": [4, 2, 1]}}});
    let gate = ear("Gate", [0.0, 1.2, -1.0], json!({"size": [2, 2, 0.2], "is_trigger": true}));
    let scene = json!({"objects": [running("ear", player(json!({"player_input": {}}))), gate, wall, floor()]});
    assert_eq!(
        pass(&checked(scene, "ticks(55)").script("ear", EAR), "0 up circle; 35 down; 50 square"),
        "hit Player Floor; touch Player Floor; enter Player Gate; enter Gate Player; stay Player Gate; \
         stay Gate Player; exit Player Gate; exit Gate Player; hit Player Wall; touch Player Wall; \
         part Player Wall; part Player Floor"
    );
}

#[test]
fn exits_come_first_and_the_order_is_the_same_without_the_sweep() {
    let mute = |name: &str, x: f32| json!({"name": name, "position": [x, 0, 0], "static": false, "components": {"collider": {}}});
    for capacity in [9, 2, 0] {
        let objects = json!([
            mute("C", 5.9),
            mute("B", 4.1),
            ear("Ear", [0.0; 3], json!({})),
            mute("A", -0.9)
        ]);
        let scene = json!({"physics": {"sweep_capacity": capacity}, "objects": objects});
        let project =
            checked(scene, "find('Ear').position = V(5, 0, 0) ticks(1)").script("ear", EAR);
        assert_eq!(pass(&project, ""), "hit Ear A; part Ear A; hit Ear C; hit Ear B");
    }
}

#[test]
fn exit_fires_on_both_when_either_is_disabled_destroyed_or_changed() {
    let scene = json!({"objects": [ear("A", [0.0; 3], json!({"is_trigger": true})), ear("B", [0.5, 0.0, 0.0], json!({"radius": 0.3}))]});
    let lua = "local a, b = find('A'), find('B')
        b.enabled = false ticks(1) b.enabled = true ticks(1)
        Collider.SetEnabled(a, false) ticks(1) Collider.SetEnabled(a, true) ticks(1)
        Collider.SetCollidesWith(a, {2}) ticks(1) Collider.SetLayer(b, 2) ticks(1)
        Collider.SetTrigger(a, false) ticks(2) b:Destroy() ticks(2)";
    let visit = "enter A B; enter B A; exit A B; exit B A; ";
    assert_eq!(
        pass(&checked(scene, lua).script("ear", EAR), ""),
        visit.repeat(4) + "hit A B; hit B A; part A B; part B A"
    );
}

#[test]
fn a_pickup_that_destroys_itself_is_taken_once_and_its_successor_is_new() {
    let coin = json!({"components": {"collider": {"is_trigger": true}, "lua_behaviour": {"script": "coin.lua"}}});
    let scene = json!({"pools": [{"prefab": "coin.prefab.json", "count": 1}],
        "objects": [ear("A", [0.7, 0.0, 0.0], json!({})), ear("B", [-0.7, 0.0, 0.0], json!({}))]});
    let project = checked(scene, "for _ = 1, 2 do GameObject.Spawn('coin', V()) ticks(2) end")
        .file("coin.prefab.json", coin.to_string())
        .script(
            "coin",
            "function OnTriggerEnter(self, other) print('taken', other.name) self:Destroy() end",
        )
        .script("ear", EAR);
    assert_eq!(pass(&project, ""), ["enter A coin; taken A; exit A coin"; 2].join("; "));
}

#[test]
fn a_contact_that_finds_no_room_waits_for_one_to_end() {
    let post = |name: &str, x: f32| json!({"name": name, "position": [x, 0, 0], "components": {"collider": {}}});
    let objects = json!([ear("Ear", [0.0; 3], json!({})), post("A", 0.9), post("B", -0.9)]);
    let scene = json!({"physics": {"max_contacts": 1}, "objects": objects});
    let project = checked(scene, "find('A').enabled = false ticks(2)").script("ear", EAR);
    assert_eq!(pass(&project, ""), "hit Ear A; part Ear A; hit Ear B");
}
