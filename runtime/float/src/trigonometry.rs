//! Angles in radians. The polynomials interpolate at Chebyshev's points, to better than 2⁻³².

use core::f64::consts::FRAC_PI_2;

use crate::precise::{Precise, alternating_series, high_product, series};
use crate::{
    INFINITY, ONE, SIGN, divide, first_nan, invalid, is_finite, is_nan, is_zero, magnitude, scale,
    sign,
};

/// 1 − sin(x) / x, in x², up to an eighth of a turn.
const SINE: [u32; 4] = [11_704, 852_125, 35_791_388, 715_827_883];
/// 1 − cos(x), in x², up to an eighth of a turn.
const COSINE: [u32; 5] = [1_170, 106_515, 5_965_231, 178_956_971, 2_147_483_648];
/// 1 − atan(x) / x, in x², for x up to 0.423.
const ARC_TANGENT: [u32; 6] =
    [213_462_824, 369_102_092, 475_330_328, 613_489_652, 858_992_294, 1_431_655_762];
/// asin(x) / x − 1, in x², for x up to a half.
const ARC_SINE: [u32; 7] =
    [133_034_638, 45_416_769, 101_411_982, 130_004_961, 191_760_256, 322_122_221, 715_827_884];

/// The bits of 2 / π, after a word of zeros. Each word starts one byte after the one before.
static QUARTERS_PER_RADIAN: [u32; 25] = {
    let bits: [u64; 8] = [
        0,
        0xa2f9_836e,
        0x4e44_1529,
        0xfc27_57d1,
        0xf534_ddc0,
        0xdb62_9599,
        0x3c43_9041,
        0xfe51_63ab,
    ];
    let (mut words, mut index) = ([0; _], 0);
    while index < words.len() {
        words[index] =
            ((bits[index / 4] << 32 | bits[index / 4 + 1]) >> (32 - index % 4 * 8)) as u32;
        index += 1;
    }
    words
};

const RIGHT_ANGLE: Precise = Precise::constant(FRAC_PI_2);
/// With 30 fractional bits, which leave room for half a turn.
const RIGHT_ANGLE_BITS: u32 = (FRAC_PI_2 * (1 << 30) as f64 + 0.5) as u32;
const LEAST_NORMAL: u32 = f32::MIN_POSITIVE.to_bits();
/// Beside this, a subnormal number makes an angle that equals its tangent.
const LARGE: u32 = 1e-20f32.to_bits();
const HALF: u32 = 0.5f32.to_bits();

/// An angle as whole quarter turns, and a rest of at most an eighth of a turn either way.
#[derive(Clone, Copy)]
struct Reduced {
    quarters: u32,
    rest: Precise,
    /// The sign bit of the rest.
    sign: u32,
}

impl Reduced {
    /// Of the magnitude of a float that is finite and not zero. It multiplies by just those bits
    /// of 2 / π that neither make whole turns nor are too small to count.
    #[inline(always)]
    fn of(x: f32) -> Self {
        if magnitude(x) <= core::f32::consts::FRAC_PI_4.to_bits() {
            return Self { quarters: 0, rest: Precise::of(x), sign: 0 };
        }
        let field = magnitude(x) >> 23;
        let mantissa = (x.to_bits() << 8 | SIGN) >> (8 - field % 8);
        let first = ((field / 8) as usize).wrapping_sub(15).min(16);
        let [high, middle, low] = [0, 4, 8].map(|byte| QUARTERS_PER_RADIAN[first + byte]);
        let turn = (u64::from(mantissa) * u64::from(middle))
            .wrapping_add(u64::from(mantissa.wrapping_mul(high)) << 32)
            .wrapping_add(high_product(mantissa, low).into());
        let rest = (turn << 2) as i64;
        let sign = (rest >> 32) as u32 & SIGN;
        Self {
            quarters: (turn >> 62) as u32 + (sign >> 31),
            rest: Precise::from_wide_fixed(rest.unsigned_abs() | 1, 64).times(RIGHT_ANGLE),
            sign,
        }
    }

    /// The sine of the angle plus some quarter turns, and its sign bit.
    #[inline(always)]
    fn sine(self, more_quarters: u32) -> (Precise, u32) {
        let (quarters, square) = (self.quarters + more_quarters, self.rest.squared());
        let half_turn = quarters << 30 & SIGN;
        if quarters.is_multiple_of(2) {
            (self.rest.shrunk(alternating_series(&SINE, square)), self.sign ^ half_turn)
        } else {
            (Precise { mantissa: !alternating_series(&COSINE, square), exponent: -1 }, half_turn)
        }
    }
}

/// The sine of the magnitude of `x` plus some quarter turns.
#[inline(never)]
#[cfg_attr(target_arch = "mips", unsafe(link_section = ".text.lua.7a"))]
fn shifted_sine(x: f32, quarters: u32) -> f32 {
    let (size, sign) = Reduced::of(x).sine(quarters);
    size.round(sign)
}

/// The sine.
#[inline]
pub fn sine(x: f32) -> f32 {
    match magnitude(x) {
        0 => x,
        INFINITY.. => invalid(x),
        _ => shifted_sine(x, sign(x) >> 30),
    }
}

