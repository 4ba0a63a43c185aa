//! A font's glyphs, packed into textures.

use std::cmp::Reverse;

use glam::IVec2;
use greybox_ui::records::{Extent, Glyph};
use image::{Rgba, RgbaImage};

use super::font::{Shape, Typeface};
use super::{Builder, extent_from, point, sprite_size};
use crate::diagnostic::Span;
use crate::document::TextureBits;

const PAGE: i32 = 256;
/// Glyphs start on a word of VRAM, as [`sprite_size`] needs at any depth.
const CELL_STEP: u32 = 4;
/// Becomes level 16 of 31, which leaves the text's colour as it is.
const NEUTRAL: u32 = 132;

impl Builder<'_, '_> {
    /// Returns where its glyphs and their outlines are.
    pub(super) fn add_atlas(
        &mut self,
        typeface: &Typeface,
        is_outlined: bool,
        name: &str,
        span: &Span,
    ) -> (Extent, Extent) {
        let (first, mut shapes) = (self.plan.lists.glyphs.len(), Vec::new());
        let mut add = |is_wanted: bool, shape: fn(&Shape) -> Shape| {
            let glyphs = &mut self.plan.lists.glyphs;
            let start = glyphs.len();
            for (&character, plain) in typeface.shapes.iter().filter(|_| is_wanted) {
                let shape = shape(plain);
                glyphs.push(Glyph {
                    character: character.into(),
                    size: point(sprite_size(shape.size())),
                    offset: point(shape.offset),
                    advance: shape.advance as u8,
                    colored: shape.is_colored().into(),
                    ..Glyph::default()
                });
                shapes.push(shape);
            }
            extent_from(start, glyphs)
        };
        let extents = (add(true, Shape::clone), add(is_outlined, Shape::outline));

        for page in shelve(&shapes) {
            let size = page.iter().map(|&(index, at)| at + sprite_size(shapes[index].size()));
            let (width, height) = size.fold(IVec2::ONE, IVec2::max).as_uvec2().into();
            let mut pixels = RgbaImage::new(width, height);
            page.iter().for_each(|&(index, at)| stamp(&mut pixels, &shapes[index], at));
            let texture = self.add_texture(name, pixels, TextureBits::Auto, span);
            for (index, at) in page {
                self.plan.lists.glyphs[first + index].texels = (at.x | at.y << 8) as u32;
                self.plan.textured_glyphs.push((first + index, texture));
            }
        }
        extents
    }
}

/// For each page, the index and corner of each shape on it.
fn shelve(shapes: &[Shape]) -> Vec<Vec<(usize, IVec2)>> {
    let mut order: Vec<_> = shapes.iter().map(|it| sprite_size(it.size())).enumerate().collect();
    order.retain(|(_, size)| size.x > 0);
    order.sort_by_key(|(_, size)| Reverse(size.y));
    let (mut pages, mut page) = (Vec::new(), Vec::new());
    let (mut pen, mut bottom) = (IVec2::ZERO, 0);
    for (index, size) in order {
        if pen.x + size.x > PAGE {
            pen = IVec2::new(0, bottom);
        }
        if pen.y + size.y > PAGE {
            pages.push(std::mem::take(&mut page));
            (pen, bottom) = (IVec2::ZERO, 0);
        }
        page.push((index, pen));
        pen.x += (size.x as u32).next_multiple_of(CELL_STEP) as i32;
        bottom = bottom.max(pen.y + size.y);
    }
    pages.push(page);
    pages
}

fn stamp(page: &mut RgbaImage, shape: &Shape, at: IVec2) {
    let white = if shape.is_colored() { 255 } else { NEUTRAL };
    for (x, y, &Rgba([red, green, blue, alpha])) in shape.pixels.enumerate_pixels() {
        let [red, green, blue] = [red, green, blue].map(|it| (u32::from(it) * white / 255) as u8);
        page[(at.x as u32 + x, at.y as u32 + y)] = Rgba([red, green, blue, alpha]);
    }
}
