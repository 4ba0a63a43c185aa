//! Fonts in BMFont's format: a descriptor, and pages of glyphs.

mod descriptor;

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use glam::{IVec2, UVec2};
use image::{Rgba, RgbaImage, imageops};

use self::descriptor::{Descriptor, Glyph};
use super::ink::{commonest_color, ink};
use super::{INK, MISSING, Shape, Typeface};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::document::files;
use crate::import::{self, Importer};

const MOST_BYTES: u64 = 16 * files::MIB;
/// The glyph for the characters that a font lacks.
const FALLBACK_ID: i32 = -1;

struct Page {
    stored: RgbaImage,
    inked: RgbaImage,
    /// Its only channel is its brightness.
    is_grey: bool,
}

pub(super) fn typeface(
    path: &Path,
    wanted: &BTreeSet<char>,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Result<Typeface, Diagnostic> {
    let font = Descriptor::read(&files::read_bytes(path, MOST_BYTES)?).map_err(damaged)?;
    let line_height = font.line_height.filter(|_| !font.glyphs.is_empty()).ok_or_else(|| {
        damaged("it is not a BMFont file, which has a line height and glyphs".into())
    })?;
    let small = |pixels: i32| pixels.clamp(i16::MIN.into(), i16::MAX.into());
    let (line_height, baseline) = (small(line_height), small(font.base.unwrap_or(line_height)));
    let mut typeface =
        Typeface { line_height: line_height.max(0), baseline, ..Typeface::default() };
    let mut pages = HashMap::new();
    for glyph in &font.glyphs {
        let character = match glyph.id {
            FALLBACK_ID => Some(MISSING),
            id => font.character(id).filter(|it| wanted.contains(it)),
        };
        let Some(character) = character else { continue };
        let offset = glyph.offset.map(small);
        let mut shape = Shape { offset, advance: small(glyph.advance), ..Shape::default() };
        // A blank may name any place, or none.
        if glyph.size.min_element() > 0 {
            let page = match pages.entry(glyph.page) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(page(&font, glyph.page, path, importer, diagnostics)?)
                }
            };
            let outside = || {
                let (width, height) = page.stored.dimensions();
                damaged(format!("the glyph {} is outside its page of {width}x{height}", glyph.id))
            };
            shape.pixels = cut_out(&font, glyph, page).ok_or_else(outside)?;
        }
        typeface.shapes.insert(character, shape);
    }
    for pair in font.kerning.iter().filter(|it| it.amount != 0) {
        if let [Some(first), Some(second)] = pair.ids.map(|id| font.character(id)) {
            typeface.kerning.insert([first, second], small(pair.amount));
        }
    }
    Ok(typeface)
}

fn damaged(reason: String) -> Diagnostic {
    Diagnostic::error(format!("the font cannot be read: {reason}"))
        .cure("export it again in BMFont's text, XML or binary form")
}

fn page(
    font: &Descriptor,
    id: i32,
    path: &Path,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Result<Page, Diagnostic> {
    // Some tools count the pages from 1, and the glyphs' pages from 0.
    let only = font.pages.values().next().filter(|_| font.pages.len() == 1);
    let name =
        font.pages.get(&id).or(only).ok_or_else(|| damaged(format!("it has no page {id}")))?;
    let stored = importer.pixels(&import::companion(path, name)?, diagnostics);
    let stored = stored.ok_or_else(|| damaged(format!("its page \"{name}\" is unusable")))?;
    let is_grey = stored.pixels().all(|&Rgba([r, g, b, alpha])| r == g && g == b && alpha == 255);
    // Glyphs fill a tight page, so its ground is sought between them.
    let mut between = stored.clone();
    // Glyphs seldom overlap, so there is nothing more to learn once they could cover it twice.
    let mut uncovered = 2 * u64::from(stored.width()) * u64::from(stored.height());
    for glyph in font.glyphs.iter().filter(|it| it.page == id) {
        let Some((corner, size)) = area(glyph, &stored) else { continue };
        let Some(left) = uncovered.checked_sub(size.as_u64vec2().element_product()) else { break };
        uncovered = left;
        let blank = RgbaImage::new(size.x, size.y);
        imageops::replace(&mut between, &blank, corner.x.into(), corner.y.into());
    }
    Ok(Page { inked: ink(&stored, commonest_color(&between)), stored, is_grey })
}

/// The corner and the size of as much of a glyph as is on the page. Padding may reach beyond it.
fn area(glyph: &Glyph, page: &RgbaImage) -> Option<(UVec2, UVec2)> {
    let page = UVec2::from(page.dimensions()).as_ivec2();
    let end = glyph.corner.saturating_add(glyph.size).min(page);
    let corner = glyph.corner.max(IVec2::ZERO);
    end.cmpgt(corner).all().then(|| (corner.as_uvec2(), (end - corner).as_uvec2()))
}

fn cut_out(font: &Descriptor, glyph: &Glyph, page: &Page) -> Option<RgbaImage> {
    let (corner, size) = area(glyph, &page.stored)?;
    let part = |page| imageops::crop_imm(page, corner.x, corner.y, size.x, size.y).to_image();
    let packed_channel = [4, 2, 1, 8].iter().position(|&bit| bit == glyph.channels);
    let grey_channel = (page.is_grey && font.encodes_outline).then_some(0);
    let Some(channel) = packed_channel.filter(|_| font.is_packed).or(grey_channel) else {
        return Some(part(&page.inked));
    };
    let mut pixels = part(&page.stored);
    for pixel in pixels.pixels_mut() {
        *pixel = match (font.encodes_outline, pixel[channel]) {
            (true, 192..) | (false, 128..) => INK,
            (true, 64..) => Rgba([0, 0, 0, 255]),
            _ => Rgba([0; 4]),
        };
    }
    Some(pixels)
}
