//! Using things, on the console.

use emu_tests::staging::Slides;
use emu_tests::{Project, json};
use serde_json::Value;

use crate::{block, floor, player};
use emu_tests::scripted::{Scripted, checked, pass, running};

const THING: &str = "function interact(self, user) print(self.name, user.name) end
    function open(self) print('opened', self.name) end";

fn thing(name: &str, position: [f32; 3], interactable: Value) -> Value {
    running(
        "thing",
        json!({"name": name, "position": position, "components": {"interactable": interactable}}),
    )
}

/// A first-person player with `ray` among `things`.
fn project(ray: Value, things: &[Value], lua: &str) -> Project {
    let user = player(json!({"first_person_controller": {}, "interaction_ray": ray}));
    let objects = Vec::from_iter([user, floor()].into_iter().chain(things.iter().cloned()));
    let focus = "local player = Player.Find() local function focus() ticks(1) \
        local it = InteractionRay.GetFocus(player) return it and it.name end ";
    checked(json!({"objects": objects}), &format!("{focus}{lua}")).script("thing", THING)
}

#[test]
fn each_of_the_twelve_buttons_acts_once_on_its_pressed_edge() {
    let buttons = [
        "cross", "circle", "square", "triangle", "l1", "l2", "r1", "r2", "l3", "r3", "start",
        "select",
    ];
    let things: Vec<_> = (0..)
        .zip(buttons)
        .map(|(at, name)| thing(name, [4.0 * at as f32 - 24.0, 1.6, -1.0], json!({"button": name})))
        .collect();
    // Each in turn gets every other button, and then its own held for three ticks.
    let input = (0..).zip(buttons).map(|(at, own): (u32, _)| {
        let others = buttons.map(|it| if it == own { "" } else { it }).join(" ");
        format!("{} {others}; {} {own}; {}; ", 6 * at + 1, 6 * at + 3, 6 * at + 6)
    });
    let lua = "Player.SetJumpHeight(player, 0) for at = 0, 11 do player.position = V(4 * at - 24, 0.9, 0) ticks(6) end";
    let log = pass(&project(json!({}), &things, lua), &input.collect::<String>());
    assert_eq!(log, buttons.map(|it| format!("{it} Player")).join("; "));
}

#[test]
fn a_cooldown_delays_the_next_use_and_a_one_shot_is_used_up() {
    let things = [
        thing("Bell", [0.0, 1.6, -1.0], json!({"cooldown": 0.25})),
        thing("Chest", [9.0, 1.6, -1.0], json!({"repeatable": false, "function_name": "open"})),
    ];
    let lua = "local bell, chest = find('Bell'), find('Chest')
        ticks(5) near(Interactable.GetCooldown(bell), 0.2) assert(not focus()) ticks(14) print('later')
        Interactable.SetCooldown(bell, 0) ticks(4)
        player.position = V(9, 0.9, 0) ticks(12) assert(not Interactable.IsEnabled(chest)) print('renewed')
        Interactable.SetEnabled(chest, true) ticks(8)";
    let input: String =
        (0..12).map(|press| format!("{} cross; {}; ", 4 * press + 2, 4 * press + 4)).collect();
    assert_eq!(
        pass(&project(json!({}), &things, lua), &input),
        "Bell Player; Bell Player; later; Bell Player; opened Chest; renewed; opened Chest"
    );
}

#[test]
fn a_ray_finds_what_is_ahead_in_reach_and_in_sight() {
    let mut crate_ = thing("Crate", [6.0, 1.6, -2.3], json!({"radius": 0}));
    crate_["components"]["collider"] = json!({});
    let things = [
        thing("Lever", [0.4, 1.6, -1.5], json!({"radius": 0.2})),
        thing("Hidden", [-6.0, 1.6, -1.5], json!({})),
        block([-6.0, 1.0, -1.0], [2.0, 3.0, 0.1]),
        crate_,
    ];
    let lua = "local function from(x, z) player.position = V(x, 0.9, z) return focus() end
        print(from(0, 0), from(0.4, 0), from(0.4, 1), from(0.4, -2), from(-6, 0), from(6.4, 0), from(6, 0.6))";
    for (ray, found) in [
        (json!({}), "nil Lever nil nil nil Crate nil"),
        (json!({"cast_mode": "sphere", "radius": 0.25}), "Lever Lever nil nil nil Crate nil"),
        (
            json!({"distance": 3, "require_line_of_sight": false}),
            "nil Lever Lever nil Hidden Crate Crate",
        ),
        (json!({"target": "Crate"}), "nil nil nil nil nil Crate nil"),
    ] {
        assert_eq!(pass(&project(ray, &things, lua), ""), found);
    }
}

#[test]
fn a_ray_follows_the_pitch_and_gives_its_function_to_a_plain_target() {
    let hatch = running("thing", json!({"name": "Hatch", "position": [0, 0, -1.2]}));
    let ray = json!({"target": "Hatch", "function_name": "open", "distance": 1});
    let lua = "assert(not focus()) InteractionRay.SetDistance(player, 3, 0) assert(not focus())
        ticks(30) assert(focus() == 'Hatch') ticks(4)
        InteractionRay.SetEnabled(player, false) assert(not focus()) ticks(4)";
    assert_eq!(
        pass(&project(ray, &[hatch], lua), "0 right_stick=0,1; 35 cross; 37; 39 cross"),
        "opened Hatch"
    );
}

