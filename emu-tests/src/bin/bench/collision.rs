//! What colliders, characters and bodies cost.

use emu_tests::course::{self, input_script, random_walk};
use emu_tests::{Baked, Project, json};
use greybox_console::pad::Buttons;
use greybox_game::stats::FrameStats;
use serde_json::Value;

use crate::table::{Table, Target};

const WALK_TICKS: usize = 1200;

/// Every box drifts its own way, and turns back at the edge of a square.
const DRIFT: &str = "
local boxes, speeds, edge = nil, {}, nil
function Start(self)
  boxes, edge = GameObject.FindAllWithTag('box'), self.properties.edge
  for i = 1, #boxes do speeds[i] = Vector3(math.random() - 0.5, 0, math.random() - 0.5) / 6 end
end
function Update(self)
  for i = 1, #boxes do
    local p = boxes[i].position + speeds[i]
    if math.abs(p.x) > edge or math.abs(p.z) > edge then speeds[i] = -speeds[i] end
    boxes[i].position = p
  end
end";

/// Each tick casts down from eight points that move over the ground, as eight vehicles would. The
/// same loop without the cast is taken off.
const PROBE: &str = "
local points, step = {}, Vector3(0.03, 0, 0.05)
local down, slant, filter = Vector3(0, -1, 0), Vector3(0.2, -1, 0.1), nil
function Start(self) filter = {ignore = self} end
for i = 1, 8 do points[i] = Vector3(i * 2 - 11, 1.2, i % 3 - 6) end
function Update(self)
  for i = 1, 8 do
    local p = points[i] + step
    points[i] = p
    CAST
  end
end";
const SHORT_RAY: &str = "local hit = Physics.Raycast(p, Vector3(0, -1, 0), 2, {ignore = self})";
const KEPT_RAY: &str = "local hit = Physics.Raycast(p, down, 2, filter)";
const SLANTED_RAY: &str = "local hit = Physics.Raycast(p, slant, 2, filter)";

pub(crate) fn measure(table: &mut Table) {
    for count in [32, 64, 128, 256] {
        let [swept, all] = [None, Some(0)].map(|capacity| mean(&boxes(count, capacity, DRIFT)));
        let target = if count == 128 { Target::AtMost(50_000.0) } else { Target::None };
        let what = format!("{count} moving boxes, cycles a tick");
        table.row(&what, swept, target, &format!("all pairs {all:.0}"));
    }
    table.row(
        "128 dynamic boxes at rest, cycles a tick",
        mean(&boxes(128, None, "")),
        Target::None,
        "",
    );

    let triangles = course::triangles().len();
    let walker = walk(true, json!({"player_input": {}}));
    let most = Target::AtMost(25_000.0);
    table.row(
        &format!("a player running on {triangles} triangles, cycles a tick"),
        mean(&walker),
        most,
        "",
    );
    table.row("the same, 95th percentile", percentile(&walker, 95), Target::None, "");
    table.row("the same, dearest tick", percentile(&walker, 100), Target::None, "");
    for (what, as_mesh, components) in [
        (
            "with a first-person camera",
            true,
            json!({"first_person_controller": {"head_bob": true}}),
        ),
        (
            "with a third-person camera",
            true,
            json!({"third_person_controller": {"control_scheme": "tank"}}),
        ),
        ("among 39 boxes instead", false, json!({"player_input": {}})),
    ] {
        table.row(&format!("the same, {what}"), mean(&walk(as_mesh, components)), Target::None, "");
    }
    let standing = ticks(&course::project(true, json!({"player_input": {}})).bake(), 60);
    table.row("a player standing still, cycles a tick", mean(&standing[40..]), Target::None, "");

    for (shape, collider) in
        [("sphere", json!({"radius": 0.25})), ("box", json!({"size": [0.5, 0.5, 0.5]}))]
    {
        let sliding = bodies(&collider, 2.0);
        table.row(
            &format!("a sliding {shape} among 16, cycles a tick"),
            mean(&sliding) / 16.0,
            Target::None,
            "",
        );
    }
    let asleep = bodies(&json!({"radius": 0.25}), 0.0);
    table.row(
        "a sleeping body among 16, cycles a tick",
        mean(&asleep[40..]) / 16.0,
        Target::None,
        "",
    );

    let without = script_cycles("");
    for (what, cast, target) in [
        (
            "a ray of 2 m down onto a mesh, called from Lua, cycles",
            SHORT_RAY,
            Target::AtMost(5000.0),
        ),
        ("the same, with a direction and a filter that are kept", KEPT_RAY, Target::AtMost(5000.0)),
        ("the same, at a slant", SLANTED_RAY, Target::None),
    ] {
        table.row(what, (script_cycles(cast) - without) / 8.0, target, "");
    }
    table.row(
        "200 spinning triggers and a player, cycles a tick",
        mean(&coins()),
        Target::None,
        "",
    );
    for (what, tolerance, target) in [
        ("a dash of 10 m at a wall of 3,200 triangles, cycles", None, Target::AtMost(566_000.0)),
        ("the same, with every triangle kept", Some(0), Target::None),
    ] {
        table.row(what, dash(tolerance), target, "");
    }
}

