//! How a player animator shares its animator with scripts.

use emu_tests::scripted::{Scripted, checked, pass, running};
use emu_tests::{Project, json};
use greybox_art::figure;
use serde_json::Value;

/// `shown(n)` waits for `n` ticks and prints each state that comes up in them.
const WATCH: &str = "local hero, body, T, last = find('Hero'), find('Body'), TransformAnimator
    local function shown(count) for _ = 1, count do ticks(1)
        if T.GetState(body) ~= last then last = T.GetState(body) print(last) end
    end end ";

fn body() -> Value {
    let state = |name: &str, loops: bool, heights: [f32; 3]| {
        let keys =
            [0, 1, 2].map(|it| json!({"time": 0.05 * it as f32, "position": [0, heights[it], 0]}));
        json!({"name": name, "loop": loops, "keys": keys})
    };
    let looping = ["idle", "walk", "run", "Walk_Back", "doze"].map(|it| state(it, true, [0.0; 3]));
    let once = ["swing", "quick_turn", "interact"].map(|it| state(it, false, [0.0, 0.3, 0.0]));
    let states = [&looping[..], &once, &[state("fall", false, [0.0, -0.5, -1.0])]].concat();
    json!({"name": "Body", "components": {"transform_animator": {"states": states}}})
}

fn floor() -> Value {
    json!({"position": [0, -0.5, 0], "components": {"collider": {"size": [40, 1, 40]}}})
}

fn tank(more: &[Value], lua: &str) -> Project {
    let components = json!({"player_animator": {}, "player_motor": {"acceleration": 10},
        "player_input": {"scheme": "third_person_tank", "quick_turn_button": "r1"}});
    let hero = json!({"name": "Hero", "position": [0, 0.9, 0], "children": [body()], "components": components});
    checked(json!({"objects": ([&[hero, floor()], more].concat())}), &format!("{WATCH}{lua}"))
}

#[test]
fn a_fall_holds_its_last_pose_until_the_player_moves_off_or_respawns() {
    // The player is still sliding when the first fall ends.
    let lua = "shown(30) T.Play(body, 'fall') shown(60) near(body.position.y, -1) print('lay')
        shown(60) T.Play(body, 'fall') shown(30) print('lay') Player.Respawn(hero) shown(2)";
    assert_eq!(
        pass(&tank(&[], lua), "5 up; 30; 95 up; 110"),
        "idle; walk; fall; lay; walk; idle; fall; lay; idle"
    );
}

#[test]
fn a_swing_gives_way_to_standing_unless_the_player_is_out_of_play() {
    let lua = "T.Play(body, 'swing') shown(20)
        Player.SetInputEnabled(hero, false) T.Play(body, 'swing') shown(20) print('held')
        Player.SetInputEnabled(hero, true) shown(2)";
    assert_eq!(pass(&tank(&[], lua), ""), "swing; idle; swing; held; idle");
}

#[test]
fn a_scripts_loop_outlasts_coming_to_rest_and_a_used_things_clip_comes_first() {
    let lua = "shown(30) T.Play(body, 'doze') shown(50) print('dozed') shown(30)";
    assert_eq!(pass(&tank(&[], lua), "5 up; 30; 85 up"), "idle; walk; doze; dozed; walk");

    let trap = running("trap", json!({"components": {"interactable": {"radius": 5}}}));
    let project = tank(&[trap], "shown(60)")
        .script("trap", "function interact() TransformAnimator.Play(find('Body'), 'fall') end");
    assert_eq!(pass(&project, "5 cross"), "idle; fall");
}

#[test]
fn a_script_takes_the_animator_over_and_hands_it_back() {
    let lua = "PlayerAnimator.SetEnabled(hero, false) T.Play(body, 'swing') shown(40)
        assert(not PlayerAnimator.IsEnabled(body)) print('back')
        for _ = 1, 20 do PlayerAnimator.SetEnabled(hero, true) shown(1) end shown(40)
        T.Play(body, 'fall') shown(20) PlayerAnimator.SetEnabled(body, true) shown(1)
        fails('has no player_animator', PlayerAnimator.IsEnabled, self)";
    assert_eq!(pass(&tank(&[], lua), "5 up; 60"), "swing; back; walk; idle; fall; idle");
}

#[test]
fn a_tank_has_clips_for_backing_and_for_a_quick_turn() {
    assert_eq!(
        pass(&tank(&[], "shown(130)"), "5 down; 30; 70 r1; 100 up"),
        "idle; Walk_Back; idle; quick_turn; idle; walk"
    );
}

#[test]
fn a_skeleton_with_no_player_holds_a_clip_that_ends_in_another_pose() {
    let clips = json!(["idle", "walk", {"name": "poke", "source": "interact", "loop": false},
        {"name": "point", "source": "interact", "range": [0, 0.3], "loop": false}]);
    let components =
        json!({"animator": {"skin": "hero.glb", "clips": clips}, "player_animator": {}});
    let lua = "local it = find('It')
        for _, clip in ipairs{'poke', 'point'} do Animator.Play(it, clip) ticks(60) print(Animator.GetClip(it)) end
        for _ = 1, 10 do it:Translate(V(0.03, 0, 0)) ticks(1) end print(Animator.GetClip(it))";
    let project = checked(json!({"objects": [{"name": "It", "components": components}]}), lua);
    assert_eq!(
        pass(&project.file("hero.glb", figure::model(&figure::HERO)), ""),
        "idle; point; walk"
    );
}
