//! Speeds, moves and sizes beyond what the physics holds.

use emu_tests::scripted::{boot, checked};
use emu_tests::{Limit, json};

#[test]
fn what_is_out_of_range_is_reduced_and_counted() {
    let objects = json!([
        {"name": "Pea", "components": {"rigid_body": {"mass": 0.01, "use_gravity": false}}},
        {"name": "Flier", "position": [0, 0, 9], "components": {"character_controller": {"use_gravity": false}}},
        {"name": "Slab", "position": [0, -50, 0], "static": false, "components": {"collider": {}}},
    ]);
    let lua = |impulse: f32, moves: u32, scale: u32| {
        format!(
            "local pea, flier, slab = find('Pea'), find('Flier'), find('Slab')
            RigidBody.AddImpulse(pea, V({impulse}, 0, 0))
            for _ = 1, {moves} do CharacterController.Move(flier, V(8, 0, 0)) end
            slab.scale = V({scale}, 1, 1) ticks(3)
            near(RigidBody.GetVelocity(pea).x, math.min({impulse} * 100, 200), 0.2) near(flier.position.x, 16)
            near(select(2, Collider.GetBounds(slab)).x, math.min({scale}, 2000))"
        )
    };
    for (lua, count) in [(lua(1.9, 2, 1900), 0), (lua(300.0, 3, 2500), 3)] {
        let mut run = boot(&checked(json!({"objects": objects}), &lua), "");
        assert_eq!((run.until_quit(), run.overflows(Limit::PhysicsRange)), (0, count));
    }
}

#[test]
fn bodies_and_characters_are_held_at_the_edge_of_the_world_and_counted() {
    let flying = json!({"velocity": [190, 0, 0], "use_gravity": false});
    let gliding = json!({"velocity": [0, 0, -190], "is_kinematic": true});
    for (components, way) in [
        (json!({"rigid_body": flying}), "V(1, 0, 0)"),
        (json!({"rigid_body": gliding}), "V(0, 0, -1)"),
        (json!({"character_controller": {}}), "V(0, -1, 0)"),
    ] {
        for start in [15_999.5, 32_767.9] {
            let objects = json!([{"name": "Stray", "components": components}]);
            let lua = format!(
                "local stray = find('Stray') stray.position = {way} * {start} ticks(40)
                near(stray.position:Dot({way}), 16000)"
            );
            let mut run = boot(&checked(json!({"objects": objects}), &lua), "");
            assert_eq!((run.until_quit(), run.overflows(Limit::WorldEdge) > 0), (0, true));
        }
    }
}

#[test]
fn an_endless_cast_is_the_longest() {
    let slab =
        |at: [i32; 3]| json!({"position": at, "components": {"collider": {"size": [9, 9, 9]}}});
    let objects = [slab([1900, 0, 0]), slab([0, -1900, 0]), slab([0, 0, 2100])];
    let lua = "near(Physics.Raycast(V(), V(1, 0, 0), math.huge).distance, 1895.5, 0.1)
        near(Physics.Raycast(V(), V(0, -1, 0), math.huge).distance, 1895.5, 0.1)
        near(Physics.SphereCast(V(), 1, V(1, 0, 0), math.huge).distance, 1894.5, 0.1)
        assert(not Physics.Raycast(V(), V(0, 0, 1), math.huge))
        for _, bad in ipairs{-math.huge, 2001, 0 / 0} do
            assert(not pcall(Physics.Raycast, V(), V(1, 0, 0), bad))
        end";
    assert_eq!(boot(&checked(json!({"objects": objects}), lua), "").until_quit(), 0);
}
