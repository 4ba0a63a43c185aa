//! What a `triangle_budget` keeps of a model's look.

use std::f32::consts::PI;

use emu_tests::likeness::{Exhibit, changed_per_thousand, side_by_side};
use emu_tests::staging::{camera, picture};
use emu_tests::{Project, Rgb, Screenshot, json, keep_picture};
use glam::{Affine3A, Vec2, Vec3, Vec4};
use greybox_art::glb::{self, FLOAT, Glb};
use greybox_art::mesh::{Mesh, Paint, Vertex};
use greybox_art::{figure, paint};
use serde_json::Value;

const GREEN: Paint = Paint::Color(Vec3::Y);
const WHITE: Paint = Paint::Color(Vec3::ONE);

fn is_green([red, green, blue]: Rgb) -> bool {
    green > 64 && red < green / 2 && blue < green / 2
}

/// With about `4 * rings * rings` triangles.
fn ball(paint: Paint, center: Vec3, radius: f32, rings: u32) -> Mesh {
    let ring = |it: u32| (radius * Vec2::from_angle(PI * (it as f32 / rings as f32 - 0.5))).into();
    let mut outline: Vec<[f32; 2]> = (0..=rings).map(ring).collect();
    (outline[0][0], outline[rings as usize][0]) = (0.0, 0.0);
    let mut mesh = Mesh::new(paint, 1.0);
    for vertex in &mut mesh.lathe(2 * rings, &outline).vertices {
        (vertex.normal, vertex.position) = (vertex.position / radius, vertex.position + center);
    }
    mesh
}

/// The pictures of a model, whole and reduced.
fn shown(name: &str, model: &[u8], budget: usize, exhibit: Exhibit) -> [Vec<Screenshot>; 2] {
    let files = |project: Project| project.file("model.glb", model);
    let (whole, reduced) = (exhibit.whole(files), exhibit.reduced(budget, files));
    keep_picture(&format!("reduced-{name}"), &side_by_side(&whole, &reduced));
    [whole, reduced]
}

fn exhibit(center: Vec3, radius: f32, clips: &[&str]) -> Exhibit {
    let object = json!({"components": {"mesh_renderer": {"mesh": "model.glb"}}});
    Exhibit { object, center, radius, clips: clips.iter().map(|&it| it.to_owned()).collect() }
}

/// The object, 3 m before the camera.
fn scene_of(model: Vec<u8>, mut object: Value, budget: usize) -> Project {
    object["position"] = json!([0, 0, -3]);
    let renderer = &mut object["components"]["mesh_renderer"];
    (renderer["mesh"], renderer["triangle_budget"]) = ("model.glb".into(), budget.into());
    Project::with_scene(json!({"objects": [camera(), object]})).file("model.glb", model)
}

/// White, with green eyes and a red antenna, all from an atlas of colours.
fn head() -> Vec<u8> {
    let swatches = [Vec3::ONE, Vec3::Y, Vec3::X, Vec3::Z];
    let atlas = paint::png([64, 64], |at| swatches[at.x as usize / 16].extend(1.0));
    let mut antenna = Mesh::new(WHITE, 1.0);
    antenna.lathe(8, &[[0.025, 0.7], [0.025, 1.4], [0.0, 1.4]]);
    let eye = |x: f32| ball(WHITE, Vec3::new(x, 0.2, 0.66), 0.13, 6);
    let mut head = Mesh::new(Paint::Embedded(atlas), 1.0);
    for (swatch, mut part) in
        [(0, ball(WHITE, Vec3::ZERO, 0.8, 14)), (1, eye(-0.3)), (1, eye(0.3)), (2, antenna)]
    {
        part.vertices
            .iter_mut()
            .for_each(|it| it.uv = Vec2::new(0.125 + 0.25 * swatch as f32, 0.5));
        head.append(&part, Affine3A::IDENTITY);
    }
    glb::model(&[head])
}

