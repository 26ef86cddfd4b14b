//! Puzzles whose moves add constant vectors. The entries of a list count as coordinates, as many as the start has.

use super::goals::{Region, regions};
use super::linear::Linear;
use super::partial::{Reach, Stop, or_out_of_reach};
use super::specialise::Specialiser;
use super::term::Term;
use crate::base::Result;
use crate::interp::Host;
use crate::value::{Position, Value};

const MAX_ENTRIES: usize = 200;
const MAX_MOVES: usize = 4096;

/// A relaxation of a puzzle: guards and `require` are left out, so it allows every real solution and maybe more.
pub struct Additions {
    pub start: Vec<i64>,
    /// Which entries cannot be negative.
    pub natural: Vec<bool>,
    /// Without repeats, and without the move that changes nothing.
    pub moves: Vec<Vec<i64>>,
    /// Every goal lies in one of these.
    pub goals: Vec<Region>,
}

/// Coordinates as one vector, if they are machine integers and lists of them.
pub fn entries(coords: &[Value]) -> Option<Vec<i64>> {
    let all = coords.iter().flat_map(|coord| coord.items().map_or(std::slice::from_ref(coord), |items| &items[..]));
    all.map(Value::small).collect()
}

/// How many of those entries each coordinate has.
pub fn lengths(coords: &[Value]) -> Vec<usize> {
    coords.iter().map(|coord| coord.items().map_or(1, |items| items.len())).collect()
}

impl Additions {
    /// None unless every move adds a constant and nothing clamps.
    pub fn of(host: &mut dyn Host, position: &Position) -> Result<Option<Additions>> {
        match Specialiser::new(host, MAX_MOVES).additions(position) {
            Ok(additions) => Ok(Some(additions)),
            Err(Stop::OutOfReach(_)) => Ok(None),
            Err(Stop::Error(error)) => Err(error),
        }
    }
}

impl Specialiser<'_> {
    fn additions(&mut self, Position { ruleset, coords }: &Position) -> Reach<Additions> {
        let game = ruleset.rules();
        let start = or_out_of_reach(entries(coords).filter(|all| all.len() <= MAX_ENTRIES && game.clamps.is_empty()))?;
        let (mut scope, before) = or_out_of_reach(self.enter(ruleset, &lengths(coords)))?;
        let natural = self.vars.iter().map(|var| var.low == 0).collect();
        let mut moves = vec![];
        for rule in &game.moves {
            self.nest(&mut scope, &rule.steps, vec![], &mut |this, scope, _| {
                let after = or_out_of_reach(
                    Some(this.target(scope, ruleset, &rule.target, &before)?.0).filter(|parts| parts.len() == 1),
                )?;
                let change = |(new, old): (&Term, _)| {
                    Linear::difference(new, old).filter(|_| new.is_integral(&this.vars))?.as_constant()
                };
                let pairs = after.iter().flatten().zip(before.iter().flatten());
                let added: Vec<i64> = or_out_of_reach(pairs.map(change).collect())?;
                if added.iter().any(|&amount| amount != 0) && !moves.contains(&added) {
                    moves.push(added);
                }
                or_out_of_reach((moves.len() <= MAX_MOVES).then_some(()))
            })?;
        }
        let mut goals = vec![];
        for goal in &game.goals {
            match self.bool(&mut scope, goal) {
                Ok(goal) => goals.extend(regions(&goal, &self.vars, start.len())),
                Err(Stop::OutOfReach(_)) => goals.push(Region::new()),
                Err(error) => return Err(error),
            }
        }
        Ok(Additions { start, natural, moves, goals })
    }
}
