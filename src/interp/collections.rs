//! The built-ins that measure or make collections.

use num_bigint::BigInt;

use super::{Arguments, Host, iterate, member};
use crate::base::{Budget, Error, Flow, Result};
use crate::value::{Dict, Style, Value};

pub fn str(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    printed(host, &arguments[0]).map(|text| Value::text(&text))
}

pub(super) fn printed(host: &dyn Host, value: &Value) -> Result<String> {
    match value.printed(Style::Unicode, host.budget().max_memory() / 64) {
        (text, true) => Ok(text),
        _ => Err(host.budget().out_of_memory()),
    }
}

/// `dict`, or `group`, which gathers the values of each key.
pub fn dict(host: &mut dyn Host, arguments: &Arguments, gathers: bool) -> Result<Value> {
    let mut pairs = vec![];
    for item in iterate::to_vec(host, &arguments[0])? {
        match &item {
            Value::Tuple(pair) | Value::List(pair) if let [key, value] = &pair[..] => {
                pairs.push((member(key.clone())?, value.clone()));
            }
            _ => return Err(item.is_not("a pair of a key and a value")),
        }
    }
    host.budget().spend(16 * pairs.len())?;
    Dict::new(pairs, gathers).map(|dict| Value::Dict(dict.into()))
}

pub fn len(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    size(host, &arguments[0]).map(Value::from)
}

pub(super) fn size(host: &mut dyn Host, collection: &Value) -> Result<BigInt> {
    match collection {
        Value::Text(text) => Ok(text.len().into()),
        Value::Grid(grid) => Ok((grid.rows() * grid.columns).into()),
        Value::Range(range) => Ok(range.len()),
        Value::Dict(dict) => Ok(dict.keys.len().into()),
        _ if let Some(items) = collection.items() => Ok(items.len().into()),
        _ => {
            iterate::refuse_endless(collection)?;
            let mut count = 0u64;
            iterate::each(host, collection, &mut |_, _| {
                count += 1;
                Ok(Flow::Continue)
            })?;
            Ok(count.into())
        }
    }
}

/// Checks that about `count` lists of `length` items fit.
fn reserve_lists(budget: &Budget, count: f64, length: usize) -> Result<()> {
    budget.reserve::<Value>((count * (length as f64 + 5.0)) as usize)
}

/// Lists of `k` items, by ascending indices: with repetition in any order, or else each choice once.
pub struct Choices {
    items: Vec<Value>,
    repeats: bool,
    /// The indices of the next list.
    chosen: Option<Vec<usize>>,
    /// About how many there are.
    pub count: f64,
}

impl Choices {
    pub fn of(host: &mut dyn Host, arguments: &Arguments, repeats: bool) -> Result<Choices> {
        let items = iterate::to_vec(host, &arguments[0])?;
        let (n, k) = (items.len(), arguments[1].as_count()?);
        if k > n && (!repeats || n == 0) {
            return Ok(Choices { items, repeats, chosen: None, count: 0.0 });
        }
        let count = match repeats {
            true => (n as f64).powf(k as f64),
            false => (0..k.min(n - k)).map(|i| (n - i) as f64 / (i + 1) as f64).product(),
        };
        reserve_lists(host.budget(), 1.0, k)?;
        let chosen = Some((0..k).map(|place| if repeats { 0 } else { place }).collect());
        Ok(Choices { items, repeats, chosen, count })
    }
}

impl Iterator for Choices {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        let mut chosen = self.chosen.take()?;
        let (list, n, k) =
            (chosen.iter().map(|&index| self.items[index].clone()).collect(), self.items.len(), chosen.len());
        let last_index = |place: usize| if self.repeats { n - 1 } else { n - k + place };
        if let Some(place) = (0..k).rev().find(|&place| chosen[place] < last_index(place)) {
            chosen[place] += 1;
            for later in place + 1..k {
                chosen[later] = if self.repeats { 0 } else { chosen[later - 1] + 1 };
            }
            self.chosen = Some(chosen);
        }
        Some(list)
    }
}

pub fn choices(host: &mut dyn Host, arguments: &Arguments, repeats: bool) -> Result<Value> {
    let choices = Choices::of(host, arguments, repeats)?;
    let (budget, k) = (host.budget(), choices.chosen.as_ref().map_or(0, Vec::len));
    reserve_lists(budget, choices.count, k)?;
    choices.map(|list| budget.spend(k + 1).map(|()| list)).collect::<Result<_>>().map(Value::list)
}

pub fn partitions(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let (budget, n) = (host.budget(), arguments[0].as_count()?);
    // Hardy and Ramanujan's estimate of their number.
    let size = n.max(1) as f64;
    reserve_lists(budget, (std::f64::consts::PI * (2.0 * size / 3.0).sqrt()).exp() / (7.0 * size), n.isqrt())?;
    let mut parts = if n == 0 { vec![] } else { vec![n] };
    let mut all = vec![];
    loop {
        budget.spend(parts.len() + 1)?;
        all.push(parts.iter().copied().collect());
        let Some(place) = parts.iter().rposition(|&part| part > 1) else { return Ok(Value::list(all)) };
        let most = parts[place] - 1;
        let rest: usize = parts.drain(place..).sum();
        parts.extend(std::iter::repeat_n(most, rest / most).chain(Some(rest % most).filter(|&last| last > 0)));
    }
}

pub fn octal_digits(_: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let code = &arguments[0];
    let hint = r#"a code is a string such as "0.77", "4.7" or "0.3F""#;
    let text: String = code.as_text().map_err(|error| error.hint(hint))?.iter().collect();
    let refuse = |why: &str| Error::new(format!("{} is no take-and-break code: {why}", code.brief())).hint(hint);
    let (whole, places) = text.trim().split_once(['.', '·']).ok_or_else(|| refuse("it has no point"))?;
    if whole.len() > 1 || places.is_empty() {
        return Err(refuse("one digit stands before the point, and at least one after it"));
    }
    let mut pairs = vec![];
    for (amount, letter) in whole.chars().next().or(Some('0')).into_iter().chain(places.chars()).enumerate() {
        match letter.to_digit(16).ok_or_else(|| refuse(&format!("`{letter}` is no digit")))? {
            0 => {}
            digit if amount == 0 && digit % 4 != 0 => {
                return Err(refuse("the digit before the point must be 0, 4, 8 or C"));
            }
            digit => pairs.push(Value::tuple(vec![amount.into(), digit.into()])),
        }
    }
    Ok(Value::list(pairs))
}
