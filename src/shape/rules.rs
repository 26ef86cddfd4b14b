//! The rules of a game with integer coordinates, as terms. The entries of a list count as coordinates.

use super::interval::Interval;
use super::linear::Linear;
use super::partial::{OUT_OF_REACH, Partial, Reach, Stop, or_out_of_reach, spread};
use super::specialise::{Scope, Specialiser};
use super::term::{Op, Step, Term, Var};
use crate::base::{Result, Span};
use crate::interp::{self, Host};
use crate::ir::{self, Collection, Kind, Target};
use crate::theory::Convention;
use crate::value::{Ruleset, Value};

/// With no more moves than this, every Grundy value has a bit in a word.
const FEW_MOVES: u64 = 61;

/// One part of the rules, or the place of what keeps it from having an integer form.
pub type Part<T> = std::result::Result<T, Span>;

#[derive(Clone)]
pub struct Rules {
    /// The number of integers in a position. The free parameters of a family come last among them.
    pub arity: usize,
    pub vars: Vec<Interval>,
    /// For each rule that moves, the nests that unrolling made of it.
    pub moves: Vec<Part<Vec<Move>>>,
    /// The clamps, then the `require`s.
    pub constraints: Vec<Constraint>,
    pub endings: Vec<Part<Term>>,
}

/// A `require` with its condition, or a `clamp` with its bound.
#[derive(Clone)]
pub struct Constraint {
    /// The coordinate that a clamp bounds.
    pub clamps: Option<Var>,
    pub term: Part<Term>,
}

impl Constraint {
    /// What it says of every position.
    pub fn condition(&self) -> Part<Term> {
        let term = self.term.clone()?;
        Ok(self.clamps.map_or(term.clone(), |axis| Term::Var(axis).at_most(term)))
    }
}

#[derive(Clone)]
pub struct Move {
    pub steps: Vec<Step>,
    /// The coordinates of each position of the target, before any clamp.
    pub parts: Vec<Vec<Term>>,
    /// The target was built of positions, so it is an error, not a move withheld, if one does not exist.
    pub is_built: bool,
    /// Quicker steps with the same cases, from [`Rules::with_listed_turns`].
    pub listed: Option<Vec<Step>>,
}

impl Move {
    pub fn steps_for_code(&self) -> &[Step] {
        self.listed.as_ref().unwrap_or(&self.steps)
    }
}

/// The integers of a position, coordinate by coordinate.
pub type Entries = Vec<Vec<Term>>;

impl Rules {
    /// None unless the game is impartial and every coordinate is an integer. Constant loops of up to `unroll` turns
    /// are unrolled.
    pub fn of(host: &mut dyn Host, ruleset: &Ruleset, unroll: usize) -> Result<Option<Rules>> {
        let has_list = ruleset.rules().coordinates.iter().any(|coordinate| coordinate.kind == Kind::List);
        if has_list { Ok(None) } else { Rules::with_lengths(host, ruleset, &vec![1; ruleset.arity()], unroll) }
    }

    /// For the positions whose lists and tuples have these lengths. A number has length 1.
    pub fn with_lengths(
        host: &mut dyn Host,
        ruleset: &Ruleset,
        lengths: &[usize],
        unroll: usize,
    ) -> Result<Option<Rules>> {
        Rules::read(Specialiser::new(host, unroll), ruleset, lengths)
    }

    /// The same as [`Rules::of`], with what only the prover can read.
    pub fn for_proof(host: &mut dyn Host, ruleset: &Ruleset, unroll: usize) -> Result<Option<Rules>> {
        if ruleset.rules().coordinates.iter().any(|coordinate| coordinate.kind == Kind::List) {
            return Ok(None);
        }
        Rules::read(
            Specialiser { is_for_proof: true, ..Specialiser::new(host, unroll) },
            ruleset,
            &vec![1; ruleset.arity()],
        )
    }

