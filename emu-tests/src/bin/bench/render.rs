//! What a triangle costs.

use std::path::Path;

use emu_tests::levels::RoomGrid;
use emu_tests::{Project, json, keep_picture};
use greybox_art::{glb, shapes};
use serde_json::Value;

use crate::table::{Table, Target};

const FRAMES: u32 = 24;
const IN_SIGHT: [[i32; 2]; 3] = [[2, 1], [2, 0], [1, 1]];

/// Averages over a scene's frames.
struct Cost {
    cycles: f64,
    submitted: f64,
    frames_per_second: f64,
    picture: emu_tests::Screenshot,
}

pub(crate) fn measure(table: &mut Table) {
    let empty = cost("empty", &tori(&[], "material", None));
    table.row("empty scene, cycles", empty.cycles, Target::None, "");
    let per_triangle = |cost: Cost| (cost.cycles - empty.cycles) / cost.submitted;

    let (unlit, lit) = ("mesh_vertex_colors", "gte_vertex_lighting");
    for (name, mode, fog, most, baselines) in [
        ("torus-baked", unlit, None, 55.0, "psxsplash 628, PSn00bSDK-style loop 198"),
        ("torus-fog", unlit, Some("#000000"), 62.0, "psxsplash 1,012, PSn00bSDK-style loop 206"),
        ("torus-lit", lit, None, 65.0, "PSn00bSDK-style loop 201"),
        ("torus-grey-fog", unlit, Some("#c0c0c0"), 90.0, ""),
    ] {
        let cycles = per_triangle(cost(name, &tori(&[[0.0, 0.0, -4.2]], mode, fog)));
        table.row(
            &format!("{name}, cycles a submitted triangle"),
            cycles,
            Target::AtMost(most),
            baselines,
        );
    }
    let row = |y: f32| [-3.0, 0.0, 3.0].map(|x| [x, y, -11.0]);
    for (name, places, least) in [
        ("three-tori", row(0.0).to_vec(), 60.0),
        ("six-tori", [row(-1.6), row(1.6)].concat(), 30.0),
    ] {
        let rate = cost(name, &tori(&places, lit, None)).frames_per_second;
        table.row(&format!("{name}, frames a second"), rate, Target::AtLeast(least), "");
    }

    if let Some(shared) = table.shared_folder("the dungeon room") {
        for (view, camera) in
            [("wall", ([0.0, 1.7, 3.0], 0.0)), ("corner", ([2.5, 1.7, 2.5], 45.0))]
        {
            let room = dungeon_room(&shared.join("corpus/game/dungeon"), camera);
            let cycles = per_triangle(cost(&format!("dungeon-{view}"), &room));
            let what = format!("dungeon room, facing a {view}, cycles a submitted triangle");
            table.row(&what, cycles, Target::AtMost(110.0), "");
        }
    }

    let level = RoomGrid { columns: 8, rows: 4, half_wall: RoomGrid::THICK };
    // Half a metre from the two walls of a corner.
    let (position, yaw) = ([18.5, 1.6, 10.5], 35.0);
    let with = |keep: &dyn Fn([i32; 2]) -> bool| {
        let camera =
            json!({"position": position, "rotation": [0, yaw, 0], "components": {"camera": {}}});
        level.project(json!({"objects": [camera]}), keep)
    };
    let whole = cost("32-rooms", &with(&|_| true));
    let seen = cost("seen-rooms", &with(&|room| IN_SIGHT.contains(&room)));
    // The two are baked apart, so the edges of their faces may fall a pixel apart.
    assert!(whole.picture.differences(&seen.picture, 0) < 200, "other rooms are in sight");
    table.row("32 rooms with 3 in sight, cycles", whole.cycles, Target::None, "");
    let extra = 100.0 * (whole.cycles / seen.cycles - 1.0);
    table.row("the same, % more than with the other 29 deleted", extra, Target::AtMost(10.0), "");
}

fn cost(name: &str, project: &Project) -> Cost {
    let mut run = project.bake().boot_disc();
    run.frames(FRAMES);
    keep_picture(&format!("bench-{name}"), &run.screenshot());
    // The first frames find the rooms and poses that later ones keep.
    let frames = &run.stats()[2..];
    let mean = |of: fn(&greybox_game::stats::FrameStats) -> u32| {
        frames.iter().map(|frame| f64::from(of(frame))).sum::<f64>() / frames.len() as f64
    };
    assert_eq!(mean(|frame| frame.triangles_dropped), 0.0, "{name} dropped triangles");
    Cost {
        cycles: mean(|frame| frame.cycles.render),
        submitted: mean(|frame| frame.triangles_submitted),
        picture: run.screenshot(),
        frames_per_second: 60.0 / mean(|frame| frame.vblanks),
    }
}

fn tori(places: &[[f32; 3]], mode: &str, fog: Option<&str>) -> Project {
    let mut objects = vec![json!({"components": {"camera": {"fov": 37.85}}})];
    if mode == "gte_vertex_lighting" {
        objects.push(json!({"components": {"directional_light": {"direction": [-0.5, -0.7, -0.5], "ambient": 0.2}}}));
    }
    objects.extend(places.iter().map(|place| {
        json!({"position": place, "rotation": [50, 0, 0], "components": {
            "mesh_renderer": {"mesh": "torus.glb", "vertex_color_mode": mode, "lod": false},
            "spin": {"degrees_per_second": [0, 0, 45]},
        }})
    }));
    let fog = fog.map(|color| json!({"color": color, "start": 3.1, "end": 5.15}));
    Project::with_scene(json!({"background": "#202040", "fog": fog, "objects": objects}))
        .file("torus.glb", glb::model(&[shapes::torus()]))
}

/// Eight metres square, from the kit in `folder`.
fn dungeon_room(folder: &Path, (position, yaw): ([f32; 3], f32)) -> Project {
    let mut objects = vec![
        json!({"position": position, "rotation": [-8, yaw, 0], "components": {"camera": {}}}),
        json!({"components": {"directional_light": {"direction": [-1, -2, -1.5], "ambient": 0.35}}}),
    ];
    let piece = |file: &str, position: [f32; 3], yaw: f32| -> Value {
        json!({"position": position, "rotation": [0, yaw, 0], "components": {"mesh_renderer": {
            "mesh": folder.join(file), "vertex_color_mode": "gte_vertex_lighting", "lod": false,
        }}})
    };
    for along in [-2.0, 2.0] {
        for side in [-1.0, 1.0] {
            objects.push(piece("floor_tile_large.gltf.glb", [along, 0.0, 2.0 * side], 0.0));
            objects.push(piece("wall.gltf.glb", [along, 0.0, 4.0 * side], 0.0));
            objects.push(piece("wall.gltf.glb", [4.0 * side, 0.0, along], 90.0));
        }
    }
    objects.extend([
        piece("chest.glb", [-1.8, 0.05, -2.6], 15.0),
        piece("barrel_small.gltf.glb", [2.4, 0.05, -2.6], 0.0),
        piece("box_small.gltf.glb", [-2.7, 0.05, 0.0], 20.0),
        piece("torch_mounted.gltf.glb", [0.0, 2.3, -3.6], 0.0),
    ]);
    Project::with_scene(json!({"objects": objects}))
}
