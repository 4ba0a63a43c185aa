//! Players, driven by pad on the console.

use emu_tests::course::Block;
use emu_tests::{PadKind, json};
use serde_json::Value;

use crate::{assert_near, block, floor, player};
use emu_tests::scripted::{Scripted, boot, checked, moments, pass, play, running, watched};

fn alone(components: Value) -> Value {
    json!({"objects": [player(components), floor()]})
}

#[test]
fn one_component_makes_a_first_person_player_with_a_camera() {
    let input = "0 up; 30 up circle; 60; 80 left; 116 square; 117";
    let at = play(&watched(alone(json!({"first_person_controller": {}}))), input, 160);
    assert_near(at[0].camera, [0.0, 1.6, 0.0], 0.02);
    assert_near(at[2].player - at[1].player, [0.0, 0.0, -1.5 / 60.0], 0.001);
    assert_near(at[29].player - at[19].player, [0.0, 0.0, -0.5], 0.005);
    assert_near(at[59].player - at[49].player, [0.0, 0.0, -1.0], 0.005);
    assert_eq!(at[75].player, at[115].player);
    assert_near(at[116].view, [-1.0, 0.0, 0.0], 0.01);
    assert!((at[134].player.y - 1.9).abs() < 0.01 && (at[160].player.y - 0.9).abs() < 0.002);
}

#[test]
fn sticks_walk_and_look_beyond_their_dead_zone() {
    let input = json!({"dead_zone": 0.3, "look_sensitivity_x": 2, "look_sensitivity_y": 3, "invert_look_y": true});
    let components = json!({"player_input": input, "player_motor": {"acceleration": 0},
        "first_person_controller": {"eye_height": 1}, "camera_rig": {"pitch_min": -30}});
    let input = "0 left_stick=0.28,-0.28 right_stick=0.28,0.28; 10 left_stick=0.65,0; 30 left_stick=1,-1; \
        50 right_stick=1,0; 68 right_stick=0,-1; 85";
    let at = play(&watched(alone(components)), input, 85);
    assert_eq!(at[0], at[9]);
    assert_near(at[9].camera, [0.0, 1.0, 0.0], 0.002);
    assert_near(at[29].player - at[9].player, [0.5, 0.0, 0.0], 0.02);
    assert_near(at[49].player - at[29].player, [0.707, 0.0, -0.707], 0.02);
    assert_near(at[67].view, [1.0, 0.0, 0.0], 0.02);
    assert_near(at[85].view, [0.866, -0.5, 0.0], 0.02);
    assert_near(at[85].facing, [1.0, 0.0, 0.0], 0.02);
}

/// The farthest rests that have been measured, in every direction, on both sticks.
const WORN_STICKS: &str = "0 left_stick=0.25,0 right_stick=0,0.25; 4 left_stick=0.345,0.345 right_stick=-0.34,0.345; \
    8 left_stick=-0.34,-0.34 right_stick=0.345,-0.34; 12 left_stick=0,-0.5 right_stick=0.5,0";

#[test]
fn worn_sticks_at_rest_move_no_player_and_no_fly_camera() {
    for component in ["first_person_controller", "third_person_controller", "fly_camera"] {
        let mut components = json!({component: {}});
        if component == "fly_camera" {
            components["camera"] = json!({});
        }
        let mut scene = alone(components);
        scene["objects"][0]["static"] = false.into();
        let (project, still) = (watched(scene), "12 left_stick=0,-0.5 right_stick=0.5,0");
        let at = play(&project, WORN_STICKS, 20);
        assert_eq!(at[..=20], play(&project, still, 20)[..=20], "{component}");
        assert!(at[20].player != at[11].player && at[20].view != at[11].view, "{component}");
    }
}

#[test]
fn a_stick_rises_smoothly_from_rest_and_is_unaltered_from_half_a_push() {
    let lua = "for _ = 1, 11 do
            for _, stick in ipairs({'left_stick', 'right_stick'}) do
                local x, y = Input.Axis(stick) assert(x == 0 and y == 0)
            end
            ticks(1)
        end
        local function axis_is(x, y) local a, b = Input.Axis('left_stick') near(a, x, 0.002) near(b, y, 0.002) ticks(1) end
        ticks(1) axis_is(0, 41 / 104) axis_is(3 / 104, 0) axis_is(21 / 104, 0) axis_is(15 / 104, 1)";
    let input = format!(
        "{WORN_STICKS}; 13 left_stick=0.355,0; 14 left_stick=0.425,0; 15 left_stick=0.3,-1"
    );
    pass(&checked(json!({"objects": []}), lua), &input);
}

