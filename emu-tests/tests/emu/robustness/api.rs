//! Every function of the Lua API, with wrong types, extreme values and dead objects.

use emu_tests::scaled;
use fastrand::Rng;
use greybox_console::host_link::STACK_BYTES;
use greybox_emu::Session;
use greybox_game::api::API;

use super::{everything, random_input};

/// These would end or hold the test itself. `Destroy` comes last, and the others have tests of their own.
const SPARED: [&str; 8] = [
    "Application.Quit",
    "Scene.Load",
    "Scene.Reload",
    "Wait",
    "coroutine.yield",
    "GameObject.Destroy",
    "math.randomseed",
    "print",
];
const OBJECTS: &str = "Sun Floor Paths West Door Start Hero Body Torch Eye Flier Second Zone Guard Hen Crate Lift Fire Film";

/// A Lua table for each function that the editor's definitions declare.
pub(crate) fn calls() -> Vec<String> {
    let (mut calls, mut types) = (Vec::new(), String::new());
    for line in greybox_baker::lua::definitions(&API).lines() {
        if let Some(parameter) = line.strip_prefix("---@param ") {
            let words = parameter.split_once(' ').unwrap().1;
            types +=
                &format!(", '{}'", words.split(|it: char| !it.is_alphanumeric()).next().unwrap());
        } else if let Some((name, _)) =
            line.strip_prefix("function ").and_then(|it| it.split_once('('))
        {
            let types = std::mem::take(&mut types);
            if !SPARED.contains(&name)
                && !name.contains(':')
                && (name.contains('.') || !name.starts_with(char::is_uppercase))
            {
                calls.push(format!("{{'{name}', {name}{types}}}"));
            }
        }
    }
    calls
}

/// A script that makes each of `calls` in `rounds` ways, and then logs "survived".
pub(crate) fn abuse(seed: u64, rounds: u32, calls: &[String]) -> String {
    let calls = calls.join(",\n");
    let constants = format!("{seed}, {rounds}, '{OBJECTS}', {{{calls}}}");
    format!("SEED, ROUNDS, OBJECTS, CALLS = {constants}\n{}", include_str!("abuse.lua"))
}

#[test]
fn no_call_crashes_the_console() {
    let calls = calls();
    assert!(calls.len() > 250, "{}", calls.len());
    for seed in 0..scaled(2, 12) {
        let mut game = everything(&abuse(seed, 64, &calls)).bake();
        game.options.input = random_input(&mut Rng::with_seed(seed), 3000);
        let mut run = game.boot_disc();
        while !run.log().contains("survived") {
            let outcome = run.run_frames(20).map_err(|error| error.to_string());
            let log = run.log();
            let end: Vec<_> = log.lines().rev().take(6).collect();
            assert!(
                outcome.is_ok() && Session::frames(&run) < 30_000,
                "seed {seed}: {outcome:?}\n{end:#?}"
            );
        }
    }
}

#[test]
fn the_deepest_scripts_leave_an_eighth_of_the_stack() {
    // The margin is for a call at the bottom that goes deeper than those which are tried here.
    const MOST_BYTES: usize = STACK_BYTES - STACK_BYTES / 8;
    let lua = "local depth = 0
        local circle = {} circle[1] = circle
        local function bottom() pcall(Save.Write, 1, circle) return pcall(string.find, ('a'):rep(190), ('a?'):rep(190)), ('%5.2f'):format(1.5), pcall(NavMesh.FindPath, Vector3(), Vector3(3, 0, 3)) end
        local function sorted() bottom() table.sort({1, 2}, function() sorted() end) end
        local function replaced() bottom() return (('a'):gsub('a', replaced)) end
        local function resumed() bottom() coroutine.wrap(resumed)() end
        local proxy = setmetatable({}, {__index = function(self, key) bottom() return self[key] end})
        local function indexed() return proxy.any end
        local function emitted() bottom() Events.Emit('again') end
        function invoked(self) bottom() self:Invoke('invoked') end
        function Start(self)
            for _, dive in ipairs({sorted, replaced, resumed, indexed}) do print(pcall(dive)) end
            Events.On('again', function() print(pcall(emitted)) end)
            pcall(emitted)
            Time.After(0.1, function() invoked(self) end)
        end";
    let mut run = everything(lua).bake().boot_exe();
    let used = run.allow_script_errors().frames(200).stack_bytes().unwrap();
    println!("{used} bytes of the stack");
    assert!(run.log().contains("stack overflow") && used <= MOST_BYTES, "{used}\n{}", run.log());
}
