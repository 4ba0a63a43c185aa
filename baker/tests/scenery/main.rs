//! Scenes are baked, and their geometry is read back as the console reads it.

mod backs;
mod baked;
mod cells;
mod levels;
mod owners;
mod settings;
mod skins;
mod vast;

use glam::{Vec2, Vec3};
use greybox_art::glb;
use greybox_art::mesh::{Mesh, Paint, Vertex};
use serde_json::{Value, json};

fn camera(position: [f32; 3]) -> Value {
    json!({"position": position, "components": {"camera": {}}})
}

fn shown(mut object: Value, renderer: Value) -> Value {
    object["components"]["mesh_renderer"] = renderer;
    object
}

/// Ground of `quads` by `quads` squares, `size` metres across. `shape` gives a height and a colour.
fn terrain(size: f32, quads: u32, repeat: f32, shape: impl Fn(Vec2) -> (f32, Vec3)) -> Vec<u8> {
    glb::model(&[terrain_mesh(size, quads, repeat, shape)])
}

fn terrain_mesh(size: f32, quads: u32, repeat: f32, shape: impl Fn(Vec2) -> (f32, Vec3)) -> Mesh {
    let mut mesh = Mesh::new(Paint::Color(Vec3::ONE), repeat);
    mesh.grid([quads; 2], |column, row| {
        let place = (Vec2::new(row as f32, column as f32) / quads as f32 - 0.5) * size;
        let (height, color) = shape(place);
        let position = Vec3::new(place.x, height, place.y);
        Vertex { position, normal: Vec3::Y, uv: place / repeat, color }
    });
    mesh
}

fn hills(place: Vec2) -> (f32, Vec3) {
    (1.5 * (place.x / 7.0).sin() * (place.y / 9.0).cos(), Vec3::ONE)
}
