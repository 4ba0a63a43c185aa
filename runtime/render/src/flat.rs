//! Rectangles and quads on the screen, in blocks of packets that are kept from frame to frame.
//!
//! A block starts by setting the GPU's clipping and offset, so it can be moved or clipped without
//! being written again.

use greybox_hal::gpu::command::{self, MAX_PACKET_WORDS};
use greybox_pack::math::Rgb;

use crate::Renderer;
use crate::frame::{Chain, FENCE, address, link};

const RECTANGLE: u32 = 0x60 << 24;
const SPRITE: u32 = 0x64 << 24;
const SHADED_QUAD: u32 = 0x38 << 24;
const TEXTURED_QUAD: u32 = 0x2C << 24;
const TRANSLUCENT: u32 = 0x02 << 24;

/// The words of a block: the index of its last node, then its first node.
const LAST_NODE: usize = 0;
const FIRST_NODE: usize = 1;
/// What a block takes before its packets.
pub const HEAD_WORDS: usize = FIRST_NODE + 4;
/// Set in a texture-page word to have shading dithered.
pub const DITHER: u16 = 1 << 9;

/// How a packet is drawn.
#[derive(Clone, Copy)]
pub struct Paint {
    /// The GPU's texture-page word, with the blend mode and [`DITHER`].
    pub page: u16,
    /// Whether it is blended with what is behind it.
    pub is_translucent: bool,
}

/// Pixels across and down, the first in the low half.
#[derive(Clone, Copy)]
pub struct Pixels(pub u32);

/// A texel's column and row in the low half, and the GPU's word for a palette above them.
#[derive(Clone, Copy)]
pub struct Texel(pub u32);

/// Fills a block. It panics if the block is too small.
pub struct BlockWriter<'b> {
    words: &'b mut [u32],
    /// The indices of the open node's tag, and of the next free word.
    node: usize,
    free: usize,
    /// The texture-page word that the GPU has, if that is known.
    page: u16,
}

impl<'b> BlockWriter<'b> {
    /// Starts an empty block in `words`.
    #[inline]
    pub fn new(words: &'b mut [u32]) -> Self {
        Self { words, node: FIRST_NODE, free: HEAD_WORDS, page: u16::MAX }
    }

    /// Ends the block, which can then be [appended](Layer::append) to layers.
    #[inline]
    pub fn finish(mut self) {
        self.put(self.page, [FENCE]);
        self.words[self.node] = command::tag(self.free - self.node - 1, 0);
        self.words[LAST_NODE] = self.node as u32;
    }

    /// Of one colour.
    #[inline(always)]
    pub fn rectangle(&mut self, paint: Paint, color: Rgb, corner: Pixels, size: Pixels) {
        self.put_slice(paint.page, &[paint.opening(RECTANGLE, color), corner.0, size.0]);
    }

    /// Texel for pixel. The texture is multiplied by `color`, in which 128 leaves it as it is.
    #[inline(always)]
    pub fn sprite(&mut self, paint: Paint, color: Rgb, corner: Pixels, texel: Texel, size: Pixels) {
        self.put(paint.page, [paint.opening(SPRITE, color), corner.0, texel.0, size.0]);
    }

    /// The corners go across, then down.
    #[inline(always)]
    pub fn shaded_quad(&mut self, paint: Paint, colors: [Rgb; 4], [a, b, c, d]: [Pixels; 4]) {
        let first = paint.opening(SHADED_QUAD, colors[0]);
        self.put_slice(
            paint.page,
            &[first, a.0, colors[1].0, b.0, colors[2].0, c.0, colors[3].0, d.0],
        );
    }

