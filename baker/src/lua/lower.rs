//! Resolves the names and labels in a file's statements.

use std::cell::OnceCell;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};

use full_moon::ast::{self, Ast, LastStmt, Stmt};
use full_moon::tokenizer::TokenReference;
use greybox_bytecode::tag;

use super::environment::Environment;
use super::link::Linker;
use super::lint::Usage;
use super::lower_close::Closing;
use super::parse::{bytes_of, is_break, span};
use super::sharing::Sharing;
use super::survey::Survey;
use super::tree::{
    Alias, Bytes, Expression, Function, Kind, LabelId, Statement, StatementKind, Variable,
    VariableId,
};
use super::{File, Files, FindModule, ListModules};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::spelling::Vocabulary;

/// A misspelt label is compared with this many on each side of it in the alphabet.
const NEIGHBOURS: usize = 16;
/// The `_ENV` that every file starts with. Unless it is assigned, it stands for `_G`.
pub(crate) const ENVIRONMENT: VariableId = VariableId(0);

pub(crate) struct Context<'a> {
    pub file: &'a File,
    /// Whether objects run it, which makes it no mere module.
    pub is_script: bool,
    pub environment: &'a Environment<'a>,
    pub find_module: &'a FindModule<'a>,
    pub list_modules: &'a ListModules<'a>,
    pub files: &'a mut Files,
    pub linker: &'a mut Linker,
    pub sharing: &'a mut Sharing,
    pub usage: &'a mut Usage,
    pub diagnostics: &'a mut Diagnostics,
}

/// A label that is visible from the statement being lowered.
#[derive(Clone, Copy)]
struct Label {
    id: LabelId,
    /// An index into `FunctionScope::locals_ahead`.
    block: usize,
    /// Its statement's index in that block. `None` if it is outside the scope of the block's locals.
    position: Option<usize>,
}

#[derive(Default)]
pub(crate) struct FunctionScope {
    /// Where its own variables start in `Lowerer::scope`.
    pub first_variable: usize,
    pub is_variadic: bool,
    /// False for the file's own statements.
    pub is_inner: bool,
    pub loops: usize,
    /// Outermost first.
    pub closing: Vec<Closing>,
    /// By name, innermost last.
    labels: BTreeMap<String, Vec<Label>>,
    /// For each open block, the locals that it has yet to declare and their positions, nearest last.
    locals_ahead: Vec<Vec<(usize, String)>>,
}

pub(crate) struct Lowerer<'a> {
    pub context: Context<'a>,
    pub survey: Survey,
    pub variables: Vec<Variable>,
    /// The names of the globals and the API, made for the first name that nothing defines.
    pub known: OnceCell<Vocabulary>,
    /// By name, each local with its place in `scope`, which it may have left.
    pub declarations: HashMap<String, Vec<(usize, VariableId)>>,
    /// The visible locals, innermost last.
    pub scope: Vec<VariableId>,
    pub function: FunctionScope,
    /// On the first pass, whose tree is thrown away.
    pub is_surveying: bool,
    /// What must run before the file-level statement that is being lowered.
    pub preamble: Vec<Statement>,
    /// The latest name that is about to be called, indexed or calculated with.
    pub needed: Bytes,
    pub uses_shared: bool,
    /// The global that holds the file's `require` function.
    pub require_slot: Option<u16>,
    pub block_depth: usize,
    /// By the statement that has just been lowered.
    declared_to_close: Option<VariableId>,
    label_count: usize,
    pub has_errors: bool,
}

pub(crate) fn text_of(token: &TokenReference) -> String {
    token.token().to_string()
}

impl<'a> Lowerer<'a> {
    pub(super) fn new(context: Context<'a>, survey: Survey, is_surveying: bool) -> Self {
        Self {
            context,
            survey,
            variables: Vec::new(),
            known: OnceCell::new(),
            declarations: HashMap::new(),
            scope: Vec::new(),
            function: FunctionScope { is_variadic: true, ..FunctionScope::default() },
            is_surveying,
            preamble: Vec::new(),
            needed: 0..0,
            uses_shared: false,
            require_slot: None,
            block_depth: 0,
            declared_to_close: None,
            label_count: 0,
            has_errors: false,
        }
    }

    pub(super) fn main_block(&mut self, ast: &Ast) -> Vec<Statement> {
        self.declare("_ENV".into(), 0..0);
        self.variables[ENVIRONMENT.0].alias = Some(Alias::Shared);
        if self.variables[ENVIRONMENT.0].is_assigned {
            self.uses_shared = true;
            let table = vec![Expression { kind: Kind::Shared, bytes: 0..0 }];
            let kind = StatementKind::Local(vec![ENVIRONMENT], table);
            self.preamble.push(Statement { kind, bytes: 0..0 });
        }
        self.inherit_standard_globals();
        self.block(ast.nodes())
    }

