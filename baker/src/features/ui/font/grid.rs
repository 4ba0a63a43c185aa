//! Fonts whose glyphs are the cells of an image.

use std::collections::BTreeSet;

use glam::IVec2;
use image::{RgbaImage, imageops};

use super::ink::ink;
use super::{Shape, Typeface};
use crate::diagnostic::Diagnostic;
use crate::features::ui::fields::Font;

pub(super) fn typeface(
    image: &RgbaImage,
    font: &Font,
    wanted: &BTreeSet<char>,
) -> Result<Typeface, Diagnostic> {
    let cell = font.cell.map_or(IVec2::ONE, |cell| cell.vector());
    let (width, height) = cell.as_uvec2().into();
    let (columns, rows) = (image.width() / width, image.height() / height);
    let cells = (columns * rows) as usize;
    let characters: Vec<_> = match &font.characters {
        Some(listed) => listed.chars().filter(|&it| it != '\n').collect(),
        None => (' '..).take(cells.max(1)).collect(),
    };
    if characters.len() > cells {
        let message = format!(
            "the image has {cells} cells of {width}x{height}, too few for {} characters",
            characters.len()
        );
        return Err(Diagnostic::error(message).cure("check \"cell\" and \"characters\""));
    }
    let image = ink(image, None);
    let mut typeface =
        Typeface { line_height: cell.y, baseline: cell.y - cell.y / 8, ..Typeface::default() };
    for (index, character) in (0..).zip(characters).filter(|it| wanted.contains(&it.1)) {
        let (x, y) = (index % columns * width, index / columns * height);
        let pixels = imageops::crop_imm(&image, x, y, width, height).to_image();
        let mut shape = Shape { pixels, offset: IVec2::ZERO, advance: cell.x };
        shape.trim();
        if !font.monospace {
            let is_blank = shape.pixels.is_empty();
            shape.advance = if is_blank { (cell.x + 1) / 2 } else { shape.size().x + 1 };
            shape.offset.x = 0;
        }
        // An empty cell is a glyph that was never drawn.
        if character.is_whitespace() || !shape.pixels.is_empty() {
            typeface.shapes.entry(character).or_insert(shape);
        }
    }
    Ok(typeface)
}
