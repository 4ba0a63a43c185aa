//! Saves in the memory card's standard file system.
//!
//! A card moves one 128-byte frame in a video frame, so all of this is `async`, and the game goes
//! on meanwhile. The order of the writes is what makes a power cut harmless:
//!
//! - A file has two banks. A save fills the one that does not hold the newest whole save, and the
//!   bank's header, with its checksum, goes last. The directory is not touched.
//! - A new file is filled while its blocks are still free, and its first directory entry goes last.
//! - A save that outgrows its file goes into a new one of the same name, and then the old one is
//!   deleted. While there are two, the larger counts.
//! - Deleting changes the first directory entry first.

mod bank;
mod card;
mod directory;

pub use bank::Found;
pub use card::Bus;
use card::Card;
use directory::{Directory, File};
use greybox_console::card::FRAME_BYTES;

use crate::records::{BLOCKS_AT, MOST_BLOCKS, SaveSettings, TITLE, capacity, shift_jis};

/// Why the card did not do what was asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The slot has no save.
    Missing,
    /// Nothing answers in the port.
    NoCard,
    /// Too few blocks are free for the file.
    Full,
    /// The card has no file system.
    Unformatted,
    /// It is another card than the one that the game last used.
    Swapped,
    /// The file holds no whole save.
    Damaged,
    /// The file is in the format of a later version of Greybox.
    Newer,
    /// The card does not keep or return what it is sent.
    Failed,
}

impl Refusal {
    /// What scripts are told.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::NoCard => "no_card",
            Self::Full => "full",
            Self::Unformatted => "unformatted",
            Self::Swapped => "swapped",
            Self::Damaged => "damaged",
            Self::Newer => "newer",
            Self::Failed => "failed",
        }
    }
}

/// The outcome of a request to the card.
pub type Result<T> = core::result::Result<T, Refusal>;

/// The end of a file's name, padded with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot([u8; 8]);

impl Slot {
    /// From one to eight letters, digits, hyphens and underscores.
    pub fn new(name: &[u8]) -> Option<Self> {
        let mut padded = [0; 8];
        padded.get_mut(..name.len())?.copy_from_slice(name);
        let allowed = |&letter: &u8| letter != b' ' && shift_jis(letter).is_some();
        (!name.is_empty() && name.iter().all(allowed)).then_some(Self(padded))
    }

    pub(crate) fn name(&self) -> &[u8] {
        directory::up_to_zero(&self.0)
    }
}

/// One game's files on a memory card, which it reaches through the [`Bus`] `B`.
pub struct SaveFiles<'a, B> {
    card: Card<B>,
    settings: &'a SaveSettings,
}

impl<'a, B: Bus> SaveFiles<'a, B> {
    /// Starts with the card in the first port.
    pub fn new(bus: B, settings: &'a SaveSettings) -> Self {
        Self { card: Card::new(bus), settings }
    }

    /// 0 or 1.
    pub(crate) fn use_port(&mut self, port: u8) {
        self.card.port = port;
    }

    pub(crate) async fn exists(&mut self, slot: Slot) -> Result<()> {
        self.open(slot, false).await?.file().map(drop)
    }

    /// Puts the newest whole save at the start of `buffer`, which must hold the largest.
    pub async fn read(&mut self, slot: Slot, buffer: &mut [u8]) -> Result<Found> {
        let file = self.open(slot, false).await?.file()?;
        bank::newest(&mut self.card, &file, buffer).await
    }

    /// Makes or enlarges the slot's file as needed. A power cut leaves the last save whole.
    pub async fn write(&mut self, slot: Slot, data: &[u8]) -> Result<()> {
        let directory = self.open(slot, true).await?;
        let (old, found) = match directory.file() {
            Ok(file) => match bank::newest(&mut self.card, &file, &mut []).await {
                Ok(found) => (Some(file), Some(found)),
                Err(Refusal::Damaged) => (Some(file), None),
                Err(refusal) => return Err(refusal),
            },
            Err(Refusal::Missing) => (None, None),
            Err(refusal) => return Err(refusal),
        };
        let fits = |blocks: usize| data.len() <= capacity(blocks);
        let (file, newest, is_new) = match old {
            Some(file) if fits(file.blocks().len()) => (file, found, false),
            _ => {
                let mut sizes = usize::from(self.settings.blocks)..MOST_BLOCKS + 1;
                let blocks = sizes.find(|&blocks| fits(blocks)).ok_or(Refusal::Full)?;
                (directory.find_room(&mut self.card, blocks).await?, None, true)
            }
        };
        if newest.is_none() {
            self.write_cover(&file, slot).await?;
        }
        bank::write(&mut self.card, &file, newest, self.settings.version, data).await?;
        if is_new {
            directory.add(&mut self.card, &file).await?;
            if let Ok(outgrown) = directory.first() {
                directory.remove(&mut self.card, outgrown).await?;
            }
        }
        Ok(())
    }

    /// Marks the file's blocks as deleted, so that a card manager can still bring it back.
    pub async fn delete(&mut self, slot: Slot) -> Result<()> {
        let directory = self.open(slot, true).await?;
        directory.remove(&mut self.card, directory.first()?).await
    }

    /// Formats an unformatted card, and leaves any other as it is.
    pub async fn format(&mut self) -> Result<()> {
        match self.card.probe(true).await {
            Err(Refusal::Unformatted) => directory::format(&mut self.card).await,
            other => other,
        }
    }

    async fn open(&mut self, slot: Slot, to_change: bool) -> Result<Directory> {
        self.card.probe(to_change).await?;
        loop {
            let directory = Directory::read(&mut self.card, &self.settings.prefix, &slot.0).await?;
            // An outgrown file would come back if the newer one were deleted.
            match directory.leftover() {
                Some(first) if to_change => directory.remove(&mut self.card, first).await?,
                _ => return Ok(directory),
            }
        }
    }

    /// The title gains the slot's name, as far as there is room, to tell the files apart.
    async fn write_cover(&mut self, file: &File, slot: Slot) -> Result<()> {
        for (index, frame) in self.settings.cover.iter().enumerate() {
            let mut frame: [u8; FRAME_BYTES] = *frame;
            if index == 0 {
                frame[BLOCKS_AT] = file.blocks().len() as u8;
                let free = frame[TITLE].as_chunks_mut().0.iter_mut().filter(|it| **it == [0; 2]);
                let letters = b" ".iter().chain(&slot.0).map_while(|&letter| shift_jis(letter));
                free.zip(letters).for_each(|(place, letter)| *place = letter);
            }
            self.card.write(file.frame(index), &frame).await?;
        }
        Ok(())
    }
}
