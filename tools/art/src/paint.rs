//! Painting textures from functions of a point.

use std::io::Cursor;

use glam::{IVec2, Vec2, Vec3, Vec4};
use image::{ImageFormat, Rgba, RgbaImage};

/// A PNG file. `color` gets each pixel's column and row, and gives display RGBA from 0 to 1.
pub fn png([width, height]: [u32; 2], color: impl Fn(IVec2) -> Vec4) -> Vec<u8> {
    let image = RgbaImage::from_fn(width, height, |x, y| {
        Rgba(color(IVec2::new(x as i32, y as i32)).to_array().map(|it| (it * 255.0).round() as u8))
    });
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, ImageFormat::Png).expect("memory takes any PNG");
    file.into_inner()
}

pub(crate) fn hex(rgb: u32) -> Vec3 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Vec3::new(red.into(), green.into(), blue.into()) / 255.0
}

/// One of `steps` colours from `dark` to `light`, so that a texture keeps to a small palette.
pub(crate) fn ramp(dark: u32, light: u32, share: f32, steps: u32) -> Vec4 {
    let last = (steps - 1) as f32;
    hex(dark).lerp(hex(light), (share.clamp(0.0, 1.0) * last).round() / last).extend(1.0)
}

/// From 0 to 1, and unrelated from one cell to the next.
pub fn hash(cell: IVec2, seed: u32) -> f32 {
    let mut bits = (cell.x as u32).wrapping_mul(0x9E37_79B1)
        ^ (cell.y as u32).wrapping_mul(0x85EB_CA77)
        ^ seed.wrapping_mul(0xC2B2_AE3D);
    for factor in [0x7FEB_352D, 0x846C_A68B] {
        bits = (bits ^ bits >> 15).wrapping_mul(factor);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// From 0 to 1, smooth over a unit, and repeating every `period` units.
pub(crate) fn noise(point: Vec2, period: i32, seed: u32) -> f32 {
    let (cell, within) = (point.floor().as_ivec2(), point - point.floor());
    let eased = within * within * (3.0 - 2.0 * within);
    let at = |x, y| hash((cell + IVec2::new(x, y)).rem_euclid(IVec2::splat(period)), seed);
    let row = |y| at(0, y) + (at(1, y) - at(0, y)) * eased.x;
    row(0) + (row(1) - row(0)) * eased.y
}
