//! Rules and claims as terms, for the plan and the prover.

use super::compiler::Compiler;
use super::data::{Datum, Typed};
use super::path::{Purpose, Reading};
use super::positions::parts_of;
use super::scope::Scope;
use super::stop::{Stop, UNSUPPORTED, Written, supported};
use crate::base::{Result, Span};
use crate::interp::{self, Host};
use crate::ir::{self, Expr, Kind, Player, Slot, Target};
use crate::jit::emit::{Emitter, Lifetime};
use crate::jit::types::Type;
use crate::jit::{Jit, Room};
use crate::shape::packing::Packing;
use crate::shape::{Binding, Claim, Constraint, Interval, Move, Part, Rules, Term, Var};
use crate::theory::Convention;
use crate::value::{Linked, Ruleset, Value};

fn read<T>(host: &mut dyn Host, purpose: Purpose, work: impl FnOnce(&mut Compiler) -> T) -> T {
    let (jit, packing, mut emitter) = (Jit::default(), Packing::default(), Emitter::new("", &[], 0, Lifetime::Short));
    let reading = Some(Reading::new(purpose, emitter.code.mark()));
    let compiler = Compiler::new(&jit, &mut emitter, host, &packing, Room::default());
    work(&mut Compiler { reading, fuel: compiler.fuel + 16 * purpose.unroll, steps_for_tables: 0, ..compiler })
}

/// None unless the game is impartial, has no gains, and its positions are integers. Lists and tuples need a flattened ruleset.
pub fn rules(host: &mut dyn Host, ruleset: &Ruleset, purpose: Purpose) -> Result<Option<Rules>> {
    let game = ruleset.rules();
    if game.is_partizan || game.has_gains() { Ok(None) } else { rules_for(host, ruleset, Player::Left, purpose) }
}

/// The rules of any game on integers, when this player is to move. They leave out all points.
pub fn rules_for(host: &mut dyn Host, ruleset: &Ruleset, mover: Player, purpose: Purpose) -> Result<Option<Rules>> {
    let (game, lengths) = (ruleset.rules(), ruleset.lengths());
    let length = |index: usize| lengths.get(index).copied();
    let range = |(index, coordinate): (usize, &ir::Coordinate)| match (coordinate.kind, length(index)) {
        (Kind::Natural, _) => Some(vec![Interval::NATURAL]),
        (Kind::Int, _) => Some(vec![Interval::ALL]),
        (Kind::List, Some(length)) => Some(vec![Interval::NATURAL; length]),
        // The caller must see to it that no move makes an entry of this tuple negative.
        (Kind::Any, Some(length @ 2..)) if game.is_on_sequences() => Some(vec![Interval::NATURAL; length]),
        _ => None,
    };
    let ranges = game.coordinates.iter().enumerate().map(range).collect::<Option<Vec<_>>>();
    let written = if lengths.is_empty() { ruleset.clone() } else { ruleset.flattened(vec![]) };
    ranges.map(|ranges| read(host, purpose, |compiler| compiler.read_rules(&written, mover, &ranges))).transpose()
}

/// The nests that unrolling leaves of a `prove` statement.
pub fn claims(host: &mut dyn Host, owner: &Linked, steps: &[ir::Step], claim: &Expr) -> Result<Part<Vec<Claim>>> {
    read(host, Purpose::FAMILY, |compiler| {
        let mut claims = vec![];
        let done = compiler.part_of_text(owner, claim.span, |this| {
            this.clauses(&mut Scope::new(owner), steps, &mut |this, scope, _| {
                this.read_claim(scope, steps, claim).map(|nest| claims.push(nest))
            })
        })?;
        Ok(done.map(|()| claims))
    })
}

/// What a function makes of natural numbers, which are the first variables.
pub enum Mapping {
    /// A number, or a condition as 0 or 1.
    Term(Term),
    /// A family, and the numbers that vary in it.
    Family(Ruleset, Vec<Term>),
}

