//! A closed level that is hard on a character, and a random walk through it.

use std::fmt::Write;

use glam::{EulerRot, Quat, Vec3};
use greybox_console::pad::Buttons;
use serde_json::{Value, json};

use crate::{InputScript, Project, must};

/// The room reaches this far from the origin along X and Z.
pub const HALF_WIDTH: f32 = 12.0;
/// Its height in metres. The floor is at 0.
pub const CEILING: f32 = 6.0;
/// With the blocks, its triangles make just over 2,000.
const GROUND_CELLS: i32 = 28;

/// A solid box, turned any way.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// In metres, in the world.
    pub center: Vec3,
    /// From side to side, along its own axes.
    pub size: Vec3,
    /// Degrees, as in a scene.
    pub rotation: Vec3,
}

impl Block {
    /// Takes the fields as arrays, which are shorter to write.
    pub fn new(center: [f32; 3], size: [f32; 3], rotation: [f32; 3]) -> Self {
        Self { center: center.into(), size: size.into(), rotation: rotation.into() }
    }

    /// A static object with a box collider.
    pub fn object(&self) -> Value {
        json!({"position": self.center.to_array(), "rotation": self.rotation.to_array(),
            "components": {"collider": {"size": self.size.to_array()}}})
    }

    fn turn(&self) -> Quat {
        let [x, y, z] = self.rotation.to_array().map(f32::to_radians);
        Quat::from_euler(EulerRot::YXZ, y, x, z)
    }

    /// Zero inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        let local = self.turn().inverse() * (point - self.center);
        (local.abs() - self.size / 2.0).max(Vec3::ZERO).length()
    }

    /// Twelve, facing outwards.
    pub fn triangles(&self) -> Vec<[Vec3; 3]> {
        let half = Vec3::AXES.map(|axis| self.turn() * (axis * self.size / 2.0));
        let faces = (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]).flat_map(|(axis, side)| {
            let (middle, u, v) = (
                self.center + half[axis] * side,
                half[(axis + 1) % 3] * side,
                half[(axis + 2) % 3],
            );
            [
                [middle - u - v, middle + u - v, middle + u + v],
                [middle - u - v, middle + u + v, middle - u + v],
            ]
        });
        faces.collect()
    }
}

/// Walls, stairs, ramps on either side of the slope limit, sharp corners and low roofs.
pub fn blocks() -> Vec<Block> {
    let (level, wide) = ([0.0; 3], 2.0 * HALF_WIDTH + 1.0);
    let mut blocks = vec![
        Block::new([0.0, -0.5, 0.0], [wide, 1.0, wide], level),
        Block::new([0.0, CEILING + 0.05, 0.0], [wide, 0.1, wide], level),
        // Corners of 15° and 40° against the outer walls.
        Block::new([6.0, 3.0, -10.6], [11.0, 7.0, 0.1], [0.0, 15.0, 0.0]),
        Block::new([-10.2, 3.0, 8.0], [0.1, 7.0, 6.5], [0.0, -40.0, 0.0]),
        // Ramps of 20°, 44° and 60°, the last two facing each other across a ditch.
        Block::new([-7.0, 0.6, -5.0], [3.0, 0.4, 6.0], [20.0, 0.0, 0.0]),
        Block::new([6.0, 0.8, 7.0], [4.0, 0.3, 3.5], [0.0, 0.0, -44.0]),
        Block::new([8.2, 1.0, 7.0], [4.0, 0.3, 3.5], [0.0, 0.0, 60.0]),
        // A ditch with two steep sides, and a block that is tilted every way.
        Block::new([-1.0, 0.8, 9.0], [3.0, 0.2, 4.0], [0.0, 0.0, -55.0]),
        Block::new([0.2, 0.8, 9.0], [3.0, 0.2, 4.0], [0.0, 0.0, 55.0]),
        Block::new([-5.0, 0.2, 4.0], [2.5, 1.5, 2.5], [25.0, 35.0, 15.0]),
        // A roof that slopes to the floor, and one that is only just high enough.
        Block::new([9.0, 1.6, -1.0], [5.0, 0.2, 3.0], [0.0, 0.0, -25.0]),
        Block::new([-9.5, 2.3, 1.0], [3.0, 0.2, 3.0], level),
        // Posts, one pair of them too close to pass between.
        Block::new([3.0, 1.5, 2.0], [0.3, 3.0, 0.3], [0.0, 45.0, 0.0]),
        Block::new([4.0, 1.5, 2.0], [0.3, 3.0, 0.3], [0.0, 10.0, 0.0]),
        Block::new([-2.5, 0.1, 2.0], [1.0, 0.5, 1.0], [0.0, 20.0, 0.0]),
    ];
    for yaw in [0.0_f32, 90.0, 180.0, 270.0] {
        let center =
            Quat::from_rotation_y(yaw.to_radians()) * Vec3::new(0.0, 3.0, HALF_WIDTH + 0.05);
        blocks.push(Block::new(center.into(), [wide, 7.0, 0.1], [0.0, yaw, 0.0]));
    }
    for step in 0..10 {
        let (height, along) = (0.2 * (step + 1) as f32, 0.3 * step as f32);
        blocks.push(Block::new([-2.0, height / 2.0, -4.0 - along], [3.0, height, 0.3], level));
        let center = Vec3::new(2.0, 0.28 * step as f32 + 0.23, -3.0)
            + Vec3::new(0.2, 0.0, -0.35) * step as f32;
        blocks.push(Block::new(center.into(), [2.0, 0.1, 0.5], [0.0, -30.0, 0.0]));
    }
    blocks
}

