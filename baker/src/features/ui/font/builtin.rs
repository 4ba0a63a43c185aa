//! The built-in font. Accented letters and the pad's lettered keys are put together from the
//! drawings in `builtin.txt`.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use glam::IVec2;
use greybox_ui::records::SYMBOLS;
use image::{Rgba, RgbaImage, imageops};
use unicode_normalization::UnicodeNormalization;

use super::{INK, Shape, Typeface};

const LINE_HEIGHT: i32 = 12;
const BASELINE: i32 = 10;
const SPACE: i32 = 4;
/// Not quite grey, so that a key counts as having colours of its own.
const KEY: Rgba<u8> = Rgba([74, 74, 99, 255]);

const RING: char = '\u{30a}';
const CARON: char = '\u{30c}';
const COMMA_BELOW: char = '\u{326}';
const CEDILLA: char = '\u{327}';
const OGONEK: char = '\u{328}';

static DRAWINGS: LazyLock<HashMap<char, Shape>> = LazyLock::new(|| {
    let mut drawings = HashMap::new();
    for block in include_str!("builtin.txt").replace('\r', "").split("\n\n").skip(1) {
        let mut lines = block.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        let (heading, rows) = (lines.next().unwrap_or_default(), lines.collect::<Vec<_>>());
        let top = heading[0].parse().expect("a block starts with a row's number");
        for (column, name) in heading[1..].iter().enumerate() {
            let (width, height) = (rows[0][column].len() as u32, rows.len() as u32);
            let pixels = RgbaImage::from_fn(width, height, |x, y| {
                color(rows[y as usize][column].as_bytes()[x as usize])
            });
            let mut shape = Shape { pixels, offset: IVec2::new(0, top), advance: width as i32 + 1 };
            shape.trim();
            drawings.extend(name.chars().map(|character| (character, shape.clone())));
        }
    }
    drawings
});

fn color(letter: u8) -> Rgba<u8> {
    match letter {
        b'#' => INK,
        b'k' => KEY,
        b'b' => Rgba([148, 181, 255, 255]),
        b'r' => Rgba([255, 115, 107, 255]),
        b'p' => Rgba([255, 156, 222, 255]),
        b'g' => Rgba([82, 230, 173, 255]),
        _ => Rgba([0; 4]),
    }
}

pub(crate) fn typeface(wanted: &BTreeSet<char>) -> Typeface {
    let shapes = wanted.iter().filter_map(|&it| Some((it, shape(it)?))).collect();
    Typeface { line_height: LINE_HEIGHT, baseline: BASELINE, shapes, ..Typeface::default() }
}

fn shape(character: char) -> Option<Shape> {
    if character == ' ' {
        return Some(Shape { advance: SPACE, ..Shape::default() });
    }
    if let Some(drawing) = DRAWINGS.get(&character) {
        return Some(drawing.clone());
    }
    if let Some((name, ..)) = SYMBOLS.iter().find(|it| it.1 == character) {
        return Some(key(&name.to_uppercase()));
    }
    match [character].into_iter().nfd().collect::<Vec<_>>()[..] {
        [letter, mark] if letter.is_alphabetic() => accented(letter, mark),
        _ => None,
    }
}

fn accented(letter: char, mark: char) -> Option<Shape> {
    let is_below = [COMMA_BELOW, CEDILLA, OGONEK].contains(&mark);
    let base = DRAWINGS.get(&if letter == 'i' && !is_below { 'ı' } else { letter })?;
    // Czech and Slovak write the caron of a tall letter as an apostrophe.
    let is_beside = mark == CARON && "dltL".contains(letter);
    let mut accent = DRAWINGS.get(&if is_beside { '\'' } else { mark })?.clone();
    let spare = base.size().x - accent.size().x;
    let centered = base.offset.x + (spare + 1).div_euclid(2);
    accent.offset = match mark {
        _ if is_beside => IVec2::new(if letter == 'L' { 3 } else { base.advance }, base.offset.y),
        OGONEK => IVec2::new(base.offset.x + spare, BASELINE),
        _ if is_below => IVec2::new(centered, BASELINE),
        _ => IVec2::new(centered, base.offset.y - accent.size().y - i32::from(mark != RING)),
    };
    let corner = base.offset.min(accent.offset);
    let end = (base.offset + base.size()).max(accent.offset + accent.size());
    let mut pixels = RgbaImage::new((end - corner).x as u32, (end - corner).y as u32);
    for part in [base, &accent] {
        let at = part.offset - corner;
        imageops::overlay(&mut pixels, &part.pixels, at.x.into(), at.y.into());
    }
    let offset = corner.with_x(corner.x.max(0));
    let advance = base.advance.max(offset.x + pixels.width() as i32 + 1);
    Some(Shape { pixels, offset, advance })
}

/// A rounded key with a name on it.
fn key(name: &str) -> Shape {
    let letters: Vec<_> = name.chars().map(|letter| &DRAWINGS[&letter]).collect();
    let (width, height) = (letters.iter().map(|it| it.advance as u32).sum::<u32>() + 3, 9);
    let mut pixels = RgbaImage::from_fn(width, height, |x, y| {
        let is_corner = x % (width - 1) == 0 && y % (height - 1) == 0;
        if is_corner { Rgba([0; 4]) } else { KEY }
    });
    let mut pen = 2;
    for letter in letters {
        imageops::overlay(&mut pixels, &letter.pixels, (pen + letter.offset.x).into(), 1);
        pen += letter.advance;
    }
    Shape { pixels, offset: IVec2::new(0, BASELINE - 8), advance: width as i32 + 1 }
}
