//! Input that is odd, or asks for far too much.

use emu_tests::{Project, json};

fn refusal(object: serde_json::Value, files: &[(String, Vec<u8>)]) -> String {
    let project = Project::with_scene(json!({"objects": [object]}));
    files.iter().fold(project, |project, (name, bytes)| project.file(name, bytes)).errors()
}

#[test]
fn an_image_that_declares_a_huge_size_is_refused_unread() {
    let mut tga = vec![0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 32, 0];
    tga.resize(100, 0);
    let object = json!({"components": {"mesh_renderer": {"texture": "a.tga"}}});
    assert!(refusal(object, &[("a.tga".into(), tga)]).contains("too large"));
}

#[test]
fn prefabs_that_multiply_are_refused() {
    let prefab = |level: u32| {
        let children = vec![
            json!({"prefab": format!("{}.prefab.json", level + 1)});
            if level < 7 { 30 } else { 0 }
        ];
        (format!("{level}.prefab.json"), json!({"children": children}).to_string().into())
    };
    let said = refusal(json!({"prefab": "0.prefab.json"}), &(0..8).map(prefab).collect::<Vec<_>>());
    assert_eq!(said.matches("prefabs make more than").count(), 1, "{said}");
}

#[test]
fn lua_that_nests_without_end_is_refused() {
    let object = json!({"components": {"lua_behaviour": {"script": "a.lua"}}});
    for part in ["(", "{", "-", "not ", "function() return ", "1 .. ", "2 ^ ", "1 + ", "x.", "f("] {
        let lua = format!("x = {}1", part.repeat(50_000));
        assert!(
            refusal(object.clone(), &[("a.lua".into(), lua.into())]).contains("a.lua"),
            "{part}"
        );
    }
}

#[test]
fn a_bake_writes_only_inside_its_folder_whatever_the_name() {
    for name in ["../escape", "/tmp/escape", "a\\b", "c:d"] {
        assert!(
            Project::with_scene(json!({}))
                .setting("name", name)
                .errors()
                .contains("usable as a file name")
        );
    }
}

#[test]
fn decomposed_accents_and_lone_carriage_returns_give_the_same_disc() {
    let disc = |accent: &str, file_accent: &str, line_end: &str| {
        let object = json!({"name": format!("Caf{accent}"), "components": {
            "lua_behaviour": {"script": "a.lua"}, "mesh_renderer": {"mesh": "caf\u{e9}.obj"}}});
        Project::with_scene(json!({"objects": [object]}))
            .file(
                "a.lua",
                format!("-- a remark{line_end}print(GameObject.Find('Caf{accent}')){line_end}"),
            )
            .file(&format!("caf{file_accent}.obj"), "v 0 0 0\nv 1 0 0\nv 1 1 0\nf 1 2 3")
            .bake()
            .game
            .bin
    };
    assert!(disc("\u{e9}", "\u{e9}", "\n") == disc("e\u{301}", "e\u{301}", "\r"));
}
