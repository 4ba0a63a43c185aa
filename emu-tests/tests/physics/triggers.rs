//! What triggers hear of the level, of fast things, and in crowds.

use emu_tests::course::{Block, obj};
use emu_tests::scripted::{Scripted, checked, flat, pass, running};
use emu_tests::{Limit, Project, Simulation, json};
use serde_json::Value;

use crate::floor;

const EAR: &str = "function OnTriggerEnter(self, other) print('enter', self.name, other.name) end
    function OnTriggerExit(self, other) print('exit', self.name, other.name) end
    function OnCollisionEnter(self, other) print('hit', self.name, other.name) end";

fn named(name: &str, position: [f32; 3], collider: Value) -> Value {
    json!({"name": name, "position": position, "components": {"collider": collider}})
}

/// A floor of 100 tiles, whose top is at 0.
fn tiles() -> impl Iterator<Item = Value> {
    let center = |index: i32| [(index % 10 - 5) as f32, -0.5, (index / 10 - 5) as f32];
    (0..100).map(move |index| named("Tile", center(index), json!({})))
}

/// What the scripts have printed after a second. `lua` is the script `mover`, which listens too.
fn heard(objects: impl IntoIterator<Item = Value>, lua: &str) -> String {
    let project = Project::with_scene(json!({"objects": Vec::from_iter(objects)}))
        .script("ear", EAR)
        .script("mover", &format!("{EAR} {lua}"))
        .file("wall.obj", obj(&Block::new([0.0; 3], [0.02, 4.0, 4.0], [0.0; 3]).triangles()));
    flat(&Simulation::new(&project).ticks(60).log())
}

fn moving(velocity: &str) -> String {
    format!("function Update(self, dt) self.position = self.position + {velocity} * dt end")
}

#[test]
fn a_trigger_hears_of_the_floor_and_walls_that_it_stands_in_only_if_it_asks() {
    for (asks, wanted) in [
        (json!(null), "enter Hall Crate; enter Hall Mist"),
        (json!(true), "enter Hall Crate; enter Hall Floor; enter Hall Wall; enter Hall Mist"),
    ] {
        let hall = json!({"size": [6, 3, 6], "is_trigger": true, "meets_static": asks});
        let objects = json!([
            running("ear", named("Hall", [0.0, 1.0, 0.0], hall)),
            floor(),
            named("Wall", [3.0, 1.0, 0.0], json!({"size": [1, 2, 6]})),
            named("Mist", [-1.0, 1.0, 0.0], json!({"is_trigger": true})),
            {"name": "Crate", "position": [1, 0.5, 0], "components": {"rigid_body": {}}},
        ]);
        let project = checked(json!({"objects": objects}), "ticks(5)").script("ear", EAR);
        assert_eq!(pass(&project, ""), wanted);
    }
}

#[test]
fn nor_does_one_that_bobs_spins_glides_or_is_carried_over_the_floor() {
    let orb =
        |height| named("Orb", [0.0, height, 0.0], json!({"size": [1, 1, 1], "is_trigger": true}));
    let bob = "function Update(self) self.position = V(0, 0.6 + math.sin(Time.Tick() / 4) / 3, 0)
        self.rotation = V(0, Time.Tick() * 5, 0) end";
    let moved = "function Update(self) if Time.Tick() == 9 then self.position = V(3, 0, 1) end end";
    let dropped = "function Update(self) if Time.Tick() > 5 then
        self.position = V(3, 0.6 + math.sin(Time.Tick() / 4) / 3, 1) end end";
    for (height, lua) in [(0.6, bob), (0.3, &moving("V(3, 0, 1)")), (5.0, moved), (5.0, dropped)] {
        assert_eq!(heard(tiles().chain([running("mover", orb(height))]), lua), "", "{lua}");
    }
    let walker = json!({"position": [0, 2, 0], "components": {"character_controller": {}},
        "children": [running("ear", orb(-0.6))]});
    assert_eq!(heard(tiles().chain([walker]), ""), "");
}

