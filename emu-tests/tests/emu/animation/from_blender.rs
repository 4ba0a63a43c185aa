//! One character and its clip, as Blender exports them in each format.

use std::fs;

use emu_tests::scripted::{checked, pass};
use emu_tests::staging::{Slides, camera};
use emu_tests::{Project, Screenshot, blender, json, keep_picture};
use serde_json::Value;
use tempfile::TempDir;

/// It stands still in the clip of the file `clip`.
fn walker(model: &str, clip: &str) -> Value {
    let finger = json!({"name": "Finger", "components": {"bone_attachment": {"bone": "Finger", "follow_unseen": true}}});
    let animator =
        json!({"skin": model, "play_on_start": false, "clips": [{"name": "walk", "file": clip}]});
    json!({"name": format!("{model} {clip}"), "components": {"animator": animator}, "children": [finger]})
}

#[test]
fn clips_and_shape_keys_play_as_in_blender_whichever_formats_they_come_in() {
    let folder = TempDir::new().unwrap();
    blender::build("characters", folder.path());
    let with_files = |project: Project| {
        let files = fs::read_dir(folder.path()).unwrap().map(Result::unwrap);
        files.fold(project, |all, it| {
            all.file(it.file_name().to_str().unwrap(), fs::read(it.path()).unwrap())
        })
    };

    let clips = ["walk.glb", "skinned.fbx", "walk.fbx", "turned.fbx"];
    let walkers = ["hero.glb", "hero.fbx", "skinned.fbx"]
        .map(|model| clips.map(|clip| walker(model, clip)))
        .concat();
    let names: String = walkers.iter().map(|it| format!("{},", it["name"])).collect();
    let places = fs::read(folder.path().join("finger.json")).unwrap();
    let places: Vec<(f32, [f32; 3])> = serde_json::from_slice(&places).unwrap();
    let check = |(time, [x, y, z]): &(f32, [f32; 3])| {
        format!("for _, name in ipairs(names) do near(Animator.GetLength(find(name)), 1, 0.001) Animator.SetTime(find(name), {time}) end ticks(1)
            for _, name in ipairs(names) do near(find(name):FindChild('Finger').world_position, V({x}, {y}, {z})) end\n")
    };
    let lua = format!("local names = {{{names}}} {}", String::from_iter(places.iter().map(check)));
    pass(&with_files(checked(json!({"objects": walkers}), &lua)), "");

    // On a bone that has turned, a key that is set gives the shape that it gives when stored.
    let models = ["swollen.glb", "swollen.fbx", "hero.glb", "hero.fbx"];
    let hidden = models.map(|model| {
        let mut it = walker(model, "walk.fbx");
        (it["position"], it["components"]["animator"]["enabled"]) =
            (json!([0, -1, -5]), false.into());
        it
    });
    let steps = models.map(|model| {
        let set = if model.starts_with("hero") { "ShapeKey.Set(shown, 'Swell', 1)" } else { "" };
        format!(
            "if shown then Animator.SetEnabled(shown, false) end shown = find('{model} walk.fbx')
            Animator.SetEnabled(shown, true) Animator.SetTime(shown, 0.75) {set}"
        )
    });
    let scene = json!({"objects": ([&[camera()], &hidden[..]].concat())});
    let steps = steps.iter().map(String::as_str).chain(["ShapeKey.Release(shown, 'Swell')"]);
    let mut slides = Slides::of(scene, with_files, &Vec::from_iter(steps));
    let [stored, others @ ..] = models.map(|_| slides.advance());
    keep_picture("shape-key-on-a-bone", &others[2]);
    let changed = |picture: &Screenshot| {
        let differs =
            |&(x, y, color): &(_, _, _)| (color == [0; 3]) != (stored.pixel(x, y) == [0; 3]);
        picture.pixels().filter(differs).count()
    };
    for (picture, model) in others.iter().zip(&models[1..]) {
        assert!(changed(picture) < 80, "{model}: {} pixels differ", changed(picture));
    }
    assert!(changed(&slides.advance()) > 500);
}
