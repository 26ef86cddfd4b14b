//! Puzzles whose moves add constant vectors. The entries of a list count as coordinates, as many as the start has.

use super::goals::{Region, regions};
use super::interval::Interval;
use super::linear::Linear;
use super::partial::{OUT_OF_REACH, Partial, Reach, Stop, or_out_of_reach};
use super::specialise::{Scope, Specialiser};
use super::term::{Op, Term};
use crate::base::Result;
use crate::interp::Host;
use crate::ir::{self, Collection, Kind, Target};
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
    all.map(|entry| if let Value::Int(n) = entry { Some(*n) } else { None }).collect()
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
        let mut scope = Scope::new(ruleset.definition());
        for (slot, value) in ruleset.parameters().iter().enumerate() {
            scope.slots[slot] = Partial::Known(value.clone());
        }
        if let Some(slot) = game.own_slot {
            scope.slots[slot] = Partial::Known(Value::Ruleset(ruleset.clone()));
        }
        let (mut natural, mut before) = (vec![], vec![]);
        for (index, (coordinate, value)) in game.coordinates.iter().zip(coords).enumerate() {
            let interval = match coordinate.kind {
                Kind::Natural | Kind::List => Interval::NATURAL,
                Kind::Int => Interval::ALL,
                _ => return Err(OUT_OF_REACH),
            };
            let length = value.items().map_or(1, |items| items.len());
            let vars: Vec<Term> = (0..length).map(|_| Term::Var(self.fresh(interval))).collect();
            scope.slots[game.slot_of(index)] = match coordinate.kind {
                Kind::List => Partial::Sequence(Collection::List, vars.iter().cloned().map(Partial::Int).collect()),
                _ => Partial::Int(vars[0].clone()),
            };
            natural.resize(natural.len() + length, coordinate.kind != Kind::Int);
            before.push(vars);
        }
        let mut moves = vec![];
        for rule in &game.moves {
            self.nest(&mut scope, &rule.steps, vec![], &mut |this, scope, _| {
                let after = this.entries_after(scope, game, &rule.target, &before)?;
                let change = |(new, old)| Linear::difference(new, old)?.as_constant();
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
                Ok(goal) => goals.extend(regions(&goal, start.len())),
                Err(Stop::OutOfReach(_)) => goals.push(Region::new()),
                Err(error) => return Err(error),
            }
        }
        Ok(Additions { start, natural, moves, goals })
    }

    /// The entries of each coordinate after a move, which must keep their number.
    fn entries_after(
        &mut self,
        scope: &mut Scope,
        game: &ir::Game,
        target: &Target,
        before: &[Vec<Term>],
    ) -> Reach<Vec<Vec<Term>>> {
        let is_list = |coordinate: usize| game.coordinates[coordinate].kind == Kind::List;
        let spread = |coordinate: usize, value: &Partial| match is_list(coordinate) {
            true if value.is_list() => value.items()?.iter().map(Partial::int).collect(),
            true => Err(OUT_OF_REACH),
            false => Ok(vec![value.int()?]),
        };
        let mut after = before.to_vec();
        match target {
            Target::Rewrite(_) => return Err(OUT_OF_REACH),
            Target::Value(expr) => {
                let value = self.eval(scope, expr)?;
                let values = if before.len() == 1 { vec![value] } else { value.items()? };
                or_out_of_reach((values.len() == before.len()).then_some(()))?;
                after = values.iter().enumerate().map(|(index, value)| spread(index, value)).collect::<Reach<_>>()?;
            }
            Target::Updates(updates) => {
                for update in updates {
                    let (coordinate, value) = (update.coordinate, self.eval(scope, &update.value)?);
                    let index = match (&update.indices[..], is_list(coordinate)) {
                        ([], false) => 0,
                        ([], true) if update.operator.is_none() => {
                            after[coordinate] = spread(coordinate, &value)?;
                            continue;
                        }
                        ([indices], true) if let [index] = &indices[..] => {
                            let index = Linear::of(&self.int(scope, index)?).and_then(|index| index.as_constant());
                            or_out_of_reach(index.and_then(|index| usize::try_from(index).ok()))?
                        }
                        _ => return Err(OUT_OF_REACH),
                    };
                    let place = or_out_of_reach(after[coordinate].get_mut(index))?;
                    *place = match update.operator {
                        Some(operator) => place.clone().apply(Op::Arithmetic(operator), value.int()?),
                        None => value.int()?,
                    };
                }
            }
        }
        or_out_of_reach(after.iter().map(Vec::len).eq(before.iter().map(Vec::len)).then_some(after))
    }
}
