//! Leaving a platform that moves.

use emu_tests::scripted::{checked, pass};
use emu_tests::{Simulation, json};
use glam::Vec3;
use greybox_console::pad::Buttons;
use greybox_physics::character::is_grounded;
use serde_json::Value;

use crate::{assert_near, block, player, simulate};

fn platform(velocity: [f32; 3]) -> Value {
    json!({"name": "Raft", "position": [0, -0.1, 0], "components": {
        "collider": {"size": [2, 0.2, 2]}, "rigid_body": {"is_kinematic": true, "velocity": velocity}}})
}

fn rider(controller: Value) -> Value {
    player(json!({"player_input": {}, "character_controller": controller}))
}

/// Where it stands, from the platform.
fn offset(it: &mut Simulation) -> Vec3 {
    it.feet() - it.position(1)
}

#[test]
fn a_jump_lands_where_it_left_the_platform_time_after_time() {
    for velocity in [[5.0, 0.0, -2.0], [0.0, 4.0, 0.0], [-9.0, 2.0, 0.0]] {
        let mut it = simulate([rider(json!({})), platform(velocity)]);
        let (start, mut highest) = (offset(it.ticks(20)), 0.0_f32);
        for _ in 0..60 {
            it.hold(Buttons::SQUARE).ticks(1).hold(Buttons::empty()).ticks(1);
            highest = highest.max(offset(&mut it).y - start.y);
        }
        assert!((highest - 1.0).abs() < 0.1, "it jumps {highest} m at {velocity:?}");
        assert_near(offset(it.ticks(60)), start.into(), 0.02);
    }
}

#[test]
fn a_sinking_lift_takes_nothing_from_a_jump() {
    let mut it = simulate([rider(json!({})), platform([0.0, -4.0, 0.0])]);
    let start = it.ticks(60).feet().y;
    let highest = (0..40).map(|_| it.hold(Buttons::SQUARE).ticks(1).feet().y).fold(start, f32::max);
    assert!((highest - start - 1.0).abs() < 0.02, "{}", highest - start);
}

#[test]
fn a_controller_can_leave_the_speed_behind() {
    let mut it =
        simulate([rider(json!({"keeps_platform_speed": false})), platform([5.0, 0.0, 0.0])]);
    let start = it.ticks(20).feet();
    assert!((it.hold(Buttons::SQUARE).ticks(30).feet().x - start.x).abs() < 0.001);
}

#[test]
fn the_speed_ends_at_a_wall_and_on_firm_ground() {
    let (wall, bank) =
        (block([3.5, 0.9, 0.0], [1.0, 1.6, 30.0]), block([0.0, -1.5, 0.0], [30.0, 1.0, 30.0]));
    let mut it = simulate([rider(json!({})), platform([5.0, 0.0, 3.0]), wall, bank]);
    let from = it.ticks(20).hold(Buttons::SQUARE).ticks(20).feet();
    assert_near((it.ticks(10).feet() - from).with_y(0.0), [0.0, 0.0, 0.5], 0.01);
    let landed = it.ticks(60).feet();
    assert!(is_grounded(it.character()) && (landed.x - 2.63).abs() < 0.01, "{landed}");
    assert_near(
        it.hold(Buttons::empty()).ticks(2).hold(Buttons::SQUARE).ticks(90).feet(),
        landed.into(),
        0.001,
    );
}

#[test]
fn a_script_reads_the_speed_on_the_platform_and_in_the_air() {
    let walker = json!({"name": "Rider", "position": [0, 0.9, 0], "components": {"character_controller": {}}});
    let lua = "local C, rider = CharacterController, find('Rider')
        ticks(10) near(C.GetPlatformVelocity(rider), V(3, 1, 0)) near(C.GetVelocity(rider), V())
        C.Jump(rider, 4) ticks(6)
        near(C.GetPlatformVelocity(rider), V(3, 0, 0)) near(C.GetVelocity(rider), V(0, 4.1, 0))
        rider.position = V(0, 20, 0) ticks(2) near(C.GetPlatformVelocity(rider), V())";
    pass(&checked(json!({"objects": [walker, platform([3.0, 1.0, 0.0])]}), lua), "");
}

#[test]
fn a_script_jumps_off_a_slanted_wall_by_its_normal() {
    let walker =
        json!({"name": "Hero", "position": [0, 3, 0], "components": {"character_controller": {}}});
    let wall = json!({"name": "Wall", "position": [2, 2, 0], "rotation": [0, 30, 0],
        "components": {"collider": {"size": [0.5, 9, 9]}}});
    let lua = "local C, hero = CharacterController, find('Hero')
        repeat C.Move(hero, V(0.2, 0, 0)) ticks(1) until C.GetWall(hero)
        local wall, normal = C.GetWall(hero)
        assert(wall.name == 'Wall' and not C.IsGrounded(hero)) near(normal, -wall.right)
        C.Jump(hero, 5) C.Move(hero, normal * 0.1) ticks(1)
        assert(not C.GetWall(hero)) near(C.GetVelocity(hero), normal * 6 + V(0, 5, 0), 0.2)";
    pass(&checked(json!({"objects": [walker, wall]}), lua), "");
}
