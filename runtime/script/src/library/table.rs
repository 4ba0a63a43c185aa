//! The `table` table. Its functions obey `__index`, `__newindex` and `__len`.

use greybox_bytecode::library::Tables;
use greybox_bytecode::{Name, Value};
use greybox_float::Rounding;
use greybox_gate::gate;

use crate::error::Result;
use crate::host::Host;
use crate::machine::Machine;
use crate::table::Table;

struct Lists<'a> {
    vm: &'a mut Machine,
    host: &'a mut dyn Host,
}

#[inline(never)]
pub(crate) fn call(vm: &mut Machine, host: &mut dyn Host, function: Tables) -> Result<u32> {
    if function == Tables::Pack {
        return pack(vm);
    }
    let list = vm.table_argument(0)?;
    let length = match vm.metatable(list) {
        None => vm.length(list) as i32,
        Some(_) => vm
            .length_of(host, list.value())
            .map(|it| vm.as_number(it))?
            .and_then(|length| length.integer(Rounding::Exact))
            .ok_or_else(|| vm.fail("object length is not an integer", &[]))?,
    };
    let mut lists = Lists { vm, host };
    match function {
        Tables::Concat => lists.concat(list, length),
        Tables::Insert => lists.insert(list, length),
        Tables::Move => lists.move_items(list),
        Tables::Remove => lists.remove(list, length),
        Tables::Sort => lists.sort(list, length.max(0) as u32),
        Tables::Unpack | Tables::Pack => lists.unpack(list, length),
    }
}

#[gate(scripting, table_pack)]
fn pack(vm: &mut Machine) -> Result<u32> {
    let count = vm.argument_count;
    let table = vm.make_table(count, 1)?;
    vm.push(table.value())?;
    vm.set_list(table, 0, vm.arguments, count)?;
    vm.set(table, Value::name(Name::N), Value::integer(count as i32))?;
    Ok(1)
}

