//! Shape keys, as clips and scripts move them on the console.

use emu_tests::scripted::{checked, pass, running};
use emu_tests::staging::{Slides, camera};
use emu_tests::{Project, Screenshot, json, keep_picture, mask};
use glam::Vec4;
use greybox_art::paint::png;
use serde_json::Value;

fn with_masks(project: Project) -> Project {
    project
        .file("mask.glb", mask::model([0.0; 3], true))
        .file("mute.glb", mask::model([0.5, 0.0, 0.0], false))
}

fn mask(name: &str, position: [f32; 3], animator: Value) -> Value {
    json!({"name": name, "position": position, "components": {"mesh_renderer": {"mesh": "mask.glb"}, "animator": animator}})
}

/// Checks the left, right, bottom and top of what is drawn in some `columns`, in metres at `depth`.
#[track_caller]
fn assert_outline(
    picture: &Screenshot,
    columns: std::ops::Range<usize>,
    depth: f32,
    wanted: [f32; 4],
) {
    let drawn = picture
        .pixels()
        .filter(|&(x, _, color)| color != [0; 3] && columns.contains(&(x as usize)));
    let (across, up): (Vec<_>, Vec<_>) =
        drawn.map(|(x, y, _)| (x as f32 - 159.5, 119.5 - y as f32)).unzip();
    let ends =
        |all: Vec<f32>| [f32::min, f32::max].map(|end| all.iter().copied().reduce(end).unwrap());
    let (seen, metre) = ([ends(across), ends(up)].concat(), 120.0 / depth);
    // A horn's tip is thinner than a pixel.
    let is_near =
        |((seen, wanted), pixels): ((&f32, f32), f32)| (seen - wanted * metre).abs() <= pixels;
    assert!(
        seen.iter().zip(wanted).zip([1.6, 1.6, 1.6, 5.0]).all(is_near),
        "{seen:?} at {metre} a metre is not {wanted:?}"
    );
}

#[test]
fn each_instance_has_the_shape_that_its_clip_and_its_script_give_it() {
    let masks = [
        mask("A", [-2.0, 0.0, -3.0], json!({})),
        mask("B", [1.0, 0.0, -3.0], json!({"cross_fade": 0})),
    ];
    let steps = [
        "",
        "ShapeKey.Set(find('A'), 'Wide', 0.5) ShapeKey.Set(find('B'), 'Horn', 1)",
        "local it = find('B') Animator.Play(it, 'talk') Animator.Stop(it) Animator.SetTime(it, 0.25)",
        "ShapeKey.Set(find('B'), 'Jaw', 1) ShapeKey.Set(find('A'), 'Wide', 9)",
        "ShapeKey.Release(find('A'), 'Wide') ShapeKey.Release(find('B'), 'Horn') ShapeKey.Release(find('B'), 'Jaw')
         Animator.Play(find('B'), 'still')",
    ];
    let mut slides =
        Slides::of(json!({"objects": [camera(), masks[0], masks[1]]}), with_masks, &steps);
    let first = slides.advance();
    let check = |picture: &Screenshot, right: f32, bottom: f32, top: f32| {
        assert_outline(picture, 0..160, 3.0, [-2.5, right, -0.5, 0.5]);
        assert_outline(picture, 160..320, 3.0, [0.5, 1.5, bottom, top]);
    };
    check(&first, -1.5, -0.5, 0.5);
    check(&slides.advance(), -1.0, -0.5, 1.0);
    let talking = slides.advance();
    keep_picture("shape-keys", &talking);
    check(&talking, -1.0, -0.75, 1.0);
    check(&slides.advance(), -0.5, -1.0, 1.0);
    assert!(slides.advance().pixels().eq(first.pixels()), "no rounding is left over");
}

#[test]
fn keys_work_with_no_clip_from_their_stored_value_and_beyond_the_stored_bounds() {
    let mut mute = mask("A", [-5.2, 0.0, -3.0], json!({}));
    mute["components"]["mesh_renderer"]["mesh"] = "mute.glb#Sheet".into();
    let steps = [
        "ShapeKey.Set(find('A'), 'Wide', 1)",
        "find('A').position = V(0, 0, -3) ShapeKey.Release(find('A'), 'Wide')",
        "ShapeKey.Set(find('A'), 'Wide', 0)",
    ];
    let mut slides = Slides::of(json!({"objects": [camera(), mute]}), with_masks, &steps);
    for [left, right] in [[-4.0, -3.7], [-0.5, 1.0], [-0.5, 0.5]] {
        assert_outline(&slides.advance(), 0..320, 3.0, [left, right, -0.5, 0.5]);
    }
}

