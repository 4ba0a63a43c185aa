//! What a bake can add to a game for testing and measuring it.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};

use crate::pad::{Buttons, PORTS, Pad, PadKind, Stick};

/// The packets of the overlay, for both frame buffers.
pub const OVERLAY_BYTES: usize = 24 * 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Instruments(u32);

bitflags! {
    impl Instruments: u32 {
        const STATISTICS = 1;
        const COLLIDERS = 1 << 1;
        const PORTALS = 1 << 2;
        const PATHS = 1 << 3;
        /// The layers of the overlay.
        const OVERLAY = 0xF;
        /// Samples where the CPU is, and times the GPU.
        const PROFILER = 1 << 4;
        /// The cues' pads take the place of the real ones.
        const PLAYBACK = 1 << 5;
        /// The cues' pads have no sticks.
        const DIGITAL = 1 << 6;
        /// Somebody who presses a real button takes over.
        const ATTRACT = 1 << 7;
    }
}

/// What happens from one tick on. A game's cues are in rising order of tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Cue {
    pub tick: u32,
    pub pads: [RecordedPad; PORTS],
    pub mark: Mark,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Mark(u32);

impl Mark {
    pub const NONE: Self = Self(0);
    /// A frame is built right after the cue's tick, however late the game is.
    pub const PICTURE: Self = Self(1);
    /// The same, and then the game quits.
    pub const END: Self = Self(2);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct RecordedPad {
    pub buttons: Buttons,
    /// X and Y of the left stick, then of the right.
    pub sticks: [i8; 4],
}

impl RecordedPad {
    pub fn pad(self, is_digital: bool) -> Pad {
        let (kind, buttons, [left_x, left_y, x, y]) = match is_digital {
            true => (PadKind::Digital, self.buttons - Buttons::L3 - Buttons::R3, [0; 4]),
            false => (PadKind::Analog, self.buttons, self.sticks),
        };
        let left_stick = Stick { x: left_x, y: left_y };
        Pad { kind, buttons, left_stick, right_stick: Stick { x, y } }
    }
}

/// Lines that only the TTY port gets, for harnesses that cannot read the console's RAM.
pub mod tty {
    pub const PREFIX: &str = "[greybox] ";
    /// The exit status follows.
    pub const QUIT: &str = "quit ";
    pub const CRASH: &str = "crash";
    pub const RECOVERABLE_ERROR: &str = "script error";
    pub const END_OF_CUES: &str = "end of recording";
}
