//! What the baker says of a script that several scenes use.

use emu_tests::scripted::running;
use emu_tests::{Project, json};

#[test]
fn a_shared_script_may_call_a_function_that_only_one_of_its_scenes_has() {
    let scene = |scripts: &[&str]| json!({"objects": Vec::from_iter(scripts.iter().map(|it| running(it, json!({}))))});
    let project = Project::with_scene(scene(&["sword", "porch"]))
        .scene("crypt", scene(&["sword", "ghoul"]))
        .file(
            "sword.lua",
            "function OnTriggerEnter(self, other) other:Invoke('Wound') other:Invoke('Wonud') end",
        )
        .file("porch.lua", "function Start(self) self:Invoke('Howl') end")
        .file("ghoul.lua", "function Wound() end function Howl() end");
    let said = project.bake().diagnostics.to_string();
    let warns = |name: &str| said.contains(&format!("function named \"{name}\""));
    assert!(!warns("Wound") && warns("Wonud") && warns("Howl"), "{said}");
}
