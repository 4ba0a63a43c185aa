//! Scenes that check themselves in Lua, or note where things were in each tick.

use crate::{InputScript, Project, Run, json};
use glam::Vec3;
use serde_json::Value;

/// Lua that every test script starts with, on its first line.
const HELPERS: &str = "local V, find = Vector3, GameObject.Find local function near(a, b, most) \
    local gap = type(a) == 'number' and math.abs(a - b) or (a - b):Length() \
    if gap > (most or 0.02) then error(tostring(a) .. ' is not ' .. tostring(b), 2) end end \
    local function fails(words, f, ...) local ok, message = pcall(f, ...) \
    if ok or not message:find(words, 1, true) then error('got: ' .. tostring(message), 2) end end \
    local function ticks(count) for _ = 1, count do coroutine.yield() end end ";

/// Runs the global function `test` as a coroutine, a little in each tick, and then quits.
const RUNNER: &str = "\nlocal thread function LateUpdate(self) \
    thread = thread or coroutine.create(test) local ok, problem = coroutine.resume(thread, self) \
    if not ok then error(problem, 0) end \
    if coroutine.status(thread) == 'dead' then Application.Quit(0) end end";

const WATCHER: &str = "
local function put(v) print('@', v.x, v.y, v.z) end
function LateUpdate()
  local player, camera = GameObject.Find('Player'), Camera.GetActive()
  camera = camera or player
  put(player.world_position) put(player.forward) put(camera.world_position) put(camera.forward)
end";

/// What a [`watched`] scene logs at the end of a tick, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// The position of the object "Player".
    pub player: Vec3,
    /// The player's forward direction.
    pub facing: Vec3,
    /// The position of the active camera, or of the player if there is none.
    pub camera: Vec3,
    /// The camera's forward direction.
    pub view: Vec3,
}

/// Gives an object a script.
pub fn running(script: &str, mut object: Value) -> Value {
    object["components"]["lua_behaviour"] = json!({"script": format!("{script}.lua")});
    object
}

/// Adds scripts that can use the tests' Lua helpers: `V`, `find`, `near`, `fails` and `ticks`.
pub trait Scripted {
    /// Writes `NAME.lua`, with the helpers on its first line so that line numbers hold.
    fn script(self, name: &str, lua: &str) -> Self;
}

impl Scripted for Project {
    fn script(self, name: &str, lua: &str) -> Self {
        self.file(&format!("{name}.lua"), format!("{HELPERS}{lua}"))
    }
}

fn with_script(mut scene: Value, name: &str) -> Value {
    let objects = scene["objects"].as_array_mut().unwrap();
    objects.push(running(name, json!({"name": name})));
    scene
}

/// The scene, with a script that logs the object "Player" and the camera.
pub fn watched(scene: Value) -> Project {
    Project::with_scene(with_script(scene, "watcher")).file("watcher.lua", WATCHER)
}

/// The scene, with `lua` as the body of a coroutine that starts when the first tick ends.
pub fn checked(scene: Value, lua: &str) -> Project {
    Project::with_scene(with_script(scene, "test"))
        .script("test", &format!("function test(self) {lua} end{RUNNER}"))
}

/// Bakes, and boots the executable. `input` is an input file with `; ` between its lines.
#[track_caller]
pub fn boot(project: &Project, input: &str) -> Run {
    let mut game = project.bake();
    game.options.input = InputScript::parse(&input.replace("; ", "\n"), "input").unwrap();
    game.boot_exe()
}

/// Runs a [`checked`] scene to its end. The log has spaces for tabs and `; ` between lines.
#[track_caller]
pub fn pass(project: &Project, input: &str) -> String {
    let mut run = boot(project, input);
    assert_eq!(run.until_quit(), 0);
    flat(&run.log())
}

/// The log on one line, with spaces for tabs and `; ` between lines.
pub fn flat(log: &str) -> String {
    log.trim_end().replace('\t', " ").replace('\n', "; ")
}

/// One for each tick of a [`watched`] scene so far.
pub fn moments(run: &Run) -> Vec<Moment> {
    let log = run.log();
    // A frame may end in the middle of a line.
    let lines = log.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n'));
    let vectors = lines.filter_map(|line| line.strip_prefix("@\t"));
    let parse = |line: &str| {
        Vec3::from_slice(&Vec::from_iter(line.split('\t').map(|it| it.parse().unwrap())))
    };
    let all: Vec<_> = vectors.map(parse).collect();
    all.as_chunks()
        .0
        .iter()
        .map(|&[player, facing, camera, view]| Moment { player, facing, camera, view })
        .collect()
}

/// The moment at the end of each tick of a [`watched`] scene, up to `last`.
#[track_caller]
pub fn play(project: &Project, input: &str, last: usize) -> Vec<Moment> {
    let mut run = boot(project, input);
    run.frames(last as u32 + 3);
    let all = moments(&run);
    assert!(all.len() > last, "only {} ticks ran", all.len());
    all
}
