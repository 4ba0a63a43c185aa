//! Scenes that Blender builds as the tests run, read as .blend files and as its exports.

use std::collections::BTreeMap;
use std::fs;

use emu_tests::{Project, blender, json, keep_picture};
use glam::{Vec3, vec4};
use greybox_art::paint::png;
use serde_json::Value;

use super::drafts::{drawn, passes, staged};

fn built(scene: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    blender::build(scene, folder.path());
    folder
}

/// The object that places a file from `folder`.
fn level(folder: &tempfile::TempDir, file: &str) -> Value {
    json!({"prefab": folder.path().join(file)})
}

#[test]
fn adjusted_images_glass_and_mixed_shaders_look_as_in_blender() {
    let folder = built("shaders");
    let camera = json!({"position": [0, 0, 7], "components": {"camera": {}}});
    let objects = [camera, level(&folder, "level.blend")];
    let game =
        Project::with_scene(json!({"background": "#00f", "dither": false, "objects": objects}))
            .bake();
    assert_eq!(game.diagnostics.to_string(), "");
    let picture = game.boot_exe().frames(2).screenshot();
    keep_picture("blender-shaders", &picture);
    let [adjusted, glass, mixed] = [96, 160, 224].map(|x| picture.pixel(x, 120));
    assert!(matches!(adjusted, [0..16, 224..=255, 0..16]), "{adjusted:?}");
    assert!(
        [glass, mixed].iter().all(|it| matches!(it, [96..144, 0, 96..144])),
        "{glass:?} {mixed:?}"
    );
}

#[test]
fn every_format_gives_the_same_picture() {
    let crate_texture = png([32, 32], |at| {
        vec4(
            at.x as f32 / 31.0,
            f32::from(at.y < 10),
            f32::from((at.x / 4 + at.y / 4) % 2 == 0),
            1.0,
        )
    });
    let mut project = Project::with_scene(json!({})).file("crate.png", crate_texture);
    blender::build("still_life", project.path());
    let mut pictures = Vec::new();
    // At half size no crate could be a room, whose inner faces are kept and may be sorted wrongly.
    for format in ["glb", "fbx", "obj", "blend"] {
        let scene = json!({"version": 1, "dither": false, "objects": [
            {"position": [0, 0, 3.5], "components": {"camera": {}}},
            {"components": {"directional_light": {"direction": [1, -2, -3]}}},
            {"scale": 0.5, "components": {"mesh_renderer": {"mesh": format!("scene.{format}")}}},
        ]});
        project = project.file("main.scene.json", scene.to_string());
        let game = project.bake();
        assert_eq!(game.diagnostics.to_string(), "", "{format}");
        pictures.push((format, game.boot_exe().frames(2).screenshot()));
    }
    let covered = pictures[0].1.count_where(|it| it != [0; 3]);
    assert!(covered > 15_000, "{covered}");
    for (format, seen) in &pictures {
        keep_picture(&format!("blender-{format}"), seen);
    }
    for (format, seen) in &pictures {
        let differences = seen.differences(&pictures[0].1, 8);
        assert!(
            differences * 100 <= covered,
            "{differences} of {covered} pixels differ in {format}"
        );
    }
}

