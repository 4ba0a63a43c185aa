//! From font files to a small picture of each glyph.

mod bmfont;
mod builtin;
mod grid;
mod ink;
mod outlines;

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;
use greybox_ui::records::SYMBOLS;
use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};

use super::fields::{Font, FontFormat};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::import::Importer;

/// The most pixels that a glyph can span, advance or stand off from the pen.
const LARGEST: i32 = 250;
const INK: Rgba<u8> = Rgba([255; 4]);

/// Some of a font's glyphs.
#[derive(Default)]
pub(crate) struct Typeface {
    pub line_height: i32,
    /// Pixels from the top of a line to the bottom of a capital.
    baseline: i32,
    pub shapes: BTreeMap<char, Shape>,
    /// Pixels added between one character and the next.
    pub kerning: BTreeMap<[char; 2], i32>,
}

#[derive(Clone, Default)]
pub(crate) struct Shape {
    /// Alpha is 0 or 255. Greys take the text's colour.
    pub pixels: RgbaImage,
    /// From the pen at the top of the line.
    pub offset: IVec2,
    pub advance: i32,
}

impl Typeface {
    /// Has those of `wanted` that the font has. The built-in font lends the pad's symbols.
    pub(crate) fn load(
        font: &Font,
        wanted: &BTreeSet<char>,
        importer: &mut Importer,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let path = font.file.as_ref().map(|file| file.0.clone()).unwrap_or_default();
        let loaded = match font.format() {
            FontFormat::Builtin => Ok(builtin::typeface(wanted)),
            FontFormat::Outlines => outlines::typeface(&path, font, wanted),
            FontFormat::BmFont => bmfont::typeface(&path, wanted, importer, diagnostics),
            FontFormat::Grid => grid::typeface(&importer.pixels(&path, diagnostics)?, font, wanted),
        };
        let finished = loaded.and_then(|mut typeface| {
            typeface.add_stand_ins(wanted);
            typeface.magnified(font.scale)
        });
        diagnostics.take(finished.map_err(|error| error.in_file(path)))
    }

    fn add_stand_ins(&mut self, wanted: &BTreeSet<char>) {
        let symbols = SYMBOLS.iter().map(|it| it.1).filter(|it| wanted.contains(it));
        let lender = builtin::typeface(&symbols.collect());
        for (character, mut shape) in lender.shapes {
            shape.offset.y += self.baseline - lender.baseline;
            self.shapes.entry(character).or_insert(shape);
        }
        let blank = Shape { advance: (self.line_height / 3).max(1), ..Shape::default() };
        let space = self.shapes.entry(' ').or_insert(blank).clone();
        self.shapes.entry('\u{a0}').or_insert(space);

        let size = IVec2::new(self.baseline / 2, self.baseline * 3 / 4).max(IVec2::splat(3));
        let (width, height) = size.min(IVec2::splat(LARGEST)).as_uvec2().into();
        let is_edge = |x, y| x == 0 || y == 0 || x == width - 1 || y == height - 1;
        let pixels = stencil(width, height, is_edge);
        let offset = IVec2::new(0, self.baseline - size.y);
        self.shapes.entry(MISSING).or_insert(Shape { pixels, offset, advance: size.x + 1 });
    }

    fn magnified(mut self, scale: u32) -> Result<Self, Diagnostic> {
        let factor = scale as i32;
        self.line_height *= factor;
        self.kerning.values_mut().for_each(|it| *it = (*it * factor).clamp(-LARGEST, LARGEST));
        for shape in self.shapes.values_mut() {
            shape.trim();
            let reach = shape.size().max(shape.offset.abs()).max_element().max(shape.advance);
            if (reach * factor).max(self.line_height) > LARGEST {
                return Err(Diagnostic::error("the size of the font's glyphs is out of range")
                    .cure(format!("make them at most {LARGEST} pixels, \"scale\" included")));
            }
            if scale > 1 && !shape.pixels.is_empty() {
                let (width, height) = (shape.size() * factor).as_uvec2().into();
                shape.pixels = imageops::resize(&shape.pixels, width, height, FilterType::Nearest);
            }
            (shape.offset, shape.advance) = (shape.offset * factor, shape.advance.max(0) * factor);
        }
        Ok(self)
    }
}

/// Every typeface has a glyph for this, which stands in for the characters that it lacks. It is
/// a box unless the font has its own.
pub(crate) const MISSING: char = '\0';

impl Shape {
    pub(crate) fn size(&self) -> IVec2 {
        IVec2::new(self.pixels.width() as i32, self.pixels.height() as i32)
    }

    pub(crate) fn is_colored(&self) -> bool {
        self.pixels.pixels().any(|&Rgba([r, g, b, alpha])| alpha > 0 && (r != g || g != b))
    }

    fn is_inked(&self, x: i32, y: i32) -> bool {
        self.pixels.get_pixel_checked(x as u32, y as u32).is_some_and(|pixel| pixel[3] > 0)
    }

    /// Its silhouette, a pixel fatter all round.
    pub(crate) fn outline(&self) -> Self {
        let (width, height) = (self.size() + 2).as_uvec2().into();
        let is_near =
            |x, y| (0..9).any(|step| self.is_inked(x as i32 - step % 3, y as i32 - step / 3));
        let pixels = stencil(width, height, is_near);
        let mut outline = Self { pixels, offset: self.offset - 1, advance: self.advance };
        outline.trim();
        outline
    }

    fn trim(&mut self) {
        let inked = self.pixels.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0);
        let points: Vec<_> = inked.map(|(x, y, _)| glam::UVec2::new(x, y)).collect();
        let least = points.iter().copied().reduce(glam::UVec2::min).unwrap_or_default();
        let size =
            points.iter().map(|&it| it + 1 - least).fold(glam::UVec2::ZERO, glam::UVec2::max);
        self.pixels = imageops::crop_imm(&self.pixels, least.x, least.y, size.x, size.y).to_image();
        self.offset += least.as_ivec2();
    }
}

fn stencil(width: u32, height: u32, is_ink: impl Fn(u32, u32) -> bool) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| if is_ink(x, y) { INK } else { Rgba([0; 4]) })
}
