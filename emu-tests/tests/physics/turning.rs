//! Colliders that turn, whose pieces are kept up to date only while that matters.

use emu_tests::scripted::{Scripted, checked, flat, pass, running};
use emu_tests::{Project, Simulation, json};
use greybox_console::pad::Buttons;
use greybox_pack::ObjectId;
use greybox_pack::math::Quat;
use serde_json::Value;

use crate::{floor, player, simulate};

fn spinning(name: &str, position: [f32; 3], collider: Value) -> Value {
    json!({"name": name, "position": position, "components": {
        "collider": collider, "spin": {"degrees_per_second": [0, 90, 0]}}})
}

#[test]
fn things_that_spin_far_from_everything_leave_the_physics_nothing_to_do() {
    let colliders = [
        json!({"radius": 0.4, "is_trigger": true}),
        json!({"size": [0.6, 0.6, 0.1], "is_trigger": true}),
        json!({"radius": 0.2, "height": 1, "offset": [0.2, 0, 0]}),
    ];
    let objects = (0..).zip(colliders).flat_map(|(index, collider)| {
        let x = 4.0 * index as f32;
        let child = json!({"position": [0, 0.5, 0], "components": {"collider": collider}});
        [
            running("ear", spinning("Own", [x, 3.0, 0.0], collider.clone())),
            json!({"children": [spinning("Grouped", [x, 3.0, 4.0], collider)]}),
            json!({"position": [x, 3, 8], "components": {"spin": {}}, "children": [child]}),
        ]
    });
    let scene = json!({"objects": Vec::from_iter(objects.chain([floor()]))});
    let mut it =
        Simulation::new(&Project::with_scene(scene).script("ear", "function OnTriggerEnter() end"));
    it.ticks(3);
    for object in 0..it.game.scene.objects.records().len() {
        let objects = &mut it.game.scene.objects;
        let id = ObjectId(object as u16);
        let spins = objects.local(id).rotation != Quat::IDENTITY;
        if spins {
            objects.turn(id, |rotation| rotation.then_local(rotation));
            assert_eq!(objects.strays, 0, "object {object}");
        }
    }
}

#[test]
fn queries_meet_a_spinning_collider_as_it_is_now_turned() {
    let arm = json!({"size": [2, 0.2, 0.2], "offset": [1, 0, 0]});
    let held = json!({"name": "Held", "position": [0, 1, 0], "components": {"collider": arm}});
    let scene = json!({"objects": [spinning("Arm", [0.0; 3], arm.clone()),
        {"scale": [2, 2, 2], "components": {"spin": {"degrees_per_second": [0, 90, 0]}}, "children": [held]}]});
    let lua = "for _ = 1, 6 do ticks(7)
          for name, reach in pairs({Arm = 1, Held = 2}) do
            local it = find(name)
            local middle = it.world_position + it.right * reach
            near(Collider.GetBounds(it), middle)
            local hit = Physics.Raycast(middle + it.forward * 3, -it.forward)
            assert(hit.object == it) near(hit.distance, 3 - reach / 10) near(hit.normal, it.forward)
            assert(#Physics.OverlapSphere(it.world_position - it.right * reach, 0.3) == 0)
          end
        end
        find('Arm').scale = V(3, 1, 1) ticks(3) near(Collider.GetBounds(find('Arm')), find('Arm').right * 3)";
    pass(&checked(scene, lua), "");
}

#[test]
fn a_spinning_arm_reaches_what_stands_still_in_its_way_on_every_turn() {
    let arm = json!({"size": [2, 0.2, 0.2], "offset": [1, 0, 0], "is_trigger": true});
    let post = json!({"name": "Post", "position": [-1.5, 0, 0], "static": false, "components": {"collider": {"radius": 0.1}}});
    let scene = json!({"objects": [running("ear", spinning("Arm", [0.0; 3], arm)), post]});
    let ear = "function OnTriggerEnter() print(Time.Tick() // 10) end function OnTriggerExit() print(Time.Tick() // 10) end";
    let mut it = Simulation::new(&Project::with_scene(scene).script("ear", ear));
    assert_eq!(flat(&it.ticks(400).log()), "11; 12; 35; 36");
}

#[test]
fn a_spinning_bar_that_a_player_walks_up_to_pushes_it_aside() {
    let bar = spinning("Bar", [0.0, 1.0, -6.0], json!({"size": [6, 2, 0.3]}));
    let mut it = simulate([player(json!({"player_input": {}})), bar, floor()]);
    it.hold(Buttons::UP).ticks(90).hold(Buttons::empty());
    let mut nearest = f32::MAX;
    for _ in 0..240 {
        let from_bar = it.ticks(1).feet() - it.position(1);
        let (across, along) = (it.forward(1), it.forward(1).cross(glam::Vec3::Y));
        if from_bar.dot(along).abs() < 3.0 {
            nearest = nearest.min(from_bar.dot(across).abs());
        }
    }
    assert!((0.48..0.54).contains(&nearest), "{nearest}");
}
