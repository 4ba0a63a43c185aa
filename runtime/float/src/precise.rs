//! The working type: a positive number with 32 significant bits, eight more than a float has.

use crate::{INFINITY, magnitude};

/// `mantissa` × 2^(`exponent` − 31). The mantissa's top bit is set.
#[derive(Clone, Copy)]
pub(crate) struct Precise {
    pub mantissa: u32,
    pub exponent: i32,
}

/// The square root of the middle of each 256th of a word's range, from a quarter on, over 256.
static ROOTS: [u8; 192] = {
    let (mut roots, mut index) = ([0; _], 0);
    while index < roots.len() {
        let root = (((index as u32 + 64) << 10 | 1 << 9).isqrt()).div_ceil(2);
        roots[index] = if root > 255 { 255 } else { root as u8 };
        index += 1;
    }
    roots
};

impl Precise {
    pub(crate) const ONE: Self = Self { mantissa: 1 << 31, exponent: 0 };

    /// A constant from 0.5 up to 2, for use at compile time.
    pub(crate) const fn constant(value: f64) -> Self {
        let exponent = if value < 1.0 { -1 } else { 0 };
        Self { mantissa: (value * (1u64 << (31 - exponent)) as f64 + 0.5) as u32, exponent }
    }

    /// The magnitude of a float that is finite and not zero.
    #[inline(always)]
    pub(crate) fn of(x: f32) -> Self {
        match magnitude(x) >> 23 {
            0 => Self::from_fixed(magnitude(x), 149),
            _ => Self::of_normal(magnitude(x)),
        }
    }

    /// From the bits of a positive, normal float.
    #[inline(always)]
    pub(crate) fn of_normal(bits: u32) -> Self {
        Self { mantissa: bits << 8 | 1 << 31, exponent: (bits >> 23) as i32 - 127 }
    }

    /// `bits` must not be 0.
    #[inline(always)]
    pub(crate) fn from_fixed(bits: u32, fraction_bits: i32) -> Self {
        let zeros = leading_zeros(bits);
        Self { mantissa: bits << zeros, exponent: 31 - zeros as i32 - fraction_bits }
    }

    /// `bits` must not be 0. What is cut off is lost.
    #[inline(always)]
    pub(crate) fn from_wide_fixed(bits: u64, fraction_bits: i32) -> Self {
        let (high, low) = ((bits >> 32) as u32, bits as u32);
        if high == 0 {
            return Self::from_fixed(low, fraction_bits);
        }
        let zeros = leading_zeros(high);
        Self {
            mantissa: high << zeros | low >> 1 >> (31 - zeros),
            exponent: 63 - zeros as i32 - fraction_bits,
        }
    }

    /// Rounds down. The number must fit.
    #[inline(always)]
    pub(crate) fn to_fixed(self, fraction_bits: i32) -> u32 {
        self.mantissa.checked_shr((31 - self.exponent - fraction_bits) as u32).unwrap_or(0)
    }

    /// The nearest float, with ties to even. `sign` is its sign bit.
    #[inline(always)]
    pub(crate) fn round(self, sign: u32) -> f32 {
        // The mantissa's top bit adds one to the field.
        match (self.exponent + 126) as u32 {
            field @ ..254 => assemble(sign | field << 23, self.mantissa),
            _ => self.round_extreme(sign),
        }
    }

    /// As [`Self::round`], for a number that is known to be within the range of normal floats.
    #[inline(always)]
    pub(crate) fn round_normal(self, sign: u32) -> f32 {
        assemble(sign | ((self.exponent + 126) as u32) << 23, self.mantissa)
    }

    #[cold]
    #[inline(never)]
    fn round_extreme(self, sign: u32) -> f32 {
        match -126 - self.exponent {
            ..0 => f32::from_bits(sign | INFINITY),
            32.. => f32::from_bits(sign),
            shift => {
                let kept = self.mantissa >> shift;
                assemble(sign, kept | u32::from(kept << shift != self.mantissa))
            }
        }
    }

    #[inline(always)]
    pub(crate) fn times(self, other: Self) -> Self {
        let product = u64::from(self.mantissa) * u64::from(other.mantissa);
        let exponent = self.exponent + other.exponent;
        match (product >> 32) as u32 {
            mantissa @ 0x8000_0000.. => Self { mantissa, exponent: exponent + 1 },
            _ => Self { mantissa: (product >> 31) as u32, exponent },
        }
    }

