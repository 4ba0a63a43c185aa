//! Lit colours against the lighting equation.

use emu_tests::staging::{Slides, assert_color, camera, picture};
use emu_tests::{Project, json};
use glam::{EulerRot, Mat3, Vec3};
use serde_json::Value;

const ALBEDO: Vec3 = Vec3::new(240.0, 200.0, 160.0);
const AMBIENT: f32 = 0.2;
/// Each one's direction, colour and intensity.
const SUNS: [([f32; 3], [f32; 3], f32); 3] = [
    ([-1.0, -1.0, -1.0], [1.0, 0.2, 0.0], 0.7),
    ([1.0, 0.0, -0.5], [0.0, 1.0, 0.4], 0.6),
    ([0.0, 1.0, -0.3], [0.2, 0.0, 1.0], 0.8),
];

fn lit(position: [f32; 3], mode: &str) -> Value {
    json!({"position": position, "components": {"mesh_renderer": {
        "mesh": "builtin:quad", "vertex_color_mode": mode, "material": {"color": "#f0c8a0"}}}})
}

#[test]
fn colours_match_the_equation_under_any_rotation_and_scale() {
    for (mode, is_static) in
        [("gte_vertex_lighting", true), ("gte_vertex_lighting", false), ("baked_lighting", true)]
    {
        let (mut random, mut objects, mut wanted) =
            (fastrand::Rng::with_seed(3), vec![camera()], Vec::new());
        objects.extend(SUNS.map(|(direction, color, intensity)| {
            json!({"components": {"directional_light": {"direction": direction, "color": color, "intensity": intensity, "ambient": AMBIENT}}})
        }));
        for (column, row) in (-2..=2).flat_map(|column| (-1..=1).map(move |row| (column, row))) {
            let degrees = [25.0, 25.0, 180.0].map(|most: f32| most * (2.0 * random.f32() - 1.0));
            let [x, y, z] = degrees.map(f32::to_radians);
            let mut part = || 0.7 + 0.5 * random.f32();
            let scale = Vec3::new(if column % 2 == 0 { part() } else { -part() }, part(), part());
            // The parent's uneven scale shears the turned child.
            let mut child = lit([0.0; 3], mode);
            child["rotation"] = json!(degrees);
            objects.push(json!({"position": [2 * column, 2 * row, -8], "scale": scale.to_array(), "static": is_static, "children": [child]}));
            let shape = Mat3::from_diagonal(scale) * Mat3::from_euler(EulerRot::YXZ, y, x, z);
            let normal = (shape.inverse().transpose() * Vec3::Z).normalize();
            let beams = SUNS.map(|(way, color, strength)| {
                Vec3::from(color) * strength * normal.dot(-Vec3::from(way).normalize()).max(0.0)
            });
            wanted.push((
                160 + 30 * column,
                120 - 30 * row,
                ALBEDO * (AMBIENT + beams.iter().sum::<Vec3>()),
            ));
        }
        let picture = picture(&Project::with_scene(json!({"dither": false, "objects": objects})));
        for (x, y, color) in wanted {
            println!("{mode}, static: {is_static}, at {x}, {y}");
            assert_color(picture.pixel(x as u32, y as u32), color);
        }
    }
}

#[test]
fn scripts_change_the_lights() {
    let sun = json!({"name": "Sun", "components": {"directional_light": {"intensity": 0.5, "ambient": 0}}});
    let scene = json!({"objects": [camera(), sun, lit([0.0, 0.0, -2.0], "gte_vertex_lighting")]});
    let steps = [
        ("", Vec3::splat(0.5)),
        (
            "Light.SetColor(find('Sun'), '#ff8000') Light.SetIntensity(find('Sun'), 1)",
            Vec3::new(1.0, 0.5, 0.0),
        ),
        ("Light.SetDirection(find('Sun'), V(1.732, 0, -1))", Vec3::new(0.5, 0.25, 0.0)),
        ("Light.SetAmbient(find('Sun'), V(0, 0, 0.5))", Vec3::new(0.5, 0.25, 0.5)),
        ("Light.SetEnabled(find('Sun'), false)", Vec3::ZERO),
    ];
    let mut slides = Slides::of(scene, |it| it, &steps.map(|it| it.0));
    for (_, light) in steps {
        assert_color(slides.advance().pixel(160, 120), ALBEDO * light);
    }
}

#[test]
fn a_point_light_is_baked_into_what_stands_and_follows_what_moves() {
    let lamp = json!({"name": "Lamp", "position": [0, 0, -1], "components": {"point_light": {"range": 4}}});
    let (mut fixed, mut moving) = (
        lit([-0.1, 0.0, -2.0], "gte_vertex_lighting"),
        lit([0.1, 0.0, -2.0], "gte_vertex_lighting"),
    );
    (fixed["scale"], moving["scale"], moving["static"], moving["name"]) =
        (0.1.into(), 0.1.into(), false.into(), "Moth".into());
    let steps = [
        "",
        "find('Moth').position = V(0.2, 0, -4) find('Moth').scale = V(1, 1, 1) / 5",
        "Light.SetRange(find('Lamp'), 2)",
    ];
    let mut slides = Slides::of(
        json!({"dither": false, "objects": [camera(), lamp, fixed, moving]}),
        |it| it,
        &steps,
    );
    let [near, far, out] =
        steps.map(|_| slides.advance()).map(|it| [it.pixel(154, 120), it.pixel(166, 120)]);
    assert!(near[0][0] > 120 && near[0] == far[0], "{near:?}");
    assert_color(near[1], near[0].map(|it| f32::from(it) + 3.5));
    assert!(far[1][0] < near[1][0] / 2 && far[1][0] > out[1][0], "{near:?} {far:?} {out:?}");
}