    pub(crate) fn report(&mut self, bytes: &Bytes, diagnostic: Diagnostic) {
        if !self.is_surveying {
            self.has_errors |= diagnostic.severity == crate::diagnostic::Severity::Error;
            self.context.diagnostics.push(diagnostic.at(&span(&self.context.file.source, bytes)));
        }
    }

    pub(crate) fn declare(&mut self, name: String, bytes: Bytes) -> VariableId {
        let id = VariableId(self.variables.len());
        let is_assigned = self.survey.assigned.contains(&bytes);
        self.declarations.entry(name.clone()).or_default().push((self.scope.len(), id));
        self.variables.push(Variable { name, bytes, is_assigned, ..Variable::default() });
        self.scope.push(id);
        id
    }

    fn declare_token(&mut self, token: &TokenReference) -> VariableId {
        self.declare(text_of(token), bytes_of(token))
    }

    fn block(&mut self, block: &ast::Block) -> Vec<Statement> {
        let outer = self.scope.len();
        let statements = self.statements(block, true);
        self.scope.truncate(outer);
        statements
    }

    fn loop_body(&mut self, block: &ast::Block, ends_scope: bool) -> Vec<Statement> {
        self.function.loops += 1;
        let statements = self.statements(block, ends_scope);
        self.function.loops -= 1;
        statements
    }

    /// Leaves the block's locals in scope. Those of a `repeat` block outlive its end.
    fn statements(&mut self, block: &ast::Block, ends_scope: bool) -> Vec<Statement> {
        let source: Vec<_> = block.stmts().collect();
        let depth = self.function.locals_ahead.len();
        let locals = source.iter().enumerate().rev();
        let locals = locals.filter_map(|(index, it)| Some((index, first_declared(it)?)));
        self.function.locals_ahead.push(locals.collect());
        // Labels that only labels follow are outside the scope of the block's locals.
        let scope_end = match ends_scope && block.last_stmt().is_none() {
            true => source.iter().rposition(|it| !matches!(it, Stmt::Label(_))).unwrap_or(0),
            false => source.len(),
        };
        let labels = self.declare_labels(&source, depth, scope_end);
        let mut statements = Vec::new();
        self.block_depth += 1;
        for (index, statement) in source.iter().enumerate() {
            self.function.locals_ahead[depth].pop_if(|local| local.0 < index);
            let bytes = bytes_of(*statement);
            let statement = self.statement(statement, &bytes).map(|kind| Statement { kind, bytes });
            self.add_statement(&mut statements, statement);
            if let Some(variable) = self.declared_to_close.take() {
                statements.push(self.begin_closing(variable, (depth, index)));
            }
            if index == scope_end {
                statements.extend(self.close(|it| it.place.0 == depth, &bytes_of(source[index])));
            }
        }
        let last = block.last_stmt().map(|last| self.last_statement(last));
        self.add_statement(&mut statements, last);
        if ends_scope {
            self.function.closing.retain(|it| it.place.0 != depth);
        }
        self.block_depth -= 1;
        self.function.locals_ahead.pop();
        for name in labels {
            if let Entry::Occupied(mut alike) = self.function.labels.entry(name) {
                alike.get_mut().pop();
                if alike.get().is_empty() {
                    alike.remove();
                }
            }
        }
        statements
    }

    fn add_statement(&mut self, block: &mut Vec<Statement>, statement: Option<Statement>) {
        if self.block_depth == 1 {
            block.append(&mut self.preamble);
        }
        block.extend(statement);
    }

    fn condition(&mut self, test: &ast::Expression) -> Expression {
        self.note_probe(test);
        self.expression(test)
    }

    /// Makes a block's labels visible, and returns their names.
    fn declare_labels(&mut self, source: &[&Stmt], block: usize, scope_end: usize) -> Vec<String> {
        let mut names = Vec::new();
        for (position, statement) in source.iter().enumerate() {
            let Stmt::Label(label) = statement else { continue };
            let name = text_of(label.name());
            self.label_count += 1;
            let alike = self.function.labels.entry(name.clone()).or_default();
            let is_repeated = alike.last().is_some_and(|other| other.block == block);
            let position = (position <= scope_end).then_some(position);
            alike.push(Label { id: LabelId(self.label_count), block, position });
            if is_repeated {
                let error = Diagnostic::error(format!("the label \"{name}\" is already defined"));
                self.report(&bytes_of(label.name()), error.cure("give it another name"));
            }
            names.push(name);
        }
        names
    }

    fn last_statement(&mut self, last: &LastStmt) -> Statement {
        let bytes = bytes_of(last);
        let kind = match last {
            LastStmt::Return(values) => {
                let values = self.expressions(values.returns());
                StatementKind::Return(self.after_closing(|_| true, values, &bytes))
            }
            _ => self.leave_loop(&bytes),
        };
        Statement { kind, bytes }
    }

