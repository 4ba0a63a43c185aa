//! What blob shadows lie on.

use emu_tests::course::{self, obj};
use emu_tests::staging::{Slides, camera, picture};
use emu_tests::{Project, Screenshot, json, keep_picture};
use serde_json::Value;

/// Everything is this far in front of the camera, where a metre is 30 pixels.
const AHEAD: f32 = 4.0;

/// A white block of 3 by 3 m, with its top at `top`.
fn slab(name: &str, top: f32, collider: Option<Value>) -> Value {
    let mut components = json!({"mesh_renderer": {"flat_color": "#fff"}});
    if let Some(collider) = collider {
        components["collider"] = collider;
    }
    json!({"name": name, "position": [0, top - 0.1, -AHEAD], "scale": [3, 0.2, 3], "components": components})
}

fn moving(mut object: Value) -> Value {
    object["static"] = false.into();
    object
}

fn caster() -> Value {
    json!({"name": "Caster", "position": [0, -0.5, -AHEAD], "static": false,
        "components": {"blob_shadow": {"radius": 0.5, "strength": 1}}})
}

fn scene(objects: &[Value]) -> Value {
    json!({"background": "#fff", "objects": Vec::from_iter([camera(), caster()].iter().chain(objects))})
}

/// The height of the middle of the shadow, which is all that is not white.
#[track_caller]
fn assert_shadow_at(picture: &Screenshot, wanted: Option<f32>) {
    let dark = Vec::from_iter((0..240).filter(|&row| picture.pixel(160, row)[0] < 200));
    let middle = dark.get(dark.len() / 2).map(|&row| (120.0 - row as f32) * AHEAD / 120.0);
    let is_right = match (middle, wanted) {
        (Some(middle), Some(wanted)) => (middle - wanted).abs() < 0.12,
        _ => middle == wanted,
    };
    assert!(is_right, "the shadow is at {middle:?}, not {wanted:?}");
}

#[test]
fn a_shadow_rides_a_platform_and_drops_when_that_leaves() {
    let objects =
        [slab("Floor", -3.0, Some(json!({}))), moving(slab("Lift", -1.0, Some(json!({}))))];
    let steps = [
        ("find('Lift').position = Vector3(0, -2.1, -4)", -2.0),
        ("find('Lift').position = Vector3(5, -2.1, -4)", -3.0),
        ("find('Lift').position = Vector3(0, -1.1, -4)", -1.0),
        ("find('Caster').position = Vector3(0, -2, -4)", -3.0),
    ];
    let mut slides = Slides::of(scene(&objects), |it| it, &steps.map(|it| it.0));
    for (index, (_, height)) in steps.into_iter().enumerate() {
        let picture = slides.advance();
        keep_picture(&format!("shadow-on-platform-{index}"), &picture);
        assert_shadow_at(&picture, Some(height));
    }
}

#[test]
fn a_shadow_that_stays_still_notices_its_floor_come_and_go() {
    let objects = [
        slab("Top", -1.0, Some(json!({"type": "mesh"}))),
        slab("Drawn", -2.0, None),
        slab("Floor", -3.0, Some(json!({}))),
    ];
    let steps = [
        ("Collider.SetEnabled(find('Top'), false)", Some(-1.0)),
        ("Renderer.SetVisible(find('Top'), false)", Some(-2.0)),
        ("find('Drawn').enabled = false", Some(-3.0)),
        ("find('Floor').enabled = false", None),
        ("find('Drawn').enabled = true", Some(-2.0)),
    ];
    let mut slides = Slides::of(scene(&objects), |it| it, &steps.map(|it| it.0));
    for (_, height) in steps {
        assert_shadow_at(&slides.advance(), height);
    }
}

#[test]
fn a_shadow_passes_through_triggers_characters_and_its_own_collider() {
    let at =
        |y: f32, components: Value| json!({"position": [0, y, -AHEAD], "components": components});
    let mut scene = scene(&[
        slab("Floor", -3.0, None),
        at(-1.5, json!({"collider": {"is_trigger": true}})),
        at(-2.0, json!({"character_controller": {"height": 1, "use_gravity": false}})),
    ]);
    scene["objects"][1]["components"]["collider"] = json!({"offset": [0, -1, 0]});
    assert_shadow_at(&picture(&Project::with_scene(scene)), Some(-3.0));
}

#[test]
fn a_shadow_that_creeps_over_an_edge_drops_when_it_stops() {
    let mut ledge = slab("Ledge", -1.0, Some(json!({})));
    ledge["position"][0] = (-1.55).into();
    let steps = [
        "find('Caster').position = Vector3(-0.1, -0.6, -4)",
        "find('Caster').position = Vector3(0, -0.6, -4)",
        "",
    ];
    let mut slides = Slides::of(scene(&[ledge, slab("Floor", -3.0, None)]), |it| it, &steps);
    assert_shadow_at(&slides.advance(), Some(-1.0));
    slides.advance();
    assert_shadow_at(&slides.advance(), Some(-3.0));
}

#[test]
fn a_shadow_is_seen_when_its_object_is_far_out_of_view() {
    let mut scene = scene(&[slab("Floor", -2.0, None)]);
    scene["objects"][1]["position"][1] = 40.into();
    assert_shadow_at(&picture(&Project::with_scene(scene)), Some(-2.0));
}

#[test]
fn a_shadow_tilts_with_a_slope_whether_that_is_solid_or_only_drawn() {
    for collider in [None, Some(json!({})), Some(json!({"type": "mesh"}))] {
        let mut ramp = slab("Ramp", -2.0, collider);
        ramp["rotation"] = json!([0, 0, 30]);
        let picture = picture(&Project::with_scene(scene(&[ramp])));
        let top = |column| (0..240).find(|&row| picture.pixel(column, row)[0] < 215).unwrap();
        assert_shadow_at(&picture, Some(-2.0));
        // Thirty degrees over these 14 pixels is a rise of 8.
        assert!((5..=11).contains(&(top(153) as i32 - top(167) as i32)));
    }
}

#[test]
fn shadows_take_no_memory_for_ground_that_has_a_collider() {
    let bytes = |ground: &[Value], has_shadow: bool| {
        let objects = Vec::from_iter(ground.iter().cloned().chain(has_shadow.then(caster)));
        let project = Project::with_scene(json!({"objects": objects}));
        let report = project.file("hills.obj", obj(&course::ground())).bake().report();
        let sections = report["scenes"][0]["sections"].as_object().unwrap();
        sections.values().map(|it| it["bytes"].as_i64().unwrap()).sum::<i64>()
    };
    let drawn = json!({"components": {"mesh_renderer": {"mesh": "hills.obj"}}});
    let hidden = json!({"components": {"collider": {"mesh": "hills.obj"}}});
    let both = json!({"components": {"mesh_renderer": {"mesh": "hills.obj"}, "collider": {"type": "auto"}}});
    for ground in [vec![both], vec![drawn, hidden]] {
        let more = bytes(&ground, true) - bytes(&ground, false);
        assert!(more < 1024, "{more} bytes");
    }
}
