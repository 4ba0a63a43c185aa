//! What a game's saves are called, in the card's directory and in a card manager.

use emu_tests::{Project, json};
use greybox_baker::output::read_catalog;
use greybox_saves::records::{SaveSettings, TITLE};

use crate::steps::{self, scripted};

const SAVES: &str = "function Start() Save.Write(1, {}) end";

fn settings(project: &Project) -> SaveSettings {
    read_catalog(&project.bake().game.exe.unwrap()).unwrap().0.save
}

/// Writes a project into `folder`, with `members` added to its project file.
fn in_folder(parent: Project, folder: &str, members: &str, lua: &str) -> (Project, Project) {
    let scene = scripted(json!({}), "a.lua").to_string();
    let parent = parent
        .file(
            &format!("{folder}/greybox.json"),
            format!(r#"{{{members} "scenes": ["a.json", "b.json"]}}"#),
        )
        .file(&format!("{folder}/a.json"), &scene)
        .file(&format!("{folder}/b.json"), &scene)
        .file(&format!("{folder}/store.lua"), "local card = Save return card")
        .file(&format!("{folder}/a.lua"), lua);
    (Project::at(parent.path().join(folder)), parent)
}

fn parent() -> Project {
    Project::with_scene(json!({}))
}

#[test]
fn a_game_that_saves_needs_a_name_and_is_given_the_line_that_keeps_its_saves() {
    for lua in [SAVES, "local store = require('store') function Start() store.Write(1, {}) end"] {
        let (unnamed, parent) = in_folder(parent(), "test.v2", "", lua);
        let errors = unnamed.errors();
        assert!(
            errors.matches("error").count() == 1 && errors.contains("greybox.json"),
            "{errors}"
        );
        let line = errors.lines().find(|line| line.contains("\"name\"")).unwrap();
        let (renamed, _parent) = in_folder(parent, "moved", line, lua);
        // As on the released card.
        assert_eq!(&settings(&renamed).prefix, b"BAGBOX-33996");
    }
}

#[test]
fn a_serial_is_enough_and_a_game_that_does_not_save_needs_neither() {
    let (project, _parent) = in_folder(parent(), "a", r#""serial": "GBOX-00007","#, SAVES);
    assert_eq!(&settings(&project).prefix, b"BAGBOX-00007");
    let own = "function Start() Save('Save.Write') end function Save(text) print(text) end";
    let (project, _parent) = in_folder(parent(), "a", "", own);
    assert!(!project.bake().diagnostics.to_string().contains("serial"));
}

#[test]
fn a_scene_that_saves_can_be_tried_on_its_own() {
    let (project, _parent) = in_folder(parent(), "a", "", SAVES);
    let warnings = Project::at(project.path().join("b.json")).bake().diagnostics.to_string();
    assert!(warnings.starts_with("warning") && warnings.contains("\"name\": \"b\","), "{warnings}");
}

fn saving() -> Project {
    steps::project(json!({}), &["Save.Write(1, {})"])
}

fn title(project: &Project) -> Vec<u16> {
    let first = settings(project).cover[0];
    let codes = first[TITLE].as_chunks().0.iter().map(|&code| u16::from_be_bytes(code));
    codes.take_while(|&code| code != 0).collect()
}

#[test]
fn a_title_keeps_all_that_shift_jis_has() {
    for (text, codes) in [
        ("魔王・城Ｘ２", &[0x9682, 0x89A4, 0x8145, 0x8FE9, 0x8277, 0x8251][..]),
        ("ｶﾞか\u{3099}〜—", &[0x834B, 0x82AA, 0x8160, 0x815C]),
        ("ΩЯ★", &[0x83B6, 0x8460, 0x819A]),
        ("a-\"'\\~ ", &[0x8281, 0x817C, 0x8168, 0x8166, 0x815F, 0x8160, 0x8140]),
    ] {
        let of_game = saving().setting("title", text);
        assert_eq!(title(&of_game), codes, "{text}");
        assert_eq!(of_game.bake().diagnostics.to_string(), "");
        assert_eq!(title(&saving().setting("save", json!({"title": text}))), codes, "{text}");
    }
}

#[test]
fn other_letters_are_respelled_with_a_warning_or_refused_in_a_title_of_the_saves_own() {
    let (text, plain) = ("Café Straße Ⅱ", "Cafe Strasse II");
    let project = saving().setting("title", text);
    assert_eq!(title(&project), title(&saving().setting("title", plain)));
    assert!(project.bake().diagnostics.to_string().contains(plain));
    assert!(saving().setting("save", json!({"title": text})).errors().contains(plain));
    assert_eq!(parent().setting("title", text).bake().diagnostics.to_string(), "");

    let long = "城".repeat(33);
    assert_eq!(title(&saving().setting("title", long.as_str())), [0x8FE9; 32]);
    assert!(saving().setting("save", json!({"title": long})).errors().contains("too long"));
}
