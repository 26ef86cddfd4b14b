//! Guesses a formula for a game's P-positions or Grundy values from a small table. The prover judges each.

use super::negatives::fails_below_zero;
use super::periods::by_period;
use super::samples::{Sampler, each_value, having};
use super::trials::{Finding, STEPS_IF_LIKELY, Trial};
use crate::base::{Budget, Error, Result, words};
use crate::prove::{
    self, Digits, End, Formula, Game, Logic, Measure, Proof, STEPS_TO_JUDGE, Subject, System, Theorem, Topic,
    attempted, system_for, within,
};
use crate::shape::{Callee, Op, Term};
use crate::solver::state::Solver;
use crate::theory::Outcome;
use crate::value::{Detail, Record, Ruleset, Value};

/// The binary logarithm of the cells in a table of outcomes.
const BITS_FOR_OUTCOMES: u32 = 15;
/// Grundy values get a second and third table, as a piece of their formula may hold only in a thin wedge.
const CELLS_FOR_VALUES: [f64; 3] = [4096.0, 65536.0, 524288.0];
pub const STEPS_TO_GUESS: u64 = 60_000_000;
const MOST_CELLS: usize = 1 << 22;
const LONGEST_SIDE: i64 = 512;
const LONGEST_SIDE_WITH_CLAMP: i64 = 8192;

/// The best formula that the tables give.
enum Guess {
    Proved(Formula, Theorem),
    /// The prover can neither confirm nor refute it.
    Observed(Formula),
}

/// The first formula that is proved, or else the first that is not shown to be wrong.
pub fn guess(solver: &mut Solver, ruleset: &Ruleset, measure: Measure, limit: Option<usize>) -> Result<Value> {
    let side = limit.map(|_| side_for(limit, 0, ruleset.arity())).transpose()?;
    let topic = Topic::whole(ruleset, measure);
    let subject = attempted(Subject::of(solver, &topic))?;
    let sampler = subject.as_ref().map(|subject| attempted(Sampler::new(solver, subject))).transpose()?.flatten();
    let search = Search { topic: &topic, subject: subject.as_ref(), sampler: sampler.as_ref(), wanted: None, side };
    let (formula, proved) = match attempted(search.run(solver))?.flatten() {
        Some(Guess::Proved(formula, _)) => (formula, true),
        Some(Guess::Observed(formula)) => (formula, false),
        None => {
            let last = match measure {
                Measure::Outcome => search.side_for_outcomes() - 1,
                Measure::Grundy(_) => {
                    search.bounds_for_values(None, CELLS_FOR_VALUES[0]).into_iter().max().unwrap_or(0)
                }
            };
            note_no_formula(
                solver,
                &format!("{} on the coordinates up to {}", ruleset.brief(), words::grouped(last as u64)),
            );
            return Ok(Value::None);
        }
    };
    Ok(guessed(if measure == Measure::Outcome { "guess" } else { "guess_grundy" }, &formula, proved))
}

pub fn guessed(name: &'static str, formula: &Formula, is_proved: bool) -> Value {
    Record::value(name, vec![("formula", Value::text(&formula.text)), ("proved", is_proved.into())], Detail::None)
}

pub fn note_no_formula(solver: &mut Solver, what: &str) {
    let advice = "a larger `limit:` may help only if the pattern starts late or has a long period";
    solver.notes.insert(format!("no formula was found for {what}; {advice}"));
}

/// The side of a cube that goes up to the limit, or else has about 2^bits cells.
pub fn side_for(limit: Option<usize>, bits: u32, arity: usize) -> Result<i64> {
    match limit {
        Some(limit) if (limit as f64 + 1.0).powi(arity as i32) > MOST_CELLS as f64 => {
            let message =
                format!("this `limit:` would give a table of more than {}", words::plural(MOST_CELLS, "cell"));
            Err(Error::too_large(message).hint("the limit is the largest value of each coordinate"))
        }
        Some(limit) => Ok(limit.max(1) as i64 + 1),
        None => Ok(1 << (bits / arity as u32).max(2)),
    }
}

