//! How a character meets the level.

use emu_tests::course::{self, Block};
use emu_tests::{Project, Simulation, json};
use glam::{Quat, Vec3};
use greybox_console::pad::Buttons;
use greybox_physics::character::is_grounded;
use serde_json::Value;

use crate::{assert_near, block, floor, player, simulate};

/// The radius and the skin.
const CLEARANCE: f32 = 0.37;

/// A player that reaches 3 m/s at once, among the blocks as boxes and then as one mesh.
fn among(blocks: &[Block], controller: Value) -> [Simulation; 2] {
    let walker =
        player(json!({"player_motor": {"acceleration": 0}, "character_controller": controller}));
    let triangles: Vec<_> = blocks.iter().flat_map(Block::triangles).collect();
    let mesh = json!({"objects": [walker, {"components": {"collider": {"mesh": "level.obj"}}}]});
    [
        simulate([walker].into_iter().chain(blocks.iter().map(Block::object))),
        Simulation::new(&Project::with_scene(mesh).file("level.obj", course::obj(&triangles))),
    ]
}

fn ground() -> Block {
    Block::new([0.0, -0.5, 0.0], [60.0, 1.0, 60.0], [0.0; 3])
}

/// Its top rises towards −Z from the floor at z = −1, for `length` metres.
fn ramp(degrees: f32, length: f32) -> Block {
    let turn = Quat::from_rotation_x(degrees.to_radians());
    let center = Vec3::NEG_Z + turn * Vec3::new(0.0, -0.25, -length / 2.0);
    Block::new(center.into(), [6.0, 0.5, length], [degrees, 0.0, 0.0])
}

fn path(it: &mut Simulation, ticks: u32) -> Vec<Vec3> {
    (0..ticks).map(|_| it.ticks(1).feet()).collect()
}

#[test]
fn it_slides_along_a_wall() {
    let wall = Block::new([0.0, 1.0, -2.0], [30.0, 2.0, 0.2], [0.0, 45.0, 0.0]);
    for mut it in among(&[ground(), wall], json!({})) {
        let from = it.hold(Buttons::UP).ticks(60).feet();
        assert_near(it.ticks(60).feet() - from, [1.5, 0.0, -1.5], 0.01);
        assert!((wall.distance(it.feet() + Vec3::Y) - CLEARANCE).abs() < 0.002);
    }
}

#[test]
fn it_climbs_a_step_up_to_its_offset_and_no_higher() {
    for (offset, height, climbs) in [
        (0.3, 0.3, true),
        (0.3, 0.32, false),
        (0.6, 0.59, true),
        (0.1, 0.12, false),
        (0.05, 0.05, true),
        (0.05, 0.08, false),
        (0.0, 0.05, false),
    ] {
        for yaw in [0.0, 25.0] {
            let step =
                Block::new([0.0, height / 2.0, -12.5], [40.0, height, 20.0], [0.0, yaw, 0.0]);
            for mut it in among(&[ground(), step], json!({"step_offset": offset})) {
                let feet = it.ticks(2).hold(Buttons::UP).ticks(90).feet();
                let wanted = if climbs { height } else { 0.0 };
                assert!(
                    (feet.y - wanted).abs() < 0.002,
                    "{feet} with {offset} at {height}, {yaw}°"
                );
            }
        }
    }
}

#[test]
fn stairs_do_not_slow_it_or_throw_it_into_the_air() {
    let stair = |step: i32| {
        Block::new(
            [0.0, 0.2 * step as f32 + 0.1, -11.0 - 0.25 * step as f32],
            [4.0, 0.2, 20.0],
            [0.0; 3],
        )
    };
    for mut it in among(&Vec::from_iter((0..10).map(stair).chain([ground()])), json!({})) {
        for (button, end) in [(Buttons::UP, [0.0, 2.0, -5.0]), (Buttons::DOWN, [0.0; 3])] {
            for _ in 0..100 {
                assert!(is_grounded(it.hold(button).ticks(1).character()), "at {}", it.feet());
            }
            assert_near(it.feet(), end, 0.01);
        }
    }
}

#[test]
fn it_obeys_its_slope_limit_on_the_top_of_a_rotated_box() {
    for (limit, degrees, climbs) in [
        (45, 45.0, true),
        (45, 47.0, false),
        (20, 19.0, true),
        (20, 23.0, false),
        (70, 69.0, true),
        (45, 80.0, false),
    ] {
        for mut it in among(&[ground(), ramp(degrees, 30.0)], json!({"slope_limit": limit})) {
            let walked = path(it.hold(Buttons::UP), 100);
            let feet = it.feet();
            if climbs {
                let lift = 0.35 * (1.0 / degrees.to_radians().cos() - 1.0);
                assert_near(feet, [0.0, 4.0 * degrees.to_radians().tan() + lift, -5.0], 0.03);
            } else {
                assert!(feet.y < 0.35, "{feet} on {degrees}° with a limit of {limit}°");
                assert!(walked[80..].iter().all(|&it| it == feet), "it jitters on {degrees}°");
            }
        }
    }
}

