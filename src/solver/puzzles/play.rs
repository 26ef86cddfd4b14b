//! Plays a puzzle through the interpreter: its moves, their names, and its goal.

use crate::base::{Error, Flow, Map, Result, words};
use crate::interp::{self, Constraints, Host, Label, Reached};
use crate::solver::positions::not_one_position;
use crate::value::{Coords, Position, Ruleset, Style, Value};

const MAX_HINTED: usize = 12;

pub struct Play<'a> {
    host: &'a mut dyn Host,
    start: &'a Position,
    constraints: Constraints<'a>,
}

type EachMove<'a> = &'a mut dyn FnMut(Label, &[Value]) -> Result<Flow>;

/// The one position that a move of a puzzle must reach.
fn only<'r>(ruleset: &Ruleset, reached: Reached<'r>) -> Result<&'r [Value]> {
    match reached {
        Reached::Own(coords) if coords.len() == ruleset.arity() => Ok(coords),
        Reached::Game(game) if let Some(one) = game.position().filter(|one| one.ruleset == *ruleset) => Ok(&one.coords),
        _ => Err(not_one_position(&reached.to_game(ruleset))),
    }
}

fn spelled(value: &Value) -> String {
    value.letters().map_or_else(|| value.spelled(Style::Ascii, usize::MAX).0, |letters| letters.iter().collect())
}

fn without_spaces(value: &Value) -> String {
    spelled(value).replace(' ', "")
}

impl<'a> Play<'a> {
    pub fn new(host: &'a mut dyn Host, start: &'a Position) -> Play<'a> {
        Play { host, start, constraints: Constraints::of(&start.ruleset) }
    }

    pub fn is_goal_at(&mut self, coords: &[Value]) -> Result<bool> {
        self.constraints.is_goal(self.host, coords)
    }

    pub fn each_move(&mut self, from: &[Value], visit: EachMove) -> Result<Flow> {
        let ruleset = &self.start.ruleset;
        interp::labelled_moves(self.host, ruleset, from, &mut |host, label, reached| {
            host.budget().tick()?;
            visit(label, only(ruleset, reached)?)
        })
    }

    /// The legal moves with their names. A label that stands for several positions names none of them.
    fn named_moves(&mut self, from: &[Value]) -> Result<Vec<(Value, Coords)>> {
        let mut moves: Vec<(Option<String>, Coords)> = vec![];
        self.each_move(from, &mut |label, to| {
            moves.push((label.spelled(), to.into()));
            Ok(Flow::Continue)
        })?;
        let mut meanings: Map<&String, Option<&Coords>> = Map::default();
        for (label, to) in moves.iter().filter_map(|(label, to)| Some((label.as_ref()?, to))) {
            meanings.entry(label).or_insert(Some(to)).take_if(|meant| *meant != to);
        }
        let name = |(label, to): &(Option<String>, Coords)| match label {
            Some(label) if meanings[&label].is_some() => (Value::text(label), to.clone()),
            _ => (Position::coords_value(to), to.clone()),
        };
        Ok(moves.iter().map(name).collect())
    }

    pub fn replay(&mut self, moves: &[Value]) -> Result<Coords> {
        let mut coords = self.start.coords.clone();
        for (index, given) in moves.iter().enumerate() {
            let legal = self.named_moves(&coords)?;
            let wanted = match given {
                Value::Game(game)
                    if let Some(one) = game.position().filter(|one| one.ruleset == self.start.ruleset) =>
                {
                    Position::coords_value(&one.coords)
                }
                _ => given.clone(),
            };
            let found = (legal.iter().find(|(name, _)| *name == wanted))
                .or_else(|| legal.iter().find(|(_, to)| spelled(&Position::coords_value(to)) == spelled(&wanted)))
                .or_else(|| {
                    let mut alike = legal.iter().filter(|(name, _)| without_spaces(name) == without_spaces(&wanted));
                    alike.next().filter(|(_, to)| alike.all(|(_, other)| other == to))
                });
            coords = found.ok_or_else(|| self.illegal(index, given, &coords, &legal))?.1.clone();
        }
        Ok(coords)
    }

    fn illegal(&self, index: usize, given: &Value, at: &[Value], legal: &[(Value, Coords)]) -> Error {
        let mut names: Vec<String> = legal.iter().take(MAX_HINTED).map(|(name, _)| name.brief()).collect();
        names.extend((legal.len() > MAX_HINTED).then(|| format!("{} more", legal.len() - MAX_HINTED)));
        let hint = match names.len() {
            0 => "no move is legal there".to_owned(),
            1 => format!("the only legal move there is {}", names[0]),
            _ => format!("the legal moves there are {}", words::list(names, "and")),
        };
        let position = self.start.ruleset.at(at.iter().cloned()).brief();
        Error::new(format!("move {}, {}, is not legal at {position}", index + 1, given.brief())).hint(hint)
    }

    /// The names of the moves along a path, once a replay of those names has reached a goal.
    pub fn checked_moves(&mut self, path: &[Coords]) -> Result<Vec<Value>> {
        let failed = || Error::new("the solution that was found does not replay; this is a bug in sprague");
        let mut names = vec![];
        for (from, to) in [&self.start.coords].into_iter().chain(path).zip(path) {
            names.push(self.named_moves(from)?.into_iter().find(|(_, reached)| reached == to).ok_or_else(failed)?.0);
        }
        let end = self.replay(&names)?;
        if self.is_goal_at(&end)? { Ok(names) } else { Err(failed()) }
    }
}
