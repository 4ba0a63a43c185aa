//! From the keyboard and the gamepads to the console's pads.

use greybox_emu::{Button, PadState};

use super::sdl::Window;

pub(crate) const HELP: &str = "arrows: D-pad   WASD, IJKL: sticks   Z X C V: cross, circle, square, triangle\n\
    Q E, 1 3: L1 R1, L2 R2   Enter: start   Backspace: select   F5: restart   Esc: quit";
pub(crate) const ESCAPE: u32 = 41;
pub(crate) const F5: u32 = 62;

/// Keys go by their place, so these are the letters of a US keyboard.
const fn letter(letter: u8) -> u8 {
    letter - b'A' + 4
}

enum OnGamepad {
    Button(i32),
    Trigger(i32),
}

const BUTTONS: [(Button, u8, OnGamepad); 16] = [
    (Button::Cross, letter(b'Z'), OnGamepad::Button(0)),
    (Button::Circle, letter(b'X'), OnGamepad::Button(1)),
    (Button::Square, letter(b'C'), OnGamepad::Button(2)),
    (Button::Triangle, letter(b'V'), OnGamepad::Button(3)),
    (Button::Select, 42, OnGamepad::Button(4)),
    (Button::Start, 40, OnGamepad::Button(6)),
    (Button::L3, letter(b'F'), OnGamepad::Button(7)),
    (Button::R3, letter(b'H'), OnGamepad::Button(8)),
    (Button::L1, letter(b'Q'), OnGamepad::Button(9)),
    (Button::R1, letter(b'E'), OnGamepad::Button(10)),
    (Button::L2, 30, OnGamepad::Trigger(4)),
    (Button::R2, 32, OnGamepad::Trigger(5)),
    (Button::Up, 82, OnGamepad::Button(11)),
    (Button::Down, 81, OnGamepad::Button(12)),
    (Button::Left, 80, OnGamepad::Button(13)),
    (Button::Right, 79, OnGamepad::Button(14)),
];
/// The keys for each way along each of the sticks' axes.
const AXES: [&[u8; 2]; 4] = [b"AD", b"WS", b"JL", b"IK"];
/// A stick is read in steps of this many, which keeps a recording short.
const STEPS: f32 = 20.0;

/// The keyboard shares the first pad with the first gamepad.
pub(crate) fn pads(window: &Window) -> [PadState; 2] {
    [0, 1].map(|port| {
        let holds = |key| port == 0 && window.holds_key(key);
        let mut pad = PadState::default();
        for (button, key, on_gamepad) in &BUTTONS {
            let is_held = match *on_gamepad {
                OnGamepad::Button(index) => window.holds_button(port, index),
                OnGamepad::Trigger(axis) => window.axis(port, axis) > 0.5,
            };
            if is_held || holds(*key) {
                pad.press(*button);
            }
        }
        let axis = |index: usize| {
            let [less, more] = AXES[index].map(|key| f32::from(holds(letter(key))));
            let position = (window.axis(port, index as i32) + more - less).clamp(-1.0, 1.0);
            (position * STEPS).round() / STEPS + 0.0
        };
        (pad.left_stick, pad.right_stick) = ([0, 1].map(axis), [2, 3].map(axis));
        pad
    })
}
