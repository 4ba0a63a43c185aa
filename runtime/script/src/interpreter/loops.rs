//! The instructions of `for` loops.

use core::cmp::Ordering;

use greybox_bytecode::library::{Base, Hidden, Library};
use greybox_bytecode::{Instruction, Number, Op, Value};
use greybox_float::{Rounding, is_nan, order};

use crate::error::Result;
use crate::float::Float;
use crate::host::Host;
use crate::machine::Machine;
use crate::stack::FRAME_HEADER;
use crate::table::{Cursor, Table};

pub(crate) const NEXT: Value = Library::Base.function(Base::Next as u8);
pub(crate) const IPAIRS_STEP: Value = Library::Hidden.function(Hidden::IpairsStep as u8);

pub(crate) fn for_prepare(vm: &mut Machine, i: Instruction, _: &mut dyn Host) -> Result<()> {
    let slot = vm.base + i.a() * 4;
    let values: [Value; 3] = vm.memory.read(slot);
    let mut numbers = [Number::Integer(0); 3];
    for (index, number) in numbers.iter_mut().enumerate() {
        let template = [
            "bad 'for' initial value (number expected, got {})",
            "bad 'for' limit (number expected, got {})",
            "bad 'for' step (number expected, got {})",
        ][index];
        let kind = [Machine::type_name(values[index])];
        *number = vm.as_number(values[index]).ok_or_else(|| vm.fail(template, &kind))?;
    }
    if numbers[2].simplest() == Number::Integer(0) {
        return Err(vm.fail("'for' step is zero", &[]));
    }
    // A string makes a loop of floats, whatever it spells.
    let prepared = match numbers {
        [Number::Integer(start), limit, Number::Integer(step)]
            if !values[0].is_string() && !values[2].is_string() =>
        {
            last_integer(start, limit, step).map(|last| [start, last, step].map(Number::Integer))
        }
        _ => {
            let [start, limit, step] = numbers.map(|number| Number::Float(number.float()));
            let is_past = start.compare(limit) == Some(direction(step));
            (!is_past).then_some([start, limit, step])
        }
    };
    let Some(prepared) = prepared else { return vm.take_jump(i, 0) };
    let mut has_box = false;
    for (offset, number) in [0, 4, 8].into_iter().zip(prepared) {
        // A boxed step tells `for_loop` that the counter cannot be stepped as a word.
        let value =
            if offset == 8 && has_box { vm.make_box(number) } else { vm.make_number(number) }?;
        has_box |= value.is_boxed_number();
        vm.memory.write(slot + offset, value);
    }
    Ok(())
}

/// How the counter compares with the limit once it has passed that.
fn direction(step: Number) -> Ordering {
    if (step.to_words()[1] as i32) < 0 { Ordering::Less } else { Ordering::Greater }
}

/// The last value of a loop of integers, or `None` if it has none.
fn last_integer(start: i32, limit: Number, step: i32) -> Option<i32> {
    let limit = match limit.integer(if step > 0 { Rounding::Down } else { Rounding::Up }) {
        Some(limit) => limit,
        None if order(limit.float()) > 0 && !is_nan(limit.float()) => {
            (step > 0).then_some(i32::MAX)?
        }
        None => (step < 0).then_some(i32::MIN)?,
    };
    if if step > 0 { start > limit } else { start < limit } {
        return None;
    }
    let turns = limit.abs_diff(start).checked_div(step.unsigned_abs())?;
    Some(start.wrapping_add((turns as i32).wrapping_mul(step)))
}

pub(crate) fn for_loop(vm: &mut Machine, i: Instruction, _: &mut dyn Host) -> Result<()> {
    let slot = vm.base + i.a() * 4;
    let [value, last, step]: [Value; 3] = vm.memory.read(slot);
    let next = match (vm.number(value), vm.number(last), vm.number(step)) {
        (
            Some(Number::Integer(value)),
            Some(Number::Integer(last)),
            Some(Number::Integer(step)),
        ) => (value != last).then_some(Number::Integer(value.wrapping_add(step))),
        (Some(Number::Float(value)), Some(last), Some(step)) => {
            let next = Number::Float((Float(value) + Float(step.float())).0);
            next.compare(last).is_some_and(|order| order != direction(step)).then_some(next)
        }
        _ => None,
    };
    let Some(next) = next else { return Ok(()) };
    let next = vm.make_number(next)?;
    vm.memory.write(slot, next);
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
