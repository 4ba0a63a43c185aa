//! The kit's models. Floors, walls and ceilings are four metres square.

use glam::dvec3;

use super::piece::{Piece, WHOLE};
use super::textures::{BRICK, DIRT, FLAGSTONE, GRASS, LEAF, MARBLE, PLANK, ROCK};

/// Heights and depths: a plinth, the wall and a cornice.
const WALL: [[f64; 2]; 7] =
    [[0.0, 0.15], [0.6, 0.15], [0.8, 0.0], [1.9, 0.0], [3.0, 0.0], [3.6, 0.0], [4.0, 0.35]];
/// The point of [`WALL`] at the top of a doorway.
const LINTEL: usize = 4;

pub(crate) fn all() -> Vec<(&'static str, Piece)> {
    let new = Piece::default;
    let pillar = [[0.55, 0.0], [0.55, 0.4], [0.35, 0.6], [0.35, 2.0], [0.35, 3.4], [0.6, 4.0]];
    let barrel = [[0.36, 0.0], [0.46, 0.35], [0.46, 0.75], [0.36, 1.1], [0.0, 1.1]];
    let rock = [[0.9, -0.4], [1.1, 0.3], [0.7, 0.9], [0.0, 1.2]];
    let hut = new().lathe(BRICK, &[[2.0, -1.0], [2.0, 1.0], [2.0, 2.4]], 8, 0.0);
    let roof = [[2.0, 2.4], [2.6, 2.2], [1.2, 3.6], [0.0, 4.2]];
    let floor = [[0.0, 2.0], [0.0, 0.0], [0.0, -2.0]];
    let across_yard = Vec::from_iter((-6..=6).map(|it| f64::from(2 * it)));
    let yard = Vec::from_iter(across_yard.iter().map(|z| [0.0, -z]));
    vec![
        ("floor", new().sweep(FLAGSTONE, &floor, &[-2.0, 0.0, 2.0])),
        ("ceiling", ceiling()),
        ("wall", new().sweep(BRICK, &WALL, &[-2.0, -1.0, 0.0, 1.0, 2.0])),
        ("doorway", doorway()),
        ("pillar", new().lathe(MARBLE, &pillar, 8, 0.0)),
        ("barrel", new().lathe(PLANK, &barrel, 8, 0.0)),
        ("crate", new().cube(PLANK, 0.9)),
        ("ground", ground()),
        ("tree", tree()),
        ("rock", new().lathe(ROCK, &rock, 7, 0.5)),
        ("hut", hut.lathe(PLANK, &roof, 8, 0.0)),
        ("yard", new().sweep(FLAGSTONE, &yard, &across_yard)),
        ("fence", new().sweep(BRICK, &[[0.0, 0.0], [2.0, 0.0]], &across_yard)),
    ]
}

/// Of the model `ground`: hills, in a bowl.
pub fn height(x: f64, z: f64) -> f64 {
    let hills = 1.6 * (x / 9.0 + 1.0).sin() * (z / 11.0).cos() + 0.6 * (x / 3.7 + z / 4.3).sin();
    hills + 0.004 * (x.hypot(z) - 25.0).max(0.0).powi(2)
}

/// Eighty metres square.
fn ground() -> Piece {
    let corner = |(x, z): (f64, f64)| {
        let (across, along) =
            (height(x - 1.0, z) - height(x + 1.0, z), height(x, z - 1.0) - height(x, z + 1.0));
        (dvec3(x, height(x, z), z), dvec3(across, 2.0, along))
    };
    let steps = || (-20..20).map(|it| f64::from(2 * it));
    steps().flat_map(|x| steps().map(move |z| (x, z))).fold(Piece::default(), |piece, (x, z)| {
        let corners = [(x, z + 2.0), (x + 2.0, z + 2.0), (x + 2.0, z), (x, z)].map(corner);
        piece.smooth(if height(x, z) < -0.9 { DIRT } else { GRASS }, corners, WHOLE)
    })
}

/// With a coffer.
fn ceiling() -> Piece {
    let profile =
        [[4.0, -2.0], [4.0, -1.7], [4.4, -1.5], [4.4, 0.0], [4.4, 1.5], [4.0, 1.7], [4.0, 2.0]];
    let piece = Piece::default().sweep(PLANK, &profile, &[-2.0, 0.0, 2.0]);
    [1.0, -1.0].into_iter().fold(piece, |piece, side| {
        let end = [1, 5, 4, 2].map(|it| dvec3(2.0 * side, profile[it][0], profile[it][1] * side));
        piece.flat(PLANK, end, WHOLE)
    })
}

/// A wall with an opening 2 m wide and 3 m high, which is lined half a metre deep.
fn doorway() -> Piece {
    let opening = [-1.0, 0.0, 1.0];
    let mut piece = Piece::default()
        .sweep(BRICK, &WALL, &[-2.0, -1.0])
        .sweep(BRICK, &WALL, &[1.0, 2.0])
        .sweep(BRICK, &WALL[LINTEL..], &opening)
        .sweep(MARBLE, &[[3.0, -0.5], [3.0, 0.0]], &opening)
        .sweep(FLAGSTONE, &[[0.0, 0.0], [0.0, -0.5]], &opening);
    for &[low, high] in WALL[..=LINTEL].array_windows() {
        let jamb = [low, [low[0], -0.5], [high[0], -0.5], high];
        let left = jamb.map(|[y, z]| dvec3(-1.0, y, z));
        let right = [3, 2, 1, 0].map(|it| left[it].with_x(1.0));
        piece = piece.flat(MARBLE, left, WHOLE).flat(MARBLE, right, WHOLE);
    }
    piece
}

fn tree() -> Piece {
    let trunk = Piece::default().lathe(PLANK, &[[0.3, -0.4], [0.2, 1.5]], 5, 0.0);
    [[1.7, 1.3], [1.3, 2.6], [0.9, 3.8]].into_iter().fold(trunk, |tree, [radius, y]| {
        tree.lathe(LEAF, &[[0.0, y + 0.2], [radius, y], [0.0, y + 2.0]], 7, 0.0)
    })
}
