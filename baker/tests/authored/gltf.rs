use base64::prelude::*;
use bytemuck::cast_slice;
use glam::Vec3;
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::import::{Alpha, Importer, Model, Property};
use meshopt::encoding::{self, EncodeExpMode};
use serde_json::{Value, json};

use super::{assert_near, depths, folder, read, read_quietly, texels};
use crate::{corners, import};

const TRIANGLE: [[f32; 3]; 3] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

/// One node shows [`TRIANGLE`] in `material`.
fn document(material: Value) -> Value {
    let images = ["red", "mask", "leaf", "glow"].map(|it| json!({"uri": format!("{it}.png")}));
    let mut gltf = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {}, "material": 0}]}],
        "materials": [material],
        "images": images,
        "textures": [{"source": 0}, {"source": 1}, {"source": 2}, {"source": 3}],
        "accessors": [], "bufferViews": [], "buffers": [],
    });
    attribute(&mut gltf, "POSITION", &TRIANGLE);
    gltf
}

fn push(gltf: &mut Value, list: &str, item: Value) -> usize {
    gltf[list].as_array_mut().unwrap().push(item);
    gltf[list].as_array().unwrap().len() - 1
}

fn buffer(gltf: &mut Value, bytes: &[u8]) -> Value {
    let uri = format!("data:;base64,{}", BASE64_STANDARD.encode(bytes));
    let buffer = push(gltf, "buffers", json!({"byteLength": bytes.len(), "uri": uri}));
    json!({"buffer": buffer, "byteLength": bytes.len()})
}

fn accessor<const N: usize>(gltf: &mut Value, items: &[[f32; N]]) -> usize {
    let view = buffer(gltf, cast_slice(items.as_flattened()));
    let view = push(gltf, "bufferViews", view);
    let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1];
    let accessor =
        json!({"bufferView": view, "componentType": 5126, "count": items.len(), "type": kind});
    push(gltf, "accessors", accessor)
}

fn attribute<const N: usize>(gltf: &mut Value, name: &str, items: &[[f32; N]]) {
    gltf["meshes"][0]["primitives"][0]["attributes"][name] = accessor(gltf, items).into();
}

#[track_caller]
fn model(gltf: &Value) -> Model {
    Model::clone(&read_quietly(&[("a.gltf", &gltf.to_string())]))
}

fn node(name: &str, depth: f32) -> Value {
    json!({"name": name, "mesh": 0, "translation": [0, 0, depth]})
}

#[test]
fn opacity_is_the_factor_times_the_vertex_alpha() {
    for (mode, factor, vertex, alpha) in [
        ("OPAQUE", 0.0, 0.0, Some(Alpha::Opaque)),
        ("BLEND", 0.0, 1.0, None),
        ("BLEND", 1.0, 0.0, None),
        ("BLEND", 0.5, 0.5, Some(Alpha::Blend(0.25))),
        ("MASK", 0.49, 1.0, None),
        ("MASK", 1.0, 0.49, None),
        ("MASK", 0.5, 1.0, Some(Alpha::Cutout(1.0))),
        ("MASK", 1.0, 0.8, Some(Alpha::Cutout(0.625))),
    ] {
        let color = json!({"baseColorFactor": [1, 1, 1, factor]});
        let mut gltf = document(json!({"alphaMode": mode, "pbrMetallicRoughness": color}));
        attribute(&mut gltf, "COLOR_0", &[[1.0, 1.0, 1.0, vertex]; 3]);
        let seen = model(&gltf).surfaces[0].material.alpha;
        assert_eq!(Some(seen).filter(|it| !it.is_invisible()), alpha, "{mode} {factor} {vertex}");
    }
}

#[test]
fn transmission_is_glass() {
    let glass = |more: Value| {
        let red = json!({"baseColorTexture": {"index": 2}});
        let gltf = document(
            json!({"pbrMetallicRoughness": red, "extensions": {"KHR_materials_transmission": more}}),
        );
        let material = model(&gltf).surfaces.remove(0).material;
        (material.alpha, texels(&material).iter().map(|it| it[3]).collect::<Vec<_>>())
    };
    assert_eq!(glass(json!({"transmissionFactor": 1})), (Alpha::Blend(0.5), vec![255, 255]));
    let mapped = json!({"transmissionFactor": 1, "transmissionTexture": {"index": 1}});
    assert_eq!(glass(mapped), (Alpha::Blend(1.0), vec![128, 255]));
}

#[test]
fn emission_adds_to_the_colour_and_ignores_the_lights_once_it_is_the_stronger() {
    for (base, strength, color, unlit) in [
        ([0.0, 0.0, 0.0], 9.0, [0.0, 1.0, 0.0], true),
        ([0.856, 0.0, 0.0], 1.0, [0.5, 1.0, 0.0], true),
        ([1.0, 0.0, 0.0], 0.05, [0.983, 0.248, 0.0], false),
    ] {
        let gltf = document(json!({
            "pbrMetallicRoughness": {"baseColorFactor": base},
            "emissiveFactor": [0, 1, 0],
            "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": strength}},
        }));
        let material = model(&gltf).surfaces.remove(0).material;
        assert_near(material.color, color);
        assert_eq!(material.unlit, unlit);
    }
}

