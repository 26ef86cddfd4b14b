//! Code that goes through the keys, and works out each cell's answer from those of its options.

use std::mem::offset_of;
use std::ops::Range;

use super::cell::Cell;
use crate::ir::{Ending, Player};
use crate::jit::callback::Shared;
use crate::jit::interface::{FIRST_VALUE, Scanned, Sweep};
use crate::lower::compiler::{Compiler, Turn};
use crate::lower::gains::Gain;
use crate::lower::rules::{Position, Sink};
use crate::lower::stop::Written;
use crate::mir::{Block, Relation, Unary, Variable, Word};
use crate::shape::packing::{Content, Field, Place};
use crate::shape::{Interval, Op, Term};
use crate::theory::{Convention, Outcome};
use crate::value::Ruleset;

fn code(value: i64) -> i64 {
    value + i64::from(FIRST_VALUE)
}

/// The outcomes to which the player wants to move, as a set of codes.
fn winning_codes(player: Player) -> Term {
    Term::Const(1 << code(Outcome::P as i64) | 1 << code(player.outcome() as i64))
}

/// One number of a key, with the least and the greatest that are filled.
struct Entry {
    field: Field,
    place: Place,
    ends: [i64; 2],
}

impl<'a> Compiler<'a> {
    /// The inputs are the first key and the end. Where the code gives up, its result is the key at which it did.
    pub fn scan(&mut self, ruleset: &Ruleset, sweep: Sweep) -> Written<()> {
        let Sweep { scanned, bounds, descends, has_few_moves } = sweep;
        self.local.unrolls_rules = has_few_moves;
        let cells = self.emit.get(offset_of!(Shared, cells));
        let columns = &self.packing.columns;
        let places = columns.iter().flat_map(|column| (0..column.longest).map(|at| (column.item, column.place(at))));
        let entry = |(axis, ((field, place), bound)): (usize, ((Field, Place), &Range<i64>))| {
            // A number that comes first has no upper bound.
            let last = if axis > 0 || columns[0].longest != 1 { bound.end - 1 } else { field.high() };
            Entry { field, place, ends: [bound.start, last] }
        };
        let mut entries = Vec::from_iter(places.zip(bounds).enumerate().map(entry));
        let has_rows = !descends && columns.iter().all(|column| column.content != Content::Tuple);
        let inner = entries.iter().position(|its| has_rows && its.place.shift == 0 && its.field.bits > 0);
        let mut visit = |this: &mut Self, here: Word, next| {
            this.emit.put(offset_of!(Shared, reached), here);
            let cell = Cell { scanned, cells, here, descent: None };
            if descends { this.descend(ruleset, cell, next) } else { this.fill(ruleset, cell, next) }
        };
        if let Some(inner) = inner.map(|place| entries.remove(place)) {
            return self.row_by_row(&entries, &inner, &mut visit);
        }
        self.count(&Term::Var(0), &Term::Var(1), &mut |this, here, next| {
            let here = this.emit.term(&here);
            let key = this.transposed(here);
            entries.iter().for_each(|entry| _ = this.within_bounds(key, entry, next));
            visit(this, here, next)
        })
    }

    fn within_bounds(&mut self, key: Word, Entry { field, place, ends }: &Entry, outside: Block) -> Term {
        let number = self.read(&[key], *field, *place);
        self.within(&number, &Term::Const(ends[0]), &Term::Const(ends[1]), outside)
    }