/// The mapping, and the first variable that it leaves unused. None if the function has no such form.
pub fn mapping(host: &mut dyn Host, function: &Value, arity: usize) -> Result<Option<(Mapping, Var)>> {
    read(host, Purpose::FAMILY, |compiler| {
        let variables = Vec::from_iter((0..arity).map(|_| Term::Var(compiler.fresh(Interval::NATURAL))));
        let mapping = compiler.attempt(|this| {
            let arguments = variables.into_iter().map(|variable| this.number(variable)).collect();
            match this.inlined_call(function, arguments)? {
                Datum::Member(family, free) => {
                    supported(this.take_case(&[]).is_empty().then_some(Mapping::Family(family, free)))
                }
                Datum::Known(Value::Ruleset(only)) => Ok(Mapping::Family(only, vec![])),
                value => {
                    let Typed { kind: Type::Int(_) | Type::Bool, words } = this.present(&value)? else {
                        return Err(UNSUPPORTED);
                    };
                    Ok(Mapping::Term(words[0].clone().after(&this.take_case(&[&words[0]]))))
                }
            }
        });
        match mapping {
            Err(Stop::Error(error)) => Err(error),
            mapping => Ok(mapping.ok().flatten().map(|mapping| (mapping, compiler.emit.ranges.len()))),
        }
    })
}

