//! The set on which a term holds, as an automaton: the decision procedure of Büchi and Bruyère.

mod arithmetic;
mod cases;
mod counts;
mod lookup;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use cases::{Case, Cases};
pub(super) use counts::LARGEST_CAP;

use super::automaton::Automaton;
use super::digits::System;
use super::logic::Logic;
use super::numeration::floor_of_root;
use super::obstacle::{Proof, out_of_reach};
use super::relation::Relation;
use super::sum::{Sum, Test};
use crate::base::{Result, stack};
use crate::shape::{Callee, Digital, ENDLESS, FoldKind, Op, Powers, Step, Term, Var, over_powers, times_root};

/// The two sets are disjoint, and the term is 0 outside them.
pub struct Meaning {
    /// Where the term evaluates without error to something other than 0.
    pub holds: Relation,
    /// Where evaluation raises an error. A search counts as failing if any of its turns does, even after a success.
    pub fails: Relation,
}

/// The term's free variables are naturals.
///
/// `known` gives a boolean function as the set of its true arguments, and any other callee as its graph.
pub fn meaning(term: &Term, known: &[(Callee, Automaton)], logic: &Logic) -> Proof<Meaning> {
    let mut reader = Reader { known, logic, bound: vec![], last_fresh: Var::MAX };
    let Meaning { holds, fails } = reader.truth(term)?;
    Ok(Meaning { holds: holds.and(&fails.not(), logic)?, fails })
}

/// The tuples at which a term over the variables `0..tracks` holds.
pub fn set_of(term: &Term, tracks: usize, known: &[(Callee, Automaton)], logic: &Logic) -> Proof<Automaton> {
    Ok(meaning(term, known, logic)?.holds.over(&Vec::from_iter(0..tracks), logic)?)
}

/// The only digits in which the term is in reach, if it has a part that needs some.
pub fn system_for(term: &Term) -> Option<System> {
    let mut system = None;
    term.any(&mut |part| {
        system = match part {
            Term::Apply(Op::XOR | Op::AND, _) => Some(System::BINARY),
            Term::Apply(Op::SHIFT_LEFT, pair) if !matches!(pair[1], Term::Const(_)) => Some(System::BINARY),
            Term::Apply(Op::POWER, pair) if let Term::Const(base @ 2..) = pair[0] => {
                System::for_powers_of(base as u64).map(|(system, _)| system)
            }
            Term::Call(call) if let Callee::Digital(Digital::IsPowerOf(base)) = call.0 => {
                System::for_powers_of(base).map(|(system, _)| system)
            }
            Term::Isqrt(square) => times_root(square).and_then(|(d, _)| System::for_root_of(d)),
            _ => None,
        };
        system.is_some()
    });
    system
}

/// The automaton of a function that the digits show.
fn graph(function: Digital, logic: &Logic) -> Proof<Arc<Automaton>> {
    if let Some(known) = logic.graphs.borrow().get(&function) {
        return Ok(known.clone());
    }
    let system = logic.digits.system;
    let graph = match (function, logic.numeration.graph(function, logic)?) {
        (_, Some(graph)) => graph.reading(logic.digits.first, logic)?,
        (Digital::TimesRoot(d), _) => match floor_of_root(system, d, &Term::Var(0)) {
            Some(floor) => set_of(&floor.apply(Op::Equal, Term::Var(1)), 2, &[], logic)?,
            None => return out_of_reach(format!("multiples of the root of {d} in {system} digits")),
        },
        (Digital::IsPowerOf(base), _) => return out_of_reach(format!("the powers of {base} in {system} digits")),
        (Digital::Shift, _) => return out_of_reach(format!("an irrational in {system} digits")),
    };
    Ok(logic.graphs.borrow_mut().entry(function).or_insert(graph.into()).clone())
}

/// What it says of a term is exact outside the term's `fails`, and arbitrary inside.
struct Reader<'a> {
    known: &'a [(Callee, Automaton)],
    logic: &'a Logic<'a>,
    /// Innermost last. A bound variable is never a track, so no binding captures another.
    bound: Vec<(Var, Sum)>,
    /// Fresh variables count down from the top, clear of the term's own.
    last_fresh: Var,
}