    /// One division gives 16 bits of the reciprocal, and two steps with it give the quotient.
    #[inline(always)]
    pub(crate) fn over(self, divisor: Self) -> Self {
        // It is a little under 2^63 / divisor, so each step falls short.
        let reciprocal = (u32::MAX / ((divisor.mantissa >> 16) + 1)) << 15;
        let first = high_product(self.mantissa, reciprocal);
        let rest =
            (u64::from(self.mantissa) << 31) - u64::from(first) * u64::from(divisor.mantissa);
        let quotient = first + (high_product((rest >> 18) as u32, reciprocal) >> 13) + 1;
        let exponent = self.exponent - divisor.exponent;
        match quotient {
            0x8000_0000.. => Self { mantissa: quotient, exponent },
            _ => Self { mantissa: quotient << 1, exponent: exponent - 1 },
        }
    }

    /// A table gives 7 bits, and two of Newton's steps 15 and 30. The mantissa's lowest bit is lost.
    #[inline(always)]
    pub(crate) fn square_root(self) -> Self {
        let square = self.mantissa >> (!self.exponent & 1);
        let guess = u32::from(ROOTS[((square >> 24) as usize - 64).min(191)]) << 8;
        let root = ((guess + square.checked_div(guess).unwrap_or(0)) / 2).min(0xffff);
        let rest = square.wrapping_sub(root * root) as i32;
        let step = (rest << 12).checked_div(root as i32).unwrap_or(0);
        Self::from_fixed((root << 15).wrapping_add_signed(step << 2), 30 - (self.exponent >> 1))
    }

    /// Adds a share of itself, which has 32 fractional bits.
    #[inline(always)]
    pub(crate) fn grown(self, share: u32) -> Self {
        match self.mantissa.overflowing_add(high_product(self.mantissa, share)) {
            (mantissa, false) => Self { mantissa, ..self },
            (low, true) => Self { mantissa: low >> 1 | 1 << 31, exponent: self.exponent + 1 },
        }
    }

    /// Takes off a share of itself, which has 32 fractional bits and is under a half.
    #[inline(always)]
    pub(crate) fn shrunk(self, share: u32) -> Self {
        match self.mantissa - high_product(self.mantissa, share) {
            mantissa @ 0x8000_0000.. => Self { mantissa, ..self },
            mantissa => Self { mantissa: mantissa << 1, exponent: self.exponent - 1 },
        }
    }

    /// The square of a number under 1, with 32 fractional bits.
    #[inline(always)]
    pub(crate) fn squared(self) -> u32 {
        let bits = self.to_fixed(32);
        high_product(bits, bits)
    }
}

#[inline(always)]
fn assemble(sign_and_field: u32, mantissa: u32) -> f32 {
    let kept = mantissa >> 8;
    f32::from_bits(sign_and_field + kept + (((mantissa & 0xff) + (kept & 1) + 0x7f) >> 8))
}

#[inline(always)]
pub(crate) fn high_product(a: u32, b: u32) -> u32 {
    ((u64::from(a) * u64::from(b)) >> 32) as u32
}

/// `x` × (c₀ + `x` × (c₁ + …)), with the coefficients from the last. All have 32 fractional bits.
#[inline(always)]
pub(crate) fn series(coefficients: &[u32], x: u32) -> u32 {
    coefficients.iter().fold(0, |sum, coefficient| high_product(coefficient + sum, x))
}

/// `x` × (c₀ − `x` × (c₁ − …)), as for [`series`].
#[inline(always)]
pub(crate) fn alternating_series(coefficients: &[u32], x: u32) -> u32 {
    coefficients.iter().fold(0, |sum, coefficient| high_product(coefficient - sum, x))
}

/// The CPU cannot count bits, but the GTE can. `bits` must not be 0.
#[inline(always)]
fn leading_zeros(bits: u32) -> u32 {
    #[cfg(target_arch = "mips")]
    {
        let count: u32;
        // SAFETY: it uses only the GTE's counting registers, which nothing else keeps a value in.
        unsafe {
            core::arch::asm!(
                ".set noat",
                "mtc2 {0}, $30", "nop", "nop", "mfc2 {0}, $31", "nop",
                inout(reg) bits >> 1 => count,
                options(pure, nomem, nostack),
            );
        }
        // The GTE would count the ones of a negative number, so it is given one bit fewer.
        count - 1
    }
    #[cfg(not(target_arch = "mips"))]
    bits.leading_zeros()
}
