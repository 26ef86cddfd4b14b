//! Code for terms. A check is left out wherever range analysis shows that it cannot fail.

use std::sync::Arc;

use super::emit::Emitter;
use super::remainder::RemainderTest;
use crate::mir::{Binary, Block, Operation, Relation, Unary, Variable, Width, Word};
use crate::shape::{Interval, Op, Term};

/// Below this, the floor of a double's square root is exact.
const EXACT_ROOTS: i64 = 1 << 52;

impl Emitter {
    pub fn range(&self, term: &Term) -> Interval {
        term.interval(&self.ranges)
    }

    /// Whether it is cheap and safe to compute even where its value is not needed.
    pub fn is_simple(&self, term: &Term) -> bool {
        !term.can_fail(&self.ranges)
            && !term.any(&mut |part| matches!(part, Term::Fold(..) | Term::With(_) | Term::Call(_)))
    }

    /// A boolean term, as something to branch on.
    pub fn condition(&mut self, term: &Term) -> Word {
        match term {
            _ if let Some(test) = RemainderTest::of(term, &self.ranges) => {
                let fraction = test.fraction(self, test.dividend);
                test.holds(self, fraction)
            }
            Term::Apply(Op::Equal, pair) if let [Term::Apply(Op::Equal, sides), Term::Const(0)] = &**pair => {
                let (a, b) = (self.term(&sides[0]), self.term(&sides[1]));
                self.code.compare(Relation::Unequal, a, b)
            }
            Term::Apply(Op::AtMost, pair) if let Some(less) = pair[0].before() => {
                let (a, b) = (self.term(less), self.term(&pair[1]));
                self.code.compare(Relation::Less, a, b)
            }
            Term::Apply(op @ (Op::Equal | Op::AtMost), pair) => {
                let (a, b) = (self.term(&pair[0]), self.term(&pair[1]));
                self.code.compare(if *op == Op::Equal { Relation::Equal } else { Relation::AtMost }, a, b)
            }
            _ => {
                let value = self.term(term);
                self.is(value, Relation::Unequal, 0)
            }
        }
    }

    pub fn terms(&mut self, terms: &[Term]) -> Vec<Word> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    pub fn term(&mut self, term: &Term) -> Word {
        match term {
            Term::Const(value) => self.constant(*value),
            Term::Var(var) => self.variables[*var],
            Term::Apply(Op::Equal | Op::AtMost, _) => self.condition(term),
            Term::Apply(op, pair) => self.arithmetic(*op, pair, self.range(term)),
            Term::Isqrt(operand) => self.root(operand),
            Term::Popcount(operand) => {
                let value = self.term(operand);
                self.give_up_if(value, Relation::Less, 0);
                self.code.unary(Unary::CountOnes, value)
            }
            Term::If(parts) => self.choice(parts),
            Term::In(item, items) => self.membership(item, items),
            Term::Item(index, items) => {
                let (range, index) = (self.range(index), self.term(index));
                if range.low < 0 || range.high >= items.len() as i128 {
                    self.give_up_if(index, Relation::NotBelow, items.len() as i64);
                }
                let list = self.list(items.clone());
                self.item(list, index, Width::Bits64)
            }
            Term::With(scope) => self.fold(None, &scope.0, &scope.1),
            Term::Fold(kind, scope) => self.fold(Some(*kind), &scope.0, &scope.1),
            Term::Call(call) => self.call(&call.0, &call.1),
            Term::Fail => {
                let zero = self.constant(0);
                self.give_up_if(zero, Relation::Equal, 0);
                zero
            }
        }
    }

    fn root(&mut self, operand: &Term) -> Word {
        let (square, range) = (self.term(operand), self.range(operand));
        let guess = self.code.unary(Unary::Root, square);
        if range.low >= 0 && range.high < EXACT_ROOTS.into() {
            return guess;
        }
        let (root, inexact, done) = (self.code.variable(), self.cold_block(), self.block());
        self.jump_if_is(square, Relation::NotBelow, EXACT_ROOTS, inexact);
        self.yield_to(root, guess, done);
        self.code.switch_to(inexact);
        self.give_up_if(square, Relation::Less, 0);
        // The root is the guess less 1, and 1 more for each of the next two numbers whose square is not too large.
        let exact = [guess, self.plus(guess, 1)].into_iter().fold(self.plus(guess, -1), |root, next| {
            let its = self.code.multiply(next, next);
            let fits = self.code.compare(Relation::NotBelow, square, its);
            self.code.add(root, fits)
        });
        self.yield_to(root, exact, done);
        self.code.switch_to(done);
        self.code.get(root)
    }

    /// A sum, difference or product. The code gives up where it overflows.
    pub fn checked(&mut self, binary: Binary, a: Word, b: Word) -> Word {
        let overflows = self.code.define(Operation::Overflows(binary, a, b));
        let result = self.code.define(Operation::Binary(binary, a, b));
        self.jump_if(overflows, self.give_up);
        result
    }

