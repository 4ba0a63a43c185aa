//! Game time, which scripts can slow down, speed up and pause.

use greybox_pack::Fixed;

/// The fastest that game time can run, in steps a tick.
pub const MOST_SCALE: Fixed = Fixed::const_from_int(4);

#[derive(Clone, Copy, Debug)]
pub struct Time {
    /// From 0 to [`MOST_SCALE`].
    pub scale: Fixed,
    pub paused: bool,
    /// Ticks since the scene began, the running one included.
    pub ticks: u32,
    /// Follows the scale.
    pub game: Clock,
    /// Advances alike in every tick.
    pub real: Clock,
    /// Advances with each step of the world.
    pub stepped: Clock,
    /// The part of a step that has built up.
    owed: Fixed,
}

impl Default for Time {
    fn default() -> Self {
        let clock = Clock::default();
        Self {
            scale: Fixed::ONE,
            paused: false,
            ticks: 0,
            game: clock,
            real: clock,
            stepped: clock,
            owed: Fixed::ZERO,
        }
    }
}

impl Time {
    pub fn is_stopped(&self) -> bool {
        self.paused || self.scale == 0
    }

    /// Starts a tick, and returns how many steps the world takes in it.
    pub fn advance(&mut self, tick_length: u32) -> u32 {
        let scale = if self.paused { Fixed::ZERO } else { self.scale };
        self.ticks += 1;
        self.real.advance(tick_length);
        self.game
            .advance(((u64::from(tick_length) * scale.to_bits() as u64).div_ceil(1 << 16)) as u32);
        let due = self.owed + scale;
        self.owed = due.frac();
        due.to_num()
    }
}

/// Counts in 16,384ths of a second, as Lua does. It carries the remainder over, so advances differ
/// by one count at most and add up to the true time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    /// Wraps after 72 hours.
    pub now: u32,
    /// The last advance.
    pub delta: u32,
    remainder: u32,
}

impl Clock {
    const FINER_BITS: u32 = 18;

    /// `seconds` has 32 fractional bits.
    pub fn advance(&mut self, seconds: u32) {
        let total = self.remainder + seconds;
        (self.delta, self.remainder) = (total >> Self::FINER_BITS, total % (1 << Self::FINER_BITS));
        self.now = self.now.wrapping_add(self.delta);
    }

    /// Whether the present tick is the nearest to `moment`, or a later one.
    pub fn has_reached(&self, moment: u32) -> bool {
        self.now.wrapping_add(self.delta / 2).wrapping_sub(moment) as i32 >= 0
    }
}
