//! The card's first block: which file has which of the other 15.

use core::ops::Range;

use greybox_console::card::{BLOCK_FRAMES, FRAME_BYTES, Frame};

use super::card::{Bus, Card, MAGIC, TEST_FRAME};
use super::{Refusal, Result};
use crate::records::MOST_BLOCKS;

const BLOCKS: u8 = 15;
/// Each names a frame that no longer works, until one says none.
const BROKEN_LIST: Range<u16> = 16..36;

const FIRST: u8 = 0x51;
const MIDDLE: u8 = 0x52;
const LAST: u8 = 0x53;
const NEVER_USED: u8 = 0xA0;
/// Added to a state. A card manager can then still bring the file back.
const DELETED: u8 = 0x50;

const SIZE: Range<usize> = 4..8;
const NEXT: Range<usize> = 8..10;
const NO_NEXT: u16 = 0xFFFF;
const NAME: Range<usize> = 10..30;
const PREFIX_BYTES: usize = 12;
/// Spare bytes. An entry that is not a file's first has no name, so ours carry the game's prefix
/// here. One that a power cut has left without a file can then be freed.
const OWNER: Range<usize> = 32..32 + PREFIX_BYTES;
const CHECK_AT: usize = FRAME_BYTES - 1;

/// Blocks are counted from the first after the directory.
#[derive(Clone, Copy)]
pub(crate) struct File {
    blocks: [u8; MOST_BLOCKS],
    count: usize,
}

impl File {
    pub(crate) fn blocks(&self) -> &[u8] {
        &self.blocks[..self.count]
    }

    /// Where on the card one of the file's frames is.
    #[inline(never)]
    pub(crate) fn frame(&self, index: usize) -> u16 {
        let block = usize::from(self.blocks[index / BLOCK_FRAMES]) + 1;
        (block * BLOCK_FRAMES + index % BLOCK_FRAMES) as u16
    }

    #[inline(never)]
    fn collect(blocks: &mut dyn Iterator<Item = u8>, most: usize) -> Self {
        let mut file = Self { blocks: [0; MOST_BLOCKS], count: 0 };
        while let Some(block) = blocks.next().filter(|_| file.count < most) {
            file.blocks[file.count] = block;
            file.count += 1;
        }
        file
    }
}

/// The directory, as it bears on the file of one name. Sets have a bit for each block.
pub(crate) struct Directory {
    name: [u8; NAME.end - NAME.start],
    /// Of the largest file of that name. A power cut may leave the one that it grew from.
    first: Option<u8>,
    first_size: u8,
    /// The first blocks of all the files of that name.
    named: u16,
    next: [u16; BLOCKS as usize],
    never_used: u16,
    deleted: u16,
    /// In use, but not as the first of a file.
    later: u16,
    /// Those of them that this game wrote.
    ours: u16,
    /// Named as the next by a block that is in use.
    linked: u16,
}

impl Directory {
    pub(crate) async fn read(
        card: &mut Card<impl Bus>,
        prefix: &[u8],
        slot: &[u8],
    ) -> Result<Self> {
        let mut this = Self {
            name: [0; _],
            first: None,
            first_size: 0,
            named: 0,
            next: [NO_NEXT; _],
            never_used: 0,
            deleted: 0,
            later: 0,
            ours: 0,
            linked: 0,
        };
        this.name[..PREFIX_BYTES].copy_from_slice(prefix);
        this.name[PREFIX_BYTES..].copy_from_slice(slot);
        for block in 0..BLOCKS {
            this.note(block, card.read(entry_frame(block)).await?);
        }
        Ok(this)
    }

    #[inline(never)]
    fn note(&mut self, block: u8, entry: &Frame) {
        let (bit, next) =
            (1 << block, u16::from_le_bytes([entry[NEXT.start], entry[NEXT.end - 1]]));
        let link = if next < u16::from(BLOCKS) { 1 << next } else { 0 };
        match entry[0] {
            // Nobody can tell whose block a damaged entry stands for, so it is left alone.
            _ if entry[CHECK_AT] != check(entry) => return self.linked |= link,
            NEVER_USED => return self.never_used |= bit,
            state if (FIRST + DELETED..=LAST + DELETED).contains(&state) => {
                return self.deleted |= bit;
            }
            FIRST if up_to_zero(&entry[NAME]) == up_to_zero(&self.name) => {
                // Sizes are whole blocks, so this byte tells them apart.
                let size = entry[SIZE.start + 1];
                self.named |= bit;
                if size >= self.first_size {
                    (self.first, self.first_size) = (Some(block), size);
                }
            }
            MIDDLE | LAST => {
                self.later |= bit;
                self.ours |= if entry[OWNER] == self.name[..PREFIX_BYTES] { bit } else { 0 };
            }
            _ => {}
        }
        self.next[usize::from(block)] = next;
        self.linked |= link;
    }

