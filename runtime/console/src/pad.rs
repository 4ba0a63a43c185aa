//! What a controller reported at one instant.

use bytemuck::{Pod, Zeroable};

/// Controller ports on the console.
pub const PORTS: usize = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pad {
    pub kind: PadKind,
    /// The buttons held down.
    pub buttons: Buttons,
    pub left_stick: Stick,
    pub right_stick: Stick,
}

impl Pad {
    pub const DISCONNECTED: Self = Self {
        kind: PadKind::Disconnected,
        buttons: Buttons::empty(),
        left_stick: Stick::CENTRED,
        right_stick: Stick::CENTRED,
    };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PadKind {
    #[default]
    Disconnected,
    /// Buttons only: both sticks read as centred.
    Digital,
    Analog,
}

/// Each axis runs from -128 (left, or pushed up) to 127. No dead zone is applied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stick {
    pub x: i8,
    pub y: i8,
}

impl Stick {
    pub const CENTRED: Self = Self { x: 0, y: 0 };
}

bitflags::bitflags! {
    /// The bits are in the order that the controller sends them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
    #[repr(transparent)]
    pub struct Buttons: u16 {
        const SELECT = 1 << 0;
        const L3 = 1 << 1;
        const R3 = 1 << 2;
        const START = 1 << 3;
        const UP = 1 << 4;
        const RIGHT = 1 << 5;
        const DOWN = 1 << 6;
        const LEFT = 1 << 7;
        const L2 = 1 << 8;
        const R2 = 1 << 9;
        const L1 = 1 << 10;
        const R1 = 1 << 11;
        const TRIANGLE = 1 << 12;
        const CIRCLE = 1 << 13;
        const CROSS = 1 << 14;
        const SQUARE = 1 << 15;
    }
}

/// A DualShock's two vibration motors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Motors {
    pub small: bool,
    /// Its speed.
    pub large: u8,
}

impl Motors {
    pub const STILL: Self = Self { small: false, large: 0 };
}
