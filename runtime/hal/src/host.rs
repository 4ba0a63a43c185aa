//! Reports to the harness through [`HostLink`]. On a console nobody reads them.

use crate::register::barrier;
use crate::{gpu, interrupt};
use greybox_pack::host::{
    ADDRESS, Crash, FrameStats, HostLink, LOG_BYTES, MAGIC, STATS_FRAMES, State,
};

const LINK: *mut HostLink = ADDRESS as _;

macro_rules! load {
    ($field:ident) => {
        // SAFETY: the linker scripts leave the block free, and no reference to it ever exists.
        unsafe { (&raw const (*LINK).$field).read_volatile() }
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
    barrier();
    store!(magic = MAGIC);
}

pub(crate) fn disconnect() {
    store!(magic = [0; 8]);
}

pub fn set_state(state: State) {
    store!(state = state);
}

/// Tells the harness that the program has not hung. Showing a frame and reading the disc do so too.
#[inline]
pub fn heartbeat() {
    store!(heartbeat = load!(heartbeat).wrapping_add(1));
}

pub fn count_script_error() {
    store!(script_errors = load!(script_errors) + 1);
}

/// Publishes the statistics of a frame that has reached the screen.
pub fn frame_shown(stats: &FrameStats) {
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
    store!(exit_status = status);
    halt(State::QUIT)
}

pub(crate) fn halt(state: State) -> ! {
    interrupt::shut_down();
    set_state(state);
    loop {
        barrier();
    }
}
