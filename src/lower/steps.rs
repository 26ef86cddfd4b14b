//! Steps and terms in place of blocks. This is how the plan and the prover read what the lowering makes of a text.
//!
//! A test or a loop adds a step to the path, and the end of its case takes that off again. Terms stay whole, so that
//! rays and proofs can match them. Whatever writes a block has no such form, and is out of reach.

use std::sync::Arc;

use super::compiler::{Compiler, Turn};
use super::data::{Datum, Typed};
use super::path::{Path, Reading};
use super::scope::{Scope, inlined};
use super::stop::{Stop, UNSUPPORTED, Written, supported};
use crate::base::{Name, Span};
use crate::builtin::Builtin;
use crate::ir::{Expr, ExprKind};
use crate::jit::types::Type;
use crate::mir::{Block, Word};
use crate::shape::{Callee, Interval, Label, Step, Term, Var};
use crate::value::Value;

/// A larger term gets a variable rather than being copied to each use of its name.
const MAX_COPIED_TERM: usize = 24;
const MAX_TERM: usize = 4000;

impl<'a> Compiler<'a> {
    fn reader(&mut self) -> &mut Reading {
        self.reading.as_mut().expect("only terms are read")
    }

    fn path(&mut self) -> &mut Path {
        &mut self.reader().path
    }

    fn lose_path(&mut self) {
        self.reader().is_lost = true;
    }

    pub fn has_lost_path(&self) -> bool {
        self.reading.as_ref().is_some_and(|its| its.is_lost || self.emit.code.has_written_since(&its.start))
    }

    pub fn is_for_proof(&self) -> bool {
        self.reading.as_ref().is_some_and(|reading| reading.purpose.is_for_proof)
    }

    pub fn is_for_family(&self) -> bool {
        self.reading.as_ref().is_some_and(|reading| reading.purpose.is_for_family)
    }

    /// In a proof, a number or a condition gets its name in the source. Only numbers count among the arguments.
    pub fn labelled(&mut self, value: Datum, name: &str, source: Span, arguments: &[(Name, Datum)]) -> Datum {
        let Datum::Typed(Typed { kind: kind @ (Type::Int(_) | Type::Bool), words }) = &value else { return value };
        if !self.is_for_proof() || self.reader().unused_call.is_some() {
            return value;
        }
        let number = |(name, argument): &(Name, Datum)| match argument {
            Datum::Typed(Typed { kind: Type::Int(_), words }) if !words[0].can_fail(&self.emit.ranges) => {
                Some((name.clone(), words[0].clone()))
            }
            _ => None,
        };
        let (parameters, arguments) = arguments.iter().filter_map(number).unzip();
        let label = Label { name: name.into(), parameters, source: Some(source) };
        Datum::of(kind.clone(), vec![self.fix(words[0].clone().labelled(label, arguments))])
    }

    pub fn steps_so_far(&mut self) -> &[Step] {
        &self.path().steps
    }

    /// Whether something on the path may fail, which only a case that is taken would show.
    pub fn has_unread_failure(&self) -> bool {
        self.reading
            .as_ref()
            .is_some_and(|Reading { path, .. }| !path.owed.is_empty() || self.may_fail_from(path.taken))
    }

    fn may_fail_from(&self, first: usize) -> bool {
        let steps = self.reading.iter().flat_map(|reading| reading.path.steps.iter().skip(first));
        steps.flat_map(Step::terms).any(|term| term.can_fail(&self.emit.ranges))
    }

    /// A variable of the terms. No code reads its word.
    pub fn fresh(&mut self, range: Interval) -> Var {
        self.emit.define(self.emit.ranges.len(), Word(0), range);
        self.emit.ranges.len() - 1
    }

    /// Takes note that the term is evaluated here.
    pub fn owe(&mut self, term: Term) -> Term {
        self.reader().unused_call = None;
        if term.is_larger_than(MAX_TERM) {
            self.lose_path();
            return Term::Const(0);
        } else if term.can_fail(&self.emit.ranges) {
            let owed = &mut self.path().owed;
            owed.retain(|part| !term.evaluates(part));
            owed.push(term.clone());
        }
        term
    }

