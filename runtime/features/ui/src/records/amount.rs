//! The numbers that bars and sliders hold.

use bytemuck::{Pod, Zeroable};
use greybox_pack::Fixed;
use greybox_script::Number;

/// A count of millionths. It holds any of Lua's integers, and steps of 0.1 add up exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C, packed(4))]
pub struct Amount(pub i64);

const MILLION: i64 = 1_000_000;

impl Amount {
    /// A toggle that is off.
    pub const ZERO: Self = Self(0);
    /// A toggle that is on.
    pub const ONE: Self = Self(MILLION);
    /// A million million. The gap between any two amounts fits.
    pub(crate) const MOST: Self = Self(MILLION * MILLION * MILLION);

    pub(crate) fn from_integer(whole: i32) -> Self {
        Self(i64::from(whole) * MILLION)
    }

    /// The nearest, or `None` if that is beyond [`Self::MOST`] either way.
    #[inline(never)]
    pub(crate) fn from_float(x: f32) -> Option<Self> {
        let (mantissa, field) = (x.to_bits() & 0x7F_FFFF | 1 << 23, x.to_bits() >> 23 & 0xFF);
        // The mantissa has 23 fractional bits, and the field is 127 more than the exponent.
        let (size, exponent) = (i64::from(mantissa) * MILLION, field as i32 - 150);
        let size = match exponent {
            18.. => return None,
            0.. => size << exponent,
            _ => ((size >> (-1 - exponent).min(63)) + 1) >> 1,
        };
        (Self(size) <= Self::MOST).then_some(Self(if x.is_sign_negative() { -size } else { size }))
    }

    /// A whole number is an integer, so that it prints and indexes as one. Any other is the
    /// nearest float.
    #[inline(never)]
    pub(crate) fn number(self) -> Number {
        let (size, million) = (self.0.unsigned_abs(), MILLION as u64);
        if size.is_multiple_of(million)
            && let Ok(whole) = i32::try_from(self.0 / MILLION)
        {
            return Number::Integer(whole);
        }
        let shift = size.leading_zeros();
        let quotient = (size << shift) / million;
        // Thirty bits, the last of which says that more were dropped, round as all of them would.
        let dropped = 34 - quotient.leading_zeros();
        let kept = quotient >> dropped;
        let kept = kept as i32 | i32::from((kept << dropped) * million != size << shift);
        let kept = greybox_float::from_integer(if self < Self::ZERO { -kept } else { kept });
        Number::Float(greybox_float::scale(kept, dropped as i32 - shift as i32))
    }

    /// `share` of the way to `end`, which is from 0 to 1.
    pub(crate) fn towards(self, end: Self, share: Fixed) -> Self {
        let (way, share) = (end.0 - self.0, i64::from(share.to_bits()));
        Self(self.0 + (way >> 16) * share + (((way & 0xFFFF) * share) >> 16))
    }

    /// As the three words that hold any property's value.
    pub(crate) fn packed(self) -> [Fixed; 3] {
        [self.0 as i32, (self.0 >> 32) as i32, 0].map(Fixed::from_bits)
    }

    /// The reverse of [`Self::packed`].
    pub(crate) fn unpacked([low, high, _]: [Fixed; 3]) -> Self {
        Self(i64::from(high.to_bits()) << 32 | i64::from(low.to_bits() as u32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_and_numbers_convert_to_the_nearest() {
        let mut seed = 1_u64;
        for _ in 0..100_000 {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let millionths = seed as i64 >> (12 + (seed >> 20) % 50);
            let exact = millionths as f64 / 1e6;
            let x = match Amount(millionths).number() {
                Number::Integer(whole) => {
                    assert_eq!(f64::from(whole), exact);
                    continue;
                }
                Number::Float(x) => x,
            };
            assert_eq!(x, exact as f32, "{millionths}");
            assert_eq!(Amount::from_float(x), Some(Amount((f64::from(x) * 1e6).round() as i64)));
        }
        for x in [1.1e12, -1e30, f32::INFINITY, f32::NAN] {
            assert_eq!(Amount::from_float(x), None);
        }
        assert_eq!(Amount::from_float(1e-30), Some(Amount::ZERO));
    }
}
