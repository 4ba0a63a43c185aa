//! Camera rigs and zones, on the console.

use emu_tests::json;
use glam::Vec3;
use serde_json::Value;

use crate::{assert_near, block, floor, player};
use emu_tests::scripted::{checked, pass, play, watched};

/// A tank that moves at once, the floor, a camera with `rig`, and more.
fn scene(rig: Value, more: &[Value]) -> Value {
    let tank = json!({"player_input": {"scheme": "third_person_tank"}, "player_motor": {"acceleration": 0, "turn_speed": 360}});
    let camera = json!({"name": "Eye", "position": [5, 1.35, 0], "rotation": [0, 10, 0], "components": {"camera": {}, "camera_rig": rig}});
    json!({"objects": Vec::from_iter([player(tank), floor(), camera].iter().chain(more))})
}

#[test]
fn a_follow_rig_lags_and_then_settles_behind_its_target() {
    let rig = json!({"distance": 3, "height": 2.35, "follow_smooth": 0.1, "offset": [0.5, 0, 0]});
    let at = play(&watched(scene(rig, &[])), "1 up; 41 left; 56", 110);
    assert_near(at[0].camera, [0.5, 2.35, 3.0], 0.01);
    assert_near(at[0].view, Vec3::new(0.0, -1.0, -3.0).normalize().into(), 0.01);
    assert_near(at[40].camera, [0.5, 2.35, -2.0 + 3.0 + 3.0 * 0.1], 0.02);
    assert!(at[55].view.z < -0.3, "it has not caught up with the turn");
    assert_near(at[110].camera, [3.0, 2.35, -2.5], 0.02);
}

#[test]
fn an_orbit_rig_turns_with_the_right_stick_alone() {
    let rig = json!({"mode": "third_person_orbit", "eye_height": 1, "height": 1, "pitch_min": -30, "follow_smooth": 0});
    let at =
        play(&watched(scene(rig, &[])), "1 left; 10 right_stick=1,0; 46 right_stick=0,1; 75", 75);
    assert_near(at[9].camera, [0.0, 1.0, 4.0], 0.01);
    assert_near(at[45].camera, [-4.0, 1.0, 0.0], 0.03);
    assert_near(at[75].camera, [-3.464, 3.0, 0.0], 0.03);
}

#[test]
fn a_fixed_rig_stays_put_and_may_turn_to_its_target() {
    for (tracks, view) in [(true, [-0.981, 0.0, -0.196]), (false, [-0.174, 0.0, -0.985])] {
        let rig = json!({"mode": "fixed", "look_at_target": tracks, "follow_smooth": 0});
        let at = play(&watched(scene(rig, &[])), "0 up; 20", 20);
        assert_near(at[20].camera, [5.0, 1.35, 0.0], 0.001);
        assert_near(at[20].view, view, 0.01);
    }
}

#[test]
fn a_wall_brings_the_camera_in_at_once_and_it_eases_back_out() {
    let wall = [block([0.0, 2.0, 2.5], [8.0, 4.0, 1.0])];
    let rig =
        |collides| json!({"height": 1.35, "follow_smooth": 0, "collide_with_world": collides});
    assert_near(play(&watched(scene(rig(false), &wall)), "", 0)[0].camera, [0.0, 1.35, 4.0], 0.01);
    let at = play(&watched(scene(rig(true), &wall)), "1 left; 16", 90);
    assert!(at.iter().all(|it| it.camera.z < 1.81));
    assert_near(at[0].camera, [0.0, 1.35, 1.8], 0.01);
    assert!(at[16].camera.x < 3.8);
    assert_near(at[90].camera, [4.0, 1.35, 0.0], 0.02);
}

fn zone(z: f32, depth: f32, mut zone: Value) -> Value {
    zone["size"] = json!([4, 4, depth]);
    json!({"name": format!("Zone {z}"), "position": [0, 1, z], "components": {"camera_zone": zone}})
}

fn post(name: &str, x: f32) -> Value {
    json!({"name": name, "position": [x, 3, -2], "rotation": [0, 90.0 * x.signum(), 0], "components": {"camera": {"fov": 30}}})
}

