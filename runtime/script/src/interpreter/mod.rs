//! The interpreter loop.
//!
//! Every instruction has a handler in Rust. On the console an assembly loop runs the common cases
//! itself, and calls the handlers only for the rest.

#[cfg(target_arch = "mips")]
mod console;
mod control;
mod data;
pub(crate) mod loops;

use greybox_bytecode::{Instruction, Op, Value};

#[cfg(target_arch = "mips")]
pub(crate) use self::console::assembly_loop;
use crate::error::{Result, Unwind};
use crate::host::Host;
use crate::machine::Machine;

/// Gives 0, or the number of an [`Unwind`].
type Handler = extern "C-unwind" fn(&mut Machine, Instruction, &mut &mut dyn Host) -> u32;

macro_rules! handler {
    ($handler:path) => {{
        extern "C-unwind" fn handler(
            vm: &mut Machine,
            i: Instruction,
            host: &mut &mut dyn Host,
        ) -> u32 {
            $handler(vm, i, *host).map_or_else(|unwind| unwind as u32, |()| 0)
        }
        handler as Handler
    }};
}

/// By operation.
static HANDLERS: [Handler; Op::COUNT] = {
    let mut table = [handler!(control::exit); _];
    macro_rules! handle {
        ($($first:ident $(..= $last:ident)? => $handler:path,)*) => {$(
            let (mut op, handler) = (Op::$first as usize, handler!($handler));
            while op <= [$(Op::$last as usize,)? Op::$first as usize][0] {
                table[op] = handler;
                op += 1;
            }
        )*};
    }
    handle! {
        Call..=CallNative => control::call,
        TailCall => control::tail_call,
        Return..=ReturnOne => control::return_values,
        Move..=LoadConstant => data::load,
        GetCapture..=SetGlobal => data::variable,
        GetField => data::get_field,
        SetField => data::set_field,
        GetIndex => data::get_index,
        SetIndex => data::set_index,
        Method..=ObjectMethod => data::method,
        WriteBack => data::write_back,
        NewTable => data::new_table,
        SetList => data::set_list,
        NewVector => data::new_vector,
        Closure => data::closure,
        Varargs => data::varargs,
        Require => data::require,
        Add..=MultiplySmall => data::arithmetic,
        Negate..=Concat => data::other_operator,
        Jump..=JumpUnless => control::jump,
        IfEqual..=UnlessAtLeastK => control::compare,
        ForPrepare => loops::for_prepare,
        ForLoop => loops::for_loop,
        ForCall => loops::for_call,
        ForNext => loops::for_next,
    }
    table
};

impl Machine {
    /// Runs until the frame of the present call from Rust is reached again.
    #[inline(always)]
    pub(crate) fn run(&mut self, host: &mut dyn Host) -> Result<()> {
        match self.interpret(host) {
            0 => Ok(()),
            unwind => self.run_after(unwind, host),
        }
    }

    #[cold]
    #[inline(never)]
    fn run_after(&mut self, mut unwind: u32, host: &mut dyn Host) -> Result<()> {
        while let Some(reason) = Unwind::numbered(unwind) {
            self.recover(host, reason)?;
            unwind = self.interpret(host);
        }
        Ok(())
    }

    /// Runs until an `Exit`, which gives 0, or until a handler gives the number of an [`Unwind`].
    #[cfg(not(target_arch = "mips"))]
    fn interpret(&mut self, mut host: &mut dyn Host) -> u32 {
        loop {
            self.budget.fuel -= 4;
            let instruction = Instruction(self.fetch());
            match HANDLERS[usize::from(instruction.op())](self, instruction, &mut host) {
                0 if !instruction.is(Op::Exit) => {}
                outcome => return outcome,
            }
        }
    }

    /// The next word of code.
    #[inline(always)]
    fn fetch(&mut self) -> u32 {
        self.pc += 4;
        self.memory.word(self.pc - 4)
    }

    #[inline(always)]
    fn fetch_value(&mut self) -> Value {
        Value::from_bits(self.fetch())
    }

    #[inline(always)]
    pub(crate) fn register(&self, index: u32) -> Value {
        self.memory.value(self.base + index * 4)
    }

    #[inline(always)]
    pub(crate) fn set_register(&mut self, index: u32, value: Value) {
        self.memory.write(self.base + index * 4, value);
    }

    /// How many values an instruction's count stands for, if they start at `start`.
    #[inline(always)]
    fn count(&self, encoded: u32, start: u32) -> u32 {
        encoded.checked_sub(1).unwrap_or_else(|| (self.top - start) / 4)
    }
}
