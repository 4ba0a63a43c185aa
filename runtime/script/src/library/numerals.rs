//! Numbers as text.

use greybox_bytecode::Value;
use greybox_bytecode::number::{FRACTION_BITS, Wide};

const FRACTION_MASK: u32 = (1 << FRACTION_BITS) - 1;

/// Text that is written backwards, from its last digit.
pub(crate) struct Numeral {
    text: [u8; 16],
    start: usize,
}

impl Numeral {
    fn empty() -> Self {
        Self { text: [0; _], start: 16 }
    }

    fn prepend(&mut self, byte: u8) {
        self.start = self.start.wrapping_sub(1) % self.text.len();
        self.text[self.start] = byte;
    }

    #[inline(never)]
    fn prepend_digits(&mut self, mut number: u32, radix: u32, mut at_least: i32) {
        while (number != 0 || at_least > 0) && radix != 0 {
            let digit = (number % radix) as u8;
            self.prepend(digit + if digit < 10 { b'0' } else { b'a' - 10 });
            number /= radix;
            at_least -= 1;
        }
    }

    pub(crate) fn unsigned(number: u32, radix: u32, at_least: i32) -> Self {
        let mut numeral = Self::empty();
        numeral.prepend_digits(number, radix, at_least);
        numeral
    }

    /// A fraction takes the shortest form that reads back the same. Other types give no text.
    #[inline(never)]
    pub(crate) fn of(value: Value) -> Self {
        let mut numeral = Self::empty();
        let Some(wide) = Wide::of(value) else { return numeral };
        let size = wide.0.unsigned_abs();
        if wide.is_infinite() {
            b"fni".iter().for_each(|&byte| numeral.prepend(byte));
        } else {
            if value.is_fraction() {
                let (digits, places) = shortest_fraction(size as u32 & FRACTION_MASK);
                numeral.prepend_digits(digits, 10, places);
                numeral.prepend(b'.');
            }
            numeral.prepend_digits((size >> FRACTION_BITS) as u32, 10, 1);
        }
        if wide.0 < 0 {
            numeral.prepend(b'-');
        }
        numeral
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.text.get(self.start..).unwrap_or_default()
    }
}

/// The digits after the point, and how many places they fill. Five always do.
pub(crate) fn shortest_fraction(fraction: u32) -> (u32, i32) {
    let (mut scale, mut places) = (10, 1);
    loop {
        let digits = (fraction * scale + (1 << (FRACTION_BITS - 1))) >> FRACTION_BITS;
        if (digits << FRACTION_BITS).abs_diff(fraction * scale) * 2 < scale {
            return (digits, places);
        }
        (scale, places) = (scale * 10, places + 1);
    }
}
