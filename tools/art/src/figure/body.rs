//! The figure's mesh: tubes through rings, each of which belongs to one bone.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::{ARM, CHEST, FOOT, FOREARM, HAND, HEAD, HIPS, NECK, SHIN, SPINE, THIGH, right};
use crate::mesh::{Mesh, Paint, Vertex};
use crate::paint::hex;

/// Colours are `0xRRGGBB`.
pub struct Outfit {
    tunic: u32,
    trim: u32,
    sleeves: u32,
    trousers: u32,
    boots: u32,
    skin: u32,
    eyes: u32,
    hat: u32,
    /// From the brim up: each ring's height, radius, and how far back it leans.
    hat_shape: [[f32; 3]; 4],
    /// How far down the tunic hangs.
    hem: f32,
}

/// The player of the samples, in teal with a red hat.
pub const HERO: Outfit = Outfit {
    tunic: 0x2f9f8f,
    trim: 0xf0c050,
    sleeves: 0xe8dcc0,
    trousers: 0x504878,
    boots: 0x7a4a28,
    skin: 0xf0b890,
    eyes: 0x282030,
    hat: 0xd84838,
    hat_shape: [[1.56, 0.22, 0.0], [1.66, 0.19, 0.01], [1.78, 0.11, 0.08], [1.8, 0.0, 0.3]],
    hem: 0.62,
};

/// An enemy, in crimson and steel.
pub const GUARD: Outfit = Outfit {
    tunic: 0x8c2840,
    trim: 0x303040,
    sleeves: 0x8890a8,
    trousers: 0x606880,
    boots: 0x383848,
    skin: 0x282838,
    eyes: 0xffd040,
    hat: 0xa0a8c0,
    hat_shape: [[1.53, 0.3, 0.0], [1.6, 0.19, 0.0], [1.72, 0.12, 0.0], [1.86, 0.0, 0.0]],
    hem: 0.56,
};

pub(crate) const KEEPER: Outfit = Outfit {
    tunic: 0x5048a8,
    trim: 0xe0d8f0,
    sleeves: 0x6058c0,
    trousers: 0x383070,
    boots: 0x484050,
    skin: 0xe0b098,
    eyes: 0x282030,
    hat: 0x403890,
    hat_shape: [[1.56, 0.36, 0.0], [1.62, 0.17, 0.0], [1.85, 0.08, 0.03], [2.05, 0.0, 0.12]],
    hem: 0.2,
};

/// Its centre, its radii along X and Z, its bone, and the colour from it up to the next.
type Ring = ([f32; 3], [f32; 2], usize, u32);

/// The mesh, and the bone of each vertex.
pub(crate) fn build(outfit: &Outfit) -> (Mesh, Vec<usize>) {
    let &Outfit { tunic, trim, sleeves, trousers, boots, skin, eyes, hat, hat_shape, hem } = outfit;
    let mut body = (Mesh::new(Paint::Color(Vec3::ONE), 1.0), Vec::new());
    tube(
        &mut body,
        10,
        false,
        &[
            ([0.0, hem + 0.06, 0.0], [0.0, 0.0], HIPS, trousers),
            ([0.0, hem, 0.0], [0.28, 0.22], HIPS, tunic),
            ([0.0, 0.84, 0.0], [0.2, 0.15], HIPS, trim),
            ([0.0, 0.92, 0.0], [0.2, 0.15], SPINE, tunic),
            ([0.0, 1.2, 0.0], [0.25, 0.17], CHEST, trim),
            ([0.0, 1.32, 0.0], [0.09, 0.09], NECK, skin),
            ([0.0, 1.4, -0.01], [0.17, 0.17], HEAD, skin),
            ([0.0, 1.58, 0.0], [0.18, 0.18], HEAD, skin),
        ],
    );
    let brim = hat_shape.map(|[y, radius, back]| ([0.0, y, back], [radius; 2], HEAD, hat));
    let lining = ([0.0, 1.58, 0.0], [0.18; 2], HEAD, hat);
    tube(&mut body, 10, false, &[&[lining], &brim[..]].concat());
    for is_mirrored in [false, true] {
        tube(
            &mut body,
            8,
            is_mirrored,
            &[
                ([-0.31, 0.63, 0.0], [0.0, 0.0], HAND, skin),
                ([-0.31, 0.69, 0.0], [0.06, 0.07], HAND, skin),
                ([-0.31, 0.77, 0.0], [0.05, 0.05], FOREARM, boots),
                ([-0.3, 0.94, 0.0], [0.07, 0.07], FOREARM, sleeves),
                ([-0.28, 1.18, 0.0], [0.09, 0.09], ARM, sleeves),
                ([-0.22, 1.27, 0.0], [0.0, 0.0], ARM, sleeves),
            ],
        );
        tube(
            &mut body,
            8,
            is_mirrored,
            &[
                ([-0.11, 0.0, -0.04], [0.0, 0.0], FOOT, boots),
                ([-0.11, 0.0, -0.04], [0.09, 0.17], FOOT, boots),
                ([-0.11, 0.08, -0.04], [0.085, 0.15], FOOT, boots),
                ([-0.11, 0.15, 0.0], [0.07, 0.075], SHIN, boots),
                ([-0.11, 0.35, 0.0], [0.095, 0.1], SHIN, trousers),
                ([-0.11, 0.45, 0.0], [0.08, 0.085], THIGH, trousers),
                ([-0.11, hem.max(0.5) + 0.04, 0.0], [0.1, 0.11], THIGH, trousers),
            ],
        );
        tube(
            &mut body,
            4,
            is_mirrored,
            &[
                ([-0.07, 1.44, -0.17], [0.0, 0.0], HEAD, eyes),
                ([-0.07, 1.49, -0.17], [0.035, 0.035], HEAD, eyes),
                ([-0.07, 1.54, -0.17], [0.0, 0.0], HEAD, eyes),
            ],
        );
    }
    body
}

fn tube((mesh, bones): &mut (Mesh, Vec<usize>), sides: u32, is_mirrored: bool, rings: &[Ring]) {
    let mirror = Vec3::new(if is_mirrored { -1.0 } else { 1.0 }, 1.0, 1.0);
    let outline = |ring: &Ring| Vec2::new(ring.1[0].midpoint(ring.1[1]), ring.0[1]);
    for band in 0..rings.len() - 1 {
        let first = mesh.indices.len();
        mesh.grid([sides, 1], |side, end| {
            let index = band + end as usize;
            let (center, [across, deep], ..) = rings[index];
            let (sin, cos) = (TAU * (side % sides) as f32 / sides as f32).sin_cos();
            let rise = outline(&rings[(index + 1).min(rings.len() - 1)])
                - outline(&rings[index.saturating_sub(1)]);
            let out = if across == 0.0 { 0.0 } else { rise.y };
            Vertex {
                position: Vec3::from(center) * mirror + Vec3::new(sin * across, 0.0, cos * deep),
                normal: Vec3::new(sin * out, -rise.x, cos * out).normalize(),
                uv: Vec2::ZERO,
                color: hex(rings[band].3).powf(2.2),
            }
        });
        for (_, _, bone, _) in &rings[band..band + 2] {
            bones.extend((0..=sides).map(|_| if is_mirrored { right(*bone) } else { *bone }));
        }
        // A ring that is a point leaves one triangle of each cell.
        for corners in mesh.indices.split_off(first).as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|index| mesh.vertices[index as usize].position);
            mesh.indices.extend(corners.iter().filter(|_| a != b && b != c && a != c));
        }
    }
}
