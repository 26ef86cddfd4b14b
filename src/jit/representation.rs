//! Values to words and back, for constants and for all that passes between the code and the interpreter.

#![allow(unsafe_code)]

use std::sync::Arc;

use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::interface::Room;
use super::types::{INT, Type};
use crate::ir::Operator;
use crate::shape::Interval;
use crate::shape::packing::{MAX_DICT_KEYS, Member, Packing};
use crate::theory::Outcome;
use crate::value::{Dict, Grid, Items, Range, Surd, Value, number};

/// A letter that no position has so far gets a code from here on, which fits in no key.
pub const STRANGE_LETTERS: i64 = 1 << 24;
/// The code for a value grows with its depth.
const MAX_DEPTH: usize = 10;

/// What gives the words of a machine type their meaning.
#[derive(Clone)]
pub struct Representation {
    packing: Packing,
    pub set_words: usize,
    /// As [`Packing::pair_columns`]. Where no key holds a pair, the masks are about square.
    pub pair_columns: i64,
}

/// Words that hold a value, and after it the items of its lists.
pub struct Region<'w> {
    words: &'w mut [i64],
    /// The first word that nothing uses.
    free: usize,
}

impl Region<'_> {
    /// The index of so many words that were free.
    fn take(&mut self, count: usize) -> Option<usize> {
        let start = self.free;
        self.free = Some(start + count).filter(|&end| end <= self.words.len())?;
        Some(start)
    }

    fn address(&self, index: usize) -> i64 {
        self.words.as_ptr() as i64 + 8 * index as i64
    }
}

impl Representation {
    /// Its masks have at least so many words, and room for the sets and the cells of a position.
    pub fn new(packing: &Packing, mut set_words: usize) -> Representation {
        for column in &packing.columns {
            let cells = column.grid_size().map(|(rows, _)| rows * packing.pair_columns);
            let bits = cells.or(column.content.is_set().then_some(column.longest)).unwrap_or(0);
            set_words = set_words.max(bits.div_ceil(64).min(Room::MOST.set_words));
        }
        set_words = set_words.max(packing.universe.len().div_ceil(64));
        let pair_columns = if packing.pair_columns > 0 { packing.pair_columns } else { (64 * set_words).isqrt() };
        Representation { packing: packing.clone(), set_words, pair_columns: pair_columns as i64 }
    }

    pub fn letter(&self, letter: char) -> i64 {
        self.packing.code_of(letter).unwrap_or(STRANGE_LETTERS + i64::from(u32::from(letter)))
    }

    pub fn letter_of(&self, code: i64) -> char {
        let strange = || char::from_u32((code - STRANGE_LETTERS) as u32).unwrap_or_default();
        self.packing.alphabet.get(code as usize).copied().unwrap_or_else(strange)
    }

    /// The number of a member's bit, if the widest mask would have one.
    pub fn bit_of(&self, member: &Value) -> Option<usize> {
        let number = match member {
            _ if self.packing.is_in_universe(Member::of(member)) => {
                return self.packing.universe.binary_search(member).ok();
            }
            Value::Int(n) => *n,
            Value::Tuple(pair) if let [Value::Int(row @ 0..), Value::Int(column @ 0..)] = pair[..] => {
                row.checked_mul(self.pair_columns)?.checked_add(column).filter(|_| column < self.pair_columns)?
            }
            _ => return None,
        };
        usize::try_from(number).ok().filter(|&bit| bit < 64 * Room::MOST.set_words)
    }

    /// Whether sets of such items are subsets of the universe.
    pub fn is_in_universe(&self, item: &Type) -> bool {
        self.packing.is_in_universe(match item {
            Type::Int(_) => Some(Member::Number),
            Type::Text | Type::Letter => Some(Member::Text),
            Type::Tuple(parts) if parts.iter().all(|part| matches!(part, Type::Int(_))) => {
                Some(Member::Tuple { width: parts.len() })
            }
            Type::List(item) if matches!(**item, Type::Int(_) | Type::Never) => Some(Member::List),
            Type::Set(member) if matches!(**member, Type::Int(_) | Type::Never) => Some(Member::Set),
            _ => None,
        })
    }

    pub fn universe_type(&self) -> Type {
        self.packing.universe.first().and_then(Member::of).map_or(Type::Never, member_type)
    }

