//! Input, time, events, cameras and the fields that Lua's loop handles itself.

use emu_tests::scripted::{Scripted, boot, checked, pass, running};
use emu_tests::{Project, json};

fn nothing() -> serde_json::Value {
    json!({"objects": []})
}

#[test]
fn actions_have_edges_and_axes_on_both_pads() {
    let lua = "for tick = 1, 7 do ticks(1)
        local marks = (Input.WasPressed('fire') and 'v' or '') .. (Input.IsHeld('fire') and '=' or '') .. (Input.WasReleased('fire') and '^' or '')
        print(marks .. '.', Input.WasPressed('fire', 2), Input.Axis('steer', 2)) end
        assert(Input.IsConnected(2) and Input.IsAnalog()) fails('1 or 2', Input.IsHeld, 'fire', 3)";
    let actions = json!({"fire": ["r1", "square"], "steer": {"stick": "right", "left": "l2"}});
    let project = checked(nothing(), lua).setting("actions", actions);
    assert_eq!(
        pass(&project, "2 r1; 3 r1 square; 4 square 2:r1; 5 2:l2; 6 2:right_stick=0,-1; 7"),
        ". false 0.0 0.0; v=. false 0.0 0.0; =. false 0.0 0.0; =. true 0.0 0.0; ^. false -1.0 0.0; . false 0.0 1.0; . false 0.0 0.0"
    );
}

#[test]
fn vibration_runs_the_motors_for_its_seconds() {
    let mut run = boot(&checked(nothing(), "Input.Vibrate(1, 0.25, true, 2) ticks(60)"), "");
    let motors = run.frames(8).machine().motors();
    assert!(motors[0] == [0, 0] && motors[1].iter().all(|&speed| speed > 200), "{motors:?}");
    assert_eq!(run.frames(15).machine().motors(), [[0; 2]; 2]);
}

#[test]
fn timers_and_waits_follow_the_pause_and_the_scale() {
    let lua = "local function say(what) return function() print(what, Time.Tick()) end end
        Time.After(0.1, say('after')) Time.After(0.3, say('real'), true) Time.Cancel(Time.After(0.1, say('never')))
        local every = Time.Every(0.15, say('every'))
        StartCoroutine(function(what) Wait(0.2) say(what)() Wait() say('next')() end, 'waited')
        ticks(10) Time.SetPaused(true) ticks(10) assert(Time.IsPaused() and Time.Delta() == 0)
        Time.SetPaused(false) Time.SetScale(2) ticks(5) Time.Cancel(every) ticks(10)
        near(Time.Now(), 41 / 60) near(Time.Now(true), 36 / 60) assert(Time.GetScale() == 2)";
    assert_eq!(
        pass(&checked(nothing(), lua), ""),
        "after 6; every 9; real 18; waited 21; next 22; every 24"
    );
}

#[test]
fn game_speed_is_the_same_on_pal_at_half_rate_and_when_frames_are_slow() {
    for (region, rate, work) in [
        ("ntsc_u", "full", 0),
        ("pal", "full", 0),
        ("ntsc_u", "half", 0),
        ("ntsc_u", "full", 14_000),
    ] {
        let lua = format!(
            "function Update(self, dt) for _ = 1, {work} do end self:Translate(V(3 * dt, 0, 0))
            if self.position.x >= 3 then print('there') end end"
        );
        let torus = json!({"position": [0, 0, -4], "components": {"mesh_renderer": {"mesh": "builtin:sphere", "primitive_tessellation": 64, "lod": false}}});
        let scene = json!({"objects": [running("walk", json!({})), emu_tests::staging::camera(), if work > 0 { torus } else { json!({}) }]});
        let mut run = boot(
            &Project::with_scene(scene)
                .script("walk", &lua)
                .setting("region", region)
                .setting("tick_rate", rate),
            "",
        );
        let seconds = greybox_emu::Session::frames(run.until_logged("there")) as f32
            / run.frame_rate() as f32;
        assert!((0.88..1.05).contains(&seconds), "{seconds} s with {region}, {rate}, {work}");
        assert_eq!(run.last_stats().vblanks > 1, work > 0 || rate == "half");
    }
}

#[test]
fn events_reach_listeners_until_they_leave() {
    let ear = "function Awake(self) Events.On('ring', function(...) print(self.name, ...) end) end
        function Twice(self, number) return 2 * number end";
    let scene = json!({"objects": [running("ear", json!({"name": "A"})), running("ear", json!({"name": "B"}))]});
    let lua =
        "local id = Events.On('ring', function() print('own') end) Events.Emit('ring', 1, 'two')
        assert(find('B'):Invoke('Twice', 21) == 42)
        Events.Off(id) find('A'):Destroy() ticks(1) Events.Emit('ring') Events.Emit('other')";
    assert_eq!(pass(&checked(scene, lua).script("ear", ear), ""), "A 1 two; B 1 two; own; B");
}

#[test]
fn random_numbers_follow_their_seed() {
    let lua = "local function some() return math.random(1000) .. ' ' .. math.random() end
        math.randomseed(5) local first = some() math.randomseed(5) assert(some() == first)
        math.randomseed(6) assert(some() ~= first)";
    pass(&checked(nothing(), lua), "");
}

#[test]
fn scripts_switch_zoom_and_project_through_cameras() {
    let other = json!({"name": "Other", "position": [0, 0, 2], "components": {"camera": {"enabled": false}}});
    let lua = "assert(Camera.GetActive().name == 'Camera')
        local x, y = Camera.WorldToScreen(V(1, 0.5, -2)) near(x, 220, 1) near(y, 90, 1)
        assert(not Camera.WorldToScreen(V(0, 0, 1)))
        Camera.SetActive(find('Other')) Camera.SetFov(find('Other'), 90) near(Camera.GetFov(Camera.GetActive()), 90, 0.5)
        near(Camera.WorldToScreen(V(1, 0.5, -2)), 190, 1)";
    pass(&checked(json!({"objects": [emu_tests::staging::camera(), other]}), lua), "");
}

/// A computed key takes the Rust handlers, and a written one the assembly loop.
#[test]
fn positions_and_vector_products_are_the_same_by_either_path() {
    let scene = json!({"objects": [{"name": "Rock"}, {"name": "Cart", "static": false, "children": [{"name": "Load", "position": [0, 1, 0]}]}]});
    let lua = "local key, cart = 'position', find('Cart')
        for _, it in ipairs({self, cart}) do
          for _ = 1, 300 do
            local v, k = V(math.random() * 200 - 100, math.random(-99, 99), -math.random()), math.random() * 600 - 300
            it.position = v assert(it[key] == v and it.world_position == v)
            it.position.y = k assert(it[key] == V(v.x, k, v.z))
            assert(v * k == v * V(k, k, k) and k * v == v * k and v * 3 == v + v + v)
          end
        end
        near(find('Load').world_position, cart.position + V(0, 1, 0))
        fails('is static', function() find('Rock').position = V() end)
        fails('takes a Vector3', function() self.position = 1 end)
        fails('holds numbers', function() self.position.x = 'a' end)
        cart:Destroy() ticks(1) fails('destroyed', function() return cart.position end)";
    pass(&checked(scene, lua), "");
}
