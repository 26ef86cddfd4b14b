//! Finds and keeps theorems on a game's values, and answers from them for positions that no table could hold.

use std::rc::Rc;
use std::sync::Arc;

use num_bigint::BigUint;

use super::Solver;
use crate::base::{Budget, Error, Flow, Result};
use crate::ir::Ending;
use crate::prove::{self, Automaton, Measure, Proof, Relation, attempted, out_of_reach};
use crate::shape::{Op, Rules, Term, Var};
use crate::solve::period::Period;
use crate::theory::Outcome;
use crate::value::{Game, Position, Ruleset, Value};

const UNROLL: usize = 64;
/// A position whose coordinates have more binary digits in all is beyond any table.
const MOST_BITS_IN_A_TABLE: u64 = 36;

/// What is proved of a game's values, and how it was found.
pub struct Theorem {
    /// For the pairs (position, value).
    pub values: Automaton,
    pub source: String,
}

/// Gets the true values of the first positions, which a failed candidate has shown. It may stop the search.
pub type OnPartial<'p> = &'p mut dyn FnMut(Automaton) -> Proof<Flow>;

/// The rules in the form that the prover reads.
pub struct Subject {
    rules: Rules,
    endings: Vec<Ending>,
    is_misere: bool,
}

impl Subject {
    pub fn game<'a>(&'a self, budget: &'a Budget) -> Proof<prove::Game<'a>> {
        prove::Game::new(&self.rules, &self.endings, self.is_misere, budget)
    }
}

/// The Grundy value of the heap `Var(0)`, from its period and the first values.
fn periodic_value(Period { period, preperiod, saltus }: Period, values: &[u32]) -> Term {
    let item = |index: Term, values: &[u32]| Term::Item(Arc::new(index), values.iter().map(|&n| n.into()).collect());
    let past = Term::Var(0).plus(-(preperiod as i64));
    let length = Term::Const(period as i64);
    let mut late = item(past.clone().apply(Op::REMAINDER, length.clone()), &values[preperiod..][..period]);
    if saltus != 0 {
        late = late.apply(Op::ADD, past.apply(Op::DIVIDE, length).apply(Op::MULTIPLY, Term::Const(saltus)));
    }
    let early = item(Term::Var(0), &values[..preperiod.max(1)]);
    Term::Const(preperiod as i64).at_most(Term::Var(0)).choose(late, early)
}

fn naturals(coords: &[Value]) -> Result<Vec<BigUint>> {
    coords.iter().map(Value::as_natural).collect()
}

impl Solver {
    pub(super) fn subject(&mut self, ruleset: &Ruleset) -> Proof<Subject> {
        match Rules::of(self, ruleset, UNROLL)? {
            Some(rules) if !ruleset.rules().is_puzzle => {
                let endings = ruleset.rules().endings.iter().map(|(ending, _)| *ending).collect();
                Ok(Subject { rules, endings, is_misere: ruleset.is_misere() })
            }
            _ => out_of_reach("a game that is partizan, or has a coordinate that is no number"),
        }
    }

    /// A proved period needs no judge.
    pub(super) fn by_period(&mut self, ruleset: &Ruleset, measure: Measure) -> Result<Option<Theorem>> {
        let found = self.proved_period(ruleset).map_err(Into::into);
        let Some(Some((period, values))) = attempted(found)? else { return Ok(None) };
        let source = format!("the proved period {} of {}", period.period, ruleset.brief());
        let value = match measure {
            Measure::Grundy => periodic_value(period, &values),
            Measure::Outcome => periodic_value(period, &values).apply(Op::Min, Term::Const(1)),
        };
        let values = attempted(prove::set_of(&value.apply(Op::Equal, Term::Var(1)), 2, &[], &self.budget))?;
        Ok(values.map(|values| Theorem { values, source }))
    }

