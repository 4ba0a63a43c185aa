//! Mesh colliders that are shared and simplified, beside the triangles that they are made from.

use std::f32::consts::{PI, TAU};

use emu_tests::course::{Block, obj};
use emu_tests::simulation::{fixed, metres};
use emu_tests::{Project, Simulation, json};
use fastrand::Rng;
use glam::{Affine3A, EulerRot, Quat, Vec3};
use greybox_console::pad::Buttons;
use greybox_pack::Fixed;
use greybox_physics::collision::cast::Cast;
use greybox_physics::collision::query::Filter;
use parry3d::math::Vector;
use parry3d::query::PointQuery;
use parry3d::shape::Triangle;
use serde_json::Value;

use crate::{floor, player};

type Triangles = Vec<[Vec3; 3]>;

/// A ball of a metre's radius and about 1,500 triangles, with bumps of a centimetre.
fn boulder() -> Triangles {
    let at = |ring: i32, step: i32| {
        let (down, round) = (PI * ring as f32 / 24.0, TAU * (step % 32) as f32 / 32.0);
        let radius = 1.0 + 0.01 * (9.0 * down).sin() * (7.0 * round).sin();
        Vec3::new(down.sin() * round.sin(), down.cos(), down.sin() * round.cos()) * radius
    };
    let cells = (0..24).flat_map(|ring| (0..32).map(move |step| (ring, step)));
    let halves = |(r, s)| {
        [[at(r, s), at(r + 1, s), at(r + 1, s + 1)], [at(r, s), at(r + 1, s + 1), at(r, s + 1)]]
    };
    cells.flat_map(halves).collect()
}

fn cuboid(center: [f32; 3], size: [f32; 3]) -> Triangles {
    Block::new(center, size, [0.0; 3]).triangles()
}

fn using(mut collider: Value, position: [f32; 3], rotation: [f32; 3], scale: [f32; 3]) -> Value {
    collider["mesh"] = "model.obj".into();
    json!({"position": position, "rotation": rotation, "scale": scale, "components": {"collider": collider}})
}

fn project(model: &Triangles, objects: impl IntoIterator<Item = Value>) -> Project {
    Project::with_scene(json!({"objects": Vec::from_iter(objects)})).file("model.obj", obj(model))
}

fn ray(it: &Simulation, from: Vec3, towards: Vec3) -> Option<Vec3> {
    let (direction, length) = fixed(towards - from).split()?;
    let cast = Cast { origin: fixed(from), direction, length, radius: Fixed::ZERO };
    it.game
        .physics
        .colliders
        .cast(&cast, &Filter::SOLIDS, &it.game.scene.objects)
        .map(|hit| metres(hit.point))
}

fn distance(triangles: &Triangles, point: Vec3) -> f32 {
    let vector = |it: Vec3| Vector::from_array(it.to_array());
    let to = |corners: &[Vec3; 3]| {
        let [a, b, c] = corners.map(vector);
        Triangle::new(a, b, c).distance_to_local_point(vector(point), true)
    };
    triangles.iter().filter(|it| it[0].distance(point) < 1.0).map(to).fold(f32::MAX, f32::min)
}

/// The bytes of faces, vertices and hierarchies that `count` boulders take.
fn stored_bytes(collider: Value, count: i32) -> u64 {
    let place = |index: i32| {
        let (x, size) = (3.0 * index as f32, 1.0 - 0.01 * index as f32);
        using(collider.clone(), [x, 0.0, 0.0], [0.0, 13.0 * x, 0.0], [size; 3])
    };
    let report = project(&boulder(), (0..count).map(place)).bake().report();
    let sections = &report["scenes"][0]["sections"];
    let bytes = |name| sections[name]["bytes"].as_u64().unwrap();
    ["collision_faces", "collision_vertices", "collision_nodes"].map(bytes).iter().sum()
}

