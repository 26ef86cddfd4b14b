//! Positions as keys of a few machine words.
//!
//! The layout follows the positions seen so far. When one does not fit, the layout widens and the work starts again.

mod columns;

use std::sync::Arc;

use num_rational::BigRational;
use num_traits::ToPrimitive;

use columns::numbers_of_tuple;
pub use columns::{Column, Content, FLAG_BITS, Field, Member, Place};

use super::schema::flatten;
use crate::theory::Outcome;
use crate::value::{Coords, Dict, Grid, Items, Value};

/// The option goes on: it is a sum of this position and the next.
pub const MORE_PARTS: u64 = 1 << 63;
/// The option is the finished game, not a position.
pub const FINISHED: u64 = 1 << 62;
/// The searches are built for keys of these many words.
const KEY_WORDS: [usize; 4] = [1, 2, 4, 8];
pub const MAX_KEY_WORDS: usize = 8;
const MAX_KEY_BITS: usize = 64 * MAX_KEY_WORDS;
/// The code for a dict has a copy of each loop's body for each key.
pub const MAX_DICT_KEYS: usize = 32;
/// Each widening starts the work again. Fields double, but an alphabet or a universe may grow one item at a time.
const MAX_WIDENINGS: usize = 200;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Packing {
    pub alphabet: Vec<char>,
    pub columns: Vec<Column>,
    /// The pair (r, c) has the bit r × this + c, and none unless c is less. It is 0 until a pair or a grid is seen.
    pub pair_columns: usize,
    /// Where the sets of one kind of member have no bits by their numbers: all such members seen so far, ascending.
    pub universe: Vec<Value>,
    /// The members of the sets for which the layout has widened, ascending.
    members_seen: Vec<Value>,
    widenings: usize,
    pub words: usize,
    /// How many bits of the first word are used.
    pub bits: u32,
    /// A bit that no position uses, if there is one.
    pub spare: Option<Place>,
}

impl Packing {
    pub fn code_of(&self, letter: char) -> Option<i64> {
        self.alphabet.iter().position(|&own| own == letter).map(|code| code as i64)
    }

    /// Whether sets of such members are subsets of the universe.
    pub fn is_in_universe(&self, kind: Option<Member>) -> bool {
        self.universe.first().is_some_and(|first| Member::of(first) == kind)
    }

    /// None for a value of another kind, or with a letter that is not in the alphabet.
    fn items(&self, value: &Value, column: Option<&Column>) -> Option<(Content, Vec<i64>)> {
        if let (Value::Int(n), Some(Column { content: Content::Fraction, .. })) = (value, column) {
            return Some((Content::Fraction, vec![*n, 1]));
        }
        self.flat_items(value).or_else(|| {
            matches!(value, Value::List(_) | Value::Tuple(_)).then_some(())?;
            let (schema, numbers) = flatten(value, MAX_KEY_BITS, &mut |letter| self.code_of(letter))?;
            Some((Content::Nested(schema), numbers))
        })
    }

    fn flat_items(&self, value: &Value) -> Option<(Content, Vec<i64>)> {
        let codes =
            |letters: &mut dyn Iterator<Item = char>| letters.map(|letter| self.code_of(letter)).collect::<Option<_>>();
        Some(match value {
            Value::Int(n) => (Content::Number, vec![*n]),
            Value::Bool(truth) => (Content::Truth, vec![(*truth).into()]),
            Value::Outcome(outcome) => (Content::Outcome, vec![*outcome as i64]),
            Value::Fraction(q) => (Content::Fraction, vec![q.numer().to_i64()?, q.denom().to_i64()?]),
            Value::Dict(dict) if !dict.is_group && (1..=MAX_DICT_KEYS).contains(&dict.keys.len()) => {
                (Content::Dict(dict.keys.to_vec()), columns::numbers(&dict.values)?)
            }
            Value::Tuple(_) => (Content::Tuple, numbers_of_tuple(value)?),
            Value::List(items) if let Some(Value::Tuple(first)) = items.first() => {
                let entry = |item| numbers_of_tuple(item).filter(|numbers| numbers.len() == first.len());
                (Content::Tuples { width: first.len() }, items.iter().map(entry).collect::<Option<Vec<_>>>()?.concat())
            }
            Value::List(items) => (Content::List, columns::numbers(items)?),
            Value::Text(text) => (Content::Text, codes(&mut text.iter().copied())?),
            Value::Grid(grid) if grid.columns > 0 => {
                (Content::Grid { columns: grid.columns }, codes(&mut grid.cells())?)
            }
            Value::Set(members) => {
                let (mut bits, has_pairs) = (Vec::with_capacity(64), members.first().and_then(pair).is_some());
                let is_subset = members.first().is_some_and(|first| self.is_in_universe(Member::of(first)));
                for member in members.iter() {
                    let bit = match pair(member) {
                        _ if is_subset => self.universe.binary_search(member).ok()?,
                        Some((row, column)) if has_pairs && column < self.pair_columns => {
                            row * self.pair_columns + column
                        }
                        _ => usize::try_from(member.small()?).ok().filter(|_| !has_pairs)?,
                    };
                    bits.resize(Some(bit).filter(|&bit| bit < MAX_KEY_BITS)?, 0);
                    bits.push(1);
                }
                let dense = if has_pairs { Content::Pairs } else { Content::Set };
                (if is_subset { Content::Subset } else { dense }, bits)
            }
            _ => return None,
        })
    }

