//! The same programs as the scripts of a scene, on the console.

use emu_tests::{Project, json};

use crate::{Program, module};

const SEPARATOR: &str = "=== next program";

/// What each program prints. They share one heap.
pub(crate) fn outputs(programs: &[Program]) -> Vec<String> {
    let names =
        programs.iter().flat_map(|it| [it.name.as_str(), "separator.lua"]).chain(["quit.lua"]);
    let scripts: Vec<_> = names.map(|name| json!({"script": name})).collect();
    let project =
        Project::with_scene(json!({"objects": [{"components": {"lua_behaviour": scripts}}]}))
            .setting("lua", json!({"callback_cycles": 2e9}))
            .file("separator.lua", format!("print '{SEPARATOR}'"))
            .file("quit.lua", "Application.Quit(0)");
    let project = programs
        .iter()
        .chain([&module()])
        .fold(project, |project, it| project.file(&it.name, &it.text));
    let mut run = project.bake().boot_exe();
    assert_eq!(run.until_quit(), 0);
    let outputs: Vec<_> =
        run.log().split_terminator(&format!("{SEPARATOR}\n")).map(String::from).collect();
    assert_eq!(outputs.len(), programs.len());
    outputs
}