impl Reader<'_> {
    fn fresh(&mut self) -> Var {
        self.last_fresh -= 1;
        self.last_fresh
    }

    fn truth(&mut self, term: &Term) -> Proof<Meaning> {
        self.logic.tick()?;
        stack::deep(|| match term {
            Term::Apply(op @ (Op::Equal | Op::AtMost), pair) => match without_quotient(*op, &pair[0], &pair[1]) {
                Some(simpler) => self.truth(&simpler),
                None => self.comparison(*op, &pair[0], &pair[1]),
            },
            Term::If(parts) => {
                let (condition, then, otherwise) =
                    (self.truth(&parts[0])?, self.truth(&parts[1])?, self.truth(&parts[2])?);
                let holds = self.either(&condition.holds, &then.holds, &otherwise.holds)?;
                Ok(Meaning { holds, fails: self.branch_fails(&condition, &then.fails, &otherwise.fails)? })
            }
            Term::In(item, items) => self.membership(item, items),
            Term::With(scope) | Term::Fold(FoldKind::Any, scope) => self.search(&scope.0, &scope.1),
            Term::Call(call) if is_predicate(&call.0) => self.call(&call.0, &call.1, None),
            _ => {
                let value = self.value(term)?;
                Ok(Meaning { holds: self.passing(&value.cases, Test::Zero)?.not(), fails: value.fails })
            }
        })
    }

    fn value(&mut self, term: &Term) -> Proof<Cases> {
        self.logic.tick()?;
        let value = stack::deep(|| match term {
            Term::Const(value) => Ok(Sum::constant((*value).into()).into()),
            Term::Var(var) => {
                let binding = self.bound.iter().rfind(|(own, _)| own == var);
                Ok(binding.map_or_else(|| Sum::var(*var), |(_, sum)| sum.clone()).into())
            }
            Term::Fail => Ok(Cases { cases: vec![], fails: Relation::constant(true) }),
            Term::Apply(Op::Equal | Op::AtMost, _) | Term::In(..) | Term::Fold(FoldKind::Any, _) => {
                Ok(self.truth(term)?.into())
            }
            Term::Call(call) if is_predicate(&call.0) => Ok(self.truth(term)?.into()),
            Term::Call(call) => self.result(&call.0, &call.1),
            Term::Apply(Op::Min, pair)
                if let [Term::Fold(FoldKind::Sum, scope), Term::Const(cap @ 1..=LARGEST_CAP)] = &**pair =>
            {
                self.capped_sum(&scope.0, &scope.1, *cap as usize)
            }
            Term::Apply(op, pair) => self.operation(*op, &pair[0], &pair[1]),
            Term::If(parts) => {
                let (condition, then, otherwise) =
                    (self.truth(&parts[0])?, self.value(&parts[1])?, self.value(&parts[2])?);
                let mut cases = vec![];
                for (guard, branch) in [(&condition.holds, &then), (&condition.holds.not(), &otherwise)] {
                    for case in &branch.cases {
                        cases.push(case.within(guard, &[], self.logic)?);
                    }
                }
                Ok(Cases { cases, fails: self.branch_fails(&condition, &then.fails, &otherwise.fails)? })
            }
            Term::Item(index, items) => self.item(index, items),
            Term::With(scope) => self.with(&scope.0, &scope.1),
            Term::Isqrt(square) if let Some((d, n)) = times_root(square) => {
                let size = n.clone().apply(Op::Max, n.clone().negated());
                self.result(&Callee::Digital(Digital::TimesRoot(d)), &[size])
            }
            Term::Isqrt(_) => out_of_reach("`isqrt`"),
            Term::Popcount(_) => out_of_reach("`popcount`"),
            Term::Fold(FoldKind::Sum, _) => {
                out_of_reach("a sum or a count over a loop, unless it is compared with a constant up to 16")
            }
            Term::Fold(FoldKind::Xor, _) => out_of_reach("a nim-sum over a loop"),
        })?;
        Ok(self.tidied(value)?)
    }

    fn either(&self, condition: &Relation, then: &Relation, otherwise: &Relation) -> Result<Relation> {
        condition.and(then, self.logic)?.or(&condition.not().and(otherwise, self.logic)?, self.logic)
    }

    fn branch_fails(&self, condition: &Meaning, then: &Relation, otherwise: &Relation) -> Result<Relation> {
        self.either(&condition.holds, then, otherwise)?.or(&condition.fails, self.logic)
    }

    fn comparison(&mut self, op: Op, a: &Term, b: &Term) -> Proof<Meaning> {
        let excess = self.operation(Op::SUBTRACT, b, a)?;
        let holds = match op {
            Op::Equal => self.passing(&excess.cases, Test::Zero)?,
            _ => self.passing(&excess.cases, Test::Negative)?.not(),
        };
        Ok(Meaning { holds, fails: excess.fails })
    }

    fn binding<T>(&mut self, var: Var, case: &Case, read: impl FnOnce(&mut Self) -> Proof<T>) -> Proof<T> {
        self.bound.push((var, case.sum.clone()));
        let result = stack::deep(|| read(self));
        self.bound.pop();
        result
    }

    /// The value of `body` after steps that only bind.
    fn with(&mut self, steps: &[Step], body: &Term) -> Proof<Cases> {
        let (var, term, rest) = match steps {
            [] => return self.value(body),
            [Step::Let(var, term), rest @ ..] => (*var, term, rest),
            _ => return out_of_reach("a loop that gives a number"),
        };
        let Cases { cases: bindings, mut fails } = self.value(term)?;
        let mut cases = vec![];
        for binding in &bindings {
            let inner = self.binding(var, binding, |reader| reader.with(rest, body))?;
            fails = fails.or(&binding.meets(&inner.fails, self.logic)?, self.logic)?;
            for case in &inner.cases {
                cases.push(case.within(&binding.guard, &binding.hidden, self.logic)?);
            }
        }
        Ok(self.tidied(Cases { cases, fails })?)
    }

    /// Whether `item` holds in some turn of the loops.
    fn search(&mut self, steps: &[Step], item: &Term) -> Proof<Meaning> {
        let Some((step, rest)) = steps.split_first() else { return self.truth(item) };
        if let Some(powers) = over_powers(steps, item) {
            return self.search_powers(powers);
        }
        let (var, turns) = match step {
            Step::If(condition) => {
                let (condition, inner) = (self.truth(condition)?, self.search(rest, item)?);
                let fails = self.branch_fails(&condition, &inner.fails, &Relation::constant(false))?;
                return Ok(Meaning { holds: condition.holds.and(&inner.holds, self.logic)?, fails });
            }
            Step::Let(var, term) => (*var, self.value(term)?),
            Step::Among(var, items) => (*var, self.among(items)?),
            Step::Range { var, first, last } => (*var, self.range(first, last)?),
        };
        let (mut holds, mut fails) = (Relation::constant(false), turns.fails);
        for turn in turns.cases.iter().filter(|turn| !turn.guard.is_empty()) {
            let inner = self.binding(var, turn, |reader| reader.search(rest, item))?;
            holds = holds.or(&turn.meets(&inner.holds, self.logic)?, self.logic)?;
            fails = fails.or(&turn.meets(&inner.fails, self.logic)?, self.logic)?;
        }
        Ok(Meaning { holds, fails })
    }

    fn search_powers(&mut self, Powers { mut steps, body, beyond, .. }: Powers) -> Proof<Meaning> {
        let meaning = self.search(&steps, &body)?;
        if let Some(beyond) = beyond {
            steps.insert(2, Step::If(beyond));
            let late = self.search(&steps, &body)?;
            if !late.holds.is_empty() || !late.fails.is_empty() {
                return out_of_reach("a loop over powers that a bound on the exponent may end");
            }
        }
        Ok(meaning)
    }

    fn range(&mut self, first: &Term, last: &Term) -> Proof<Cases> {
        let first = self.value(first)?;
        let last = if *last == ENDLESS { None } else { Some(self.value(last)?) };
        let var = self.fresh();
        let mut cases = vec![];
        for is_negative in [false, true] {
            let sum = Sum::signed(var, is_negative);
            let beyond = |end: &Cases, sign: i128| {
                self.union(&end.cases, |end| sum.plus(-1, end)?.times(sign)?.is(Test::Negative, self.logic))
            };
            let mut guard = beyond(&first, 1)?.not();
            if let Some(last) = &last
                && !guard.is_empty()
            {
                guard = guard.and(&beyond(last, -1)?.not(), self.logic)?;
            }
            cases.push(Case { guard, sum, hidden: vec![var] });
        }
        let fails = match last {
            Some(last) => last.fails.or(&first.fails, self.logic)?,
            None => first.fails,
        };
        Ok(Cases { cases, fails })
    }
}

