//! Canvases, and the elements that hold a value or take the focus.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_console::pad::Buttons;
use greybox_pack::math::Rgb;
use greybox_pack::{Fixed, Name, ObjectId, Run, Switch};

use super::{ElementId, Extent};

/// A function of an object's scripts. Nothing is called if there is no object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Call {
    pub object: ObjectId,
    pub function: Name,
}

impl Call {
    pub const NONE: Self = Self { object: ObjectId::NONE, function: Name::EMPTY };
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Canvas {
    pub root: ElementId,
    pub flags: CanvasFlags,
    pub controls: Run,
    pub shortcuts: Run,
    /// Indices of controls, or none.
    pub first_focus: u16,
    pub focus: u16,
    /// Presses the focused control.
    pub confirm: Buttons,
    /// A bit for each port that it listens to.
    pub ports: u16,
    /// Ticks until a held direction repeats, and between repeats.
    pub repeat_delay: u16,
    pub repeat_interval: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct CanvasFlags(u16);

bitflags! {
    impl CanvasFlags: u16 {
        /// While it shows, the game sees no input.
        const MODAL = 1;
        /// Focus that leaves one side comes in at the other.
        const WRAPS = 1 << 1;
        /// It keeps its focus while it is hidden.
        const REMEMBERS_FOCUS = 1 << 2;
        const ABOVE_FADE = 1 << 3;
        /// The interaction prompt, for targets that name no canvas.
        const BUILT_IN_PROMPT = 1 << 4;
    }
}

/// Buttons that call a function while their canvas has the pad.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Shortcut {
    pub buttons: Buttons,
    pub padding: u16,
    pub call: Call,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Way(pub u16);

impl Way {
    pub const LEFT: Self = Self(0);
    pub const RIGHT: Self = Self(1);
    pub const UP: Self = Self(2);
    pub const DOWN: Self = Self(3);

    pub fn is_vertical(self) -> bool {
        self.0 >= 2
    }

    /// Whether coordinates rise this way.
    pub(crate) fn is_forward(self) -> bool {
        self.0 % 2 == 1
    }
}

/// A button, toggle or slider.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Control {
    pub element: ElementId,
    pub enabled: Switch,
    /// By [`Way`]: the control that the focus moves to, or none to go by geometry.
    pub neighbours: [u16; 4],
    /// Normal, focused, pressed and disabled.
    pub looks: [ControlLook; 4],
    /// For a press of a button, or a change of a toggle or slider.
    pub on_use: Call,
    pub on_focus: Call,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ControlLook {
    pub pieces: Run,
    pub color: Rgb,
    pub text_color: Rgb,
}

/// The value of a bar, slider or toggle, and the parts that show it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Gauge {
    /// Its window is the value's share of it.
    pub fill: ElementId,
    /// Slides along the fill. Only a slider has one.
    pub knob: ElementId,
    /// The way in which the fill grows.
    pub way: Way,
    /// A toggle is 0 or 1, and the game state holds it as a boolean.
    pub is_toggle: Switch,
    pub value: Fixed,
    pub least: Fixed,
    pub most: Fixed,
    /// What a press adds to a slider.
    pub step: Fixed,
    /// Keys of the game state that `value` and `most` follow; empty for none.
    pub value_key: Extent,
    pub most_key: Extent,
}
