//! Rotations.

use bytemuck::{Pod, Zeroable};

use super::{Angle, Axes, Direction, Unit, high, inverse_root, scale_bits};

/// A rotation, as a unit quaternion `[x, y, z, w]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Quat(pub [Unit; 4]);

impl Quat {
    /// No rotation.
    pub const IDENTITY: Self = Self([Unit::ZERO, Unit::ZERO, Unit::ZERO, Unit::ONE]);

    /// A turn about `axis`, anticlockwise as seen from its tip.
    pub fn about(axis: Direction, angle: Angle) -> Self {
        let half = Angle(angle.0 >> 1);
        let sine = half.sin().to_bits();
        let [x, y, z] = axis.0.map(|unit| Unit::from_bits(scale_bits(sine, unit)));
        Self([x, y, z, half.cos()])
    }

    /// A turn about Y, then one about the turned X.
    pub fn from_yaw_pitch(yaw: Angle, pitch: Angle) -> Self {
        let (yaw, pitch) = (Angle(yaw.0 >> 1), Angle(pitch.0 >> 1));
        let (sine, cosine) = yaw.sin_cos();
        if pitch.0 == 0 {
            return Self([Unit::ZERO, sine, Unit::ZERO, cosine]);
        }
        let (up, level) = pitch.sin_cos();
        let times = |a: Unit, b: Unit| Unit::from_bits(high(a.to_bits(), b.to_bits()) << 2);
        Self([times(cosine, up), times(sine, level), -times(sine, up), times(cosine, level)])
    }

    /// From the bits of units that make a quaternion from ½ to 1½ long.
    #[inline(never)]
    pub fn normalized(parts: [i32; 4]) -> Self {
        let inverse = inverse_root(parts.iter().map(|&part| high(part, part)).sum::<i32>() << 1);
        Self(parts.map(|part| Unit::from_bits(high(part, inverse) << 3)))
    }

    /// The rotation that undoes this one.
    pub fn inverse(self) -> Self {
        let [x, y, z, w] = self.0;
        Self([-x, -y, -z, w])
    }

    /// Whether it turns about Y alone, as most things do. Then most of its products are zero.
    #[inline(always)]
    pub fn is_yaw(&self) -> bool {
        self.0[0].to_bits() | self.0[2].to_bits() == 0
    }

    /// Whether it does not turn at all.
    #[inline(always)]
    pub fn is_identity(&self) -> bool {
        self.0[0].to_bits() | self.0[1].to_bits() | self.0[2].to_bits() == 0
    }

    /// This rotation, followed by `turn` about the turned axes.
    pub fn then_local(self, turn: Self) -> Self {
        let [ax, ay, az, aw] = self.0.map(Unit::to_bits);
        let [bx, by, bz, bw] = turn.0.map(Unit::to_bits);
        Self::from_product([
            high(aw, bx) + high(ax, bw) + high(ay, bz) - high(az, by),
            high(aw, by) + high(ay, bw) + high(az, bx) - high(ax, bz),
            high(aw, bz) + high(az, bw) + high(ax, by) - high(ay, bx),
            high(aw, bw) - high(ax, bx) - high(ay, by) - high(az, bz),
        ])
    }

    /// The same bits as [`Self::then_local`], for a `turn` that [is a yaw](Self::is_yaw).
    #[inline(always)]
    pub fn then_yaw(self, turn: Self) -> Self {
        let [ax, ay, az, aw] = self.0.map(Unit::to_bits);
        let [_, by, _, bw] = turn.0.map(Unit::to_bits);
        let (y, w) = (high(aw, by) + high(ay, bw), high(aw, bw) - high(ay, by));
        if self.is_yaw() {
            return Self::from_product([0, y, 0, w]);
        }
        Self::from_product([high(ax, bw) - high(az, by), y, high(az, bw) + high(ax, by), w])
    }

    /// This rotation, followed by a turn about the turned Z.
    #[inline(always)]
    pub fn then_roll(self, roll: Angle) -> Self {
        let [x, y, z, w] = self.0.map(Unit::to_bits);
        let (sine, cosine) = Angle(roll.0 >> 1).sin_cos();
        let mix =
            |a, b| Unit::from_bits((high(a, cosine.to_bits()) + high(b, sine.to_bits())) << 2);
        Self([mix(x, y), mix(y, -x), mix(z, w), mix(w, -z)])
    }

    /// From parts with 28 fractional bits.
    #[inline(always)]
    fn from_product(parts: [i32; 4]) -> Self {
        let parts = parts.map(|bits| bits << 2);
        // One Newton step keeps the length at one however many turns pile up.
        let shortfall = (1 << 28) - parts.iter().map(|&c| high(c, c)).sum::<i32>();
        Self(parts.map(|c| Unit::from_bits(c + high(c, shortfall << 3))))
    }

    /// Where the rotation takes X, Y and Z.
    pub fn axes(self) -> Axes {
        Self::axes_of(self.0.map(Unit::to_bits))
    }

    /// One of its [axes](Self::axes), from 0 to 2.
    #[inline]
    pub fn axis(&self, index: usize) -> Direction {
        let [x, y, z, w] = self.0.map(Unit::to_bits);
        let [a, b, c] = match index {
            0 => [x, y, z],
            1 => [y, z, x],
            _ => [z, x, y],
        };
        let parts =
            [(1 << 27) - high(b, b) - high(c, c), high(a, b) + high(w, c), high(a, c) - high(w, b)];
        let [own, next, last] = parts.map(|bits| Unit::from_bits(bits << 3));
        Direction(match index {
            0 => [own, next, last],
            1 => [last, own, next],
            _ => [next, last, own],
        })
    }

    /// The same bits as [`Self::axes`], for one that [is a yaw](Self::is_yaw).
    #[inline(always)]
    pub fn yaw_axes(self) -> Axes {
        Self::axes_of([0, self.0[1].to_bits(), 0, self.0[3].to_bits()])
    }

    #[inline(always)]
    fn axes_of([x, y, z, w]: [i32; 4]) -> Axes {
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
