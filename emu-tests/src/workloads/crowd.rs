//! A player who walks among eight patrolling guards in a yard.

use glam::{DVec3, dvec3};
use greybox_art::figure;
use greybox_art::kit::{rounded, scatter};
use serde_json::{Value, json};

use super::Workload;
use super::layout::{placed, sun};
use crate::{InputScript, must};

/// The left stick, for a second each.
const STEERING: [&str; 10] = [
    "0,-0.7", "0.7,0", "-0.7,0", "-0.7,0", "0.7,0", "0,-0.7", "0,0.7", "0.7,0", "-0.7,0", "0,-0.7",
];

/// A player among eight guards, for the cost of skinning and agents.
pub fn crowd() -> Workload {
    let mut objects = vec![
        sun(0.8, "#707080"),
        placed("yard", DVec3::ZERO, 0.0),
        json!({"components": {"nav_mesh_surface": {"prune_islands": true}}}),
        json!({"position": [0, -0.5, 0], "components": {"collider": {"size": [24, 1, 24]}}}),
    ];
    let solid = |model, x, z, yaw, collider| {
        let mut object = placed(model, dvec3(x, 0.0, z), yaw);
        object["components"]["collider"] = collider;
        object
    };
    for (x, z, yaw) in
        [(0.0, -12.0, 0.0), (-12.0, 0.0, 90.0), (0.0, 12.0, 180.0), (12.0, 0.0, 270.0)]
    {
        objects.push(solid(
            "fence",
            x,
            z,
            yaw,
            json!({"size": [24, 2, 1], "offset": [0, 1, -0.5]}),
        ));
    }
    for x in [-3.0, 3.0] {
        objects.extend([-6.0, -2.0].map(|z| solid("crate", x, z, 0.0, json!({}))));
    }
    objects.push(hero());
    objects.extend((0..8).map(guard));

    let workload = Workload::from_kit(json!({"background": "#405070"}), objects);
    let line = |(second, stick)| format!("{} left_stick={stick}\n", 60 * second);
    let input: String = STEERING.iter().enumerate().map(line).collect();
    Workload {
        project: (workload.project)
            .file("art/hero.glb", figure::model(&figure::HERO))
            .file("art/guard.glb", figure::model(&figure::GUARD)),
        input: must(InputScript::parse(&input, "crowd")),
        ..workload
    }
}

fn animator() -> Value {
    json!({"tolerance": 0.01, "clips": ["idle", "walk", "run"]})
}

fn hero() -> Value {
    let body = json!({"position": [0, -0.9, 0], "components": {
        "mesh_renderer": {"mesh": "art/hero.glb", "triangle_budget": 380}, "animator": animator(),
    }});
    json!({"name": "Hero", "position": [0, 0.9, 7], "children": [body], "components": {
        "third_person_controller": {"camera_distance": 4.2, "camera_height": 2.5},
        "player_animator": {}, "blob_shadow": {"radius": 0.45},
    }})
}

fn guard(index: i32) -> Value {
    let stops = [0, 1, 2].map(|stop| {
        let x = 10.0 * scatter(format_args!("'x', {index}, {stop}")) - 5.0;
        [rounded(x, 1), 0.0, f64::from(4 * ((index + stop) % 3) - 8)]
    });
    json!({"name": format!("Guard {index}"), "position": stops[0], "components": {
        "mesh_renderer": {"mesh": "art/guard.glb", "triangle_budget": 200},
        "blob_shadow": {"radius": 0.45}, "animator": animator(), "player_animator": {"run_speed": 2.5},
        "nav_mesh_agent": {}, "patrol": {"stops": stops, "speed": f64::from(12 + index) / 10.0},
        "perceiver": {"sight_range": 7, "field_of_view": 90},
    }})
}
