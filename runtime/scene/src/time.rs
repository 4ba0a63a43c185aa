//! Game time, which scripts can slow down, speed up and pause.

use greybox_pack::Fixed;

use crate::moment::Moment;

/// The fastest that game time can run, in steps a tick.
pub const MOST_SCALE: Fixed = Fixed::const_from_int(4);

/// A scene's clocks, and how many steps of the world each tick takes.
#[derive(Clone, Copy, Debug)]
pub struct Time {
    /// From 0 to [`MOST_SCALE`].
    pub scale: Fixed,
    /// Stops game time as a scale of 0 does, but keeps the scale.
    pub paused: bool,
    /// Ticks since the scene began, the running one included.
    pub ticks: u32,
    /// Follows the scale.
    pub game: Clock,
    /// Advances alike in every tick.
    pub(crate) real: Clock,
    /// Advances with each step of the world.
    pub stepped: Clock,
    /// Seconds of stepped time, with 32 fractional bits so that it neither drifts nor runs out.
    pub elapsed: u64,
    /// Ticks, and so steps, in a second.
    pub ticks_per_second: u32,
    /// Of a tick and of a step, in 2⁻³² seconds.
    pub tick_length: u32,
    /// The same length, as clips count it.
    pub step: Moment,
    /// The part of a step that has built up.
    owed: Fixed,
}

impl Time {
    /// At the start of a scene.
    pub fn new(ticks_per_second: u32) -> Self {
        let tick_length = u32::MAX / ticks_per_second + 1;
        let clock = Clock::default();
        Self {
            scale: Fixed::ONE,
            paused: false,
            ticks: 0,
            game: clock,
            real: clock,
            stepped: clock,
            elapsed: 0,
            ticks_per_second,
            tick_length,
            step: Moment::from_tick_length(tick_length),
            owed: Fixed::ZERO,
        }
    }

    /// The nearest whole number of ticks, for `seconds` that are not negative.
    pub fn ticks_in(&self, seconds: Fixed) -> u32 {
        let ticks = u64::from(seconds.to_bits() as u32) * u64::from(self.ticks_per_second);
        ((ticks + (1 << 15)) >> 16) as u32
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.paused || self.scale == 0
    }

    /// Starts a tick, and returns how many steps the world takes in it.
    pub(crate) fn advance(&mut self) -> u32 {
        let scale = if self.paused { Fixed::ZERO } else { self.scale };
        self.ticks += 1;
        self.real.advance(Fixed::ONE);
        self.game.advance(scale);
        let due = self.owed + scale;
        self.owed = due.frac();
        due.to_num()
    }

    /// The clock that follows the scale, or else the real one.
    pub fn clock(&self, is_real: bool) -> &Clock {
        if is_real { &self.real } else { &self.game }
    }
}

/// Counts in 65,536ths of a tick, so that it is exact at any scale, and never runs out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    /// Since the scene began.
    pub now: u64,
    /// The last advance.
    pub delta: u32,
}

impl Clock {
    /// By a number of ticks that is not negative.
    pub fn advance(&mut self, ticks: Fixed) {
        self.delta = ticks.to_bits() as u32;
        self.now += u64::from(self.delta);
    }

    /// Whether the present tick is the nearest to `moment`, or a later one.
    pub fn has_reached(&self, moment: u64) -> bool {
        self.now + u64::from(self.delta / 2) >= moment
    }
}
