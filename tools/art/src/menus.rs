//! The art of `scenes/menus`.

use glam::{IVec2, Vec2, Vec4};

use crate::File;
use crate::paint::{hex, png, ramp};

pub(crate) fn files() -> Vec<File> {
    vec![
        ("menus/art/frame.png", frame()),
        ("menus/art/icons.png", icons()),
        ("menus/art/keeper.png", keeper()),
    ]
}

/// A nine-slice with rounded corners six pixels across, and a shaded middle.
pub(crate) fn frame() -> Vec<u8> {
    png([24, 24], |pixel| {
        let from_middle = ((pixel.as_vec2() - 11.5).abs() - 6.0).max(Vec2::ZERO);
        match from_middle.length() {
            6.0.. => Vec4::ZERO,
            5.0.. => hex(0x10101c).extend(1.0),
            4.0.. => ramp(0xf0e0a8, 0x987840, pixel.y as f32 / 23.0, 3),
            3.0.. => hex(0x10101c).extend(1.0),
            _ => ramp(0x28306c, 0x141838, pixel.y as f32 / 23.0, 6),
        }
    })
}

/// A heart and a coin, in cells of 12 by 12.
fn icons() -> Vec<u8> {
    let heart = |point: Vec2| {
        let lobe = Vec2::new(point.x.abs() - 2.2, point.y + 1.6).length() < 2.9;
        lobe || (point.y > -1.0 && point.x.abs() + point.y < 4.6)
    };
    let coin = |point: Vec2| point.length() < 4.8;
    png([24, 12], |pixel| {
        let point = IVec2::new(pixel.x % 12, pixel.y).as_vec2() - 5.5;
        let (is_inside, dark, light): (&dyn Fn(Vec2) -> bool, _, _) =
            if pixel.x < 12 { (&heart, 0xb01830, 0xff8890) } else { (&coin, 0xb07810, 0xfff098) };
        outlined(point, is_inside, light, dark)
    })
}

/// A shape that is lit from the top left, with a black line around it.
pub(crate) fn outlined(
    point: Vec2,
    is_inside: impl Fn(Vec2) -> bool,
    light: u32,
    dark: u32,
) -> Vec4 {
    if is_inside(point) {
        ramp(light, dark, point.distance(Vec2::splat(-2.5)) / 6.0, 4)
    } else if [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].iter().any(|&step| is_inside(point + step)) {
        Vec4::W
    } else {
        Vec4::ZERO
    }
}

/// A hooded face.
pub(crate) fn keeper() -> Vec<u8> {
    png([40, 40], |pixel| {
        let point = pixel.as_vec2() - Vec2::new(19.5, 19.0);
        let light = (point.x + point.y) / 30.0 + 0.5;
        let is_eye = Vec2::new(point.x.abs() - 4.0, point.y + 0.5).length() < 1.6;
        let is_face = (point / Vec2::new(9.0, 11.0)).length() < 1.0;
        let is_hood = point.length() < 15.0 || point.y - 6.0 > point.x.abs() * 0.6;
        match (is_face, is_hood) {
            _ if is_eye => hex(0x201828).extend(1.0),
            (true, _) if point.y > 4.0 => ramp(0xf0f0f0, 0xa8a8b8, light, 3),
            (true, _) => ramp(0xf8c8a0, 0xc08860, light, 3),
            (_, true) => ramp(0x6868d8, 0x282870, light, 4),
            _ => Vec4::ZERO,
        }
    })
}
