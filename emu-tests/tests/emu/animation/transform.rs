//! Transform animators, and the player animator that drives them.

use emu_tests::scripted::{Scripted, checked, pass, running};
use emu_tests::{Project, json};
use serde_json::Value;

fn states() -> Value {
    json!([
        {"name": "slide", "keys": [{"time": 0, "position": [0, 0, 0], "scale": 1}, {"time": 1, "position": [6, 0, 0], "scale": 3}],
         "events": [{"time": 0.25, "function": "Passed"}]},
        {"name": "turn", "loop": false, "easing": "ease_in", "keys": [{"time": 0, "rotation": [0, 0, 0]}, {"time": 0.5, "rotation": [0, 90, 0]}]},
        {"name": "hop", "keys": [{"time": 0, "position": [0, 0, 0], "easing": "step"}, {"time": 0.2, "position": [0, 1, 0]}], "duration": 0.4},
    ])
}

#[test]
fn states_play_loop_end_and_obey_scripts() {
    let it = running(
        "ear",
        json!({"name": "It", "components": {"transform_animator": {"states": states()}}}),
    );
    let ear = "function Passed(self, state) print('passed', state) end function OnAnimationFinished(self, state) print('done', state) end";
    let lua = "local it, T = find('It'), TransformAnimator
        ticks(29) near(it.position, V(3, 0, 0)) near(it.scale, V(2, 2, 2)) near(T.GetTime(it), 0.5)
        ticks(40) near(it.position.x, 1)
        T.SetSpeed(it, -2) ticks(3) near(it.position.x, 0.4) assert(T.GetSpeed(it) == -2) T.SetSpeed(it, 1)
        T.Stop(it) ticks(5) near(it.position.x, 0.4) assert(not T.IsPlaying(it))
        T.Resume(it) T.SetEnabled(it, false) ticks(5) near(it.position.x, 0.4) T.SetEnabled(it, true)
        T.SetTime(it, 0.9) near(it.position.x, 5.4)
        T.SetState(it, 'turn') ticks(15) T.SetState(it, 'turn') near(it.rotation.y, 22.5, 0.5)
        ticks(20) near(it.forward, V(-1, 0, 0)) assert(T.GetState(it) == 'turn' and not T.IsPlaying(it)) near(T.GetLength(it), 0.5)
        T.Play(it, 'hop') ticks(11) near(it.position.y, 0) ticks(2) near(it.position.y, 1)
        T.Play(it, 'slide', 0.2) ticks(6) near(it.position, V(0.3, 0.5, 0), 0.05)
        fails('no clip or state', T.Play, it, 'sl' .. 'ip')";
    assert_eq!(
        pass(&checked(json!({"objects": [it]}), lua).script("ear", ear), ""),
        "passed slide; done turn"
    );
}

#[test]
fn many_animators_start_from_their_own_defaults() {
    let each = (0..40).map(|index| {
        let animator = json!({"states": states(), "relative": true, "speed": 0.5, "loop": false, "default_state": "slide", "play_on_start": index % 2 == 0});
        json!({"tags": ["it"], "position": [0, index, 0], "rotation": [0, 90, 0], "components": {"transform_animator": animator}})
    });
    let lua = "ticks(125) for index, it in ipairs(GameObject.FindAllWithTag('it')) do near(it.position, V(0, index - 1, index % 2 * -6)) end";
    pass(&checked(json!({"objects": Vec::from_iter(each)}), lua), "");
}

#[test]
fn a_node_animation_imports_as_a_state() {
    let mut glb = greybox_art::glb::Glb::default();
    let primitive = glb.primitive(&greybox_art::shapes::torus());
    let mesh = glb.add("meshes", json!({"primitives": [primitive]}));
    let node = glb.add("nodes", json!({"mesh": mesh, "name": "Ring"}));
    let input = glb.accessor(
        &[0.0_f32, 1.0],
        json!({"type": "SCALAR", "componentType": 5126, "min": [0], "max": [1]}),
    );
    let output = glb
        .accessor(&[[0.0_f32; 3], [0.0, 4.0, 0.0]], json!({"type": "VEC3", "componentType": 5126}));
    glb.add(
        "animations",
        json!({"name": "rise", "samplers": [{"input": input, "output": output}],
        "channels": [{"sampler": 0, "target": {"node": node, "path": "translation"}}]}),
    );
    let it = json!({"name": "It", "position": [1, 0, 0], "components": {"mesh_renderer": {"mesh": "a.glb"}, "transform_animator": {}}});
    let lua = "ticks(29) assert(TransformAnimator.GetState(find('It')) == 'rise') near(find('It').position, V(1, 2, 0))";
    pass(&checked(json!({"objects": [it]}), lua).file("a.glb", glb.finish(&[node])), "");
}

#[test]
fn a_player_animator_follows_the_players_movement() {
    let state =
        |name: &str| json!({"name": name, "duration": 0.2, "keys": [{"time": 0, "scale": 1}]});
    let names = json!({"idle_state": "rest", "walk_state": "stroll", "run_state": "dash", "interact_state": "poke", "speed_damp": 0.05});
    let body = json!({"name": "Body", "components": {"transform_animator": {"states": (["dash", "stroll", "rest", "jump", "poke"].map(state))}}});
    let scene = json!({"objects": [
        {"position": [0, 0.9, 0], "children": [body], "components": {"player_input": {}, "player_animator": names}},
        {"position": [0, -0.5, 0], "components": {"collider": {"size": [40, 1, 40]}}},
        running("lever", json!({"components": {"interactable": {"radius": 20}}})),
    ]});
    let lua = "local last for _ = 1, 170 do local now = TransformAnimator.GetState(find('Body'))
        if now ~= last then print(now) end last = now ticks(1) end";
    let project = checked(scene, lua).script("lever", "function interact() end");
    assert_eq!(
        pass(&project, "10 up; 30 up circle; 50; 80 square; 82; 140 cross; 142"),
        "rest; stroll; dash; stroll; rest; jump; rest; poke; rest"
    );
}

#[test]
fn mistakes_in_states_are_refused() {
    for (animator, words) in [
        (json!({"states": states(), "default_state": "slid"}), "did you mean \"slide\"?"),
        (
            json!({"states": [{"name": "a", "keys": [{"time": 2}, {"time": 1}]}]}),
            "in order of time",
        ),
        (json!({"states": [{"name": "a"}, {"name": "a"}]}), "two states are named"),
    ] {
        let said = Project::with_scene(
            json!({"objects": [{"components": {"transform_animator": animator}}]}),
        )
        .errors();
        assert!(said.contains(words), "{said}");
    }
}
