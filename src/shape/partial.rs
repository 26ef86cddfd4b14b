//! Values that are partly known, and arithmetic on them.

use std::sync::Arc;

use num_traits::ToPrimitive;

use super::surds::Surd;
use super::term::{Callee, Op, Step, Term};
use crate::base::{Error, Span};
use crate::ir::{self, Collection, Kind, Operator};
use crate::value::{self, Atom, Ruleset, Value, number};

/// What is known of a value before the coordinates are.
#[derive(Clone)]
pub enum Partial {
    Known(Value),
    Int(Term),
    Bool(Term),
    /// An exact quotient. The denominator is a positive constant, except directly under a rounding.
    Ratio(Term, Term),
    Surd(Surd),
    Sequence(Collection, Vec<Partial>),
    /// Both ends are included.
    Range(Term, Term),
    /// A sum of positions.
    Positions(Vec<(Ruleset, Vec<Term>)>),
    /// A [family](Ruleset::family) of rulesets, and the values of its free parameters.
    Member(Ruleset, Vec<Term>),
    /// All the positions of such a member.
    Stream(Ruleset, Vec<Term>),
    /// Numbered as in [`Callee::Outcome`].
    Outcome(Term),
    /// A call that stays a call. Its use decides whether it is taken for an integer or a boolean.
    Foreign(Value, Vec<Term>),
}

pub enum Stop {
    /// The place of what has no integer form.
    OutOfReach(Option<Span>),
    Error(Error),
}

pub const OUT_OF_REACH: Stop = Stop::OutOfReach(None);
pub type Reach<T> = Result<T, Stop>;

pub fn or_out_of_reach<T>(option: Option<T>) -> Reach<T> {
    option.ok_or(OUT_OF_REACH)
}

impl Partial {
    pub fn int(&self) -> Reach<Term> {
        match self {
            Partial::Known(Value::Int(n)) => Ok(Term::Const(*n)),
            Partial::Int(term) => Ok(term.clone()),
            Partial::Foreign(function, arguments) => {
                Ok(Term::call(Callee::Function { function: function.clone(), is_bool: false }, arguments.clone()))
            }
            _ => Err(OUT_OF_REACH),
        }
    }

    pub fn bool(&self) -> Reach<Term> {
        match self {
            Partial::Known(Value::Bool(truth)) => Ok((*truth).into()),
            Partial::Bool(term) => Ok(term.clone()),
            Partial::Foreign(function, arguments) => {
                Ok(Term::call(Callee::Function { function: function.clone(), is_bool: true }, arguments.clone()))
            }
            _ => Err(OUT_OF_REACH),
        }
    }

    pub fn outcome(&self) -> Option<Term> {
        match self {
            Partial::Known(Value::Outcome(outcome)) => Some(Term::Const(*outcome as i64)),
            Partial::Outcome(term) => Some(term.clone()),
            _ => None,
        }
    }

    /// The parts of a sum of positions with integer coordinates.
    pub fn positions(&self) -> Option<Vec<(Ruleset, Vec<Term>)>> {
        let constant = |term: &value::Term| match &term.atom {
            Atom::Position(position) if !term.negated => {
                Some((position.ruleset.clone(), position.cell()?.into_iter().map(Term::Const).collect()))
            }
            _ => None,
        };
        match self {
            Partial::Positions(parts) => Some(parts.clone()),
            Partial::Known(Value::Game(game)) if !game.is_misere() => game.terms().iter().map(constant).collect(),
            _ => None,
        }
    }

    /// Numerator and positive constant denominator.
    pub fn ratio(&self) -> Reach<(Term, Term)> {
        match self {
            Partial::Ratio(top, bottom @ Term::Const(1..)) => Ok((top.clone(), bottom.clone())),
            Partial::Known(Value::Fraction(q)) => {
                let (top, bottom) = or_out_of_reach(q.numer().to_i64().zip(q.denom().to_i64()))?;
                Ok((Term::Const(top), Term::Const(bottom)))
            }
            _ => Ok((self.int()?, Term::Const(1))),
        }
    }

