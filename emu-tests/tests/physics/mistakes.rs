//! What the baker says about scenes that cannot work as they are written.

use emu_tests::{Project, json};
use serde_json::Value;

fn project(components: &Value) -> Project {
    Project::with_scene(json!({"objects": [{"name": "It", "components": components}]}))
}

#[test]
fn errors_name_the_place_and_the_cure() {
    for (components, words) in [
        (json!({"collider": {"type": "mesh"}}), "has no triangles"),
        (
            json!({"collider": {"mesh": "builtin:cube"}, "spin": {}}),
            "a mesh collider must be static",
        ),
        (json!({"collider": {"mesh": "builtin:cube", "is_trigger": true}}), "cannot be a trigger"),
        (json!({"collider": {"radius": 1, "height": 1}}), "out of range"),
        (json!({"collider": {"layer": 16}}), "out of range"),
        (json!({"character_controller": {"step_offset": 1}}), "at most 0.4 of the height"),
        (json!({"character_controller": {}, "rigid_body": {}}), "cannot be a rigid body too"),
        (json!({"first_person_controller": {}, "third_person_controller": {}}), "keep one"),
        (json!({"player_input": {"run_button": "circel"}}), "did you mean \"circle\""),
        (json!({"player_input": {"move_action": "cross"}}), "has no axes"),
        (json!({"player_input": {"jump_button": "move"}}), "has only axes"),
        (json!({"camera_rig": {}}), "has no camera to move"),
        (json!({"camera_rig": {}, "camera": {}}), "has nothing to follow"),
        (json!({"camera_rig": {"target": "It"}, "camera": {}}), "carry its own target"),
        (json!({"camera_rig": {"pitch_min": 10, "pitch_max": 0}}), "out of range"),
        (json!({"camera_zone": {}}), "name the object to look from"),
        (json!({"camera_zone": {"mode": "orbit"}}), "no camera_rig to obey them"),
        (json!({"interaction_ray": {"target": "Itt"}}), "did you mean \"It\""),
        (json!({"interactable": {"button": "up"}}), "triangle"),
        (json!({"interactable": {"cooldown": 3601}}), "out of range"),
    ] {
        let errors = project(&components).errors();
        assert!(
            errors.contains(words) && errors.contains("main.scene.json:"),
            "{components}\n{errors}"
        );
    }
    let point = json!({"components": {"spawn_point": {"spawn_id": "door"}}});
    assert!(Project::with_scene(json!({"objects": [point, point]})).errors().contains("clashes"));
    let huge = json!({"scale": 100, "components": {"collider": {"size": [100, 1, 1]}}});
    assert!(Project::with_scene(json!({"objects": [huge]})).errors().contains("out of range"));
}

#[test]
fn what_would_do_nothing_gets_a_warning() {
    for (components, words) in [
        (json!({"collider": {"type": "sphere", "size": [1, 1, 1]}}), "does nothing to a sphere"),
        (json!({"collider": {}, "character_controller": {}}), "this collider is ignored"),
        (
            json!({"player_input": {"scheme": "third_person_tank"}, "first_person_controller": {}}),
            "overrules",
        ),
        (json!({"interactable": {}}), "nothing in the scene can use"),
        (json!({"interactable": {"function_name": "open"}}), "has a function named \"open\""),
    ] {
        let warnings = project(&components).bake().diagnostics.to_string();
        assert!(warnings.contains(words), "{components}\n{warnings}");
    }
}
