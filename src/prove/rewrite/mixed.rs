//! Arithmetic on numbers that are written as `high * p + low`, where the modulus p is linear in the parameters.
//!
//! The product is never formed. Sums go part by part, and two numbers are compared once the low part has been carried,
//! which takes one case for each carry. The facts only suggest how many cases there are: each result fails beyond them.

use crate::base::{Budget, Result};
use crate::prove::linear::is_contradictory;
use crate::shape::{Linear, Op, Step, Term, Var, any};

/// The largest carry that gets a case.
const MOST_CARRIED: i64 = 24;
/// A larger term gets a variable before it is copied to each case.
const MOST_COPIED: usize = 40;
const ZERO: Term = Term::Const(0);

#[derive(Clone)]
pub struct Mixed {
    pub high: Term,
    pub low: Term,
    /// Whether the low part is sure to be in `0..p`.
    pub is_reduced: bool,
}

/// The least and the greatest of a few numbers.
pub type Carries = [i64; 2];

/// With like atoms gathered, unless that might drop an error.
fn gathered(term: Term) -> Term {
    Linear::of(&term).filter(|_| !term.may_fail()).map_or(term, |linear| linear.term())
}

/// A fraction takes the absolute value of its denominator, which changes nothing where that is a positive modulus.
pub fn as_divisor(term: &Term) -> Option<Linear> {
    match term {
        Term::Apply(Op::Max, pair) if pair[1] == pair[0].clone().negated() => Linear::of(&pair[0]),
        _ => Linear::of(term),
    }
}

fn compared(op: Op, a: Term, b: Term) -> Term {
    match gathered(b.clone().apply(Op::SUBTRACT, a.clone())) {
        excess @ Term::Const(_) => ZERO.apply(op, excess),
        _ => a.apply(op, b),
    }
}

impl From<Term> for Mixed {
    fn from(low: Term) -> Mixed {
        Mixed { high: ZERO, is_reduced: low == ZERO, low }
    }
}

impl Mixed {
    pub fn is_plain(&self) -> bool {
        self.high == ZERO
    }

    /// With `+` or `-`.
    pub fn apply(self, op: Op, other: Mixed) -> Mixed {
        if self.is_plain() && other.is_plain() {
            return self.low.apply(op, other.low).into();
        }
        let is_reduced = self.is_reduced && other.low == ZERO;
        Mixed {
            high: gathered(self.high.apply(op, other.high)),
            low: gathered(self.low.apply(op, other.low)),
            is_reduced,
        }
    }

    pub fn times(self, factor: i64) -> Mixed {
        Mixed { high: gathered(self.high.times(factor)), low: self.low.times(factor), is_reduced: false }
    }

    pub fn choice(condition: &Term, then: Mixed, otherwise: Mixed) -> Mixed {
        let is_plain = then.is_plain() && otherwise.is_plain();
        Mixed {
            high: if is_plain { ZERO } else { condition.clone().choose(then.high, otherwise.high) },
            low: condition.clone().choose(then.low, otherwise.low),
            is_reduced: then.is_reduced && otherwise.is_reduced,
        }
    }

    pub fn after(self, steps: &[Step]) -> Mixed {
        let high = if self.is_plain() { ZERO } else { self.high.after(steps) };
        Mixed { high, low: self.low.after(steps), is_reduced: self.is_reduced }
    }

    fn may_fail(&self) -> bool {
        self.high.may_fail() || self.low.may_fail()
    }
}

/// The modulus, and what is known at one place in a term.
pub struct Radix<'a> {
    pub modulus: Linear,
    pub facts: Vec<Term>,
    /// The variables from here on are unused.
    pub free: Var,
    pub budget: &'a Budget,
}

