//! Objects that rest while the camera and the players are far away.

use emu_tests::scripted::{Scripted, checked, pass, running};
use emu_tests::staging::{camera, card};
use emu_tests::{Project, json};
use serde_json::Value;

/// Lua for `go(x)`, which puts the camera there, and waits until sleepers have followed.
const GO: &str = "local function go(x) find('Eye').position = V(x, 0, 0) ticks(1) end ";

/// Counts its updates, and logs its sleeping and waking.
const COUNTER: &str = "function Awake(self) self.count = 0 end
    local function count(self) self.count = self.count + 1 end
    FixedUpdate, Update, LateUpdate = count, count, count
    function OnSleep(self) print(self.name .. ' sleeps') end
    function OnWake(self) print(self.name .. ' wakes') end";

fn sleeper(name: &str, x: i32, mut components: Value) -> Value {
    components["sleep"] = json!({"distance": 16});
    json!({"name": name, "position": [x, 0, 0], "components": components})
}

fn with_eye(mut scene: Value, lua: &str) -> Project {
    let eye = json!({"name": "Eye", "static": false, "components": {"camera": {}}});
    scene["objects"].as_array_mut().unwrap().push(eye);
    checked(scene, &format!("{GO}{lua}")).script("counter", COUNTER)
}

#[test]
fn scripts_rest_beyond_the_distance_and_wake_within_it() {
    let objects = [running("counter", sleeper("Bat", 100, json!({})))];
    let lua = "local bat, eye = find('Bat'), find('Eye')
        ticks(20) assert(bat:IsAsleep() and bat.active and bat.count == 3)
        go(85) assert(not bat:IsAsleep() and bat.count == 6)
        ticks(10) assert(bat.count == 36)
        local function walk(way)
            local was = bat:IsAsleep()
            repeat eye.position = eye.position + V(way / 64, 0, 0) ticks(1) until bat:IsAsleep() ~= was
            return 100 - eye.position.x
        end
        near(walk(-1), 18.1, 0.15) near(walk(1), 15.95, 0.15)
        go(0) bat:SetSleepDistance(nil) ticks(8) assert(not bat:IsAsleep())
        bat:SetSleepDistance(80) ticks(8) assert(bat:IsAsleep())
        fails('use 1 to 1000', GameObject.SetSleepDistance, bat, 2000)
        fails('\"Eye\" has no sleep', GameObject.SetSleepDistance, eye, 5)";
    let log = pass(&with_eye(json!({"objects": objects}), lua), "");
    assert_eq!(log, format!("{}Bat sleeps", "Bat sleeps; Bat wakes; ".repeat(3)));
}

#[test]
fn timers_and_waits_keep_the_time_that_they_had_left() {
    let owl = "function Start(self)
            self.beats = 0
            StartCoroutine(function() while true do Wait() self.beats = self.beats + 1 end end)
            StartCoroutine(function() Wait(1) self.hooted = true end)
        end
        function Poke(self) StartCoroutine(function() Wait(0.5) self.poked = true end) end";
    let lua = "local owl = find('Owl')
        ticks(19) go(100) local beats = owl.beats
        ticks(50) owl:Invoke('Poke') ticks(100)
        assert(owl.beats == beats and not (owl.hooted or owl.poked))
        go(0) ticks(27) assert(owl.beats == beats + 28 and not owl.poked)
        ticks(3) assert(owl.poked)
        ticks(7) assert(not owl.hooted) ticks(4) assert(owl.hooted)";
    let objects = [running("owl", sleeper("Owl", 0, json!({})))];
    pass(&with_eye(json!({"objects": objects}), lua).script("owl", owl), "");
}