    /// None for a value that only the interpreter can hold.
    pub fn type_of(&self, value: &Value) -> Option<Type> {
        self.type_within(value, MAX_DEPTH)
    }

    fn type_within(&self, value: &Value, depth: usize) -> Option<Type> {
        let inner = |item: &Value| self.type_within(item, depth.checked_sub(1)?);
        let common = |items: &[Value]| items.iter().try_fold(Type::Never, |all, item| all.cover(&inner(item)?));
        Some(match value {
            Value::None => Type::Optional(Type::Never.into()),
            Value::Bool(_) => Type::Bool,
            Value::Int(n) => Type::Int(Interval::point(*n)),
            Value::Outcome(_) => Type::Outcome,
            Value::Fraction(_) => fraction(value).map(|_| Type::Fraction)?,
            Value::Surd(surd) => Type::Surd { d: surd.d.to_i64()?, bottom: integers(surd)?[2] },
            Value::Range(range) => ends(range).map(|_| Type::Range)?,
            Value::Text(text) if text.len() == 1 => Type::Letter,
            Value::Text(_) => Type::Text,
            Value::Grid(grid) => Type::Grid { rows: grid.rows() as i64, columns: grid.columns as i64 },
            Value::Tuple(parts) => Type::Tuple(parts.iter().map(inner).collect::<Option<_>>()?),
            Value::List(items) => Type::List(common(items)?.into()),
            Value::Set(members) => {
                let kind = |member: &Value| {
                    self.bit_of(member).filter(|&bit| bit < 64 * self.set_words)?;
                    Member::of(member).map(member_type)
                };
                Type::Set(members.iter().try_fold(Type::Never, |all, member| all.join(&kind(member)?, false))?.into())
            }
            Value::Dict(dict) if !dict.is_group && (1..=MAX_DICT_KEYS).contains(&dict.keys.len()) => {
                let values = common(&dict.values).filter(Type::is_flat)?.into();
                dict.keys
                    .iter()
                    .all(|key| inner(key).is_some())
                    .then(|| Type::Dict { keys: dict.keys.to_vec(), values })?
            }
            _ => return None,
        })
    }

    /// How many words a value of this type takes, with the items of its lists.
    pub fn size(&self, value: &Value, kind: &Type) -> usize {
        kind.words(self.set_words) + self.size_of_items(value, kind)
    }

    fn size_of_items(&self, value: &Value, kind: &Type) -> usize {
        match (value, kind) {
            (_, Type::Optional(inner)) => self.size_of_items(value, inner),
            (Value::Text(text), Type::Text) => text.len(),
            (_, Type::Grid { rows, columns }) => (rows * columns) as usize,
            (Value::Tuple(parts), Type::Tuple(kinds)) => {
                parts.iter().zip(kinds).map(|(part, kind)| self.size_of_items(part, kind)).sum()
            }
            (Value::List(items), Type::List(item)) if item.is_flat() => items.len() * item.words(self.set_words),
            (Value::List(items), Type::List(item)) => items.iter().map(|own| self.size(own, item)).sum(),
            _ => 0,
        }
    }

    /// Writes a value at the start of the words, which must then stay where they are. None if it is not of this type,
    /// or too large for them.
    pub fn write(&self, value: &Value, kind: &Type, words: &mut [i64]) -> Option<()> {
        let mut region = Region { words, free: 0 };
        region.take(kind.words(self.set_words)).and_then(|at| self.write_at(value, kind, &mut region, at))
    }

