//! Resolves the names that are not locals.
//!
//! A file has a slot for each global that it assigns. It finds any other among the built-in ones,
//! or else in `_G`, to which files copy their globals if anything could see them there. A global
//! that files plainly mean to share is only in `_G`.

use full_moon::ast::{self, BinOp, Index, Prefix, Suffix, UnOp, Var};
use greybox_bytecode::Value;
use greybox_bytecode::library::{Base, Library};

use super::environment::{Environment, absence};
use super::lower::{ENVIRONMENT, Lowerer, text_of};
use super::tree::{Bytes, Expression, Global, Kind, Statement, StatementKind};
use super::{library, lint};
use crate::diagnostic::Diagnostic;
use crate::spelling::{self, Vocabulary};

/// Of the locals in scope, the innermost this many may be suggested for a misspelt name.
const SUGGESTED_LOCALS: usize = 250;

impl Lowerer<'_> {
    pub(crate) fn read_global(&mut self, name: &str, bytes: &Bytes) -> Kind {
        let slot = self.own_slot(name);
        if self.is_surveying && slot.is_none() {
            self.survey.read.insert(name.into());
            if !self.function.is_inner {
                self.survey.read_early.insert(name.into());
            }
        }
        if let Some(table) = self.own_environment(bytes).filter(|_| name != "require") {
            self.context.sharing.wanted.insert(name.into());
            return self.field_of(table, name, bytes);
        }
        let Some(slot) = slot else { return self.outer_global(name, bytes) };
        self.survey.globals[slot].is_read = true;
        if !self.is_surveying && !self.function.is_inner && self.survey.read_early.remove(name) {
            self.inherit(name, slot, bytes);
        }
        Kind::Global(slot as u16)
    }

    fn own_slot(&self, name: &str) -> Option<usize> {
        self.survey.global_slots.get(name).copied().filter(|_| !self.is_only_in_table(name))
    }

    /// Whether a global that the file assigns is plainly meant to be changed from elsewhere too, so
    /// that the file has no copy of it.
    fn is_only_in_table(&self, name: &str) -> bool {
        let (sharing, survey) = (&self.context.sharing, &self.survey);
        let Some(&slot) = survey.global_slots.get(name) else { return false };
        let is_meant = if self.context.is_script {
            // The engine finds a script's functions in its slots.
            sharing.set_in_table.contains(name) && !survey.globals[slot].is_function
                || sharing.is_updated_elsewhere(name) && !survey.is_initialised(name)
        } else {
            sharing.set_in_table.contains(name)
                || sharing.is_common_to_modules(name)
                || sharing.is_updated_elsewhere(name)
                || survey.is_open
        };
        is_meant && !self.is_surveying && !self.is_built_in(name)
    }

    /// `_ENV`, if the code has declared or changed it.
    fn own_environment(&mut self, bytes: &Bytes) -> Option<Expression> {
        let id = self.find_local("_ENV")?;
        if id == ENVIRONMENT && !self.variables[id.0].is_assigned {
            return None;
        }
        self.context.sharing.is_open = true;
        Some(Expression { kind: Kind::Local(id), bytes: bytes.clone() })
    }

    /// Starts a global with the value that it has outside the file, as `X = X or {}` expects.
    fn inherit(&mut self, name: &str, slot: usize, bytes: &Bytes) {
        let sharing = &self.context.sharing;
        // A script does not take over what another object's copy of it has left.
        if self.is_built_in(name) || sharing.is_set_outside_scripts(name) {
            let value = self.outer_global(name, bytes);
            self.preamble.push(initialisation(slot as u16, value, bytes));
        }
    }

    /// One of Lua's own globals keeps its value until the file assigns it.
    pub(crate) fn inherit_standard_globals(&mut self) {
        for slot in 0..self.survey.globals.len() {
            let Global { name, bytes, .. } = &self.survey.globals[slot];
            let value = self.context.environment.global(name).map(|it| it.1);
            if value.is_some_and(Environment::is_standard) {
                let (name, bytes) = (name.clone(), bytes.clone());
                self.survey.read_early.remove(&name);
                self.inherit(&name, slot, &bytes);
            }
        }
    }

    fn is_built_in(&self, name: &str) -> bool {
        self.context.environment.global(name).is_some()
            || library::defines(name)
            || matches!(name, "_G" | "_VERSION" | "require")
    }

    /// A global as the file sees it if it has no copy of its own.
    fn outer_global(&mut self, name: &str, bytes: &Bytes) -> Kind {
        let is_library = self.context.file.is_in_library();
        let is_replaced = !is_library && self.context.sharing.set_in_table.contains(name);
        if let Some(value) = library::private(name).filter(|_| is_library) {
            return self.built_in(value, "");
        }
        match (name, self.context.environment.global(name)) {
            ("_G", _) => return self.shared_table(),
            _ if is_replaced => {}
            (_, Some((name, value))) => {
                // The first pass does not know the globals that the file defines further down.
                if !self.is_surveying {
                    self.context.usage.api_globals.insert(name);
                }
                return self.built_in(value, name);
            }
            ("_VERSION", _) => return self.text(library::VERSION),
            ("require", _) => return self.require_function(),
            _ if library::defines(name) || self.context.sharing.is_set(name) => {}
            _ if absence(name).is_some() => return Kind::Absent(name.into()),
            _ if self.is_surveying => {}
            _ => self.report_unknown_global(name, bytes),
        }
        self.shared_field(name, bytes)
    }

    pub(crate) fn shared_table(&mut self) -> Kind {
        self.survey.open_uses += 1;
        Kind::Shared
    }

    /// `_G.name`, by which a file also asks whether there is such a global.
    pub(crate) fn shared_member(&mut self, name: &str, bytes: &Bytes) -> Kind {
        self.survey.open_uses -= 1;
        if self.is_surveying {
            self.context.sharing.wanted.insert(name.into());
            self.survey.probed.insert(name.into());
        }
        if self.is_built_in(name) || absence(name).is_some() {
            return self.outer_global(name, bytes);
        }
        self.shared_field(name, bytes)
    }

    pub(crate) fn shared_target(&mut self, name: &str, bytes: &Bytes) -> Kind {
        self.survey.open_uses -= 1;
        self.context.sharing.set_in_table.insert(name.into());
        match self.own_slot(name) {
            Some(slot) if !self.is_surveying => {
                self.survey.globals[slot].is_shared = true;
                Kind::Global(slot as u16)
            }
            _ => self.shared_field(name, bytes),
        }
    }

    fn shared_field(&mut self, name: &str, bytes: &Bytes) -> Kind {
        self.field_of(Expression { kind: Kind::Shared, bytes: bytes.clone() }, name, bytes)
    }

    pub(crate) fn field_of(&mut self, table: Expression, name: &str, bytes: &Bytes) -> Kind {
        if self.is_surveying {
            return Kind::Varargs;
        }
        self.uses_shared |= matches!(table.kind, Kind::Shared);
        let key = Kind::Constant(Value::name(self.context.linker.name(name.as_bytes())));
        Kind::Index(Box::new(table), Box::new(Expression { kind: key, bytes: bytes.clone() }))
    }

    pub(crate) fn built_in(&mut self, value: Value, name: &'static str) -> Kind {
        if !self.is_surveying {
            self.context.linker.note_reachable(value);
        }
        Kind::Api(value, name)
    }

    pub(crate) fn global_target(&mut self, name: String, bytes: &Bytes) -> Kind {
        if let Some(table) = self.own_environment(bytes) {
            return self.field_of(table, &name, bytes);
        }
        if self.is_only_in_table(&name) {
            return self.shared_field(&name, bytes);
        }
        if self.is_surveying {
            *self.survey.initialisations.entry(name.clone()).or_default() += 1;
        }
        let is_built_in = self.is_built_in(&name);
        if self.context.environment.global(&name).is_some() && !self.survey.wrapped.contains(&name)
        {
            let message = format!("\"{name}\" hides the built-in one in all of this file");
            let cure = "choose another name, or declare it with `local`";
            self.report(bytes, Diagnostic::warning(message).cure(cure));
        }
        let is_shared = !self.is_surveying && !is_built_in && self.context.sharing.is_seen(&name);
        let slot = self.survey.global_slots.get(&name).copied().unwrap_or_else(|| {
            self.survey.global_slots.insert(name.clone(), self.survey.globals.len());
            self.add_slot(&name, bytes).into()
        });
        self.survey.globals[slot].is_shared |= is_shared;
        Kind::Global(slot as u16)
    }

    /// Discounts the assignments to globals that make sense only once those have a value.
    pub(crate) fn note_updates(&mut self, assignment: &ast::Assignment) {
        for (target, value) in assignment.variables().iter().zip(assignment.expressions()) {
            let Var::Name(name) = target else { continue };
            let name = text_of(name);
            let is_cleared = self.function.is_inner
                && matches!(value, ast::Expression::Symbol(it) if text_of(it) == "nil");
            if self.is_surveying
                && (is_cleared || calculates_from(value, &name))
                && self.find_local(&name).is_none()
            {
                *self.survey.initialisations.entry(name).or_default() -= 1;
            }
        }
    }

    pub(crate) fn add_slot(&mut self, name: &str, bytes: &Bytes) -> u16 {
        let global = Global { name: name.into(), bytes: bytes.clone(), ..Global::default() };
        self.survey.globals.push(global);
        (self.survey.globals.len() - 1) as u16
    }

    /// An expression that raises an error.
    pub(crate) fn failure(&mut self, message: &str, bytes: &Bytes) -> Kind {
        let at = |kind| Expression { kind, bytes: bytes.clone() };
        let error = Kind::Api(Library::Base.function(Base::Error as u8), "error");
        Kind::Call(Box::new(at(error)), vec![at(self.text(message))])
    }

    /// A string that the compiler makes up.
    pub(crate) fn text(&mut self, text: &str) -> Kind {
        if self.is_surveying {
            return Kind::Varargs;
        }
        Kind::Constant(Value::name(self.context.linker.name(text.as_bytes())))
    }

    fn report_unknown_global(&mut self, name: &str, bytes: &Bytes) {
        let environment = self.context.environment;
        let locals = &self.scope[self.scope.len().saturating_sub(SUGGESTED_LOCALS)..];
        let locals = locals.iter().map(|id| self.variables[id.0].name.as_str());
        let known = self.known.get_or_init(|| {
            let globals = self.survey.globals.iter().map(|global| global.name.as_str());
            let built_in = environment.globals().map(|it| -> &str { it.0 }).chain(["require"]);
            Vocabulary::new(globals.chain(built_in))
        });
        let meant = spelling::nearest(name, locals.chain(known.near(name)));
        let problem = Diagnostic::error(format!("nothing defines \"{name}\""))
            .cure("declare it with `local` above, or assign it somewhere")
            .suggest(name, meant);
        let doubt = lint::Doubt {
            is_slip: lint::is_slip(name, meant),
            is_needed: self.needed == *bytes,
            is_probed: self.survey.probed.contains(name),
            may_be_set: self.context.sharing.is_open,
        };
        self.report_doubt(bytes, problem, doubt);
    }

    pub(crate) fn report_doubt(&mut self, bytes: &Bytes, problem: Diagnostic, doubt: lint::Doubt) {
        if let Some(severity) = doubt.severity(self.context.is_script) {
            self.report(bytes, Diagnostic { severity, ..problem });
        }
    }

    /// Notes the names whose existence a condition tests.
    pub(crate) fn note_probe(&mut self, test: &ast::Expression) {
        if !self.is_surveying {
            return;
        }
        match test {
            ast::Expression::Parentheses { expression, .. }
            | ast::Expression::UnaryOperator { unop: UnOp::Not(_), expression } => {
                self.note_probe(expression)
            }
            // Its left side is noted when it is lowered.
            ast::Expression::BinaryOperator {
                binop: BinOp::And(_) | BinOp::Or(_), rhs, ..
            } => self.note_probe(rhs),
            ast::Expression::Var(Var::Name(name)) => _ = self.survey.probed.insert(text_of(name)),
            ast::Expression::Var(Var::Expression(path)) => {
                if let (Prefix::Name(table), [Suffix::Index(Index::Dot { name, .. })]) =
                    (path.prefix(), path.suffixes().collect::<Vec<_>>().as_slice())
                {
                    self.survey.probed.insert(format!("{}.{}", text_of(table), text_of(name)));
                }
            }
            _ => {}
        }
    }
}

/// Whether it is a calculation that would fail if the variable were nil.
fn calculates_from(value: &ast::Expression, name: &str) -> bool {
    use BinOp::{And, Or, TildeEqual, TwoEqual};
    let is_from = |operand: &ast::Expression| match operand {
        ast::Expression::Var(Var::Name(it)) => text_of(it) == name,
        other => calculates_from(other, name),
    };
    match value {
        ast::Expression::BinaryOperator { lhs, binop, rhs } => {
            !matches!(binop, And(_) | Or(_) | TwoEqual(_) | TildeEqual(_))
                && (is_from(lhs) || is_from(rhs))
        }
        ast::Expression::Parentheses { expression, .. } => calculates_from(expression, name),
        _ => false,
    }
}

pub(crate) fn initialisation(slot: u16, value: Kind, bytes: &Bytes) -> Statement {
    let at = |kind| vec![Expression { kind, bytes: bytes.clone() }];
    Statement {
        kind: StatementKind::Assign(at(Kind::Global(slot)), at(value)),
        bytes: bytes.clone(),
    }
}
