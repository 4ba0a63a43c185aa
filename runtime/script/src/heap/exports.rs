//! Which blocks the embedder may refer to.
//!
//! A [`Value`] is a plain word, so an embedder can keep one for too long, or make one up. A block
//! is therefore *exported* when a value for it first leaves the VM: it gets a bit in a map, which
//! has one for each word of the heap, and its type is noted in its header. The sweep clears the
//! bit. A value that comes back is *imported* only if both agree with it.

use greybox_bytecode::{Value, tag};

use super::{EXPORTED_TYPE, Heap, MARK};
use crate::error::{Result, Unwind};
use crate::machine::Machine;

/// The bytes of heap that one byte of the map stands for.
pub(crate) const BYTES_PER_MAP_BYTE: u32 = 32;

/// What [`EXPORTED_TYPE`] holds for a value in the heap. It is never 0.
#[inline(always)]
fn type_bits(value: Value) -> u32 {
    (u32::from(value.tag()) + 1) << 2
}

impl Heap {
    /// The address of a block's byte in the map, and its bit there.
    #[inline(always)]
    fn map_bit(&self, block: u32) -> (u32, u8) {
        let offset = block - self.start;
        (self.export_map + offset / BYTES_PER_MAP_BYTE, 1 << (offset / 4 % 8))
    }

    #[inline(never)]
    fn export(&self, value: Value) {
        // Storage of the VM's own may be compared, but is never taken back.
        if value.tag() >= tag::BLOCK {
            return;
        }
        self.last_export.set(value);
        let block = value.payload();
        let header = self.memory.word(block);
        if header & EXPORTED_TYPE == 0 {
            self.memory.write(block, header | type_bits(value));
            let (byte, bit) = self.map_bit(block);
            self.memory.write(byte, self.memory.read::<u8>(byte) | bit);
        }
    }

    /// For the sweep, as it frees an exported block.
    #[inline(always)]
    pub(super) fn forget_export(&self, block: u32) {
        let (byte, bit) = self.map_bit(block);
        self.memory.write(byte, self.memory.read::<u8>(byte) & !bit);
    }

    /// Whether a value that claims to be in the heap is an exported block of its type.
    #[inline(never)]
    fn is_exported(&self, value: Value) -> bool {
        if value == self.last_export.get() {
            return true;
        }
        let block = value.payload();
        if block < self.start || block >= self.end || !block.is_multiple_of(4) {
            return false;
        }
        let (byte, bit) = self.map_bit(block);
        if self.memory.read::<u8>(byte) & bit == 0 {
            return false;
        }
        // Once marking is over, an unmarked block may refer to blocks that are already free.
        let header = self.memory.word(block);
        header & EXPORTED_TYPE == type_bits(value) && (header & MARK == self.color || self.marking)
    }
}

impl Machine {
    /// Call it on every value that goes to the embedder.
    #[inline(always)]
    pub(crate) fn export(&self, value: Value) -> Value {
        if value.is_in_heap() {
            self.heap.export(value);
        }
        value
    }

    /// Whether a value from the embedder may be read, until the next allocation.
    #[inline(always)]
    pub(crate) fn is_readable(&self, value: Value) -> bool {
        !value.is_in_heap() || self.heap.is_exported(value)
    }

    /// Call it on every value from the embedder before that is stored or used.
    #[inline(always)]
    pub(crate) fn import(&mut self, value: Value) -> Result<()> {
        if value.is_in_heap() { self.import_block(value) } else { Ok(()) }
    }

    #[inline(never)]
    fn import_block(&mut self, value: Value) -> Result<()> {
        if !self.heap.is_exported(value) {
            return Err(self.refuse_import());
        }
        // It may have been garbage when this cycle began, and must now outlive the cycle.
        if self.heap.marking {
            self.heap.shade(value);
        }
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn refuse_import(&mut self) -> Unwind {
        self.fail("native code used a value that it had not kept alive", &[])
    }

    /// Imports values that are used together. No more are taken than can be kept alive at once.
    #[inline(never)]
    pub(crate) fn import_all(&mut self, values: &[Value]) -> Result<()> {
        if values.len() > self.roots.recent.len() {
            return Err(self.fail("native code passed too many values at once", &[]));
        }
        values.iter().try_for_each(|&value| self.import(value))
    }
}
