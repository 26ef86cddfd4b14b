//! Finds automata for a game's values: from a period, a guessed formula or a table. The prover judges each.

use std::sync::Arc;

use num_bigint::BigUint;

use super::Solver;
use super::engines::Engine;
use crate::base::{Budget, Fault, Flow, Result};
use crate::interp;
use crate::ir::Ending;
use crate::prove::{self, Automaton, Game, Measure, Obstacle, Proof, Verdict};
use crate::shape::{Op, Rules, Term};
use crate::solve::period::Period;
use crate::theory::Outcome;
use crate::value::{Detail, Machine, Record, Ruleset, Value};

pub const STEPS_TO_JUDGE: u64 = 50_000_000;
const UNROLL: usize = 64;
/// The binary logarithm of the most cells in a table to learn from, by how dear a cell is.
const BITS_BY_RAYS: u32 = 33;
const BITS_BY_OUTCOMES: u32 = 24;
const BITS_BY_POSITIONS: u32 = 18;
const MAX_SIDE_BITS: u32 = 12;
/// Unless an automaton is what was asked for, tables stop at this.
const BITS_IN_PASSING: u32 = 27;
const BITS_TO_GUESS_FROM: u32 = 15;

/// What is proved of a game's values, and how it was found.
pub struct Theorem {
    /// For the pairs (position, value).
    pub values: Automaton,
    pub source: String,
}

/// The rules in the form that the prover reads.
pub struct Subject {
    pub ruleset: Ruleset,
    rules: Rules,
    endings: Vec<Ending>,
}

impl Subject {
    pub fn game<'a>(&'a self, budget: &'a Budget) -> Proof<Game<'a>> {
        Game::new(&self.rules, &self.endings, self.ruleset.is_misere(), budget)
    }
}

/// A blow-up or a rule out of reach only means that there is no proof.
pub fn attempted<T>(proof: Proof<T>) -> Result<Option<T>> {
    match proof {
        Err(Obstacle::Error(error)) if error.fault != Fault::Size => Err(error),
        proof => Ok(proof.ok()),
    }
}

impl Solver {
    pub(super) fn subject(&mut self, ruleset: &Ruleset) -> Proof<Subject> {
        let what =
            || Obstacle::OutOfReach("a game that is partizan, or has a coordinate that is no number".into(), None);
        let rules = Rules::of(self, ruleset, UNROLL)?.filter(|_| !ruleset.rules().is_puzzle).ok_or_else(what)?;
        Ok(Subject {
            ruleset: ruleset.clone(),
            rules,
            endings: ruleset.rules().endings.iter().map(|(ending, _)| *ending).collect(),
        })
    }

    /// A proved period needs no judge.
    pub(super) fn by_period(&mut self, ruleset: &Ruleset, measure: Measure) -> Proof<Option<Theorem>> {
        let Some((Period { period, preperiod, saltus }, values)) = self.proved_period(ruleset)? else {
            return Ok(None);
        };
        let items = |values: &[u32]| values.iter().map(|&value| value.into()).collect::<Arc<[i64]>>();
        let (past, length) = (Term::Var(0).plus(-(preperiod as i64)), Term::Const(period as i64));
        let phase = Term::Item(
            Arc::new(past.clone().apply(Op::REMAINDER, length.clone())),
            items(&values[preperiod..][..period]),
        );
        let late = if saltus == 0 {
            phase
        } else {
            phase.apply(Op::ADD, past.apply(Op::DIVIDE, length).apply(Op::MULTIPLY, Term::Const(saltus)))
        };
        let early = Term::Item(Arc::new(Term::Var(0)), items(&values[..preperiod.max(1)]));
        let value = Term::Const(preperiod as i64).at_most(Term::Var(0)).choose(late, early);
        let value = if measure == Measure::Outcome { value.apply(Op::Min, Term::Const(1)) } else { value };
        let values = prove::graph_of(&value.apply(Op::Equal, Term::Var(1)), 1, &[], &self.budget)?;
        Ok(Some(Theorem { values, source: format!("the proved period {period} of {}", ruleset.brief()) }))
    }

    /// Every position with coordinates up to `bound`, and its value.
    fn sample(&mut self, ruleset: &Ruleset, measure: Measure, bound: i64) -> Result<Vec<(Vec<i64>, u64)>> {
        let mut all = vec![];
        interp::each_position(self, ruleset, Some(bound), &mut |this, coords| {
            let game = Value::from(ruleset.game_at(coords.iter().cloned())).as_contest()?;
            let value = if measure == Measure::Grundy {
                this.grundy(&game)?.as_count()? as u64
            } else {
                this.outcome(&game, None)? as u64
            };
            all.extend(ruleset.at(coords.iter().cloned()).cell().map(|cell| (cell.to_vec(), value)));
            Ok(Flow::Continue)
        })?;
        Ok(all)
    }