    /// A layout for this position as well. None if there is none.
    pub fn widened(&self, coords: &[Value]) -> Option<Packing> {
        let mut wider = self.clone();
        sets(coords).for_each(|members| wider.see(members));
        wider.clone().with_room_for(coords).or_else(|| {
            let mut kinds = Vec::from_iter(wider.members_seen.iter().filter(|_| wider.universe.is_empty()));
            kinds.dedup_by_key(|member| Member::of(member));
            kinds.into_iter().rev().find_map(|member| wider.with_universe_like(member)?.with_room_for(coords))
        })
    }

    /// A layout whose masks have a bit for each member of this set, which no position need hold. None if there is none.
    pub fn with_members(&self, members: &[Value]) -> Option<Packing> {
        let (mut wider, first) = (self.clone(), members.first()?);
        wider.see(members);
        if !self.is_in_universe(Member::of(first)) {
            match members.iter().map(pair).collect::<Option<Vec<_>>>() {
                Some(pairs) => wider.pair_columns = self.pair_columns.max(pairs.iter().map(|pair| pair.1 + 1).max()?),
                None if self.universe.is_empty() => wider = wider.with_universe_like(first)?,
                None => return None,
            }
        }
        let is_wider = |wider: &Packing| wider.universe != self.universe || wider.pair_columns != self.pair_columns;
        wider.with_room_for(&[]).filter(|wider| is_wider(wider) && wider.universe.len() <= MAX_KEY_BITS)
    }

    fn see(&mut self, members: &[Value]) {
        if members.len() < MAX_KEY_BITS {
            self.members_seen.extend_from_slice(members);
            self.members_seen.sort();
            self.members_seen.dedup();
        }
    }

    fn with_universe_like(&self, member: &Value) -> Option<Packing> {
        let dense = match Member::of(member)? {
            Member::Number => Some(Content::Set),
            Member::Tuple { width: 2 } => Some(Content::Pairs),
            _ => None,
        };
        let mut sparse = Packing { universe: vec![member.clone()], ..self.clone() };
        for column in sparse.columns.iter_mut().filter(|column| column.longest > 0) {
            if Some(&column.content) == dense.as_ref() {
                column.content = Content::Subset;
            }
        }
        Some(sparse)
    }

