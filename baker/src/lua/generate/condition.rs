//! Expressions that decide a jump.

use greybox_bytecode::Op;

use super::{Generator, Result, Target};
use crate::lua::tree::{Comparison, Expression, Kind, Unary};

impl Generator<'_> {
    /// Jumps to `target` if the truth of `test` is `when`, and otherwise goes on.
    pub(super) fn branch(&mut self, test: &Expression, when: bool, target: Target) -> Result {
        let free = self.free;
        self.relay_if_due();
        match (&test.kind, self.constant(test)) {
            (_, Some(value)) if value.is_truthy() == when => self.jump(Op::Jump, 0, target),
            (_, Some(_)) => {}
            (Kind::Unary(Unary::Not, operand), _) => self.branch(operand, !when, target)?,
            (Kind::And(left, right) | Kind::Or(left, right), _) => {
                // The truth of the left side that settles the matter.
                let settles = matches!(test.kind, Kind::Or(..));
                let past = self.new_target();
                self.branch(left, settles, if settles == when { target } else { past })?;
                self.branch(right, when, target)?;
                self.land(past);
            }
            (Kind::Compare(comparison, left, right), _) => {
                self.compare(test, *comparison, [left, right], when, target)?;
            }
            _ => {
                let register = self.in_register(test)?;
                self.jump(if when { Op::JumpIf } else { Op::JumpUnless }, register, target);
            }
        }
        self.free = free;
        Ok(())
    }

    fn compare(
        &mut self,
        whole: &Expression,
        comparison: Comparison,
        [left, right]: [&Expression; 2],
        when: bool,
        target: Target,
    ) -> Result {
        use Comparison::*;
        let pick = |ops: [Op; 2]| ops[usize::from(when == (comparison == NotEqual))];
        let with_constant = |comparison| match comparison {
            Equal | NotEqual => [Op::IfEqualK, Op::UnlessEqualK],
            Less => [Op::IfLessK, Op::UnlessLessK],
            AtMost => [Op::IfAtMostK, Op::UnlessAtMostK],
            Greater => [Op::IfGreaterK, Op::UnlessGreaterK],
            AtLeast => [Op::IfAtLeastK, Op::UnlessAtLeastK],
        };
        let mirrored = match comparison {
            Less => Greater,
            AtMost => AtLeast,
            Greater => Less,
            AtLeast => AtMost,
            symmetric => symmetric,
        };
        let constant = match (self.constant(left), self.constant(right)) {
            (_, Some(constant)) => Some((left, comparison, constant)),
            (Some(constant), _) => Some((right, mirrored, constant)),
            _ => None,
        };
        if let Some((other, comparison, constant)) = constant {
            let register = self.in_register(other)?;
            self.place = whole.bytes.clone();
            self.jump(pick(with_constant(comparison)), register, target);
            self.operand(constant);
            return Ok(());
        }
        let (a, b) = (self.in_register(left)?, self.in_register(right)?);
        let (a, b) = if matches!(comparison, Greater | AtLeast) { (b, a) } else { (a, b) };
        let ops = match comparison {
            Equal | NotEqual => [Op::IfEqual, Op::UnlessEqual],
            Less | Greater => [Op::IfLess, Op::UnlessLess],
            AtMost | AtLeast => [Op::IfAtMost, Op::UnlessAtMost],
        };
        self.place = whole.bytes.clone();
        self.jump(pick(ops), a, target);
        self.word(u32::from(b) * 4);
        Ok(())
    }
}
