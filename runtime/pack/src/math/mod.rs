//! Fixed-point vectors, angles and rotations. The same bits come out on the host and the console.

mod angle;
mod quat;
mod rgb;

use core::ops::{Add, AddAssign, Neg, Sub};

use bytemuck::{Pod, Zeroable};

pub use self::angle::Angle;
pub use self::quat::Quat;
pub use self::rgb::Rgb;
use crate::Fixed;

/// A sine, or a component of a direction or a quaternion: ±2 in steps of 2⁻³⁰.
pub type Unit = fixed::types::I2F30;

/// The top half of a 64-bit product, which the CPU gives with no shifting.
#[inline(always)]
pub fn high(a: i32, b: i32) -> i32 {
    ((i64::from(a) * i64::from(b)) >> 32) as i32
}

/// `value` times `unit`, rounded to nearest. `value` has any number of fractional bits.
fn scale_bits(value: i32, unit: Unit) -> i32 {
    ((i64::from(value) * i64::from(unit.to_bits()) + (1 << 29)) >> 30) as i32
}

/// A point or a vector, usually in metres. Arithmetic wraps, so that no value a game computes can
/// stop the console.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Vec3 {
    /// To the right.
    pub x: Fixed,
    /// Up.
    pub y: Fixed,
    /// Backwards: an object faces along its −Z.
    pub z: Fixed,
}

impl Vec3 {
    /// The origin.
    pub const ZERO: Self = Self::splat(Fixed::ZERO);
    /// The scale that changes nothing.
    pub const ONE: Self = Self::splat(Fixed::ONE);

    /// In the order of the fields.
    pub const fn new(x: Fixed, y: Fixed, z: Fixed) -> Self {
        Self { x, y, z }
    }

    /// With `value` for all three components.
    pub const fn splat(value: Fixed) -> Self {
        Self::new(value, value, value)
    }

    /// From components in 65,536ths.
    #[inline(always)]
    pub const fn from_bits([x, y, z]: [i32; 3]) -> Self {
        Self::new(Fixed::from_bits(x), Fixed::from_bits(y), Fixed::from_bits(z))
    }

    /// The components in 65,536ths.
    #[inline(always)]
    pub const fn to_bits(self) -> [i32; 3] {
        [self.x.to_bits(), self.y.to_bits(), self.z.to_bits()]
    }

    #[inline(always)]
    fn zip(self, other: Self, f: impl Fn(Fixed, Fixed) -> Fixed) -> Self {
        Self::new(f(self.x, other.x), f(self.y, other.y), f(self.z, other.z))
    }

    /// Component by component.
    pub fn times(self, other: Self) -> Self {
        self.zip(other, crate::arithmetic::times)
    }

    /// Each component times `factor`.
    pub fn scaled(self, factor: Fixed) -> Self {
        self.times(Self::splat(factor))
    }

    /// Component by component. It saturates.
    #[inline]
    pub fn abs(self) -> Self {
        self.zip(self, |value, _| value.saturating_abs())
    }

    /// The lesser of each pair of components.
    #[inline]
    pub fn min(self, other: Self) -> Self {
        self.zip(other, Fixed::min)
    }

    /// The greater of each pair of components.
    #[inline]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, Fixed::max)
    }

    /// The greatest of its components, with their signs.
    #[inline]
    pub fn largest(self) -> Fixed {
        self.x.max(self.y).max(self.z)
    }

    /// The greatest of its components, without their signs. It saturates.
    #[inline(always)]
    pub fn longest(self) -> Fixed {
        let [x, y, z] = self.to_bits();
        let most = x.unsigned_abs().max(y.unsigned_abs()).max(z.unsigned_abs());
        Fixed::from_bits((most - (most >> 31)) as i32)
    }

    /// Whether [`Self::longest`] is more than `most`, which must not be negative. It is quicker.
    #[inline(always)]
    pub fn is_beyond(self, most: Fixed) -> bool {
        let ([x, y, z], most) = (self.to_bits(), most.to_bits() as u32);
        let is_out = |part: i32| (part as u32).wrapping_add(most) > 2 * most;
        is_out(x) | is_out(y) | is_out(z)
    }

    /// How far it goes in `direction`: the dot product.
    pub fn along(self, direction: Direction) -> Fixed {
        let ([x, y, z], [dx, dy, dz]) = (self.to_bits(), direction.0);
        let sum = scale_bits(x, dx).wrapping_add(scale_bits(y, dy)).wrapping_add(scale_bits(z, dz));
        Fixed::from_bits(sum)
    }

    /// To about one part in 5,000, at a third of the cost of [`Self::split`]. It saturates.
    #[inline(always)]
    pub fn length(self) -> Fixed {
        let [mut x, mut y, mut z] = self.to_bits().map(i32::unsigned_abs);
        let mut shift = 0;
        while (x | y | z) >> 15 != 0 {
            (x, y, z, shift) = (x >> 1, y >> 1, z >> 1, shift + 1);
        }
        let (square, longest) = (x * x + y * y + z * z, x.max(y).max(z));
        // Within a tenth, for Newton's method to refine.
        let guess = longest + ((5 * (x + y + z - longest)) >> 4);
        let refine = |root: u32| (root + square.checked_div(root).unwrap_or(0) + 1) >> 1;
        let root = refine(refine(guess));
        Fixed::from_bits(if root >> (31 - shift) == 0 { (root << shift) as i32 } else { i32::MAX })
    }

    /// The direction and the length, both to about one part in a million. Zero has no direction.
    pub fn split(self) -> Option<(Direction, Fixed)> {
        let [x, y, z] = self.to_bits();
        let magnitude = x.unsigned_abs() | y.unsigned_abs() | z.unsigned_abs();
        if magnitude == 0 {
            return None;
        }
        if u32::from(x != 0) + u32::from(y != 0) + u32::from(z != 0) == 1 {
            let sign = |bits: i32| Unit::from_bits(bits.signum() << 30);
            let length = Fixed::from_bits(magnitude.min(i32::MAX as u32) as i32);
            return Some((Direction([sign(x), sign(y), sign(z)]), length));
        }
        // Read as units, the largest component becomes at least a half.
        let spare = magnitude.leading_zeros();
        let reduce = |bits: i32| if spare < 2 { bits >> (2 - spare) } else { bits << (spare - 2) };
        let (x, y, z) = (reduce(x), reduce(y), reduce(z));
        let square = (high(x, x) + high(y, y) + high(z, z)) << 1;
        let inverse = inverse_root(square);
        let unit = |bits: i32| Unit::from_bits(high(bits, inverse) << 3);
        let length = (high(square, inverse) as u32) << 4;
        let length = match spare {
            0 | 1 => length.saturating_mul(4 >> spare).min(i32::MAX as u32),
            _ => (length + (1 << (spare - 2) >> 1)) >> (spare - 2),
        };
        Some((Direction([unit(x), unit(y), unit(z)]), Fixed::from_bits(length as i32)))
    }
}

