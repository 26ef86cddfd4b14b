//! The machine types: how a value of the language lies in words.

use crate::shape::Interval;
use crate::value::{Ruleset, Value};

/// What a value is at run time, as far as the code knows.
#[derive(Clone, PartialEq)]
pub enum Type {
    /// The items of an empty collection, and what `none` holds.
    Never,
    Int(Interval),
    Bool,
    /// By its number.
    Outcome,
    /// A numerator and a positive denominator, which may have a common factor. It may be whole.
    Fraction,
    /// (a + b·√d) / bottom, as a and b. The radicand is no square, and the bottom is positive. It may be rational.
    Surd {
        d: i64,
        bottom: i64,
    },
    /// A string of one letter, as its code.
    Letter,
    Tuple(Vec<Type>),
    /// The first item and the last.
    Range,
    /// An address and a length.
    List(Box<Type>),
    /// The same, of letters.
    Text,
    /// The address of its letters, row by row.
    Grid {
        rows: i64,
        columns: i64,
    },
    /// A bit mask of natural numbers, of pairs of them, or of members of the keys' universe.
    Set(Box<Type>),
    /// A dict with just these keys, as its values in their order.
    Dict {
        keys: Vec<Value>,
        values: Box<Type>,
    },
    /// One that exists, as its coordinates.
    Position(Ruleset),
    /// Whether it is other than `none`, and then the value.
    Optional(Box<Type>),
    /// Any value at all, which the interpreter holds under this word. It is never part of another type.
    Handle,
}

pub const INT: Type = Type::Int(Interval::ALL);

impl Type {
    pub fn words(&self, set_words: usize) -> usize {
        match self {
            Type::Never => 0,
            Type::Int(_) | Type::Bool | Type::Outcome | Type::Letter | Type::Grid { .. } | Type::Handle => 1,
            Type::Fraction | Type::Surd { .. } | Type::Range | Type::List(_) | Type::Text => 2,
            Type::Tuple(parts) => parts.iter().map(|part| part.words(set_words)).sum(),
            Type::Set(_) => set_words,
            Type::Position(ruleset) => ruleset.arity(),
            Type::Dict { keys, values } => keys.len() * values.words(set_words),
            Type::Optional(inner) => 1 + inner.words(set_words),
        }
    }

    /// What each of its words can be.
    pub fn ranges(&self, set_words: usize) -> Vec<Interval> {
        match self {
            Type::Int(range) => vec![*range],
            Type::Bool => vec![Interval::BOOLEAN],
            Type::Fraction => vec![Interval::ALL, Interval::new(1, i64::MAX.into())],
            Type::Letter => vec![Interval::new(0, 1 << 32)],
            Type::List(_) | Type::Text => vec![Interval::ALL, Interval::new(0, 1 << 32)],
            Type::Tuple(parts) => parts.iter().flat_map(|part| part.ranges(set_words)).collect(),
            Type::Dict { keys, values } => values.ranges(set_words).repeat(keys.len()),
            Type::Optional(inner) => [vec![Interval::BOOLEAN], inner.ranges(set_words)].concat(),
            _ => vec![Interval::ALL; self.words(set_words)],
        }
    }

    /// Whether this type or a part of it meets `test`.
    pub fn any(&self, test: fn(&Type) -> bool) -> bool {
        test(self)
            || match self {
                Type::Tuple(parts) => parts.iter().any(|part| part.any(test)),
                Type::List(inner) | Type::Set(inner) | Type::Optional(inner) | Type::Dict { values: inner, .. } => {
                    inner.any(test)
                }
                _ => false,
            }
    }

    /// Whether it holds no address. Any other value must be copied to outlive a turn of a loop.
    pub fn is_flat(&self) -> bool {
        match self {
            Type::List(_) | Type::Text | Type::Grid { .. } | Type::Handle => false,
            Type::Tuple(parts) => parts.iter().all(Type::is_flat),
            Type::Optional(inner) | Type::Dict { values: inner, .. } => inner.is_flat(),
            _ => true,
        }
    }

    /// The same, with any integers in place of those that have been seen.
    pub fn unbounded(&self) -> Type {
        match self {
            Type::Int(_) => INT,
            Type::Tuple(parts) => Type::Tuple(parts.iter().map(Type::unbounded).collect()),
            Type::List(item) => Type::List(item.unbounded().into()),
            Type::Set(member) => Type::Set(member.unbounded().into()),
            Type::Dict { keys, values } => Type::Dict { keys: keys.clone(), values: values.unbounded().into() },
            Type::Optional(inner) => Type::Optional(inner.unbounded().into()),
            _ => self.clone(),
        }
    }

    /// A type for the values of both. Unless `may_convert`, their words must stay as they are.
    pub fn join(&self, other: &Type, may_convert: bool) -> Option<Type> {
        self.join_to_depth(other, may_convert, false)
    }

    /// The same for values that are yet to be written, so that the items of their lists may be converted too.
    pub fn cover(&self, other: &Type) -> Option<Type> {
        self.join_to_depth(other, true, true)
    }

    fn join_to_depth(&self, other: &Type, may_convert: bool, is_deep: bool) -> Option<Type> {
        let part = |a: &Type, b: &Type| a.join_to_depth(b, may_convert, is_deep);
        let item = |a: &Type, b: &Type| a.join_to_depth(b, is_deep, is_deep).map(Box::new);
        Some(match (self, other) {
            (Type::Handle, _) | (_, Type::Handle) => return None,
            (Type::Never, only) | (only, Type::Never) => only.clone(),
            (Type::Int(a), Type::Int(b)) => Type::Int(a.hull(*b)),
            (Type::Tuple(a), Type::Tuple(b)) if a.len() == b.len() => {
                Type::Tuple(a.iter().zip(b).map(|(a, b)| part(a, b)).collect::<Option<_>>()?)
            }
            (Type::List(a), Type::List(b)) => Type::List(item(a, b)?),
            (Type::Set(a), Type::Set(b)) => Type::Set(a.join(b, false)?.into()),
            (Type::Dict { keys, values: a }, Type::Dict { keys: others, values: b }) if keys == others => {
                Type::Dict { keys: keys.clone(), values: item(a, b)? }
            }
            _ if self == other => self.clone(),
            _ if !may_convert => return None,
            (Type::Letter, Type::Text) | (Type::Text, Type::Letter) => Type::Text,
            (Type::Int(_), Type::Fraction) | (Type::Fraction, Type::Int(_)) => Type::Fraction,
            (Type::Optional(a), Type::Optional(b)) => Type::Optional(part(a, b)?.into()),
            (Type::Optional(a), b) | (b, Type::Optional(a)) => Type::Optional(part(a, b)?.into()),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_unwritten_lists_convert_their_items() {
        let [letters, texts] = [Type::Letter, Type::Text].map(|item| Type::List(item.into()));
        assert!(letters.join(&texts, true).is_none());
        assert!(letters.cover(&texts) == Some(texts));
        assert!(INT.join(&Type::Fraction, false).is_none() && INT.join(&Type::Fraction, true) == Some(Type::Fraction));
    }

    #[test]
    fn a_handle_joins_nothing() {
        assert!([Type::Never, Type::Handle, INT].iter().all(|other| Type::Handle.cover(other).is_none()));
    }
}
