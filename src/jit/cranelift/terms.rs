//! Code for terms. A check is left out wherever range analysis shows that it cannot fail.

use std::sync::Arc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::{FunctionBuilder, Variable};

use super::emit::Emitter;
use super::remainder::RemainderTest;
use crate::shape::{Interval, Op, Term};

/// Below this, the floor of a double's square root is exact.
const EXACT_ROOTS: i64 = 1 << 52;

impl Emitter<'_> {
    pub fn range(&self, term: &Term) -> Interval {
        term.interval(&self.ranges)
    }

    /// Whether it is cheap and safe to compute even where its value is not needed.
    pub fn is_simple(&self, term: &Term) -> bool {
        !term.can_fail(&self.ranges)
            && !term.any(&mut |part| matches!(part, Term::Fold(..) | Term::With(_) | Term::Call(_)))
    }

    /// A boolean term, as something to branch on.
    pub fn condition(&mut self, term: &Term) -> Value {
        match term {
            _ if let Some(test) = RemainderTest::of(term, &self.ranges) => {
                let fraction = test.fraction(self, test.dividend);
                test.holds(self, fraction)
            }
            Term::Apply(Op::Equal, pair) if let [Term::Apply(Op::Equal, sides), Term::Const(0)] = &**pair => {
                let (a, b) = (self.term(&sides[0]), self.term(&sides[1]));
                self.code.ins().icmp(IntCC::NotEqual, a, b)
            }
            Term::Apply(op @ (Op::Equal | Op::AtMost), pair) => {
                let (a, b) = (self.term(&pair[0]), self.term(&pair[1]));
                self.code.ins().icmp(if *op == Op::Equal { IntCC::Equal } else { IntCC::SignedLessThanOrEqual }, a, b)
            }
            _ => {
                let value = self.term(term);
                self.is(value, IntCC::NotEqual, 0)
            }
        }
    }

    pub fn terms(&mut self, terms: &[Term]) -> Vec<Value> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    pub fn term(&mut self, term: &Term) -> Value {
        match term {
            Term::Const(value) => self.constant(*value),
            Term::Var(var) => self.variables[*var],
            Term::Apply(Op::Equal | Op::AtMost, _) => {
                let holds = self.condition(term);
                self.code.ins().uextend(I64, holds)
            }
            Term::Apply(op, pair) => self.arithmetic(*op, pair, self.range(term)),
            Term::Isqrt(operand) => {
                let value = self.term(operand);
                self.give_up_if(value, IntCC::UnsignedGreaterThanOrEqual, EXACT_ROOTS);
                let real = self.code.ins().fcvt_from_sint(F64, value);
                let root = self.code.ins().sqrt(real);
                self.code.ins().fcvt_to_sint_sat(I64, root)
            }
            Term::Popcount(operand) => {
                let value = self.term(operand);
                self.give_up_if(value, IntCC::SignedLessThan, 0);
                self.code.ins().popcnt(value)
            }
            Term::If(parts) => self.choice(parts),
            Term::In(item, items) => self.membership(item, items),
            Term::Item(index, items) => {
                let index = self.term(index);
                self.give_up_if(index, IntCC::UnsignedGreaterThanOrEqual, items.len() as i64);
                let list = self.list(items.clone());
                self.item(list, index, I64)
            }
            Term::With(scope) => self.fold(None, &scope.0, &scope.1),
            Term::Fold(kind, scope) => self.fold(Some(*kind), &scope.0, &scope.1),
            Term::Call(call) => self.call(&call.0, &call.1),
            Term::Fail => {
                let zero = self.constant(0);
                self.give_up_if(zero, IntCC::Equal, 0);
                zero
            }
        }
    }

    pub fn checked(&mut self, operation: impl FnOnce(&mut FunctionBuilder) -> (Value, Value)) -> Value {
        let (result, overflows) = operation(&mut self.code);
        self.jump_if(overflows, self.give_up);
        result
    }

    fn arithmetic(&mut self, op: Op, [left, right]: &[Term; 2], range: Interval) -> Value {
        let (a, b, fits) = (self.term(left), self.term(right), range.fits_a_word());
        let power_of_two = if let Term::Const(k @ 1..) = right { (k.count_ones() == 1).then_some(*k) } else { None };
        match op {
            Op::ADD if fits => self.code.ins().iadd(a, b),
            Op::ADD => self.checked(|code| code.ins().sadd_overflow(a, b)),
            Op::SUBTRACT if fits => self.code.ins().isub(a, b),
            Op::SUBTRACT => self.checked(|code| code.ins().ssub_overflow(a, b)),
            Op::MULTIPLY => self.multiply(a, b, fits),
            Op::DIVIDE if let Some(k) = power_of_two => {
                let places = self.constant(k.ilog2().into());
                self.code.ins().sshr(a, places)
            }
            Op::REMAINDER if let Some(k) = power_of_two => {
                let mask = self.constant(k - 1);
                self.code.ins().band(a, mask)
            }
            Op::DIVIDE => self.divide(a, b, left, right),
            Op::REMAINDER => {
                let quotient = self.divide(a, b, left, right);
                let whole = self.code.ins().imul(quotient, b);
                self.code.ins().isub(a, whole)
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
                self.give_up_if(b, IntCC::UnsignedGreaterThanOrEqual, powers.len() as i64);
                let powers = self.list(powers.into());
                self.item(powers, b, I64)
            }
            Op::POWER => self.power(a, b),
            Op::SHIFT_LEFT => self.shift_left(a, b),
            Op::SHIFT_RIGHT => {
                self.give_up_if(b, IntCC::SignedLessThan, 0);
                let most = self.constant(63);
                let places = self.code.ins().smin(b, most);
                self.code.ins().sshr(a, places)
            }
            Op::XOR => self.code.ins().bxor(a, b),
            Op::AND => self.code.ins().band(a, b),
            Op::Min => self.code.ins().smin(a, b),
            Op::Max => self.code.ins().smax(a, b),
            _ => self.term(&Term::Fail),
        }
    }

    fn multiply(&mut self, a: Value, b: Value, fits: bool) -> Value {
        if fits { self.code.ins().imul(a, b) } else { self.checked(|code| code.ins().smul_overflow(a, b)) }
    }

    /// For b > 0, ⌊a / b⌋ is the complement of ⌊ā / b⌋, where ā is the complement of a.
    fn divide(&mut self, a: Value, b: Value, left: &Term, right: &Term) -> Value {
        if self.range(right).low <= 0 {
            self.give_up_if(b, IntCC::SignedLessThanOrEqual, 0);
        }
        if self.range(left).low >= 0 {
            return self.code.ins().udiv(a, b);
        }
        let top = self.constant(63);
        let sign = self.code.ins().sshr(a, top);
        let size = self.code.ins().bxor(a, sign);
        let quotient = self.code.ins().udiv(size, b);
        self.code.ins().bxor(quotient, sign)
    }

    fn shift_left(&mut self, a: Value, places: Value) -> Value {
        self.give_up_if(places, IntCC::UnsignedGreaterThan, 63);
        self.checked(|code| {
            let shifted = code.ins().ishl(a, places);
            let back = code.ins().sshr(shifted, places);
            (shifted, code.ins().icmp(IntCC::NotEqual, back, a))
        })
    }

    fn power(&mut self, base: Value, exponent: Value) -> Value {
        self.give_up_if(exponent, IntCC::UnsignedGreaterThan, 1 << 10);
        let (power, one) = (self.code.declare_var(I64), self.constant(1));
        self.code.def_var(power, one);
        self.count(one, exponent, &mut |this, _| {
            let before = this.code.use_var(power);
            let after = this.multiply(before, base, false);
            this.code.def_var(power, after);
        });
        self.code.use_var(power)
    }

    fn choice(&mut self, [condition, then, otherwise]: &[Term; 3]) -> Value {
        let holds = self.condition(condition);
        if [then, otherwise].into_iter().all(|branch| self.is_simple(branch) && !branch.is_larger_than(16)) {
            let (then, otherwise) = (self.term(then), self.term(otherwise));
            return self.code.ins().select(holds, then, otherwise);
        }
        let (result, [yes, no, done]) = (self.code.declare_var(I64), [(); 3].map(|()| self.block()));
        self.branch(holds, yes, no);
        for (block, branch) in [(yes, then), (no, otherwise)] {
            self.code.switch_to_block(block);
            let value = self.term(branch);
            self.yield_to(result, value, done);
        }
        self.code.switch_to_block(done);
        self.code.use_var(result)
    }

    pub fn yield_to(&mut self, result: Variable, value: Value, done: Block) {
        self.code.def_var(result, value);
        self.jump(done);
    }

    /// A binary search without branches, unrolled for the list's length.
    fn membership(&mut self, item: &Term, items: &Arc<[i64]>) -> Value {
        let (item, list, mut place, mut length) =
            (self.term(item), self.list(items.clone()), self.constant(0), items.len());
        if length == 0 {
            return place;
        }
        while length > 1 {
            let further = self.plus(place, (length / 2) as i64);
            let probe = self.item(list, further, I64);
            let is_further = self.code.ins().icmp(IntCC::SignedLessThanOrEqual, probe, item);
            (place, length) = (self.code.ins().select(is_further, further, place), length - length / 2);
        }
        let found = self.item(list, place, I64);
        let is_found = self.code.ins().icmp(IntCC::Equal, found, item);
        self.code.ins().uextend(I64, is_found)
    }
}
