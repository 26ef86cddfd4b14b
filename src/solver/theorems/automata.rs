//! Learns an automaton for a game's values from ever larger tables. The prover judges each.

use num_bigint::BigUint;

use super::periods::by_period;
use super::subject::{OnPartial, remember, subject};
use crate::base::{Flow, Result};
use crate::interp;
use crate::prove::{self, Automaton, Game, Learned, Measure, Proof, STEPS_TO_JUDGE, Theorem, Verdict, attempted};
use crate::shape::Shape;
use crate::shape::{Callee, Op, Term};
use crate::solver::answers::{grundy, listed_p_positions, outcome};
use crate::solver::state::Solver;
use crate::theory::Outcome;
use crate::value::{Detail, Machine, Record, Ruleset, Value};

/// The binary logarithm of the most cells in a table to learn from, by how dear a cell is.
const BITS_BY_RAYS: u32 = 33;
const BITS_BY_OUTCOMES: u32 = 24;
const BITS_BY_POSITIONS: u32 = 18;
/// Unless an automaton is what was asked for, tables stop at this.
const BITS_IN_PASSING: u32 = 27;
/// The same for the table from which formulas are guessed.
pub const BITS_TO_GUESS_FROM: u32 = 15;
/// The binary logarithms of the first table's side, and of the longest.
const FIRST_SIDE_BITS: u32 = 3;
const MAX_SIDE_BITS: u32 = 12;
/// For finding where a candidate fails that is known to be wrong.
const STEPS_TO_LOCATE: u64 = 5_000_000;

fn record(ruleset: &Ruleset, lost: Automaton, proved: bool) -> Value {
    let tracks = ruleset.rules().coordinates.iter().map(|coordinate| coordinate.name.clone()).collect();
    let fields = vec![("states", lost.states().into()), ("proved", proved.into())];
    Record::value("automaton", fields, Detail::Automaton(Machine { tracks, next: lost.next, accepts: lost.accepts }))
}

fn point(cell: &[i64]) -> Vec<u64> {
    cell.iter().map(|&coord| coord as u64).collect()
}

pub fn automaton(solver: &mut Solver, ruleset: &Ruleset, limit: Option<usize>) -> Result<Value> {
    let most = match limit {
        Some(side) => side.max(2).ilog2(),
        None => most_side_bits(solver, ruleset, Measure::Outcome, u32::MAX)?,
    };
    let budget = solver.budget.clone();
    if let Some(subject) = attempted(subject(solver, ruleset))?
        && let Some(game) = attempted(subject.game(&budget))?
    {
        return Ok(attempted(proved_automaton(solver, &game, ruleset, most))?.into());
    }
    // Without the rules as relations, it must at least be what two tables agree on.
    let bits = most.min(BITS_BY_POSITIONS / ruleset.arity() as u32).max(1);
    let smaller = learn_set(solver, ruleset, Outcome::P, bits - 1)?;
    let lost = match learn_set(solver, ruleset, Outcome::P, bits)? {
        Some(lost) if smaller.as_ref() == Some(&lost) => lost,
        _ => return Ok(Value::None),
    };
    Ok(match judge_lost(solver, ruleset, &lost)? {
        Some(true) => record(ruleset, lost, true),
        Some(false) => Value::None,
        None => record(ruleset, lost, false),
    })
}

fn proved_automaton(solver: &mut Solver, game: &Game, ruleset: &Ruleset, most: u32) -> Proof<Value> {
    let found = learn_up_to(solver, most, game, ruleset, Measure::Outcome, &mut |_| Ok(Flow::Continue))?;
    let Some(theorem) = found else { return Ok(Value::None) };
    let theorem = remember(solver, ruleset, Measure::Outcome, theorem);
    // What was learned may also accept cells beyond the table that are no positions.
    Ok(record(ruleset, game.lost(&theorem.values)?, true))
}

pub fn by_learning(
    solver: &mut Solver,
    game: &Game,
    ruleset: &Ruleset,
    measure: Measure,
    on_partial: OnPartial,
) -> Proof<Option<Theorem>> {
    let most = most_side_bits(solver, ruleset, measure, BITS_IN_PASSING)?;
    learn_up_to(solver, most, game, ruleset, measure, on_partial)
}

/// The binary logarithm of the side of the largest table to learn from.
fn most_side_bits(solver: &mut Solver, ruleset: &Ruleset, measure: Measure, most_cell_bits: u32) -> Result<u32> {
    let cell_bits = match (&*solver.shape(ruleset)?, measure) {
        (Shape::Naturals(its), Measure::Outcome) if its.is_plain && its.has_only_rays() => BITS_BY_RAYS,
        (Shape::Naturals(its), Measure::Outcome) if its.is_plain => BITS_BY_OUTCOMES,
        _ => BITS_BY_POSITIONS,
    };
    Ok((cell_bits.min(most_cell_bits) / ruleset.arity() as u32).min(MAX_SIDE_BITS))
}

