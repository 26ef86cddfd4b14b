//! Whether the rules of a heap game repeat from some heap on.
//!
//! Write the heap as m·q + r. For one r and all large q, each term of such rules is a·q + b, and each test has one answer.
//! A division that this does not survive asks for a larger m.

use num_integer::Integer;

use super::rules::Rules;
use super::term::{FoldKind, Op, Step, Term};
use crate::value::number;

const LARGEST_MODULUS: i64 = 1 << 20;
/// It evaluates at most so many terms.
const FUEL: usize = 1 << 24;

/// From the heap `from` on, heaps that are `modulus` apart both exist or both do not, end play alike, and lose the same
/// amounts in their moves. Those are between 1 and `reach`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repetition {
    pub from: usize,
    pub modulus: usize,
    pub reach: usize,
}

/// slope·q + base.
#[derive(Clone, Copy, Default)]
struct Affine {
    slope: i64,
    base: i64,
}

enum Obstacle {
    /// The modulus must be so many times as large.
    Finer(i64),
    Unknown,
}

type Read<T> = Result<T, Obstacle>;

fn known<T>(option: Option<T>) -> Read<T> {
    option.ok_or(Obstacle::Unknown)
}

impl From<i64> for Affine {
    fn from(base: i64) -> Affine {
        Affine { slope: 0, base }
    }
}

impl Affine {
    fn constant(self) -> Read<i64> {
        known((self.slope == 0).then_some(self.base))
    }

    fn plus(self, factor: i64, other: Affine) -> Read<Affine> {
        let sum = |a: i64, b: i64| known(b.checked_mul(factor).and_then(|b| a.checked_add(b)));
        Ok(Affine { slope: sum(self.slope, other.slope)?, base: sum(self.base, other.base)? })
    }

    /// The slope over a number that must divide it.
    fn slope_over(self, divisor: i64) -> Read<i64> {
        known((divisor > 0).then_some(()))?;
        if self.slope % divisor == 0 {
            Ok(self.slope / divisor)
        } else {
            Err(Obstacle::Finer(divisor / divisor.gcd(&self.slope)))
        }
    }
}

/// `sides` has the rules for each player to move. None unless they show it.
pub fn repetition(sides: &[Rules]) -> Option<Repetition> {
    let (mut modulus, mut fuel) = (1, FUEL);
    loop {
        let mut reader = Reader { vars: vec![], least_q: 0, reach: 0, fuel };
        let heaps = (0..modulus).map(|base| Affine { slope: modulus, base });
        match heaps
            .flat_map(|heap| sides.iter().map(move |rules| (rules, heap)))
            .try_for_each(|(rules, heap)| reader.rules(rules, heap))
        {
            Ok(()) => {
                let [from, modulus, reach] =
                    [reader.least_q.checked_mul(modulus)?, modulus, reader.reach].map(usize::try_from);
                return Some(Repetition { from: from.ok()?, modulus: modulus.ok()?, reach: reach.ok()? });
            }
            Err(Obstacle::Finer(factor)) => {
                modulus = modulus.checked_mul(factor).filter(|&it| it <= LARGEST_MODULUS)?
            }
            Err(Obstacle::Unknown) => return None,
        }
        fuel = reader.fuel;
    }
}

struct Reader {
    vars: Vec<Affine>,
    /// All that it has found holds from this q on.
    least_q: i64,
    reach: i64,
    fuel: usize,
}

