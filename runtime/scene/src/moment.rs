//! Times in clips and timelines, and the easing between their keys.

use bytemuck::{Pod, Zeroable};
use greybox_pack::Fixed;

/// A time in a clip or a timeline. Its unit is chosen so that a tick at any rate, and a frame at
/// the usual rates of animation, is a whole number of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Moment(pub i32);

impl Moment {
    /// The start.
    pub const ZERO: Self = Self(0);
    /// A skeleton's keys lie on whole beats.
    pub const BEATS_A_SECOND: i32 = 600;
    /// A moment counts in beats, with this many fractional bits.
    pub const BEAT_BITS: u32 = 8;
    /// How many counts make one.
    pub const SECOND: i32 = Self::BEATS_A_SECOND << Self::BEAT_BITS;
    /// The longest that a clip or a timeline can be.
    pub const MOST_SECONDS: i32 = 3600;

    /// It is held between 0 and [`Self::MOST_SECONDS`].
    pub fn from_seconds(seconds: Fixed) -> Self {
        let seconds = seconds.clamp(Fixed::ZERO, Fixed::const_from_int(Self::MOST_SECONDS));
        Self(Self::SECOND).times(seconds)
    }

    /// From the start, rounded to nearest.
    pub fn seconds(self) -> Fixed {
        const FACTOR: i64 = (1 << 46) / Moment::SECOND as i64;
        Fixed::from_bits(((i64::from(self.0) * FACTOR + (1 << 29)) >> 30) as i32)
    }

    /// `length` is in 2⁻³² seconds.
    pub(crate) fn from_tick_length(length: u32) -> Self {
        Self(((u64::from(length) * Self::SECOND as u64) >> 32) as i32)
    }

    /// Scaled, as by a playback speed. It wraps.
    #[inline]
    pub fn times(self, factor: Fixed) -> Self {
        Self(Fixed::from_bits(self.0).wrapping_mul(factor).to_bits())
    }
}

/// How a value goes from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Easing(u32);

impl Easing {
    /// At a steady speed.
    pub const LINEAR: Self = Self(0);
    /// Holds until the next key.
    pub const STEP: Self = Self(1);
    /// Starts slowly.
    pub const IN: Self = Self(2);
    /// Ends slowly.
    pub const OUT: Self = Self(3);
    /// Starts and ends slowly.
    pub const IN_OUT: Self = Self(4);

    /// How far the value has come once this share of the time has passed. Both run from 0 to 1.
    pub fn apply(self, share: Fixed) -> Fixed {
        let square = share.wrapping_mul(share);
        match self {
            Self::STEP => share.int(),
            Self::IN => square,
            Self::OUT => share * 2 - square,
            Self::IN_OUT => square * 3 - square.wrapping_mul(share) * 2,
            _ => share,
        }
    }
}