    pub(crate) fn file(&self) -> Result<File> {
        let file = self.chain(self.first()?);
        let last = usize::from(file.blocks[file.count - 1]);
        if self.next[last] == NO_NEXT { Ok(file) } else { Err(Refusal::Damaged) }
    }

    pub(crate) fn first(&self) -> Result<u8> {
        self.first.ok_or(Refusal::Missing)
    }

    /// The start of something that a power cut has left: a file that has been outgrown, or blocks
    /// of this game's that belong to no file.
    pub(crate) fn leftover(&self) -> Option<u8> {
        let outgrown = self.named & !self.first.map_or(0, |first| 1 << first);
        let leftovers = outgrown | self.ours & !self.linked;
        leftovers.checked_ilog2().map(|block| block as u8)
    }

    /// The blocks from `first` on, as far as the links between them are sound.
    #[inline(never)]
    fn chain(&self, first: u8) -> File {
        let follow = |&block: &u8| {
            let next = self.next[usize::from(block)];
            let sole = self.next.iter().filter(|&&it| it == next).count() == 1;
            (next < u16::from(BLOCKS) && self.later & 1 << next != 0 && sole).then_some(next as u8)
        };
        File::collect(&mut core::iter::successors(Some(first), follow), MOST_BLOCKS)
    }

    /// Takes a deleted file's blocks last, since its owner may want it back.
    pub(crate) async fn find_room(&self, card: &mut Card<impl Bus>, blocks: usize) -> Result<File> {
        let mut usable = !self.linked;
        for frame in BROKEN_LIST {
            let entry = card.read(frame).await?;
            match u16::from_le_bytes([entry[0], entry[1]]) / BLOCK_FRAMES as u16 {
                block @ 0..16 => usable &= !(1 << block >> 1),
                _ => break,
            }
        }
        let free = u32::from(self.never_used & usable) | u32::from(self.deleted & usable) << 16;
        let mut in_order = (0..32).filter(|bit| free & 1 << bit != 0).map(|bit| bit % 16);
        let file = File::collect(&mut in_order, blocks);
        if file.count == blocks { Ok(file) } else { Err(Refusal::Full) }
    }

    pub(crate) async fn add(&self, card: &mut Card<impl Bus>, file: &File) -> Result<()> {
        for (index, &block) in file.blocks().iter().enumerate().rev() {
            card.write(entry_frame(block), &self.entry(file, index)).await?;
        }
        Ok(())
    }

    #[inline(never)]
    fn entry(&self, file: &File, index: usize) -> Frame {
        let next = file.blocks().get(index + 1).map_or(NO_NEXT, |&block| block.into());
        let mut entry = blank_entry(if next == NO_NEXT { LAST } else { MIDDLE }, next);
        if index == 0 {
            entry[0] = FIRST;
            let bytes = (file.count * BLOCK_FRAMES * FRAME_BYTES) as u32;
            entry[SIZE].copy_from_slice(&bytes.to_le_bytes());
            entry[NAME].copy_from_slice(&self.name);
        } else {
            entry[OWNER].copy_from_slice(&self.name[..PREFIX_BYTES]);
        }
        sealed(entry)
    }

    pub(crate) async fn remove(&self, card: &mut Card<impl Bus>, first: u8) -> Result<()> {
        for &block in self.chain(first).blocks() {
            let mut entry = *card.read(entry_frame(block)).await?;
            entry[0] = entry[0].wrapping_add(DELETED);
            card.write(entry_frame(block), &sealed(entry)).await?;
        }
        Ok(())
    }
}

/// The header goes last: until then the card is still unformatted.
pub(crate) async fn format(card: &mut Card<impl Bus>) -> Result<()> {
    card.adopt().await?;
    for frame in (1..BROKEN_LIST.end).chain([TEST_FRAME, 0]) {
        let mut entry = blank_entry(NEVER_USED, NO_NEXT);
        if BROKEN_LIST.contains(&frame) {
            entry[..SIZE.start].fill(0xFF);
        } else if matches!(frame, 0 | TEST_FRAME) {
            entry = [0; FRAME_BYTES];
            entry[..MAGIC.len()].copy_from_slice(MAGIC);
        }
        card.write(frame, &sealed(entry)).await?;
    }
    Ok(())
}

fn entry_frame(block: u8) -> u16 {
    u16::from(block) + 1
}

#[inline(never)]
fn blank_entry(state: u8, next: u16) -> Frame {
    let mut entry = [0; FRAME_BYTES];
    entry[0] = state;
    entry[NEXT].copy_from_slice(&next.to_le_bytes());
    entry
}

#[inline(never)]
fn sealed(mut entry: Frame) -> Frame {
    entry[CHECK_AT] = check(&entry);
    entry
}

#[inline(never)]
fn check(entry: &Frame) -> u8 {
    entry[..CHECK_AT].iter().fold(0, |sum, byte| sum ^ byte)
}

#[inline(never)]
pub(crate) fn up_to_zero(name: &[u8]) -> &[u8] {
    name.split(|&byte| byte == 0).next().unwrap_or(name)
}
