//! Clipping, cracks, depth order and precision.

use emu_tests::levels::RoomGrid;
use emu_tests::scripted::{Scripted, running};
use emu_tests::staging::{MAGENTA, assert_color, camera, card, picture};
use emu_tests::{Project, json, keep_picture, scaled};
use serde_json::Value;

/// A new pose in each tick, mostly against one, two or three sides of a room.
const BRUSH: &str = "local function along(least, most)
  local pick = math.random(4)
  return pick == 1 and least or pick == 2 and most or least + (most - least) * math.random()
end
function Update(self)
  local low, high = self.properties.low, self.properties.high
  self.position = V(along(low.x, high.x), along(low.y, high.y), along(low.z, high.z))
  self.rotation = V(math.random(-90, 90), math.random(360), math.random(-20, 20))
end";

fn brushing_camera(half_width: f32, height: f32) -> Value {
    const GAP: f32 = 0.05;
    let (side, mut camera) = (
        half_width - GAP,
        running("brush", json!({"position": [0, 1, 0], "components": {"camera": {}}})),
    );
    camera["components"]["lua_behaviour"]["properties"] =
        json!({"low": [-side, GAP, -side], "high": [side, height - GAP, side]});
    camera
}

fn never_shows_background(name: &str, project: Project) {
    let mut run = project.script("brush", BRUSH).bake().boot_exe();
    for frame in 0..scaled(250, 2500) {
        let picture = run.frames(1).screenshot();
        let holes = picture.count(MAGENTA);
        assert!(holes == 0, "{holes} in frame {frame}: {}", keep_picture(name, &picture).display());
    }
    assert!(
        run.stats().iter().all(|frame| frame.triangles_drawn > 0 && frame.triangles_dropped == 0)
    );
}

#[test]
fn a_camera_that_brushes_a_room_of_six_textured_quads_never_sees_out() {
    let side = |position: [f32; 3], rotation: [i32; 3], scale: [f32; 2]| {
        json!({"position": position, "rotation": rotation, "scale": [scale[0], scale[1], 1], "components": {
            "mesh_renderer": {"mesh": "builtin:quad", "material": {"texture": "builtin:checker", "tiling": [3, 2]}}}})
    };
    let objects = [
        brushing_camera(5.0, 4.0),
        side([0.0, 0.0, 0.0], [-90, 0, 0], [10.0, 10.0]),
        side([0.0, 4.0, 0.0], [90, 0, 0], [10.0, 10.0]),
        side([0.0, 2.0, -5.0], [0, 0, 0], [10.0, 4.0]),
        side([0.0, 2.0, 5.0], [0, 180, 0], [10.0, 4.0]),
        side([-5.0, 2.0, 0.0], [0, 90, 0], [10.0, 4.0]),
        side([5.0, 2.0, 0.0], [0, -90, 0], [10.0, 4.0]),
    ];
    never_shows_background(
        "brushed-quads",
        Project::with_scene(json!({"background": "#f0f", "objects": objects})),
    );
}

#[test]
fn nor_does_one_among_rooms_whose_doorways_make_t_junctions() {
    let camera = brushing_camera(RoomGrid::PITCH / 2.0 - RoomGrid::THIN, RoomGrid::HEIGHT);
    let scene = json!({"background": "#f0f", "objects": [camera]});
    never_shows_background(
        "brushed-rooms",
        RoomGrid { columns: 2, rows: 2, half_wall: RoomGrid::THIN }.project(scene, &|_| true),
    );
}

fn yard(origin: [f32; 3]) -> Project {
    let children = json!([
        {"position": [0, 1, 0], "static": false, "components": {"camera": {"fov": 90}}},
        {"scale": 100, "components": {"mesh_renderer": {"mesh": "builtin:plane", "material": {"texture": "builtin:checker", "tiling": [50, 50]}}}},
        {"position": [0, 0.125, -2], "scale": 0.25, "components": {"mesh_renderer": {"flat_color": "#f00"}}},
        {"position": [2, 0.25, -4], "scale": 0.5, "static": false, "components": {"mesh_renderer": {"flat_color": "#0f0"}}},
        {"position": [-1, 0, -1.5], "scale": 0.5, "components": {"mesh_renderer": {"mesh": "builtin:plane", "flat_color": "#00f", "depth_bias": 0.5}}},
    ]);
    Project::with_scene(
        json!({"background": "#f0f", "objects": [{"position": origin, "children": children}]}),
    )
}