impl Lists<'_> {
    /// An index as a value. A large one needs a box, which stays alive for a while.
    fn key(&mut self, index: i32) -> Result<Value> {
        self.vm.make_integer(index).map(|key| self.vm.remember(key))
    }

    #[inline(never)]
    fn get(&mut self, list: Table, index: i32) -> Result<Value> {
        self.vm.charge(150)?;
        let key = self.key(index)?;
        self.vm.index(self.host, list.value(), key)
    }

    #[inline(never)]
    fn set(&mut self, list: Table, index: i32, value: Value) -> Result<()> {
        let (value, key) = (self.vm.remember(value), self.key(index)?);
        if self.vm.metatable(list).is_none() {
            return self.vm.set(list, key, value);
        }
        self.vm.assign(self.host, list.value(), key, value)
    }

    /// Copies `count` items, in the order that is safe if the ranges overlap.
    #[inline(never)]
    fn copy(&mut self, from: Table, first: i32, count: i32, into: Table, to: i32) -> Result<()> {
        let backwards = from == into && to > first && to.abs_diff(first) < count as u32;
        let is_plain = from == into && self.vm.metatable(from).is_none();
        for step in 0..count {
            let offset = if backwards { count - 1 - step } else { step };
            let (source, target) = (first + offset, to + offset);
            let length = self.vm.length(from) as i32;
            // The last item takes the long way, which keeps the length right.
            if is_plain && (1..=length).contains(&source) && (1..length).contains(&target) {
                let value = self.vm.memory.value(self.vm.item(from, source as u32));
                let address = self.vm.item(from, target as u32);
                self.vm.heap.store(address, value);
                self.vm.burn(48);
            } else {
                let value = self.get(from, source)?;
                self.set(into, target, value)?;
            }
        }
        Ok(())
    }

    #[gate(scripting, table_concat)]
    fn concat(&mut self, list: Table, length: i32) -> Result<u32> {
        // SAFETY: the text is used only within this native.
        let separator = unsafe { self.vm.text_argument(1, Some(b"")) }?;
        let (first, last) =
            (self.vm.integer_argument_or(2, 1)?, self.vm.integer_argument_or(3, length)?);
        let start = self.vm.text_length;
        for index in first..=last {
            let item = self.get(list, index)?;
            if !item.is_string() && !item.is_number() {
                let values = [Machine::type_name(item), self.key(index)?];
                return Err(self
                    .vm
                    .fail("invalid value ({}) at index {} in table for 'concat'", &values));
            }
            self.vm.append_plainly(item)?;
            self.vm.append(if index == last { b"" } else { separator })?;
        }
        self.vm.give_text(start)
    }

    #[gate(scripting, table_insert)]
    fn insert(&mut self, list: Table, length: i32) -> Result<u32> {
        let end = length.wrapping_add(1);
        let mut position = end;
        match self.vm.argument_count {
            2 => {}
            3 => {
                position = self.vm.integer_argument(1)?;
                if !(1..=end).contains(&position) {
                    return Err(self.vm.bad_argument(1, "position out of bounds", &[]));
                }
                self.copy(list, position, end - position, list, position.wrapping_add(1))?;
            }
            _ => return Err(self.vm.fail("wrong number of arguments to 'insert'", &[])),
        }
        self.set(list, position, self.vm.argument(self.vm.argument_count - 1)).map(|()| 0)
    }

    #[gate(scripting, table_remove)]
    fn remove(&mut self, list: Table, length: i32) -> Result<u32> {
        let position = self.vm.integer_argument_or(1, length)?;
        if position != length && !(1..=length.saturating_add(1)).contains(&position) {
            return Err(self.vm.bad_argument(1, "position out of bounds", &[]));
        }
        let removed = self.get(list, position)?;
        self.vm.push(removed)?;
        self.copy(list, position.wrapping_add(1), length - position, list, position)?;
        self.set(list, position.max(length), Value::NIL).map(|()| 1)
    }

    #[gate(scripting, table_move)]
    fn move_items(&mut self, list: Table) -> Result<u32> {
        let (first, last) = (self.vm.integer_argument(1)?, self.vm.integer_argument(2)?);
        let to = self.vm.integer_argument(3)?;
        let into = self.vm.optional(4, Machine::table_argument)?.unwrap_or(list);
        if last >= first {
            let count = last.checked_sub(first).and_then(|span| span.checked_add(1));
            let count =
                count.ok_or_else(|| self.vm.bad_argument(2, "too many elements to move", &[]))?;
            if to.checked_add(count - 1).is_none() {
                return Err(self.vm.bad_argument(3, "destination wrap around", &[]));
            }
            self.copy(list, first, count, into, to)?;
        }
        self.vm.give(into.value())
    }

    #[gate(scripting, table_unpack)]
    fn unpack(&mut self, list: Table, length: i32) -> Result<u32> {
        let (first, last) =
            (self.vm.integer_argument_or(1, 1)?, self.vm.integer_argument_or(2, length)?);
        (first..=last).try_fold(0, |count, index| {
            let item = self.get(list, index)?;
            self.vm.push(item).map(|()| count + 1)
        })
    }

    /// A merge sort of a copy: stable, and safe from whatever the comparison does to the list.
    #[gate(scripting, table_sort)]
    fn sort(&mut self, list: Table, count: u32) -> Result<u32> {
        let order = self.vm.optional(1, Machine::function_argument)?;
        let block = self.vm.new_block(count * 2)?;
        self.vm.push(block)?;
        let (mut from, bytes) = (block.payload() + 4, count * 4);
        let mut to = from + bytes;
        for index in 0..count {
            let item = self.get(list, index as i32 + 1)?;
            self.vm.heap.store(from + index * 4, item);
        }
        let mut width = 4;
        while width < bytes {
            let mut start = 0;
            while start < bytes {
                let (middle, end) = (bytes.min(start + width), bytes.min(start + 2 * width));
                self.merge(order, [start, middle, end].map(|offset| from + offset), to + start)?;
                start = end;
            }
            (from, to, width) = (to, from, width * 2);
        }
        for index in 0..count {
            self.set(list, index as i32 + 1, self.vm.memory.value(from + index * 4))?;
        }
        Ok(0)
    }

    fn merge(&mut self, order: Option<Value>, run: [u32; 3], mut to: u32) -> Result<()> {
        let [mut left, middle, end] = run;
        let mut right = middle;
        while left < middle || right < end {
            self.vm.charge(120)?;
            let take_right = left == middle
                || (right < end && {
                    let (a, b) = (self.vm.memory.value(right), self.vm.memory.value(left));
                    match order {
                        Some(order) => self.vm.call_handler(self.host, order, &[a, b])?.is_truthy(),
                        None => self.vm.less(self.host, a, b, false)?,
                    }
                });
            let source = if take_right { &mut right } else { &mut left };
            let value = self.vm.memory.value(*source);
            self.vm.heap.store(to, value);
            *source += 4;
            to += 4;
        }
        Ok(())
    }
}
