//! Draws the crash report dot by dot, relying on nothing in VRAM and on no interrupt.

use super::font;
use crate::gpu::{self, command};
use crate::{timer, video};

const BACKGROUND: u32 = command::rgb(24, 24, 56);
const HEADING: u32 = command::rgb(255, 200, 64);
const TEXT: u32 = command::rgb(255, 255, 255);
const DETAIL: u32 = command::rgb(160, 160, 192);

/// Keeps clear of a television's overscan.
const MARGIN: i16 = 22;
const CELL_WIDTH: i16 = 6;
const LINE_HEIGHT: i16 = 11;
const COLUMNS: usize = ((video::WIDTH as i16 - 2 * MARGIN) / CELL_WIDTH) as usize;
const ADDRESSES_PER_LINE: usize = 4;

#[optimize(size)]
pub(crate) fn show(message: &[u8], backtrace: &[u32]) {
    gpu::reset();
    video::draw_to(0);
    gpu::send(&[command::draw_mode(0, false)]);
    gpu::send(&command::fill(BACKGROUND, 0, 0, video::WIDTH, video::HEIGHT));
    draw_text(HEADING, 0, 0, b"The program has stopped.");
    let mut row = 2;
    let mut rest = message;
    while !rest.is_empty() {
        let line;
        (line, rest) = split_line(rest);
        draw_text(TEXT, 0, row, line);
        row += 1;
    }
    for (index, &address) in backtrace.iter().take_while(|&&address| address != 0).enumerate() {
        let digits: [u8; 8] = core::array::from_fn(|digit| {
            b"0123456789abcdef"[(address >> (28 - 4 * digit) & 0xF) as usize]
        });
        let (line, place) = (index / ADDRESSES_PER_LINE, index % ADDRESSES_PER_LINE);
        draw_text(DETAIL, place * (digits.len() + 2), row + 1 + line, &digits);
    }
    video::show(0);
    // The harness stops at the crash, and its screenshot should hold a whole frame of this screen.
    timer::spin_lines(2 * gpu::standard().lines());
}

/// The first line, broken at a space where there is one, and the text after it.
fn split_line(text: &[u8]) -> (&[u8], &[u8]) {
    let visible = &text[..text.len().min(COLUMNS + 1)];
    let line_end = visible.iter().position(|&byte| byte == b'\n');
    if line_end.is_none() && text.len() <= COLUMNS {
        return (text, &[]);
    }
    match line_end.or_else(|| visible.iter().rposition(|&byte| byte == b' ')) {
        Some(gap) => (&text[..gap], &text[gap + 1..]),
        None => text.split_at(COLUMNS),
    }
}

fn draw_text(color: u32, column: usize, row: usize, text: &[u8]) {
    let top = MARGIN + row as i16 * LINE_HEIGHT;
    for (column, &character) in (column as i16..).zip(text) {
        let left = MARGIN + column * CELL_WIDTH;
        for (x, y) in font::dots(character) {
            gpu::send(&command::dot(color, left + x, top + y));
        }
    }
}
