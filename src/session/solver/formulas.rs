//! Guesses a formula for a game's P-positions from a small table. The prover judges each.

use super::Solver;
use super::theorems::Theorem;
use crate::base::Result;
use crate::prove::{self, Automaton, Formula, Game, Measure, Proof, attempted};
use crate::shape::{Callee, Op, Term};
use crate::theory::Outcome;
use crate::value::{Detail, Record, Ruleset, Value};

/// The binary logarithm of the number of cells in the table.
const BITS_TO_GUESS_FROM: u32 = 15;

fn record(formula: &Formula, proved: bool) -> Value {
    Record::value("guess", vec![("formula", Value::text(&formula.text)), ("proved", proved.into())], Detail::None)
}

impl Solver {
    /// The first formula that is proved, or else the first that is not shown to be wrong.
    pub(super) fn guess(&mut self, ruleset: &Ruleset) -> Result<Value> {
        let mut unproved = None;
        for formula in self.formulas(ruleset)? {
            let is_right = match attempted(prove::set_of(&formula.term, ruleset.arity(), &[], &self.budget))? {
                Some(lost) => self.judge_lost(ruleset, &lost)?,
                None => None,
            };
            match is_right {
                Some(true) => return Ok(record(&formula, true)),
                None if unproved.is_none() => unproved = Some(record(&formula, false)),
                _ => {}
            }
        }
        Ok(unproved.into())
    }

    pub(super) fn by_formula(&mut self, game: &Game, ruleset: &Ruleset) -> Proof<Option<Theorem>> {
        if game.has_draws() {
            return Ok(None);
        }
        for formula in self.formulas(ruleset)? {
            let values = game.candidate(&prove::set_of(&formula.term, ruleset.arity(), &[], &self.budget)?, None)?;
            if attempted(game.confirms(Measure::Outcome, &values))? == Some(true) {
                let source = format!("the formula {} for {}", formula.text, ruleset.brief());
                return Ok(Some(Theorem { values, source }));
            }
        }
        Ok(None)
    }

    /// The formulas that fit a table of the P-positions.
    fn formulas(&mut self, ruleset: &Ruleset) -> Result<Vec<Formula>> {
        let bound = (1 << (BITS_TO_GUESS_FROM / ruleset.arity() as u32).clamp(2, 9)) - 1;
        let (mut positions, mut lost) = (vec![], vec![]);
        for (cell, outcome) in self.sample(ruleset, Measure::Outcome, bound)? {
            if outcome == Outcome::P as u64 {
                lost.push(cell.clone());
            }
            positions.push(cell);
        }
        let names: Vec<&str> = ruleset.rules().coordinates.iter().map(|coordinate| &*coordinate.name).collect();
        prove::guess(&names, bound, &positions, &lost, &self.budget)
    }

    /// Whether a set is that of the P-positions. None if the prover cannot tell.
    pub(super) fn judge_lost(&mut self, ruleset: &Ruleset, lost: &Automaton) -> Result<Option<bool>> {
        let Some(theorem) = self.by_period(ruleset, Measure::Outcome)? else {
            return attempted(self.judge_lost_by_rules(ruleset, lost));
        };
        let outcome = Callee::Outcome(ruleset.clone());
        let is_lost = Term::call(outcome.clone(), vec![Term::Var(0)]).apply(Op::Equal, Term::Const(Outcome::P as i64));
        let truth = attempted(prove::set_of(&is_lost, 1, &[(outcome, theorem.values)], &self.budget))?;
        Ok(truth.map(|truth| truth == *lost))
    }

    fn judge_lost_by_rules(&mut self, ruleset: &Ruleset, lost: &Automaton) -> Proof<bool> {
        let (subject, budget) = (self.subject(ruleset)?, self.budget.clone());
        let game = subject.game(&budget)?;
        let drawn = self.learn_draws(&game, ruleset, BITS_TO_GUESS_FROM / ruleset.arity() as u32)?;
        game.confirms(Measure::Outcome, &game.candidate(lost, drawn.as_ref())?)
    }
}
