//! Tests, branches and loops. Each becomes blocks of code, or steps and terms where the rules are being read.

use std::sync::Arc;

use super::compiler::{Compiler, Turn};
use super::data::Typed;
use super::stop::{Stop, Written, supported};
use crate::jit::loops::STRETCH;
use crate::jit::types::Type;
use crate::mir::{Block, Frequency, Relation, Variable};
use crate::shape::{ENDLESS, Interval, Op, Step, Term};

const FEW_TURNS: i128 = 16;
/// Only a loop that may take more is worth a second copy without its checks.
const MANY_TURNS: i128 = 128;

impl<'a> Compiler<'a> {
    /// Jumps to `otherwise` unless the condition holds. Nothing is written if the ranges show that it does.
    pub fn demand(&mut self, condition: &Term, otherwise: Block) {
        match condition {
            Term::Const(1) => {}
            Term::Apply(Op::AtMost, pair) if self.is_at_most(&pair[0], &pair[1]) => {}
            _ if self.reading.is_some() => self.demand_by_step(condition, otherwise),
            _ => self.emit.skip_unless(condition, otherwise),
        }
    }

    /// Whether the ranges show that.
    fn is_at_most(&self, a: &Term, b: &Term) -> bool {
        let most = self.range(a).high;
        most < Interval::ALL.high && most <= self.range(b).low
    }

    /// The term, which is within the bounds wherever the code goes on.
    pub fn within(&mut self, term: &Term, low: &Term, high: &Term, otherwise: Block) -> Term {
        self.demand(&low.clone().at_most(term.clone()), otherwise);
        self.demand(&term.clone().at_most(high.clone()), otherwise);
        self.narrowed_to(term, Interval::new(self.range(low).low, self.range(high).high))
    }

    /// The same without an upper bound.
    pub fn at_least(&mut self, term: &Term, low: &Term, otherwise: Block) -> Term {
        self.demand(&low.clone().at_most(term.clone()), otherwise);
        self.narrowed_to(term, Interval::new(self.range(low).low, i64::MAX.into()))
    }

    /// The interpreter would raise an error here.
    pub fn fail(&mut self) -> Stop {
        self.demand(&false.into(), self.emit.give_up);
        Stop::Dead
    }

    /// `first or second`, if `decisive` is true, and else `first and second`.
    pub fn short_circuit(
        &mut self,
        first: &Term,
        decisive: bool,
        second: &mut dyn FnMut(&mut Self) -> Written<Term>,
    ) -> Written<Term> {
        match first {
            Term::Const(truth) if (*truth != 0) == decisive => Ok(decisive.into()),
            Term::Const(_) => second(self),
            _ if self.reading.is_some() => {
                let second = self.closed_term(second)?;
                Ok(self.fix(if decisive { first.clone().or(second) } else { first.clone().and(second) }))
            }
            _ => {
                let (result, done) = (self.variable(&decisive.into()), self.emit.block());
                self.demand(&if decisive { first.clone().not() } else { first.clone() }, done);
                self.case(|this, _| second(this).map(|truth| this.assign(result, &truth)))?;
                self.emit.enter(done);
                Ok(self.current(result, Interval::BOOLEAN))
            }
        }
    }

    /// The value of the branch that the condition takes. `branch` writes each, the true one first.
    pub fn choose(
        &mut self,
        condition: &Term,
        branch: &mut dyn FnMut(&mut Self, bool) -> Written<Typed>,
    ) -> Written<Typed> {
        if self.reading.is_some() {
            return self.choice_of_terms(condition, branch);
        }
        let (otherwise, done, mut tails) = (self.emit.block(), self.emit.block(), vec![]);
        self.emit.skip_unless(condition, otherwise);
        for is_true in [true, false] {
            // A branch's words are converted in a block of their own, once the types of both are known.
            match branch(self, is_true) {
                Ok(value) => {
                    let tail = self.emit.block();
                    self.emit.jump(tail);
                    tails.push((tail, value));
                }
                Err(Stop::Dead) => self.emit.jump(self.emit.give_up),
                Err(stop) => return Err(stop),
            }
            if is_true {
                self.emit.code.switch_to(otherwise);
            }
        }
        let kind = tails.iter().try_fold(Type::Never, |kind, (_, value)| kind.join(&value.kind, true));
        let kind = kind.unwrap_or(Type::Handle);
        let variables: Vec<Variable> =
            (0..kind.words(self.room.set_words)).map(|_| self.emit.code.variable()).collect();
        for (tail, value) in &tails {
            self.emit.code.switch_to(*tail);
            let words = if kind == Type::Handle { self.handle(value)?.words } else { self.convert(value, &kind) };
            words.iter().zip(&variables).for_each(|(word, &variable)| self.assign(variable, word));
            self.emit.jump(done);
        }
        self.emit.code.switch_to(done);
        if tails.is_empty() { Err(Stop::Dead) } else { Ok(self.gather(kind, &variables)) }
    }

