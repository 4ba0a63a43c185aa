//! Arguments and results of the natives that games call most, at a fraction of the usual cost.
//!
//! A record is a small table with fixed keys, such as a native's options or its result.

use greybox_bytecode::{Name, Value, tag};
use greybox_console::Fixed;
use greybox_float::{from_fixed_parts, to_fixed, to_fixed_parts};

use super::Vm;
use crate::error::Result;
use crate::heap::Kind;
use crate::machine::Machine;
use crate::table::{NODE_MASK, NODES, ROOM, SMALL_TABLE_FIELDS, Table};
use crate::vector::{VECTOR_BYTES, Vector};

impl Vm {
    /// A table of from one to six fields. The `keys` are those of the `values` and then those of the
    /// `vectors`, and must all differ. No value may be nil, or be in the heap.
    #[inline(always)]
    pub fn new_record(
        &mut self,
        keys: &[Name],
        values: &[Value],
        vectors: &[Vector],
    ) -> Result<Value> {
        let table = self.0.make_record(keys, values, vectors)?;
        Ok(self.export_new(table))
    }

    /// Ends a native with such a table.
    #[inline(always)]
    pub fn give_record(
        &mut self,
        keys: &[Name],
        values: &[Value],
        vectors: &[Vector],
    ) -> Result<u32> {
        let table = self.0.make_record(keys, values, vectors)?;
        self.0.give_in_line(table)
    }

    /// Gives `accept` each key and value of an argument that is a table, or none if it is nil.
    /// Returns the first key that it refuses. A list's key is refused without asking.
    #[inline(always)]
    pub fn read_record(
        &mut self,
        index: u32,
        mut accept: impl FnMut(Value, Value) -> bool,
    ) -> Result<Option<Value>> {
        let table = match self.0.argument_in_line(index) {
            Value::NIL => return Ok(None),
            value => Table::of(value).map_or_else(|| self.table_argument(index), Ok)?,
        };
        let vm = &mut self.0;
        if vm.length(table) != 0 {
            return Ok(Some(Value::integer(1)));
        }
        let mut node = vm.memory.value(table.field(NODES)).payload() + 4;
        let last = node + vm.memory.word(table.field(NODE_MASK));
        while node <= last {
            let value = vm.memory.value(node + 4);
            if !value.is_nil() {
                let key = vm.memory.value(node);
                if !accept(key, vm.export(value)) {
                    return Ok(Some(vm.export(key)));
                }
            }
            node += 8;
        }
        Ok(None)
    }

    /// An argument that is a `Vector3`. The usual readers explain any other.
    #[inline(always)]
    pub fn read_vector(&self, index: u32) -> Option<Vector> {
        self.0.vector(self.0.argument_in_line(index))
    }

    /// Reads an argument that is a `Vector3` whose parts are from `-most` to `most`. False for any
    /// other, which the usual readers can then explain.
    #[inline(always)]
    pub fn read_fixed_vector(&self, index: u32, most: Fixed, parts: &mut [Fixed; 3]) -> bool {
        let given = self.0.vector_in_place(self.0.argument_in_line(index));
        given.is_some_and(|given| to_fixed_parts(given, most, parts))
    }

    /// Ends a native with a `Vector3`.
    #[inline(always)]
    pub fn give_fixed_vector(&mut self, parts: &[Fixed; 3]) -> Result<u32> {
        let vector = self.0.make_fixed_vector(parts)?;
        self.0.give_in_line(vector)
    }

    /// An argument that is an unboxed number within the engine's range.
    #[inline(always)]
    pub fn read_number(&self, index: u32) -> Option<Fixed> {
        let value = self.0.argument_in_line(index);
        match value.as_integer() {
            Some(whole) => i16::try_from(whole).ok().map(Fixed::from),
            None => to_fixed(value.as_float()?),
        }
    }
}

impl Machine {
    /// As `give`, with no call while the stack has room.
    #[inline(always)]
    fn give_in_line(&mut self, value: Value) -> Result<u32> {
        if self.arguments == 0 || self.top + 4 > self.stack_limit {
            return self.give(value);
        }
        self.memory.write(self.top, value);
        self.top += 4;
        Ok(1)
    }

    #[inline(always)]
    fn make_record(
        &mut self,
        keys: &[Name],
        values: &[Value],
        vectors: &[Vector],
    ) -> Result<Value> {
        let count = keys.len() as u32;
        assert!(count <= SMALL_TABLE_FIELDS && keys.len() == values.len() + vectors.len());
        assert!(!values.iter().any(|it| it.is_in_heap()));
        // The new table stays pinned while room is found for the vectors.
        let table = self.make_small_table(count)?;
        self.make_room(vectors.len() as u32 * VECTOR_BYTES)?;
        self.fill_record(table, keys, values, vectors);
        Ok(table.value())
    }

    /// It calls nothing, and so saves no registers.
    #[inline(never)]
    fn fill_record(&mut self, table: Table, keys: &[Name], values: &[Value], vectors: &[Vector]) {
        let memory = self.memory;
        let nodes = memory.value(table.field(NODES)).payload() + 4;
        let mask = memory.word(table.field(NODE_MASK));
        memory.write(table.field(ROOM), memory.word(table.field(ROOM)) - keys.len() as u32 * 2);
        let insert = |name: Name, value: Value| {
            let key = Value::name(name);
            let mut offset = key.bits() >> 5 & mask;
            while !memory.value(nodes + offset).is_nil() {
                offset = (offset + 8) & mask;
            }
            memory.write(nodes + offset, [key, value]);
        };
        let mut keys = keys.iter();
        values.iter().zip(&mut keys).for_each(|(&value, &name)| insert(name, value));
        for (&vector, &name) in vectors.iter().zip(keys) {
            let block = self.take_from_run(Kind::Bytes, VECTOR_BYTES);
            memory.write(block + 4, vector);
            insert(name, Value::tagged(tag::VECTOR, block));
        }
    }

    #[inline(never)]
    fn make_fixed_vector(&mut self, parts: &[Fixed; 3]) -> Result<Value> {
        let block = self.allocate(Kind::Bytes, VECTOR_BYTES)?;
        // SAFETY: the block is new, so nothing else refers to it.
        from_fixed_parts(parts, unsafe { self.memory.place(block + 4) });
        Ok(Value::tagged(tag::VECTOR, block))
    }
}
