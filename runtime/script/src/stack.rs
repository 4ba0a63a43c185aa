//! The value stack.
//!
//! A frame is its function, the caller's `pc`, the calling instruction, then its registers. Nothing
//! in the heap points into a stack, and frames hold no stack addresses, so a stack moves freely.

use greybox_bytecode::{CALL_SLOTS, Instruction, Shape, Value, tag};

use crate::call::CLOSURE_SHAPE;
use crate::coroutine::COROUTINE_STACK;
use crate::error::{Result, Unwind};
use crate::machine::Machine;

pub(crate) const FRAME_HEADER: u32 = CALL_SLOTS as u32 * 4;
/// The fast stack holds garbage between ticks, and is cleared this many bytes at a time.
pub(crate) const FIRST_WINDOW: u32 = 96;
const LARGEST_STACK: u32 = 64 * 1024;
/// A stack of this size that cannot grow is blamed on recursion, not on the heap.
const DEEP_STACK: u32 = 4 * 1024;

/// A function in progress, or one of the two stubs.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub base: u32,
    pub pc: u32,
}

impl Machine {
    pub(crate) fn frame(&self) -> Frame {
        Frame { base: self.base, pc: self.pc }
    }

    /// The frame under `frame`, on the same stack.
    pub(crate) fn caller(&self, frame: Frame) -> Option<Frame> {
        let [pc, link]: [u32; 2] = self.memory.read(frame.base - 8);
        let distance = if frame.pc == self.program.exit_stub() {
            link
        } else {
            FRAME_HEADER + Instruction(link).a() * 4
        };
        (distance != 0).then(|| Frame { base: frame.base - distance, pc })
    }

    /// The first word above everything that is in use.
    pub(crate) fn free_slot(&self) -> u32 {
        let function = self.memory.value(self.base - FRAME_HEADER);
        if self.arguments != 0 || function.tag() != tag::CLOSURE {
            return self.top;
        }
        let shape: Shape = self.memory.read(function.payload() + CLOSURE_SHAPE);
        self.top.max(self.base + shape.frame_bytes())
    }

    /// Makes room for `bytes` from `address` on, and returns where `address` is afterwards.
    #[inline(always)]
    pub(crate) fn reserve_stack(&mut self, address: u32, bytes: u32) -> Result<u32> {
        if address + bytes <= self.stack_limit { Ok(address) } else { self.grow(address, bytes) }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, address: u32, bytes: u32) -> Result<u32> {
        let old = self.stack;
        if old == self.fast_stack && address + bytes <= self.fast_stack_end {
            let limit = (address + bytes + FIRST_WINDOW).min(self.fast_stack_end);
            self.memory.clear(self.stack_limit, limit);
            self.stack_limit = limit;
            if self.fast_stack_clean != 0 {
                self.fast_stack_clean = limit;
            }
            return Ok(address);
        }
        let (size, needed) = (self.stack_limit - old, address + bytes - old);
        let new_size = needed.max(size * 2).min(LARGEST_STACK);
        let block = match (needed <= LARGEST_STACK).then(|| self.new_block(new_size / 4)) {
            Some(Ok(block)) => block,
            Some(Err(_)) if size < DEEP_STACK => return Err(Unwind::HeapFull),
            _ => return Err(self.fail("stack overflow", &[])),
        };
        self.stack = block.payload() + 4;
        self.stack_limit = self.stack + new_size;
        self.memory.copy_down(self.stack, old, size / 4);
        match self.roots.coroutine {
            Value::NIL => self.roots.main_stack = block,
            coroutine => self.heap.store(coroutine.payload() + COROUTINE_STACK, block),
        }
        let new = self.stack;
        let moved = |address: u32| address - old + new;
        (self.base, self.top) = (moved(self.base), moved(self.top));
        if self.arguments != 0 {
            self.arguments = moved(self.arguments);
        }
        Ok(moved(address))
    }

    /// Adds a result for the running native to return. That also keeps the value alive.
    ///
    /// # Panics
    /// Outside a native function.
    #[inline(never)]
    pub(crate) fn push(&mut self, value: Value) -> Result<()> {
        assert!(self.arguments != 0, "only a native function can push values");
        self.roots.pinned[0] = value;
        let slot = self.reserve_stack(self.top, 4)?;
        self.memory.write(slot, value);
        self.top = slot + 4;
        Ok(())
    }

    /// Ends a native with one result: `return vm.give(value)`.
    #[inline(never)]
    pub(crate) fn give(&mut self, value: Value) -> Result<u32> {
        self.push(value).map(|()| 1)
    }

    /// Ends a native with several results.
    #[inline(never)]
    pub(crate) fn give_all(&mut self, values: &[Value]) -> Result<u32> {
        self.reserve_for(self.top, values.len() as u32 * 4, Value::NIL, values)?;
        values.iter().try_for_each(|&value| self.push(value))?;
        Ok(values.len() as u32)
    }

    /// `reserve_stack` for values that nothing else may be keeping alive.
    #[inline(always)]
    pub(crate) fn reserve_for(
        &mut self,
        address: u32,
        bytes: u32,
        first: Value,
        rest: &[Value],
    ) -> Result<u32> {
        if address + bytes <= self.stack_limit {
            return Ok(address);
        }
        self.roots.pinned[0] = first;
        for &value in rest {
            self.remember(value);
        }
        self.grow(address, bytes)
    }
}
