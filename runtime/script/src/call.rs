//! Calls: from Lua to Lua, from Lua to natives, and from Rust to Lua.

use greybox_bytecode::library::{Base, Library};
use greybox_bytecode::{Instruction, Name, Op, Shape, Value, tag};

use crate::error::{Result, Unwind};
use crate::heap::Kind;
use crate::host::Host;
use crate::machine::Machine;
use crate::stack::{FIRST_WINDOW, FRAME_HEADER};

pub(crate) const CLOSURE_ENTRY: u32 = 4;
pub(crate) const CLOSURE_SHAPE: u32 = 8;
pub(crate) const CLOSURE_GLOBALS: u32 = 12;
pub(crate) const CLOSURE_CAPTURES: u32 = 16;

/// Calls from Rust that may always be in progress at once. Each takes some of the native stack.
const SURE_NESTING: u32 = 20;
/// More may be, while they take less of that stack than the costliest kind would.
const NESTING_BYTES: usize = if cfg!(target_arch = "mips") { 13 << 10 } else { 64 << 10 };
/// The longest chain of `__call`, `__index` or `__newindex` values.
pub(crate) const LONGEST_CHAIN: u32 = 100;

const PCALL: Value = Library::Base.function(Base::Pcall as u8);
const XPCALL: Value = Library::Base.function(Base::Xpcall as u8);
/// What a call from Rust looks like to the function that returns to it.
pub(crate) const WANT_ALL: Instruction = Instruction::abc(Op::Call, 0, 0, 0);
const WANT_ONE: Instruction = Instruction::abc(Op::Call, 0, 0, 2);

// The calling instruction lies on the stack, where it must not pass for a reference.
const _: () = assert!(Op::Call as u8 == 0 && (Op::TailCall as u8) < 3);

/// The state of a call while one from Rust is nested in it.
/// Stack places are offsets, because the stack may move.
pub(crate) struct OuterCall {
    pc: u32,
    base: u32,
    top: u32,
    arguments: Option<u32>,
    argument_count: u32,
    text_floor: u32,
}

impl Machine {
    pub(crate) fn new_closure(
        &mut self,
        entry: u32,
        shape: Shape,
        globals: Value,
        captures: u32,
    ) -> Result<Value> {
        let closure = self.allocate(Kind::Values, CLOSURE_CAPTURES + captures * 4)?;
        let entry = self.program.start.wrapping_add(entry);
        self.memory.write(closure + CLOSURE_ENTRY, [entry, shape.0, globals.bits()]);
        Ok(Value::tagged(tag::CLOSURE, closure))
    }

    /// Starts the call of the function at `slot`. A native has ended when this returns.
    #[inline(always)]
    pub(crate) fn begin_call(
        &mut self,
        host: &mut dyn Host,
        slot: u32,
        count: u32,
        call: Instruction,
    ) -> Result<()> {
        self.memory.write(slot + 4, [self.pc, call.0]);
        match self.memory.value(slot) {
            function if function.tag() == tag::CLOSURE => self.enter(function, slot, count),
            function => self.call_other(host, function, slot, count),
        }
    }

    /// Makes the closure at `slot`, whose links are in place, the running function.
    #[inline(never)]
    pub(crate) fn enter(&mut self, closure: Value, slot: u32, count: u32) -> Result<()> {
        self.charge(64)?;
        let shape: Shape = self.memory.read(closure.payload() + CLOSURE_SHAPE);
        self.top = slot + FRAME_HEADER + count * 4;
        let base = self.reserve_stack(slot + FRAME_HEADER, shape.frame_bytes())?;
        let named_end = base + shape.parameters() * 4;
        if shape.is_variadic() {
            let extra = count.saturating_sub(shape.parameters());
            let block = if extra == 0 { Value::NIL } else { self.new_block(extra)? };
            self.memory.copy_down(block.payload() + 4, named_end, extra);
            self.memory.write(named_end, block);
        }
        self.memory.clear(self.top, named_end);
        (self.base, self.top) = (base, base);
        self.pc = self.memory.word(closure.payload() + CLOSURE_ENTRY);
        Ok(())
    }

    #[inline(never)]
    fn call_other(
        &mut self,
        host: &mut dyn Host,
        function: Value,
        slot: u32,
        count: u32,
    ) -> Result<()> {
        self.top = slot + FRAME_HEADER + count * 4;
        let code = match function.tag() {
            tag::BOUND => self.memory.value(function.payload() + 4),
            _ => function,
        };
        let Some(native) = code.as_native() else {
            return self.call_through_metatable(host, slot, count);
        };
        if code == PCALL || code == XPCALL {
            (self.arguments, self.argument_count) = (slot + FRAME_HEADER, count);
            return self.begin_protected(code == XPCALL);
        }
        self.call_native(slot, count, |vm| match Library::from_index(native.table.into()) {
            Some(library) => vm.call_library(host, library, native.function),
            None => vm.call_host(host, native),
        })
    }

