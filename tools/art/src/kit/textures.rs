//! Textures of 64 by 64 texels, each in sixteen shades of one colour.

use glam::{IVec2, IVec3};

use super::scatter;
use crate::paint;

const SIDE: i32 = 64;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Texture {
    pub file: &'static str,
    color: [i32; 3],
    /// The size of the blocks that it is laid in. With none, it is a grain.
    block: Option<[i32; 2]>,
}

pub(crate) const BRICK: Texture = Texture::blocks("brick.png", [170, 150, 130], [16, 8]);
pub(crate) const FLAGSTONE: Texture = Texture::blocks("flag.png", [150, 150, 155], [16, 16]);
pub(crate) const PLANK: Texture = Texture::blocks("plank.png", [160, 115, 70], [64, 8]);
pub(crate) const MARBLE: Texture = Texture::blocks("marble.png", [200, 195, 180], [32, 32]);
pub(crate) const GRASS: Texture = Texture::grain("grass.png", [95, 150, 70]);
pub(crate) const DIRT: Texture = Texture::grain("dirt.png", [150, 125, 85]);
pub(crate) const LEAF: Texture = Texture::grain("leaf.png", [55, 120, 65]);
pub(crate) const ROCK: Texture = Texture::grain("rock.png", [145, 140, 135]);
pub(crate) const ALL: [Texture; 8] = [BRICK, FLAGSTONE, PLANK, MARBLE, GRASS, DIRT, LEAF, ROCK];

impl Texture {
    const fn blocks(file: &'static str, color: [i32; 3], block: [i32; 2]) -> Self {
        Self { file, color, block: Some(block) }
    }

    const fn grain(file: &'static str, color: [i32; 3]) -> Self {
        Self { file, color, block: None }
    }

    pub(crate) fn png(&self) -> Vec<u8> {
        paint::png([SIDE as u32; 2], |at| {
            let color = IVec3::from(self.color) * (self.shade(at) as i32 + 5) / 20;
            (color.as_vec3() / 255.0).extend(1.0)
        })
    }

    /// From 0 to 15.
    fn shade(&self, IVec2 { x, y }: IVec2) -> f64 {
        let name = self.file.trim_end_matches(".png");
        let speckle = |x: i32, y: i32| scatter(format_args!("'{name}', {x}, {y}"));
        let Some([width, height]) = self.block else {
            return 5.0 + 5.0 * speckle(x / 4, y / 4) + 5.0 * speckle(x, y);
        };
        let course = y / height;
        let along = (x + course % 2 * width / 2) % SIDE;
        let is_mortar = along % width == 0 || y % height == 0;
        if is_mortar {
            2.0
        } else {
            8.0 + 4.0 * speckle(along / width, course) + 3.0 * speckle(x, y)
        }
    }
}
