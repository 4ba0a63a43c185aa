//! Tells the glyphs in an image from their ground.

use std::collections::BTreeMap;

use image::{Rgba, RgbaImage};

use super::INK;

/// Pixels by their colour, which is `None` for the transparent ones.
fn counts(image: &RgbaImage) -> BTreeMap<Option<[u8; 3]>, usize> {
    let mut counts = BTreeMap::new();
    for &Rgba([red, green, blue, alpha]) in image.pixels() {
        *counts.entry((alpha >= 128).then_some([red, green, blue])).or_insert(0) += 1;
    }
    counts
}

/// Among the pixels that are not transparent.
pub(super) fn commonest_color(image: &RgbaImage) -> Option<[u8; 3]> {
    counts(image).into_iter().filter(|it| it.0.is_some()).max_by_key(|it| it.1)?.0
}

/// Clears what is not glyph: the transparent pixels, or if there are none, the `ground`, which is
/// the commonest colour by default. Glyphs of one colour, or in greys on a plain ground, become
/// white so that texts can colour them.
pub(super) fn ink(image: &RgbaImage, ground: Option<[u8; 3]>) -> RgbaImage {
    let counts = counts(image);
    let is_opaque = !counts.contains_key(&None);
    let ground = is_opaque.then(|| ground.or_else(|| commonest_color(image))).flatten();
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
