//! Weak tables.
//!
//! In a program that can have them, marking sets aside each table that has a metatable or has lost
//! a key, and leaves it to this module. Passes over those shade what their entries keep alive, until
//! one marks nothing more. The entries that still refer to an unmarked block are then removed.
//!
//! A script can take a value out of a weak table while marking goes on, which no snapshot foresees.
//! So weak tables are *guarded*: only Rust reads them, and shades what it reads.

use greybox_bytecode::{Name, Value, tag};
use greybox_gate::gate;

use super::{Heap, MARK, OWNER_FLAG};
use crate::machine::Machine;
use crate::table::{ARRAY, GUARDED, LINK, METATABLE, MOVED, NODES, Table};

// A table's link has the next table of its list above these flags. It passes for an integer.
const IS_KNOWN: u32 = 2;
const WEAK_KEYS: u32 = 4;
const WEAK_VALUES: u32 = 8;
/// The library's table of those that have a finalizer.
const FINALIZABLE: u32 = 16;

// Estimated cycles.
const VISIT_TABLE: i32 = 300;
const VISIT_ENTRY: i32 = 70;

#[derive(Default)]
pub(crate) struct Weak {
    /// Whether the program can have weak tables.
    pub is_enabled: bool,
    /// No script runs until this cycle ends.
    pub(super) is_atomic: bool,
    /// A block has been marked since the pass began.
    pub(super) is_stale: bool,
    /// The tables that the pass has yet to reach.
    waiting: u32,
    /// Those in which it has found entries that may be garbage.
    doubtful: u32,
}

impl Weak {
    pub(super) fn has_work(&self) -> bool {
        self.waiting | self.doubtful != 0
    }
}

/// Strings and numbers are values, which a weak table keeps.
fn is_object(value: Value) -> bool {
    matches!(value.tag(), tag::TABLE | tag::CLOSURE | tag::VECTOR | tag::COROUTINE | tag::BOUND)
}

impl Heap {
    /// Whether it has taken over a table that has just been marked.
    #[gate(scripting, weak_tables)]
    pub(super) fn set_aside(&mut self, table: u32, header: u32) -> bool {
        if header & OWNER_FLAG == 0 && self.memory.value(table + METATABLE).is_nil() {
            return false;
        }
        self.memory.write(table + LINK, self.weak.waiting << 8);
        self.weak.waiting = table;
        true
    }

    fn is_unmarked(&self, value: Value) -> bool {
        value.is_in_heap() && self.memory.word(value.payload()) & MARK != self.color
    }
}

impl Machine {
    /// Call it when nothing else is left to mark. Returns the work that it took.
    #[gate(scripting, weak_tables)]
    pub(super) fn advance_weak_pass(&mut self) -> i32 {
        let weak = &mut self.heap.weak;
        if weak.waiting == 0 {
            let doubtful = core::mem::take(&mut weak.doubtful);
            if !core::mem::take(&mut weak.is_stale) {
                return self.end_weak_passes(doubtful);
            }
            weak.waiting = doubtful;
        }
        let table = Table::at(weak.waiting);
        let link = self.memory.word(table.field(LINK));
        weak.waiting = link >> 8;
        let flags = if link & IS_KNOWN != 0 { link & 0xff } else { self.weakness(table) };
        let (block, header) = (table.field(0), self.memory.word(table.field(0)));
        if flags == IS_KNOWN && header & OWNER_FLAG == 0 {
            self.heap.shade_range(table.field(NODES), table.field(LINK));
            return VISIT_TABLE;
        }
        self.memory.write(block, header & !OWNER_FLAG);
        if self.shade_entries(table, flags) {
            self.memory.write(table.field(LINK), self.heap.weak.doubtful << 8 | flags);
            self.heap.weak.doubtful = block;
        }
        self.work_for(table)
    }

    fn work_for(&self, table: Table) -> i32 {
        VISIT_TABLE + (self.length(table) as usize + self.nodes(table).len()) as i32 * VISIT_ENTRY
    }

    /// The flags for this cycle. A table that it guards only now may have been read already.
    fn weakness(&mut self, table: Table) -> u32 {
        let name = self.program.header.mode_key.as_name().unwrap_or(Name::EMPTY);
        let mode = self.metamethod(table.value(), name).and_then(|mode| self.bytes(mode));
        let flags = mode.unwrap_or_default().iter().fold(IS_KNOWN, |flags, letter| match letter {
            b'k' => flags | WEAK_KEYS,
            b'v' => flags | WEAK_VALUES,
            0 => flags | FINALIZABLE,
            _ => flags,
        });
        if flags == IS_KNOWN || self.is_guarded(table) {
            return flags;
        }
        for storage in [table.field(NODES), table.field(ARRAY)] {
            if self.memory.value(storage).is_in_heap() {
                self.memory.write(storage, self.memory.word(storage) | GUARDED);
            }
        }
        if self.heap.weak.is_atomic { flags } else { IS_KNOWN }
    }

