//! Statements.

use greybox_bytecode::{CALL_SLOTS, Op, Value};

use super::call::encode;
use super::expression::Key;
use super::{Generator, Register, Result, Target};
use crate::lua::tree::{Expression, Function, Kind, LabelId, Statement, StatementKind, VariableId};

/// A field about to be assigned, with its table and key already worked out.
#[derive(Clone, Copy)]
struct Field {
    table: Register,
    key: Key,
    /// For `self.position.x`: the object, and the name under which it gets the vector back.
    owner: Option<(Register, Value)>,
}

impl Generator<'_> {
    pub(super) fn block(&mut self, statements: &[Statement]) -> Result {
        let free = self.free;
        self.scoped(|this| statements.iter().try_for_each(|it| this.statement(it)))?;
        self.free = free;
        Ok(())
    }

    fn statement(&mut self, statement: &Statement) -> Result {
        let free = self.free;
        self.place = statement.bytes.clone();
        self.relay_if_due();
        self.scoped(|this| this.statement_of_kind(statement))?;
        match &statement.kind {
            StatementKind::Local(..) | StatementKind::LocalFunction(..) => {}
            StatementKind::Label(label) => {
                let target = self.label(*label);
                self.land_for_loop(target);
            }
            _ => self.free = free,
        }
        Ok(())
    }

    fn statement_of_kind(&mut self, statement: &Statement) -> Result {
        let free = self.free;
        match &statement.kind {
            StatementKind::Local(variables, values) => return self.locals(variables, values),
            StatementKind::LocalFunction(variable, function) => {
                return self.local_function(*variable, function);
            }
            StatementKind::Assign(targets, values) => self.assign(targets, values)?,
            StatementKind::Call(call) if self.is_call(call) => {
                self.call(call, Op::Call, Some(0))?
            }
            StatementKind::Call(other) => _ = self.in_next(other)?,
            StatementKind::Do(body) => self.block(body)?,
            StatementKind::If(arms, otherwise) => self.branches(arms, otherwise)?,
            StatementKind::While(test, body) => {
                // With the test at the bottom, a turn takes one jump.
                let (top, bottom) = (self.new_target(), self.new_target());
                self.jump(Op::Jump, 0, bottom);
                self.cycle(top, body, |this| {
                    this.land(bottom);
                    this.free = free;
                    this.place = statement.bytes.clone();
                    this.branch(test, true, top)
                })?;
            }
            StatementKind::Repeat(body, test) => {
                let top = self.new_target();
                self.cycle(top, body, |this| this.branch(test, false, top))?;
            }
            StatementKind::NumericFor(variable, range, body) => {
                self.numeric_for(statement, *variable, range, body)?
            }
            StatementKind::GenericFor(variables, values, body) => {
                self.generic_for(statement, variables, values, body)?
            }
            StatementKind::Return(values) => self.return_values(values)?,
            StatementKind::Break => {
                if let Some(&exit) = self.loop_exits.last() {
                    self.jump(Op::Jump, 0, exit);
                }
            }
            StatementKind::Goto(label) => {
                let target = self.label(*label);
                self.jump(Op::Jump, 0, target);
            }
            // It outlasts its statement.
            StatementKind::Label(_) => {}
        }
        Ok(())
    }

    fn label(&mut self, label: LabelId) -> Target {
        let fresh = self.new_target();
        *self.labels.entry(label).or_insert(fresh)
    }

    fn locals(&mut self, variables: &[VariableId], values: &[Expression]) -> Result {
        self.own_locals.extend(variables);
        let is_constant = |id: &VariableId| self.unit.chunk.variables[id.0].constant().is_some();
        if variables.len() == values.len() && variables.iter().all(is_constant) {
            return Ok(());
        }
        let first = self.free;
        self.adjusted_list(values, variables.len())?;
        variables
            .iter()
            .zip(first..)
            .for_each(|(&variable, register)| self.bind(variable, register));
        Ok(())
    }

    fn local_function(&mut self, variable: VariableId, function: &Function) -> Result {
        let register = self.reserve(1)?;
        if !self.unit.chunk.variables[variable.0].needs_cell() {
            self.bind(variable, register);
            return self.closure(function, register);
        }
        self.load(register, Value::NIL);
        self.bind(variable, register);
        let closure = self.reserve(1)?;
        self.closure(function, closure)?;
        self.emit(Op::SetCell, closure, register, 0);
        self.free = closure;
        Ok(())
    }

    fn assign(&mut self, targets: &[Expression], values: &[Expression]) -> Result {
        if let ([target], [value]) = (targets, values) {
            if let Some(register) = self.home(target) {
                return self.put(value, register);
            }
            let field = self.field(target, &[])?;
            let register = self.in_register(value)?;
            return self.store(target, field, register);
        }
        let changing: Vec<_> = targets.iter().filter_map(|target| self.home(target)).collect();
        let fields: Vec<_> =
            targets.iter().map(|target| self.field(target, &changing)).collect::<Result<_>>()?;
        let first = self.free;
        self.adjusted_list(values, targets.len())?;
        for (index, target) in targets.iter().enumerate().rev() {
            self.store(target, fields[index], first + index as u8)?;
        }
        Ok(())
    }

    /// Like `in_register`, but never one of the locals that the assignment changes.
    fn in_stable_register(
        &mut self,
        value: &Expression,
        changing: &[Register],
    ) -> Result<Register> {
        self.home(value)
            .filter(|home| !changing.contains(home))
            .map_or_else(|| self.in_next(value), Ok)
    }

    fn field(&mut self, target: &Expression, changing: &[Register]) -> Result<Option<Field>> {
        let Kind::Index(object, key) = &target.kind else { return Ok(None) };
        let name = self.constant(key).filter(|key| key.as_name().is_some());
        let may_be_axis =
            self.constant(key).is_none_or(|key| key.as_name().is_some_and(|name| name.0 < 3));
        let owned = match &object.kind {
            Kind::Index(owner, field) if may_be_axis => {
                let is_api_field =
                    |key: &Value| key.as_name().is_some_and(|name| self.linker.is_api_field(name));
                self.constant(field).filter(is_api_field).map(|field| (owner, field))
            }
            _ => None,
        };
        let (table, owner) = match owned {
            // The vector is read in `store`, so that `self.position.x, self.position.y = 1, 2` keeps both.
            Some((owner, field)) => {
                let owner = self.in_stable_register(owner, changing)?;
                (self.reserve(1)?, Some((owner, field)))
            }
            None => (self.in_stable_register(object, changing)?, None),
        };
        let key = match name {
            Some(name) => Key::Name(name),
            None => Key::Register(self.in_stable_register(key, changing)?),
        };
        Ok(Some(Field { table, key, owner }))
    }

    fn store(&mut self, target: &Expression, field: Option<Field>, value: Register) -> Result {
        self.place = target.bytes.clone();
        match (&target.kind, field) {
            (Kind::Index(object, _), Some(Field { table, key, owner })) => {
                if let (Some((owner, name)), Kind::Index(source, _)) = (owner, &object.kind) {
                    self.access([Op::GetField; 2], table, owner, Key::Name(name));
                    self.hint(source, false);
                }
                self.access([Op::SetField, Op::SetIndex], value, table, key);
                self.hint(object, false);
                if let Some((owner, name)) = owner {
                    self.access([Op::WriteBack; 2], table, owner, Key::Name(name));
                }
            }
            (Kind::Global(slot), _) => {
                self.emit_wide(Op::SetGlobal, value, *slot);
                let global = &self.unit.chunk.globals[usize::from(*slot)];
                if global.is_shared {
                    let table = self.reserve(1)?;
                    let name = Value::name(self.linker.name(global.name.as_bytes()));
                    self.emit_wide(Op::GetGlobal, table, self.unit.chunk.shared_slot);
                    self.access([Op::SetField; 2], value, table, Key::Name(name));
                    self.free = table;
                }
            }
            (Kind::Local(id), _) => match (self.home(target), self.registers.get(id)) {
                (Some(register), _) => self.copy(register, value),
                (None, Some(&cell)) => self.emit(Op::SetCell, value, cell, 0),
                (None, None) => {
                    let capture = self.capture(*id)?;
                    self.emit(Op::SetCapturedCell, value, capture, 0);
                }
            },
            _ => {}
        }
        Ok(())
    }

    fn branches(
        &mut self,
        arms: &[(Expression, Vec<Statement>)],
        otherwise: &[Statement],
    ) -> Result {
        let end = self.new_target();
        for (index, (test, body)) in arms.iter().enumerate() {
            let next = self.new_target();
            self.branch(test, false, next)?;
            self.block(body)?;
            let leaves = body.last().is_some_and(|last| {
                matches!(
                    last.kind,
                    StatementKind::Return(_) | StatementKind::Break | StatementKind::Goto(_)
                )
            });
            if !leaves && (index + 1 < arms.len() || !otherwise.is_empty()) {
                self.jump(Op::Jump, 0, end);
            }
            self.land(next);
        }
        self.block(otherwise)?;
        self.land(end);
        Ok(())
    }

    /// A loop's body from `top` on, then its `ending`, which still sees the body's locals.
    fn cycle(
        &mut self,
        top: Target,
        body: &[Statement],
        ending: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        self.land_for_loop(top);
        self.rest_of_cycle(body, ending)
    }

    fn rest_of_cycle(
        &mut self,
        body: &[Statement],
        ending: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let exit = self.new_target();
        self.loop_exits.push(exit);
        body.iter().try_for_each(|statement| self.statement(statement))?;
        self.loop_exits.pop();
        ending(self)?;
        self.land(exit);
        Ok(())
    }

    fn numeric_for(
        &mut self,
        whole: &Statement,
        variable: VariableId,
        range: &[Expression],
        body: &[Statement],
    ) -> Result {
        let counter = self.free;
        range.iter().try_for_each(|part| self.in_next(part).map(drop))?;
        if range.len() == 2 {
            let step = self.reserve(1)?;
            self.load(step, Value::integer(1));
        }
        let (top, end) = (self.new_target(), self.new_target());
        self.place = whole.bytes.clone();
        self.jump(Op::ForPrepare, counter, end);
        self.land_for_loop(top);
        // The counter itself is the variable, unless the body changes that.
        let register = if self.unit.chunk.variables[variable.0].is_assigned {
            self.reserve(1)?
        } else {
            counter
        };
        self.copy(register, counter);
        self.bind(variable, register);
        self.rest_of_cycle(body, |this| {
            this.place = whole.bytes.clone();
            this.jump(Op::ForLoop, counter, top);
            Ok(())
        })?;
        self.land(end);
        Ok(())
    }

    fn generic_for(
        &mut self,
        whole: &Statement,
        variables: &[VariableId],
        values: &[Expression],
        body: &[Statement],
    ) -> Result {
        let iterator = self.free;
        self.adjusted_list(values, 3)?;
        let cursor = self.reserve(1)?;
        self.place = whole.bytes.clone();
        self.load(cursor, Value::integer(0));
        // The iterator is called where the variables are.
        let first = self.reserve(variables.len().max(usize::from(CALL_SLOTS) + 2))?;
        self.free = first + variables.len() as u8;
        let (top, bottom) = (self.new_target(), self.new_target());
        self.jump(Op::Jump, 0, bottom);
        self.land_for_loop(top);
        variables
            .iter()
            .zip(first..)
            .for_each(|(&variable, register)| self.bind(variable, register));
        self.rest_of_cycle(body, |this| {
            this.land(bottom);
            this.place = whole.bytes.clone();
            this.emit(Op::ForCall, iterator, 0, encode(Some(variables.len())));
            values.iter().take(1).for_each(|value| this.hint(value, false));
            this.jump(Op::ForNext, iterator, top);
            Ok(())
        })
    }

    fn return_values(&mut self, values: &[Expression]) -> Result {
        let first = self.free;
        match values {
            [] => self.emit(Op::ReturnNothing, 0, 1, 0),
            [call] if self.is_call(call) && self.is_multiple(call) => {
                self.call(call, Op::TailCall, None)?;
                self.emit(Op::Return, first, 0, 0);
            }
            [value] if !self.is_multiple(value) => {
                let register = self.in_register(value)?;
                self.emit(Op::ReturnOne, register, 2, 0);
            }
            _ => {
                let count = self.list(values)?;
                self.emit(Op::Return, first, encode(count), 0);
            }
        }
        Ok(())
    }
}
