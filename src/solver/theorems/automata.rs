//! The question `automaton(G)`.

use super::certificates::for_automaton;
use super::discovery::theorem;
use super::learning::shown;
use super::negatives::is_lost_below_zero;
use super::periods::lost_by_period;
use super::samples::{BITS_BY_POSITIONS, having};
use crate::base::Result;
use crate::prove::{self, Automaton, Digits, Game, Measure, Proof, Subject, System, Topic, attempted, either_way};
use crate::solver::state::Solver;
use crate::theory::Outcome;
use crate::value::{Detail, Machine, Record, Ruleset, Value};

const MOST_PLACES: u32 = 12;

fn record(ruleset: &Ruleset, lost: Automaton, proved: bool, certificate: Option<String>) -> Value {
    let Digits { system, first } = lost.digits;
    let fields = vec![
        ("states", lost.states().into()),
        ("proved", proved.into()),
        ("numeration", Value::text(&system.to_string())),
        ("first_digit", Value::text(first.name())),
    ];
    let machine = Machine {
        tracks: ruleset.rules().coordinates.iter().map(|coordinate| coordinate.name.clone()).collect(),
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
        return Ok(attempted(proved(solver, &subject, limit))?.into());
    }
    // Without the rules as relations, it must at least be what two tables agree on.
    let most = limit.map_or(MOST_PLACES, |side| side.max(2).ilog2());
    let places = most.min(BITS_BY_POSITIONS / ruleset.arity() as u32).max(1) as usize;
    let points = having(solver, &topic, Outcome::P, &vec![(1 << places) - 1; ruleset.arity()])?;
    let learned = |places| {
        let lesson = prove::learn(Digits::BINARY, places, &points, &solver.budget)?;
        lesson.learned.map(|learned| learned.minimal(&solver.budget)).transpose()
    };
    let lost = match (learned(places - 1)?, learned(places)?) {
        (Some(smaller), Some(lost)) if smaller == lost && !is_lost_below_zero(solver, &topic)? => lost,
        _ => return Ok(Value::None),
    };
    Ok(match lost_by_period(solver, ruleset)? {
        Some(truth) if truth != lost => Value::None,
        truth => record(ruleset, lost, truth.is_some(), None),
    })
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
    Ok(record(&subject.topic.ruleset, lost, true, certificate))
}
