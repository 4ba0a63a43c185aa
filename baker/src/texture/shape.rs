//! The size that a texture is stored at.

use glam::UVec2;
use serde::{Deserialize, Serialize};

use super::Request;
use super::vram::{Block, Depth, PAGE_TEXELS};
use crate::import::Wrap;

/// The GPU's texture window works in steps of this many texels.
pub(crate) const SMALLEST_WINDOW: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// Of one cell, without its mirror image.
    pub size: UVec2,
    pub cells: UVec2,
    pub mirrored: [bool; 2],
    /// The axes that the texture window must be able to frame.
    pub windowed: [bool; 2],
}

impl Shape {
    pub fn of(request: &Request) -> Self {
        let most_cells = UVec2::splat(PAGE_TEXELS / SMALLEST_WINDOW);
        let cells = request.flip_book.unwrap_or(UVec2::ONE).clamp(UVec2::ONE, most_cells);
        let mirrored = request.tiles.map(|wrap| wrap == Some(Wrap::Mirror));
        let windowed = request.tiles.map(|wrap| {
            request.flip_book.is_some() || matches!(wrap, Some(Wrap::Repeat | Wrap::Mirror))
        });
        let source = request.picture.size;
        let largest = request.largest_side.unwrap_or(PAGE_TEXELS).clamp(1, PAGE_TEXELS);
        let scale = (largest as f32 / source.max_element() as f32).min(1.0);
        let size = [0, 1].map(|axis| {
            let wanted = (source[axis] as f32 * scale / cells[axis] as f32).max(1.0);
            if !windowed[axis] {
                return wanted.round() as u32;
            }
            let nearest = 1 << wanted.log2().round() as u32;
            let allowed = (largest / cells[axis]).min(nearest).max(SMALLEST_WINDOW);
            let room = PAGE_TEXELS / cells[axis] / (1 + u32::from(mirrored[axis]));
            1 << allowed.min(room).ilog2()
        });
        Self { size: size.into(), cells, mirrored, windowed }
    }

    pub fn has_same_texels(&self, other: &Self) -> bool {
        (self.size, self.cells, self.mirrored) == (other.size, other.cells, other.mirrored)
    }

    /// One cell with its mirror images.
    pub fn period(&self) -> UVec2 {
        self.size * UVec2::from(self.mirrored.map(|mirrored| 1 + u32::from(mirrored)))
    }

    pub fn stored(&self) -> UVec2 {
        self.period() * self.cells
    }

    pub fn block(&self, depth: Depth) -> Block {
        // A sprite must start on an even texel.
        let least = [2, 1];
        let align =
            [0, 1].map(|axis| if self.windowed[axis] { self.period()[axis] } else { least[axis] });
        Block::texture(self.stored(), align.into(), depth)
    }

    /// The shape with its longer sides halved, if that is allowed, and the `texture_size` for it.
    pub fn halved(&self, request: &Request) -> Option<(Self, u32)> {
        let mut side = (self.size * self.cells).max_element();
        while side > SMALLEST_WINDOW {
            side = (side / 2).max(SMALLEST_WINDOW);
            let tiles = [0, 1].map(|axis| match (self.mirrored[axis], self.windowed[axis]) {
                (true, _) => Some(Wrap::Mirror),
                (_, windowed) => windowed.then_some(Wrap::Repeat),
            });
            let smaller = Request {
                largest_side: Some(side),
                tiles,
                flip_book: request.flip_book,
                ..Request::new(request.picture.clone())
            };
            let shape = Self::of(&smaller);
            if shape.size.element_product() < self.size.element_product() {
                return Some((shape, side));
            }
        }
        None
    }
}
