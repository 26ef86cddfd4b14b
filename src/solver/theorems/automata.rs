//! The question `automaton(G)`.

use super::certificates::for_automaton;
use super::discovery::theorem;
use super::learning::{shown, systems};
use super::negatives::is_lost_below_zero;
use super::periods::lost_by_period;
use super::samples::{BITS_BY_POSITIONS, having};
use crate::base::{Budget, Name, Result, words};
use crate::prove::{
    self, Automaton, Digits, End, Game, Measure, Points, Proof, Subject, System, Topic, attempted, either_way,
};
use crate::solver::state::Solver;
use crate::theory::Outcome;
use crate::value::{Detail, Machine, Record, Ruleset, Value};

const MOST_PLACES: u32 = 12;

pub fn record(
    tracks: Vec<Name>,
    lost: Automaton,
    is_of_a_game: bool,
    proved: bool,
    certificate: Option<String>,
) -> Value {
    let Digits { system, first } = lost.digits;
    let fields = vec![
        ("states", lost.states().into()),
        ("proved", proved.into()),
        ("numeration", Value::text(&system.to_string())),
        ("first_digit", Value::text(first.name())),
    ];
    let machine = Machine {
        tracks,
        is_of_a_game,
        numeration: system.to_string(),
        first_digit: first.name(),
        radix: system.radix(),
        next: lost.next,
        accepts: lost.accepts,
        certificate,
    };
    Record::value("automaton", fields, Detail::Automaton(machine.into()))
}

pub fn automaton(solver: &mut Solver, ruleset: &Ruleset, limit: Option<usize>) -> Result<Value> {
    let topic = Topic::whole(ruleset, Measure::Outcome);
    if let Some(subject) = attempted(in_reach(solver, &topic))? {
        let found = attempted(proved(solver, &subject, limit))?.into();
        if found == Value::None {
            let (last, is_promising) = solver.entry(ruleset).last_table;
            note_no_automaton(solver, ruleset, last, is_promising);
        }
        return Ok(found);
    }
    // Without the rules as relations, it must at least be what two tables agree on.
    let most = limit.map_or(MOST_PLACES, |side| side.max(2).ilog2());
    let places = most.min(BITS_BY_POSITIONS / ruleset.arity() as u32).max(1) as usize;
    let points = having(solver, &topic, Outcome::P, &vec![(1 << places) - 1; ruleset.arity()])?;
    let learned = |places| {
        let lesson = prove::learn(Digits::BINARY, places, &points, &solver.budget)?;
        lesson.learned.map(|learned| learned.minimal(&solver.budget)).transpose()
    };
    if let (Some(smaller), Some(lost)) = (learned(places - 1)?, learned(places)?)
        && smaller == lost
        && !is_lost_below_zero(solver, &topic)?
        && let truth = lost_by_period(solver, ruleset)?
        && truth.as_ref().is_none_or(|truth| *truth == lost)
    {
        return Ok(record(ruleset.coordinate_names(), lost, true, truth.is_some(), None));
    }
    note_no_automaton(solver, ruleset, (1 << places) - 1, places < (BITS_BY_POSITIONS as usize) / ruleset.arity());
    Ok(Value::None)
}

fn note_no_automaton(solver: &mut Solver, ruleset: &Ruleset, last: i64, may_help: bool) {
    let advice = if may_help { "a larger `limit:` may help" } else { "a larger `limit:` is unlikely to help" };
    let (game, last) = (ruleset.brief(), words::grouped(last as u64));
    solver.notes.insert(format!("no automaton was found for {game} on the coordinates up to {last}; {advice}"));
}

/// One that two cubes agree on, and that fits all the rows. Those fill a cube with this side.
pub fn learned_from(rows: &[(Vec<i64>, bool)], side: i64, budget: &Budget) -> Result<Option<Automaton>> {
    let mut points = Points::new(rows[0].0.len());
    rows.iter().filter(|row| row.1).for_each(|row| points.push(row.0.iter().copied()));
    for system in systems() {
        let digits = system.from(if let System::Base(_) = system { End::Lowest } else { End::Highest });
        let learned =
            |places| prove::learn(digits, places, &points, budget)?.learned.map(|it| it.minimal(budget)).transpose();
        let places = system.weights_to(side as u64).len().saturating_sub(1);
        let fits = |found: &Automaton| {
            rows.iter()
                .all(|(cell, truth)| found.has(&Vec::from_iter(cell.iter().map(|&n| (n as u64).into()))) == *truth)
        };
        if places >= 2
            && let (Some(smaller), Some(found)) = (learned(places - 1)?, learned(places)?)
            && smaller == found
            && fits(&found)
        {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// The subject, if play is proved to end.
fn in_reach(solver: &mut Solver, topic: &Topic) -> Proof<Subject> {
    let subject = Subject::of(solver, topic)?;
    let system = subject.system().unwrap_or(System::BINARY);
    either_way(system, &solver.budget, |logic| Game::new(&subject, logic).map(drop))?;
    Ok(subject)
}

fn proved(solver: &mut Solver, subject: &Subject, limit: Option<usize>) -> Proof<Value> {
    let Some(theorem) = theorem(solver, subject, limit)? else { return Ok(Value::None) };
    let lost = shown(subject, &theorem.values, &solver.budget)?;
    let certificate = attempted(for_automaton(solver, &theorem))?;
    Ok(record(subject.topic.ruleset.coordinate_names(), lost, true, true, certificate))
}
