//! The console's assembly loop. The Rust handlers are its twin: it runs an instruction only if it
//! gets the same result, and otherwise returns it untouched.

use core::ffi::c_void;
use core::mem::offset_of;

use greybox_pack::bytecode::{Handle, Instruction, Name, Op, Value, tag};

use super::control::IPAIRS_STEP;
use crate::embedding::Host;
use crate::heap::{Kind, OWNER_FLAG};
use crate::vm::Vm;
use crate::{call, embedding, table, vector};

core::arch::global_asm!(
    include_str!("console_registers.s"),
    include_str!("console.s"),
    include_str!("console_data.s"),
    include_str!("console_vectors.s"),
    include_str!("console_operators.s"),
 BORROW = sym borrow,
 LENT_KEY = const Value::name(Name(Name::BUILT_IN.len() as u16)).bits(),
 HANDLE = const Value::handle(Handle::new(0)).bits(),
 FROZEN = const OWNER_FLAG,
 GET_FIELD = const Op::GetField as u8,
    PC = const offset_of!(Vm, pc),
    BASE = const offset_of!(Vm, base),
    TOP = const offset_of!(Vm, top),
    STACK_LIMIT = const offset_of!(Vm, stack_limit),
    FUEL = const offset_of!(Vm, budget.fuel),
    CURSOR = const offset_of!(Vm, heap.cursor),
    RUN_END = const offset_of!(Vm, heap.run_end),
    COLOR = const offset_of!(Vm, heap.color),
    MARKING = const offset_of!(Vm, heap.marking),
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
    ENTRY = const call::CLOSURE_ENTRY,
    SHAPE = const call::CLOSURE_SHAPE,
    GLOBALS = const call::CLOSURE_GLOBALS,
    CAPTURES = const call::CLOSURE_CAPTURES,
    FIRST_GLOBAL = const embedding::FIRST_GLOBAL,
    VECTOR_HEADER = const vector::VECTOR_BYTES << 8 | Kind::Bytes as u32,
    IF_PARITY = const Op::IfEqual as u8 & 1,
    MODULO_PARITY = const Op::Modulo as u8 & 1,
    OP_COUNT = const Op::COUNT,
);

unsafe extern "C" {
    fn lua_interpret(vm: *mut c_void, host: *mut c_void) -> u32;
}

#[unsafe(link_section = ".text.lua_glue")]
extern "C" fn borrow<'a>(
    host: &'a mut &mut dyn Host,
    object: u32,
    to_write: bool,
) -> Option<&'a mut vector::Parts> {
    host.lend_first_field(Handle::new(object >> 4), to_write)
}

impl Vm {
    /// Runs code up to the next instruction that needs Rust, and fetches that one.
    #[inline(always)]
    pub(super) fn next_instruction(&mut self, host: &mut &mut dyn Host) -> Instruction {
        // SAFETY: the routine touches only what the Rust handlers would, and follows the C ABI.
        Instruction(unsafe {
            lua_interpret(core::ptr::from_mut(self).cast(), core::ptr::from_mut(host).cast())
        })
    }
}
