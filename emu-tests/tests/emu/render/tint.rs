//! Tints that brighten.

use emu_tests::scripted::{checked, pass};
use emu_tests::staging::{Slides, assert_color, camera, card};
use emu_tests::{Screenshot, json, keep_picture};
use glam::Vec3;
use greybox_art::figure;

#[test]
fn a_tint_above_one_brightens_every_kind_of_mesh() {
    let grey = json!({"color": "#606060"});
    let checker = json!({"texture": "builtin:checker"});
    let lit = |x: f32, material: &serde_json::Value| json!({"position": [x, 1, -4], "components": {"mesh_renderer": {"mesh": "builtin:sphere", "material": material}}});
    let mut objects = vec![
        card([-3.0, 1.0, -4.0], 1.0, json!({"color": "#c00060"})),
        card([-1.0, 1.0, -4.0], 1.0, checker.clone()),
        lit(1.0, &grey),
        lit(3.0, &checker),
        json!({"position": [0, -2.5, -4], "rotation": [0, 180, 0], "components": {"animator": {"skin": "hero.glb", "play_on_start": false}}}),
    ];
    for object in &mut objects {
        (object["tags"], object["static"]) = (json!(["it"]), false.into());
    }
    let mut bystander = lit(3.0, &grey);
    (bystander["position"][1], bystander["static"]) = ((-1).into(), false.into());
    objects.extend([bystander, camera(), json!({"components": {"directional_light": {}}})]);
    let tints = ["V(1, 1, 1)", "V(1.5, 1.5, 1.5)", "V(2, 2, 2)", "V(2, 0, 0.5)", "'#fff'"];
    let steps = tints.map(|tint| format!("for _, it in ipairs(GameObject.FindAllWithTag('it')) do Renderer.SetTint(it, {tint}) end"));
    let mut slides = Slides::of(
        json!({"background": "#000", "dither": false, "objects": objects}),
        |it| it.file("hero.glb", figure::model(&figure::HERO)),
        &steps.each_ref().map(String::as_str),
    );
    let [usual, half, full, red, restored] =
        ["usual", "half", "full", "red", "restored"].map(|name| {
            let picture = slides.advance();
            keep_picture(&format!("tint-{name}"), &picture);
            picture
        });
    assert_eq!(usual.differences(&restored, 0), 0);
    assert_color(half.pixel(70, 90), [223.0, 127.0, 175.0]);
    assert_color(red.pixel(70, 90), [255.0, 0.0, 48.0]);
    for x in [70, 190] {
        assert_color(full.pixel(x, 90), [255.0; 3]);
    }
    let mean = |picture: &Screenshot, (x, y): (u32, u32)| {
        let pixels = (0..100).map(|it| picture.pixel(x - 5 + it % 10, y - 5 + it / 10));
        pixels.map(|it| Vec3::from(it.map(f32::from)).element_sum()).sum::<f32>() / 300.0
    };
    for place in [(70, 90), (130, 90), (190, 90), (250, 90), (160, 165)] {
        let [usual, half, full] = [&usual, &half, &full].map(|it| mean(it, place));
        assert!(usual + 10.0 < half && half + 10.0 < full, "{place:?}: {usual} {half} {full}");
    }
    assert_eq!(mean(&usual, (250, 150)), mean(&full, (250, 150)));
}

#[test]
fn a_tint_out_of_range_is_an_error() {
    let it = json!({"name": "It", "static": false, "components": {"mesh_renderer": {}}});
    let lua = "fails('out of range', Renderer.SetTint, find('It'), V(1, 2.5, 1))
        fails('out of range', Renderer.SetTint, find('It'), V(-1, 1, 1))";
    pass(&checked(json!({"objects": [it]}), lua), "");
}
