//! The conditions that a guess is made of, each as a test, as source text and as a term.

use std::fmt::Display;

use crate::base::words;
use crate::shape::{Op, Term};

#[derive(Clone)]
pub enum Number {
    Const(i64),
    Coordinate(usize),
    Plus(Box<Number>, i64),
    Remainder(Box<Number>, i64),
    Quotient(Box<Number>, i64),
    /// A factor for each coordinate. None is negative.
    Sum(Vec<i64>),
    NimSum(Vec<Number>),
    /// A factor of either sign for each coordinate, and a constant.
    Affine(Vec<i64>, i64),
    /// The first, and a multiple of the second.
    Added(Box<[Number; 2]>, i64),
    /// Each summand is a factor times some coordinates.
    Polynomial(Vec<(i64, Vec<usize>)>),
    /// With `min` or `max`.
    Extreme(Op, Vec<Number>),
    Item(Box<Number>, Vec<i64>),
    If(Box<(Condition, Number, Number)>),
    /// How far apart two coordinates are.
    Distance(usize, usize),
    /// The product with (p + √d) / r, rounded down. The array is p, d and r.
    Beatty(Box<Number>, [i64; 3]),
    /// The largest coordinate.
    Largest,
    Least,
}

#[derive(Clone)]
pub enum Condition {
    Const(bool),
    Equal(Number, Number),
    AtMost(Number, Number),
    /// The list ascends.
    Among(Number, Vec<i64>),
    /// The position is one of these, or with `false` none of them.
    Listed(bool, Vec<Vec<i64>>),
    And(Box<[Condition; 2]>),
    Or(Box<[Condition; 2]>),
    If(Box<[Condition; 3]>),
}

fn joined(parts: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    parts.into_iter().map(|part| part.to_string()).collect::<Vec<_>>().join(separator)
}

fn tuple(parts: &[impl Display]) -> String {
    if let [only] = parts { only.to_string() } else { format!("({})", joined(parts, ", ")) }
}

fn folded(op: Op, terms: impl Iterator<Item = Term>) -> Term {
    terms.reduce(|all, term| all.apply(op, term)).unwrap_or(Term::Const(0))
}

impl Number {
    /// The factors may be negative here: only the positive ones are kept.
    pub fn sum(factors: impl IntoIterator<Item = i64>) -> Number {
        let factors: Vec<_> = factors.into_iter().map(|factor| factor.max(0)).collect();
        match (factors.iter().sum::<i64>(), factors.iter().position(|&factor| factor > 0)) {
            (_, None) => Number::Const(0),
            (1, Some(index)) => Number::Coordinate(index),
            _ => Number::Sum(factors),
        }
    }

    /// In its plainest form.
    pub fn affine(factors: Vec<i64>, constant: i64) -> Number {
        if factors.iter().all(|&factor| factor >= 0) {
            Number::sum(factors).plus(constant)
        } else {
            Number::Affine(factors, constant)
        }
    }

    /// In its plainest form.
    pub fn polynomial(summands: Vec<(i64, Vec<usize>)>) -> Number {
        match &summands[..] {
            [(1, axes)] if let [only] = axes[..] => Number::Coordinate(only),
            _ => Number::Polynomial(summands),
        }
    }

    pub fn plus(self, constant: i64) -> Number {
        match self {
            Number::Const(value) => Number::Const(value + constant),
            _ if constant == 0 => self,
            _ => Number::Plus(self.into(), constant),
        }
    }

    pub fn remainder(self, modulus: i64) -> Number {
        Number::Remainder(self.into(), modulus)
    }

    pub fn quotient(self, divisor: i64) -> Number {
        if divisor == 1 { self } else { Number::Quotient(self.into(), divisor) }
    }