#[test]
fn a_dead_zone_that_the_project_gives_is_the_only_one() {
    let components = json!({"player_input": {"dead_zone": 0.2}, "first_person_controller": {}});
    let at = play(&watched(alone(components)), "0 left_stick=0,-0.3", 20);
    assert!(at[20].player.z < -0.05);
}

#[test]
fn the_head_bobs_only_while_walking() {
    let components = json!({"first_person_controller": {"head_bob": true, "head_bob_amount": 0.1}});
    let at = play(&watched(alone(components)), "0 up; 70", 120);
    let heights = || at[25..70].iter().map(|it| it.camera.y);
    assert!((heights().fold(0.0, f32::max) - 1.7).abs() < 0.01);
    assert!((heights().fold(9.0, f32::min) - 1.5).abs() < 0.01);
    assert!((at[120].camera.y - 1.6).abs() < 0.002);
}

#[test]
fn a_tank_turns_on_the_spot_and_backs_up() {
    let components = json!({"third_person_controller": {"control_scheme": "tank"},
        "player_motor": {"turn_speed": 180, "move_speed": 2, "acceleration": 0, "allow_run": false}});
    let at = play(&watched(alone(components)), "0 right; 30 up circle; 60 down; 75", 75);
    assert_near(at[29].player, [0.0, 0.9, 0.0], 0.002);
    assert_near(at[59].player, [1.0, 0.9, 0.0], 0.01);
    assert_near(at[75].player, [0.5, 0.9, 0.0], 0.01);
    assert_near(at[75].facing, [1.0, 0.0, 0.0], 0.01);
}

#[test]
fn camera_relative_movement_goes_the_way_that_is_pushed_on_the_screen() {
    let components = json!({"player_input": {"scheme": "third_person_camera_relative"}, "player_motor": {"acceleration": 0}});
    let camera =
        json!({"position": [8, 5, 0], "rotation": [-30, 90, 0], "components": {"camera": {}}});
    let at = play(
        &watched(json!({"objects": [player(components), camera, floor()]})),
        "0 up; 20 right; 40",
        40,
    );
    assert_near(at[19].player, [-1.0, 0.9, 0.0], 0.01);
    assert_near(at[19].facing, [-1.0, 0.0, 0.0], 0.01);
    assert_near(at[39].player, [-1.0, 0.9, -1.0], 0.01);
    assert_near(at[39].facing, [0.0, 0.0, -1.0], 0.01);
}

#[test]
fn a_player_takes_its_own_pad_actions_and_buttons() {
    let input = json!({"pad": 2, "move_action": "faces", "look_action": "dpad", "run_button": "R1", "jump_button": "l1", "dpad_turns": false});
    let motor = json!({"acceleration": 0, "run_speed": 9, "gravity": 5, "jump_height": 0.1});
    let actions = json!({"faces": {"up": "triangle", "right": "circle"}});
    let project = watched(alone(json!({"player_input": input, "player_motor": motor})))
        .setting("actions", actions);
    let at = play(&project, "0 triangle up; 5 2:circle 2:r1; 15 2:left 2:l1; 51", 51);
    assert_near(at[4].player, [0.0, 0.9, 0.0], 0.002);
    assert_near(at[14].player, [1.5, 0.9, 0.0], 0.01);
    assert_near(at[26].player, [1.5, 1.0, 0.0], 0.01);
    assert_near(at[51].facing, [-1.0, 0.0, 0.0], 0.01);
}

#[test]
fn an_unplugged_pad_stops_the_player_and_any_pad_takes_over() {
    let mut run = boot(&watched(alone(json!({"player_motor": {"acceleration": 0}}))), "");
    for (pad, words, speed) in [
        (PadKind::Analog, "left_stick=0,-1", 3.0),
        (PadKind::None, "left_stick=0,-1 up", 0.0),
        (PadKind::Digital, "left_stick=0,-1", 0.0),
        (PadKind::Digital, "up", 3.0),
        (PadKind::None, "up", 0.0),
        (PadKind::Analog, "left_stick=0,-1", 3.0),
    ] {
        run.machine().plug(pad);
        let at = moments(run.hold(words).frames(15));
        let [.., before, now] = at[..] else { panic!("no ticks ran") };
        assert_near((now.player - before.player) * 60.0, [0.0, 0.0, -speed], 0.05);
    }
}

