//! Interval arithmetic.

use super::term::Op;

/// Stands for no bound. Any finite bound is far smaller, so sums and products of bounds cannot overflow unnoticed.
pub const FAR: i128 = 1 << 100;

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
    /// False for a variable that the interpreter may bind to a fraction, or to no number at all.
    pub is_integral: bool,
}

impl Interval {
    pub const ALL: Interval = Interval { low: -FAR, high: FAR, is_integral: true };
    pub const ANY_VALUE: Interval = Interval { is_integral: false, ..Interval::ALL };
    pub const NATURAL: Interval = Interval { low: 0, ..Interval::ALL };
    pub const BOOLEAN: Interval = Interval { high: 1, ..Interval::NATURAL };

    /// Widens ends that are too large to keep exactly.
    pub fn new(low: i128, high: i128) -> Interval {
        const KEPT: i128 = 1 << 64;
        Interval {
            low: if low < -KEPT { -FAR } else { low.min(KEPT) },
            high: if high > KEPT { FAR } else { high.max(-KEPT) },
            is_integral: true,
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
