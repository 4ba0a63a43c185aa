//! The packets of one element of a canvas: its rectangles, or its letters.

use greybox_gate::gate;
use greybox_pack::math::Rgb;
use greybox_pack::sections::InPlace;
use greybox_render::flat::{BlockWriter, Paint, Pixels, Texel};

use crate::records::{Glyph, Letter, Lists, Piece, PieceFlags, Point, Text, TextFlags};
use crate::text::letters_revealed;

/// In a texture-page word. The mode 0 averages.
const BLEND_MASK: u16 = 0x60;
const BLEND_ADD: u16 = 0x20;

/// The GPU blends by a half or not at all. So from these opacities up, a solid thing is drawn
/// solid, averaged twice, and averaged once. Below them it is dimmed and added.
const SOLID: u32 = 224;
const THREE_QUARTERS: u32 = 160;
const HALF: u32 = 96;

#[derive(Clone, Copy)]
pub(crate) struct Shade {
    pub tint: Rgb,
    /// From 1 to 256.
    pub opacity: u32,
}

impl Shade {
    #[inline(always)]
    pub(crate) fn bits(self) -> u32 {
        self.tint.0 | self.opacity << 24
    }

    /// The reverse of [`Self::bits`], in which an opacity of 256 has become 0.
    pub(crate) fn from_bits(bits: u32) -> Self {
        Self { tint: Rgb(bits & 0xFF_FFFF), opacity: ((bits >> 24) + 255) % 256 + 1 }
    }
}

pub(crate) struct Painter<'b> {
    pub block: BlockWriter<'b>,
    pub shade: Shade,
}

impl Painter<'_> {
    #[inline(never)]
    pub(crate) fn piece(&mut self, piece: &Piece, color: Rgb) {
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
        let paint = Paint { page, is_translucent: is_translucent || opacity < SOLID };
        let is_doubled = !is_translucent && (THREE_QUARTERS..SOLID).contains(&opacity);

        let (start, end) = (piece.rect.corner, piece.rect.corner + piece.rect.size);
        let corners =
            [start, Point::new(end.x, start.y), Point::new(start.x, end.y), end].map(pixels);
        let color = |corner: usize| multiply(piece.colors[corner], tint);
        let texel = |across: usize, down: usize| {
            Texel(u32::from(piece.uv[across][0]) | u32::from(piece.uv[down][1]) << 8)
        };
        let (size, first) =
            (pixels(piece.rect.size), Texel(texel(0, 0).0 | u32::from(piece.palette) << 16));
        for _ in 0..=u8::from(is_doubled) {
            match (flags.contains(PieceFlags::TEXTURED), flags.contains(PieceFlags::QUAD)) {
                (false, false) => self.block.rectangle(paint, color(0), corners[0], size),
                (false, true) => {
                    self.block.shaded_quad(paint, [color(0), color(1), color(2), color(3)], corners)
                }
                (true, false) => self.block.sprite(paint, halved(tint), corners[0], first, size),
                (true, true) => {
                    let texels = [first, texel(1, 0), texel(0, 1), texel(1, 1)];
                    self.block.textured_quad(paint, halved(tint), corners, texels);
                }
            }
        }
    }

    #[gate(ui, ui_texts)]
    pub(crate) fn text(&mut self, lists: &Lists<InPlace>, text: &Text, color: Rgb) {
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
        let is_translucent = opacity < (SOLID + THREE_QUARTERS) / 2;
        let mut blend = 0;
        if opacity < HALF {
            (blend, tint) = (BLEND_ADD, tint.dimmed(opacity));
        }
        let usual = multiply(color, tint);
        for letter in letters {
            let glyph = &glyphs[usize::from(letter.glyph)];
            let color = match (glyph.colored != 0, is_inked) {
                (true, true) => halved(tint),
                (true, false) => halved(usual),
                (false, true) if letter.ink != 0 => multiply(Letter::color_of(letter.ink), tint),
                _ => usual,
            };
            let Point { x, y } = letter.corner;
            let corner = pixels(Point::new(x.wrapping_add(shift.x), y.wrapping_add(shift.y)));
            let paint = Paint { page: glyph.page | blend, is_translucent };
            self.block.sprite(paint, color, corner, Texel(glyph.texels), pixels(glyph.size));
        }
    }
}

#[inline(always)]
fn pixels(point: Point) -> Pixels {
    Pixels(bytemuck::cast(point))
}

/// The GPU takes 128 for "the texel as it is".
#[inline(always)]
fn halved(color: Rgb) -> Rgb {
    Rgb((color.0 >> 1 & 0x7F_7F7F) + (color.0 & 0x01_0101))
}

#[inline(never)]
pub(crate) fn multiply(color: Rgb, tint: Rgb) -> Rgb {
    if tint == Rgb::WHITE {
        return color;
    }
    let channel =
        |shift: u32| (((color.0 >> shift & 0xFF) * ((tint.0 >> shift & 0xFF) + 1)) >> 8) << shift;
    Rgb(channel(0) | channel(8) | channel(16))
}
