//! The order of numbers, and the lexicographic one of strings, tuples and lists.

use super::compiler::Compiler;
use super::data::{Datum, Typed};
use super::stop::{UNSUPPORTED, Written};
use crate::jit::types::Type;
use crate::mir::{Block, Variable};
use crate::shape::{Interval, Op, Term};

const ZERO: Term = Term::Const(0);

impl Compiler<'_> {
    pub fn at_most(&mut self, a: &Typed, b: &Typed) -> Written<Term> {
        if let (Type::Int(_), Type::Int(_)) = (&a.kind, &b.kind) {
            return Ok(a.words[0].clone().at_most(b.words[0].clone()));
        } else if let Some(excess) = self.excess(a, b)? {
            return Ok(self.fix(Term::Const(0).at_most(excess.floor())));
        } else if let (Type::Int(_) | Type::Fraction, Type::Int(_) | Type::Fraction) = (&a.kind, &b.kind) {
            return self.numerators(a, b).map(|[a, b]| a.at_most(b));
        }
        let (holds, done) = (self.variable(&true.into()), self.emit.block());
        self.first_difference(a, b, holds, done)?;
        self.emit.enter(done);
        Ok(self.current(holds, Interval::BOOLEAN))
    }

    /// Jumps to `done` at the first pair of numbers or letters that differ. `holds` tells whether a's is at most b's.
    fn first_difference(&mut self, a: &Typed, b: &Typed, holds: Variable, done: Block) -> Written<()> {
        let (x, y) = match (&a.kind, &b.kind) {
            (Type::Int(_), Type::Int(_)) => (a.words[0].clone(), b.words[0].clone()),
            (Type::Int(_) | Type::Fraction, Type::Int(_) | Type::Fraction) => self.numerators(a, b)?.into(),
            (Type::Letter, Type::Letter) => (self.ord(&a.words[0]), self.ord(&b.words[0])),
            (Type::Tuple(xs), Type::Tuple(ys)) if xs.len() == ys.len() => {
                let [a, b] = [a, b].map(|tuple| tuple.parts(self.room.set_words).unwrap_or_default());
                return a.iter().zip(&b).try_for_each(|(a, b)| self.first_difference(a, b, holds, done));
            }
            (Type::List(_), Type::List(_)) | (Type::Text | Type::Letter, Type::Text | Type::Letter) => {
                let (a, b) = (self.array(a)?, self.array(b)?);
                if a.item != Type::Never && b.item != Type::Never {
                    let shorter = self.apply(&a.length, Op::Min, &b.length);
                    self.count(&ZERO, &shorter, &mut |this, index, _| {
                        let [x, y] = [&a, &b].map(|array| this.load(&array.start, &index, &array.item));
                        this.first_difference(&x, &y, holds, done)
                    })?;
                }
                (a.length, b.length)
            }
            _ => return Err(UNSUPPORTED),
        };
        self.assign(holds, &x.clone().at_most(y.clone()));
        self.demand(&x.apply(Op::Equal, y), done);
        Ok(())
    }

    /// `min(a, b)` or `max(a, b)`.
    pub fn extreme_of_two(&mut self, op: Op, a: &Typed, b: &Typed) -> Written<Typed> {
        if let (Type::Int(_), Type::Int(_)) = (&a.kind, &b.kind) {
            let extreme = self.number(a.words[0].clone().apply(op, b.words[0].clone()));
            return self.typed(&extreme);
        }
        let ascends = self.at_most(a, b)?;
        self.choose(&ascends, &mut |_, ascends| Ok(if ascends == (op == Op::Min) { a } else { b }.clone()))
    }

    /// The same for the items of a list.
    pub fn extreme_item(&mut self, op: Op, list: &Typed, default: Option<Datum>) -> Written<Typed> {
        let (array, best, places) = (self.array(list)?, self.variable(&ZERO), Interval::new(0, 1 << 32));
        self.count(&Term::Const(1), &array.length, &mut |this, index, _| {
            let so_far = this.current(best, places);
            let [a, b] = [&so_far, &index].map(|place| this.load(&array.start, place, &array.item));
            let stays = if op == Op::Min { this.at_most(&a, &b) } else { this.at_most(&b, &a) }?;
            this.assign(best, &stays.choose(so_far, index));
            Ok(())
        })?;
        let best = self.current(best, places);
        self.choose(&Term::Const(1).at_most(array.length.clone()), &mut |this, has_item| match &default {
            _ if has_item => Ok(this.load(&array.start, &best, &array.item)),
            Some(default) => this.typed(default),
            None => Err(this.fail()),
        })
    }

    /// Insertion sort, in the list's own buffer.
    pub fn sort(&mut self, list: Typed) -> Written<Typed> {
        let array = self.array(&list)?;
        if array.item == Type::Never {
            return Ok(list);
        }
        self.count(&Term::Const(1), &array.length, &mut |this, end, sorted| {
            let item = this.load(&array.start, &end, &array.item);
            this.count(&ZERO, &end, &mut |this, back, _| {
                let place = this.apply(&end, Op::SUBTRACT, &back);
                let before = this.fix(place.clone().plus(-1));
                let other = this.load(&array.start, &before, &array.item);
                let ascends = this.at_most(&other, &item)?;
                this.demand(&ascends.not(), sorted);
                this.store(&array.start, &place, &other.words);
                this.store(&array.start, &before, &item.words);
                Ok(())
            })
        })?;
        Ok(list)
    }
}