#[test]
fn keys_outlast_a_triangle_budget_and_levels_of_detail() {
    for (depth, renderer) in [(3.0, json!({"triangle_budget": 60})), (8.0, json!({}))] {
        let mut it = mask("A", [0.0, 0.0, -depth], json!({"skin": "mask.glb"}));
        it["components"]["mesh_renderer"] = renderer;
        let step =
            "for _, key in ipairs({'Wide', 'Horn', 'Jaw'}) do ShapeKey.Set(find('A'), key, 1) end";
        let mut slides = Slides::of(json!({"objects": [camera(), it]}), with_masks, &["", step]);
        assert_outline(&slides.advance(), 0..320, depth, [-0.5, 0.5, -0.5, 0.5]);
        let shaped = slides.advance();
        keep_picture(&format!("shape-keys-simplified-{depth}"), &shaped);
        assert_outline(&shaped, 0..320, depth, [-0.5, 1.5, -1.0, 1.0]);
        assert!(slides.0.last_stats().triangles_submitted < 256);
    }
}

#[test]
fn a_face_that_is_cut_for_its_texture_moves_as_a_whole() {
    let picture = |values, animator: Value| {
        let renderer = json!({"mesh": "mask.glb", "lod": false, "material": {"texture": "red.png", "tiling": [50, 50]}});
        let mut it = json!({"name": "A", "position": [0, 0, -1.2], "components": {"mesh_renderer": renderer}});
        let step = if animator.is_null() { "" } else { "ShapeKey.Set(find('A'), 'Horn', 1)" };
        if animator.is_object() {
            it["components"]["animator"] = animator;
        }
        let red = png([128, 128], |at| Vec4::new(0.5 + (at.x % 2) as f32 / 2.0, 0.0, 0.0, 1.0));
        let files =
            |it: Project| it.file("mask.glb", mask::model(values, false)).file("red.png", red);
        let mut slides = Slides::of(json!({"objects": [camera(), it]}), files, &[step]);
        let picture = slides.advance();
        assert!(slides.0.last_stats().triangles_submitted > 1024);
        picture
    };
    let (stored, moved) = (picture([0.0, 1.0, 0.0], Value::Null), picture([0.0; 3], json!({})));
    keep_picture("shape-keys-cut", &moved);
    let differs = |&(x, y, color): &(_, _, _)| (color == [0; 3]) != (moved.pixel(x, y) == [0; 3]);
    let count = stored.pixels().filter(differs).count();
    assert!(count < 30, "{count} pixels differ");
}

#[test]
fn values_follow_clips_and_cross_fades_and_a_spawned_object_starts_afresh() {
    let clips =
        json!(["still", "talk", {"name": "chat", "source": "still", "shape_keys_from": "talk"}]);
    let it = mask("A", [0.0; 3], json!({"clips": clips, "shape_keys": ["Horn"]}));
    let scene = json!({"objects": [it, {"name": "Plain"}], "pools": [{"prefab": "mask.prefab.json", "count": 1}]});
    let lua = "local it, S = find('A'), ShapeKey
        Animator.Play(it, 'talk', 0) ticks(15) near(S.Get(it, 'Jaw'), 0.5) ticks(15) near(S.Get(it, 'Jaw'), 1)
        Animator.SetSpeed(it, 0) Animator.Play(it, 'still', 0.5) ticks(15) near(S.Get(it, 'Jaw'), 0.5, 0.04) ticks(20)
        Animator.SetSpeed(it, 1) Animator.Play(it, 'chat', 0) ticks(45) near(S.Get(it, 'Jaw'), 0.5)
        local horn = string.char(72, 111, 114, 110) S.Set(it, horn, -3) assert(S.Get(it, horn) == 0)
        fails('has no shape key \"Wide\"', S.Set, it, string.char(87, 105, 100, 101), 1)
        fails('animator', S.Get, find('Plain'), 'Jaw')
        local copy = GameObject.Spawn('mask') S.Set(copy, 'Jaw', 0.25) assert(S.Get(copy, 'Jaw') == 0.25)
        copy:Destroy() ticks(2) assert(S.Get(GameObject.Spawn('mask'), 'Jaw') == 0)";
    let prefab = json!({"components": {"animator": {"skin": "mask.glb"}}});
    pass(&with_masks(checked(scene, lua)).file("mask.prefab.json", prefab.to_string()), "");
}

#[test]
fn keys_that_nothing_moves_cost_nothing_and_instances_share_the_rest() {
    let sections = |animators: &[Value]| {
        let objects = Value::from_iter(animators.iter().map(|it| mask("A", [0.0; 3], it.clone())));
        with_masks(Project::with_scene(json!({"objects": objects}))).bake().report()["scenes"][0]["sections"].take()
    };
    let still = sections(&[json!({"clips": ["still"]})]);
    assert!(still["shape_keys"].is_null() && still["morph_offsets"].is_null(), "{still}");
    let (one, two) = (sections(&[json!({})]), sections(&[json!({}), json!({})]));
    assert_eq!([&one["shape_keys"]["records"], &two["shape_keys"]["records"]], [1, 2]);
    assert!(
        ["geometry", "morph_offsets"].iter().all(|it| one[it].is_object() && one[it] == two[it])
    );
}