    pub fn at(&self, position: &[i64]) -> i64 {
        match self {
            Number::Const(value) => *value,
            Number::Coordinate(index) => position[*index],
            Number::Plus(number, constant) => number.at(position) + constant,
            Number::Remainder(number, modulus) => number.at(position).rem_euclid(*modulus),
            Number::Quotient(number, divisor) => number.at(position).div_euclid(*divisor),
            Number::Sum(factors) => factors.iter().zip(position).map(|(factor, entry)| factor * entry).sum(),
            Number::NimSum(parts) => parts.iter().fold(0, |sum, part| sum ^ part.at(position)),
            Number::Affine(factors, constant) => {
                constant + factors.iter().zip(position).map(|(factor, entry)| factor * entry).sum::<i64>()
            }
            Number::Added(pair, factor) => pair[0].at(position) + factor * pair[1].at(position),
            Number::Polynomial(summands) => {
                let product = |(factor, axes): &(i64, Vec<usize>)| {
                    axes.iter().map(|&it| position[it]).fold(*factor, i64::saturating_mul)
                };
                summands.iter().map(product).fold(0, i64::saturating_add)
            }
            Number::Extreme(Op::Min, parts) => parts.iter().map(|part| part.at(position)).fold(i64::MAX, i64::min),
            Number::Extreme(_, parts) => parts.iter().map(|part| part.at(position)).fold(i64::MIN, i64::max),
            Number::Item(index, items) => items[index.at(position) as usize],
            Number::If(parts) => if parts.0.holds(position) { &parts.1 } else { &parts.2 }.at(position),
            Number::Distance(a, b) => (position[*a] - position[*b]).abs(),
            Number::Beatty(number, [p, d, r]) => {
                let n = number.at(position);
                (p * n + (d * n * n).isqrt()).div_euclid(*r)
            }
            Number::Largest => position.iter().copied().max().unwrap_or(0),
            Number::Least => position.iter().copied().min().unwrap_or(0),
        }
    }

    pub fn text(&self, names: &[&str]) -> String {
        match self {
            Number::Const(value) => value.to_string(),
            Number::Coordinate(index) => names[*index].into(),
            Number::Plus(number, constant) => {
                format!("{} {} {}", number.summand(names), if *constant < 0 { '-' } else { '+' }, constant.abs())
            }
            Number::Remainder(number, modulus) => format!("{} mod {modulus}", number.operand(names)),
            Number::Quotient(number, divisor) => format!("{} // {divisor}", number.operand(names)),
            Number::Sum(factors) => {
                let parts = factors.iter().zip(names).filter(|(factor, _)| **factor != 0);
                joined(parts.map(|(&by, &name)| if by == 1 { name.into() } else { format!("{by} * {name}") }), " + ")
            }
            Number::NimSum(parts) => joined(parts.iter().map(|part| part.operand(names)), " xor "),
            Number::Affine(factors, constant) => {
                let side = |sign: i64| Number::sum(factors.iter().map(|factor| sign * factor));
                let mut text =
                    if factors.iter().any(|&factor| factor > 0) { side(1).text(names) } else { constant.to_string() };
                for (factor, name) in factors.iter().zip(names).filter(|(factor, _)| **factor < 0) {
                    text += &if *factor == -1 { format!(" - {name}") } else { format!(" - {} * {name}", -factor) };
                }
                if *constant != 0 && factors.iter().any(|&factor| factor > 0) {
                    text += &format!(" {} {}", if *constant < 0 { '-' } else { '+' }, constant.abs());
                }
                text
            }
            Number::Added(pair, 1) => format!("{} + {}", pair[0].summand(names), pair[1].summand(names)),
            Number::Added(pair, factor) => {
                format!("{} + {factor} * {}", pair[0].summand(names), pair[1].operand(names))
            }
            Number::Polynomial(summands) => words::sum(summands.iter().map(|(factor, axes)| match axes[..] {
                [a, b] if a == b => (*factor, format!("{}^2", names[a])),
                _ => (*factor, joined(axes.iter().map(|&axis| names[axis]), " * ")),
            })),
            Number::Extreme(op, parts) => {
                format!(
                    "{}({})",
                    if *op == Op::Min { "min" } else { "max" },
                    joined(parts.iter().map(|part| part.text(names)), ", ")
                )
            }
            Number::Item(index, items) => format!("{items:?}[{}]", index.text(names)),
            Number::If(parts) => {
                format!("(if {} then {} else {})", parts.0.text(names), parts.1.text(names), parts.2.text(names))
            }
            Number::Distance(a, b) => format!("abs({} - {})", names[*a], names[*b]),
            Number::Beatty(number, [p, d, r]) => {
                let irrational = match (p, d, r) {
                    (1, 5, 2) => "phi".into(),
                    (0, _, 1) => format!("sqrt({d})"),
                    (0, ..) => format!("sqrt({d}) / {r}"),
                    (_, _, 1) => format!("(sqrt({d}) {} {})", if *p < 0 { '-' } else { '+' }, p.abs()),
                    _ => format!("(sqrt({d}) {} {}) / {r}", if *p < 0 { '-' } else { '+' }, p.abs()),
                };
                format!("floor({} * {irrational})", number.operand(names))
            }
            Number::Largest => format!("max({})", names.join(", ")),
            Number::Least => format!("min({})", names.join(", ")),
        }
    }