    /// The formulas that fit a table of the P-positions.
    fn formulas(&mut self, ruleset: &Ruleset) -> Result<Vec<prove::Formula>> {
        let bound = (1 << (BITS_TO_GUESS_FROM / ruleset.arity() as u32).clamp(2, 9)) - 1;
        let sample = self.sample(ruleset, Measure::Outcome, bound)?;
        let lost: Vec<Vec<i64>> =
            sample.iter().filter(|(_, value)| *value == Outcome::P as u64).map(|(cell, _)| cell.clone()).collect();
        let positions: Vec<Vec<i64>> = sample.into_iter().map(|(cell, _)| cell).collect();
        let names: Vec<&str> = ruleset.rules().coordinates.iter().map(|coordinate| &*coordinate.name).collect();
        prove::guess(&names, bound, &positions, &lost, &self.budget)
    }

    /// Whether a set is that of the P-positions. None if the prover cannot tell.
    fn judge_lost(&mut self, ruleset: &Ruleset, lost: &Automaton) -> Result<Option<bool>> {
        let budget = self.budget.clone();
        if let Some(theorem) = attempted(self.by_period(ruleset, Measure::Outcome))?.flatten() {
            let is_lost = Term::call(crate::shape::Callee::Outcome(ruleset.clone()), vec![Term::Var(0)])
                .apply(Op::Equal, Term::Const(0));
            let known = [(crate::shape::Callee::Outcome(ruleset.clone()), theorem.values)];
            return Ok(attempted(prove::graph_of(&is_lost, 0, &known, &budget))?.map(|truth| truth == *lost));
        }
        attempted(self.subject(ruleset).and_then(|subject| {
            let game = subject.game(&budget)?;
            let drawn = if game.has_draws() {
                self.learn_set(ruleset, Outcome::D, BITS_TO_GUESS_FROM / ruleset.arity() as u32)?
            } else {
                None
            };
            let verdict =
                game.judge_within(STEPS_TO_JUDGE, Measure::Outcome, &game.candidate(lost, drawn.as_ref())?)?;
            Ok(matches!(verdict, Verdict::Right))
        }))
    }

    pub(super) fn guess(&mut self, ruleset: &Ruleset) -> Result<Value> {
        let mut best = None;
        for formula in self.formulas(ruleset)? {
            let lost = attempted(prove::graph_of(&formula.term, ruleset.arity() - 1, &[], &self.budget))?;
            match lost.map(|lost| self.judge_lost(ruleset, &lost)).transpose()?.flatten() {
                Some(true) => {
                    best = Some((formula.text, true));
                    break;
                }
                Some(false) => {}
                None => best = best.or(Some((formula.text, false))),
            }
        }
        let record = |(text, proved): (String, bool)| {
            Record::value("guess", vec![("formula", Value::text(&text)), ("proved", proved.into())], Detail::None)
        };
        Ok(best.map(record).into())
    }

    /// The sides, in bits, of the tables to learn from.
    fn most_bits(&mut self, ruleset: &Ruleset, measure: Measure, most: u32) -> Result<u32> {
        let index = self.examined(ruleset)?;
        let cells = match &self.engines[index].engine {
            Engine::Dense(dense) if dense.has_outcomes && measure == Measure::Outcome => {
                if dense.has_only_rays() {
                    BITS_BY_RAYS
                } else {
                    BITS_BY_OUTCOMES
                }
            }
            _ => BITS_BY_POSITIONS,
        };
        Ok((cells.min(most) / ruleset.arity() as u32).min(MAX_SIDE_BITS))
    }

    fn learn_set(&mut self, ruleset: &Ruleset, outcome: Outcome, bits: u32) -> Result<Option<Automaton>> {
        let (bound, natural) =
            ((1 << bits) - 1, |cell: &[i64]| cell.iter().map(|&coord| coord as u64).collect::<Vec<u64>>());
        let points: Vec<Vec<u64>> = match if outcome == Outcome::P { self.lost_by_table(ruleset, bound)? } else { None }
        {
            Some(lost) => lost.cells().map(|cell| natural(&cell)).collect(),
            None => self
                .sample(ruleset, Measure::Outcome, bound)?
                .iter()
                .filter(|(_, value)| *value == outcome as u64)
                .map(|(cell, _)| natural(cell))
                .collect(),
        };
        prove::learn(ruleset.arity(), bits, &points, &self.budget)
    }