    /// Runs `body` as the native at `slot`, whose links are in place.
    #[inline(always)]
    pub(crate) fn call_native(
        &mut self,
        slot: u32,
        count: u32,
        body: impl FnOnce(&mut Self) -> Result<u32>,
    ) -> Result<()> {
        (self.arguments, self.argument_count) = (slot + FRAME_HEADER, count);
        self.top = self.arguments + count * 4;
        let results = body(self)?;
        let call: Instruction = self.memory.read(self.arguments - 4);
        if call.c() == 1 || (results == 1 && call.c() <= 2) {
            let slot = core::mem::take(&mut self.arguments) - FRAME_HEADER;
            self.memory.write(slot, self.memory.word(self.top - 4));
            self.top = slot + 4;
        } else {
            self.finish_native(results);
        }
        self.charge(100)
    }

    /// Hands the last `results` values to the running native's caller.
    #[inline(never)]
    pub(crate) fn finish_native(&mut self, results: u32) {
        let arguments = core::mem::take(&mut self.arguments);
        let call = self.memory.read(arguments - 4);
        self.deliver(arguments - FRAME_HEADER, self.top - results * 4, results, call);
    }

    /// Moves results down to `slot`, as many as `call` wants.
    #[inline(always)]
    pub(crate) fn deliver(&mut self, slot: u32, results: u32, count: u32, call: Instruction) {
        let wanted = call.c().checked_sub(1).unwrap_or(count);
        self.memory.copy_down(slot, results, wanted.min(count));
        self.top = slot + wanted * 4;
        self.memory.clear(slot + count * 4, self.top);
    }

    #[inline(never)]
    fn call_through_metatable(
        &mut self,
        host: &mut dyn Host,
        mut slot: u32,
        mut count: u32,
    ) -> Result<()> {
        for _ in 0..LONGEST_CHAIN + 1 {
            let callee = self.memory.value(slot);
            if callee.is_function() {
                return self.begin_call(host, slot, count, self.memory.read(slot + 8));
            }
            if callee == Value::tagged(tag::API_TABLE, Library::Vector as u32) {
                self.memory.write(slot, crate::vector::NEW);
                continue;
            }
            let Some(handler) = self.metamethod(callee, Name::CALL) else { break };
            slot = self.reserve_stack(slot, FRAME_HEADER + count * 4 + 4)?;
            self.memory.shift_up(slot + FRAME_HEADER, count, 4);
            self.memory.write(slot + FRAME_HEADER, callee);
            self.memory.write(slot, handler);
            count += 1;
            self.top += 4;
        }
        Err(self.fail_on("call", self.memory.value(slot), false))
    }

    /// Makes `pcall` a frame whose registers are the handler, `true` and the call to protect.
    /// It needs no native stack, so a coroutine can yield across it.
    #[inline(never)]
    fn begin_protected(&mut self, has_handler: bool) -> Result<()> {
        let function = self.any_argument(0)?;
        let handler = if has_handler { self.function_argument(1)? } else { Value::NIL };
        let skipped = 1 + u32::from(has_handler);
        let count = self.argument_count - skipped;
        let header = 8 + FRAME_HEADER;
        let base = self.reserve_stack(self.arguments, header + count * 4)?;
        self.memory.shift_up(base + skipped * 4, count, header - skipped * 4);
        self.memory.write(base, [handler, Value::TRUE, function, Value::NIL, Value::NIL]);
        (self.base, self.top, self.arguments) = (base, base + header + count * 4, 0);
        self.pc = self.program.protected_stub();
        Ok(())
    }

    /// Resumes at the nearest `pcall` within this call from Rust, or passes `unwind` on.
    #[cold]
    #[inline(never)]
    pub(crate) fn recover(&mut self, host: &mut dyn Host, unwind: Unwind) -> Result<()> {
        if unwind == Unwind::Yield {
            return Err(unwind);
        }
        self.text_length = self.text_floor;
        let (exit, protected) = (self.program.exit_stub(), self.program.protected_stub() + 4);
        let mut frame = Some(self.frame()).filter(|_| unwind == Unwind::Error);
        while let Some(passed) = frame.filter(|frame| frame.pc != protected && frame.pc != exit) {
            frame = self.caller(passed);
            self.burn(40);
        }
        let Some(frame) = frame.filter(|frame| frame.pc == protected) else {
            self.record_trace();
            return Err(unwind);
        };
        (self.base, self.pc, self.top, self.arguments) = (frame.base, frame.pc, frame.base + 12, 0);
        let handler = self.memory.value(self.base);
        if !handler.is_nil() {
            match self.call(host, handler, &[self.roots.error]) {
                Ok(value) => self.roots.error = value,
                Err(Unwind::Error) => {}
                Err(fatal) => return Err(fatal),
            }
        }
        let error = core::mem::replace(&mut self.roots.error, Value::NIL);
        self.memory.write(self.base + 4, [Value::FALSE, error]);
        Ok(())
    }

