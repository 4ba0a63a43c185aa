//! Seeded random walks through a closed level.

use emu_tests::course::{self, Block, CEILING, HALF_WIDTH, input_script, random_walk};
use emu_tests::{Project, Simulation, json, scaled};
use glam::Vec3;
use greybox_pack::ObjectId;
use greybox_physics::records::collider::CharacterFlags;

const RADIUS: f32 = 0.35;
/// How far the capsule may be in a wall, in metres.
const TOLERANCE: f32 = 0.005;

/// Checks every tick in floating point, and that the walk has been all over the level.
fn stays_in_and_clear(as_mesh: bool, speed: f32, seed: u64, ticks: usize) {
    let motor =
        json!({"run_speed": speed, "acceleration": 0, "jump_height": 1.5, "respawn": false});
    let mut it = Simulation::new(&course::project(as_mesh, json!({"player_motor": motor})));
    let (blocks, mut before) = (course::blocks(), it.feet());
    let (mut visited, mut highest) = (std::collections::HashSet::new(), 0.0_f32);
    for (tick, buttons) in random_walk(seed, ticks).into_iter().enumerate() {
        let feet = it.hold(buttons).ticks(1).feet();
        let context =
            || format!("tick {tick} of walk {seed} at {speed} m/s, from {before} to {feet}");
        let is_inside = feet.x.abs().max(feet.z.abs()) < HALF_WIDTH && feet.y < CEILING;
        assert!(
            is_inside && feet.y > if as_mesh { 0.0 } else { -TOLERANCE },
            "outside in {}",
            context()
        );
        for block in blocks.iter().filter(|it| it.distance(feet + Vec3::Y * 0.9) < 2.0) {
            let axis = (0..=11).map(|step| feet + Vec3::Y * (RADIUS + 0.1 * step as f32));
            let depth = RADIUS - axis.map(|point| block.distance(point)).fold(f32::MAX, f32::min);
            assert!(depth <= TOLERANCE, "{depth} m into {block:?} in {}", context());
            // A faster one goes round corners within a tick.
            let halfway = before.midpoint(feet) + Vec3::Y * 0.9;
            assert!(
                speed > 20.0 || block.distance(halfway) > 0.1,
                "through {block:?} in {}",
                context()
            );
        }
        visited.insert([feet.x, feet.z].map(|it| (it / 3.0).floor() as i32));
        (before, highest) = (feet, highest.max(feet.y));
    }
    // The heights only show how much was tried. A short walk gets above the stairs, which reach
    // 2 m, but may never happen on a way higher.
    let least_height = if ticks < 100_000 { 2.0 } else { 2.5 };
    assert!(
        visited.len() >= 56 && highest > least_height,
        "it saw {} of 64 squares, up to {highest} m",
        visited.len()
    );
}

#[test]
fn a_long_walk_on_a_mesh_never_leaves_it_or_enters_a_wall() {
    for seed in 0..scaled(1, 4) {
        stays_in_and_clear(true, 6.0, seed, 100_000);
    }
}

#[test]
fn a_long_walk_among_boxes_never_leaves_them_or_enters_one() {
    for seed in 10..scaled(11, 14) {
        stays_in_and_clear(false, 6.0, seed, 100_000);
    }
}

#[test]
fn nor_does_a_walk_at_the_highest_speed_that_a_motor_allows() {
    for (as_mesh, speed) in [(true, 20.0), (false, 20.0), (true, 100.0), (false, 100.0)] {
        stays_in_and_clear(as_mesh, speed, 20, scaled(10_000, 100_000));
    }
}

#[test]
fn a_walk_gives_identical_positions_on_host_and_console() {
    // Scaled so that Lua's numbers, which are coarser, hold every bit.
    let script = "function LateUpdate(self) local p = self.position * 256 print(p.x, p.y, p.z) end";
    let components =
        json!({"player_motor": {"run_speed": 12}, "lua_behaviour": {"script": "log.lua"}});
    let project = course::project(true, components).file("log.lua", script);
    let walk = random_walk(7, scaled(400, 1500));
    let mut game = project.bake();
    game.options.input = input_script(&walk);
    let mut run = game.boot_exe();
    run.frames(walk.len() as u32 + 5);

    let (mut host, log) = (Simulation::new(&project), run.log());
    assert!(log.lines().count() >= walk.len());
    for (tick, (&buttons, line)) in walk.iter().zip(log.lines()).enumerate() {
        let bits = line.split('\t').map(|it| (it.parse::<f64>().unwrap() * 256.0).round() as i32);
        let wanted =
            host.hold(buttons).ticks(1).game.scene.objects.world_position(ObjectId(0)).to_bits();
        assert_eq!(Vec::from_iter(bits), wanted, "in tick {tick}");
    }
    assert!(host.feet().length() > 2.0);
}

#[test]
fn a_move_over_open_ground_ends_where_a_stride_would() {
    let blocks = course::blocks().iter().flat_map(Block::triangles).collect::<Vec<_>>();
    let walker = json!({"player_motor": {"respawn": false}});
    let boxes = course::project(false, walker.clone());
    let mesh = course::project(true, walker).file("course.obj", course::obj(&blocks));
    for project in [boxes, mesh] {
        let [mut usual, mut striding] = [(); 2].map(|()| Simulation::new(&project));
        let mut in_the_open = 0;
        for (tick, buttons) in random_walk(3, 20_000).into_iter().enumerate() {
            in_the_open += u32::from(usual.character().flags.contains(CharacterFlags::IN_THE_OPEN));
            striding.game.physics.characters[0].flags.remove(CharacterFlags::IN_THE_OPEN);
            let feet = [&mut usual, &mut striding].map(|it| it.hold(buttons).ticks(1).feet());
            assert_eq!(feet[0], feet[1], "in tick {tick}");
        }
        assert!(in_the_open > 1000, "{in_the_open}");
    }
}

#[test]
fn a_list_of_the_pieces_that_are_near_changes_nothing() {
    // Only the first sixteen characters and bodies get such a list.
    let idle = |index| json!({"position": [index, 40, 0], "components": {"character_controller": {"enabled": false}}});
    let walker =
        json!({"position": [0, 1.3, 0], "components": {"player_motor": {"respawn": false}}});
    let level = json!({"components": {"collider": {"mesh": "course.obj"}}});
    let mut both = [0, 16].map(|count| {
        let objects = Vec::from_iter((0..count).map(idle).chain([walker.clone(), level.clone()]));
        let project = Project::with_scene(json!({"objects": objects}));
        (Simulation::new(&project.file("course.obj", course::obj(&course::triangles()))), count)
    });
    for (tick, buttons) in random_walk(5, 5000).into_iter().enumerate() {
        let [listed, searched] =
            both.each_mut().map(|(it, index)| it.hold(buttons).ticks(1).position(*index));
        assert_eq!(listed, searched, "in tick {tick}");
    }
}
