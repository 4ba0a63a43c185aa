//! What a bake can add to a game for testing and measuring it.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_console::pad::{Buttons, PORTS, Pad, PadKind, Stick};

/// The packets of the overlay, for both frame buffers.
pub const OVERLAY_BYTES: usize = 24 * 1024;

/// Which of them a game has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Instruments(u32);

bitflags! {
    impl Instruments: u32 {
        /// The overlay shows what each frame costs.
        const STATISTICS = 1;
        /// The overlay outlines colliders.
        const COLLIDERS = 1 << 1;
        /// The overlay outlines portals.
        const PORTALS = 1 << 2;
        /// The overlay draws agents' paths.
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

/// A change in an input recording. A game's cues are in rising order of tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Cue {
    /// Counts from 0 at the start of the game, and goes on through scene changes.
    pub tick: u32,
    /// By port. They hold until the next cue.
    pub pads: [RecordedPad; PORTS],
    /// What else happens at this tick.
    pub mark: Mark,
}

/// What a cue asks for besides its pads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Mark(u32);

impl Mark {
    /// The cue only changes the pads.
    pub const NONE: Self = Self(0);
    /// A frame is built right after the cue's tick, however late the game is.
    pub const PICTURE: Self = Self(1);
    /// The same, and then the game quits.
    pub const END: Self = Self(2);
}

/// A pad in the form that a cue stores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct RecordedPad {
    /// Those held down.
    pub buttons: Buttons,
    /// X and Y of the left stick, then of the right.
    pub sticks: [i8; 4],
}

impl RecordedPad {
    /// As the game would read it. A digital pad has no sticks, and so no L3 or R3.
    pub fn pad(self, is_digital: bool) -> Pad {
        let (kind, buttons, [left_x, left_y, x, y]) = match is_digital {
            true => (PadKind::Digital, self.buttons - Buttons::L3 - Buttons::R3, [0; 4]),
            false => (PadKind::Analog, self.buttons, self.sticks),
        };
        let left_stick = Stick { x: left_x, y: left_y };
        Pad { kind, buttons, left_stick, right_stick: Stick { x, y } }
    }
}
