//! Built-in tables, and the metatable of strings.
//!
//! A table such as `math` takes no room in the heap until a script changes it or goes through it.
//! From then on a real table stands in for it.

use greybox_bytecode::library::Library;
use greybox_bytecode::{Member, Name, Value, tag};

use crate::error::Result;
use crate::machine::Machine;
use crate::table::Table;

const STRINGS: Value = Value::tagged(tag::API_TABLE, Library::Strings as u32);

impl Machine {
    /// What indexing goes on to for a value that is no table, if scripts have changed that.
    #[inline(always)]
    pub(crate) fn stand_in(&self, value: Value) -> Option<Value> {
        self.find_stand_in(Table::of(self.roots.stand_ins)?, value)
    }

    #[inline(never)]
    fn find_stand_in(&self, stand_ins: Table, value: Value) -> Option<Value> {
        if value.is_string() {
            return self.metamethod(value, Name::INDEX).or(Some(STRINGS));
        }
        Some(self.get(stand_ins, value)).filter(|table| !table.is_nil())
    }

    /// The real table for a built-in one.
    #[cold]
    #[inline(never)]
    pub(crate) fn open_built_in(&mut self, built_in: Value) -> Result<Table> {
        if let Some(table) = self.stand_in(built_in).and_then(Table::of) {
            return Ok(table);
        }
        let stand_ins = self.stand_ins()?;
        let table = self.make_table(0, 0)?;
        self.set(stand_ins, built_in, table.value())?;
        for index in 0..self.program.header.members.count as usize {
            let Member { key, value } = self.program.section(self.program.header.members)[index];
            if key >> 16 == built_in.payload() {
                self.set(table, Value::name(Name(key as u16)), value)?;
            }
        }
        Ok(table)
    }

    fn stand_ins(&mut self) -> Result<Table> {
        let table = Table::of(self.roots.stand_ins).map_or_else(|| self.make_table(0, 0), Ok)?;
        self.roots.stand_ins = table.value();
        Ok(table)
    }

    pub(crate) fn string_metatable(&mut self) -> Result<Value> {
        if self.roots.string_metatable.is_nil() {
            self.stand_ins()?;
            let table = self.make_table(0, 1)?;
            self.set(table, Value::name(Name::INDEX), STRINGS)?;
            self.roots.string_metatable = table.value();
        }
        Ok(self.roots.string_metatable)
    }
}