    fn surd(&self) -> Option<Surd> {
        match self {
            Partial::Surd(surd) => Some(surd.clone()),
            Partial::Known(Value::Surd(surd)) => Surd::constant(surd),
            _ => None,
        }
    }

    /// Two numbers in one quadratic field, if either has a root.
    pub fn surds(&self, other: &Partial) -> Option<(Surd, Surd)> {
        let field = self.surd().or_else(|| other.surd())?;
        let within = |number: &Partial| number.surd().or_else(|| field.beside(number.ratio().ok()?));
        within(self).zip(within(other))
    }

    pub fn floor(&self) -> Reach<Term> {
        if let Partial::Surd(surd) = self {
            return Ok(surd.floor());
        }
        let (top, bottom) =
            if let Partial::Ratio(top, bottom) = self { (top.clone(), bottom.clone()) } else { self.ratio()? };
        Ok(top.apply(Op::DIVIDE, bottom))
    }

    pub fn ceiling(&self) -> Reach<Term> {
        Ok(self.negated()?.floor()?.negated())
    }

    pub fn negated(&self) -> Reach<Partial> {
        match self {
            Partial::Ratio(top, bottom) => Ok(Partial::Ratio(top.clone().negated(), bottom.clone())),
            Partial::Surd(surd) => Ok(Partial::Surd(surd.negated())),
            _ => Ok(Partial::Int(self.int()?.negated())),
        }
    }

    /// The items of a tuple, list or set.
    pub fn items(&self) -> Reach<Vec<Partial>> {
        match self {
            Partial::Sequence(_, items) => Ok(items.clone()),
            Partial::Known(value) => Ok(or_out_of_reach(value.items())?.iter().cloned().map(Partial::Known).collect()),
            _ => Err(OUT_OF_REACH),
        }
    }

    pub fn is_tuple(&self) -> bool {
        matches!(self, Partial::Sequence(Collection::Tuple, _) | Partial::Known(Value::Tuple(_)))
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Partial::Sequence(Collection::List, _) | Partial::Known(Value::List(_)))
    }

    pub fn range(&self) -> Option<(Term, Term)> {
        match self {
            Partial::Range(first, last) => Some((first.clone(), last.clone())),
            Partial::Known(Value::Range(range)) => {
                Some((Term::Const(range.start.to_i64()?), Term::Const(range.end.to_i64()?.checked_sub(1)?)))
            }
            _ => None,
        }
    }

    /// The items of a constant collection of machine integers.
    pub fn integers(&self) -> Option<Vec<i64>> {
        let Partial::Known(value) = self else { return None };
        value.items()?.iter().map(Value::small).collect()
    }

    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Partial::Known(_) => vec![],
            Partial::Int(term) | Partial::Bool(term) | Partial::Outcome(term) => vec![term],
            Partial::Foreign(_, terms) | Partial::Member(_, terms) | Partial::Stream(_, terms) => {
                terms.iter().collect()
            }
            Partial::Surd(surd) => vec![&surd.whole, &surd.roots],
            Partial::Ratio(a, b) | Partial::Range(a, b) => vec![a, b],
            Partial::Sequence(_, items) => items.iter().flat_map(Partial::terms).collect(),
            Partial::Positions(parts) => parts.iter().flat_map(|(_, coords)| coords).collect(),
        }
    }
}

/// A value that is computed after steps which only bind variables.
pub fn under(lets: Vec<Step>, value: Partial) -> Reach<Partial> {
    match value {
        _ if lets.is_empty() => Ok(value),
        _ if let Ok(term) = value.int() => Ok(Partial::Int(Term::With(Arc::new((lets, term))))),
        _ => Ok(Partial::Bool(Term::With(Arc::new((lets, value.bool()?))))),
    }
}

