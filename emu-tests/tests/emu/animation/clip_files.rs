//! Clips that come from other files than the model's.

use emu_tests::scripted::{checked, pass};
use emu_tests::{Project, Simulation, json};
use glam::Vec3;
use serde_json::Value;

use super::humanoid::{BONES, Humanoid, Stance};

/// It has an object on each of these bones.
fn walker(model: &str, bones: impl Iterator<Item = String>) -> Value {
    let rider = |bone| json!({"name": bone, "components": {"bone_attachment": {"bone": bone, "follow_unseen": true}}});
    let animator = json!({"skin": model, "clips": [{"name": "walk", "file": "walk.glb"}], "loop": false, "playback_speed": 16});
    json!({"name": "Walker", "components": {"animator": animator}, "children": Value::from_iter(bones.map(rider))})
}

fn project(model: Humanoid, clip: Humanoid) -> Project {
    let bones = BONES.iter().take(model.bones).map(|it| format!("{}{}", model.prefix, it.0));
    let project = Project::with_scene(json!({"objects": [walker("hero.glb", bones)]}));
    project.file("hero.glb", model.glb()).file("walk.glb", clip.glb())
}

/// The objects from `first` on must be where the model's bones are at the end of the clip.
#[track_caller]
fn assert_strides(game: &mut Simulation, first: u16, model: Humanoid, case: &str) {
    game.ticks(6);
    for ((object, frame), (name, ..)) in (first..).zip(model.pose(Stance::Stride)).zip(BONES) {
        let (seen, forward) = (game.position(object), game.forward(object));
        assert!(
            seen.distance(frame.translation.into()) < 0.02,
            "{case}: {name} is at {seen}, not {}",
            frame.translation
        );
        assert!(
            forward.distance(-Vec3::from(frame.z_axis).normalize()) < 0.05,
            "{case}: {name} faces {forward}"
        );
    }
}

#[test]
fn a_clip_plays_on_the_same_bones_whatever_their_names_units_axes_build_and_rest_pose() {
    let (model, clip) = (Humanoid::MODEL, Humanoid::CLIP);
    let [skinned, posed] =
        [Humanoid { flesh: Some(0.1), ..clip }, Humanoid { stored: Stance::Stride, ..clip }];
    let cases = [
        ("the same", model, clip),
        ("with a skin", model, skinned),
        (
            "prefixes",
            Humanoid { prefix: "mixamorig1:", ..model },
            Humanoid { prefix: "mixamorig:", ..clip },
        ),
        ("a prefix with no colon", Humanoid { prefix: "mixamorig", ..model }, clip),
        ("centimetres", model, Humanoid { unit: 0.01, ..clip }),
        ("a model in centimetres", Humanoid { unit: 0.01, ..model }, posed),
        ("other axes", Humanoid { roll: None, ..model }, clip),
        ("rolled bones", Humanoid { roll: Some(90.0), ..model }, skinned),
        ("another build", Humanoid { build: [0.5, 1.3], ..model }, clip),
        ("another build, from a posed file", Humanoid { build: [0.5, 1.3], ..model }, posed),
        ("hanging arms", Humanoid { stored: Stance::ArmsDown, ..model }, clip),
        (
            "hanging arms and other axes",
            Humanoid { stored: Stance::ArmsDown, roll: None, ..model },
            skinned,
        ),
        ("a posed file", model, posed),
        ("facing away", Humanoid { yaw: 180.0, ..model }, clip),
    ];
    for (case, model, clip) in cases {
        assert_strides(&mut Simulation::new(&project(model, clip)), 1, model, case);
    }
}