    /// As [`Self::sprite`], stretched. Only the first texel has a palette.
    #[inline(always)]
    pub fn textured_quad(
        &mut self,
        paint: Paint,
        color: Rgb,
        [a, b, c, d]: [Pixels; 4],
        texels: [Texel; 4],
    ) {
        let (first, paged) =
            (paint.opening(TEXTURED_QUAD, color), texels[1].0 | u32::from(paint.page) << 16);
        self.put_slice(
            paint.page,
            &[first, a.0, texels[0].0, b.0, paged, c.0, texels[2].0, d.0, texels[3].0],
        );
    }

    #[inline(always)]
    fn put<const WORDS: usize>(&mut self, page: u16, packet: [u32; WORDS]) {
        self.room(WORDS, page).iter_mut().zip(packet).for_each(|(place, word)| *place = word);
    }

    #[inline(never)]
    fn put_slice(&mut self, page: u16, packet: &[u32]) {
        self.room(packet.len(), page).copy_from_slice(packet);
    }

    #[inline(always)]
    fn room(&mut self, count: usize, page: u16) -> &mut [u32] {
        let changes_page = page != self.page;
        if self.free - self.node - 1 + count + usize::from(changes_page) > MAX_PACKET_WORDS {
            let next = address(&self.words[self.free]);
            self.words[self.node] = command::tag(self.free - self.node - 1, next);
            (self.node, self.free) = (self.free, self.free + 1);
        }
        if changes_page {
            self.words[self.free] = command::draw_mode(page, page & DITHER != 0);
            (self.page, self.free) = (page, self.free + 1);
        }
        self.free += count;
        &mut self.words[self.free - count..self.free]
    }
}

/// Has `write` fill a block again that may be in a layer. False if the block now ends elsewhere, so
/// that the layer must be made again.
#[inline(always)]
pub fn rewrite(block: &mut [u32], write: impl FnOnce(&mut [u32])) -> bool {
    let last = block[LAST_NODE] as usize;
    let next = block[last] & 0xFF_FFFF;
    write(block);
    let is_in_place = block[LAST_NODE] as usize == last;
    if is_in_place {
        link(&mut block[last], next);
    }
    is_in_place
}

impl Paint {
    #[inline(always)]
    fn opening(self, command: u32, color: Rgb) -> u32 {
        command | if self.is_translucent { TRANSLUCENT } else { 0 } | color.0
    }
}

/// Blocks in one stretch of memory, in the order in which they are drawn.
#[derive(Clone, Copy, Default)]
pub struct Layer {
    /// The indices of the first node and the last.
    ends: Option<(usize, usize)>,
}

impl Layer {
    /// Adds the block at `start` in `words`, moved by `offset` and cut to `clip`: its left, top,
    /// right and bottom in the frame buffer.
    #[inline(always)]
    pub fn append(&mut self, words: &mut [u32], start: usize, offset: [i32; 2], clip: [i32; 4]) {
        let [left, top, right, bottom] = clip;
        let [corner, end] = command::draw_area(
            left as u16,
            top as u16,
            (right - left) as u16,
            (bottom - top) as u16,
        );
        let head = &mut words[start..][..HEAD_WORDS];
        head[FIRST_NODE + 1] = corner;
        head[FIRST_NODE + 2] = end;
        head[FIRST_NODE + 3] = command::draw_offset(offset[0] as i16, offset[1] as i16);
        let (node, last) = (address(&head[FIRST_NODE]), start + head[LAST_NODE] as usize);
        let first = self.ends.map_or(start + FIRST_NODE, |(first, before)| {
            link(&mut words[before], node);
            first
        });
        self.ends = Some((first, last));
    }
}

impl Renderer<'_> {
    /// Draws a layer over the latest frame's views, and perhaps over its fade. The GPU reads `words`
    /// until the second frame after this one begins.
    #[inline(always)]
    pub fn lay_over(&mut self, layer: Layer, words: &mut [u32], is_above_fade: bool) {
        if let Some((first, last)) = layer.ends {
            let chain = Chain { first: address(&words[first]), last: &mut words[last] };
            self.frames[0].lay_over(chain, is_above_fade);
        }
    }
}
