//! Numbers as text.

use greybox_bytecode::Number;
use greybox_float::decimal::{self, Format, Style};
use greybox_float::{is_finite, is_nan, order};

/// The text of one number.
#[derive(Default)]
pub(crate) struct Numeral {
    text: [u8; 16],
    length: usize,
}

impl Numeral {
    #[inline(never)]
    fn push(&mut self, byte: u8) {
        if let Some(slot) = self.text.get_mut(self.length) {
            *slot = byte;
            self.length += 1;
        }
    }

    #[inline(never)]
    fn push_digits(&mut self, mut number: u32, radix: u32, mut at_least: i32) {
        let start = self.length;
        while (number != 0 || at_least > 0) && radix != 0 {
            let digit = (number % radix) as u8;
            self.push(digit + if digit < 10 { b'0' } else { b'a' - 10 });
            number /= radix;
            at_least -= 1;
        }
        self.text.get_mut(start..self.length).unwrap_or_default().reverse();
    }

    pub(crate) fn unsigned(number: u32, radix: u32, at_least: i32) -> Self {
        let mut numeral = Self::default();
        numeral.push_digits(number, radix, at_least);
        numeral
    }

    /// What `tostring` gives. A float has seven significant digits, and never looks like an integer.
    #[inline(never)]
    pub(crate) fn of(number: Number) -> Self {
        let mut numeral = Self::default();
        if (number.to_words()[1] as i32) < 0 {
            numeral.push(b'-');
        }
        match number {
            Number::Integer(whole) => numeral.push_digits(whole.unsigned_abs(), 10, 1),
            Number::Float(x) if is_finite(x) => {
                let format = Format { style: Style::General, precision: 7, keeps_point: false };
                decimal::write(x, format, &mut |byte| numeral.push(byte));
                if !numeral.bytes().iter().any(|byte| matches!(byte, b'.' | b'e')) {
                    numeral.push(b'.');
                    numeral.push(b'0');
                }
            }
            Number::Float(x) => name_of(x).iter().for_each(|&byte| numeral.push(byte)),
        }
        numeral
    }

    /// A vector's part has at most four decimals, which hides the rounding at the engine's edge.
    #[inline(never)]
    pub(crate) fn of_part(x: f32) -> Self {
        if order(x.abs()) >= order(1000.0) {
            return Self::of(Number::Float(x));
        }
        let mut numeral = Self::default();
        if order(x) < order(-0.00005) {
            numeral.push(b'-');
        }
        let format = Format { style: Style::Plain, precision: 4, keeps_point: false };
        decimal::write(x, format, &mut |byte| numeral.push(byte));
        while let [.., b'0'..=b'9', b'0'] = numeral.bytes() {
            numeral.length -= 1;
        }
        numeral
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.text.get(..self.length).unwrap_or_default()
    }
}

/// The text of a float that is not finite, without its sign.
pub(crate) fn name_of(x: f32) -> &'static [u8] {
    if is_nan(x) { b"nan" } else { b"inf" }
}
