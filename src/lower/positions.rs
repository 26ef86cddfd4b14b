//! Positions of numbers as values: making them, adding them up and listing them.

use super::clauses::Heart;
use super::compiler::{Compiler, Turn};
use super::data::{Datum, Typed};
use super::scope::Scope;
use super::stop::{Stop, UNSUPPORTED, Written, supported};
use crate::interp::refuse_signed;
use crate::ir::Kind;
use crate::jit::types::Type;
use crate::mir::Block;
use crate::shape::{MAX_TABLE_ARITY, Term};
use crate::theory::Convention;
use crate::value::{self, Atom, Ruleset, Value};

const ZERO: Term = Term::Const(0);

/// The parts of a sum of positions whose coordinates are numbers.
pub fn parts_of(game: &Datum) -> Option<Vec<(Ruleset, Vec<Term>)>> {
    let constant = |term: &value::Term| match &term.atom {
        Atom::Position(position) if !term.negated => {
            Some((position.ruleset.clone(), position.cell()?.into_iter().map(Term::Const).collect()))
        }
        _ => None,
    };
    match game {
        Datum::Positions(parts) => Some(parts.clone()),
        Datum::Typed(Typed { kind: Type::Position(ruleset), words }) => Some(vec![(ruleset.clone(), words.clone())]),
        Datum::Known(Value::Game(game)) if !game.is_misere() => game.terms().iter().map(constant).collect(),
        _ => None,
    }
}

/// None unless each is such a sum, in a game for two under normal play.
pub fn sum_of_positions(summands: &[Datum]) -> Option<Datum> {
    let parts = summands.iter().map(parts_of).collect::<Option<Vec<_>>>()?.concat();
    parts
        .iter()
        .all(|(ruleset, _)| !ruleset.is_misere() && !ruleset.rules().is_puzzle)
        .then_some(Datum::Positions(parts))
}

/// Whether so many numbers are the coordinates of one position, or the heaps of a sum.
pub fn takes(ruleset: &Ruleset, count: usize) -> bool {
    let rules = ruleset.rules();
    count == ruleset.arity() || (rules.is_heap_game() && !rules.is_puzzle && !ruleset.is_misere())
}

pub fn misere(game: Datum) -> Written<Datum> {
    match (&game, parts_of(&game).as_deref()) {
        (Datum::Member(family, parameters), _) => {
            Ok(Datum::Member(family.under(Convention::Misere), parameters.clone()))
        }
        (_, Some([(ruleset, cell)])) if !ruleset.rules().is_puzzle => {
            Ok(Datum::Positions(vec![(ruleset.under(Convention::Misere), cell.clone())]))
        }
        _ => Err(UNSUPPORTED),
    }
}

impl<'a> Compiler<'a> {
    /// `G(x, y)`, or `Nim(a, b, c)`. The entries of a short list or tuple count as coordinates.
    pub fn positions_at(&mut self, ruleset: &Ruleset, arguments: &[Datum]) -> Written<Datum> {
        let rules = ruleset.rules();
        if rules.is_on_sequences() && arguments.len() == ruleset.arity() {
            let entries =
                rules.coordinates.iter().zip(arguments).map(|(its, argument)| self.entries_of(its.kind, argument));
            let entries = entries.collect::<Written<Vec<_>>>()?;
            let (flattened, cell) = (ruleset.flattened(entries.iter().map(Vec::len).collect()), entries.concat());
            return supported(
                (1..=MAX_TABLE_ARITY).contains(&cell.len()).then(|| Datum::Positions(vec![(flattened, cell)])),
            );
        }
        supported((rules.has_only_numbers() && takes(ruleset, arguments.len())).then_some(()))?;
        let numbers =
            arguments.iter().map(|argument| self.entries_of(Kind::Int, argument)).collect::<Written<Vec<_>>>()?;
        Ok(Datum::Positions(numbers.chunks(ruleset.arity()).map(|cell| (ruleset.clone(), cell.concat())).collect()))
    }

