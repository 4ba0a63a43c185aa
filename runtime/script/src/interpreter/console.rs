//! The console's assembly loop. The Rust handlers are its twin: it runs an instruction only if it
//! gets the same result, and otherwise returns it untouched.

use core::ffi::c_void;
use core::mem::offset_of;
use core::ops::Range;

use greybox_bytecode::number::Operator;
use greybox_bytecode::{Handle, Instruction, Name, Op, Value, tag};

use super::loops::IPAIRS_STEP;
use crate::heap::{Kind, OWNER_FLAG};
use crate::host::Host;
use crate::machine::Machine;
use crate::vector::Vector;
use crate::{call, instance, table, vector};

core::arch::global_asm!(
    include_str!("console_registers.s"),
    include_str!("console.s"),
    include_str!("console_data.s"),
    include_str!("console_vectors.s"),
    include_str!("console_operators.s"),
    include_str!("console_floats.s"),
    ASK_HOST = sym ask_for_direct_field,
    APPLY_TO_EXTREMES = sym apply_to_extremes,
    ADD = const Operator::Add as u8,
    MULTIPLY = const Operator::Multiply as u8,
    DIVIDE = const Operator::Divide as u8,
    EXPONENT_OFFSET = const Value::EXPONENT_OFFSET,
    NUMBER = const tag::NUMBER,
    CONSTANT = const tag::CONSTANT,
    ADD_PARITY = const Op::Add as u8 & 1,
    DIRECT_FIELD = const offset_of!(Machine, direct_field),
    HANDLE = const Value::handle(Handle::new(0)).bits(),
    FROZEN = const OWNER_FLAG,
    GET_FIELD = const Op::GetField as u8,
    PC = const offset_of!(Machine, pc),
    BASE = const offset_of!(Machine, base),
    TOP = const offset_of!(Machine, top),
    STACK_LIMIT = const offset_of!(Machine, stack_limit),
    FUEL = const offset_of!(Machine, budget.fuel),
    CURSOR = const offset_of!(Machine, heap.cursor),
    RUN_END = const offset_of!(Machine, heap.run_end),
    COLOR = const offset_of!(Machine, heap.color),
    MARKING = const offset_of!(Machine, heap.marking),
    NIL = const Value::NIL.bits(),
    FALSE = const Value::FALSE.bits(),
    TRUE = const Value::TRUE.bits(),
    NAME = const tag::NAME,
    TABLE = const tag::TABLE,
    CLOSURE = const tag::CLOSURE,
    VECTOR = const tag::VECTOR,
    INDEX_KEY = const Value::name(Name::INDEX).bits(),
    IPAIRS_STEP = const IPAIRS_STEP.bits(),
    NODES = const table::NODES,
    NODE_MASK = const table::NODE_MASK,
    ARRAY = const table::ARRAY,
    LENGTH = const table::LENGTH,
    METATABLE = const table::METATABLE,
    ROOM = const table::ROOM,
    GUARDED = const table::GUARDED,
    ENTRY = const call::CLOSURE_ENTRY,
    SHAPE = const call::CLOSURE_SHAPE,
    GLOBALS = const call::CLOSURE_GLOBALS,
    CAPTURES = const call::CLOSURE_CAPTURES,
    FIRST_GLOBAL = const instance::FIRST_GLOBAL,
    VECTOR_HEADER = const vector::VECTOR_BYTES << 8 | Kind::Bytes as u32,
    IF_PARITY = const Op::IfEqual as u8 & 1,
    MODULO_PARITY = const Op::Modulo as u8 & 1,
    OP_COUNT = const Op::COUNT,
);

unsafe extern "C" {
    fn lua_interpret(vm: *mut c_void, host: *mut c_void) -> u32;
    static lua_interpret_end: u32;
}

/// The addresses of the loop's code.
pub(crate) fn assembly_loop() -> Range<u32> {
    lua_interpret as *const () as u32..&raw const lua_interpret_end as u32
}

/// Reads the field, or writes `new` to it. `None` leaves that to Rust.
#[unsafe(link_section = ".text.lua_glue.2")]
extern "C" fn ask_for_direct_field<'a>(
    host: &'a mut &mut dyn Host,
    object: u32,
    new: Option<&'a Vector>,
) -> Option<&'a Vector> {
    let object = Handle::new(object >> 4);
    match new {
        None => host.get_direct_field(object),
        Some(vector) => host.set_direct_field(object, vector).then_some(vector),
    }
}

extern "C" fn apply_to_extremes(operator: usize, a: f32, b: f32) -> f32 {
    Operator::ALL[operator % 4].on_floats(a, b)
}

impl Machine {
    /// Runs code up to the next instruction that needs Rust, and fetches that one.
    #[inline(always)]
    pub(super) fn next_instruction(&mut self, host: &mut &mut dyn Host) -> Instruction {
        // SAFETY: the routine touches only what the Rust handlers would, and follows the C ABI.
        Instruction(unsafe {
            lua_interpret(core::ptr::from_mut(self).cast(), core::ptr::from_mut(host).cast())
        })
    }
}
