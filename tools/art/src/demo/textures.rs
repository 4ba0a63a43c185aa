//! The demo's textures. Those that repeat are 64 texels square and have at most 16 colours.

use glam::{IVec2, Vec2, Vec4};

use crate::paint::{hash, hex, noise, png, ramp};

const SIDE: i32 = 64;

fn tile(color: impl Fn(IVec2) -> Vec4) -> Vec<u8> {
    png([SIDE as u32; 2], color)
}

/// Noise with `cells` bumps across a tile.
fn grain(at: IVec2, cells: i32, seed: u32) -> f32 {
    noise(at.as_vec2() * cells as f32 / SIDE as f32, cells, seed) - 0.5
}

/// The brightness of courses of stones of `size`, lit from the top left.
fn masonry(at: IVec2, size: IVec2, seed: u32) -> f32 {
    let shifted = IVec2::new((at.x + at.y / size.y % 2 * size.x / 2) % SIDE, at.y);
    let within = shifted % size;
    let edge = match within.to_array() {
        [0, _] | [_, 0] => return 0.08 + 0.15 * grain(at, 16, seed),
        [1, _] | [_, 1] => 0.16,
        [x, y] if x == size.x - 1 || y == size.y - 1 => -0.16,
        _ => 0.0,
    };
    0.45 + edge
        + 0.3 * hash(shifted / size, seed)
        + 0.25 * grain(at, 8, seed)
        + 0.15 * grain(at, 32, seed)
}

pub(crate) fn brick() -> Vec<u8> {
    tile(|at| ramp(0x54382c, 0xe8c494, masonry(at, IVec2::new(16, 8), 1), 16))
}

pub(crate) fn flagstone() -> Vec<u8> {
    tile(|at| ramp(0x383c48, 0xc4c0b8, masonry(at, IVec2::new(32, 16), 2), 16))
}

pub(crate) fn grass() -> Vec<u8> {
    let blades = |at: IVec2| hash(IVec2::new(at.x, (at.y + at.x % 3) / 2), 3) - 0.5;
    tile(|at| ramp(0x285020, 0x90b848, 0.5 + 0.5 * grain(at, 4, 3) + 0.4 * blades(at), 12))
}

pub(crate) fn marble() -> Vec<u8> {
    tile(|at| {
        let vein = (grain(at, 4, 4) + 0.3 * grain(at, 16, 5)).abs();
        ramp(0x9890a0, 0xf8f0e4, 0.35 + (vein * 6.0).min(0.5) + 0.2 * grain(at, 8, 6), 12)
    })
}

pub(crate) fn water() -> Vec<u8> {
    tile(|at| {
        ramp(
            0x1858a0,
            0xa0e0f8,
            0.9 - (grain(at, 8, 7) + 0.4 * grain(at, 16, 8)).abs().sqrt() * 1.5,
            12,
        )
    })
}

pub(crate) fn crate_side() -> Vec<u8> {
    tile(|at| {
        let from_edge = at.min(SIDE - 1 - at).min_element();
        let from_brace = (at.x - at.y).abs();
        let streak = |along: i32, across: i32| {
            0.3 * noise(Vec2::new(along as f32 / 16.0, across as f32), SIDE, 9)
        };
        let level = match (from_edge, from_brace) {
            (0 | 8, _) | (9.., 6) => 0.1,
            (..8, _) if at.y.min(SIDE - 1 - at.y) == from_edge => 0.6 + streak(at.x, at.y),
            (..8, _) => 0.6 + streak(at.y, at.x),
            (_, ..6) => 0.55 + streak(at.x + at.y, at.x - at.y),
            _ if at.x % 12 == 8 => 0.1,
            _ => 0.3 + streak(at.y, at.x),
        };
        ramp(0x402410, 0xe0a860, level, 14)
    })
}

