//! Reads coordinates from a packed key, and writes them to one.

use super::compiler::Compiler;
use super::data::{Datum, Typed, ratio};
use super::nested::Sequence;
use super::packed::fits_a_word;
use super::stop::{UNSUPPORTED, Written};
use crate::jit::types::{INT, Type};
use crate::mir::{Relation, Variable, Word};
use crate::shape::packing::{Column, Content, Field, Place};
use crate::shape::{Interval, Op, Term};

const ZERO: Term = Term::Const(0);

impl Compiler<'_> {
    pub fn bits(&mut self, word: Word, shift: u32, mask: u64) -> Word {
        let (shift, mask) = (self.emit.constant(shift.into()), self.emit.constant(mask as i64));
        let shifted = self.emit.code.shift_right_unsigned(word, shift);
        self.emit.code.and(shifted, mask)
    }

    pub fn read(&mut self, key: &[Word], field: Field, at: Place) -> Term {
        if field.bits == 0 {
            return Term::Const(field.low);
        } else if let Some((.., known)) =
            self.local.fields.iter().find(|its| (its.0, its.1) == (key[at.word], at.shift))
        {
            return known.clone();
        }
        let code = self.bits(key[at.word], at.shift, field.mask());
        let number = self.emit.plus(code, field.low);
        self.name(number, range(field))
    }

    pub fn unpack(&mut self, key: &[Word], column: &Column) -> Written<Datum> {
        if !fits_a_word(column) {
            return self.copied_out(key, column).map(Datum::from);
        }
        let kind = match (column.grid_size(), &column.content) {
            (Some((rows, columns)), _) => Type::Grid { rows: rows as i64, columns: columns as i64 },
            (_, Content::Text) => Type::Text,
            _ => Type::List(Type::Int(range(column.item)).into()),
        };
        let codes = self.bits(key[column.items_at.word], column.items_at.shift, items_mask(column));
        let length = self.read(key, column.length, column.length_at);
        let length = self.narrowed_to(&length, Interval::new(0, column.longest as i128));
        Ok(self.packed(codes, column.item, length, kind))
    }

    fn copied_out(&mut self, key: &[Word], column: &Column) -> Written<Typed> {
        let number = Type::Int(range(column.item));
        let kind = match column.content {
            Content::Number => {
                return Ok(Typed { kind: number, words: vec![self.read(key, column.item, column.items_at)] });
            }
            Content::Truth => {
                return Ok(Typed { kind: Type::Bool, words: vec![self.read(key, column.item, column.items_at)] });
            }
            Content::Outcome => {
                return Ok(Typed { kind: Type::Outcome, words: vec![self.read(key, column.item, column.items_at)] });
            }
            Content::Tuple | Content::Fraction | Content::Dict(_) => {
                let words = (0..column.longest).map(|index| self.read(key, column.item, column.place(index))).collect();
                let kind = match &column.content {
                    Content::Fraction => Type::Fraction,
                    Content::Dict(keys) => Type::Dict { keys: keys.clone(), values: number.into() },
                    _ => Type::Tuple(vec![number; column.longest]),
                };
                return Ok(Typed { kind, words });
            }
            Content::Set | Content::Pairs | Content::Subset => {
                let mut words = vec![ZERO; self.room.set_words];
                for (index, word) in words.iter_mut().enumerate().take(column.longest.div_ceil(64)) {
                    let mask = set_mask(column, index);
                    let bits = self.bits(key[column.items_at.word + index], column.items_at.shift, mask);
                    *word =
                        self.name(bits, if mask >> 63 == 0 { Interval::new(0, mask.into()) } else { Interval::ALL });
                }
                return Ok(Typed { kind: Type::Set(self.members(column).into()), words });
            }
            // A column that has only held the empty list may yet hold entries of either kind.
            Content::List if column.longest == 0 => Type::List(Type::Never.into()),
            Content::List | Content::Nested(_) => Type::List(number.into()),
            Content::Tuples { width } => Type::List(Type::Tuple(vec![number; width]).into()),
            Content::Text => Type::Text,
            Content::Grid { columns } => {
                Type::Grid { rows: (column.longest / columns) as i64, columns: columns as i64 }
            }
        };
        let start = self.buffer(column.longest);
        for index in 0..column.longest {
            let item = self.read(key, column.item, column.place(index));
            self.store(&start, &Term::Const(index as i64), &[item]);
        }
        let length = (!matches!(kind, Type::Grid { .. })).then(|| self.read(key, column.length, column.length_at));
        let length = length.map(|numbers| match column.content {
            Content::Tuples { width } => self.apply(&numbers, Op::DIVIDE, &Term::Const(width as i64)),
            _ => numbers,
        });
        match (&column.content, length) {
            (Content::Nested(schema), Some(length)) => {
                let (counts, cursor) = (Interval::new(0, column.longest as i128), self.variable(&ZERO));
                self.unflatten(&Sequence { start, length, numbers: range(column.item), counts, cursor }, schema)
            }
            (_, length) => Ok(Typed { kind, words: [start].into_iter().chain(length).collect() }),
        }
    }

    /// The code gives up on a number that the field cannot hold. The interpreter then shows how the layout must widen.
    fn code(&mut self, number: &Term, field: Field) -> Word {
        let number = self.within(number, &Term::Const(field.low), &Term::Const(field.high()), self.emit.give_up);
        self.emit.term(&number.apply(Op::SUBTRACT, Term::Const(field.low)))
    }

    /// `word` with `code` in the bits of `mask`, both shifted.
    fn replaced(&mut self, word: Word, code: Word, mask: u64, shift: &Term) -> Word {
        let (mask, shift) = (self.emit.constant(mask as i64), self.emit.term(shift));
        let [code, mask] = [code, mask].map(|bits| self.emit.code.shift_left(bits, shift));
        let rest = self.emit.code.and_not(word, mask);
        self.emit.code.or(rest, code)
    }

    /// Writes the item with this index, which must be below the column's greatest length. Unless `clears`, its bits are 0.
    fn write_item(&mut self, key: &mut [Word], column: &Column, index: &Term, item: &Term, clears: bool) {
        let (code, a_word) = (self.code(item, column.item), Term::Const(column.items_a_word() as i64));
        let is_one_word = column.words().count() == 1;
        let (word, slot) = if is_one_word {
            (ZERO, index.clone())
        } else {
            (self.apply(index, Op::DIVIDE, &a_word), self.apply(index, Op::REMAINDER, &a_word))
        };
        let shift =
            self.fix(slot.apply(Op::MULTIPLY, Term::Const(column.item.bits.into())).plus(column.items_at.shift.into()));
        for (place, number) in column.words().zip(0..) {
            let is_its = word.clone().apply(Op::Equal, Term::Const(number));
            if is_its != false.into() {
                let after = self.replaced(key[place], code, if clears { column.item.mask() } else { 0 }, &shift);
                let is_its = self.emit.condition(&is_its);
                key[place] = self.emit.code.select(is_its, after, key[place]);
            }
        }
    }

    /// The same for the numbers of one entry of a list, which may be a tuple.
    pub fn write_entry(&mut self, key: &mut [Word], column: &Column, index: &Term, numbers: &[Term], clears: bool) {
        for (number, place) in numbers.iter().zip(0..) {
            let index = match numbers.len() as i64 {
                1 => index.clone(),
                width => self.fix(index.clone().apply(Op::MULTIPLY, Term::Const(width)).plus(place)),
            };
            self.write_item(key, column, &index, number, clears);
        }
    }

    /// A column that has only held the empty set has room for no member, of any kind.
    fn members(&self, column: &Column) -> Type {
        match column.content {
            _ if column.longest == 0 => Type::Never,
            Content::Subset => self.sites.representation.universe_type(),
            Content::Pairs => Type::Tuple(vec![INT, INT]),
            _ => INT,
        }
    }

    /// The key of one word for a position of numbers. As a sum, it is seen to move in step with a scan's own.
    pub fn summed_key(&mut self, coords: &[Datum]) -> Written<Word> {
        let mut key = self.emit.constant(0);
        for (coord, column) in coords.iter().zip(&self.packing.columns) {
            let code = self.integer(coord).map(|number| self.code(&number, column.item))?;
            let shifted = self.emit.times(code, 1 << column.items_at.shift);
            key = self.emit.code.add(key, shifted);
        }
        Ok(key)
    }

    /// Replaces a whole coordinate.
    pub fn pack(&mut self, key: &mut [Word], column: &Column, value: &Datum) -> Written<()> {
        match (value, &column.content) {
            (Datum::Packed(packed), Content::List | Content::Text)
                if fits_a_word(column)
                    && packed.field == column.item
                    && (packed.kind == Type::Text, value.is_list())
                        == (column.content == Content::Text, column.content == Content::List) =>
            {
                self.write_length(key, column, &packed.length);
                let (at, mask) = (column.items_at, items_mask(column));
                key[at.word] = self.replaced(key[at.word], packed.codes, mask, &Term::Const(at.shift.into()));
                Ok(())
            }
            (Datum::Listed(listed), Content::List) if value.is_list() && listed.items.iter().all(Datum::is_int) => {
                self.write_length(key, column, &Term::Const(listed.items.len() as i64));
                self.clear_items(key, column);
                for (item, index) in listed.items.iter().take(column.longest).zip(0..) {
                    let item = self.integer(item)?;
                    self.write_item(key, column, &Term::Const(index), &item, false);
                }
                Ok(())
            }
            _ => self.present(value).and_then(|value| self.pack_typed(key, column, &value)),
        }
    }

    /// The code gives up unless the column has room for so many numbers.
    fn write_length(&mut self, key: &mut [Word], column: &Column, numbers: &Term) {
        self.demand(&numbers.clone().at_most(Term::Const(column.longest as i64)), self.emit.give_up);
        let (length, at) = (self.code(numbers, column.length), column.length_at);
        key[at.word] = self.replaced(key[at.word], length, column.length.mask(), &Term::Const(at.shift.into()));
    }

    fn clear_items(&mut self, key: &mut [Word], column: &Column) {
        for place in column.words() {
            let places = (0..column.longest).map(|index| column.place(index)).filter(|at| at.word == place);
            let (zero, mask) =
                (self.emit.constant(0), places.fold(0, |mask, at| mask | column.item.mask() << at.shift));
            key[place] = self.replaced(key[place], zero, mask, &ZERO);
        }
    }

    fn pack_typed(&mut self, key: &mut [Word], column: &Column, value: &Typed) -> Written<()> {
        match (&column.content, &value.kind) {
            (Content::Number, Type::Int(_)) if self.packing.columns.len() == 1 => {
                key[0] = self.code(&value.words[0], column.item)
            }
            (Content::Number, Type::Int(_)) | (Content::Truth, Type::Bool) | (Content::Outcome, Type::Outcome) => {
                self.write_entry(key, column, &ZERO, &value.words, true)
            }
            (Content::Number, Type::Fraction) => {
                self.whole(value.clone()).and_then(|whole| self.pack_typed(key, column, &whole))?
            }
            (Content::Fraction, Type::Int(_) | Type::Fraction) => {
                let words = self.lowest_terms(ratio(value)?);
                self.write_entry(key, column, &ZERO, &words, true)
            }
            (Content::Dict(own), Type::Dict { keys, values }) if own == keys && matches!(**values, Type::Int(_)) => {
                self.write_entry(key, column, &ZERO, &value.words, true)
            }
            (Content::Tuple, kind) if is_tuple(kind, column.longest) => {
                self.write_entry(key, column, &ZERO, &value.words, true)
            }
            (content, Type::Set(member)) if content.is_set() && member.join(&self.members(column), false).is_some() => {
                for (index, word) in value.words.iter().enumerate() {
                    let mask = set_mask(column, index);
                    let beyond = word.clone().apply(Op::AND, Term::Const(!mask as i64));
                    self.demand(&beyond.apply(Op::Equal, ZERO), self.emit.give_up);
                    if mask != 0 {
                        let (place, bits) = (column.items_at.word + index, self.emit.term(word));
                        key[place] = self.replaced(key[place], bits, mask, &Term::Const(column.items_at.shift.into()));
                    }
                }
            }
            (Content::List, Type::List(item)) if matches!(**item, Type::Int(_) | Type::Never) => {
                self.pack_array(key, column, value)?
            }
            (Content::Nested(schema), _) => {
                self.flatten(value, schema).and_then(|numbers| self.pack_array(key, column, &numbers))?
            }
            (&Content::Tuples { width }, Type::List(item)) if **item == Type::Never || is_tuple(item, width) => {
                self.pack_array(key, column, value)?
            }
            (Content::List, Type::List(_)) if column.longest == 0 => {
                self.demand(&value.words[1].clone().apply(Op::Equal, ZERO), self.emit.give_up)
            }
            (Content::Text, Type::Text | Type::Letter) => self.pack_array(key, column, value)?,
            (&Content::Grid { columns }, &Type::Grid { rows, columns: its })
                if (its as usize, (rows * its) as usize) == (columns, column.longest) =>
            {
                self.pack_array(
                    key,
                    column,
                    &Typed { kind: Type::Text, words: vec![value.words[0].clone(), Term::Const(rows * its)] },
                )?;
            }
            _ => return Err(UNSUPPORTED),
        }
        Ok(())
    }

    fn pack_array(&mut self, key: &mut [Word], column: &Column, value: &Typed) -> Written<()> {
        let array = self.array(value)?;
        let numbers = match column.content {
            Content::Tuples { width } => self.apply(&array.length, Op::MULTIPLY, &Term::Const(width as i64)),
            _ => array.length.clone(),
        };
        self.write_length(key, column, &numbers);
        self.clear_items(key, column);
        if array.item == Type::Never {
            return Ok(());
        }
        if let Some(indices) = self.unrolled(&ZERO, &array.length) {
            for index in indices.map(Term::Const) {
                let item = self.load(&array.start, &index, &array.item);
                self.write_entry(key, column, &index, &item.words, false);
            }
            return Ok(());
        }
        let (all, per_word) = (self.variable(&ZERO), column.items_a_word() as i64);
        for (place, first) in column.words().zip((0..).step_by(per_word as usize)) {
            let end = self.apply(&numbers, Op::Min, &Term::Const(first + per_word));
            let codes = self.joined_codes(&array.start, [Term::Const(first), end], column.item, all)?;
            let shift = self.emit.constant(column.items_at.shift.into());
            let codes = self.emit.code.shift_left(codes, shift);
            key[place] = self.emit.code.or(key[place], codes);
        }
        let all = self.emit.code.get(all);
        self.emit.give_up_if(all, Relation::Above, column.item.mask() as i64);
        Ok(())
    }

    /// The codes of a run of numbers side by side, the first lowest. `all` gets their bits too, to be checked at once.
    fn joined_codes(&mut self, start: &Term, [first, end]: [Term; 2], field: Field, all: Variable) -> Written<Word> {
        let (codes, shift) = (self.variable(&ZERO), self.variable(&ZERO));
        self.count(&first, &end, &mut |this, index, _| {
            let number = this.load(start, &index, &INT).words;
            let emit = &mut *this.emit;
            let (number, places) = (emit.term(&number[0]), emit.code.get(shift));
            let (code, further) = (emit.plus(number, field.low.wrapping_neg()), emit.plus(places, field.bits.into()));
            for (variable, bits) in [(codes, emit.code.shift_left(code, places)), (all, code)] {
                let before = emit.code.get(variable);
                let after = emit.code.or(before, bits);
                emit.code.set(variable, after);
            }
            emit.code.set(shift, further);
            Ok(())
        })?;
        Ok(self.emit.code.get(codes))
    }
}

fn range(field: Field) -> Interval {
    Interval::new(field.low.into(), field.high().into())
}

fn is_tuple(kind: &Type, width: usize) -> bool {
    Type::Tuple(vec![INT; width]).join(kind, false).is_some() && *kind != Type::Never
}

/// The members that the column has room for, in one word of a set.
fn set_mask(column: &Column, word: usize) -> u64 {
    1u64.checked_shl(column.longest.saturating_sub(64 * word) as u32).map_or(u64::MAX, |past| past - 1)
}

/// The bits of the items of a column that [`fits_a_word`], from the lowest on.
fn items_mask(column: &Column) -> u64 {
    (1 << (column.longest as u32 * column.item.bits)) - 1
}
