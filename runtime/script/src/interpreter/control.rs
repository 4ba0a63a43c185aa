//! Instructions that call, return and jump.

use greybox_bytecode::library::Library;
use greybox_bytecode::{Instruction, Op, Shape, Value, tag};

use crate::call::CLOSURE_SHAPE;
use crate::error::Result;
use crate::host::Host;
use crate::machine::Machine;
use crate::stack::FRAME_HEADER;

impl Machine {
    /// Takes an instruction's jump, of which `read` more bytes have been fetched.
    #[inline(never)]
    pub(super) fn take_jump(&mut self, i: Instruction, read: u32) -> Result<()> {
        self.charge(0)?;
        self.pc = (self.pc - read).wrapping_add_signed(i.signed_wide());
        Ok(())
    }
}

/// The loop ends after it.
pub(crate) fn exit(_: &mut Machine, _: Instruction, _: &mut dyn Host) -> Result<()> {
    Ok(())
}

#[inline(always)]
pub(crate) fn call(vm: &mut Machine, i: Instruction, host: &mut dyn Host) -> Result<()> {
    let slot = vm.base + i.a() * 4;
    if i.is(Op::CallNative) {
        let native = vm.fetch();
        vm.memory.write(slot, native);
    }
    let count = vm.count(i.b(), slot + FRAME_HEADER);
    // On the console, the assembly loop has tried this already.
    if cfg!(not(target_arch = "mips")) && i.c() <= 2 && vm.call_quickly(slot, count) {
        return Ok(());
    }
    let function = vm.memory.value(slot);
    match function.as_native().filter(|it| usize::from(it.table) >= Library::ALL.len()) {
        Some(native) => {
            vm.memory.write(slot + 4, [vm.pc, i.0]);
            vm.call_native(slot, count, |vm| vm.call_host(host, native))
        }
        None => vm.begin_call(host, slot, count, i),
    }
}

pub(crate) fn tail_call(vm: &mut Machine, i: Instruction, host: &mut dyn Host) -> Result<()> {
    let function = vm.register(i.a());
    if function.tag() != tag::CLOSURE {
        let slot = vm.base + i.a() * 4;
        return vm.begin_call(host, slot, vm.count(i.b(), slot + FRAME_HEADER), i);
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
