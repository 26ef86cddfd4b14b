//! Collections inside collections, as one sequence of numbers and a schema by which to read it.
//!
//! A tuple is its parts one after another. A list, set or string is its length and then its items. The outermost list
//! has no length: it ends where the sequence does.

use std::sync::Arc;

use crate::value::Value;

/// The code for a value grows with its depth.
const MAX_DEPTH: usize = 8;

#[derive(Clone, PartialEq, Eq)]
pub enum Schema {
    /// The items of a collection that has only been seen empty.
    Unknown,
    Number,
    Truth,
    Text,
    Tuple(Vec<Schema>),
    List(Box<Schema>),
    Set(Box<Schema>),
}

impl Schema {
    /// A schema for the values of both.
    pub fn join(&self, other: &Schema) -> Option<Schema> {
        Some(match (self, other) {
            (Schema::Unknown, only) | (only, Schema::Unknown) => only.clone(),
            (Schema::Tuple(a), Schema::Tuple(b)) if a.len() == b.len() => {
                Schema::Tuple(a.iter().zip(b).map(|(a, b)| a.join(b)).collect::<Option<_>>()?)
            }
            (Schema::List(a), Schema::List(b)) => Schema::List(a.join(b)?.into()),
            (Schema::Set(a), Schema::Set(b)) => Schema::Set(a.join(b)?.into()),
            _ if self == other => self.clone(),
            _ => return None,
        })
    }

    /// The value that the whole sequence stands for.
    pub fn value(&self, mut numbers: &[i64], alphabet: &[char]) -> Value {
        match self {
            Schema::List(item) => {
                std::iter::from_fn(|| (!numbers.is_empty()).then(|| item.take(&mut numbers, alphabet))).collect()
            }
            _ => self.take(&mut numbers, alphabet),
        }
    }

    fn take(&self, numbers: &mut &[i64], alphabet: &[char]) -> Value {
        let next = |numbers: &mut &[i64]| numbers.split_off_first().copied().unwrap_or(0);
        match self {
            Schema::Unknown => Value::None,
            Schema::Number => Value::Int(next(numbers)),
            Schema::Truth => Value::Bool(next(numbers) != 0),
            Schema::Text => {
                Value::Text(Arc::new((0..next(numbers)).map(|_| alphabet[next(numbers) as usize]).collect()))
            }
            Schema::Tuple(parts) => Value::tuple(parts.iter().map(|part| part.take(numbers, alphabet)).collect()),
            Schema::List(item) => (0..next(numbers)).map(|_| item.take(numbers, alphabet)).collect(),
            Schema::Set(member) => Value::set((0..next(numbers)).map(|_| member.take(numbers, alphabet)).collect()),
        }
    }
}

/// The sequence of a value and its schema. None for a value that has no schema, or needs more than `most` numbers.
pub fn flatten(value: &Value, most: usize, code: &mut dyn FnMut(char) -> Option<i64>) -> Option<(Schema, Vec<i64>)> {
    let mut sequence = Sequence { numbers: vec![], most, code };
    Some((sequence.append(value, 0)?, sequence.numbers))
}

struct Sequence<'a> {
    numbers: Vec<i64>,
    most: usize,
    code: &'a mut dyn FnMut(char) -> Option<i64>,
}

impl Sequence<'_> {
    fn push(&mut self, number: i64) -> Option<()> {
        (self.numbers.len() < self.most).then(|| self.numbers.push(number))
    }

    fn append(&mut self, value: &Value, depth: usize) -> Option<Schema> {
        (depth <= MAX_DEPTH).then_some(())?;
        match value {
            Value::Int(n) => self.push(*n).map(|()| Schema::Number),
            Value::Bool(truth) => self.push((*truth).into()).map(|()| Schema::Truth),
            Value::Text(text) => {
                self.push(text.len() as i64)?;
                text.iter().try_for_each(|&letter| (self.code)(letter).and_then(|code| self.push(code)))?;
                Some(Schema::Text)
            }
            Value::Tuple(parts) if !parts.is_empty() => {
                parts.iter().map(|part| self.append(part, depth + 1)).collect::<Option<_>>().map(Schema::Tuple)
            }
            Value::List(items) | Value::Set(items) => {
                let is_list = matches!(value, Value::List(_));
                if depth > 0 || !is_list {
                    self.push(items.len() as i64)?;
                }
                let item =
                    items.iter().try_fold(Schema::Unknown, |all, item| all.join(&self.append(item, depth + 1)?))?;
                Some(if is_list { Schema::List(item.into()) } else { Schema::Set(item.into()) })
            }
            _ => None,
        }
    }
}
