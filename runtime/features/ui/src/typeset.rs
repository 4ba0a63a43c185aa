//! From characters to letters in their places. The baker measures texts with the same code.

use greybox_float::decimal::{self, Style};
use greybox_state::Value;

use crate::markup::{Format, Token, Tokens};
use crate::records::{Font, Glyph, KerningPair, LARGEST, Letter, NONE, Point, Setting};

/// From here on scripts have no spaces, and a line may break before any character.
const FIRST_IDEOGRAPH: u32 = 0x3040;
const LAST_IDEOGRAPH: u32 = 0x9FFF;

/// The room that a text has taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Measure {
    /// Of its widest line, in pixels.
    pub width: i32,
    /// Of all its lines, in pixels.
    pub height: i32,
    /// How many glyphs it draws. Spaces do not count.
    pub letters: usize,
    /// Letters were left out for lack of room.
    pub is_cut: bool,
    /// A word was wider than a line.
    pub splits_word: bool,
}

/// A place where the line can break.
#[derive(Clone, Copy)]
struct Gap {
    /// The first letter after it, and the pen there.
    letter: usize,
    pen: i32,
    /// The width of the line before it.
    width: i32,
}

/// Breaks one text into lines, and places its letters.
pub struct Typesetter<'a> {
    font: &'a Font,
    glyphs: &'a [Glyph],
    kerning: &'a [KerningPair],
    /// The glyph before the pen. It is kept only for a font with kerning.
    previous: u16,
    setting: &'a Setting,
    letters: &'a mut [Letter],
    measure: Measure,
    line_start: usize,
    pen: i32,
    /// The pen after the line's last letter.
    width: i32,
    gap: Option<Gap>,
    ink: u16,
}

impl<'a> Typesetter<'a> {
    /// `glyphs` and `kerning` are the font's own.
    pub fn new(
        font: &'a Font,
        glyphs: &'a [Glyph],
        kerning: &'a [KerningPair],
        setting: &'a Setting,
        letters: &'a mut [Letter],
    ) -> Self {
        let measure = Measure::default();
        Self {
            font,
            glyphs,
            kerning,
            previous: NONE,
            setting,
            letters,
            measure,
            line_start: 0,
            pen: 0,
            width: 0,
            gap: None,
            ink: 0,
        }
    }

