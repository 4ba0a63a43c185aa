//! Samples both pads in the background, just before the vertical blank.
//!
//! This module is the bus's one owner. Each video frame starts with housekeeping (setting up new
//! pads, or a memory card's frame), sleeps, and ends with the sample.

mod bus;
pub mod card;
mod protocol;

use core::num::NonZeroU8;

use bus::{Bus, Reply};
use greybox_console::pad::PORTS;
pub use greybox_console::pad::{Buttons, Motors, Pad, PadKind, Stick};
use heapless::Deque;

use crate::interrupt::{Guarded, InHandler};
use crate::timer::{self, Deadline};
use crate::video::{self, Standard};
use crate::{gpu, host};

/// While this many samples wait, no more are taken.
pub const QUEUE_SAMPLES: usize = 4;

/// How long before the vertical blank a sample starts, until a pad proves too slow for it.
const LEAD_CYCLES: u32 = PORTS as u32 * bus::EXCHANGE_CYCLES + 2000;
/// A sample that runs into the blank makes the next start this much sooner, down to the earliest.
const LEAD_STEP_CYCLES: u32 = 8192;
const EARLIEST_START: u32 = Standard::Ntsc.cycles_per_frame() / 4 * 3;
/// PCSX-ReARMed's ports are empty for 32 frames after power-on, and without a BIOS a game starts
/// sooner than that.
const PLUG_IN_FRAMES: u32 = 40;
/// A shorter sleep is not worth its interrupt.
const SHORTEST_SLEEP: u32 = 2000;

static DRIVER: Guarded<Driver> = Guarded::new(Driver {
    bus: Bus::new(),
    mode: Mode::Stopped,
    activity: Activity::Idle,
    frames_to_skip: 0,
    sample_starts_at: 0,
    sample_is_late: false,
    replies: [Reply::NONE; PORTS],
    housekeeping_due: false,
    set_up_sent: [0; PORTS],
    motors: [Motors::STILL; PORTS],
    queue: Deque::new(),
    card: card::Exchange::IDLE,
});

