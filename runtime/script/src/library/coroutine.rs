//! The `coroutine` table.

use greybox_bytecode::library::{Coroutine, Hidden};
use greybox_bytecode::{Name, Value};

use crate::error::{Result, Unwind};
use crate::host::Host;
use crate::machine::Machine;

#[inline(never)]
pub(crate) fn call(vm: &mut Machine, host: &mut dyn Host, function: Coroutine) -> Result<u32> {
    let first = vm.argument(0);
    match function {
        Coroutine::Create | Coroutine::Wrap => {
            vm.function_argument(0)?;
            let coroutine = vm.make_coroutine(first)?;
            vm.push(coroutine)?;
            if function == Coroutine::Create {
                return Ok(1);
            }
            vm.give_bound(Hidden::ResumeWrapped, &[coroutine])
        }
        Coroutine::IsYieldable if vm.argument_count != 0 && first != vm.roots.coroutine => {
            status(vm).and_then(|_| vm.give(Value::TRUE))
        }
        Coroutine::IsYieldable => vm.give(Value::boolean(vm.yieldable_coroutine().is_some())),
        Coroutine::Running => {
            vm.give_all(&[vm.roots.coroutine, Value::boolean(vm.roots.coroutine.is_nil())])
        }
        Coroutine::Yield => vm.suspend(vm.argument_count),
        Coroutine::Status => status(vm).and_then(|status| vm.give(Value::name(status))),
        Coroutine::Close => {
            if let status @ (Name::RUNNING | Name::NORMAL) = status(vm)? {
                return Err(vm.fail("cannot close a {} coroutine", &[Value::name(status)]));
            }
            match vm.close_coroutine(first, Value::NIL) {
                Value::NIL => vm.give(Value::TRUE),
                error => vm.give_all(&[Value::FALSE, error]),
            }
        }
        Coroutine::Resume => {
            status(vm)?;
            match vm.resume_with(host, first, vm.argument_count - 1) {
                Ok(count) => {
                    vm.memory.write(vm.top - count * 4 - 4, Value::TRUE);
                    Ok(count + 1)
                }
                Err(Unwind::Error) => vm.give_all(&[Value::FALSE, vm.roots.error]),
                Err(fatal) => Err(fatal),
            }
        }
    }
}

fn status(vm: &mut Machine) -> Result<Name> {
    vm.coroutine_status(vm.argument(0)).ok_or_else(|| vm.wrong_type(0, "coroutine"))
}

pub(crate) fn resume_wrapped(vm: &mut Machine, host: &mut dyn Host) -> Result<u32> {
    let values = vm.bound_values()?;
    match vm.resume_with(host, vm.memory.value(values), vm.argument_count) {
        Err(Unwind::Error) if vm.roots.error.is_string() => Err(vm.raise_again()),
        outcome => outcome,
    }
}
