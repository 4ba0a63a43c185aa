//! What a controller reported at one instant.

use bytemuck::{Pod, Zeroable};

/// Controller ports on the console.
pub const PORTS: usize = 2;

/// One sample of one controller port.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pad {
    /// What is plugged in.
    pub kind: PadKind,
    /// The buttons held down.
    pub buttons: Buttons,
    /// Centred unless the pad is analog.
    pub left_stick: Stick,
    /// Centred unless the pad is analog.
    pub right_stick: Stick,
}

impl Pad {
    /// What an empty port reads as: nothing held and nothing pushed.
    pub const DISCONNECTED: Self = Self {
        kind: PadKind::Disconnected,
        buttons: Buttons::empty(),
        left_stick: Stick::CENTRED,
        right_stick: Stick::CENTRED,
    };
}

/// The sort of controller, as it reports itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PadKind {
    /// No controller has answered.
    #[default]
    Disconnected,
    /// Buttons only: both sticks read as centred.
    Digital,
    /// Buttons and two sticks.
    Analog,
}

/// Each axis runs from -128 (left, or pushed up) to 127. No dead zone is applied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stick {
    /// Positive to the right.
    pub x: i8,
    /// Positive when pulled down.
    pub y: i8,
}

impl Stick {
    /// Not pushed at all.
    pub const CENTRED: Self = Self { x: 0, y: 0 };
}

bitflags::bitflags! {
    /// The bits are in the order that the controller sends them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
    #[repr(transparent)]
    pub struct Buttons: u16 {
        /// The left of the two middle buttons.
        const SELECT = 1 << 0;
        /// The left stick, pressed in. Only analog pads have it.
        const L3 = 1 << 1;
        /// The right stick, pressed in. Only analog pads have it.
        const R3 = 1 << 2;
        /// The right of the two middle buttons.
        const START = 1 << 3;
        /// On the D-pad.
        const UP = 1 << 4;
        /// On the D-pad.
        const RIGHT = 1 << 5;
        /// On the D-pad.
        const DOWN = 1 << 6;
        /// On the D-pad.
        const LEFT = 1 << 7;
        /// The lower left shoulder button.
        const L2 = 1 << 8;
        /// The lower right shoulder button.
        const R2 = 1 << 9;
        /// The upper left shoulder button.
        const L1 = 1 << 10;
        /// The upper right shoulder button.
        const R1 = 1 << 11;
        /// The top face button.
        const TRIANGLE = 1 << 12;
        /// The right face button.
        const CIRCLE = 1 << 13;
        /// The bottom face button.
        const CROSS = 1 << 14;
        /// The left face button.
        const SQUARE = 1 << 15;
    }
}

/// A DualShock's two vibration motors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Motors {
    /// The small motor is only on or off.
    pub small: bool,
    /// The large motor's speed; 0 is off.
    pub large: u8,
}

impl Motors {
    /// Both off.
    pub const STILL: Self = Self { small: false, large: 0 };
}
