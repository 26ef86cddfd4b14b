//! Learns an automaton for a game's values from ever larger tables, in whichever digits they suit.

use num_bigint::BigUint;

use super::samples::{Sampler, having};
use super::trials::{Finding, OnPartial, Trial};
use crate::base::Budget;
use crate::prove::{
    Automaton, Digits, End, Game, Learned, Logic, Measure, Points, Proof, Quotients, STEPS_TO_JUDGE, Subject, System,
    Theorem, attempted, either_way, learn, within,
};
use crate::solver::state::Solver;
use crate::theory::Outcome;

/// Binary digits have the tables up to this many cells to themselves, as most sets that suit others suit them too.
const CELLS_FOR_BINARY: u32 = 18;
/// From so many points on, only the digits go on in which the residuals grow more slowly than this.
const POINTS_TO_CHOOSE_BY: usize = 1 << 17;
const HOPELESS_GROWTH: f64 = 0.7;
/// How many of the points past those that an automaton was learned from it must accept.
const PREDICTIONS: usize = 256;

pub fn systems() -> Vec<System> {
    let ostrowski = |quotient| System::Ostrowski(Quotients::constant(quotient));
    let mut all = vec![System::BINARY, System::FIBONACCI, System::Base(3), ostrowski(2), ostrowski(3)];
    all.extend(System::for_root_of(3));
    all.extend([System::Base(5), ostrowski(5), System::Base(6), System::Base(7), System::Base(10)]);
    all
}

/// The state of the search in one kind of digits.
struct Learner {
    digits: Digits,
    /// No table up to this side would teach anything new.
    known_side: u64,
    /// The points and the residuals of its last table.
    counts: [f64; 2],
    /// As what power of the points the residuals last grew. It falls towards 0 where there is an automaton.
    growth: f64,
}

/// Goes on until the judge agrees, or the tables are too large.
pub fn by_learning(
    solver: &mut Solver,
    sampler: &Sampler,
    subject: &Subject,
    wanted: Option<System>,
    limit: Option<usize>,
    on_partial: OnPartial,
) -> Proof<Option<Theorem>> {
    let ends = |system| if let System::Base(_) = system { &[End::Highest, End::Lowest][..] } else { &[End::Highest] };
    let systems = wanted.map_or_else(systems, |system| vec![system]);
    let all = systems.iter().flat_map(|&system| ends(system).iter().map(move |&end| system.from(end)));
    let mut learners =
        Vec::from_iter(all.map(|digits| Learner { digits, known_side: 0, counts: [1.0; 2], growth: 0.0 }));
    let (sides, budget, topic) = (sampler.sides(limit), solver.budget.clone(), &subject.topic);
    let side_for_all = sides[sides.len() - 1].min(1 << (CELLS_FOR_BINARY / topic.arity().max(2) as u32));
    let has_draws = topic.measure == Measure::Outcome && topic.ruleset.rules().declares_a_draw();
    for &side in &sides {
        let is_due = |learner: &Learner| {
            let may_start = learner.digits.system == systems[0] || side >= side_for_all;
            may_start && learner.digits.system.weights_to(side as u64).last() > Some(&learner.known_side)
        };
        if !learners.iter().any(is_due) {
            continue;
        }
        let before = solver.budget.steps();
        let points = sampler.points(solver, side)?;
        let draws = has_draws.then(|| having(solver, topic, Outcome::D, &sampler.bounds(side))).transpose()?;
        let is_last =
            sides.last() == Some(&side) || (limit.is_none() && sampler.is_too_slow(solver.budget.steps() - before));
        // The digits and the residuals of the last candidate that failed.
        let mut rival = None;
        for learner in learners.iter_mut().filter(|learner| is_due(learner)) {
            let Some((learned, drawn)) = learner.study(side, &points, draws.as_ref(), &budget)? else { continue };
            // What is far harder to read from this end is unlikely to be right from it sooner.
            let is_outdone = |(digits, residuals): (Digits, f64)| {
                digits == learner.digits.reversed() && 1.2 * residuals < learner.counts[1]
            };
            if rival.replace((learner.digits, learner.counts[1])).is_some_and(is_outdone) && !is_last {
                continue;
            }
            let candidate =
                |game: &Game, _: &Logic| candidate(game, topic.measure, learned.clone(), drawn.as_ref(), &budget);
            // The larger the table was, the more a candidate from it deserves.
            let steps = STEPS_TO_JUDGE.max((side as u64).saturating_pow(topic.arity() as u32).min(1 << 36));
            let trial = Trial { subject, digits: learner.digits, steps, budget: &budget };
            let is_first = learner.digits.system == systems[0];
            match trial.of(candidate, is_first.then_some(&mut |so_far| on_partial(so_far)))? {
                Finding::Right(values) => return theorem(subject, values, &budget).map(Some),
                Finding::Settled => return Ok(None),
                Finding::Wrong(Some(at)) => {
                    learner.known_side = learner.known_side.max(at.try_into().unwrap_or(u64::MAX))
                }
                Finding::Wrong(None) | Finding::Unknown => {}
            }
        }
        if topic.encoding.is_none() {
            let is_promising =
                learners.iter().any(|learner| learner.known_side > 0 && learner.growth < HOPELESS_GROWTH);
            solver.entry(&topic.ruleset).last_table = (side - 1, is_promising);
        }
        if is_last {
            break;
        }
        if side >= side_for_all && (points.len() >= POINTS_TO_CHOOSE_BY || sampler.is_large(side)) {
            // With a limit, the most promising goes on in any case.
            let best = learners.iter().map(|learner| learner.growth).fold(f64::INFINITY, f64::min);
            let is_asked_for = |learner: &Learner| limit.is_some() && learner.growth == best;
            learners.retain(|learner| learner.growth < HOPELESS_GROWTH || is_asked_for(learner));
        }
    }
    Ok(None)
}