/// The conditions that hold at just the true cells: those that fit these, or else the opposites of those that fit the rest.
pub fn conditions(names: &[&str], bound: i64, rows: &[(Vec<i64>, bool)], budget: &Budget) -> Result<Vec<Formula>> {
    let cells = |is_wanted: &dyn Fn(bool) -> bool| {
        Vec::from_iter(rows.iter().filter(|row| is_wanted(row.1)).map(|row| row.0.clone()))
    };
    let fitting = |truth: bool| prove::guess(names, bound, &cells(&|_| true), &cells(&|own| own == truth), budget);
    let found = fitting(true)?;
    Ok(if found.is_empty() { fitting(false)?.into_iter().map(Formula::negated).collect() } else { found })
}

pub fn by_formula(
    solver: &mut Solver,
    sampler: &Sampler,
    subject: &Subject,
    wanted: Option<System>,
) -> Proof<Option<Theorem>> {
    let search = Search { topic: &subject.topic, subject: Some(subject), sampler: Some(sampler), wanted, side: None };
    Ok(if let Some(Guess::Proved(_, theorem)) = search.run(solver)? { Some(theorem) } else { None })
}

struct Search<'a> {
    topic: &'a Topic,
    /// None if the rules are out of reach.
    subject: Option<&'a Subject>,
    sampler: Option<&'a Sampler<'a>>,
    wanted: Option<System>,
    /// That of every table, if the user has chosen it.
    side: Option<i64>,
}

