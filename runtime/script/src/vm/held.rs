//! Values that the embedder keeps alive.
//!
//! They lie in one block, and a [`Held`] is the number of its slot, counted from 1. A free slot has
//! the tag [`FREE`], and the number of the next free one.

use greybox_bytecode::{Held, Value, tag};

use super::Vm;
use crate::error::Result;
use crate::machine::Machine;

/// No value that a script can see has this tag.
const FREE: u8 = tag::MOVED;

impl Vm {
    /// Keeps a value alive as if it had just been made, and returns it.
    pub fn remember(&mut self, value: Value) -> Value {
        self.0.import(value).map_or(Value::NIL, |()| self.0.remember(value))
    }

    /// Keeps a value alive until it is released.
    #[inline(never)]
    pub fn hold(&mut self, value: Value) -> Result<Held> {
        self.0.import(value)?;
        self.0.hold(value)
    }

    /// Like [`Vm::hold`], but in a full heap it settles for [`Vm::remember`] and [`Held::NONE`].
    pub fn hold_or_remember(&mut self, value: Value) -> Held {
        let value = self.remember(value);
        self.0.hold(value).unwrap_or(Held::NONE)
    }

    /// The value that is held. It is nil for [`Held::NONE`] and for a slot that is free.
    #[inline(never)]
    pub fn held(&self, held: Held) -> Value {
        match self.0.held(held) {
            value if value.tag() == FREE => Value::NIL,
            value => self.0.export(value),
        }
    }

    /// Lets go of a value, and leaves [`Held::NONE`]. A slot that is already free stays so.
    #[inline(always)]
    pub fn release(&mut self, held: &mut Held) {
        self.0.release(held);
    }
}

impl Machine {
    #[inline(never)]
    pub(crate) fn hold(&mut self, value: Value) -> Result<Held> {
        if self.free_held == 0 {
            self.roots.pinned[0] = value;
            self.grow_held()?;
        }
        let held = Held(self.free_held);
        let slot = self.held_slot(held);
        self.free_held = self.memory.value(slot).payload();
        self.memory.write(slot, value);
        Ok(held)
    }

    fn grow_held(&mut self) -> Result<()> {
        let old = self.held_slots;
        let new = old + old / 2 + 16;
        let block = self.new_block(new)?;
        self.memory.copy_down(block.payload() + 4, self.roots.held.payload() + 4, old);
        for slot in (old + 1..new + 1).rev() {
            self.memory.write(block.payload() + slot * 4, Value::tagged(FREE, self.free_held));
            self.free_held = slot;
        }
        self.roots.held = block;
        self.held_slots = new;
        Ok(())
    }

    #[inline(always)]
    fn held_slot(&self, held: Held) -> u32 {
        self.roots.held.payload() + held.0 * 4
    }

    /// What a slot contains. One that does not exist reads as free.
    #[inline(always)]
    pub(crate) fn held(&self, held: Held) -> Value {
        if held.0.wrapping_sub(1) < self.held_slots {
            self.memory.value(self.held_slot(held))
        } else {
            Value::tagged(FREE, 0)
        }
    }

    #[inline(never)]
    pub(crate) fn release(&mut self, held: &mut Held) {
        let held = core::mem::take(held);
        if self.held(held).tag() != FREE {
            self.heap.store(self.held_slot(held), Value::tagged(FREE, self.free_held));
            self.free_held = held.0;
        }
    }
}