impl Learner {
    /// An automaton for the points and one for the draws, if the table shows them.
    fn study(
        &mut self,
        side: i64,
        points: &Points,
        draws: Option<&Points>,
        budget: &Budget,
    ) -> Proof<Option<(Learned, Option<Automaton>)>> {
        let weights = self.digits.system.weights_to(side as u64);
        let (places, own_side) = (weights.len() - 1, weights[weights.len() - 1]);
        let lesson = learn(self.digits, places, points, budget)?;
        let beyond = || points.iter().filter(|point| point.iter().any(|&entry| u64::from(entry) >= own_side));
        let unused = beyond().count();
        let counts = [(points.len() - unused) as f64 + 1.0, lesson.residuals as f64];
        // A sparse set's residuals still grow with the digits, so the points count as at least doubling.
        self.growth = (counts[1] / self.counts[1]).ln() / (counts[0] / self.counts[0]).max(2.0).ln();
        (self.known_side, self.counts) = (own_side, counts);
        let Some(learned) = lesson.learned else { return Ok(None) };
        let minimal = learned.minimal(budget)?;
        let is_foreseen = |point: &[u32]| minimal.has(&Vec::from_iter(point.iter().map(|&entry| BigUint::from(entry))));
        if self.digits.system != System::BINARY && !beyond().step_by(1 + unused / PREDICTIONS).all(is_foreseen) {
            return Ok(None);
        }
        let drawn = draws.map(|draws| learn(self.digits, places, draws, budget)).transpose()?;
        Ok(Some((learned, drawn.and_then(|lesson| lesson.learned).map(|drawn| drawn.minimal(budget)).transpose()?)))
    }
}

fn candidate(
    game: &Game,
    measure: Measure,
    mut learned: Learned,
    drawn: Option<&Automaton>,
    budget: &Budget,
) -> Proof<Automaton> {
    if measure != Measure::Outcome {
        return game.allowed(&learned.minimal(budget)?);
    }
    // The rules settle what the table leaves open far more cheaply than the next table would.
    if game.is_lost_set_maximal() {
        learned.widen(|wider| Ok(!game.is_plainly_wrong(&game.candidate(wider, None)?)?))?;
    }
    game.candidate(&learned.minimal(budget)?, drawn)
}

fn theorem(subject: &Subject, values: Automaton, budget: &Budget) -> Proof<Theorem> {
    let states = match subject.topic.measure {
        Measure::Outcome => shown(subject, &values, budget)?.states(),
        Measure::Grundy(_) => values.states(),
    };
    let source = format!("an automaton of {states} states for {}, learned from a table", subject.topic.ruleset.brief());
    Ok(Theorem { topic: subject.topic.clone(), values, source })
}

/// The P-positions as `automaton` gives them.
pub fn shown(subject: &Subject, values: &Automaton, budget: &Budget) -> Proof<Automaton> {
    let lost = |logic: &Logic| Game::new(subject, logic)?.positions_with(Outcome::P, values);
    readable(either_way(values.digits.system, budget, lost)?, budget)
}

/// An integer base is read from the lowest digit, unless that takes far more states.
pub fn readable(set: Automaton, budget: &Budget) -> Proof<Automaton> {
    const FEW_STATES: usize = 2000;
    let System::Base(_) = set.digits.system else { return Ok(set) };
    let lowest = attempted(within(STEPS_TO_JUDGE, budget, || {
        Ok(set.clone().reading(End::Lowest, budget)?.minimised(budget)?)
    }))?;
    Ok(lowest.filter(|lowest| lowest.states() <= FEW_STATES.max(set.states())).unwrap_or(set))
}
