//! The global functions.

use greybox_bytecode::library::Base;
use greybox_bytecode::{Name, Value, tag};
use greybox_float::{from_integer, scale};
use greybox_gate::gate;

use crate::error::{Result, Unwind};
use crate::host::Host;
use crate::interpreter::loops::{IPAIRS_STEP, NEXT};
use crate::machine::Machine;
use crate::table::{METATABLE, Table};

/// The work of `collectgarbage("step")`, for each KiB that it is given.
const STEP_CYCLES: u32 = 8_000;

#[inline(never)]
pub(crate) fn call(vm: &mut Machine, host: &mut dyn Host, function: Base) -> Result<u32> {
    let (first, second) = (vm.argument(0), vm.argument(1));
    if !matches!(function, Base::CollectGarbage | Base::Error | Base::Print) {
        vm.any_argument(0)?;
    }
    let result = match function {
        Base::Assert if first.is_truthy() => return Ok(vm.argument_count),
        Base::Assert if vm.argument_count > 1 => return Err(error(vm, second, 1)),
        Base::Assert => return Err(vm.fail("assertion failed!", &[])),
        Base::CollectGarbage => collect_garbage(vm)?,
        Base::Error => {
            let level = vm.integer_argument_or(1, 1)?;
            return Err(error(vm, first, level));
        }
        Base::GetMetatable if first.is_string() => vm.string_metatable()?,
        Base::GetMetatable => get_metatable(vm, vm.stand_in(first).unwrap_or(first)),
        Base::Ipairs => {
            // Anything that can be indexed will do, but nil is the common mistake.
            if first.is_nil() {
                return Err(vm.wrong_type(0, "table"));
            }
            return vm.give_all(&[IPAIRS_STEP, first, Value::integer(0)]);
        }
        Base::Next => return next(vm),
        Base::Pairs => return pairs(vm, host),
        // These two are frames of their own, which `begin_call` sets up.
        Base::Pcall | Base::Xpcall => return Ok(0),
        Base::Print => return print(vm, host),
        Base::RawEqual => Value::boolean(vm.any_argument(1).map(|it| vm.raw_equal(first, it))?),
        Base::RawGet => vm.table_argument(0).map(|table| vm.read(table, second))?,
        Base::RawLen if first.is_string() => vm.length_of(host, first)?,
        Base::RawLen => {
            vm.table_argument(0).map(|table| Value::integer(vm.length(table) as i32))?
        }
        Base::RawSet => {
            let table = vm.table_argument(0)?;
            let value = vm.any_argument(2)?;
            vm.set(table, second, value)?;
            first
        }
        Base::Select => return select(vm),
        Base::SetMetatable => set_metatable(vm)?,
        Base::ToNumber if second.is_nil() => {
            vm.as_number(first).map_or(Ok(Value::NIL), |number| vm.make_number(number))?
        }
        Base::ToNumber => number_in_base(vm)?.map_or(Ok(Value::NIL), |it| vm.make_integer(it))?,
        Base::ToString => vm.stringify(host, first)?,
        Base::Type => Machine::type_name(first),
    };
    vm.give(result)
}

fn collect_garbage(vm: &mut Machine) -> Result<Value> {
    // SAFETY: the text is used only within this native.
    match unsafe { vm.text_argument(0, Some(b"collect")) }? {
        b"collect" => {
            // Any Lua code may displace these, so nothing that called it relies on them.
            vm.roots.recent = [Value::NIL; _];
            vm.roots.pinned = [Value::NIL; _];
            vm.collect_all();
            Ok(Value::integer(0))
        }
        b"count" => vm.make_float(scale(from_integer(vm.heap_used() as i32), -10)),
        b"step" => {
            let kib = vm.integer_argument_or(1, 0)?.clamp(1, 1 << 12) as u32;
            vm.burn(kib * STEP_CYCLES);
            Ok(Value::boolean(vm.collect_for(kib * STEP_CYCLES)))
        }
        option @ (b"stop" | b"restart") => {
            *vm.is_collector_running() = option.len() != b"stop".len();
            Ok(Value::integer(0))
        }
        b"isrunning" => Ok(Value::boolean(*vm.is_collector_running())),
        b"incremental" | b"generational" => vm.intern(b"incremental"),
        b"setpause" | b"setstepmul" => Ok(Value::integer(100)),
        _ => Err(vm.bad_argument(0, "invalid option '{}'", &[vm.argument(0)])),
    }
}

fn error(vm: &mut Machine, message: Value, level: i32) -> Unwind {
    if !message.is_string() {
        return vm.throw(message);
    }
    vm.raise(level, &mut |vm| vm.append_plainly(message))
}

