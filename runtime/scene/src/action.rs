//! What a name such as "jump" or "move" stands for on a pad.

use bytemuck::{Pod, Zeroable};
use greybox_console::pad::Buttons;

/// The buttons and the stick that an input action is bound to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Action {
    /// Any of them holds the action.
    pub buttons: Buttons,
    /// The one that gives its axes.
    pub stick: StickChoice,
    /// Buttons that push its X axis to −1.
    pub left: Buttons,
    /// Buttons that push its X axis to 1.
    pub right: Buttons,
    /// Buttons that push its Y axis to −1.
    pub down: Buttons,
    /// Buttons that push its Y axis to 1.
    pub up: Buttons,
}

impl Action {
    /// The left stick or the D-pad.
    pub const MOVE: Self = Self { stick: StickChoice::LEFT, ..Self::DPAD };
    /// The right stick.
    pub const LOOK: Self = Self::stick(StickChoice::RIGHT);
    /// The D-pad as two axes, with no stick.
    pub const DPAD: Self = Self {
        left: Buttons::LEFT,
        right: Buttons::RIGHT,
        down: Buttons::DOWN,
        up: Buttons::UP,
        ..Self::stick(StickChoice::NONE)
    };

    /// An action that these buttons hold, and that has no axes.
    pub const fn buttons(buttons: Buttons) -> Self {
        Self { buttons, ..Self::stick(StickChoice::NONE) }
    }

    /// An action that has only this stick's axes.
    pub const fn stick(stick: StickChoice) -> Self {
        let none = Buttons::empty();
        Self { buttons: none, stick, left: none, right: none, down: none, up: none }
    }
}

/// Which of a pad's sticks an action reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct StickChoice(u16);

impl StickChoice {
    /// Only buttons move the axes.
    pub const NONE: Self = Self(0);
    /// [`Pad::left_stick`](greybox_console::pad::Pad::left_stick).
    pub const LEFT: Self = Self(1);
    /// [`Pad::right_stick`](greybox_console::pad::Pad::right_stick).
    pub const RIGHT: Self = Self(2);
}