    /// The outer entries are read once a row, and the keys beyond its bounds are never met.
    fn row_by_row(&mut self, outer: &[Entry], inner: &Entry, visit: Turn<'_, 'a, Word>) -> Written<()> {
        let (first, last, side) = (Term::Var(0), Term::Var(1).plus(-1), Term::Const(1 << inner.field.bits));
        let rows = [&first, &last].map(|key| self.apply(key, Op::DIVIDE, &side));
        self.count_to(&rows[0], Some(&rows[1]), &mut |this, row, next_row| {
            let start = this.apply(&row, Op::MULTIPLY, &side);
            let key = this.emit.term(&start);
            let mut numbers = Vec::from_iter(outer.iter().map(|entry| this.within_bounds(key, entry, next_row)));
            let origin = this.apply(&start, Op::SUBTRACT, &Term::Const(inner.field.low));
            let [low, high] =
                [inner.ends[0].max(inner.field.low), inner.ends[1].min(inner.field.high())].map(Term::Const);
            let [from, to] = [(&first, Op::Max, low), (&last, Op::Min, high)]
                .map(|(key, op, end)| this.fix(key.clone().apply(Op::SUBTRACT, origin.clone()).apply(op, end)));
            this.count_to(&from, Some(&to), &mut |this, number, next| {
                let here = this.emit.term(&origin.clone().apply(Op::ADD, number.clone()));
                numbers.push(number);
                let field = |(entry, number): (&Entry, &Term)| (here, entry.place.shift, number.clone());
                let fields = outer.iter().chain([inner]).zip(&numbers).filter(|(entry, _)| entry.field.bits > 0);
                this.local.fields = fields.map(field).collect();
                visit(this, here, next)
            })
        })
    }

    pub(super) fn fill(&mut self, ruleset: &Ruleset, cell: Cell, next: Block) -> Written<()> {
        let (rules, key) = (ruleset.rules(), [self.transposed(cell.here)]);
        let mut scope = self.enter(ruleset, Player::Left, &key)?;
        let is_clamped = self.arrive(rules, &scope, &mut self.unmoved(rules, &scope, &key), next)?;
        self.demand(&is_clamped.not(), next);
        if let Scanned::Scores(scores) = cell.scanned {
            return self.fill_scores(ruleset, (cell, scores), key[0], next);
        }
        for (ending, condition) in rules.endings.iter().filter(|_| !rules.has_sided_endings) {
            self.case(|this, goes_on| {
                let value = match (ending, cell.scanned) {
                    (Ending::Lose, _) => Some(Outcome::P as i64),
                    (Ending::Win, Scanned::Outcomes(_)) => Some(Outcome::N as i64),
                    _ => None,
                };
                this.filter(&mut scope, condition, goes_on)?;
                value.into_iter().for_each(|value| this.write_cell(cell, &Term::Const(code(value))));
                this.demand(&false.into(), next);
                Ok(())
            })?;
        }
        let mut totals = vec![];
        for player in Player::BOTH.into_iter().take(1 + usize::from(rules.is_partizan)) {
            let total = self.variable(&Term::Const(if cell.scanned == Scanned::Remoteness { -1 } else { 0 }));
            let mut scope = self.enter(ruleset, player, &key)?;
            let (done, outer) = (self.emit.block(), self.local.long_loops);
            for (ending, condition) in rules.endings.iter().filter(|_| rules.has_sided_endings) {
                self.case(|this, goes_on| {
                    this.filter(&mut scope, condition, goes_on)?;
                    // A declared result is like an only move, to a position with the opposite one.
                    let verdict =
                        ending.winner(player).map(|winner| if winner == player { Outcome::P } else { Outcome::N });
                    verdict.into_iter().for_each(|its| this.assign(total, &Term::Const(1 << code(its as i64))));
                    this.demand(&false.into(), if verdict.is_some() { done } else { next });
                    Ok(())
                })?;
            }
            let take = move |this: &mut Compiler, option: Word, gain: Gain| {
                let skip = this.emit.block();
                let option = this.transposed(option);
                let its = this.read_option(cell, option, [skip, next]);
                let its = this.after_turn(its, gain.again);
                this.take_option(cell, total, its);
                // A long loop stops at the first winning move. In a short one, the branch would cost more than it saves.
                if matches!(cell.scanned, Scanned::Outcomes(_)) && this.local.long_loops > outer {
                    let seen = this.current(total, Interval::ALL);
                    this.demand(&seen.apply(Op::AND, winning_codes(player)).not(), done);
                }
                this.emit.enter(skip);
            };
            self.moves(
                &Position { ruleset, rules, key: key.into(), sink: Sink::Reader(&take), gain: None },
                &mut scope,
                player,
                &[],
            )?;
            self.emit.enter(done);
            totals.push(self.current(total, Interval::ALL));
        }
        self.jump_if_waiting(cell, next);
        let (left, right) = (&totals[0], &totals[totals.len() - 1]);
        let answer = match cell.scanned {
            Scanned::Outcomes(convention) => {
                for seen in &totals {
                    self.demand(&seen.clone().apply(Op::AND, Term::Const(1)).not(), next);
                }
                let [left, right] = [(left, Player::Left), (right, Player::Right)].map(|(seen, player)| {
                    let wins = seen.clone().apply(Op::AND, winning_codes(player));
                    let is_misere = convention == Convention::Misere;
                    self.fix(if is_misere { wins.apply(Op::Max, seen.clone().not()) } else { wins })
                });
                // Branches, which are predicted where outcomes have a pattern. Arithmetic would wait for the cell before.
                let partizan = [(Outcome::P, &[&left, &right][..]), (Outcome::R, &[&left]), (Outcome::L, &[&right])];
                let impartial = [(Outcome::P, &[&left][..])];
                for &(outcome, losers) in if rules.is_partizan { &partizan[..] } else { &impartial } {
                    self.case(|this, other| {
                        losers.iter().for_each(|&wins| this.demand(&wins.clone().not(), other));
                        this.write_cell(cell, &Term::Const(code(outcome as i64)));
                        this.demand(&false.into(), next);
                        Ok(())
                    })?;
                }
                Term::Const(code(Outcome::N as i64))
            }
            Scanned::Grundy => {
                self.demand(&left.clone().apply(Op::AND, Term::Const(1)).not(), next);
                let unseen = left.clone().apply(Op::XOR, Term::Const(-1)).apply(Op::AND, Term::Const(-1 << code(0)));
                let unseen = self.emit.term(&unseen);
                let mex = self.emit.code.unary(Unary::TrailingZeros, unseen);
                let mex = self.name(mex, Interval::new(0, 64));
                self.within(&mex, &Term::Const(0), &Term::Const(63), next)
            }
            Scanned::Scores(_) => unreachable!("they are filled above"),
            Scanned::Remoteness => {
                self.demand(left, next);
                let best = left.clone().apply(Op::Max, left.clone().apply(Op::XOR, Term::Const(-1)));
                self.within(&best, &Term::Const(0), &Term::Const(i32::MAX.into()), next)
                    .plus(1)
                    .apply(Op::Max, Term::Const(code(0)))
            }
        };
        self.write_cell(cell, &answer);
        Ok(())
    }