/// A cypress on a clear ground.
pub(crate) fn tree() -> Vec<u8> {
    png([48, 96], |at| {
        let (across, down) = ((at.x as f32 - 23.5) / 22.0, at.y as f32 / 82.0);
        let leaves = noise(at.as_vec2() / Vec2::new(3.0, 4.0), SIDE, 10);
        let width = (down.sqrt() * 1.25 * (1.0 - down.powi(6))).max(0.0) * (0.7 + 0.25 * leaves);
        if across.abs() < width {
            ramp(0x0c2818, 0x78a840, 0.15 + 0.6 * leaves - 0.3 * across / width, 10)
        } else if down > 0.8 && across.abs() < 0.14 {
            ramp(0x281808, 0x785030, 0.5 - 3.0 * across, 4)
        } else {
            Vec4::ZERO
        }
    })
}

/// Eight frames of 32 texels square, in two rows.
pub(crate) fn flame() -> Vec<u8> {
    png([128, 64], |at| {
        let frame = at.x / 32 + 4 * (at.y / 32);
        let point = (at % 32).as_vec2() / 31.0;
        let flicker = noise(Vec2::new(point.x * 5.0, point.y * 3.0 + frame as f32 / 2.0), 4, 11);
        let body = 1.0
            - Vec2::new(
                (point.x - 0.5) * (4.2 - 1.8 * point.y),
                (point.y - 0.68) * if point.y > 0.68 { 3.2 } else { 1.3 },
            )
            .length();
        let heat = body * 1.3 + (flicker - 0.6) * (1.1 - point.y);
        match heat {
            ..0.08 => Vec4::ZERO,
            ..0.5 => ramp(0x601000, 0xf87010, heat * 2.0, 7),
            _ => ramp(0xf87010, 0xfff0a0, heat * 2.0 - 1.0, 7),
        }
    })
}

pub(crate) fn mossy() -> Vec<u8> {
    tile(|at| {
        let level = masonry(at, IVec2::new(32, 16), 12);
        match grain(at, 4, 13) + 0.4 * grain(at, 32, 14) > 0.18 {
            true => ramp(0x203820, 0x88b060, level, 5),
            false => ramp(0x283840, 0xb0c8c0, level, 11),
        }
    })
}

fn wood(at: IVec2, width: i32) -> f32 {
    let streak = noise(Vec2::new(at.x as f32, at.y as f32 / 16.0), 4, (at.x / 4) as u32);
    if at.x % width == 0 {
        0.05
    } else {
        0.35 + 0.3 * hash(at / IVec2::new(width, SIDE), 15) + 0.25 * streak
    }
}

pub(crate) fn planks() -> Vec<u8> {
    tile(|at| ramp(0x382010, 0xc89058, wood(at, 8), 14))
}

/// One leaf, with iron straps.
pub(crate) fn door() -> Vec<u8> {
    png([32, 64], |at| match (at.y % 24, (at.as_vec2() - Vec2::new(26.0, 39.0)).length()) {
        (_, 2.0..3.4) => hex(0xe8c050).extend(1.0),
        (7..=10, _) => {
            ramp(0x202028, 0x9098a8, if at.x % 6 == 3 && at.y % 24 == 8 { 1.0 } else { 0.3 }, 4)
        }
        _ => ramp(0x382010, 0xd08848, wood(at, 8), 11),
    })
}

fn is_flame(point: Vec2, size: f32) -> bool {
    let point = point / size;
    (point - Vec2::Y * 0.4).length() < 0.6
        || (point.y < 0.3 && point.x.abs() < (point.y + 1.0) * 0.45)
}

pub(crate) fn banner() -> Vec<u8> {
    png([32, 64], |at| {
        let point = at.as_vec2() - Vec2::new(15.5, 26.0);
        let (inside, fold) = (
            (15.5 - point.x.abs()).min(37.0 - point.y - point.x.abs() * 0.6),
            0.5 + 0.3 * (point.x * 0.7).sin(),
        );
        match inside {
            ..0.0 => Vec4::ZERO,
            _ if inside < 2.5 || is_flame(point, 12.0) && !is_flame(point - Vec2::Y * 4.0, 5.0) => {
                ramp(0xb88020, 0xffe080, fold, 4)
            }
            _ => ramp(0x701018, 0xd83038, fold, 6),
        }
    })
}

