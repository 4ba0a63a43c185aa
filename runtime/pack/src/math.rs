//! Fixed-point vectors, angles and rotations. The same bits come out on the host and the console.

use core::ops::{Add, AddAssign, Neg, Sub};

use bytemuck::{Pod, Zeroable};

use crate::Fixed;

/// A sine, or a component of a direction or a quaternion: ±2 in steps of 2⁻³⁰.
pub type Unit = fixed::types::I2F30;

/// The top half of a 64-bit product, which the CPU gives with no shifting.
fn high(a: i32, b: i32) -> i32 {
    ((i64::from(a) * i64::from(b)) >> 32) as i32
}

/// `value` times `unit`, rounded to nearest. `value` has any number of fractional bits.
fn scale_bits(value: i32, unit: Unit) -> i32 {
    ((i64::from(value) * i64::from(unit.to_bits()) + (1 << 29)) >> 30) as i32
}

/// Arithmetic wraps, so that no value a game computes can stop the console.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Vec3 {
    pub x: Fixed,
    pub y: Fixed,
    pub z: Fixed,
}

impl Vec3 {
    pub const ZERO: Self = Self::splat(Fixed::ZERO);
    pub const ONE: Self = Self::splat(Fixed::ONE);

    pub const fn new(x: Fixed, y: Fixed, z: Fixed) -> Self {
        Self { x, y, z }
    }

    pub const fn splat(value: Fixed) -> Self {
        Self::new(value, value, value)
    }

    #[inline(always)]
    pub const fn from_bits([x, y, z]: [i32; 3]) -> Self {
        Self::new(Fixed::from_bits(x), Fixed::from_bits(y), Fixed::from_bits(z))
    }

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
        self.zip(other, Fixed::wrapping_mul)
    }

    pub fn scaled(self, factor: Fixed) -> Self {
        self.times(Self::splat(factor))
    }

    #[inline]
    pub fn abs(self) -> Self {
        self.zip(self, |value, _| value.saturating_abs())
    }

    #[inline]
    pub fn largest(self) -> Fixed {
        self.x.max(self.y).max(self.z)
    }

    pub fn along(self, direction: Direction) -> Fixed {
        let ([x, y, z], [dx, dy, dz]) = (self.to_bits(), direction.0);
        let sum = scale_bits(x, dx).wrapping_add(scale_bits(y, dy)).wrapping_add(scale_bits(z, dz));
        Fixed::from_bits(sum)
    }

    /// The direction and the length, both to about one part in 16,000. Zero has no direction.
    pub fn split(self) -> Option<(Direction, Fixed)> {
        let largest = self.abs().largest().to_bits();
        if largest == 0 {
            return None;
        }
        // At 15 bits the squares add up in 32, and the divisions stay 32-bit too.
        let spare = largest.leading_zeros();
        let reduced = self.to_bits().map(|bits| (bits << (spare - 1)) >> 16);
        let length = reduced.iter().map(|&c| (c * c) as u32).sum::<u32>().isqrt() as i32;
        let direction = reduced.map(|c| Unit::from_bits(((c << 15) / length) << 15));
        let bits = ((i64::from(length) << 17) >> spare).min(i32::MAX.into()) as i32;
        Some((Direction(direction), Fixed::from_bits(bits)))
    }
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
    pub const X: Self = Self([Unit::ONE, Unit::ZERO, Unit::ZERO]);
    pub const Y: Self = Self([Unit::ZERO, Unit::ONE, Unit::ZERO]);
    pub const Z: Self = Self([Unit::ZERO, Unit::ZERO, Unit::ONE]);

    pub fn times(self, length: Fixed) -> Vec3 {
        let ([x, y, z], length) = (self.0, length.to_bits());
        Vec3::from_bits([scale_bits(length, x), scale_bits(length, y), scale_bits(length, z)])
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
    pub const IDENTITY: Self = Self([Direction::X, Direction::Y, Direction::Z]);

    pub fn apply(&self, vector: Vec3) -> Vec3 {
        let [x, y, z] = &self.0;
        x.times(vector.x) + y.times(vector.y) + z.times(vector.z)
    }

    /// The result is of length one only if the axes are at right angles.
    pub fn turn(&self, Direction([a, b, c]): Direction) -> Direction {
        let [x, y, z] = &self.0;
        let row = |i: usize| {
            let term = |axis: &Direction, by: Unit| high(axis.0[i].to_bits(), by.to_bits());
            Unit::from_bits((term(x, a) + term(y, b) + term(z, c)) << 2)
        };
        Direction([row(0), row(1), row(2)])
    }
}

