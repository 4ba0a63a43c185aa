//! The shape keys of glTF files, and where their clips begin.

use glam::Vec3;
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::import::Importer;
use serde_json::{Value, json};

use super::{assert_near, folder, read, read_quietly};
use crate::{BASE64_STANDARD, Engine, corners, open};

/// A triangle, whose first key raises its last corner by 2 m and tilts its normals, and whose second
/// moves it 1 m along X. A clip has keys at one second and at three.
fn shaped(change: impl FnOnce(&mut Value)) -> String {
    let floats = [
        [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0],
        [0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0],
        [1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0, 0.0],
        [f32::from_bits(2), 0.0, 2.0, 0.0, 1.0, 3.0, 0.0, 0.0, 0.0],
    ];
    let bytes = BASE64_STANDARD.encode(bytemuck::cast_slice(&floats));
    let accessor = |at: u32, count: u32, kind: &str| json!({"bufferView": 0, "byteOffset": 4 * at, "componentType": 5126, "count": count, "type": kind});
    let sparse = json!({"count": 1, "indices": {"bufferView": 0, "byteOffset": 108, "componentType": 5125}, "values": {"bufferView": 0, "byteOffset": 112}});
    let mut file = json!({
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": 144, "uri": format!("data:;base64,{bytes}")}],
        "bufferViews": [{"buffer": 0, "byteLength": 144}],
        "accessors": [
            accessor(0, 3, "VEC3"), accessor(9, 3, "VEC3"), accessor(18, 3, "VEC3"),
            {"componentType": 5126, "count": 3, "type": "VEC3", "sparse": sparse},
            accessor(31, 2, "SCALAR"), accessor(0, 4, "SCALAR"),
        ],
        "meshes": [{"weights": [1, 0.5], "primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "targets": [{"POSITION": 3, "NORMAL": 2}, {"POSITION": 2}]}]}],
        "nodes": [{"mesh": 0}],
        "animations": [{"samplers": [{"input": 4, "output": 5}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}],
    });
    change(&mut file);
    file.to_string()
}

#[test]
fn shape_keys_have_the_weights_of_their_node_or_else_of_their_mesh() {
    let tip = |file: String| corners(&read_quietly(&[("a.gltf", &file)])).next().unwrap()[2];
    let of_mesh = tip(shaped(|_| ()));
    assert_near(of_mesh.position, [0.5, 3.0, 0.0]);
    assert_near(of_mesh.normal, Vec3::new(1.0, 0.0, 1.0).normalize().into());
    let of_node = tip(shaped(|it| {
        it["nodes"][0] = json!({"mesh": 0, "weights": [0, -1], "scale": [2, 2, 2]})
    }));
    assert_near(of_node.position, [-2.0, 2.0, 0.0]);
    assert_near(of_node.normal, [0.0, 0.0, 1.0]);
}

#[test]
fn what_a_shape_key_cannot_do_is_said() {
    let target = |key: &str, accessor: u32| {
        shaped(|it| it["meshes"][0]["primitives"][0]["targets"][0][key] = accessor.into())
    };
    let (model, said) = open(&folder(&[("a.gltf", &target("POSITION", 4))]).path().join("a.gltf"));
    assert!(model.is_none() && said.contains("not valid glTF"), "{said}");
    let said = read(&[("a.gltf", &target("COLOR_0", 2))]).1;
    assert!(said.contains("its shape keys do not change COLOR_0"), "{said}");
}

#[test]
fn a_clip_from_blender_begins_at_its_first_key_and_any_other_at_zero() {
    for (generator, seconds) in [("Khronos glTF Blender I/O v4.2.57", 2.0), ("Another", 3.0)] {
        let folder =
            folder(&[("a.gltf", &shaped(|it| it["asset"]["generator"] = generator.into()))]);
        let rig =
            Importer::default().rig(&folder.path().join("a.gltf"), &mut Diagnostics::default());
        let clip = &rig.as_ref().unwrap().clips[0];
        assert_eq!((clip.seconds, clip.weights[1].at(seconds - 0.5).x), (seconds, 0.75));
    }
}
