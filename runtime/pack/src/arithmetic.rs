//! Products of one multiplication each, most of which keep only its top half.
//!
//! They round down and are exact along an axis. Those with a [`Unit`] hold for lengths up to 8,192
//! metres.

use crate::Fixed;
use crate::math::{Direction, Unit, Vec3, high};

/// That length in metres, for constants.
pub const fn millimetres(count: i32) -> Fixed {
    Fixed::from_bits(count * 65_536 / 1000)
}

/// That share as a [`Unit`], for constants. `count` must be under 200.
pub const fn percent(count: i32) -> Unit {
    Unit::from_bits(count * ((1 << 30) / 100))
}

/// `length × unit`.
#[inline(always)]
pub fn mul(length: Fixed, unit: Unit) -> Fixed {
    Fixed::from_bits(high(length.to_bits() << 2, unit.to_bits()))
}

/// The same bits as [`Fixed::wrapping_mul`], which can take two multiplications.
#[inline(always)]
pub fn times(a: Fixed, b: Fixed) -> Fixed {
    Fixed::from_bits(((i64::from(a.to_bits()) * i64::from(b.to_bits())) >> 16) as i32)
}

/// The same bits as [`Fixed::saturating_mul`], which takes four multiplications.
#[inline(always)]
pub fn saturating_times(a: Fixed, b: Fixed) -> Fixed {
    let (product, top) = (times(a, b), high(a.to_bits(), b.to_bits()));
    if top >> 15 == top >> 31 { product } else { Fixed::from_bits(i32::MAX ^ top >> 31) }
}

/// How far `vector` goes in the direction.
#[inline(always)]
pub fn dot(vector: Vec3, Direction([x, y, z]): Direction) -> Fixed {
    mul(vector.x, x).wrapping_add(mul(vector.y, y)).wrapping_add(mul(vector.z, z))
}

/// The vector that goes `length` in the direction.
#[inline(always)]
pub fn along(Direction([x, y, z]): Direction, length: Fixed) -> Vec3 {
    Vec3::new(mul(length, x), mul(length, y), mul(length, z))
}

/// As [`mul`], but it rounds towards zero, so that repeated use drifts neither way.
pub fn shrink(length: Fixed, unit: Unit) -> Fixed {
    let size = mul(length.wrapping_abs(), unit);
    if length < 0 { size.wrapping_neg() } else { size }
}

/// Applies [`shrink`] to each component.
pub fn shrink_all(vector: Vec3, unit: Unit) -> Vec3 {
    Vec3::new(shrink(vector.x, unit), shrink(vector.y, unit), shrink(vector.z, unit))
}

/// `a × b`, to 28 fractional bits.
#[inline(always)]
pub fn product(a: Unit, b: Unit) -> Unit {
    Unit::from_bits(high(a.to_bits(), b.to_bits()) << 2)
}

/// Of the angle between two directions: their dot product.
#[inline(always)]
pub fn cosine(Direction(a): Direction, Direction(b): Direction) -> Unit {
    product(a[0], b[0]) + product(a[1], b[1]) + product(a[2], b[2])
}

/// It is of length one only if the two are at right angles.
#[inline(always)]
pub fn cross(Direction(a): Direction, Direction(b): Direction) -> Direction {
    let part = |i: usize, j: usize| product(a[i], b[j]) - product(a[j], b[i]);
    Direction([part(1, 2), part(2, 0), part(0, 1)])
}

/// At right angles to both, unless they are within about a tenth of a degree of parallel.
pub fn perpendicular(a: Direction, b: Direction) -> Option<Direction> {
    let [x, y, z] = cross(a, b).0;
    let cross = Vec3::from_bits([x.to_bits(), y.to_bits(), z.to_bits()]);
    cross.split().filter(|(_, sine)| sine.to_bits() > 1 << 21).map(|(direction, _)| direction)
}

/// `length ÷ unit` for a positive unit, in 32-bit divisions. It saturates.
#[inline]
pub fn divide(length: Fixed, unit: Unit) -> Fixed {
    let (size, by) = (length.to_bits().unsigned_abs(), (unit.to_bits() as u32 >> 14).min(1 << 16));
    let bits = if by == 1 << 16 {
        size
    } else if size >> 15 >= by {
        i32::MAX as u32
    } else if size < 1 << 16 {
        (size << 16) / by
    } else {
        ((size / by) << 16) + ((size % by) << 16) / by
    } as i32;
    Fixed::from_bits(if length < 0 { bits.wrapping_neg() } else { bits })
}

/// At least the length of the vector's level part, and at most an eighth more.
#[inline]
pub fn level_length(vector: Vec3) -> Fixed {
    let (x, z) = (vector.x.to_bits().unsigned_abs(), vector.z.to_bits().unsigned_abs());
    let length = if x > z { x + (z >> 1) } else { z + (x >> 1) };
    Fixed::from_bits(length.min(i32::MAX as u32) as i32)
}

/// The vector (0, `height`, 0).
#[inline(always)]
pub fn upwards(height: Fixed) -> Vec3 {
    Vec3 { y: height, ..Vec3::ZERO }
}