impl Search<'_> {
    fn run(&self, solver: &mut Solver) -> Proof<Option<Guess>> {
        let mut best = None;
        let is_outcome = self.topic.measure == Measure::Outcome;
        let conditions = if is_outcome { self.conditions(solver)? } else { vec![] };
        if self.any_is_proved(solver, conditions, STEPS_TO_JUDGE, &mut best)? {
            return Ok(best);
        }
        let heap = self.subject.and_then(|its| its.rules.nim_heap()).filter(|_| !self.topic.ruleset.is_misere());
        let mut tables = Vec::from_iter(CELLS_FOR_VALUES.map(|cells| self.bounds_for_values(heap, cells)));
        tables.dedup();
        for bounds in tables.iter().filter(|_| !is_outcome || heap.is_some()) {
            let formula = self.expression(solver, heap, bounds)?;
            // What fits no small table fits no larger one, but a clamp's thin wedges may not show in it.
            let is_hopeless = formula.is_none() && !self.is_clamped();
            if self.any_is_proved(solver, formula.into_iter().collect(), STEPS_IF_LIKELY, &mut best)? || is_hopeless {
                break;
            }
        }
        Ok(best)
    }

    fn any_is_proved(
        &self,
        solver: &mut Solver,
        formulas: Vec<Formula>,
        steps: u64,
        best: &mut Option<Guess>,
    ) -> Proof<bool> {
        for formula in formulas {
            match self.judge(solver, &formula, steps)? {
                Finding::Right(values) => {
                    let source = format!("the formula {} for {}", formula.text, self.topic.ruleset.brief());
                    *best = Some(Guess::Proved(formula, Theorem { topic: self.topic.clone(), values, source }));
                    return Ok(true);
                }
                // What a larger table bears out is the better observation.
                Finding::Unknown if best.is_none() || steps == STEPS_IF_LIKELY => {
                    *best = Some(Guess::Observed(formula))
                }
                _ => {}
            }
        }
        Ok(false)
    }

    fn is_clamped(&self) -> bool {
        self.subject.is_some_and(|subject| subject.rules.clamps().next().is_some())
    }

    fn bounds(&self, side: i64) -> Vec<i64> {
        self.sampler.map_or_else(|| vec![side - 1; self.topic.arity()], |sampler| sampler.bounds(side))
    }

    fn side_for_outcomes(&self) -> i64 {
        self.side.unwrap_or((1 << (BITS_FOR_OUTCOMES / self.topic.arity() as u32).max(2)).min(LONGEST_SIDE))
    }

    /// The formulas that fit a table of the P-positions.
    fn conditions(&self, solver: &mut Solver) -> Result<Vec<Formula>> {
        let (side, mut positions, mut lost) = (self.side_for_outcomes(), vec![], vec![]);
        each_value(solver, self.topic, &self.bounds(side), &mut |cell, outcome| {
            lost.extend((outcome == Outcome::P as i64).then(|| cell.to_vec()));
            positions.push(cell.to_vec());
        })?;
        prove::guess(&self.topic.names(), side - 1, &positions, &lost, &solver.budget)
    }

    /// The largest box with about so many cells, in which a Nim heap is empty.
    fn bounds_for_values(&self, heap: Option<usize>, cells: f64) -> Vec<i64> {
        let bounds = |side: i64| {
            let mut bounds = self.bounds(side);
            heap.into_iter().for_each(|axis| bounds[axis] = 0);
            bounds
        };
        let mut side = if self.is_clamped() { LONGEST_SIDE_WITH_CLAMP } else { LONGEST_SIDE };
        while side > 4 && bounds(side).iter().map(|&most| most as f64 + 1.0).product::<f64>() > cells {
            side /= 2;
        }
        bounds(self.side.unwrap_or(side))
    }

    /// A formula that fits a table of Grundy values, or that joins a Nim heap to those of the rest.
    fn expression(&self, solver: &mut Solver, heap: Option<usize>, bounds: &[i64]) -> Result<Option<Formula>> {
        let (topic, mut rows) = (Topic { measure: Measure::Grundy(None), ..self.topic.clone() }, vec![]);
        each_value(solver, &topic, bounds, &mut |cell, value| rows.push((cell.to_vec(), value)))?;
        let (names, budget) = (topic.names(), &solver.budget);
        let found =
            attempted(within(STEPS_TO_GUESS, budget, || Ok(prove::guess_values(&names, &rows, budget)?)))?.flatten();
        Ok(found.map(|formula| match heap {
            Some(axis) => formula.beside(axis, names[axis], self.topic.measure),
            None => formula,
        }))
    }

    fn judge(&self, solver: &mut Solver, formula: &Formula, steps: u64) -> Proof<Finding> {
        let (topic, arity) = (self.topic, self.topic.arity());
        let own = self.wanted.or_else(|| self.subject?.system()).or_else(|| system_for(&formula.term));
        let system = own.unwrap_or(System::BINARY);
        if let Some(theorem) = by_period(solver, topic, Digits { system, ..Digits::BINARY })? {
            return against_theorem(solver, formula, theorem);
        }
        let Some(subject) = self.subject.filter(|_| self.sampler.is_some()) else {
            let is_wrong = fails_below_zero(solver, topic, &formula.term, system.from(End::Highest))?;
            return Ok(if is_wrong { Finding::Wrong(None) } else { Finding::Unknown });
        };
        let budget = solver.budget.clone();
        let drawn = match topic.ruleset.rules().declares_a_draw() {
            true if topic.measure == Measure::Outcome => {
                let places = system.weights_to(1 << (BITS_FOR_OUTCOMES / arity as u32)).len() - 1;
                let draws = having(solver, topic, Outcome::D, &self.bounds(1 << (BITS_FOR_OUTCOMES / arity as u32)))?;
                let learned = prove::learn(Digits { system, ..Digits::BINARY }, places, &draws, &budget)?.learned;
                learned.map(|learned| learned.minimal(&budget)).transpose()?
            }
            _ => None,
        };
        let candidate = |game: &Game, logic: &Logic| match topic.measure {
            Measure::Outcome => game.candidate(&prove::set_of(&formula.term, arity, &[], logic)?, drawn.as_ref()),
            Measure::Grundy(_) => game.allowed(&prove::set_of(
                &formula.term.clone().apply(Op::Equal, Term::Var(arity)),
                arity + 1,
                &[],
                logic,
            )?),
        };
        Trial { subject, digits: system.from(End::Highest), steps, budget: &budget }.of(candidate, None)
    }
}

/// For a heap game whose values are known already.
fn against_theorem(solver: &Solver, formula: &Formula, theorem: Theorem) -> Proof<Finding> {
    let callee = Callee::Grundy(theorem.topic.ruleset.clone());
    let mut value = Term::call(callee.clone(), vec![Term::Var(0)]);
    if theorem.topic.measure == Measure::Outcome {
        value = value.apply(Op::Equal, Term::Const(Outcome::P as i64));
    }
    let (logic, known) = (Logic::new(theorem.values.digits, &solver.budget), [(callee, theorem.values.clone())]);
    Ok(match attempted(prove::meaning(&value.apply(Op::Equal, formula.term.clone()), &known, &logic))? {
        Some(agreement) if agreement.holds.not().is_empty() => Finding::Right(theorem.values),
        Some(_) => Finding::Wrong(None),
        None => Finding::Unknown,
    })
}