#[test]
fn a_blend_file_gives_what_blender_shows() {
    let folder = built("visibility");
    let lua = "assert(solid(-12) and not at(-10) and not at(-4) and solid(-2) and solid(0))
        assert(not at(2) and find('Fern'):HasTag('decor') and not at(8) and solid(8, 2))
        assert(at(-6, 4) == find('Hut/Wall') and not at(-2, 4))
        assert(solid(-12, -4) and not at(-10, -4) and not at(-8, -4) and find('Ivy'):HasTag('decor'))
        assert(at(-4, -5.5).name == 'Zone' and not find('Old coin'))
        assert(solid(0, -4) and not at(0, -5.5))
        assert(not at(4, -4) and #GameObject.FindAllWithTag('reed') == 2)
        assert(Camera.GetActive().name == 'Wide') ticks(4)";
    let scene = staged(level(&folder, "level.blend"), lua);
    let text = fs::read_to_string(scene.path().join("main.scene.json")).unwrap();
    let mut without_camera: Value = serde_json::from_str(&text).unwrap();
    without_camera["objects"][0] = json!({});
    let as_level = passes(&scene.file("main.scene.json", without_camera.to_string()));
    let mesh =
        json!({"components": {"mesh_renderer": {"mesh": folder.path().join("level.blend")}}});
    assert_eq!(drawn(&as_level, -4), [-12, -8, 4]);
    for picture in [as_level, passes(&staged(mesh, "ticks(4)"))] {
        assert_eq!(drawn(&picture, 0), [-12, -2, 2, 4, 6, 10]);
        assert_eq!(drawn(&picture, 4), [-12, -10, -6, -4, -2]);
        assert_eq!(drawn(&picture, 6), [-12, -10]);
    }
}

#[test]
fn a_level_moves_as_it_does_in_blender() {
    let folder = built("motion");
    let expected = fs::read(folder.path().join("expected.json")).unwrap();
    let expected: BTreeMap<String, Vec3> = serde_json::from_slice(&expected).unwrap();
    let all = Vec::from_iter(expected.keys().map(String::as_str));
    assert_eq!(all.len(), 5);
    for (file, marks) in [("level.glb", &["Door mark", "Cabin mark"][..]), ("level.blend", &all)] {
        let check = |&name: &&str| {
            let Vec3 { x, y, z } = expected[name];
            format!("near(find('{name}').world_position, V({x}, {y}, {z}), 0.03)\n")
        };
        let lua = format!(
            "ticks(29) {}
            near(find('East/Cage').world_position, V(10, 1, 0)) near(find('West/Cage').world_position, V(-10, -1, 0))
            assert(TransformAnimator.GetState(find('West/Cage')) == 'Rise')
            near(TransformAnimator.GetLength(find('Pop')), 1)",
            String::from_iter(marks.iter().map(check))
        );
        let picture = passes(&staged(level(&folder, file), &lua));
        assert!([0, 6].iter().all(|x| drawn(&picture, -4).contains(x)), "{file}");
    }
}

#[test]
fn armatures_and_shape_keys_play_in_a_level() {
    let folder = built("bodies");
    let hold = "local function hold(it) Animator.SetSpeed(it, 0) Animator.SetTime(it, 0.999) end
        local left, right = find('Left/Puppet'), find('Right/Puppet')
        assert(Animator.IsPlaying(left) and Animator.GetClip(right) == 'Reach')
        hold(left) hold(right) hold(find('Blob')) ticks(5)
        near(find('Left/Puppet/Hand/Torch').world_position, V(-6, 4, 0), 0.05)";
    for (file, lifted) in [("level.glb", &[0][..]), ("level.blend", &[-2, 0])] {
        let picture =
            passes(&staged(level(&folder, file), &format!("{hold} assert(not find('Hip'))")));
        keep_picture("blender-bodies", &picture);
        assert_eq!(drawn(&picture, 0), [-10, 10], "{file}");
        assert_eq!([2, 4].map(|y| drawn(&picture, y)), [[-6, 6]; 2], "{file}");
        assert_eq!([-4, -6].map(|y| drawn(&picture, y)), [lifted, &[2]], "{file}");
    }
    let mut changed = level(&folder, "level.glb");
    changed["overrides"] = json!({
        "Left/Puppet/Glove": {"enabled": false},
        "Left/Puppet/Trunk": {"components": {"mesh_renderer": {"material": {"color": "#f00"}}}},
        "Right/Puppet/Hip": {"children": [{"position": [0, -2, 0], "components": {"mesh_renderer": {}}}]},
    });
    let picture = passes(&staged(changed, hold));
    assert_eq!([2, -2].map(|y| drawn(&picture, y)), [[6], [10]]);
    assert!(picture.count_where(|[red, green, _]| red > 200 && green < 20) > 80);
}

#[test]
fn each_rig_keeps_its_own_action_its_drivers_and_its_pose() {
    let folder = built("rigs");
    let lua = "assert(Animator.GetClip(find('First guard')) == 'Idle')
        assert(Animator.GetClip(find('Second guard')) == 'Walk')
        assert(TransformAnimator.GetState(find('First cart')) == 'Park')
        assert(TransformAnimator.GetState(find('Second cart')) == 'Roll')
        for _, name in ipairs({'First guard', 'Second guard', 'Stashed',
            'Left/Plain', 'Left/Modified', 'Right/Plain', 'Right/Modified'}) do
            Animator.SetSpeed(find(name), 0) Animator.SetTime(find(name), 0.999)
        end ticks(5)";
    let picture = passes(&staged(level(&folder, "level.blend"), lua));
    keep_picture("blender-rigs", &picture);
    assert_eq!(drawn(&picture, 6), [-10, -2, 0, 12]);
    assert_eq!([-2, -6].map(|y| drawn(&picture, y)), [&[-12, -6, 2, 8][..], &[]]);
}

#[test]
fn duplicates_keep_their_own_colours_and_instanced_lamps_shine() {
    let folder = built("duplicates");
    let mut scene = level(&folder, "level.blend");
    let picture = passes(&staged(scene.clone(), "ticks(4)"));
    keep_picture("blender-duplicates", &picture);
    assert_eq!(drawn(&picture, 0), [-4, 2]);
    let green = picture.count_where(|[red, green, _]| green > 64 && red <= 8);
    assert!(green > 180, "{green}");
    let off = json!({"components": {"point_light": null}});
    scene["overrides"] = json!({"Lamp[1]": off, "Lamp[2]": off});
    let differences = passes(&staged(scene, "ticks(4)")).differences(&picture, 16);
    assert!(differences > 360, "{differences}");
}

#[test]
fn a_blend_file_serves_as_a_skin_a_clip_a_collider_and_one_mesh() {
    let folder = built("puppet");
    let [model, clip, glove, posed] =
        ["puppet.blend", "reach.blend", "puppet.blend#Glove", "posed.blend"]
            .map(|it| folder.path().join(it));
    let animator =
        json!({"skin": model, "clips": [{"name": "Reach", "file": clip}], "loop": false});
    let objects = json!({"children": [
        {"position": [-10, 0, 0], "components": {"animator": animator}},
        {"components": {"collider": {"mesh": model}}},
        {"position": [10, 0, 0], "components": {"mesh_renderer": {"mesh": glove}}},
        {"position": [0, -6, 0], "components": {"mesh_renderer": {"mesh": posed}}},
    ]});
    let picture = passes(&staged(objects, "assert(solid(0, 2) and not solid(0, 1)) ticks(65)"));
    assert_eq!([0, 2].map(|y| drawn(&picture, y)), [&[-10][..], &[-6, 10]]);
    assert_eq!([-6, -4].map(|y| drawn(&picture, y)), [[0], [2]]);
}

#[test]
fn each_thing_that_is_left_out_has_one_warning() {
    let folder = built("losses");
    let said = staged(level(&folder, "level.blend"), "").bake().diagnostics.to_string();
    let named = [
        "keys of \"Marble\"",
        "material \"Marble\"",
        "\"Mist\"",
        "\"Softbox\"",
        "empty \"Egg\"",
        "camera \"Spy\"",
    ];
    assert!(named.iter().all(|it| said.matches(it).count() == 1), "{said}");
    assert_eq!(said.matches("warning:").count(), named.len(), "{said}");
}
