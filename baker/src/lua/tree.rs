//! A file's syntax with its names resolved.

use std::ops::Range;

use greybox_bytecode::number::Operator;
use greybox_bytecode::{ScriptId, Value};
use greybox_pack::Name;

pub(crate) type Bytes = Range<usize>;

pub(crate) struct Chunk {
    pub main: Function,
    pub variables: Vec<Variable>,
    pub globals: Vec<Global>,
    /// The global that holds `_G`, if the file needs that.
    pub shared_slot: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct VariableId(pub usize);

#[derive(Default)]
pub(crate) struct Variable {
    pub name: String,
    pub bytes: Bytes,
    pub is_read: bool,
    pub is_captured: bool,
    /// Whether anything but its declaration sets it.
    pub is_assigned: bool,
    pub is_const: bool,
    pub is_file_level_function: bool,
    /// The constant that it is declared with.
    pub initial: Option<Value>,
    pub alias: Option<Alias>,
    /// Whether it is declared as `local require = require`.
    pub is_require: bool,
}

/// What a local stands for if it is never assigned, as after `local os = os`.
#[derive(Clone)]
pub(crate) enum Alias {
    Shared,
    Absent(String),
}

impl Variable {
    /// Closures copy what they capture, so a variable that changes must be shared through a cell.
    pub(crate) fn needs_cell(&self) -> bool {
        self.is_captured && self.is_assigned
    }

    pub(crate) fn constant(&self) -> Option<Value> {
        self.initial.filter(|_| !self.is_assigned)
    }
}

#[derive(Default)]
pub(crate) struct Global {
    pub name: String,
    /// Where it is first assigned.
    pub bytes: Bytes,
    pub is_read: bool,
    pub is_function: bool,
    /// Whether what is assigned to it goes to `_G` too.
    pub is_shared: bool,
}

pub(crate) struct Function {
    pub name: Option<String>,
    pub parameters: Vec<VariableId>,
    pub is_variadic: bool,
    pub body: Vec<Statement>,
    pub bytes: Bytes,
}

pub(crate) struct Statement {
    pub kind: StatementKind,
    pub bytes: Bytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LabelId(pub usize);

pub(crate) enum StatementKind {
    Local(Vec<VariableId>, Vec<Expression>),
    LocalFunction(VariableId, Function),
    Assign(Vec<Expression>, Vec<Expression>),
    Call(Expression),
    Do(Vec<Statement>),
    If(Vec<(Expression, Vec<Statement>)>, Vec<Statement>),
    While(Expression, Vec<Statement>),
    Repeat(Vec<Statement>, Expression),
    /// The start, limit and step.
    NumericFor(VariableId, Vec<Expression>, Vec<Statement>),
    GenericFor(Vec<VariableId>, Vec<Expression>, Vec<Statement>),
    Return(Vec<Expression>),
    Break,
    Goto(LabelId),
    Label(LabelId),
}

pub(crate) struct Expression {
    pub kind: Kind,
    /// For an operator, a call or an index, the part that errors should point at.
    pub bytes: Bytes,
}

pub(crate) enum Kind {
    Constant(Value),
    /// A constant that has a name in the API.
    Api(Value, &'static str),
    Varargs,
    /// The `...` of a module, with its first value.
    ModuleArguments(Value),
    Local(VariableId),
    Global(u16),
    /// The table `_G`.
    Shared,
    /// Something that the console lacks, such as `os.time`. It is nil.
    Absent(String),
    Index(Box<Expression>, Box<Expression>),
    Call(Box<Expression>, Vec<Expression>),
    Method(Box<Expression>, Name, Vec<Expression>),
    Require(ScriptId),
    Function(Function),
    /// Fields with their keys, and list items without.
    Table(Vec<(Option<Expression>, Expression)>),
    Arithmetic(Operator, Box<Expression>, Box<Expression>),
    Compare(Comparison, Box<Expression>, Box<Expression>),
    And(Box<Expression>, Box<Expression>),
    Or(Box<Expression>, Box<Expression>),
    Concat(Vec<Expression>),
    Unary(Unary, Box<Expression>),
    /// Parentheses, which keep only the first value.
    First(Box<Expression>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unary {
    Negate,
    BitNot,
    Not,
    Length,
}
