//! The block of console RAM through which a running game reports to the harness.

use bytemuck::{Pod, Zeroable};

/// Where [`HostLink`] lives. The BIOS's 64 KiB are free, because the runtime never calls it.
pub const ADDRESS: u32 = 0x8000_1000;
/// Written last at start-up: until then the block is power-on garbage.
pub const MAGIC: [u8; 8] = *b"GREYBOX1";
/// More than the console can write between two video frames, so the harness misses nothing.
pub const LOG_BYTES: usize = 32 * 1024;
/// The stack is at the end of RAM, where the linker puts it.
pub const STACK_BYTES: usize = 32 * 1024;
/// Fills the stack at start-up.
pub const UNUSED_STACK: [u8; 4] = *b"STAK";
/// How many of the latest frames' figures are kept for the harness to read.
pub const STATS_FRAMES: usize = 4;
/// The figures of one frame. The game gives them their meaning.
pub const STATS_WORDS: usize = 23;
/// The most kinds of limit whose overflows are counted. The game gives them their meaning.
pub const LIMITS: usize = 19;
/// More than a video frame holds.
pub const SAMPLES: usize = 16;
/// The profiler takes a sample whenever the 16-bit cycle counter wraps.
pub const SAMPLE_CYCLES: u32 = 1 << 16;
pub(crate) const BACKTRACE_DEPTH: usize = 12;

/// Lies at [`ADDRESS`]. The console writes it, and the harness reads it between video frames.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct HostLink {
    /// [`MAGIC`], once the other fields can be trusted.
    pub magic: [u8; 8],
    /// What the program is doing.
    pub state: State,
    /// Meaningful in [`State::QUIT`].
    pub exit_status: i32,
    /// Failures that the program carried on after, such as a script that was stopped.
    pub recoverable_errors: u32,
    /// Rises whenever the main program makes progress; an interrupt handler never touches it.
    pub heartbeat: u32,
    /// Pad samples taken so far. Sample `n` is the input of tick `n`.
    pub pad_samples: u32,
    /// Frames that have reached the screen. Frame `n` is described by `stats[n % STATS_FRAMES]`.
    pub frames_shown: u32,
    /// A ring of the latest frames' figures.
    pub stats: [[u32; STATS_WORDS]; STATS_FRAMES],
    /// Meaningful in [`State::CRASHED`].
    pub crash: Crash,
    /// What [`Sample::watched`] is relative to. A game gives the address of its Lua program.
    pub watch_origin: u32,
    /// Sample `n` is at `samples[n % SAMPLES]`.
    pub samples_taken: u32,
    /// A ring of the profiler's latest samples.
    pub samples: [Sample; SAMPLES],
    /// Bytes logged so far. Byte `n` is at `log[n % LOG_BYTES]`.
    pub log_written: u32,
    /// A ring of the latest text that was logged.
    pub log: [u8; LOG_BYTES],
    /// Writes, deletions and formats that scripts have asked of the memory card.
    pub card_changes_asked: u32,
    /// Those of them that have succeeded or failed.
    pub card_changes_ended: u32,
    /// Frames that are ready to be shown. It is also the number of the one that is being built.
    pub frames_built: u32,
    /// A bit for each limit that has overflowed since start-up.
    pub limits_met: u32,
    /// Frame `n` has `overflows[n % STATS_FRAMES]`, if anything overflowed in it.
    pub overflows: [FrameOverflows; STATS_FRAMES],
}

/// What the limits have turned away in one frame.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FrameOverflows {
    /// The low bits of that frame's number.
    pub frame: u16,
    /// For each limit. They stop at 65,535.
    pub counts: [u16; LIMITS],
}

/// What a program is doing. `QUIT` and `CRASHED` are final.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct State(u32);

impl State {
    /// Starting up, or between scenes.
    pub const LOADING: Self = Self(0);
    /// Playing a scene.
    pub const RUNNING: Self = Self(1);
    /// Ended on purpose, with [`HostLink::exit_status`].
    pub const QUIT: Self = Self(2);
    /// Stopped by the fault that [`HostLink::crash`] describes.
    pub const CRASHED: Self = Self(3);
}

/// Where the CPU was when the profiler looked.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Sample {
    /// Of the instruction that was interrupted.
    pub address: u32,
    /// The word that the profiler was told to watch, or 0. A game gives its VM's program counter.
    pub watched: u32,
}

/// A panic, a CPU exception or a fatal error such as an unreadable disc.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Crash {
    /// UTF-8, padded with zeros.
    pub message: [u8; 256],
    /// Code addresses, innermost first, padded with zeros.
    pub backtrace: [u32; BACKTRACE_DEPTH],
}

/// Lines that only the TTY port gets, for harnesses that cannot read the console's RAM.
pub mod tty {
    /// Starts each such line, to tell it from a game's own text.
    pub const PREFIX: &str = "[greybox] ";
    /// The exit status follows.
    pub const QUIT: &str = "quit ";
    /// Stands for [`State::CRASHED`](super::State::CRASHED).
    pub const CRASH: &str = "crash";
    /// Sent whenever [`HostLink::recoverable_errors`](super::HostLink::recoverable_errors) rises.
    pub const RECOVERABLE_ERROR: &str = "script error";
    /// The number of a limit follows, the first time that it overflows.
    pub const LIMIT: &str = "limit ";
    /// The input recording in the executable has been played to its end.
    pub const END_OF_CUES: &str = "end of recording";
}
