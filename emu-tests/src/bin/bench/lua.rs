//! What scripts cost.

use emu_tests::{Project, console_build, json};
use greybox_game::stats::FrameStats;
use serde_json::Value;

use crate::table::{Table, Target};

const LOOPS: &str = "local function measure(name, iterations, body)
  local before = Debug.Cycles()
  local result = body()
  print(name, (Debug.Cycles() - before) // iterations, result)
end

local function fib(n)
  if n < 2 then return n end
  return fib(n - 1) + fib(n - 2)
end

function Start(self)
  measure('loop', 10000, function() for i = 1, 10000 do end return 0 end)
  measure('arith', 10000, function() local x = 0 for i = 1, 10000 do x = x + i * 3 end return x end)
  measure('call', 10000, function()
    local function f(a) return a + 1 end
    local x = 0
    for i = 1, 10000 do x = f(x) end
    return x
  end)
  measure('field', 10000, function() local t = { x = 0 } for i = 1, 10000 do t.x = t.x + 1 end return t.x end)
  measure('fib', 1, function() return fib(15) end)
  Application.Quit(0)
end";

/// Tables, strings, closures and vectors, some of which live for a second.
const GARBAGE: &str = "local recent = {}
function Update(self)
  local tick = Time.Tick()
  for i = 1, 5 do
    local item = {tick, i, name = 'item ' .. tick * 5 + i, at = Vector3(i, 0, 0)}
    item.describe = function() return item.name end
    if i == 1 then recent[tick % 60 + 1] = item end
  end
end";

pub(crate) fn measure(table: &mut Table) {
    loops(table);
    table.row(
        "the VM and its libraries, KiB",
        vm_bytes() as f64 / 1024.0,
        Target::AtMost(80.0),
        "psxlua 114",
    );
    for (how, body) in [
        ("assigning position", "self.position = self.position + Vector3(dt, 0, 0)"),
        ("changing position.x", "self.position.x = self.position.x + 2 * dt"),
        ("a vector times dt", "self.position = self.position + velocity * dt"),
        ("Translate", "self:Translate(Vector3(dt, 0, 0))"),
    ] {
        let script =
            format!("local velocity = Vector3(1, 0, 2) function Update(self, dt) {body} end");
        let frames = frames(vec![scripted(); 64], &script, 300);
        let what = format!("64 objects that move by {how}, cycles a frame");
        table.row(&what, most(&frames, outside_rendering), Target::AtMost(100_000.0), "");
    }

    let frames_with_garbage = frames(vec![scripted()], GARBAGE, 10_000);
    let longest = most(&frames_with_garbage, |frame| frame.cycles.garbage);
    table.row(
        "garbage for 10,000 frames, most cycles collecting in one",
        longest,
        Target::AtMost(40_000.0),
        "",
    );

    let mut idle: Vec<_> = (0..500)
        .map(|n| json!({"position": [n % 25, 0, n / 25], "components": {"mesh_renderer": {"mesh": "builtin:cube"}}}))
        .collect();
    idle.push(scripted());
    let cycles = most(&frames(idle, "function Start() end", 30), outside_rendering);
    table.row(
        "500 static objects, cycles a frame outside rendering",
        cycles,
        Target::AtMost(5000.0),
        "",
    );
}

fn loops(table: &mut Table) {
    let mut run = project(vec![scripted()], LOOPS).bake().boot_exe();
    run.until_quit();
    for (name, result, most, baseline) in [
        ("loop", "0", 35.0, "psxlua 95"),
        ("arith", "150015000", 100.0, "psxlua 307"),
        ("call", "10000", 380.0, "psxlua 1,145"),
        ("field", "10000", 250.0, "psxlua 897"),
        ("fib", "610", 750_000.0, "psxlua 2,331,112"),
    ] {
        let log = run.log();
        let cycles = log
            .lines()
            .find_map(|line| line.strip_prefix(name)?.strip_suffix(result)?.trim().parse().ok());
        let cycles = cycles.unwrap_or_else(|| panic!("{name} gave a wrong result\n{log}"));
        table.row(&format!("{name}, cycles"), cycles, Target::AtMost(most), baseline);
    }
}

/// The functions and tables of the VM's crate and of the number type, and the assembly loop.
fn vm_bytes() -> u64 {
    let file = std::fs::read(console_build().runtime_elf()).unwrap();
    let elf = goblin::elf::Elf::parse(&file).unwrap();
    // A mangled name has its length before it, which tells `greybox_scripting` apart.
    let is_of_the_vm = |name: &str| {
        ["14greybox_script", "bytecode", "lua_interpret"].iter().any(|it| name.contains(it))
    };
    let symbols = elf
        .syms
        .iter()
        .filter(|symbol| elf.strtab.get_at(symbol.st_name).is_some_and(is_of_the_vm));
    symbols.map(|symbol| symbol.st_size).sum()
}

fn scripted() -> Value {
    json!({"components": {"lua_behaviour": {"script": "main.lua"}}})
}

fn project(objects: Vec<Value>, script: &str) -> Project {
    Project::with_scene(json!({"objects": objects})).file("main.lua", script)
}

/// Those after the scene's start, when the ticks have caught up.
fn frames(objects: Vec<Value>, script: &str, count: u32) -> Vec<FrameStats> {
    let mut run = project(objects, script).bake().boot_exe();
    run.frames(count + 10);
    run.stats()[8..].to_vec()
}

fn outside_rendering(frame: &FrameStats) -> u32 {
    frame.cycles.total - frame.cycles.render
}

fn most(frames: &[FrameStats], of: fn(&FrameStats) -> u32) -> f64 {
    frames.iter().map(of).max().unwrap().into()
}
