//! Range analysis: bounds on the value of a term, and whether it can fail.

use super::term::{Callee, FoldKind, Op, Term};

/// Stands for no bound. Any finite bound is far smaller, so sums and products of bounds cannot overflow unnoticed.
const FAR: i128 = 1 << 100;

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ALL: Interval = Interval { low: -FAR, high: FAR };
    pub const NATURAL: Interval = Interval { low: 0, high: FAR };
    pub const BOOLEAN: Interval = Interval { low: 0, high: 1 };

    /// Widens ends that are too large to keep exactly.
    pub fn new(low: i128, high: i128) -> Interval {
        const KEPT: i128 = 1 << 64;
        Interval {
            low: if low < -KEPT { -FAR } else { low.min(KEPT) },
            high: if high > KEPT { FAR } else { high.max(-KEPT) },
        }
    }

    pub fn point(value: i64) -> Interval {
        Interval::new(value.into(), value.into())
    }

    pub fn of_items(items: &[i64]) -> Interval {
        items.iter().copied().map(Interval::point).reduce(Interval::hull).unwrap_or(Interval::point(0))
    }

    pub fn hull(self, other: Interval) -> Interval {
        Interval::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn fits_a_word(self) -> bool {
        self.low >= i64::MIN.into() && self.high <= i64::MAX.into()
    }

    pub fn has(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn apply(self, op: Op, b: Interval) -> Interval {
        let a = self;
        let bounded = |end: i128, work: &dyn Fn(i128) -> i128| if end.abs() == FAR { end } else { work(end) };
        match op {
            Op::ADD => Interval::new(a.low + b.low, a.high + b.high),
            Op::SUBTRACT => Interval::new(a.low - b.high, a.high - b.low),
            Op::MULTIPLY => {
                let corners = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)]
                    .map(|(x, y)| x.saturating_mul(y));
                Interval::new(
                    corners.into_iter().fold(i128::MAX, i128::min),
                    corners.into_iter().fold(i128::MIN, i128::max),
                )
            }
            Op::DIVIDE if b.low > 0 && b.low == b.high => Interval::new(
                bounded(a.low, &|end| end.div_euclid(b.low)),
                bounded(a.high, &|end| end.div_euclid(b.low)),
            ),
            Op::DIVIDE | Op::SHIFT_RIGHT if b.low >= 0 => Interval::new(a.low.min(0), a.high.max(0)),
            Op::REMAINDER if b.low >= 0 => {
                Interval::new(0, (b.high - 1).min(if a.low >= 0 { a.high } else { FAR }).max(0))
            }
            Op::POWER if b.low == b.high && (1..=64).contains(&b.low) => {
                (1..b.low).fold(a, |power, _| power.apply(Op::MULTIPLY, a))
            }
            Op::POWER if a.low >= 0 => Interval::new(a.low.min(1), FAR),
            Op::SHIFT_LEFT if b.low >= 0 && b.high < 64 => {
                a.apply(Op::MULTIPLY, Interval::new(1 << b.low, 1 << b.high))
            }
            Op::SHIFT_LEFT if a.low >= 0 => Interval::new(a.low, FAR),
            Op::XOR if a.low >= 0 && b.low >= 0 => Interval::new(0, a.high + b.high),
            Op::AND if a.low >= 0 || b.low >= 0 => Interval::new(
                0,
                [a, b].into_iter().filter(|side| side.low >= 0).fold(FAR, |most, side| most.min(side.high)),
            ),
            Op::Min => Interval::new(a.low.min(b.low), a.high.min(b.high)),
            Op::Max => Interval::new(a.low.max(b.low), a.high.max(b.high)),
            Op::Equal | Op::AtMost => Interval::BOOLEAN,
            Op::Arithmetic(_) => Interval::ALL,
        }
    }
}

impl Term {
    /// Holds every value that the term takes without failing, when each variable is in its interval.
    pub fn interval(&self, vars: &[Interval]) -> Interval {
        match self {
            Term::Const(value) => Interval::point(*value),
            Term::Var(var) => vars[*var],
            Term::Apply(op, pair) => pair[0].interval(vars).apply(*op, pair[1].interval(vars)),
            Term::Isqrt(operand) => match operand.interval(vars).high {
                FAR => Interval::NATURAL,
                high => Interval::new(0, high.max(0).isqrt()),
            },
            Term::Popcount(operand) => Interval::new(0, if operand.interval(vars).high == FAR { FAR } else { 65 }),
            Term::If(parts) => parts[1].interval(vars).hull(parts[2].interval(vars)),
            Term::In(..) | Term::Fold(FoldKind::Any, _) => Interval::BOOLEAN,
            Term::Item(_, items) => Interval::of_items(items),
            Term::With(scope) => scope.1.interval(vars),
            Term::Fold(_, scope) if scope.1.interval(vars).low >= 0 => Interval::NATURAL,
            Term::Fold(..) => Interval::ALL,
            Term::Call(call) => match call.0 {
                Callee::Function { is_bool: false, .. } => Interval::ALL,
                Callee::Function { is_bool: true, .. } => Interval::BOOLEAN,
                Callee::Grundy(_) | Callee::Outcome(_) => Interval::NATURAL,
            },
            Term::Fail => Interval::point(0),
        }
    }

    /// False only if evaluating it never raises an error, and gives an integer.
    pub fn can_fail(&self, vars: &[Interval]) -> bool {
        self.any(&mut |term| match term {
            Term::Apply(Op::DIVIDE | Op::REMAINDER, pair) => pair[1].interval(vars).has(0),
            Term::Apply(Op::POWER | Op::SHIFT_LEFT, pair) => {
                !matches!(pair[1].interval(vars), Interval { low: 0.., high: ..=64 })
            }
            Term::Apply(Op::SHIFT_RIGHT, pair) => pair[1].interval(vars).low < 0,
            Term::Isqrt(operand) | Term::Popcount(operand) => operand.interval(vars).low < 0,
            Term::Item(index, items) => {
                let index = index.interval(vars);
                index.low < 0 || index.high >= items.len() as i128
            }
            Term::Fail | Term::Call(_) => true,
            _ => false,
        })
    }
}
