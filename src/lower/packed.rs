//! Lists, strings and grids that fit in one word. A slice is then a shift and a mask, and a sum an `or`.
//!
//! A list that is made of such lists is taken to fit too. Where it does not, the code is compiled again without that guess.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use super::compiler::{Compiler, Turn};
use super::data::{Datum, Packed, Typed};
use super::stop::{Shortage, Written};
use crate::jit::types::Type;
use crate::mir::{Unary, Word};
use crate::shape::packing::{Column, Content, Field};
use crate::shape::{Interval, Op, Term};
use crate::value::Value;

const ZERO: Term = Term::Const(0);
/// No shift then reaches the width of a word.
const MOST_BITS: i64 = 63;

/// The lowest bit of each of so many fields.
fn lowest_bits(field: Field, count: i64) -> i64 {
    (0..count).fold(0, |all, place| all | 1 << (place * i64::from(field.bits)))
}

/// Whether a value of the column is [`Packed`].
pub fn fits_a_word(column: &Column) -> bool {
    matches!(column.content, Content::List | Content::Text | Content::Grid { .. })
        && (1..=MOST_BITS).contains(&(column.longest as i64 * i64::from(column.item.bits)))
}

impl<'a> Compiler<'a> {
    pub fn packed(&mut self, codes: Word, field: Field, length: Term, kind: Type) -> Datum {
        let most = self.range(&length).high.min((MOST_BITS / i64::from(field.bits)).into()) as i64;
        let gap = self.emit.code.gap();
        Datum::Packed(Rc::new(Packed { codes, field, length, most, kind, gap, stored: OnceCell::new() }))
    }

    /// A value of the same type and length, whose items must not be read. That needs no copy in memory.
    pub fn outline(&mut self, whole: &Datum) -> Written<Typed> {
        let Datum::Packed(packed) = whole else { return self.present(whole) };
        Ok(at_address(packed, ZERO))
    }

    /// The copy in memory, which is written where the list was made.
    pub fn unpacked(&mut self, packed: &Packed) -> Written<Typed> {
        if packed.stored.get().is_none() {
            let back = self.emit.code.open(packed.gap);
            let start = self.buffer(packed.most as usize);
            for index in (0..packed.most).map(Term::Const) {
                let item = self.item_of(packed, &index);
                self.store(&start, &index, &item.words);
            }
            self.emit.code.close(packed.gap, back);
            packed.stored.get_or_init(|| at_address(packed, start));
        }
        Ok(packed.stored.get().cloned().expect("it has just been stored"))
    }

    /// The number of bits of so many items.
    fn bits_of(&mut self, count: &Term, field: Field) -> Word {
        let count = self.emit.term(count);
        self.emit.times(count, field.bits.into())
    }

    /// The index must have been checked.
    pub fn item_of(&mut self, packed: &Packed, index: &Term) -> Typed {
        let Packed { codes, field, .. } = *packed;
        let shift = self.bits_of(index, field);
        let shifted = self.emit.code.shift_right_unsigned(codes, shift);
        let code = self.bits(shifted, 0, field.mask());
        let item = self.emit.plus(code, field.low);
        let item = self.name(item, Interval::new(field.low.into(), field.high().into()));
        Typed { kind: packed.item().clone(), words: vec![item] }
    }

    /// A slice that is backwards is left to the interpreter.
    pub fn slice_of(&mut self, packed: &Packed, first: &Term, end: Option<&Term>) -> Datum {
        let (first, length) = self.span(&packed.length, first, end);
        let (shift, bits, one) =
            (self.bits_of(&first, packed.field), self.bits_of(&length, packed.field), self.emit.constant(1));
        let mut codes = self.emit.code.shift_right_unsigned(packed.codes, shift);
        if end.is_some() {
            let past = self.emit.code.shift_left(one, bits);
            let mask = self.emit.plus(past, -1);
            codes = self.emit.code.and(codes, mask);
        }
        self.packed(codes, packed.field, length, packed.kind.clone())
    }

    /// The items of a list or a string that is at hand, if they are of this one's type.
    fn items_like(&mut self, like: &Packed, other: &Datum) -> Written<Option<Vec<Term>>> {
        let items = match (&like.kind, other) {
            (Type::Text, Datum::Known(Value::Text(_))) => self.few_items(other)?,
            (Type::Text, Datum::Typed(Typed { kind: Type::Letter, .. })) => Some(vec![other.clone()]),
            (Type::List(_), Datum::Known(Value::List(_)) | Datum::Listed(_)) if other.is_list() => self.items(other),
            _ => None,
        };
        let Some(items) = items.filter(|items| like.kind == Type::Text || items.iter().all(Datum::is_int)) else {
            return Ok(None);
        };
        items.iter().map(|item| Ok(self.typed(item)?.words.remove(0))).collect::<Written<_>>().map(Some)
    }

