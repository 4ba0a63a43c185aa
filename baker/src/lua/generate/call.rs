//! Calls, and lists of values.

use greybox_bytecode::library::{Library, TABLES};
use greybox_bytecode::{CALL_SLOTS, Op, Origin, Value};

use super::{Generator, NEW_VECTOR, Result};
use crate::lua::tree::{Expression, Kind};

/// A count as instructions hold it, where `None` is "all".
pub(crate) fn encode(count: Option<usize>) -> u8 {
    count.map_or(0, |count| count as u8 + 1)
}

impl Generator<'_> {
    /// Whether it needs a call. `Vector3(x, y, z)` has an instruction of its own.
    pub(super) fn is_call(&self, expression: &Expression) -> bool {
        match &expression.kind {
            Kind::Call(callee, arguments) => {
                let is_open = arguments.len() < 3
                    && arguments.last().is_some_and(|last| self.is_multiple(last));
                self.constant(callee) != Some(NEW_VECTOR) || arguments.len() > 3 || is_open
            }
            kind => matches!(kind, Kind::Method(..)),
        }
    }

    pub(super) fn is_multiple(&self, expression: &Expression) -> bool {
        matches!(expression.kind, Kind::Varargs)
            || (self.is_call(expression) && !self.has_one_result(expression))
    }

    /// Whether it calls a function of `math` or `Vector3` that always gives one value.
    fn has_one_result(&self, expression: &Expression) -> bool {
        let Kind::Call(callee, _) = &expression.kind else { return false };
        self.constant(callee).and_then(Value::as_native).is_some_and(|native| {
            [Library::Math as u8, Library::Vector as u8].contains(&native.table)
                && TABLES[usize::from(native.table)].functions[usize::from(native.function)]
                    .returns
                    .len()
                    == 1
        })
    }

    /// Leaves the results from the first free register on, without reserving them.
    pub(super) fn call(
        &mut self,
        expression: &Expression,
        mut op: Op,
        wanted: Option<usize>,
    ) -> Result {
        let slot = self.free;
        let native = match &expression.kind {
            Kind::Call(callee, _) => {
                self.constant(callee).filter(|value| value.as_native().is_some())
            }
            _ => None,
        };
        let count = match &expression.kind {
            Kind::Call(callee, arguments) => {
                if native.is_none() {
                    self.in_next(callee)?;
                }
                self.free = slot;
                self.reserve(CALL_SLOTS.into())?;
                self.list(arguments)?
            }
            Kind::Method(object, name, arguments) => {
                let register = self.in_register(object)?;
                self.free = slot;
                self.reserve(usize::from(CALL_SLOTS) + 1)?;
                self.place = expression.bytes.clone();
                let built_in = self.linker.built_in_method(*name);
                self.emit(built_in.map_or(Op::Method, |(op, _)| op), slot, register, 0);
                self.operand(Value::name(*name));
                built_in.into_iter().for_each(|(_, function)| self.operand(function));
                self.hint(object, false);
                self.list(arguments)?.map(|count| count + 1)
            }
            _ => None,
        };
        self.place = expression.bytes.clone();
        self.free = slot;
        self.reserve(wanted.unwrap_or(0))?;
        self.free = slot;
        if native.is_some() {
            op = Op::CallNative;
        }
        self.emit(op, slot, encode(count), encode(wanted));
        native.into_iter().for_each(|native| self.operand(native));
        match &expression.kind {
            Kind::Call(callee, _) => self.hint(callee, false),
            Kind::Method(_, name, _) => self.hint_name(Origin::Method, *name, false),
            _ => {}
        }
        Ok(())
    }

    /// Puts `wanted` values of a call or `...` in new registers, or all of them up to the top.
    pub(super) fn multiple(&mut self, expression: &Expression, wanted: Option<usize>) -> Result {
        let first = self.free;
        if self.is_call(expression) {
            self.call(expression, Op::Call, wanted)?;
            return self.reserve(wanted.unwrap_or(0)).map(drop);
        }
        self.reserve(wanted.unwrap_or(0))?;
        self.emit(Op::Varargs, first, self.varargs, encode(wanted));
        Ok(())
    }

    /// Puts all the values in new registers, and returns how many there are, if that is known.
    pub(super) fn list(&mut self, values: &[Expression]) -> Result<Option<usize>> {
        self.relay_if_due();
        for (index, value) in values.iter().enumerate() {
            if index + 1 == values.len() && self.is_multiple(value) {
                return self.multiple(value, None).map(|()| None);
            }
            self.in_next(value)?;
        }
        Ok(Some(values.len()))
    }

    /// Puts exactly `count` values in new registers.
    pub(super) fn adjusted_list(&mut self, values: &[Expression], count: usize) -> Result {
        let first = self.free;
        for (index, value) in values.iter().enumerate() {
            if index + 1 == values.len() && self.is_multiple(value) {
                self.multiple(value, Some(count.saturating_sub(index)))?;
            } else {
                self.in_next(value)?;
            }
        }
        while usize::from(self.free - first) < count {
            let register = self.reserve(1)?;
            self.load(register, Value::NIL);
        }
        self.free = first + count as u8;
        Ok(())
    }
}