#[test]
fn a_mouth_that_is_shut_in_the_stored_pose_still_opens() {
    let mut mouth = Mesh::new(GREEN, 1.0);
    mouth.block(Vec3::new(-0.05, -0.002, 0.7), Vec3::new(0.05, 0.002, 0.82));
    let mut glb = Glb::default();
    let primitives =
        [(ball(WHITE, Vec3::ZERO, 0.8, 20), 0.0), (mouth, 1.0)].map(|(mesh, share)| {
            let opened = |it: &Vertex| (share * it.position * Vec3::new(3.0, 60.0, 0.0)).to_array();
            let offsets = Vec::from_iter(mesh.vertices.iter().map(opened));
            let offsets = glb.accessor(&offsets, json!({"type": "VEC3", "componentType": FLOAT}));
            let mut primitive = glb.primitive(&mesh);
            primitive["targets"] = json!([{"POSITION": offsets}]);
            primitive
        });
    let mesh = glb.add("meshes", json!({"primitives": primitives}));
    let node = glb.add("nodes", json!({"mesh": mesh}));
    let model = glb.finish(&[node]);
    // The first is within its budget, and is drawn from a level of detail.
    let counts = [2000, 60].map(|budget| {
        let object = json!({"components": {"animator": {}, "lua_behaviour": {"script": "a.lua"}}});
        let project = scene_of(model.clone(), object, budget)
            .file("a.lua", "function Start(self) ShapeKey.Set(self, 'key1', 1) end");
        project.bake().boot_exe().frames(4).screenshot().count_where(is_green)
    });
    // Open, it is 0.4 by 0.244 m, and 2.18 m away: 22 by 13.4 pixels.
    assert!(counts.iter().all(|it| (270..=320).contains(it)), "{counts:?}");
}

#[test]
fn a_head_keeps_its_eyes_its_antenna_and_its_outline_and_no_colour_bleeds() {
    let [whole, reduced] = shown("head", &head(), 70, exhibit(Vec3::Y * 0.3, 1.15, &[]));
    let is_red = |[red, green, blue]: Rgb| red > 64 && green.max(blue) < red / 2;
    let is_blue = |[red, green, blue]: Rgb| blue > 64 && red.max(green) < blue / 2;
    let count = |pictures: &[Screenshot], wanted: &dyn Fn(Rgb) -> bool| {
        pictures.iter().map(|it| it.count_where(wanted)).sum::<usize>() as f32
    };
    for part in [&is_green as &dyn Fn(Rgb) -> bool, &is_red] {
        let share = count(&reduced, part) / count(&whole, part);
        assert!((0.7..1.3).contains(&share), "{share}");
    }
    assert_eq!(count(&reduced, &is_blue), 0.0);
    let changed = changed_per_thousand(&whole, &reduced);
    assert!(changed < 100.0, "{changed}");
}

#[test]
fn a_budget_is_in_the_report_with_no_note_and_the_atlas_that_it_replaces_takes_no_vram() {
    let game = scene_of(head(), json!({}), 40).bake();
    assert_eq!(game.diagnostics.to_string(), "");
    let report = game.report();
    let [mesh] = &report["scenes"][0]["budgeted_meshes"].as_array().unwrap()[..] else {
        panic!("{report:#}")
    };
    assert_eq!((&mesh["name"], &mesh["triangles"]), (&"model.glb".into(), &1104.into()));
    assert!((38..=40).contains(&mesh["kept"].as_u64().unwrap()), "{mesh}");
    let textures = report["scenes"][0]["textures"].as_array().unwrap();
    assert_eq!(Vec::from_iter(textures.iter().map(|it| &it["name"])), ["model.glb, reduced"]);
}