pub(crate) fn carpet() -> Vec<u8> {
    tile(|at| {
        let (from_edge, diamond) = (at.x.min(SIDE - 1 - at.x), (at % 32 - IVec2::new(0, 16)).abs());
        let diamond = (at.x - 32).abs() + diamond.y;
        match matches!(from_edge, 2..=3 | 7) || matches!(diamond, 2..=3 | 12..=13) {
            true => ramp(0xb08028, 0xf0c860, hash(at, 16), 3),
            false => ramp(
                0x801820,
                0xb83030,
                0.5 * hash(at, 16) + if diamond < 12 { 0.0 } else { 0.5 },
                6,
            ),
        }
    })
}

pub(crate) fn books() -> Vec<u8> {
    tile(|at| {
        let (book, down) = (IVec2::new(at.x / 3, at.y / 16), at.y % 16);
        let (dark, light) = [
            (0x601818, 0xc04030),
            (0x184830, 0x48a060),
            (0x203060, 0x5078c8),
            (0x705020, 0xd8b060),
        ][(hash(book, 17) * 4.0) as usize];
        match down {
            _ if down > 13 || at.x % 32 < 2 => ramp(0x583018, 0x986838, (at.y % 2) as f32, 2),
            _ if (down as f32) < 1.0 + 4.0 * hash(book, 18) => hex(0x180c08).extend(1.0),
            _ => ramp(
                dark,
                light,
                if at.x % 3 == 0 {
                    0.0
                } else if down == 7 {
                    1.0
                } else {
                    0.5
                },
                3,
            ),
        }
    })
}

/// Stained glass in a pointed arch.
pub(crate) fn window() -> Vec<u8> {
    png([32, 64], |at| {
        let point = at.as_vec2() - Vec2::new(15.5, 24.0);
        let inside = 28.0 - Vec2::new(point.x.abs() + 12.0, point.y.min(0.0)).length();
        let pane = IVec2::new(at.x + at.y, at.x - at.y + SIDE);
        match inside.min(40.0 - point.y) {
            ..0.0 => Vec4::ZERO,
            ..2.0 => hex(0x383040).extend(1.0),
            _ if is_flame(point - Vec2::Y * 8.0, 12.0) => {
                ramp(0xfff0a0, 0xf87820, point.distance(Vec2::Y * 14.0) / 12.0, 4)
            }
            _ if (pane % 10).min_element() == 0 => hex(0x181828).extend(1.0),
            _ => ramp(0x3040b8, 0x78c8f8, hash(pane / 10, 19), 5),
        }
    })
}

/// A heart, an iron key and a gold key, in cells of 16 by 16.
pub(crate) fn icons() -> Vec<u8> {
    let heart = |it: Vec2| {
        Vec2::new(it.x.abs() - 2.8, it.y + 2.0).length() < 3.6
            || (it.y > -1.0 && it.x.abs() + it.y < 5.8)
    };
    let key = |it: Vec2| {
        let is_tooth = (0.0..3.5).contains(&it.x)
            && ((2.0..3.0).contains(&it.y) || (4.0..6.0).contains(&it.y));
        (1.4..3.6).contains(&it.distance(Vec2::Y * -3.0))
            || (it.x.abs() < 1.0 && (0.0..6.0).contains(&it.y))
            || is_tooth
    };
    png([48, 16], |at| {
        let point = IVec2::new(at.x % 16, at.y).as_vec2() - 7.5;
        let is_inside = |it: Vec2| if at.x < 16 { heart(it) } else { key(it) };
        let (light, dark) =
            [(0xff8890, 0xb01830), (0xe0e8f0, 0x687888), (0xfff098, 0xc08010)][at.x as usize / 16];
        crate::menus::outlined(point, is_inside, light, dark)
    })
}

pub(crate) fn save_icon() -> Vec<u8> {
    png([16, 16], |at| match at.as_vec2() - 7.5 {
        point if is_flame(point, 7.0) => {
            ramp(0xfff0a0, 0xe85010, point.distance(Vec2::Y * 4.0) / 7.0, 5)
        }
        _ => hex(0x141838).extend(1.0),
    })
}
