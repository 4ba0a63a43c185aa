//! Prefabs, pools and the handles of destroyed objects.

use emu_tests::{Project, json};

use super::{log_of, with_main};

fn with_prefabs(project: Project) -> Project {
    let lamp = json!({"version": 1, "tags": ["lamp"], "position": [0, 1, 0], "components": {
        "lua_behaviour": {"script": "show.lua", "properties": {"watts": 40, "shade": "plain", "bulb": {"object": "Bulb"}}}},
        "children": [{"name": "Bulb", "position": [0, 0.5, 0]}]});
    let desk = json!({"name": "Desk", "children": [
        {"name": "Left", "prefab": "parts/lamp.prefab.json"},
        {"name": "Right", "prefab": "parts/lamp.prefab.json", "components": {"lua_behaviour": {"properties": {"watts": 60}}}},
    ]});
    let show = "local calls = 0
        function Awake(self) calls = calls + 1 assert(self.properties.bulb.parent == self and self.mark == nil) end
        function Show(self) local p = self.properties print(self.name, p.watts, p.shade, p.bulb.world_position, calls) end
        function OnDestroy(self) print('bye', self.name, self.properties.bulb.name) end";
    project
        .file("parts/lamp.prefab.json", lamp.to_string())
        .file("parts/show.lua", show)
        .file("desk.prefab.json", desk.to_string())
}

#[test]
fn prefabs_nest_and_take_overrides() {
    let objects = json!([
        {"prefab": "desk.prefab.json"},
        {"name": "Far", "prefab": "desk.prefab.json", "position": [9, 0, 0], "children": [
            {"name": "Left", "components": {"lua_behaviour": null}},
            {"name": "Right", "children": [{"name": "Bulb", "position": [0, 2, 0]}],
             "components": {"lua_behaviour": {"script": "parts/show.lua", "properties": {"shade": "red"}}}},
            {"prefab": "parts/lamp.prefab.json"},
        ]},
    ]);
    let main = "function Start()
        for _, lamp in ipairs(GameObject.FindAllWithTag('lamp')) do lamp:Invoke('Show') end
        Application.Quit(0)
    end";
    let expected = "Left 40 plain (0.0, 1.5, 0.0) 1; Right 60 plain (0.0, 1.5, 0.0) 1; \
        Right 60 red (9.0, 3.0, 0.0) 1; lamp 40 plain (9.0, 1.5, 0.0) 1";
    assert_eq!(log_of(&with_prefabs(with_main(json!({"objects": objects}), main))), expected);
}

#[test]
fn pools_give_fresh_instances_and_old_handles_stay_dead() {
    let scene = json!({"pools": [
        {"prefab": "parts/lamp.prefab.json", "count": 2},
        {"prefab": "desk.prefab.json", "count": 1, "name": "table"},
    ]});
    let main = "function Start(self) StartCoroutine(function()
        assert(GameObject.Find('lamp') == nil and GameObject.FindWithTag('lamp') == nil)
        local a, b = GameObject.Spawn('lamp', Vector3(1, 0, 0), Vector3(0, 0, 90)), GameObject.Spawn('lamp')
        assert(GameObject.Spawn('lamp') == nil)
        a:Invoke('Show') b:Invoke('Show')
        local bulb = a:FindChild('Bulb')
        a.mark, a.properties.watts, bulb.position = 1, 0, Vector3(5, 5, 5)
        b:SetParent(bulb)
        a:Destroy()
        assert(not (a.exists or b.exists or bulb.exists or a.active) and a.mark == 1 and GameObject.Spawn('lamp') == nil)
        Wait()
        local c, d = GameObject.Spawn('lamp'), GameObject.Spawn('lamp')
        assert(c.exists and not a.exists and c ~= a and c ~= b and d ~= a and d.parent == nil and #self:GetChildren() == 0)
        c:Invoke('Show')
        fails('has been destroyed', function() return a.position end)
        fails('has been destroyed', function() a.mark = 2 end)
        fails('has been destroyed', a.Translate, a, Vector3())
        fails('none named', GameObject.Spawn, 'la' .. 'mb')
        a:Destroy()
        print(a, c.exists)
        local desk = GameObject.Spawn('table')
        desk:FindChild('Left'):Destroy() Wait()
        desk:Destroy() Wait()
        GameObject.Spawn('table'):FindChild('Left'):Invoke('Show')
        Application.Quit(0)
    end) end";
    let expected = "lamp 40 plain (0.5, 0.0, 0.0) 1; lamp 40 plain (0.0, 1.5, 0.0) 1; bye lamp Bulb; bye lamp Bulb; \
        lamp 40 plain (0.0, 1.5, 0.0) 1; destroyed GameObject true; bye Left Bulb; bye Right Bulb; \
        Left 40 plain (0.0, 1.5, 0.0) 1";
    assert_eq!(log_of(&with_prefabs(with_main(scene, main))), expected);
}

#[test]
fn a_part_that_has_left_its_instance_outlives_it_and_keeps_its_place_in_the_pool() {
    let scene = json!({"pools": [{"prefab": "cart.prefab.json", "count": 2}]});
    let main = "function Start(self) StartCoroutine(function()
        local cart = GameObject.Spawn('cart', Vector3(4, 0, 0))
        local wheel, nut, load = cart:FindChild('Wheel'), cart:FindChild('Nut'), cart:FindChild('Load')
        wheel:SetParent(nil) load:SetParent(self)
        cart:Destroy() Wait()
        assert(not cart.exists and wheel.active and nut.parent == wheel and load.parent == self)
        for _ = 1, 3 do
            local other = GameObject.Spawn('cart')
            assert(other:FindChild('Wheel') ~= wheel and GameObject.Spawn('cart') == nil)
            other:Destroy() Wait()
        end
        near(nut.world_position, Vector3(5, 0, 0))
        wheel:Destroy() load:Destroy() Wait()
        for _ = 1, 2 do print(#GameObject.Spawn('cart'):GetChildren()) end
        Application.Quit(0)
    end) end";
    let wheel = json!({"name": "Wheel", "position": [1, 0, 0], "children": [{"name": "Nut"}]});
    let cart = json!({"children": [wheel, {"name": "Load"}]});
    assert_eq!(log_of(&with_main(scene, main).file("cart.prefab.json", cart.to_string())), "2; 2");
}

#[test]
fn bad_prefabs_and_pools_are_refused() {
    let pool = |prefab: &str| json!({"prefab": prefab});
    let scene = json!({
        "objects": [
            {"prefab": "loop.prefab.json"},
            {"prefab": "desk.prefb.json"},
            {"components": {"lua_behaviour": {"script": "parts/show.lua", "properties": {"bulb": {"object": "Bulb"}, "far": 1e39}}}},
        ],
        "pools": [pool("desk.prefab.json"), pool("desk.prefab.json"), pool("room.prefab.json")],
    });
    let errors = with_prefabs(Project::with_scene(scene))
        .file(
            "loop.prefab.json",
            json!({"children": [pool("./parts/../loop.prefab.json")]}).to_string(),
        )
        .file("room.prefab.json", json!({"components": {"room": {}}}).to_string())
        .errors();
    let expected = [
        "holds itself",
        "did you mean \"desk.prefab.json\"?",
        "is in a pool",
        "\"far\" is out of range",
        "two pools are named \"desk\"",
        "cannot be in a pool",
    ];
    expected.iter().for_each(|words| assert!(errors.contains(words), "{words}\n{errors}"));
}