    /// The sum of lists or of strings, of which one is packed and the others are so too, or at hand.
    pub fn joined_words(&mut self, summands: &[Datum]) -> Written<Option<Datum>> {
        let first =
            summands.iter().find_map(|summand| if let Datum::Packed(packed) = summand { Some(packed) } else { None });
        let Some(like) = first.filter(|its| self.room.lists_fit_words && !matches!(its.kind, Type::Grid { .. })) else {
            return Ok(None);
        };
        let (field, short, mut pieces) = (like.field, self.short_of(Shortage::Bits), vec![]);
        for summand in summands {
            match summand {
                Datum::Packed(packed) if packed.field == field && packed.kind == like.kind => {
                    pieces.push((packed.codes, packed.length.clone()))
                }
                _ if let Some(items) = self.items_like(like, summand)? => {
                    for item in items {
                        let item = self.within(&item, &Term::Const(field.low), &Term::Const(field.high()), short);
                        pieces
                            .push((self.emit.term(&item.apply(Op::SUBTRACT, Term::Const(field.low))), Term::Const(1)));
                    }
                }
                _ => return Ok(None),
            }
        }
        let (mut codes, mut length) = (self.emit.constant(0), ZERO);
        for (own, count) in pieces {
            let shift = self.bits_of(&length, field);
            let shifted = self.emit.code.shift_left(own, shift);
            (codes, length) = (self.emit.code.or(codes, shifted), self.sum_of_lengths(&length, &count));
        }
        let length = self.within(&length, &ZERO, &Term::Const(MOST_BITS / i64::from(field.bits)), short);
        Ok(Some(self.packed(codes, field, length, like.kind.clone())))
    }

    /// Whether it equals another such list, or one that is at hand. None for any other.
    pub fn same_items(&mut self, packed: &Packed, other: &Datum) -> Written<Option<Term>> {
        let (codes, length) = match other {
            Datum::Packed(other) if other.field == packed.field && other.kind == packed.kind => {
                (self.name(other.codes, Interval::ALL), other.length.clone())
            }
            Datum::Known(_) if let Some(items) = self.items_like(packed, other)? => {
                let (field, length) = (packed.field, items.len() as i64);
                let code = |item: &Term| if let Term::Const(n) = *item { field.code(n) } else { None };
                let codes = items.iter().rev().try_fold(0, |all: u64, item| Some(all << field.bits | code(item)?));
                let Some(codes) = codes.filter(|_| length <= packed.most) else { return Ok(Some(false.into())) };
                (Term::Const(codes as i64), Term::Const(length))
            }
            _ => return Ok(None),
        };
        let is_same = self.name(packed.codes, Interval::ALL).apply(Op::Equal, codes);
        Ok(Some(packed.length.clone().apply(Op::Equal, length).and(is_same)))
    }

    /// The sum of its numbers, a bit of each at a time. None where adding them one by one is quicker.
    pub fn sum_of(&mut self, packed: &Packed) -> Option<Term> {
        let field = packed.field;
        (matches!(packed.kind, Type::List(_)) && field.low == 0 && i64::from(field.bits) < packed.most).then_some(())?;
        let plane = |sum: Term, place: u32| {
            let bits = self.bits(packed.codes, place, lowest_bits(field, packed.most) as u64);
            let ones = self.emit.code.unary(Unary::CountOnes, bits);
            let ones = self.name(ones, Interval::new(0, packed.most.into()));
            sum.apply(Op::ADD, ones.apply(Op::MULTIPLY, Term::Const(1 << place)))
        };
        Some((0..field.bits).fold(ZERO, plane))
    }

    /// Loops over `cells(board, letter)`, as over a set with a bit for each cell that has the letter.
    pub fn each_cell(&mut self, board: &Packed, columns: i64, letter: i64, turn: Turn<'_, 'a, Datum>) -> Written<()> {
        let (field, lowest) = (board.field, lowest_bits(board.field, board.most));
        let Some(code) = field.code(letter) else { return Ok(()) };
        let [everywhere, lowest] = [lowest.wrapping_mul(code as i64), lowest].map(|bits| self.emit.constant(bits));
        let differing = self.emit.code.xor(board.codes, everywhere);
        let matching = (0..field.bits).fold(lowest, |matching, place| {
            let bits = self.bits(differing, place, u64::MAX);
            self.emit.code.and_not(matching, bits)
        });
        let bits = board.most * i64::from(field.bits);
        let cells = || (0..bits).map(|bit| bit / i64::from(field.bits));
        let axes: [Arc<[i64]>; 2] =
            [cells().map(|cell| cell / columns).collect(), cells().map(|cell| cell % columns).collect()];
        let matching = self.name(matching, Interval::new(0, (1 << bits) - 1));
        self.each_bit(&matching, &mut |this, bit, next| {
            let coords = axes.iter().map(|axis| this.number(Term::Item(bit.clone().into(), axis.clone()))).collect();
            this.tuple(coords).and_then(|cell| turn(this, cell, next))
        })
    }
}

fn at_address(packed: &Packed, start: Term) -> Typed {
    let length = (!matches!(packed.kind, Type::Grid { .. })).then(|| packed.length.clone());
    Typed { kind: packed.kind.clone(), words: [start].into_iter().chain(length).collect() }
}
