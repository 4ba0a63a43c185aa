//! The demo's furniture. Each stands on its origin and faces +Z.

use glam::{Affine3A, Vec2, Vec3, vec3};

use crate::mesh::{Mesh, Paint, Vertex};

pub(crate) const BANNER: Paint = Paint::File("../art/banner.png");
pub(crate) const BOOKS: Paint = Paint::File("../art/books.png");
pub(crate) const BRICK: Paint = Paint::File("../art/brick.png");
pub(crate) const CARPET: Paint = Paint::File("../art/carpet.png");
pub(crate) const FLAGSTONE: Paint = Paint::File("../art/flagstone.png");
pub(crate) const GRASS: Paint = Paint::File("../art/grass.png");
pub(crate) const MARBLE: Paint = Paint::File("../art/marble.png");
pub(crate) const MOSSY: Paint = Paint::File("../art/mossy.png");
pub(crate) const PLANKS: Paint = Paint::File("../art/planks.png");
pub(crate) const WATER: Paint = Paint::File("../art/water.png");
pub(crate) const WINDOW: Paint = Paint::File("../art/window.png");
pub(crate) const IRON: Paint = Paint::Color(vec3(0.2, 0.15, 0.12));
/// Half a doorway's width, and its height.
pub(crate) const DOOR: Vec2 = Vec2::new(1.2, 3.0);

pub(crate) fn turned(paint: Paint, sides: u32, outline: &[[f32; 2]]) -> Mesh {
    let mut mesh = Mesh::new(paint, 1.5);
    mesh.lathe(sides, outline);
    mesh
}

/// The whole texture on an upright rectangle.
pub(crate) fn hanging(paint: Paint, width: f32, height: f32) -> Mesh {
    let mut mesh = Mesh::new(paint, 1.0);
    mesh.grid([1, 1], |right, up| {
        let (right, up) = (right as f32, up as f32);
        let position = vec3((right - 0.5) * width, up * height, 0.0);
        Vertex { position, normal: Vec3::Z, uv: Vec2::new(right, 1.0 - up), color: Vec3::ONE }
    });
    mesh
}

pub(crate) fn block(paint: Paint, size: Vec3) -> Mesh {
    let (mut mesh, half) = (Mesh::new(paint, 2.0), size * vec3(0.5, 0.0, 0.5));
    mesh.block(-half, half + Vec3::Y * size.y);
    mesh
}

pub(crate) fn column(height: f32) -> Mesh {
    let top = height - 0.5;
    turned(MARBLE, 6, &[[0.55, 0.0], [0.34, 0.45], [0.32, top / 2.0], [0.3, top], [0.55, height]])
}

pub(crate) fn fountain() -> Mesh {
    let mut fountain = turned(MARBLE, 10, &[[2.1, 0.0], [2.0, 0.55], [1.75, 0.55], [1.7, 0.35]]);
    fountain.lathe(6, &[[0.45, 0.35], [0.2, 0.8], [0.6, 1.4], [0.0, 1.4]]);
    fountain
}

/// The water in the fountain.
pub(crate) fn pool() -> Mesh {
    turned(WATER, 10, &[[1.7, 0.35], [0.4, 0.35]])
}

pub(crate) fn tower() -> [Mesh; 2] {
    [
        turned(BRICK, 8, &[[1.9, 4.0], [1.9, 6.5], [2.3, 7.2], [2.3, 8.0]]),
        turned(Paint::Color(vec3(0.1, 0.12, 0.4)), 8, &[[2.6, 8.0], [0.0, 11.5]]).faceted(),
    ]
}

pub(crate) fn plinth() -> Mesh {
    turned(MARBLE, 6, &[[0.6, 0.0], [0.3, 0.3], [0.3, 0.7], [0.55, 0.9], [0.0, 0.9]])
}

pub(crate) fn tomb() -> Mesh {
    let mut tomb = block(MARBLE, vec3(1.1, 0.75, 2.3));
    tomb.block(vec3(-0.68, 0.75, -1.28), vec3(0.68, 0.95, 1.28));
    tomb
}

pub(crate) fn bench() -> Mesh {
    let mut bench = block(PLANKS, vec3(2.2, 0.45, 0.5));
    bench.block(vec3(-1.1, 0.0, 0.25), vec3(1.1, 0.95, 0.37));
    bench
}

pub(crate) fn chest() -> Mesh {
    let (side, mut chest) = (
        hanging(Paint::File("../art/crate.png"), 1.0, 1.0),
        Mesh::new(Paint::File("../art/crate.png"), 1.0),
    );
    for quarter in 0..4 {
        let turn = Affine3A::from_rotation_y((90.0 * quarter as f32).to_radians());
        chest.append(&side, turn * Affine3A::from_translation(Vec3::Z * 0.5));
    }
    chest.append(
        &side,
        Affine3A::from_translation(vec3(0.0, 1.0, 0.5))
            * Affine3A::from_rotation_x(-90_f32.to_radians()),
    );
    chest
}

pub(crate) fn brazier() -> Mesh {
    let outline = [[0.35, 0.0], [0.1, 0.2], [0.1, 0.7], [0.45, 1.0], [0.0, 0.95]];
    turned(Paint::Color(Vec3::splat(0.55)), 6, &outline).faceted()
}

/// It hangs below its origin, where the flame is.
pub(crate) fn sconce() -> Mesh {
    turned(IRON, 4, &[[0.0, -0.6], [0.06, -0.15], [0.17, 0.0], [0.0, 0.0]]).faceted()
}

pub(crate) fn crystal() -> Mesh {
    turned(
        Paint::Color(vec3(0.25, 0.8, 1.0)),
        5,
        &[[0.0, -0.5], [0.28, 0.0], [0.2, 0.3], [0.0, 0.55]],
    )
    .faceted()
}

pub(crate) fn key() -> Mesh {
    let mut key = Mesh::new(Paint::Color(Vec3::ONE), 1.0);
    for [left, bottom, right, top] in [
        [-3, -30, 3, 8],
        [3, -30, 14, -24],
        [3, -19, 11, -13],
        [-13, 8, 13, 14],
        [-13, 14, -7, 26],
        [7, 14, 13, 26],
        [-13, 26, 13, 32],
    ] {
        key.block(
            glam::ivec3(left, bottom, -3).as_vec3() / 100.0,
            glam::ivec3(right, top, 3).as_vec3() / 100.0,
        );
    }
    key
}

/// Its hinge is at the origin, and it is painted on both sides.
pub(crate) fn door_leaf() -> Mesh {
    let mut leaf = Mesh::new(Paint::File("door.png"), 1.0);
    for side in [1.0, -1.0] {
        leaf.grid([1, 2], |across, up| {
            let (across, up) =
                (if side > 0.0 { across } else { 1 - across } as f32, up as f32 / 2.0);
            let position = (DOOR * Vec2::new(across, up)).extend(0.0);
            Vertex {
                position,
                normal: Vec3::Z * side,
                uv: Vec2::new(across, 1.0 - up),
                color: Vec3::ONE,
            }
        });
    }
    leaf
}

/// Its top is at its origin.
pub(crate) fn raft() -> Mesh {
    let mut raft = Mesh::new(Paint::File("marble.png"), 1.5);
    raft.lathe(8, &[[0.9, -0.9], [1.6, -0.25], [1.6, 0.0], [0.8, 0.0], [0.0, 0.0]]);
    raft
}