impl Compiler<'_> {
    /// What the work gives, or else the text that has no terms.
    fn part_of_text<T>(
        &mut self,
        owner: &Linked,
        span: Span,
        work: impl FnOnce(&mut Self) -> Written<T>,
    ) -> Result<Part<T>> {
        match self.at(owner.id, span, |this| this.attempt(work)) {
            Ok(Some(part)) => Ok(Ok(part)),
            Err(Stop::Error(error)) => Err(error),
            _ => Ok(Err(self.reading.as_mut().and_then(|reading| reading.obstacle.take()).unwrap_or(span))),
        }
    }

    fn read_test(&mut self, scope: &mut Scope, test: &Expr) -> Result<Part<Term>> {
        self.part_of_text(&scope.owner.clone(), test.span, |this| this.closed_term(&mut |this| this.bool(scope, test)))
    }

    /// `ranges` has those of each coordinate's integers.
    fn read_rules(&mut self, ruleset: &Ruleset, mover: Player, ranges: &[Vec<Interval>]) -> Result<Rules> {
        let (game, owner) = (ruleset.rules(), ruleset.definition());
        let mut variables =
            |ranges: &[Interval]| Vec::from_iter(ranges.iter().map(|&range| Term::Var(self.fresh(range))));
        let entries = Vec::from_iter(ranges.iter().map(|ranges| variables(ranges)));
        let parameters = variables(&vec![Interval::NATURAL; ruleset.free_numbers()]);
        let (mut scope, arity) = (self.scope_of(ruleset, &parameters), self.emit.ranges.len());
        scope.set_mover(game, mover);
        for (index, (coordinate, entries)) in game.coordinates.iter().zip(&entries).enumerate() {
            let mut numbers = Vec::from_iter(entries.iter().map(|entry| self.number(entry.clone())));
            let value = match coordinate.kind {
                Kind::List => self.list(numbers),
                Kind::Any => self.tuple(numbers),
                _ => Ok(numbers.remove(0)),
            };
            scope.slots[game.slot_of(index)] = value.ok().expect("numbers make a list or a tuple");
        }
        let mut constraints = vec![];
        for clamp in &game.clamps {
            let [Term::Var(var)] = entries[clamp.coordinate][..] else { unreachable!("only a number is clamped") };
            let mut bound =
                |this: &mut Self| this.rounded(&mut scope, &clamp.bound, false).and_then(|its| this.integer(&its));
            let term = self.part_of_text(owner, clamp.rule.span, |this| this.closed_term(&mut bound))?;
            constraints.push(Constraint { clamps: Some(var), term });
        }
        for require in &game.requires {
            constraints.push(Constraint { clamps: None, term: self.read_test(&mut scope, &require.condition)? });
        }
        let endings = game.endings.iter().map(|(_, test)| self.read_test(&mut scope, test)).collect::<Result<_>>()?;
        let mut moves = vec![];
        for rule in game.moves.iter().filter(|rule| rule.is_for(mover)) {
            moves.push(match &rule.target {
                Target::Value(target)
                    if interp::may_sum_positions(self.host, owner, scope.values(), &rule.steps, target)? =>
                {
                    Err(target.span)
                }
                _ => self.part_of_text(owner, rule.span, |this| this.read_moves(&mut scope, ruleset, rule, ranges))?,
            });
        }
        for one in moves.iter_mut().flatten().flatten().filter(|one| !one.is_built) {
            one.parts.iter_mut().for_each(|part| part.extend_from_slice(&parameters));
        }
        let goals = game.goals.iter().map(|test| self.read_test(&mut scope, test)).collect::<Result<_>>()?;
        Ok(Rules { arity, vars: std::mem::take(&mut self.emit.ranges), moves, constraints, endings, goals })
    }

    /// The nests that unrolling makes of one rule.
    fn read_moves(
        &mut self,
        scope: &mut Scope,
        ruleset: &Ruleset,
        rule: &ir::Move,
        ranges: &[Vec<Interval>],
    ) -> Written<Vec<Move>> {
        let mut moves = vec![];
        self.clauses(scope, &rule.steps, &mut |this, scope, _| {
            let (parts, is_built) = this.read_target(scope, ruleset, &rule.target, ranges)?;
            let again = rule.gain.again.as_ref().map(|again| this.closed_term(&mut |this| this.bool(scope, again)));
            let again = again.transpose()?;
            let steps = this.take_case(&Vec::from_iter(parts.iter().flatten().chain(&again)));
            moves.push(Move { steps, parts, is_built, again, listed: None });
            Ok(())
        })?;
        Ok(moves)
    }

    /// The integers of each position that a target has, and whether it was built of positions.
    fn read_target(
        &mut self,
        scope: &mut Scope,
        ruleset: &Ruleset,
        target: &Target,
        ranges: &[Vec<Interval>],
    ) -> Written<(Vec<Vec<Term>>, bool)> {
        let game = ruleset.rules();
        let coords = match target {
            Target::Rewrite(_) => return Err(UNSUPPORTED),
            Target::Updates(updates) => {
                let before = scope.slots[game.slot_of(0)..game.slot_of(ranges.len())].to_vec();
                self.updated(scope, updates, &before)?
            }
            Target::Value(expr) => match self.unchecked(scope, expr)? {
                sum if let Some(parts) = parts_of(&sum) => {
                    let is_own = parts.iter().all(|(its, _)| its.is_same_family(&ruleset.under(Convention::Normal)));
                    let is_built = !parts.is_empty();
                    return supported(is_own.then(|| (parts.into_iter().map(|(_, cell)| cell).collect(), is_built)));
                }
                heaps if game.is_heap_game() && (heaps.is_tuple() || heaps.is_list()) => {
                    let heaps = supported(self.items(&heaps))?;
                    return Ok((
                        heaps.iter().map(|heap| self.entries_of(Kind::Natural, heap)).collect::<Written<_>>()?,
                        false,
                    ));
                }
                value => self.spread(game, value)?,
            },
        };
        let after =
            game.coordinates.iter().zip(&coords).map(|(coordinate, value)| self.entries_of(coordinate.kind, value));
        let after = after.collect::<Written<Vec<_>>>()?;
        supported(after.iter().map(Vec::len).eq(ranges.iter().map(Vec::len)).then(|| (vec![after.concat()], false)))
    }

    fn read_claim(&mut self, scope: &mut Scope, clauses: &[ir::Step], claim: &Expr) -> Written<Claim> {
        let holds = self.closed_term(&mut |this| this.bool(scope, claim))?;
        let loops = clauses.iter().filter(|clause| !matches!(clause, ir::Step::With(..)));
        let bound = loops.flat_map(ir::Step::binds).map(|slot| Ok((slot, self.binding(&scope.slots[slot])?)));
        let bound = bound.collect::<Written<Vec<_>>>()?;
        let name = |(slot, binding): &(Slot, Binding)| match binding {
            Binding::Var(var) => Some((*var, scope.owner.unit.slots[*slot].clone())),
            _ => None,
        };
        let (names, steps) = (bound.iter().filter_map(name).collect(), self.take_case(&[&holds]));
        let nest = Claim { steps, holds, free: self.emit.ranges.len(), powers: vec![], names, bound };
        supported(nest.variables().iter().all(|&var| self.emit.ranges[var].low >= 0).then_some(nest))
    }

    /// Any other value is `none` in the message about a counterexample.
    fn binding(&mut self, value: &Datum) -> Written<Binding> {
        Ok(match value {
            Datum::Known(value) => Binding::Known(value.clone()),
            Datum::Typed(Typed { kind: Type::Int(_), words }) if let Term::Var(var) = words[0] => Binding::Var(var),
            Datum::Typed(Typed { kind: Type::Int(_), words }) => Binding::Number(words[0].unlabelled()),
            _ if let Some(parts) = self.items(value) => {
                Binding::Tuple(parts.iter().map(|part| self.binding(part)).collect::<Written<_>>()?)
            }
            _ => Binding::Known(Value::None),
        })
    }
}
