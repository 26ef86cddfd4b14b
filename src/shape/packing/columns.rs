//! What one coordinate holds, and where its bits stand in a key.

use crate::shape::schema::Schema;
use crate::value::Value;

/// The two highest bits of a key's first word are not part of the position.
pub const FLAG_BITS: u32 = 2;

/// The integers from `low` on that fit in so many bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Field {
    pub low: i64,
    pub bits: u32,
}

impl Field {
    pub fn mask(self) -> u64 {
        (1 << self.bits) - 1
    }

    pub fn high(self) -> i64 {
        self.low.saturating_add_unsigned(self.mask())
    }

    pub(super) fn read(self, key: &[u64], at: Place) -> i64 {
        self.low + (key[at.word] >> at.shift & self.mask()) as i64
    }

    pub fn code(self, n: i64) -> Option<u64> {
        (self.low..=self.high()).contains(&n).then(|| n.abs_diff(self.low))
    }

    /// It at least doubles each time, so that all the restarts together cost a constant factor.
    pub(super) fn holding(self, n: i64) -> Option<Field> {
        let low = if n >= self.low { self.low } else { n.checked_sub(self.high().checked_sub(n)?)? };
        let bits = u64::BITS - self.high().max(n).abs_diff(low).leading_zeros();
        // No code may stand for a number past the largest.
        (bits <= u64::BITS - FLAG_BITS).then(|| Field { low: low.min(i64::MAX - ((1 << bits) - 1)), bits })
    }
}

#[derive(Clone, PartialEq, Eq)]
pub enum Content {
    Number,
    Truth,
    Outcome,
    /// A numerator and a denominator in lowest terms. It may be whole.
    Fraction,
    /// The numbers at just these keys.
    Dict(Vec<Value>),
    /// Of numbers.
    Tuple,
    List,
    /// A list of tuples, as their numbers one after another.
    Tuples {
        width: usize,
    },
    /// Any other list or tuple.
    Nested(Schema),
    Text,
    Grid {
        columns: usize,
    },
    /// Of natural numbers: a sequence of bits, one for each.
    Set,
    /// A set of pairs of them, row by row.
    Pairs,
    /// A set of anything else, with a bit for each member of [`Packing::universe`].
    Subset,
}

impl Content {
    pub fn is_set(&self) -> bool {
        matches!(self, Content::Set | Content::Pairs | Content::Subset)
    }

    fn is_list(&self) -> bool {
        matches!(self, Content::List | Content::Tuples { .. } | Content::Nested(Schema::List(_)))
    }

    /// The empty set is a set of any members, and the empty list likewise.
    pub(super) fn shares_empty_with(&self, other: &Content) -> bool {
        (self.is_set() && other.is_set()) || (self.is_list() && other.is_list())
    }
}

/// What a universe can be made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Member {
    Number,
    Text,
    /// These three are of numbers.
    Tuple {
        width: usize,
    },
    List,
    Set,
}

impl Member {
    pub fn of(value: &Value) -> Option<Member> {
        match value {
            Value::Int(_) => Some(Member::Number),
            Value::Text(_) => Some(Member::Text),
            Value::List(items) => items.iter().all(|item| item.small().is_some()).then_some(Member::List),
            Value::Set(items) => items.iter().all(|item| item.small().is_some()).then_some(Member::Set),
            _ => numbers_of_tuple(value).map(|numbers| Member::Tuple { width: numbers.len() }),
        }
    }
}

/// Where a bit stands in a key.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Place {
    pub word: usize,
    pub shift: u32,
}

/// One coordinate, as a sequence of items. A number is one item, and a letter is its place in the alphabet.
#[derive(Clone, PartialEq, Eq)]
pub struct Column {
    pub content: Content,
    pub item: Field,
    /// It has no bits where the length is fixed.
    pub length: Field,
    pub longest: usize,
    pub length_at: Place,
    /// The items lie within one word, or else start a word. None lies across two.
    pub items_at: Place,
}

impl Column {
    pub(super) fn takes(&self, content: &Content, count: usize) -> bool {
        match (content, &self.content) {
            (Content::Nested(schema), Content::Nested(own)) => schema.join(own).as_ref() == Some(own),
            (_, own) => content == own || (count == 0 && content.shares_empty_with(own)),
        }
    }

    /// The rows and columns, if it holds a grid.
    pub fn grid_size(&self) -> Option<(usize, usize)> {
        if let Content::Grid { columns } = self.content { Some((self.longest / columns, columns)) } else { None }
    }

    pub fn items_a_word(&self) -> usize {
        (u64::BITS / self.item.bits) as usize
    }

    pub fn place(&self, index: usize) -> Place {
        let (word, slot) = (index / self.items_a_word(), index % self.items_a_word());
        Place { word: self.items_at.word + word, shift: self.items_at.shift + slot as u32 * self.item.bits }
    }

    /// The place of each index in turn, found without a division.
    pub(super) fn places(&self) -> impl Iterator<Item = Place> {
        let (Place { word, shift }, bits, count) = (self.items_at, self.item.bits, self.items_a_word() as u32);
        (word..).flat_map(move |word| (0..count).map(move |slot| Place { word, shift: shift + slot * bits }))
    }

    /// The words that hold its items.
    pub fn words(&self) -> std::ops::RangeInclusive<usize> {
        self.items_at.word..=self.place(self.longest.max(1) - 1).word
    }
}

pub(super) fn numbers_of_tuple(value: &Value) -> Option<Vec<i64>> {
    let Value::Tuple(parts) = value else { return None };
    numbers(parts).filter(|numbers| !numbers.is_empty())
}

/// None unless all are machine integers. The two passes allocate once, where collecting options would do so often.
pub(super) fn numbers(items: &[Value]) -> Option<Vec<i64>> {
    let are_small = items.iter().all(|item| item.small().is_some());
    are_small.then(|| items.iter().map(|item| item.small().unwrap_or(0)).collect())
}
