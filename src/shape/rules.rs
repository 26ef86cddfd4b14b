//! The rules of a game with integer coordinates, as terms.

use super::interval::Interval;
use super::partial::{OUT_OF_REACH, Partial, Reach, Stop, or_out_of_reach};
use super::specialise::{Scope, Specialiser};
use super::term::{Op, Step, Term};
use crate::base::{Result, Span};
use crate::interp::Host;
use crate::ir::{self, Kind, Target};
use crate::value::{Ruleset, Value};

/// One part of the rules, or the place of what keeps it from having an integer form.
pub type Part<T> = std::result::Result<T, Span>;

pub struct Rules {
    pub arity: usize,
    pub vars: Vec<Interval>,
    /// For each rule that moves, the nests that unrolling made of it.
    pub moves: Vec<Part<Vec<Move>>>,
    /// Each with the coordinate that it bounds.
    pub clamps: Vec<(usize, Part<Term>)>,
    /// Without those that always hold.
    pub requires: Vec<Part<Term>>,
}

#[derive(Clone)]
pub struct Move {
    pub steps: Vec<Step>,
    /// The coordinates of each position of the target, before any clamp.
    pub parts: Vec<Vec<Term>>,
    /// The target was built of positions, so it is an error, not a move withheld, if one does not exist.
    pub is_built: bool,
}

impl Rules {
    /// None unless the game is impartial and every coordinate is an integer. Constant loops of up to `unroll` turns are unrolled.
    pub fn of(host: &mut dyn Host, ruleset: &Ruleset, unroll: usize) -> Result<Option<Rules>> {
        let game = ruleset.rules();
        if game.is_partizan {
            return Ok(None);
        }
        let mut specialiser = Specialiser::new(host, unroll);
        specialiser.own = Some(ruleset.clone());
        let mut scope = Scope::new(ruleset.definition());
        for (slot, value) in ruleset.parameters().iter().enumerate() {
            scope.slots[slot] = Partial::Known(value.clone());
        }
        if let Some(slot) = game.own_slot {
            scope.slots[slot] = Partial::Known(Value::Ruleset(ruleset.clone()));
        }
        for (index, coordinate) in game.coordinates.iter().enumerate() {
            let interval = match coordinate.kind {
                Kind::Natural => Interval::NATURAL,
                Kind::Int => Interval::ALL,
                _ => return Ok(None),
            };
            scope.slots[game.slot_of(index)] = Partial::Int(Term::Var(specialiser.fresh(interval)));
        }
        let mut rules =
            Rules { arity: game.coordinates.len(), vars: vec![], moves: vec![], clamps: vec![], requires: vec![] };
        for clamp in &game.clamps {
            let bound = specialiser.eval(&mut scope, &clamp.bound).and_then(|bound| bound.floor());
            rules.clamps.push((clamp.coordinate, part(bound, clamp.rule.span)?));
        }
        for require in &game.requires {
            rules.requires.push(part(specialiser.bool(&mut scope, &require.condition), require.rule.span)?);
        }
        rules.requires.retain(|condition| *condition != Ok(true.into()));
        for rule in &game.moves {
            let mut moves = vec![];
            let done = specialiser.nest(&mut scope, &rule.steps, vec![], &mut |this, scope, steps| {
                moves.push(this.target(scope, game, &rule.target, steps)?);
                Ok(())
            });
            rules.moves.push(part(done.map(|()| moves), rule.span)?);
        }
        rules.vars = specialiser.vars;
        Ok(Some(rules))
    }

    /// Every move, if all are within reach.
    pub fn all_moves(&self) -> Part<Vec<&Move>> {
        let nests: Part<Vec<&Vec<Move>>> = self.moves.iter().map(|rule| rule.as_ref().map_err(|span| *span)).collect();
        Ok(nests?.into_iter().flatten().collect())
    }

    /// Upper bounds on natural coordinates, lowered to what the clamps allow.
    pub fn clamped(&self, bounds: &[Option<usize>]) -> Vec<Option<usize>> {
        let (mut vars, mut bounds) = (self.vars.clone(), bounds.to_vec());
        for (var, bound) in vars.iter_mut().zip(&bounds) {
            *var = bound.map_or(*var, |bound| Interval::new(0, bound as i128));
        }
        for (axis, term) in self.clamps.iter().filter_map(|(axis, bound)| Some((*axis, bound.as_ref().ok()?))) {
            bounds[axis] = bounds[axis].map(|bound| term.interval(&vars).high.clamp(0, bound as i128) as usize);
        }
        bounds
    }

    pub fn has_constraints(&self) -> bool {
        !self.clamps.is_empty() || !self.requires.is_empty()
    }

    pub fn can_fail(&self, one: &Move) -> bool {
        one.steps.iter().flat_map(Step::terms).chain(one.parts.iter().flatten()).any(|term| term.can_fail(&self.vars))
    }
}

fn part<T>(reached: Reach<T>, rule: Span) -> Result<Part<T>> {
    match reached {
        Ok(value) => Ok(Ok(value)),
        Err(Stop::OutOfReach(span)) => Ok(Err(span.unwrap_or(rule))),
        Err(Stop::Error(error)) => Err(error),
    }
}

impl Specialiser<'_> {
    fn target(&mut self, scope: &mut Scope, game: &ir::Game, target: &Target, steps: Vec<Step>) -> Reach<Move> {
        let arity = game.coordinates.len();
        let coords: Vec<Term> = match target {
            Target::Value(expr) => match self.eval(scope, expr)? {
                Partial::Own(parts) => return Ok(Move { steps, parts, is_built: true }),
                Partial::Known(Value::Game(finished)) if finished.terms().is_empty() => vec![],
                several if several.is_tuple() || several.is_list() => {
                    let coords = several.items()?.iter().map(Partial::int).collect::<Reach<Vec<_>>>()?;
                    or_out_of_reach((game.is_heap_game() || (coords.len() == arity && arity > 1)).then_some(coords))?
                }
                only if arity == 1 => vec![only.int()?],
                _ => return Err(OUT_OF_REACH),
            },
            Target::Rewrite(_) => return Err(OUT_OF_REACH),
            Target::Updates(updates) => {
                let mut coords: Vec<Term> = (0..arity).map(Term::Var).collect();
                for update in updates {
                    or_out_of_reach(update.indices.is_empty().then_some(()))?;
                    let (place, value) = (&mut coords[update.coordinate], self.int(scope, &update.value)?);
                    *place = update
                        .operator
                        .map_or(value.clone(), |operator| place.clone().apply(Op::Arithmetic(operator), value));
                }
                coords
            }
        };
        Ok(Move { steps, parts: coords.chunks(arity).map(<[Term]>::to_vec).collect(), is_built: false })
    }
}