impl Radix<'_> {
    pub fn fresh(&mut self) -> Var {
        self.free += 1;
        self.free - 1
    }

    pub fn multiple(&self, factor: i64) -> Term {
        gathered(self.modulus.term().times(factor))
    }

    /// The m ≥ 1 for which the term is m·p.
    pub fn multiplier(&self, term: &Term) -> Option<i64> {
        let (linear, (atom, own)) = (as_divisor(&term.unlabelled())?, self.modulus.atoms.first()?);
        let factor = linear.atoms.iter().find(|(other, _)| other == atom)?.1 / own;
        (factor >= 1 && !term.may_fail() && linear.plus(-factor, &self.modulus)?.as_constant() == Some(0))
            .then_some(factor)
    }

    pub fn is_possible(&self, condition: &Term) -> Result<bool> {
        Ok(!is_contradictory(self.facts.iter().chain([condition]), self.budget)?)
    }

    /// The greatest value of ⌊term / unit⌋, if it is small.
    fn greatest(&self, term: &Term, unit: &Term) -> Result<Option<i64>> {
        let reaches = |times: i64| self.is_possible(&unit.clone().times(times).at_most(term.clone()));
        let mut greatest = 0;
        if reaches(MOST_CARRIED + 1)? {
            return Ok(None);
        }
        while reaches(greatest + 1)? {
            greatest += 1;
        }
        while greatest > -MOST_CARRIED && !reaches(greatest)? {
            greatest -= 1;
        }
        Ok(Some(greatest))
    }

    /// The least and the greatest value of ⌊term / unit⌋, each if it is small.
    fn bounds(&self, term: &Term, unit: &Term) -> Result<[Option<i64>; 2]> {
        let least = self.greatest(&Term::Const(-1).apply(Op::SUBTRACT, term.clone()), unit)?.map(|most| -1 - most);
        Ok(match (least, self.greatest(term, unit)?) {
            // This place is never reached.
            (Some(least), Some(greatest)) if least > greatest => [Some(0); 2],
            (least, greatest) => [least, greatest],
        })
    }

    pub fn carries(&self, low: &Term) -> Result<[Option<i64>; 2]> {
        self.bounds(low, &self.multiple(1))
    }

    /// The same number with parts that may be copied and dropped, and the steps that evaluate them.
    fn named(&mut self, value: Mixed) -> (Mixed, Vec<Step>) {
        let mut steps = vec![];
        let [high, low] =
            [value.high, value.low].map(|part| match part.may_fail() || part.is_larger_than(MOST_COPIED) {
                true => {
                    steps.push(Step::Let(self.fresh(), part));
                    Term::Var(self.free - 1)
                }
                false => part,
            });
        (Mixed { high, low, ..value }, steps)
    }

    fn is_within(&self, low: &Term, [least, greatest]: Carries) -> Term {
        let from = compared(Op::AtMost, self.multiple(least), low.clone());
        from.and(compared(Op::AtMost, low.clone().plus(1), self.multiple(greatest + 1)))
    }

    /// Steps that fail unless the carry is one of these. For each carry, its condition and the reduced number.
    pub fn cases(&mut self, value: Mixed, carries: Carries) -> (Vec<Step>, Vec<(Term, Mixed)>) {
        let (Mixed { high, low, .. }, mut steps) = self.named(value);
        steps.push(Step::Let(self.fresh(), ZERO.only_if(self.is_within(&low, carries))));
        let case = |carry: i64| {
            let condition = if carries[0] == carries[1] { true.into() } else { self.is_within(&low, [carry; 2]) };
            let low = gathered(low.clone().apply(Op::SUBTRACT, self.multiple(carry)));
            (condition, Mixed { high: gathered(high.clone().plus(carry)), low, is_reduced: true })
        };
        (steps, (carries[0]..=carries[1]).map(case).collect())
    }

    pub fn reduced(&mut self, value: Mixed, carries: Carries) -> Mixed {
        let (steps, mut cases) = self.cases(value, carries);
        let (_, last) = cases.pop().expect("there is a carry");
        cases.into_iter().rfold(last, |rest, (condition, own)| Mixed::choice(&condition, own, rest)).after(&steps)
    }

    /// `a == b` or `a <= b`, where that needs no carry.
    pub fn compared_directly(&self, op: Op, a: &Mixed, b: &Mixed) -> Option<Term> {
        let (a, b) = (a.clone(), b.clone());
        if a.is_plain() && b.is_plain() {
            return Some(a.low.apply(op, b.low));
        }
        (a.is_reduced && b.is_reduced && !a.may_fail() && !b.may_fail()).then(|| {
            let is_less = if op == Op::Equal { ZERO } else { compared(op, a.high.clone().plus(1), b.high.clone()) };
            is_less.or(compared(Op::Equal, a.high, b.high).and(compared(op, a.low, b.low)))
        })
    }

    /// `0 == value` or `0 <= value`.
    pub fn compared_with_zero(&mut self, op: Op, value: Mixed, carries: Carries) -> Term {
        let (Mixed { high, low, .. }, steps) = self.named(value);
        let case = |carry: i64| {
            let is_sure = op == Op::AtMost && carry == carries[0];
            let carries = if is_sure { true.into() } else { compared(op, self.multiple(carry), low.clone()) };
            compared(op, Term::Const(-carry), high.clone()).and(carries)
        };
        any((carries[0]..=carries[1]).map(case)).only_if(self.is_within(&low, carries)).after(&steps)
    }

    /// The number as one term, if its high part takes only a few values.
    pub fn plain(&mut self, value: Mixed) -> Result<Option<Term>> {
        if value.is_plain() {
            return Ok(Some(value.low));
        }
        let [Some(least), Some(greatest)] = self.bounds(&value.high, &Term::Const(1))? else { return Ok(None) };
        if greatest - least > 4 {
            return Ok(None);
        }
        let (Mixed { high, low, .. }, steps) = self.named(value);
        let case = |rest, own: i64| {
            high.clone().equals(Term::Const(own)).choose(low.clone().apply(Op::ADD, self.multiple(own)), rest)
        };
        Ok(Some((least..=greatest).rfold(Term::Fail, case).after(&steps)))
    }

    /// The quotient or the remainder by a constant c, from `high * p = c * (high // c) * p + (high % c) * p`.
    pub fn divided(&mut self, op: Op, value: Mixed, divisor: i64) -> Option<Mixed> {
        let (Mixed { high, low, .. }, steps) = self.named(value);
        let by = |op: Op, term: Term| term.apply(op, Term::Const(divisor));
        if op == Op::REMAINDER && self.modulus.atoms.iter().all(|(_, factor)| factor % divisor == 0) {
            let congruent = gathered(high.times(self.modulus.constant.rem_euclid(divisor)).apply(Op::ADD, low));
            return Some(by(op, congruent).after(&steps).into());
        }
        let with = |own: i64| by(op, low.clone().apply(Op::ADD, self.multiple(own)));
        let case = |rest, own: i64| by(Op::REMAINDER, high.clone()).equals(Term::Const(own)).choose(with(own), rest);
        let low = (divisor <= MOST_CARRIED).then(|| (1..divisor).rfold(with(0), case))?;
        let high = if op == Op::DIVIDE { by(op, high) } else { ZERO };
        Some(Mixed { high, low, is_reduced: false }.after(&steps))
    }
}
