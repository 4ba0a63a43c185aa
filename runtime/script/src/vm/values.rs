//! Making and reading strings, vectors and tables.

use greybox_bytecode::{Member, Name, Number, Value, hash_text};

use super::Vm;
use crate::error::Result;
use crate::machine::Machine;
use crate::table::{Cursor, Table};
use crate::vector::Vector;

impl Vm {
    /// Hands over a value that has just been made.
    #[inline(always)]
    pub(super) fn export_new(&mut self, value: Value) -> Value {
        self.0.remember(value);
        self.0.export(value)
    }

    /// The string that Lua's `type` returns for the value.
    #[inline(always)]
    pub fn type_name(value: Value) -> Value {
        Machine::type_name(value)
    }

    /// A string's bytes, or `None` for any other value.
    #[inline(never)]
    pub fn bytes(&self, value: Value) -> Option<&[u8]> {
        if self.0.is_readable(value) { self.0.bytes(value) } else { None }
    }

    /// The text of one of the program's strings. It is empty for a number that the program lacks.
    #[inline(always)]
    pub fn name_text(&self, name: Name) -> &[u8] {
        self.0.program.text(name)
    }

    /// The name with this text, if the program holds it.
    pub fn find_name(&self, text: &[u8]) -> Option<Name> {
        self.0.program.find_name(text, hash_text(text))
    }

    /// The string with this text. Equal strings are one value.
    #[inline(never)]
    pub fn new_string(&mut self, text: &[u8]) -> Result<Value> {
        self.0.intern(text).map(|string| self.export_new(string))
    }

    /// A string in which each `{}` of `template` is replaced by a value.
    pub fn format(&mut self, template: &str, values: &[Value]) -> Result<Value> {
        self.keep_all(values)?;
        let start = self.0.text_length;
        self.0.append_template(template, values)?;
        self.0.finish_text(start).map(|string| self.export_new(string))
    }

    /// Imports values, and keeps them alive while text is made of them.
    #[inline(never)]
    pub(super) fn keep_all(&mut self, values: &[Value]) -> Result<()> {
        self.0.import_all(values)?;
        for &value in values.iter().filter(|value| value.is_in_heap()) {
            self.0.remember(value);
        }
        Ok(())
    }

    /// A number, boxed or not, or `None` for any other value.
    #[inline(always)]
    pub fn number(&self, value: Value) -> Option<Number> {
        if self.0.is_readable(value) { self.0.number(value) } else { None }
    }

    /// A value for any number, which is boxed if it must be.
    #[inline(never)]
    pub fn new_number(&mut self, number: Number) -> Result<Value> {
        self.0.make_number(number).map(|value| self.export_new(value))
    }

    /// A vector's parts, or `None` for any other value.
    #[inline(always)]
    pub fn vector(&self, value: Value) -> Option<Vector> {
        if self.0.is_readable(value) { self.0.vector(value) } else { None }
    }

    /// A `Vector3` that scripts may change.
    #[inline(always)]
    pub fn new_vector(&mut self, vector: Vector) -> Result<Value> {
        self.0.make_vector(vector).map(|vector| self.export_new(vector))
    }

    /// An empty table with room for `items` list items and `fields` other keys.
    pub fn new_table(&mut self, items: u32, fields: u32) -> Result<Table> {
        let table = self.0.make_table(items, fields)?;
        self.export_new(table.value());
        Ok(table)
    }

    /// Reads without `__index`.
    #[inline(always)]
    pub fn get(&self, table: Table, key: Value) -> Value {
        // Any key but a box is only compared, so it needs no check.
        if self.0.is_readable(table.value()) && (!key.is_boxed_number() || self.0.is_readable(key))
        {
            self.0.export(self.0.get(table, key))
        } else {
            Value::NIL
        }
    }

    /// Writes without `__newindex`.
    #[inline(never)]
    pub fn set(&mut self, table: Table, key: Value, value: Value) -> Result<()> {
        self.0.import(table.value())?;
        self.0.import(key)?;
        self.0.import(value)?;
        self.0.set(table, key, value)
    }

    /// The next key and value of a traversal, which starts from the default cursor.
    pub fn next(&mut self, table: Table, cursor: &mut Cursor) -> Option<(Value, Value)> {
        if !self.0.is_readable(table.value()) {
            return None;
        }
        let (key, value) = self.0.next(table, cursor)?;
        Some((self.0.export(key), self.0.export(value)))
    }

    /// Whether `key` names one of the API's object methods.
    pub fn is_object_method(&self, key: Value) -> bool {
        self.0.program.member(Member::OBJECT_METHODS, key).is_some()
    }
}