/// The cosine.
#[inline]
pub fn cosine(x: f32) -> f32 {
    match magnitude(x) {
        0 => 1.0,
        INFINITY.. => invalid(x),
        _ => shifted_sine(x, 1),
    }
}

/// The tangent.
#[inline(never)]
pub fn tangent(x: f32) -> f32 {
    if is_zero(x) || !is_finite(x) {
        return sine(x);
    }
    let angle = Reduced::of(x);
    let ((above, upper_sign), (below, lower_sign)) = (angle.sine(0), angle.sine(1));
    above.over(below).round(upper_sign ^ lower_sign ^ sign(x))
}

/// The angle of the point (`x`, `y`), from −π to π.
#[inline(never)]
#[cfg_attr(target_arch = "mips", unsafe(link_section = ".text.lua.7h"))]
pub fn arc_tangent(y: f32, x: f32) -> f32 {
    let is_steep = magnitude(y) > magnitude(x);
    let (small, large) =
        if is_steep { (magnitude(x), magnitude(y)) } else { (magnitude(y), magnitude(x)) };
    if small < LEAST_NORMAL || large >= INFINITY {
        return extreme_arc_tangent(y, x);
    }
    let (mut above, mut below) = (Precise::of_normal(small), Precise::of_normal(large));
    let (near, far) = (above.to_fixed(30 - below.exponent), below.mantissa / 2);
    // Above a ratio of 13/32, the angle is measured back from the diagonal.
    let is_diagonal = near > far / 32 * 13;
    if is_diagonal {
        above = Precise::from_fixed((far - near) | 1, 0);
        below = Precise::from_fixed(far + near, 0);
    }
    let ratio = above.over(below);
    let part = ratio.shrunk(alternating_series(&ARC_TANGENT, ratio.squared()));
    if !is_diagonal && !is_steep && x.is_sign_positive() {
        return part.round(sign(y));
    }
    let angle = part.to_fixed(30);
    unfold(if is_diagonal { RIGHT_ANGLE_BITS / 2 - angle } else { angle }, is_steep, y, x)
}

/// For a point with a part that is zero, subnormal, infinite or NaN.
#[cold]
#[inline(never)]
fn extreme_arc_tangent(y: f32, x: f32) -> f32 {
    let is_steep = magnitude(y) > magnitude(x);
    if is_nan(y) || is_nan(x) {
        first_nan(y, x)
    } else if !is_finite(y) && !is_finite(x) {
        unfold(RIGHT_ANGLE_BITS / 2, false, y, x)
    } else if is_zero(y) || is_zero(x) || magnitude(y).max(magnitude(x)) >= LARGE {
        match is_steep || x.is_sign_negative() || is_zero(y) {
            true => unfold(0, is_steep, y, x),
            false => divide(y, x),
        }
    } else {
        arc_tangent(scale(y, 24), scale(x, 24))
    }
}

/// From the angle to the nearer axis, which has 30 fractional bits.
#[inline(always)]
fn unfold(angle: u32, is_steep: bool, y: f32, x: f32) -> f32 {
    let angle = if is_steep { RIGHT_ANGLE_BITS - angle } else { angle };
    round_angle(if x.is_sign_negative() { 2 * RIGHT_ANGLE_BITS - angle } else { angle }, sign(y))
}

/// `angle` has 30 fractional bits.
#[inline(always)]
fn round_angle(angle: u32, sign: u32) -> f32 {
    if angle == 0 {
        f32::from_bits(sign)
    } else {
        Precise::from_fixed(angle, 30).round_normal(sign)
    }
}

/// The arc sine of the magnitude of `x` if that is at most a half, and otherwise the arc cosine.
/// The magnitude must be between 0 and 1.
#[inline(never)]
#[cfg_attr(target_arch = "mips", unsafe(link_section = ".text.lua.7j"))]
fn nearer_arc(x: f32) -> Precise {
    let size = Precise::of(x);
    if magnitude(x) <= HALF {
        return size.grown(series(&ARC_SINE, size.squared()));
    }
    // The half angle's sine is the root of (1 − x) / 2.
    let square = size.mantissa.wrapping_neg() / 2;
    Precise::from_fixed(square, 30).square_root().grown(series(&ARC_SINE, square))
}

/// The arc sine.
#[inline(always)]
pub fn arc_sine(x: f32) -> f32 {
    let angle = match magnitude(x) {
        0 => return x,
        1..=HALF => return nearer_arc(x).round(sign(x)),
        ONE => RIGHT_ANGLE_BITS,
        size if size > ONE => return invalid(x).abs(),
        _ => RIGHT_ANGLE_BITS - nearer_arc(x).to_fixed(30),
    };
    round_angle(angle, sign(x))
}

/// The arc cosine.
#[inline]
pub fn arc_cosine(x: f32) -> f32 {
    let angle = match magnitude(x) {
        0 => RIGHT_ANGLE_BITS,
        1..=HALF => RIGHT_ANGLE_BITS - nearer_arc(x).to_fixed(30),
        ONE => 0,
        size if size > ONE => return invalid(x).abs(),
        _ if x.is_sign_positive() => return nearer_arc(x).round(0),
        _ => nearer_arc(x).to_fixed(30),
    };
    round_angle(if x.is_sign_negative() { 2 * RIGHT_ANGLE_BITS - angle } else { angle }, 0)
}
