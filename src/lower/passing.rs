//! A loop that lists the turns which pass its filter, where that is the same at every position.
//!
//! The list grows only as the loop meets new turns, so no turn is tested that the interpreter would not test.

use super::clauses::{Heart, conjuncts};
use super::compiler::Compiler;
use super::data::Datum;
use super::scope::Scope;
use super::stop::Written;
use crate::base::HAS_LAZY_PAGES;
use crate::ir::{Expr, Slot, Step};
use crate::jit::types::Type;
use crate::mir::Block;
use crate::shape::{Interval, Op, Term};
use crate::value::Value;

/// A shorter loop gains little.
const LEAST_TURNS: i128 = 256;
/// Later turns are tested each time. Unused places take no memory.
const LONGEST_LIST: i64 = if HAS_LAZY_PAGES { 1 << 18 } else { 1 << 16 };
/// The state of a list: its length, and the first turn that it says nothing of.
const LENGTH: Term = Term::Const(0);
const UNTESTED: Term = Term::Const(1);

/// The loop `for slot in first..last if own and others`, where `own` reads only the turn and what is known.
pub struct Filtered<'x> {
    slot: Slot,
    first: i64,
    last: Term,
    own: Vec<&'x Expr>,
    others: Vec<&'x Expr>,
}

impl<'a> Compiler<'a> {
    /// None if a list would not pay. A query runs most of its loops once.
    pub fn filtered<'x>(&self, scope: &Scope, slot: Slot, range: &Datum, filter: &'x Expr) -> Option<Filtered<'x>> {
        let Datum::Typed(range) = range else { return None };
        let [Term::Const(first), last] = &range.words[..] else { return None };
        let turns = self.range(last).high - i128::from(*first);
        (self.reading.is_none() && !self.emit.runs_once() && turns >= self.host.budget().threshold(LEAST_TURNS))
            .then_some(())?;
        let (mut at_a_turn, mut own) = (scope.clone(), conjuncts(filter));
        at_a_turn.slots[slot] = Datum::Known(Value::Int(*first));
        let others = own.split_off(own.iter().take_while(|part| at_a_turn.knows(part)).count());
        let reads_turn = own.iter().any(|part| part.reads().contains(&slot));
        reads_turn.then(|| Filtered { slot, first: *first, last: last.clone(), own, others })
    }

    /// The cases of the loop and of the steps inside it.
    pub fn each_passing(
        &mut self,
        scope: &mut Scope,
        filtered: &Filtered,
        inner: &[Step],
        heart: Heart<'_, 'a>,
    ) -> Written<()> {
        let Filtered { slot, first, last, own, others } = filtered;
        let (state, list) =
            [vec![0, *first], vec![0; LONGEST_LIST as usize]].map(|words| Term::Const(self.emit.buffer(words))).into();
        let (counts, turns) = (Interval::new(0, 1 << 62), Interval::new((*first).into(), i64::MAX.into()));
        let read = |this: &mut Self, start: &Term, index: &Term, range| {
            this.load(start, index, &Type::Int(range)).words[0].clone()
        };
        // How many turns have passed so far, the least turn still to come, and the present one.
        let [passed, coming, present] = [0, *first, *first].map(|start| self.variable(&Term::Const(start)));
        let [again, unlisted, body, done] = [(); 4].map(|()| self.emit.block());
        self.emit.enter(again);
        let one = self.emit.constant(1);
        self.emit.burn(one);
        let (index, length) = (self.current(passed, counts), read(self, &state, &LENGTH, counts));
        self.demand(&index.clone().plus(1).at_most(length), unlisted);
        let turn = read(self, &list, &index, turns);
        self.demand(&turn.clone().at_most(last.clone()), done);
        self.assign(present, &turn);
        self.emit.jump(body);

        self.emit.code.switch_to(unlisted);
        let (least, untested) = (self.current(coming, turns), read(self, &state, &UNTESTED, turns));
        let turn = self.within(&least.apply(Op::Max, untested), &Term::Const(*first), last, done);
        let holds = self.variable(&false.into());
        self.case(|this, next| {
            scope.slots[*slot] = this.number(turn.clone());
            if this.filters(scope, own, next)? {
                this.assign(holds, &true.into());
            }
            Ok(())
        })?;
        let (holds, following) = (self.current(holds, Interval::BOOLEAN), self.fix(turn.clone().plus(1)));
        // The state is read again, as a filter that recurses may have come through here.
        self.case(|this, next| {
            let (length, untested) = (read(this, &state, &LENGTH, counts), read(this, &state, &UNTESTED, turns));
            this.demand(&turn.clone().apply(Op::Equal, untested), next);
            this.demand(&length.clone().at_most(Term::Const(LONGEST_LIST - 1)), next);
            this.store(&list, &length, std::slice::from_ref(&turn));
            this.store(&state, &LENGTH, &[length.apply(Op::ADD, holds.clone())]);
            this.store(&state, &UNTESTED, std::slice::from_ref(&following));
            Ok(())
        })?;
        self.assign(coming, &following);
        self.assign(present, &turn);
        self.demand(&holds, again);
        self.emit.enter(body);

        self.assign(passed, &index.plus(1));
        let range = self.emit.turns(&Term::Const(*first), last);
        let turn = self.current(present, range);
        self.turn_of_loop(range.high - range.low, |this, next| {
            scope.slots[*slot] = this.number(turn);
            if this.filters(scope, others, next)? { this.inside(scope, inner, next, heart) } else { Ok(()) }
        })?;
        self.lists_turns = true;
        self.emit.jump(again);
        self.emit.code.switch_to(done);
        Ok(())
    }

    /// [`Compiler::filter`] for each in turn.
    fn filters(&mut self, scope: &mut Scope, conditions: &[&Expr], skip: Block) -> Written<bool> {
        conditions.iter().try_fold(true, |may_hold, condition| Ok(may_hold && self.filter(scope, condition, skip)?))
    }
}
