//! Powers and logarithms. The polynomials interpolate at Chebyshev's points, to 2⁻³² or better.

use core::f64::consts::{LN_2, LOG2_E, LOG10_2};

use crate::convert::{Rounding, to_integer};
use crate::exact::{floor, square_root};
use crate::precise::{Precise, series};
use crate::{INFINITY, NAN, ONE, SIGN, invalid, is_finite, is_nan, is_zero, magnitude, sign};

/// 2ˣ − 1, for x from 0 to 1.
static POWER_OF_TWO: [u32; 7] =
    [89_043, 627_479, 5_750_554, 41_301_092, 238_389_752, 1_031_764_902, 2_977_044_473];
/// atanh(x) / x − 1, in x², for x up to 0.172.
static AREA_TANGENT: [u32; 4] = [501_070_487, 613_122_276, 858_996_093, 1_431_655_763];

const BITS_PER_E: Precise = Precise::constant(LOG2_E);
/// Whole powers up to this are multiplied out, which is exact wherever the result can be.
const MOST_MULTIPLIED: u32 = 64;

/// The base of a [`logarithm`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    /// Counts doublings.
    Two,
    /// The natural one.
    E,
    /// Counts decimal places.
    Ten,
}

/// The logarithm to base 2 of the magnitude of `x`, and its sign bit. The magnitude must be
/// finite, and neither 0 nor 1.
#[inline(never)]
fn binary_logarithm(x: f32) -> (Precise, u32) {
    let Precise { mantissa, exponent } = Precise::of(x);
    // The mantissa is taken as near to 1 as it can be, with 30 fractional bits.
    let is_halved = mantissa > Precise::constant(core::f64::consts::SQRT_2).mantissa;
    let (near_one, whole) =
        (mantissa >> (1 + u32::from(is_halved)), exponent + i32::from(is_halved));
    let mut sum = i64::from(whole) << 55;
    if near_one != 1 << 30 {
        let ratio = Precise::from_fixed(near_one.abs_diff(1 << 30), -1)
            .over(Precise::from_fixed(near_one + (1 << 30), 0));
        let square = Precise { exponent: ratio.exponent - 1, ..ratio }.squared();
        let part = ratio.grown(series(&AREA_TANGENT, square)).times(BITS_PER_E);
        if whole == 0 {
            return (part, u32::from(is_halved) << 31);
        }
        let part = i64::from(part.to_fixed(32)) << 23;
        sum += if is_halved { -part } else { part };
    }
    (Precise::from_wide_fixed(sum.unsigned_abs(), 55), (sum >> 32) as u32 & SIGN)
}

/// The logarithm.
#[inline(never)]
pub fn logarithm(x: f32, base: Base) -> f32 {
    match x.to_bits() {
        ONE => return 0.0,
        1..INFINITY => {}
        INFINITY => return x,
        _ => return if is_zero(x) { f32::NEG_INFINITY } else { invalid(x) },
    }
    let (bits, sign) = binary_logarithm(x);
    let per_bit = match base {
        Base::Two => Precise::ONE,
        Base::E => const { Precise::constant(LN_2) },
        Base::Ten => const { Precise { exponent: -2, ..Precise::constant(2.0 * LOG10_2) } },
    };
    bits.times(per_bit).round(sign)
}

/// 2 to the power of `a` × `b`, or of its negative if `sign` is set.
#[inline(never)]
fn power_of_two(a: Precise, b: Precise, sign: u32) -> Precise {
    // Beyond the clamp, the result is out of range or is 1.
    let shift = (30 - a.exponent - b.exponent).clamp(21, 64) as u32;
    let size = ((u64::from(a.mantissa) * u64::from(b.mantissa)) >> 1 >> (shift - 1)) as i64;
    let power = if sign == 0 { size } else { -size };
    Precise {
        mantissa: series(&POWER_OF_TWO, power as u32) >> 1 | SIGN,
        exponent: (power >> 32) as i32,
    }
}

/// e to the power of `x`.
#[inline(never)]
pub fn exponential(x: f32) -> f32 {
    match magnitude(x) {
        0 => 1.0,
        _ if is_nan(x) => x,
        _ => power_of_two(Precise::of(x), BITS_PER_E, sign(x)).round(0),
    }
}

/// `base` to the power of `exponent`, with the special cases of C's `pow`.
#[inline(never)]
pub fn power(base: f32, exponent: f32) -> f32 {
    if is_zero(exponent) || base.to_bits() == ONE {
        return 1.0;
    }
    if is_nan(base) || is_nan(exponent) {
        return if is_nan(base) { base } else { exponent };
    }
    let whole = to_integer(exponent, Rounding::Exact);
    let odd_sign = whole.map_or(0, |whole| (whole as u32) << 31 & sign(base));
    if is_zero(base) || !is_finite(base) {
        let is_infinite = is_zero(base) == exponent.is_sign_negative();
        return f32::from_bits(odd_sign | if is_infinite { INFINITY } else { 0 });
    }
    if base.is_sign_negative() && floor(exponent).to_bits() != exponent.to_bits() {
        return NAN;
    }
    let size = match whole {
        _ if magnitude(base) == ONE => Precise::ONE,
        _ if exponent.to_bits() == 0.5f32.to_bits() => return square_root(base),
        Some(whole) if whole.unsigned_abs() <= MOST_MULTIPLIED => {
            whole_power(Precise::of(base), whole)
        }
        _ => {
            let (bits, bits_sign) = binary_logarithm(base);
            power_of_two(Precise::of(exponent), bits, bits_sign ^ sign(exponent))
        }
    };
    size.round(odd_sign)
}

fn whole_power(mut base: Precise, exponent: i32) -> Precise {
    let (mut product, mut bits) = (Precise::ONE, exponent.unsigned_abs());
    loop {
        if bits & 1 != 0 {
            product = product.times(base);
        }
        bits >>= 1;
        if bits == 0 {
            return if exponent < 0 { Precise::ONE.over(product) } else { product };
        }
        base = base.times(base);
    }
}
