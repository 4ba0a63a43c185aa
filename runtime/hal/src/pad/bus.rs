//! The serial bus that pads and memory cards share, one exchange at a time, driven by interrupts.

use greybox_console::pad::Motors;

use crate::interrupt::Source;
use crate::register::Register;
use crate::timer;

const DATA: Register<u8> = Register::at(0x1040);
const STATUS: Register<u16> = Register::at(0x1044);
const MODE: Register<u16> = Register::at(0x1048);
const CONTROL: Register<u16> = Register::at(0x104A);
const BAUD: Register<u16> = Register::at(0x104E);

const STATUS_RECEIVED: u16 = 1 << 1;
const STATUS_ACKNOWLEDGING: u16 = 1 << 7;
const CONTROL_TRANSMIT: u16 = 1 << 0;
const CONTROL_SELECT: u16 = 1 << 1;
const CONTROL_CLEAR_INTERRUPT: u16 = 1 << 4;
const CONTROL_RESET: u16 = 1 << 6;
const CONTROL_INTERRUPT_ON_ACKNOWLEDGE: u16 = 1 << 12;
const CONTROL_PORT_SHIFT: usize = 13;
const MODE_8_BITS: u16 = 0x000D;
/// 250 kHz.
const CYCLES_PER_BIT: u16 = 136;

/// An original DualShock does not answer unless it has been selected for a while.
const SELECT_CYCLES: u32 = 8192;
pub(crate) const BYTE_CYCLES: u32 = 8 * CYCLES_PER_BIT as u32 + 256;
/// A device acknowledges a byte within 100 microseconds.
const TIME_OUT_CYCLES: u32 = BYTE_CYCLES + 3400;
/// Far longer than an acknowledge pulse.
const PULSE_POLLS: u32 = 64;

pub(crate) const MESSAGE_BYTES: usize = 9;
const HEADER_BYTES: usize = 3;
const ID_INDEX: usize = 1;
/// The longest exchange with a pad that takes 15 microseconds to acknowledge.
pub(crate) const EXCHANGE_CYCLES: u32 = SELECT_CYCLES + MESSAGE_BYTES as u32 * (BYTE_CYCLES + 800);

pub(crate) type Message = [u8; MESSAGE_BYTES];

/// Aligned, so that copying it takes three loads.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub(crate) struct Reply(pub Message);

impl Reply {
    /// What an empty port sends.
    pub(crate) const NONE: Self = Self([0xFF; MESSAGE_BYTES]);

    /// The kind of device in the upper half, and the reply's length in the lower.
    pub(crate) fn id(&self) -> u8 {
        self.0[ID_INDEX]
    }

    pub(crate) fn is_none(&self) -> bool {
        self.id() == Self::NONE.id()
    }
}

pub(crate) struct Bus {
    request: &'static Message,
    /// Bits that are added to the request.
    extra: Message,
    reply: Reply,
    sent: usize,
    length: usize,
    control: u16,
}

impl Bus {
    pub(crate) const fn new() -> Self {
        Self {
            request: &[0; MESSAGE_BYTES],
            extra: [0; MESSAGE_BYTES],
            reply: Reply::NONE,
            sent: 0,
            length: 0,
            control: 0,
        }
    }

    pub(crate) fn reset(&mut self) {
        CONTROL.write(CONTROL_RESET);
        MODE.write(MODE_8_BITS);
        BAUD.write(CYCLES_PER_BIT);
        CONTROL.write(0);
    }

    /// Selects a port. The exchange then advances in `on_alarm` and `on_acknowledge`.
    #[inline(never)]
    #[unsafe(link_section = ".text.interrupt.bus_begin")]
    pub(crate) fn begin(&mut self, port: usize, request: &'static Message, motors: Motors) {
        self.request = request;
        self.extra[HEADER_BYTES] = motors.small.into();
        self.extra[HEADER_BYTES + 1] = motors.large;
        self.length = MESSAGE_BYTES;
        self.select(port);
    }

    /// The alarm goes off when the device is ready for the first byte.
    #[inline(always)]
    pub(crate) fn select(&mut self, port: usize) {
        self.control = (port as u16) << CONTROL_PORT_SHIFT
            | CONTROL_TRANSMIT
            | CONTROL_SELECT
            | CONTROL_CLEAR_INTERRUPT
            | CONTROL_INTERRUPT_ON_ACKNOWLEDGE;
        CONTROL.write(self.control);
        timer::set_alarm(SELECT_CYCLES);
    }

    #[inline(always)]
    pub(crate) fn clear_acknowledge(&mut self) {
        // The interrupt cannot be cleared while the pulse lasts.
        let mut polls = PULSE_POLLS;
        while STATUS.read() & STATUS_ACKNOWLEDGING != 0 && polls > 0 {
            polls -= 1;
        }
        CONTROL.write(self.control);
        Source::PadBus.acknowledge();
    }

    /// The answer to the last byte sent. Before the first, this makes the receiver listen.
    #[inline(always)]
    pub(crate) fn receive(&mut self) -> Option<u8> {
        let received = STATUS.read() & STATUS_RECEIVED != 0;
        let byte = DATA.read();
        received.then_some(byte)
    }

    #[inline(always)]
    pub(crate) fn transmit(&mut self, byte: u8) {
        DATA.write(byte);
    }

    #[inline(always)]
    pub(crate) fn release(&mut self) {
        self.control = CONTROL_CLEAR_INTERRUPT;
        CONTROL.write(self.control);
    }

    #[inline(always)]
    pub(crate) fn on_acknowledge(&mut self) {
        self.clear_acknowledge();
        let index = self.sent.wrapping_sub(1);
        if index < MESSAGE_BYTES - 1 && self.sent < self.length {
            let byte = DATA.read();
            self.reply.0[index] = byte;
            if index == ID_INDEX {
                // The ID counts the halfwords that follow the header; 0 stands for 16.
                let halfwords = usize::from(byte.wrapping_sub(1) & 0x0F) + 1;
                self.length = (HEADER_BYTES + 2 * halfwords).min(MESSAGE_BYTES);
            }
            self.send(index + 1);
        }
    }

    /// Gives the reply once the exchange is over. A device that stops halfway has sent none.
    #[inline(always)]
    pub(crate) fn on_alarm(&mut self) -> Option<&Reply> {
        let byte = self.receive();
        if self.sent == 0 {
            self.send(0);
            return None;
        }
        self.release();
        let sent = core::mem::take(&mut self.sent);
        match (self.reply.0.get_mut(sent - 1), byte) {
            (Some(last), Some(byte)) if sent == self.length => *last = byte,
            _ => self.reply.0[ID_INDEX] = Reply::NONE.id(),
        }
        Some(&self.reply)
    }

    #[inline(always)]
    fn send(&mut self, index: usize) {
        self.transmit(self.request[index] | self.extra[index]);
        self.sent = index + 1;
        // The last byte is never acknowledged.
        timer::set_alarm(if self.sent == self.length { BYTE_CYCLES } else { TIME_OUT_CYCLES });
    }
}
