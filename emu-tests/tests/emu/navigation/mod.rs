//! Surfaces, paths, agents and what they notice.

mod agents;
mod ai_behaviour;
mod paths;
mod surfaces;

use emu_tests::course::Block;
use emu_tests::json;
use serde_json::Value;

fn block(center: [f32; 3], size: [f32; 3]) -> Value {
    Block::new(center, size, [0.0; 3]).object()
}

fn marked(mut object: Value, name: &str, kind: &str) -> Value {
    (object["name"], object["components"]["navigation_modifier"]) =
        (name.into(), json!({"type": kind}));
    object
}

/// A floor of 20 metres with a surface, and more.
fn yard(surface: Value, more: &[Value]) -> Value {
    let ground = [
        block([0.0, -0.5, 0.0], [20.0, 1.0, 20.0]),
        json!({"name": "Surface", "components": {"nav_mesh_surface": surface}}),
    ];
    json!({"objects": ([&ground, more].concat())})
}

fn agent(name: &str, position: [f32; 3], mut components: Value) -> Value {
    if components["nav_mesh_agent"].is_null() {
        components["nav_mesh_agent"] = json!({"speed": 6, "acceleration": 0});
    }
    json!({"name": name, "position": position, "components": components})
}
