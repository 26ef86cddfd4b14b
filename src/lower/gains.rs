//! Code for `scoring`, `again` and `final`. It gives up on points that are no machine integer.

use super::compiler::Compiler;
use super::scope::Scope;
use super::stop::Written;
use crate::ir::{self, Player};
use crate::mir::Word;
use crate::shape::{Interval, Op, Term};

/// A [`theory::Gain`](crate::theory::Gain) as terms.
pub struct Gain {
    pub points: Term,
    pub again: Term,
}

impl Gain {
    pub const NONE: Gain = Gain { points: Term::Const(0), again: Term::Const(0) };

    /// See [`theory::Gain::to_word`](crate::theory::Gain::to_word).
    pub fn word(self) -> Term {
        self.points.apply(Op::MULTIPLY, Term::Const(2)).apply(Op::ADD, self.again)
    }
}

impl Compiler<'_> {
    pub fn gain(&mut self, scope: &Scope, written: Option<&ir::Gain>) -> Written<Gain> {
        let mut gain = Gain::NONE;
        if let Some(points) = written.and_then(|its| its.points.as_ref()) {
            gain.points = self.int(&mut scope.clone(), points).map(|points| self.fix(points))?;
        }
        if let Some(again) = written.and_then(|its| its.again.as_ref()) {
            gain.again = self.bool(&mut scope.clone(), again).map(|again| self.fix(again))?;
        }
        Ok(gain)
    }

    /// See [`theory::Gain::at_the_end`](crate::theory::Gain::at_the_end).
    pub fn last_gain(&mut self, rules: &ir::Game, scope: &mut Scope, mover: Player) -> Written<Gain> {
        let lead = self.variable(&Term::Const(0));
        for rule in &rules.finals {
            self.clauses(scope, &rule.steps, &mut |this, scope, _| {
                let (points, before) = (this.int(scope, &rule.points)?, this.current(lead, Interval::ALL));
                this.assign(lead, &before.apply(if rule.pays(mover) { Op::ADD } else { Op::SUBTRACT }, points));
                Ok(())
            })?;
        }
        Ok(Gain { points: self.current(lead, Interval::ALL), again: true.into() })
    }

    /// The words of an option on the stack.
    pub fn with_gain(&mut self, rules: &ir::Game, mut key: Vec<Word>, gain: Gain) -> Vec<Word> {
        key.extend(rules.has_gains().then(|| self.emit.term(&gain.word())));
        key
    }
}
