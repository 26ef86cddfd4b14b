//! Code that goes through the keys, and works out each cell's answer from those of its options.

use std::mem::offset_of;

use super::cell::Cell;
use crate::ir::{Ending, Player};
use crate::jit::callback::Shared;
use crate::jit::interface::{FIRST_VALUE, Scanned, Sweep};
use crate::lower::compiler::Compiler;
use crate::lower::rules::{Position, Sink};
use crate::lower::stop::Written;
use crate::mir::{Block, Relation, Unary, Variable, Word};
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

impl Compiler<'_> {
    /// The inputs are the first key and the end. Where the code gives up, its result is the key at which it did.
    pub fn scan(&mut self, ruleset: &Ruleset, sweep: Sweep) -> Written<()> {
        let Sweep { scanned, bounds, descends, has_few_moves } = sweep;
        self.local.unrolls_rules = has_few_moves;
        let cells = self.emit.get(offset_of!(Shared, cells));
        self.count(&Term::Var(0), &Term::Var(1), &mut |this, here, next| {
            let here = this.emit.term(&here);
            this.emit.put(offset_of!(Shared, reached), here);
            let columns = &this.packing.columns;
            let entries =
                columns.iter().flat_map(|column| (0..column.longest).map(|at| (column.item, column.place(at))));
            let key = this.transposed(here);
            for (axis, ((field, place), bound)) in entries.zip(bounds).enumerate() {
                let entry = this.read(&[key], field, place);
                if bound.start > field.low {
                    this.demand(&Term::Const(bound.start).at_most(entry.clone()), next);
                }
                if axis > 0 || columns[0].longest != 1 {
                    this.demand(&entry.at_most(Term::Const(bound.end - 1)), next);
                }
            }
            let cell = Cell { scanned, cells, here, descent: None };
            if descends { this.descend(ruleset, cell, next) } else { this.fill(ruleset, cell, next) }
        })
    }

    pub(super) fn fill(&mut self, ruleset: &Ruleset, cell: Cell, next: Block) -> Written<()> {
        let (rules, key) = (ruleset.rules(), [self.transposed(cell.here)]);
        let mut scope = self.enter(ruleset, Player::Left, &key)?;
        let is_clamped = self.arrive(rules, &scope, &mut self.unmoved(rules, &scope, &key), next)?;
        self.demand(&is_clamped.not(), next);
        for (ending, condition) in &rules.endings {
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
            let take = move |this: &mut Compiler, option: Word| {
                let skip = this.emit.block();
                let option = this.transposed(option);
                let its = this.read_option(cell, option, [skip, next]);
                this.take_option(cell, total, its);
                // A long loop stops at the first winning move. In a short one, the branch would cost more than it saves.
                if matches!(cell.scanned, Scanned::Outcomes(_)) && this.local.long_loops > outer {
                    let seen = this.current(total, Interval::ALL);
                    this.demand(&seen.apply(Op::AND, winning_codes(player)).not(), done);
                }
                this.emit.enter(skip);
            };
            self.moves(
                &Position { ruleset, rules, key: key.into(), sink: Sink::Reader(&take) },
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
                self.demand(&left.clone().apply(Op::AND, Term::Const(1)).not(), next);
                self.demand(&right.clone().apply(Op::AND, Term::Const(1)).not(), next);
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