#[test]
fn an_emissive_map_joins_the_texture_and_only_the_faces_that_glow_are_unlit() {
    let mut gltf = document(json!({
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
        "emissiveFactor": [1, 1, 1],
        "emissiveTexture": {"index": 3},
    }));
    attribute(&mut gltf, "POSITION", &[TRIANGLE; 2].concat());
    attribute(&mut gltf, "TEXCOORD_0", &[[[0.25, 0.5]; 3], [[0.75, 0.5]; 3]].concat());
    let [plain, lamp] = &model(&gltf).surfaces[..] else { panic!() };
    assert_eq!((plain.material.unlit, plain.vertices[0].uv.x), (false, 0.25));
    assert_eq!((lamp.material.unlit, lamp.vertices[0].uv.x), (true, 0.75));
    assert_eq!(texels(&lamp.material), [[255, 0, 0, 255], [137, 255, 0, 255]]);

    gltf["materials"][0]["emissiveTexture"]["texCoord"] = json!(1);
    let (model, said) = read(&[("a.gltf", &gltf.to_string())]);
    assert_eq!(texels(&model.surfaces[0].material), [[255, 0, 0, 255]; 2]);
    assert!(said.contains("the emission map of \"material 0\" is left out"), "{said}");
}

#[test]
fn a_lost_emissive_map_leaves_the_colour_as_it_is() {
    let mut gltf = document(json!({
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
        "emissiveFactor": [1, 1, 1],
        "emissiveTexture": {"index": 3},
    }));
    gltf["images"][3]["uri"] = json!("lost.png");
    let (model, said) = read(&[("a.gltf", &gltf.to_string())]);
    let material = &model.surfaces[0].material;
    assert_eq!((material.unlit, texels(material)), (false, vec![[255, 0, 0, 255]; 2]));
    assert!(said.contains("lost.png") && said.contains("the emission map is ignored"), "{said}");
}

#[test]
fn hidden_nodes_coarser_levels_and_hulls_are_not_drawn() {
    let mut gltf = document(json!({}));
    let names =
        ["Off", "Below", "Fine", "Coarse", "Rock_LOD1", "Rock_LOD0", "UCX_Rock", "Tree_LOD2"];
    gltf["nodes"] = names.iter().zip(0..).map(|(name, at)| node(name, at as f32)).collect();
    gltf["nodes"][0]["extensions"] = json!({"KHR_node_visibility": {"visible": false}});
    gltf["nodes"][0]["children"] = json!([1]);
    gltf["nodes"][2]["extensions"] = json!({"MSFT_lod": {"ids": [3]}});
    gltf["extensionsRequired"] = json!(["KHR_node_visibility", "MSFT_lod"]);
    assert_eq!(depths(&model(&gltf)), [2.0, 5.0, 7.0]);

    gltf["nodes"] = json!([node("UCX_Rock", 1.0)]);
    assert_eq!(depths(&model(&gltf)), [1.0], "a file of hulls alone is for a collider");
}

#[test]
fn gpu_instances_are_placed_within_their_node() {
    let mut gltf = document(json!({}));
    let places = accessor(&mut gltf, &[[0.0, 0.0, 1.0], [0.0, 0.0, 2.0]]);
    let turns = accessor(&mut gltf, &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 0.0]]);
    let copies = json!({"attributes": {"TRANSLATION": places, "ROTATION": turns}});
    gltf["nodes"][0] =
        json!({"mesh": 0, "scale": [3, 3, 3], "extensions": {"EXT_mesh_gpu_instancing": copies}});
    gltf["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
    let tips: Vec<_> = corners(&model(&gltf)).map(|it| it[1].position).collect();
    assert_eq!(tips, [Vec3::new(3.0, 0.0, 3.0), Vec3::new(-3.0, 0.0, 6.0)]);

    gltf["accessors"][places]["count"] = json!(2_000_000);
    assert!(import(&[("a.gltf", &gltf.to_string())]).1.contains("more than 1000000 triangles"));
}