#[test]
fn a_trigger_that_drops_from_just_above_the_floor_hears_of_it_as_it_touches() {
    let shapes = [json!({"size": [3, 2, 3]}), json!({"radius": 1}), json!({"size": [5, 0.2, 5]})];
    // How far it has dropped after `t` seconds: steadily, falling, easing out and stopping short.
    let drops = [
        "3 * t",
        "40 * t",
        "9 * t * t",
        "2 - 2 * 0.02 ^ t",
        "math.min(4 * t, gap + 0.01)",
        "math.min(5 * t * t, gap + 0.01)",
    ];
    for (mut shape, half) in shapes.into_iter().zip([1.0, 1.0, 0.1]) {
        shape["is_trigger"] = true.into();
        for (gap, drop) in [0.03, 0.4, 1.3].iter().flat_map(|gap| drops.map(|it| (gap, it))) {
            let lua = format!(
                "local gap, t, since = {gap}, 0, 0
                function FixedUpdate(self, dt)
                    t = t + dt
                    if {drop} > gap + 0.002 then since = since + 1 end
                    self.position = V(0, {half} + gap - ({drop}), 0)
                end
                function OnTriggerEnter(self, other) print(other.name, since <= 2) end"
            );
            let trap = running("trap", named("Trap", [0.0, half + gap, 0.0], shape.clone()));
            let frame = named("Frame", [1.4, 2.0, 0.0], json!({"size": [0.2, 9, 9]}));
            let project = Project::with_scene(json!({"objects": [trap, floor(), frame]}));
            let project = project.script("trap", &format!("local V = Vector3 {lua}"));
            let log = flat(&Simulation::new(&project).ticks(60).log());
            assert_eq!(log, "Floor true", "{shape} from {gap} by {drop}");
        }
    }
}

#[test]
fn a_pickup_that_stands_in_the_floor_is_quiet_however_it_bobs() {
    for shape in [json!({"radius": 0.5}), json!({"size": [1, 1, 1]})] {
        for wave in ["-math.sin(t)", "math.sin(t)", "math.abs(t % 4 - 2) - 2"] {
            let mut orb = named("Orb", [0.3, 0.45, 0.2], shape.clone());
            orb["components"]["collider"]["is_trigger"] = true.into();
            let lua = format!(
                "function Update(self) local t = Time.Tick() / 5
                self.position = V(0.3, 0.45 + ({wave}) * 0.3, 0.2) end"
            );
            assert_eq!(heard(tiles().chain([running("mover", orb)]), &lua), "", "{shape} {wave}");
        }
    }
}

#[test]
fn a_crusher_hears_of_the_floor_at_every_stroke() {
    let crusher = named("Crusher", [0.0, 1.5, 0.0], json!({"size": [2, 2, 2], "is_trigger": true}));
    let lua = "function Update(self)
        self.position = V(0, 0.5 + math.abs(Time.Tick() % 20 - 10) / 10, 0) end";
    let log = heard([floor(), running("mover", crusher)], lua);
    assert_eq!(log.matches("enter Crusher Floor").count(), 3, "{log}");
}

#[test]
fn a_trigger_that_flies_into_a_wall_hears_of_it_unless_it_asks_not_to() {
    let walls = [json!({"size": [0.02, 4, 4]}), json!({"mesh": "wall.obj"})];
    for (wall, speed) in walls.iter().flat_map(|wall| [4, 37, 150].map(|speed| (wall, speed))) {
        for (asks, wanted) in [(json!(null), "enter Shot Wall; exit Shot Wall"), (json!(false), "")]
        {
            let shot = json!({"radius": 0.1, "is_trigger": true, "meets_static": asks});
            let shot = named("Shot", [0.0, 1.0, 0.0], shot);
            let mut thrown = running("ear", shot.clone());
            thrown["components"]["rigid_body"] =
                json!({"velocity": [speed, 0, 0], "use_gravity": false});
            for shot in [running("mover", shot), thrown] {
                let objects = [shot, named("Wall", [3.0, 1.0, 0.0], wall.clone())];
                let lua = moving(&format!("V({speed}, 0, 0)"));
                assert_eq!(heard(objects, &lua), wanted, "{wall} at {speed} m/s");
            }
        }
    }
}

/// Twelve thin gates, at uneven distances along X.
fn gates() -> impl Iterator<Item = Value> {
    let gate = json!({"size": [0.04, 3, 3], "is_trigger": true});
    (0..12).map(move |index| named("Gate", [1.0 + 1.37 * index as f32, 1.0, 0.0], gate.clone()))
}