    /// Returns whether any entry still refers to an unmarked block.
    fn shade_entries(&mut self, table: Table, flags: u32) -> bool {
        self.heap.shade(self.memory.value(table.field(METATABLE)));
        for storage in [NODES, ARRAY].map(|field| self.memory.value(table.field(field))) {
            if storage.is_in_heap() {
                self.heap.revive(storage.payload());
            }
        }
        let mut is_doubtful = false;
        for index in 0..self.length(table) {
            let value = self.memory.value(self.item(table, index + 1));
            is_doubtful |= self.shade_entry(Value::TRUE, value, flags);
        }
        for node in self.nodes(table) {
            let [key, value]: [Value; 2] = self.memory.read(node);
            if !value.is_nil() {
                is_doubtful |= self.shade_entry(key, value, flags);
            } else if key.is_in_heap() {
                self.note_lost_key(table);
                // A traversal may go on from an equal number in another box.
                if key.is_boxed_number() {
                    self.heap.shade(key);
                }
                is_doubtful |= self.heap.is_unmarked(key);
            }
        }
        is_doubtful
    }

    #[inline(never)]
    fn shade_entry(&mut self, key: Value, value: Value, flags: u32) -> bool {
        if flags & WEAK_KEYS != 0 && is_object(key) && self.heap.is_unmarked(key) {
            return true;
        }
        self.heap.shade(key);
        // Metamethods are read without a guard.
        let is_metamethod = key.as_name().is_some_and(Name::is_metamethod);
        if flags & WEAK_VALUES != 0 && is_object(value) && !is_metamethod {
            return self.heap.is_unmarked(value);
        }
        self.heap.shade(value);
        false
    }

    /// Each table of a list, with its flags.
    fn listed(&self, first: u32) -> impl Iterator<Item = (Table, u32)> + use<> {
        let (memory, mut next) = (self.memory, first);
        core::iter::from_fn(move || {
            let table = Table::at(Some(next).filter(|&block| block != 0)?);
            let link = memory.word(table.field(LINK));
            next = link >> 8;
            Some((table, link & 0xff))
        })
    }

    /// As in Lua, a table that waits for its finalizer leaves weak values at once, but stays a key.
    fn end_weak_passes(&mut self, doubtful: u32) -> i32 {
        let mut work = 0;
        for (table, _) in self.listed(doubtful).filter(|it| it.1 & WEAK_VALUES != 0) {
            work += self.work_for(table);
            for index in 0..self.length(table) {
                self.clear_if_dead(self.item(table, index + 1));
            }
            self.set_length(table, self.length(table));
            self.nodes(table).for_each(|node| self.clear_if_dead(node + 4));
        }
        for (table, _) in self.listed(doubtful).filter(|it| it.1 & FINALIZABLE != 0) {
            work += self.work_for(table);
            self.keep_for_finalizers(table);
        }
        if self.heap.weak.is_stale {
            self.heap.weak.doubtful = doubtful;
            return work;
        }
        for (table, _) in self.listed(doubtful) {
            work += self.work_for(table);
            for node in self.nodes(table) {
                if self.heap.is_unmarked(self.memory.value(node)) {
                    self.memory.write(node, [MOVED, Value::NIL]);
                }
            }
        }
        work
    }

    /// Tells the library which keys are garbage, by negating their numbers and setting item 1.
    fn keep_for_finalizers(&mut self, registry: Table) {
        for node in self.nodes(registry) {
            let [key, number]: [Value; 2] = self.memory.read(node);
            if let Some(number) = number.as_integer()
                && self.heap.is_unmarked(key)
                && self.length(registry) != 0
            {
                self.memory.write(node + 4, Value::integer(number.min(number.wrapping_neg())));
                self.heap.store(self.item(registry, 1), Value::TRUE);
                self.heap.shade(key);
            }
        }
    }

    fn clear_if_dead(&mut self, address: u32) {
        let value = self.memory.value(address);
        if is_object(value) && self.heap.is_unmarked(value) {
            self.memory.write(address, Value::NIL);
        }
    }
}