#[test]
fn a_player_walks_up_steps_and_a_ramp_and_onto_a_scripted_lift() {
    let lift = running(
        "lift",
        json!({"name": "Lift", "position": [0, 1.4, -8], "components": {"collider": {"size": [3, 0.2, 4]}}}),
    );
    let ramp = Block::new([0.0, 0.9, -4.5], [3.0, 0.2, 3.2], [18.0, 0.0, 0.0]).object();
    let steps =
        [block([0.0, 0.125, -2.0], [3.0, 0.25, 2.0]), block([0.0, 0.25, -2.5], [3.0, 0.5, 1.0])];
    let scene = json!({"objects": [player(json!({"player_input": {}})), lift, ramp, steps[0], steps[1], floor()]});
    let script = "function Update(self, dt) if Input.IsHeld('r1') then self:Translate(V(dt, 2 * dt, 0)) end end";
    let at = play(&watched(scene).script("lift", script), "0 up circle; 80; 100 r1; 130", 130);
    assert_near(at[99].player, [0.0, 2.4, -8.0], 0.05);
    assert_near(at[130].player - at[99].player, [0.5, 1.0, 0.0], 0.01);
}

#[test]
fn players_start_at_spawn_points_and_respawn_when_they_fall() {
    let point = |position: [f32; 3], point: Value| json!({"position": position, "rotation": [0, 90, 0], "components": {"spawn_point": point}});
    let scene = json!({"physics": {"kill_height": 0}, "objects": [
        player(json!({"first_person_controller": {}})), floor(),
        point([-7.0, 0.9, 0.0], json!({"spawn_id": "west"})),
        point([-30.0, 0.9, 2.0], json!({"spawn_id": "edge", "default_spawn": true})),
    ]});
    let lua = "local player = Player.Find()
        if Scene.GetSpawn() then near(player.position, V(-7, 0.9, 0)) print('entered') return end
        near(player.position, V(-30, 0.9, 2)) near(player.forward, V(-1, 0, 0))
        assert(SpawnPoint.Find() == SpawnPoint.Find('edge') and not SpawnPoint.Find('east'))
        while player.position.y > 0.5 do ticks(1) end
        while player.position.y < 0.5 do ticks(1) end
        near(player.position, V(-30, 0.9, 2))
        Player.SetInputEnabled(player, false)
        Player.Respawn(player, 'west') ticks(3) near(player.position, V(-7, 0.9, 0))
        self.position = V(4, 0.9, 4) Player.SetSpawn(player, self) self.position = V()
        Player.Respawn(player) ticks(1) near(Camera.GetActive().world_position, V(4, 1.6, 4))
        fails('no spawn point has the id \"east\"', Player.Respawn, player, 'east')
        Scene.Reload('west') ticks(1000)";
    assert_eq!(pass(&checked(scene, lua), "0 up"), "entered");
}

#[test]
fn scripts_tune_a_player() {
    let lua = "local player = Player.Find(1)
        local function speed() return select(2, Player.GetState(player)) end
        assert(not Player.Find(2) and Player.IsInputEnabled(player))
        Player.SetAcceleration(player, 0) Player.SetSpeed(player, 1, 5) ticks(2)
        assert(Player.GetState(player) == 'run') near(speed(), 5)
        Player.SetAllowRun(player, false) ticks(1)
        assert(Player.GetState(player) == 'walk') near(speed(), 1)
        Player.SetInputEnabled(player, false) ticks(1) assert(Player.GetState(player) == 'idle')
        Player.SetInputEnabled(player, true) Player.SetDeadZone(player, 0.95) ticks(1)
        near(player.forward, V(0, 0, -1))
        Player.SetDeadZone(player, 0) Player.SetLookSensitivity(player, -4, 1) ticks(10)
        assert(player.forward.x < -0.25)
        Player.SetScheme(player, 'third_person_tank') Player.SetTurnSpeed(player, 0)
        local facing = player.forward
        Player.SetJumpHeight(player, 0.2) ticks(8) near(player.forward, facing)
        assert(Player.GetState(player) == 'jump') ticks(5) near(player.position.y, 1.1)
        fails('not one of its choices', Player.SetScheme, player, 'sideways')
        fails('\"test\" has no player_input', Player.SetSpeed, self, 1)";
    pass(
        &checked(alone(json!({"player_input": {}})), lua),
        "0 up circle right_stick=0.18,0; 20 right square",
    );
}