    /// The code of an option's outcome as it counts for the mover. With another move to make, P and N change places.
    fn after_turn(&mut self, its: Word, again: Term) -> Word {
        if again == false.into() {
            return its;
        }
        let its = self.name(its, Interval::new(0, u8::MAX.into()));
        let is_either =
            its.clone().apply(Op::AND, Term::Const(!1)).apply(Op::Equal, Term::Const(code(Outcome::P as i64)));
        self.emit.term(&its.apply(Op::XOR, is_either.apply(Op::AND, again)))
    }

    /// For outcomes and Grundy values the total is the set of the options' codes. For remoteness it is the best code: the least even one,
    /// or else the greatest odd one, which complementing puts in that order.
    fn take_option(&mut self, cell: Cell, total: Variable, its: Word) {
        let [zero, one] = [0, 1].map(|n| self.emit.constant(n));
        let (before, code) = (self.emit.code.get(total), &mut self.emit.code);
        let after = if cell.scanned == Scanned::Remoteness {
            let is_odd = code.and(its, one);
            let mask = code.subtract(zero, is_odd);
            let rank = code.xor(its, mask);
            let is_better = code.compare(Relation::Below, rank, before);
            code.select(is_better, rank, before)
        } else {
            let bit = code.shift_left(one, its);
            code.or(before, bit)
        };
        code.set(total, after);
    }
}
