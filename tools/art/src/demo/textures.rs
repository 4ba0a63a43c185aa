//! The demo's textures. Those that repeat are 64 texels square and have at most 16 colours.

use glam::{IVec2, Vec2, Vec4};

use crate::paint::{hash, noise, png, ramp};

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

pub fn brick() -> Vec<u8> {
    tile(|at| ramp(0x54382c, 0xe8c494, masonry(at, IVec2::new(16, 8), 1), 16))
}

pub fn flagstone() -> Vec<u8> {
    tile(|at| ramp(0x383c48, 0xc4c0b8, masonry(at, IVec2::new(32, 16), 2), 16))
}

pub fn grass() -> Vec<u8> {
    let blades = |at: IVec2| hash(IVec2::new(at.x, (at.y + at.x % 3) / 2), 3) - 0.5;
    tile(|at| ramp(0x285020, 0x90b848, 0.5 + 0.5 * grain(at, 4, 3) + 0.4 * blades(at), 12))
}

pub fn marble() -> Vec<u8> {
    tile(|at| {
        let vein = (grain(at, 4, 4) + 0.3 * grain(at, 16, 5)).abs();
        ramp(0x9890a0, 0xf8f0e4, 0.35 + (vein * 6.0).min(0.5) + 0.2 * grain(at, 8, 6), 12)
    })
}

pub fn water() -> Vec<u8> {
    tile(|at| {
        ramp(
            0x1858a0,
            0xa0e0f8,
            0.9 - (grain(at, 8, 7) + 0.4 * grain(at, 16, 8)).abs().sqrt() * 1.5,
            12,
        )
    })
}

pub fn crate_side() -> Vec<u8> {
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
pub fn tree() -> Vec<u8> {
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
pub fn flame() -> Vec<u8> {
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
