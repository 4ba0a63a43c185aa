//! Reads and writes a memory card's frames in the background, one in a video frame at most.
//!
//! A transfer takes the bus at a vertical blank, and is over long before the pads are sampled.
//! It advances only while they are.

use greybox_console::card::{FRAME_BYTES, Fault, Frame, Transfer};

use super::DRIVER;
use super::bus::{BYTE_CYCLES, Bus};
use crate::{timer, video};

const CARD: u8 = 0x81;
const FLAG_AT: usize = 1;
const FLAG_NEW_CARD: u8 = 1 << 3;
const ADDRESS_AT: usize = 4;
const WRITE_DATA_AT: usize = 6;
const WRITE_BYTES: usize = WRITE_DATA_AT + FRAME_BYTES + 4;
/// A read's answer repeats the address, and goes on with the data and their checksum.
const READ_ADDRESS_AT: usize = 8;
const READ_DATA_AT: usize = 10;
const READ_BYTES: usize = READ_DATA_AT + FRAME_BYTES + 2;
const GOOD: u8 = b'G';

/// Sony's cards take 31,000 cycles over one byte of a read.
const TIME_OUT_CYCLES: u32 = 60_000;
/// From the start of a write to the next transfer, in video frames. A card needs two to itself.
const FRAMES_AFTER_WRITE: u32 = 3;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Idle,
    Waiting,
    UnderWay,
    Over(Result<(), Fault>),
}

pub(super) struct Exchange {
    stage: Stage,
    transfer: Transfer,
    /// Each byte is replaced by its answer.
    bytes: [u8; READ_BYTES],
    sent: usize,
    length: usize,
    /// The vertical blank at which the last write began.
    last_write: u32,
}

/// Starts a transfer. `data` matters only to a write.
pub fn begin(transfer: Transfer, data: &Frame) {
    let mut bytes = [0; READ_BYTES];
    bytes[..2].copy_from_slice(&[CARD, if transfer.write { b'W' } else { b'R' }]);
    bytes[ADDRESS_AT..][..2].copy_from_slice(&transfer.frame.to_be_bytes());
    if transfer.write {
        bytes[WRITE_DATA_AT..][..FRAME_BYTES].copy_from_slice(data);
        bytes[WRITE_DATA_AT + FRAME_BYTES] = parity(&bytes[ADDRESS_AT..]);
    }
    let length = if transfer.write { WRITE_BYTES } else { READ_BYTES };
    DRIVER.with(|driver| {
        let last_write = driver.card.last_write;
        driver.card =
            Exchange { stage: Stage::Waiting, transfer, bytes, sent: 0, length, last_write };
    });
}

/// How the transfer ended, once it has. A read that succeeded fills `data`.
pub fn outcome(data: &mut Frame) -> Option<Result<(), Fault>> {
    let (outcome, transfer, bytes, length) = DRIVER.with(|driver| {
        let card = &mut driver.card;
        let Stage::Over(outcome) = card.stage else { return None };
        card.stage = Stage::Idle;
        Some((outcome, card.transfer, card.bytes, card.length))
    })?;
    Some(outcome.and_then(|()| {
        let read_is_whole = || {
            bytes[READ_ADDRESS_AT..READ_DATA_AT] == transfer.frame.to_be_bytes()
                && parity(&bytes[READ_ADDRESS_AT..READ_BYTES - 1]) == 0
        };
        if bytes[length - 1] != GOOD || !(transfer.write || read_is_whole()) {
            return Err(Fault::Garbled);
        }
        if !transfer.write {
            data.copy_from_slice(&bytes[READ_DATA_AT..][..FRAME_BYTES]);
        }
        Ok(())
    }))
}

fn parity(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, byte| sum ^ byte)
}

impl Exchange {
    pub(super) const IDLE: Self = Self {
        stage: Stage::Idle,
        transfer: Transfer { port: 0, frame: 0, write: false, accept_new: false },
        bytes: [0; READ_BYTES],
        sent: 0,
        length: 0,
        last_write: 0,
    };

    #[inline(always)]
    pub(super) fn is_waiting(&self) -> bool {
        matches!(self.stage, Stage::Waiting)
    }

    /// Says whether it took the bus.
    pub(super) fn start(&mut self, bus: &mut Bus) -> bool {
        if video::vblanks().wrapping_sub(self.last_write) < FRAMES_AFTER_WRITE {
            return false;
        }
        if self.transfer.write {
            self.last_write = video::vblanks();
        }
        self.stage = Stage::UnderWay;
        bus.select(self.transfer.port.into());
        true
    }

    #[inline(never)]
    pub(super) fn on_acknowledge(&mut self, bus: &mut Bus) {
        bus.clear_acknowledge();
        let index = self.sent.wrapping_sub(1);
        if index >= self.length - 1 || !matches!(self.stage, Stage::UnderWay) {
            return;
        }
        let byte = bus.receive().unwrap_or(0xFF);
        self.bytes[index] = byte;
        if index == FLAG_AT && byte & FLAG_NEW_CARD != 0 && !self.transfer.accept_new {
            // The time-out then frees the bus.
            self.stage = Stage::Over(Err(Fault::NewCard));
            return timer::set_alarm(BYTE_CYCLES);
        }
        self.send(bus);
    }

    /// Says whether the bus is free again.
    #[inline(never)]
    pub(super) fn on_alarm(&mut self, bus: &mut Bus) -> bool {
        let byte = bus.receive();
        if self.sent == 0 {
            self.send(bus);
            return false;
        }
        bus.release();
        if matches!(self.stage, Stage::UnderWay) {
            let last = byte.filter(|_| self.sent == self.length).ok_or(Fault::NoAnswer);
            self.stage = Stage::Over(last.map(|byte| self.bytes[self.length - 1] = byte));
        }
        true
    }

    #[inline(always)]
    fn send(&mut self, bus: &mut Bus) {
        bus.transmit(self.bytes[self.sent]);
        self.sent += 1;
        // The last byte is never acknowledged.
        timer::set_alarm(if self.sent == self.length { BYTE_CYCLES } else { TIME_OUT_CYCLES });
    }
}
