//! A 5x8 font for printable ASCII, packed at compile time from the picture in `font.txt`.

const WIDTH: usize = 5;
const HEIGHT: usize = 8;
const GLYPHS: usize = 96;
const GLYPHS_PER_BAND: usize = 16;

/// A byte for each column, with the top dot in bit 0.
static COLUMNS: [[u8; WIDTH]; GLYPHS] = {
    let picture = include_bytes!("font.txt");
    let mut columns = [[0; WIDTH]; GLYPHS];
    let (mut index, mut dots) = (0, 0);
    while index < picture.len() {
        if matches!(picture[index], b'#' | b'.') {
            let (x, y) = (dots % (GLYPHS_PER_BAND * WIDTH), dots / (GLYPHS_PER_BAND * WIDTH));
            let glyph = y / HEIGHT * GLYPHS_PER_BAND + x / WIDTH;
            columns[glyph][x % WIDTH] |= ((picture[index] == b'#') as u8) << (y % HEIGHT);
            dots += 1;
        }
        index += 1;
    }
    assert!(dots == GLYPHS * WIDTH * HEIGHT);
    columns
};

/// The lit dots of a character. One that the font lacks is an empty box.
pub fn dots(character: u8) -> impl Iterator<Item = (i16, i16)> {
    let glyph = &COLUMNS[usize::from(character.wrapping_sub(b' ')).min(GLYPHS - 1)];
    (0..WIDTH * HEIGHT)
        .map(|dot| (dot / HEIGHT, dot % HEIGHT))
        .filter(|&(x, y)| glyph[x] >> y & 1 != 0)
        .map(|(x, y)| (x as i16, y as i16))
}
