//! Bodies that fall, bounce, slide and sleep.

use emu_tests::course::{self, Block, HALF_WIDTH};
use emu_tests::scripted::{checked, pass};
use emu_tests::simulation::{fixed, metres};
use emu_tests::{Project, Simulation, json, scaled};
use glam::Vec3;
use greybox_console::pad::Buttons;
use greybox_pack::ObjectId;
use greybox_physics::records::collider::ColliderFlags;
use greybox_physics::rigid_body::add_impulse;
use serde_json::Value;

use crate::{assert_near, block, floor, player, simulate};

/// Each is a metre high.
fn shapes() -> [Value; 3] {
    [json!({}), json!({"radius": 0.5}), json!({"radius": 0.3, "height": 1})]
}

fn body(position: [f32; 3], collider: &Value, body: Value) -> Value {
    json!({"position": position, "components": {"collider": collider, "rigid_body": body}})
}

fn is_asleep(it: &Simulation, index: usize) -> bool {
    it.game
        .physics
        .colliders
        .flags(it.game.physics.bodies[index].collider)
        .contains(ColliderFlags::ASLEEP)
}

fn kick(it: &mut Simulation, index: usize, impulse: Vec3) {
    add_impulse(&mut it.game.physics.bodies[index], &mut it.game.physics.colliders, fixed(impulse));
}

#[test]
fn it_falls_bounces_by_its_share_and_goes_to_sleep() {
    for shape in shapes() {
        let mut it = simulate([body([0.0, 5.5, 0.0], &shape, json!({"bounce": 0.5})), floor()]);
        assert_near(it.ticks(30).position(0), [0.0, 5.5 - 9.81 / 8.0, 0.0], 0.05);
        it.ticks(35);
        let apex = (0..60).map(|_| it.ticks(1).position(0).y).fold(0.0, f32::max);
        assert!((apex - 1.75).abs() < 0.1, "{apex}");
        assert_near(it.ticks(240).position(0), [0.0, 0.5, 0.0], 0.002);
        assert!(is_asleep(&it, 0));
        kick(&mut it, 0, Vec3::Y * 3.0);
        assert!(it.ticks(5).position(0).y > 0.6);
    }
}

#[test]
fn friction_stops_it_where_the_formula_says() {
    for shape in shapes() {
        let slider = body([0.0, 0.5, 0.0], &shape, json!({"mass": 4, "friction": 0.4}));
        let mut it = simulate([slider, floor()]);
        kick(&mut it, 0, Vec3::X * 20.0);
        assert_near(it.ticks(150).position(0), [25.0 / (2.0 * 0.4 * 9.81), 0.5, 0.0], 0.06);
    }
}

#[test]
fn it_rests_on_a_slope_that_its_friction_holds() {
    for (friction, rests) in [(0.45, true), (0.3, false)] {
        let slope = Block::new([0.0, -0.5, 0.0], [40.0, 1.0, 40.0], [0.0, 0.0, 20.0]).object();
        let mut it =
            simulate([body([0.0, 0.6, 0.0], &shapes()[1], json!({"friction": friction})), slope]);
        assert_eq!(is_asleep(it.ticks(150), 0), rests);
        assert_eq!(it.position(0).x > -0.1, rests);
    }
}

#[test]
fn a_collision_passes_momentum_on() {
    let ball = |x, mass, speed| {
        let settings =
            json!({"mass": mass, "bounce": 1, "use_gravity": false, "velocity": [speed, 0, 0]});
        body([x, 0.0, 0.0], &shapes()[1], settings)
    };
    let mut it = simulate([ball(0.0, 1, 4), ball(4.0, 3, 0)]);
    it.ticks(90);
    assert_near(metres(it.game.physics.bodies[0].velocity), [-2.0, 0.0, 0.0], 0.02);
    assert_near(metres(it.game.physics.bodies[1].velocity), [2.0, 0.0, 0.0], 0.02);
}

#[test]
fn a_stack_sleeps_and_falls_when_its_shelf_goes() {
    let crates =
        (0..4).map(|level| body([0.0, 3.6 + 1.1 * level as f32, 0.0], &shapes()[0], json!({})));
    let mut it = simulate(crates.chain([block([0.0, 2.5, 0.0], [2.0, 1.0, 2.0]), floor()]));
    for base in [3.5, 0.5] {
        it.ticks(300);
        for level in 0..4 {
            assert_near(it.position(level), [0.0, base + f32::from(level), 0.0], 0.01);
            assert!(is_asleep(&it, level.into()), "crate {level} on {base}");
        }
        it.game.scene.objects.set_enabled(ObjectId(4), false);
    }
}

#[test]
fn a_platform_carries_it() {
    for velocity in [[1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, -1.0, 0.0]] {
        let lift = body(
            [0.0, -0.1, 0.0],
            &json!({"size": [4, 0.2, 4]}),
            json!({"is_kinematic": true, "velocity": velocity}),
        );
        let mut it = simulate([body([0.0, 0.5, 0.0], &shapes()[0], json!({"bounce": 0})), lift]);
        let offset = it.ticks(60).position(0) - it.position(1);
        assert!((offset.y - 0.6).abs() < 0.005, "{offset} at {velocity:?}");
        assert_near(it.ticks(120).position(0) - it.position(1), offset.into(), 0.02);
    }
}

#[test]
fn a_character_pushes_a_light_body_farther_than_a_heavy_one() {
    let [light, heavy, fixed] = [(2, 50), (200, 50), (2, 0)].map(|(mass, strength)| {
        let walker = player(
            json!({"player_input": {}, "character_controller": {"push_strength": strength}}),
        );
        let mut it = simulate([
            walker,
            body([0.0, 0.5, -1.5], &shapes()[0], json!({"mass": mass})),
            floor(),
        ]);
        -1.5 - it.hold(Buttons::UP).ticks(120).position(1).z
    });
    assert!(light > 4.0 && (0.3..1.5).contains(&heavy) && fixed < 0.01, "{light} {heavy} {fixed}");
}

