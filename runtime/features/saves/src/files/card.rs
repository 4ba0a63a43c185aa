//! Frames of one card, read and written with care.

use greybox_console::card::{FRAME_BYTES, Fault, Frame, Transfer};
use greybox_console::pad::PORTS;

use super::{Refusal, Result};

pub(crate) const MAGIC: &[u8; 2] = b"MC";
/// The frame that the file system keeps for trial writes.
pub(crate) const TEST_FRAME: u16 = 63;
const ATTEMPTS: u8 = 3;

/// The hardware.
pub trait Bus {
    /// `data` is what a write sends, and where a read lands.
    fn transfer(
        &mut self,
        transfer: Transfer,
        data: &mut Frame,
    ) -> impl Future<Output = core::result::Result<(), Fault>>;
}

pub(crate) struct Card<B> {
    bus: B,
    pub port: u8,
    /// Whether the game has used a card in each port.
    met: [bool; PORTS],
    /// The frame that was last read or written.
    data: Frame,
}

impl<B: Bus> Card<B> {
    pub(crate) fn new(bus: B) -> Self {
        Self { bus, port: 0, met: [false; PORTS], data: [0; FRAME_BYTES] }
    }

    /// Makes sure that a formatted card is there. If it is `to_change`, a card other than the one
    /// that the game last used is refused, once.
    pub(crate) async fn probe(&mut self, to_change: bool) -> Result<()> {
        let is_new = match self.transfer(0, false, false).await {
            Err(Refusal::Swapped) => self.transfer(0, false, true).await.map(|()| true)?,
            other => other.map(|()| false)?,
        };
        if !self.data.starts_with(MAGIC) {
            return Err(Refusal::Unformatted);
        }
        if is_new {
            self.adopt().await?;
        }
        let met = core::mem::replace(&mut self.met[usize::from(self.port)], true);
        if is_new && met && to_change { Err(Refusal::Swapped) } else { Ok(()) }
    }

    /// A card calls itself new until it is written, so the test frame is written back unchanged.
    /// From then on, a card that calls itself new is another one.
    pub(crate) async fn adopt(&mut self) -> Result<()> {
        self.transfer(TEST_FRAME, false, true).await?;
        self.transfer(TEST_FRAME, true, true).await
    }

    pub(crate) async fn read(&mut self, frame: u16) -> Result<&Frame> {
        self.transfer(frame, false, false).await?;
        Ok(&self.data)
    }

    /// Reads the frame back, because a worn card accepts what it cannot keep.
    pub(crate) async fn write(&mut self, frame: u16, data: &Frame) -> Result<()> {
        for _ in 0..ATTEMPTS {
            self.data = *data;
            self.transfer(frame, true, false).await?;
            if self.read(frame).await? == data {
                return Ok(());
            }
        }
        Err(Refusal::Failed)
    }

    async fn transfer(&mut self, frame: u16, write: bool, accept_new: bool) -> Result<()> {
        let transfer = Transfer { port: self.port, frame, write, accept_new };
        let mut refusal = Refusal::Failed;
        for _ in 0..ATTEMPTS {
            refusal = match self.bus.transfer(transfer, &mut self.data).await {
                Ok(()) => return Ok(()),
                Err(Fault::NewCard) => return Err(Refusal::Swapped),
                Err(Fault::NoAnswer) => Refusal::NoCard,
                Err(Fault::Garbled) => Refusal::Failed,
            };
        }
        Err(refusal)
    }
}