/// Rolling ground, no two triangles of which are in one plane.
pub fn ground() -> Vec<[Vec3; 3]> {
    let at = |column: i32, row: i32| {
        let [x, z] = [column, row]
            .map(|it| (2 * it - GROUND_CELLS) as f32 / GROUND_CELLS as f32 * HALF_WIDTH);
        Vec3::new(
            x,
            0.13 + 0.06 * ((0.9 * x + 0.4 * z).sin() + (1.1 * z).cos() * (0.5 * x).sin()),
            z,
        )
    };
    let cells = (0..GROUND_CELLS).flat_map(|x| (0..GROUND_CELLS).map(move |z| (x, z)));
    let halves = |(x, z)| {
        [[at(x, z), at(x, z + 1), at(x + 1, z + 1)], [at(x, z), at(x + 1, z + 1), at(x + 1, z)]]
    };
    cells.flat_map(halves).collect()
}

/// The blocks and the ground.
pub fn triangles() -> Vec<[Vec3; 3]> {
    blocks().iter().flat_map(Block::triangles).chain(ground()).collect()
}

/// Low hills of 2,048 triangles, 96 m each way.
pub fn hills() -> Vec<[Vec3; 3]> {
    let at = |x: i32, z: i32| {
        let [x, z] = [x, z].map(|it| (it * 3 - 48) as f32);
        Vec3::new(x, 0.4 * (0.3 * x).sin() * (0.23 * z + 1.0).cos(), z)
    };
    let cells = (0..32).flat_map(|x| (0..32).map(move |z| (x, z)));
    let halves = |(x, z)| {
        [[at(x, z), at(x, z + 1), at(x + 1, z + 1)], [at(x, z), at(x + 1, z + 1), at(x + 1, z)]]
    };
    cells.flat_map(halves).collect()
}

/// A wall of 3,200 triangles with bumps of 3 cm, 5 m each way, that stands on the origin along Z.
pub fn rough_wall() -> Vec<[Vec3; 3]> {
    let at = |row: i32, column: i32| {
        let bump = 0.03 * ((row * row * 7 + column * 13 + row * column * 3) as f32).sin();
        Vec3::new(bump, row as f32 / 8.0, column as f32 / 8.0 - 2.5)
    };
    let cells = (0..40).flat_map(|row| (0..40).map(move |column| (row, column)));
    let halves = |(y, z)| {
        [[at(y, z), at(y, z + 1), at(y + 1, z + 1)], [at(y, z), at(y + 1, z + 1), at(y + 1, z)]]
    };
    cells.flat_map(halves).collect()
}

/// The text of an OBJ file, in which no triangles share a vertex.
pub fn obj(triangles: &[[Vec3; 3]]) -> String {
    let mut text = String::new();
    for [a, b, c] in triangles.iter().map(|it| it.map(|Vec3 { x, y, z }| format!("v {x} {y} {z}")))
    {
        must(writeln!(text, "{a}\n{b}\n{c}\nf -3 -2 -1"));
    }
    text
}

/// The course as one mesh with the ground, or as boxes without. Its first object is a player that
/// has `components`.
pub fn project(as_mesh: bool, components: Value) -> Project {
    let mut objects =
        vec![json!({"name": "Player", "position": [0, 1.3, 0], "components": components})];
    match as_mesh {
        true => objects.push(json!({"components": {"collider": {"mesh": "course.obj"}}})),
        false => objects.extend(blocks().iter().map(Block::object)),
    }
    Project::with_scene(json!({"objects": objects})).file("course.obj", obj(&triangles()))
}

/// What a pad holds in each tick: always running, and turning and jumping at random.
pub fn random_walk(seed: u64, ticks: usize) -> Vec<Buttons> {
    let (mut state, mut held) = (seed, Vec::new());
    let mut below = |limit: u64| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) % limit
    };
    while held.len() < ticks {
        let walk = Buttons::CIRCLE | if below(8) == 0 { Buttons::DOWN } else { Buttons::UP };
        let (extra, most) = match below(8) {
            0 | 1 => (Buttons::LEFT, 50),
            2 | 3 => (Buttons::RIGHT, 50),
            4 => (Buttons::SQUARE, 20),
            _ => (Buttons::empty(), 50),
        };
        held.extend(std::iter::repeat_n(walk | extra, 1 + below(most) as usize));
    }
    held.truncate(ticks);
    held
}

/// `held` has the first pad's buttons for each tick from 0.
pub fn input_script(held: &[Buttons]) -> InputScript {
    let line = |(tick, buttons): (usize, &Buttons)| {
        let words: Vec<_> = buttons.iter_names().map(|it| it.0.to_lowercase()).collect();
        format!("{tick} {}\n", words.join(" "))
    };
    must(InputScript::parse(&held.iter().enumerate().map(line).collect::<String>(), "walk"))
}
