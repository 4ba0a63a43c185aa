//! The allocator: blocks that never move, bumped out of free runs.
//!
//! The heap is a row of blocks, each with a header word: its size in bytes above a byte of flags.

mod collector;
mod exports;
mod pacing;
mod weak;

use core::cell::Cell;

use greybox_bytecode::{Value, tag};

use crate::error::{Result, Unwind};
use crate::machine::Machine;
use crate::memory::Memory;
pub(crate) use collector::GRAY_BYTES;
use collector::{Gray, Phase};
pub(crate) use exports::BYTES_PER_MAP_BYTE;

/// Equal to [`Heap::color`] once the block is known to be alive in this cycle.
const MARK: u32 = 1;
/// Marked, but there was no room to note that its values are still to be scanned.
const PENDING: u32 = 2;
const KIND: u32 = 0xc;
/// For the block's owner to use.
pub(crate) const OWNER_FLAG: u32 = 0x10;
/// The type under which the embedder has seen the block, or 0 if it has not.
const EXPORTED_TYPE: u32 = 0xe0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Free = 0,
    Bytes = 4,
    /// Every word after the header is a value, or an even number, which passes for an integer.
    Values = 8,
    String = 12,
}

// A free block's links. One too small to be listed waits until a neighbour dies.
const NEXT: u32 = 4;
const PREVIOUS: u32 = 8;
const SMALLEST_LISTED: u32 = 16;
/// List `n` holds the free blocks of `16 << n` bytes and up to twice that; the last has no limit.
const LISTS: usize = 12;
const PREFERRED_LIST: usize = 6;

pub(crate) struct Heap {
    /// The run being handed out. It has no header until it is retired.
    pub(crate) cursor: u32,
    pub(crate) run_end: u32,
    pub(crate) color: u32,
    pub(crate) marking: bool,
    memory: Memory,
    pub(crate) start: u32,
    end: u32,
    free_lists: [u32; LISTS],
    /// Bytes in free blocks, without the run.
    free_bytes: u32,
    string_buckets: u32,
    string_mask: u32,
    /// The address of the map of exported blocks.
    pub(crate) export_map: u32,
    /// Spares the look-up for a value that comes straight back. The collector clears it.
    last_export: Cell<Value>,
    phase: Phase,
    /// The next block to sweep, or while marking the lowest that may be pending.
    walk: u32,
    pacing: pacing::Pacing,
    pub(crate) weak: weak::Weak,
    gray: Gray,
}

fn list_for(bytes: u32) -> usize {
    let mut list = 0;
    while list < LISTS - 1 && bytes >= (2 * SMALLEST_LISTED) << list {
        list += 1;
    }
    list
}

impl Heap {
    pub(crate) fn new(memory: Memory, start: u32, bytes: u32, clock: fn() -> u32) -> Self {
        Self {
            cursor: start,
            run_end: start + bytes,
            color: 0,
            marking: false,
            memory,
            start,
            end: start + bytes,
            free_lists: [0; LISTS],
            free_bytes: 0,
            string_buckets: 0,
            string_mask: 0,
            export_map: 0,
            last_export: Cell::new(Value::NIL),
            phase: Phase::Idle,
            walk: 0,
            pacing: pacing::Pacing::new(bytes, clock),
            weak: weak::Weak::default(),
            gray: Gray::default(),
        }
    }

    pub(crate) fn capacity(&self) -> u32 {
        self.end - self.start
    }

    pub(crate) fn available(&self) -> u32 {
        self.free_bytes + (self.run_end - self.cursor)
    }

    #[inline(always)]
    pub(crate) fn size_of(&self, block: u32) -> u32 {
        self.memory.word(block) >> 8
    }

    pub(crate) fn set_string_buckets(&mut self, start: u32, count: u32) {
        (self.string_buckets, self.string_mask) = (start, count - 1);
    }

    /// The word that starts the chain of strings with this hash.
    pub(crate) fn string_bucket(&self, hash: u32) -> u32 {
        self.string_buckets + (hash & self.string_mask) * 4
    }

    #[inline(never)]
    fn add_free(&mut self, block: u32, bytes: u32) {
        self.memory.write(block, bytes << 8);
        self.free_bytes += bytes;
        if bytes >= SMALLEST_LISTED {
            let next = core::mem::replace(&mut self.free_lists[list_for(bytes)], block);
            self.memory.write(block + NEXT, [next, 0]);
            if next != 0 {
                self.memory.write(next + PREVIOUS, block);
            }
        }
    }

    #[inline(never)]
    fn remove_free(&mut self, block: u32, bytes: u32) {
        self.free_bytes -= bytes;
        if bytes >= SMALLEST_LISTED {
            let [next, previous]: [u32; 2] = self.memory.read(block + NEXT);
            if previous == 0 {
                self.free_lists[list_for(bytes)] = next;
            } else {
                self.memory.write(previous + NEXT, next);
            }
            if next != 0 {
                self.memory.write(next + PREVIOUS, previous);
            }
        }
    }

