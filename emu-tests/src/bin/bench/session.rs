//! How long loads and saves take.

use emu_tests::heavy::heavy_scene;
use emu_tests::{Project, json};

use crate::table::{Table, Target};

/// Each step logs a figure. `Update` stands for a game's work: a frame with none is ready before
/// the blank that follows its pad sample, and the first that is not would count as late.
const SAVES: &str = "
    function Update() for _ = 1, 4000 do end end
    local function timed(what, request, ...)
        local arguments, start, finished = {...}, Time.Now(true), false
        arguments[#arguments + 1] = function(result) assert(result) finished = true end
        request(table.unpack(arguments))
        repeat Wait() until finished
        print(what .. ', ms', math.floor((Time.Now(true) - start) * 1000))
    end
    function Start()
        for i = 1, 20 do State.Set('key' .. i, i) end
        local start = Debug.Cycles()
        for i = 1, 100 do State.Get('key20') end
        print('State.Get of the last of 20 keys, cycles', (Debug.Cycles() - start) // 100)
        local large = string.rep('z', 3708)
        StartCoroutine(function()
            timed('a new save of 100 bytes', Save.Write, 1, {string.rep('x', 96)})
            timed('saving over it', Save.Write, 1, {string.rep('y', 96)})
            timed('reading it', Save.Read, 1)
            timed('saving 3,712 bytes over it', Save.Write, 1, {large})
            timed('reading those', Save.Read, 1)
            Application.Quit()
        end)
    end";

pub(crate) fn measure(table: &mut Table) {
    let leave = "function Start() Scene.Load('heavy') end";
    for (what, bytes, target) in
        [("1 MiB", 1 << 20, Target::AtMost(4000.0)), ("1 KiB", 1024, Target::None)]
    {
        let project =
            heavy_scene(running(leave), bytes).setting("loading", json!({"fade_seconds": 0}));
        let mut run = project.bake().boot_disc();
        // The first scene shows one frame, so the second frame's wait is the load.
        let start = run.until(|it| it.stats().len() == 1).audio().samples.len();
        let waited = run.until(|it| it.stats().len() > 1).heard_since(start)[0].seconds();
        table.row(&format!("loading a scene of {what} of noise, ms"), 1000.0 * waited, target, "");
    }

    let mut run = running(SAVES).bake().boot_exe();
    run.until_quit();
    for (what, figure) in run.log().lines().filter_map(|line| line.split_once('\t')) {
        table.row(what, figure.parse().expect("the script logs numbers"), Target::None, "");
    }
    // `Start` is slow.
    let frames = &run.stats()[4..];
    let slowest = frames.iter().map(|frame| frame.cycles.total).max().unwrap_or(0);
    table.row("the busiest frame meanwhile, cycles", slowest.into(), Target::None, "");
    let late = frames.iter().filter(|frame| frame.vblanks > 1).count();
    table.row("late frames meanwhile", late as f64, Target::AtMost(0.0), "");
}

fn running(lua: &str) -> Project {
    let object = json!({"components": {"lua_behaviour": {"script": "a.lua"}}});
    Project::with_scene(json!({"objects": [object]})).file("a.lua", lua)
}