    fn write_at(&self, value: &Value, kind: &Type, region: &mut Region, at: usize) -> Option<()> {
        let mut put = |words: &[i64]| region.words[at..][..words.len()].copy_from_slice(words);
        match (value, kind) {
            (Value::None, Type::Optional(_)) => put(&vec![0; kind.words(self.set_words)]),
            (_, Type::Optional(inner)) => {
                put(&[1]);
                self.write_at(value, inner, region, at + 1)?;
            }
            (Value::Int(n), Type::Int(range)) if range.has((*n).into()) => put(&[*n]),
            (Value::Bool(truth), Type::Bool) => put(&[(*truth).into()]),
            (Value::Outcome(outcome), Type::Outcome) => put(&[*outcome as i64]),
            (_, Type::Fraction) => put(&fraction(value)?),
            (Value::Surd(surd), _) if self.type_of(value).as_ref() == Some(kind) => put(&integers(surd)?[..2]),
            (Value::Range(range), Type::Range) => put(&ends(range)?),
            (Value::Text(text), Type::Letter) if let [letter] = text[..] => put(&[self.letter(letter)]),
            (Value::Text(text), Type::Text) => {
                let address = self.write_letters(text.iter().copied(), text.len(), region)?;
                region.words[at..at + 2].copy_from_slice(&[address, text.len() as i64]);
            }
            (Value::Grid(grid), &Type::Grid { rows, columns })
                if (grid.rows(), grid.columns) == (rows as usize, columns as usize) =>
            {
                region.words[at] = self.write_letters(grid.cells(), grid.rows() * grid.columns, region)?;
            }
            (Value::Tuple(parts), Type::Tuple(kinds)) if parts.len() == kinds.len() => {
                parts.iter().zip(kinds).try_fold(at, |at, (part, kind)| {
                    self.write_at(part, kind, region, at).map(|()| at + kind.words(self.set_words))
                })?;
            }
            (Value::List(items), Type::List(item)) => {
                let start = region.take(items.len() * item.words(self.set_words))?;
                let address = region.address(start);
                region.words[at..at + 2].copy_from_slice(&[address, items.len() as i64]);
                self.write_items(items, item, region, start)?;
            }
            (Value::Set(members), Type::Set(kind)) => {
                let mask = &mut region.words[at..at + self.set_words];
                mask.fill(0);
                for member in members.iter() {
                    member_type(Member::of(member)?).join(kind, false).filter(|_| **kind != Type::Never)?;
                    let bit = self.bit_of(member)?;
                    *mask.get_mut(bit / 64)? |= 1 << (bit % 64);
                }
            }
            (Value::Dict(dict), Type::Dict { keys, values }) if !dict.is_group && dict.keys[..] == keys[..] => {
                self.write_items(&dict.values, values, region, at)?;
            }
            _ => return None,
        }
        Some(())
    }

    fn write_items(&self, items: &[Value], kind: &Type, region: &mut Region, start: usize) -> Option<()> {
        let width = kind.words(self.set_words);
        items.iter().enumerate().try_for_each(|(index, item)| self.write_at(item, kind, region, start + index * width))
    }

    /// Gives their address.
    fn write_letters(&self, letters: impl Iterator<Item = char>, count: usize, region: &mut Region) -> Option<i64> {
        let start = region.take(count)?;
        region.words[start..].iter_mut().zip(letters).for_each(|(word, letter)| *word = self.letter(letter));
        Some(region.address(start))
    }

    /// Takes a value from the front of the words. The type must be no handle.
    ///
    /// # Safety
    /// The words are of this type, and the lists among them are still where their addresses say.
    pub unsafe fn read(&self, kind: &Type, words: &mut &[i64]) -> Value {
        let mut own = words.split_off(..kind.words(self.set_words)).unwrap_or_default();
        let items = |address: i64, count: usize| match count {
            0 => &[],
            // SAFETY: a list, string or grid starts with the address of its items.
            _ => unsafe { std::slice::from_raw_parts(address as *const i64, count) },
        };
        // SAFETY: the parts of a value are as valid as the whole.
        let part = |kind: &Type, words: &mut &[i64]| unsafe { self.read(kind, words) };
        let text = |codes: &[i64]| Value::Text(Arc::new(codes.iter().map(|&code| self.letter_of(code)).collect()));
        match kind {
            Type::Int(_) => Value::Int(own[0]),
            Type::Bool => Value::Bool(own[0] != 0),
            Type::Outcome => Value::Outcome(Outcome::ALL[own[0] as usize]),
            Type::Fraction => number::apply(Operator::Divide, &own[0].into(), &own[1].into()).unwrap_or_default(),
            &Type::Surd { d, bottom } => {
                let [a, b] = [own[0], own[1]].map(|top| BigRational::new(top.into(), bottom.into()));
                Surd { a, b, d: d.into() }.into()
            }
            Type::Range => Value::Range(Range { start: own[0].into(), end: (i128::from(own[1]) + 1).into() }.into()),
            Type::Letter => text(own),
            Type::Text => text(items(own[0], own[1] as usize)),
            &Type::Grid { rows, columns } => {
                let (codes, columns) = (items(own[0], (rows * columns) as usize), columns as usize);
                Grid::new(rows as usize, columns, |row, column| self.letter_of(codes[row * columns + column])).into()
            }
            Type::Tuple(kinds) => Value::tuple(kinds.iter().map(|kind| part(kind, &mut own)).collect()),
            Type::List(item) if let Type::Int(_) = **item => items(own[0], own[1] as usize).iter().copied().collect(),
            Type::List(item) => {
                let mut all = items(own[0], own[1] as usize * item.words(self.set_words));
                (0..own[1]).map(|_| part(item, &mut all)).collect()
            }
            Type::Set(member) => {
                let bits = (0..64 * self.set_words).filter(|bit| own[bit / 64] >> (bit % 64) & 1 == 1);
                Value::set(bits.map(|bit| self.member(member, bit)).collect())
            }
            Type::Dict { keys, values } => {
                let values = Items::new(keys.iter().map(|_| part(values, &mut own)).collect());
                Value::Dict(Dict { keys: Items::new(keys.clone()), values, is_group: false }.into())
            }
            Type::Position(ruleset) => ruleset.game_at(own.iter().copied().map(Value::Int)).into(),
            Type::Optional(inner) if own[0] != 0 => part(inner, &mut &own[1..]),
            Type::Optional(_) | Type::Never | Type::Handle => Value::None,
        }
    }

