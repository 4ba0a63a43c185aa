//! What agents cost.

use emu_tests::maze::{DECK_ROW, Maze, SIZE, UPPER};
use emu_tests::{Project, json};

use crate::table::{Table, Target};

/// All plan at the same moment, for anywhere on either floor.
const WANDER: &str = "local asked
function Start(self)
  self.position = NavMesh.NearestPoint(self.position, 8)
end
function Update(self)
  if Time.Tick() % 30 == 5 then
    if asked then print('wait', 99) end
    local is_upper, p = math.random(2) == 1, self.properties
    local point = Vector3(math.random(p.size), is_upper and p.upper or 0, math.random(is_upper and p.deck or 1, p.size))
    NavMesh.SetDestination(self, NavMesh.NearestPoint(point, 8))
    asked = Time.Tick()
  elseif asked and NavMesh.GetStatus(self) ~= 'pending' then
    print('wait', Time.Tick() - asked)
    asked = nil
  end
end";

pub(crate) fn measure(table: &mut Table) {
    let mut objects = Maze::new(1, 30, true).objects();
    let script = json!({"script": "wander.lua", "properties": {"size": SIZE, "upper": UPPER, "deck": DECK_ROW}});
    objects.extend((0..16).map(|index| {
        json!({"position": [8 + index % 4 * 6, 0, 4 + index / 4 * 8], "components": {"nav_mesh_agent": {"base_offset": 0}, "lua_behaviour": script}})
    }));
    let game = Project::with_scene(json!({"objects": objects})).file("wander.lua", WANDER).bake();
    let mut run = game.boot_exe();
    let frames = &run.frames(600).stats()[4..];
    let cycles = || frames.iter().map(|it| f64::from(it.cycles.navigation));
    let regions = &game.report()["scenes"][0]["navigation"]["regions"];
    table.row(
        &format!("16 agents on {regions} regions, dearest frame, cycles"),
        cycles().fold(0.0, f64::max),
        Target::AtMost(60_000.0),
        "",
    );
    table.row("the same, mean", cycles().sum::<f64>() / frames.len() as f64, Target::None, "");
    let waits = run
        .log()
        .lines()
        .filter_map(|line| line.strip_prefix("wait\t")?.parse::<f64>().ok())
        .fold(0.0, f64::max);
    table.row("the longest wait for a path, ms", waits * 1000.0 / 60.0, Target::AtMost(500.0), "");
}
