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

    /// A generic `for`, which closes its fourth value. `depth` is that of the block that it is in.
    pub(crate) fn closing_loop(
        &mut self,
        values: Vec<Expression>,
        depth: usize,
        bytes: &Bytes,
        make_loop: impl FnOnce(&mut Self, Vec<Expression>) -> StatementKind,
    ) -> StatementKind {
        let is_closing = self.context.sharing.has_closing && !self.context.file.is_in_library();
        if !is_closing || !may_be_four(&values) {
            return make_loop(self, values);
        }
        let state = [(); 4].map(|()| self.declare("(for state)".into(), bytes.clone()));
        let [iteration @ .., closed] = state;
        // A jump to any label of the block leaves the loop.
        let place = (depth, usize::MAX);
        let at = |kind| Statement { kind, bytes: bytes.clone() };
        let mut block =
            vec![at(StatementKind::Local(state.into(), values)), self.begin_closing(closed, place)];
        let values = iteration.map(|id| Expression { kind: Kind::Local(id), bytes: bytes.clone() });
        block.push(at(make_loop(self, values.into())));
        block.extend(self.close(|it| it.place == place, bytes));
        self.function.closing.pop();
        StatementKind::Do(block)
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

fn may_be_four(values: &[Expression]) -> bool {
    match values {
        [Expression { kind: Kind::Call(callee, _), .. }] => {
            !matches!(callee.kind, Kind::Api(_, "pairs" | "ipairs"))
        }
        [.., last] if matches!(last.kind, Kind::Call(..) | Kind::Method(..) | Kind::Varargs) => {
            true
        }
        _ => values.len() > 3,
    }
}
