//! Code that fills a table key by key. It reads the options' cells as it makes the moves, and never lists them.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Type as Width, Value as Word};
use cranelift_frontend::Variable;

use super::compiler::{Compiler, Written};
use super::rules::{Position, Sink};
use super::types::opposite;
use crate::ir::{Ending, Player};
use crate::jit::cranelift::callback::Shared;
use crate::jit::interface::{Exit, FIRST_VALUE, Scanned, Sweep};
use crate::shape::{Interval, Op, Term};
use crate::theory::{Convention, Outcome};
use crate::value::Ruleset;

/// The code of a cell that a descent has met, and that has no answer, or none yet.
const MET: i64 = 1;

/// The cell that is being filled. One that has not been met holds 0.
#[derive(Clone, Copy)]
struct Cell {
    scanned: Scanned,
    cells: Word,
    here: Word,
    descent: Option<Descent>,
}

/// The state of a depth-first walk from a cell.
#[derive(Clone, Copy)]
struct Descent {
    /// The address of the pending keys.
    keys: Word,
    /// Their number, and what that was when the present cell was the last.
    depth: Variable,
    own_depth: Word,
    /// The number of cells.
    end: Word,
    /// Leaves all those cells without an answer.
    abandon: Block,
    /// Stops the code, to ask for more room for them.
    full: Block,
}

fn code(value: i64) -> i64 {
    value + i64::from(FIRST_VALUE)
}

/// The outcomes to which the player wants to move, as a set of codes.
fn winning_codes(player: Player) -> Term {
    Term::Const(1 << code(Outcome::P as i64) | 1 << code(player.outcome() as i64))
}

impl Scanned {
    fn width(self) -> Width {
        if self == Scanned::Remoteness { I32 } else { I8 }
    }
}

impl Compiler<'_, '_> {
    /// The inputs are the first key and the end. Where the code gives up, its result is the key at which it did.
    pub fn scan(&mut self, ruleset: &Ruleset, sweep: Sweep) -> Written<()> {
        let Sweep { scanned, bounds, descends, has_few_moves } = sweep;
        self.unrolls_rules = has_few_moves;
        let cells = self.emit.get(offset_of!(Shared, cells));
        self.count(&Term::Var(0), &Term::Var(1), &mut |this, here, next| {
            let here = this.emit.term(&here);
            this.emit.put(offset_of!(Shared, reached), here);
            let columns = &this.packing.columns;
            let entries =
                columns.iter().flat_map(|column| (0..column.longest).map(|at| (column.item, column.place(at))));
            for ((field, place), &bound) in entries.zip(bounds).skip(usize::from(columns[0].longest == 1)) {
                let entry = this.read(&[here], field, place);
                this.demand(&entry.at_most(Term::Const(bound as i64 - 1)), next);
            }
            let cell = Cell { scanned, cells, here, descent: None };
            if descends { this.descend(ruleset, cell, next) } else { this.fill(ruleset, cell, next) }
        })
    }