#[test]
fn meshopt_views_are_unpacked_and_bad_ones_are_refused() {
    let mut gltf = document(json!({}));
    let floats = encoding::encode_filter_exp(&TRIANGLE, 15, EncodeExpMode::Separate);
    let positions = encoding::encode_vertex_buffer(&floats).unwrap();
    let indices = encoding::encode_index_buffer(&[0, 2, 1], 3).unwrap();
    let absent = push(&mut gltf, "buffers", json!({"byteLength": 64}));
    let mut view = |bytes: &[u8], stride: usize, mode: &str, filter: &str| {
        let mut packed = buffer(&mut gltf, bytes);
        let layout = json!({"count": 3, "byteStride": stride, "mode": mode, "filter": filter});
        packed.as_object_mut().unwrap().extend(layout.as_object().unwrap().clone());
        json!({"buffer": absent, "byteLength": 3 * stride, "extensions": {"EXT_meshopt_compression": packed}})
    };
    let views =
        [view(&positions, 12, "ATTRIBUTES", "EXPONENTIAL"), view(&indices, 2, "TRIANGLES", "NONE")];
    gltf["bufferViews"] = json!(views);
    let indices = json!({"bufferView": 1, "componentType": 5123, "count": 3, "type": "SCALAR"});
    gltf["meshes"][0]["primitives"][0]["indices"] = push(&mut gltf, "accessors", indices).into();
    gltf["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
    assert_eq!(corners(&model(&gltf)).map(crate::area).sum::<Vec3>(), Vec3::NEG_Z / 2.0);

    for (view, field, value, cause) in [
        (0, "byteStride", 6, "cannot be unpacked"),
        (0, "byteLength", 9, "cannot be unpacked"),
        (1, "count", 4, "cannot be unpacked"),
        (0, "count", 1 << 30, "more than 256 MiB"),
    ] {
        let mut gltf = gltf.clone();
        gltf["bufferViews"][view]["extensions"]["EXT_meshopt_compression"][field] = json!(value);
        let (model, said) = import(&[("a.gltf", &gltf.to_string())]);
        assert!(model.is_none() && said.contains(cause), "{said}");
    }
}

#[test]
fn draco_without_a_fallback_is_refused_even_if_it_is_not_required() {
    let mut gltf = document(json!({}));
    gltf["meshes"][0]["primitives"][0]["extensions"] = json!({"KHR_draco_mesh_compression": {}});
    assert_eq!(model(&gltf).triangle_count(), 1);
    gltf["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    let (model, said) = import(&[("a.gltf", &gltf.to_string())]);
    assert!(model.is_none() && said.contains("KHR_draco_mesh_compression"), "{said}");
}

#[test]
fn a_channel_may_have_no_node_or_name_it_by_a_pointer() {
    let mut gltf = document(json!({}));
    let (times, places) =
        (accessor(&mut gltf, &[[0.0], [1.0], [2.0]]), accessor(&mut gltf, &TRIANGLE));
    let pointer = |to: &str| json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": to}}});
    let targets = [
        json!({"path": "scale"}),
        pointer("/materials/0/emissiveFactor"),
        pointer("/nodes/0/translation"),
    ];
    gltf["animations"] = json!([{
        "samplers": [{"input": times, "output": places}],
        "channels": targets.map(|target| json!({"sampler": 0, "target": target})),
    }]);
    assert_eq!(model(&gltf).triangle_count(), 1);

    let (folder, mut said) = (folder(&[("a.gltf", &gltf.to_string())]), Diagnostics::default());
    let rig = Importer::default().rig(&folder.path().join("a.gltf"), &mut said).unwrap();
    let moved: Vec<_> = rig.clips[0].channels.iter().map(|it| (it.node, it.property)).collect();
    assert_eq!(moved, [(0, Property::Position)]);
    assert!(said.to_string().contains("/materials/0/emissiveFactor is left out"), "{said}");
}

#[test]
fn harmless_flaws_are_passed_over() {
    let mut gltf = document(json!({
        "name": null,
        "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 1], "metallicFactor": "none"},
        "emissiveFactor": [0, 0, 0, 1],
    }));
    gltf["accessors"][0]["count"] = json!(3.0);
    gltf["accessors"][0]["min"] = json!([null]);
    gltf["scene"] = json!(0);
    gltf["nodes"][0]["extras"] = json!("a note");
    gltf["cameras"] = json!([{"type": "perspective", "perspective": {}}]);
    assert_eq!(model(&gltf).surfaces[0].material.color, Vec3::new(1.0, 0.0, 1.0));
}

#[test]
fn a_texture_may_name_its_image_only_in_an_extension() {
    let mut gltf = document(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    gltf["textures"][0] = json!({"extensions": {"EXT_texture_webp": {"source": 3}}});
    gltf["extensionsRequired"] = json!(["EXT_texture_webp"]);
    assert_eq!(texels(&model(&gltf).surfaces[0].material)[1], [0, 255, 0, 255]);
}

#[test]
fn what_the_console_cannot_show_is_named_in_one_warning() {
    let coat = json!({"KHR_materials_clearcoat": {"clearcoatFactor": 1}, "KHR_materials_sheen": {"sheenColorFactor": [0.0, 0.0, 0.0]}});
    let gltf =
        document(json!({"name": "Paint", "normalTexture": {"index": 0}, "extensions": coat}));
    let (_, said) = read(&[("a.gltf", &gltf.to_string())]);
    assert!(
        said.contains(": the clear coat of \"Paint\"; the normal map of \"Paint\"\n"),
        "{said}"
    );
    assert_eq!(said.matches("warning:").count(), 1);
}
