//! Lua values to and from the bytes that the game state and saves hold.

use greybox_script::{Cursor, Number, Result, Table, Value, Vm};

use crate::record::{self, Full, Pairs, Writer};

/// Of tables within tables in a save, which leaves room around the game state's deepest. Each
/// takes some of the console's stack.
pub const DEEPEST: u32 = 24;

enum Unfit {
    TooLarge,
    TooDeep,
    Kind(Value),
}

impl From<Full> for Unfit {
    fn from(_: Full) -> Self {
        Self::TooLarge
    }
}

/// An argument as bytes in `buffer`. `too_large` is the error if that has no room, and its `{}`
/// stands for the room that a table's pairs have.
#[inline(never)]
pub(crate) fn record_argument<'b>(
    vm: &mut Vm,
    index: u32,
    buffer: &'b mut [u8],
    deepest: u32,
    too_large: &str,
) -> Result<&'b [u8]> {
    let value = vm.any_argument(index)?;
    let room = Value::integer((buffer.len() - record::TABLE_OVERHEAD) as i32);
    let mut writer = Writer::new(buffer);
    let (problem, detail) = match write(vm, value, &mut writer, deepest) {
        Ok(()) => return Ok(writer.finish()),
        Err(Unfit::TooLarge) => (too_large, room),
        Err(Unfit::TooDeep) => {
            ("a table holds itself, or tables are over {} deep", Value::integer(deepest as i32))
        }
        Err(Unfit::Kind(value)) => {
            ("{} cannot be kept: use booleans, numbers, strings, vectors and tables", value)
        }
    };
    Err(vm.bad_argument(index, problem, &[detail]))
}

/// A table argument's keys and values, as bytes in `buffer`. `too_large` is the error if that has
/// no room, and its `{}` stands for the room that there is.
pub fn pairs_argument<'b>(
    vm: &mut Vm,
    index: u32,
    buffer: &'b mut [u8],
    deepest: u32,
    too_large: &str,
) -> Result<Pairs<'b>> {
    vm.table_argument(index)?;
    Ok(Pairs(&record_argument(vm, index, buffer, deepest, too_large)?[record::TABLE_OVERHEAD..]))
}

fn write(
    vm: &mut Vm,
    value: Value,
    writer: &mut Writer,
    depth: u32,
) -> core::result::Result<(), Unfit> {
    if let Some(table) = Table::of(value) {
        let depth = depth.checked_sub(1).ok_or(Unfit::TooDeep)?;
        let (open, mut cursor) = (writer.open_table()?, Cursor::default());
        while let Some((key, item)) = vm.next(table, &mut cursor) {
            write(vm, key, writer, depth)?;
            write(vm, item, writer, depth)?;
        }
        writer.close(open);
        return Ok(());
    }
    let plain = match value {
        Value::NIL => record::Value::Nil,
        Value::TRUE | Value::FALSE => record::Value::Bool(value == Value::TRUE),
        _ => match vm.number(value) {
            Some(Number::Integer(whole)) => record::Value::Integer(whole),
            Some(Number::Float(x)) => record::Value::Float(x),
            None => (vm.bytes(value).map(record::Value::Text))
                .or_else(|| vm.vector(value).map(record::Value::Vector))
                .ok_or(Unfit::Kind(Vm::type_name(value)))?,
        },
    };
    Ok(writer.write(plain)?)
}

/// Nothing keeps the result alive, so it must be passed on before anything else is made.
#[inline(never)]
pub fn new_record(vm: &mut Vm, record: record::Value) -> Result<Value> {
    let value = new_shallow(vm, record)?;
    if value.is_in_heap() {
        let mut held = vm.hold(value)?;
        let filled = fill(vm, value, record, DEEPEST);
        vm.release(&mut held);
        filled?;
    }
    Ok(value)
}

/// A table is left empty.
#[inline(never)]
fn new_shallow(vm: &mut Vm, record: record::Value) -> Result<Value> {
    Ok(match record {
        record::Value::Nil => Value::NIL,
        record::Value::Bool(on) => Value::boolean(on),
        record::Value::Integer(whole) => vm.new_number(Number::Integer(whole))?,
        record::Value::Float(x) => vm.new_number(Number::Float(x))?,
        record::Value::Vector(vector) => vm.new_vector(vector)?,
        record::Value::Text(text) => vm.new_string(text)?,
        record::Value::Table(_) => vm.new_table(0, 0)?.value(),
    })
}

/// Each table is stored before it is filled, which keeps it alive.
fn fill(vm: &mut Vm, value: Value, record: record::Value, depth: u32) -> Result<()> {
    let (Some(table), record::Value::Table(pairs)) = (Table::of(value), record) else {
        return Ok(());
    };
    let Some(depth) = depth.checked_sub(1) else {
        return Err(vm.fail("the saved tables are nested too deep", &[]));
    };
    for (key, item) in pairs {
        let made = [new_shallow(vm, key)?, new_shallow(vm, item)?];
        vm.set(table, made[0], made[1])?;
        fill(vm, made[0], key, depth)?;
        fill(vm, made[1], item, depth)?;
    }
    Ok(())
}