#[test]
fn a_figure_looks_the_same_in_its_clips_and_keeps_its_eyes() {
    let exhibit = exhibit(Vec3::Y * 0.9, 1.1, &["run", "cheer"]);
    let [whole, reduced] = shown("figure", &figure::model(&figure::HERO), 260, exhibit);
    // From the front, nothing else above the belt is this dark.
    let eyes = |pictures: &[Screenshot]| {
        let is_eye = |&(_, y, color): &(u32, u32, Rgb)| y < 90 && color.iter().all(|&it| it <= 24);
        pictures[3..6].iter().flat_map(Screenshot::pixels).filter(is_eye).count()
    };
    let (whole_eyes, eyes) = (eyes(&whole), eyes(&reduced));
    assert!(whole_eyes > 50 && eyes > whole_eyes / 2, "{eyes} of {whole_eyes}");
    let changed = changed_per_thousand(&whole, &reduced);
    assert!(changed < 100.0, "{changed}");
}

#[test]
fn faces_that_nothing_uncovers_go_first_and_leave_the_rest_as_it_was() {
    let model = || glb::model(&[ball(WHITE, Vec3::ZERO, 1.0, 5), ball(GREEN, Vec3::ZERO, 0.8, 10)]);
    let [whole, reduced] = [1000, 100].map(|budget| scene_of(model(), json!({}), budget));
    let shell = scene_of(glb::model(&[ball(WHITE, Vec3::ZERO, 1.0, 5)]), json!({}), 1000);
    assert_eq!(picture(&reduced), picture(&shell));
    assert_eq!(picture(&whole).count([0; 3]), picture(&reduced).count([0; 3]));
}

#[test]
fn what_shows_through_holes_or_glass_is_kept() {
    let bars = paint::png([16, 16], |at| Vec4::new(1.0, 0.0, 0.0, f32::from(at.x < 4)));
    for (shell, mode) in [(Paint::Embedded(bars), "MASK"), (Paint::Color(Vec3::ZERO), "BLEND")] {
        let mut file = Glb::default();
        let core = file.primitive(&ball(GREEN, Vec3::ZERO, 0.6, 10));
        let mut surface = json!({"baseColorFactor": [0, 0, 0, 0.5]});
        if mode == "MASK" {
            surface = json!({"baseColorTexture": {"index": 0}});
        }
        let mut shell = file.primitive(&ball(shell, Vec3::ZERO, 1.0, 6));
        shell["material"] = file
            .add("materials", json!({"alphaMode": mode, "pbrMetallicRoughness": surface}))
            .into();
        let mesh = file.add("meshes", json!({"primitives": [core, shell]}));
        let node = file.add("nodes", json!({"mesh": mesh}));
        let model = file.finish(&[node]);
        let [whole, reduced] = [1000, 160].map(|budget| {
            picture(&scene_of(model.clone(), json!({}), budget)).count_where(is_green)
        });
        assert!(whole > 500 && reduced > whole * 3 / 4, "{mode}: {reduced} of {whole}");
    }
}

#[test]
fn what_a_clip_uncovers_is_kept() {
    let mut file = Glb::default();
    let nodes = [ball(WHITE, Vec3::ZERO, 0.7, 8), ball(GREEN, Vec3::ZERO, 0.5, 8)].map(|part| {
        let primitive = file.primitive(&part);
        let mesh = file.add("meshes", json!({"primitives": [primitive]}));
        file.add("nodes", json!({"mesh": mesh}))
    });
    // The cover is lifted only at the very end of a long clip.
    let times = json!({"type": "SCALAR", "componentType": FLOAT, "min": [0], "max": [8]});
    let input = file.accessor(&[0.0_f32, 7.9, 8.0], times);
    let places = [[0.0_f32; 3], [0.0; 3], [0.0, 1.5, 0.0]];
    let output = file.accessor(&places, json!({"type": "VEC3", "componentType": FLOAT}));
    let channel = json!({"sampler": 0, "target": {"node": nodes[0], "path": "translation"}});
    file.add(
        "animations",
        json!({"samplers": [{"input": input, "output": output}], "channels": [channel]}),
    );
    let model = file.finish(&nodes);
    let [whole, reduced] = [1000, 120].map(|budget| {
        let object = json!({"components": {"animator": {"loop": false, "playback_speed": 16}}});
        scene_of(model.clone(), object, budget)
            .bake()
            .boot_exe()
            .frames(40)
            .screenshot()
            .count_where(is_green)
    });
    assert!(whole > 1000 && reduced > whole * 3 / 4, "{reduced} of {whole}");
}

