//! The packets of one element of a canvas: its rectangles, or its letters.

use greybox_hal::gpu::command::{self, MAX_PACKET_WORDS};
use greybox_pack::math::Rgb;
use greybox_pack::scene::InPlace;
use greybox_pack::ui::{Glyph, Letter, Lists, Piece, PieceFlags, Point, Text, TextFlags};
use greybox_sim::ui::letters_revealed;

use crate::frame::{FENCE, address};

const RECTANGLE: u32 = 0x60 << 24;
const SPRITE: u32 = 0x64 << 24;
const SHADED_QUAD: u32 = 0x38 << 24;
const TEXTURED_QUAD: u32 = 0x2C << 24;
const TRANSLUCENT: u32 = 0x02 << 24;
/// In a texture-page word. The mode 0 averages.
const BLEND_MASK: u16 = 0x60;
const BLEND_ADD: u16 = 0x20;

/// The GPU blends by a half or not at all. So from these opacities up, a solid thing is drawn
/// solid, averaged twice, and averaged once. Below them it is dimmed and added.
const SOLID: u32 = 224;
const THREE_QUARTERS: u32 = 160;
const HALF: u32 = 96;

#[derive(Clone, Copy)]
pub struct Shade {
    pub tint: Rgb,
    /// From 1 to 256.
    pub opacity: u32,
}

impl Shade {
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.tint.0 | self.opacity << 24
    }
}

pub struct Brush<'b> {
    words: &'b mut [u32],
    /// The indices of the open node's tag, and of the next free word.
    node: usize,
    free: usize,
    /// The texture-page word that the GPU has, if that is known.
    page: u16,
    shade: Shade,
}

impl<'b> Brush<'b> {
    pub fn new(words: &'b mut [u32], node: usize, free: usize, shade: Shade) -> Self {
        Self { words, node, free, page: u16::MAX, shade }
    }

    /// Returns the index of the last node, which leads nowhere yet.
    pub fn finish(mut self) -> usize {
        self.room(1, self.page)[0] = FENCE;
        self.words[self.node] = command::tag(self.free - self.node - 1, 0);
        self.node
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
            self.words[self.free] = command::draw_mode(page, page & Piece::DITHER != 0);
            (self.page, self.free) = (page, self.free + 1);
        }
        self.free += count;
        &mut self.words[self.free - count..self.free]
    }

    #[inline(never)]
    pub fn piece(&mut self, piece: &Piece, color: Rgb) {
        let (flags, opacity) = (piece.flags, self.shade.opacity);
        let is_translucent = flags.contains(PieceFlags::TRANSLUCENT);
        let (mut page, mut tint) = (piece.page, self.shade.tint);
        if flags.contains(PieceFlags::COLORED) {
            tint = multiply(tint, color);
        }
        if page & BLEND_MASK != 0 {
            tint = tint.dimmed(opacity);
        } else if opacity < HALF {
            (page, tint) = (page | BLEND_ADD, tint.dimmed(opacity >> u32::from(is_translucent)));
        }
        let blend = if is_translucent || opacity < SOLID { TRANSLUCENT } else { 0 };
        let is_doubled = !is_translucent && (THREE_QUARTERS..SOLID).contains(&opacity);

        let (start, end) = (piece.rect.corner, piece.rect.corner + piece.rect.size);
        let corners =
            [start, Point::new(end.x, start.y), Point::new(start.x, end.y), end].map(word);
        let color = |corner: usize| multiply(piece.colors[corner], tint);
        let texel = |across: usize, down: usize| {
            u32::from(piece.uv[across][0]) | u32::from(piece.uv[down][1]) << 8
        };
        let (size, texels) = (word(piece.rect.size), texel(0, 0) | u32::from(piece.palette) << 16);
        let [a, b, c, d] = corners;
        let packet: &[u32] =
            match (flags.contains(PieceFlags::TEXTURED), flags.contains(PieceFlags::QUAD)) {
                (false, false) => &[RECTANGLE | blend | color(0).0, a, size],
                (false, true) => &[
                    SHADED_QUAD | blend | color(0).0,
                    a,
                    color(1).0,
                    b,
                    color(2).0,
                    c,
                    color(3).0,
                    d,
                ],
                (true, false) => &[SPRITE | blend | halved(tint), a, texels, size],
                (true, true) => {
                    let (first, second) =
                        (TEXTURED_QUAD | blend | halved(tint), texel(1, 0) | u32::from(page) << 16);
                    &[first, a, texels, b, second, c, texel(0, 1), d, texel(1, 1)]
                }
            };
        for _ in 0..=u8::from(is_doubled) {
            self.room(packet.len(), page).copy_from_slice(packet);
        }
    }

    #[inline(always)]
    pub fn text(&mut self, lists: &Lists<InPlace>, text: &Text, color: Rgb) {
        let font = &lists.fonts[usize::from(text.font)];
        let letters = &lists.letters[text.letters.range()][..letters_revealed(text)];
        let (glyphs, outlines) =
            (&lists.glyphs[font.glyphs.range()], &lists.glyphs[font.outlines.range()]);
        let is_outlined = text.flags.contains(TextFlags::OUTLINE);
        let (behind, grown) =
            if is_outlined { (outlines, Point::new(-1, -1)) } else { (glyphs, Point::ZERO) };
        if text.flags.contains(TextFlags::SHADOW) {
            self.letters(letters, behind, grown + text.shadow_offset, text.shadow_color, false);
        }
        if is_outlined {
            self.letters(letters, behind, grown, text.outline_color, false);
        }
        self.letters(letters, glyphs, Point::ZERO, color, true);
    }

    /// Letters skip the step of three quarters, which would double their memory.
    #[inline(never)]
    fn letters(
        &mut self,
        letters: &[Letter],
        glyphs: &[Glyph],
        shift: Point,
        color: Rgb,
        is_inked: bool,
    ) {
        let Shade { mut tint, opacity } = self.shade;
        let command =
            if opacity < (SOLID + THREE_QUARTERS) / 2 { SPRITE | TRANSLUCENT } else { SPRITE };
        let mut blend = 0;
        if opacity < HALF {
            (blend, tint) = (BLEND_ADD, tint.dimmed(opacity));
        }
        let usual = multiply(color, tint).0;
        for letter in letters {
            let glyph = &glyphs[usize::from(letter.glyph)];
            let color = match (glyph.colored != 0, is_inked) {
                (true, true) => halved(tint),
                (true, false) => halved(Rgb(usual)),
                (false, true) if letter.ink != 0 => multiply(Letter::color_of(letter.ink), tint).0,
                _ => usual,
            };
            let Point { x, y } = letter.corner;
            let corner = command::xy(x.wrapping_add(shift.x), y.wrapping_add(shift.y));
            let packet = self.room(4, glyph.page | blend);
            [packet[0], packet[1], packet[2], packet[3]] =
                [command | color, corner, glyph.texels, word(glyph.size)];
        }
    }
}

#[inline(always)]
fn word(point: Point) -> u32 {
    bytemuck::cast(point)
}

/// The GPU takes 128 for "the texel as it is".
#[inline(always)]
fn halved(color: Rgb) -> u32 {
    (color.0 >> 1 & 0x7F_7F7F) + (color.0 & 0x01_0101)
}

#[inline(never)]
pub fn multiply(color: Rgb, tint: Rgb) -> Rgb {
    if tint == Rgb::WHITE {
        return color;
    }
    let channel =
        |shift: u32| (((color.0 >> shift & 0xFF) * ((tint.0 >> shift & 0xFF) + 1)) >> 8) << shift;
    Rgb(channel(0) | channel(8) | channel(16))
}