#[test]
fn whatever_passes_through_a_trigger_enters_and_leaves_it_once_at_any_speed() {
    for speed in [25, 70, 190] {
        let velocity = format!("V({speed}, 0, 0)");
        let dash = format!(
            "function Update(self, dt) CharacterController.Move(self, {velocity} * dt) end"
        );
        let body = json!({"velocity": [speed, 0, 0], "use_gravity": false});
        let kinematic = json!({"velocity": [speed, 0, 0], "is_kinematic": true});
        for (components, lua) in [
            (json!({"collider": {"radius": 0.05}, "rigid_body": body}), String::new()),
            (json!({"collider": {"size": [0.1, 0.1, 0.1]}, "rigid_body": body}), String::new()),
            (
                json!({"collider": {"radius": 0.05, "height": 1}, "rigid_body": kinematic}),
                String::new(),
            ),
            (json!({"collider": {"radius": 0.05}}), moving(&velocity)),
            (json!({"character_controller": {"use_gravity": false}}), dash),
        ] {
            let shot = json!({"name": "Shot", "position": [0, 1, 0], "components": components});
            let beside =
                named("Beside", [5.0, 1.0, 1.0], json!({"radius": 0.5, "is_trigger": true}));
            let log = heard(gates().chain([running("mover", shot), beside]), &lua);
            let counts =
                ["enter Shot Gate", "exit Shot Gate", "Beside"].map(|it| log.matches(it).count());
            assert_eq!(counts, [12, 12, 0], "{components} at {speed} m/s");
        }
    }
}

#[test]
fn two_fast_things_meet_as_they_cross_and_a_teleport_meets_nothing_on_the_way() {
    let shot = |name, x: f32, speed: i32| {
        let mut shot = named(name, [x, 0.0, 0.0], json!({"radius": 0.05, "is_trigger": true}));
        shot["components"]["rigid_body"] = json!({"velocity": [speed, 0, 0], "use_gravity": false});
        shot
    };
    for apart in [4.1, 4.6, 5.3] {
        let objects = [running("ear", shot("A", 0.0, 80)), shot("B", apart, -50)];
        assert_eq!(heard(objects, ""), "enter A B; exit A B");
    }
    let hop = "function Update(self)
        if Time.Tick() % 5 == 0 then self.position = self.position + V(1.37, 0, 0) end end";
    let hopper = running("mover", named("Hopper", [0.3, 1.0, 0.0], json!({"radius": 0.1})));
    assert_eq!(heard(gates().chain([hopper]), hop), "");
}

#[test]
fn a_body_that_a_wall_stops_just_behind_a_trigger_still_leaves_it() {
    let mut ball = running("ear", named("Ball", [0.0, 1.0, 0.0], json!({"radius": 0.1})));
    ball["components"]["rigid_body"] =
        json!({"velocity": [120, 0, 0], "use_gravity": false, "bounce": 0});
    let objects = gates().take(1).chain([ball, named("Wall", [2.0, 1.0, 0.0], json!({}))]);
    let project =
        checked(json!({"objects": Vec::from_iter(objects)}), "ticks(5)").script("ear", EAR);
    assert_eq!(pass(&project, ""), "enter Ball Gate; hit Ball Wall; exit Ball Gate");
}

#[test]
fn there_is_room_for_every_contact_of_a_crowded_scene() {
    let hall = json!({"size": [12, 2, 12], "is_trigger": true, "meets_static": true});
    let halls = (0..20).map(|_| running("ear", named("Hall", [0.0; 3], hall.clone())));
    let log = heard(tiles().chain(halls), "");
    assert_eq!(log.matches("enter").count(), 20 * 100 + 20 * 19);
}

#[test]
fn a_contact_that_finds_no_room_is_counted() {
    let posts = [0.9, -0.9].map(|x| named("Post", [x, 0.0, 0.0], json!({})));
    let objects = json!([running("ear", named("Ear", [0.0; 3], json!({}))), posts[0], posts[1]]);
    for (most, is_short) in [(json!(1), true), (json!(null), false)] {
        let scene = json!({"physics": {"max_contacts": most}, "objects": objects});
        let mut run = Project::with_scene(scene).script("ear", EAR).bake().boot_exe();
        assert_eq!(run.frames(5).overflows(Limit::Contacts) > 0, is_short);
    }
}
