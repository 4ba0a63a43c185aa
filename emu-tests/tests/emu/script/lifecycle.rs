//! The order of callbacks, and each instance's own state.

use emu_tests::json;

use super::{log_of, running, with_main};

const TRACE: &str = "
    local function note(self, what) print(Time.Tick() .. self.name .. ':' .. what) end
    function Awake(self) note(self, 'Awake') end
    function OnEnable(self) note(self, 'OnEnable') end
    function Start(self) note(self, 'Start') end
    function FixedUpdate(self) note(self, 'Fixed') end
    function Update(self) note(self, 'Update') end
    function LateUpdate(self) note(self, 'Late') end
    function OnDisable(self) note(self, 'OnDisable') end
    function OnDestroy(self) note(self, 'OnDestroy') end";

#[test]
fn callbacks_run_in_the_documented_order() {
    let (mut parent, mut sleeper) = (running("A", "trace.lua"), running("C", "trace.lua"));
    parent["children"] = json!([running("B", "trace.lua")]);
    sleeper["enabled"] = false.into();
    let main = "function Update()
        local tick, a, c = Time.Tick(), GameObject.Find('A'), GameObject.Find('C')
        if tick == 0 then a.enabled = false c.enabled = true
        elseif tick == 1 then Script.SetEnabled(c, false) a.enabled = true
        elseif tick == 2 then a:Destroy() c:Destroy() print('destroyed')
        else Application.Quit(0) end
    end";
    let project = with_main(json!({"objects": [parent, sleeper]}), main).file("trace.lua", TRACE);
    let expected = [
        "0A:Awake; 0B:Awake; 0A:OnEnable; 0B:OnEnable; 0A:Start; 0B:Start; 0A:Fixed; 0B:Fixed",
        "0A:Update; 0B:Update; 0A:OnDisable; 0B:OnDisable; 0C:Awake; 0C:OnEnable",
        "1C:Start; 1C:Fixed; 1C:Update; 1C:OnDisable; 1A:OnEnable; 1B:OnEnable; 1A:Late; 1B:Late",
        "2A:Fixed; 2B:Fixed; 2A:Update; 2B:Update; 2A:OnDisable; 2B:OnDisable; destroyed",
        "2A:OnDestroy; 2B:OnDestroy; 2C:OnDestroy",
    ];
    assert_eq!(log_of(&project), expected.join("; "));
}

#[test]
fn each_script_has_its_own_state_and_typed_properties() {
    let counter = "local shared, mine = require('lib.tally'), 0
        function Start(self)
          total = self.properties.step
          self.describe = self.describe or function() return self.properties.step end
        end
        function Update(self) mine, total = mine + 1, total + self.properties.step shared.calls = shared.calls + 1 end
        function Report(self, prefix) print(prefix, self.name, mine, total) return total end";
    let properties = json!({
        "whole": 3, "part": 0.5, "text": "hi", "yes": true, "offset": [1, 2.5, 3], "door": {"object": "Two"},
        "waves": [{"size": 4}, {"size": 5}], "scores": {"list": [7, 8, 9]}, "step": 100,
    });
    let scripts = json!([
        {"script": "counter.lua", "properties": properties},
        {"script": "counter.lua", "properties": {"step": 1}},
        {"script": "off.lua", "enabled": false},
    ]);
    let objects = json!([
        {"name": "One", "components": {"lua_behaviour": scripts}},
        {"name": "Two", "components": {"lua_behaviour": {"script": "counter.lua", "properties": {"step": 10}}}},
    ]);
    let main = "function LateUpdate(self)
        if Time.Tick() < 1 then return end
        local one = GameObject.Find('One')
        local p = one.properties
        print(p.whole, p.part, p.text, p.yes, p.offset, p.door, p.waves[2].size, #p.scores, p.missing, next(self.properties))
        print(one:Invoke('Report', '>'), p.door:Invoke('Report', '>'), require('lib.tally').calls, one.describe())
        print(Script.IsEnabled(one, 'off'), Script.IsEnabled(one), self:Invoke('Report'))
        fails('has no script named', Script.SetEnabled, one, true, 'of')
        Script.SetEnabled(one, true, 'off')
        Application.Quit(0)
    end";
    let project = with_main(json!({"objects": objects}), main)
        .file("counter.lua", counter)
        .file(
            "off.lua",
            "function OnEnable() print('on') end function Update() print('too soon') end",
        )
        .file("lib/tally.lua", "print('loaded') return {calls = 0}");
    let expected = "loaded; 3 0.5 hi true (1.0, 2.5, 3.0) GameObject: Two 5 3 nil nil; \
        > One 2 300; > One 2 3; > Two 2 30; 3 30 6 100; false true nil; on";
    assert_eq!(log_of(&project), expected);
}

#[test]
fn modules_load_inside_each_other_as_deeply_as_the_bake_allows() {
    let main = "print(require('m1')) function Start() Application.Quit(0) end";
    let mut project = with_main(json!({"objects": []}), main).file("m18.lua", "return 1");
    for it in 1..18 {
        project = project.file(&format!("m{it}.lua"), format!("return 1 + require('m{}')", it + 1));
    }
    assert_eq!(log_of(&project), "18");
}
