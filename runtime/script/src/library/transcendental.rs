//! Powers, logarithms and angles, worked out with 30 fractional bits.

use greybox_bytecode::Value;
use greybox_bytecode::number::{Wide, exact_integer, quotient};

const ONE: i32 = 1 << 30;
const LOG2_E: i64 = 1_549_082_005;
pub(crate) const LN_2: i64 = 744_261_118;
const HALF_PI: i64 = 1_686_629_713;
/// Turns in a radian, with 34 fractional bits.
const TURNS_PER_RADIAN: i64 = 2_734_261_102;

/// sin(πx/2) / x, in powers of x², from the highest.
const SINE: [i32; 5] = [162_856, -5_016_767, 85_564_854, -693_597_876, 1_686_629_674];
/// atan(x) / x, in powers of x².
const ARC_TANGENT: [i32; 6] =
    [-12_585_543, 56_536_072, -125_018_842, 207_815_708, -357_151_731, 1_073_717_407];
/// (2ˣ − 1) / x.
const POWER_OF_TWO: [i32; 9] =
    [109, 1_419, 16_377, 165_394, 1_431_680, 10_327_387, 59_597_083, 257_941_248, 744_261_118];

fn multiply(a: i32, b: i32) -> i32 {
    ((i64::from(a) * i64::from(b)) >> 30) as i32
}

#[inline(never)]
fn polynomial(coefficients: &[i32], x: i32) -> i32 {
    coefficients.iter().fold(0, |sum, &coefficient| multiply(sum, x) + coefficient)
}

/// The number that has these 30 fractional bits.
#[inline(never)]
pub(crate) fn round(precise: i64) -> Value {
    Wide((precise + (1 << 15)) >> 16).value()
}

/// `a * b`, where `b` has 30 fractional bits, or an infinity if that is far out of range.
#[inline(never)]
pub(crate) fn scale(a: i64, b: i64) -> i64 {
    let (high, low) = (b >> 15, b & 0x7fff);
    if (a.unsigned_abs() >> 14) * high.unsigned_abs().min(1 << 31) >= 1 << 48 {
        return if (a < 0) == (b < 0) { Wide::INFINITY } else { -Wide::INFINITY };
    }
    (a * high + ((a * low) >> 15) + (1 << 14)) >> 15
}

#[inline(never)]
pub(crate) fn divide(a: i64, b: i64) -> i64 {
    let size = quotient(a.unsigned_abs(), b.unsigned_abs()) as i64;
    if (a < 0) == (b < 0) { size } else { -size }
}

/// The sine of an angle plus some quarter turns.
#[inline(never)]
pub(crate) fn sine(angle: Wide, quarter_turns: i32) -> i64 {
    let turn =
        ((angle.0.wrapping_mul(TURNS_PER_RADIAN) >> 16) as i32).wrapping_add(quarter_turns << 30);
    let x = if (-ONE..=ONE).contains(&turn) { turn } else { i32::MIN.wrapping_sub(turn) };
    multiply(polynomial(&SINE, multiply(x, x)), x).into()
}

/// The angle of the point (`x`, `y`).
#[inline(never)]
pub(crate) fn arc_tangent(y: i64, x: i64) -> i64 {
    let (mut small, mut large) = (x.abs().min(y.abs()), x.abs().max(y.abs()));
    while large >= 1 << 32 {
        (small, large) = (small >> 1, large >> 1);
    }
    let ratio = divide(small << 30, large) as i32;
    let mut angle = i64::from(multiply(polynomial(&ARC_TANGENT, multiply(ratio, ratio)), ratio));
    if y.abs() > x.abs() {
        angle = HALF_PI - angle;
    }
    if x < 0 {
        angle = 2 * HALF_PI - angle;
    }
    if y < 0 { -angle } else { angle }
}

/// The root, rounded to the nearest.
#[inline(never)]
pub(crate) fn square_root(mut rest: u64) -> u32 {
    let (mut root, mut bit) = (0, if rest >> 32 == 0 { 1 << 30 } else { 1u64 << 62 });
    while bit != 0 {
        let trial = root + bit;
        root >>= 1;
        if rest >= trial {
            rest -= trial;
            root += bit;
        }
        bit >>= 2;
    }
    (root as u32).saturating_add((rest > root).into())
}

/// The logarithm to base 2 of a positive number, a bit at a time.
#[inline(never)]
pub(crate) fn log2(Wide(mut x): Wide) -> i64 {
    let mut whole = 16;
    while x >= 2 << 30 {
        (x, whole) = (x >> 1, whole + 1);
    }
    while x < 1 << 30 {
        (x, whole) = (x << 1, whole - 1);
    }
    let (mut x, mut fraction) = (x as u32, 0u32);
    for _ in 0..30 {
        let square = ((u64::from(x) * u64::from(x)) >> 30) as u32;
        let carry = square >> 31;
        (x, fraction) = (square >> carry, fraction << 1 | carry);
    }
    (whole << 30) + i64::from(fraction)
}

/// 2 to the power of `a * b`, where `b` has 30 fractional bits.
#[inline(never)]
fn power_of_two(a: Wide, b: i64) -> i64 {
    let exponent = scale(a.0.clamp(-1 << 30, 1 << 30) << 14, b);
    let (whole, fraction) = (exponent >> 28, ((exponent & 0x0fff_ffff) << 2) as i32);
    let mantissa =
        i64::from(ONE) + i64::from(multiply(polynomial(&POWER_OF_TWO, fraction), fraction));
    match whole {
        ..-16 => 0,
        31.. => Wide::INFINITY,
        _ => (((mantissa << 15) >> (30 - whole)) + 1) >> 1,
    }
}

pub(crate) fn exponential(x: Wide) -> Value {
    Wide(power_of_two(x, LOG2_E)).value()
}

/// `base ^ exponent`, for two numbers. What standard Lua makes NaN is 0.
#[inline(never)]
pub(crate) fn power(base: Value, exponent: Value) -> Value {
    let (Some(Wide(x)), Some(y)) = (Wide::of(base), Wide::of(exponent)) else { return Value::NIL };
    let whole = exact_integer(exponent);
    let size = match (whole, exact_integer(base)) {
        (Some(2), _) => scale(x.abs(), x.abs().min(1 << 40) << 16),
        (Some(count @ 0..32), Some(factor)) => (0..count).fold(Wide::ONE, |product, _| {
            ((product >> 14).min(1 << 31) * i64::from(factor.abs())).min(1 << 32) << 14
        }),
        _ if y.0 == 0 => Wide::ONE,
        _ if x == 0 && y.0 < 0 => Wide::INFINITY,
        _ if x == 0 || (x < 0 && whole.is_none()) => 0,
        _ => power_of_two(y, log2(Wide(x.abs()))),
    };
    Wide(if x < 0 && whole.is_some_and(|whole| whole % 2 != 0) { -size } else { size }).value()
}
