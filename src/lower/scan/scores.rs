//! Code that works out a cell's scores from those of its options.

use super::cell::Cell;
use crate::ir::Player;
use crate::jit::interface::{FIRST_VALUE, ScoreCells};
use crate::lower::compiler::Compiler;
use crate::lower::gains::Gain;
use crate::lower::rules::{Position, Sink};
use crate::lower::stop::{Shortage, Written};
use crate::mir::{Block, Relation, Word};
use crate::shape::{Interval, Op, Term};
use crate::value::Ruleset;

/// No move brings more points than this either way, so that no lead overflows.
const MOST_POINTS: i64 = 1 << 61;
/// The best lead until a move is found.
const NO_MOVE: Term = Term::Const(-i64::MAX);

impl Compiler<'_> {
    pub(super) fn fill_scores(
        &mut self,
        ruleset: &Ruleset,
        (cell, scores): (Cell, ScoreCells),
        key: Word,
        next: Block,
    ) -> Written<()> {
        let (rules, zero, mut codes) = (ruleset.rules(), scores.zero(), vec![]);
        for player in Player::BOTH.into_iter().take(1 + usize::from(scores.is_partizan)) {
            let (best, mut scope) = (self.variable(&NO_MOVE), self.enter(ruleset, player, &[key])?);
            let [stops, done] = [(); 2].map(|()| self.emit.block());
            for (_, condition) in &rules.endings {
                self.case(|this, _| this.bool(&mut scope, condition).map(|holds| this.demand(&holds.not(), stops)))?;
            }
            let take = move |this: &mut Compiler, option: Word, gain: Gain| {
                let (skip, option) = (this.emit.block(), this.transposed(option));
                let lead = this.lead((cell, scores), option, (player, gain), [skip, next]);
                let before = this.current(best, Interval::ALL);
                this.assign(best, &before.apply(Op::Max, lead));
                this.emit.enter(skip);
            };
            let position = Position { ruleset, rules, key: vec![key], sink: Sink::Reader(&take), gain: None };
            self.moves(&position, &mut scope, player, &[])?;
            self.jump_if_waiting(cell, next);
            let found = self.current(best, Interval::ALL);
            self.demand(&found.apply(Op::Equal, NO_MOVE), done);
            self.emit.enter(stops);
            let last = self.last_gain(rules, &mut scope, player)?;
            self.assign(best, &last.points);
            self.emit.enter(done);
            let (score, most) = (self.current(best, Interval::ALL), zero - 1 - i64::from(FIRST_VALUE));
            let too_large = if scores.is_wide { self.emit.give_up } else { self.short_of(Shortage::ScoreBits) };
            codes.push((player, self.within(&score, &Term::Const(-most), &Term::Const(most), too_large).plus(zero)));
        }
        codes.iter().for_each(|(player, code)| self.write_cell_for(cell, *player, code));
        Ok(())
    }

    /// The mover's lead after a move to the option. The blocks are those of [`Compiler::read_option`].
    fn lead(
        &mut self,
        (cell, scores): (Cell, ScoreCells),
        option: Word,
        (mover, gain): (Player, Gain),
        blocks: [Block; 2],
    ) -> Term {
        let left = self.read_option(cell, option, blocks);
        if cell.descent.is_none() {
            self.emit.jump_if_is(left, Relation::Equal, 0, blocks[1]);
        }
        let [own, others] = [mover, mover.other()].map(|starter| {
            let code =
                if scores.is_partizan && starter == Player::Right { self.code_at(cell, option, starter) } else { left };
            self.name(code, Interval::new(0, 2 * i128::from(scores.zero()) - 1))
        });
        let rest = gain.again.choose(own.plus(-scores.zero()), Term::Const(scores.zero()).apply(Op::SUBTRACT, others));
        let points =
            self.within(&gain.points, &Term::Const(-MOST_POINTS), &Term::Const(MOST_POINTS), self.emit.give_up);
        points.apply(Op::ADD, rest)
    }
}