impl Reader {
    fn rules(&mut self, rules: &Rules, heap: Affine) -> Read<()> {
        self.vars.resize(rules.vars.len(), Affine::default());
        self.vars[0] = heap;
        for constraint in &rules.constraints {
            let condition = known(constraint.term.as_ref().ok().filter(|_| constraint.clamps.is_none()))?;
            if !self.holds(condition)? {
                return Ok(());
            }
        }
        for ending in &rules.endings {
            if self.holds(known(ending.as_ref().ok())?)? {
                return Ok(());
            }
        }
        known(rules.all_moves().ok())?.into_iter().try_for_each(|one| {
            self.cases(&one.steps, &mut |this| {
                let [target] = &one.parts[..] else { return Err(Obstacle::Unknown) };
                let amount = heap.plus(-1, this.term(&target[0])?)?.constant()?;
                this.reach = this.reach.max(known((amount > 0).then_some(amount))?);
                one.again.iter().try_for_each(|again| this.holds(again).map(drop))
            })
        })
    }

    /// The sign of a − b for large q.
    fn compare(&mut self, a: Affine, b: Affine) -> Read<i64> {
        let Affine { slope, base } = a.plus(-1, b)?;
        if slope != 0 && base.signum() != slope.signum() {
            self.least_q = self.least_q.max(known(base.checked_div(slope).and_then(|steps| 1i64.checked_sub(steps)))?);
        }
        Ok(if slope == 0 { base.signum() } else { slope.signum() })
    }

    fn holds(&mut self, condition: &Term) -> Read<bool> {
        let value = self.term(condition)?;
        Ok(self.compare(value, 0.into())? != 0)
    }

    fn cases(&mut self, steps: &[Step], body: &mut dyn FnMut(&mut Reader) -> Read<()>) -> Read<()> {
        self.fuel = known(self.fuel.checked_sub(1))?;
        let Some((step, inner)) = steps.split_first() else { return body(self) };
        let mut with = |this: &mut Reader, var: usize, value: Affine| {
            this.vars.resize(this.vars.len().max(var + 1), Affine::default());
            this.vars[var] = value;
            this.cases(inner, body)
        };
        match step {
            Step::Let(var, term) => self.term(term).and_then(|value| with(self, *var, value)),
            Step::Among(var, items) => items.iter().try_for_each(|&item| with(self, *var, item.into())),
            Step::Range { var, first, last } => {
                let (first, last) = (self.term(first)?, self.term(last)?);
                let span = if self.compare(last, first)? < 0 { -1 } else { last.plus(-1, first)?.constant()? };
                (0..=span).try_for_each(|turn| with(self, *var, first.plus(1, turn.into())?))
            }
            Step::If(condition) => {
                if self.holds(condition)? {
                    self.cases(inner, body)
                } else {
                    Ok(())
                }
            }
        }
    }

    fn term(&mut self, term: &Term) -> Read<Affine> {
        self.fuel = known(self.fuel.checked_sub(1))?;
        match term {
            Term::Const(n) => Ok((*n).into()),
            Term::Var(var) => Ok(self.vars[*var]),
            Term::Apply(op, pair) => {
                let (a, b) = (self.term(&pair[0])?, self.term(&pair[1])?);
                self.apply(a, *op, b)
            }
            Term::If(parts) => self.holds(&parts[0]).and_then(|holds| self.term(&parts[if holds { 1 } else { 2 }])),
            Term::In(item, items) => {
                let item = self.term(item)?;
                let is_in = items
                    .iter()
                    .try_fold(false, |is_in, &other| Ok(is_in | (self.compare(item, other.into())? == 0)))?;
                Ok(i64::from(is_in).into())
            }
            Term::Item(index, items) => {
                let index = usize::try_from(self.term(index)?.constant()?);
                known(index.ok().and_then(|index| items.get(index))).map(|&item| item.into())
            }
            Term::Isqrt(square) => known(self.term(square)?.constant()?.checked_isqrt()).map(Affine::from),
            Term::Popcount(bits) => {
                known(u64::try_from(self.term(bits)?.constant()?).ok()).map(|bits| i64::from(bits.count_ones()).into())
            }
            Term::With(scope) => self.fold(scope, Op::ADD),
            Term::Fold(FoldKind::Sum, scope) => self.fold(scope, Op::ADD),
            Term::Fold(FoldKind::Xor, scope) => self.fold(scope, Op::XOR),
            Term::Fold(FoldKind::Any, scope) => self.fold(scope, Op::Max),
            Term::Call(_) | Term::Fail => Err(Obstacle::Unknown),
        }
    }

