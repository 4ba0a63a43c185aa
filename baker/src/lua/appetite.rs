//! How much of the heap a file's text shows that it needs.

use greybox_pack::Name;

use super::tree::{Chunk, Expression, Kind, Statement, StatementKind};

// Generous sizes, in bytes.
const SCRIPT: usize = 64;
const VARIABLE: usize = 8;
const TABLE: usize = 32;
const FIELD: usize = 24;
const CLOSURE: usize = 24;
const COROUTINE: usize = 512;

/// The library's functions that make data of any size, and the tables that lead to them.
const GROWERS: [&str; 10] =
    ["insert", "move", "pack", "rawset", "rep", "create", "wrap", "table", "string", "coroutine"];
/// Those that can make a string longer each time that their result is kept, or that give a list.
const JOINERS: [&str; 6] =
    ["format", "gsub", "concat", "FindAllWithTag", "GetChildren", "FindPath"];
/// The API's functions that keep something each time that they are called.
const KEEPERS: [&str; 4] = ["After", "Every", "On", "StartCoroutine"];

/// An estimate of the heap that a file needs, from its text alone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Appetite {
    /// What one run of each of its statements can keep.
    pub bytes: usize,
    /// It can build lists, chains or strings whose size its text does not show.
    pub is_open_ended: bool,
}

/// Where in the file something is.
#[derive(Clone, Copy, Default)]
struct Context {
    in_function: bool,
    in_loop: bool,
    /// In a value that is assigned or returned.
    is_assigned: bool,
}

struct Reader<'a> {
    appetite: Appetite,
    text: &'a dyn Fn(Name) -> String,
}

/// `text` spells a method's name.
pub(crate) fn appetite(chunk: &Chunk, text: &dyn Fn(Name) -> String) -> Appetite {
    let captured = chunk.variables.iter().filter(|it| it.is_captured).count();
    let bytes = SCRIPT + VARIABLE * (chunk.globals.len() + captured);
    let mut reader = Reader { appetite: Appetite { bytes, is_open_ended: false }, text };
    reader.block(&chunk.main.body, Context::default());
    reader.appetite
}

impl Reader<'_> {
    fn block(&mut self, statements: &[Statement], context: Context) {
        let looping = Context { in_loop: true, ..context };
        // A label may be the top of a loop.
        let has_label = statements.iter().any(|it| matches!(it.kind, StatementKind::Label(_)));
        let context = if has_label { looping } else { context };
        for statement in statements {
            match &statement.kind {
                StatementKind::Local(_, values) | StatementKind::Return(values) => {
                    self.all(values, Context { is_assigned: true, ..context })
                }
                StatementKind::LocalFunction(_, function) => {
                    self.make(CLOSURE, context);
                    self.function(&function.body);
                }
                StatementKind::Assign(targets, values) => {
                    for target in targets {
                        if let Kind::Index(_, key) = &target.kind {
                            self.appetite.bytes += FIELD;
                            self.appetite.is_open_ended |= !matches!(key.kind, Kind::Constant(_));
                        }
                    }
                    self.all(targets, context);
                    self.all(values, Context { is_assigned: true, ..context });
                }
                StatementKind::Call(call) => self.expression(call, context),
                StatementKind::Do(body) => self.block(body, context),
                StatementKind::If(branches, otherwise) => {
                    for (condition, body) in branches {
                        self.expression(condition, context);
                        self.block(body, context);
                    }
                    self.block(otherwise, context);
                }
                StatementKind::While(condition, body) | StatementKind::Repeat(body, condition) => {
                    self.expression(condition, looping);
                    self.block(body, looping);
                }
                StatementKind::NumericFor(_, values, body)
                | StatementKind::GenericFor(_, values, body) => {
                    self.all(values, context);
                    self.block(body, looping);
                }
                StatementKind::Break | StatementKind::Goto(_) | StatementKind::Label(_) => {}
            }
        }
    }

    fn function(&mut self, body: &[Statement]) {
        self.block(body, Context { in_function: true, ..Context::default() });
    }

    fn all(&mut self, expressions: &[Expression], context: Context) {
        expressions.iter().for_each(|it| self.expression(it, context));
    }

    fn expression(&mut self, expression: &Expression, context: Context) {
        match &expression.kind {
            Kind::Api(_, name) => self.library(name, context),
            Kind::Call(callee, arguments) => {
                self.expression(callee, context);
                // What the engine is handed cannot be linked to what it was handed before.
                let is_engine = matches!(callee.kind, Kind::Api(_, name) if name.starts_with(char::is_uppercase));
                let in_function = context.in_function && !is_engine;
                self.all(arguments, Context { in_function, ..context });
            }
            Kind::Method(object, name, arguments) => {
                self.library(&(self.text)(*name), context);
                self.expression(object, context);
                self.all(arguments, context);
            }
            Kind::Function(function) => {
                self.make(CLOSURE, context);
                self.function(&function.body);
            }
            Kind::Table(fields) => {
                self.make(TABLE + FIELD * fields.len(), context);
                for (key, value) in fields {
                    key.iter().chain([value]).for_each(|it| self.expression(it, context));
                }
            }
            Kind::Concat(parts) => {
                self.library("concat", context);
                self.all(parts, context);
            }
            Kind::Index(left, right)
            | Kind::Arithmetic(_, left, right)
            | Kind::Compare(_, left, right)
            | Kind::And(left, right)
            | Kind::Or(left, right) => {
                self.expression(left, context);
                self.expression(right, context);
            }
            Kind::Unary(_, inner) | Kind::First(inner) => self.expression(inner, context),
            Kind::Constant(_)
            | Kind::Varargs
            | Kind::Local(_)
            | Kind::Global(_)
            | Kind::Shared
            | Kind::ModuleArguments(_)
            | Kind::Absent(_)
            | Kind::Require(_) => {}
        }
    }

    /// A table or a closure. One that is made again and again can hold the one before.
    fn make(&mut self, bytes: usize, context: Context) {
        self.appetite.bytes += bytes;
        self.appetite.is_open_ended |= context.in_function || context.in_loop;
    }

    fn library(&mut self, name: &str, context: Context) {
        if KEEPERS.contains(&name) {
            self.appetite.bytes += COROUTINE;
            self.appetite.is_open_ended |= context.in_loop;
        }
        self.appetite.is_open_ended |=
            GROWERS.contains(&name) || context.is_assigned && JOINERS.contains(&name);
    }
}