    fn bound(&mut self, term: Term) -> Term {
        let var = self.fresh(self.range(&term));
        self.bind_to(var, term);
        Term::Var(var)
    }

    pub fn bind_to(&mut self, var: Var, term: Term) {
        self.path().owed.retain(|part| !term.evaluates(part));
        self.path().steps.push(Step::Let(var, term));
    }

    /// Gives a step to each owed term that is not evaluated as a part of these.
    fn settle(&mut self, terms: &[&Term]) {
        for owed in std::mem::take(&mut self.path().owed) {
            if !terms.iter().any(|term| term.evaluates(&owed)) {
                self.bound(owed);
            }
        }
    }

    /// A value that gets a name. A term that may fail, or is large, is then computed by a step of its own.
    pub fn named(&mut self, value: Datum) -> Datum {
        let (Datum::Typed(Typed { kind, words }), Some(_)) = (&value, &self.reading) else { return value };
        let name = |word: &Term| match word {
            Term::Const(_) | Term::Var(_) => word.clone(),
            _ if !word.can_fail(&self.emit.ranges) && !word.is_larger_than(MAX_COPIED_TERM) => word.clone(),
            _ => self.bound(word.clone()),
        };
        Datum::of(kind.clone(), words.iter().map(name).collect())
    }

    pub fn demand_by_step(&mut self, condition: &Term, otherwise: Block) {
        if otherwise == self.emit.give_up {
            self.owe(condition.clone().choose(true.into(), Term::Fail));
        } else if Some(otherwise) == self.path().skip {
            self.settle(&[condition]);
            self.path().steps.push(Step::If(condition.clone()));
        } else {
            self.lose_path();
        }
    }

    /// A case that ends at `next`, and may start with a loop.
    pub fn case_of_steps(
        &mut self,
        first: Option<Step>,
        next: Block,
        body: impl FnOnce(&mut Self, Block) -> Written<()>,
    ) -> Written<()> {
        self.settle(&first.as_ref().map_or(vec![], Step::terms));
        let (start, outer) = (self.path().steps.len(), self.path().skip.replace(next));
        self.path().steps.extend(first);
        let result = body(self, next);
        let unread = start.max(self.path().taken);
        if !self.path().owed.is_empty() || self.may_fail_from(unread) {
            self.lose_path();
        }
        let path = self.path();
        path.steps.truncate(start);
        (path.owed, path.taken, path.skip) = (vec![], path.taken.min(start), outer);
        match result {
            Ok(()) | Err(Stop::Dead) => supported((!self.has_lost_path()).then_some(())),
            stop => stop,
        }
    }

    pub fn loop_of_steps(
        &mut self,
        range: Interval,
        step: impl FnOnce(Var) -> Step,
        turn: Turn<'_, 'a, Term>,
    ) -> Written<()> {
        let (var, next) = (self.fresh(range), self.emit.block());
        self.case_of_steps(Some(step(var)), next, |this, next| turn(this, Term::Var(var), next))
    }

    /// The steps of the present case, in which these terms are evaluated.
    pub fn take_case(&mut self, terms: &[&Term]) -> Vec<Step> {
        self.settle(terms);
        let path = self.path();
        path.taken = path.steps.len();
        path.steps.clone()
    }