#[test]
fn clips_that_stand_still_for_different_times_each_keep_their_pose() {
    let clips = json!([{"name": "long", "source": "still"}, {"name": "short", "source": "still", "range": [0, 0.05]}]);
    let scene =
        json!({"objects": [camera(), mask("A", [0.0, 0.0, -3.0], json!({"clips": clips}))]});
    let mut slides = Slides::of(scene, with_masks, &["Animator.SetTime(find('A'), 0.8)"]);
    assert_outline(&slides.advance(), 0..320, 3.0, [-0.5, 0.5, -0.5, 0.5]);
}

#[test]
fn a_misspelt_key_is_reported_by_the_bake() {
    let scene = |animator| json!({"objects": [mask("A", [0.0; 3], animator)]});
    let said = with_masks(Project::with_scene(scene(json!({"shape_keys": ["jaw"]})))).errors();
    assert!(said.contains("did you mean \"Jaw\"?"), "{said}");
    let game = with_masks(checked(scene(json!({})), "ShapeKey.Set(find('A'), 'Hron', 1)")).bake();
    let said = game.diagnostics.to_string();
    assert!(said.contains("no shape key named \"Hron\"") && said.contains("\"Horn\""), "{said}");
}

/// A triangle from Blender, whose clip "grow" takes each of its keys from 0 to `top` between the
/// second and the third second.
fn growing(keys: usize, top: f32, animator: Value, lua: &str) -> Project {
    let corners = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let floats = [&corners[..], &[2.0, 3.0], &vec![0.0; keys], &vec![top; keys]].concat();
    let accessor = |at: usize, count: usize, kind: &str| json!({"bufferView": 0, "byteOffset": 4 * at, "componentType": 5126, "count": count, "type": kind});
    let file = json!({
        "asset": {"version": "2.0", "generator": "Khronos glTF Blender I/O v4.2.57"},
        "buffers": [{"byteLength": 4 * floats.len(), "uri": "a.bin"}],
        "bufferViews": [{"buffer": 0, "byteLength": 4 * floats.len()}],
        "accessors": [accessor(0, 3, "VEC3"), accessor(9, 2, "SCALAR"), accessor(11, 2 * keys, "SCALAR")],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "targets": vec![json!({"POSITION": 0}); keys]}]}],
        "nodes": [{"mesh": 0}],
        "animations": [{"name": "grow", "samplers": [{"input": 1, "output": 2}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}],
    });
    let it = json!({"name": "A", "components": {"mesh_renderer": {"mesh": "a.gltf"}, "animator": animator}});
    checked(json!({"objects": [running("ear", it)]}), lua)
        .file("ear.lua", "function Mark() print(math.floor(Time.Now() * 10 + 0.5)) end")
        .file("a.gltf", file.to_string())
        .file("a.bin", bytemuck::cast_slice(&floats))
}

#[test]
fn events_are_timed_from_a_clip_s_start_or_else_by_its_file_s_timeline() {
    for times in [[0.2, 0.7], [2.2, 2.7]] {
        let events = times.map(|time| json!({"time": time, "function": "Mark"}));
        let animator = json!({"clips": [{"name": "grow", "events": events}]});
        assert_eq!(pass(&growing(1, 1.0, animator, "ticks(55)"), ""), "2; 7");
    }
    let too_early = json!({"clips": [{"name": "grow", "range": [0, 0.5]}]});
    let said = growing(1, 1.0, too_early, "").errors();
    assert!(said.contains("the clip lasts from 2.000 s to 3.000 s"), "{said}");
}

#[test]
fn keys_past_the_limits_are_named() {
    let lua = "ticks(30) near(ShapeKey.Get(find('A'), 'key130'), 0.5, 0.04)";
    let project = growing(130, 1.0, json!({}), lua);
    let said = project.bake().diagnostics.to_string();
    assert!(said.contains("\"key128\" and 1 more stay still"), "{said}");
    assert_eq!(pass(&project, ""), "");
    let names = Vec::from_iter((1..=129).map(|it| format!("key{it}")));
    let said = growing(130, 1.0, json!({"shape_keys": names}), "").errors();
    assert!(said.contains("changes 129 shape keys, and the most is 128"), "{said}");
    let said = growing(1, 9.0, json!({}), "").errors();
    assert!(said.contains("keep it within ±7.99"), "{said}");
}
