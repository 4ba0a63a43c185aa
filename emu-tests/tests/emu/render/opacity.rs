//! A model's own opacity, emission and visibility, as the console shows them.

use emu_tests::staging::{assert_color, camera, picture};
use emu_tests::{Project, Screenshot, json, keep_picture};
use glam::Vec4;
use greybox_art::paint::png;
use serde_json::Value;

const BACK: [f32; 3] = [0.0, 0.0, 128.0];
/// It fills the screen from 40 to 280 across.
const CARD: &str = "v -1 -.5 -1\nv 1 -.5 -1\nv 1 .5 -1\nv -1 .5 -1\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n\
    usemtl m\nf 1/1 2/2 3/3 4/4\n";

/// The card in the MTL material that has these statements. `renderer` has any other fields.
fn card(statements: &str, mut renderer: Value, others: &[Value]) -> Project {
    renderer["mesh"] = json!("card.obj");
    let objects =
        [&[camera(), json!({"components": {"mesh_renderer": renderer}})], others].concat();
    Project::with_scene(json!({"background": "#000080", "objects": objects}))
        .file("card.obj", CARD)
        .file("card.mtl", format!("newmtl m\n{statements}"))
}

/// A card whose texture has these columns, each an alpha and a red.
fn striped(columns: [(f32, f32); 16], opacity: f32, material: Value) -> Project {
    let statements = format!("map_Kd a.png\nmap_d a.png\nd {opacity}");
    let texel = |(alpha, red)| Vec4::new(red, 0.0, 0.0, alpha);
    card(&statements, json!({"material": material}), &[])
        .file("a.png", png([64, 64], |at| texel(columns[at.x as usize / 4])))
}

fn column(picture: &Screenshot, index: u32) -> [u8; 3] {
    picture.pixel(40 + 15 * index + 7, 120)
}

#[test]
fn each_opacity_gets_the_nearest_blend() {
    for (statements, color) in [
        ("Kd 1 0 0\nd 0", BACK),
        ("Kd 1 0 0\nd 0.2", [51.0, 0.0, 128.0]),
        ("Kd 0 0 0\nd 0.2", [0.0, 0.0, 102.0]),
        ("Kd 1 0 0\nd 0.5", [128.0, 0.0, 64.0]),
        ("Kd 1 0 0\nd 0.9", [255.0, 0.0, 0.0]),
    ] {
        assert_color(column(&picture(&card(statements, json!({}), &[])), 8), color);
    }
}

#[test]
fn a_small_pane_blends_in_its_solid_frame_at_every_depth() {
    let mut columns = [(1.0, 1.0); 16];
    columns[..4].copy_from_slice(&[(0.0, 1.0), (0.5, 1.0), (1.0, 0.0), (0.5, 0.0)]);
    for bits in [4, 8, 15] {
        let picture = picture(&striped(columns, 1.0, json!({"texture_bits": bits})));
        keep_picture("pane", &picture);
        let colors = [BACK, [128.0, 0.0, 64.0], [0.0; 3], [0.0, 0.0, 64.0], [255.0, 0.0, 0.0]];
        (0..).zip(colors).for_each(|(index, color)| assert_color(column(&picture, index), color));
    }
    // The material's opacity, or the scene's own blend, reaches the frame too.
    for project in
        [striped(columns, 0.5, json!({})), striped(columns, 1.0, json!({"blend": "average"}))]
    {
        assert_color(column(&picture(&project), 4), [128.0, 0.0, 64.0]);
    }
}

#[test]
fn a_lamp_shines_where_no_light_falls() {
    let sun = [json!({"components": {"directional_light": {"intensity": 0}}})];
    let [lamp, plain] = ["Kd 0.2 0 0\nKe 1 0 0", "Kd 1 0 0"]
        .map(|statements| column(&picture(&card(statements, json!({}), &sun)), 8));
    assert_color(lamp, [255.0, 0.0, 0.0]);
    assert!(plain[0] < 160, "{plain:?}");
}

#[test]
fn a_hidden_sub_mesh_is_drawn_only_when_the_scene_names_it() {
    let mut glb = greybox_art::glb::Glb::default();
    let corners = [[-1.0_f32, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]];
    let corners = glb.accessor(&corners, json!({"componentType": 5126, "type": "VEC3"}));
    glb.add("meshes", json!({"primitives": [{"attributes": {"POSITION": corners}}]}));
    for (name, x, is_visible) in [("Shield", -2, true), ("Sword", 2, false)] {
        let visibility = json!({"KHR_node_visibility": {"visible": is_visible}});
        glb.add(
            "nodes",
            json!({"name": name, "mesh": 0, "translation": [x, 0, -4], "extensions": visibility}),
        );
    }
    let glb = glb.finish(&[0, 1]);
    for (renderer, drawn) in [
        (json!({"mesh": "a.glb"}), [true, false]),
        (json!({"mesh": "a.glb", "sub_meshes": ["Sword"]}), [false, true]),
    ] {
        let objects = [camera(), json!({"components": {"mesh_renderer": renderer}})];
        let scene = json!({"background": "#000", "objects": objects});
        let picture = picture(&Project::with_scene(scene).file("a.glb", glb.clone()));
        assert_eq!([100, 220].map(|x| picture.pixel(x, 120)[0] > 128), drawn);
    }
}
