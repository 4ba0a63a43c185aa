//! The card driver: one endless future, which outlives scenes and serves one order at a time.
//!
//! Every transfer lasts a fixed number of ticks, so that an answer comes in the same tick however
//! quick the card is.

use core::cell::{Cell, RefCell};
use core::convert::Infallible;
use core::future::poll_fn;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};

use greybox_console::card::{Fault, Frame, Transfer};
use greybox_gate::gate;
use greybox_scripting::Console;
use heapless::Deque;

use crate::MOST_WAITING;
use crate::files::{self, Bus, Found, Refusal, SaveFiles, Slot};
use crate::records::SaveSettings;

/// Video frames for each transfer. With fewer, a game at 20 frames a second would wait for the card.
const TRANSFER_FRAMES: u32 = 3;

/// What saves need of the machine.
/// The defaults are those of a machine with no card and no harness.
pub trait CardPort: Console {
    /// Starts to read or write a frame of a card.
    fn begin_transfer(&self, _transfer: Transfer, _data: &Frame) {}

    /// `None` while the transfer is under way. A read fills `data`.
    fn transfer_outcome(&self, _data: &mut Frame) -> Option<Result<(), Fault>> {
        Some(Err(Fault::NoAnswer))
    }

    /// Tells the harness that a change to the card has been asked for.
    fn count_change_asked(&self) {}

    /// Tells the harness that one has succeeded or failed.
    fn count_change_ended(&self) {}

    /// Tells the harness that a game which waits for the card has not hung.
    fn heartbeat(&self) {}
}

#[derive(Clone, Copy)]
pub(crate) enum Task {
    Write(Slot),
    Read(Slot),
    Exists(Slot),
    Delete(Slot),
    Format,
}

impl Task {
    pub(crate) fn changes_card(self) -> bool {
        !matches!(self, Self::Read(_) | Self::Exists(_))
    }

    pub(crate) fn slot(&self) -> Option<&Slot> {
        match self {
            Self::Write(slot) | Self::Read(slot) | Self::Exists(slot) | Self::Delete(slot) => {
                Some(slot)
            }
            Self::Format => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Order {
    pub(crate) task: Task,
    pub(crate) port: u8,
}

/// Only a read finds something.
pub(crate) type Answer = files::Result<Option<Found>>;

/// Orders from a scene's scripts, and the card driver's answers. It outlives scenes.
pub struct Mailbox {
    /// Set until the answer has been collected.
    pub(crate) order: Cell<Option<Order>>,
    pub(crate) answer: Cell<Option<Answer>>,
    pub(crate) bytes_to_write: Cell<usize>,
    /// The card that scripts have chosen.
    pub(crate) port: Cell<u8>,
    /// Changes to the card that failed with no `on_done` to tell, the oldest first.
    pub(crate) failures: RefCell<Deque<(Task, Refusal), MOST_WAITING>>,
    /// What is to be written or has been read. The driver has it while it works.
    buffer: Cell<&'static mut [u8]>,
}

impl Mailbox {
    /// `buffer` must hold the largest save.
    pub fn new(buffer: &'static mut [u8]) -> Self {
        let (order, answer, bytes_to_write, port, failures) = Default::default();
        Self { order, answer, bytes_to_write, port, failures, buffer: Cell::new(buffer) }
    }

    /// The driver, for [`poll_driver`]. `tick_divider` is the video frames in a tick.
    pub async fn card_driver(
        &self,
        card: &dyn CardPort,
        settings: &SaveSettings,
        tick_divider: u32,
    ) -> Infallible {
        let bus = PacedBus { card, ticks: TRANSFER_FRAMES.div_ceil(tick_divider) };
        let mut files = SaveFiles::new(bus, settings);
        loop {
            if let Some(Order { task, port }) = self.order.get() {
                let (buffer, bytes) = (self.buffer.take(), self.bytes_to_write.get());
                files.use_port(port);
                self.answer.set(Some(match task {
                    Task::Read(slot) => files.read(slot, buffer).await.map(Some),
                    Task::Write(slot) => files.write(slot, &buffer[..bytes]).await.map(|()| None),
                    Task::Exists(slot) => files.exists(slot).await.map(|()| None),
                    Task::Delete(slot) => files.delete(slot).await.map(|()| None),
                    Task::Format => files.format().await.map(|()| None),
                }));
                self.buffer.set(buffer);
            }
            wait(1).await;
        }
    }

    /// Lends what is to be written or has been read, between two orders.
    pub(crate) fn with_buffer<T>(&self, work: impl FnOnce(&mut [u8]) -> T) -> T {
        let buffer = self.buffer.take();
        let result = work(buffer);
        self.buffer.set(buffer);
        result
    }
}

/// Gives the driver a tick's work.
#[gate(saves, saves)]
#[cfg_attr(target_os = "psx", optimize(size))]
pub fn poll_driver(driver: Pin<&mut impl Future<Output = Infallible>>) {
    let Poll::Pending = driver.poll(&mut Context::from_waker(Waker::noop()));
}

struct PacedBus<'c> {
    card: &'c dyn CardPort,
    ticks: u32,
}

impl Bus for PacedBus<'_> {
    async fn transfer(&mut self, transfer: Transfer, data: &mut Frame) -> Result<(), Fault> {
        self.card.begin_transfer(transfer, data);
        wait(self.ticks).await;
        // Only a slow game is kept waiting here. Every step of a transfer has a time-out.
        loop {
            if let Some(outcome) = self.card.transfer_outcome(data) {
                return outcome;
            }
        }
    }
}

fn wait(mut ticks: u32) -> impl Future<Output = ()> {
    poll_fn(move |_| {
        let Some(left) = ticks.checked_sub(1) else { return Poll::Ready(()) };
        ticks = left;
        Poll::Pending
    })
}
