//! The interpreter loop.
//!
//! Every instruction has a handler in Rust. On the console an assembly loop runs the common cases
//! itself, and comes back here only for the rest.

#[cfg(target_arch = "mips")]
mod console;
mod control;
mod data;
pub(crate) mod loops;

use greybox_bytecode::{Instruction, Op, Value};

#[cfg(target_arch = "mips")]
pub(crate) use self::console::assembly_loop;
use crate::error::Result;
use crate::host::Host;
use crate::machine::Machine;

type Handler = fn(&mut Machine, Instruction, &mut dyn Host) -> Result<()>;

/// By operation. The length is a power of two, so that indexing needs no check.
static HANDLERS: [Handler; 128] = {
    let mut table: [Handler; _] = [control::exit; _];
    macro_rules! handle {
        ($($first:ident $(..= $last:ident)? => $handler:path,)*) => {$(
            let mut op = Op::$first as usize;
            while op <= [$(Op::$last as usize,)? Op::$first as usize][0] {
                table[op] = $handler;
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
        Method => data::method,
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
    assert!(Op::COUNT <= table.len());
    table
};

impl Machine {
    /// Runs until the frame of the present call from Rust is reached again.
    #[inline(always)]
    pub(crate) fn run(&mut self, mut host: &mut dyn Host) -> Result<()> {
        match self.next_instruction(&mut host) {
            instruction if instruction.is(Op::Exit) => Ok(()),
            instruction => self.run_from(instruction, host),
        }
    }

    #[inline(never)]
    fn run_from(&mut self, mut instruction: Instruction, mut host: &mut dyn Host) -> Result<()> {
        loop {
            let outcome = if instruction.is(Op::GetField) {
                data::get_field(self, instruction, host)
            } else if instruction.is(Op::SetField) {
                data::set_field(self, instruction, host)
            } else if instruction.is(Op::Exit) {
                return Ok(());
            } else {
                HANDLERS[usize::from(instruction.op()) % HANDLERS.len()](self, instruction, host)
            };
            if let Err(unwind) = outcome {
                self.recover(host, unwind)?;
            }
            instruction = self.next_instruction(&mut host);
        }
    }

    #[cfg(not(target_arch = "mips"))]
    #[inline(always)]
    fn next_instruction(&mut self, _: &mut &mut dyn Host) -> Instruction {
        self.budget.fuel -= 4;
        Instruction(self.fetch())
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
