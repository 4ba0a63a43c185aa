//! How far a step takes a clip, and which of its events that passes.

use core::ops::Range;

use greybox_pack::Fixed;
use greybox_scene::moment::Moment;

use crate::records::ClipEvent;

/// How far a `step` goes at a `speed`, and the 65,536ths of a moment that are left for the next.
/// Without those, a slow clip would fall behind or never move.
#[inline(always)]
pub fn stride(step: Moment, speed: Fixed, remainder: u32) -> (Moment, u32) {
    let exact = i64::from(step.0) * i64::from(speed.to_bits()) + i64::from(remainder);
    (Moment((exact >> 16) as i32), exact as u32 & 0xFFFF)
}

/// The stretch of a clip that one step has played.
pub(crate) struct Passage {
    /// Those of a loop can lie beyond either end.
    moments: Range<i32>,
    /// The clip's length, which is negative if it plays backwards.
    lap: i32,
    /// How many times it has wrapped.
    laps: i32,
}

impl Passage {
    /// `to` is where it would be if it did not wrap. `is_fresh` includes the moment `from`.
    pub(crate) fn new(
        [from, to]: [i32; 2],
        is_fresh: bool,
        length: Moment,
        loops: bool,
        step: Moment,
    ) -> Self {
        let (fresh, length) = (i32::from(is_fresh), length.0);
        // A state that is only events has next to no length. It counts as one step long.
        if loops && length < step.0 && (to - from).abs() >= length {
            return Self { moments: 0..length + 1, lap: length, laps: 0 };
        }
        let (moments, lap, reach) = match to < from {
            true => (to..from + fresh, -length, length - to),
            false => (from + 1 - fresh..to + 1, length, to),
        };
        Self { moments, lap, laps: if loops && reach >= length { reach / length } else { 0 } }
    }

    /// Each of `events` as often as it was passed, in the order of passing.
    pub(crate) fn events<'e>(
        &self,
        events: &'e [ClipEvent],
    ) -> impl Iterator<Item = &'e ClipEvent> {
        (0..=self.laps).flat_map(move |lap| {
            let in_order = move |at| &events[if self.lap < 0 { events.len() - 1 - at } else { at }];
            let is_passed =
                move |it: &&ClipEvent| self.moments.contains(&(it.time.0 + lap * self.lap));
            (0..events.len()).map(in_order).filter(is_passed)
        })
    }
}
