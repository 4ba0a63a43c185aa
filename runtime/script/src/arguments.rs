//! A native's arguments, counted from 0, with errors that name the function and the argument.

use greybox_bytecode::number::exact_integer;
use greybox_bytecode::{Handle, Name, Origin, Value};
use greybox_console::Fixed;

use crate::error::{Result, Unwind};
use crate::table::Table;
use crate::vector::Vector;
use crate::vm::Vm;

impl Vm {
    #[inline(always)]
    pub fn argument_count(&self) -> u32 {
        if self.arguments == 0 { 0 } else { self.argument_count }
    }

    /// Nil if it was left out.
    #[inline(never)]
    pub fn argument(&self, index: u32) -> Value {
        if index < self.argument_count() {
            self.memory.value(self.arguments + index * 4)
        } else {
            Value::NIL
        }
    }

    /// The arguments from `first` on, for passing on to a call. More than fit are an error.
    #[inline(never)]
    pub fn copy_arguments<'a>(
        &mut self,
        first: u32,
        buffer: &'a mut [Value],
    ) -> Result<&'a [Value]> {
        let (count, room) = (self.argument_count().saturating_sub(first), buffer.len() as u32);
        let Some(buffer) = buffer.get_mut(..count as usize) else {
            return Err(self.bad_argument(first + room, "too many arguments: pass a table", &[]));
        };
        buffer.iter_mut().zip(first..).for_each(|(slot, index)| *slot = self.argument(index));
        Ok(buffer)
    }

    /// Raises "bad argument #n to 'f' (problem)". Each `{}` in `problem` stands for a value.
    #[cold]
    #[inline(never)]
    pub fn bad_argument(&mut self, index: u32, problem: &str, values: &[Value]) -> Unwind {
        self.raise_for_argument(index, &mut |vm| vm.append_template(problem, values))
    }

    /// Raises "bad argument #n to 'f' (`expected` expected, got type)".
    #[cold]
    #[inline(never)]
    pub fn wrong_type(&mut self, index: u32, expected: &str) -> Unwind {
        let given = index < self.argument_count();
        let got =
            if given { Self::type_name(self.argument(index)) } else { Value::name(Name::NO_VALUE) };
        self.raise_for_argument(index, &mut |vm| {
            vm.append(expected.as_bytes())?;
            vm.append_template(" expected, got {}", &[got])
        })
    }

    fn raise_for_argument(
        &mut self,
        index: u32,
        problem: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Unwind {
        let hint = self.program.hint(self.pc, false);
        let name = Value::name(hint.map_or(Name::UNKNOWN, |hint| hint.name));
        let is_method = hint.is_some_and(|hint| hint.origin() == Origin::Method);
        let number = Value::integer(index as i32 + i32::from(!is_method));
        self.raise(1, &mut |vm| {
            vm.append_template("bad argument #{} to '{}' (", &[number, name])?;
            problem(vm)?;
            vm.append(b")")
        })
    }

    /// `None` for nil, else what `read` makes of it: `vm.optional(1, Vm::fixed_argument)?`.
    pub fn optional<T>(
        &mut self,
        index: u32,
        read: impl FnOnce(&mut Self, u32) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.argument(index).is_nil() { Ok(None) } else { read(self, index).map(Some) }
    }

    /// Any value, nil included, as long as it was given.
    #[inline(never)]
    pub fn any_argument(&mut self, index: u32) -> Result<Value> {
        if index < self.argument_count() {
            return Ok(self.argument(index));
        }
        Err(self.bad_argument(index, "value expected", &[]))
    }

    /// Only `true` or `false`, so that a forgotten argument is noticed.
    pub fn boolean_argument(&mut self, index: u32) -> Result<bool> {
        match self.argument(index) {
            Value::TRUE => Ok(true),
            Value::FALSE => Ok(false),
            _ => Err(self.wrong_type(index, "boolean")),
        }
    }

    #[inline(never)]
    pub fn number_argument(&mut self, index: u32) -> Result<Value> {
        self.as_number(self.argument(index)).ok_or_else(|| self.wrong_type(index, "number"))
    }

    #[inline(never)]
    pub fn integer_argument(&mut self, index: u32) -> Result<i32> {
        if let Some(integer) = self.argument(index).as_integer() {
            return Ok(integer);
        }
        exact_integer(self.number_argument(index)?)
            .ok_or_else(|| self.bad_argument(index, "number has no integer representation", &[]))
    }

    #[inline(never)]
    pub fn integer_argument_or(&mut self, index: u32, default: i32) -> Result<i32> {
        Ok(self.optional(index, Self::integer_argument)?.unwrap_or(default))
    }

    #[inline(never)]
    pub fn fixed_argument(&mut self, index: u32) -> Result<Fixed> {
        let number = self.number_argument(index)?;
        number.as_fixed().ok_or_else(|| self.bad_argument(index, "{} is out of range", &[number]))
    }

    /// A string, for [`Vm::bytes`] or [`Value::as_name`]. A number is converted.
    #[inline(never)]
    pub fn string_argument(&mut self, index: u32) -> Result<Value> {
        let value = self.argument(index);
        if !value.is_number() {
            return if value.is_string() {
                Ok(value)
            } else {
                Err(self.wrong_type(index, "string"))
            };
        }
        let start = self.text_length;
        self.append_plainly(value)?;
        let string = self.finish_text(start)?;
        self.memory.write(self.arguments + index * 4, string);
        Ok(string)
    }

    #[inline(never)]
    pub(crate) fn text_argument(&mut self, index: u32) -> Result<&'static [u8]> {
        self.string_argument(index).map(|string| self.text_of(string))
    }

    #[inline(never)]
    pub fn table_argument(&mut self, index: u32) -> Result<Table> {
        let value = self.argument(index);
        if value.tag() == greybox_bytecode::tag::API_TABLE {
            return Err(self.bad_argument(index, "a built-in table can only be indexed", &[]));
        }
        Table::of(value).ok_or_else(|| self.wrong_type(index, "table"))
    }

    #[inline(never)]
    pub fn function_argument(&mut self, index: u32) -> Result<Value> {
        let value = self.argument(index);
        if value.is_function() { Ok(value) } else { Err(self.wrong_type(index, "function")) }
    }

    #[inline(never)]
    pub fn vector_argument(&mut self, index: u32) -> Result<Vector> {
        self.vector(self.argument(index)).ok_or_else(|| self.wrong_type(index, "Vector3"))
    }

    /// `expected` names the kind of object, as in `"GameObject"`.
    pub fn handle_argument(&mut self, index: u32, expected: &str) -> Result<Handle> {
        self.argument(index).as_handle().ok_or_else(|| self.wrong_type(index, expected))
    }
}
