//! Instructions that call, return, jump and loop.

use greybox_bytecode::library::{Base, Hidden, Library};
use greybox_bytecode::number::{FRACTION_BITS, Wide, quotient};
use greybox_bytecode::{Instruction, Op, Shape, Value, tag};

use crate::call::CLOSURE_SHAPE;
use crate::error::Result;
use crate::host::Host;
use crate::machine::Machine;
use crate::stack::FRAME_HEADER;
use crate::table::{Cursor, Table};

pub(crate) const NEXT: Value = Library::Base.function(Base::Next as u8);
pub(crate) const IPAIRS_STEP: Value = Library::Hidden.function(Hidden::IpairsStep as u8);

impl Machine {
    /// Takes an instruction's jump, of which `read` more bytes have been fetched.
    #[inline(never)]
    fn take_jump(&mut self, i: Instruction, read: u32) -> Result<()> {
        self.charge(0)?;
        self.pc = (self.pc - read).wrapping_add_signed(i.signed_wide());
        Ok(())
    }
}

/// `Machine::run` leaves before it gets here.
pub(crate) fn exit(_: &mut Machine, _: Instruction, _: &mut dyn Host) -> Result<()> {
    Ok(())
}

pub(crate) fn call(vm: &mut Machine, i: Instruction, host: &mut dyn Host) -> Result<()> {
    let slot = vm.base + i.a() * 4;
    if i.is(Op::CallNative) {
        let native = vm.fetch();
        vm.memory.write(slot, native);
    }
    vm.begin_call(host, slot, vm.count(i.b(), slot + FRAME_HEADER), i)
}

pub(crate) fn tail_call(vm: &mut Machine, i: Instruction, host: &mut dyn Host) -> Result<()> {
    let function = vm.register(i.a());
    if function.tag() != tag::CLOSURE {
        return call(vm, i, host);
    }
    // Whatever can fail comes first, while the old frame is whole.
    vm.charge(64)?;
    let shape: Shape = vm.memory.read(function.payload() + CLOSURE_SHAPE);
    let base = vm.reserve_stack(vm.base, shape.frame_bytes())?;
    let arguments = base + i.a() * 4 + FRAME_HEADER;
    let count = vm.count(i.b(), arguments);
    vm.memory.copy_down(base, arguments, count);
    vm.memory.write(base - FRAME_HEADER, function);
    vm.enter(function, base - FRAME_HEADER, count)
}

pub(crate) fn return_values(vm: &mut Machine, i: Instruction, _: &mut dyn Host) -> Result<()> {
    let (results, slot) = (vm.base + i.a() * 4, vm.base - FRAME_HEADER);
    let count = vm.count(i.b(), results);
    let [pc, call]: [u32; 2] = vm.memory.read(slot + 4);
    vm.deliver(slot, results, count, Instruction(call));
    (vm.pc, vm.base) = (pc, slot - Instruction(call).a() * 4);
    Ok(())
}

pub(crate) fn jump(vm: &mut Machine, i: Instruction, _: &mut dyn Host) -> Result<()> {
    let taken = i.is(Op::Jump) || vm.register(i.a()).is_truthy() == i.is(Op::JumpIf);
    if taken { vm.take_jump(i, 0) } else { Ok(()) }
}

pub(crate) fn compare(vm: &mut Machine, i: Instruction, host: &mut dyn Host) -> Result<()> {
    let (a, word) = (vm.register(i.a()), vm.fetch());
    let (kind, b) = match i.op().checked_sub(Op::IfEqualK as u8) {
        Some(kind) => (kind, Value::from_bits(word)),
        None => (i.op() - Op::IfEqual as u8, vm.register(word / 4)),
    };
    // The operations come in pairs: equal, less, at most, greater, at least.
    let holds = match kind / 2 {
        0 => vm.equal(host, a, b)?,
        test @ (1 | 2) => vm.less(host, a, b, test == 2)?,
        test => vm.less(host, b, a, test == 4)?,
    };
    if holds == (kind % 2 == 0) { vm.take_jump(i, 4) } else { Ok(()) }
}

pub(crate) fn for_prepare(vm: &mut Machine, i: Instruction, _: &mut dyn Host) -> Result<()> {
    let slot = vm.base + i.a() * 4;
    let values: [Value; 3] = vm.memory.read(slot);
    let mut numbers = [0; 3];
    for (index, number) in numbers.iter_mut().enumerate() {
        let template = [
            "'for' initial value must be a number",
            "'for' limit must be a number",
            "'for' step must be a number",
        ][index];
        *number = Wide::of(values[index]).ok_or_else(|| vm.fail(template, &[]))?.0;
    }
    let [start, limit, step] = numbers;
    let integers = (values[0].bits() | values[2].bits()) & 1 == 0;
    let reach = if integers { 1 << (30 + FRACTION_BITS) } else { 1 << 29 };
    if step == 0 {
        return Err(vm.fail("'for' step is zero", &[]));
    }
    if if step > 0 { start > limit } else { start < limit } {
        return vm.take_jump(i, 0);
    }
    if !(-reach..reach).contains(&start) {
        return Err(vm.fail("'for' initial value is out of range for a fractional step", &[]));
    }
    let span = limit.clamp(-reach, reach - 1).abs_diff(start);
    let shift = if integers { FRACTION_BITS } else { 0 };
    let turns = quotient(span >> shift, step.unsigned_abs() >> shift) as u32;
    let (first, step) = if integers {
        (values[0].bits(), values[2].bits())
    } else {
        ((start as u32) << 2 | 1, (step as u32) << 2)
    };
    vm.memory.write(slot, [first, first.wrapping_add(turns.wrapping_mul(step)), step]);
    Ok(())
}

pub(crate) fn for_loop(vm: &mut Machine, i: Instruction, _: &mut dyn Host) -> Result<()> {
    let slot = vm.base + i.a() * 4;
    let [value, last, step]: [u32; 3] = vm.memory.read(slot);
    if value == last {
        return Ok(());
    }
    vm.memory.write(slot, value.wrapping_add(step));
    vm.take_jump(i, 0)
}

pub(crate) fn for_call(vm: &mut Machine, i: Instruction, host: &mut dyn Host) -> Result<()> {
    let slot = vm.base + i.a() * 4;
    let [iterator, state, control, cursor]: [Value; 4] = vm.memory.read(slot);
    let results = slot + 16;
    let mut cursor = Cursor(cursor.bits());
    // A traversal that starts from a key has no cursor.
    let has_cursor = control.is_nil() || cursor != Cursor::default();
    if let Some(table) = Table::of(state).filter(|_| iterator == NEXT && has_cursor) {
        let (key, value) = vm.next(table, &mut cursor).unwrap_or((Value::NIL, Value::NIL));
        vm.memory.write(results - 4, [Value::from_bits(cursor.0), key, value]);
        vm.memory.clear(results + 8, results + i.c() * 4 - 4);
        return Ok(());
    }
    vm.memory.write(results, iterator);
    vm.memory.write(results + FRAME_HEADER, [state, control]);
    vm.begin_call(host, results, 2, Instruction::abc(Op::Call, i.a() as u8 + 4, 3, i.c() as u8))
}

pub(crate) fn for_next(vm: &mut Machine, i: Instruction, _: &mut dyn Host) -> Result<()> {
    let control = vm.register(i.a() + 4);
    if control.is_nil() {
        return Ok(());
    }
    vm.set_register(i.a() + 2, control);
    vm.take_jump(i, 0)
}
