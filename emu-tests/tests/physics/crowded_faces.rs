//! Long moves and casts at meshes whose faces are small.

use emu_tests::course::{obj, rough_wall};
use emu_tests::scripted::{Scripted, checked, pass, running};
use emu_tests::{Limit, Project, Simulation, json};
use serde_json::Value;

use crate::floor;

/// `mover` among the floor and a wall of 3,200 triangles in the plane X = 0.
fn at_the_wall(mover: Value, tolerance: Value, lua: &str) -> Project {
    let wall = json!({"components": {"collider": {"mesh": "wall.obj", "tolerance": tolerance}}});
    let objects = json!([running("mover", mover), wall, floor()]);
    Project::with_scene(json!({"objects": objects}))
        .script("mover", lua)
        .file("wall.obj", obj(&rough_wall()))
}

fn walker(x: f32, z: f32) -> Value {
    json!({"position": [x, 0.9, z], "components": {"character_controller": {}}})
}

fn dash(motion: &str) -> String {
    format!(
        "function Update(self) if Time.Tick() == 3 then CharacterController.Move(self, {motion}) end end"
    )
}

#[test]
fn a_rough_wall_keeps_few_faces_unless_its_tolerance_is_given() {
    let [usual, exact] = [json!(null), json!(0)].map(|tolerance| {
        let report = at_the_wall(walker(-3.0, 0.0), tolerance, "").bake().report();
        report["scenes"][0]["sections"]["collision_faces"]["records"].as_u64().unwrap()
    });
    assert!(usual <= 200 && exact > 3000, "{usual} and {exact}");
}

#[test]
fn a_dash_ends_against_the_wall_from_any_distance() {
    for tolerance in [json!(null), json!(0)] {
        for (x, motion) in [(-0.6, "V(16, 0, 0)"), (-3.3, "V(9, 0, 0.5)"), (-14.0, "V(16, 0, 0)")] {
            let mut it =
                Simulation::new(&at_the_wall(walker(x, 0.0), tolerance.clone(), &dash(motion)));
            let feet = it.ticks(4).feet();
            assert!((-0.43..-0.3).contains(&feet.x) && feet.y.abs() < 0.01, "{feet} from {x}");
            assert_eq!(it.overflows(Limit::CrowdedFaces), 0, "from {x} with {tolerance}");
        }
    }
}

#[test]
fn a_dash_along_too_many_faces_is_cut_short_and_counted() {
    for (tolerance, is_cut) in [(json!(null), false), (json!(0), true)] {
        let mut it =
            Simulation::new(&at_the_wall(walker(-0.43, -2.4), tolerance, &dash("V(0, 0, 5)")));
        let feet = it.ticks(4).feet();
        assert_eq!(
            (feet.z < 2.5, it.overflows(Limit::CrowdedFaces) > 0),
            (is_cut, is_cut),
            "{feet}"
        );
    }
}

#[test]
fn a_fast_body_bounces_off_the_wall_and_is_heard() {
    for collider in [json!({"radius": 0.15}), json!({"size": [0.3, 0.3, 0.3]})] {
        let body = json!({"velocity": [170, 0, 6], "use_gravity": false, "bounce": 0.5});
        let shot = json!({"position": [-7, 2, 0], "components": {"collider": collider, "rigid_body": body}});
        let ear = "function OnCollisionEnter(self) print(self.position.x > -0.25) end";
        let mut it = Simulation::new(&at_the_wall(shot, json!(0), ear));
        assert!((0..8).all(|_| it.ticks(1).position(0).x < 0.0));
        assert!(
            it.log().starts_with("true") && it.position(0).x < -0.5,
            "{collider}: {}",
            it.log()
        );
        assert_eq!(it.overflows(Limit::CrowdedFaces), 0);
    }
}

#[test]
fn casts_find_the_wall_from_any_angle() {
    let wall = json!({"components": {"collider": {"mesh": "wall.obj", "tolerance": 0}}});
    let lua = "for _, from in ipairs({V(-0.3, 2.5, 0), V(-2, 3.5, 1.5), V(-30, 20, -25)}) do
          local way = V(0, 2, 0.3) - from
          near(Physics.Raycast(from, way).point, V(0, 2, 0.3), 0.1)
          near(Physics.SphereCast(from, 0.05, way).point, V(0, 2, 0.3), 0.25) ticks(1)
        end";
    pass(&checked(json!({"objects": [wall]}), lua).file("wall.obj", obj(&rough_wall())), "");
}
