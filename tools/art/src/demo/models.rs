//! The demo's models.

use glam::{Affine3A, Vec3, vec3};

use crate::mesh::{Mesh, Paint};

const YARD: f32 = 10.0;
const WALL_HEIGHT: f32 = 4.0;
/// Half the width, and the height, of the way from the yard to the hall.
const DOOR: [f32; 2] = [1.5, 3.0];
/// The hall lies behind the yard's north wall, which is a metre thick.
const HALL: [f32; 2] = [5.0, 12.0];

/// A walled yard, open to the sky, and a hall beyond it.
pub fn keep() -> [Mesh; 3] {
    let mut walls = Mesh::new(Paint::File("brick.png"), 2.0);
    let mut paving = Mesh::new(Paint::File("flagstone.png"), 2.0);
    let mut lawn = Mesh::new(Paint::File("grass.png"), 2.0);

    let lines = [-YARD, -4.0, 4.0, YARD];
    for (row, column) in (0..3).flat_map(|row| (0..3).map(move |column| (row, column))) {
        let ground = if row == 1 || column == 1 { &mut paving } else { &mut lawn };
        let (width, depth) = (lines[column + 1] - lines[column], lines[row + 1] - lines[row]);
        ground.panel(
            vec3(lines[column], 0.0, lines[row + 1]),
            Vec3::X * width,
            Vec3::NEG_Z * depth,
        );
    }
    for quarter in 0..4 {
        let turn = Affine3A::from_rotation_y((90.0 * quarter as f32).to_radians());
        walls.append(&yard_wall(quarter == 0), turn);
    }

    let ([door, lintel], [half, length]) = (DOOR, HALL);
    let (near, up) = (-YARD - 1.0, Vec3::Y * WALL_HEIGHT);
    paving.panel(vec3(-door, 0.0, -YARD), Vec3::X * 2.0 * door, Vec3::NEG_Z);
    walls.panel(vec3(-door, 0.0, -YARD), Vec3::NEG_Z, Vec3::Y * lintel);
    walls.panel(vec3(door, 0.0, near), Vec3::Z, Vec3::Y * lintel);
    walls.panel(vec3(-door, lintel, near), Vec3::X * 2.0 * door, Vec3::Z);

    let (across, along) = (Vec3::X * 2.0 * half, Vec3::NEG_Z * length);
    let corner = vec3(-half, 0.0, near);
    paving.panel(corner, across, along).panel(corner + up, along, across);
    walls.panel(corner, along, up).panel(corner + along, across, up).panel(
        corner + along + across,
        -along,
        up,
    );
    let turn = Affine3A::from_translation(Vec3::Z * near)
        * Affine3A::from_rotation_y(180_f32.to_radians());
    walls.append(&wall_with_door(half), turn);
    [walls, paving, lawn]
}

/// In the XY plane, facing +Z.
fn wall_with_door(half: f32) -> Mesh {
    let ([door, lintel], up) = (DOOR, Vec3::Y * WALL_HEIGHT);
    let mut wall = Mesh::new(Paint::File("brick.png"), 2.0);
    wall.panel(Vec3::X * -half, Vec3::X * (half - door), up).panel(
        Vec3::X * door,
        Vec3::X * (half - door),
        up,
    );
    wall.panel(vec3(-door, lintel, 0.0), Vec3::X * 2.0 * door, Vec3::Y * (WALL_HEIGHT - lintel));
    wall
}

/// The north one, with its battlements.
fn yard_wall(has_door: bool) -> Mesh {
    let mut wall = Mesh::new(Paint::File("brick.png"), 2.0);
    if has_door {
        wall.append(&wall_with_door(YARD), Affine3A::from_translation(Vec3::Z * -YARD));
    } else {
        wall.panel(vec3(-YARD, 0.0, -YARD), Vec3::X * 2.0 * YARD, Vec3::Y * WALL_HEIGHT);
    }
    for merlon in 0..10 {
        let min = vec3(2.0 * merlon as f32 - YARD + 0.5, WALL_HEIGHT, -YARD - 0.5);
        wall.block(min, min + vec3(1.0, 0.75, 0.5));
    }
    wall
}

fn turned(paint: Paint, sides: u32, outline: &[[f32; 2]]) -> Mesh {
    let mut mesh = Mesh::new(paint, 1.5);
    mesh.lathe(sides, outline);
    mesh
}

pub fn column() -> Mesh {
    let outline = [
        [0.5, 0.0],
        [0.5, 0.25],
        [0.32, 0.4],
        [0.3, 1.5],
        [0.29, 2.6],
        [0.27, 3.55],
        [0.48, 3.8],
        [0.48, 4.0],
    ];
    turned(Paint::File("marble.png"), 8, &outline)
}

pub fn fountain() -> Mesh {
    let mut fountain = turned(
        Paint::File("marble.png"),
        12,
        &[[2.1, 0.0], [2.0, 0.55], [1.75, 0.55], [1.7, 0.35]],
    );
    fountain.lathe(8, &[[0.45, 0.35], [0.2, 0.7], [0.2, 1.1], [0.6, 1.4], [0.0, 1.4]]);
    fountain
}

/// The water in the fountain.
pub fn pool() -> Mesh {
    turned(Paint::File("water.png"), 12, &[[1.7, 0.35], [1.1, 0.35], [0.4, 0.35]])
}

pub fn brazier() -> Mesh {
    let outline = [[0.3, 0.0], [0.08, 0.2], [0.08, 0.8], [0.38, 1.1], [0.0, 1.05]];
    turned(Paint::Color(vec3(0.2, 0.13, 0.07)), 6, &outline).faceted()
}

pub fn gem() -> Mesh {
    turned(
        Paint::Color(vec3(0.9, 0.04, 0.12)),
        6,
        &[[0.0, -0.55], [0.45, 0.1], [0.28, 0.35], [0.0, 0.35]],
    )
    .faceted()
}
