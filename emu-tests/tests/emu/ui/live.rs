//! What scripts, the game state and the world change.

use emu_tests::scripted::{Scripted, boot, checked, pass, running};
use emu_tests::staging::{Slides, assert_color, camera, picture};
use emu_tests::{Project, json};
use glam::Vec4;
use greybox_art::paint::png;

use super::{ink, project, scene};

fn written(text: &str) -> emu_tests::Screenshot {
    picture(&project(json!([{"type": "text", "text": text}])))
}

#[test]
fn a_scripts_text_is_drawn_as_typed_unless_markup_is_on() {
    for markup in [false, true] {
        let elements = json!([{"type": "text", "name": "T", "width": 200, "markup": markup}]);
        let shown = Slides::of(
            scene(elements),
            |it| it,
            &["UI.SetText('T', '[#f00]é') assert(UI.GetText('T') == '[#f00]é')"],
        )
        .advance();
        assert_eq!(shown, written(if markup { "[#f00]é" } else { "[[#f00]é" }));
    }
}

#[test]
fn texts_and_bars_follow_the_game_state_and_the_language() {
    let elements =
        json!([{"type": "text", "text_key": "coins", "width": 200, "visible_if": "!hidden"}]);
    let languages = json!({"en": {"strings": {"coins": "{coins:3} coins"}}, "fr": {"strings": {"coins": "{coins} pièces"}}});
    let steps = [
        "State.Set('coins', 7)",
        "UI.SetLanguage('fr') assert(UI.Translate('coins') == '{coins} pièces')",
        "State.Set('hidden', true)",
    ];
    let mut slides = Slides::of(scene(elements), |it| it.setting("languages", languages), &steps);
    assert_eq!([slides.advance(), slides.advance()], [written("007 coins"), written("7 pièces")]);
    assert_eq!(slides.advance().count([0; 3]), 320 * 240);

    let bar = json!([{"type": "progress_bar", "width": 100, "bind": "life", "bind_max": "most", "color": "#000", "border": {"width": 0}, "padding": 0, "fill": {"color": "#fff"}}]);
    assert_eq!(
        ink(&Slides::of(scene(bar), |it| it, &["State.Set('life', 3) State.Set('most', 10)"])
            .advance())[2],
        30
    );
}

#[test]
fn scripts_set_images_colours_positions_and_visibility() {
    let elements = json!([{"type": "image", "name": "I", "image": "white.png", "images": {"other": "green.png"}}]);
    let files = |it: Project| {
        it.file("white.png", png([8, 8], |_| Vec4::ONE))
            .file("green.png", png([8, 8], |_| Vec4::Y + Vec4::W))
    };
    let steps = [
        "UI.SetColor('I', '#f00') UI.SetPosition('I', 30, 20)",
        "UI.SetColor('I', '#fff') UI.SetImage('I', 'other') UI.SetOpacity('Canvas', 0.5)",
        "UI.Hide('Canvas/I')",
    ];
    let mut slides = Slides::of(scene(elements), files, &steps);
    let moved = slides.advance();
    assert_eq!((ink(&moved), moved.count([255, 0, 0])), ([46, 32, 8, 8], 64));
    assert_color(slides.advance().pixel(50, 36), [0.0, 128.0, 0.0]);
    assert_eq!(slides.advance().count([0; 3]), 320 * 240);
}

#[test]
fn tweens_and_the_typewriter_run_while_the_game_is_paused() {
    let elements = json!([{"type": "panel", "name": "P"}, {"type": "text", "name": "T", "text": "0123456789", "typewriter": 30}]);
    let lua = "Time.SetPaused(true) UI.Tween('P', 'position', V(60, 0, 0), 0.5, 'linear', function() print('arrived') end)
        ticks(10) near(UI.GetReveal('T'), 0.5, 0.11) near(UI.GetPosition('P'), 20, 2)
        ticks(22) assert(UI.GetReveal('T') == 1 and UI.GetPosition('P') == 60)
        UI.Tween('P', 'position', V(), 0.5, 'linear', function() print('never') end) ticks(15) UI.StopTweens('P') ticks(20) near(UI.GetPosition('P'), 30, 2)";
    assert_eq!(pass(&checked(scene(elements), lua), ""), "arrived");
}

