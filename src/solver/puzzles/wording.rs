//! The record that `solve` gives, and its proofs in words.

use num_bigint::BigInt;
use num_traits::Zero;

use crate::algorithms::puzzle::lattice::Invariant;
use crate::algorithms::puzzle::separation::Separation;
use crate::algorithms::search::Searched;
use crate::base::words;
use crate::solver::request::Solution;
use crate::value::{Coords, Detail, Line, Position, Record, Value};

const MAX_PRINTED_MOVES: usize = 2000;
const MAX_PRINTED_VALUES: usize = 12;

pub const NO_COUNTS: &str = "every move adds constants to the coordinates, and however many times each is made, \
    in whatever order, the start plus those amounts is not a position that meets the goal";

fn record(status: &str, moves: Option<Vec<Value>>, reason: Option<&str>, lines: Vec<Line>) -> Value {
    let length = moves.as_ref().map(Vec::len).into();
    let fields = vec![
        ("status", Value::text(status)),
        ("moves", moves.map(Value::list).into()),
        ("length", length),
        ("reason", reason.map(Value::text).into()),
    ];
    Record::value("solve", fields, Detail::Lines(lines))
}

pub fn unsolved(status: &str, reason: &str) -> Value {
    record(status, None, Some(reason), vec![vec![format!("{status}: {reason}").into()]])
}

pub fn solved(start: &Position, moves: Vec<Value>, path: &[Coords]) -> Value {
    let position = |coords: &Coords| Value::from(start.ruleset.game_at(coords.iter().cloned())).into();
    // A move that is named by its coordinates needs no name beside them.
    let label = |(name, to): (&Value, &Coords)| match name.letters() {
        Some(letters) if *name != Position::coords_value(to) => letters.iter().chain(&[' ', ' ']).collect(),
        _ => String::new(),
    };
    let labels: Vec<String> = moves.iter().zip(path).take(MAX_PRINTED_MOVES).map(label).collect();
    let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
    let digits = labels.len().to_string().len();
    let mut lines =
        vec![vec![format!("solved in {} from ", words::plural(moves.len(), "move")).into(), position(&start.coords)]];
    for (number, (label, to)) in (1..).zip(labels.iter().zip(path)) {
        lines.push(vec![format!("  {number:digits$}. {label:width$}").into(), position(to)]);
    }
    if moves.len() > labels.len() {
        lines.push(vec![
            format!("  and {} more, all in `.moves`", words::grouped((moves.len() - labels.len()) as u64)).into(),
        ]);
    }
    record("solved", Some(moves), None, lines)
}

pub fn separation_in_words(start: &Position, entries: &[i64], proof: &Separation) -> String {
    let named = start.ruleset.rules().coordinates.iter().zip(&start.coords).map(|(coordinate, value)| {
        format!("{}{}", if value.items().is_some() { "the entries of " } else { "" }, coordinate.name)
    });
    let subject = words::list(named, "and");
    let verb = if matches!(&start.coords[..], [only] if only.is_integer()) { "comes" } else { "sum" };
    let kept = |invariant: &Invariant| {
        let modulo = if invariant.modulus.is_zero() { String::new() } else { format!(" modulo {}", invariant.modulus) };
        let (weights, value) = (words::join(&invariant.weights, ", "), invariant.at(entries));
        format!("{subject} weighted {weights} {verb} to {value}{modulo} at the start and after every move")
    };
    let goal = if proof.exact.is_empty() { "goal" } else { "goal that agrees with that" };
    let goals = if proof.sums.len() == 1 { format!("every {goal}") } else { "some goals".to_owned() };
    let mut parts: Vec<String> = proof.exact.iter().map(kept).collect();
    for (invariant, values) in &proof.sums {
        let mut shown: Vec<String> = values.iter().take(MAX_PRINTED_VALUES).map(BigInt::to_string).collect();
        shown
            .extend((values.len() > MAX_PRINTED_VALUES).then(|| format!("others but never {}", invariant.at(entries))));
        parts.push(format!("{}, and to {} at {goals}", kept(invariant), words::list(shown, "or")));
    }
    match proof.sums.len() {
        0 if parts.is_empty() => parts.push("no position meets the goal".to_owned()),
        0 => parts.push("no goal agrees with that".to_owned()),
        1 => {}
        _ => parts.push("every goal differs from the start in one of these sums".to_owned()),
    }
    parts.join("; ")
}

/// What a search with this limit has found.
pub fn solution(searched: Searched<Coords>, limit: usize) -> Solution {
    match searched {
        Searched::Path(path) => Solution::Solved(path),
        Searched::Exhausted(count) => Solution::Impossible(format!(
            "every state that can be reached was seen ({}), and none is a goal",
            words::plural(count, "state")
        )),
        Searched::Limit => Solution::Unknown(format!(
            "the search met no goal within its limit of {}; `limit:` sets another",
            words::plural(limit, "state")
        )),
    }
}
