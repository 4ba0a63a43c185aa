//! What a HUD costs.

use emu_tests::{Project, json};

use crate::table::{Table, Target};

pub(crate) fn measure(table: &mut Table) {
    for (what, update, most) in [
        ("unchanged", "", 15_000.0),
        (
            "with a counter set by UI.SetText",
            "UI.SetText('Counter', 10000 + Time.Tick())",
            30_000.0,
        ),
        (
            "with a counter bound to the game state",
            "State.Set('score', 10000 + Time.Tick())",
            30_000.0,
        ),
    ] {
        let labels = (0..13).map(
            |row| json!({"type": "text", "position": [0, 14 * row], "text": "Fifteen_letters"}),
        );
        let bars = (0..3)
            .map(|row| json!({"type": "progress_bar", "position": [150, 14 * row], "value": 0.5}));
        let panels = (0..3).map(|row| json!({"type": "panel", "position": [150, 60 + 30 * row], "width": 60, "height": 20, "color": "#246", "border": {}}));
        let counter = json!({"type": "text", "name": "Counter", "anchor": "bottom_right", "text": "{score:5}"});
        let elements: Vec<_> = labels.chain(bars).chain(panels).chain([counter]).collect();
        let scene = json!({"canvases": [{"name": "HUD", "elements": elements}], "objects": [{"components": {"lua_behaviour": {"script": "a.lua"}}}]});
        let mut run = Project::with_scene(scene)
            .file("a.lua", format!("function Update() {update} end"))
            .bake()
            .boot_exe();
        let cycles =
            run.frames(40).stats()[8..].iter().map(|it| it.cycles.ui + it.cycles.scripts).max();
        table.row(
            &format!("20 elements, 200 glyphs, {what}, cycles"),
            cycles.unwrap_or(0).into(),
            Target::AtMost(most),
            "",
        );
    }
}