#[test]
fn a_script_moves_a_character() {
    let scene = json!({"objects": [
        player(json!({"character_controller": {}})), floor(),
        block([0.0, 1.0, -2.5], [4.0, 2.0, 1.0]), block([3.0, 1.45, 0.0], [2.0, 0.5, 2.0]), block([-3.0, 0.25, 0.0], [2.0, 0.5, 2.0]),
    ]});
    let lua = "local it, C = find('Player'), CharacterController
        local function walk(by) for _ = 1, 10 do C.Move(it, by / 10) ticks(1) end end
        local ground, normal = C.GetGround(it)
        assert(C.IsGrounded(it) and ground.name == 'Floor') near(normal, V(0, 1, 0))
        C.Move(it, V(0, 0, -16)) ticks(1) near(it.position, V(0, 0.9, -1.63)) assert(C.GetBlocked(it))
        it.position = V(0, 0.9, 0) walk(V(3, 0, 0)) near(it.position.x, 1.63)
        assert(C.SetHeight(it, 1)) walk(V(1.37, 0, 0)) near(it.position, V(3, 0.9, 0))
        near(C.GetVelocity(it), V(8.22, 0, 0))
        assert(not C.SetHeight(it, 1.8)) C.Jump(it, 6) ticks(2) assert(select(2, C.GetBlocked(it)))
        assert(not C.IsGrounded(it) and not C.GetGround(it)) ticks(15)
        walk(V(-3, 0, 0)) assert(C.SetHeight(it, 1.8))
        walk(V(-3, 0, 0)) near(it.position.x, -1.63)
        C.SetStepOffset(it, 0.5) C.SetSlopeLimit(it, 10) walk(V(-1.37, 0, 0)) near(it.position, V(-3, 1.4, 0))
        C.SetGravity(it, 0) walk(V(0, 1, 3)) ticks(5) near(it.position, V(-3, 2.4, 3))
        C.SetGravity(it, 100) ticks(15) near(it.position.y, 0.9)
        fails('out of range', C.SetStepOffset, it, 1)
        fails('out of range', C.Move, it, V(0, 17, 0))";
    pass(&checked(scene, lua), "");
}

#[test]
fn a_tank_backs_at_its_own_speed_and_turns_round_on_the_spot() {
    let tank = |button: &str| {
        alone(json!({"third_person_controller": {"control_scheme": "tank"},
            "player_input": {"quick_turn_button": button},
            "player_motor": {"acceleration": 0, "back_speed": 1.2, "quick_turn_seconds": 0.2}}))
    };
    let at = play(&watched(tank("r1")), "1 down; 11 down circle; 21 r1 up; 43", 45);
    assert_near(at[20].player - at[0].player, [0.0, 0.0, 0.4], 0.005);
    assert_near(at[26].facing, [1.0, 0.0, 0.0], 0.01);
    assert_near(at[32].facing, [0.0, 0.0, 1.0], 0.001);
    assert_near(at[32].player, at[20].player.into(), 0.001);
    assert_near(at[42].player - at[32].player, [0.0, 0.0, 0.5], 0.005);

    let at = play(&watched(tank("circle")), "1 up circle; 11 down; 13 down circle; 15", 30);
    assert_near(at[10].player - at[0].player, [0.0, 0.0, -1.0], 0.005);
    assert_near(at[30].facing, [0.0, 0.0, 1.0], 0.001);

    let lua = "local it = find('Player') Player.SetSpeed(it, 3, nil, 0.5) ticks(5)
        near(select(2, Player.GetState(it)), 0.5) Player.QuickTurn(it) ticks(13) near(it.forward, V(0, 0, 1))";
    pass(&checked(tank("r1"), lua), "0 down");
}