/// One over the root of a number from ¼ to 3. Both have 29 fractional bits.
#[inline(always)]
fn inverse_root(square: i32) -> i32 {
    static GUESSES: [u16; 256] = {
        let (mut table, mut i) = ([0; 256], 15);
        while i < table.len() {
            table[i] = ((1_u64 << 35) / (2 * i as u64 + 1)).isqrt() as u16;
            i += 1;
        }
        table
    };
    let newton = |guess: i32| {
        let shortfall = (1 << 23) - high(square, high(guess, guess));
        guess + high(guess, shortfall << 8)
    };
    newton(newton(i32::from(GUESSES[(square as u32 >> 23) as usize & 0xFF]) << 15))
}

/// `part ÷ whole` from 0 to 1, to about one part in 16,000, with no 64-bit division.
#[inline]
pub fn fraction(mut part: u32, mut whole: u32) -> Unit {
    if part >= whole {
        return Unit::ONE;
    }
    while whole > 0xFFFF {
        (part, whole) = (part >> 2, whole >> 2);
    }
    Unit::from_bits((((part << 16) / whole) << 14) as i32)
}

impl Add for Vec3 {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, Fixed::wrapping_add)
    }
}

impl AddAssign for Vec3 {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec3 {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, Fixed::wrapping_sub)
    }
}

impl Neg for Vec3 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

/// A vector of length one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Direction(pub [Unit; 3]);

impl Direction {
    /// Right.
    pub const X: Self = Self([Unit::ONE, Unit::ZERO, Unit::ZERO]);
    /// Up.
    pub const Y: Self = Self([Unit::ZERO, Unit::ONE, Unit::ZERO]);
    /// Backwards.
    pub const Z: Self = Self([Unit::ZERO, Unit::ZERO, Unit::ONE]);

    /// The vector of this `length`, rounded to nearest.
    pub fn times(self, length: Fixed) -> Vec3 {
        let ([x, y, z], length) = (self.0, length.to_bits());
        Vec3::from_bits([scale_bits(length, x), scale_bits(length, y), scale_bits(length, z)])
    }

    /// The same bits as [`Self::times`] one.
    #[inline(always)]
    pub fn to_vec3(self) -> Vec3 {
        Vec3::from_bits(self.0.map(|unit| (unit.to_bits() + (1 << 13)) >> 14))
    }

    /// With 12 fractional bits, as the GTE takes it.
    #[inline(always)]
    pub fn to_q12(self) -> [i32; 3] {
        let round = |unit: Unit| (unit.to_bits() + (1 << 17)) >> 18;
        [round(self.0[0]), round(self.0[1]), round(self.0[2])]
    }
}

impl Neg for Direction {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        let [x, y, z] = self.0;
        Self([x.wrapping_neg(), y.wrapping_neg(), z.wrapping_neg()])
    }
}

/// Where a space's X, Y and Z axes point: the columns of its matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Axes(pub [Direction; 3]);

impl Axes {
    /// The axes of a space that is not turned.
    pub const IDENTITY: Self = Self([Direction::X, Direction::Y, Direction::Z]);

    /// Takes a vector from this space into the one around it.
    pub fn apply(&self, vector: Vec3) -> Vec3 {
        // Offsets often lie along an axis, and the rolled loop suits the instruction cache.
        let lengths: &[Fixed; 3] = bytemuck::cast_ref(&vector);
        let terms = self.0.iter().zip(lengths).filter(|(_, length)| !length.is_zero());
        terms.fold(Vec3::ZERO, |sum, (axis, &length)| sum + axis.times(length))
    }

    /// As [`Self::apply`]. The result is of length one only if the axes are at right angles.
    pub fn turn(&self, Direction([a, b, c]): Direction) -> Direction {
        let [x, y, z] = &self.0;
        let row = |i: usize| {
            let term = |axis: &Direction, by: Unit| high(axis.0[i].to_bits(), by.to_bits());
            Unit::from_bits((term(x, a) + term(y, b) + term(z, c)) << 2)
        };
        Direction([row(0), row(1), row(2)])
    }
}
