//! Colour modes, textures, blending, fog and the things that face or follow the camera.

use emu_tests::staging::{Slides, assert_color, camera, card, picture};
use emu_tests::{Project, Screenshot, json, keep_picture};
use glam::{Vec3, Vec4};
use greybox_art::paint::png;
use serde_json::Value;

const RED: [f32; 3] = [255.0, 0.0, 0.0];
const GREEN: [f32; 3] = [0.0, 255.0, 0.0];
const BLUE: [f32; 3] = [0.0, 0.0, 255.0];
const AHEAD: [f32; 3] = [0.0, 0.0, -1.0];

/// "a.png" is red and green, above opaque black and a hole.
fn project(mut scene: Value, objects: &[Value]) -> Project {
    scene["objects"] = [camera()].iter().chain(objects).cloned().collect();
    let quarters = [[Vec4::X + Vec4::W, Vec4::Y + Vec4::W], [Vec4::W, Vec4::ZERO]];
    Project::with_scene(scene)
        .file("a.png", png([32, 32], |at| quarters[at.y as usize / 16][at.x as usize / 16]))
}

fn on_blue(object: Value) -> Project {
    project(json!({"background": "#00f"}), &[object])
}

/// Of a card of a metre, [`AHEAD`].
#[track_caller]
fn assert_top_row(picture: &Screenshot, colors: &[[f32; 3]]) {
    for (index, &color) in colors.iter().enumerate() {
        assert_color(picture.pixel(100 + (60 * (2 * index + 1) / colors.len()) as u32, 90), color);
    }
}

#[test]
fn a_cut_out_keeps_its_black_and_loses_its_holes_at_every_depth() {
    for bits in [4, 8, 15] {
        let picture = picture(&on_blue(card(
            AHEAD,
            1.0,
            json!({"texture": "a.png", "cutout": true, "texture_bits": bits}),
        )));
        assert_top_row(&picture, &[RED, GREEN]);
        assert_color(picture.pixel(130, 150), [0.0; 3]);
        assert_color(picture.pixel(190, 150), BLUE);
    }
}

#[test]
fn uvs_repeat_mirror_and_clamp() {
    for (wrap, row) in [
        ("repeat", [RED, GREEN, RED, GREEN]),
        ("mirror", [RED, GREEN, GREEN, RED]),
        ("clamp", [RED, GREEN, GREEN, GREEN]),
    ] {
        assert_top_row(
            &picture(&on_blue(card(
                AHEAD,
                1.0,
                json!({"texture": "a.png", "tiling": [2, 1], "wrap": wrap}),
            ))),
            &row,
        );
    }
}

#[test]
fn a_texture_scrolls_and_a_flip_book_turns() {
    let book =
        json!({"texture": "a.png", "flip_book": {"columns": 2, "rows": 2, "frames": 2, "fps": 4}});
    for (material, rows) in [
        (json!({"texture": "a.png", "scroll": [2, 0]}), [[RED, GREEN], [GREEN, RED], [RED, GREEN]]),
        (book, [[RED, RED], [GREEN, GREEN], [RED, RED]]),
    ] {
        let mut run = on_blue(card(AHEAD, 1.0, material)).bake().boot_exe();
        for (frames, row) in [2, 15, 15].into_iter().zip(rows) {
            assert_top_row(&run.frames(frames).screenshot(), &row);
        }
    }
}

#[test]
fn the_four_blend_modes_do_their_sums() {
    let (back, front) = (Vec3::new(128.0, 96.0, 160.0), Vec3::new(96.0, 64.0, 32.0));
    let modes = [
        ("average", (back + front) / 2.0),
        ("add", back + front),
        ("subtract", back - front),
        ("add_quarter", back + front / 4.0),
    ];
    let cards = (0..4).map(|index| {
        card(
            [index as f32 - 1.5, 0.0, -2.0],
            0.9,
            json!({"color": "#604020", "blend": modes[index].0}),
        )
    });
    let picture = picture(&project(json!({"background": "#8060a0"}), &Vec::from_iter(cards)));
    for (x, (_, color)) in (70..).step_by(60).zip(modes) {
        assert_color(picture.pixel(x, 120), color);
    }
}

#[test]
fn a_back_shows_only_if_double_sided_or_a_billboard() {
    for (material, billboard, shows) in [
        (json!({}), "none", false),
        (json!({"double_sided": true}), "none", true),
        (json!({}), "upright", true),
        (json!({}), "facing", true),
    ] {
        let mut turned = card(AHEAD, 1.0, material);
        (turned["rotation"], turned["components"]["mesh_renderer"]["billboard"]) =
            (json!([0, 180, 0]), billboard.into());
        let bounds = picture(&on_blue(turned)).bounds_where(|it| it[0] > 100);
        assert_eq!(bounds, shows.then_some((100..220, 60..180)), "{billboard}");
    }
}

