//! What the operators do, metamethods included.

use core::cmp::Ordering;

use greybox_bytecode::library::Library;
use greybox_bytecode::number::Operator;
use greybox_bytecode::{Member, Name, Value, tag};

use crate::call::LONGEST_CHAIN;
use crate::error::{Result, Unwind};
use crate::host::Host;
use crate::machine::Machine;
use crate::table::Table;
use crate::vector::are_equal;

impl Machine {
    /// `object[key]`, as a script would read it.
    #[inline(never)]
    pub(crate) fn index(
        &mut self,
        host: &mut dyn Host,
        mut object: Value,
        key: Value,
    ) -> Result<Value> {
        for _ in 0..LONGEST_CHAIN {
            let handler = match Table::of(object).map(|table| self.read(table, key)) {
                Some(Value::NIL) => self.metamethod(object, Name::INDEX),
                Some(value) => return Ok(value),
                None => match self.stand_in(object) {
                    None => return self.index_other(host, object, key),
                    stand_in => stand_in,
                },
            };
            match handler {
                None => return Ok(Value::NIL),
                Some(handler) if handler.is_function() => {
                    return self.call_handler(host, handler, &[object, key]);
                }
                Some(handler) => object = handler,
            }
            self.burn(150);
        }
        Err(self.fail("'__index' chain too long; possible loop", &[]))
    }

    #[inline(never)]
    pub(crate) fn call_handler(
        &mut self,
        host: &mut dyn Host,
        handler: Value,
        arguments: &[Value],
    ) -> Result<Value> {
        let mut result = [Value::NIL];
        self.call_into(host, handler, arguments, &mut result).map(|()| result[0])
    }

    #[inline(never)]
    fn index_other(&mut self, host: &mut dyn Host, object: Value, key: Value) -> Result<Value> {
        let table = match object.tag() {
            tag::NAME | tag::STRING => Library::Strings as u8,
            tag::API_TABLE => object.payload() as u8,
            tag::VECTOR => {
                return match Self::axis(object, key) {
                    Some(address) => self.make_float(self.memory.read(address)),
                    None => self.program.member(Library::Vector as u8, key).ok_or_else(|| {
                        self.fail("a vector has no field '{}', only x, y and z", &[key])
                    }),
                };
            }
            _ => {
                let Some(handle) = object.as_handle() else {
                    return Err(self.fail_on("index", object, false));
                };
                let value = self.get_host_field(host, handle, key)?;
                if let Some(parts) = self.vector(value).filter(|_| host.is_copied(key)) {
                    return self.make_vector(parts).inspect(|&copy| self.freeze(copy));
                }
                if !value.is_nil() {
                    return Ok(value);
                }
                Member::OBJECT_METHODS
            }
        };
        Ok(self.program.member(table, key).unwrap_or(Value::NIL))
    }

    /// `object[key] = value`, as a script would write it.
    #[inline(never)]
    pub(crate) fn assign(
        &mut self,
        host: &mut dyn Host,
        mut object: Value,
        key: Value,
        value: Value,
    ) -> Result<()> {
        for _ in 0..LONGEST_CHAIN {
            let Some(table) = Table::of(object) else {
                return match (object.as_handle(), object.tag()) {
                    (Some(handle), _) => self.set_host_field(host, handle, key, value),
                    (_, tag::VECTOR) => self.set_axis(object, key, value),
                    (_, tag::API_TABLE) if object.payload() < Library::Vector as u32 => {
                        self.remember(key);
                        self.remember(value);
                        object = self.open_built_in(object)?.value();
                        continue;
                    }
                    (_, tag::API_TABLE) => {
                        Err(self.fail("a built-in table cannot be changed", &[]))
                    }
                    _ => Err(self.fail_on("index", object, false)),
                };
            };
            match self.metamethod(object, Name::NEWINDEX).filter(|_| self.get(table, key).is_nil())
            {
                None => return self.set(table, key, value),
                Some(handler) if handler.is_function() => {
                    return self.call_handler(host, handler, &[object, key, value]).map(drop);
                }
                Some(handler) => object = handler,
            }
            self.burn(150);
        }
        Err(self.fail("'__newindex' chain too long; possible loop", &[]))
    }

    /// Calls the first operand's handler for `event`, or else the second's.
    #[inline(never)]
    fn try_handler(
        &mut self,
        host: &mut dyn Host,
        event: Name,
        a: Value,
        b: Value,
    ) -> Result<Option<Value>> {
        let handler = self.metamethod(a, event).or_else(|| self.metamethod(b, event));
        handler.map(|handler| self.call_handler(host, handler, &[a, b])).transpose()
    }

    #[inline(never)]
    pub(crate) fn arithmetic(
        &mut self,
        host: &mut dyn Host,
        operator: Operator,
        a: Value,
        b: Value,
    ) -> Result<Value> {
        if let Some(parts) = self.vector_arithmetic(operator, a, b) {
            return self.make_vector(parts);
        }
        let (left, right) = (self.as_number(a), self.as_number(b));
        if let (Some(a), Some(b)) = (left, right) {
            let result = operator.apply(a, b).ok_or_else(|| self.fail_on_numbers(operator))?;
            self.burn(200);
            return self.make_number(result);
        }
        let result = self.try_handler(host, Name(Name::ADD.0 + operator as u16), a, b)?;
        result.ok_or_else(|| {
            let action = match operator {
                Operator::BitAnd | Operator::BitOr | Operator::BitXor => BITWISE,
                Operator::ShiftLeft | Operator::ShiftRight => BITWISE,
                _ => ARITHMETIC,
            };
            let second = left.is_some() || (a.tag() == tag::VECTOR && right.is_none());
            self.fail_on(action, if second { b } else { a }, second)
        })
    }

