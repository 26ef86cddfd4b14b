//! Positions of numbers as values: making them, listing them, and finding their winning moves.

use super::clauses::Heart;
use super::compiler::{Compiler, Scope, Stop, Turn, UNSUPPORTED, Written, supported};
use super::data::{Datum, Typed, opposite};
use crate::jit::bounds::landing;
use crate::jit::types::{INT, Type};
use crate::mir::Block;
use crate::shape::{self, Callee, Interval, Nest, Op, Rules, Step, Term};
use crate::value::{PositionStream, Ruleset};

const ZERO: Term = Term::Const(0);
/// The interpreter has quicker ways for a position with a longer run of moves.
const LONGEST_RUN: i64 = 1 << 16;

/// Whether so many numbers make one position of a game for two.
pub fn takes_numbers(ruleset: &Ruleset, count: usize) -> bool {
    let rules = ruleset.rules();
    rules.has_only_numbers() && count == ruleset.arity() && !rules.is_puzzle
}

impl<'a> Compiler<'a> {
    /// `G(x, y)`. The code gives up where there is no such position.
    pub fn position_at(&mut self, ruleset: &Ruleset, arguments: &[Datum]) -> Written<Typed> {
        supported(takes_numbers(ruleset, arguments.len()).then_some(()))?;
        let (rules, mut scope, mut words) = (ruleset.rules(), Scope::of_rules(ruleset), vec![]);
        for (index, argument) in arguments.iter().enumerate() {
            let given = self.present(argument)?;
            let number = self.natural(rules.coordinates[index].kind, given, self.emit.give_up)?.into();
            words.push(self.integer(&number)?);
            scope.slots[rules.slot_of(index)] = number;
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
    pub fn each_position(&mut self, stream: &PositionStream, turn: Turn<'_, 'a, Datum>) -> Written<()> {
        let PositionStream { ruleset, bounds } = stream;
        if !takes_numbers(ruleset, bounds.len()) || (bounds.contains(&None) && bounds.len() > 1) {
            return Err(UNSUPPORTED);
        }
        let slots = ruleset.rules().slot_of(0)..ruleset.rules().slot_of(bounds.len());
        self.coordinates(&mut Scope::of_rules(ruleset), slots.start, bounds, &mut |this, scope, next| {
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
        let end = bound.map_or(Some(i64::MAX), |bound| bound.checked_add(1)).ok_or(UNSUPPORTED)?;
        self.count(&ZERO, &Term::Const(end), &mut |this, coord, _| {
            scope.slots[slot] = this.number(coord);
            this.coordinates(scope, slot + 1, inner, heart)
        })
    }

    /// Where every move falls and none can fail, they are the options that are P-positions.
    pub fn winning_moves(&mut self, position: &Typed) -> Written<Typed> {
        let Type::Position(ruleset) = &position.kind else { return Err(UNSUPPORTED) };
        let rules = supported(Rules::plain(self.host, ruleset).map_err(Stop::Error)?)?;
        let is_won = self.fix(Term::call(Callee::Outcome(ruleset.clone()), position.words.clone()));
        let (mut found, first_var) = (self.builder(), self.emit.variables.len());
        let moves = supported(rules.all_moves().ok())?.into_iter().map(|one| {
            let (landing, mut cells) = landing(&rules, one, true);
            let steps = one.steps.iter().chain(&landing.steps).map(|step| step.renumbered(first_var)).collect();
            (steps, Vec::from_iter(cells.remove(0).iter().map(|term| term.renumbered(first_var))), landing.free)
        });
        let moves: Vec<(Vec<Step>, Vec<Term>, usize)> = moves.collect();
        // The variables of the rules come after those of this code, and the coordinates are the first of them.
        for var in 0..moves.iter().map(|(.., free)| *free).max().unwrap_or(0) {
            let word = self.emit.term(position.words.get(var).unwrap_or(&ZERO));
            self.name(word, Interval::new(0, i64::MAX.into()));
        }
        let nests = shape::join(&Vec::from_iter(moves.iter().map(|(steps, cell, _)| (&steps[..], &cell[..]))));
        self.case(|this, next| {
            this.demand(&is_won, next);
            this.nests(&nests, &mut |this, cell, next| {
                let words = Vec::from_iter(cell.iter().map(|term| this.fix(term.clone())));
                this.demand(&opposite(Term::call(Callee::Outcome(ruleset.clone()), words.clone())), next);
                let (option, kind) = (Typed { kind: position.kind.clone(), words }, Type::Tuple(vec![INT; cell.len()]));
                let known = this.so_far(&mut found, &option);
                let numbers = Datum::of(Type::List(kind.clone().into()), vec![known.start, known.length]);
                let is_known = this
                    .has_item(&Typed { kind, ..option.clone() }, &mut |this, take| this.each(&numbers, false, take))?;
                this.demand(&opposite(is_known), next);
                this.push(&mut found, &option)
            })
        })?;
        Ok(self.finish(found))
    }

    fn nests<'t>(&mut self, nests: &[Nest<&'t [Term]>], turn: Turn<'_, 'a, &'t [Term]>) -> Written<()> {
        nests.iter().try_for_each(|nest| {
            self.case(|this, next| match nest {
                Nest::Heart(cell) => turn(this, cell, next),
                Nest::Steps(steps, inner) => this.steps(steps, next, &mut |this| this.nests(inner, turn)),
            })
        })
    }

    fn steps(&mut self, steps: &[Step], next: Block, body: &mut dyn FnMut(&mut Self) -> Written<()>) -> Written<()> {
        let Some((step, inner)) = steps.split_first() else { return body(self) };
        let mut with = |this: &mut Self, var: usize, value: &Term, next: Block| {
            let (word, range) = (this.emit.term(value), this.emit.range(value));
            this.emit.define(var, word, range);
            this.steps(inner, next, body)
        };
        match step {
            Step::Let(var, term) => with(self, *var, term, next),
            Step::Range { var, first, last } => {
                let (first, end) = (self.fix(first.clone()), self.fix(last.clone().plus(1)));
                let is_short = end.clone().apply(Op::SUBTRACT, first.clone()).at_most(Term::Const(LONGEST_RUN));
                self.demand(&is_short, self.emit.give_up);
                self.count(&first, &end, &mut |this, turn, next| with(this, *var, &turn, next))
            }
            Step::Among(var, items) => self.count(&ZERO, &Term::Const(items.len() as i64), &mut |this, index, next| {
                with(this, *var, &Term::Item(index.into(), items.clone()), next)
            }),
            Step::If(condition) => {
                self.demand(condition, next);
                self.steps(inner, next, body)
            }
        }
    }
}

/// The only coordinate, or a tuple of them.
pub fn coords_value(mut coords: Vec<Typed>) -> Datum {
    if coords.len() == 1 { coords.remove(0) } else { Typed::tuple(coords) }.into()
}
