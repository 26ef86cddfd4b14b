//! `n % d < c`, `n % d == 0` and `n % d != 0` with one multiplication.
//!
//! For n and d below 2^32, the low word of n·⌈2^64 / d⌉ is the fraction of n / d (Lemire, Kaser and Kurz).

use super::emit::Emitter;
use crate::mir::{Relation, Word};
use crate::shape::{Interval, Op, Term};

pub struct RemainderTest<'t> {
    pub dividend: &'t Term,
    pub divisor: i64,
    /// The remainder stands in this relation to the bound.
    relation: Relation,
    bound: i64,
}

impl<'t> RemainderTest<'t> {
    pub fn of(term: &'t Term, ranges: &[Interval]) -> Option<RemainderTest<'t>> {
        let Term::Apply(op, pair) = term else { return None };
        let (remainder, bound, relation) = match (*op, &**pair) {
            (Op::Equal, [Term::Apply(Op::Equal, inner), Term::Const(0)]) if inner[1] == Term::Const(0) => {
                (&inner[0], 1, Relation::NotBelow)
            }
            (Op::Equal, [remainder, Term::Const(0)]) => (remainder, 1, Relation::Below),
            (Op::AtMost, [Term::Apply(Op::ADD, sum), Term::Const(c)]) if sum[1] == Term::Const(1) => {
                (&sum[0], *c, Relation::Below)
            }
            (Op::AtMost, [remainder, Term::Const(c)]) => (remainder, c.checked_add(1)?, Relation::Below),
            _ => return None,
        };
        let Term::Apply(Op::REMAINDER, sides) = remainder else { return None };
        let [dividend, Term::Const(divisor @ 3..=0xffff_ffff)] = &**sides else { return None };
        let range = dividend.interval(ranges);
        let fits = range.low >= 0 && range.high < 1 << 32 && (1..*divisor).contains(&bound);
        fits.then_some(RemainderTest { dividend, divisor: *divisor, relation, bound })
    }

    fn share(&self, parts: i64) -> i64 {
        ((parts as u128) << 64).div_ceil(self.divisor as u128) as i64
    }

    /// The fractions of two terms add up to that of their sum.
    pub fn fraction(&self, emitter: &mut Emitter, term: &Term) -> Word {
        let value = emitter.term(term);
        emitter.times(value, self.share(1))
    }

    /// It is below the divisor, whatever the fraction.
    pub fn remainder(&self, emitter: &mut Emitter, fraction: Word) -> Word {
        let divisor = emitter.constant(self.divisor);
        emitter.code.multiply_high(fraction, divisor)
    }

    pub fn holds_for(&self, remainder: i64) -> bool {
        (remainder < self.bound) == (self.relation == Relation::Below)
    }

    pub fn holds(&self, emitter: &mut Emitter, fraction: Word) -> Word {
        emitter.is(fraction, self.relation, self.share(self.bound))
    }
}
