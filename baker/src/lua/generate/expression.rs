//! Expressions that give one value.

use greybox_bytecode::number::Operator;
use greybox_bytecode::{Instruction, Op, Value};

use super::{Generator, Register, Result};
use crate::lua::tree::{Expression, Kind, Unary, VariableId};

/// List items are stored in batches of at most this many, which keeps frames small.
const LIST_BATCH: usize = 24;

impl Generator<'_> {
    pub(super) fn constant(&self, expression: &Expression) -> Option<Value> {
        match expression.kind {
            Kind::Local(id) => self.unit.chunk.variables[id.0].constant(),
            _ => expression.constant(),
        }
    }

    /// The register of a local that lives directly in one.
    pub(super) fn home(&self, expression: &Expression) -> Option<Register> {
        let Kind::Local(id) = expression.kind else { return None };
        self.registers.get(&id).copied().filter(|_| !self.unit.chunk.variables[id.0].needs_cell())
    }

    /// Any register that holds the value: a local's own, or a new one.
    pub(super) fn in_register(&mut self, expression: &Expression) -> Result<Register> {
        self.home(expression).map_or_else(|| self.in_next(expression), Ok)
    }

    /// Puts the value in a new register.
    pub(super) fn in_next(&mut self, expression: &Expression) -> Result<Register> {
        let register = self.free;
        match &expression.kind {
            Kind::First(inner) => return self.in_next(inner),
            _ if self.is_call(expression) => self.call(expression, Op::Call, Some(1))?,
            // Parts that are worked out first may use the register too.
            Kind::Index(..) | Kind::Arithmetic(..) | Kind::Unary(..) | Kind::Concat(_) => {
                self.put(expression, register)?;
            }
            Kind::Table(fields) => self.table(expression, fields)?,
            Kind::And(left, right) | Kind::Or(left, right) => {
                let end = self.new_target();
                self.in_next(left)?;
                self.relay_if_due();
                let op = if matches!(expression.kind, Kind::And(..)) {
                    Op::JumpUnless
                } else {
                    Op::JumpIf
                };
                self.jump(op, register, end);
                self.free = register;
                self.in_next(right)?;
                self.land(end);
            }
            _ => self.put(expression, register)?,
        }
        self.free = register;
        self.reserve(1)
    }

    /// Puts the value in `to`, which is written last, so the expression may read it.
    pub(super) fn put(&mut self, expression: &Expression, to: Register) -> Result {
        let free = self.free;
        self.place = expression.bytes.clone();
        self.relay_if_due();
        if let Some(value) = self.constant(expression) {
            self.load(to, value);
            return Ok(());
        }
        match &expression.kind {
            Kind::Local(id) => self.read_local(*id, to)?,
            Kind::Global(slot) => self.emit_wide(Op::GetGlobal, to, *slot),
            Kind::Shared => self.emit_wide(Op::GetGlobal, to, self.unit.chunk.shared_slot),
            Kind::Varargs => self.emit(Op::Varargs, to, self.varargs, 2),
            Kind::Require(script) => self.emit_wide(Op::Require, to, script.0),
            Kind::Function(function) if to >= free => self.closure(function, to)?,
            Kind::Index(object, key) => {
                let table = self.in_register(object)?;
                self.relay_if_due();
                let key = self.key(key)?;
                self.place = expression.bytes.clone();
                self.access([Op::GetField, Op::GetIndex], to, table, key);
                self.hint(object, false);
            }
            Kind::Arithmetic(operator, left, right) => {
                self.arithmetic(expression, *operator, [left, right], to)?
            }
            Kind::Unary(operator, operand) => {
                let register = self.in_register(operand)?;
                self.place = expression.bytes.clone();
                let op = match operator {
                    Unary::Negate => Op::Negate,
                    Unary::BitNot => Op::BitNot,
                    Unary::Not => Op::Not,
                    Unary::Length => Op::Length,
                };
                self.emit(op, to, register, 0);
                if *operator != Unary::Not {
                    self.hint(operand, false);
                }
            }
            Kind::Concat(parts) => {
                parts.iter().try_for_each(|part| self.in_next(part).map(drop))?;
                self.place = expression.bytes.clone();
                self.emit(Op::Concat, to, free, parts.len() as u8);
                parts
                    .iter()
                    .rev()
                    .zip([true, false])
                    .for_each(|(part, second)| self.hint(part, second));
            }
            Kind::Compare(..) => {
                let (holds, end) = (self.new_target(), self.new_target());
                self.branch(expression, true, holds)?;
                self.load(to, Value::FALSE);
                self.jump(Op::Jump, 0, end);
                self.land(holds);
                self.load(to, Value::TRUE);
                self.land(end);
            }
            Kind::Call(_, arguments) if !self.is_call(expression) => {
                self.vector(expression, arguments, to)?
            }
            _ => {
                let register = self.in_next(expression)?;
                self.copy(to, register);
            }
        }
        self.free = free;
        Ok(())
    }

    fn read_local(&mut self, id: VariableId, to: Register) -> Result {
        match (self.registers.get(&id).copied(), self.unit.chunk.variables[id.0].needs_cell()) {
            (Some(register), false) => self.copy(to, register),
            (Some(register), true) => self.emit(Op::GetCell, to, register, 0),
            (None, is_cell) => {
                let capture = self.capture(id)?;
                self.emit(
                    if is_cell { Op::GetCapturedCell } else { Op::GetCapture },
                    to,
                    capture,
                    0,
                );
            }
        }
        Ok(())
    }

    pub(super) fn key(&mut self, key: &Expression) -> Result<Key> {
        match self.constant(key).filter(|value| value.as_name().is_some()) {
            Some(name) => Ok(Key::Name(name)),
            None => self.in_register(key).map(Key::Register),
        }
    }

    /// Emits the first operation for a name, or the second for a register.
    pub(super) fn access(&mut self, ops: [Op; 2], value: Register, table: Register, key: Key) {
        match key {
            Key::Name(name) => {
                self.emit(ops[0], value, table, 0);
                self.operand(name);
            }
            Key::Register(key) => self.emit(ops[1], value, table, key),
        }
    }

    fn arithmetic(
        &mut self,
        whole: &Expression,
        operator: Operator,
        [left, right]: [&Expression; 2],
        to: Register,
    ) -> Result {
        let first = self.in_register(left)?;
        self.relay_if_due();
        let constant = self.constant(right).filter(|value| value.is_number());
        let small = constant
            .filter(|value| value.as_integer().is_some() && operator <= Operator::Multiply)
            .and_then(|value| i8::try_from(value.bits() as i32).ok());
        let (family, c) = match (small, constant) {
            (Some(small), _) => (Op::AddSmall, small as u8),
            (_, Some(_)) => (Op::AddK, 0),
            _ => (Op::Add, self.in_register(right)?),
        };
        self.place = whole.bytes.clone();
        self.push(Instruction(Instruction::abc(family, to, first, c).0 + operator as u32));
        if let (Op::AddK, Some(constant)) = (family, constant) {
            self.operand(constant);
        }
        self.hint(left, false);
        self.hint(right, true);
        Ok(())
    }

    fn vector(&mut self, whole: &Expression, parts: &[Expression], to: Register) -> Result {
        let (mut words, mut registers) = ([0; 3], 0);
        for (axis, part) in parts.iter().enumerate() {
            words[axis] = match self.constant(part).and_then(|it| self.linker.names.number_of(it)) {
                Some(constant) => constant.float().to_bits(),
                None => {
                    registers |= 1 << axis;
                    u32::from(self.in_register(part)?) * 4
                }
            };
        }
        self.place = whole.bytes.clone();
        self.emit(Op::NewVector, to, registers, 0);
        words.into_iter().for_each(|word| self.word(word));
        Ok(())
    }

    /// Builds the table in a new register.
    fn table(&mut self, whole: &Expression, fields: &[(Option<Expression>, Expression)]) -> Result {
        let table = self.reserve(1)?;
        let items = fields.iter().filter(|(key, _)| key.is_none()).count();
        let size = |count: usize| count.try_into().unwrap_or(u8::MAX);
        self.place = whole.bytes.clone();
        self.emit(Op::NewTable, table, size(items), size(fields.len() - items));
        let (mut stored, mut waiting) = (0, 0);
        for (index, (key, value)) in fields.iter().enumerate() {
            self.relay_if_due();
            let is_last = index + 1 == fields.len();
            let is_open = key.is_none() && is_last && self.is_multiple(value);
            if let Some(key) = key {
                let free = self.free;
                let (key, register) = (self.key(key)?, self.in_register(value)?);
                self.access([Op::SetField, Op::SetIndex], register, table, key);
                self.free = free;
            } else if is_open {
                self.multiple(value, None)?;
            } else {
                self.in_next(value)?;
                waiting += 1;
            }
            if is_open || waiting == LIST_BATCH || (is_last && waiting > 0) {
                self.emit(Op::SetList, table, if is_open { 0 } else { waiting as u8 + 1 }, 0);
                self.word(stored as u32);
                (stored, waiting, self.free) = (stored + waiting, 0, table + 1);
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Key {
    Name(Value),
    Register(Register),
}