#[test]
fn a_model_is_stored_once_and_as_finely_as_its_tolerance_asks() {
    let exact = stored_bytes(json!({"tolerance": 0}), 2);
    let [two, forty] = [2, 40].map(|count| stored_bytes(json!({"type": "auto"}), count));
    assert_eq!(two, forty);
    assert!(exact < 32 * boulder().len() as u64 && two < exact * 2 / 3, "{two} and {exact}");
}

#[test]
fn every_instance_is_within_the_tolerance_of_its_model() {
    let places = [
        ([0.0, 0.0, 0.0], [0.0, 0.0, 0.0], [1.0, 1.0, 1.0]),
        ([20.0, 3.0, -7.0], [30.0, 70.0, -15.0], [0.6, 1.4, 1.0]),
        ([-90.0, -5.0, 40.0], [0.0, 90.0, 0.0], [-1.0, 1.0, 1.0]),
        ([7.0, 1.0, 60.0], [0.0, 200.0, 0.0], [0.3, 0.3, 0.3]),
    ];
    for (collider, tolerance) in [
        (json!({"type": "auto"}), 0.1),
        (json!({"type": "mesh", "tolerance": 0.01}), 0.01),
        // The boulder's faces are crowded.
        (json!({"type": "mesh"}), 0.1),
        (json!({"type": "auto", "tolerance": 0}), 0.0),
        (json!({"type": "mesh", "tolerance": 0.15}), 0.15),
    ] {
        let objects = places.map(|(at, turn, scale)| using(collider.clone(), at, turn, scale));
        let (it, mut random) = (Simulation::new(&project(&boulder(), objects)), Rng::with_seed(1));
        for (at, turn, scale) in places {
            let ([x, y, z], at) = (turn.map(f32::to_radians), Vec3::from(at));
            let turn = Quat::from_euler(EulerRot::YXZ, y, x, z);
            let transform = Affine3A::from_scale_rotation_translation(scale.into(), turn, at);
            let place = |corners: &[Vec3; 3]| corners.map(|it| transform.transform_point3(it));
            let model = boulder().iter().map(place).collect();
            for _ in 0..100 {
                let from = at + 3.0 * Vec3::from([(); 3].map(|()| random.f32() - 0.5)).normalize();
                let hit = ray(&it, from, at).unwrap_or_else(|| panic!("a hole, from {from}"));
                let apart = distance(&model, hit);
                assert!(apart <= tolerance + 0.003, "{collider} is {apart} m off at {hit}");
            }
        }
    }
}

/// A wall of uneven bricks with a doorway of 0.9 by 2 m, then six stairs of 0.2 m and a landing.
fn gatehouse() -> Triangles {
    let (mut parts, mut random) = (Vec::new(), Rng::with_seed(2));
    for (row, column) in (0..10).flat_map(|row| (-4..=4).map(move |column| (row, column))) {
        if row >= 8 || i32::abs(column) > 1 {
            let center = [0.3 * column as f32, 0.125 + 0.25 * row as f32, -2.0];
            parts.extend(cuboid(center, [0.3, 0.25, 0.4 + 0.04 * random.f32()]));
        }
    }
    for step in 1..=6 {
        let (height, depth) = (0.2 * step as f32, if step == 6 { 6.0 } else { 0.3 });
        let center = [0.0, height / 2.0, -3.0 - 0.3 * step as f32 - depth / 2.0];
        parts.extend(cuboid(center, [1.2, height, depth]));
    }
    parts
}

#[test]
fn a_simplified_doorway_lets_a_player_through_and_stairs_keep_their_heights() {
    let houses = [(0.0, 0.0), (15.0, 40.0)]
        .map(|(x, yaw)| using(json!({"type": "auto"}), [x, 0.0, 0.0], [0.0, yaw, 0.0], [1.0; 3]));
    let objects = [player(json!({"player_input": {}})), floor()].into_iter().chain(houses);
    let project = project(&gatehouse(), objects);
    let mut it = Simulation::new(&project);
    for step in 1..=6 {
        let above = Vec3::new(0.0, 1.9, -3.15 - 0.3 * step as f32);
        let tread = ray(&it, above, above.with_y(-1.0)).unwrap().y;
        assert!((tread - 0.2 * step as f32).abs() < 0.005, "stair {step} is at {tread}");
    }
    let feet = it.hold(Buttons::UP).ticks(150).feet();
    assert!(feet.z < -5.0 && (feet.y - 1.2).abs() < 0.005, "{feet}");

    it.place(0, Vec3::new(0.9, 0.9, 0.0));
    let feet = it.ticks(150).feet();
    assert!((-1.5..-1.3).contains(&feet.z), "the wall beside the door stops it, not at {feet}");
}

