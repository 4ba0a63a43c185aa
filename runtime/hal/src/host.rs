//! Reports to the harness through [`HostLink`]. On a console nobody reads them.

use greybox_console::checksum::checksum;
use greybox_console::host_link::{
    ADDRESS, Crash, FrameOverflows, HostLink, LIMITS, LOG_BYTES, MAGIC, SAMPLES, STATS_FRAMES,
    STATS_WORDS, Sample, State, tty,
};

use crate::register::barrier;
use crate::{gpu, interrupt, log};

const LINK: *mut HostLink = ADDRESS as _;

macro_rules! load {
    ($field:ident $([$index:expr])?) => {
        // SAFETY: the linker scripts leave the block free, and no reference to it ever exists.
        unsafe { (&raw const (*LINK).$field$([$index])?).read_volatile() }
    };
}

macro_rules! store {
    ($field:ident $([$index:expr])? = $value:expr) => {{
        let value = $value;
        // SAFETY: as in `load`.
        unsafe { (&raw mut (*LINK).$field$([$index])?).write_volatile(value) }
    }};
}

pub(crate) fn init() {
    // SAFETY: as in `load`. The log's bytes mean nothing until they are counted.
    unsafe { LINK.cast::<u8>().write_bytes(0, core::mem::offset_of!(HostLink, log)) };
    let after_log = core::mem::offset_of!(HostLink, card_changes_asked);
    // SAFETY: as in `load`.
    unsafe { LINK.cast::<u8>().add(after_log).write_bytes(0, size_of::<HostLink>() - after_log) };
    barrier();
    store!(magic = MAGIC);
}

pub(crate) fn disconnect() {
    store!(magic = [0; 8]);
}

/// Tells the harness whether the program is loading or running.
pub fn set_state(state: State) {
    store!(state = state);
}

/// Tells the harness that the program has not hung. Showing a frame and reading the disc do so too.
#[inline]
pub fn heartbeat() {
    store!(heartbeat = load!(heartbeat).wrapping_add(1));
}

/// Reports a failure that the program carries on after. It makes a headless run fail in the end.
pub fn count_recoverable_error() {
    store!(recoverable_errors = load!(recoverable_errors) + 1);
    log::announce(format_args!("{}", tty::RECOVERABLE_ERROR));
}

/// Tells the harness that a change to a memory card is under way, so that it waits for the end.
pub fn count_card_change_asked() {
    store!(card_changes_asked = load!(card_changes_asked) + 1);
}

/// Tells the harness that one such change has succeeded or failed.
pub fn count_card_change_ended() {
    store!(card_changes_ended = load!(card_changes_ended) + 1);
}

/// Adds to what the limit of this number has turned away in the frame that is being built.
pub fn count_overflow(limit: usize, count: u32) {
    let frame = load!(frames_built);
    let place = frame as usize % STATS_FRAMES;
    // SAFETY: as in `load`. No interrupt routine touches these, so the reference is the only one.
    let own = unsafe { &mut (*LINK).overflows[place] };
    if own.frame != frame as u16 {
        *own = FrameOverflows { frame: frame as u16, counts: [0; LIMITS] };
    }
    own.counts[limit] = count.saturating_add(own.counts[limit].into()).min(0xFFFF) as u16;
    let met = load!(limits_met);
    if met & 1 << limit == 0 {
        store!(limits_met = met | 1 << limit);
        log::announce(format_args!("{}{}", tty::LIMIT, limit as i32));
    }
}

/// Overflows count towards the next frame from now on.
#[inline]
pub fn frame_built() {
    store!(frames_built = load!(frames_built).wrapping_add(1));
}

/// How often [`count_recoverable_error`] has been called.
pub fn recoverable_errors() -> u32 {
    load!(recoverable_errors)
}

pub(crate) fn set_watch_origin(address: u32) {
    store!(watch_origin = address);
}

pub(crate) fn add_sample(sample: Sample) {
    let taken = load!(samples_taken);
    store!(samples[taken as usize % SAMPLES] = sample);
    store!(samples_taken = taken.wrapping_add(1));
}

/// The profiler's samples after the first `seen`, as far as they are kept. Counts them as seen.
pub fn samples_since(seen: &mut u32) -> impl Iterator<Item = Sample> + use<> {
    let taken = load!(samples_taken);
    let first = core::mem::replace(seen, taken).max(taken.saturating_sub(SAMPLES as u32));
    (first..taken).map(|index| load!(samples[index as usize % SAMPLES]))
}

/// A checksum of the log, or of its end if it has outgrown the ring.
pub fn log_checksum() -> u32 {
    let kept = (load!(log_written) as usize).min(LOG_BYTES);
    checksum((0..kept).map(|index| load!(log[index]).into()))
}

/// Publishes the statistics of a frame that has reached the screen.
pub fn frame_shown(stats: &[u32; STATS_WORDS]) {
    let frame = load!(frames_shown);
    store!(stats[frame as usize % STATS_FRAMES] = *stats);
    store!(frames_shown = frame.wrapping_add(1));
}

#[inline(always)]
pub(crate) fn count_pad_sample() {
    store!(pad_samples = load!(pad_samples).wrapping_add(1));
}

#[inline]
pub(crate) fn log_byte(byte: u8) {
    let written = load!(log_written);
    store!(log[written as usize % LOG_BYTES] = byte);
    store!(log_written = written.wrapping_add(1));
}

pub(crate) fn set_crash(crash: &Crash) {
    store!(crash = *crash);
}

/// Ends a headless run with `status`. A console keeps showing the last picture.
pub fn quit(status: i32) -> ! {
    gpu::wait_until_drawn();
    log::announce(format_args!("{}{status}", tty::QUIT));
    store!(exit_status = status);
    halt(State::QUIT)
}

pub(crate) fn halt(state: State) -> ! {
    interrupt::shut_down();
    if state == State::CRASHED {
        log::announce(format_args!("{}", tty::CRASH));
    }
    set_state(state);
    loop {
        barrier();
    }
}
