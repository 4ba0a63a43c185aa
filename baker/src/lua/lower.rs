//! Resolves the names and labels in a file's statements.

use std::cell::OnceCell;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};

use full_moon::ast::{self, LastStmt, Stmt};
use full_moon::tokenizer::TokenReference;

use super::environment::{Environment, unsupported};
use super::link::Linker;
use super::lint::Usage;
use super::parse::{bytes_of, is_break, parse, span};
use super::tree::{
    Bytes, Chunk, Expression, Function, Global, Kind, LabelId, Statement, StatementKind, Variable,
    VariableId,
};
use super::{File, Files, FindModule};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::spelling::Vocabulary;

/// A misspelt label is compared with this many on each side of it in the alphabet.
const NEIGHBOURS: usize = 16;

pub(crate) struct Context<'a> {
    pub file: &'a File,
    pub environment: &'a Environment<'a>,
    pub find_module: &'a FindModule<'a>,
    pub files: &'a mut Files,
    pub linker: &'a mut Linker,
    pub usage: &'a mut Usage,
    pub diagnostics: &'a mut Diagnostics,
}

/// A label that is visible from the statement being lowered.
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
    loops: usize,
    /// By name, innermost last.
    labels: BTreeMap<String, Vec<Label>>,
    /// For each open block, the locals that it has yet to declare and their positions, nearest last.
    locals_ahead: Vec<Vec<(usize, String)>>,
}

pub(crate) struct Lowerer<'a> {
    pub context: Context<'a>,
    pub variables: Vec<Variable>,
    pub globals: Vec<Global>,
    /// Indices into `globals`.
    pub global_slots: HashMap<String, usize>,
    /// The names of the globals and the API, made for the first name that nothing defines.
    pub known: OnceCell<Vocabulary>,
    /// By name, each local with its place in `scope`, which it may have left.
    pub declarations: HashMap<String, Vec<(usize, VariableId)>>,
    /// The visible locals, innermost last.
    pub scope: Vec<VariableId>,
    pub function: FunctionScope,
    /// On the first pass, which only finds the globals and variables that are assigned.
    pub is_surveying: bool,
    assigned: HashSet<VariableId>,
    block_depth: usize,
    label_count: usize,
    has_errors: bool,
}

pub(crate) fn text_of(token: &TokenReference) -> String {
    token.token().to_string()
}

/// `None` means that errors were reported.
pub(crate) fn lower(context: Context) -> Option<Chunk> {
    let ast = context.diagnostics.take(parse(&context.file.source))?;
    let bytes = 0..context.file.source.text.len();
    let mut lowerer = Lowerer {
        context,
        variables: Vec::new(),
        globals: Vec::new(),
        global_slots: HashMap::new(),
        known: OnceCell::new(),
        declarations: HashMap::new(),
        scope: Vec::new(),
        function: FunctionScope { is_variadic: true, ..FunctionScope::default() },
        is_surveying: true,
        assigned: HashSet::new(),
        block_depth: 0,
        label_count: 0,
        has_errors: false,
    };
    lowerer.block(ast.nodes());
    let variables = std::mem::take(&mut lowerer.variables).into_iter().enumerate();
    lowerer.assigned =
        variables.filter(|(_, v)| v.is_assigned).map(|(id, _)| VariableId(id)).collect();
    lowerer.declarations.clear();
    lowerer.is_surveying = false;
    let body = lowerer.block(ast.nodes());
    let main = Function { name: None, parameters: Vec::new(), is_variadic: true, body, bytes };
    (!lowerer.has_errors).then_some(Chunk {
        main,
        variables: lowerer.variables,
        globals: lowerer.globals,
    })
}