#[test]
fn missing_bones_get_one_warning_and_another_skeleton_an_error() {
    let said = |model, clip| project(model, clip).bake().diagnostics.to_string();
    assert!(!said(Humanoid::MODEL, Humanoid::CLIP).contains("lacks"));
    let lacking = said(Humanoid { bones: 9, ..Humanoid::MODEL }, Humanoid::CLIP);
    assert!(
        lacking.matches("hero.glb lacks the bones LeftUpLeg, LeftLeg").count() == 1,
        "{lacking}"
    );
    let lacking = said(Humanoid::MODEL, Humanoid { bones: 13, ..Humanoid::CLIP });
    assert!(
        lacking.matches("the file lacks the bones RightLeg, RightFoot").count() == 1,
        "{lacking}"
    );
    let refusal = project(Humanoid::MODEL, Humanoid { prefix: "Fox", ..Humanoid::CLIP }).errors();
    assert!(refusal.contains("another skeleton") && refusal.contains("FoxHips"), "{refusal}");
}

#[test]
fn models_with_one_skeleton_share_a_clip_in_the_pack() {
    let thin = Humanoid::MODEL;
    let fat = Humanoid { flesh: Some(0.12), prefix: "mixamorig:", unit: 0.01, ..thin };
    let project = |models: &[(&str, Humanoid)]| {
        let walker = |(file, it): &(&str, Humanoid)| {
            walker(file, BONES.iter().map(|bone| format!("{}{}", it.prefix, bone.0)))
        };
        let project =
            Project::with_scene(json!({"objects": Value::from_iter(models.iter().map(walker))}));
        models.iter().fold(project.file("walk.glb", Humanoid::CLIP.glb()), |all, it| {
            all.file(it.0, it.1.glb())
        })
    };
    let counts = |project: &Project| {
        let sections = project.bake().report()["scenes"][0]["sections"].take();
        ["meshes", "skeletons", "motion"].map(|it| sections[it]["records"].as_u64().unwrap())
    };
    let [.., alone] = counts(&project(&[("fat.glb", fat)]));
    let both = project(&[("thin.glb", thin), ("fat.glb", fat)]);
    assert_eq!(counts(&both), [2, 1, alone]);
    let mut game = Simulation::new(&both);
    assert_strides(&mut game, 1, thin, "thin");
    assert_strides(&mut game, 2 + BONES.len() as u16, fat, "fat");

    let short = Humanoid { build: [0.5, 1.0], ..thin };
    assert_eq!(counts(&project(&[("thin.glb", thin), ("short.glb", short)]))[1], 2);
}

#[test]
fn a_clip_of_another_file_has_a_range_and_root_motion_on_the_console() {
    let clips =
        json!([{"name": "walk", "file": "walk.glb", "source": "mixamo.com", "range": [0.5, 1]}]);
    let mut hero = walker("hero.glb", std::iter::once("LeftHand".into()));
    hero["components"]["animator"] =
        json!({"skin": "hero.glb", "clips": clips, "root_motion": true, "loop": false});
    let model = Humanoid { build: [2.0; 2], ..Humanoid::MODEL };
    let Vec3 { x, y, z } = Vec3::from(model.pose(Stance::Stride)[5].translation);
    let lua = format!("local it = find('Walker') near(Animator.GetLength(it), 0.5) ticks(40)
        near(it.position, V(0, 0, 0.5)) near(find('LeftHand').world_position, V({x}, {y}, {z}), 0.04)");
    let project = checked(json!({"objects": [hero]}), &lua);
    pass(&project.file("hero.glb", model.glb()).file("walk.glb", Humanoid::CLIP.glb()), "");
}

#[test]
fn an_animator_can_stand_for_one_node_of_its_model() {
    let model = Humanoid { unit: 0.5, has_clip: true, ..Humanoid::MODEL };
    let mut hero = walker("hero.glb", BONES.iter().map(|it| it.0.to_owned()));
    hero["components"]["animator"]["node"] = "Armature".into();
    hero["components"]["animator"]["clips"] = json!(["mixamo.com"]);
    hero["scale"] = 0.5.into();
    let project = Project::with_scene(json!({"objects": [hero]})).file("hero.glb", model.glb());
    assert_strides(&mut Simulation::new(&project), 1, model, "a node");
}
