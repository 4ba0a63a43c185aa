//! Seeded levels of two floors for agents, laid out on tiles of a metre.

use glam::{IVec2, Vec3};
use greybox_art::paint::hash;
use serde_json::{Value, json};

/// Tiles to a side.
pub const SIZE: i32 = 32;
/// The height of the upper floor in metres.
pub const UPPER: f32 = 3.0;
pub(crate) const RISE: f32 = 0.25;
/// The upper floor covers the tiles from this row on.
pub const DECK_ROW: i32 = 14;
/// The stairs are three tiles wide from this column, and climb to the deck in twelve steps.
pub(crate) const STAIRS_COLUMN: i32 = 2;
/// These columns of the deck's edge can be walked off.
pub const WALK_OFF: std::ops::Range<i32> = 22..28;

/// A ground floor and a deck over part of it, with walls on both.
pub struct Maze {
    /// Each one's floor, 0 or 1, and its tiles, up to but not including the second corner.
    pub walls: Vec<(usize, IVec2, IVec2)>,
    /// Without them, nothing leads up to the deck.
    pub has_stairs: bool,
}

impl Maze {
    /// Places `walls` at random, and leaves out those that would block the stairs.
    pub fn new(seed: u32, walls: i32, has_stairs: bool) -> Self {
        let wall = |index: i32| {
            let pick =
                |part: i32, count: i32| (hash(IVec2::new(index, part), seed) * count as f32) as i32;
            let (floor, long, short) =
                (usize::from(index % 3 == 0), 1 + pick(0, 9), 1 + pick(1, 2));
            let top = if floor == 1 { DECK_ROW + 2 } else { 0 };
            let min = IVec2::new(pick(2, SIZE), top + pick(3, SIZE - top));
            (
                floor,
                min,
                (min + IVec2::from(if pick(4, 2) == 0 { [long, short] } else { [short, long] }))
                    .min(IVec2::splat(SIZE)),
            )
        };
        let spares_stairs = |&(floor, min, _): &(usize, IVec2, IVec2)| {
            floor == 1 || min.x > STAIRS_COLUMN + 4 || min.y > DECK_ROW
        };
        Self { walls: (0..walls).map(wall).filter(spares_stairs).collect(), has_stairs }
    }

    /// Each solid's least and greatest corner, and whether it is a wall.
    pub fn boxes(&self) -> Vec<(Vec3, Vec3, bool)> {
        let corner = |x: i32, y: f32, z: i32| Vec3::new(x as f32, y, z as f32);
        let mut boxes = vec![
            (corner(0, -1.0, 0), corner(SIZE, 0.0, SIZE), false),
            (corner(0, UPPER - 0.25, DECK_ROW), corner(SIZE, UPPER, SIZE), false),
        ];
        for step in (1..=12).filter(|_| self.has_stairs) {
            let row = DECK_ROW - 13 + step;
            boxes.push((
                corner(STAIRS_COLUMN, 0.0, row),
                corner(STAIRS_COLUMN + 3, RISE * step as f32, row + 1),
                false,
            ));
        }
        boxes.extend(self.walls.iter().map(|&(floor, min, max)| {
            let base = UPPER * floor as f32;
            (corner(min.x, base, min.y), corner(max.x, base + 2.0, max.y), true)
        }));
        boxes
    }

    /// Its colliders, and a surface of 64 by 64 cells.
    pub fn objects(&self) -> Vec<Value> {
        let solid = |(min, max, is_wall): (Vec3, Vec3, bool)| {
            let modifier = is_wall.then(|| json!({"type": "obstacle"}));
            json!({"position": min.midpoint(max).to_array(), "components": {"collider": {"size": (max - min).to_array()}, "navigation_modifier": modifier}})
        };
        let mut objects: Vec<_> = self.boxes().into_iter().map(solid).collect();
        objects.extend([
            json!({"position": [(WALK_OFF.start + WALK_OFF.end) / 2, UPPER, DECK_ROW], "components": {
                "collider": {"size": [WALK_OFF.len(), 1, 2], "is_trigger": true}, "navigation_modifier": {"type": "walk_off"}}}),
            json!({"position": [SIZE / 2, 2, SIZE / 2], "components": {"nav_mesh_surface": {"size": [SIZE, 8, SIZE], "cell_size": 0.5, "max_slope": 20}}}),
        ]);
        objects
    }
}
