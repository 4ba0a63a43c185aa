//! What it costs to move objects from their scripts, in the ways that people write that.

use emu_tests::json;

use crate::lua::{frames, outside_rendering, scripted};
use crate::table::{Table, Target};

const MOVERS: usize = 64;

const PRELUDE: &str = "local velocity, goal, time = Vector3(1, 0, 2), Vector3(40, 0, 30), 0
function Start(self) self.velocity = Vector3(1, 0, 2) end";

const IDIOMS: [(&str, &str); 12] = [
    ("assigning position", "self.position = self.position + Vector3(dt, 0, 0)"),
    ("changing position.x", "self.position.x = self.position.x + 2 * dt"),
    ("a vector times dt", "self.position = self.position + velocity * dt"),
    ("a changed copy", "local p = self.position p.x = p.x + 2 * dt self.position = p"),
    ("a field of their own", "self.position = self.position + self.velocity * dt"),
    ("a property", "self.position.x = self.position.x + self.properties.speed * dt"),
    ("world_position", "self.world_position = self.world_position + Vector3(dt, 0, 0)"),
    ("Translate", "self:Translate(Vector3(dt, 0, 0))"),
    ("Transform.Translate", "Transform.Translate(self, velocity * dt)"),
    ("Move", "self:Move(Vector3(0, 0, -2 * dt))"),
    ("a sine", "time = time + dt self.position.y = math.sin(time)"),
    ("MoveTowards", "self.position = self.position:MoveTowards(goal, 2 * dt)"),
];

pub(crate) fn measure(table: &mut Table) {
    let mut mover = scripted();
    mover["components"]["lua_behaviour"]["properties"] = json!({"speed": 2});
    mover["rotation"] = json!([0, 30, 0]);
    for (how, body) in IDIOMS {
        let script = format!("{PRELUDE} function Update(self, dt) {body} end");
        let frames = frames(vec![mover.clone(); MOVERS], &script, 120);
        let mut cycles: Vec<_> = frames.iter().map(outside_rendering).collect();
        cycles.sort_unstable();
        let what = format!("{MOVERS} that move by {how}, cycles in the median frame");
        table.row(&what, cycles[cycles.len() / 2].into(), Target::AtMost(100_000.0), "");
    }
}