    fn fail_on_numbers(&mut self, operator: Operator) -> Unwind {
        let message = match operator {
            Operator::FloorDivide => "attempt to divide by zero",
            Operator::Modulo => "attempt to perform 'n%0'",
            _ => "number has no integer representation",
        };
        self.fail(message, &[])
    }

    /// `-value` for [`Name::UNM`], and `~value` for [`Name::BNOT`].
    pub(crate) fn unary(
        &mut self,
        host: &mut dyn Host,
        event: Name,
        value: Value,
    ) -> Result<Value> {
        let (operator, action) = match event {
            Name::UNM => (Operator::Multiply, ARITHMETIC),
            _ => (Operator::BitXor, BITWISE),
        };
        match self.as_number(value) {
            Some(number) if event == Name::UNM => return self.make_number(number.negated()),
            None if value.tag() != tag::VECTOR => {}
            _ => return self.arithmetic(host, operator, value, Value::integer(-1)),
        }
        self.try_handler(host, event, value, value)?
            .ok_or_else(|| self.fail_on(action, value, false))
    }

    #[inline(never)]
    pub(crate) fn length_of(&mut self, host: &mut dyn Host, value: Value) -> Result<Value> {
        let length = match (self.metamethod(value, Name::LEN), Table::of(value)) {
            (Some(handler), _) => return self.call_handler(host, handler, &[value, value]),
            (_, Some(table)) => self.length(table),
            _ if value.is_string() => self.text_of(value).len() as u32,
            _ if value.tag() == tag::API_TABLE => 0,
            _ => return Err(self.fail_on("get length of", value, false)),
        };
        Ok(Value::integer(length as i32))
    }

    /// Equality without `__eq`.
    #[inline(never)]
    pub(crate) fn raw_equal(&self, a: Value, b: Value) -> bool {
        if let Some(order) = self.number(a).and_then(|a| Some(a.compare(self.number(b)?))) {
            return order == Some(Ordering::Equal);
        }
        a == b || self.vector(a).zip(self.vector(b)).is_some_and(|(a, b)| are_equal(a, b))
    }

    pub(crate) fn equal(&mut self, host: &mut dyn Host, a: Value, b: Value) -> Result<bool> {
        if a != b && a.tag() == tag::TABLE && b.tag() == tag::TABLE {
            return Ok(self.try_handler(host, Name::EQ, a, b)?.is_some_and(Value::is_truthy));
        }
        Ok(self.raw_equal(a, b))
    }

    /// `a < b`, or `a <= b` if `or_equal`.
    #[inline(never)]
    pub(crate) fn less(
        &mut self,
        host: &mut dyn Host,
        a: Value,
        b: Value,
        or_equal: bool,
    ) -> Result<bool> {
        let order = if (a.bits() | b.bits()) & 1 == 0 {
            (a.bits() as i32).cmp(&(b.bits() as i32))
        } else if let (Some(a), Some(b)) = (self.number(a), self.number(b)) {
            a.compare(b).unwrap_or(Ordering::Greater)
        } else if a.is_string() && b.is_string() {
            let (a, b) = (self.text_of(a), self.text_of(b));
            let (order, length) = (a.cmp(b), a.len().min(b.len()) as u32);
            self.burn(length * 8);
            order
        } else {
            let mut result =
                self.try_handler(host, if or_equal { Name::LE } else { Name::LT }, a, b)?;
            if result.is_none() && or_equal {
                // As in Lua's usual builds, which keep this from version 5.3.
                let greater = self.try_handler(host, Name::LT, b, a)?;
                result = greater.map(|greater| Value::boolean(!greater.is_truthy()));
            }
            return result.map(Value::is_truthy).ok_or_else(|| {
                let types = [Self::type_name(a), Self::type_name(b)];
                let same = types[0] == types[1];
                let template = if same {
                    "attempt to compare two {} values"
                } else {
                    "attempt to compare {} with {}"
                };
                self.fail(template, &types)
            });
        };
        Ok(order == Ordering::Less || (or_equal && order == Ordering::Equal))
    }

    /// Joins the registers `first` to `last`, from the right, and overwrites them as it goes.
    pub(crate) fn concat(
        &mut self,
        host: &mut dyn Host,
        first: u32,
        mut last: u32,
    ) -> Result<Value> {
        let is_text = |value: Value| value.is_string() || value.is_number();
        while last > first {
            let (a, b) = (self.register(last - 1), self.register(last));
            let mut from = last - 1;
            let joined = if is_text(a) && is_text(b) {
                while from > first && is_text(self.register(from - 1)) {
                    from -= 1;
                }
                let start = self.text_length;
                (from..last + 1).try_for_each(|index| self.append_plainly(self.register(index)))?;
                self.finish_text(start)?
            } else {
                // Only the last two operands have hints.
                self.try_handler(host, Name::CONCAT, a, b)?.ok_or_else(|| {
                    let culprit = if is_text(a) { last } else { from };
                    self.fail_to_concat(culprit)
                })?
            };
            self.set_register(from, joined);
            last = from;
        }
        Ok(self.register(first))
    }

    fn fail_to_concat(&mut self, register: u32) -> Unwind {
        let concat: greybox_bytecode::Instruction = self.memory.read(self.pc - 4);
        match concat.b() + concat.c() - 1 - register {
            behind @ (0 | 1) => self.fail_on("concatenate", self.register(register), behind == 0),
            _ => self.fail(
                "attempt to concatenate a {} value",
                &[Self::type_name(self.register(register))],
            ),
        }
    }
}

const ARITHMETIC: &str = "perform arithmetic on";
const BITWISE: &str = "perform bitwise operation on";
