//! Scripts in scenes: the lifecycle, the object model, the API and failures.

mod lifecycle;
mod objects;
mod prefab;

use emu_tests::{Project, json};
use serde_json::Value;

/// Lua that every test script starts with, on its first line.
const HELPERS: &str = "local function near(a, b) \
    local gap = type(a) == 'number' and math.abs(a - b) or (a - b):Length() \
    if gap > 0.02 then error(tostring(a) .. ' is not ' .. tostring(b), 2) end end \
    local function fails(words, f, ...) local ok, message = pcall(f, ...) \
    if ok or not message:find(words, 1, true) then error('got: ' .. tostring(message), 2) end end ";

/// An object that runs `script`.
fn running(name: &str, script: &str) -> Value {
    json!({"name": name, "components": {"lua_behaviour": {"script": script}}})
}

/// The scene with one more object, "Main", whose script is `lua`.
fn with_main(mut scene: Value, lua: &str) -> Project {
    let mut objects = scene["objects"].as_array().cloned().unwrap_or_default();
    objects.push(running("Main", "main.lua"));
    scene["objects"] = objects.into();
    Project::with_scene(scene).file("main.lua", format!("{HELPERS}{lua}"))
}

/// The log of a game that must quit with status 0, with spaces for tabs and `; ` between lines.
#[track_caller]
fn log_of(project: &Project) -> String {
    let mut run = project.bake().boot_exe();
    assert_eq!(run.until_quit(), 0);
    flat(&run.log())
}

fn flat(log: &str) -> String {
    log.trim_end().replace('\t', " ").replace('\n', "; ")
}
