//! Incremental marking and sweeping.
//!
//! A cycle keeps what was reachable when it began, and all that is made during it. So roots are
//! read once, and marking has no long last step. Work is counted in estimated cycles.

use greybox_bytecode::{Value, tag};

use super::{EXPORTED_TYPE, Heap, KIND, Kind, MARK, PENDING};
use crate::machine::Machine;
use crate::memory::Memory;
use crate::text::{STRING_HASH, STRING_NEXT};
use crate::vector::VECTOR_BYTES;

const SCAN_WORD: i32 = 16;
const SCAN_BLOCK: i32 = 70;
const FOLLOW_REFERENCE: i32 = 50;
const SWEEP_BLOCK: i32 = 18;
const RELINK_BLOCK: i32 = 130;
const FORGET_EXPORT: i32 = 30;
const UNLINK_STRING: i32 = 30;
/// The most bytes of one block that are scanned in one go.
const SCAN_SLICE: u32 = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    Idle,
    Marking,
    Sweeping,
}

pub(crate) const GRAY_BYTES: u32 = 96 * 8;

/// A stack of the ranges of values that are still to be scanned.
#[derive(Default)]
pub(crate) struct Gray {
    start: u32,
    top: u32,
}

impl Gray {
    #[inline(always)]
    fn push(&mut self, memory: Memory, start: u32, end: u32) -> bool {
        let has_room = self.top - self.start != GRAY_BYTES;
        if has_room {
            memory.write(self.top, [start, end]);
            self.top += 8;
        }
        has_room
    }

    fn pop(&mut self, memory: Memory) -> Option<[u32; 2]> {
        (self.top != self.start).then(|| {
            self.top -= 8;
            memory.read(self.top)
        })
    }
}

impl Machine {
    /// Works until the cycle ends or `budget` is spent, and returns what is left of it.
    pub(super) fn work(&mut self, mut budget: i32) -> i32 {
        self.heap.retire_run();
        self.heap.last_export.set(Value::NIL);
        while self.heap.marking {
            budget = self.heap.mark(budget);
            if budget <= 0 {
                return budget;
            }
            if self.heap.weak.has_work() {
                budget -= self.advance_weak_pass();
            } else {
                let heap = &mut self.heap;
                (heap.phase, heap.marking, heap.walk) = (Phase::Sweeping, false, heap.start);
            }
        }
        if self.heap.phase == Phase::Sweeping { self.heap.sweep(budget) } else { budget }
    }
}

impl Heap {
    pub(crate) fn set_gray(&mut self, start: u32) {
        self.gray = Gray { start, top: start };
    }

    /// Makes every block unmarked. The caller then shades the roots.
    pub(super) fn begin_marking(&mut self) {
        self.color ^= MARK;
        self.phase = Phase::Marking;
        self.marking = true;
        self.walk = self.end;
    }

    #[inline(never)]
    pub(crate) fn shade(&mut self, value: Value) {
        if value.is_in_heap() {
            self.shade_block(value);
        }
    }

    #[inline(always)]
    fn shade_block(&mut self, value: Value) {
        let block = value.payload();
        let mut header = self.memory.word(block);
        debug_assert!(header & KIND != Kind::Free as u32, "a freed block is still in use");
        if header & MARK == self.color {
            return;
        }
        header ^= MARK;
        self.weak.is_stale = true;
        let is_set_aside =
            value.tag() == tag::TABLE && self.weak.is_enabled && self.set_aside(block, header);
        if header & KIND == Kind::Values as u32
            && !is_set_aside
            && !self.gray.push(self.memory, block + 4, block + (header >> 8))
        {
            header |= PENDING;
            self.walk = self.walk.min(block);
        }
        self.memory.write(block, header);
    }

    pub(crate) fn shade_range(&mut self, start: u32, end: u32) {
        for index in 0..(end - start) / 4 {
            self.shade(self.memory.value(start + index * 4));
        }
    }

    /// Keeps a block that the collector may have given up on, without scanning it.
    pub(crate) fn revive(&mut self, block: u32) {
        self.memory.write(block, self.memory.word(block) & !MARK | self.color);
    }

    /// Some of the budget is left only if there is nothing more to scan.
    #[inline(never)]
    fn mark(&mut self, mut budget: i32) -> i32 {
        while budget > 0 {
            if let Some([mut address, mut end]) = self.gray.pop(self.memory) {
                if end - address > SCAN_SLICE {
                    self.gray.push(self.memory, address + SCAN_SLICE, end);
                    end = address + SCAN_SLICE;
                }
                budget -= SCAN_BLOCK + (end - address) as i32 * (SCAN_WORD / 4);
                while address != end {
                    let value = self.memory.value(address);
                    address += 4;
                    if value.is_in_heap() {
                        budget -= FOLLOW_REFERENCE;
                        self.shade_block(value);
                    }
                }
            } else if self.walk < self.end {
                let (block, header) = (self.walk, self.memory.word(self.walk));
                self.walk += header >> 8;
                budget -= SCAN_BLOCK;
                if header & PENDING != 0 {
                    self.memory.write(block, header & !PENDING);
                    self.gray.push(self.memory, block + 4, self.walk);
                }
            } else {
                break;
            }
        }
        budget
    }

    #[inline(never)]
    fn sweep(&mut self, mut budget: i32) -> i32 {
        let (memory, end, color) = (self.memory, self.end, self.color);
        let dead_vector = VECTOR_BYTES << 8 | Kind::Bytes as u32 | (color ^ MARK);
        let mut block = self.walk;
        // Take in the free block that the last step ended with, if it is still whole.
        let mut dead_from = block;
        let last = core::mem::take(&mut self.pacing.last_swept);
        if last != 0 && memory.word(last) == (block - last) << 8 {
            self.remove_free(last, block - last);
            dead_from = last;
        }
        while block != end && budget > 0 {
            let mut header = memory.word(block);
            // Most garbage is a row of vectors, which are stepped over at two bytes a cycle.
            if header == dead_vector {
                let (first, last) = (block, (end - VECTOR_BYTES).min(block + budget as u32 * 2));
                while header == dead_vector && block < last {
                    block += VECTOR_BYTES;
                    header = memory.word(block);
                }
                budget -= (block - first) as i32 / 2;
            }
            let (size, kind) = (header >> 8, header & KIND);
            budget -= SWEEP_BLOCK;
            if kind == Kind::Free as u32 {
                self.remove_free(block, size);
                budget -= RELINK_BLOCK;
            } else if header & MARK == color {
                if dead_from != block {
                    self.add_free(dead_from, block - dead_from);
                    budget -= RELINK_BLOCK;
                }
                dead_from = block + size;
            } else {
                if header & EXPORTED_TYPE != 0 {
                    self.forget_export(block);
                    budget -= FORGET_EXPORT;
                }
                if kind == Kind::String as u32 {
                    budget -= self.unlink_string(block);
                }
            }
            block += size;
        }
        if dead_from != block {
            self.add_free(dead_from, block - dead_from);
            self.pacing.last_swept = dead_from;
        }
        self.walk = block;
        if block == end {
            self.phase = Phase::Idle;
            self.finish_cycle();
        }
        budget
    }

    /// Returns the work that it took.
    #[inline(never)]
    fn unlink_string(&mut self, string: u32) -> i32 {
        let mut link = self.string_bucket(self.memory.word(string + STRING_HASH));
        let mut work = 3 * UNLINK_STRING;
        while self.memory.word(link) != string {
            link = self.memory.word(link) + STRING_NEXT;
            work += UNLINK_STRING;
        }
        self.memory.write(link, self.memory.word(string + STRING_NEXT));
        work
    }
}
