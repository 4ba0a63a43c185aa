//! What a name such as "jump" or "move" stands for on a pad.

use bytemuck::{Pod, Zeroable};
use greybox_console::pad::Buttons;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Action {
    /// Any of them holds the action.
    pub buttons: Buttons,
    pub stick: StickChoice,
    /// Buttons that push its axes all the way.
    pub left: Buttons,
    pub right: Buttons,
    pub down: Buttons,
    pub up: Buttons,
}

impl Action {
    /// The left stick or the D-pad.
    pub const MOVE: Self = Self { stick: StickChoice::LEFT, ..Self::DPAD };
    pub const LOOK: Self = Self::stick(StickChoice::RIGHT);
    pub const DPAD: Self = Self {
        left: Buttons::LEFT,
        right: Buttons::RIGHT,
        down: Buttons::DOWN,
        up: Buttons::UP,
        ..Self::stick(StickChoice::NONE)
    };

    pub const fn buttons(buttons: Buttons) -> Self {
        Self { buttons, ..Self::stick(StickChoice::NONE) }
    }

    pub const fn stick(stick: StickChoice) -> Self {
        let none = Buttons::empty();
        Self { buttons: none, stick, left: none, right: none, down: none, up: none }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct StickChoice(u16);

impl StickChoice {
    pub const NONE: Self = Self(0);
    pub const LEFT: Self = Self(1);
    pub const RIGHT: Self = Self(2);
}
