//! Fonts whose glyphs are parts of images: BMFont's three forms, and grids.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use bmfont_rs::{Chnl, LoadSettings};
use glam::IVec2;
use image::{Rgba, RgbaImage, imageops};

use super::{INK, Shape, Typeface, stencil};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::document::files;
use crate::features::ui::fields::Font;
use crate::import::Importer;

const MOST_BYTES: u64 = 16 * files::MIB;

pub(crate) fn bmfont(
    path: &Path,
    wanted: &BTreeSet<char>,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Result<Typeface, Diagnostic> {
    let damaged = |reason: String| {
        Diagnostic::error(format!("the font cannot be read: {reason}"))
            .cure("export it again in BMFont's text, XML or binary form")
    };
    let font = descriptor(&files::read_bytes(path, MOST_BYTES)?);
    let font = font.map_err(|error| damaged(error.to_string()))?;
    let mut pages = Vec::new();
    for name in &font.pages {
        let pixels = importer.pixels(&files::locate(&files::beside(path, name))?, diagnostics);
        let pixels = pixels.ok_or_else(|| damaged(format!("its page \"{name}\" is unusable")))?;
        pages.push(if font.common.packed { pixels } else { ink(&pixels) });
    }
    let (line_height, baseline) = (font.common.line_height.into(), font.common.base.into());
    let mut typeface = Typeface { line_height, baseline, ..Typeface::default() };
    for glyph in &font.chars {
        let Some(character) = char::from_u32(glyph.id).filter(|it| wanted.contains(it)) else {
            continue;
        };
        let [x, y, width, height] = [glyph.x, glyph.y, glyph.width, glyph.height].map(u32::from);
        let page = pages.get(usize::from(glyph.page));
        let page = page.filter(|page| x + width <= page.width() && y + height <= page.height());
        let page = page.ok_or_else(|| damaged(format!("\"{character}\" is outside its page")))?;
        let channels = [Chnl::RED, Chnl::GREEN, Chnl::BLUE];
        let channel = channels.iter().position(|&it| it == glyph.chnl).unwrap_or(3);
        let pixels = if font.common.packed {
            stencil(width, height, |across, down| page[(x + across, y + down)][channel] >= 128)
        } else {
            imageops::crop_imm(page, x, y, width, height).to_image()
        };
        let offset = IVec2::new(glyph.xoffset.into(), glyph.yoffset.into());
        typeface.shapes.insert(character, Shape { pixels, offset, advance: glyph.xadvance.into() });
    }
    Ok(typeface)
}

fn descriptor(bytes: &[u8]) -> bmfont_rs::Result<bmfont_rs::Font> {
    // Several exporters miscount their glyphs, or add tags of their own.
    let settings = LoadSettings::default().ignore_counts().ignore_invalid_tags();
    if bytes.starts_with(b"BMF") {
        return bmfont_rs::binary::from_bytes_ext(bytes, &settings);
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.trim_start().starts_with('<') {
        bmfont_rs::xml::from_str_ext(&text, &settings)
    } else {
        bmfont_rs::text::from_str_ext(&text, &settings)
    }
}

pub(crate) fn grid(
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
    let image = ink(image);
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

/// Clears what is not glyph: the transparent pixels, or if there are none, the commonest colour.
/// Glyphs of one colour, or in greys on a plain ground, become white so that texts can colour them.
fn ink(image: &RgbaImage) -> RgbaImage {
    let mut counts = BTreeMap::new();
    for &Rgba([red, green, blue, alpha]) in image.pixels() {
        *counts.entry((alpha >= 128).then_some([red, green, blue])).or_insert(0) += 1;
    }
    let commonest = counts.iter().max_by_key(|it| it.1).and_then(|it| *it.0);
    let ground = commonest.filter(|_| !counts.contains_key(&None));
    let is_grey = counts.keys().flatten().all(|&[red, green, blue]| red == green && green == blue);
    let contrast = |level: u8| ground.map_or(255, |ground| level.abs_diff(ground[0]));
    let strongest = counts.keys().flatten().map(|color| contrast(color[0])).max().unwrap_or(0);
    RgbaImage::from_fn(image.width(), image.height(), |x, y| {
        let Rgba([red, green, blue, alpha]) = image[(x, y)];
        let is_faint = is_grey && contrast(red) < strongest / 2;
        if alpha < 128 || Some([red, green, blue]) == ground || is_faint {
            Rgba([0; 4])
        } else if counts.len() <= 2 || (is_grey && ground.is_some()) {
            INK
        } else {
            Rgba([red, green, blue, 255])
        }
    })
}
