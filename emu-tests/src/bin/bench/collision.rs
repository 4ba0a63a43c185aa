//! What colliders, characters and bodies cost.

use emu_tests::course::{self, input_script, random_walk};
use emu_tests::{Baked, Project, json};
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
