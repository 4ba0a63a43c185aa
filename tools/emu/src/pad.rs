//! What a player's hands do.

use greybox_console::pad::Buttons;
use greybox_game::instruments::RecordedPad;

/// A stick's axis as libretro has it.
pub(crate) fn axis(position: f32) -> i16 {
    (position * f32::from(i16::MAX)).round() as i16
}

/// What is plugged into both controller ports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PadKind {
    /// The first controller, with no sticks and no motors.
    Digital,
    /// A DualShock in analog mode.
    #[default]
    Analog,
    /// Empty ports.
    None,
}

/// Numbered as libretro numbers them.
#[expect(missing_docs, reason = "each is named as the pad labels it")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Cross,
    Square,
    Select,
    Start,
    Up,
    Down,
    Left,
    Right,
    Circle,
    Triangle,
    L1,
    R1,
    L2,
    R2,
    L3,
    R3,
}

impl Button {
    /// Every button with its name in input files.
    pub const NAMED: [(&str, Self); 16] = [
        ("up", Self::Up),
        ("down", Self::Down),
        ("left", Self::Left),
        ("right", Self::Right),
        ("cross", Self::Cross),
        ("circle", Self::Circle),
        ("square", Self::Square),
        ("triangle", Self::Triangle),
        ("l1", Self::L1),
        ("r1", Self::R1),
        ("l2", Self::L2),
        ("r2", Self::R2),
        ("l3", Self::L3),
        ("r3", Self::R3),
        ("start", Self::Start),
        ("select", Self::Select),
    ];
}

/// One pad at one moment. Sticks are `[x, y]` from -1 to 1, with -1 left and up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PadState {
    pub(crate) buttons: u16,
    /// A digital pad ignores it.
    pub left_stick: [f32; 2],
    /// A digital pad ignores it.
    pub right_stick: [f32; 2],
}

impl PadState {
    /// Holds `button` as well as those that are already held.
    pub fn press(&mut self, button: Button) {
        self.buttons |= 1 << button as u16;
    }

    /// What the console reads when Beetle PSX is given this.
    pub fn recorded(self) -> RecordedPad {
        let held = Button::NAMED.iter().filter(|it| self.holds(it.1));
        let buttons = held.filter_map(|it| Buttons::from_name(&it.0.to_uppercase())).collect();
        let ([left_x, left_y], [x, y]) = (self.left_stick, self.right_stick);
        RecordedPad { buttons, sticks: [left_x, left_y, x, y].map(|it| (axis(it) >> 8) as i8) }
    }

    /// Whether `button` is down.
    pub fn holds(&self, button: Button) -> bool {
        self.buttons & (1 << button as u16) != 0
    }
}