    /// The integers of a value for a coordinate of this kind.
    pub fn entries_of(&mut self, kind: Kind, value: &Datum) -> Written<Vec<Term>> {
        let items = match kind {
            Kind::Natural | Kind::Int => Some(vec![self.present(value).and_then(|number| self.whole(number))?.into()]),
            Kind::List if value.is_list() => self.items(value),
            Kind::Any if value.is_tuple() => self.items(value).filter(|items| items.len() > 1),
            _ => None,
        };
        supported(items)?.iter().map(|item| self.integer(item)).collect()
    }

    /// A position of numbers as a value. The code gives up where there is no such position.
    pub fn existing(&mut self, ruleset: &Ruleset, cell: &[Term]) -> Written<Typed> {
        let rules = ruleset.rules();
        supported((rules.has_only_numbers() && !rules.is_puzzle).then_some(()))?;
        let (mut scope, mut words) = (self.scope_of(ruleset, &cell[ruleset.arity()..]), cell.to_vec());
        for (index, coordinate) in rules.coordinates.iter().enumerate() {
            if coordinate.kind == Kind::Natural {
                words[index] = self.at_least(&cell[index], &ZERO, self.emit.give_up);
            }
            scope.slots[rules.slot_of(index)] = self.number(words[index].clone());
        }
        self.demand_position(ruleset, &mut scope, self.emit.give_up)?;
        Ok(Typed { kind: Type::Position(ruleset.clone()), words })
    }

    /// Jumps to `missing` unless the coordinates in the scope meet the constraints.
    fn demand_position(&mut self, ruleset: &Ruleset, scope: &mut Scope, missing: Block) -> Written<()> {
        let rules = ruleset.rules();
        for clamp in &rules.clamps {
            let bound = self.rounded(scope, &clamp.bound, false)?;
            let holds = self.integer(&scope.slots[rules.slot_of(clamp.coordinate)])?.at_most(self.integer(&bound)?);
            self.demand(&holds, missing);
        }
        rules.requires.iter().try_for_each(|require| self.filter(scope, &require.condition, missing).map(drop))
    }

    /// `positions(G, n)` as a loop for each coordinate, and a filter for each constraint.
    pub fn each_position(
        &mut self,
        ruleset: &Ruleset,
        bounds: &[Option<i64>],
        parameters: &[Term],
        turn: Turn<'_, 'a, Datum>,
    ) -> Written<()> {
        // Nested loops without end are right only for the prover, to which their order is nothing.
        let is_endless = bounds.contains(&None);
        if is_endless && self.is_for_proof() {
            refuse_signed(ruleset).map_err(Stop::Error)?;
        } else if is_endless && bounds.len() > 1 {
            return Err(UNSUPPORTED);
        }
        supported(ruleset.rules().has_only_numbers().then_some(()))?;
        let mut scope = self.scope_of(ruleset, parameters);
        let slots = ruleset.rules().slot_of(0)..ruleset.rules().slot_of(bounds.len());
        self.coordinates(&mut scope, slots.start, bounds, &mut |this, scope, next| {
            this.demand_position(ruleset, scope, next)?;
            let coords = scope.slots[slots.clone()].iter().map(|coord| this.typed(coord)).collect::<Written<_>>()?;
            turn(this, coords_value(coords), next)
        })
    }

    fn coordinates(
        &mut self,
        scope: &mut Scope,
        slot: usize,
        bounds: &[Option<i64>],
        heart: Heart<'_, 'a>,
    ) -> Written<()> {
        let Some((bound, inner)) = bounds.split_first() else {
            return self.case(|this, next| heart(this, scope, next));
        };
        self.count_to(&ZERO, bound.map(Term::Const).as_ref(), &mut |this, coord, _| {
            scope.slots[slot] = this.number(coord);
            this.coordinates(scope, slot + 1, inner, heart)
        })
    }
}

/// The only coordinate, or a tuple of them.
pub fn coords_value(mut coords: Vec<Typed>) -> Datum {
    if coords.len() == 1 { coords.remove(0) } else { Typed::tuple(coords) }.into()
}