    /// Runs work on a path of its own.
    pub fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> Written<T>) -> Written<T> {
        let outer = std::mem::take(self.path());
        let result = work(self);
        *self.path() = outer;
        result
    }

    /// The words of a value, each with all that is evaluated on the way to it. None if that always fails.
    fn closed(&mut self, work: impl FnOnce(&mut Self) -> Written<Typed>) -> Written<Option<Typed>> {
        self.apart(|this| {
            let Typed { kind, words } = match work(this) {
                Err(Stop::Dead) => return Ok(None),
                value => value?,
            };
            let steps = this.take_case(&Vec::from_iter(words.iter().filter(|_| words.len() == 1)));
            supported((steps.is_empty() || !words.is_empty()).then_some(()))?;
            Ok(Some(Typed { kind, words: words.into_iter().map(|word| word.after(&steps)).collect() }))
        })
    }

    pub fn closed_term(&mut self, work: &mut dyn FnMut(&mut Self) -> Written<Term>) -> Written<Term> {
        let value = self.closed(|this| Ok(Typed { kind: Type::Bool, words: vec![work(this)?] }))?;
        Ok(value.map_or(Term::Fail, |mut value| value.words.remove(0)))
    }

    /// The names that the work gives stay inside its term, if its value has just one.
    pub fn enclosed(&mut self, work: &mut dyn FnMut(&mut Self) -> Written<Datum>) -> Written<Datum> {
        if self.reading.is_none() {
            return work(self);
        }
        let outer = std::mem::take(self.path());
        let value = match work(self) {
            Ok(Datum::Typed(Typed { kind, words })) if words.len() == 1 => {
                let steps = self.take_case(&[&words[0]]);
                *self.path() = outer;
                let (call, word) = (self.reader().unused_call.take(), self.fix(words[0].clone().after(&steps)));
                self.reader().unused_call = call;
                return Ok(Datum::of(kind, vec![word]));
            }
            value => value,
        };
        let inner = std::mem::replace(self.path(), outer);
        self.path().steps.extend(inner.steps);
        self.path().owed.extend(inner.owed);
        value
    }

    pub fn choice_of_terms(
        &mut self,
        condition: &Term,
        branch: &mut dyn FnMut(&mut Self, bool) -> Written<Typed>,
    ) -> Written<Typed> {
        let sides = [self.closed(|this| branch(this, true))?, self.closed(|this| branch(this, false))?];
        let kind = sides.iter().flatten().try_fold(Type::Never, |kind, side| kind.join(&side.kind, true));
        let kind = supported(kind.filter(|kind| kind.words(self.room.set_words) > 0))?;
        let failing = vec![Term::Fail; kind.words(self.room.set_words)];
        let [then, otherwise] = sides.map(|side| side.map_or(failing.clone(), |side| self.convert(&side, &kind)));
        let word = |(then, otherwise): (Term, Term)| match then == otherwise && matches!(then, Term::Const(_)) {
            true => then,
            false => self.fix(condition.clone().choose(then, otherwise)),
        };
        Ok(Typed { kind, words: then.into_iter().zip(otherwise).map(word).collect() })
    }

    /// The last resort of a term: a function of numbers stays a call. It is taken for a number until a test uses it.
    pub fn call_as_term(&mut self, scope: &mut Scope, expr: &Expr) -> Written<Datum> {
        let stop = Stop::Unsupported(self.reader().obstacle.take()).at(expr.span);
        let ExprKind::Call(call) = &expr.kind else { return Err(stop) };
        let is_function = |callee: &Value| match callee {
            Value::Definition(linked) => linked.function().is_some(),
            _ => inlined(callee).is_some() || *callee == Value::Builtin(Builtin::Ilog),
        };
        let callee = scope.known(&call.callee).filter(|callee| is_function(callee) && call.named.is_empty());
        let called = self.attempt(|this| {
            let callee = supported(callee.filter(|_| this.fuel > 0))?;
            let arguments = call.unnamed.iter().map(|argument| this.expr(scope, argument));
            arguments.collect::<Written<Vec<_>>>().and_then(|arguments| this.call_back(&callee, false, &arguments))
        })?;
        let called = called.ok_or(stop)?;
        self.reader().unused_call = Some(self.integer(&called)?);
        Ok(called)
    }

    /// Such a call as a test.
    pub fn as_predicate(&mut self, number: &Term) -> Written<Term> {
        let Term::Call(call) = number else { return Err(UNSUPPORTED) };
        let (Callee::Function { function, .. }, arguments) = Arc::as_ref(call).clone() else { return Err(UNSUPPORTED) };
        let is_unused = self.reading.as_ref().is_some_and(|reading| reading.unused_call.as_ref() == Some(number));
        supported((is_unused && !matches!(function, Value::Builtin(_))).then_some(()))?;
        self.path().owed.retain(|owed| owed != number);
        Ok(self.fix(Term::call(Callee::Function { function, is_bool: true }, arguments)))
    }
}
