//! The console's assembly loop. The Rust handlers are its twin: it runs an instruction only if it
//! gets the same result, and otherwise hands it to them untouched.

use core::ffi::c_void;
use core::mem::offset_of;
use core::ops::Range;

use greybox_bytecode::library::{self, Library};
use greybox_bytecode::number::Operator;
use greybox_bytecode::{Handle, Instruction, Name, Op, Value, tag};

use super::loops::IPAIRS_STEP;
use crate::heap::{Kind, OWNER_FLAG};
use crate::host::Host;
use crate::library::quick;
use crate::machine::Machine;
use crate::shortcuts::{
    lua_apply_vector, lua_find_table, lua_next_call, lua_read_vector, lua_write_vector,
};
use crate::{budget, call, instance, table, vector};

core::arch::global_asm!(
    include_str!("console_registers.s"),
    include_str!("console.s"),
    include_str!("console_data.s"),
    include_str!("console_host.s"),
    include_str!("console_vectors.s"),
    include_str!("console_operators.s"),
    include_str!("console_floats.s"),
    HANDLERS = sym super::HANDLERS,
    REALS = sym quick::REALS,
    QUICK = sym quick::FUNCTIONS,
    READ_VECTOR = sym lua_read_vector,
    WRITE_VECTOR = sym lua_write_vector,
    APPLY_VECTOR = sym lua_apply_vector,
    FIND_TABLE = sym lua_find_table,
    APPLY_TO_EXTREMES = sym apply_to_extremes,
    ADD = const Operator::Add as u8,
    MULTIPLY = const Operator::Multiply as u8,
    DIVIDE = const Operator::Divide as u8,
    EXPONENT_OFFSET = const Value::EXPONENT_OFFSET,
    NUMBER = const tag::NUMBER,
    CONSTANT = const tag::CONSTANT,
    ADD_PARITY = const Op::Add as u8 & 1,
    VECTOR_FIELDS = const offset_of!(Machine, fields.vectors),
    ALL_FIELDS = const offset_of!(Machine, fields.all),
    APPLIED_TABLE = const offset_of!(Machine, fields.applied_table),
    HELD = const offset_of!(Machine, roots.held),
    BEGIN_CALL = sym lua_next_call,
    DEPTH = const offset_of!(Machine, depth),
    NEXT_CALL = const offset_of!(Machine, series.next),
    LAST_CALL = const offset_of!(Machine, series.end),
    CALL_ARGUMENT = const offset_of!(Machine, series.argument),
    CALL_WITH_PAIR = const Instruction::abc(Op::Call, 0, 3, 2).0,
    STARTED = const offset_of!(Machine, budget.started),
    FULL_FUEL = const budget::FULL_FUEL,
    METHOD_TAG = const offset_of!(Machine, method_tag),
    FIRST_FIELD = const Name::of_api(0).0,
    LIBRARY_TABLES = const Library::ALL.len(),
    FIRST_MATH = const Library::Math.function(0).payload(),
    MATH_COUNT = const library::Math::ALL.len(),
    FIRST_VECTOR = const Library::Vector.function(0).payload(),
    VECTOR_COUNT = const library::Vector::ALL.len(),
    CALL_NATIVE = const Op::CallNative as u8,
    NATIVE = const tag::NATIVE,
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
    fn lua_interpret(vm: *mut c_void, host: *mut c_void, embedder: *mut c_void) -> u32;
    static lua_interpret_end: u32;
}

/// The addresses of the loop's code.
pub(crate) fn assembly_loop() -> Range<u32> {
    lua_interpret as *const () as u32..&raw const lua_interpret_end as u32
}

extern "C" fn apply_to_extremes(operator: usize, a: f32, b: f32) -> f32 {
    Operator::ALL[operator % 4].on_floats(a, b)
}

impl Machine {
    /// Runs until an `Exit`, which gives 0, or until a handler gives the number of an `Unwind`.
    #[inline(always)]
    pub(super) fn interpret(&mut self, host: &mut dyn Host) -> u32 {
        let mut host: *mut dyn Host = host;
        // SAFETY: the routine touches only what the Rust handlers would, and follows the C ABI. It
        // uses one way to the host at a time, and `Vm::new` was promised that the shortcuts suit it.
        unsafe {
            lua_interpret(core::ptr::from_mut(self).cast(), (&raw mut host).cast(), host.cast())
        }
    }
}