#[test]
fn the_zone_of_highest_priority_cuts_or_blends_in() {
    let more = [
        post("East", 6.0),
        post("West", -6.0),
        zone(-2.0, 3.0, json!({"camera": "East", "blend_time": 0.25})),
        zone(-2.25, 0.5, json!({"camera": "West", "priority": 1, "cut_on_enter": true})),
    ];
    let at = play(&watched(scene(json!({"follow_smooth": 0}), &more)), "0 up", 95);
    assert_near(at[8].camera, [0.0, 2.2, 3.55], 0.01);
    assert!((2.0..4.0).contains(&at[17].camera.x), "{:?}", at[17]);
    assert!(at[10..26].is_sorted_by_key(|it| it.camera.x));
    assert_near(at[26].camera, [6.0, 3.0, -2.0], 0.001);
    assert_near(at[38].view, [-1.0, 0.0, 0.0], 0.001);
    assert_near(at[41].camera, [-6.0, 3.0, -2.0], 0.001);
    assert_near(at[69].camera, [6.0, 3.0, -2.0], 0.001);
    assert_near(at[95].camera, [0.0, 2.2, -0.8], 0.02);
}

#[test]
fn follow_and_orbit_zones_change_the_distance_and_the_direction() {
    let more = [
        post("East", 6.0),
        zone(
            0.0,
            1.0,
            json!({"mode": "follow", "camera": "East", "distance": 7, "height": 5, "cut_on_enter": true}),
        ),
        zone(-2.0, 3.0, json!({"mode": "orbit", "distance": 2, "cut_on_enter": true})),
    ];
    let at = play(
        &watched(scene(json!({"follow_smooth": 0}), &more)),
        "0 up; 20 right_stick=-1,0; 56",
        56,
    );
    assert_near(at[5].camera, [7.0, 5.0, -0.3], 0.02);
    assert_near(at[19].camera, [0.0, 2.2, 1.0], 0.02);
    assert_near(at[56].camera, [2.0, 2.2, -1.0], 0.03);
}

#[test]
fn a_push_keeps_its_direction_through_a_cut_and_zones_can_be_refused() {
    for (uses_zones, x) in [(true, 6.0), (false, 0.0)] {
        let components = json!({"third_person_controller": {"use_camera_zones": uses_zones}, "player_motor": {"acceleration": 0}});
        let cut = zone(-3.0, 5.0, json!({"camera": "East", "cut_on_enter": true}));
        let objects = json!([post("East", 6.0), player(components), floor(), cut]);
        let at = play(&watched(json!({"objects": objects})), "0 up; 30; 32 up; 42", 42);
        assert_near(at[30].player, [0.0, 0.9, -1.5], 0.01);
        assert!((at[30].camera.x - x).abs() < 0.01);
        assert_near(
            at[42].player,
            if uses_zones { [-0.5, 0.9, -1.5] } else { [0.0, 0.9, -2.0] },
            0.01,
        );
    }
}

#[test]
fn scripts_direct_a_rig_and_its_zones() {
    let more = [
        post("East", 6.0),
        post("West", -6.0),
        zone(0.0, 2.0, json!({"camera": "East", "enabled": false})),
        zone(
            0.5,
            2.0,
            json!({"camera": "West", "enabled": false, "look_at_target": true, "target": "test", "cut_on_enter": true}),
        ),
    ];
    let lua = "local eye, R, east, west = find('Eye'), CameraRig, find('Zone 0'), find('Zone 0.5')
        assert(R.GetMode(find('Player')) == 'third_person_follow' and not R.GetZone(eye))
        R.SetSmoothing(eye, 0) R.SetDistance(eye, 2, 1) R.SetEyeHeight(eye, 1) R.SetOffset(eye, V(1, 0, 0))
        ticks(1) near(eye.position, V(1, 1, 2))
        R.SetOffset(eye, V()) R.SetMode(eye, 'first_person', 0.2) ticks(6) near(eye.position, V(0.5, 1.3, 1), 0.1)
        ticks(7) near(eye.position, V(0, 1.6, 0)) R.SetHeadBob(eye, 0.1)
        R.SetMode(eye, 'third_person_orbit') ticks(1) R.Turn(eye, 90, 60) R.SetCollides(eye, false) ticks(1)
        near(eye.position, V(1, -0.73, 0))
        self.position = V(9, 2, -2) R.SetMode(eye, 'third_person_follow') R.SetTarget(eye, self) ticks(1)
        near(eye.position, V(9, 3, 0))
        R.SetTarget(eye, find('Player')) CameraZone.SetBlendTime(east, 0) CameraZone.SetEnabled(east, true) ticks(1)
        assert(R.GetZone(eye) == east) near(Camera.GetFov(eye), 30, 0.1)
        CameraZone.SetEnabled(west, true) ticks(1) assert(R.GetZone(eye) == east)
        CameraZone.SetPriority(west, 2) ticks(1) near(eye.position, V(-6, 3, -2)) near(eye.forward, V(1, 0, 0))
        east:Destroy() west.enabled = false ticks(1) near(Camera.GetFov(eye), 60, 0.1)
        R.SetEnabled(eye, false) eye.position = V(1, 2, 3) ticks(2) near(eye.position, V(1, 2, 3))
        fails('own target', R.SetTarget, eye, eye)";
    pass(&checked(scene(json!({}), &more), lua), "");
}

