//! Collision, characters, players and cameras: on the host for breadth, and on the console by pad.

mod broad_phase;
mod callbacks;
mod camera;
mod character;
mod crowded_faces;
mod interaction;
mod materials;
mod meshes;
mod mistakes;
mod platforms;
mod player;
mod probes;
mod queries;
mod ranges;
mod rigid_body;
mod shapes;
mod triggers;
mod turning;
mod walk;

use emu_tests::course::Block;
use emu_tests::{Project, Simulation, json};
use glam::Vec3;
use serde_json::Value;

/// Its top is at 0.
fn floor() -> Value {
    let mut floor = block([0.0, -0.5, 0.0], [60.0, 1.0, 60.0]);
    floor["name"] = "Floor".into();
    floor
}

fn block(center: [f32; 3], size: [f32; 3]) -> Value {
    Block::new(center, size, [0.0; 3]).object()
}

/// A player that stands at the origin and faces −Z.
fn player(components: Value) -> Value {
    json!({"name": "Player", "position": [0, 0.9, 0], "components": components})
}

fn simulate(objects: impl IntoIterator<Item = Value>) -> Simulation {
    Simulation::new(&Project::with_scene(json!({"objects": Vec::from_iter(objects)})))
}

#[track_caller]
fn assert_near(found: Vec3, wanted: [f32; 3], tolerance: f32) {
    assert!(found.distance(wanted.into()) <= tolerance, "{found} is not {wanted:?}");
}