#[test]
fn every_element_can_tween_and_follow_at_once_and_all_arrive_in_one_tick() {
    let panel =
        |index| json!({"type": "panel", "name": format!("P{index}"), "width": 4, "height": 4});
    let elements = Vec::from_iter((1..=90).map(panel));
    let lua = "local arrivals = {}
        local function arrive() arrivals[#arrivals + 1] = Time.Tick() end
        for i = 1, 90 do
          UI.Follow('P' .. i, self)
          UI.Tween('P' .. i, 'opacity', 0, 0.1, 'linear', arrive)
          UI.Tween('P' .. i, 'position', V(i, 9, 0), 0.1, 'linear', function()
            arrive() UI.Tween('P' .. i, 'position', V(i, 20, 0), 0.1)
          end)
        end
        ticks(14)
        assert(#arrivals == 180 and arrivals[1] == arrivals[180])
        for i = 1, 90 do local x, y = UI.GetPosition('P' .. i) assert(x == i and y == 20) end";
    let scene = json!({"canvases": [{"name": "Grid", "elements": elements}], "objects": []});
    emu_tests::scripted::pass(&emu_tests::scripted::checked(scene, lua), "");
}

#[test]
fn an_element_follows_an_object_and_hides_behind_the_camera() {
    let mut scene = scene(
        json!([{"type": "panel", "anchor": "center", "width": 10, "height": 10, "color": "#fff", "follow": {"object": "It", "offset": [0, 1, 0]}}]),
    );
    scene["objects"] = json!([camera(), {"name": "It", "static": false}]);
    let mut slides = Slides::of(
        scene,
        |it| it,
        &["find('It').position = V(1, 0, -2)", "find('It').position = V(1, 0, 2)"],
    );
    assert_eq!(ink(&slides.advance()), [215, 55, 10, 10]);
    assert_eq!(slides.advance().count([0; 3]), 320 * 240);
}

#[test]
fn an_interactable_shows_its_prompt_canvas_or_else_the_built_in_prompt() {
    for (canvas, is_own) in [("Hint", true), ("Missing", false)] {
        let scene = json!({
            "canvases": [{"name": "Hint", "visible": false, "elements": [{"type": "panel", "width": 8, "height": 8, "color": "#f00"}]}],
            "objects": [{"components": {"player_motor": {"use_gravity": false}}},
                running("lever", json!({"components": {"interactable": {"prompt": "Pull", "prompt_canvas": canvas}}}))]});
        let shown = picture(&Project::with_scene(scene).script("lever", "function interact() end"));
        assert_eq!((shown.count([255, 0, 0]) == 64, ink(&shown)[1] > 160), (is_own, !is_own));
    }
}

#[test]
fn focus_moves_by_geometry_repeats_and_obeys_overrides() {
    let button = |name: &str, x: u32, y: u32| json!({"type": "button", "name": name, "text": name, "position": [x, y], "on_focus": "Focused", "on_press": "Focused"});
    let mut elements = json!([
        button("A", 0, 0),
        button("B", 80, 4),
        button("C", 160, 0),
        button("D", 84, 60),
        button("E", 84, 120)
    ]);
    (elements[3]["enabled"], elements[4]["neighbours"]) = (false.into(), json!({"left": "C"}));
    let mut scene = scene(elements);
    scene["objects"] = json!([running("ear", json!({}))]);
    let project = checked(scene, "ticks(62)")
        .script("ear", "function Focused(self, name) print(name, Time.Tick()) end");
    assert_eq!(
        pass(&project, "2 right; 3; 4 down; 5; 6 left; 7; 20 right; 52"),
        "B 2; E 4; C 6; A 20; B 44; C 50"
    );
}

#[test]
fn a_button_has_four_looks() {
    let button = json!([{"type": "button", "name": "B", "width": 40, "height": 20, "color": "#fff", "focused": {"color": "#0f0"}, "pressed": {"color": "#f00"}, "disabled": {"color": "#00f"}},
        {"type": "button", "position": [0, 40]}]);
    let mut run = boot(
        &checked(scene(button), "ticks(30) UI.SetEnabled('B', false) ticks(30)"),
        "10 cross; 18; 20 down",
    );
    for (frames, color) in
        [(5, [0.0, 255.0, 0.0]), (9, [255.0, 0.0, 0.0]), (13, [255.0; 3]), (10, [0.0, 0.0, 255.0])]
    {
        assert_color(run.frames(frames).screenshot().pixel(36, 22), color);
    }
}

#[test]
fn texts_that_change_while_nothing_moves_look_as_if_they_had_started_so() {
    let shown = |lua: &str| {
        let text = |name: &str, y: u32| json!({"type": "text", "name": name, "position": [0, y], "text": "-", "max_length": 20});
        let mut elements = json!([text("A", 0), text("B", 20), text("C", 40), text("D", 60)]);
        (elements[1]["tint"], elements[2]["visible"]) = ("#f80".into(), false.into());
        let lua = format!("{lua} UI.SetText('A', 42) UI.SetText('B', 'score 1234') ticks(60)");
        boot(&checked(scene(elements), &lua), "").frames(40).screenshot()
    };
    let counting = "for i = 1, 20 do
        UI.SetText('A', i * 7 % 13) UI.SetText('B', ('8'):rep(i % 11)) UI.SetText('C', i) ticks(1)
    end UI.SetText('A', 11) UI.SetText('B', 'score 9999') ticks(4)";
    let fresh = shown("UI.SetOpacity('D', 0.5) UI.SetOpacity('D', 1)");
    assert!(ink(&fresh)[3] > 55);
    assert_eq!(shown(counting).differences(&fresh, 0), 0);
}