#[test]
fn components_stand_still_and_then_go_on() {
    let keys = json!([{"position": [0, 0, 0]}, {"time": 10, "position": [0, 10, 0]}]);
    let part = |name: &str, at: [i32; 3], components: Value| json!({"name": name, "static": false, "position": at, "components": components});
    let mut camp = sleeper("Camp", 0, json!({}));
    camp["children"] = json!([
        part("Mill", [0; 3], json!({"spin": {"degrees_per_second": [0, 20, 0]}})),
        part(
            "Lift",
            [0; 3],
            json!({"transform_animator": {"states": [{"name": "up", "keys": keys}]}})
        ),
        part(
            "Kite",
            [0; 3],
            json!({"timeline": {"play_on_start": true, "tracks": [{"object": "Kite", "transform": keys}]}})
        ),
        part(
            "Guard",
            [0, 0, 3],
            json!({"nav_mesh_agent": {}, "patrol": {"stops": [[9, 0, 3], [-9, 0, 3]]}})
        ),
        part("Rock", [5, 90, -5], json!({"rigid_body": {}})),
        part("Fire", [0; 3], json!({"particle_system": {"rate": 60, "lifetime": 0.2}})),
        part("Litter", [0; 3], json!({"lifetime": {"seconds": 1}})),
    ]);
    let ground = json!({"position": [0, -0.5, 0], "components": {"collider": {"size": [24, 1, 24]}, "nav_mesh_surface": {}}});
    let lua = "local function state()
            local all = {find('Mill').forward}
            for _, name in ipairs{'Lift', 'Kite', 'Guard', 'Rock'} do all[#all + 1] = find(name).position end
            return all
        end
        ticks(30) go(200) ticks(1)
        local before = state()
        ticks(60)
        for i, now in ipairs(state()) do assert(now == before[i], i) end
        assert(ParticleSystem.GetCount() == 0 and not find('Litter'))
        go(0) ticks(6)
        for i, now in ipairs(state()) do
            local way = (now - before[i]):Length()
            assert(way > 0.01 and way < 1.5, i)
        end
        assert(ParticleSystem.GetCount() > 3)";
    pass(&with_eye(json!({"objects": [ground, camp]}), lua), "");
}

#[test]
fn a_body_whose_floor_went_while_it_slept_falls_when_it_wakes() {
    let floor = json!({"name": "Floor", "position": [0, -1, 0], "static": false, "components": {"collider": {}}});
    let lua = "local box = find('Box')
        ticks(90) assert(RigidBody.IsSleeping(box)) go(100)
        find('Floor'):Destroy() ticks(20) near(box.position.y, 0)
        go(0) ticks(30) assert(box.position.y < -0.5)";
    let objects = [floor, sleeper("Box", 0, json!({"rigid_body": {}}))];
    pass(&with_eye(json!({"objects": objects}), lua), "");
}

#[test]
fn a_sleeper_stays_solid_and_hears_of_new_contacts_but_not_of_lasting_ones() {
    let trap = "function OnTriggerEnter() print('enter') end
        function OnTriggerStay(self) self.stays = true end
        function OnTriggerExit() print('exit') end";
    let objects = [
        running("trap", sleeper("Trap", 100, json!({"collider": {"is_trigger": true}}))),
        sleeper("Wall", 200, json!({"collider": {}})),
        json!({"name": "Ball", "static": false, "components": {"collider": {}}}),
    ];
    let lua = "ticks(2) find('Ball').position = V(100, 0, 0) ticks(5)
        assert(not find('Trap').stays and find('Wall'):IsAsleep())
        assert(Physics.Raycast(V(195, 0, 0), V(1, 0, 0), 10))
        go(100) ticks(1) assert(find('Trap').stays)
        go(0) find('Ball').position = V(0, 0, 0) ticks(2)";
    let project = with_eye(json!({"objects": objects}), lua).script("trap", trap);
    assert_eq!(pass(&project, ""), "enter; exit");
}

#[test]
fn a_player_keeps_things_awake_wherever_the_camera_is() {
    let player = json!({"name": "Player", "position": [100, 1, 0], "components": {"player_input": {}, "player_motor": {}, "character_controller": {}}});
    let floor =
        json!({"position": [100, -0.5, 0], "components": {"collider": {"size": [9, 1, 9]}}});
    let mut ship = sleeper("Ship", 300, json!({}));
    ship["static"] = false.into();
    let objects = [player, floor, sleeper("Near", 110, json!({})), ship];
    let lua = "ticks(9) assert(not find('Near'):IsAsleep() and find('Ship'):IsAsleep())
        find('Player'):SetParent(find('Ship')) ticks(8) assert(not find('Player'):IsAsleep())
        find('Player').enabled = false ticks(1) assert(find('Near'):IsAsleep())";
    pass(&with_eye(json!({"objects": objects}), lua), "");
}

#[test]
fn children_follow_the_nearest_sleep_above_them_and_instances_start_awake() {
    let mut lamp = running("counter", sleeper("Lamp", 0, json!({})));
    lamp["components"]["sleep"]["distance"] = 500.into();
    let mut cart = sleeper("Cart", 100, json!({}));
    cart["static"] = false.into();
    cart["children"] = json!([running("counter", json!({"name": "Load"})), lamp]);
    let scene = json!({"objects": [cart], "pools": [{"prefab": "bee.prefab.json", "count": 1}]});
    let lua = "local load = find('Load')
        ticks(2) assert(load:IsAsleep() and not find('Lamp'):IsAsleep())
        load:SetParent(nil) print('dropped') load:SetParent(find('Cart'))
        local bee = GameObject.Spawn('bee', V(50, 0, 0))
        ticks(9) bee:SetSleepDistance(2) bee:Destroy() ticks(1)
        bee = GameObject.Spawn('bee', V(9, 0, 0))
        ticks(20) assert(bee.count > 50)";
    let bee = running("counter", sleeper("Bee", 0, json!({})));
    let log = pass(&with_eye(scene, lua).file("bee.prefab.json", bee.to_string()), "");
    assert_eq!(log, "Load sleeps; Load wakes; dropped; Load sleeps; Bee sleeps");
}

#[test]
fn without_scripts_a_sleeper_is_drawn_and_does_not_turn() {
    let changes = |distance: i32| {
        let mut sign = card([0.0, 0.0, -5.0], 2.0, json!({"color": "#f00"}));
        sign["components"]["spin"] = json!({"degrees_per_second": [0, 0, 90]});
        sign["components"]["sleep"] = json!({"distance": distance});
        let scene = json!({"dither": false, "objects": [camera(), sign]});
        let mut run = Project::with_scene(scene).bake().boot_exe();
        let before = run.frames(10).screenshot();
        assert!(before.count([255, 0, 0]) > 1000);
        run.frames(20).screenshot().differences(&before, 0)
    };
    assert_eq!(changes(3), 0);
    assert!(changes(6) > 200);
}
