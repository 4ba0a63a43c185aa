//! The console's assembly reaches objects and runs updates just as the host's Rust does.

use emu_tests::{Project, Simulation, json};

const TICKS: u32 = 120;

/// Does something at random to an object of each kind, and logs what the engine then holds.
const MEDDLER: &str = r#"
    local names = {"Plain", "Parent", "Child", "Solid", "Still", "Twice", "Doomed"}
    local objects = {}
    local function part()
      return ({0, 2 ^ -17, -32768, 32768, math.random() * 1e-4, math.random(-9000, 9000) / 7})[math.min(6, math.random(30))]
    end
    local function vector() return Vector3(part(), part(), part()) end
    local deeds = {
      function(it) it.position = vector() end, function(it) it.position.y = part() end,
      function(it) it.world_position = vector() end, function(it) it.rotation = vector() end,
      function(it) it:Translate(vector()) end, function(it) Transform.Move(it, vector()) end,
      function(it) it:Rotate(vector()) end, function(it) it.forward = vector() end,
      function(it) it.mark = it.mark and it.mark + 1 or 0 return it.mark end,
      function(it) it.spot = it.spot or vector() it.spot.x = 4 return it.spot end,
      function(it) return it.properties.speed end, function(it) it.properties = {} end,
      function(it) return it.forward + it.right + it.up end, function(it) return it.position end,
    }
    function Start()
      for index, name in ipairs(names) do objects[index] = GameObject.Find(name) end
    end
    local function exactly(v) return ("%a %a %a"):format(v.x, v.y, v.z) end
    function LateUpdate()
      if Time.Tick() == 20 then objects[7]:Destroy() end
      if Time.Tick() == 40 then objects[1].Translate = function() print("hidden") end end
      for _, it in ipairs(objects) do
        local is_done, result = pcall(deeds[math.random(#deeds)], it)
        local is_known, place = pcall(function() return exactly(it:ToWorld(Vector3())) end)
        print(is_done, is_done and result, is_known and place)
      end
      local solid = objects[4].position
      local is_near, found = pcall(Physics.OverlapSphere, solid, 0.1)
      print(is_near and #found)
    end"#;

/// Its objects fail, stop, are disabled and change their `Update` in the middle of the series.
const UPDATER: &str = r#"
    function Update(self, dt, extra)
      local tick, turn = Time.Tick(), self.properties.speed
      if tick % 10 == 0 then print(self.name, dt, extra) end
      dt = nil
      if tick ~= turn * 5 then return end
      if turn == 1 then error("planned") end
      if turn == 2 then Update = nil end
      if turn == 3 then Update = function(...) if Time.Tick() == 30 then print(select('#', ...)) end end end
      if turn == 4 then GameObject.Find("Last").enabled = false end
    end"#;

#[test]
fn objects_of_every_kind_answer_the_same_on_the_host_as_on_the_console() {
    let updater = |speed: u32| json!({"script": "updater.lua", "properties": {"speed": speed}});
    let running =
        |name: &str, speed| json!({"name": name, "components": {"lua_behaviour": updater(speed)}});
    let objects = json!([
        running("Plain", 9),
        {"name": "Parent", "static": false, "children": [{"name": "Child", "static": false}]},
        {"name": "Solid", "static": false, "components": {"collider": {"type": "sphere"}}},
        {"name": "Still", "static": true, "components": {"mesh_renderer": {}}},
        {"name": "Twice", "components": {"lua_behaviour": [updater(8), {"script": "idle.lua"}]}},
        running("Doomed", 9),
        running("Failing", 1),
        running("Stopping", 2),
        running("Changing", 3),
        running("Switching", 4),
        running("Last", 9),
        {"components": {"lua_behaviour": {"script": "meddler.lua"}}},
    ]);
    let project = Project::with_scene(json!({"objects": objects}))
        .file("meddler.lua", MEDDLER)
        .file("updater.lua", UPDATER)
        .file("idle.lua", "function Start() end");
    let wanted = Simulation::new(&project).ticks(TICKS).log();
    for expected in ["planned", "hidden", "\n2\n", "false\tfalse\t0x", "true\tnil\t-0x"] {
        assert!(wanted.contains(expected), "{expected}\n{wanted}");
    }

    let mut run = project.bake().boot_exe();
    let log = run.allow_script_errors().until(|it| it.log().len() >= wanted.len()).log();
    for (number, (console, host)) in log.lines().zip(wanted.lines()).enumerate() {
        assert_eq!(console, host, "in line {number}");
    }
}
