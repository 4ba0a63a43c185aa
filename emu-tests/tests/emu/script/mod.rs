//! Scripts in scenes: the lifecycle, the object model, the API and failures.

mod api;
mod failures;
mod lifecycle;
mod numbers;
mod objects;
mod prefab;
mod shortcuts;

use emu_tests::scripted::{Scripted, pass};
use emu_tests::{Project, json};
use serde_json::Value;

/// An object that runs `script`.
fn running(name: &str, script: &str) -> Value {
    json!({"name": name, "components": {"lua_behaviour": {"script": script}}})
}

/// The scene with one more object, "Main", whose script is `lua`.
fn with_main(mut scene: Value, lua: &str) -> Project {
    let mut objects = scene["objects"].as_array().cloned().unwrap_or_default();
    objects.push(running("Main", "main.lua"));
    scene["objects"] = objects.into();
    Project::with_scene(scene).script("main", lua)
}

/// The log of a game that must quit with status 0, with spaces for tabs and `; ` between lines.
#[track_caller]
fn log_of(project: &Project) -> String {
    pass(project, "")
}
