//! Learns an automaton for a game's values from ever larger tables, in whichever digits they suit.

use num_bigint::BigUint;

use super::samples::{Sampler, having};
use super::trials::{Finding, OnPartial, Trial};
use crate::base::Budget;
use crate::ir::Ending;
use crate::prove::{
    Automaton, Digits, End, Game, Learned, Logic, Measure, Points, Proof, Quotients, STEPS_TO_JUDGE, Subject, System,
    Theorem, attempted, either_way, learn,
};
use crate::solver::state::Solver;
use crate::theory::Outcome;

/// Binary digits have the tables up to this many cells to themselves, as most sets that suit others suit them too.
const CELLS_FOR_BINARY: u32 = 18;
/// From so many points on, only the digits that suit the table best go on.
const POINTS_TO_CHOOSE_BY: usize = 1 << 15;
/// How many of the points past those that an automaton was learned from it must accept.
const PREDICTIONS: usize = 256;

fn systems() -> Vec<System> {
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
    /// The residuals for each point in its last table, and by what factor they grew from the one before.
    density: f64,
    residuals: usize,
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
    let ends = |system| if let System::Base(_) = system { &[End::Lowest, End::Highest][..] } else { &[End::Highest] };
    let systems = wanted.map_or_else(systems, |system| vec![system]);
    let all = systems.iter().flat_map(|&system| ends(system).iter().map(move |&end| system.from(end)));
    let mut learners =
        Vec::from_iter(all.map(|digits| Learner { digits, known_side: 0, density: 0.0, residuals: 0, growth: 0.0 }));
    let (sides, budget, topic) = (sampler.sides(limit), solver.budget.clone(), &subject.topic);
    let side_for_all = sides[sides.len() - 1].min(1 << (CELLS_FOR_BINARY / topic.arity().max(2) as u32));
    let has_draws =
        topic.measure == Measure::Outcome && topic.ruleset.rules().endings.iter().any(|its| its.0 == Ending::Draw);
    for side in sides {
        let is_due = |learner: &Learner| {
            let may_start = learner.digits.system == systems[0] || side >= side_for_all;
            may_start && learner.digits.system.weights_to(side as u64).last() > Some(&learner.known_side)
        };
        if !learners.iter().any(is_due) {
            continue;
        }
        let t = std::time::Instant::now();
        let points = sampler.points(solver, side)?;
        if std::env::var("TRACE").is_ok() {
            eprintln!("side {side}: {} points {:?}", points.len(), t.elapsed());
        }
        let draws = has_draws.then(|| having(solver, topic, Outcome::D, &sampler.bounds(side))).transpose()?;
        for learner in learners.iter_mut().filter(|learner| is_due(learner)) {
            let Some((learned, drawn)) = learner.study(side, &points, draws.as_ref(), &budget)? else { continue };
            let candidate =
                |game: &Game, _: &Logic| candidate(game, topic.measure, learned.clone(), drawn.as_ref(), &budget);
            // The larger the table was, the more a candidate from it deserves.
            let steps = STEPS_TO_JUDGE.max((side as u64).saturating_pow(topic.arity() as u32).min(1 << 36));
            let trial = Trial { subject, system: learner.digits.system, steps, budget: &budget };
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
        if points.len() >= POINTS_TO_CHOOSE_BY && side >= side_for_all {
            let best = learners.iter().map(|learner| learner.density).fold(f64::INFINITY, f64::min);
            learners.retain(|learner| learner.density <= 2.0 * best || learner.digits == Digits::BINARY);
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
        let t = std::time::Instant::now();
        let lesson = learn(self.digits, places, points, budget)?;
        let beyond = || points.iter().filter(|point| point.iter().any(|&entry| u64::from(entry) >= own_side));
        let unused = beyond().count();
        self.growth = lesson.residuals as f64 / self.residuals.max(1) as f64;
        (self.known_side, self.residuals) = (own_side, lesson.residuals);
        self.density = lesson.residuals as f64 / (points.len() - unused + 1) as f64;
        if std::env::var("TRACE").is_ok() {
            eprintln!(
                " {} {:?}: res {} dens {:.4} growth {:.2} {} {:?}",
                self.digits.system,
                self.digits.first,
                self.residuals,
                self.density,
                self.growth,
                lesson.learned.is_some(),
                t.elapsed()
            );
        }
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

/// The P-positions as `automaton` gives them. An integer base is read from the lowest digit, unless that takes far more
/// states.
pub fn shown(subject: &Subject, values: &Automaton, budget: &Budget) -> Proof<Automaton> {
    const FEW_STATES: usize = 2000;
    let system = values.digits.system;
    let lost = either_way(system, budget, |logic| Game::new(subject, logic)?.positions_with(Outcome::P, values))?;
    let System::Base(_) = system else { return Ok(lost) };
    let lowest = attempted(crate::prove::within(STEPS_TO_JUDGE, budget, || {
        Ok(lost.clone().reading(End::Lowest, budget)?.minimised(budget)?)
    }))?;
    if std::env::var("TRACE").is_ok() {
        eprintln!("shown {} / {:?}", lost.states(), lowest.as_ref().map(|l| l.states()));
    }
    Ok(lowest.filter(|lowest| lowest.states() <= FEW_STATES.max(lost.states())).unwrap_or(lost))
}
