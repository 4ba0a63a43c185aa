//! Things that travel very far, or very fast.

use emu_tests::scripted::{Scripted, boot, checked, pass, running};
use emu_tests::{Limit, json};

#[test]
fn a_fly_camera_stops_at_the_edge_of_the_world() {
    let scene = json!({"objects": [{"name": "It", "components": {"fly_camera": {}}}]});
    let lua = "local it = find('It') it.position = V(0, 0, -15999.5) ticks(30) assert(it.position.z == -16000)";
    let mut run = boot(&checked(scene, lua), "0 up");
    assert_eq!(run.until_quit(), 0);
    assert!(run.overflows(Limit::WorldEdge) > 0);
}

#[test]
fn something_fast_is_heard_at_any_speed_and_a_teleport_is_not() {
    let guard = json!({"components": {"perceiver": {"sight_range": 0, "interval": 0}}});
    let car = json!({"name": "Car", "position": [-40, 0, 3], "static": false, "components": {"perceivable": {}}});
    let lua = "local car = find('Car') car.position = V(0, 0, 3) ticks(5) car.position = V(-9, 0, 3) ticks(5)
        print('drive') for _ = 1, 10 do car:Translate(V(2, 0, 0)) ticks(1) end";
    let project = checked(json!({"objects": [running("ear", guard), car]}), lua);
    assert_eq!(
        pass(&project.script("ear", "function OnHear() print('heard') end"), ""),
        "drive; heard"
    );
}