    fn leave_loop(&mut self, bytes: &Bytes) -> StatementKind {
        if self.function.loops == 0 {
            self.report(bytes, Diagnostic::error("`break` is outside a loop").cure("use `return`"));
        }
        let loops = self.function.loops;
        self.closing_jump(|it| it.loops == loops, StatementKind::Break, bytes)
    }

    fn statement(&mut self, statement: &Stmt, bytes: &Bytes) -> Option<StatementKind> {
        let outer = self.scope.len();
        let kind = match statement {
            Stmt::LocalAssignment(local) => return Some(self.local(local)),
            Stmt::LocalFunction(local) => {
                let variable = self.declare_token(local.name());
                self.variables[variable.0].is_file_level_function = self.block_depth == 1;
                let function = self.function(Some(text_of(local.name())), local.body(), false);
                return Some(StatementKind::LocalFunction(variable, function));
            }
            Stmt::Assignment(assignment) => {
                self.note_updates(assignment);
                let values = self.expressions(assignment.expressions());
                let targets =
                    assignment.variables().iter().map(|target| self.target(target)).collect();
                self.assignment(targets, values)
            }
            Stmt::FunctionDeclaration(declaration) => self.declaration(declaration, bytes),
            Stmt::FunctionCall(call) if is_break(&self.context.file.source, call) => {
                self.leave_loop(bytes)
            }
            Stmt::FunctionCall(call) => {
                StatementKind::Call(self.chain(call.prefix(), call.suffixes()))
            }
            Stmt::Do(block) => StatementKind::Do(self.block(block.block())),
            Stmt::If(branch) => {
                let others =
                    branch.else_if().into_iter().flatten().map(|o| (o.condition(), o.block()));
                let arms = [(branch.condition(), branch.block())].into_iter().chain(others);
                let arms =
                    arms.map(|(test, block)| (self.condition(test), self.block(block))).collect();
                StatementKind::If(
                    arms,
                    branch.else_block().map_or(Vec::new(), |block| self.block(block)),
                )
            }
            Stmt::While(cycle) => StatementKind::While(
                self.expression(cycle.condition()),
                self.loop_body(cycle.block(), true),
            ),
            Stmt::Repeat(cycle) => {
                let (depth, body) =
                    (self.function.locals_ahead.len(), self.loop_body(cycle.block(), false));
                let test = vec![self.expression(cycle.until())];
                let mut test = self.after_closing(|it| it.place.0 == depth, test, bytes);
                self.function.closing.retain(|it| it.place.0 != depth);
                StatementKind::Repeat(body, test.remove(0))
            }
            Stmt::NumericFor(cycle) => {
                let range =
                    self.expressions([cycle.start(), cycle.end()].into_iter().chain(cycle.step()));
                let variable = self.declare_token(cycle.index_variable());
                StatementKind::NumericFor(variable, range, self.loop_body(cycle.block(), true))
            }
            Stmt::GenericFor(cycle) => {
                let values = self.expressions(cycle.expressions());
                let depth = self.function.locals_ahead.len() - 1;
                self.closing_loop(values, depth, bytes, |lowerer, values| {
                    let names = cycle.names().iter();
                    let variables = names.map(|name| lowerer.declare_token(name)).collect();
                    let body = lowerer.loop_body(cycle.block(), true);
                    StatementKind::GenericFor(variables, values, body)
                })
            }
            Stmt::Goto(jump) => {
                let Label { id, block, position } = self.label(jump.label_name(), true)?;
                let place = (block, position.unwrap_or(0));
                self.closing_jump(|it| it.place >= place, StatementKind::Goto(id), bytes)
            }
            Stmt::Label(label) => StatementKind::Label(self.label(label.name(), false)?.id),
            _ => {
                self.report(bytes, Diagnostic::error("this statement is not Lua 5.4"));
                return None;
            }
        };
        self.scope.truncate(outer);
        Some(kind)
    }

    fn label(&mut self, token: &TokenReference, is_jump: bool) -> Option<Label> {
        let name = text_of(token);
        let FunctionScope { labels, locals_ahead, .. } = &self.function;
        let error = match labels.get(&name).and_then(|alike| alike.last()) {
            Some(label) => match locals_ahead[label.block].last() {
                Some((at, local)) if is_jump && label.position.is_some_and(|it| *at < it) => {
                    Diagnostic::error(format!(
                        "`goto {name}` jumps into the scope of the local \"{local}\""
                    ))
                    .cure("declare the local before the jump, or put it in a `do` block")
                }
                _ => return Some(*label),
            },
            None => {
                let before = labels.range::<String, _>(..&name).rev().take(NEIGHBOURS);
                let after = labels.range::<String, _>(&name..).take(NEIGHBOURS);
                Diagnostic::error(format!("no visible label is named \"{name}\""))
                    .suggest(&name, before.chain(after).map(|it| it.0.as_str()))
            }
        };
        self.report(&bytes_of(token), error);
        None
    }

