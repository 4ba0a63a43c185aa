//! What a native function uses: its arguments, its results and its errors.
//!
//! Arguments are counted from 0. Their errors name the function and the argument.

use greybox_bytecode::{Handle, Number, Value};
use greybox_console::Fixed;
use greybox_float::to_fixed;

use super::Vm;
use crate::error::{Result, Unwind};
use crate::table::Table;
use crate::vector::Vector;

impl Vm {
    /// An argument of any type, or nil if it was left out.
    #[inline(never)]
    pub fn argument(&self, index: u32) -> Value {
        self.0.export(self.0.argument(index))
    }

    /// The arguments from `first` on, for passing on to a call. More than fit are an error.
    #[inline(never)]
    pub fn copy_arguments<'a>(
        &mut self,
        first: u32,
        buffer: &'a mut [Value],
    ) -> Result<&'a [Value]> {
        let (count, room) = (self.0.argument_count().saturating_sub(first), buffer.len() as u32);
        let Some(buffer) = buffer.get_mut(..count as usize) else {
            return Err(self.0.bad_argument(first + room, "too many arguments: pass a table", &[]));
        };
        buffer.iter_mut().zip(first..).for_each(|(slot, index)| *slot = self.argument(index));
        Ok(buffer)
    }

    /// `None` for nil, else what `read` makes of it: `vm.optional(1, Vm::fixed_argument)?`.
    pub fn optional<T>(
        &mut self,
        index: u32,
        read: impl FnOnce(&mut Self, u32) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.0.argument(index).is_nil() { Ok(None) } else { read(self, index).map(Some) }
    }

    /// Any value, nil included, as long as it was given.
    #[inline(never)]
    pub fn any_argument(&mut self, index: u32) -> Result<Value> {
        self.0.any_argument(index).map(|value| self.0.export(value))
    }

    /// Only `true` or `false`, so that a forgotten argument is noticed.
    pub fn boolean_argument(&mut self, index: u32) -> Result<bool> {
        match self.0.argument(index) {
            Value::TRUE => Ok(true),
            Value::FALSE => Ok(false),
            _ => Err(self.wrong_type(index, "boolean")),
        }
    }

    /// A whole number, which may be written as 2.0 or "2".
    #[inline(always)]
    pub fn integer_argument(&mut self, index: u32) -> Result<i32> {
        self.0.integer_argument(index)
    }

    /// As [`Vm::integer_argument`], with `default` for nil.
    #[inline(always)]
    pub fn integer_argument_or(&mut self, index: u32, default: i32) -> Result<i32> {
        self.0.integer_argument_or(index, default)
    }

    /// Any number, as the nearest float.
    #[inline(always)]
    pub fn float_argument(&mut self, index: u32) -> Result<f32> {
        self.0.float_argument(index)
    }

    /// A number from -32,768 to just under 32,768.
    #[inline(never)]
    pub fn fixed_argument(&mut self, index: u32) -> Result<Fixed> {
        let x = self.0.float_argument(index)?;
        to_fixed(x).ok_or_else(|| self.out_of_range(index))
    }

    /// Raises the error for a number or a vector that the engine cannot hold.
    #[cold]
    #[inline(never)]
    pub fn out_of_range(&mut self, index: u32) -> Unwind {
        let problem = "{} is out of range: the engine's numbers are from -32768 to 32767";
        self.0.bad_argument(index, problem, &[self.0.argument(index)])
    }

    /// A string, for [`Vm::bytes`] or [`Value::as_name`]. A number is converted.
    #[inline(never)]
    pub fn string_argument(&mut self, index: u32) -> Result<Value> {
        self.0.string_argument(index).map(|value| self.0.export(value))
    }

    /// A table. For a built-in one, it is a real table with the same members.
    #[inline(never)]
    pub fn table_argument(&mut self, index: u32) -> Result<Table> {
        self.0.table_argument(index).inspect(|table| _ = self.0.export(table.value()))
    }

    /// A Lua function or a native one, for [`Vm::call`].
    #[inline(never)]
    pub fn function_argument(&mut self, index: u32) -> Result<Value> {
        self.0.function_argument(index).map(|value| self.0.export(value))
    }

    /// The parts of a `Vector3`.
    #[inline(always)]
    pub fn vector_argument(&mut self, index: u32) -> Result<Vector> {
        self.0.vector_argument(index)
    }

    /// One of the embedder's objects. `expected` is what the error calls its type.
    #[inline(always)]
    pub fn handle_argument(&mut self, index: u32, expected: &str) -> Result<Handle> {
        self.0.argument_in_line(index).as_handle().ok_or_else(|| self.wrong_type(index, expected))
    }

    /// Adds a result for the running native to return. That also keeps the value alive.
    ///
    /// # Panics
    /// Outside a native function.
    #[inline(never)]
    pub fn push(&mut self, value: Value) -> Result<()> {
        self.0.import(value)?;
        self.0.push(value)
    }

    /// Ends a native with one result: `return vm.give(value)`.
    #[inline(never)]
    pub fn give(&mut self, value: Value) -> Result<u32> {
        self.0.import(value)?;
        self.0.push(value)?;
        Ok(1)
    }

    /// Ends a native with a number.
    #[inline(always)]
    pub fn give_number(&mut self, number: Number) -> Result<u32> {
        self.0.give_number(number)
    }

    /// Ends a native with several results.
    #[inline(never)]
    pub fn give_all(&mut self, values: &[Value]) -> Result<u32> {
        self.0.import_all(values)?;
        self.0.give_all(values)
    }

    /// The running coroutine, if the running native can suspend it.
    #[inline(always)]
    pub fn yieldable_coroutine(&self) -> Option<Value> {
        self.0.yieldable_coroutine().map(|coroutine| self.0.export(coroutine))
    }

    /// Ends a native by yielding its last `count` values: `return vm.suspend(0)`. The values of
    /// the next resume become the native's results.
    #[inline(always)]
    pub fn suspend(&mut self, count: u32) -> Result<u32> {
        self.0.suspend(count)
    }

    /// Counts work against the running call's budget. A native that takes many thousands of cycles
    /// calls this, so that an endless loop around it is caught in good time.
    #[inline(always)]
    pub fn charge(&mut self, cycles: u32) -> Result<()> {
        self.0.charge(cycles)
    }

    /// Raises an error at the running line: `return Err(vm.fail(..))`. Each `{}` in `template`
    /// stands for a value.
    #[cold]
    #[inline(never)]
    pub fn fail(&mut self, template: &str, values: &[Value]) -> Unwind {
        self.0.import_all(values).err().unwrap_or_else(|| self.0.fail(template, values))
    }

    /// Raises "bad argument #n to 'f' (problem)". Each `{}` in `problem` stands for a value.
    #[cold]
    #[inline(never)]
    pub fn bad_argument(&mut self, index: u32, problem: &str, values: &[Value]) -> Unwind {
        self.keep_all(values).err().unwrap_or_else(|| self.0.bad_argument(index, problem, values))
    }

    /// Raises "bad argument #n to 'f' (`expected` expected, got type)".
    #[inline(always)]
    pub fn wrong_type(&mut self, index: u32, expected: &str) -> Unwind {
        self.0.wrong_type(index, expected)
    }
}
