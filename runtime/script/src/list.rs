//! Lists of the embedder's records, which grow in the Lua heap.

use core::marker::PhantomData;

use bytemuck::Pod;
use greybox_bytecode::{Held, Value, tag};

use crate::error::Result;
use crate::heap::Kind;
use crate::vm::Vm;

/// The collector does not look inside: a record keeps a value alive through a [`Held`].
pub struct List<T> {
    block: Held,
    /// Where the records start. Blocks never move.
    address: u32,
    length: u32,
    capacity: u32,
    record: PhantomData<T>,
}

impl<T: Pod> List<T> {
    pub const EMPTY: Self =
        Self { block: Held::NONE, address: 0, length: 0, capacity: 0, record: PhantomData };
    const RECORD_BYTES: u32 = {
        assert!(align_of::<T>() == 4);
        size_of::<T>() as u32
    };

    pub fn len(&self) -> u32 {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    #[inline(always)]
    pub fn get(&self, vm: &Vm, index: u32) -> Option<T> {
        (index < self.length).then(|| vm.memory.read(self.address + index * Self::RECORD_BYTES))
    }

    /// Does nothing beyond the end.
    #[inline(always)]
    pub fn set(&mut self, vm: &mut Vm, index: u32, record: T) {
        if index < self.length {
            vm.memory.write(self.address + index * Self::RECORD_BYTES, record);
        }
    }

    /// Makes sure that the next [`List::push`] cannot fail.
    pub fn reserve(&mut self, vm: &mut Vm) -> Result<()> {
        if self.length == self.capacity {
            let capacity = self.capacity + self.capacity / 2 + 8;
            let used = self.length * Self::RECORD_BYTES;
            self.address = vm.enlarge(&mut self.block, used, capacity * Self::RECORD_BYTES)?;
            self.capacity = capacity;
        }
        Ok(())
    }

    pub fn push(&mut self, vm: &mut Vm, record: T) -> Result<()> {
        self.reserve(vm)?;
        self.length += 1;
        self.set(vm, self.length - 1, record);
        Ok(())
    }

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

impl Vm {
    /// Moves `used` bytes to a block of `bytes`, and returns their address.
    #[inline(never)]
    fn enlarge(&mut self, held: &mut Held, used: u32, bytes: u32) -> Result<u32> {
        let block = self.allocate(Kind::Bytes, 4 + bytes)?;
        self.memory.copy_down(block + 4, self.held(*held).payload() + 4, used / 4);
        let mut old = core::mem::replace(held, self.hold(Value::tagged(tag::BLOCK, block))?);
        self.release(&mut old);
        Ok(block + 4)
    }
}
