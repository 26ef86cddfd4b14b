//! Claims and rules as terms without names or loops, which is all that a statement may have.

use super::laws::half;
use super::steps::Variable;
use crate::prove::rewrite::is_variable_division;
use crate::shape::{Linear, Op, Step, Term, Var, all};

const LARGEST_TERM: usize = 2000;

/// That each of the numbers is at least this one.
pub fn are_at_least(least: i64, numbers: &[Term]) -> Term {
    all(numbers.iter().map(|number| Term::Const(least).at_most(number.clone())))
}

/// The same term without labels, names and `&`. None if it has a loop, or may fail otherwise than by a divisor.
pub fn spelled_out(term: &Term) -> Option<Term> {
    fn simpler(term: &Term) -> Term {
        term.mapped(&|part| match part {
            Term::With(scope) => Some(simpler(&scope.0.iter().rfold(simpler(&scope.1), |body, step| match step {
                // A value that is never used must still be looked at.
                Step::Let(var, value) if body.reads(*var) || !value.may_fail() => body.given(&[(*var, value.clone())]),
                _ => Term::Fail,
            }))),
            // The sum is the nim-sum and twice the carries.
            Term::Apply(Op::AND, pair) => {
                let [a, b] = pair.each_ref().map(simpler);
                Some(half(&a.clone().apply(Op::ADD, b.clone()).apply(Op::SUBTRACT, a.apply(Op::XOR, b))))
            }
            _ => None,
        })
    }
    let term = simpler(&term.unlabelled());
    let is_beyond = |part: &Term| match part {
        Term::Const(_) | Term::Var(_) | Term::If(_) | Term::In(..) => false,
        Term::Apply(Op::ADD | Op::SUBTRACT | Op::XOR | Op::Min | Op::Max | Op::Equal | Op::AtMost, _) => false,
        Term::Apply(Op::MULTIPLY, pair) => !pair.iter().any(|side| matches!(side, Term::Const(_))),
        Term::Apply(Op::DIVIDE | Op::REMAINDER, pair) => matches!(pair[1], Term::Const(..=0)),
        _ => true,
    };
    (!term.is_larger_than(LARGEST_TERM) && !term.any(&mut |part| is_beyond(part))).then_some(term)
}

/// The variables of the loops, the condition that they are a turn, and the terms in that turn.
pub fn in_a_turn(steps: &[Step], terms: &[Term]) -> Option<(Vec<Var>, Term, Vec<Term>)> {
    let (mut lets, mut conditions) = (vec![], vec![]);
    for step in steps {
        match step {
            Step::Let(var, term) => lets.push((*var, spelled_out(&term.given(&lets))?)),
            _ => conditions.push(spelled_out(&step.condition().given(&lets))?),
        }
    }
    let terms = terms.iter().map(|term| spelled_out(&term.given(&lets))).collect::<Option<_>>()?;
    Some((steps.iter().filter_map(Step::loop_variable).collect(), all(conditions), terms))
}

pub fn divisors<'t>(terms: impl Iterator<Item = &'t Term>) -> Vec<Term> {
    let mut found = vec![];
    for term in terms {
        term.unlabelled().any(&mut |part| {
            if let Term::Apply(_, pair) = part
                && is_variable_division(part)
                && !found.contains(&pair[1])
            {
                found.push(pair[1].clone());
            }
            false
        });
    }
    found
}

/// Each variable with the constant that is added to it before a nim-sum. One in a divisor is a parameter.
pub fn halved_in(names: &[String], term: &Term, divisors: &[Term]) -> Vec<Variable> {
    let variable = |(var, name): (Var, &String)| {
        let mut shift = 0;
        term.any(&mut |part| {
            let Term::Apply(Op::XOR, pair) = part else { return false };
            let excess = |operand: &Term| Linear::difference(operand, &Term::Var(var))?.as_constant();
            pair.iter().find_map(excess).inspect(|excess| shift = *excess).is_some()
        });
        Variable { name: name.clone(), shift: (!divisors.iter().any(|it| it.reads(var))).then_some(shift) }
    };
    names.iter().enumerate().map(variable).collect()
}