    /// A theorem from the rules alone: a guessed formula, or else a learned automaton.
    pub(super) fn discover(
        &mut self,
        game: &prove::Game,
        ruleset: &Ruleset,
        measure: Measure,
        on_partial: OnPartial,
    ) -> Proof<Option<Theorem>> {
        if measure == Measure::Outcome
            && let Some(theorem) = self.by_formula(game, ruleset)?
        {
            return Ok(Some(theorem));
        }
        self.by_learning(game, ruleset, measure, on_partial)
    }

    /// The outer option tells whether a theorem has been looked for.
    fn slot(&mut self, ruleset: &Ruleset, measure: Measure) -> &mut Option<Option<Rc<Theorem>>> {
        let index = self.index_of(ruleset);
        &mut self.engines[index].theorems[measure as usize]
    }

    pub(super) fn remembered(&mut self, ruleset: &Ruleset, measure: Measure) -> Option<Option<Rc<Theorem>>> {
        self.slot(ruleset, measure).clone()
    }

    pub(super) fn remember(&mut self, ruleset: &Ruleset, measure: Measure, theorem: Theorem) -> Rc<Theorem> {
        let theorem = Rc::new(theorem);
        *self.slot(ruleset, measure) = Some(Some(theorem.clone()));
        theorem
    }

    /// The theorem for a ruleset, which is looked for once.
    fn theorem(&mut self, ruleset: &Ruleset, measure: Measure) -> Result<Option<Rc<Theorem>>> {
        if let Some(known) = self.remembered(ruleset, measure) {
            return Ok(known);
        }
        let budget = self.budget.clone();
        let found = self
            .subject(ruleset)
            .and_then(|subject| self.discover(&subject.game(&budget)?, ruleset, measure, &mut |_| Ok(Flow::Continue)));
        let found = attempted(found)?.flatten().map(Rc::new);
        *self.slot(ruleset, measure) = Some(found.clone());
        Ok(found)
    }

    pub(super) fn is_beyond_tables(&self, position: &Position) -> bool {
        if self.plain || !position.coords.iter().all(Value::is_integer) {
            return false;
        }
        naturals(&position.coords).is_ok_and(|cell| cell.iter().map(BigUint::bits).sum::<u64>() > MOST_BITS_IN_A_TABLE)
    }

    /// The value that a proved automaton gives a position.
    pub(super) fn by_automaton(
        &mut self,
        ruleset: &Ruleset,
        measure: Measure,
        coords: &[Value],
    ) -> Result<Option<BigUint>> {
        let Some(theorem) = self.theorem(ruleset, measure)? else { return Ok(None) };
        let (cell, budget) = (naturals(coords)?, &self.budget);
        if measure == Measure::Outcome {
            let is_its = |value: &BigUint| theorem.values.has(&[&cell[..], std::slice::from_ref(value)].concat());
            return Ok([Outcome::P, Outcome::N, Outcome::D].map(|o| BigUint::from(o as u8)).into_iter().find(is_its));
        }
        let value = cell.len();
        let vars: Vec<Var> = (0..=value).collect();
        let here = Relation::point(&vars[..value], &cell, budget)?;
        let pairs = Relation::of(&theorem.values, &vars, budget)?.and(&here, budget)?;
        Ok(pairs.least(&[value], budget)?.and_then(|mut only| only.pop()))
    }

    /// The winning moves of a position whose outcome came from an automaton. None if they are too many.
    pub(super) fn winning_by_automaton(
        &mut self,
        ruleset: &Ruleset,
        coords: &[Value],
        most: usize,
    ) -> Result<Option<Vec<Game>>> {
        let Some(theorem) = self.theorem(ruleset, Measure::Outcome)? else {
            return Err(Error::too_large("this position is too large for a table"));
        };
        let (cell, budget) = (naturals(coords)?, self.budget.clone());
        let found = self
            .subject(ruleset)
            .and_then(|subject| subject.game(&budget)?.winning_moves(&theorem.values, &cell, most));
        let Some(Some(cells)) = attempted(found)? else { return Ok(None) };
        Ok(Some(cells.into_iter().map(|cell| ruleset.game_at(cell.into_iter().map(Value::from))).collect()))
    }
}
