//! The operations of arithmetic, correctly rounded. An invalid one gives [`NAN`].

use greybox_console::Fixed;

use crate::precise::{Precise, high_product};
use crate::{INFINITY, NAN, SIGN, is_finite, is_nan, is_zero, magnitude, sign};

/// `a` + `b`.
#[inline(never)]
pub fn add(a: f32, b: f32) -> f32 {
    let (large, small) = if magnitude(a) < magnitude(b) { (b, a) } else { (a, b) };
    let is_difference = sign(a) != sign(b);
    if is_nan(large) || (!is_finite(small) && is_difference) {
        return first_nan(a, b);
    }
    if is_zero(large) {
        return f32::from_bits(sign(a) & sign(b));
    }
    if is_zero(small) || !is_finite(large) {
        return large;
    }
    let (above, below) = (Precise::of(large), Precise::of(small));
    let shift = (above.exponent - below.exponent + 1).min(31);
    let kept = below.mantissa >> shift;
    let addend = kept | u32::from(kept << shift != below.mantissa);
    let half = above.mantissa / 2;
    match if is_difference { half - addend } else { half + addend } {
        0 => 0.0,
        sum => Precise::from_fixed(sum, 30 - above.exponent).round(sign(large)),
    }
}

/// `a` × `b`.
#[inline(never)]
pub fn multiply(a: f32, b: f32) -> f32 {
    let (has_zero, has_infinity) = (is_zero(a) || is_zero(b), !is_finite(a) || !is_finite(b));
    if has_zero || has_infinity {
        return extreme(a, b, has_zero, has_infinity);
    }
    let (left, right) = (Precise::of(a), Precise::of(b));
    let product = u64::from(left.mantissa) * u64::from(right.mantissa);
    let high = (product >> 32) as u32 | u32::from(product as u32 != 0);
    Precise::from_fixed(high, 30 - left.exponent - right.exponent).round(sign(a) ^ sign(b))
}

/// `x` times one of the engine's numbers, which must be from −1 to 1.
#[inline(never)]
#[cfg_attr(target_arch = "mips", unsafe(link_section = ".text.lua.7c"))]
pub fn multiply_fixed(x: f32, factor: Fixed) -> f32 {
    let (bits, field) = (factor.to_bits(), magnitude(x) >> 23);
    // What is too small for a normal product is far too small for the engine.
    if bits == 0 || !(32..255).contains(&field) {
        return if bits != 0 && field == 255 { x } else { 0.0 };
    }
    let Precise { mantissa, exponent } = Precise::of_normal(magnitude(x));
    let product = high_product(mantissa, bits.unsigned_abs() << 15);
    Precise::from_fixed(product, 30 - exponent).round_normal((x.to_bits() ^ bits as u32) & SIGN)
}

/// `a` ÷ `b`.
#[inline(never)]
pub fn divide(a: f32, b: f32) -> f32 {
    let (vanishes, explodes) = (is_zero(a) || !is_finite(b), is_zero(b) || !is_finite(a));
    if vanishes || explodes {
        return extreme(a, b, vanishes, explodes);
    }
    let (above, below) = (Precise::of(a), Precise::of(b));
    let (mut quotient, mut rest, divisor) = (0, above.mantissa >> 8, below.mantissa >> 8 | 1 << 23);
    while quotient < 1 << 23 {
        (quotient, rest) = ((quotient << 7) + (rest << 7) / divisor, (rest << 7) % divisor);
    }
    Precise::from_fixed(quotient | u32::from(rest != 0), 28 + below.exponent - above.exponent)
        .round(sign(a) ^ sign(b))
}

/// A product or quotient that an operand makes zero or infinite.
#[inline(never)]
fn extreme(a: f32, b: f32, vanishes: bool, explodes: bool) -> f32 {
    if is_nan(a) || is_nan(b) || (vanishes && explodes) {
        return first_nan(a, b);
    }
    f32::from_bits(sign(a) ^ sign(b) | if explodes { INFINITY } else { 0 })
}

/// An operand's NaN is passed on, since its sign shows when it is printed.
#[inline(never)]
pub fn first_nan(a: f32, b: f32) -> f32 {
    [a, b].into_iter().find(|&it| is_nan(it)).unwrap_or(NAN)
}
