//! Range analysis: bounds on the value of a term, and whether it can fail.
//!
//! A term stands for the interpreter's value only where all its parts are integers. Native code gives up elsewhere, so
//! it may use [`Term::interval`]. Whatever draws a conclusion about the game must use [`Term::proved_interval`].

use super::interval::{FAR, Interval};
use super::term::{Callee, FoldKind, Op, Step, Term, Var};
use crate::builtin::Builtin;
use crate::value::Value;

/// The intervals of the variables at one place in a term.
struct Ranges<'a> {
    free: &'a [Interval],
    /// The variables that the term itself binds, innermost last. What `free` says of them may be from another place.
    bound: Vec<(Var, Interval)>,
}

impl<'a> Ranges<'a> {
    fn new(free: &'a [Interval]) -> Ranges<'a> {
        Ranges { free, bound: vec![] }
    }

    fn of_variable(&self, var: Var) -> Interval {
        self.bound.iter().rfind(|(own, _)| *own == var).map_or_else(|| self.free[var], |(_, interval)| *interval)
    }

    fn bind(&mut self, step: &Step) {
        let binding = match step {
            Step::Range { var, first, last } => {
                let low = self.of(first).low;
                (*var, Interval::new(low, self.of(last).high.max(low)))
            }
            Step::Among(var, items) => (*var, Interval::of_items(items)),
            Step::Let(var, term) => (*var, self.of(term)),
            Step::If(_) => return,
        };
        self.bound.push(binding);
    }

    fn inside(&mut self, (steps, body): &(Vec<Step>, Term)) -> Interval {
        let outer = self.bound.len();
        steps.iter().for_each(|step| self.bind(step));
        let interval = self.of(body);
        self.bound.truncate(outer);
        interval
    }

    fn of(&mut self, term: &Term) -> Interval {
        match term {
            Term::Const(value) => Interval::point(*value),
            Term::Var(var) => self.of_variable(*var),
            Term::Apply(op, pair) => self.of(&pair[0]).apply(*op, self.of(&pair[1])),
            Term::Isqrt(operand) => match self.of(operand).high {
                FAR => Interval::NATURAL,
                high => Interval::new(0, high.max(0).isqrt()),
            },
            Term::Popcount(operand) => Interval::new(0, if self.of(operand).high == FAR { FAR } else { 65 }),
            Term::If(parts) => self.of(&parts[1]).hull(self.of(&parts[2])),
            Term::In(..) | Term::Fold(FoldKind::Any, _) => Interval::BOOLEAN,
            Term::Item(_, items) => Interval::of_items(items),
            Term::With(scope) => self.inside(scope),
            Term::Fold(_, scope) if self.inside(scope).low >= 0 => Interval::NATURAL,
            Term::Fold(..) => Interval::ALL,
            Term::Call(call) => match call.0 {
                Callee::Function { is_bool: false, .. }
                | Callee::Recursion
                | Callee::Digital(_)
                | Callee::Score(..) => Interval::ALL,
                Callee::Function { is_bool: true, .. } => Interval::BOOLEAN,
                Callee::Grundy(_)
                | Callee::Outcome(_)
                | Callee::Remoteness(_)
                | Callee::Starter(..)
                | Callee::Rewritten { .. } => Interval::NATURAL,
                Callee::Label(_) => self.of(&call.1[0]),
            },
            Term::Fail => Interval::point(0),
        }
    }

    /// Whether the term or a part of it meets `test`, which gets the ranges at that part.
    fn any(&mut self, term: &Term, test: fn(&mut Ranges, &Term) -> bool) -> bool {
        let (Term::With(scope) | Term::Fold(_, scope)) = term else {
            return test(self, term) || term.children().into_iter().any(|child| self.any(child, test));
        };
        let outer = self.bound.len();
        let is_in_a_step = scope.0.iter().any(|step| {
            let is_found = step.terms().into_iter().any(|term| self.any(term, test));
            self.bind(step);
            is_found
        });
        let is_found = is_in_a_step || self.any(&scope.1, test);
        self.bound.truncate(outer);
        is_found
    }
}

impl Term {
    /// Holds every value that native code gives the term, when each free variable is in its interval.
    pub fn interval(&self, vars: &[Interval]) -> Interval {
        Ranges::new(vars).of(self)
    }

    /// Holds every value that the interpreter gives it.
    pub fn proved_interval(&self, vars: &[Interval]) -> Interval {
        if self.is_integral(vars) { self.interval(vars) } else { Interval::ANY_VALUE }
    }

    /// Whether each part is an integer, unless it is an error. A negative power is a fraction, and a function that is
    /// not inlined may give anything.
    pub fn is_integral(&self, vars: &[Interval]) -> bool {
        !Ranges::new(vars).any(self, |ranges, term| match term {
            Term::Var(var) => !ranges.of_variable(*var).is_integral,
            Term::Apply(Op::POWER, pair) => ranges.of(&pair[1]).low < 0,
            Term::Call(call) => match &call.0 {
                Callee::Function { function, .. } => !matches!(function, Value::Builtin(_)),
                // A draw has no remoteness, and a score may be a fraction.
                callee => matches!(callee, Callee::Remoteness(_) | Callee::Score(..)),
            },
            _ => false,
        })
    }

    /// False only if evaluating it never raises an error, and gives an integer.
    pub fn can_fail(&self, vars: &[Interval]) -> bool {
        Ranges::new(vars).any(self, |ranges, term| match term {
            Term::Apply(Op::DIVIDE | Op::REMAINDER, pair) => ranges.of(&pair[1]).has(0),
            Term::Apply(Op::POWER | Op::SHIFT_LEFT, pair) => {
                !matches!(ranges.of(&pair[1]), Interval { low: 0.., high: ..=64, .. })
            }
            Term::Apply(Op::SHIFT_RIGHT, pair) => ranges.of(&pair[1]).low < 0,
            Term::Isqrt(operand) | Term::Popcount(operand) => ranges.of(operand).low < 0,
            Term::Item(index, items) => {
                let index = ranges.of(index);
                index.low < 0 || index.high >= items.len() as i128
            }
            Term::Var(var) => !ranges.of_variable(*var).is_integral,
            Term::Call(call) if let Callee::Label(_) = call.0 => false,
            Term::Call(call) => {
                call.0 != Callee::Function { function: Value::Builtin(Builtin::IsPrime), is_bool: true }
            }
            Term::Fail => true,
            _ => false,
        })
    }
}
