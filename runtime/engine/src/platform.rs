//! The drivers, as the game sees them.

use greybox_console::card::{Fault, Frame, Transfer};
use greybox_console::pad::{Motors, PORTS};
use greybox_game::Platform;
use greybox_hal::pad::{self, card};
use greybox_hal::{host, log, timer};
use greybox_saves::CardPort;
use greybox_scene::overflow::{Limit, Overflows};
use greybox_scripting::Console;

pub(crate) struct PlayStation;

impl Console for PlayStation {
    fn cycles(&self) -> u32 {
        timer::cycles()
    }

    fn log(&self, bytes: &[u8]) {
        log::write(bytes);
    }

    fn count_script_error(&self) {
        host::count_recoverable_error();
    }
}

impl CardPort for PlayStation {
    fn begin_transfer(&self, transfer: Transfer, data: &Frame) {
        card::begin(transfer, data);
    }

    fn transfer_outcome(&self, data: &mut Frame) -> Option<Result<(), Fault>> {
        card::outcome(data)
    }

    fn count_change_asked(&self) {
        host::count_card_change_asked();
    }

    fn count_change_ended(&self) {
        host::count_card_change_ended();
    }

    fn heartbeat(&self) {
        host::heartbeat();
    }
}

impl Overflows for PlayStation {
    fn count(&self, limit: Limit, count: u32) {
        host::count_overflow(limit as usize, count);
    }
}

impl Platform for PlayStation {
    fn vibrate(&self, motors: [Motors; PORTS]) {
        pad::vibrate(motors);
    }

    fn quit(&self, status: i32) -> ! {
        host::quit(status)
    }
}
