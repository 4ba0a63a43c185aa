//! TIM: a picture and its palette as they lie in VRAM.

use image::{Rgba, RgbaImage};

use crate::diagnostic::Diagnostic;
use crate::texture::{Converted, Depth};

const MAGIC: [u8; 4] = [0x10, 0, 0, 0];
const HAS_PALETTE: u32 = 8;
const BLOCK_HEADER_BYTES: usize = 12;
const VRAM: [usize; 2] = [1024, 512];

/// The positions are in VRAM.
pub(crate) fn write(
    picture: &Converted,
    height: usize,
    position: [u16; 2],
    palette_position: [u16; 2],
) -> Result<Vec<u8>, Diagnostic> {
    let mode = match picture.depth {
        Depth::Four => HAS_PALETTE,
        Depth::Eight => HAS_PALETTE | 1,
        Depth::Fifteen => 2,
    };
    let mut file = [MAGIC, mode.to_le_bytes()].concat();
    if !picture.palette.is_empty() {
        if !palette_position[0].is_multiple_of(16) {
            let problem = Diagnostic::error("a palette's x must be a multiple of 16");
            return Err(problem.cure("change --palette-at"));
        }
        file.extend(block("palette", &picture.palette, 1, palette_position)?);
    }
    file.extend(block("picture", &picture.words, height, position)?);
    Ok(file)
}

fn block(
    what: &str,
    words: &[u16],
    height: usize,
    [x, y]: [u16; 2],
) -> Result<Vec<u8>, Diagnostic> {
    let width = words.len() / height;
    if usize::from(x) + width > VRAM[0] || usize::from(y) + height > VRAM[1] {
        let message =
            format!("the {what}, {width}x{height} words at {x},{y}, is out of range of VRAM");
        let cure = "VRAM is 1024x512 words; use a smaller picture, fewer --bits, or another place";
        return Err(Diagnostic::error(message).cure(cure));
    }
    let mut block = ((BLOCK_HEADER_BYTES + 2 * words.len()) as u32).to_le_bytes().to_vec();
    let rectangle = [x, y, width as u16, height as u16];
    block.extend(rectangle.iter().chain(words).flat_map(|word| word.to_le_bytes()));
    Ok(block)
}

/// A file with several palettes is shown with its first.
pub(crate) fn read(file: &[u8]) -> Result<RgbaImage, Diagnostic> {
    let bad = |why: &str| Diagnostic::error(format!("this TIM file {why}")).cure("export it again");
    let Some(&[flags, 0, 0, 0, ref rest @ ..]) = file.strip_prefix(&MAGIC) else {
        return Err(bad("does not start as one"));
    };
    let mut rest = rest;
    let mut next_block = || read_block(&mut rest).ok_or_else(|| bad("is cut short, or empty"));
    let palette = if u32::from(flags) & HAS_PALETTE != 0 { next_block()?.1 } else { &[] };
    let (row_bytes, bytes) = next_block()?;
    let bits = *[4, 8, 16, 24].get(usize::from(flags & 7)).ok_or_else(|| bad("mixes depths"))?;
    if bits <= 8 && palette.is_empty() {
        return Err(bad("has no palette"));
    }
    let word = |bytes: &[u8], index: usize| {
        bytes.as_chunks().0.get(index).map_or(0, |&word| u16::from_le_bytes(word))
    };
    let (width, height) = (row_bytes * 8 / bits, bytes.len() / row_bytes);
    if width == 0 {
        return Err(bad("has no pixels"));
    }
    Ok(RgbaImage::from_fn(width as u32, height as u32, |x, y| {
        let (x, row) = (x as usize, &bytes[y as usize * row_bytes..]);
        match bits {
            4 => color(word(palette, usize::from(row[x / 2] >> (x % 2 * 4) & 15))),
            8 => color(word(palette, row[x].into())),
            16 => color(word(row, x)),
            _ => Rgba([row[3 * x], row[3 * x + 1], row[3 * x + 2], 255]),
        }
    }))
}

/// The length of a row in bytes, and all the rows.
fn read_block<'a>(rest: &mut &'a [u8]) -> Option<(usize, &'a [u8])> {
    let header = rest.split_off(..BLOCK_HEADER_BYTES)?;
    // The block's stated length is wrong in many files, and the size says the same.
    let [width, height] =
        [8, 10].map(|at| usize::from(u16::from_le_bytes([header[at], header[at + 1]])));
    rest.split_off(..2 * width * height).filter(|it| !it.is_empty()).map(|it| (2 * width, it))
}

/// The GPU skips a word of 0.
fn color(word: u16) -> Rgba<u8> {
    let [red, green, blue] =
        [0, 5, 10].map(|shift| ((u32::from(word >> shift & 31) * 255 + 15) / 31) as u8);
    Rgba([red, green, blue, if word == 0 { 0 } else { 255 }])
}
