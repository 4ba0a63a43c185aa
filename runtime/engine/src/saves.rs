//! Serves scripts' requests to the memory card, one at a time and a little in each tick.
//!
//! The work is one endless future, the clerk, which outlives scenes. Every transfer lasts a fixed
//! number of ticks, so that an answer comes in the same tick however quick the card is.

use core::cell::Cell;
use core::convert::Infallible;
use core::future::poll_fn;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};

use greybox_hal::pad::card;
use greybox_hal::{host, log};
use greybox_pack::catalog::Catalog;
use greybox_pack::save::{Fault, Frame, MOST_BYTES, Transfer};
use greybox_script::{Held, Vm};
use greybox_sim::save::{self, Bus, Found, Refusal, Slot};
use greybox_sim::state::STATE_BYTES;
use heapless::Deque;

use crate::bindings::report_save;
use crate::game::Game;
use crate::script::Listener;

pub const MOST_WAITING: usize = 16;
/// Video frames for each transfer. With fewer, a game at 20 frames a second would wait for the card.
const TRANSFER_FRAMES: u32 = 3;

const _: () = assert!(STATE_BYTES < MOST_BYTES, "a save holds the whole game state");

#[derive(Clone, Copy)]
pub enum Task {
    Write(Slot),
    Read(Slot),
    Exists(Slot),
    Delete(Slot),
    Format,
}

impl Task {
    pub fn changes_card(self) -> bool {
        !matches!(self, Self::Read(_) | Self::Exists(_))
    }

