//! A small skinned person, with twenty bones and the clips that a player needs. It faces −Z.

mod body;
mod clips;

use glam::{EulerRot, Mat4, Quat, Vec3};
use serde_json::{Value, json};

pub(crate) use self::body::KEEPER;
pub use self::body::{GUARD, HERO, Outfit};
use crate::glb::{FLOAT, Glb};

const UNSIGNED_BYTE: u32 = 5121;

const ROOT: usize = 0;
const HIPS: usize = 1;
const SPINE: usize = 2;
const CHEST: usize = 3;
const NECK: usize = 4;
const HEAD: usize = 5;
/// Then come seven bones of the left side, and the same of the right.
const SHOULDER: usize = 6;
const ARM: usize = 7;
const FOREARM: usize = 8;
const HAND: usize = 9;
const THIGH: usize = 10;
const SHIN: usize = 11;
const FOOT: usize = 12;
const SIDE_BONES: usize = 7;
const BONES: usize = 20;

/// Each one's name, parent and place in the model. Those of a side are the left's.
const SKELETON: [(&str, usize, [f32; 3]); 13] = [
    ("Root", ROOT, [0.0, 0.0, 0.0]),
    ("Hips", ROOT, [0.0, 0.78, 0.0]),
    ("Spine", HIPS, [0.0, 0.9, 0.0]),
    ("Chest", SPINE, [0.0, 1.08, 0.0]),
    ("Neck", CHEST, [0.0, 1.28, 0.0]),
    ("Head", NECK, [0.0, 1.34, 0.0]),
    ("Shoulder", CHEST, [-0.12, 1.22, 0.0]),
    ("Arm", SHOULDER, [-0.27, 1.2, 0.0]),
    ("Forearm", ARM, [-0.3, 0.96, 0.0]),
    ("Hand", FOREARM, [-0.31, 0.76, 0.0]),
    ("Thigh", HIPS, [-0.11, 0.74, 0.0]),
    ("Shin", THIGH, [-0.11, 0.42, 0.0]),
    ("Foot", SHIN, [-0.11, 0.1, 0.0]),
];

/// A binary glTF file.
pub fn model(outfit: &Outfit) -> Vec<u8> {
    let (mut glb, (mesh, bones)) = (Glb::default(), body::build(outfit));
    for bone in 0..BONES {
        let children = (1..BONES).filter(|&child| parent(child) == bone);
        let side = ["", ".L", ".R"][usize::from(bone >= SHOULDER) + usize::from(is_right(bone))];
        let mut node = json!({"name": format!("{}{side}", SKELETON[left(bone)].0), "translation": offset(bone).to_array()});
        if children.clone().next().is_some() {
            node["children"] = children.collect();
        }
        glb.add("nodes", node);
    }
    let mut primitive = glb.primitive(&mesh);
    let joints: Vec<_> = bones.iter().map(|&bone| [bone as u8, 0, 0, 0]).collect();
    primitive["attributes"]["JOINTS_0"] =
        glb.accessor(&joints, json!({"type": "VEC4", "componentType": UNSIGNED_BYTE})).into();
    primitive["attributes"]["WEIGHTS_0"] =
        glb.accessor(&vec![[1.0_f32, 0.0, 0.0, 0.0]; bones.len()], floats("VEC4")).into();
    let undo: Vec<_> =
        (0..BONES).map(|bone| Mat4::from_translation(-place(bone)).to_cols_array()).collect();
    let undo = glb.accessor(&undo, floats("MAT4"));
    let skin =
        glb.add("skins", json!({"joints": Vec::from_iter(0..BONES), "inverseBindMatrices": undo}));
    let mesh = glb.add("meshes", json!({"primitives": [primitive]}));
    let body = glb.add("nodes", json!({"name": "Body", "mesh": mesh, "skin": skin}));
    clips::ALL.iter().for_each(|clip| animate(&mut glb, clip));
    glb.finish(&[ROOT, body])
}

fn animate(glb: &mut Glb, &(name, seconds, pose): &clips::Clip) {
    const SPANS: u8 = 16;
    let shares = (0..=SPANS).map(|key| f32::from(key) / f32::from(SPANS));
    let (times, poses): (Vec<_>, Vec<_>) = shares.map(|it| (it * seconds, pose(it))).unzip();
    let input = glb.accessor(
        &times,
        json!({"type": "SCALAR", "componentType": FLOAT, "min": [0], "max": [seconds]}),
    );
    let lifts: Vec<_> =
        poses.iter().map(|it| (offset(HIPS) + Vec3::Y * it.lift).to_array()).collect();
    let mut outputs = vec![(HIPS, "translation", glb.accessor(&lifts, floats("VEC3")))];
    for bone in (0..BONES).filter(|&bone| poses.iter().any(|it| it.degrees[bone] != Vec3::ZERO)) {
        let turn = |pose: &clips::Pose| {
            let Vec3 { x, y, z } = pose.degrees[bone].map(f32::to_radians);
            Quat::from_euler(EulerRot::YXZ, y, x, z).to_array()
        };
        outputs.push((
            bone,
            "rotation",
            glb.accessor(&Vec::from_iter(poses.iter().map(turn)), floats("VEC4")),
        ));
    }
    let channel = |(sampler, (node, path, output))| {
        (
            json!({"sampler": sampler, "target": {"node": node, "path": path}}),
            json!({"input": input, "output": output}),
        )
    };
    let (channels, samplers): (Vec<_>, Vec<_>) =
        outputs.into_iter().enumerate().map(channel).unzip();
    glb.add("animations", json!({"name": name, "channels": channels, "samplers": samplers}));
}

fn floats(shape: &str) -> Value {
    json!({"type": shape, "componentType": FLOAT})
}

fn is_right(bone: usize) -> bool {
    bone >= SHOULDER + SIDE_BONES
}

fn left(bone: usize) -> usize {
    if is_right(bone) { bone - SIDE_BONES } else { bone }
}

/// The right side's twin of a bone of the left. One of the middle is its own.
fn right(bone: usize) -> usize {
    if bone >= SHOULDER { bone + SIDE_BONES } else { bone }
}

fn parent(bone: usize) -> usize {
    let parent = SKELETON[left(bone)].1;
    if is_right(bone) { right(parent) } else { parent }
}

fn place(bone: usize) -> Vec3 {
    Vec3::from(SKELETON[left(bone)].2)
        * Vec3::new(if is_right(bone) { -1.0 } else { 1.0 }, 1.0, 1.0)
}

fn offset(bone: usize) -> Vec3 {
    place(bone) - place(parent(bone))
}