    /// Makes the rest of the run a free block, so that the heap can be walked.
    fn retire_run(&mut self) {
        if self.cursor != self.run_end {
            self.add_free(self.cursor, self.run_end - self.cursor);
            self.run_end = self.cursor;
        }
    }

    /// Starts a run of at least `bytes`. Holes of middling size go first: the smallest would soon
    /// need another search, and the large ones are best kept whole.
    fn find_run(&mut self, bytes: u32, thorough: bool) -> bool {
        self.retire_run();
        let fitting = list_for(bytes);
        for turn in fitting..LISTS {
            let later = turn + PREFERRED_LIST.saturating_sub(fitting);
            let list = if later < LISTS { later } else { later - LISTS + fitting };
            let mut block = self.free_lists[list];
            while block != 0 {
                let size = self.size_of(block);
                if size >= bytes {
                    self.remove_free(block, size);
                    (self.cursor, self.run_end) = (block, block + size);
                    return true;
                }
                block = if thorough { self.memory.word(block + NEXT) } else { 0 };
            }
        }
        false
    }

    /// Cuts a block of bytes down to `bytes`, and frees the rest.
    pub(crate) fn truncate(&mut self, block: u32, bytes: u32) {
        let header = self.memory.word(block);
        self.memory.write(block, bytes << 8 | header & 0xff);
        self.add_free(block + bytes, (header >> 8) - bytes);
    }

    /// Overwrites a value in the heap. The collector must still see what was there.
    #[inline(never)]
    pub(crate) fn store(&mut self, address: u32, value: Value) {
        if self.marking {
            self.shade(self.memory.value(address));
        }
        self.memory.write(address, value);
    }
}

impl Machine {
    /// A block of `bytes`, header included. The caller fills it before allocating again.
    #[inline(always)]
    pub(crate) fn allocate(&mut self, kind: Kind, bytes: u32) -> Result<u32> {
        self.make_room(bytes)?;
        Ok(self.take_from_run(kind, bytes))
    }

    /// After it, [`Self::take_from_run`] may take this many bytes.
    #[inline(always)]
    pub(crate) fn make_room(&mut self, bytes: u32) -> Result<()> {
        if self.heap.run_end - self.heap.cursor < bytes || self.heap.is_stressed() {
            self.refill(bytes)?;
        }
        Ok(())
    }

    /// As `allocate`, where the collector must not run.
    #[inline(always)]
    pub(crate) fn allocate_at_once(&mut self, kind: Kind, bytes: u32) -> Option<u32> {
        (self.heap.run_end - self.heap.cursor >= bytes).then(|| self.take_from_run(kind, bytes))
    }

    #[inline(always)]
    pub(crate) fn take_from_run(&mut self, kind: Kind, bytes: u32) -> u32 {
        let block = self.heap.cursor;
        self.heap.cursor = block + bytes;
        self.memory.write(block, bytes << 8 | kind as u32 | self.heap.color);
        block
    }

    /// Two blocks in a row, which live and die apart. `None` if the run has no room for both.
    #[inline(always)]
    pub(crate) fn allocate_two(
        &mut self,
        kind: Kind,
        [first, second]: [u32; 2],
    ) -> Option<[u32; 2]> {
        let (block, flags) = (self.heap.cursor, kind as u32 | self.heap.color);
        if self.heap.run_end - block < first + second || self.heap.is_stressed() {
            return None;
        }
        self.heap.cursor = block + first + second;
        self.memory.write(block, first << 8 | flags);
        self.memory.write(block + first, second << 8 | flags);
        Some([block, block + first])
    }

    #[cold]
    #[inline(never)]
    fn refill(&mut self, bytes: u32) -> Result<()> {
        self.burn(200);
        self.apply_stress();
        if self.heap.find_run(bytes, false) || self.heap.find_run(bytes, true) {
            return Ok(());
        }
        self.collect_all();
        if self.heap.find_run(bytes, true) { Ok(()) } else { Err(self.unwind(Unwind::HeapFull)) }
    }

    /// Storage for `count` values, all nil.
    #[inline(never)]
    pub(crate) fn new_block(&mut self, count: u32) -> Result<Value> {
        let bytes = 4 + count.min(1 << 22) * 4;
        let block = self.allocate(Kind::Values, bytes)?;
        self.memory.clear(block + 4, block + bytes);
        self.burn(bytes);
        Ok(Value::tagged(tag::BLOCK, block))
    }

    pub(crate) fn block_length(&self, block: Value) -> u32 {
        self.heap.size_of(block.payload()) / 4 - 1
    }
}
