//! The CD controller's registers. Ports 1 to 3 change meaning with the selected bank.

use crate::dma;
use crate::register::Register;
use crate::timer::Deadline;

const BUS_TIMING: Register<u32> = Register::at(0x1018);
const COMMON_DELAY: Register<u32> = Register::at(0x1020);
const BANK: Register<u8> = Register::at(0x1800);
const STATUS: Register<u8> = BANK;
const RESPONSE: Register<u8> = Register::at(0x1801);
// Bank 0.
const COMMAND: Register<u8> = Register::at(0x1801);
const PARAMETER: Register<u8> = Register::at(0x1802);
const REQUEST: Register<u8> = Register::at(0x1803);
// Bank 1.
const INTERRUPT_MASK: Register<u8> = Register::at(0x1802);
const INTERRUPT_FLAGS: Register<u8> = Register::at(0x1803);
// Banks 2 and 3.
const LEFT_TO_LEFT: Register<u8> = Register::at(0x1802);
const LEFT_TO_RIGHT: Register<u8> = Register::at(0x1803);
const RIGHT_TO_RIGHT: Register<u8> = Register::at(0x1801);
const RIGHT_TO_LEFT: Register<u8> = Register::at(0x1802);
const AUDIO_CONTROL: Register<u8> = Register::at(0x1803);

const UNIT_VOLUME: u8 = 0x80;
const APPLY_VOLUMES: u8 = 1 << 5;
const STATUS_HAS_RESPONSE: u8 = 1 << 5;
const STATUS_HAS_DATA: u8 = 1 << 6;
const STATUS_BUSY: u8 = 1 << 7;
const REQUEST_DATA: u8 = 1 << 7;
const ALL_INTERRUPTS: u8 = 0x1F;
const CLEAR_PARAMETERS: u8 = 1 << 6;
const RESPONSE_BYTES: usize = 16;

#[derive(Clone, Copy)]
pub(crate) enum Command {
    Status = 0x01,
    SetLocation = 0x02,
    Read = 0x06,
    Pause = 0x09,
    Initialise = 0x0A,
    Unmute = 0x0C,
    SetFilter = 0x0D,
    SetMode = 0x0E,
    /// Reads without retrying, which would hold up the music.
    Stream = 0x1B,
}

#[derive(Clone, Copy)]
pub(crate) enum Event {
    SectorReady,
    /// The second response of a slow command.
    Completed,
    Accepted,
    Failed {
        status: u8,
        code: u8,
    },
}

pub(crate) fn init() {
    BUS_TIMING.write(0x0002_0943);
    COMMON_DELAY.write(0x0000_1325);
    BANK.write(1);
    INTERRUPT_FLAGS.write(ALL_INTERRUPTS | CLEAR_PARAMETERS);
    INTERRUPT_MASK.write(ALL_INTERRUPTS);
    BANK.write(2);
    LEFT_TO_LEFT.write(UNIT_VOLUME);
    LEFT_TO_RIGHT.write(0);
    BANK.write(3);
    RIGHT_TO_RIGHT.write(UNIT_VOLUME);
    RIGHT_TO_LEFT.write(0);
    AUDIO_CONTROL.write(APPLY_VOLUMES);
    BANK.write(0);
    REQUEST.write(0);
}

pub(crate) fn is_busy() -> bool {
    STATUS.read() & STATUS_BUSY != 0
}

pub(crate) fn send(command: Command, parameters: &[u8]) {
    BANK.write(0);
    parameters.iter().for_each(|&parameter| PARAMETER.write(parameter));
    COMMAND.write(command as u8);
}

/// Serves the pending interrupt. The controller holds back the next one until `handle` returns.
pub(crate) fn serve(handle: impl FnOnce(Event)) {
    BANK.write(1);
    // The flag bits do not all change at the same instant, so the first reading may be a mixture.
    INTERRUPT_FLAGS.read();
    let kind = INTERRUPT_FLAGS.read() & 7;
    let mut response = [0; RESPONSE_BYTES];
    for byte in &mut response {
        if STATUS.read() & STATUS_HAS_RESPONSE == 0 {
            break;
        }
        *byte = RESPONSE.read();
    }
    match kind {
        0 => return,
        1 => handle(Event::SectorReady),
        2 => handle(Event::Completed),
        3 => handle(Event::Accepted),
        _ => handle(Event::Failed { status: response[0], code: response[1] }),
    }
    BANK.write(1);
    INTERRUPT_FLAGS.write(ALL_INTERRUPTS);
}

/// Makes the newest sector available to [`read_words`].
#[must_use]
pub(crate) fn open_sector() -> bool {
    BANK.write(0);
    REQUEST.write(0);
    REQUEST.write(REQUEST_DATA);
    Deadline::in_milliseconds(2).wait_for(|| STATUS.read() & STATUS_HAS_DATA != 0)
}

/// Copies the next words of the open sector. `words` must not be empty.
#[must_use]
pub(crate) fn read_words(words: &mut [u32]) -> bool {
    // SAFETY: the transfer writes exactly `words`, and has ended or been stopped on return.
    unsafe { dma::CD.start(dma::address_of(words), 1 << 16 | words.len() as u32, dma::AT_ONCE) };
    dma::CD.finish(Deadline::in_milliseconds(5))
}
