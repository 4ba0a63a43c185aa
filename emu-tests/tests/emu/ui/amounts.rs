//! Bars and sliders with very large and very fine values.

use emu_tests::scripted::{Scripted, boot, checked, pass, running};
use emu_tests::{Project, json};
use serde_json::Value;

use super::scene;

fn with_slider(mut slider: Value, lua: &str) -> Project {
    (slider["type"], slider["name"]) = ("slider".into(), "Dial".into());
    (slider["bind"], slider["on_change"]) = ("dial".into(), "Changed".into());
    let mut scene = scene(json!([slider]));
    scene["objects"] = json!([running("ear", json!({}))]);
    checked(scene, lua).script("ear", "function Changed(self, name, value) print(value) end")
}

#[test]
fn a_slider_steps_any_integer_of_the_game_state_exactly() {
    let lua = "State.Set('top', math.maxinteger) State.Set('dial', 2000000001)
        assert(UI.GetValue('Dial') == 2000000001) ticks(12) print(State.Get('dial'))
        UI.SetValue('Dial', 70001) print(State.Get('dial'))
        UI.SetValue('Dial', -1e9) print(State.Get('dial'))
        State.Set('top', 5e11) UI.SetValue('Dial', 3e10) assert(State.Get('dial') == 3e10)";
    let slider = json!({"bind_max": "top", "min": -90000, "step": 50000});
    let log = pass(&with_slider(slider, lua), "4 right; 5; 7 left; 8; 10 left; 11");
    assert_eq!(log, "2000050001; 2000000001; 1999950001; 1999950001; 70001; -90000");
}

#[test]
fn decimal_steps_come_to_the_decimals_that_a_script_writes() {
    let lua = "ticks(20) assert(State.Get('dial') == 0.3 and UI.GetValue('Dial') == 0.3)";
    let slider = json!({"min": -1, "step": 0.1, "value": -0.2});
    let presses = Vec::from_iter((1..6).map(|it| format!("{} right; {}", 3 * it, 3 * it + 1)));
    assert_eq!(pass(&with_slider(slider, lua), &presses.join("; ")), "-0.1; 0; 0.1; 0.2; 0.3");
}

#[test]
fn tweens_and_timelines_move_large_values() {
    let bar = |name| json!({"type": "progress_bar", "name": name, "max": 4000000, "value": 0});
    let mut scene = scene(json!([bar("Boss"), bar("Score")]));
    let track = json!({"ui": [{"element": "Score", "value": 1234567}]});
    scene["objects"] =
        json!([{"components": {"timeline": {"play_on_start": true, "tracks": [track]}}}]);
    let lua = "UI.Tween('Boss', 'value', 3000001, 1) ticks(30)
        near(UI.GetValue('Boss'), 1500000, 100) ticks(31)
        print(UI.GetValue('Boss'), UI.GetValue('Score'))
        for _, wrong in ipairs{2e12, -math.huge, 0 / 0} do
            fails('out of range', UI.SetValue, 'Boss', wrong)
            fails('out of range', UI.SetValue, 'Boss', 1, wrong)
            fails('out of range', UI.Tween, 'Boss', 'value', wrong, 1)
        end
        fails('below the \"min\"', UI.SetValue, 'Boss', 1, -1)";
    assert_eq!(pass(&checked(scene, lua), ""), "3000001 1234567");
}

#[test]
fn a_bar_shows_its_share_of_a_large_range_and_tells_of_one_that_is_too_large() {
    let bar = json!([{"type": "progress_bar", "name": "Gold", "bind": "gold", "bind_max": "goal",
        "width": 200, "height": 1, "padding": 0, "fill": {"color": "#f00"}}]);
    let lua = "State.Set('gold', 1e10) State.Set('goal', 4e10) ticks(20)
        State.Set('goal', 1e20) ticks(2) State.Set('gold', 1) ticks(2)";
    let mut run = boot(&checked(scene(bar), lua), "");
    assert_eq!(run.frames(10).screenshot().count([255, 0, 0]), 50);
    assert_eq!(run.until_quit(), 0);
    assert_eq!(run.log().matches("\"Gold\" cannot have a \"max\"").count(), 1, "{}", run.log());
}