#[test]
fn a_floor_of_one_vast_quad_reaches_the_horizon_and_covers_nothing_on_it() {
    let picture = picture(&yard([0.0; 3]));
    keep_picture("vast-floor", &picture);
    // The floor ends 50 m ahead, and at the picture's sides 37.5 m ahead, where its own sides show.
    let sky_rows = |x| (0..240).filter(|&y| picture.pixel(x, y) == [248, 0, 248]).count();
    for (columns, horizon) in [(0..40, 123), (40..280, 122), (280..320, 123)] {
        let rows: Vec<_> = columns.map(sky_rows).collect();
        assert!(rows.iter().all(|it| it.abs_diff(horizon) <= 1), "{rows:?}");
    }
    assert!(picture.bounds_where(|it| it == [248, 0, 248]).unwrap().1.end <= 124);
    // The red box's front is 16 pixels square, and its top shows above that.
    assert!((330..400).contains(&picture.count([255, 0, 0])), "{}", picture.count([255, 0, 0]));
    assert!(picture.count([0, 255, 0]) > 16 * 16);
    assert!(picture.count([0, 0, 255]) > 1050, "the decal shows {}", picture.count([0, 0, 255]));
}

#[test]
fn a_level_looks_the_same_far_from_the_origin() {
    let home = picture(&yard([0.0; 3]));
    for origin in [[256.0, 0.0, -256.0], [-1920.0, 512.0, 1920.0]] {
        let differences = picture(&yard(origin)).differences(&home, 8);
        assert!(differences < 200, "{differences} pixels differ at {origin:?}");
    }
}

#[test]
fn what_is_500_metres_away_shows_and_what_is_beyond_far_does_not() {
    let objects = [
        camera(),
        card([-100.0, 0.0, -480.0], 40.0, json!({"color": "#f00"})),
        card([100.0, 0.0, -700.0], 40.0, json!({"color": "#0f0"})),
    ];
    let picture = picture(&Project::with_scene(json!({"objects": objects})));
    assert_eq!(picture.bounds_where(|it| it != [0; 3]), Some((130..140, 115..125)));
}

#[test]
fn the_near_plane_cuts_a_face_and_keeps_the_rest() {
    let mut ramp = card([0.0, 0.0, -1.0], 20.0, json!({"color": "#f00"}));
    ramp["rotation"] = json!([-45, 0, 0]);
    let lens = json!({"components": {"camera": {"fov": 90, "near": 1}}});
    let picture = picture(&Project::with_scene(json!({"objects": [lens, ramp]})));
    let (columns, rows) = picture.bounds_where(|it| it != [0; 3]).unwrap();
    assert!(columns == (0..320) && rows.end.abs_diff(120) <= 1 && rows.start < 20, "{rows:?}");
    assert_color(picture.pixel(160, 100), [255.0, 0.0, 0.0]);
}

#[test]
fn a_texture_that_slopes_away_bends_by_only_a_few_pixels() {
    let stripes = greybox_art::paint::png([64, 64], |at| {
        glam::Vec3::splat((at.y / 8 % 2) as f32).extend(1.0)
    });
    let floor = json!({"position": [0, -1, -5], "scale": 8, "components": {"mesh_renderer": {"mesh": "builtin:plane", "texture": "a.png"}}});
    let picture =
        picture(&Project::with_scene(json!({"objects": [camera(), floor]})).file("a.png", stripes));
    let is_light = |row: u32| picture.pixel(150, row)[0] > 100;
    let edges: Vec<_> =
        (135..238).rev().filter(|&row| is_light(row) != is_light(row - 1)).collect();
    assert_eq!(edges.len(), 7, "{edges:?}");
    for (metres, row) in (2..).zip(&edges) {
        assert!(row.abs_diff(120 + 120 / metres) <= 4, "the stripe at {metres} m is in {edges:?}");
    }
}
