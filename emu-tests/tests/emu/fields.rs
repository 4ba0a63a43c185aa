//! Fields of components that no feature's own tests have a use for.

use emu_tests::scripted::{checked, pass};
use emu_tests::staging::camera;
use emu_tests::{Project, json};
use greybox_art::{figure, sound};
use serde_json::Value;

fn at(name: &str, position: [f32; 3], components: Value) -> Value {
    json!({"name": name, "position": position, "components": components})
}

fn floor() -> Value {
    at("Floor", [0.0, -0.5, 0.0], json!({"collider": {"size": [24, 1, 24]}}))
}

#[test]
fn bodies_and_characters_obey_their_rarer_fields() {
    let scene = json!({"objects": [floor(),
        at("Feather", [3.0, 9.0, 0.0], json!({"rigid_body": {"gravity_scale": 0.25}})),
        at("Restless", [6.0, 0.5, 0.0], json!({"rigid_body": {"can_sleep": false}})),
        at("Wall", [0.0, 1.0, -2.0], json!({"collider": {"size": [2, 2, 1]}})),
        at("Player", [0.0, 1.0, 0.0], json!({"character_controller": {"skin_width": 0.1}, "first_person_controller": {"lock_cursor_on_play": false}})),
        at("Fountain", [0.0; 3], json!({"particle_system": {"rate": 100, "lifetime": 9, "max_particles": 3}})),
    ]});
    let lua = "local find = GameObject.Find
        ticks(120)
        assert(math.abs(find('Feather').position.y - 4.1) < 0.2)
        assert(not RigidBody.IsSleeping(find('Restless')) and ParticleSystem.GetCount() == 3)
        assert(math.abs(find('Player').position.z + 1.05) < 0.02, tostring(find('Player').position))";
    pass(&checked(scene, lua), "0 up");
}

#[test]
fn agents_and_perceivers_obey_their_rarer_fields() {
    let chase = json!({"catch_distance": 4, "range": 30, "repath_interval": 0.2});
    let scene = json!({"objects": [floor(),
        at("Paths", [0.0; 3], json!({"nav_mesh_surface": {"cell_size": 0.4}})),
        at("Gate", [9.0, 1.0, 9.0], json!({"collider": {}, "navigation_modifier": {"type": "door", "blocked": false}})),
        at("Player", [0.0, 0.9, 0.0], json!({"first_person_controller": {}, "perceivable": {"noise_speed": 1, "noise_range": 15}})),
        at("Dog", [9.0, 0.0, -3.0], json!({"nav_mesh_agent": {}, "chase": chase})),
        at("Hen", [-1.0, 0.0, 1.0], json!({"nav_mesh_agent": {}, "flee": {"range": 3, "repath_interval": 0.2}})),
        at("Listener", [-9.0, 0.0, -3.0], json!({"perceiver": {}})),
        at("Ghost", [-9.0, 1.4, -6.0], json!({"perceivable": {"hidden": true}})),
    ]});
    let lua = "local find = GameObject.Find
        local function gap(name) return Vector3.Distance(find(name).position, find('Player').position) end
        ticks(240)
        assert(not NavMesh.IsBlocked(find('Gate')) and gap('Dog') > 3 and gap('Dog') < 4.5 and gap('Hen') > 3)
        assert(Perception.Recall(find('Listener'), find('Player')), 'unheard')
        assert(not Perception.CanSee(find('Listener'), find('Ghost')), 'seen')";
    pass(&checked(scene, lua), "0 up; 60");
}

#[test]
fn animators_obey_their_rarer_fields() {
    let animator = json!({"skin": "hero.glb", "root_motion": true, "root_bone": "Root"});
    let mut player = at(
        "Player",
        [0.0, 0.9, 0.0],
        json!({"third_person_controller": {}, "player_animator": {"jump_state": "cheer", "walk_speed": 3.5}}),
    );
    player["children"] = json!([{"name": "Body", "components": {"animator": animator, "mesh_renderer": {"sub_meshes": ["Body"]}}}]);
    let lua = "local body = GameObject.Find('Body')
        ticks(54) assert(Animator.GetClip(body) == 'idle', Animator.GetClip(body))
        ticks(18) assert(Animator.GetClip(body) == 'cheer', Player.GetState(body.parent))";
    let project = |player: &Value| {
        checked(json!({"objects": [floor(), player]}), lua)
            .file("hero.glb", figure::model(&figure::HERO))
    };
    pass(&project(&player), "0 up; 60 up square");
    for pointer in ["mesh_renderer/sub_meshes/0", "animator/root_bone"] {
        let mut wrong = player.clone();
        *wrong.pointer_mut(&format!("/children/0/components/{pointer}")).unwrap() = "Tail".into();
        assert!(project(&wrong).errors().contains("named \"Tail\""));
    }
}

#[test]
fn a_stronger_shadow_is_darker() {
    let [weak, strong] = [0.2, 0.8].map(|strength| {
        let ground = json!({"position": [0, -1, -2], "scale": 3, "components": {"mesh_renderer": {"mesh": "builtin:plane", "flat_color": "#fff"}}});
        let caster = at("It", [0.0, -0.8, -2.0], json!({"blob_shadow": {"strength": strength}}));
        Project::with_scene(json!({"objects": [camera(), ground, caster]})).bake().boot_exe().frames(3).screenshot().pixel(160, 180)[0]
    });
    assert!(weak < 240 && strong < weak - 60, "{weak} {strong}");
}

#[test]
fn a_source_has_a_pan_and_a_distance_of_full_volume() {
    let loudness = |mut source: Value| {
        (source["audio_clip"], source["loop"]) = ("a.wav".into(), true.into());
        let scene = json!({"objects": [camera(), at("It", [0.0, 0.0, -8.0], json!({"audio_source": source}))]});
        Project::with_scene(scene)
            .file("a.wav", sound::tone(440.0, 8000, 0.2))
            .bake()
            .boot_exe()
            .frames(30)
            .audio()
            .loudness()
    };
    let [left, right] = loudness(json!({"pan": -1}));
    assert!(left > 1000.0 && right < left / 50.0);
    let [near, far] =
        [1, 9].map(|metres| loudness(json!({"spatial": true, "min_distance": metres}))[0]);
    assert!(far > 1.3 * near, "{near} {far}");
}