/// A fraction of a turn; it wraps as angles do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Angle(pub i32);

impl Angle {
    pub const QUARTER_TURN: Self = Self(1 << 30);

    pub fn from_degrees(degrees: Fixed) -> Self {
        const TURNS_PER_DEGREE: i64 = (1 << 39) / 360;
        Self(((i64::from(degrees.to_bits()) * TURNS_PER_DEGREE + (1 << 22)) >> 23) as i32)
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

    pub fn cos(self) -> Unit {
        (self + Self::QUARTER_TURN).sin()
    }
}

impl Add for Angle {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

/// A rotation, as a unit quaternion `[x, y, z, w]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Quat(pub [Unit; 4]);

impl Quat {
    pub const IDENTITY: Self = Self([Unit::ZERO, Unit::ZERO, Unit::ZERO, Unit::ONE]);

    pub fn about(axis: Direction, angle: Angle) -> Self {
        let half = Angle(angle.0 >> 1);
        let sine = half.sin().to_bits();
        let [x, y, z] = axis.0.map(|unit| Unit::from_bits(scale_bits(sine, unit)));
        Self([x, y, z, half.cos()])
    }

    /// This rotation, followed by `turn` about the turned axes.
    pub fn then_local(self, turn: Self) -> Self {
        let [ax, ay, az, aw] = self.0.map(Unit::to_bits);
        let [bx, by, bz, bw] = turn.0.map(Unit::to_bits);
        let product = [
            high(aw, bx) + high(ax, bw) + high(ay, bz) - high(az, by),
            high(aw, by) + high(ay, bw) + high(az, bx) - high(ax, bz),
            high(aw, bz) + high(az, bw) + high(ax, by) - high(ay, bx),
            high(aw, bw) - high(ax, bx) - high(ay, by) - high(az, bz),
        ]
        .map(|bits| bits << 2);
        // One Newton step keeps the length at one however many turns pile up.
        let shortfall = (1 << 28) - product.iter().map(|&c| high(c, c)).sum::<i32>();
        Self(product.map(|c| Unit::from_bits(c + high(c, shortfall << 3))))
    }

    pub fn axes(self) -> Axes {
        let [x, y, z, w] = self.0.map(Unit::to_bits);
        let (xx, yy, zz) = (high(x, x), high(y, y), high(z, z));
        let (xy, xz, yz) = (high(x, y), high(x, z), high(y, z));
        let (wx, wy, wz) = (high(w, x), high(w, y), high(w, z));
        let twice = |bits: i32| Unit::from_bits(bits << 3);
        let half = 1 << 27;
        Axes([
            Direction([twice(half - yy - zz), twice(xy + wz), twice(xz - wy)]),
            Direction([twice(xy - wz), twice(half - xx - zz), twice(yz + wx)]),
            Direction([twice(xz + wy), twice(yz - wx), twice(half - xx - yy)]),
        ])
    }
}

/// A display colour, laid out as the GPU and the GTE take it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Rgb(pub u32);

impl Rgb {
    pub const BLACK: Self = Self(0);
    pub const WHITE: Self = Self(0xFF_FFFF);

    pub const fn new([red, green, blue]: [u8; 3]) -> Self {
        Self(u32::from_le_bytes([red, green, blue, 0]))
    }

    pub const fn channels(self) -> [u8; 3] {
        let [red, green, blue, _] = self.0.to_le_bytes();
        [red, green, blue]
    }

    /// `amount` runs from 0 to 256.
    pub const fn dimmed(self, amount: u32) -> Self {
        let (red_blue, green) = (self.0 & 0xFF_00FF, self.0 & 0xFF00);
        Self(((red_blue * amount) >> 8) & 0xFF_00FF | ((green * amount) >> 8) & 0xFF00)
    }
}
