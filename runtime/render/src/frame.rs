//! The memory of one frame's GPU list, and the packets that open and close it.

use greybox_hal::dma;
use greybox_hal::gpu::command;
use greybox_hal::video::{HEIGHT, WIDTH};
use greybox_pack::math::Rgb;
use greybox_pack::scene::{Fade, Settings};

use crate::material::{BLEND_ADD, BLEND_SUBTRACT, NO_TEXTURE_WINDOW, TRANSLUCENT};

const HEAD_WORDS: usize = 6;
const TAIL_WORDS: usize = 10;

pub struct Frame<'a> {
    pub table: &'a mut [u32],
    pub packets: &'a mut [u32],
}

/// The address that the GPU's lists know a word by. The CPU finds it there too.
pub fn address(word: *const u32) -> u32 {
    word as u32 & 0x00FF_FFFF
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

        let words = 1 + fade(&settings.fade, &mut tail[1..]);
        tail[0] = command::tag(words, dma::END_OF_LIST);
        tail[words] = command::REQUEST_INTERRUPT;
        self.table[0] = address(tail.as_ptr());
        free
    }

    pub fn head(&self) -> *const u32 {
        self.packets.as_ptr()
    }
}

/// The GPU cannot mix by any amount, so a fade takes light away and then adds the colour.
/// Returns the words written.
fn fade(fade: &Fade, words: &mut [u32]) -> usize {
    let amount = (fade.amount.to_bits() >> 8) as u32;
    if amount == 0 {
        return 0;
    }
    let passes = [(BLEND_SUBTRACT, Rgb::WHITE), (BLEND_ADD, fade.color)];
    let passes = if fade.color == Rgb::BLACK { &passes[..1] } else { &passes };
    for (&(blend, color), words) in passes.iter().zip(words.as_chunks_mut().0) {
        let [rectangle, corner, size] =
            command::rectangle(color.dimmed(amount).0, 0, 0, WIDTH, HEIGHT);
        *words =
            [command::draw_mode(blend as u16, false), rectangle | TRANSLUCENT << 24, corner, size];
    }
    4 * passes.len()
}
