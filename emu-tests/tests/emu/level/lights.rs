//! A sun's strength, in the units of the program that wrote the file.

use emu_tests::staging::picture;
use emu_tests::{Project, json};

/// The red of a white wall that a sun faces.
fn brightness(generator: &str, lux: f32) -> u8 {
    let lights = json!({"lights": [{"type": "directional", "intensity": lux}]});
    let level = json!({
        "asset": {"version": "2.0", "generator": generator},
        "extensions": {"KHR_lights_punctual": lights},
        "nodes": [{"extensions": {"KHR_lights_punctual": {"light": 0}}}],
    });
    let project = Project::with_scene(json!({"dither": false, "objects": [
        {"position": [0, 0, 2], "components": {"camera": {}}},
        {"components": {"mesh_renderer": {"material": {"color": "#fff"}}}},
        {"prefab": "sun.gltf"},
    ]}));
    picture(&project.file("sun.gltf", level.to_string())).pixel(160, 120)[0]
}

#[test]
fn a_stronger_sun_is_never_darker() {
    let (new, old) = ("Khronos glTF Blender I/O v4.2.57", "Khronos glTF Blender I/O v1.8.19");
    let [dim, next, half] = [50.0, 51.0, 341.5].map(|lux| brightness(new, lux));
    assert!(dim.abs_diff(next) <= 8 && dim < 100 && next + 60 < half, "{dim} {next} {half}");
    assert_eq!(brightness(old, 0.5), half);
    assert!([1.0, 51.0].iter().all(|&lux| brightness("another", lux) >= 240));
}
