//! Positions as the strings of bytes by which the searches know them.
//!
//! A key is a head, then the coordinates. A natural number n is written as 2n; anything else as an odd tag and what
//! follows from it. Values that have no short form are numbered.

use std::sync::Arc;

use num_bigint::BigInt;

use crate::algorithms::search::nodes::{read_number, write_number};
use crate::base::{Map, stack};
use crate::value::{Coords, Grid, Identity, Text, Value};

const NEGATIVE: u64 = 1;
const BIG: u64 = 3;
const LIST: u64 = 5;
const TUPLE: u64 = 7;
const SET: u64 = 9;
const TEXT: u64 = 11;
const GRID: u64 = 13;
const NUMBERED: u64 = 15;
/// Collections below this depth are numbered, which keeps a shared subtree from being written out many times.
const MAX_DEPTH: usize = 2;

fn start(key: &mut Vec<u8>, tag: u64, number: u64) {
    write_number(key, tag);
    write_number(key, number);
}

#[inline]
fn write_integer(key: &mut Vec<u8>, n: i64) {
    if n >= 0 { write_number(key, 2 * n as u64) } else { start(key, NEGATIVE, !n as u64) }
}

#[derive(Default)]
pub struct Codec {
    numbered: Vec<Value>,
    numbers: Map<Identity, u64>,
}

impl Codec {
    pub fn write(&mut self, key: &mut Vec<u8>, values: &[Value]) {
        self.write_at(key, values, 0);
    }

    /// As [`Codec::write`] would write the coordinates that have these integers. `lists` has the length of each list.
    pub fn write_entries(key: &mut Vec<u8>, lists: &[Option<usize>], mut entries: &[i64]) {
        for list in lists {
            if let Some(length) = list {
                start(key, LIST, *length as u64);
            }
            entries.split_off(..list.unwrap_or(1)).into_iter().flatten().for_each(|&n| write_integer(key, n));
        }
    }

    fn write_at(&mut self, key: &mut Vec<u8>, values: &[Value], depth: usize) {
        for value in values {
            match value {
                Value::Int(n) => write_integer(key, *n),
                Value::Big(n) => {
                    let bytes = n.to_signed_bytes_le();
                    start(key, BIG, bytes.len() as u64);
                    key.extend(bytes);
                }
                Value::List(items) | Value::Tuple(items) | Value::Set(items)
                    if depth < MAX_DEPTH && !items.holds_game() =>
                {
                    let tag = match value {
                        Value::List(_) => LIST,
                        Value::Tuple(_) => TUPLE,
                        _ => SET,
                    };
                    start(key, tag, items.len() as u64);
                    self.write_at(key, items, depth + 1);
                }
                _ if let Some(text) = value.letters() => {
                    start(key, if matches!(value, Value::Grid(_)) { GRID } else { TEXT }, text.len() as u64);
                    text.iter().for_each(|&letter| write_number(key, letter.into()));
                }
                _ => {
                    let number = stack::deep(|| {
                        *self.numbers.entry(Identity(value.clone())).or_insert(self.numbered.len() as u64)
                    });
                    if number == self.numbered.len() as u64 {
                        self.numbered.push(value.clone());
                    }
                    start(key, NUMBERED, number);
                }
            }
        }
    }

    /// Reads values to the end of the key.
    pub fn read_all(&self, mut key: &[u8]) -> Coords {
        std::iter::from_fn(|| (!key.is_empty()).then(|| self.read(&mut key))).collect()
    }

    fn read(&self, key: &mut &[u8]) -> Value {
        let tag = read_number(key);
        if tag.is_multiple_of(2) {
            return Value::Int((tag / 2) as i64);
        }
        let number = read_number(key);
        let mut items = || (0..number).map(|_| self.read(key)).collect();
        match tag {
            NEGATIVE => Value::Int(!(number as i64)),
            LIST => Value::list(items()),
            TUPLE => Value::tuple(items()),
            SET => Value::set(items()),
            BIG => BigInt::from_signed_bytes_le(key.split_off(..number as usize).unwrap_or_default()).into(),
            TEXT | GRID => {
                let text: Text = (0..number).filter_map(|_| char::from_u32(read_number(key) as u32)).collect();
                if tag == TEXT { Value::Text(Arc::new(text)) } else { Grid::spelled(text).into() }
            }
            _ => self.numbered[number as usize].clone(),
        }
    }
}
