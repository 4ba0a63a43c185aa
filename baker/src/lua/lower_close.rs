//! Turns `<close>` into calls of `library/close.lua`.

use super::lower::Lowerer;
use super::tree::{Bytes, Expression, Kind, Statement, StatementKind, VariableId};

/// A variable in scope that is to be closed.
pub(crate) struct Closing {
    /// The hidden local that holds its place in the library's list.
    mark: VariableId,
    /// How deep its block is in the function, and its statement's index there.
    pub place: (usize, usize),
    /// The loops that it is in.
    pub loops: usize,
}

impl Lowerer<'_> {
    fn call_closer(&mut self, name: &str, arguments: Vec<Expression>, bytes: &Bytes) -> Expression {
        let at = |kind| Box::new(Expression { kind, bytes: bytes.clone() });
        let function = Kind::Index(at(self.library_module("close")), at(self.text(name)));
        *at(Kind::Call(at(function), arguments))
    }

    /// What follows the declaration of a variable that is to be closed.
    pub(crate) fn begin_closing(
        &mut self,
        variable: VariableId,
        place: (usize, usize),
    ) -> Statement {
        self.context.sharing.note_closing();
        let (name, bytes) =
            (self.variables[variable.0].name.clone(), self.variables[variable.0].bytes.clone());
        let arguments = [Kind::Local(variable), self.text(&name)];
        let arguments = arguments.map(|kind| Expression { kind, bytes: bytes.clone() });
        let call = self.call_closer("enter", arguments.into(), &bytes);
        let mark = self.declare("(mark)".into(), bytes.clone());
        self.function.closing.push(Closing { mark, place, loops: self.function.loops });
        Statement { kind: StatementKind::Local(vec![mark], vec![call]), bytes }
    }

    /// Gives `values` after closing the first variable that `is_left`, and those declared after it.
    pub(crate) fn after_closing(
        &mut self,
        is_left: impl Fn(&Closing) -> bool,
        mut values: Vec<Expression>,
        bytes: &Bytes,
    ) -> Vec<Expression> {
        let Some(first) = self.function.closing.iter().find(|it| is_left(it)) else {
            return values;
        };
        values.insert(0, Expression { kind: Kind::Local(first.mark), bytes: bytes.clone() });
        vec![self.call_closer("leave", values, bytes)]
    }

    pub(crate) fn close(
        &mut self,
        is_left: impl Fn(&Closing) -> bool,
        bytes: &Bytes,
    ) -> Option<Statement> {
        let call = self.after_closing(is_left, Vec::new(), bytes).pop()?;
        Some(Statement { kind: StatementKind::Call(call), bytes: bytes.clone() })
    }

    /// A `break` or a `goto`, which first closes what it leaves.
    pub(crate) fn closing_jump(
        &mut self,
        is_left: impl Fn(&Closing) -> bool,
        jump: StatementKind,
        bytes: &Bytes,
    ) -> StatementKind {
        match self.close(is_left, bytes) {
            Some(close) => {
                StatementKind::Do(vec![close, Statement { kind: jump, bytes: bytes.clone() }])
            }
            None => jump,
        }
    }
}