    /// Bracketed even where precedence would do, since few readers know that of `xor`.
    pub fn operand(&self, names: &[&str]) -> String {
        let is_closed = matches!(
            self,
            Number::Coordinate(_) | Number::Extreme(..) | Number::Item(..) | Number::If(_) | Number::Distance(..)
        );
        if is_closed { self.text(names) } else { format!("({})", self.text(names)) }
    }

    fn summand(&self, names: &[&str]) -> String {
        if matches!(self, Number::NimSum(_)) { self.operand(names) } else { self.text(names) }
    }

    pub fn term(&self, arity: usize) -> Term {
        match self {
            Number::Const(value) => Term::Const(*value),
            Number::Coordinate(index) => Term::Var(*index),
            Number::Plus(number, constant) => number.term(arity).plus(*constant),
            Number::Remainder(number, modulus) => number.term(arity).apply(Op::REMAINDER, Term::Const(*modulus)),
            Number::Quotient(number, divisor) => number.term(arity).apply(Op::DIVIDE, Term::Const(*divisor)),
            Number::Sum(factors) => {
                let parts = factors.iter().enumerate().filter(|(_, factor)| **factor != 0);
                folded(Op::ADD, parts.map(|(var, &factor)| Term::Const(factor).apply(Op::MULTIPLY, Term::Var(var))))
            }
            Number::NimSum(parts) => folded(Op::XOR, parts.iter().map(|part| part.term(arity))),
            Number::Affine(factors, constant) => Number::Sum(factors.clone()).term(arity).plus(*constant),
            Number::Added(pair, factor) => {
                pair[0].term(arity).apply(Op::ADD, Term::Const(*factor).apply(Op::MULTIPLY, pair[1].term(arity)))
            }
            Number::Polynomial(summands) => {
                let product = |(factor, axes): &(i64, Vec<usize>)| {
                    folded(Op::MULTIPLY, [Term::Const(*factor)].into_iter().chain(axes.iter().copied().map(Term::Var)))
                };
                folded(Op::ADD, summands.iter().map(product))
            }
            Number::Extreme(op, parts) => folded(*op, parts.iter().map(|part| part.term(arity))),
            Number::Item(index, items) => Term::Item(index.term(arity).into(), items[..].into()),
            Number::If(parts) => parts.0.term(arity).choose(parts.1.term(arity), parts.2.term(arity)),
            Number::Distance(a, b) => {
                let excess = |a: usize, b: usize| Term::Var(a).apply(Op::SUBTRACT, Term::Var(b));
                excess(*a, *b).apply(Op::Max, excess(*b, *a))
            }
            Number::Beatty(number, [p, d, r]) => {
                let n = number.term(arity);
                let root =
                    Term::Isqrt(Term::Const(*d).apply(Op::MULTIPLY, n.clone().apply(Op::POWER, Term::Const(2))).into());
                Term::Const(*p).apply(Op::MULTIPLY, n).apply(Op::ADD, root).apply(Op::DIVIDE, Term::Const(*r))
            }
            Number::Largest => folded(Op::Max, (0..arity).map(Term::Var)),
            Number::Least => folded(Op::Min, (0..arity).map(Term::Var)),
        }
    }
}

