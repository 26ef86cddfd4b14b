//! Linear forms, and the linear facts that a move's loops and guards state.

use std::sync::Arc;

use num_integer::Integer;

use super::interval::Interval;
use super::term::{Op, Step, Term, Var};
use crate::base::words;

/// A constant plus multiples of atoms: variables, and terms that are not linear. Operations give none on overflow.
#[derive(Clone, Default)]
pub struct Linear {
    pub atoms: Vec<(Term, i64)>,
    pub constant: i64,
}

impl Linear {
    pub fn constant(constant: i64) -> Linear {
        Linear { atoms: vec![], constant }
    }

    pub fn var(var: Var) -> Linear {
        Linear { atoms: vec![(Term::Var(var), 1)], constant: 0 }
    }

    pub fn of(term: &Term) -> Option<Linear> {
        let atom = || Some(Linear { atoms: vec![(term.clone(), 1)], constant: 0 });
        match term {
            Term::Const(value) => Some(Linear::constant(*value)),
            Term::Apply(op @ (Op::ADD | Op::SUBTRACT | Op::MULTIPLY), pair) => {
                let (a, b) = (Linear::of(&pair[0])?, Linear::of(&pair[1])?);
                match (*op, a.as_constant(), b.as_constant()) {
                    (Op::ADD, ..) => a.plus(1, &b),
                    (Op::SUBTRACT, ..) => a.plus(-1, &b),
                    (_, Some(factor), _) => b.times(factor),
                    (_, _, Some(factor)) => a.times(factor),
                    _ => atom(),
                }
            }
            _ => atom(),
        }
    }

    /// `a - b`.
    pub fn difference(a: &Term, b: &Term) -> Option<Linear> {
        Linear::of(a)?.plus(-1, &Linear::of(b)?)
    }

    pub fn term(&self) -> Term {
        let multiple = |(atom, factor): &(Term, i64)| atom.clone().apply(Op::MULTIPLY, Term::Const(*factor));
        self.atoms.iter().map(multiple).fold(Term::Const(self.constant), |sum, more| sum.apply(Op::ADD, more))
    }

    /// As source text, with a name for each variable. It has no other atom.
    pub fn text(&self, name: &dyn Fn(Var) -> String) -> String {
        let named =
            |(atom, factor): &(Term, i64)| (*factor, if let Term::Var(var) = atom { name(*var) } else { "?".into() });
        let mut summands = Vec::from_iter(self.atoms.iter().map(named).chain([(self.constant, String::new())]));
        summands.retain(|(factor, _)| *factor != 0);
        summands.sort_by_key(|(factor, _)| *factor < 0);
        words::sum(summands)
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.atoms.is_empty().then_some(self.constant)
    }

    pub fn coefficient(&self, var: Var) -> i64 {
        self.atoms.iter().find(|(atom, _)| *atom == Term::Var(var)).map_or(0, |(_, factor)| *factor)
    }

    /// The coefficients of these variables, if it has no other atom.
    pub fn over(&self, vars: &[Var]) -> Option<Vec<i64>> {
        let is_listed = |(atom, _): &(Term, i64)| matches!(atom, Term::Var(var) if vars.contains(var));
        self.atoms.iter().all(is_listed).then(|| vars.iter().map(|&var| self.coefficient(var)).collect())
    }

    /// `self + factor * other`.
    pub fn plus(mut self, factor: i64, other: &Linear) -> Option<Linear> {
        self.constant = self.constant.checked_add(factor.checked_mul(other.constant)?)?;
        for (atom, coefficient) in &other.atoms {
            let more = factor.checked_mul(*coefficient)?;
            match self.atoms.iter_mut().find(|(own, _)| own == atom) {
                Some((_, own)) => *own = own.checked_add(more)?,
                None => self.atoms.push((atom.clone(), more)),
            }
        }
        self.atoms.retain(|(_, coefficient)| *coefficient != 0);
        Some(self)
    }

    pub fn shifted(self, constant: i64) -> Option<Linear> {
        self.plus(1, &Linear::constant(constant))
    }

    pub fn times(&self, factor: i64) -> Option<Linear> {
        Linear::default().plus(factor, self)
    }

    /// The greatest common divisor of its coefficients and its constant.
    pub fn content(&self) -> i64 {
        self.atoms.iter().fold(self.constant, |common, (_, factor)| common.gcd(factor))
    }

    /// It divided by its content. It has an atom.
    pub fn primitive(&self) -> Linear {
        let content = self.content();
        let atoms = self.atoms.iter().map(|(atom, factor)| (atom.clone(), factor / content)).collect();
        Linear { atoms, constant: self.constant / content }
    }

    /// With `value` in the place of an atom.
    pub fn replacing(&self, atom: &Term, value: &Linear) -> Option<Linear> {
        let mut rest = self.clone();
        match rest.atoms.iter().position(|(own, _)| own == atom) {
            Some(index) => {
                let (_, factor) = rest.atoms.remove(index);
                rest.plus(factor, value)
            }
            None => Some(rest),
        }
    }

