//! The memory of one frame's GPU list, and the packets that open and close it.

use core::ops::Range;

use greybox_hal::dma;
use greybox_hal::gpu::command;
use greybox_hal::video::{HEIGHT, WIDTH};
use greybox_pack::math::Rgb;

use crate::material::{BLEND_ADD, BLEND_SUBTRACT, NO_TEXTURE_WINDOW, TRANSLUCENT};
use crate::records::settings::{Fade, Settings};
use crate::screen::{CENTER, Viewport};

const HEAD_WORDS: usize = 6;
/// After the faces come three nodes. Canvases go in after the first, and after the fade.
const AFTER_FACES: usize = 0;
const FADE: usize = 2;
const END: usize = 15;
const TAIL_WORDS: usize = 17;

/// Ends the node before one that sets the clipping or the offset. Those commands bypass the GPU's
/// queue, and could overtake what is still to be drawn. This one waits its turn there, and the DMA
/// fetches no node until the queue is empty.
pub(crate) const FENCE: u32 = NO_TEXTURE_WINDOW;

pub(crate) struct Frame<'a> {
    table: &'a mut [u32],
    packets: &'a mut [u32],
    buffer_y: u16,
    used_slots: usize,
    used_words: usize,
    /// The slot that ends the latest view.
    last_end: Option<usize>,
}

/// The address that the GPU's lists know a word by. The CPU finds it there too.
pub(crate) fn address(word: *const u32) -> u32 {
    word as u32 & 0x00FF_FFFF
}

/// Nodes that lead from one to the next.
pub(crate) struct Chain<'a> {
    pub first: u32,
    /// The tag of the last.
    pub last: &'a mut u32,
}

/// Makes a node lead to `next`.
#[inline(always)]
pub(crate) fn link(tag: &mut u32, next: u32) {
    *tag = *tag & 0xFF00_0000 | next & 0x00FF_FFFF;
}

/// One view's part of the list. Addresses are 24-bit.
pub(crate) struct ViewList {
    /// Its ordering table. The slot after the last is drawn before all the others.
    pub table: u32,
    pub last_slot: u32,
    pub packets: Range<u32>,
}

impl<'a> Frame<'a> {
    pub(crate) fn new(table: &'a mut [u32], packets: &'a mut [u32]) -> Self {
        Self { table, packets, buffer_y: 0, used_slots: 0, used_words: 0, last_end: None }
    }

    /// Makes the list of an empty picture.
    pub(crate) fn begin(&mut self, settings: &Settings, buffer_y: u16) {
        self.buffer_y = buffer_y;
        self.used_slots = 0;
        self.used_words = HEAD_WORDS + TAIL_WORDS;
        self.last_end = None;
        let (head, tail) = self.packets.split_at_mut(HEAD_WORDS);
        let [fill, corner, size] = command::fill(settings.background.0, 0, buffer_y, WIDTH, HEIGHT);
        let mode = command::draw_mode(0, settings.dither.is_on());
        let tag = command::tag(HEAD_WORDS - 1, address(tail.as_ptr()));
        head.copy_from_slice(&[tag, fill, corner, size, mode, NO_TEXTURE_WINDOW]);

        let words = fade(&settings.fade, buffer_y, &mut tail[FADE + 1..END]);
        tail[AFTER_FACES] = command::tag(1, address(&tail[FADE]));
        tail[AFTER_FACES + 1] = FENCE;
        tail[FADE] = command::tag(words, address(&tail[END]));
        tail[END] = command::tag(1, dma::END_OF_LIST);
        tail[END + 1] = command::REQUEST_INTERRUPT;
    }

    /// Adds an empty view over those before it, with slots up to `last_slot` if the table has that
    /// many left. `None` if earlier views have used up the memory.
    pub(crate) fn open_view(&mut self, viewport: Viewport, last_slot: usize) -> Option<ViewList> {
        // One slot ends the view, and one is drawn first.
        let slots = &mut self.table[self.used_slots..];
        let last_slot = last_slot.min(slots.len().checked_sub(3)?);
        let slots = &mut slots[..last_slot + 3];
        let after_faces = address(&self.packets[HEAD_WORDS + AFTER_FACES]);
        let (node, free) = self.packets[self.used_words..].split_first_chunk_mut()?;
        dma::clear_ordering_table(slots);
        slots[0] = after_faces;

        let Viewport { left, top, width, height } = viewport;
        let [corner, end] = command::draw_area(left, top + self.buffer_y, width, height);
        let [x, y] = [left + width / 2, top + self.buffer_y + height / 2].map(i32::from);
        let offset = command::draw_offset((x - CENTER[0]) as i16, (y - CENTER[1]) as i16);
        let node: &mut [u32; 6] = node;
        let (fence_tag, tag) =
            (command::tag(1, address(&node[2])), command::tag(3, address(&slots[last_slot + 2])));
        *node = [fence_tag, FENCE, tag, corner, end, offset];

        let (first, free) = (address(node.as_ptr()), free.as_mut_ptr_range());
        let list = ViewList {
            table: address(&slots[1]),
            last_slot: last_slot as u32,
            packets: address(free.start)..address(free.end),
        };
        match self.last_end.replace(self.used_slots) {
            Some(slot) => link(&mut self.table[slot], first),
            None => link(&mut self.packets[0], first),
        }
        self.used_slots += last_slot + 3;
        Some(list)
    }

    /// The open view has written packets up to this address.
    pub(crate) fn close_view(&mut self, packets_end: u32) {
        self.used_words = (packets_end - address(self.packets.as_ptr())) as usize / 4;
    }

    /// Draws a chain over the faces, and perhaps over the fade.
    #[inline(always)]
    pub(crate) fn lay_over(&mut self, chain: Chain, is_above_fade: bool) {
        let before = &mut self.packets[HEAD_WORDS + if is_above_fade { FADE } else { AFTER_FACES }];
        link(chain.last, *before);
        link(before, chain.first);
    }

    pub(crate) fn head(&self) -> *const u32 {
        self.packets.as_ptr()
    }
}

/// The GPU cannot mix by any amount, so a fade takes light away and then adds the colour.
/// Returns the words written.
fn fade(fade: &Fade, buffer_y: u16, words: &mut [u32]) -> usize {
    let amount = (fade.amount.to_bits() >> 22) as u32;
    if amount == 0 {
        return 0;
    }
    // A view or a canvas leaves its own clipping and offset behind.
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
    words[4 * passes.len()] = FENCE;
    3 + 4 * passes.len() + 1
}
