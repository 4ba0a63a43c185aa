//! Keys under any parent, and scales of zero and below.

use std::f32::consts::FRAC_1_SQRT_2;

use emu_tests::json;

use super::drafts::{cube, draft, drawn, holder, passes, with};

#[test]
fn keys_play_within_a_parent_however_that_is_placed() {
    let rising = |name| with(cube(name, 1.0), "keys", json!(["translation", [1, 0, 0], [1, 2, 0]]));
    let roots = [
        holder("Moved", 2.0, [rising("A")]),
        with(
            holder("Turned", 0.0, [rising("B")]),
            "rotation",
            json!([0, 0, FRAC_1_SQRT_2, FRAC_1_SQRT_2]),
        ),
        with(holder("Stretched", 0.0, [rising("C")]), "scale", json!([-2, 3, 1])),
        with(
            holder("Sliding", 0.0, [rising("D")]),
            "keys",
            json!(["translation", [0, 0, 0], [8, 0, 0]]),
        ),
        holder("Start-spawn", -5.0, [rising("E")]),
        holder("Twin", 7.0, [rising("A")]),
    ];
    let lua = "ticks(29)
        for name, place in pairs{['Moved/A'] = V(3, 1, 0), B = V(-1, 1, 0), C = V(-2, 3, 0), D = V(5, 1, 0), E = V(-4, 1, 0), ['Twin/A'] = V(8, 1, 0)} do
          near(find(name).world_position, place) assert(TransformAnimator.GetState(find(name)) == 'Act')
        end";
    passes(&draft(&roots, json!({}), lua));
}

#[test]
fn a_scale_of_zero_flattens_hides_or_grows() {
    let scaled = |node, scale: [f32; 3]| with(node, "scale", json!(scale));
    let growing =
        |node| with(scaled(node, [0.0; 3]), "keys", json!(["scale", [0, 0, 0], [2, 2, 2]]));
    let roots = [
        scaled(cube("Card", -12.0), [1.0, 1.0, 0.0]),
        scaled(cube("Gone", -10.0), [0.0; 3]),
        scaled(holder("Folded", -8.0, [scaled(cube("Tiny", 0.0), [0.01, 0.0, 0.01])]), [0.0; 3]),
        scaled(cube("Mirrored", -6.0), [1.0, -1.0, 1.0]),
        growing(cube("Pop", -4.0)),
        growing(holder("Bunch", 0.0, [scaled(cube("Grape", 2.0), [0.5; 3])])),
        with(scaled(cube("Scripted", 8.0), [0.0; 3]), "extras", json!({"static": 0})),
    ];
    let lua = "assert(solid(-12) and not at(-10) and not at(-8) and solid(-6) and not at(-4, 0.3))
        near(find('Mirrored').scale, V(1, -1, 1)) assert(find('Pop').scale.x < 0.05)
        find('Scripted').scale = V(1, 1, 1)
        ticks(56) near(find('Pop').scale.x, 1.9) assert(solid(-4, 0.8))";
    assert_eq!(drawn(&passes(&draft(&roots, json!({}), lua)), 0), [-12, -6, -4, 4, 8]);
}

#[test]
fn a_child_whose_place_the_exporter_has_lost_still_shows_and_is_named() {
    let child = with(cube("Berry", 0.0), "scale", json!([0, 0, 0]));
    let bush = with(holder("Bush", 2.0, [child]), "scale", json!([0, 0, 0]));
    let bush = with(bush, "keys", json!(["scale", [0, 0, 0], [2, 2, 2]]));
    let game = draft(&[bush], json!({}), "ticks(99)").bake();
    assert!(game.diagnostics.to_string().contains("lost the place of \"Berry\""));
    assert_eq!(drawn(&game.boot_exe().frames(50).screenshot(), 0), [2]);
}