    /// Writes code that may jump to its own end. Where it always gives up, what follows is still written.
    pub fn case(&mut self, body: impl FnOnce(&mut Self, Block) -> Written<()>) -> Written<()> {
        let next = self.emit.block();
        if self.reading.is_some() {
            return self.case_of_steps(None, next, body);
        }
        match body(self, next) {
            Ok(()) | Err(Stop::Dead) => self.emit.enter(next),
            stop => return stop,
        }
        Ok(())
    }

    /// [`Compiler::case`] in a loop whose last turn can be so far from its first.
    pub fn turn_of_loop(&mut self, span: i128, body: impl FnOnce(&mut Self, Block) -> Written<()>) -> Written<()> {
        let outer = self.local.long_loops;
        self.local.long_loops += usize::from(span >= FEW_TURNS);
        self.case(body)?;
        self.local.long_loops = outer;
        Ok(())
    }

    /// A loop over `first..=last`, or without end.
    pub fn count_to(&mut self, first: &Term, last: Option<&Term>, turn: Turn<'_, 'a, Term>) -> Written<()> {
        supported((last.is_some() || !self.local.is_in_list).then_some(()))?;
        if self.reading.is_some() {
            // An end that is written as this very number would be taken for no end.
            let (first, last) = (
                first.clone(),
                supported(last.map_or(Some(ENDLESS), |its| Some(its.clone()).filter(|its| *its != ENDLESS)))?,
            );
            let (low, high) = (self.range(&first).low, self.range(&last).high);
            let range =
                if last == ENDLESS { Interval { low, ..Interval::ALL } } else { Interval::new(low, high.max(low)) };
            return self.loop_of_steps(range, |var| Step::Range { var, first, last }, turn);
        }
        let end = last.map_or(Term::Const(i64::MAX), |last| self.fix(last.clone().plus(1)));
        self.count(first, &end, turn)
    }

    /// A loop over constant numbers, in their order.
    pub fn among(&mut self, numbers: Arc<[i64]>, turn: Turn<'_, 'a, Term>) -> Written<()> {
        if self.reading.is_some() {
            return self.loop_of_steps(Interval::of_items(&numbers), |var| Step::Among(var, numbers), turn);
        }
        self.count(&Term::Const(0), &Term::Const(numbers.len() as i64), &mut |this, index, next| {
            let number = this.fix(Term::Item(index.into(), numbers.clone()));
            turn(this, number, next)
        })
    }

    /// A loop over `first..end`, in blocks.
    pub fn count(&mut self, first: &Term, end: &Term, turn: Turn<'_, 'a, Term>) -> Written<()> {
        let (low, high) = (self.range(first).low, self.range(end).high - 1);
        let is_long = high - low > self.host.budget().threshold(MANY_TURNS).max(FEW_TURNS - 2);
        let again = self.emit.code.block_of(if is_long { Frequency::Hot } else { Frequency::Usual });
        let (stretch, done) = (self.emit.block(), self.emit.block());
        let (counter, [start, stop]) = (self.variable(first), [first, end].map(|term| self.emit.term(term)));
        let is_empty = self.emit.code.compare(Relation::AtLeast, start, stop);
        self.emit.jump_if(is_empty, done);
        // A loop that may be long pays for a stretch of turns at a time, and polls the budget between them.
        let has_stretches = self.emit.polls() && high - low > STRETCH.into();
        self.emit.enter(stretch);
        let (from, most) =
            (self.emit.code.get(counter), self.emit.constant(if has_stretches { STRETCH } else { 1 << 40 }));
        let turns = self.emit.code.subtract(stop, from);
        let turns = self.emit.code.min_unsigned(turns, most);
        let pause = if has_stretches { self.emit.code.add(from, turns) } else { stop };
        self.emit.burn(turns);
        self.emit.enter(again);
        let index = self.current(counter, Interval::new(low, high.max(low)));
        self.turn_of_loop(high - low, |this, next| turn(this, index.clone(), next))?;
        let index = self.emit.term(&index);
        let following = self.emit.plus(index, 1);
        self.emit.code.set(counter, following);
        for (end, back) in [(pause, again), (stop, stretch)].into_iter().take(1 + usize::from(has_stretches)) {
            let goes_on = self.emit.code.compare(Relation::Unequal, following, end);
            self.emit.jump_if(goes_on, back);
        }
        self.emit.enter(done);
        Ok(())
    }
}