    fn fold(&mut self, (steps, item): &(Vec<Step>, Term), op: Op) -> Read<Affine> {
        let mut total = Affine::default();
        self.cases(steps, &mut |this| {
            this.term(item).and_then(|item| this.apply(total, op, item)).map(|next| total = next)
        })?;
        Ok(total)
    }

    fn apply(&mut self, a: Affine, op: Op, b: Affine) -> Read<Affine> {
        let power = |exponent: i64| known(u32::try_from(exponent).ok().and_then(|exponent| 2i64.checked_pow(exponent)));
        match op {
            Op::Equal => Ok(i64::from(self.compare(a, b)? == 0).into()),
            Op::AtMost => Ok(i64::from(self.compare(a, b)? <= 0).into()),
            Op::Min | Op::Max => Ok(if (self.compare(a, b)? < 0) == (op == Op::Min) { a } else { b }),
            Op::ADD => a.plus(1, b),
            Op::SUBTRACT => a.plus(-1, b),
            Op::MULTIPLY | Op::AND | Op::XOR if b.slope != 0 && a.slope == 0 => self.apply(b, op, a),
            Op::Arithmetic(operator) => {
                let b = b.constant()?;
                let slope = match op {
                    _ if a.slope == 0 => 0,
                    Op::MULTIPLY => known(a.slope.checked_mul(b))?,
                    Op::SHIFT_LEFT => known(a.slope.checked_mul(power(b)?))?,
                    Op::DIVIDE => a.slope_over(b)?,
                    Op::SHIFT_RIGHT => a.slope_over(power(b)?)?,
                    Op::REMAINDER => a.slope_over(b).map(|_| 0)?,
                    // The multiples of q lie above the bits of the mask.
                    Op::AND | Op::XOR => {
                        a.slope_over(power((i64::BITS - b.leading_zeros()).into())?)?;
                        if op == Op::AND { 0 } else { a.slope }
                    }
                    _ => return Err(Obstacle::Unknown),
                };
                Ok(Affine { slope, base: known(number::small(operator, a.base, b))? })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Interval, Move};
    use super::*;

    const HEAP: Term = Term::Var(0);

    /// Of a game with one ending, and one move to this heap.
    fn of(ending: Term, target: Term) -> Option<Repetition> {
        let one = Move { steps: vec![], parts: vec![vec![target]], is_built: false, again: None, listed: None };
        let (vars, moves, endings) = (vec![Interval::NATURAL], vec![Ok(vec![one])], vec![Ok(ending)]);
        repetition(&[Rules { arity: 1, vars, moves, constraints: vec![], endings, goals: vec![] }])
    }

    #[test]
    fn remainders_give_the_modulus_and_comparisons_the_start() {
        let remainder = |modulus| HEAP.apply(Op::REMAINDER, Term::Const(modulus));
        let target = HEAP.apply(Op::SUBTRACT, remainder(4).plus(1));
        assert_eq!(of(remainder(6).not(), target), Some(Repetition { from: 0, modulus: 12, reach: 4 }));
        let late = HEAP.apply(Op::Equal, Term::Const(5000));
        assert_eq!(of(late, HEAP.plus(-2)), Some(Repetition { from: 5001, modulus: 1, reach: 2 }));
    }

    #[test]
    fn unbounded_moves_and_other_tests_do_not_repeat() {
        assert_eq!(of(false.into(), HEAP.apply(Op::DIVIDE, Term::Const(2))), None);
        assert_eq!(of(false.into(), HEAP), None);
        assert_eq!(of(Term::Popcount(HEAP.into()).not(), HEAP.plus(-1)), None);
    }
}
