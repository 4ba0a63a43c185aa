//! What the baker makes of colliders and modifiers, and what it says of mistakes.

use emu_tests::course::Block;
use emu_tests::simulation::{fixed, metres};
use emu_tests::{Project, Simulation, json};
use glam::Vec3;
use greybox_navigation::records::PathStatus;
use serde_json::Value;

use super::{agent, block, marked, yard};

fn path(scene: Value, from: [f32; 3], to: [f32; 3]) -> (PathStatus, Vec<Vec3>) {
    let mut simulation = Simulation::new(&Project::with_scene(scene));
    let (status, path) =
        simulation.game.navigation.find_path(0, fixed(from.into()), fixed(to.into()));
    (status, path.map(metres).collect())
}

#[test]
fn each_limit_of_a_surface_decides_what_can_be_crossed() {
    let kerb = [block([0.0, 0.2, 0.0], [20.0, 0.4, 4.0])];
    let lintel = [block([0.0, 2.5, 0.0], [20.0, 2.0, 1.0])];
    let gap = [-5.5, 5.5].map(|x| block([x, 1.0, 0.0], [10.0, 2.0, 1.0]));
    let hill = [-1.0, 1.0].map(|side| {
        Block::new([0.0, 0.0, side * 0.6], [20.0, 1.0, 2.2], [side * 35.0, 0.0, 0.0]).object()
    });
    for (barrier, shut, open) in [
        (&kerb[..], json!({}), json!({"max_step": 0.4})),
        (&lintel, json!({}), json!({"agent_height": 1.4})),
        (&gap, json!({"agent_radius": 0.55}), json!({"agent_radius": 0.3, "cell_size": 0.1})),
        (&hill, json!({"max_slope": 30}), json!({"max_slope": 40, "cell_height": 0.05})),
    ] {
        for (surface, status) in [(shut, PathStatus::PARTIAL), (open, PathStatus::COMPLETE)] {
            assert_eq!(
                path(yard(surface.clone(), barrier), [0.0, 0.0, 8.0], [0.0, 0.0, -8.0]).0,
                status,
                "{surface}"
            );
        }
    }
}

#[test]
fn modifiers_change_what_a_collider_means() {
    let slab = |kind| marked(block([0.0, 0.1, 0.0], [20.0, 0.2, 4.0]), "Slab", kind);
    let crosses = |more: Value| {
        path(yard(json!({}), &[more]), [0.0, 0.0, 8.0], [0.0, 0.0, -8.0]).0 == PathStatus::COMPLETE
    };
    assert_eq!(
        ["walkable", "platform", "obstacle", "door", "ignore"].map(|kind| crosses(slab(kind))),
        [true, true, false, false, true]
    );
    let tower = |kind| marked(block([0.0, 1.5, 0.0], [20.0, 3.0, 4.0]), "Tower", kind);
    assert_eq!(["walkable", "platform"].map(|kind| crosses(tower(kind))), [false, true]);
    let (status, _) = path(
        yard(json!({"ground": "marked"}), &[slab("walkable")]),
        [0.0, 0.0, 8.0],
        [0.0, 0.2, 0.0],
    );
    assert_eq!(status, PathStatus::UNREACHABLE);
}

#[test]
fn a_drop_goes_one_way_and_no_deeper_than_the_surface_allows() {
    let ledge = json!({"position": [0, 2, 0], "components": {"collider": {"size": [2, 1, 2], "is_trigger": true}}});
    let more = [block([0.0, 1.0, -5.0], [20.0, 2.0, 10.0]), marked(ledge, "Ledge", "walk_off")];
    let (top, bottom) = ([6.0, 2.0, -4.0], [6.0, 0.0, 4.0]);
    let (status, corners) = path(yard(json!({}), &more), top, bottom);
    assert!(status == PathStatus::COMPLETE && corners[1].x <= 1.05, "{corners:?}");
    assert_eq!(path(yard(json!({}), &more), bottom, top).0, PathStatus::PARTIAL);
    assert_eq!(path(yard(json!({"max_drop": 1.5}), &more), top, bottom).0, PathStatus::PARTIAL);
}

#[test]
fn a_turned_surface_and_a_mesh_collider_give_straight_paths() {
    let deck = json!({"rotation": [0, 30, 0], "children": [
        {"scale": [1.2, 1, 20], "components": {"collider": {"mesh": "builtin:plane"}}},
        {"components": {"nav_mesh_surface": {"size": [2, 2, 20]}}}]});
    let (status, corners) = path(json!({"objects": [deck]}), [4.0, 0.0, 6.93], [-4.0, 0.0, -6.93]);
    assert!(
        status == PathStatus::COMPLETE
            && corners.len() == 2
            && corners[1].distance(Vec3::new(-4.0, 0.0, -6.93)) < 0.05,
        "{corners:?}"
    );
}

#[test]
fn the_baker_warns_of_islands_and_of_what_stands_off_the_surface() {
    let more = [
        block([0.0, 1.0, 0.0], [4.0, 2.0, 4.0]),
        agent("Lost", [30.0, 0.0, 0.0], json!({"patrol": {"stops": [[5, 0, 5], [0, 9, 0]]}})),
    ];
    let said = |surface| Project::with_scene(yard(surface, &more)).bake().diagnostics.to_string();
    for words in [
        "islands that no agent can reach: 1 in all",
        "\"Lost\" stands off its surface",
        "the stop is off",
    ] {
        assert!(said(json!({})).contains(words), "no {words} in {}", said(json!({})));
    }
    assert!(!said(json!({"prune_islands": true})).contains("islands"));
}

#[test]
fn what_cannot_work_is_refused() {
    for (object, words) in [
        (json!({"components": {"patrol": {"stops": []}}}), "has no nav_mesh_agent"),
        (
            json!({"position": [1, 0, 0], "children": [agent("A", [0.0; 3], json!({}))]}),
            "has a parent",
        ),
        (
            agent("A", [0.0; 3], json!({"nav_mesh_agent": {"surface": "Surfase"}})),
            "did you mean \"Surface\"?",
        ),
        (agent("A", [0.0; 3], json!({"chase": {}})), "no player"),
        (marked(block([0.0; 3], [1.0; 3]), "A", "walk_off"), "must be a trigger"),
        (json!({"components": {"navigation_modifier": {}}}), "has no collider"),
        (
            json!({"components": {"nav_mesh_surface": {"size": [400, 1, 400], "cell_size": 0.05}}}),
            "raise \"cell_size\"",
        ),
    ] {
        let said = Project::with_scene(yard(json!({}), &[object])).errors();
        assert!(said.contains(words), "{said}");
    }
}
