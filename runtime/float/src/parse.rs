//! Reading a float. The standard library's reader needs a table of 10 KiB, which the console lacks
//! room for.

use crate::precise::Precise;

/// A number with up to 64 significant bits: `bits` × 2^`exponent`, or a little more if `is_inexact`.
struct Wide {
    bits: u64,
    exponent: i32,
    is_inexact: bool,
}

impl Wide {
    /// Shifts the bits until they just leave `spare` zeros above them.
    #[inline(never)]
    fn normalize(&mut self, spare: u32) {
        while self.bits >> (63 - spare) > 1 {
            self.is_inexact |= self.bits & 1 != 0;
            self.bits >>= 1;
            self.exponent += 1;
        }
        while self.bits >> (63 - spare) == 0 {
            self.bits <<= 1;
            self.exponent -= 1;
        }
    }

    fn scale_by_ten(&mut self, places: i32) {
        for _ in 0..places.unsigned_abs().min(99) {
            if places > 0 {
                self.normalize(4);
                self.bits *= 10;
            } else {
                self.normalize(0);
                let tenth = self.bits / 10;
                self.is_inexact |= tenth * 10 != self.bits;
                self.bits = tenth;
            }
        }
    }
}

/// Reads digits with an optional point and exponent, and no sign or prefix. `radix` is 10 or 16,
/// and a hexadecimal exponent follows a `p` and counts bits.
#[inline(never)]
pub fn parse(text: &[u8], radix: u32) -> Option<f32> {
    let (marker, places_per_digit) = if radix == 16 { (b'p', 4) } else { (b'e', 1) };
    let mut number = Wide { bits: 0, exponent: 0, is_inexact: false };
    let (mut places, mut has_digits, mut has_point) = (0, false, false);
    for (index, &byte) in text.iter().enumerate() {
        if let Some(digit) = char::from(byte).to_digit(radix) {
            has_digits = true;
            if number.bits >> 60 == 0 {
                number.bits = number.bits * u64::from(radix) + u64::from(digit);
            } else {
                number.is_inexact |= digit != 0;
                places += places_per_digit;
            }
            places -= if has_point { places_per_digit } else { 0 };
        } else if byte == b'.' && !has_point {
            has_point = true;
        } else if byte.to_ascii_lowercase() == marker {
            places += parse_exponent(text.get(index + 1..)?)?;
            break;
        } else {
            return None;
        }
    }
    if number.bits == 0 {
        return has_digits.then_some(0.0);
    }
    if radix == 16 {
        number.exponent = places;
    } else {
        number.scale_by_ten(places);
    }
    number.normalize(32);
    let mantissa = number.bits as u32 | u32::from(number.is_inexact);
    Some(Precise { mantissa, exponent: number.exponent + 31 }.round(0))
}

fn parse_exponent(text: &[u8]) -> Option<i32> {
    let (is_negative, digits) = match text {
        [sign @ (b'-' | b'+'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    };
    digits.first()?;
    let size = digits.iter().try_fold(0, |size, &byte| {
        Some((size * 10 + char::from(byte).to_digit(10)? as i32).min(99_999_999))
    })?;
    Some(if is_negative { -size } else { size })
}