    fn with_room_for(self, coords: &[Value]) -> Option<Packing> {
        (self.widenings < MAX_WIDENINGS).then_some(())?;
        let is_numbered = |member: &&Value| self.is_in_universe(Member::of(member));
        let universe = self.members_seen.iter().filter(is_numbered).cloned().collect();
        let mut wider = Packing { universe, widenings: self.widenings + 1, ..self.clone() };
        for coord in coords {
            let mut learn = |letter| {
                wider.alphabet.extend(wider.code_of(letter).is_none().then_some(letter));
                Some(0)
            };
            match coord {
                Value::Grid(grid) => grid.cells().for_each(|letter| _ = learn(letter)),
                Value::Set(_) => {}
                _ => _ = flatten(coord, MAX_KEY_BITS, &mut learn),
            }
        }
        let grids =
            coords.iter().filter_map(|coord| if let Value::Grid(grid) = coord { Some(grid.columns) } else { None });
        let pairs = sets(coords).flatten().filter_map(pair).map(|(_, column)| column + 1);
        wider.pair_columns = grids.chain(pairs).fold(self.pair_columns, usize::max);
        for (index, coord) in coords.iter().enumerate() {
            let (content, items) = wider.items(coord, wider.columns.get(index))?;
            let (count, at) = (items.len(), Place::default());
            if index == wider.columns.len() {
                let low = items.first().copied().filter(|first| first.unsigned_abs() >> 60 > 0).unwrap_or(0);
                let (item, length) =
                    (Field { low: low.min(i64::MAX - 1), bits: 1 }, Field { low: count as i64, bits: 0 });
                wider.columns.push(Column {
                    content: content.clone(),
                    item,
                    length,
                    longest: count,
                    length_at: at,
                    items_at: at,
                });
            }
            let letters = wider.alphabet.len() as i64;
            let column = &mut wider.columns[index];
            match (&mut column.content, &content) {
                (Content::Nested(own), Content::Nested(schema)) => *own = own.join(schema)?,
                (own @ Content::Number, Content::Fraction) => {
                    (*own, column.item) = (Content::Fraction, column.item.holding(1)?);
                    (column.longest, column.length) = (2, Field { low: 2, bits: 0 });
                }
                (own, _) if column.longest == 0 && own.shares_empty_with(&content) => *own = content.clone(),
                _ => {}
            }
            column.takes(&content, count).then_some(())?;
            let last_letter =
                matches!(content, Content::Text | Content::Grid { .. }).then_some(letters - 1).filter(|&last| last > 0);
            column.item = items.into_iter().chain(last_letter).try_fold(column.item, Field::holding)?;
            if matches!(content, Content::Grid { .. } | Content::Tuple) && count != column.longest {
                return None;
            } else if count > column.longest {
                column.longest = count.max(column.longest + column.longest / 4);
            }
            if !content.is_set() && (column.length.bits > 0 || count as i64 != column.length.low) {
                column.length = Field { low: 0, bits: 0 }.holding(column.longest as i64)?;
            }
        }
        for column in wider.columns.iter_mut().filter(|column| column.content == Content::Subset) {
            column.longest = wider.universe.len();
        }
        wider.lay_out()
    }

    fn lay_out(mut self) -> Option<Packing> {
        let (mut free, mut first_bits) = (Place::default(), 0);
        let mut take = |count: usize, bits: u32| {
            let room = u64::BITS - free.shift - if free.word == 0 { FLAG_BITS } else { 0 };
            if count * bits as usize > room as usize {
                free = Place { word: free.word + 1, shift: 0 };
            }
            let (start, a_word) = (free, (u64::BITS / bits.max(1)) as usize);
            let full = count.saturating_sub(1) / a_word;
            free = Place { word: free.word + full, shift: free.shift + (count - full * a_word) as u32 * bits };
            first_bits = if free.word == 0 { free.shift } else { u64::BITS };
            // What has no bits must not stand at the end of a full word.
            if count * bits as usize == 0 { Place::default() } else { start }
        };
        // The first coordinate is the most significant, as in a table.
        for column in self.columns.iter_mut().rev() {
            (column.items_at, column.length_at) = (take(column.longest, column.item.bits), take(1, column.length.bits));
        }
        (self.words, self.bits) = (KEY_WORDS.into_iter().find(|&words| words > free.word)?, first_bits);
        let is_full = free.shift >= u64::BITS - if free.word == 0 { FLAG_BITS } else { 0 };
        self.spare = Some(if is_full { Place { word: free.word + 1, shift: 0 } } else { free })
            .filter(|at| at.word < self.words);
        Some(self)
    }

    /// None if the position does not fit.
    pub fn pack(&self, coords: &[Value]) -> Option<[u64; MAX_KEY_WORDS]> {
        let mut key = [0; MAX_KEY_WORDS];
        if coords.iter().all(|coord| coord.small().is_some())
            && self.pack_cell(coords.iter().map(|coord| coord.small().unwrap_or(0)), &mut key).is_some()
        {
            return Some(key);
        }
        for (index, coord) in coords.iter().enumerate() {
            let column = self.columns.get(index)?;
            let (content, items) = self.items(coord, Some(column))?;
            (column.takes(&content, items.len()) && items.len() <= column.longest).then_some(())?;
            if !content.is_set() {
                key[column.length_at.word] |= column.length.code(items.len() as i64)? << column.length_at.shift;
            }
            for (Place { word, shift }, item) in column.places().zip(items) {
                key[word] |= column.item.code(item)? << shift;
            }
        }
        Some(key)
    }