#[test]
fn the_stick_turns_an_orbit_whose_target_is_no_player() {
    let view = |rig: Value, input: &str| {
        let kart = json!({"name": "Player", "static": false});
        let eye = json!({"components": {"camera": {}, "camera_rig": rig}});
        play(&watched(json!({"objects": [kart, eye]})), input, 40)[40].view
    };
    let rig = |more: Value| {
        let mut rig = json!({"mode": "third_person_orbit", "target": "Player", "height": 0});
        rig.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        rig
    };
    assert_near(view(rig(json!({})), "1 right_stick=1,0; 37"), [1.0, 0.0, 0.0], 0.02);
    assert_near(view(rig(json!({})), "1 right_stick=0,1; 19"), [0.0, -0.5, -0.866], 0.02);
    assert_near(view(rig(json!({"look_action": "dpad"})), "1 left; 37"), [-1.0, 0.0, 0.0], 0.02);
    for deaf in [json!({"pad": 2}), json!({"mode": "third_person_follow"})] {
        assert_near(view(rig(deaf), "1 right_stick=1,0"), [0.0, 0.0, -1.0], 0.001);
    }
}

#[test]
fn an_orbit_that_moves_to_a_vehicle_keeps_the_players_sensitivity() {
    let rig = json!({"mode": "third_person_orbit", "height": 1.35});
    let cart = json!({"name": "Cart", "position": [9, 1, 0]});
    let lua = "local player = find('Player') Player.SetLookSensitivity(player, -2, 1)
        Player.SetInputEnabled(player, false) CameraRig.SetTarget(find('Eye'), find('Cart'))
        ticks(30) near(find('Eye').forward, V(-1, 0, 0))";
    pass(&checked(scene(rig, &[cart]), lua), "5 right_stick=1,0; 23");
}

#[test]
fn a_rig_lags_any_distance_behind_a_fast_target_and_cuts_after_a_teleport() {
    let rig = json!({"target": "Cart", "follow_smooth": 0.5, "distance": 2, "height": 0});
    let cart = json!({"name": "Cart", "position": [0, 5, 0], "static": false});
    let lua = "local cart, eye = find('Cart'), find('Eye')
        for _ = 1, 150 do cart:Translate(V(0, 0, -0.5)) ticks(1) end near(eye.position.z - cart.position.z, 17, 0.2)
        cart.position = V(40, 5, 0) ticks(1) near(eye.position, V(40, 5, 2))";
    pass(&checked(scene(rig, &[cart]), lua), "");
}

#[test]
fn a_turn_outlasts_a_change_of_mode_and_piles_up_only_to_the_limit_of_pitch() {
    let rig = json!({"height": 3.35, "distance": 2, "pitch_min": -60, "pitch_max": 30, "collide_with_world": false});
    let lua = "local eye, R = find('Eye'), CameraRig
        R.SetMode(eye, 'third_person_orbit') R.Turn(eye, 90, 45) ticks(1) near(eye.forward, V(-1, 0, 0))
        for _ = 1, 3 do R.Turn(eye, 0, -90) end ticks(1) near(eye.rotation, V(-60, 90, 0))
        for _ = 1, 3 do R.Turn(eye, 0, 90) end ticks(1) near(eye.rotation, V(30, 90, 0))";
    pass(&checked(scene(rig, &[]), lua), "");
}

#[test]
fn a_zoom_adds_up_from_small_steps_and_its_ends_can_be_given_back() {
    let lua = "local eye = find('Eye') assert(Camera.GetFov(eye) == 60)
        for _ = 1, 40 do Camera.SetFov(eye, Camera.GetFov(eye) + 0.0625) ticks(1) end
        assert(Camera.GetFov(eye) == 62.5)
        for _, fov in ipairs{10, 120} do Camera.SetFov(eye, fov) assert(Camera.GetFov(eye) == fov) end";
    pass(&checked(scene(json!({}), &[]), lua), "");
}
