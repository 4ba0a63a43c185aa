//! Where Lua's numbers meet the engine's: nothing wraps or saturates in silence, but for angles.

use emu_tests::json;
use emu_tests::scripted::{checked, pass};

use super::{calls, everything};

/// Each is a call that works, and between `<` and `>` stands each amount that it is given.
const CALLS: &str = "
    Transform.Translate(Sun, V(<1>, <1>, <1>))
    Transform.Move(Sun, V(<1>, <1>, <1>))
    Transform.LookAt(Sun, V(<1>, <1>, <1>))
    Transform.ToWorld(Sun, V(<1>, <1>, <1>))
    Transform.ToLocal(Sun, V(<1>, <1>, <1>))
    GameObject.Spawn('ball', V(<1>, <1>, <1>))
    GameObject.SetSleepDistance(find('Mill'), <2>)
    set(Sun, 'position', V(<1>, <1>, <1>))
    set(Torch, 'position', V(<1>, <1>, <1>))
    set(Sun, 'world_position', V(<1>, <1>, <1>))
    set(Torch, 'world_position', V(<1>, <1>, <1>))
    set(Sun, 'scale', V(<1>, <1>, <1>))
    Time.SetScale(<1>)
    Input.IsHeld('cross', <1>)
    Input.WasPressed('cross', <1>)
    Input.WasReleased('cross', <1>)
    Input.Axis('move', <1>)
    Input.IsConnected(<1>)
    Input.IsAnalog(<1>)
    Input.Vibrate(<1>, <1>, false, <1>)
    Save.SetPort(<1>)
    Screen.SetBackground(V(<1>, <1>, <1>))
    Screen.FadeOut(<1>, V(<1>, <1>, <1>))
    Screen.FadeIn(<1>)
    Fog.Set(V(<1>, <1>, <1>), <1>, <9>)
    Light.SetColor(Sun, V(<1>, <1>, <1>))
    Light.SetAmbient(Sun, V(<1>, <1>, <1>))
    Light.SetDirection(Sun, V(<1>, <1>, <1>))
    Light.SetIntensity(Sun, <1>)
    Light.SetRange(Sun, <1>)
    Renderer.SetTint(Crate, V(<1>, <1>, <1>))
    Camera.SetFov(Eye, <50>)
    Camera.WorldToScreen(V(<1>, <1>, <1>))
    CameraRig.SetMode(Eye, 'fixed', <1>)
    CameraRig.SetTarget(Eye, Hero, <1>)
    CameraRig.SetDistance(Eye, <1>, <1>)
    CameraRig.SetEyeHeight(Eye, <1>)
    CameraRig.SetOffset(Eye, V(<1>, <1>, <1>))
    CameraRig.SetSmoothing(Eye, <1>)
    CameraRig.SetHeadBob(Eye, <1>)
    CameraZone.SetPriority(Zone, <1>)
    CameraZone.SetBlendTime(Zone, <1>)
    Interactable.SetCooldown(Crate, <1>)
    InteractionRay.SetDistance(Hero, <1>, <1>)
    Player.Find(<1>)
    Player.SetLookSensitivity(Hero, <1>, <1>)
    Player.SetDeadZone(Hero, <0.5>)
    Player.SetSpeed(Hero, <1>, <1>, <1>)
    Player.SetTurnSpeed(Hero, <1>)
    Player.SetAcceleration(Hero, <1>)
    Player.SetJumpHeight(Hero, <1>)
    Animator.Play(Body, 'walk', <1>)
    Animator.SetClip(Body, 'walk', <1>)
    Animator.SetSpeed(Body, <1>)
    Animator.SetTime(Body, <0>)
    TransformAnimator.Play(Lift, 'idle', <1>)
    TransformAnimator.SetState(Lift, 'idle', <1>)
    TransformAnimator.SetSpeed(Lift, <1>)
    TransformAnimator.SetTime(Lift, <0>)
    Timeline.SetSpeed(Film, <1>)
    Perception.SetSightRange(Guard, <1>)
    Perception.MakeNoise(V(<1>, <1>, <1>), <1>)";

/// These take angles, delays or ids, of any size.
const UNBOUNDED: [&str; 5] =
    ["Transform.Rotate", "CameraRig.Turn", "Time.After", "Time.Every", "Time.Cancel"];

fn listed() -> impl Iterator<Item = &'static str> {
    CALLS.trim().lines().map(str::trim)
}

#[test]
fn every_function_of_these_tables_that_takes_an_amount_is_tried() {
    let names: Vec<_> = listed().map(|call| call.split('(').next().unwrap()).collect();
    let table = |name: &str| name.split('.').next().unwrap().to_owned();
    for call in calls() {
        let name = call.split('\'').nth(1).unwrap();
        if ["'number'", "'integer'", "'Vector3'", "'Color'"].iter().any(|it| call.contains(it))
            && names.iter().any(|it| table(it) == table(name))
        {
            assert!(names.contains(&name) || UNBOUNDED.contains(&name), "{name}");
        }
    }
}