impl Condition {
    pub fn and(self, other: Condition) -> Condition {
        if matches!(self, Condition::Const(true)) { other } else { Condition::And([self, other].into()) }
    }

    pub fn or(self, other: Condition) -> Condition {
        if matches!(self, Condition::Const(false)) { other } else { Condition::Or([self, other].into()) }
    }

    pub fn choose(self, then: Condition, otherwise: Condition) -> Condition {
        match (&then, &otherwise) {
            (Condition::Const(true), _) => self.or(otherwise),
            (_, Condition::Const(false)) => self.and(then),
            _ => Condition::If([self, then, otherwise].into()),
        }
    }

    pub fn holds(&self, position: &[i64]) -> bool {
        match self {
            Condition::Const(truth) => *truth,
            Condition::Equal(left, right) => left.at(position) == right.at(position),
            Condition::AtMost(left, right) => left.at(position) <= right.at(position),
            Condition::Among(number, values) => values.binary_search(&number.at(position)).is_ok(),
            Condition::Listed(inside, list) => list.iter().any(|listed| listed == position) == *inside,
            Condition::And(pair) => pair.iter().all(|part| part.holds(position)),
            Condition::Or(pair) => pair.iter().any(|part| part.holds(position)),
            Condition::If(parts) => parts[if parts[0].holds(position) { 1 } else { 2 }].holds(position),
        }
    }

    /// It binds more tightly than `iff`.
    pub fn text(&self, names: &[&str]) -> String {
        match self {
            Condition::Const(truth) => truth.to_string(),
            Condition::Equal(left, right) => format!("{} == {}", left.text(names), right.text(names)),
            Condition::AtMost(Number::Const(least), right) => format!("{} >= {least}", right.text(names)),
            Condition::AtMost(left, right) => format!("{} <= {}", left.text(names), right.text(names)),
            Condition::Among(number, values) => format!("{} in {{{}}}", number.text(names), joined(values, ", ")),
            Condition::Listed(inside, list) => {
                let items = joined(list.iter().map(|position| tuple(position)), ", ");
                match (list.len(), inside) {
                    (1, true) => format!("{} == {items}", tuple(names)),
                    (1, false) => format!("{} != {items}", tuple(names)),
                    (_, true) => format!("{} in {{{items}}}", tuple(names)),
                    (_, false) => format!("{} not in {{{items}}}", tuple(names)),
                }
            }
            Condition::And(pair) | Condition::Or(pair) => {
                let is_and = matches!(self, Condition::And(_));
                let parts = pair.iter().map(|part| match (part, is_and) {
                    (Condition::Or(_), true) | (Condition::And(_), false) => format!("({})", part.text(names)),
                    _ => part.text(names),
                });
                joined(parts, if is_and { " and " } else { " or " })
            }
            Condition::If(parts) => {
                let [test, then, otherwise] = parts.each_ref().map(|part| part.text(names));
                format!("(if {test} then {then} else {otherwise})")
            }
        }
    }

    pub fn term(&self, arity: usize) -> Term {
        match self {
            Condition::Const(truth) => (*truth).into(),
            Condition::Equal(left, right) => left.term(arity).apply(Op::Equal, right.term(arity)),
            Condition::AtMost(left, right) => left.term(arity).at_most(right.term(arity)),
            Condition::Among(number, values) => Term::In(number.term(arity).into(), values[..].into()),
            Condition::Listed(inside, list) => {
                let is_entry = |(var, &entry): (usize, &i64)| Term::Var(var).apply(Op::Equal, Term::Const(entry));
                let is = |position: &Vec<i64>| position.iter().enumerate().map(is_entry).fold(true.into(), Term::and);
                let listed = list.iter().map(is).fold(false.into(), Term::or);
                if *inside { listed } else { listed.not() }
            }
            Condition::And(pair) => pair[0].term(arity).and(pair[1].term(arity)),
            Condition::Or(pair) => pair[0].term(arity).or(pair[1].term(arity)),
            Condition::If(parts) => parts[0].term(arity).choose(parts[1].term(arity), parts[2].term(arity)),
        }
    }
}
