//! Lists of the embedder's records, which grow in the Lua heap.

use core::marker::PhantomData;

use bytemuck::Pod;
use greybox_bytecode::{Held, Value, tag};

use super::Vm;
use crate::error::Result;
use crate::heap::Kind;
use crate::machine::Machine;

/// A growing list of records that are aligned to four bytes.
///
/// The collector does not look inside: a record keeps a value alive through a [`Held`]. The list
/// belongs to the VM that it first grew in. Given any other, it still touches only lists' memory.
pub struct List<T> {
    block: Held,
    length: u32,
    capacity: u32,
    record: PhantomData<T>,
}

impl<T: Pod> List<T> {
    /// Takes no memory until the first push.
    pub const EMPTY: Self = Self { block: Held::NONE, length: 0, capacity: 0, record: PhantomData };
    const RECORD_BYTES: u32 = {
        assert!(align_of::<T>() == 4 && size_of::<T>() <= 256);
        size_of::<T>() as u32
    };

    /// The number of records.
    pub fn len(&self) -> u32 {
        self.length
    }

    /// Whether there are no records.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    #[inline(always)]
    fn address(&self, vm: &Vm, index: u32) -> Option<u32> {
        if index >= self.length {
            return None;
        }
        let offset = index * Self::RECORD_BYTES;
        Some(vm.0.list_start(self.block, offset + Self::RECORD_BYTES)? + offset)
    }

    /// A copy of a record, counting from 0.
    #[inline(always)]
    pub fn get(&self, vm: &Vm, index: u32) -> Option<T> {
        self.address(vm, index).map(|address| vm.0.memory.read(address))
    }

    /// Replaces a record. Does nothing beyond the end.
    #[inline(always)]
    pub fn set(&mut self, vm: &mut Vm, index: u32, record: T) {
        if let Some(address) = self.address(vm, index) {
            vm.0.memory.write(address, record);
        }
    }

    /// Makes sure that the next [`List::push`] cannot fail.
    pub fn reserve(&mut self, vm: &mut Vm) -> Result<()> {
        if self.length == self.capacity {
            let capacity = self.capacity + self.capacity / 2 + 8;
            let used = self.length * Self::RECORD_BYTES;
            vm.0.enlarge_list(&mut self.block, used, capacity * Self::RECORD_BYTES)?;
            self.capacity = capacity;
        }
        Ok(())
    }

    /// Adds a record at the end. Fails if the heap is full.
    pub fn push(&mut self, vm: &mut Vm, record: T) -> Result<()> {
        self.reserve(vm)?;
        self.length += 1;
        self.set(vm, self.length - 1, record);
        Ok(())
    }

    /// Drops the records that are not kept, and leaves the rest in order.
    pub fn retain(&mut self, vm: &mut Vm, is_kept: impl Fn(&T) -> bool) {
        let mut length = 0;
        for index in 0..self.length {
            if let Some(record) = self.get(vm, index).filter(&is_kept) {
                self.set(vm, length, record);
                length += 1;
            }
        }
        self.length = length;
    }
}

impl Machine {
    /// The address of the records, if a list of at least `bytes` is held there.
    #[inline(always)]
    fn list_start(&self, held: Held, bytes: u32) -> Option<u32> {
        let list = self.held(held);
        let fits = list.tag() == tag::LIST && bytes < self.heap.size_of(list.payload());
        fits.then_some(list.payload() + 4)
    }

    /// Moves `used` bytes to a new block of `bytes`.
    #[inline(never)]
    fn enlarge_list(&mut self, held: &mut Held, used: u32, bytes: u32) -> Result<()> {
        let block = self.allocate(Kind::Bytes, 4 + bytes)?;
        if let Some(old) = self.list_start(*held, used) {
            self.memory.copy_down(block + 4, old, used / 4);
        }
        let mut old = core::mem::replace(held, self.hold(Value::tagged(tag::LIST, block))?);
        self.release(&mut old);
        Ok(())
    }
}
