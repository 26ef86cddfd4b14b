//! What a page calls positions and moves.

use crate::base::{Map, words};
use crate::session::play::Turn;
use crate::solver::Move;
use crate::value::{Game, Style, Value};

const LONGEST: usize = 120;
/// A longer position is named by what the move has changed.
const SHORT: usize = 48;

fn clipped(value: Value) -> String {
    value.spelled(Style::Unicode, LONGEST).0
}

pub fn spelled(game: &Game) -> String {
    clipped(game.clone().into())
}

/// `x = 3, free − {4}`, if the move stays in its ruleset.
fn changes(before: &Game, after: &Game) -> Option<String> {
    let (old, new) = before.position().zip(after.position()).filter(|(old, new)| old.ruleset == new.ruleset)?;
    let coords = old.ruleset.rules().coordinates.iter().zip(old.coords.iter().zip(&new.coords));
    let change = |name, old: &Value, new: &Value| match (old, new) {
        (Value::Set(old), Value::Set(new)) => {
            let differences = [("−", old, new), ("+", new, old)].map(|(sign, these, those)| {
                let only = Vec::from_iter(these.iter().filter(|item| !those.contains(item)).cloned());
                if only.is_empty() { String::new() } else { format!(" {sign} {}", clipped(Value::set(only))) }
            });
            format!("{name}{}", differences.concat())
        }
        _ => format!("{name} = {}", clipped(new.clone())),
    };
    let changed = coords.filter(|(_, (old, new))| old != new).map(|(its, (old, new))| change(&its.name, old, new));
    Some(words::join(changed, ", ")).filter(|text| !text.is_empty())
}

/// The name of a move that says what is done, where positions are long.
pub fn deed(turn: &Turn, made: &Move) -> Option<String> {
    let is_long = spelled(&turn.game).len() > SHORT && turn.game.terms().len() == 1;
    is_long.then(|| changes(&turn.game, &made.result)).flatten()
}

/// By what becomes of the part.
pub fn by_result(turn: &Turn, made: &Move) -> String {
    let part = turn.part(made.part);
    let result = clipped(match part.position().zip(made.result.position()) {
        Some((old, new)) if old.ruleset == new.ruleset && new.coords.len() > 1 => Value::tuple(new.coords.to_vec()),
        _ => made.result.clone().into(),
    });
    if turn.game.terms().len() > 1 { format!("{} → {result}", spelled(&part)) } else { result }
}

/// Numbers the names that different moves share. Equal parts of a sum may keep one name for one move.
pub fn tell_apart(names: &mut [String], turn: &Turn) {
    let mut known: Map<String, Vec<usize>> = Map::default();
    let is_same =
        |a: &Move, b: &Move| (turn.part(a.part), &a.result, &a.gain) == (turn.part(b.part), &b.result, &b.gain);
    for (index, name) in names.iter_mut().enumerate() {
        let namesakes = known.entry(name.clone()).or_default();
        let place = namesakes.iter().position(|&other| is_same(&turn.moves[other], &turn.moves[index]));
        let place = place.unwrap_or_else(|| {
            namesakes.push(index);
            namesakes.len() - 1
        });
        if place > 0 {
            *name += &format!(" [{}]", place + 1);
        }
    }
}
