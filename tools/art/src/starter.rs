//! The level that `greybox new` starts with, laid out as an export from Blender would be.

use glam::{IVec2, Vec3, vec3};
use serde_json::{Value, json};

use crate::glb::Glb;
use crate::mesh::{Mesh, Paint};
use crate::paint::{png, ramp};

const HALF: f32 = 10.0;

/// A metre grid.
fn grid(dark: u32, light: u32) -> Mesh {
    let texture = png([32, 32], |at: IVec2| {
        let is_line = (at % 16).min_element() == 0;
        ramp(
            dark,
            light,
            if is_line { 0.0 } else { 0.75 + 0.25 * ((at / 16).element_sum() % 2) as f32 },
            5,
        )
    });
    Mesh::new(Paint::Embedded(texture), 2.0)
}

pub(crate) fn level() -> Vec<u8> {
    let (mut floor, mut walls, mut stairs) =
        (grid(0x606468, 0xb8bcc0), grid(0x50607c, 0x98b0d8), grid(0xa05820, 0xf0a050));
    floor.panel(vec3(-HALF, 0.0, HALF), Vec3::X * 2.0 * HALF, Vec3::NEG_Z * 2.0 * HALF);
    for side in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
        let inwards = side.cross(Vec3::Y);
        walls.panel(-(side + inwards) * HALF, side * 2.0 * HALF, Vec3::Y * 2.5);
    }
    for step in 0..6 {
        let near = -0.5 * step as f32;
        stairs.block(vec3(-1.5, 0.0, near - 0.5), vec3(1.5, 0.25 * (step + 1) as f32, near));
    }
    stairs.block(vec3(-1.5, 0.0, -6.0), vec3(1.5, 1.5, -3.0));
    let mut block = grid(0xa05820, 0xf0a050);
    block.block(vec3(-0.5, 0.0, -0.5), vec3(0.5, 1.0, 0.5));
    let mut gem = Mesh::new(Paint::Color(vec3(0.05, 0.9, 0.4)), 1.0);
    gem.lathe(6, &[[0.0, -0.35], [0.3, 0.05], [0.18, 0.22], [0.0, 0.22]]);

    let mut glb = Glb::default();
    let meshes = [
        ("Floor", floor),
        ("Walls", walls),
        ("Stairs", stairs),
        ("Block", block),
        ("Gem", gem.faceted()),
    ];
    let [floor, walls, stairs, block, gem] = meshes.map(|(name, mesh)| {
        let primitive = glb.primitive(&mesh);
        glb.add("meshes", json!({"name": name, "primitives": [primitive]}))
    });
    let treasure = json!({"script": "gem.lua", "spin": true, "collider.is_trigger": true});
    let nodes: [Value; 8] = [
        json!({"name": "Floor", "mesh": floor}),
        json!({"name": "Walls", "mesh": walls}),
        json!({"name": "Stairs", "mesh": stairs, "translation": [-5, 0, -1]}),
        json!({"name": "Block-box", "mesh": block, "translation": [4, 0, -2]}),
        json!({"name": "Block-box.001", "mesh": block, "translation": [5.5, 0, -4], "scale": [2, 2, 2]}),
        json!({"name": "Gem", "mesh": gem, "translation": [0, 1, 0], "extras": treasure}),
        json!({"name": "Gem.001", "mesh": gem, "translation": [-5, 2.5, -5.5], "extras": treasure}),
        json!({"name": "Start-spawn", "translation": [0, 0, 4]}),
    ];
    let roots = nodes.map(|node| glb.add("nodes", node));
    glb.finish(&roots)
}