#[test]
fn an_amount_that_the_engine_cannot_hold_is_an_error_wherever_it_goes() {
    let tries = listed().map(|call| {
        let body = call.replace('<', "amount(").replace('>', ")");
        format!("try(\"{call}\", {}, function() {body} end)\n", call.matches('<').count())
    });
    // The first four come round to the good amount if they wrap.
    let lua = format!(
        "local V, spoilt, excess, place = Vector3
        local function amount(good) place = place + 1 return place == spoilt and good + excess or good end
        local function set(object, key, value) object[key] = value end
        local function try(call, count, f)
            spoilt, place = 0, 0 f()
            for _, more in ipairs{{65536, -65536, 65536.0, 2^32, 1e30, math.huge, -math.huge, 0/0}} do
                for index = 1, count do
                    spoilt, excess, place = index, more, 0
                    local ok, problem = pcall(f)
                    if ok or not (problem:find('bad argument') or problem:find('cannot be')) then print(call, index, more, problem) end
                end
            end
            Wait()
        end
        function Start() StartCoroutine(function()
            local find = GameObject.Find
            local Sun, Torch, Crate, Eye, Hero = find('Sun'), find('Torch'), find('Crate'), find('Eye'), find('Hero')
            local Zone, Body, Lift, Film, Guard = find('Zone'), find('Body'), find('Lift'), find('Film'), find('Guard')
            {} Application.Quit()
        end) end",
        String::from_iter(tries)
    );
    assert_eq!(pass(&everything(&lua), ""), "");
}

#[test]
fn angles_of_any_size_wrap() {
    let rig = json!({"mode": "third_person_orbit", "target": "It", "height": 0});
    let scene = json!({"pools": [{"prefab": "dart.prefab.json", "count": 4}], "objects": [
        {"name": "It", "static": false}, {"name": "Eye", "components": {"camera": {}, "camera_rig": rig}}]});
    let lua = "local it, eye, way = find('It'), find('Eye'), V(-0.866, 0.5, 0)
        for _, turns in ipairs{1, -100, 40000} do
            local angles = V(30, 90, 0) + V(360, 360, 360) * turns
            it.rotation = angles near(it.forward, way, 0.001) near(it.right, V(0, 0, -1), 0.001)
            it.rotation = V() it:Rotate(angles) near(it.forward, way, 0.001)
            near(GameObject.Spawn('dart', V(), angles).forward, way, 0.001)
            CameraRig.Turn(eye, angles.y, angles.x) ticks(1) near(eye.forward, way, 0.001)
            CameraRig.Turn(eye, -90, -30)
        end
        it.rotation = V(0, 45 * 2^100, 0) near(it.forward, V(0, 0, -1), 0.001)
        for _, endless in ipairs{math.huge, 0/0} do
            fails('an angle must be finite', CameraRig.Turn, eye, endless, 0)
            fails('an angle must be finite', CameraRig.Turn, eye, 0, endless)
            fails('an angle must be finite', it.Rotate, it, V(0, endless, 0))
            fails('an angle must be finite', function() it.rotation = V(endless, 0, 0) end)
        end";
    pass(&checked(scene, lua).file("dart.prefab.json", "{}"), "");
}

#[test]
fn a_place_that_a_parent_takes_out_of_range_is_an_error() {
    let loose = |name: &str| json!({"name": name, "static": false});
    let mut parent = loose("Parent");
    parent["children"] = json!([loose("Child")]);
    let lua = "local parent, child, other = find('Parent'), find('Child'), find('Other')
        local function read() return child.world_position end
        parent.scale, child.position = V(100, 100, 100), V(300, -300, 300)
        assert(read() == V(30000, -30000, 30000) and parent:ToWorld(V(300, -300, 300)) == read())
        for _, far in ipairs{V(400, 0, 0), V(0, 0, -655)} do
            child.position = far
            fails('beyond', read) fails('too far', parent.ToWorld, parent, far) fails('too far', child.ToLocal, child, V())
            fails('too far', child.LookAt, child, V()) fails('cannot stay', child.SetParent, child, nil)
        end
        child.position, parent.rotation = V(300, 0, 300), V(0, 45, 0) fails('beyond', read)
        child.position, child.scale = V(), V(400, 1, 1) fails('beyond', read)

        child.scale, parent.rotation, parent.scale = V(1, 1, 1), V(), V(1, 1, 1) / 128
        child.world_position = V(250, 0, 0) assert(child.position == V(32000, 0, 0))
        fails('cannot be', function() child.world_position = V(260, 0, 0) end)
        fails('too far', parent.ToLocal, parent, V(260, 0, 0))
        other.position = V(260, 0, 0) fails('cannot stay', other.SetParent, other, parent)
        other.position, other.scale = V(), V(260, 1, 1) fails('cannot stay', other.SetParent, other, parent)
        assert(child.position == V(32000, 0, 0) and other.parent == nil)
        other:SetParent(parent, false) assert(other.parent == parent)";
    pass(&checked(json!({"objects": [parent, loose("Other")]}), lua), "");
}

#[test]
fn a_point_far_off_the_screen_has_its_true_pixel_or_is_an_error() {
    let eye = json!({"name": "Eye", "static": false, "components": {"camera": {"fov": 90}}});
    let lua = "local x, y = Camera.WorldToScreen(V(4000, -2, -0.0625)) print(x, y)
        find('Eye').position = V(0, 0, 16000) fails('too far', Camera.WorldToScreen, V(0, 0, -30000))";
    assert_eq!(pass(&checked(json!({"objects": [eye]}), lua), ""), "7680160 3960");
}

#[test]
fn a_cooldown_comes_back_in_whole_ticks() {
    let it = json!({"name": "It", "components": {"interactable": {}}});
    let lua = "for _, seconds in ipairs{0.1, 0.35, 3599.5} do
        Interactable.SetCooldown(find('It'), seconds) assert(Interactable.GetCooldown(find('It')) == seconds) end";
    pass(&checked(json!({"objects": [it]}), lua), "");
}
