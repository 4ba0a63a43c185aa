//! What objects cost while they sleep.

use emu_tests::{Project, json};

use crate::table::{Table, Target};

const COUNT: i32 = 200;
const BOB: &str = "function Update(self, dt) self.position.y = math.sin(Time.Now()) end";

pub(crate) fn measure(table: &mut Table) {
    let empty = cost(1, 10);
    for (state, distance, target) in
        [("awake", 1000, Target::None), ("asleep", 10, Target::AtMost(130.0))]
    {
        let each = (cost(COUNT + 1, distance) - empty) / f64::from(COUNT);
        table.row(
            &format!("one of {COUNT} with a script and a spin, {state}, cycles"),
            each,
            target,
            "",
        );
    }
}

/// The mean cycles of a tick, with all of its frame but the drawing.
fn cost(count: i32, distance: i32) -> f64 {
    let mut objects = vec![json!({"components": {"camera": {}}})];
    objects.extend((0..count).map(|index| {
        json!({"position": [20 + index % 16, 0, index / 16], "components": {
            "lua_behaviour": {"script": "bob.lua"}, "spin": {}, "sleep": {"distance": distance},
        }})
    }));
    let game = Project::with_scene(json!({"objects": objects})).file("bob.lua", BOB).bake();
    let mut run = game.boot_exe();
    let frames = &run.until(|session| session.stats().len() > 40).stats()[8..];
    let cycles: u32 = frames.iter().map(|it| it.cycles.total - it.cycles.render).sum();
    f64::from(cycles) / f64::from(frames.iter().map(|it| it.ticks).sum::<u32>())
}