    /// Calls a function and returns its first result.
    #[inline(never)]
    pub(crate) fn call(
        &mut self,
        host: &mut dyn Host,
        function: Value,
        arguments: &[Value],
    ) -> Result<Value> {
        let pair = match *arguments {
            _ if function.tag() != tag::CLOSURE || self.depth != 0 => None,
            [a] => Some([a, Value::NIL]),
            [a, b] => Some([a, b]),
            _ => None,
        };
        let Some(pair) = pair else { return self.call_handler(host, function, arguments) };
        self.begin_outermost();
        self.memory.write(self.base, [function.bits(), self.pc, WANT_ONE.0]);
        self.memory.write(self.base + FRAME_HEADER, pair);
        let count = arguments.len() as u32;
        let outcome = self.enter(function, self.base, count).and_then(|()| self.run(host));
        self.end_outermost();
        outcome.map(|()| self.memory.value(self.base))
    }

    /// Prepares the budget, and the fast stack with the frame that stands for Rust.
    #[inline(always)]
    fn begin_outermost(&mut self) {
        let stack = self.fast_stack;
        if self.fast_stack_clean == 0 {
            self.fast_stack_clean = stack + FIRST_WINDOW;
            self.memory.clear(stack, self.fast_stack_clean);
            // A link of 0 marks the bottom of the stack.
            self.memory.write(stack + FRAME_HEADER - 4, 0u32);
        }
        (self.stack, self.stack_limit) = (stack, self.fast_stack_clean);
        (self.base, self.top) = (stack + FRAME_HEADER, stack + FRAME_HEADER);
        (self.pc, self.depth) = (self.program.exit_stub(), 1);
        self.budget.restart();
    }

    #[inline(always)]
    fn end_outermost(&mut self) {
        (self.depth, self.arguments, self.roots.main_stack) = (0, 0, Value::NIL);
    }

    /// Runs `body` inside a call from Rust, starting one if there is none.
    #[inline(never)]
    pub(crate) fn within_call(
        &mut self,
        body: &mut dyn FnMut(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        if self.depth != 0 {
            return body(self);
        }
        self.begin_outermost();
        let outcome = body(self);
        self.end_outermost();
        outcome
    }

    #[inline(never)]
    pub(crate) fn begin_nested_call(&mut self) -> Result<OuterCall> {
        let marker = 0u8;
        let native_stack = (&raw const marker).addr();
        if self.depth == 1 {
            self.native_stack = native_stack;
        } else if self.depth >= SURE_NESTING
            && self.native_stack.abs_diff(native_stack) > NESTING_BYTES
        {
            return Err(self.fail("stack overflow (too many nested calls from native code)", &[]));
        }
        self.charge(300)?;
        self.depth += 1;
        Ok(OuterCall {
            pc: self.pc,
            base: self.base - self.stack,
            top: self.top - self.stack,
            arguments: core::mem::take(&mut self.arguments).checked_sub(self.stack),
            argument_count: self.argument_count,
            text_floor: core::mem::replace(&mut self.text_floor, self.text_length),
        })
    }

    #[inline(never)]
    pub(crate) fn end_nested_call(&mut self, state: &OuterCall) {
        self.depth -= 1;
        (self.pc, self.base, self.top) =
            (state.pc, self.stack + state.base, self.stack + state.top);
        self.arguments = state.arguments.map_or(0, |offset| self.stack + offset);
        (self.argument_count, self.text_floor) = (state.argument_count, state.text_floor);
    }

    /// Like [`Machine::call`], for up to 8 results.
    #[inline(never)]
    pub(crate) fn call_into(
        &mut self,
        host: &mut dyn Host,
        function: Value,
        arguments: &[Value],
        results: &mut [Value],
    ) -> Result<()> {
        if self.depth == 0 {
            let mut body = |vm: &mut Self| {
                vm.call_into(host, function, arguments, results).map(|()| Value::NIL)
            };
            return self.within_call(&mut body).map(drop);
        }
        let (count, wanted) = (arguments.len() as u32, results.len().min(8) as u32);
        let bytes = 2 * FRAME_HEADER + count.max(wanted) * 4;
        let start = self.reserve_for(self.free_slot(), bytes, function, arguments)?;
        let state = self.begin_nested_call()?;
        let slot = start + FRAME_HEADER;
        self.memory.write(start, [0, self.pc, slot - self.base, function.bits()]);
        for (index, &argument) in arguments.iter().enumerate() {
            self.memory.write(slot + FRAME_HEADER + index as u32 * 4, argument);
        }
        (self.base, self.pc) = (slot, self.program.exit_stub());
        let call = Instruction::abc(Op::Call, 0, 0, wanted as u8 + 1);
        let outcome = self.start_and_run(host, count, call);
        if outcome.is_ok() {
            for (index, result) in results.iter_mut().take(8).enumerate() {
                *result = self.memory.value(self.base + index as u32 * 4);
            }
        }
        self.end_nested_call(&state);
        outcome
    }

    /// Runs the function at the base of the present frame, which stands for a call from Rust.
    #[inline(never)]
    pub(crate) fn start_and_run(
        &mut self,
        host: &mut dyn Host,
        count: u32,
        call: Instruction,
    ) -> Result<()> {
        if let Err(unwind) = self.begin_call(host, self.base, count, call) {
            self.recover(host, unwind)?;
        }
        self.run(host)
    }
}