    /// The reverse of [`Representation::bit_of`].
    fn member(&self, kind: &Type, bit: usize) -> Value {
        let columns = self.pair_columns as usize;
        match kind {
            _ if self.is_in_universe(kind) => self.packing.universe[bit].clone(),
            Type::Tuple(_) => Value::tuple(vec![(bit / columns).into(), (bit % columns).into()]),
            _ => bit.into(),
        }
    }
}

fn member_type(member: Member) -> Type {
    match member {
        Member::Number => INT,
        Member::Text => Type::Text,
        Member::Tuple { width } => Type::Tuple(vec![INT; width]),
        Member::List => Type::List(INT.into()),
        Member::Set => Type::Set(INT.into()),
    }
}

fn fraction(value: &Value) -> Option<[i64; 2]> {
    match value {
        Value::Int(n) => Some([*n, 1]),
        Value::Fraction(q) => Some([q.numer().to_i64()?, q.denom().to_i64()?]),
        _ => None,
    }
}

fn integers(surd: &Surd) -> Option<[i64; 3]> {
    let [a, b, bottom] = surd.integers().map(|part| part.to_i64());
    Some([a?, b?, bottom?])
}

fn ends(range: &Range) -> Option<[i64; 2]> {
    Some([range.start.to_i64()?, (&range.end - 1u8).to_i64()?])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair(a: i64, b: i64) -> Value {
        Value::tuple(vec![a.into(), b.into()])
    }

    #[test]
    fn what_is_written_reads_back() {
        let half = Value::from(BigRational::new(1.into(), 2.into()));
        let dict = Dict::new(vec![(Value::text("ab"), half.clone()), (Value::text("c"), Value::Int(3))], false);
        let values = [
            Value::list(vec![Value::list(vec![Value::text("a")]), Value::list(vec![Value::text("é?"), Value::None])]),
            Value::tuple(vec![Value::set(vec![pair(0, 3), pair(7, 7)]), Value::set(vec![63i64.into()]), half]),
            Value::list(vec![Grid::new(2, 3, |row, column| if row == column { 'x' } else { '.' }).into()]),
            Value::tuple(vec![Value::Dict(dict.ok().unwrap().into()), Value::Outcome(Outcome::R), Value::Bool(true)]),
        ];
        let representation = Representation::new(&Packing::default(), 1);
        for value in values {
            let kind = representation.type_of(&value).unwrap();
            let mut words = vec![0; representation.size(&value, &kind)];
            assert!(representation.write(&value, &kind, &mut words[1..]).is_none(), "it takes all the words");
            representation.write(&value, &kind, &mut words).unwrap();
            // SAFETY: they have just been written.
            assert!(unsafe { representation.read(&kind, &mut &words[..]) } == value);
        }
    }

    #[test]
    fn a_set_fits_only_a_mask_of_its_own_members() {
        let (representation, numbers) = (Representation::new(&Packing::default(), 1), Type::Set(INT.into()));
        for member in [pair(0, 1), Value::Int(64), Value::Int(-1)] {
            assert!(representation.write(&Value::set(vec![member]), &numbers, &mut [0]).is_none());
        }
    }
}
