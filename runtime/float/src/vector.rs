//! Three floats at a time. The loops are kept rolled, since the instruction cache is small.

use greybox_console::Fixed;

use crate::precise::{Precise, high_product};
use crate::{INFINITY, from_fixed, is_zero, magnitude, opaque, to_fixed};

#[inline(always)]
fn three() -> usize {
    let count = opaque(3) as usize;
    // SAFETY: it is three.
    unsafe { core::hint::assert_unchecked(count.wrapping_sub(1) < 3) };
    count
}

/// [`from_fixed`] for each part.
#[inline(never)]
pub fn from_fixed_parts(fixed: &[Fixed; 3], parts: &mut [f32; 3]) {
    for axis in 0..three() {
        parts[axis] = from_fixed(fixed[axis]);
    }
}

/// As [`from_fixed_parts`], but it keeps each part that already rounds to its fixed number.
#[inline(never)]
pub fn refresh_parts(fixed: &[Fixed; 3], parts: &mut [f32; 3]) {
    for axis in 0..three() {
        if to_fixed(parts[axis]) != Some(fixed[axis]) {
            parts[axis] = from_fixed(fixed[axis]);
        }
    }
}

/// [`to_fixed`] for each part. False unless all are from `-most` to `most`.
#[inline(never)]
pub fn to_fixed_parts(parts: &[f32; 3], most: Fixed, fixed: &mut [Fixed; 3]) -> bool {
    for axis in 0..three() {
        match to_fixed(parts[axis].abs()) {
            Some(size) if size <= most => {
                fixed[axis] =
                    if parts[axis].is_sign_negative() { size.wrapping_neg() } else { size };
            }
            _ => return false,
        }
    }
    true
}

/// The root of the sum of the squares, however large or small those are.
#[inline(never)]
#[cfg_attr(target_arch = "mips", unsafe(link_section = ".text.lua.7f"))]
pub fn length(&[x, y, z]: &[f32; 3]) -> f32 {
    let largest = magnitude(x).max(magnitude(y)).max(magnitude(z));
    if largest.wrapping_sub(1) >= INFINITY - 1 {
        return f32::from_bits(largest);
    }
    let top = Precise::of(f32::from_bits(largest)).exponent;
    let square = |part: f32| {
        let bits = if is_zero(part) { 0 } else { Precise::of(part).to_fixed(30 - top) };
        high_product(bits, bits)
    };
    Precise::from_fixed(square(x) + square(y) + square(z), 28 - 2 * top).square_root().round(0)
}
