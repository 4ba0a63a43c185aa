//! What is said to a pad, and what its replies mean.

use greybox_console::pad::{Buttons, Pad, PadKind, Stick};

use super::bus::{Message, Reply};

/// The bus adds the bytes that drive the vibration motors.
pub(crate) const READ: Message = [0x01, 0x42, 0, 0, 0, 0, 0, 0, 0];

const ENTER_CONFIGURATION: Message = [0x01, 0x43, 0, 1, 0, 0, 0, 0, 0];
const LOCK_IN_ANALOG_MODE: Message = [0x01, 0x44, 0, 1, 3, 0, 0, 0, 0];
/// Makes the first two bytes after the header drive the small and the large motor.
const MAP_MOTORS: Message = [0x01, 0x4D, 0, 0, 1, 0xFF, 0xFF, 0xFF, 0xFF];
const LEAVE_CONFIGURATION: Message = [0x01, 0x43, 0, 0, 0, 0, 0, 0, 0];

/// Sent to a newly connected pad, one message a frame. A digital pad ignores them.
pub(crate) static SET_UP: [Message; 4] =
    [ENTER_CONFIGURATION, LOCK_IN_ANALOG_MODE, MAP_MOTORS, LEAVE_CONFIGURATION];

const ID_DIGITAL: u8 = 0x41;
const ID_FLIGHT_STICK: u8 = 0x53;
const ID_ANALOG: u8 = 0x73;
/// A DualShock 2 that another program left reporting button pressures.
const ID_ANALOG_WITH_PRESSURE: u8 = 0x79;
const ID_CONFIGURING: u8 = 0xF3;

/// A DualShock that is not read for a second, as during a load, forgets how it was set up.
#[inline(always)]
pub(crate) fn has_reset(before: Reply, now: Reply) -> bool {
    now.id() == ID_DIGITAL && before.id() == ID_ANALOG
}

/// Decodes the reply to [`READ`]. A device that is not a pad counts as disconnected.
pub(crate) fn decode(reply: Reply) -> Pad {
    let [_, id, _, low, high, right_x, right_y, left_x, left_y] = reply.0;
    let buttons = Buttons::from_bits_retain(!u16::from_le_bytes([low, high]));
    let stick = |x: u8, y: u8| Stick { x: (x ^ 0x80) as i8, y: (y ^ 0x80) as i8 };
    match id {
        ID_DIGITAL | ID_CONFIGURING => Pad { kind: PadKind::Digital, buttons, ..Pad::DISCONNECTED },
        ID_ANALOG | ID_FLIGHT_STICK | ID_ANALOG_WITH_PRESSURE => {
            let (left_stick, right_stick) = (stick(left_x, left_y), stick(right_x, right_y));
            Pad { kind: PadKind::Analog, buttons, left_stick, right_stick }
        }
        _ => Pad::DISCONNECTED,
    }
}
