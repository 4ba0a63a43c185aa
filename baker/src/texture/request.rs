//! What the bake asks of a texture.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use serde::Serialize;

use crate::diagnostic::Span;
use crate::document::TextureBits;
use crate::import::{Picture, Wrap};

/// One use of a picture as a texture.
#[derive(Clone, Debug)]
pub struct Request {
    /// Requests share a texture only if they share this very `Arc`.
    pub picture: Arc<Picture>,
    /// The depth that the user has asked for.
    pub bits: TextureBits,
    /// The most texels along either side, if fewer than 256.
    pub largest_side: Option<u32>,
    /// What becomes of the picture's alpha.
    pub transparency: Transparency,
    /// For u and v: how the axis wraps if UVs leave 0 to 1 or scroll along it, else `None`.
    /// `Clamp` needs nothing of the texture; the bake clamps the UVs.
    pub tiles: [Option<Wrap>; 2],
    /// Columns and rows of a flip-book, each from 1 to 32.
    pub flip_book: Option<UVec2>,
    /// The faces that show it. Empty means that all of it is shown.
    pub uv_triangles: Vec<[Vec2; 3]>,
    /// Where an overflow error points.
    pub span: Span,
}

impl Request {
    /// The whole picture, opaque and not tiling, at the depth that suits it.
    pub fn new(picture: Arc<Picture>) -> Self {
        Self {
            picture,
            bits: TextureBits::Auto,
            largest_side: None,
            transparency: Transparency::Opaque,
            tiles: [None; 2],
            flip_book: None,
            uv_triangles: Vec::new(),
            span: Span::default(),
        }
    }

    pub(super) fn absorb(&mut self, other: Self) {
        if self.uv_triangles.is_empty() || other.uv_triangles.is_empty() {
            self.uv_triangles.clear();
        } else {
            self.uv_triangles.extend(other.uv_triangles);
        }
    }
}

/// What alpha becomes. A number is the alpha, from 0 to 1, below which a texel is a hole.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Transparency {
    /// Alpha is ignored.
    Opaque,
    /// Each texel is either solid or a hole.
    Cutout(f32),
    /// Every texel blends. Those with no alpha are holes even if the number is 0.
    Translucent(f32),
    /// Texels are holes below the first number, blend below the second, and are solid from there.
    Graded(f32, f32),
    /// For adding and subtracting: every texel blends, and is dimmed by its alpha.
    Additive,
}