    fn arithmetic(&mut self, op: Op, [left, right]: &[Term; 2], range: Interval) -> Word {
        let (a, b, fits) = (self.term(left), self.term(right), range.fits_a_word());
        let power_of_two = if let Term::Const(k @ 1..) = right { (k.count_ones() == 1).then_some(*k) } else { None };
        match op {
            Op::ADD if fits => self.code.add(a, b),
            Op::ADD => self.checked(Binary::Add, a, b),
            Op::SUBTRACT if fits => self.code.subtract(a, b),
            Op::SUBTRACT => self.checked(Binary::Subtract, a, b),
            Op::MULTIPLY => self.multiply(a, b, fits),
            Op::DIVIDE if let Some(k) = power_of_two => {
                let places = self.constant(k.ilog2().into());
                self.code.shift_right(a, places)
            }
            Op::REMAINDER if let Some(k) = power_of_two => {
                let mask = self.constant(k - 1);
                self.code.and(a, mask)
            }
            Op::DIVIDE => self.divide(a, b, left, right),
            Op::REMAINDER => {
                let quotient = self.divide(a, b, left, right);
                let whole = self.code.multiply(quotient, b);
                self.code.subtract(a, whole)
            }
            Op::POWER if let Term::Const(times @ 1..=64) = right => {
                (1..*times).fold(a, |power, _| self.multiply(power, a, fits))
            }
            Op::POWER if *left == Term::Const(2) => {
                let one = self.constant(1);
                self.shift_left(one, b)
            }
            Op::POWER if let Term::Const(base @ 3..) = *left => {
                let powers: Vec<i64> = (0..).map_while(|exponent| base.checked_pow(exponent)).collect();
                self.give_up_if(b, Relation::NotBelow, powers.len() as i64);
                let powers = self.list(powers.into());
                self.item(powers, b, Width::Bits64)
            }
            Op::POWER => self.power(a, b),
            Op::SHIFT_LEFT => self.shift_left(a, b),
            Op::SHIFT_RIGHT => {
                self.give_up_if(b, Relation::Less, 0);
                let most = self.constant(63);
                let places = self.code.min(b, most);
                self.code.shift_right(a, places)
            }
            Op::XOR => self.code.xor(a, b),
            Op::AND => self.code.and(a, b),
            Op::Min => self.code.min(a, b),
            Op::Max => self.code.max(a, b),
            _ => self.term(&Term::Fail),
        }
    }

    fn multiply(&mut self, a: Word, b: Word, fits: bool) -> Word {
        if fits { self.code.multiply(a, b) } else { self.checked(Binary::Multiply, a, b) }
    }

    /// For b > 0, ⌊a / b⌋ is the complement of ⌊ā / b⌋, where ā is the complement of a.
    fn divide(&mut self, a: Word, b: Word, left: &Term, right: &Term) -> Word {
        if self.range(right).low <= 0 {
            self.give_up_if(b, Relation::AtMost, 0);
        }
        if let (Interval { low: 0.., high: high @ ..0x8000_0000, .. }, &Term::Const(divisor @ 3..0x8000_0000)) =
            (self.range(left), right)
        {
            // A small dividend needs only the low word of a product (Granlund and Montgomery).
            let places = (high as u64).max(1).ilog2() + (divisor as u64 - 1).ilog2() + 2;
            if divisor.count_ones() > 1 {
                let (product, places) =
                    (self.times(a, (1u64 << places).div_ceil(divisor as u64) as i64), self.constant(places.into()));
                return self.code.shift_right_unsigned(product, places);
            }
        }
        if self.range(left).low >= 0 {
            return self.code.divide_unsigned(a, b);
        }
        let top = self.constant(63);
        let sign = self.code.shift_right(a, top);
        let size = self.code.xor(a, sign);
        let quotient = self.code.divide_unsigned(size, b);
        self.code.xor(quotient, sign)
    }

    fn shift_left(&mut self, a: Word, places: Word) -> Word {
        self.give_up_if(places, Relation::Above, 63);
        let shifted = self.code.shift_left(a, places);
        let back = self.code.shift_right(shifted, places);
        let overflows = self.code.compare(Relation::Unequal, back, a);
        self.jump_if(overflows, self.give_up);
        shifted
    }

    fn power(&mut self, base: Word, exponent: Word) -> Word {
        self.give_up_if(exponent, Relation::Above, 1 << 10);
        let (power, one) = (self.code.variable(), self.constant(1));
        self.code.set(power, one);
        self.count(one, exponent, &mut |this, _| {
            let before = this.code.get(power);
            let after = this.multiply(before, base, false);
            this.code.set(power, after);
        });
        self.code.get(power)
    }

    fn choice(&mut self, [condition, then, otherwise]: &[Term; 3]) -> Word {
        let is_quick_test = |term| self.range(term) == Interval::BOOLEAN && self.is_simple(term);
        if *otherwise == false.into() && is_quick_test(condition) && is_quick_test(then) && !then.is_larger_than(16) {
            let (first, second) = (self.term(condition), self.term(then));
            return self.code.and(first, second);
        }
        let holds = self.condition(condition);
        if [then, otherwise].into_iter().all(|branch| self.is_simple(branch) && !branch.is_larger_than(16)) {
            let (then, otherwise) = (self.term(then), self.term(otherwise));
            return self.code.select(holds, then, otherwise);
        }
        let (result, [yes, no, done]) = (self.code.variable(), [(); 3].map(|()| self.block()));
        self.branch(holds, yes, no);
        for (block, branch) in [(yes, then), (no, otherwise)] {
            self.code.switch_to(block);
            let value = self.term(branch);
            self.yield_to(result, value, done);
        }
        self.code.switch_to(done);
        self.code.get(result)
    }

    pub fn yield_to(&mut self, result: Variable, value: Word, done: Block) {
        self.code.set(result, value);
        self.jump(done);
    }

    /// A binary search without branches, unrolled for the list's length.
    fn membership(&mut self, item: &Term, items: &Arc<[i64]>) -> Word {
        let (item, list, mut place, mut length) =
            (self.term(item), self.list(items.clone()), self.constant(0), items.len());
        if length == 0 {
            return place;
        }
        while length > 1 {
            let further = self.plus(place, (length / 2) as i64);
            let probe = self.item(list, further, Width::Bits64);
            let is_further = self.code.compare(Relation::AtMost, probe, item);
            (place, length) = (self.code.select(is_further, further, place), length - length / 2);
        }
        let found = self.item(list, place, Width::Bits64);
        self.code.compare(Relation::Equal, found, item)
    }
}