fn next(vm: &mut Machine) -> Result<u32> {
    let table = vm.table_argument(0)?;
    let Some(mut cursor) = vm.cursor_after(table, vm.argument(1)) else {
        return Err(vm.fail("invalid key to 'next'", &[]));
    };
    match vm.next(table, &mut cursor) {
        Some((key, value)) => vm.give_all(&[key, value]),
        None => vm.give(Value::NIL),
    }
}

fn pairs(vm: &mut Machine, host: &mut dyn Host) -> Result<u32> {
    let table = vm.table_argument(0)?.value();
    let mut results = [NEXT, table, Value::NIL];
    if let Some(handler) = vm.metamethod(table, Name::PAIRS) {
        vm.call_into(host, handler, &[table], &mut results)?;
    }
    vm.give_all(&results)
}

pub(crate) fn ipairs_step(vm: &mut Machine, host: &mut dyn Host) -> Result<u32> {
    let index = vm.integer_argument(1)?.wrapping_add(1);
    let index = vm.make_integer(index).map(|index| vm.remember(index))?;
    match vm.index(host, vm.argument(0), index)? {
        Value::NIL => vm.give(Value::NIL),
        value => vm.give_all(&[index, value]),
    }
}

fn print(vm: &mut Machine, host: &mut dyn Host) -> Result<u32> {
    let start = vm.text_length;
    for index in 0..vm.argument_count {
        vm.append(if index == 0 { b"" } else { b"\t" })?;
        vm.append_value(host, vm.argument(index))?;
    }
    // SAFETY: the host gets no way to reach the buffer, which shrinks only afterwards.
    let line = unsafe { vm.take_text(start) };
    host.print(line);
    vm.burn(500 + line.len() as u32 * 16);
    vm.shrink_text();
    Ok(0)
}

fn select(vm: &mut Machine) -> Result<u32> {
    let count = vm.argument_count as i32 - 1;
    if vm.bytes(vm.argument(0)) == Some(b"#") {
        return vm.give_integer(count);
    }
    match vm.integer_argument(0)? {
        index if index > 0 => Ok((count + 1 - index).max(0) as u32),
        index if (-count..0).contains(&index) => Ok(-index as u32),
        _ => Err(vm.bad_argument(0, "index out of range", &[])),
    }
}

#[gate(scripting, weak_tables)]
pub(crate) fn metamethod(vm: &mut Machine) -> Result<u32> {
    let handler = vm.argument(1).as_name().and_then(|name| vm.metamethod(vm.argument(0), name));
    // The metatable may be weak.
    let handler = handler.unwrap_or(Value::NIL);
    if vm.heap.marking {
        vm.heap.shade(handler);
    }
    vm.give(handler)
}

fn get_metatable(vm: &Machine, value: Value) -> Value {
    vm.metamethod(value, Name::METATABLE).unwrap_or_else(|| {
        Table::of(value).and_then(|table| vm.metatable(table)).map_or(Value::NIL, Table::value)
    })
}

fn set_metatable(vm: &mut Machine) -> Result<Value> {
    let (table, mut metatable) = (vm.table_argument(0)?, vm.argument(1));
    if metatable.tag() == tag::API_TABLE {
        metatable = vm.table_argument(1)?.value();
    } else if vm.argument_count < 2 || !(metatable.is_nil() || Table::of(metatable).is_some()) {
        return Err(vm.wrong_type(1, "nil or table"));
    }
    if vm.metamethod(table.value(), Name::METATABLE).is_some() {
        return Err(vm.fail("cannot change a protected metatable", &[]));
    }
    vm.heap.store(table.field(METATABLE), metatable);
    Ok(vm.argument(0))
}

fn number_in_base(vm: &mut Machine) -> Result<Option<i32>> {
    // SAFETY: the text is used only within this native.
    let text = unsafe { vm.text_argument(0, None) }?.trim_ascii();
    let base = vm.integer_argument(1)?;
    if !(2..=36).contains(&base) {
        return Err(vm.bad_argument(1, "base out of range", &[]));
    }
    vm.burn(text.len() as u32 * 40);
    let (sign, digits) = match text {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let size = digits.iter().try_fold(0i32, |size, &byte| {
        let digit =
            char::from(byte).to_digit(36).map(|digit| digit as i32).filter(|&d| d < base)?;
        Some(size.wrapping_mul(base).wrapping_add(digit))
    });
    Ok(size.filter(|_| !digits.is_empty()).map(|size| size.wrapping_mul(sign)))
}
