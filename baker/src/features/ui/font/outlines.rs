//! TrueType and OpenType fonts.

use std::collections::BTreeSet;
use std::path::Path;

use fontdue::FontSettings;
use glam::IVec2;
use image::{Rgba, RgbaImage};

use super::{LARGEST, Shape, Typeface};
use crate::diagnostic::Diagnostic;
use crate::document::files;
use crate::features::ui::fields::Font;

const MOST_BYTES: u64 = 64 * files::MIB;

pub(crate) fn typeface(
    path: &Path,
    font: &Font,
    wanted: &BTreeSet<char>,
) -> Result<Typeface, Diagnostic> {
    let unreadable = |reason: &str| {
        Diagnostic::error(format!("the font cannot be read: {reason}"))
            .cure("use a TTF, OTF or BMFont file, or an image with a \"cell\"")
    };
    let settings = FontSettings { load_substitutions: false, ..FontSettings::default() };
    let outlines = fontdue::Font::from_bytes(files::read_bytes(path, MOST_BYTES)?, settings)
        .map_err(unreadable)?;
    let line = outlines.horizontal_line_metrics(font.size);
    let line = line.ok_or_else(|| unreadable("it has no line height"))?;
    let baseline = line.ascent.round() as i32;
    let mut typeface = Typeface {
        line_height: (baseline + (line.line_gap - line.descent).round() as i32).max(1),
        baseline,
        ..Typeface::default()
    };
    for &character in wanted.iter().filter(|&&it| outlines.has_glyph(it)) {
        let metrics = outlines.metrics(character, font.size);
        if metrics.width.max(metrics.height) > LARGEST as usize {
            return Err(Diagnostic::error(format!("the size of \"{character}\" is out of range"))
                .cure("use a smaller \"size\""));
        }
        let (_, coverage) = outlines.rasterize(character, font.size);
        let (width, height) = (metrics.width as u32, metrics.height as u32);
        // A stroke thinner than a pixel must not vanish.
        let solid = coverage.iter().max().map_or(0, |&most| (most / 2).max(1));
        let pixels = RgbaImage::from_fn(width, height, |x, y| {
            let level = match coverage[(y * width + x) as usize] {
                covered if font.smooth => [0, 128, 192, 255][usize::from(covered / 64)],
                covered => 255 * u8::from(covered >= solid),
            };
            Rgba([level, level, level, 255 * u8::from(level > 0)])
        });
        let offset = IVec2::new(metrics.xmin, baseline - metrics.ymin - height as i32);
        let advance = metrics.advance_width.round() as i32;
        typeface.shapes.insert(character, Shape { pixels, offset, advance });
    }
    Ok(typeface)
}
