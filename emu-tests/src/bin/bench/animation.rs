//! What characters and particles cost.

use emu_tests::{Project, json, mask};
use greybox_art::figure;
use serde_json::Value;

use crate::table::{Table, Target};

pub(crate) fn measure(table: &mut Table) {
    let (empty, ..) = cost(&[]);
    let hero = |z: f32, animator: Value| json!({"position": [0, -0.9, z], "rotation": [0, 150, 0], "components": {"animator": animator, "mesh_renderer": {"mesh": "hero.glb", "lod": false}}});
    let (cycles, triangles, _) = cost(&[hero(-4.0, json!({"default_clip": "walk"}))]);
    assert!(triangles >= 500, "the figure has only {triangles} triangles");
    table.row(
        &format!("a lit character of {triangles} triangles and 20 bones, cycles"),
        cycles - empty,
        Target::AtMost(35_000.0),
        "",
    );
    for metres in [4, 10] {
        let mut usual = hero(-metres as f32, json!({"default_clip": "walk"}));
        usual["components"]["mesh_renderer"]["lod"] = true.into();
        let row = format!("with its levels of detail, at {metres} m, cycles");
        table.row(&row, cost(&[usual]).0 - empty, Target::None, "");
    }
    let unseen = cost(&vec![hero(4.0, json!({})); 16]).0;
    table.row("one of 16 out of view, cycles", (unseen - empty) / 16.0, Target::None, "");

    let mask = |clips: &[&str]| {
        let animator = json!({"clips": clips});
        cost(&[json!({"position": [0, 0, -4], "components": {"animator": animator, "mesh_renderer": {"mesh": "mask.glb", "lod": false}}})]).0
    };
    let (plain, resting) = (mask(&["still"]), mask(&["still", "talk"]));
    table.row("a shape key at rest, cycles", resting - plain, Target::AtMost(2_000.0), "");
    let row = format!("a shape key that moves {} vertices, cycles", mask::JAW_VERTICES);
    table.row(&row, mask(&["talk"]) - plain, Target::AtMost(15_000.0), "");

    for (kind, shape, target) in [
        ("plain", "square", Target::AtMost(60_000.0)),
        ("textured", "round", Target::AtMost(60_000.0)),
    ] {
        let emitter = json!({"rate": 256, "lifetime": 1, "gravity": 1, "randomness": [1, 1, 1], "shape": shape,
            "color_over_life": ["#fff", "#f40"], "size_over_life": [1, 0.5], "blend": "add"});
        let (cycles, _, live) =
            cost(&[json!({"position": [0, 0, -6], "components": {"particle_system": emitter}})]);
        assert!(live >= 255, "only {live} particles are alive");
        table.row(&format!("256 {kind} particles, cycles"), cycles - empty, target, "");
    }
}

/// The mean cycles of animating and drawing, then the last frame's triangles and particles.
fn cost(objects: &[Value]) -> (f64, u32, u32) {
    let stage = [
        json!({"components": {"camera": {}}}),
        json!({"components": {"directional_light": {"direction": [-1, -2, -1]}}}),
    ];
    let project = Project::with_scene(json!({"objects": ([&stage, objects].concat())}));
    let project = project.file("mask.glb", mask::model([0.0; 3], true));
    let mut run = project.file("hero.glb", figure::model(&figure::HERO)).bake().boot_exe();
    let frames = &run.frames(120).stats()[70..];
    let total: u32 =
        frames.iter().map(|it| it.cycles.render + it.cycles.animation + it.cycles.particles).sum();
    (
        f64::from(total) / frames.len() as f64,
        frames[0].triangles_submitted,
        frames[0].particles_live,
    )
}