#[test]
fn each_colour_mode_takes_its_own_source() {
    let model = "v -.5 -.5 0 0 1 0\nv .5 -.5 0 0 1 0\nv 0 .5 0 0 1 0\nf 1 2 3\n";
    let sun = json!({"components": {"directional_light": {"intensity": 0.5, "ambient": 0}}});
    for (mode, color) in [
        ("material", [255.0, 255.0, 0.0]),
        ("mesh_vertex_colors", GREEN),
        ("flat_color", RED),
        ("gte_vertex_lighting", [0.0, 128.0, 0.0]),
    ] {
        let mut renderer = json!({"mesh": "a.obj", "mesh_type": "asset", "material": "a.material.json", "material_type": "asset", "vertex_color_mode": mode});
        if mode == "flat_color" {
            renderer["flat_color"] = "#f00".into();
        }
        let project = project(
            json!({}),
            &[sun.clone(), json!({"position": AHEAD, "components": {"mesh_renderer": renderer}})],
        );
        assert_color(
            picture(
                &project.file("a.obj", model).file("a.material.json", r##"{"color": "#ff0"}"##),
            )
            .pixel(160, 130),
            color,
        );
    }
}

#[test]
fn fog_reaches_its_colour_on_plain_and_textured_faces_alike() {
    let grey = Vec3::splat(192.0);
    let mut cards = Vec::new();
    for (y, material) in [(0.5, json!({"color": "#f00"})), (-0.5, json!({"texture": "a.png"}))] {
        cards.extend([(-1.0, 2.0), (0.0, 5.0), (1.0, 9.0)].map(|(x, depth)| {
            card([x * depth / 2.0, y * depth, -depth], depth / 3.0, material.clone())
        }));
    }
    cards.push(card([0.0, 0.0, -9.0], 1.0, json!({"color": "#f00"})));
    cards[6]["components"]["mesh_renderer"]["receive_fog"] = false.into();
    let picture =
        picture(&project(json!({"fog": {"color": "#c0c0c0", "start": 2, "end": 8}}), &cards));
    for y in [50, 170] {
        for (x, share) in [(90, 0.0), (150, 0.5), (210, 1.0)] {
            assert_color(picture.pixel(x, y), Vec3::from(RED).lerp(grey, share));
        }
    }
    assert_color(picture.pixel(160, 120), RED);
}

#[test]
fn the_sky_is_a_dithered_gradient_unless_dithering_is_off() {
    for dither in [true, false] {
        let sky = json!({"zenith": "#00f", "horizon": "#fff", "ground": "#040"});
        let picture = picture(&project(json!({"sky": sky, "dither": dither}), &[]));
        assert!(
            picture.pixel(160, 118)[0] > 220
                && picture.pixel(160, 0)[0] < 150
                && picture.pixel(160, 239)[2] < 150
        );
        let changes =
            (1..320).filter(|&x| picture.pixel(x, 70) != picture.pixel(x - 1, 70)).count();
        assert_eq!(changes > 100, dither, "{changes}");
    }
}

#[test]
fn a_blob_shadow_darkens_the_floor_below_its_object() {
    let floor = json!({"position": [0, -1, -2], "scale": 8, "components": {"mesh_renderer": {"mesh": "builtin:plane", "flat_color": "#c0c0c0"}}});
    let bird = json!({"position": [1, 0, -2], "static": false, "components": {"blob_shadow": {}}});
    let picture = picture(&project(json!({}), &[floor, bird]));
    keep_picture("blob-shadow", &picture);
    assert!(picture.pixel(220, 180)[0] < 130, "{:?}", picture.pixel(220, 180));
    assert_color(picture.pixel(100, 180), [192.0; 3]);
}

#[test]
fn scripts_change_the_fog_the_background_renderers_and_the_fade() {
    let mut it = card([0.0, 0.0, -4.0], 1.0, json!({"color": "#fff"}));
    (it["name"], it["static"]) = ("It".into(), false.into());
    let steps = [
        ("Renderer.SetTint(find('It'), '#f00')", RED),
        ("Fog.Set('#0f0', 1, 3)", GREEN),
        ("Fog.Clear()", RED),
        (
            "Screen.SetBackground('#00f') Renderer.SetVisible(find('It'), false) assert(not Renderer.IsVisible(find('It')))",
            BLUE,
        ),
        ("Screen.FadeOut(0, '#0f0')", GREEN),
        ("Screen.FadeIn(0)", BLUE),
    ];
    let mut slides = Slides::of(json!({"objects": [camera(), it]}), |it| it, &steps.map(|it| it.0));
    for (_, color) in steps {
        assert_color(slides.advance().pixel(160, 120), color);
    }
    let fading = project(json!({"background": "#fff", "fade_in": {"seconds": 1}}), &[]);
    assert_color(fading.bake().boot_exe().frames(30).screenshot().pixel(9, 9), [128.0; 3]);
}
