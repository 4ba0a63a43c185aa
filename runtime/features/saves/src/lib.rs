//! Serves scripts' requests to the memory card, one at a time and a little in each tick.

#![no_std]
#![cfg_attr(target_os = "psx", feature(optimize_attribute))]
#![forbid(unsafe_code)]

mod driver;
pub mod files;
pub mod lua;
pub mod records;

use greybox_gate::gate;
use greybox_script::{Held, Vm};
use greybox_scripting::{Listener, Scripts};
use greybox_state::STATE_BYTES;
use heapless::Deque;

use crate::driver::{Answer, Order, Task};
pub use crate::driver::{CardPort, Mailbox, poll_driver};
use crate::files::{Refusal, Slot};
use crate::records::MOST_BYTES;

const MOST_WAITING: usize = 16;

const _: () = assert!(STATE_BYTES < MOST_BYTES, "a save holds the whole game state");

struct Request {
    order: Order,
    /// For a write: a string of its bytes.
    data: Held,
    listener: Listener,
}

/// The end of a request, for its `on_done`.
pub struct Reply<'a> {
    listener: Listener,
    task: Task,
    answer: Answer,
    mailbox: &'a Mailbox,
}

/// One scene's requests.
pub struct Saves<'a> {
    mailbox: &'a Mailbox,
    card: &'a dyn CardPort,
    poll_driver: &'a mut dyn FnMut(),
    waiting: Deque<Request, MOST_WAITING>,
    /// Of the order in the mailbox, unless an earlier scene gave that.
    listener: Listener,
}

impl<'a> Saves<'a> {
    /// `poll_driver` must call [`poll_driver`] on the mailbox's [driver](Mailbox::card_driver).
    pub fn new(
        mailbox: &'a Mailbox,
        card: &'a dyn CardPort,
        poll_driver: &'a mut dyn FnMut(),
    ) -> Self {
        Self { mailbox, card, poll_driver, waiting: Deque::new(), listener: Listener::default() }
    }

    /// Whether a request is waiting or under way.
    #[inline]
    pub fn is_busy(&self) -> bool {
        self.mailbox.order.get().is_some() || !self.waiting.is_empty()
    }

    /// There must be room.
    fn push(&mut self, request: Request) {
        if request.order.task.changes_card() {
            self.card.count_change_asked();
        }
        let _ = self.waiting.push_back(request);
    }

    /// One tick's work, while it [is busy](Self::is_busy). Gives the reply if that ends a request.
    #[gate(saves, saves)]
    pub fn tick(&mut self, scripts: &Scripts, vm: &mut Vm) -> Option<Reply<'a>> {
        let (task, answer) = self.advance(vm)?;
        let listener = core::mem::take(&mut self.listener);
        if !scripts.is_listening(listener) {
            self.keep_failure(task, answer);
        }
        Some(Reply { listener, task, answer, mailbox: self.mailbox })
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
        while self.mailbox.order.get().is_some_and(|order| order.task.changes_card()) {
            self.hurry(vm);
        }
    }

    /// Works outside the ticks, where no script can be told of an answer.
    #[gate(saves, saves)]
    fn hurry(&mut self, vm: &mut Vm) {
        self.card.heartbeat();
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
            self.card.log(part);
        }
        let mut failures = self.mailbox.failures.borrow_mut();
        if failures.is_full() {
            failures.pop_front();
        }
        let _ = failures.push_back((task, refusal));
    }

    /// One tick's work. Gives the task and its answer if that ends it.
    #[inline(never)]
    fn advance(&mut self, vm: &mut Vm) -> Option<(Task, Answer)> {
        let mailbox = self.mailbox;
        if mailbox.order.get().is_none() {
            let Request { order, mut data, listener } = self.waiting.pop_front()?;
            let bytes = vm.bytes(vm.held(data)).unwrap_or_default();
            mailbox.with_buffer(|buffer| buffer[..bytes.len()].copy_from_slice(bytes));
            mailbox.bytes_to_write.set(bytes.len());
            mailbox.order.set(Some(order));
            vm.release(&mut data);
            self.listener = listener;
        }
        (self.poll_driver)();
        let answer = mailbox.answer.take()?;
        let task = mailbox.order.take()?.task;
        if task.changes_card() {
            self.card.count_change_ended();
        }
        Some((task, answer))
    }
}
