//! Project and scene files, good and bad.

use std::fs;
use std::path::Path;

use glam::Vec3;
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::document::{self, *};
use greybox_baker::features::Scene;
use proptest::prelude::*;
use tempfile::TempDir;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn open(input: &Path) -> (Option<Project>, String) {
    let mut diagnostics = Diagnostics::default();
    let project = document::project(input, &mut diagnostics);
    assert!(project.is_some() || diagnostics.has_errors());
    (project, diagnostics.to_string())
}

fn first_scene(input: &Path) -> Scene {
    let (project, said) = open(input);
    assert_eq!(said, "");
    let Content::Scenes(mut scenes) = project.unwrap().content else { panic!("no scenes") };
    scenes.remove(0).scene
}

fn scene(bytes: impl AsRef<[u8]>) -> Scene {
    let folder = folder(&[]);
    fs::write(folder.path().join("a.scene.json"), bytes).unwrap();
    first_scene(&folder.path().join("a.scene.json"))
}

fn complaints(text: &str) -> String {
    let folder = folder(&[("a.scene.json", text), ("ship.glb", ""), ("a.lua", "")]);
    let (_, said) = open(&folder.path().join("a.scene.json"));
    said.replace(&format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR), "")
}

fn with_components(components: &str) -> String {
    format!(r#"{{"objects": [{{"components": {{{components}}}}}]}}"#)
}

const CLEAN: &str = r##"{"version": 1, "background": "#224466", "objects": [
    {"name": "Café", "scale": [2, 2, 2], "static": false, "components": {"camera": {},
     "mesh_renderer": {"mesh": "builtin:sphere", "triangle_budget": 50,
       "vertex_color_mode": "flat_color", "material": {"texture_bits": 4}}}}]}"##;

#[test]
fn absent_fields_take_their_defaults() {
    let scene = scene(CLEAN);
    let object = &scene.objects[0];
    assert!(scene.dither && object.enabled);
    assert_eq!(scene.background.to_bytes(), [0x22, 0x44, 0x66]);
    assert_eq!(object.r#static, Some(false.into()));
    assert_eq!(object.scale.0, Vec3::splat(2.0));
    assert_eq!(object.components.camera.as_ref().unwrap().fov, 60.0);
}

#[test]
fn files_as_people_save_them_read_the_same() {
    let loose = r##"// A level
    {"$schema": "x.json", "version": 1.0, "background": "#246", "fog": null, "objects": [
    {"name": "Café", "scale": 2, "static": false, /* why not */ "components": {"camera": {},
     "mesh_renderer": {"mesh": "Sphere", "triangle_budget": 5e1, "mesh_type": "BuiltIn",
       "vertex_color_mode": "FlatColor", "material": {"texture_bits": 4.0},},},},],}"##;
    let mut loose = scene(loose.replace('\n', "\r\n"));
    loose.objects[0].components.mesh_renderer.as_mut().unwrap().mesh_type = None;
    let clean = scene(CLEAN);
    assert_eq!(loose, clean);
    let marked = format!("\u{feff}{CLEAN}");
    assert_eq!(scene(&marked), clean);
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(scene(marked.encode_utf16().flat_map(order).collect::<Vec<_>>()), clean);
    }
}

#[test]
fn text_in_another_encoding_is_refused_at_its_line() {
    let unmarked: Vec<_> = "{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = b"{\r\"name\": \"Caf\xe9\"}";
    for (bytes, words) in [(&unmarked[..], "a.scene.json:1:2"), (latin, "line 2 is not UTF-8")] {
        let folder = folder(&[]);
        let path = folder.path().join("a.scene.json");
        fs::write(&path, bytes).unwrap();
        let (_, said) = open(&path);
        assert!(said.starts_with("error") && said.contains(words), "{said}");
    }
}

#[test]
fn a_typo_is_shown_in_place_with_a_suggestion() {
    let expected = r#"error: unknown key "positon" in object
 --> a.scene.json:2:4
  |
2 |   {"positon": [0, 1, 0]}
  |    ^^^^^^^^^ did you mean "position"?
"#;
    assert_eq!(complaints("{\"objects\": [\n  {\"positon\": [0, 1, 0]}\n]}"), expected);
}

#[test]
fn one_run_reports_every_error() {
    let said = complaints(
        r#"{"dither": 1, "dither": true, "background": "red",
        "objects": [7, {"position": [1e99, 0, NaN], "components": {"camra": {}}}]}"#,
    );
    assert_eq!(said.matches("error:").count(), 7, "{said}");
}