    /// Learns from larger and larger tables until the judge agrees. `wrong` gets what each failure still shows, and may stop.
    fn learned(
        &mut self,
        game: &Game,
        ruleset: &Ruleset,
        measure: Measure,
        most: u32,
        wrong: Partial,
    ) -> Proof<Option<(Automaton, Theorem)>> {
        let mut bits = 3.min(most);
        while bits <= most {
            let found = match measure {
                Measure::Outcome => match self.learn_set(ruleset, Outcome::P, bits)? {
                    Some(lost) => {
                        let drawn = if game.has_draws() { self.learn_set(ruleset, Outcome::D, bits)? } else { None };
                        Some((game.candidate(&lost, drawn.as_ref())?, lost))
                    }
                    None => None,
                },
                Measure::Grundy => {
                    let pair = |(cell, value): (Vec<i64>, u64)| {
                        (value >> bits == 0)
                            .then(|| cell.into_iter().map(|coord| coord as u64).chain([value]).collect())
                    };
                    let points: Vec<Vec<u64>> =
                        self.sample(ruleset, measure, (1 << bits) - 1)?.into_iter().filter_map(pair).collect();
                    prove::learn(ruleset.arity() + 1, bits, &points, &self.budget)?
                        .map(|all| game.allowed(measure, &all).map(|values| (values, all)))
                        .transpose()?
                }
            };
            bits += 1;
            let Some((values, learned)) = found else { continue };
            // The larger the table was, the more a candidate from it deserves.
            let steps = STEPS_TO_JUDGE.max(1 << (ruleset.arity() as u32 * (bits - 1)).min(40));
            match attempted(game.judge_within(steps, measure, &values))? {
                Some(Verdict::Right) => {
                    let source = format!(
                        "an automaton of {} states for {}, learned from a table",
                        learned.states(),
                        ruleset.brief()
                    );
                    return Ok(Some((learned, Theorem { values, source })));
                }
                Some(Verdict::Wrong(at, so_far)) => {
                    if so_far.map(|so_far| wrong(self, so_far)).transpose()? == Some(Flow::Stop) {
                        break;
                    }
                    // No table without the counterexample would teach anything new.
                    bits = bits.max(at.iter().map(BigUint::bits).max().unwrap_or(0) as u32);
                }
                None => {}
            }
        }
        Ok(None)
    }

    /// A theorem from the rules alone: a guessed formula, or else a learned automaton.
    pub(super) fn discover(
        &mut self,
        game: &Game,
        ruleset: &Ruleset,
        measure: Measure,
        wrong: Partial,
    ) -> Proof<Option<Theorem>> {
        for formula in if measure == Measure::Outcome && !game.has_draws() { self.formulas(ruleset)? } else { vec![] } {
            let values =
                game.candidate(&prove::graph_of(&formula.term, ruleset.arity() - 1, &[], &self.budget)?, None)?;
            if let Some(Verdict::Right) = attempted(game.judge_within(STEPS_TO_JUDGE, measure, &values))? {
                return Ok(Some(Theorem {
                    values,
                    source: format!("the formula {} for {}", formula.text, ruleset.brief()),
                }));
            }
        }
        let most = self.most_bits(ruleset, measure, BITS_IN_PASSING)?;
        Ok(self.learned(game, ruleset, measure, most, wrong)?.map(|(_, theorem)| theorem))
    }

    pub(super) fn automaton(&mut self, ruleset: &Ruleset, limit: Option<usize>) -> Result<Value> {
        let most = match limit {
            Some(side) => side.max(2).ilog2(),
            None => self.most_bits(ruleset, Measure::Outcome, u32::MAX)?,
        };
        let (budget, subject) = (self.budget.clone(), attempted(self.subject(ruleset))?);
        let found = match subject.as_ref().map(|subject| attempted(subject.game(&budget))).transpose()?.flatten() {
            Some(game) => {
                attempted(self.learned(&game, ruleset, Measure::Outcome, most, &mut |_, _| Ok(Flow::Continue)))?
                    .flatten()
                    .map(|(lost, theorem)| {
                        self.remember(ruleset, Measure::Outcome, Some(theorem));
                        (lost, true)
                    })
            }
            // Without the prover, it must at least be what two tables agree on.
            None => {
                let most = most.min(BITS_BY_POSITIONS / ruleset.arity() as u32).max(1);
                let (small, large) =
                    (self.learn_set(ruleset, Outcome::P, most - 1)?, self.learn_set(ruleset, Outcome::P, most)?);
                match large.filter(|large| small.as_ref() == Some(large)) {
                    Some(lost) => self
                        .judge_lost(ruleset, &lost)
                        .map(|verdict| (verdict != Some(false)).then_some((lost, verdict.is_some())))?,
                    None => None,
                }
            }
        };
        let record = |(lost, proved): (Automaton, bool)| {
            let tracks = ruleset.rules().coordinates.iter().map(|coordinate| coordinate.name.clone()).collect();
            let fields = vec![("states", lost.states().into()), ("proved", proved.into())];
            Record::value(
                "automaton",
                fields,
                Detail::Automaton(Machine { tracks, next: lost.next, accepts: lost.accepts }),
            )
        };
        Ok(found.map(record).into())
    }
}

/// Gets true values for the first positions, which a failed candidate has shown.
pub type Partial<'p> = &'p mut dyn FnMut(&mut Solver, Automaton) -> Proof<Flow>;
