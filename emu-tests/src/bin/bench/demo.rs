//! The frame rate of the demo's recorded playthrough.

use emu_tests::{InputScript, Project, keep_picture};
use greybox_toolchain::workspace_root;

use crate::games::AT_60;
use crate::table::{Table, Target};

const TICKS_BETWEEN_PICTURES: usize = 360;

pub(crate) fn measure(table: &mut Table) {
    let mut game = Project::at("scenes/demo").bake();
    let recording = workspace_root().join("scenes/demo/tests/playthrough.input.txt");
    game.options.input = InputScript::load(&recording).expect("the demo has its recording");
    let mut run = game.boot_disc();
    let mut picture_ticks = (0..).step_by(TICKS_BETWEEN_PICTURES).peekable();
    while !run.log().contains("the end") {
        assert!(run.frames(60).tick() < game.options.input.last_tick() + 1800, "{}", run.log());
        if let Some(tick) = picture_ticks.next_if(|&tick| tick <= run.tick()) {
            keep_picture(&format!("bench-demo-{tick:05}"), &run.screenshot());
        }
    }
    let stack = run.stack_bytes().expect("the core shows its RAM");
    let stats = run.stats();
    let mut triangles: Vec<_> = stats.iter().map(|it| it.triangles_drawn).collect();
    triangles.sort();
    let worst = stats.iter().map(|it| it.vblanks).max().unwrap_or(0);
    let dropped: u32 = stats.iter().map(|it| it.triangles_dropped).sum();
    AT_60.report(table, "demo", stats);
    table.row("video frames in the worst frame", worst.into(), Target::AtMost(2.0), "");
    table.row(
        "median triangles drawn",
        triangles[triangles.len() / 2].into(),
        Target::AtLeast(700.0),
        "",
    );
    table.row("triangles dropped", dropped.into(), Target::AtMost(0.0), "");
    table.row("stack used, bytes", stack as f64, Target::None, "");
}
