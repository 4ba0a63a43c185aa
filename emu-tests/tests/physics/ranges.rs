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
