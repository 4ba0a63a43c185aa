//! Which kinds of time a step of the world moves on.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};

use crate::time::Time;

/// The clock that something follows, or those that advance in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Clocks(u16);

bitflags! {
    impl Clocks: u16 {
        /// It follows pauses and the time scale, so a tick may have any number of its steps.
        const GAME = 1;
        /// It has one step in every tick.
        const REAL = 1 << 1;
        /// Beside `REAL`: game time stands still, so nothing may be left for its next step.
        const PAUSED = 1 << 2;
    }
}

impl Clocks {
    /// What a component follows, by its field `real_time`.
    pub fn following(real_time: bool) -> Self {
        if real_time { Self::REAL } else { Self::GAME }
    }

    /// For a tick in which game time takes no step.
    pub fn between_steps(time: &Time) -> Self {
        if time.is_stopped() { Self::REAL | Self::PAUSED } else { Self::REAL }
    }
}
