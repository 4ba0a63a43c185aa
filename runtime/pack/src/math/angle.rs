//! Angles, and their sines.

use core::ops::{Add, Sub};

use bytemuck::{Pod, Zeroable};

use super::{Unit, fraction, high, scale_bits};
use crate::Fixed;

/// In 2⁻³² turns, so it wraps as angles do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Angle(pub i32);

impl Angle {
    pub(crate) const QUARTER_TURN: Self = Self(1 << 30);

    /// Whole turns are dropped.
    pub fn from_degrees(degrees: Fixed) -> Self {
        const TURNS_PER_DEGREE: i64 = (1 << 39) / 360;
        Self(((i64::from(degrees.to_bits()) * TURNS_PER_DEGREE + (1 << 22)) >> 23) as i32)
    }

    /// From −180 up to 180.
    pub fn to_degrees(self) -> Fixed {
        Fixed::from_bits(high(self.0, 360 << 17).wrapping_add(1) >> 1)
    }

    /// The angle from +X to the point (`x`, `y`), towards +Y, to about 0.005°. Any unit will do.
    #[inline(never)]
    pub fn towards(y: i32, x: i32) -> Self {
        /// The arctangent's odd powers, highest first, in 2⁻³² turns.
        const TERMS: [i32; 5] = [14_242_151, -58_193_963, 123_138_132, -225_781_269, 683_473_678];
        if y == 0 {
            return Self(if x < 0 { i32::MIN } else { 0 });
        }
        let (across, up) = (x.unsigned_abs(), y.unsigned_abs());
        let slope = fraction(across.min(up), across.max(up));
        let square = Unit::from_bits(scale_bits(slope.to_bits(), slope));
        let mut angle =
            scale_bits(TERMS.iter().fold(0, |sum, term| scale_bits(sum, square) + term), slope);
        if up > across {
            angle = Self::QUARTER_TURN.0 - angle;
        }
        if x < 0 {
            angle = i32::MIN.wrapping_sub(angle);
        }
        Self(if y < 0 { angle.wrapping_neg() } else { angle })
    }

    /// Good to about one part in a million, and exact at quarter turns.
    pub fn sin(self) -> Unit {
        const STEPS: usize = 512;
        static QUARTER_WAVE: [i32; STEPS + 2] = {
            let mut table = [0; STEPS + 2];
            let mut i = 0;
            while i < table.len() {
                let x = core::f64::consts::FRAC_PI_2 * i as f64 / STEPS as f64;
                let (mut sum, mut term, mut n) = (x, x, 1.0);
                while n < 20.0 {
                    term *= -x * x / ((n + 1.0) * (n + 2.0));
                    sum += term;
                    n += 2.0;
                }
                table[i] = (sum * (1 << 30) as f64 + 0.5) as i32;
                i += 1;
            }
            table
        };
        let half_turn = self.0 as u32 & 0x7FFF_FFFF;
        let folded = half_turn.min((1 << 31) - half_turn);
        let (step, between) = ((folded >> 21) as usize, (folded & 0x1F_FFFF) as i32);
        let (from, to) = (QUARTER_WAVE[step], QUARTER_WAVE[step + 1]);
        let sine = from + high((to - from) << 1, between << 10);
        Unit::from_bits(if self.0 < 0 { -sine } else { sine })
    }

    /// As exact as [`Self::sin`].
    pub fn cos(self) -> Unit {
        (self + Self::QUARTER_TURN).sin()
    }

    /// One copy serves many callers, so that it is often in the instruction cache.
    #[inline(never)]
    pub fn sin_cos(self) -> (Unit, Unit) {
        (self.sin(), self.cos())
    }
}

impl Add for Angle {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

/// The shorter way round.
impl Sub for Angle {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}