    /// The same for a position of numbers, into a key that is 0. To copy it just after it is written would stall the processor.
    #[inline]
    pub fn pack_cell(&self, cell: impl ExactSizeIterator<Item = i64>, key: &mut [u64; MAX_KEY_WORDS]) -> Option<()> {
        (cell.len() == self.columns.len()).then_some(())?;
        for (column, n) in self.columns.iter().zip(cell) {
            key[column.items_at.word] |=
                column.item.code(n).filter(|_| column.content == Content::Number)? << column.items_at.shift;
        }
        Some(())
    }

    /// The reverse of that.
    #[inline]
    pub fn cell(&self, key: &[u64]) -> impl Iterator<Item = i64> {
        self.columns.iter().map(|column| column.item.read(key, column.items_at))
    }

    /// The numbers of a position that has only numbers and lists of them, and the length of each list.
    pub fn entries(&self, key: &[u64], lists: &mut Vec<Option<usize>>, entries: &mut Vec<i64>) -> Option<()> {
        for column in &self.columns {
            matches!(column.content, Content::Number | Content::List).then_some(())?;
            let count = column.length.read(key, column.length_at) as usize;
            lists.push((column.content == Content::List).then_some(count));
            entries.extend((0..count).map(|index| column.item.read(key, column.place(index))));
        }
        Some(())
    }

    pub fn unpack(&self, key: &[u64]) -> Coords {
        let value = |column: &Column| {
            let (item, count) = (
                |index| column.item.read(key, column.place(index)),
                column.length.read(key, column.length_at) as usize,
            );
            let tuple = |start, width| Value::tuple((start..start + width).map(|index| item(index).into()).collect());
            let letter = |index| self.alphabet[item(index) as usize];
            match column.content {
                Content::Number => Value::Int(item(0)),
                Content::Truth => Value::Bool(item(0) != 0),
                Content::Outcome => Value::Outcome(Outcome::ALL[item(0) as usize]),
                Content::Fraction => BigRational::new_raw(item(0).into(), item(1).into()).into(),
                Content::Dict(ref keys) => {
                    let (keys, values) =
                        (Items::new(keys.clone()), Items::new((0..count).map(item).map(Value::Int).collect()));
                    Value::Dict(Dict { keys, values, is_group: false }.into())
                }
                Content::Tuple => tuple(0, count),
                Content::List => (0..count).map(item).collect(),
                Content::Tuples { width } => (0..count).step_by(width).map(|start| tuple(start, width)).collect(),
                Content::Nested(ref schema) => schema.value(&Vec::from_iter((0..count).map(item)), &self.alphabet),
                Content::Text => Value::Text(Arc::new((0..count).map(letter).collect())),
                Content::Grid { columns } => Grid::new(count / columns, columns, |r, c| letter(r * columns + c)).into(),
                Content::Set | Content::Pairs | Content::Subset => {
                    let member = |bit: usize| match column.content {
                        Content::Pairs => {
                            Value::tuple(vec![(bit / self.pair_columns).into(), (bit % self.pair_columns).into()])
                        }
                        Content::Subset => self.universe[bit].clone(),
                        _ => bit.into(),
                    };
                    Value::set((0..column.longest).filter(|&index| item(index) == 1).map(member).collect())
                }
            }
        };
        self.columns.iter().map(value).collect()
    }
}

fn sets(coords: &[Value]) -> impl Iterator<Item = &[Value]> {
    coords.iter().filter_map(|coord| if let Value::Set(members) = coord { Some(&members[..]) } else { None })
}

fn pair(member: &Value) -> Option<(usize, usize)> {
    match member {
        Value::Tuple(pair) if let [Value::Int(row @ 0..512), Value::Int(column @ 0..512)] = pair[..] => {
            Some((row as usize, column as usize))
        }
        _ => None,
    }
}
