//! Large surfaces, many floors and wide agents.

use serde_json::{Value, json};

use crate::{Outcome, Project, assert_linear, object};

fn floors(project: &Project, count: usize, side: f32, surface: Value) -> Outcome {
    let floor = |it: usize| json!({"position": [0, 3 * it, 0], "components": {"collider": {"size": [side, 0.2, side]}}});
    project.bake((0..count).map(floor).chain([object(json!({"nav_mesh_surface": surface}))]))
}

#[test]
fn a_cell_takes_few_bytes() {
    let outcome = floors(&Project::new(), 20, 40.0, json!({}));
    assert_eq!(outcome.baked().report["navigation"]["regions"], 20 * 16);
    assert!(outcome.cost.peak < 24 * 20 * 200 * 200, "{:?}", outcome.cost);
}

#[test]
fn the_most_ground_that_cells_of_the_usual_size_can_cover_bakes() {
    // Larger cells give the same regions sooner.
    let outcome = floors(&Project::new(), 16, 200.0, json!({"cell_size": 1}));
    assert_eq!(outcome.baked().report["navigation"]["regions"], 16 * 400);
}

#[test]
fn too_many_cells_are_refused_before_they_are_made() {
    let project = Project::new();
    floors(&project, 20, 200.0, json!({})).assert_refused("more than 16777216 cells", 20);
    let of_side = |cells: f32| floors(&project, 1, cells / 4.0, json!({"cell_size": 0.25}));
    of_side(1024.0).baked();
    of_side(1026.0).assert_refused("the most is 1048576", 20);
}

#[test]
fn a_wide_agent_keeps_its_radius_from_the_edges() {
    let project = Project::new();
    let surface = json!({"agent_radius": 16, "cell_size": 0.05});
    assert_eq!(
        floors(&project, 1, 32.5, surface.clone()).baked().report["navigation"]["regions"],
        1
    );
    floors(&project, 1, 32.0, surface).assert_refused("nowhere to stand", 20);
}

#[test]
fn fine_cells_on_ground_too_narrow_for_large_regions() {
    let project = Project::new();
    assert_linear(10, |length| {
        let path = object(json!({"collider": {"size": [length, 0.2, 5.5]}}));
        let outcome =
            project.bake([path, object(json!({"nav_mesh_surface": {"cell_size": 0.05}}))]);
        assert!(outcome.cost.total < 8000 * length * 20 * 110, "{:?}", outcome.cost);
        outcome
    });
}
