//! Large images, sounds and models.

use greybox_art::sound::tone;
use image::{GrayImage, Luma};
use serde_json::{Value, json};

use crate::{MIB, Outcome, Project, object};

fn textured(file: &str) -> Value {
    object(json!({"mesh_renderer": {"material": {"texture": file, "texture_size": 16}}}))
}

#[test]
fn only_a_few_large_images_are_decoded_at_once() {
    const DECODED: usize = 4 * 1024 * 1024;
    let project = Project::new();
    let object = |shade: u8| {
        let header = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 4, 8, 0];
        project.write(&format!("{shade}.tga"), [&header[..], &vec![8 * shade; MIB]].concat());
        textured(&format!("{shade}.tga"))
    };
    let outcome = project.bake((0..24).map(object));
    assert_eq!(outcome.baked().report["textures"].as_array().unwrap().len(), 24);
    assert!(outcome.cost.peak < 8 * DECODED, "{:?}", outcome.cost);
}

#[test]
fn an_image_of_any_format_may_have_8192_pixels_a_side() {
    let project = Project::new();
    for name in ["a.png", "a.jpg", "a.bmp", "a.tga"] {
        let bake = |width, height| {
            GrayImage::from_pixel(width, height, Luma([90])).save(project.write(name, "")).unwrap();
            project.bake([textured(name)])
        };
        bake(8192, 2).baked();
        bake(8193, 2).assert_refused("too large", 20);
        bake(2, 8193).assert_refused("too large", 20);
    }
}

/// `seconds` of silence on a CD.
fn write_wav(project: &Project, name: &str, seconds: usize) {
    let (size, words) = (seconds * 176_400, |words: &[u32]| bytemuck::cast_slice(words).to_vec());
    let format = words(&[16, 0x2_0001, 44_100, 176_400, 0x10_0004]);
    let start = [b"RIFF\0\0\0\0WAVEfmt ", &format[..], b"data", &words(&[size as u32])].concat();
    project.write_sparse(name, &start, start.len() + size);
}

fn with_music(project: &Project, files: &[String]) -> Outcome {
    project
        .write("greybox.json", json!({"scenes": ["main.scene.json"], "music": files}).to_string());
    project.bake([])
}

#[test]
fn a_long_sound_is_refused_unread() {
    let project = Project::new();
    write_wav(&project, "a.wav", 36 * 60 + 1);
    let size = 50 * MIB as u32;
    let vag = [*b"VAGp", [0; 4], [0; 4], size.to_be_bytes(), 22_050_u32.to_be_bytes()].concat();
    project.write_sparse("a.vag", &vag, 48 + size as usize);
    // Mono sectors at half the rate, of which 10,125 last 36 minutes.
    let mut sector = [1, 0, 4, 4].repeat(2);
    sector.resize(2336, 0);
    project.write("a.xa", sector.repeat(10_126));
    for name in ["a.wav", "a.vag", "a.xa"] {
        with_music(&project, &[name.into()]).assert_refused("the sound is too long", 5);
    }
    write_wav(&project, "a.wav", 36 * 60);
    let extent = greybox_baker::import::measure_sound(&project.folder.path().join("a.wav"));
    assert_eq!(extent.unwrap().frames, 36 * 60 * 44_100);
}

#[test]
fn sounds_that_overfill_the_disc_or_sound_ram_are_refused_unread() {
    let project = Project::new();
    let tracks = Vec::from_iter((0..8).map(|it| format!("{it}.wav")));
    tracks.iter().for_each(|name| write_wav(&project, name, 20 * 60));
    project.write("short.wav", tone(440.0, 8000, 0.1));
    let sounds = json!({"audio": {"sounds": ["short.wav", "0.wav"]}});
    project.bake_scene(sounds).assert_refused("0.wav (1200.0 s at 22050 Hz)", 5);
    with_music(&project, &tracks).assert_refused("too large for a disc", 5);
}

/// An accessor with no buffer holds zeros.
fn zeros(count: usize, kind: &str) -> Value {
    json!({"componentType": 5126, "count": count, "type": kind})
}

fn model(triangles: usize, keys: usize) -> String {
    let channel = json!({"sampler": 0, "target": {"node": 0, "path": "translation"}});
    json!({
        "asset": {"version": "2.0"},
        "accessors": [zeros(3 * triangles, "VEC3"), zeros(keys, "SCALAR"), zeros(keys, "VEC3")],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}],
        "animations": [{"samplers": [{"input": 1, "output": 2}], "channels": [channel]}],
    })
    .to_string()
}

#[test]
fn keys_and_triangles_each_have_their_own_limit() {
    let project = Project::new();
    let animated = || project.bake([object(json!({"animator": {"skin": "a.gltf"}}))]);
    project.write("a.gltf", model(1, 8_000_001));
    animated().assert_refused("more than 8000000 keys", 5);
    project.write("a.gltf", model(1_000_001, 1));
    animated().assert_refused("more than 1000000 triangles", 5);

    let (path, mut said) = (project.write("a.gltf", model(1, 3_000_001)), Default::default());
    let rig = greybox_baker::import::Importer::default().rig(&path, &mut said);
    assert_eq!(rig.unwrap_or_else(|| panic!("{said}")).clips[0].channels[0].times.len(), 3_000_001);

    project
        .write("a.obj", "v 0 0 0\n".to_owned() + &format!("f{}\n", " 1".repeat(1002)).repeat(1001));
    let outcome = project.bake([object(json!({"mesh_renderer": {"mesh": "a.obj"}}))]);
    outcome.assert_refused("more than 1000000 triangles", 10);
}
