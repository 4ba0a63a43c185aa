//! Instructions that move, make and combine values.

use greybox_bytecode::number::Operator;
use greybox_bytecode::{CALL_SLOTS, Instruction, Member, Name, Op, ScriptId, Shape, Value, tag};

use crate::call::{CLOSURE_CAPTURES, CLOSURE_GLOBALS};
use crate::error::Result;
use crate::host::Host;
use crate::instance::FIRST_GLOBAL;
use crate::machine::Machine;
use crate::stack::FRAME_HEADER;
use crate::table::Table;

impl Machine {
    /// A word of the running closure.
    fn own(&self, offset: u32) -> Value {
        self.memory.value(self.memory.value(self.base - FRAME_HEADER).payload() + offset)
    }

    #[inline(always)]
    fn put(&mut self, i: Instruction, value: Value) -> Result<()> {
        self.set_register(i.a(), value);
        Ok(())
    }
}

pub(crate) fn load(vm: &mut Machine, i: Instruction, _: &mut dyn Host) -> Result<()> {
    let value = if i.is(Op::Move) {
        vm.register(i.b())
    } else if i.is(Op::LoadSmall) {
        Value::from_bits(i.signed_wide() as u32)
    } else {
        vm.fetch_value()
    };
    vm.put(i, value)
}

/// Captures, cells and globals.
pub(crate) fn variable(vm: &mut Machine, i: Instruction, _: &mut dyn Host) -> Result<()> {
    let capture = CLOSURE_CAPTURES + i.b() * 4;
    let address = if i.is(Op::GetCapture) {
        return vm.put(i, vm.own(capture));
    } else if i.is(Op::NewCell) {
        let cell = vm.new_block(1)?;
        vm.memory.write(cell.payload() + 4, vm.register(i.b()));
        return vm.put(i, cell);
    } else if i.op() <= Op::SetCapturedCell as u8 {
        vm.own(capture).payload() + 4
    } else if i.op() <= Op::SetCell as u8 {
        vm.register(i.b()).payload() + 4
    } else {
        vm.own(CLOSURE_GLOBALS).payload() + FIRST_GLOBAL + i.wide() * 4
    };
    if i.is(Op::SetCapturedCell) || i.is(Op::SetCell) || i.is(Op::SetGlobal) {
        vm.heap.store(address, vm.register(i.a()));
        return Ok(());
    }
    vm.put(i, vm.memory.value(address))
}

#[inline(always)]
pub(crate) fn get_field(vm: &mut Machine, i: Instruction, host: &mut dyn Host) -> Result<()> {
    let (object, key) = (vm.register(i.b()), vm.fetch_value());
    let value = match object.as_handle() {
        Some(handle) => match vm.get_host_field(host, handle, key)? {
            Value::NIL => vm.program.member(Member::OBJECT_METHODS, key).unwrap_or(Value::NIL),
            value => value,
        },
        None => vm.index(host, object, key)?,
    };
    vm.put(i, value)
}

#[inline(always)]
pub(crate) fn set_field(vm: &mut Machine, i: Instruction, host: &mut dyn Host) -> Result<()> {
    let (object, value, key) = (vm.register(i.b()), vm.register(i.a()), vm.fetch_value());
    match object.as_handle() {
        Some(handle) => vm.set_host_field(host, handle, key, value),
        None => vm.assign(host, object, key, value),
    }
}

pub(crate) fn get_index(vm: &mut Machine, i: Instruction, host: &mut dyn Host) -> Result<()> {
    let value = vm.index(host, vm.register(i.b()), vm.register(i.c()))?;
    vm.put(i, value)
}

pub(crate) fn set_index(vm: &mut Machine, i: Instruction, host: &mut dyn Host) -> Result<()> {
    vm.assign(host, vm.register(i.b()), vm.register(i.c()), vm.register(i.a()))
}

pub(crate) fn method(vm: &mut Machine, i: Instruction, host: &mut dyn Host) -> Result<()> {
    let (object, key) = (vm.register(i.b()), vm.fetch_value());
    vm.set_register(i.a() + u32::from(CALL_SLOTS), object);
    let built_in =
        (!i.is(Op::Method)).then(|| vm.fetch_value()).filter(|_| match i.is(Op::VectorMethod) {
            true => object.tag() == tag::VECTOR,
            false => object.bits() & 0xf == vm.method_tag,
        });
    let function = built_in.map_or_else(|| vm.index(host, object, key), Ok)?;
    vm.put(i, function)
}

