//! Canvases, and the elements that hold a value or take the focus.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_console::pad::Buttons;
use greybox_pack::math::Rgb;
use greybox_pack::{Name, ObjectId, Run, Switch};

use super::{Amount, ElementId, Extent};

/// A function of an object's scripts. Nothing is called if there is no object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Call {
    /// Each of its scripts that has the function is called.
    pub object: ObjectId,
    /// The name of a global.
    pub function: Name,
}

impl Call {
    /// Calls nothing.
    pub const NONE: Self = Self { object: ObjectId::NONE, function: Name::EMPTY };
}

/// A tree of elements, and how the pad works its controls.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Canvas {
    /// The element that holds all its others.
    pub root: ElementId,
    /// How it takes the pad, and where it is drawn.
    pub flags: CanvasFlags,
    /// In `controls`.
    pub controls: Run,
    /// In `shortcuts`.
    pub shortcuts: Run,
    /// The index of the control that gets the focus when it has none, or none.
    pub first_focus: u16,
    /// The index of the focused control, or none.
    pub focus: u16,
    /// Presses the focused control.
    pub confirm: Buttons,
    /// A bit for each port that it listens to.
    pub ports: u16,
    /// Ticks until a held direction repeats.
    pub repeat_delay: u16,
    /// Ticks between repeats.
    pub repeat_interval: u16,
}

/// The settings of a [`Canvas`].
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
        /// It is drawn over the screen's fade.
        const ABOVE_FADE = 1 << 3;
        /// The interaction prompt, for targets that name no canvas.
        const BUILT_IN_PROMPT = 1 << 4;
    }
}

/// Buttons that call a function while their canvas has the pad.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Shortcut {
    /// A press of any of them counts.
    pub buttons: Buttons,
    /// Zero. It aligns the record to whole words.
    pub padding: u16,
    /// It gets the name of the focused element, or else of the canvas.
    pub call: Call,
}

/// One of the four directions on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Way(pub u16);

impl Way {
    /// Towards −X.
    pub const LEFT: Self = Self(0);
    /// Towards +X.
    pub const RIGHT: Self = Self(1);
    /// Towards −Y.
    pub const UP: Self = Self(2);
    /// Towards +Y.
    pub const DOWN: Self = Self(3);

    pub(crate) fn is_vertical(self) -> bool {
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
    /// What shows it, and gives it its place for moving the focus.
    pub element: ElementId,
    /// A disabled one cannot take the focus.
    pub enabled: Switch,
    /// By [`Way`]: the control that the focus moves to, or none to go by geometry.
    pub neighbours: [u16; 4],
    /// Normal, focused, pressed and disabled.
    pub looks: [ControlLook; 4],
    /// For a press of a button, or a change of a toggle or slider.
    pub on_use: Call,
    /// For when the pad moves the focus to it.
    pub on_focus: Call,
}

/// How a control is drawn in one of its states.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ControlLook {
    /// In `pieces`: its background and border.
    pub pieces: Run,
    /// Multiplies those that are `COLORED`.
    pub color: Rgb,
    /// Of its label.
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
    /// From `least` to `most`.
    pub value: Amount,
    /// The value at which it is empty.
    pub least: Amount,
    /// The value at which it is full.
    pub most: Amount,
    /// What a press adds to a slider.
    pub step: Amount,
    /// In `bytes`: the key of the game state that `value` follows; empty for none.
    pub value_key: Extent,
    /// In `bytes`: the key that `most` follows; empty for none.
    pub most_key: Extent,
}
