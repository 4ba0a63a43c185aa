//! Thousands of names, right and wrong.

use serde_json::{Value, json};

use crate::{Project, assert_linear, object};

fn script(file: &str) -> Value {
    object(json!({"lua_behaviour": {"script": file}}))
}

#[test]
fn objects_whose_parents_were_renamed_each_get_a_suggestion() {
    let project = Project::new();
    assert_linear(120, |count| {
        let pair = |it| {
            let child = json!({"name": format!("Leaf{it}"), "parent": format!("Tre.{it:04}")});
            [json!({"name": format!("Tree.{it:04}")}), child]
        };
        let outcome = project.bake((0..count).flat_map(pair));
        assert_eq!(outcome.said.matches("did you mean \"Tree.").count(), count);
        assert!(outcome.said.contains("did you mean \"Tree.0077\""));
        outcome
    });
}

#[test]
fn a_file_shows_500_errors_and_a_part_of_a_long_line() {
    let project = Project::new();
    let outcome = project.bake(vec![json!({"parent": "Gone"}); 5000]);
    assert_eq!(outcome.said.matches("no object is named").count(), 500);
    let column = r#"{"objects":[{"parent":"#.len() + 1;
    assert!(outcome.said.contains(&format!("main.scene.json:1:{column}")), "{}", outcome.said);
    outcome.assert_refused("only the first 500 errors are shown", 100);
}

#[test]
fn a_path_tells_apart_the_like_parts_of_many_houses() {
    let project = Project::new();
    let house = |it| {
        let frame = json!({"name": "Frame", "children": [{"name": "Door"}]});
        let knob = json!({"parent": format!("House{it}/Frame/Door")});
        [json!({"name": format!("House{it}"), "children": [frame]}), knob]
    };
    project.bake((0..1000).flat_map(house)).baked();
    let vague = (0..1000).flat_map(house).chain([json!({"parent": "Frame/Door"})]);
    project.bake(vague).assert_refused("1000 objects are named \"Frame/Door\"", 100);
}

#[test]
fn misspelt_files_in_a_full_folder() {
    let project = Project::new();
    assert_linear(100, |count| {
        (0..count).for_each(|it| _ = project.write(&format!("part{it:03}.lua"), ""));
        let outcome = project.bake((0..count).map(|it| script(&format!("prat{it:03}.lua"))));
        assert!(outcome.said.contains("did you mean \"part042.lua\""), "{}", outcome.said);
        outcome
    });
}

#[test]
fn a_chain_of_two_thousand_modules() {
    let project = Project::new();
    let chain = |count: usize, link: &str| {
        for it in 0..count {
            project.write(&format!("m{it}.lua"), link.replace("NEXT", &format!("m{}", it + 1)));
        }
        project.write(&format!("m{count}.lua"), "return 1");
        project.bake([script("m0.lua")])
    };
    assert_linear(500, |count| {
        let outcome = chain(count, "return function() return require('NEXT') end");
        outcome.baked();
        outcome
    });
    chain(18, "return require('NEXT')").baked();
    for count in [19, 2000] {
        let outcome = chain(count, "return require('NEXT')");
        outcome.assert_refused("more than 18 modules would load inside each other", 100);
        assert!(outcome.said.contains("m18.lua:1:8"), "{}", outcome.said);
    }
    project.write("first.lua", "for _, it in ipairs {1} do require('m10') end");
    project.write("m20.lua", "return 1");
    project.bake([script("first.lua"), script("m0.lua")]).baked();
}

#[test]
fn a_block_of_many_labels() {
    let project = Project::new();
    let local = "x".repeat(100);
    assert_linear(500, |count| {
        let steps: String = (0..count).map(|it| format!("goto step{it} ::step{it}::\n")).collect();
        let after = steps.replace("step", "later");
        project.write("a.lua", format!("{steps}local {local} = 1\n{after}print({local})"));
        let outcome = project.bake([script("a.lua")]);
        outcome.baked();
        outcome
    });
}

#[test]
fn misspelt_globals() {
    let project = Project::new();
    assert_linear(120, |count| {
        let line = |it| format!("speed_{it:04} = sped_{it:04}\n");
        project.write("a.lua", (0..count).map(line).collect::<String>());
        let outcome = project.bake([script("a.lua")]);
        assert!(outcome.said.contains("did you mean \"speed_0099\""), "{}", outcome.said);
        outcome
    });
}

#[test]
fn a_script_that_names_every_element() {
    let project = Project::new();
    assert_linear(100, |count| {
        let line = |it| format!("UI.SetOpacity('box{it}', 1)\n");
        project.write("a.lua", (0..count).map(line).collect::<String>());
        let elements = (0..count).map(|it| json!({"type": "panel", "name": format!("Box{it}")}));
        let canvas = json!({"name": "Boxes", "elements": Vec::from_iter(elements)});
        let outcome =
            project.bake_scene(json!({"objects": [script("a.lua")], "canvases": [canvas]}));
        assert!(outcome.said.contains("did you mean \"Box99\""), "{}", outcome.said);
        outcome
    });
}