#[test]
fn a_player_with_no_ray_uses_the_nearest_thing_with_its_own_button() {
    let user = player(
        json!({"third_person_controller": {}, "player_input": {"interact_button": "triangle"}}),
    );
    let things = [
        thing("Far", [0.0, 0.9, -1.2], json!({})),
        thing("Near", [0.0, 0.9, -0.8], json!({})),
        thing("Off", [0.0, 0.9, 0.0], json!({"enabled": false})),
    ];
    let scene = json!({"objects": [user, floor(), things[0], things[1], things[2]]});
    let project = checked(scene, "ticks(5) find('Near'):Destroy() ticks(5)").script("thing", THING);
    assert_eq!(pass(&project, "1 cross; 3 triangle; 5; 7 triangle"), "Near Player; Far Player");
}

/// A third-person player with no ray among `things`.
fn strolling(things: &[Value], lua: &str) -> Project {
    let user = player(json!({"third_person_controller": {}}));
    let objects = Vec::from_iter([user, floor()].into_iter().chain(things.iter().cloned()));
    let focus = "local player = Player.Find() local function focus() \
        local it = InteractionRay.GetFocus(player) return it and it.name end ";
    checked(json!({"objects": objects}), &format!("{focus}{lua}")).script("thing", THING)
}

#[test]
fn a_player_with_no_ray_prefers_what_it_faces_then_what_is_beside_it() {
    let wide = json!({"radius": 2});
    let things = [
        thing("Back", [0.0, 0.9, 0.4], wide.clone()),
        thing("Side", [0.6, 0.9, -0.1], wide.clone()),
        thing("Askew", [-0.9, 0.9, -1.0], wide.clone()),
        thing("Front", [0.0, 0.9, -1.7], wide),
    ];
    let lua = "player.rotation = V(0, 180, 0) ticks(5) print(focus()) player.rotation = V()
        for _ = 1, 4 do ticks(5) print(focus()) find(focus()):Destroy() end";
    assert_eq!(pass(&strolling(&things, lua), ""), "Back; Front; Askew; Side; Back");
}

#[test]
fn a_wide_sphere_does_not_find_what_is_behind_it() {
    let mut behind = thing("Behind", [0.0, 1.6, 1.2], json!({}));
    behind["components"]["collider"] = json!({});
    let things = [behind, thing("Ahead", [0.0, 1.6, -1.5], json!({}))];
    let ray = json!({"cast_mode": "sphere", "radius": 1});
    assert_eq!(pass(&project(ray, &things, "print(focus())"), ""), "Ahead");
}

/// Something of this size that stands on its origin, with no collider.
fn standing(name: &str, position: [f32; 3], size: [f32; 3], interactable: Value) -> Value {
    let mut it = thing(name, position, interactable);
    let mesh = json!({"position": [0, size[1] / 2.0, 0], "scale": size, "components": {"mesh_renderer": {}}});
    it["children"] = json!([mesh]);
    it
}

#[test]
fn a_thing_can_be_used_while_any_of_its_near_side_shows() {
    let (person, reach) = ([0.5, 1.8, 0.5], json!({"radius": 2.5}));
    let things = [
        standing("Wader", [-12.0, -0.7, -1.0], person, reach.clone()),
        standing("Clerk", [-6.0, 0.0, -1.6], person, reach.clone()),
        block([-6.0, 0.55, -0.8], [3.0, 1.1, 0.6]),
        standing("Cup", [0.0, 1.1, -1.0], [0.1; 3], json!({})),
        block([0.0, 0.55, -1.0], [1.0, 1.1, 1.0]),
        thing("Spot", [6.0, -0.15, -0.6], json!({})),
        standing("Buried", [12.0, -0.5, -0.5], [0.4; 3], reach.clone()),
        standing("Neighbour", [18.0, 0.0, -1.0], person, reach),
        block([18.0, 1.5, -0.72], [3.0, 3.0, 0.1]),
    ];
    let lua = "for x = -12, 18, 6 do player.position = V(x, 0.9, 0) ticks(2) print(focus()) end";
    assert_eq!(pass(&strolling(&things, lua), ""), "Wader; Clerk; Cup; Spot; nil; nil");
}

#[test]
fn a_level_ray_finds_a_person_whose_origin_is_at_their_feet() {
    let things = [standing("Guide", [0.0, -0.1, -1.5], [0.5, 1.8, 0.5], json!({}))];
    assert_eq!(pass(&project(json!({}), &things, "print(focus())"), ""), "Guide");
}

#[test]
fn nothing_is_offered_while_the_player_ignores_the_pad() {
    let cutscene = json!({"play_on_start": false, "lock_players": true, "duration": 600});
    let scene = json!({"objects": [
        player(json!({"first_person_controller": {}, "timeline": cutscene})), floor(),
        thing("Well", [0.0, 0.9, -1.0], json!({"prompt": "Drink"})),
    ]});
    let offered = |action: &str, is: bool| {
        let focus = if is { "find('Well')" } else { "nil" };
        let check = format!(
            "assert(Player.IsInputEnabled(it) == {is} and InteractionRay.GetFocus(it) == {focus})"
        );
        (format!("local it = Player.Find() {action} {check}"), is)
    };
    let steps = [
        offered("", true),
        offered("Timeline.Play(it)", false),
        offered("Timeline.Stop(it)", true),
        offered("Player.SetInputEnabled(it, false) Time.SetPaused(true)", false),
    ];
    let lua = steps.each_ref().map(|it| it.0.as_str());
    let mut slides = Slides::of(scene, |it| it.script("thing", THING), &lua);
    for (lua, is_offered) in &steps {
        let letters = slides.advance().count_where(|[r, g, b]| r > 200 && g > 200 && b > 200);
        assert_eq!(letters > 0, *is_offered, "{lua}");
    }
}

#[test]
fn a_prompt_that_is_too_long_to_show_is_an_error() {
    let lua = format!(
        "fails('at most 128 bytes', Interactable.SetPrompt, find('Sign'), '{}')",
        "a".repeat(129)
    );
    pass(&strolling(&[thing("Sign", [0.0; 3], json!({}))], &lua), "");
}
