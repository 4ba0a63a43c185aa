//! A scene that is slow to load.

use glam::{IVec2, Vec4};
use greybox_art::paint::{hash, png};
use greybox_art::sound::wav;
use serde_json::json;

use crate::Project;

const TEXTURE_BYTES: u32 = 128 * 256 * 2;

/// Adds the scene "heavy", with `bytes` of textures and sound that are noise and do not compress.
pub fn heavy_scene(mut project: Project, bytes: u32) -> Project {
    let textures = bytes * 9 / 16 / TEXTURE_BYTES;
    let mut objects = vec![json!({"position": [0, 0, 4], "components": {"camera": {}}})];
    for index in 0..textures {
        let name = format!("noise{index}.png");
        let noise = |at| Vec4::from([0, 1, 2, 3].map(|it| hash(at, 4 * index + it))).with_w(1.0);
        let material = json!({"texture": name, "texture_bits": 15, "unlit": true});
        let renderer = json!({"mesh": "builtin:quad", "material": material});
        objects.push(json!({"position": [index, 0, 0], "components": {"mesh_renderer": renderer}}));
        project = project.file(&name, png([128, 256], noise));
    }
    let samples = (bytes - textures * TEXTURE_BYTES).div_ceil(16) * 28;
    let hiss = |time: f64| [f64::from(hash(IVec2::new((time * 22_050.5) as i32, 0), 9)) - 0.5];
    project
        .file("hiss.wav", wav(22_050, f64::from(samples) / 22_050.0, hiss))
        .scene("heavy", json!({"audio": {"sounds": ["hiss.wav"]}, "objects": objects}))
}
