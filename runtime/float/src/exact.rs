//! Functions whose results are exact, or correctly rounded.

use crate::precise::Precise;
use crate::{INFINITY, NAN, ONE, SIGN, invalid, is_finite, is_nan, is_zero, magnitude, sign};

/// An integer that is ordered as the float is. Both zeros give 0. It means nothing for a NaN.
#[inline(always)]
pub fn order(x: f32) -> i32 {
    if x.is_sign_negative() { -(magnitude(x) as i32) } else { magnitude(x) as i32 }
}

/// The greatest whole number that is not above `x`.
#[inline(never)]
pub fn floor(x: f32) -> f32 {
    if magnitude(x) < ONE {
        return if order(x) < 0 { -1.0 } else { f32::from_bits(sign(x)) };
    }
    let fraction = 0x007f_ffff_u32.checked_shr((magnitude(x) - ONE) >> 23).unwrap_or(0);
    f32::from_bits((x.to_bits() + if x.is_sign_negative() { fraction } else { 0 }) & !fraction)
}

/// What is left of `a` after whole multiples of `b`, with the sign of `a`.
#[inline(never)]
pub fn remainder(a: f32, b: f32) -> f32 {
    if !is_finite(a) || is_zero(b) || is_nan(b) {
        return if is_nan(a) { a } else { invalid(b) };
    }
    if magnitude(a) < magnitude(b) {
        return a;
    }
    let (above, below) = (Precise::of(a), Precise::of(b));
    let (mut rest, mut bits_left) = (above.mantissa >> 8, above.exponent - below.exponent);
    loop {
        let bits = bits_left.min(8);
        rest = (rest << bits).checked_rem(below.mantissa >> 8).unwrap_or(0);
        bits_left -= bits;
        match (rest, bits_left) {
            (0, _) => return f32::from_bits(sign(a)),
            (_, 0) => return Precise::from_fixed(rest, 23 - below.exponent).round(sign(a)),
            _ => {}
        }
    }
}

/// `x` × 2^`exponent`.
#[inline(never)]
pub fn scale(x: f32, exponent: i32) -> f32 {
    if is_zero(x) || !is_finite(x) {
        return x;
    }
    let precise = Precise::of(x);
    Precise { exponent: precise.exponent + exponent.clamp(-999, 999), ..precise }.round(sign(x))
}

/// A number from 0.5 up to 1 with the sign of `x`, and the exponent that [`scale`]s it to `x`.
pub fn split(x: f32) -> (f32, i32) {
    let exponent = if is_zero(x) || !is_finite(x) { 0 } else { Precise::of(x).exponent + 1 };
    (scale(x, -exponent), exponent)
}

/// The square root.
#[inline(never)]
#[cfg_attr(target_arch = "mips", unsafe(link_section = ".text.lua.7e"))]
pub fn square_root(x: f32) -> f32 {
    if x.to_bits().wrapping_sub(1) >= INFINITY - 1 {
        return if order(x) < 0 && !is_nan(x) { NAN } else { x };
    }
    let square = Precise::of(x);
    let root = square.square_root();
    // The estimate is good enough to round unless it is near a tie. Its square then decides, and
    // the two are so close that the low words tell which is greater.
    if (root.mantissa & 0xff).abs_diff(0x80) > 0x20 {
        return root.round_normal(0);
    }
    let tie = root.mantissa >> 7 | 1;
    let scaled = square.mantissa << (17 + square.exponent - 2 * root.exponent);
    let is_above = (scaled.wrapping_sub(tie.wrapping_mul(tie))) & SIGN == 0;
    Precise { mantissa: (tie << 7) + u32::from(is_above) * 2 - 1, ..root }.round_normal(0)
}
