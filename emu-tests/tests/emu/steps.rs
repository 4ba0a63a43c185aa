//! Games that do one thing for each press of a button, so that a test can watch in between.

use emu_tests::{Project, Run, json};
use serde_json::Value;

const FAILS: &str = "local function fails(words, f, ...) local ok, message = pcall(f, ...) \
    if ok or not message:find(words, 1, true) then error('got: ' .. tostring(message), 2) end end ";

/// The scene with one more object, "Main", which runs `script`.
pub(crate) fn scripted(mut scene: Value, script: &str) -> Value {
    let mut objects = scene["objects"].as_array().cloned().unwrap_or_default();
    objects.push(json!({"name": "Main", "components": {"lua_behaviour": {"script": script}}}));
    scene["objects"] = objects.into();
    scene
}

/// A script that runs the next of `steps` whenever cross is pressed. They may use
/// `fails(words, f, ...)`, and `done`, which logs its arguments.
pub(crate) fn script(steps: &[&str]) -> String {
    let steps: String = steps.iter().map(|step| format!("function(self) {step} end,\n")).collect();
    format!(
        "{FAILS} local function done(...) print('done', ...) end local steps = {{{steps}}}
        function Update(self)
            if Input.WasPressed('cross') then table.remove(steps, 1)(self) end
        end"
    )
}

/// A project whose first scene runs [`script`].
pub(crate) fn project(scene: Value, steps: &[&str]) -> Project {
    Project::with_scene(scripted(scene, "main.lua")).file("main.lua", script(steps))
}

/// Runs the next step, and waits until what it did can be seen and heard.
#[track_caller]
pub(crate) fn step(run: &mut Run) -> &mut Run {
    run.press("cross").frames(3)
}

/// Runs the next step, waits for `done`, and gives its arguments.
#[track_caller]
pub(crate) fn answer(run: &mut Run) -> String {
    let start = run.log().len();
    answer_since(step(run), start)
}

/// The arguments of the first `done` after this byte of the log.
#[track_caller]
pub(crate) fn answer_since(run: &mut Run, start: usize) -> String {
    // A video frame can end in the middle of a line.
    let whole_line = |log: &str| {
        let (line, _) = log[start..].split_once("done")?.1.split_once('\n')?;
        Some(line.trim().replace('\t', " "))
    };
    whole_line(&run.until(|it| whole_line(&it.log()).is_some()).log()).unwrap_or_default()
}

#[track_caller]
pub(crate) fn assert_near(measured: f64, expected: f64, tolerance: f64) {
    assert!((measured - expected).abs() <= tolerance, "{measured} is not {expected} ± {tolerance}");
}

/// The frames of a game whose ticks take three quarters of a video frame, but for one of this many turns of a loop.
fn with_one_slow_tick(turns: u32) -> Vec<(u32, u32)> {
    let lua =
        format!("function Update() for i = 1, Time.Tick() == 20 and {turns} or 14000 do end end");
    let scene = json!({"objects": [emu_tests::scripted::running("busy", json!({}))]});
    let mut run = Project::with_scene(scene).file("busy.lua", lua).bake().boot_exe();
    run.frames(90).stats().iter().map(|it| (it.vblanks, it.ticks)).collect()
}

#[test]
fn one_slow_frame_does_not_leave_a_full_frame_late_for_ever() {
    let frames = with_one_slow_tick(50_000);
    let late = frames.iter().filter(|(vblanks, _)| *vblanks > 1).count();
    assert!((1..=3).contains(&late), "{frames:?}");
}

#[test]
fn a_tick_that_overruns_by_half_a_frame_loses_no_frame() {
    let frames = with_one_slow_tick(30_000);
    assert!(frames[10..].iter().all(|&frame| frame == (1, 1)), "{frames:?}");
}