    fn local(&mut self, local: &ast::LocalAssignment) -> StatementKind {
        let mut values = self.expressions(local.expressions());
        let variables: Vec<_> = local.names().iter().map(|name| self.declare_token(name)).collect();
        for (variable, attribute) in variables.iter().zip(local.attributes()) {
            let Some(attribute) = attribute else { continue };
            self.variables[variable.0].is_const = true;
            let error = match text_of(attribute.name()).as_str() {
                "const" => continue,
                "close" if self.declared_to_close.replace(*variable).is_none() => continue,
                "close" => Diagnostic::error("only one variable of a list can be `<close>`")
                    .cure("give it a `local` of its own"),
                other => Diagnostic::error(format!("unknown attribute \"{other}\""))
                    .suggest(other, ["const", "close"]),
            };
            self.report(&bytes_of(attribute.name()), error);
        }
        for ((variable, value), source) in
            variables.iter().zip(&mut values).zip(local.expressions())
        {
            let variable = &mut self.variables[variable.0];
            if matches!(source, ast::Expression::Var(ast::Var::Name(it)) if text_of(it) == "require")
                && variable.name == "require"
            {
                variable.is_require = true;
                self.survey.name_parts.forget_use();
            }
            match &mut value.kind {
                Kind::Function(function) => function.name = Some(variable.name.clone()),
                // Whether it is assigned later is not known until the first pass is over.
                Kind::Constant(value) | Kind::Api(value, _)
                    if !self.is_surveying || value.tag() == tag::API_TABLE =>
                {
                    variable.initial = Some(*value);
                }
                Kind::Shared => {
                    variable.alias = Some(Alias::Shared);
                    self.survey.open_uses -= 1;
                    self.uses_shared = true;
                }
                Kind::Absent(path) => variable.alias = Some(Alias::Absent(path.clone())),
                _ => {}
            }
        }
        StatementKind::Local(variables, values)
    }

    fn assignment(
        &mut self,
        targets: Vec<Expression>,
        mut values: Vec<Expression>,
    ) -> StatementKind {
        for (target, value) in targets.iter().zip(&mut values) {
            if let (Kind::Global(slot), Kind::Function(function)) = (&target.kind, &mut value.kind)
            {
                let global = &mut self.survey.globals[usize::from(*slot)];
                global.is_function = true;
                function.name = Some(global.name.clone());
            }
        }
        StatementKind::Assign(targets, values)
    }

    fn declaration(
        &mut self,
        declaration: &ast::FunctionDeclaration,
        bytes: &Bytes,
    ) -> StatementKind {
        let name = declaration.name();
        let path: Vec<_> = name.names().iter().chain(name.method_name()).collect();
        let target = match path.as_slice() {
            [first, middle @ .., last] => {
                let mut object = self.read_name(first);
                for part in middle {
                    let key = self.field_name(part);
                    object = self.index(object, key);
                }
                let key = self.field_name(last);
                self.field_target(object, key)
            }
            _ => self.name_target(path[0]),
        };
        let shown = name.to_string().split_whitespace().collect();
        let function = self.function(Some(shown), declaration.body(), name.method_name().is_some());
        let value = Expression { kind: Kind::Function(function), bytes: bytes.clone() };
        self.assignment(vec![target], vec![value])
    }

    pub(crate) fn function(
        &mut self,
        name: Option<String>,
        body: &ast::FunctionBody,
        is_method: bool,
    ) -> Function {
        let (first_variable, bytes) = (self.scope.len(), bytes_of(body));
        let scope = FunctionScope { first_variable, is_inner: true, ..FunctionScope::default() };
        let outer = std::mem::replace(&mut self.function, scope);
        let mut parameters =
            Vec::from_iter(is_method.then(|| self.declare("self".into(), bytes.clone())));
        for parameter in body.parameters() {
            match parameter {
                ast::Parameter::Name(name) => parameters.push(self.declare_token(name)),
                _ => self.function.is_variadic = true,
            }
        }
        let body = self.block(body.block());
        self.scope.truncate(first_variable);
        let is_variadic = std::mem::replace(&mut self.function, outer).is_variadic;
        Function { name, parameters, is_variadic, body, bytes }
    }
}

fn first_declared(statement: &Stmt) -> Option<String> {
    match statement {
        Stmt::LocalAssignment(local) => local.names().iter().next().map(text_of),
        Stmt::LocalFunction(local) => Some(text_of(local.name())),
        _ => None,
    }
}
