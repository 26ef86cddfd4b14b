//! Learns an automaton for a game's values from ever larger tables. The prover judges each.

use num_bigint::BigUint;

use super::Solver;
use super::engines::Engine;
use super::theorems::{OnPartial, Theorem};
use crate::base::{Flow, Result};
use crate::interp;
use crate::prove::{self, Automaton, Game, Learned, Measure, Proof, STEPS_TO_JUDGE, Verdict, attempted};
use crate::theory::Outcome;
use crate::value::{Detail, Machine, Record, Ruleset, Value};

/// The binary logarithm of the most cells in a table to learn from, by how dear a cell is.
const BITS_BY_RAYS: u32 = 33;
const BITS_BY_OUTCOMES: u32 = 24;
const BITS_BY_POSITIONS: u32 = 18;
/// Unless an automaton is what was asked for, tables stop at this.
const BITS_IN_PASSING: u32 = 27;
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

impl Solver {
    pub(super) fn automaton(&mut self, ruleset: &Ruleset, limit: Option<usize>) -> Result<Value> {
        let most = match limit {
            Some(side) => side.max(2).ilog2(),
            None => self.most_side_bits(ruleset, Measure::Outcome, u32::MAX)?,
        };
        let budget = self.budget.clone();
        if let Some(subject) = attempted(self.subject(ruleset))?
            && let Some(game) = attempted(subject.game(&budget))?
        {
            return Ok(attempted(self.proved_automaton(&game, ruleset, most))?.into());
        }
        // Without the rules as relations, it must at least be what two tables agree on.
        let bits = most.min(BITS_BY_POSITIONS / ruleset.arity() as u32).max(1);
        let smaller = self.learn_set(ruleset, Outcome::P, bits - 1)?;
        let lost = match self.learn_set(ruleset, Outcome::P, bits)? {
            Some(lost) if smaller.as_ref() == Some(&lost) => lost,
            _ => return Ok(Value::None),
        };
        Ok(match self.judge_lost(ruleset, &lost)? {
            Some(true) => record(ruleset, lost, true),
            Some(false) => Value::None,
            None => record(ruleset, lost, false),
        })
    }

    fn proved_automaton(&mut self, game: &Game, ruleset: &Ruleset, most: u32) -> Proof<Value> {
        let found = self.learn_up_to(most, game, ruleset, Measure::Outcome, &mut |_| Ok(Flow::Continue))?;
        let Some(theorem) = found else { return Ok(Value::None) };
        let theorem = self.remember(ruleset, Measure::Outcome, theorem);
        // What was learned may also accept cells beyond the table that are no positions.
        Ok(record(ruleset, game.lost(&theorem.values)?, true))
    }

    pub(super) fn by_learning(
        &mut self,
        game: &Game,
        ruleset: &Ruleset,
        measure: Measure,
        on_partial: OnPartial,
    ) -> Proof<Option<Theorem>> {
        let most = self.most_side_bits(ruleset, measure, BITS_IN_PASSING)?;
        self.learn_up_to(most, game, ruleset, measure, on_partial)
    }

    /// The binary logarithm of the side of the largest table to learn from.
    fn most_side_bits(&mut self, ruleset: &Ruleset, measure: Measure, most_cell_bits: u32) -> Result<u32> {
        let index = self.examined(ruleset)?;
        let cell_bits = match (&self.engines[index].engine, measure) {
            (Engine::Dense(dense), Measure::Outcome) if dense.has_outcomes && dense.has_only_rays() => BITS_BY_RAYS,
            (Engine::Dense(dense), Measure::Outcome) if dense.has_outcomes => BITS_BY_OUTCOMES,
            _ => BITS_BY_POSITIONS,
        };
        Ok((cell_bits.min(most_cell_bits) / ruleset.arity() as u32).min(MAX_SIDE_BITS))
    }

