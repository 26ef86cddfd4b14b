//! Values by key.

use std::sync::Arc;

use super::{Items, Value};
use crate::base::{Error, Result};

pub struct Dict {
    /// Ascending, without repeats.
    pub keys: Arc<Items>,
    pub values: Arc<Items>,
    /// In a `group` each value is a list, and a missing key has an empty one.
    pub is_group: bool,
}

impl Dict {
    /// The keys must already stand for themselves, as the items of a set do.
    pub fn new(mut pairs: Vec<(Value, Value)>, is_group: bool) -> Result<Dict> {
        pairs.sort_by(|a, b| a.0.cmp(&b.0));
        let (mut keys, mut values) = (vec![], vec![]);
        for alike in pairs.chunk_by(|a, b| a.0 == b.0) {
            keys.push(alike[0].0.clone());
            values.push(match alike {
                _ if is_group => alike.iter().map(|(_, value)| value.clone()).collect(),
                [(_, only)] => only.clone(),
                _ => {
                    return Err(Error::new(format!("the key {} is given twice", alike[0].0.brief()))
                        .hint("`group(pairs)` keeps a list of values for each key"));
                }
            });
        }
        Ok(Dict { keys: Items::new(keys), values: Items::new(values), is_group })
    }

    pub fn get(&self, key: &Value) -> Option<Value> {
        let found = self.keys.binary_search(key).ok().map(|index| self.values[index].clone());
        found.or_else(|| self.is_group.then(|| Value::list(vec![])))
    }

    pub fn pairs(&self) -> impl Iterator<Item = Value> {
        self.keys.iter().zip(self.values.iter()).map(|(key, value)| Value::tuple(vec![key.clone(), value.clone()]))
    }

    /// Pairs from which `dict` or `group` makes it again.
    pub fn source(&self) -> impl Iterator<Item = Value> {
        self.keys.iter().zip(self.values.iter()).flat_map(|(key, value)| {
            let values = value.items().filter(|_| self.is_group).map_or(std::slice::from_ref(value), |items| items);
            values.iter().map(|value| Value::tuple(vec![key.clone(), value.clone()]))
        })
    }
}
