//! Floats to and from integers and the engine's fixed point.

use greybox_console::Fixed;

use crate::precise::Precise;
use crate::{SIGN, is_zero, magnitude};

/// What [`to_integer`] does with a fractional part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    /// Towards minus infinity.
    Down,
    /// Towards plus infinity.
    Up,
    /// It refuses one.
    Exact,
}

/// The nearest float.
#[inline(never)]
pub fn from_integer(whole: i32) -> f32 {
    match whole {
        0 => 0.0,
        _ => Precise::from_fixed(whole.unsigned_abs(), 0).round_normal(whole as u32 & SIGN),
    }
}

/// `None` if it does not fit.
#[inline(never)]
pub fn to_integer(x: f32, rounding: Rounding) -> Option<i32> {
    let mantissa = x.to_bits() << 8 | SIGN;
    let (size, has_fraction) = match 158 - (magnitude(x) >> 23) as i32 {
        ..=0 => return (x.to_bits() == (i32::MIN as f32).to_bits()).then_some(i32::MIN),
        32.. => (0, !is_zero(x)),
        shift => (mantissa >> shift, mantissa << (32 - shift) != 0),
    };
    if has_fraction && rounding == Rounding::Exact {
        return None;
    }
    let is_outward = has_fraction && (rounding == Rounding::Down) == x.is_sign_negative();
    let size = size as i32 + i32::from(is_outward);
    Some(if x.is_sign_negative() { -size } else { size })
}

/// The nearest step, or `None` if that is out of range.
#[inline]
pub fn to_fixed(x: f32) -> Option<Fixed> {
    let shift = 141 - (magnitude(x) >> 23) as i32;
    if shift < 0 {
        return (x.to_bits() == (-32768f32).to_bits()).then_some(Fixed::MIN);
    }
    let halves = (x.to_bits() << 8 | SIGN).checked_shr(shift as u32).unwrap_or(0);
    let sign = x.to_bits() as i32 >> 31;
    Some(Fixed::from_bits((((halves + 1) >> 1) as i32 ^ sign) - sign))
}

/// The bits of a number with 32 whole and 32 fractional bits, or `None` if it is out of range.
/// It rounds towards zero.
#[inline(never)]
pub fn to_wide_fixed(x: f32) -> Option<i64> {
    let shift = 158u32.checked_sub(magnitude(x) >> 23).filter(|&shift| shift != 0)?;
    let size = (u64::from(x.to_bits() << 8 | SIGN) << 32).checked_shr(shift).unwrap_or(0) as i64;
    Some(if x.is_sign_negative() { -size } else { size })
}

/// The float that a fixed-point number stands for. Where a number with three decimals rounds to
/// the same step, it is that one, so that 0.1 comes back from the engine as 0.1.
#[inline(always)]
pub fn from_fixed(x: Fixed) -> f32 {
    let (size, sign) = (x.to_bits().unsigned_abs(), x.to_bits() as u32 & SIGN);
    if size == 0 {
        return 0.0;
    }
    let precise = Precise::from_fixed(size, 16);
    // A step is 125/8192 of a thousandth, so this is the way to the nearest one in 125ths of a step.
    let way = -((size.wrapping_mul(125) << 19) as i32 >> 19);
    // The float nearest to that may be a quarter of a step further off than half a step.
    if way.unsigned_abs() <= 94 && way != 0 && size > 65 {
        return thousandths(x, precise, way).unwrap_or_else(|| precise.round_normal(sign));
    }
    precise.round_normal(sign)
}

#[inline(always)]
fn thousandths(x: Fixed, precise: Precise, way: i32) -> Option<f32> {
    let step_bits = 15 - precise.exponent;
    let mantissa = precise.mantissa.wrapping_add_signed((way << step_bits).div_euclid(125)) | 1;
    let near = Precise { mantissa, ..precise }.round_normal(x.to_bits() as u32 & SIGN);
    (to_fixed(near) == Some(x)).then_some(near)
}