    pub fn slot(&self) -> Option<&Slot> {
        match self {
            Self::Write(slot) | Self::Read(slot) | Self::Exists(slot) | Self::Delete(slot) => {
                Some(slot)
            }
            Self::Format => None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Order {
    pub task: Task,
    pub port: u8,
}

pub struct Request {
    pub order: Order,
    /// For a write: a string of its bytes.
    pub data: Held,
    pub listener: Listener,
}

/// Only a read finds something.
pub type Answer = save::Result<Option<Found>>;

/// Changes to the card that failed with no `on_done` to tell, the oldest first.
pub type Failures = Deque<(Task, Refusal), MOST_WAITING>;

/// Where scenes and the clerk leave things for each other.
pub struct Desk {
    /// Set until the answer has been collected.
    order: Cell<Option<Order>>,
    answer: Cell<Option<Answer>>,
    /// What is to be written or has been read. The clerk has it while it works.
    buffer: Cell<&'static mut [u8]>,
    bytes_to_write: Cell<usize>,
}

impl Desk {
    /// `buffer` must hold the largest save.
    pub fn new(buffer: &'static mut [u8]) -> Self {
        let (order, answer, bytes_to_write) = Default::default();
        Self { order, answer, buffer: Cell::new(buffer), bytes_to_write }
    }

    /// To be polled once a tick while there is an order.
    pub async fn clerk(&self, catalog: &Catalog) -> Infallible {
        let bus = PacedBus { ticks: TRANSFER_FRAMES.div_ceil(catalog.tick_divider) };
        let mut saves = save::Saves::new(bus, &catalog.save);
        loop {
            if let Some(Order { task, port }) = self.order.get() {
                let (buffer, bytes) = (self.buffer.take(), self.bytes_to_write.get());
                saves.use_port(port);
                self.answer.set(Some(match task {
                    Task::Read(slot) => saves.read(slot, buffer).await.map(Some),
                    Task::Write(slot) => saves.write(slot, &buffer[..bytes]).await.map(|()| None),
                    Task::Exists(slot) => saves.exists(slot).await.map(|()| None),
                    Task::Delete(slot) => saves.delete(slot).await.map(|()| None),
                    Task::Format => saves.format().await.map(|()| None),
                }));
                self.buffer.set(buffer);
            }
            wait(1).await;
        }
    }
}

struct PacedBus {
    ticks: u32,
}

impl Bus for PacedBus {
    async fn transfer(&mut self, transfer: Transfer, data: &mut Frame) -> Result<(), Fault> {
        card::begin(transfer, data);
        wait(self.ticks).await;
        // Only a slow game is kept waiting here. Every step of a transfer has a time-out.
        loop {
            if let Some(outcome) = card::outcome(data) {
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

/// One scene's requests.
pub struct Saves<'a> {
    desk: &'a Desk,
    clerk: Pin<&'a mut dyn Future<Output = Infallible>>,
    waiting: Deque<Request, MOST_WAITING>,
    /// Of the order on the desk, unless an earlier scene gave that.
    listener: Listener,
    pub failures: &'a mut Failures,
}

impl<'a> Saves<'a> {
    pub fn new(
        desk: &'a Desk,
        clerk: Pin<&'a mut dyn Future<Output = Infallible>>,
        failures: &'a mut Failures,
    ) -> Self {
        Self { desk, clerk, waiting: Deque::new(), listener: Listener::default(), failures }
    }

    #[inline]
    pub fn is_busy(&self) -> bool {
        self.desk.order.get().is_some() || !self.waiting.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.waiting.is_full()
    }

    /// There must be room.
    pub fn push(&mut self, request: Request) {
        if request.order.task.changes_card() {
            host::count_card_change_asked();
        }
        let _ = self.waiting.push_back(request);
    }

    /// Lends what is to be written or has been read, between two orders.
    pub fn with_buffer<T>(&self, work: impl FnOnce(&mut [u8]) -> T) -> T {
        let buffer = self.desk.buffer.take();
        let result = work(buffer);
        self.desk.buffer.set(buffer);
        result
    }

    /// The scene's heap holds the data of waiting writes, so they must start before it goes. The
    /// last goes on in the next scene.
    #[inline(never)]
    pub fn hand_over(&mut self, vm: &mut Vm) {
        while self.waiting.iter().any(|request| request.order.task.changes_card()) {
            self.hurry(vm);
        }
    }

    /// Ends every change to the card, for a game that quits.
    #[inline(never)]
    pub fn finish(&mut self, vm: &mut Vm) {
        self.hand_over(vm);
        while self.desk.order.get().is_some_and(|order| order.task.changes_card()) {
            self.hurry(vm);
        }
    }

    /// Works outside the ticks, where no script can be told of an answer.
    #[inline(never)]
    fn hurry(&mut self, vm: &mut Vm) {
        host::heartbeat();
        if let Some((task, answer)) = self.advance(vm) {
            self.keep_failure(task, answer);
        }
    }

    /// Logs a change that failed unheard, and keeps it for `Save.TakeFailure`.
    #[inline(never)]
    fn keep_failure(&mut self, task: Task, answer: Answer) {
        let Err(refusal) = answer else { return };
        let what: &[u8] = match task {
            Task::Write(_) => b"Write of slot ",
            // With no file to delete, the card is as the game wants it.
            Task::Delete(_) if refusal != Refusal::Missing => b"Delete of slot ",
            Task::Format => b"Format",
            _ => return,
        };
        let (slot, reason) = (task.slot().map_or(&[][..], Slot::name), refusal.word().as_bytes());
        for part in [b"warning: Save.", what, slot, b" failed: ", reason, b"\n"] {
            log::write(part);
        }
        if self.failures.is_full() {
            self.failures.pop_front();
        }
        let _ = self.failures.push_back((task, refusal));
    }

    /// One tick's work. Gives the task and its answer if that ends it.
    #[inline(never)]
    fn advance(&mut self, vm: &mut Vm) -> Option<(Task, Answer)> {
        let desk = self.desk;
        if desk.order.get().is_none() {
            let Request { order, mut data, listener } = self.waiting.pop_front()?;
            let bytes = vm.bytes(vm.held(data)).unwrap_or_default();
            self.with_buffer(|buffer| buffer[..bytes.len()].copy_from_slice(bytes));
            desk.bytes_to_write.set(bytes.len());
            desk.order.set(Some(order));
            vm.release(&mut data);
            self.listener = listener;
        }
        let _ = self.clerk.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        let answer = desk.answer.take()?;
        let task = desk.order.take()?.task;
        if task.changes_card() {
            host::count_card_change_ended();
        }
        Some((task, answer))
    }
}

impl Game<'_> {
    #[inline]
    pub fn tick_saves(&mut self, vm: &mut Vm) {
        if self.saves.is_busy() {
            self.serve_card(vm);
        }
    }

    #[inline(never)]
    fn serve_card(&mut self, vm: &mut Vm) {
        let Some((task, answer)) = self.saves.advance(vm) else { return };
        let mut listener = core::mem::take(&mut self.saves.listener);
        if !self.is_listening(listener) {
            self.saves.keep_failure(task, answer);
        }
        self.run_listener(vm, listener, &|game, vm, on_done| {
            report_save(game, vm, on_done, task, answer)
        });
        listener.release(vm);
    }
}
