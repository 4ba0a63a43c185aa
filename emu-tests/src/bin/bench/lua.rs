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
  measure('add', 10000, function() local x = 0.5 for i = 1, 10000 do x = x + 0.25 end return x end)
  measure('multiply', 10000, function() local x = 3.5 for i = 1, 10000 do x = x * 1.0001 end return x // 1 end)
  measure('divide', 10000, function() local x = 9.5 for i = 1, 10000 do x = x / 1.0001 end return x // 1 end)
  Application.Quit(0)
end";

/// Each is called with the same hundred floats between 0 and 1.
const MATH_CALLS: [&str; 15] = [
    "abs(x)",
    "floor(x)",
    "ceil(x)",
    "min(x, 0.5)",
    "max(x, 0)",
    "sqrt(x)",
    "sin(turn)",
    "cos(turn)",
    "asin(x)",
    "acos(x)",
    "atan(x, 0.7)",
    "deg(x)",
    "rad(x)",
    "random()",
    "random(1, 6)",
];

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
    math_calls(table);
    table.row(
        "the VM and its libraries, KiB",
        vm_bytes() as f64 / 1024.0,
        Target::AtMost(80.0),
        "psxlua 114",
    );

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
        ("call", "10000", 250.0, "psxlua 1,145"),
        ("field", "10000", 220.0, "psxlua 897"),
        ("fib", "610", 450_000.0, "psxlua 2,331,112"),
        ("add", "2500.5", 200.0, ""),
        ("multiply", "9.0", 200.0, ""),
        ("divide", "3.0", 300.0, ""),
    ] {
        let log = run.log();
        let cycles = log
            .lines()
            .find_map(|line| line.strip_prefix(name)?.strip_suffix(result)?.trim().parse().ok());
        let cycles = cycles.unwrap_or_else(|| panic!("{name} gave a wrong result\n{log}"));
        table.row(&format!("{name}, cycles"), cycles, Target::AtMost(most), baseline);
    }
}

/// What a call adds to a loop that only fetches its arguments.
fn math_calls(table: &mut Table) {
    // Twenty rounds span two frames or so, and so give each call its share of the interrupts.
    let timed = |expression: &str| {
        format!(
            "before = Debug.Cycles()
            for round = 1, 20 do
              for i = 1, 100 do local x, turn = values[i], turns[i] local y = {expression} end
            end
            print((Debug.Cycles() - before) // 2000)\n"
        )
    };
    let calls: String = MATH_CALLS.iter().map(|call| timed(&format!("math.{call}"))).collect();
    let script = format!(
        "function Start()
          local values, turns, before = {{}}, {{}}
          for i = 1, 100 do values[i], turns[i] = i / 101, i / 16 end
          {}{calls}Application.Quit(0)
        end",
        timed("nil")
    );
    let mut run = project(vec![scripted()], &script).bake().boot_exe();
    run.until_quit();
    let cycles: Vec<f64> = run.log().lines().filter_map(|line| line.parse().ok()).collect();
    assert_eq!(cycles.len(), 1 + MATH_CALLS.len(), "{}", run.log());
    for (call, with_call) in MATH_CALLS.iter().zip(&cycles[1..]) {
        let name = call.replace("turn", "x");
        table.row(
            &format!("math.{name}, cycles"),
            with_call - cycles[0],
            Target::AtMost(600.0),
            "",
        );
    }
}

/// The functions and tables of the VM's crate and of its numbers, and the assembly loop.
fn vm_bytes() -> u64 {
    let file = std::fs::read(console_build().runtime_elf()).unwrap();
    let elf = goblin::elf::Elf::parse(&file).unwrap();
    // A mangled name has its length before it, which tells `greybox_scripting` apart.
    let is_of_the_vm = |name: &str| {
        ["14greybox_script", "bytecode", "greybox_float", "lua_interpret"]
            .iter()
            .any(|it| name.contains(it))
    };
    let symbols = elf
        .syms
        .iter()
        .filter(|symbol| elf.strtab.get_at(symbol.st_name).is_some_and(is_of_the_vm));
    symbols.map(|symbol| symbol.st_size).sum()
}

pub(crate) fn scripted() -> Value {
    json!({"components": {"lua_behaviour": {"script": "main.lua"}}})
}

fn project(objects: Vec<Value>, script: &str) -> Project {
    Project::with_scene(json!({"objects": objects})).file("main.lua", script)
}

/// Those after the scene's start, when the ticks have caught up.
pub(crate) fn frames(objects: Vec<Value>, script: &str, count: u32) -> Vec<FrameStats> {
    let mut run = project(objects, script).bake().boot_exe();
    run.frames(count + 10);
    run.stats()[8..].to_vec()
}

pub(crate) fn outside_rendering(frame: &FrameStats) -> u32 {
    frame.cycles.total - frame.cycles.render
}

fn most(frames: &[FrameStats], of: fn(&FrameStats) -> u32) -> f64 {
    frames.iter().map(of).max().unwrap().into()
}