fn is_predicate(callee: &Callee) -> bool {
    matches!(callee, Callee::Function { is_bool: true, .. } | Callee::Digital(Digital::IsPowerOf(_)))
}

/// A comparison with a quotient, multiplied out. That saves a track, and against a constant the divisor may be huge.
fn without_quotient(op: Op, a: &Term, b: &Term) -> Option<Term> {
    // Reads a side as ⌊n / k⌋ + c, and gives n, k, and k·(other − c).
    let split = |side: &Term, other: &Term| {
        let (quotient, other) = match side {
            Term::Apply(Op::ADD, pair) if matches!(pair[1], Term::Const(_)) => {
                (&pair[0], other.clone().apply(Op::SUBTRACT, pair[1].clone()))
            }
            _ => (side, other.clone()),
        };
        let Term::Apply(op, pair) = quotient else { return None };
        let divisor = match (*op, &pair[1]) {
            (Op::DIVIDE, &Term::Const(divisor @ 2..)) => divisor,
            (Op::SHIFT_RIGHT, &Term::Const(places @ 1..63)) => 1 << places,
            _ => return None,
        };
        Some((pair[0].clone(), divisor, other.apply(Op::MULTIPLY, Term::Const(divisor))))
    };
    let (is_left, (dividend, divisor, floor)) = match split(a, b) {
        Some(parts) => (true, parts),
        None => (false, split(b, a)?),
    };
    let below = dividend.clone().at_most(floor.clone().plus(divisor - 1));
    Some(match op {
        Op::Equal => floor.at_most(dividend).and(below),
        _ if is_left => below,
        _ => floor.at_most(dividend),
    })
}
