//! A model with shape keys: a red sheet, one metre square, that faces +Z.

use glam::{Vec2, Vec3};
use greybox_art::glb::{FLOAT, Glb};
use greybox_art::mesh::{Mesh, Paint, Vertex};
use serde_json::json;

const CELLS: u32 = 16;
/// How many vertices "Jaw" moves.
pub const JAW_VERTICES: u32 = 3 * (CELLS + 1);

/// Its keys are stored at these `values`. "Wide" moves its right edge by a metre, "Horn" raises the
/// middle of its top edge by half a metre, and "Jaw" lowers its foot by as much. With `has_clips`,
/// "still" does nothing, and "talk" opens the jaw in half a second and closes it in as long.
pub fn model(values: [f32; 3], has_clips: bool) -> Vec<u8> {
    let side = CELLS + 1;
    let vertex = |index: u32| {
        let uv = Vec2::new((index % side) as f32, (index / side) as f32) / CELLS as f32;
        Vertex { position: (uv - 0.5).extend(0.0), normal: Vec3::Z, uv, color: Vec3::ONE }
    };
    let corners = (0..CELLS * CELLS).map(|cell| cell / CELLS * side + cell % CELLS);
    let sheet = Mesh {
        vertices: (0..side * side).map(vertex).collect(),
        indices: corners
            .flat_map(|it| [0, 1, side + 1, 0, side + 1, side].map(|by| it + by))
            .collect(),
        ..Mesh::new(Paint::Color(Vec3::X), 1.0)
    };
    let keys: [fn(Vec3) -> Vec3; 3] = [
        |at| Vec3::X * f32::from(at.x > 0.49),
        |at| Vec3::Y * 0.5 * f32::from(at.x == 0.0 && at.y > 0.49),
        |at| Vec3::NEG_Y * 0.5 * f32::from(at.y < -0.37),
    ];
    let mut glb = Glb::default();
    let mut primitive = glb.primitive(&sheet);
    let target = |key: fn(Vec3) -> Vec3| {
        let offsets = Vec::from_iter(sheet.vertices.iter().map(|it| key(it.position).to_array()));
        json!({"POSITION": glb.accessor(&offsets, json!({"type": "VEC3", "componentType": FLOAT}))})
    };
    primitive["targets"] = keys.map(target).to_vec().into();
    let names = json!({"targetNames": ["Wide", "Horn", "Jaw"]});
    let mesh =
        json!({"name": "Sheet", "primitives": [primitive], "weights": values, "extras": names});
    let mesh = glb.add("meshes", mesh);
    let node = glb.add("nodes", json!({"name": "Mask", "mesh": mesh}));
    for (name, jaw) in [("still", values[2]), ("talk", 1.0)].into_iter().filter(|_| has_clips) {
        let scalars = json!({"type": "SCALAR", "componentType": FLOAT});
        let input = glb.accessor(&[0.0_f32, 0.5, 1.0], scalars.clone());
        let output =
            glb.accessor([values, [values[0], values[1], jaw], values].as_flattened(), scalars);
        let channel = json!({"sampler": 0, "target": {"node": node, "path": "weights"}});
        glb.add("animations", json!({"name": name, "samplers": [{"input": input, "output": output}], "channels": [channel]}));
    }
    glb.finish(&[node])
}
