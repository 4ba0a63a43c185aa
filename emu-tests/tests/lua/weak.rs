//! Weak tables while the collector works in steps.

use emu_tests::{Project, json};

use crate::host::{self, Collector};
use crate::{Program, console};

/// Each turn takes values out of weak tables, in every way there is, and uses them turns later.
const CHURN: &str = "
    local list, named = setmetatable({}, {__mode = 'v'}), setmetatable({}, {__mode = 'v'})
    local notes, heir = setmetatable({}, {__mode = 'k'}), setmetatable({}, {__index = named})
    local names, rescued, turns, rescues, most = {'a', 'b', 'c', 'd', 'e', 'f', 'g'}, {}, 0, 0, 0
    local function thing() return {inner = {'text ' .. turns, turns}} end
    local ways = {
      function(n) return list[n] end, function(n) return named[names[n]] end,
      function() return named.a end, function() return heir.b end,
      function(n) return rawget(list, n) end, function() return (next(notes)) end,
      function() for _, value in ipairs(list) do return value end end,
    }
    local function turn()
      turns = turns + 1
      local n = math.random(#names)
      list[n], named[names[n]] = rawlen(list) < n and thing() or nil, turns % 3 == 0 and thing() or nil
      notes[thing()] = thing()
      local found = ways[math.random(#ways)](math.random(#names))
      rescued[turns % 40 + 1], rescues = found or false, rescues + (found and 1 or 0)
      for _, it in pairs(rescued) do
        assert(not it or it.inner[1] == 'text ' .. it.inner[2])
        assert(not notes[it] or notes[it].inner[2] == it.inner[2])
      end
    end
    local function verdict()
      local left = 0
      for _ in pairs(notes) do left = left + 1 end
      print(rescues > turns // 8, left < turns // 2)
    end";

#[test]
fn what_is_taken_from_a_weak_table_between_steps_stays_whole() {
    let text = format!("{CHURN} for _ = 1, 3000 do turn() collectgarbage('step') end verdict()");
    assert_eq!(host::output(&Program::new("a", text), Collector::Usual), "true\ttrue\n");
}

/// The heap never fills, so only the steps between ticks can have removed entries.
#[test]
fn entries_go_as_a_game_runs_and_what_the_assembly_loop_reads_stays_whole() {
    let text = format!(
        "{CHURN}
        function Update()
          turn()
          if turns == 900 then verdict() Application.Quit(0) end
        end"
    );
    let scene = json!({"objects": [{"components": {"lua_behaviour": {"script": "a.lua"}}}]});
    let project = Project::with_scene(scene).setting("lua", json!({"heap_kib": 400}));
    let mut run = project.file("a.lua", text).bake().boot_exe();
    assert_eq!((run.until_quit(), &*run.log()), (0, "true\ttrue\n"));
}

#[test]
fn finalizers_keep_up_with_more_garbage_than_the_heap_holds() {
    let text = "local sum = 0
        local counted = {__gc = function(object) sum = sum + object.list[8] end}
        for _ = 1, 8000 do setmetatable({list = {0, 0, 0, 0, 0, 0, 0, 1}}, counted) end
        collectgarbage()
        print(sum)";
    let program = Program::new("litter", text);
    assert_eq!(host::output(&program, Collector::Usual), "8000\n");
    assert_eq!(console::outputs(&[program]), ["8000\n"]);
}

#[test]
fn a_key_that_is_taken_out_of_a_plain_table_between_steps_stays_whole() {
    let text = "local cache, ballast, waiting, done = setmetatable({}, {__mode = 'k'}), {}, {}, nil
        for i = 1, 500 do ballast[i], waiting[{id = 7}] = {i}, true end
        while next(waiting) do
          local key = next(waiting)
          waiting[key], done = nil, {key, done}
          for _ = 1, 10 do local junk = {id = -1} end
          collectgarbage('step')
        end
        local whole = 0
        while done do whole, done = whole + (done[1].id == 7 and 1 or 0), done[2] end
        print(whole, #ballast)";
    assert_eq!(host::output(&Program::new("a", text), Collector::Usual), "500\t500\n");
}

#[test]
fn a_traversal_goes_on_from_a_large_number_that_has_been_removed() {
    let text = "local cache, large, count = setmetatable({}, {__mode = 'k'}), {}, 0
        for i = 1, 12 do large[0x50000000 + i] = i end
        local key = next(large)
        while key do
          key, count = key + 0, count + 1
          large[key] = nil
          collectgarbage() collectgarbage()
          key = next(large, key)
        end
        print(count)";
    assert_eq!(host::output(&Program::new("a", text), Collector::Usual), "12\n");
}