    /// Learns from tables with sides of up to `2^most`, until the judge agrees.
    fn learn_up_to(
        &mut self,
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
            let Some(values) = self.learn_candidate(game, ruleset, measure, bits)? else { continue };
            let steps = match game.is_plainly_wrong(measure, &values)? {
                true => STEPS_TO_LOCATE,
                // The larger the table was, the more a candidate from it deserves.
                false => STEPS_TO_JUDGE.max(1 << (ruleset.arity() as u32 * bits).min(40)),
            };
            match attempted(game.judge_within(steps, measure, &values))? {
                Some(Verdict::Right) => {
                    let states =
                        if measure == Measure::Outcome { game.lost(&values)?.states() } else { values.states() };
                    let source =
                        format!("an automaton of {states} states for {}, learned from a table", ruleset.brief());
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
        &mut self,
        game: &Game,
        ruleset: &Ruleset,
        measure: Measure,
        bits: u32,
    ) -> Proof<Option<Automaton>> {
        if measure == Measure::Outcome {
            let Some(mut lost) = self.learn_from_table(ruleset, Outcome::P, bits)? else { return Ok(None) };
            // The rules settle what the table leaves open far more cheaply than the next table would.
            if game.is_lost_set_maximal() {
                lost.widen(|wider| Ok(!game.is_plainly_wrong(measure, &game.candidate(wider, None)?)?))?;
            }
            let drawn = self.learn_draws(game, ruleset, bits)?;
            return game.candidate(&lost.minimal(&self.budget)?, drawn.as_ref()).map(Some);
        }
        let sample = self.sample(ruleset, measure, (1 << bits) - 1)?;
        let within = sample.iter().filter(|(_, value)| value >> bits == 0);
        let pairs: Vec<_> = within.map(|(cell, value)| [point(cell), vec![*value]].concat()).collect();
        let Some(values) = prove::learn(ruleset.arity() + 1, bits, &pairs, &self.budget)? else { return Ok(None) };
        game.allowed(measure, &values.minimal(&self.budget)?).map(Some)
    }

    pub(super) fn learn_draws(&mut self, game: &Game, ruleset: &Ruleset, bits: u32) -> Result<Option<Automaton>> {
        if game.has_draws() { self.learn_set(ruleset, Outcome::D, bits) } else { Ok(None) }
    }

    fn learn_set(&mut self, ruleset: &Ruleset, outcome: Outcome, bits: u32) -> Result<Option<Automaton>> {
        self.learn_from_table(ruleset, outcome, bits)?.map(|learned| learned.minimal(&self.budget)).transpose()
    }

    fn learn_from_table(&mut self, ruleset: &Ruleset, outcome: Outcome, bits: u32) -> Result<Option<Learned>> {
        let points = self.having(ruleset, outcome, (1 << bits) - 1)?;
        prove::learn(ruleset.arity(), bits, &points, &self.budget)
    }

    /// The positions with this outcome and with coordinates up to `bound`.
    fn having(&mut self, ruleset: &Ruleset, outcome: Outcome, bound: i64) -> Result<Vec<Vec<u64>>> {
        if outcome == Outcome::P
            && let Some(lost) = self.lost_by_table(ruleset, bound)?
        {
            return Ok(lost.cells().map(|cell| point(&cell)).collect());
        }
        let sample = self.sample(ruleset, Measure::Outcome, bound)?;
        Ok(sample.iter().filter(|(_, value)| *value == outcome as u64).map(|(cell, _)| point(cell)).collect())
    }

    /// Every position with coordinates up to `bound`, and its value.
    pub(super) fn sample(&mut self, ruleset: &Ruleset, measure: Measure, bound: i64) -> Result<Vec<(Vec<i64>, u64)>> {
        let mut all = vec![];
        interp::each_position(self, ruleset, Some(bound), &mut |this, coords| {
            let game = Value::from(ruleset.game_at(coords.iter().cloned())).as_contest()?;
            let value = match measure {
                Measure::Grundy => this.grundy(&game)?.as_count()? as u64,
                Measure::Outcome => this.outcome(&game, None)? as u64,
            };
            all.extend(ruleset.at(coords.iter().cloned()).cell().map(|cell| (cell.to_vec(), value)));
            Ok(Flow::Continue)
        })?;
        Ok(all)
    }
}