#[test]
fn the_inside_of_a_closed_room_is_kept_whether_or_not_a_camera_starts_there() {
    // The second is too small to walk in.
    for (radius, start) in [(3.0, 9.0), (0.5, 0.0)] {
        let mut inside = ball(Paint::Color(Vec3::X), Vec3::ZERO, 0.95 * radius, 8);
        inside.indices.reverse();
        let statue = ball(GREEN, Vec3::NEG_Z * 0.6 * radius, 0.2 * radius, 8);
        let model = glb::model(&[ball(WHITE, Vec3::ZERO, radius, 8), inside, statue]);
        let mut camera = camera();
        camera["position"] = json!([0, 0, start]);
        let room =
            json!({"components": {"mesh_renderer": {"mesh": "room.glb", "triangle_budget": 400}}});
        let enter = "GameObject.Find('Camera').position = Vector3(0, 0, 0)";
        let files = |project: Project| project.file("room.glb", model);
        let seen =
            emu_tests::staging::Slides::of(json!({"objects": [camera, room]}), files, &[enter])
                .advance();
        assert!(seen.count_where(is_green) > 3000 && seen.count([0; 3]) == 0, "{radius}");
    }
}

#[test]
fn reduced_tiles_leave_no_gap_between_them() {
    // A low dome on a square, whose sides a view of one tile hardly shows.
    let mut tile = Mesh::new(WHITE, 1.0);
    tile.grid([10, 10], |column, row| {
        let across = Vec2::new(column as f32, row as f32) / 5.0 - 1.0;
        let position = across.extend(0.3 * (1.0 - across * across).element_product());
        greybox_art::mesh::Vertex {
            position,
            normal: Vec3::Z,
            uv: Vec2::ZERO,
            color: Vec3::splat(0.5 + position.z),
        }
    });
    let renderer = json!({"mesh": "tile.glb", "triangle_budget": 12});
    let place = |it: i32| json!({"position": [it % 3 * 2 - 2, it / 3 * 2 - 2, -2], "components": {"mesh_renderer": renderer}});
    let objects = Vec::from_iter((0..9).map(place).chain([camera()]));
    let project =
        Project::with_scene(json!({"objects": objects})).file("tile.glb", glb::model(&[tile]));
    assert_eq!(picture(&project).count([0; 3]), 0);
}

#[test]
fn the_smallest_budgets_are_met_and_leave_something_to_draw() {
    for budget in [1, 4, 5] {
        let game =
            scene_of(glb::model(&[ball(WHITE, Vec3::ZERO, 1.0, 4)]), json!({}), budget).bake();
        let kept = game.report()["scenes"][0]["budgeted_meshes"][0]["kept"].as_u64().unwrap();
        assert!((1..=budget as u64).contains(&kept), "{kept} of {budget}");
    }
}

#[test]
fn a_scene_whose_textures_fill_vram_still_bakes_with_a_budget() {
    let noise =
        |seed| paint::png([256, 256], move |at| Vec3::splat(paint::hash(at, seed)).extend(1.0));
    let card = |seed: u32| {
        let material = json!({"texture": format!("{seed}.png"), "texture_bits": 8});
        emu_tests::staging::card([0.0, 0.0, 9.0], 1.0, material)
    };
    let head_object = json!({"position": [0, 0, -3], "components": {"mesh_renderer": {"mesh": "head.glb", "triangle_budget": 60}}});
    let objects = Vec::from_iter((0..10).map(card).chain([camera(), head_object]));
    let project = Project::with_scene(json!({"objects": objects})).file("head.glb", head());
    let project =
        (0..10).fold(project, |project, seed| project.file(&format!("{seed}.png"), noise(seed)));
    assert!(picture(&project).count_where(is_green) > 20);
}