impl Lowerer<'_> {
    pub(crate) fn report(&mut self, bytes: &Bytes, diagnostic: Diagnostic) {
        if !self.is_surveying {
            self.has_errors |= diagnostic.severity == crate::diagnostic::Severity::Error;
            self.context.diagnostics.push(diagnostic.at(&span(&self.context.file.source, bytes)));
        }
    }

    /// Reports a name that Greybox leaves out of Lua, and says whether it was one.
    pub(crate) fn refuse(&mut self, name: &str, bytes: &Bytes) -> bool {
        let Some(cure) = unsupported(name) else { return false };
        self.report(bytes, Diagnostic::error(format!("`{name}` is not supported")).cure(cure));
        true
    }

    fn declare(&mut self, name: String, bytes: Bytes) -> VariableId {
        if name == "_ENV" {
            self.refuse(&name, &bytes);
        }
        let id = VariableId(self.variables.len());
        let is_assigned = self.assigned.contains(&id);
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
            statements
                .extend(self.statement(statement, &bytes).map(|kind| Statement { kind, bytes }));
        }
        statements.extend(block.last_stmt().map(|last| self.last_statement(last)));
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
            LastStmt::Return(values) => StatementKind::Return(self.expressions(values.returns())),
            _ => self.leave_loop(&bytes),
        };
        Statement { kind, bytes }
    }

    fn leave_loop(&mut self, bytes: &Bytes) -> StatementKind {
        if self.function.loops == 0 {
            self.report(bytes, Diagnostic::error("`break` is outside a loop").cure("use `return`"));
        }
        StatementKind::Break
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
                    arms.map(|(test, block)| (self.expression(test), self.block(block))).collect();
                StatementKind::If(
                    arms,
                    branch.else_block().map_or(Vec::new(), |block| self.block(block)),
                )
            }
            Stmt::While(cycle) => StatementKind::While(
                self.expression(cycle.condition()),
                self.loop_body(cycle.block(), true),
            ),
            Stmt::Repeat(cycle) => StatementKind::Repeat(
                self.loop_body(cycle.block(), false),
                self.expression(cycle.until()),
            ),
            Stmt::NumericFor(cycle) => {
                let range =
                    self.expressions([cycle.start(), cycle.end()].into_iter().chain(cycle.step()));
                let variable = self.declare_token(cycle.index_variable());
                StatementKind::NumericFor(variable, range, self.loop_body(cycle.block(), true))
            }
            Stmt::GenericFor(cycle) => {
                let values = self.expressions(cycle.expressions());
                let variables = cycle.names().iter().map(|name| self.declare_token(name)).collect();
                StatementKind::GenericFor(variables, values, self.loop_body(cycle.block(), true))
            }
            Stmt::Goto(jump) => StatementKind::Goto(self.label(jump.label_name(), true)?),
            Stmt::Label(label) => StatementKind::Label(self.label(label.name(), false)?),
            _ => {
                self.report(bytes, Diagnostic::error("this statement is not Lua 5.4"));
                return None;
            }
        };
        self.scope.truncate(outer);
        Some(kind)
    }

    fn label(&mut self, token: &TokenReference, is_jump: bool) -> Option<LabelId> {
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
                _ => return Some(label.id),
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
            let error = match text_of(attribute.name()).as_str() {
                "const" => {
                    self.variables[variable.0].is_const = true;
                    continue;
                }
                "close" => Diagnostic::error("`<close>` is not supported")
                    .cure("release things with a call of your own"),
                other => Diagnostic::error(format!("unknown attribute \"{other}\""))
                    .suggest(other, ["const"]),
            };
            self.report(&bytes_of(attribute.name()), error);
        }
        for (variable, value) in variables.iter().zip(&mut values) {
            let variable = &mut self.variables[variable.0];
            match &mut value.kind {
                Kind::Function(function) => function.name = Some(variable.name.clone()),
                // Whether it is assigned later is not known until the first pass is over.
                Kind::Constant(value) | Kind::Api(value, _) if !self.is_surveying => {
                    variable.initial = Some(*value);
                }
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
                let global = &mut self.globals[usize::from(*slot)];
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