    /// Fills the pending keys, or else starts from the root. A cell with unfilled options is visited again after them.
    fn descend(&mut self, ruleset: &Ruleset, root: Cell, next: Block) -> Written<()> {
        let [keys, end] = [offset_of!(Shared, pending), offset_of!(Shared, end)].map(|field| self.emit.get(field));
        let (depth, [visit, pop]) = (self.emit.code.declare_var(I64), [(); 2].map(|()| self.emit.block()));
        let [abandon, full] = [(); 2].map(|()| self.emit.cold_block());
        let left_over = self.emit.load(keys, 0);
        self.emit.code.def_var(depth, left_over);
        self.emit.jump_if(left_over, visit);
        let is_met = self.emit.item(root.cells, root.here, root.scanned.width());
        self.emit.jump_if(is_met, next);
        self.make_pending(keys, depth, root.here);
        self.emit.enter(visit);
        let (own_depth, one) = (self.emit.code.use_var(depth), self.emit.constant(1));
        self.emit.code.ins().store(MemFlagsData::trusted(), own_depth, keys, 0);
        self.emit.jump_if_is(own_depth, IntCC::Equal, 0, next);
        self.emit.burn(one);
        let here = self.emit.item(keys, own_depth, I64);
        let is_outside = self.emit.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, here, end);
        self.emit.jump_if(is_outside, abandon);
        let cell = Cell { here, descent: Some(Descent { keys, depth, own_depth, end, abandon, full }), ..root };
        self.jump_if_answered(cell, pop);
        self.write_cell(cell, &Term::Const(MET));
        self.case(|this, filled| this.fill(ruleset, cell, filled))?;
        self.jump_if_answered(cell, pop);
        self.jump_if_waiting(cell, visit);
        self.emit.enter(abandon);
        self.emit.set(depth, 0);
        self.emit.jump(visit);
        self.emit.code.switch_to_block(pop);
        let outer = self.emit.plus(own_depth, -1);
        self.emit.code.def_var(depth, outer);
        self.emit.jump(visit);
        self.write_exit(full, Exit::Stopped, 0);
        let unreached = self.emit.block();
        self.emit.code.switch_to_block(unreached);
        Ok(())
    }

    fn make_pending(&mut self, keys: Word, depth: Variable, key: Word) {
        let deeper = self.emit.code.use_var(depth);
        let deeper = self.emit.plus(deeper, 1);
        let offset = self.emit.times(deeper, 8);
        let address = self.emit.code.ins().iadd(keys, offset);
        self.emit.code.ins().store(MemFlagsData::trusted(), key, address, 0);
        self.emit.code.def_var(depth, deeper);
    }

    fn jump_if_answered(&mut self, cell: Cell, target: Block) {
        let own = self.emit.item(cell.cells, cell.here, cell.scanned.width());
        self.emit.jump_if_is(own, IntCC::UnsignedGreaterThan, MET, target);
    }

    /// Jumps if some option of the cell is pending.
    fn jump_if_waiting(&mut self, cell: Cell, target: Block) {
        let Some(Descent { depth, own_depth, .. }) = cell.descent else { return };
        let depth = self.emit.code.use_var(depth);
        let waits = self.emit.code.ins().icmp(IntCC::NotEqual, depth, own_depth);
        self.emit.jump_if(waits, target);
    }

    /// The code of an option. One that has not been met becomes pending, and the code goes on at `skip`.
    fn read_option(&mut self, cell: Cell, option: Word, [skip, unanswered]: [Block; 2]) -> Word {
        let (end, outside) = cell.descent.map_or((cell.here, unanswered), |descent| (descent.end, self.emit.give_up));
        let is_outside = self.emit.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, option, end);
        self.emit.jump_if(is_outside, outside);
        let its = self.emit.item(cell.cells, option, cell.scanned.width());
        let Some(Descent { keys, depth, abandon, full, .. }) = cell.descent else { return its };
        let (unfilled, filled, is_filled) =
            (self.emit.cold_block(), self.emit.block(), self.emit.is(its, IntCC::UnsignedGreaterThan, MET));
        self.emit.branch(is_filled, filled, unfilled);
        self.emit.code.switch_to_block(unfilled);
        // It has been met if it has no answer, or if play can come back to it.
        self.emit.jump_if(its, abandon);
        let count = self.emit.code.use_var(depth);
        let room = self.emit.get(offset_of!(Shared, room_for_pending));
        let is_full = self.emit.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, count, room);
        self.emit.jump_if(is_full, full);
        self.make_pending(keys, depth, option);
        self.emit.jump(skip);
        self.emit.code.switch_to_block(filled);
        its
    }

    fn fill(&mut self, ruleset: &Ruleset, cell: Cell, next: Block) -> Written<()> {
        let (rules, key) = (ruleset.rules(), [cell.here]);
        let mut scope = self.enter(ruleset, Player::Left, &key)?;
        let is_clamped = self.arrive(rules, &scope, &mut self.unmoved(rules, &scope, &key), next)?;
        self.demand(&opposite(is_clamped), next);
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
            let (done, outer) = (self.emit.block(), self.long_loops);
            let take = move |this: &mut Compiler, option: Word| {
                let skip = this.emit.block();
                let its = this.read_option(cell, option, [skip, next]);
                this.take_option(cell, total, its);
                // A long loop stops at the first winning move. In a short one, the branch would cost more than it saves.
                if matches!(cell.scanned, Scanned::Outcomes(_)) && this.long_loops > outer {
                    let seen = this.current(total, Interval::ALL);
                    this.demand(&opposite(seen.apply(Op::AND, winning_codes(player))), done);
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
                self.demand(&opposite(left.clone().apply(Op::AND, Term::Const(1))), next);
                self.demand(&opposite(right.clone().apply(Op::AND, Term::Const(1))), next);
                let [left, right] = [(left, Player::Left), (right, Player::Right)].map(|(seen, player)| {
                    let wins = seen.clone().apply(Op::AND, winning_codes(player));
                    let is_misere = convention == Convention::Misere;
                    self.fix(if is_misere { wins.apply(Op::Max, opposite(seen.clone())) } else { wins })
                });
                // Branches, which are predicted where outcomes have a pattern. Arithmetic would wait for the cell before.
                for (outcome, losers) in
                    [(Outcome::P, &[&left, &right][..]), (Outcome::R, &[&left]), (Outcome::L, &[&right])]
                {
                    self.case(|this, other| {
                        losers.iter().for_each(|&wins| this.demand(&opposite(wins.clone()), other));
                        this.write_cell(cell, &Term::Const(code(outcome as i64)));
                        this.demand(&false.into(), next);
                        Ok(())
                    })?;
                }
                Term::Const(code(Outcome::N as i64))
            }
            Scanned::Grundy => {
                self.demand(&opposite(left.clone().apply(Op::AND, Term::Const(1))), next);
                let unseen = left.clone().apply(Op::XOR, Term::Const(-1)).apply(Op::AND, Term::Const(-1 << code(0)));
                let unseen = self.emit.term(&unseen);
                let mex = self.emit.code.ins().ctz(unseen);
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
        let one = self.emit.constant(1);
        let (before, code) = (self.emit.code.use_var(total), &mut self.emit.code);
        let after = if cell.scanned == Scanned::Remoteness {
            let is_odd = code.ins().band(its, one);
            let mask = code.ins().ineg(is_odd);
            let rank = code.ins().bxor(its, mask);
            let is_better = code.ins().icmp(IntCC::UnsignedLessThan, rank, before);
            code.ins().select(is_better, rank, before)
        } else {
            let bit = code.ins().ishl(one, its);
            code.ins().bor(before, bit)
        };
        code.def_var(total, after);
    }

    fn write_cell(&mut self, cell: Cell, code: &Term) {
        let (width, code) = (cell.scanned.width(), self.emit.term(code));
        let offset = self.emit.times(cell.here, width.bytes().into());
        let (address, code) =
            (self.emit.code.ins().iadd(cell.cells, offset), self.emit.code.ins().ireduce(width, code));
        self.emit.code.ins().store(MemFlagsData::trusted(), code, address, 0);
    }
}