#[test]
fn it_rests_on_a_walkable_slope_and_slides_off_a_steeper_one() {
    for (degrees, rests) in [(40.0, true), (55.0, false)] {
        for mut it in among(&[ground(), ramp(degrees, 10.0)], json!({})) {
            it.place(0, Vec3::new(0.0, 6.0, -3.0));
            let feet = it.ticks(120).feet();
            assert_eq!(feet, it.ticks(30).feet());
            assert!(if rests { (feet.z + 3.0).abs() < 0.001 } else { feet.y < 0.01 }, "{feet}");
        }
    }
}

#[test]
fn jumping_does_not_take_it_up_a_steep_slope() {
    for mut it in among(&[ground(), ramp(55.0, 20.0)], json!({})) {
        for _ in 0..100 {
            it.hold(Buttons::UP | Buttons::SQUARE).ticks(2).hold(Buttons::UP).ticks(2);
            assert!(it.feet().y < 1.5, "{}", it.feet());
        }
    }
}

#[test]
fn it_sticks_to_the_ground_running_down() {
    for mut it in among(&[ground(), ramp(44.0, 12.0)], json!({})) {
        it.hold(Buttons::UP).ticks(150).hold(Buttons::DOWN | Buttons::CIRCLE);
        assert!(it.feet().y > 6.0);
        for _ in 0..80 {
            assert!(is_grounded(it.ticks(1).character()), "at {}", it.feet());
        }
        assert!(it.feet().y.abs() < 0.002);
    }
}

#[test]
fn it_jumps_as_high_as_asked_unless_a_ceiling_stops_it() {
    for (roof, apex) in [(5.0, 1.0), (2.3, 0.48)] {
        let ceiling = Block::new([0.0, roof + 0.05, 0.0], [4.0, 0.1, 4.0], [0.0; 3]);
        for mut it in among(&[ground(), ceiling], json!({})) {
            let jump = path(it.ticks(2).hold(Buttons::SQUARE), 60);
            let highest = jump.iter().map(|it| it.y).fold(0.0, f32::max);
            assert!((highest - apex).abs() < 0.01, "{highest}");
            assert!(jump[45..].iter().all(|it| it.y.abs() < 0.001), "holding jumps once");
        }
    }
}

#[test]
fn a_jump_counts_just_after_a_ledge_but_not_long_after() {
    for (late, jumps) in [(3, true), (12, false)] {
        for mut it in among(&[Block::new([0.0, -0.5, 0.0], [2.0, 1.0, 2.0], [0.0; 3])], json!({})) {
            while is_grounded(it.hold(Buttons::UP).ticks(1).character()) {}
            let from = it.ticks(late).feet().y;
            assert_eq!(it.hold(Buttons::SQUARE).ticks(5).feet().y > from, jumps);
        }
    }
}

#[test]
fn it_is_perfectly_still_when_pressed_into_a_corner() {
    for half_angle in [5.0_f32, 20.0, 45.0, 70.0] {
        let wall = |side: f32| {
            let center = Vec3::new(0.1, 1.0, -6.0)
                + Quat::from_rotation_y((side * half_angle).to_radians()) * Vec3::Z * 4.0;
            Block::new(center.into(), [0.1, 2.0, 9.0], [0.0, side * half_angle, 0.0])
        };
        for mut it in among(&[ground(), wall(1.0), wall(-1.0)], json!({})) {
            let feet = it.hold(Buttons::UP | Buttons::CIRCLE).ticks(120).feet();
            assert!(path(&mut it, 60).iter().all(|&it| it == feet), "it jitters at {half_angle}°");
            assert!(it.hold(Buttons::DOWN).ticks(20).feet().z > feet.z + 0.9, "it is stuck");
        }
    }
}

#[test]
fn seams_between_tiles_of_floor_and_wall_do_not_catch_it() {
    let turn = Quat::from_rotation_y(20_f32.to_radians());
    let tile = |center: Vec3, size| Block::new((turn * center).into(), size, [0.0, 20.0, 0.0]);
    let tiles = (-1..14).flat_map(|row| {
        let z = -row as f32;
        let floor = (-1..=1).map(move |x| tile(Vec3::new(x as f32, -0.5, z), [1.0; 3]));
        floor.chain([0.5, 1.5].map(|y| tile(Vec3::new(1.0, y, z), [1.0; 3])))
    });
    for mut it in among(&Vec::from_iter(tiles), json!({})) {
        let walked = path(it.hold(Buttons::UP).ticks(20), 200);
        let stride = turn * Vec3::NEG_Z * 0.05 * 20_f32.to_radians().cos();
        walked.windows(2).for_each(|it| assert_near(it[1] - it[0], stride.into(), 0.0005));
    }
}

