//! Coroutines: each has a stack of its own in the heap.

use greybox_bytecode::{Name, Value, tag};

use crate::call::WANT_ALL;
use crate::error::{Result, Unwind};
use crate::host::Host;
use crate::machine::Machine;
use crate::stack::FRAME_HEADER;

pub(crate) const COROUTINE_STACK: u32 = 4;
const STATUS: u32 = 8;
/// While it runs, the coroutine that resumed it. Once dead, the error that ended it.
const LINK: u32 = 12;
/// Its `pc`, then the offsets of its base and of the arguments of the native that yielded.
/// The last is 0 until it has started.
const SAVED: u32 = 16;
const FIELDS: u32 = 6;
const FIRST_STACK_SLOTS: u32 = 24;

/// How a coroutine stopped, with the first value that it gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resumed {
    /// It can be resumed again.
    Yielded(Value),
    /// It is dead.
    Returned(Value),
}

impl Machine {
    pub(crate) fn make_coroutine(&mut self, function: Value) -> Result<Value> {
        self.roots.pinned[0] = function;
        let stack = self.new_block(FIRST_STACK_SLOTS)?;
        self.memory.write(stack.payload() + 4, [0, 0, 0, function.bits()]);
        self.roots.pinned[0] = stack;
        let coroutine = self.new_block(FIELDS)?.payload();
        self.memory.write(coroutine + COROUTINE_STACK, [stack, Value::name(Name::SUSPENDED)]);
        self.memory.write(coroutine + SAVED, [self.program.exit_stub(), FRAME_HEADER, 0]);
        Ok(Value::tagged(tag::COROUTINE, coroutine))
    }

    /// [`Name::SUSPENDED`], `RUNNING`, `NORMAL` or `DEAD`; `None` for any other value.
    pub(crate) fn coroutine_status(&self, coroutine: Value) -> Option<Name> {
        (coroutine.tag() == tag::COROUTINE)
            .then(|| self.memory.value(coroutine.payload() + STATUS).as_name())?
    }

    fn set_status(&mut self, coroutine: Value, status: Name) {
        if !coroutine.is_nil() {
            self.memory.write(coroutine.payload() + STATUS, Value::name(status));
        }
    }

    /// The running coroutine, if the running native can suspend it.
    pub(crate) fn yieldable_coroutine(&self) -> Option<Value> {
        (self.depth == self.yield_depth && self.arguments != 0).then_some(self.roots.coroutine)
    }

    /// Ends a native by yielding its last `count` values, or as many as it has.
    pub(crate) fn suspend(&mut self, count: u32) -> Result<u32> {
        if self.yieldable_coroutine().is_some() {
            self.argument_count = count.min(self.native_values());
            Err(Unwind::Yield)
        } else if self.roots.coroutine.is_nil() {
            Err(self.fail("attempt to yield from outside a coroutine", &[]))
        } else {
            Err(self.fail("attempt to yield across a metamethod or a native's callback", &[]))
        }
    }

    /// Marks a coroutine dead, and returns the error that it died of, if any.
    pub(crate) fn close_coroutine(&mut self, coroutine: Value, error: Value) -> Value {
        self.set_status(coroutine, Name::DEAD);
        self.heap.store(coroutine.payload() + COROUTINE_STACK, Value::NIL);
        let old = self.memory.value(coroutine.payload() + LINK);
        self.heap.store(coroutine.payload() + LINK, error);
        old
    }

    fn stack_range(&self, block: Value) -> (u32, u32) {
        (block.payload() + 4, block.payload() + self.heap.size_of(block.payload()))
    }

    /// Shades the values on the stacks that wait for the running coroutine.
    pub(crate) fn shade_waiting_stacks(&mut self) {
        let (mut block, mut coroutine) = (self.roots.main_stack, self.roots.coroutine);
        loop {
            if !block.is_nil() {
                let (start, end) = self.stack_range(block);
                self.heap.shade_range(start, end);
            }
            if coroutine.is_nil() {
                return;
            }
            block = self.memory.value(coroutine.payload() + COROUTINE_STACK);
            coroutine = self.memory.value(coroutine.payload() + LINK);
        }
    }