    /// The first atom that is no variable.
    fn compound(&self) -> Option<&(Term, i64)> {
        self.atoms.iter().find(|(atom, _)| !matches!(atom, Term::Var(_)))
    }

    /// A number that it never exceeds inside the loops `steps`. Its atoms must be integral.
    pub fn upper_bound(&self, steps: &[Step], vars: &[Interval]) -> i128 {
        let add = |sum: Interval, (atom, factor): &(Term, i64)| {
            sum.apply(Op::ADD, atom.interval(vars).apply(Op::MULTIPLY, Interval::point(*factor)))
        };
        let direct = self.atoms.iter().fold(Interval::point(self.constant), add).high;
        let with = |atom: &Term, bound: &Term, steps: &[Step]| {
            let bound = Linear::of(bound).filter(|_| bound.is_integral(vars));
            let replaced = bound.and_then(|bound| self.replacing(atom, &bound));
            replaced.map_or(direct, |replaced| replaced.upper_bound(steps, vars).min(direct))
        };
        match (self.compound(), steps.split_last()) {
            (Some((atom @ Term::Apply(op @ (Op::Min | Op::Max), pair), factor)), _) if self.atoms.len() <= 6 => {
                let (a, b) = (with(atom, &pair[0], steps), with(atom, &pair[1], steps));
                if (*op == Op::Min) == (*factor > 0) { a.min(b) } else { a.max(b) }
            }
            (Some((atom @ Term::Apply(Op::DIVIDE, pair), 1..)), _)
                if pair.iter().all(|side| side.interval(vars).low >= 0) =>
            {
                let shrinks = pair[0].interval(vars).low > 0 && pair[1].interval(vars).low > 1;
                with(atom, &pair[0].clone().plus(-i64::from(shrinks)), steps)
            }
            (_, Some((Step::Range { var, first, last }, outer))) => {
                with(&Term::Var(*var), if self.coefficient(*var) > 0 { last } else { first }, outer)
            }
            (_, Some((_, outer))) => self.upper_bound(outer, vars),
            (_, None) => direct,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Fact {
    AtLeastZero,
    NonZero,
    Among(Arc<[i64]>),
    Outside(Arc<[i64]>),
}

/// Facts about linear forms in the variables that together say exactly what the steps say; none if there are no such.
pub fn facts(steps: &[Step]) -> Option<Vec<(Linear, Fact)>> {
    let mut facts = vec![];
    for step in steps {
        match step {
            Step::Range { var, first, last } => {
                at_least_zero(Linear::difference(&Term::Var(*var), first)?, &mut facts)?;
                at_least_zero(Linear::difference(last, &Term::Var(*var))?, &mut facts)?;
            }
            Step::Among(var, items) => facts.push((Linear::var(*var), Fact::Among(items.clone()))),
            Step::If(condition) => condition.conjuncts().into_iter().try_for_each(|part| state(part, &mut facts))?,
            Step::Let(..) => return None,
        }
    }
    Some(facts)
}

fn state(condition: &Term, facts: &mut Vec<(Linear, Fact)>) -> Option<()> {
    match condition {
        Term::Apply(Op::AtMost, pair) => at_least_zero(Linear::difference(&pair[1], &pair[0])?, facts)?,
        Term::In(item, items) => facts.push((Linear::of(item)?, Fact::Among(items.clone()))),
        Term::Apply(Op::Equal, pair) => match &**pair {
            [Term::In(item, items), Term::Const(0)] => facts.push((Linear::of(item)?, Fact::Outside(items.clone()))),
            [Term::Apply(Op::Equal, sides), Term::Const(0)] => {
                facts.push((Linear::difference(&sides[0], &sides[1])?, Fact::NonZero))
            }
            [a, b] => {
                at_least_zero(Linear::difference(a, b)?, facts)?;
                at_least_zero(Linear::difference(b, a)?, facts)?;
            }
        },
        _ => return None,
    }
    Some(())
}

fn at_least_zero(form: Linear, facts: &mut Vec<(Linear, Fact)>) -> Option<()> {
    match form.compound() {
        None => facts.push((form, Fact::AtLeastZero)),
        Some((atom @ Term::Apply(Op::Min, pair), 1..) | (atom @ Term::Apply(Op::Max, pair), ..0)) => {
            for side in pair.iter() {
                at_least_zero(form.replacing(atom, &Linear::of(side)?)?, facts)?;
            }
        }
        // r + ⌊a / k⌋ ≥ 0 exactly when k·r + a ≥ 0, and r − ⌊a / k⌋ ≥ 0 exactly when k·r − a + k − 1 ≥ 0.
        Some((atom @ Term::Apply(Op::DIVIDE, pair), sign @ (1 | -1))) if let Term::Const(k @ 1..) = pair[1] => {
            let scaled = form.replacing(atom, &Linear::default())?.times(k)?.plus(*sign, &Linear::of(&pair[0])?)?;
            at_least_zero(scaled.shifted(if *sign < 0 { k - 1 } else { 0 })?, facts)?;
        }
        Some(_) => return None,
    }
    Some(())
}