#[test]
fn it_lands_on_a_thin_floor_from_any_height() {
    for mut it in among(&[Block::new([0.0; 3], [4.0, 0.002, 4.0], [0.0; 3])], json!({})) {
        it.place(0, Vec3::Y * 400.0);
        assert_near(it.ticks(700).feet(), [0.0; 3], 0.003);
    }
}

#[test]
fn one_that_is_placed_half_in_the_floor_stands_on_it() {
    for depth in [0.1, 0.5, 0.9] {
        for mut it in among(&[ground()], json!({})) {
            it.place(0, Vec3::Y * (0.9 - depth));
            assert_near(it.ticks(10).feet(), [0.0; 3], 0.003);
        }
    }
}

fn platform(position: [f32; 3], size: [f32; 3], velocity: [f32; 3]) -> Value {
    json!({"position": position, "components": {
        "collider": {"size": size}, "rigid_body": {"is_kinematic": true, "velocity": velocity}}})
}

#[test]
fn it_rides_a_platform_in_any_direction() {
    for velocity in [[2.0, 0.0, 1.0], [0.0, 3.0, 0.0], [0.0, -3.0, 0.0], [-4.0, 6.0, 0.0]] {
        let lift = platform([0.0, -0.1, 0.0], [3.0, 0.2, 3.0], velocity);
        let mut it = simulate([player(json!({"player_input": {}})), lift]);
        let offset = it.ticks(30).feet() - it.position(1);
        assert!((offset.y - 0.1).abs() < 0.002, "{offset} at {velocity:?}");
        for _ in 0..120 {
            assert_near(it.ticks(1).feet() - it.position(1), offset.into(), 0.005);
            assert!(is_grounded(it.character()));
        }
    }
}

#[test]
fn a_turntable_carries_and_turns_it() {
    let table = json!({"position": [2, -0.1, 0], "components": {
        "collider": {"size": [8, 0.2, 8]}, "spin": {"degrees_per_second": [0, 90, 0]}}});
    let mut it = simulate([player(json!({"player_input": {}})), table]);
    assert_near(it.ticks(61).feet(), [2.0, 0.0, 2.0], 0.02);
    assert_near(it.forward(0), [-1.0, 0.0, 0.0], 0.02);
}

#[test]
fn a_moving_wall_pushes_it_but_never_through_the_level() {
    let pusher = platform([-2.0, 1.0, 0.0], [1.0, 2.0, 4.0], [2.0, 0.0, 0.0]);
    let wall = block([3.05, 1.0, 0.0], [0.1, 2.0, 8.0]);
    let mut it = simulate([player(json!({"player_input": {}})), pusher, wall, floor()]);
    assert_near(it.ticks(90).feet(), [1.5 + CLEARANCE, 0.0, 0.0], 0.01);
    assert!(path(&mut it, 150).iter().all(|it| it.x < 2.66 && it.y > -0.01), "{}", it.feet());

    let press = platform([0.0, 3.0, 0.0], [4.0, 0.5, 4.0], [0.0, -2.0, 0.0]);
    let mut it = simulate([player(json!({"player_input": {}})), press, floor()]);
    assert!(path(&mut it, 200).iter().all(|it| it.y > -0.01), "{}", it.feet());
}

#[test]
fn spheres_capsules_and_other_characters_stop_it_and_other_layers_do_not() {
    for (components, stop) in [
        (json!({"collider": {"radius": 1}}), -2.0 + CLEARANCE),
        (json!({"collider": {"radius": 0.5, "height": 3}}), -2.5 + CLEARANCE),
        (json!({"character_controller": {}}), -3.0 + 2.0 * CLEARANCE),
        (json!({"collider": {"layer": 3}}), -6.0),
        (json!({"collider": {"collides_with": [1]}}), -6.0),
        (json!({"collider": {"is_trigger": true}}), -6.0),
    ] {
        let walker = json!({"player_motor": {"acceleration": 0}, "character_controller": {"collides_with": [0, 1]}});
        let mut it = simulate([
            player(walker),
            json!({"position": [0, 0.9, -3], "components": components}),
            floor(),
        ]);
        assert_near(it.hold(Buttons::UP).ticks(120).feet(), [0.0, 0.0, stop], 0.01);
    }
}
