//! The block of console RAM through which a running game reports to the harness.

use bytemuck::{Pod, Zeroable};

/// Where [`HostLink`] lives. The BIOS's 64 KiB are free, because the runtime never calls it.
pub const ADDRESS: u32 = 0x8000_1000;
/// Written last at start-up: until then the block is power-on garbage.
pub const MAGIC: [u8; 8] = *b"GREYBOX1";
/// More than the console can write between two video frames, so the harness misses nothing.
pub const LOG_BYTES: usize = 32 * 1024;
/// The stack is at the end of RAM, as `targets/program.ld` has it.
pub const STACK_BYTES: usize = 32 * 1024;
/// Fills the stack at start-up.
pub const UNUSED_STACK: [u8; 4] = *b"STAK";
pub const STATS_FRAMES: usize = 4;
/// More than a video frame holds.
pub const SAMPLES: usize = 16;
/// The profiler takes a sample whenever the 16-bit cycle counter wraps.
pub const SAMPLE_CYCLES: u32 = 1 << 16;
pub const BACKTRACE_DEPTH: usize = 12;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct HostLink {
    pub magic: [u8; 8],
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
    pub stats: [FrameStats; STATS_FRAMES],
    /// Meaningful in [`State::CRASHED`].
    pub crash: Crash,
    /// What [`Sample::watched`] is relative to. A game gives the address of its Lua program.
    pub watch_origin: u32,
    /// Sample `n` is at `samples[n % SAMPLES]`.
    pub samples_taken: u32,
    pub samples: [Sample; SAMPLES],
    /// Bytes logged so far. Byte `n` is at `log[n % LOG_BYTES]`.
    pub log_written: u32,
    pub log: [u8; LOG_BYTES],
    /// Writes, deletions and formats that scripts have asked of the memory card.
    pub card_changes_asked: u32,
    /// Those of them that have succeeded or failed.
    pub card_changes_ended: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct State(u32);

impl State {
    pub const LOADING: Self = Self(0);
    pub const RUNNING: Self = Self(1);
    pub const QUIT: Self = Self(2);
    pub const CRASHED: Self = Self(3);
}

/// Where the CPU was when the profiler looked.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Sample {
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

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct FrameStats {
    /// Video frames since the frame before was shown; 1 is full rate.
    pub vblanks: u32,
    /// Ticks run before this frame was built.
    pub ticks: u32,
    pub cycles: Cycles,
    /// How long the GPU took to draw it, in CPU cycles. Zero unless the profiler is on.
    pub gpu_cycles: u32,
    pub triangles_submitted: u32,
    pub triangles_drawn: u32,
    /// Submitted triangles left out because the packet buffer was full.
    pub triangles_dropped: u32,
    pub rooms_visible: u32,
    pub collision_pairs: u32,
    pub particles_live: u32,
    /// Births that found the pool full.
    pub particles_refused: u32,
    /// Garbage included.
    pub lua_heap_bytes: u32,
    /// Calls of `GameObject.Spawn` that found the pool empty.
    pub spawns_refused: u32,
    pub voices_playing: u32,
    /// Sounds cut short or never started, for want of a voice.
    pub sounds_lost: u32,
}

/// CPU cycles by system. None includes waiting for the GPU or the vertical blank.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Cycles {
    pub total: u32,
    pub render: u32,
    pub scripts: u32,
    /// The part of `scripts` that went on collecting garbage.
    pub garbage: u32,
    pub collision: u32,
    pub navigation: u32,
    pub animation: u32,
    pub particles: u32,
    pub ui: u32,
}
