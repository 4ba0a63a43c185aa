//! A native's arguments, counted from 0, with errors that name the function and the argument.

use greybox_bytecode::{Name, Number, Origin, Value};
use greybox_float::Rounding;

use crate::error::{Result, Unwind};
use crate::machine::Machine;
use crate::table::Table;
use crate::vector::Vector;

impl Machine {
    #[inline(always)]
    pub(crate) fn argument_count(&self) -> u32 {
        if self.arguments == 0 { 0 } else { self.argument_count }
    }

    /// How many arguments and results the running native has on the stack.
    #[inline(always)]
    pub(crate) fn native_values(&self) -> u32 {
        (self.top - self.arguments) / 4
    }

    /// Nil if it was left out.
    #[inline(never)]
    pub(crate) fn argument(&self, index: u32) -> Value {
        self.argument_in_line(index)
    }

    #[inline(always)]
    pub(crate) fn argument_in_line(&self, index: u32) -> Value {
        if index < self.argument_count() {
            self.memory.value(self.arguments + index * 4)
        } else {
            Value::NIL
        }
    }

    /// Raises "bad argument #n to 'f' (problem)". Each `{}` in `problem` stands for a value.
    #[cold]
    #[inline(never)]
    pub(crate) fn bad_argument(&mut self, index: u32, problem: &str, values: &[Value]) -> Unwind {
        self.raise_for_argument(index, &mut |vm| vm.append_template(problem, values))
    }

    /// Raises "bad argument #n to 'f' (`expected` expected, got type)".
    #[cold]
    #[inline(never)]
    pub(crate) fn wrong_type(&mut self, index: u32, expected: &str) -> Unwind {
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

    /// `None` for nil, else what `read` makes of it: `vm.optional(1, Machine::float_argument)?`.
    pub(crate) fn optional<T>(
        &mut self,
        index: u32,
        read: impl FnOnce(&mut Self, u32) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.argument(index).is_nil() { Ok(None) } else { read(self, index).map(Some) }
    }

    /// Any value, nil included, as long as it was given.
    #[inline(never)]
    pub(crate) fn any_argument(&mut self, index: u32) -> Result<Value> {
        if index < self.argument_count() {
            return Ok(self.argument(index));
        }
        Err(self.bad_argument(index, "value expected", &[]))
    }

    #[inline(never)]
    pub(crate) fn number_argument(&mut self, index: u32) -> Result<Number> {
        self.as_number(self.argument(index)).ok_or_else(|| self.wrong_type(index, "number"))
    }

    #[inline(never)]
    pub(crate) fn integer_argument(&mut self, index: u32) -> Result<i32> {
        if let Some(integer) = self.argument(index).as_integer() {
            return Ok(integer);
        }
        self.number_argument(index)?
            .integer(Rounding::Exact)
            .ok_or_else(|| self.bad_argument(index, "number has no integer representation", &[]))
    }

    #[inline(never)]
    pub(crate) fn integer_argument_or(&mut self, index: u32, default: i32) -> Result<i32> {
        Ok(self.optional(index, Self::integer_argument)?.unwrap_or(default))
    }

    #[inline(never)]
    pub(crate) fn float_argument(&mut self, index: u32) -> Result<f32> {
        match self.argument(index).as_float() {
            Some(x) => Ok(x),
            None => self.number_argument(index).map(Number::float),
        }
    }

    /// A string. A number is converted, and replaced on the stack.
    #[inline(never)]
    pub(crate) fn string_argument(&mut self, index: u32) -> Result<Value> {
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

    /// A string's bytes, or `default` if there is one and the argument is nil.
    ///
    /// # Safety
    /// `'a` must end before the running native does. Until then the stack keeps the string alive.
    #[inline(never)]
    pub(crate) unsafe fn text_argument<'a>(
        &mut self,
        index: u32,
        default: Option<&'a [u8]>,
    ) -> Result<&'a [u8]> {
        if let Some(default) = default
            && self.argument(index).is_nil()
        {
            return Ok(default);
        }
        let string = self.string_argument(index)?;
        // SAFETY: the caller's promise.
        Ok(unsafe { self.lasting_text_of(string) })
    }

    #[inline(never)]
    pub(crate) fn table_argument(&mut self, index: u32) -> Result<Table> {
        let value = self.argument(index);
        if value.tag() == greybox_bytecode::tag::API_TABLE {
            return self.open_built_in(value);
        }
        Table::of(value).ok_or_else(|| self.wrong_type(index, "table"))
    }

    #[inline(never)]
    pub(crate) fn function_argument(&mut self, index: u32) -> Result<Value> {
        let value = self.argument(index);
        if value.is_function() { Ok(value) } else { Err(self.wrong_type(index, "function")) }
    }

    #[inline(never)]
    pub(crate) fn vector_argument(&mut self, index: u32) -> Result<Vector> {
        self.vector(self.argument(index)).ok_or_else(|| self.wrong_type(index, "Vector3"))
    }
}