struct Driver {
    bus: Bus,
    mode: Mode,
    activity: Activity,
    frames_to_skip: u8,
    /// In cycles after the vertical blank.
    sample_starts_at: u32,
    /// The vertical blank came while the pads were being read.
    sample_is_late: bool,
    replies: [Reply; PORTS],
    housekeeping_due: bool,
    /// How many of [`protocol::SET_UP`] each pad has been sent.
    set_up_sent: [u8; PORTS],
    motors: [Motors; PORTS],
    /// Decoding is left to the main program, to keep the interrupt path short.
    queue: Deque<[Reply; PORTS], QUEUE_SAMPLES>,
    card: card::Exchange,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Stopped,
    /// Reading the pads without queueing samples, until those connected are set up.
    Settling,
    Sampling {
        divider: NonZeroU8,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Activity {
    Idle,
    SettingUp,
    Card,
    Sleeping,
    Reading { port: u8 },
}

/// Starts taking a sample every `divider` video frames. Samples still queued are kept.
///
/// It first waits until connected pads are set up, so that the first sample already has its
/// sticks: a frame or two, and four more for each new pad.
///
/// # Panics
/// If `divider` is 0.
pub fn start(divider: u8) {
    let divider = NonZeroU8::new(divider).expect("the pad divider is at least 1");
    stop();
    DRIVER.with(|driver| {
        driver.bus.reset();
        driver.sample_starts_at = gpu::standard().cycles_per_frame() - LEAD_CYCLES;
        driver.frames_to_skip = 0;
        driver.motors = [Motors::STILL; PORTS];
    });
    while !settle() && video::vblanks() < PLUG_IN_FRAMES {}
    DRIVER.with(|driver| driver.mode = Mode::Sampling { divider });
}

/// Sets up the pads that are connected, and says whether the first port has one.
fn settle() -> bool {
    DRIVER.with(|driver| driver.mode = Mode::Settling);
    // A pad with a loose plug may never settle. Sampling works all the same.
    let _ = Deadline::in_milliseconds(300).wait_for(|| {
        host::heartbeat();
        DRIVER.with(|driver| driver.mode == Mode::Stopped)
    });
    stop();
    DRIVER.with(|driver| !driver.replies[0].is_none())
}

/// Takes no more samples. Those already queued stay there.
pub fn stop() {
    DRIVER.with(|driver| driver.mode = Mode::Stopped);
    // Every step of an exchange has a time-out, so this ends.
    while DRIVER.with(|driver| {
        if driver.activity == Activity::Sleeping {
            driver.go_idle();
        }
        driver.activity != Activity::Idle
    }) {}
}

/// Runs the motors like this from the next sample until the next [`start`].
pub fn vibrate(motors: [Motors; PORTS]) {
    DRIVER.with(|driver| driver.motors = motors);
}

/// How many samples [`next_sample`] has to give, up to [`QUEUE_SAMPLES`].
pub fn samples_waiting() -> usize {
    DRIVER.with(|driver| driver.queue.len())
}

/// The oldest sample not yet handed out.
pub fn next_sample() -> Option<[Pad; PORTS]> {
    DRIVER.with(|driver| driver.queue.pop_front()).map(|replies| replies.map(protocol::decode))
}

#[inline(always)]
pub(crate) fn on_vertical_blank(context: &mut InHandler) {
    let driver = DRIVER.in_handler(context);
    match driver.activity {
        Activity::Idle => driver.begin_frame(),
        Activity::Reading { .. } => driver.sample_is_late = true,
        _ => {}
    }
}

#[inline(always)]
pub(crate) fn on_acknowledge(context: &mut InHandler) {
    let driver = DRIVER.in_handler(context);
    if driver.activity == Activity::Card {
        return driver.card.on_acknowledge(&mut driver.bus);
    }
    driver.bus.on_acknowledge();
}

#[inline(always)]
pub(crate) fn on_alarm(context: &mut InHandler) {
    let driver = DRIVER.in_handler(context);
    if driver.activity == Activity::Idle {
        return;
    }
    if driver.activity == Activity::Card {
        if !driver.card.on_alarm(&mut driver.bus) {
            return;
        }
    } else if driver.activity != Activity::Sleeping {
        let Some(&reply) = driver.bus.on_alarm() else { return };
        if let Activity::Reading { port } = driver.activity {
            return driver.record(usize::from(port) % PORTS, reply);
        }
    }
    driver.sleep_or_read();
}

impl Driver {
    #[inline(always)]
    fn begin_frame(&mut self) {
        if self.mode == Mode::Stopped {
            return;
        }
        if self.frames_to_skip > 0 {
            self.frames_to_skip -= 1;
        } else if self.housekeeping_due || self.card.is_waiting() {
            self.do_housekeeping();
        } else {
            self.sleep_or_read();
        }
    }

    /// Every sample is a tick, so a frame whose blank found the bus busy must still get its own.
    #[cold]
    #[inline(never)]
    fn begin_frame_late(&mut self) {
        self.sample_is_late = false;
        self.sample_starts_at = (self.sample_starts_at - LEAD_STEP_CYCLES).max(EARLIEST_START);
        self.begin_frame();
    }

    /// Sends one message to a pad that is not yet set up, or else gives the card its turn.
    #[cold]
    #[inline(never)]
    fn do_housekeeping(&mut self) {
        self.housekeeping_due = false;
        for (port, sent) in self.set_up_sent.iter_mut().enumerate() {
            if let Some(message) = protocol::SET_UP.get(usize::from(*sent))
                && !self.replies[port].is_none()
            {
                *sent += 1;
                self.activity = Activity::SettingUp;
                return self.bus.begin(port, message, Motors::STILL);
            }
        }
        if self.card.is_waiting() && self.card.start(&mut self.bus) {
            self.activity = Activity::Card;
        } else {
            self.sleep_or_read();
        }
    }

    #[inline(never)]
    #[unsafe(link_section = ".text.interrupt.pad_sleep_or_read")]
    fn sleep_or_read(&mut self) {
        let remaining = self.sample_starts_at.saturating_sub(video::cycles_since_vblank());
        if remaining >= SHORTEST_SLEEP {
            self.activity = Activity::Sleeping;
            timer::set_alarm(remaining.min(timer::LONGEST_ALARM));
        } else if self.queue.is_full() && self.mode != Mode::Settling {
            self.go_idle();
        } else {
            self.read(0);
        }
    }

    #[inline(always)]
    fn read(&mut self, port: usize) {
        self.activity = Activity::Reading { port: port as u8 };
        self.bus.begin(port, &protocol::READ, self.motors[port % PORTS]);
    }

    #[inline(always)]
    fn record(&mut self, port: usize, reply: Reply) {
        let before = core::mem::replace(&mut self.replies[port], reply);
        if reply.is_none() || protocol::has_reset(before, reply) {
            self.set_up_sent[port] = 0;
        }
        if !reply.is_none() && usize::from(self.set_up_sent[port]) < protocol::SET_UP.len() {
            self.housekeeping_due = true;
        }
        if port + 1 < PORTS {
            return self.read(port + 1);
        }
        self.go_idle();
        match self.mode {
            Mode::Sampling { divider } if self.queue.push_back(self.replies).is_ok() => {
                host::count_pad_sample();
                self.frames_to_skip = divider.get() - 1;
            }
            Mode::Settling if !self.housekeeping_due => self.mode = Mode::Stopped,
            _ => {}
        }
        if self.sample_is_late {
            self.begin_frame_late();
        }
    }

    #[inline(always)]
    fn go_idle(&mut self) {
        self.activity = Activity::Idle;
        timer::cancel_alarm();
    }
}