    /// Runs a coroutine until it yields or ends. Failures are as for [`Machine::call`].
    pub(crate) fn resume(
        &mut self,
        host: &mut dyn Host,
        coroutine: Value,
        arguments: &[Value],
    ) -> Result<Resumed> {
        let first = self.within_call(&mut |vm| {
            let bytes = 4 + arguments.len() as u32 * 4;
            let start = vm.reserve_for(vm.free_slot(), bytes, coroutine, arguments)?;
            let top = vm.top - vm.stack;
            vm.memory.write(start, coroutine);
            vm.memory.write_bytes(start + 4, bytemuck::cast_slice(arguments));
            vm.top = start + bytes;
            let count = vm.resume_with(host, coroutine, arguments.len() as u32);
            let first = count.map(|count| match count {
                0 => Value::NIL,
                _ => vm.memory.value(vm.top - count * 4),
            });
            vm.top = vm.stack + top;
            first
        })?;
        let ended = self.coroutine_status(coroutine) == Some(Name::DEAD);
        Ok(if ended { Resumed::Returned(first) } else { Resumed::Yielded(first) })
    }

    /// Passes the last `count` values to a coroutine, pushes what it gives, and counts those.
    pub(crate) fn resume_with(
        &mut self,
        host: &mut dyn Host,
        coroutine: Value,
        count: u32,
    ) -> Result<u32> {
        match self.coroutine_status(coroutine) {
            Some(Name::SUSPENDED) => {}
            Some(Name::DEAD) => return Err(self.fail_plainly("cannot resume dead coroutine")),
            _ => return Err(self.fail_plainly("cannot resume non-suspended coroutine")),
        }
        let (values, fields) = (self.top - count * 4, coroutine.payload());
        let state = self.begin_nested_call()?;
        let outer = (self.stack, self.stack_limit, self.yield_depth, self.fast_stack_limit);
        if self.stack == self.fast_stack {
            self.fast_stack_limit = self.stack_limit;
        }
        let resumer = core::mem::replace(&mut self.roots.coroutine, coroutine);
        self.heap.store(fields + LINK, resumer);
        self.set_status(resumer, Name::NORMAL);
        self.set_status(coroutine, Name::RUNNING);
        self.yield_depth = self.depth;

        let outcome = self.continue_coroutine(host, fields, values, count);
        let (results, count) = if outcome == Err(Unwind::Yield) {
            let saved = [self.pc, self.base - self.stack, self.arguments - self.stack];
            self.memory.write(fields + SAVED, saved);
            (self.top - self.argument_count * 4, self.argument_count)
        } else {
            (self.base, self.top.saturating_sub(self.base) / 4)
        };

        (self.stack, self.stack_limit, self.yield_depth, self.fast_stack_limit) = outer;
        self.roots.coroutine = resumer;
        self.heap.store(fields + LINK, Value::NIL);
        self.set_status(resumer, Name::RUNNING);
        self.set_status(coroutine, Name::SUSPENDED);
        self.end_nested_call(&state);
        // The results stay alive on the coroutine's stack until they have been copied.
        let copied = match outcome {
            Ok(()) | Err(Unwind::Yield) => self.reserve_stack(self.top, count * 4).map(|top| {
                self.memory.copy_down(top, results, count);
                self.top = top + count * 4;
                count
            }),
            Err(unwind) => Err(unwind),
        };
        if outcome != Err(Unwind::Yield) {
            let error = if outcome.is_ok() { Value::NIL } else { self.roots.error };
            self.close_coroutine(coroutine, error);
        }
        copied
    }

    fn continue_coroutine(
        &mut self,
        host: &mut dyn Host,
        fields: u32,
        values: u32,
        count: u32,
    ) -> Result<()> {
        (self.stack, self.stack_limit) =
            self.stack_range(self.memory.value(fields + COROUTINE_STACK));
        if self.heap.marking {
            self.heap.shade_range(self.stack, self.stack_limit);
        }
        let [pc, base, arguments]: [u32; 3] = self.memory.read(fields + SAVED);
        let started = arguments != 0;
        (self.pc, self.base) = (pc, self.stack + base);
        self.top = if started { self.stack + arguments } else { self.base + FRAME_HEADER };
        let top = self.reserve_stack(self.top, count * 4)?;
        self.memory.copy_down(top, values, count);
        self.top = top + count * 4;
        if !started {
            return self.start_and_run(host, count, WANT_ALL);
        }
        self.arguments = top;
        self.finish_native(count);
        self.run(host)
    }
}