/// Learns from tables with sides of up to `2^most`, until the judge agrees.
fn learn_up_to(
    solver: &mut Solver,
    most: u32,
    game: &Game,
    ruleset: &Ruleset,
    measure: Measure,
    on_partial: OnPartial,
) -> Proof<Option<Theorem>> {
    // No table without the last counterexample would teach anything new.
    let mut needed = 0;
    for bits in FIRST_SIDE_BITS.min(most)..=most {
        if u64::from(bits) < needed {
            continue;
        }
        let Some(values) = learn_candidate(solver, game, ruleset, measure, bits)? else { continue };
        let steps = match game.is_plainly_wrong(measure, &values)? {
            true => STEPS_TO_LOCATE,
            // The larger the table was, the more a candidate from it deserves.
            false => STEPS_TO_JUDGE.max(1 << (ruleset.arity() as u32 * bits).min(40)),
        };
        match attempted(game.judge_within(steps, measure, &values))? {
            Some(Verdict::Right) => {
                let states = if measure == Measure::Outcome { game.lost(&values)?.states() } else { values.states() };
                let source = format!("an automaton of {states} states for {}, learned from a table", ruleset.brief());
                return Ok(Some(Theorem { values, source }));
            }
            Some(Verdict::Wrong(at, so_far)) => {
                if let Some(so_far) = so_far
                    && on_partial(so_far)? == Flow::Stop
                {
                    break;
                }
                needed = at.iter().map(BigUint::bits).max().unwrap_or(0);
            }
            None => {}
        }
    }
    Ok(None)
}

fn learn_candidate(
    solver: &mut Solver,
    game: &Game,
    ruleset: &Ruleset,
    measure: Measure,
    bits: u32,
) -> Proof<Option<Automaton>> {
    if measure == Measure::Outcome {
        let Some(mut lost) = learn_from_table(solver, ruleset, Outcome::P, bits)? else { return Ok(None) };
        // The rules settle what the table leaves open far more cheaply than the next table would.
        if game.is_lost_set_maximal() {
            lost.widen(|wider| Ok(!game.is_plainly_wrong(measure, &game.candidate(wider, None)?)?))?;
        }
        let drawn = learn_draws(solver, game, ruleset, bits)?;
        return game.candidate(&lost.minimal(&solver.budget)?, drawn.as_ref()).map(Some);
    }
    let sample = sample(solver, ruleset, measure, (1 << bits) - 1)?;
    let within = sample.iter().filter(|(_, value)| value >> bits == 0);
    let pairs: Vec<_> = within.map(|(cell, value)| [point(cell), vec![*value]].concat()).collect();
    let Some(values) = prove::learn(ruleset.arity() + 1, bits, &pairs, &solver.budget)? else { return Ok(None) };
    game.allowed(measure, &values.minimal(&solver.budget)?).map(Some)
}

fn learn_draws(solver: &mut Solver, game: &Game, ruleset: &Ruleset, bits: u32) -> Result<Option<Automaton>> {
    if game.has_draws() { learn_set(solver, ruleset, Outcome::D, bits) } else { Ok(None) }
}

fn learn_set(solver: &mut Solver, ruleset: &Ruleset, outcome: Outcome, bits: u32) -> Result<Option<Automaton>> {
    learn_from_table(solver, ruleset, outcome, bits)?.map(|learned| learned.minimal(&solver.budget)).transpose()
}

fn learn_from_table(solver: &mut Solver, ruleset: &Ruleset, outcome: Outcome, bits: u32) -> Result<Option<Learned>> {
    let points = having(solver, ruleset, outcome, (1 << bits) - 1)?;
    prove::learn(ruleset.arity(), bits, &points, &solver.budget)
}

/// The positions with this outcome and with coordinates up to `bound`.
fn having(solver: &mut Solver, ruleset: &Ruleset, outcome: Outcome, bound: i64) -> Result<Vec<Vec<u64>>> {
    if outcome == Outcome::P
        && let Some(lost) = listed_p_positions(solver, ruleset, bound)?
    {
        return Ok(lost.cells().map(|cell| point(&cell)).collect());
    }
    let sample = sample(solver, ruleset, Measure::Outcome, bound)?;
    Ok(sample.iter().filter(|(_, value)| *value == outcome as u64).map(|(cell, _)| point(cell)).collect())
}

/// Whether a set is that of the P-positions. None if the prover cannot tell.
pub fn judge_lost(solver: &mut Solver, ruleset: &Ruleset, lost: &Automaton) -> Result<Option<bool>> {
    let Some(theorem) = by_period(solver, ruleset, Measure::Outcome)? else {
        return attempted(judge_lost_by_rules(solver, ruleset, lost));
    };
    let outcome = Callee::Outcome(ruleset.clone());
    let is_lost = Term::call(outcome.clone(), vec![Term::Var(0)]).apply(Op::Equal, Term::Const(Outcome::P as i64));
    let truth = attempted(prove::set_of(&is_lost, 1, &[(outcome, theorem.values)], &solver.budget))?;
    Ok(truth.map(|truth| truth == *lost))
}

fn judge_lost_by_rules(solver: &mut Solver, ruleset: &Ruleset, lost: &Automaton) -> Proof<bool> {
    let (subject, budget) = (subject(solver, ruleset)?, solver.budget.clone());
    let game = subject.game(&budget)?;
    let drawn = learn_draws(solver, &game, ruleset, BITS_TO_GUESS_FROM / ruleset.arity() as u32)?;
    game.confirms(Measure::Outcome, &game.candidate(lost, drawn.as_ref())?)
}

/// Every position with coordinates up to `bound`, and its value.
pub fn sample(solver: &mut Solver, ruleset: &Ruleset, measure: Measure, bound: i64) -> Result<Vec<(Vec<i64>, u64)>> {
    let mut all = vec![];
    interp::each_position(solver, ruleset, Some(bound), &mut |solver, coords| {
        let game = Value::from(ruleset.game_at(coords.iter().cloned())).as_two_player()?;
        let value = match measure {
            Measure::Grundy => grundy(solver, &game)?.as_count()? as u64,
            Measure::Outcome => outcome(solver, &game, None)? as u64,
        };
        all.extend(ruleset.at(coords.iter().cloned()).cell().map(|cell| (cell.to_vec(), value)));
        Ok(Flow::Continue)
    })?;
    Ok(all)
}