    /// Sets a text with tags. `value` gives what a placeholder stands for.
    pub fn markup<'v>(&mut self, text: &[u8], value: &mut dyn FnMut(&[u8]) -> Value<'v>) {
        for token in Tokens(text) {
            match token {
                Token::Plain(text) | Token::Stray(text) => self.plain(text),
                Token::Symbol(symbol) => self.plain(symbol.encode_utf8(&mut [0; 4]).as_bytes()),
                Token::Color(color) => self.ink = color.map_or(0, Letter::ink_of),
                Token::Value(key, format) => self.value(value(key), format),
            }
        }
    }

    /// Sets UTF-8 as typed. Damaged bytes show as missing glyphs.
    #[inline(never)]
    pub(crate) fn plain(&mut self, mut text: &[u8]) {
        while let Some(&byte) = text.split_off_first() {
            match byte {
                b' '..0x7F => self.put(byte.into(), self.font.ascii[usize::from(byte)].into()),
                _ => self.unusual(byte, &mut text),
            }
        }
    }

    #[inline(never)]
    fn unusual(&mut self, first: u8, rest: &mut &[u8]) {
        let character = match first {
            b'\n' => {
                self.previous = NONE;
                return self.break_line(self.gap_here());
            }
            b'\t' => b' '.into(),
            ..0x80 => return,
            _ => decode(first, rest),
        };
        if (FIRST_IDEOGRAPH..=LAST_IDEOGRAPH).contains(&character) {
            self.allow_break();
        }
        let glyph = self.glyphs.binary_search_by_key(&character, |it| it.character);
        self.put(character, glyph.unwrap_or(0));
    }

    #[inline(always)]
    fn put(&mut self, character: u32, index: usize) {
        if !self.kerning.is_empty() {
            self.kern(index as u16);
        }
        let glyph = &self.glyphs[index];
        let advance = i32::from(glyph.advance);
        if character == u32::from(b' ') {
            self.pen += advance + i32::from(self.setting.letter_spacing);
            return self.allow_break();
        }
        if self.pen + advance > self.setting.wrap_width {
            self.wrap(advance);
        }
        if glyph.size.x > 0 {
            let is_within =
                self.pen < i32::from(LARGEST.x) && self.measure.height < i32::from(LARGEST.y);
            match self.letters.get_mut(self.measure.letters).filter(|_| is_within) {
                Some(letter) => {
                    let corner = Point::new(self.pen as i16 + glyph.offset.x, glyph.offset.y);
                    *letter = Letter { corner, glyph: index as u16, ink: self.ink };
                    self.measure.letters += 1;
                }
                None => return self.measure.is_cut = true,
            }
        }
        self.width = self.pen + advance;
        self.pen = self.width + i32::from(self.setting.letter_spacing);
        if character == u32::from(b'-')
            && self.gap.is_none_or(|it| it.letter + 1 < self.measure.letters)
        {
            self.allow_break();
        }
    }

    #[cold]
    #[inline(never)]
    fn kern(&mut self, glyph: u16) {
        let glyphs = [core::mem::replace(&mut self.previous, glyph), glyph];
        let Ok(index) = self.kerning.binary_search_by_key(&glyphs, |it| it.glyphs) else { return };
        let amount = self.kerning[index].amount;
        // If the line breaks here, the glyph starts the next one with no neighbour.
        if let Some(gap) = self.gap.as_mut().filter(|gap| gap.pen == self.pen) {
            gap.pen += amount;
        }
        self.pen += amount;
    }

    fn gap_here(&self) -> Gap {
        Gap { letter: self.measure.letters, pen: self.pen, width: self.width }
    }

    fn allow_break(&mut self) {
        if self.measure.letters > self.line_start {
            self.gap = Some(self.gap_here());
        }
    }

    /// Makes room for a glyph that would pass the end of the line.
    #[cold]
    #[inline(never)]
    fn wrap(&mut self, advance: i32) {
        if let Some(gap) = self.gap {
            self.break_line(gap);
        }
        if self.pen + advance > self.setting.wrap_width && self.measure.letters > self.line_start {
            self.measure.splits_word = true;
            self.break_line(self.gap_here());
        }
    }

    /// Puts the line up to `gap` in its place, and starts the next with what follows.
    #[inline(never)]
    fn break_line(&mut self, gap: Gap) {
        let Setting { area, align, line_spacing, .. } = *self.setting;
        let indent = (i32::from(area.size.x) - gap.width) * i32::from(align[0]) / 2;
        let line = &mut self.letters[self.line_start..self.measure.letters];
        let (line, carried) = line.split_at_mut(gap.letter - self.line_start);
        shift(line, i32::from(area.corner.x) + indent, self.measure.height);
        shift(carried, -gap.pen, 0);
        self.measure.width = self.measure.width.max(gap.width);
        self.measure.height += (self.font.line_height + i32::from(line_spacing)).max(1);
        (self.pen, self.width) = (self.pen - gap.pen, (self.width - gap.pen).max(0));
        (self.line_start, self.gap) = (gap.letter, None);
    }

    #[inline(never)]
    fn value(&mut self, value: Value, format: Format) {
        let (is_negative, whole, fraction) = match value {
            Value::Text(text) => return self.plain(text),
            Value::Bool(on) => return self.plain(if on { b"true" } else { b"false" }),
            Value::Integer(whole) => (whole < 0, whole.unsigned_abs(), 0),
            Value::Float(x) => match greybox_float::to_wide_fixed(x.abs()) {
                Some(bits) => (x.is_sign_negative(), (bits >> 32) as u32, bits as u32),
                None => return self.large_float(x),
            },
            Value::Nil if format != Format::default() => (false, 0, 0),
            _ => return,
        };
        let mut decimals = format.decimals.unwrap_or(if fraction == 0 { 0 } else { 2 });
        let unit = 10_u32.pow(decimals.into());
        let fraction = ((u64::from(fraction) * u64::from(unit) + (1 << 31)) >> 32) as u32;
        let (whole, mut fraction) =
            if fraction == unit { (whole + 1, 0) } else { (whole, fraction) };
        while format.decimals.is_none() && decimals > 0 && fraction.is_multiple_of(10) {
            (fraction, decimals) = (fraction / 10, decimals - 1);
        }
        if is_negative && (whole, fraction) != (0, 0) {
            self.plain(b"-");
        }
        self.digits(whole, format.digits.max(1));
        if decimals > 0 {
            self.plain(b".");
            self.digits(fraction, decimals);
        }
    }

    /// One that no integer holds is written in full, since every font has the digits.
    #[cold]
    #[inline(never)]
    fn large_float(&mut self, x: f32) {
        if x.is_sign_negative() && !greybox_float::is_nan(x) {
            self.plain(b"-");
        }
        if !greybox_float::is_finite(x) {
            return self.plain(if greybox_float::is_nan(x) { b"nan" } else { b"inf" });
        }
        let whole = decimal::Format { style: Style::Plain, precision: 0, keeps_point: false };
        decimal::write(x, whole, &mut |digit| self.plain(&[digit]));
    }

    fn digits(&mut self, mut number: u32, fewest: u8) {
        let mut digits = [b'0'; 10];
        let mut first = digits.len();
        while number > 0 {
            first -= 1;
            digits[first] += (number % 10) as u8;
            number /= 10;
        }
        self.plain(&digits[first.min(digits.len() - usize::from(fewest))..]);
    }

    /// Ends the last line, and aligns the whole text in its area.
    pub fn finish(mut self) -> Measure {
        self.break_line(self.gap_here());
        let Setting { area, align, line_spacing, .. } = *self.setting;
        self.measure.height -= i32::from(line_spacing);
        let spare = i32::from(area.size.y) - self.measure.height.min(LARGEST.y.into());
        let down = i32::from(area.corner.y) + spare * i32::from(align[1]) / 2;
        if down != 0 {
            shift(&mut self.letters[..self.measure.letters], 0, down);
        }
        self.measure
    }
}

#[inline(never)]
fn shift(letters: &mut [Letter], right: i32, down: i32) {
    for Letter { corner, .. } in letters {
        *corner =
            Point::new(corner.x.wrapping_add(right as i16), corner.y.wrapping_add(down as i16));
    }
}

/// Takes the rest of a character of several bytes. 0 if it is damaged.
fn decode(first: u8, rest: &mut &[u8]) -> u32 {
    let more = match first {
        0xC2..0xE0 => 1,
        0xE0..0xF0 => 2,
        0xF0..0xF5 => 3,
        _ => return 0,
    };
    let mut character = u32::from(first & (0x3F >> more));
    for _ in 0..more {
        let &[byte @ 0x80..0xC0, ref after @ ..] = *rest else { return 0 };
        (character, *rest) = (character << 6 | u32::from(byte & 0x3F), after);
    }
    character
}
