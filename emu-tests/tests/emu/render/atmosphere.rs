//! Fog and the sky.

use emu_tests::staging::{assert_color, camera};
use emu_tests::{Project, json, keep_picture};
use glam::{Vec2, Vec3};
use greybox_art::mesh::{Mesh, Paint, Vertex};
use greybox_art::{glb, paint};
use serde_json::Value;

const MIST: &str = "#507060";

fn ball(position: [f32; 3], size: f32) -> Value {
    json!({"position": position, "scale": size, "components": {"mesh_renderer": {
        "mesh": "builtin:sphere", "primitive_tessellation": [32, 20], "lod": false,
        "material": {"texture": "builtin:checker"}}}})
}

/// The triangles that a ball adds to a foggy view. `far` is given, so that the fog alone culls.
fn submitted(backdrop: &Value, position: [f32; 3]) -> u32 {
    let [without, with] = [vec![camera()], vec![camera(), ball(position, 4.0)]].map(|objects| {
        let mut scene = backdrop.clone();
        scene["fog"] = json!({"color": MIST, "start": 4, "end": 14});
        (scene["far"], scene["objects"]) = (200.into(), objects.into());
        Project::with_scene(scene).bake().boot_exe().frames(3).last_stats().triangles_submitted
    });
    with - without
}

#[test]
fn what_is_lost_in_fog_is_culled_unless_it_stands_out_from_the_backdrop() {
    let plain = json!({"background": MIST});
    let even = json!({"sky": {"zenith": MIST, "horizon": MIST, "ground": MIST}});
    let graded = json!({"sky": {"zenith": "#2040f0", "horizon": MIST, "ground": MIST}});
    for backdrop in [&plain, &even, &graded] {
        assert_eq!(submitted(backdrop, [0.0, -3.0, -20.0]), 0, "{backdrop}");
        assert!(submitted(backdrop, [0.0, -3.0, -10.0]) > 0, "{backdrop}");
    }
    assert!(submitted(&graded, [0.0, 12.0, -20.0]) > 0);
    assert!(submitted(&json!({"background": "#000"}), [0.0, -3.0, -20.0]) > 0);
}

#[test]
fn a_sky_of_one_colour_costs_no_triangles() {
    let sky = json!({"zenith": MIST, "horizon": MIST, "ground": MIST});
    let mut run = Project::with_scene(json!({"sky": sky, "objects": [camera()]})).bake().boot_exe();
    assert_eq!(run.frames(3).last_stats().triangles_submitted, 0);
    assert_color(run.screenshot().pixel(20, 20), [80.0, 112.0, 96.0]);
}

#[test]
fn no_pixel_of_dark_hills_is_brighter_than_their_fog() {
    let soot = paint::png([32, 32], |at| Vec3::splat((at.x ^ at.y) as f32 / 400.0).extend(1.0));
    let mut hills = Mesh::new(Paint::Embedded(soot), 3.0);
    hills.grid([24, 24], |column, row| {
        let place = Vec2::new(row as f32, column as f32) * 2.5 - 30.0;
        let height = 1.3 * (place.x / 3.1).sin() * (place.y / 2.3).cos() - 2.0;
        let position = Vec3::new(place.x, height, place.y);
        Vertex { position, normal: Vec3::Y, uv: place / 3.0, color: Vec3::ONE }
    });
    let mut eye = camera();
    eye["components"]["spin"] = json!({"degrees_per_second": [0, 170, 0]});
    let scene = json!({"dither": false, "background": MIST, "fog": {"color": MIST, "start": 3, "end": 20},
        "objects": [eye, {"components": {"mesh_renderer": {"mesh": "hills.glb"}}}]});
    let mut run =
        Project::with_scene(scene).file("hills.glb", glb::model(&[hills])).bake().boot_exe();
    for frame in 0..120 {
        let picture = run.frames(1).screenshot();
        let specks = picture.count_where(|[_, green, _]| green > 112 + 8);
        let kept = || keep_picture("fog-specks", &picture);
        assert!(specks == 0, "{specks} in frame {frame}: {}", kept().display());
    }
    assert!(run.screenshot().count_where(|[_, green, _]| green < 60) > 10_000);
}

#[test]
fn a_full_packet_buffer_keeps_the_whole_sky() {
    let balls = [-3.0, 0.0, 3.0].map(|x| ball([x, 0.0, -6.0], 2.0));
    let [empty, full] = [&[][..], &balls].map(|balls| {
        let objects = Value::from_iter(balls.iter().cloned().chain([camera()]));
        let scene = json!({"sky": {}, "packet_buffer_kib": 10, "objects": objects});
        let mut run = Project::with_scene(scene).bake().boot_exe();
        (run.frames(4).last_stats().triangles_dropped, run.screenshot())
    });
    assert!(empty.0 == 0 && full.0 > 1000, "{} and {}", empty.0, full.0);
    let mut clear_of_balls = full.1.pixels().filter(|(_, y, _)| y.abs_diff(120) > 30);
    assert!(clear_of_balls.all(|(x, y, color)| color == empty.1.pixel(x, y) && color != [0; 3]));
}

#[test]
fn the_sky_has_no_gap_whichever_way_a_wide_or_narrow_camera_looks() {
    for fov in [20, 60, 120] {
        let eye = json!({"components": {"camera": {"fov": fov}, "spin": {"degrees_per_second": [410, 230, 70]}}});
        let scene = json!({"background": "#f0f", "sky": {}, "objects": [eye]});
        let mut run = Project::with_scene(scene).bake().boot_exe();
        for frame in 0..100 {
            assert_eq!(run.frames(1).screenshot().count([255, 0, 255]), 0, "{fov}: {frame}");
        }
    }
}
