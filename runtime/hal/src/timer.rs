//! The CPU cycle counter and time-outs.
//!
//! Counter 0 counts cycles but has only 16 bits. Counter 1 counts scan lines, which tells the time
//! to within a few thousand cycles, and that is enough to supply the upper bits. The vertical
//! blank renews the reference point, so the clock needs no interrupt of its own.

pub use greybox_console::timing::CYCLES_PER_SECOND;

use crate::interrupt::{Source, Word};
use crate::register::Register;

const CYCLE_COUNTER: Counter = Counter::new(0);
const LINE_COUNTER: Counter = Counter::new(1);
const ALARM_COUNTER: Counter = Counter::new(2);

const MODE_RESET_AT_TARGET: u32 = 1 << 3;
const MODE_INTERRUPT_AT_TARGET: u32 = 1 << 4;
const MODE_REPEAT: u32 = 1 << 6;
const MODE_COUNT_LINES: u32 = 1 << 8;
const MODE_DIVIDE_BY_8: u32 = 1 << 9;

/// Between NTSC's 2,153 and PAL's 2,168.
const CYCLES_PER_LINE: u32 = 2160;
const LINE_BITS: u32 = 0xFFF;

/// The cycle count at the last vertical blank, with the line count in place of its low bits.
/// One word, so that it can be read without masking interrupts.
static REFERENCE: Word = Word::zero();

struct Counter {
    /// The upper half of its word is garbage.
    value: Register<u16>,
    mode: Register<u32>,
    target: Register<u32>,
}

impl Counter {
    const fn new(index: u16) -> Self {
        let base = 0x1100 + index * 0x10;
        Self {
            value: Register::at(base),
            mode: Register::at(base + 4),
            target: Register::at(base + 8),
        }
    }
}

pub(crate) fn init() {
    for counter in [CYCLE_COUNTER, LINE_COUNTER, ALARM_COUNTER] {
        counter.target.write(0xFFFF);
        counter.mode.write(0);
    }
    LINE_COUNTER.mode.write(MODE_COUNT_LINES);
}

/// Raises [`Source::Sample`] every 65,536 cycles.
pub(crate) fn interrupt_on_wrap() {
    // The target is the last count. Beetle PSX ignores the bit that asks for the wrap itself.
    CYCLE_COUNTER.mode.write(MODE_INTERRUPT_AT_TARGET | MODE_REPEAT);
}

/// CPU cycles since start-up. Wraps every 127 seconds: compare readings with `wrapping_sub`.
#[inline]
pub fn cycles() -> u32 {
    read().0
}

/// The cycle count and the line counter, at one instant.
#[inline(always)]
fn read() -> (u32, u32) {
    let reference = REFERENCE.get();
    loop {
        let line = LINE_COUNTER.value.read();
        let low_bits = CYCLE_COUNTER.value.read();
        // An interrupt may part the two readings, and a line counter caught changing reads wrong.
        if LINE_COUNTER.value.read() == line {
            let (line, low_bits) = (u32::from(line), u32::from(low_bits));
            let lines = line.wrapping_sub(reference) & LINE_BITS;
            let estimate = reference.wrapping_add(lines * CYCLES_PER_LINE);
            let error = low_bits.wrapping_sub(estimate) as i16;
            return (estimate.wrapping_add_signed(error.into()), line);
        }
    }
}

/// Renews the reference point and returns the cycle count.
#[inline(always)]
pub(crate) fn on_vertical_blank() -> u32 {
    let (cycles, line) = read();
    REFERENCE.set(cycles & !LINE_BITS | line & LINE_BITS);
    cycles
}

/// A moment up to a minute ahead.
#[derive(Clone, Copy)]
pub struct Deadline(u32);

impl Deadline {
    /// Counts from now.
    #[inline(never)]
    pub fn in_milliseconds(milliseconds: u16) -> Self {
        Self(cycles().wrapping_add(u32::from(milliseconds) * (CYCLES_PER_SECOND / 1000)))
    }

    /// Whether the moment has come. The answer is good for a minute after it.
    #[inline(never)]
    pub fn has_passed(self) -> bool {
        cycles().wrapping_sub(self.0) as i32 >= 0
    }

    /// Polls `condition` until it holds or the deadline passes, and says whether it held.
    #[must_use]
    pub fn wait_for(self, mut condition: impl FnMut() -> bool) -> bool {
        while !condition() {
            if self.has_passed() {
                return condition();
            }
        }
        true
    }
}

pub(crate) const LONGEST_ALARM: u32 = 0xFFFF * 8;

/// Raises [`Source::Alarm`] every `cycles` (8 to [`LONGEST_ALARM`]) until replaced or cancelled.
#[inline(always)]
pub(crate) fn set_alarm(cycles: u32) {
    // A one-shot alarm could be used up by the very write that resets the counter.
    const MODE: u32 =
        MODE_DIVIDE_BY_8 | MODE_RESET_AT_TARGET | MODE_INTERRUPT_AT_TARGET | MODE_REPEAT;
    ALARM_COUNTER.target.write(cycles / 8);
    ALARM_COUNTER.mode.write(MODE);
    Source::Alarm.acknowledge();
}

#[inline(always)]
pub(crate) fn cancel_alarm() {
    ALARM_COUNTER.mode.write(0);
    Source::Alarm.acknowledge();
}

/// Waits for `lines` scan lines. Works with interrupts off, and ends even if the video has stopped.
pub(crate) fn spin_lines(lines: u32) {
    let start = LINE_COUNTER.value.read();
    for _ in 0..lines * CYCLES_PER_LINE {
        if u32::from(LINE_COUNTER.value.read().wrapping_sub(start)) >= lines {
            break;
        }
    }
}