pub(crate) fn write_back(vm: &mut Machine, i: Instruction, host: &mut dyn Host) -> Result<()> {
    let (object, value, key) = (vm.register(i.b()), vm.register(i.a()), vm.fetch_value());
    match object.as_handle() {
        Some(handle) if value.tag() == tag::VECTOR => vm.set_host_field(host, handle, key, value),
        _ => Ok(()),
    }
}

pub(crate) fn new_table(vm: &mut Machine, i: Instruction, _: &mut dyn Host) -> Result<()> {
    let table = vm.make_table(i.b(), i.c())?;
    vm.put(i, table.value())
}

pub(crate) fn set_list(vm: &mut Machine, i: Instruction, _: &mut dyn Host) -> Result<()> {
    let (before, from) = (vm.fetch(), vm.base + i.a() * 4 + 4);
    let Some(table) = Table::of(vm.register(i.a())) else { return Ok(()) };
    vm.set_list(table, before, from, vm.count(i.b(), from))
}

pub(crate) fn new_vector(vm: &mut Machine, i: Instruction, _: &mut dyn Host) -> Result<()> {
    let mut parts = [0.0; 3];
    for (axis, part) in parts.iter_mut().enumerate() {
        *part = match vm.fetch() {
            constant if i.b() >> axis & 1 == 0 => f32::from_bits(constant),
            register => vm.as_part(vm.register(register / 4))?,
        };
    }
    let vector = vm.make_vector(parts)?;
    vm.put(i, vector)
}

pub(crate) fn closure(vm: &mut Machine, i: Instruction, _: &mut dyn Host) -> Result<()> {
    let (entry, shape) = (vm.fetch(), Shape(vm.fetch()));
    let closure = vm.new_closure(entry, shape, vm.own(CLOSURE_GLOBALS), i.wide())?;
    // A local function captures itself from its own register.
    vm.set_register(i.a(), closure);
    for index in 0..i.wide() {
        let value = match vm.fetch() {
            register if register & 1 == 0 => vm.register(register / 2),
            capture => vm.own(CLOSURE_CAPTURES + capture / 2 * 4),
        };
        vm.memory.write(closure.payload() + CLOSURE_CAPTURES + index * 4, value);
    }
    Ok(())
}

pub(crate) fn varargs(vm: &mut Machine, i: Instruction, _: &mut dyn Host) -> Result<()> {
    let block = vm.register(i.b());
    let count = if block.is_nil() { 0 } else { vm.block_length(block) };
    let slot = vm.reserve_stack(vm.base + i.a() * 4, count * 4)?;
    vm.deliver(slot, block.payload() + 4, count, i);
    vm.burn(count * 16);
    Ok(())
}

pub(crate) fn require(vm: &mut Machine, i: Instruction, host: &mut dyn Host) -> Result<()> {
    let module = vm.require(host, ScriptId(i.wide() as u16))?;
    vm.put(i, module)
}

pub(crate) fn arithmetic(vm: &mut Machine, i: Instruction, host: &mut dyn Host) -> Result<()> {
    let (first, b) = if i.op() < Op::AddK as u8 {
        (Op::Add, vm.register(i.c()))
    } else if i.op() < Op::AddSmall as u8 {
        (Op::AddK, vm.fetch_value())
    } else {
        (Op::AddSmall, Value::from_bits(i.signed_c() as u32))
    };
    let (operator, a) = (Operator::ALL[usize::from(i.op() - first as u8)], vm.register(i.b()));
    let quick = a.as_number().and_then(|a| operator.apply(a, b.as_number()?));
    let value = match quick {
        Some(number) => vm.make_number(number)?,
        None => vm.arithmetic(host, operator, a, b)?,
    };
    vm.put(i, value)
}

pub(crate) fn other_operator(vm: &mut Machine, i: Instruction, host: &mut dyn Host) -> Result<()> {
    let operand = vm.register(i.b());
    let value = if i.is(Op::Concat) {
        vm.concat(host, i.b(), i.b() + i.c() - 1)?
    } else if i.is(Op::Length) {
        vm.length_of(host, operand)?
    } else if i.is(Op::Not) {
        Value::boolean(!operand.is_truthy())
    } else {
        vm.unary(host, if i.is(Op::Negate) { Name::UNM } else { Name::BNOT }, operand)?
    };
    vm.put(i, value)
}
