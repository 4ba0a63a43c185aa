//! What a model's file says of itself, in each format.

mod clips;
mod fbx;
mod gltf;
mod obj;

use std::fs;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use greybox_art::paint::png;
use greybox_baker::import::{Material, Model};
use tempfile::TempDir;

use super::open;

/// A folder with `files`, and with pictures of two pixels side by side.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    let (red, black) = (Vec4::X + Vec4::W, Vec4::W);
    for (name, pixels) in [
        ("red.png", [red, red]),
        ("mask.png", [Vec4::ONE, black]),
        ("leaf.png", [red, Vec4::X]),
        ("glow.png", [black, Vec4::Y + Vec4::W]),
    ] {
        fs::write(folder.path().join(name), png([2, 1], |at| pixels[at.x as usize])).unwrap();
    }
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

/// The first of `files`, and what was said of it.
#[track_caller]
fn read(files: &[(&str, &str)]) -> (Arc<Model>, String) {
    let (model, said) = open(&folder(files).path().join(files[0].0));
    (model.unwrap_or_else(|| panic!("{said}")), said)
}

/// The first of `files`, of which nothing may be said.
#[track_caller]
fn read_quietly(files: &[(&str, &str)]) -> Arc<Model> {
    let (model, said) = read(files);
    assert_eq!(said, "");
    model
}

/// How far along Z each triangle is, which tells a test's meshes apart.
fn depths(model: &Model) -> Vec<f32> {
    let mut depths: Vec<_> = super::corners(model).map(|it| it[0].position.z).collect();
    depths.sort_by(f32::total_cmp);
    depths
}

fn texels(material: &Material) -> Vec<[u8; 4]> {
    material.texture.as_ref().unwrap().picture.preview.pixels().map(|it| it.0).collect()
}

#[track_caller]
fn assert_near(seen: Vec3, wanted: [f32; 3]) {
    assert!(seen.abs_diff_eq(wanted.into(), 0.005), "{seen} is not {wanted:?}");
}