    fn read(mut specialiser: Specialiser, ruleset: &Ruleset, lengths: &[usize]) -> Result<Option<Rules>> {
        let game = ruleset.rules();
        let Some((mut scope, before)) = specialiser.enter(ruleset, lengths).filter(|_| !game.is_partizan) else {
            return Ok(None);
        };
        let parameters = Vec::from_iter(ruleset.free().iter().map(|_| Term::Var(specialiser.fresh(Interval::NATURAL))));
        for (&slot, parameter) in ruleset.free().iter().zip(&parameters) {
            scope.slots[slot] = Partial::Int(parameter.clone());
        }
        if let Some(slot) = game.own_slot.filter(|_| !parameters.is_empty()) {
            scope.slots[slot] = Partial::Member(ruleset.under(Convention::Normal), parameters.clone());
        }
        let arity = specialiser.vars.len();
        let constraints = specialiser.constraints(&mut scope, game, &before)?;
        let mut rules = Rules { arity, vars: vec![], moves: vec![], constraints, endings: vec![] };
        for (_, condition) in &game.endings {
            rules.endings.push(part(specialiser.bool(&mut scope, condition), condition.span)?);
        }
        for rule in &game.moves {
            if let Target::Value(target) = &rule.target
                && interp::may_sum_positions(specialiser.host, &scope.owner, scope.known(), &rule.steps, target)?
            {
                rules.moves.push(Err(target.span));
                continue;
            }
            let mut moves = vec![];
            let done = specialiser.nest(&mut scope, &rule.steps, vec![], &mut |this, scope, steps| {
                let (mut parts, is_built) = this.target(scope, ruleset, &rule.target, &before)?;
                parts.iter_mut().filter(|_| !is_built).for_each(|part| part.extend(parameters.iter().cloned()));
                moves.push(Move { steps, parts, is_built, listed: None });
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

    /// The place of the first part that has no integer form.
    pub fn out_of_reach(&self) -> Option<Span> {
        self.all_moves().err().or_else(|| self.bounds_out_of_reach())
    }

    /// The same among the constraints and the endings.
    pub fn bounds_out_of_reach(&self) -> Option<Span> {
        self.constraints.iter().map(|its| &its.term).chain(&self.endings).find_map(|term| term.as_ref().err().copied())
    }

    /// Upper bounds on natural coordinates, lowered to what the clamps allow.
    pub fn clamped(&self, bounds: &[Option<usize>]) -> Vec<Option<usize>> {
        let (mut vars, mut bounds) = (self.vars.clone(), bounds.to_vec());
        for (var, bound) in vars.iter_mut().zip(&bounds) {
            *var = bound.map_or(*var, |bound| Interval::new(0, bound as i128));
        }
        for (axis, term) in self.constraints.iter().filter_map(|its| Some((its.clamps?, its.term.as_ref().ok()?))) {
            bounds[axis] = bounds[axis].map(|bound| term.proved_interval(&vars).high.clamp(0, bound as i128) as usize);
        }
        bounds
    }

    pub fn has_constraints(&self) -> bool {
        self.constraints.iter().any(|constraint| constraint.condition() != Ok(true.into()))
    }

    /// Whether the move surely leads to one position. A function that is not inlined may give a list of heaps.
    pub fn never_splits(&self, one: &Move) -> bool {
        matches!(&one.parts[..], [part] if part.len() > 1 || part[0].is_integral(&self.vars))
    }

    /// Whether a position has only a few moves, each to one position.
    pub fn has_few_moves(&self) -> bool {
        self.all_moves().is_ok_and(|moves| {
            moves.iter().all(|one| !one.is_built && self.never_splits(one))
                && moves.iter().map(|one| self.most_cases(one)).fold(0, u64::saturating_add) <= FEW_MOVES
        })
    }

    /// At least as many as the cases of the move at any position.
    pub fn most_cases(&self, one: &Move) -> u64 {
        let turns = |(place, step): (usize, &Step)| match step {
            Step::Range { first, last, .. } => Linear::difference(last, first)
                .and_then(|span| u64::try_from(span.upper_bound(&one.steps[..place], &self.vars).max(0) + 1).ok())
                .unwrap_or(u64::MAX),
            Step::Among(_, items) => items.len() as u64,
            Step::If(_) | Step::Let(..) => 1,
        };
        one.steps.iter().enumerate().map(turns).fold(1, u64::saturating_mul)
    }

    pub fn can_fail(&self, one: &Move) -> bool {
        one.steps.iter().flat_map(Step::terms).chain(one.parts.iter().flatten()).any(|term| term.can_fail(&self.vars))
    }
}

pub fn part<T>(reached: Reach<T>, rule: Span) -> Result<Part<T>> {
    match reached {
        Ok(value) => Ok(Ok(value)),
        Err(Stop::OutOfReach(span)) => Ok(Err(span.unwrap_or(rule))),
        Err(Stop::Error(error)) => Err(error),
    }
}

impl Specialiser<'_> {
    /// The scope of a ruleset's rules, with a fresh variable for each integer of a position.
    pub fn enter(&mut self, ruleset: &Ruleset, lengths: &[usize]) -> Option<(Scope, Entries)> {
        let (game, mut scope, mut entries) = (ruleset.rules(), Scope::new(ruleset.definition()), vec![]);
        for (slot, value) in ruleset.parameters().iter().enumerate() {
            scope.slots[slot] = Partial::Known(value.clone());
        }
        if let Some(slot) = game.own_slot {
            scope.slots[slot] = Partial::Known(Value::Ruleset(ruleset.under(Convention::Normal)));
        }
        for (index, (coordinate, &length)) in game.coordinates.iter().zip(lengths).enumerate() {
            let interval = match coordinate.kind {
                Kind::Natural | Kind::List => Interval::NATURAL,
                // The caller must see to it that no move makes an entry of this tuple negative.
                Kind::Any if length > 1 && game.is_on_sequences() => Interval::NATURAL,
                Kind::Int => Interval::ALL,
                _ => return None,
            };
            let vars: Vec<Term> = (0..length).map(|_| Term::Var(self.fresh(interval))).collect();
            let sequence = |kind| Partial::Sequence(kind, vars.iter().cloned().map(Partial::Int).collect());
            scope.slots[game.slot_of(index)] = match coordinate.kind {
                Kind::List => sequence(Collection::List),
                Kind::Any => sequence(Collection::Tuple),
                _ => Partial::Int(vars[0].clone()),
            };
            entries.push(vars);
        }
        Some((scope, entries))
    }

    pub fn constraints(&mut self, scope: &mut Scope, game: &ir::Game, entries: &Entries) -> Result<Vec<Constraint>> {
        let mut all = vec![];
        for clamp in &game.clamps {
            let [Term::Var(var)] = entries[clamp.coordinate][..] else { unreachable!("only a number is clamped") };
            let bound = self.eval(scope, &clamp.bound).and_then(|bound| bound.floor());
            all.push(Constraint { clamps: Some(var), term: part(bound, clamp.rule.span)? });
        }
        for require in &game.requires {
            all.push(Constraint { clamps: None, term: part(self.bool(scope, &require.condition), require.rule.span)? });
        }
        Ok(all)
    }

    /// The integers of each position that a target has, and whether it was built of positions.
    pub fn target(
        &mut self,
        scope: &mut Scope,
        ruleset: &Ruleset,
        target: &Target,
        before: &Entries,
    ) -> Reach<(Vec<Vec<Term>>, bool)> {
        let game = ruleset.rules();
        let after = match target {
            Target::Rewrite(_) => return Err(OUT_OF_REACH),
            Target::Updates(updates) => self.updated(scope, game, updates, before.clone())?,
            Target::Value(expr) => match self.eval(scope, expr)? {
                Partial::Positions(parts) if parts.iter().all(|(its, _)| *its == ruleset.under(Convention::Normal)) => {
                    return Ok((parts.into_iter().map(|(_, coords)| coords).collect(), true));
                }
                Partial::Known(Value::Game(over)) if over.terms().is_empty() && !over.is_misere() => {
                    return Ok((vec![], false));
                }
                heaps if game.is_heap_game() && (heaps.is_tuple() || heaps.is_list()) => {
                    return Ok((heaps.items()?.iter().map(|heap| Ok(vec![heap.int()?])).collect::<Reach<_>>()?, false));
                }
                only if before.len() == 1 => vec![spread(game, 0, &only)?],
                all if (all.is_tuple() || all.is_list()) && all.items()?.len() == before.len() => all
                    .items()?
                    .iter()
                    .enumerate()
                    .map(|(index, value)| spread(game, index, value))
                    .collect::<Reach<_>>()?,
                _ => return Err(OUT_OF_REACH),
            },
        };
        or_out_of_reach(
            after.iter().map(Vec::len).eq(before.iter().map(Vec::len)).then(|| (vec![after.concat()], false)),
        )
    }

    fn updated(
        &mut self,
        scope: &mut Scope,
        game: &ir::Game,
        updates: &[ir::Update],
        mut entries: Entries,
    ) -> Reach<Entries> {
        let mut done: Vec<(&ir::Update, usize)> = vec![];
        for update in updates {
            let (coordinate, value) = (update.coordinate, self.eval(scope, &update.value)?);
            let index = match (&update.indices[..], matches!(game.coordinates[coordinate].kind, Kind::List | Kind::Any))
            {
                ([], false) => 0,
                ([], true) if update.operator.is_none() => {
                    entries[coordinate] = spread(game, coordinate, &value)?;
                    continue;
                }
                ([indices], true) if let [index] = &indices[..] => {
                    let index = Some(self.int(scope, index)?).filter(|index| !index.can_fail(&self.vars));
                    let index = index.and_then(|index| Linear::of(&index)?.as_constant());
                    or_out_of_reach(index.and_then(|index| usize::try_from(index).ok()))?
                }
                _ => return Err(OUT_OF_REACH),
            };
            if done
                .iter()
                .any(|&(earlier, at)| (earlier.coordinate, at) == (coordinate, index) && !earlier.adds_up_with(update))
            {
                return Err(OUT_OF_REACH);
            }
            done.push((update, index));
            let place = or_out_of_reach(entries[coordinate].get_mut(index))?;
            *place = match update.operator {
                Some(operator) => place.clone().apply(Op::Arithmetic(operator), value.int()?),
                None => value.int()?,
            };
        }
        Ok(entries)
    }
}