#[test]
fn each_fault_names_its_cause() {
    for (components, cause) in [
        (r#""camera": {"fov": 500}"#, "\"fov\" is out of range"),
        (r#""camera": {"fov": "60"}"#, "expected a number"),
        (r#""camera": {}, "camera": {}"#, "duplicate key \"camera\""),
        (r#""room": {"priority": 1.5}"#, "whole number"),
        (r#""room": {"size": [1, 2]}"#, "a list of 3 numbers"),
        (r#""portal": {"from": "A"}"#, "has no \"to\""),
        (r#""directional_light": {"direction": [0, 0, 0]}"#, "no length"),
        (r#""point_light": {"color": [255, 0, 0]}"#, "from 0 to 1"),
        (r#""mesh_renderer": {"mesh": "shop.glb"}"#, "did you mean \"ship.glb\"?"),
        (r#""mesh_renderer": {"mesh": "cube"}"#, "did you mean \"builtin:cube\"?"),
        (r#""mesh_renderer": {"mesh": "builtin:cueb"}"#, "did you mean \"cube\"?"),
        (r#""mesh_renderer": {"mesh": "builtin:cube", "mesh_type": "asset"}"#, "is built in"),
        (r#""mesh_renderer": {"mesh": "ship.glb", "mesh_type": "builtin"}"#, "is a path"),
        (r#""mesh_renderer": {"texture": "art\tile.png"}"#, "backslash"),
        (r#""mesh_renderer": {"texture": "art\wall.png"}"#, "backslash"),
        (r#""mesh_renderer": {"material": "ship.glb"}"#, "not a material file"),
        (r#""mesh_renderer": {"material": {"texture_bits": 16}}"#, "\"auto\", 4, 8, 15"),
        (r#""mesh_renderer": {"material": {"flip_book": {"frames": 2}}}"#, "out of range"),
    ] {
        let said = complaints(&with_components(components));
        assert!(said.contains(cause) && said.matches("error:").count() == 1, "{said}");
    }
    for (text, cause) in [
        ("", "empty"),
        ("[]", "expected an object"),
        ("{\"objects\": [", "not valid JSON"),
        (r#"{"version": 2, "hologram": true}"#, "newer"),
        (r#"{"fog": {"start": 9, "end": 3}}"#, "out of range"),
        (r#"{"objects": [{"scale": [1, 0, 1]}]}"#, "out of range"),
    ] {
        let said = complaints(text);
        assert!(said.contains(cause) && said.matches("error:").count() == 1, "{said}");
    }
}

#[test]
fn deep_nesting_is_refused() {
    for depth in [100, 100_000] {
        let objects = r#"[{"children": "#.repeat(depth) + "[]" + &"}]".repeat(depth);
        assert!(complaints(&format!(r#"{{"objects": {objects}}}"#)).contains("too deep"));
    }
}

#[test]
fn paths_are_relative_to_their_file_in_any_slash_and_case() {
    let renderer = r#""mesh_renderer": {"material": "..\\art\\wall.material.json"}"#;
    let folder = folder(&[
        ("greybox.json", r#"{"name": "x", "region": "NTSC-J", "scenes": ["levels/a.scene.json"]}"#),
        ("levels/a.scene.json", &with_components(renderer)),
        ("art/wall.material.json", r#"{"version": 1, "texture": "./Old Wall.PNG"}"#),
        ("art/old wall.png", "found"),
    ]);
    let scene = first_scene(folder.path());
    let material = scene.objects[0].components.mesh_renderer.as_ref().unwrap().overrides();
    let TextureSource::File(path) = material.texture.unwrap().value else { panic!("no file") };
    assert_eq!(fs::read_to_string(path).unwrap(), "found");
    assert_eq!(open(folder.path()).0.unwrap().settings.region, Region::NtscJ);
}

#[test]
fn bad_project_settings_are_refused() {
    for (settings, cause) in [
        (r#"{"name": "../up", "scenes": ["a.scene.json"]}"#, "file name"),
        (r#"{"serial": "12", "scenes": ["a.scene.json"]}"#, "five digits"),
        (r#"{"scenes": ["a.scene.json", "a.scene.json"]}"#, "two scenes"),
        (r#"{"scenes": ["nowhere.json"]}"#, "cannot find"),
        (r#"{"scenes": []}"#, "no scenes"),
        ("{}", "no \"scenes\""),
    ] {
        let (_, said) = open(folder(&[("greybox.json", settings), ("a.scene.json", "{}")]).path());
        assert!(said.contains(cause), "{said}");
    }
    assert!(open(folder(&[]).path()).1.contains("no greybox.json"));
}

#[test]
fn a_model_alone_is_a_project_named_after_it() {
    let folder = folder(&[("wall.gltf.GLB", "")]);
    let path = folder.path().join("wall.gltf.GLB");
    let project = open(&path).0.unwrap();
    assert_eq!((project.settings.name.as_str(), project.content), ("wall", Content::Model(path)));
}

#[test]
fn every_default_and_bound_in_the_schema_loads() {
    let schema = document::schema();
    let kinds = schema["$defs"]["components"]["properties"].as_object().unwrap();
    assert!(kinds.contains_key("camera"));
    for kind in kinds.keys() {
        let record = &schema["$defs"][kind];
        for (key, field) in record["properties"].as_object().unwrap() {
            for value in ["default", "minimum", "maximum"].iter().filter_map(|it| field.get(it)) {
                let mut component = serde_json::json!({key: value});
                if kind == "camera_zone" {
                    component["camera"] = "A".into();
                }
                for required in record["required"].as_array().unwrap() {
                    let key = required.as_str().unwrap();
                    let is_path = matches!(key, "script" | "audio_clip");
                    component[key] = match key {
                        "stops" => serde_json::json!(["A"]),
                        _ => if is_path { "a.lua" } else { "A" }.into(),
                    };
                }
                // Alone, a bound may be at odds with the defaults of other fields, but never with its own.
                let said = complaints(&with_components(&format!("\"{kind}\": {component}")));
                let is_default = field.get("default") == Some(value);
                let own_range = format!("use a number from {} to", field["minimum"]);
                assert!(
                    if is_default { said.is_empty() } else { !said.contains(&own_range) },
                    "{said}"
                );
            }
        }
    }
}

#[test]
fn the_manual_s_example_scene_loads() {
    let example = include_str!("../../docs/scenes.md").split("```json").nth(2).unwrap();
    assert_eq!(scene(example.split("```").next().unwrap()).objects.len(), 4);
}

#[test]
fn the_reference_pages_are_fresh() {
    let lua_api = greybox_baker::lua::reference_page(&greybox_game::api::API);
    for (name, text) in [("components.md", document::reference_page()), ("lua-api.md", lua_api)] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(name);
        if std::env::var_os("GREYBOX_BLESS").is_some() {
            fs::write(&path, &text).unwrap();
        }
        let fresh = fs::read_to_string(path).is_ok_and(|page| page == text);
        assert!(fresh, "docs/{name} is stale; run this test with GREYBOX_BLESS=1");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_scene_loads_or_is_explained(
        at in 0..CLEAN.len(),
        removed in 0..20usize,
        added in r#"[\[\]{}",:\\\n\r0-9eé. -]{0,4}"#,
    ) {
        let mut text = CLEAN.to_owned();
        let range = text.floor_char_boundary(at)..text.floor_char_boundary(at + removed);
        text.replace_range(range, &added);
        let said = complaints(&text);
        prop_assert!(said.is_empty() || said.contains("a.scene.json"), "{said}");
    }
}