#[test]
fn only_a_closed_model_that_is_seen_from_outside_becomes_a_solid_box() {
    let closed = cuboid([0.0; 3], [1.0; 3]);
    let inward = closed.iter().map(|&[a, b, c]| [a, c, b]).collect();
    let bottomless: Triangles =
        closed.iter().copied().filter(|it| it.iter().any(|corner| corner.y > 0.0)).collect();
    for (model, kind, roll, is_solid) in [
        (&closed, "auto", 0.0, true),
        (&bottomless, "auto", 0.0, true),
        (&bottomless, "auto", 180.0, false),
        (&inward, "auto", 0.0, false),
        (&closed, "mesh", 0.0, false),
    ] {
        let object = using(json!({"type": kind}), [0.0; 3], [0.0, 0.0, roll], [1.0; 3]);
        let it = Simulation::new(&project(model, [object]));
        let side = ray(&it, Vec3::X * 2.0, Vec3::ZERO).unwrap();
        assert!(side.distance(Vec3::X / 2.0) < 0.002, "{side}");
        // A ray ignores a solid that it starts in.
        assert_eq!(ray(&it, Vec3::ZERO, Vec3::X).is_none(), is_solid, "{kind} at {roll}°");
    }
}

#[test]
fn the_console_walks_among_shared_meshes_as_the_host_does() {
    let script = "function LateUpdate(self)
        if Time.Tick() == 150 then print('at', self.position.y * 256, self.position.z * 256) end end";
    let walker = player(json!({"player_input": {}, "lua_behaviour": {"script": "log.lua"}}));
    let houses = [(0.0, 1.0), (15.0, 1.5)]
        .map(|(x, size)| using(json!({"type": "auto"}), [x, 0.0, 0.0], [0.0; 3], [size; 3]));
    let objects = [walker, floor()].into_iter().chain(houses);
    let project = project(&gatehouse(), objects).file("log.lua", script);
    let mut game = project.bake();
    game.options.input = emu_tests::course::input_script(&[Buttons::UP; 160]);
    let mut run = game.boot_exe();
    run.until_logged("at");
    let log = run.log();
    let found = Vec::from_iter(log.trim().split('\t').skip(1).map(|it| it.parse::<f32>().unwrap()));
    let host = Simulation::new(&project).hold(Buttons::UP).ticks(151).position(0);
    assert!(host.y > 2.0, "{host}");
    assert!((found[0] / 256.0 - host.y).abs() + (found[1] / 256.0 - host.z).abs() < 0.001, "{log}");
}

#[test]
fn a_prop_of_crowded_faces_is_simplified_further_unless_its_tolerance_is_given() {
    let mut chest = cuboid([0.0, 0.5, 0.0], [1.4, 1.0, 1.0]);
    for stud in 0..120 {
        let (x, y) = ((stud % 12) as f32 * 0.11 - 0.6, (stud / 12) as f32 * 0.09 + 0.1);
        chest.extend(cuboid([x, y, 0.52], [0.04, 0.04, 0.04]));
    }
    let faces = |collider: Value| {
        let report =
            project(&chest, [using(collider, [0.0; 3], [0.0; 3], [1.0; 3])]).bake().report();
        report["scenes"][0]["sections"]["collision_faces"]["bytes"].as_u64().unwrap() / 8
    };
    assert!(faces(json!({"type": "mesh"})) <= 32);
    assert!(faces(json!({"type": "mesh", "tolerance": 0.01})) > 400);
}
