//! Spins, animators and timelines keep time: through pauses, at odd speeds and round loops.

use emu_tests::json;
use emu_tests::scripted::{Scripted, checked, pass, running};
use greybox_art::figure;
use greybox_render::records::settings::Fade;
use serde_json::Value;

fn slide(seconds: f32) -> Value {
    json!([{"position": [0, 0, 0]}, {"time": seconds, "position": [seconds, 0, 0]}])
}

#[test]
fn what_has_real_time_takes_one_step_a_tick_in_a_pause_and_at_any_scale() {
    let one_of_each = |name: &str, real_time: bool| {
        let states = json!([{"name": "slide", "keys": slide(10.0)}]);
        let clips = json!([{"name": "idle", "speed": 0.1}]);
        [
            ("spin", json!({"degrees_per_second": [0, 10, 0]})),
            ("transform_animator", json!({"states": states})),
            ("animator", json!({"skin": "hero.glb", "clips": clips})),
            ("timeline", json!({"tracks": [{"transform": slide(10.0)}]})),
        ]
        .map(|(component, mut fields)| {
            fields["real_time"] = real_time.into();
            json!({"name": format!("{name} {component}"), "static": false, "components": {component: fields}})
        })
    };
    let objects = [one_of_each("real", true), one_of_each("game", false)].concat();
    let lua = "local function shows(kind, seconds)
            near(find(kind .. ' spin').rotation.y / 10, seconds, 0.01) near(find(kind .. ' timeline').position.x, seconds, 0.01)
            near(find(kind .. ' transform_animator').position.x, seconds, 0.01) near(Animator.GetTime(find(kind .. ' animator')) * 10, seconds, 0.01)
        end
        ticks(29) Time.SetPaused(true) ticks(30) shows('real', 1) shows('game', 0.5)
        Time.SetPaused(false) Time.SetScale(3) ticks(30) shows('real', 1.5) shows('game', 2)
        Time.SetScale(0.5) ticks(30) shows('real', 2) shows('game', 2.25)
        local it = find('game transform_animator') TransformAnimator.SetRealTime(it, true)
        Time.SetScale(0) ticks(15) near(it.position.x, 2.5)";
    let project = checked(json!({"objects": objects}), lua);
    pass(&project.file("hero.glb", figure::model(&figure::HERO)), "");
}

#[test]
fn a_timeline_calls_and_can_be_skipped_in_a_pause() {
    let calls = json!([{"time": 0.1, "function": "Say"}]);
    let timeline = json!({"real_time": true, "duration": 9, "skip_action": "start", "tracks": [{"calls": calls}]});
    let scene = json!({"objects": [running("ear", json!({"components": {"timeline": timeline}}))]});
    let ear = "function Say() print('said') end function OnTimelineFinished(self, skipped) print('end', skipped) end";
    let project = checked(scene, "Time.SetPaused(true) ticks(30)").script("ear", ear);
    assert_eq!(pass(&project, "20 start"), "said; end true");
}

#[test]
fn slow_playback_and_short_loops_do_not_fall_behind() {
    let slow = 20.0 / 65_536.0;
    let scene = json!({"objects": [
        {"name": "Sun", "components": {"transform_animator": {"speed": slow, "states": [{"name": "day", "keys": slide(1.0)}]}}},
        {"name": "Tide", "components": {"timeline": {"speed": slow, "duration": 1}}},
        running("ear", json!({"components": {"timeline": {"loop": true, "duration": 0.07, "tracks": [{"calls": [{"function": "Beat"}]}]}}})),
    ]});
    let lua = "ticks(240) near(TransformAnimator.GetTime(find('Sun')) * 1000, 1.22, 0.07)
        near(Timeline.GetTime(find('Tide')) * 1000, 1.22, 0.07) print(State.Get('beats'))";
    let ear = "local beats = 0 function Beat() beats = beats + 1 State.Set('beats', beats) end";
    assert_eq!(pass(&checked(scene, lua).script("ear", ear), ""), "58");
}

#[test]
fn a_fast_loop_raises_each_event_in_every_round_and_in_order() {
    let events = json!([{"time": 0.02, "function": "Tick"}, {"time": 0.08, "function": "Tock"}]);
    let ear = "function Tick() print('tick') end function Tock() print('tock') end";
    for (speed, round) in [(15, "tick; tock"), (-15, "tock; tick")] {
        let animator = json!({"speed": speed, "states": [{"name": "beat", "duration": 0.1, "events": events}]});
        let it =
            running("ear", json!({"name": "It", "components": {"transform_animator": animator}}));
        let lua = "ticks(3) TransformAnimator.Stop(find('It'))";
        let log = pass(&checked(json!({"objects": [it]}), lua).script("ear", ear), "");
        assert_eq!(log, [round; 10].join("; "));
    }
}

#[test]
fn a_fade_of_any_length_ends_on_its_tick() {
    for ticks in 0..=3600 {
        let mut fade = Fade { step: Fade::step_over(ticks), ..Fade::default() };
        let taken = (1..).find(|_| {
            fade.advance();
            fade.amount == 1
        });
        assert_eq!(taken, Some(ticks.max(1)));
    }
}