pub fn choose(condition: &Term, a: &Partial, b: &Partial) -> Reach<Partial> {
    if a.is_tuple() && b.is_tuple() && a.items()?.len() == b.items()?.len() && !a.items()?.is_empty() {
        let items = a.items()?.iter().zip(&b.items()?).map(|(a, b)| choose(condition, a, b)).collect::<Reach<_>>()?;
        return Ok(Partial::Sequence(Collection::Tuple, items));
    }
    if let (Some(a), Some(b)) = (a.outcome(), b.outcome()) {
        return Ok(Partial::Outcome(condition.clone().choose(a, b)));
    }
    match (a.int(), b.int()) {
        (Ok(a), Ok(b)) => Ok(Partial::Int(condition.clone().choose(a, b))),
        _ => Ok(Partial::Bool(condition.clone().choose(a.bool()?, b.bool()?))),
    }
}

pub fn arithmetic(operator: Operator, a: Partial, b: Partial) -> Reach<Partial> {
    let times = |a: &Term, b: &Term| a.clone().apply(Op::MULTIPLY, b.clone());
    Ok(match (operator, a.int(), b.int()) {
        (Operator::Add, ..)
            if let (Some(g), Some(h)) = (a.positions(), b.positions())
                && g.iter().chain(&h).all(|(ruleset, _)| !ruleset.is_misere()) =>
        {
            Partial::Positions([g, h].concat())
        }
        (Operator::Add, ..) if a.is_list() && b.is_list() => {
            Partial::Sequence(Collection::List, [a.items()?, b.items()?].concat())
        }
        (Operator::Divide | Operator::FloorDivide, ..)
            if let (Some(_), Partial::Known(divisor)) = (a.surds(&b), &b) =>
        {
            let inverse = or_out_of_reach(number::apply(Operator::Divide, &Value::Int(1), divisor).ok())?;
            let quotient = arithmetic(Operator::Multiply, a, Partial::Known(inverse))?;
            if operator == Operator::Divide { quotient } else { Partial::Int(quotient.floor()?) }
        }
        _ if let Some((a, b)) = a.surds(&b) => Partial::Surd(or_out_of_reach(match operator {
            Operator::Add => a.plus(&b),
            Operator::Subtract => a.plus(&b.negated()),
            Operator::Multiply => a.times(&b),
            _ => None,
        })?),
        (Operator::Divide, Ok(top), Ok(bottom)) => Partial::Ratio(top, bottom),
        (_, Ok(a), Ok(b)) => Partial::Int(a.apply(Op::Arithmetic(operator), b)),
        _ => {
            let ((a_top, a_bottom), (b_top, b_bottom)) = (a.ratio()?, b.ratio()?);
            let (x, y, common) = (times(&a_top, &b_bottom), times(&b_top, &a_bottom), times(&a_bottom, &b_bottom));
            match operator {
                Operator::Add | Operator::Subtract => Partial::Ratio(x.apply(Op::Arithmetic(operator), y), common),
                Operator::Multiply => Partial::Ratio(times(&a_top, &b_top), common),
                Operator::Divide => Partial::Ratio(x, y),
                Operator::FloorDivide => Partial::Int(x.apply(Op::DIVIDE, y)),
                _ => return Err(OUT_OF_REACH),
            }
        }
    })
}

/// The integers of one coordinate's value.
pub fn spread(game: &ir::Game, coordinate: usize, value: &Partial) -> Reach<Vec<Term>> {
    match game.coordinates[coordinate].kind {
        Kind::List if value.is_list() => value.items()?.iter().map(Partial::int).collect(),
        Kind::Any if value.is_tuple() && value.items()?.len() > 1 => value.items()?.iter().map(Partial::int).collect(),
        Kind::List | Kind::Any => Err(OUT_OF_REACH),
        _ => Ok(vec![value.int()?]),
    }
}