#[test]
fn bodies_that_are_thrown_hard_stay_in_a_closed_mesh() {
    let small = [
        json!({"size": [0.3, 0.3, 0.3]}),
        json!({"radius": 0.1}),
        json!({"radius": 0.1, "height": 0.5}),
    ];
    let bodies =
        (0..6).map(|it| body([it as f32 - 3.0, 3.0, 0.0], &small[it % 3], json!({"bounce": 0.7})));
    let objects: Vec<_> =
        bodies.chain([json!({"components": {"collider": {"mesh": "course.obj"}}})]).collect();
    let project = Project::with_scene(json!({"objects": objects}));
    let mut it = Simulation::new(&project.file("course.obj", course::obj(&course::triangles())));
    for round in 0..scaled(20, 3000) {
        for index in 0..6 {
            let angle = (round * 6 + index) as f32;
            let speed = [8.0, 30.0, 150.0][round % 3];
            kick(&mut it, index, Vec3::new(angle.sin(), (1.7 * angle).sin(), angle.cos()) * speed);
        }
        for _ in 0..40 {
            it.ticks(1);
            for at in (0..6).map(|index| it.position(index)) {
                let is_inside = at.x.abs().max(at.z.abs()) < HALF_WIDTH
                    && (0.0..course::CEILING).contains(&at.y);
                assert!(is_inside, "{at} in round {round}");
            }
        }
    }
}

#[test]
fn a_bounce_has_the_same_friction_whenever_in_a_step_it_comes() {
    for (bounce, friction, speed) in [(0.6, 0.4, 4.0), (0.3, 0.15, 5.0), (0.0, 0.5, 6.0)] {
        let ball = |index: u16| {
            let position = [0.0, 3.0 + 0.017 * f32::from(index), 2.0 * f32::from(index)];
            let settings =
                json!({"velocity": [speed, 0, 0], "bounce": bounce, "friction": friction});
            body(position, &shapes()[usize::from(index % 3)], settings)
        };
        let mut it = simulate((0..9).map(ball).chain([floor()]));
        it.ticks(420);
        for index in 0..9 {
            let wanted = range_of_throw(2.5 + 0.017 * f32::from(index), speed, bounce, friction);
            let found = it.position(index).x;
            assert!((found - wanted).abs() < 0.08, "ball {index} stops at {found}, not {wanted}");
        }
    }
}

/// Where a level throw comes to rest, by Coulomb's law in continuous time.
fn range_of_throw(height: f32, mut speed: f32, bounce: f32, friction: f32) -> f32 {
    let mut falling = (2.0 * 9.81 * height).sqrt();
    let mut range = speed * falling / 9.81;
    while falling > 0.0 {
        let rising = if falling > 0.7 { falling * bounce } else { 0.0 };
        speed = (speed - friction * (falling + rising)).max(0.0);
        range += speed * 2.0 * rising / 9.81;
        falling = rising;
    }
    range + speed * speed / (2.0 * friction * 9.81)
}

#[test]
fn the_height_of_a_bounce_follows_the_height_of_the_fall() {
    for height in (0..8).map(|it| 2.0 + 0.013 * it as f32) {
        let ball = body([0.0, height + 0.5, 0.0], &shapes()[1], json!({"bounce": 1}));
        let mut it = simulate([ball, floor()]);
        it.ticks(600);
        let apex = (0..90).map(|_| it.ticks(1).position(0).y - 0.5).fold(0.0, f32::max);
        assert!((apex - height).abs() < 0.02, "{apex} after a fall from {height}");
    }
}

#[test]
fn a_fast_wall_shoves_it_and_a_fast_lift_raises_it() {
    let load = json!({"name": "Crate", "position": [0, 0.5, 0], "components": {"rigid_body": {}}});
    for (position, velocity, axis) in
        [([-1.5, 0.5, 0.0], [4, 0, 0], "x"), ([0.0, -0.49, 0.0], [0, 4, 0], "y")]
    {
        let ram = json!({"name": "Ram", "position": position,
            "components": {"rigid_body": {"is_kinematic": true, "velocity": velocity}}});
        let lua = format!(
            "ticks(10) for _ = 1, 40 do ticks(1)
                assert(find('Crate').position.{axis} - find('Ram').position.{axis} > 0.98)
            end"
        );
        let project = checked(json!({"objects": [floor(), load, ram]}), &lua);
        pass(&project, "");
    }
}

#[test]
fn a_fast_ball_keeps_its_course_over_the_seams_of_a_floor() {
    let tiles = (0..40).map(|x| block([x as f32, -0.5, 0.0], [1.0, 1.0, 3.0]));
    let ball = |radius: f32, gap: f32| {
        json!({"name": "Ball", "position": [0, radius + gap, 0],
        "components": {"collider": {"radius": radius},
            "rigid_body": {"velocity": [30, 0, 0], "friction": 0, "use_gravity": gap == 0.0}}})
    };
    for (radius, gap) in [(0.05, 0.0), (0.6, 0.0), (0.05, 0.1), (0.05, 0.26), (0.6, 0.26)] {
        let objects = Vec::from_iter(tiles.clone().chain([ball(radius, gap)]));
        let lua = format!(
            "ticks(55) local ball = find('Ball')
            near(RigidBody.GetVelocity(ball).x, 30, 0.05) near(ball.position.y, {radius} + {gap}, 0.01)"
        );
        pass(&checked(json!({"objects": objects}), &lua), "");
    }
}