/// The collision cycles of each tick. A frame that holds several shares them out.
fn ticks(game: &Baked, count: usize) -> Vec<f64> {
    let mut run = game.boot_exe();
    run.until(|it| it.stats().iter().map(|frame| frame.ticks as usize).sum::<usize>() >= count);
    let each = run.stats().iter().flat_map(|frame| {
        let cycles = f64::from(frame.cycles.collision) / f64::from(frame.ticks);
        std::iter::repeat_n(cycles, frame.ticks as usize)
    });
    // The first tick sorts from scratch.
    each.skip(4).collect()
}

fn mean(cycles: &[f64]) -> f64 {
    cycles.iter().sum::<f64>() / cycles.len() as f64
}

fn percentile(cycles: &[f64], percent: usize) -> f64 {
    let mut sorted = cycles.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() - 1) * percent / 100]
}

/// Boxes of a metre, scattered with 16 square metres to each.
fn boxes(count: u32, sweep_capacity: Option<u32>, script: &str) -> Vec<f64> {
    let edge = 2.0 * f64::from(count).sqrt();
    let scattered = (0..count).map(|index| {
        let [x, z] = [0.754_877_666, 0.569_840_291].map(|step| ((f64::from(index) * step).fract() * 2.0 - 1.0) * edge);
        json!({"position": [x, 0, z], "static": false, "tags": ["box"], "components": {"collider": {}}})
    });
    let mover = json!({"components": {"lua_behaviour": {"script": "drift.lua", "properties": {"edge": edge}}}});
    let objects: Vec<_> = scattered.chain([mover]).collect();
    let scene = json!({"physics": {"sweep_capacity": sweep_capacity}, "objects": objects});
    ticks(&Project::with_scene(scene).file("drift.lua", script).bake(), 64)
}

fn walk(as_mesh: bool, components: Value) -> Vec<f64> {
    let mut game = course::project(as_mesh, components).bake();
    game.options.input = input_script(&random_walk(1, WALK_TICKS));
    ticks(&game, WALK_TICKS)
}

fn bodies(collider: &Value, speed: f64) -> Vec<f64> {
    let body = |index: i32| {
        json!({"position": [index % 4 * 2, 0.25, index / 4 * 2], "components": {
            "collider": collider, "rigid_body": {"velocity": [speed, 0, 0], "friction": 0.05}}})
    };
    let floor =
        json!({"position": [0, -0.5, 0], "components": {"collider": {"size": [40, 1, 40]}}});
    ticks(
        &Project::with_scene(json!({"objects": Vec::from_iter((0..16).map(body).chain([floor]))}))
            .bake(),
        60,
    )
}

/// Of a tick of [`PROBE`], over hills of 2,048 triangles.
fn script_cycles(cast: &str) -> f64 {
    let scene = json!({"objects": [
        {"components": {"collider": {"mesh": "hills.obj"}}},
        {"position": [0, 1, 0], "components": {"collider": {"radius": 0.6}, "lua_behaviour": {"script": "probe.lua"}}},
    ]});
    let project = Project::with_scene(scene)
        .file("hills.obj", course::obj(&course::hills()))
        .file("probe.lua", PROBE.replace("CAST", cast));
    let mut run = project.bake().boot_exe();
    let frames = &run.frames(240).stats()[4..];
    let total = |of: fn(&FrameStats) -> u32| f64::from(frames.iter().map(of).sum::<u32>());
    total(|it| it.cycles.scripts) / total(|it| it.ticks)
}

fn coins() -> Vec<f64> {
    let coin = |index: i32| {
        json!({"position": [index % 10 * 2 - 9, 0.3, index / 10 * -2], "components": {"spin": {},
            "collider": {"size": [0.6, 0.6, 0.1], "is_trigger": true}, "lua_behaviour": {"script": "coin.lua"}}})
    };
    let others = [
        json!({"position": [0, 0.9, 0], "components": {"player_input": {}}}),
        json!({"position": [0, -0.5, 0], "components": {"collider": {"size": [80, 1, 80]}}}),
    ];
    let scene = json!({"objects": Vec::from_iter((0..200).map(coin).chain(others))});
    let mut game =
        Project::with_scene(scene).file("coin.lua", "function OnTriggerEnter() end").bake();
    game.options.input = input_script(&[Buttons::UP; 120]);
    ticks(&game, 120).split_off(8)
}

/// The collision cycles of the dearest frame.
fn dash(tolerance: Option<u32>) -> f64 {
    let scene = json!({"objects": [
        {"position": [0, -0.5, 0], "components": {"collider": {"size": [40, 1, 40]}}},
        {"components": {"collider": {"mesh": "wall.obj", "tolerance": tolerance}}},
        {"position": [-2, 0.9, 0], "components": {"character_controller": {}, "lua_behaviour": {"script": "dash.lua"}}},
    ]});
    let lua = "function Update(self)
        if Time.Tick() == 8 then CharacterController.Move(self, Vector3(10, 0, 0)) end end";
    let project = Project::with_scene(scene).file("dash.lua", lua);
    let mut run = project.file("wall.obj", course::obj(&course::rough_wall())).bake().boot_exe();
    run.until(|it| it.tick() > 16);
    run.stats().iter().map(|it| f64::from(it.cycles.collision)).fold(0.0, f64::max)
}
