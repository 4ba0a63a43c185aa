//! The memory of one frame's GPU list, and the packets that open and close it.

use greybox_hal::dma;
use greybox_hal::gpu::command;
use greybox_hal::video::{HEIGHT, WIDTH};
use greybox_pack::math::Rgb;
use greybox_pack::scene::{Fade, Settings};

use crate::material::{BLEND_ADD, BLEND_SUBTRACT, NO_TEXTURE_WINDOW, TRANSLUCENT};

const HEAD_WORDS: usize = 6;
/// After the faces come three nodes. Canvases go in after the first, and after the fade.
const AFTER_FACES: usize = 0;
const FADE: usize = 2;
const END: usize = 14;
const TAIL_WORDS: usize = 16;

pub struct Frame<'a> {
    pub table: &'a mut [u32],
    pub packets: &'a mut [u32],
}

/// The address that the GPU's lists know a word by. The CPU finds it there too.
pub fn address(word: *const u32) -> u32 {
    word as u32 & 0x00FF_FFFF
}

/// Nodes that lead from one to the next.
pub struct Chain<'a> {
    pub first: u32,
    /// The tag of the last.
    pub last: &'a mut u32,
}

/// Makes a node lead to `next`.
#[inline(always)]
pub fn link(tag: &mut u32, next: u32) {
    *tag = *tag & 0xFF00_0000 | next & 0x00FF_FFFF;
}

impl Frame<'_> {
    /// Makes the list of an empty picture, which faces can join in slots up to `last_slot`.
    /// Returns the packet memory that is left for them.
    pub fn begin(&mut self, settings: &Settings, buffer_y: u16, last_slot: usize) -> &mut [u32] {
        dma::clear_ordering_table(&mut self.table[..=last_slot]);
        let (head, rest) = self.packets.split_at_mut(HEAD_WORDS);
        let (tail, free) = rest.split_at_mut(TAIL_WORDS);
        let [fill, corner, size] = command::fill(settings.background.0, 0, buffer_y, WIDTH, HEIGHT);
        let mode = command::draw_mode(0, settings.dither.is_on());
        let tag = command::tag(HEAD_WORDS - 1, address(&self.table[last_slot]));
        head.copy_from_slice(&[tag, fill, corner, size, mode, NO_TEXTURE_WINDOW]);

        let words = fade(&settings.fade, buffer_y, &mut tail[FADE + 1..END]);
        tail[AFTER_FACES] = command::tag(1, address(&tail[FADE]));
        tail[AFTER_FACES + 1] = NO_TEXTURE_WINDOW;
        tail[FADE] = command::tag(words, address(&tail[END]));
        tail[END] = command::tag(1, dma::END_OF_LIST);
        tail[END + 1] = command::REQUEST_INTERRUPT;
        self.table[0] = address(tail.as_ptr());
        free
    }

    /// Draws a chain over the faces, and perhaps over the fade.
    #[inline(always)]
    pub fn lay_over(&mut self, chain: Chain, is_above_fade: bool) {
        let before = &mut self.packets[HEAD_WORDS + if is_above_fade { FADE } else { AFTER_FACES }];
        link(chain.last, *before);
        link(before, chain.first);
    }

    pub fn head(&self) -> *const u32 {
        self.packets.as_ptr()
    }
}

/// The GPU cannot mix by any amount, so a fade takes light away and then adds the colour.
/// Returns the words written.
fn fade(fade: &Fade, buffer_y: u16, words: &mut [u32]) -> usize {
    let amount = (fade.amount.to_bits() >> 8) as u32;
    if amount == 0 {
        return 0;
    }
    // A canvas leaves its own clipping and offset behind.
    let (whole_screen, words) = words.split_at_mut(3);
    let [top_left, bottom_right] = command::draw_area(0, buffer_y, WIDTH, HEIGHT);
    whole_screen.copy_from_slice(&[
        top_left,
        bottom_right,
        command::draw_offset(0, buffer_y as i16),
    ]);
    let passes = [(BLEND_SUBTRACT, Rgb::WHITE), (BLEND_ADD, fade.color)];
    let passes = if fade.color == Rgb::BLACK { &passes[..1] } else { &passes };
    for (&(blend, color), words) in passes.iter().zip(words.as_chunks_mut().0) {
        let [rectangle, corner, size] =
            command::rectangle(color.dimmed(amount).0, 0, 0, WIDTH, HEIGHT);
        *words =
            [command::draw_mode(blend as u16, false), rectangle | TRANSLUCENT << 24, corner, size];
    }
    3 + 4 * passes.len()
}
