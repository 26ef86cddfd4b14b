//! The built-ins that fold items into one value, item by item.

use std::cmp::Ordering;

use num_traits::{Signed, ToPrimitive, Zero};

use super::compare::{member, strict_order};
use super::eval::set_of;
use super::{Arguments, Host, arithmetic, iterate};
use crate::base::{Error, Flow, Result};
use crate::builtin::Builtin;
use crate::ir::Operator;
use crate::theory::nimber;
use crate::value::{Value, number};

/// The nim product takes time well above linear in the length of its factors.
const MAX_NIM_PRODUCT_BITS: u64 = 1024;

pub struct Fold {
    builtin: Builtin,
    /// The result so far, for the folds that need no more than that.
    total: Option<Value>,
    items: Vec<Value>,
}

impl Fold {
    pub fn new(builtin: Builtin) -> Fold {
        Fold { builtin, total: None, items: vec![] }
    }

    pub fn of_collection(
        host: &mut dyn Host,
        builtin: Builtin,
        collection: &Value,
        options: &Arguments,
    ) -> Result<Value> {
        let mut fold = Fold::new(builtin);
        match (builtin, collection) {
            (Builtin::Reversed, Value::Text(text)) => {
                return Ok(Value::Text(std::sync::Arc::new(text.iter().rev().copied().collect())));
            }
            (Builtin::Last | Builtin::Max | Builtin::Min, Value::Range(range)) if !range.len().is_zero() => {
                return Ok(if builtin == Builtin::Min { range.start.clone() } else { &range.end - 1 }.into());
            }
            (Builtin::Sum, Value::Range(range)) => {
                return number::checked(range.len() * (&range.start + &range.end - 1) / 2);
            }
            (Builtin::Last, Value::List(items)) => return Ok(items.last().cloned().into()),
            (Builtin::List | Builtin::Set | Builtin::Sorted | Builtin::Reversed | Builtin::Tally, _) => {
                fold.items = iterate::to_vec(host, collection)?;
            }
            _ => {
                if builtin != Builtin::First {
                    iterate::refuse_endless(collection)?;
                }
                iterate::each(host, collection, &mut |host, item| fold.push(host, item))?;
            }
        }
        fold.finish(options)
    }

    pub fn push(&mut self, host: &mut dyn Host, item: Value) -> Result<Flow> {
        if let (Builtin::Sum, Some(Value::Int(total)), Value::Int(n)) = (self.builtin, &mut self.total, &item)
            && let Some(sum) = total.checked_add(*n)
        {
            *total = sum;
            return Ok(Flow::Continue);
        }
        if matches!(self.builtin, Builtin::Min | Builtin::Max)
            && (matches!(item, Value::Game(_)) || !self.items.is_empty())
        {
            return self.push_game(host, item).map(|()| Flow::Continue);
        }
        let total = self.total.take();
        let combine = |host, operator, start| {
            arithmetic::apply(host, operator, total.clone().unwrap_or(Value::Int(start)), &item)
        };
        self.total = Some(match self.builtin {
            Builtin::Sum => match total {
                Some(total) => arithmetic::apply(host, Operator::Add, total, &item)?,
                None if matches!(item, Value::Bool(_)) => {
                    return Err(item.is_not("a number").hint("`count` gives the number of booleans that are true"));
                }
                None => item,
            },
            Builtin::Product => combine(host, Operator::Multiply, 1)?,
            Builtin::NimSum => combine(host, Operator::Xor, 0)?,
            Builtin::Count => {
                let hint = "write `count(c for …)` with the condition first, or `len([… for … if c])`";
                let one = Value::Int(item.as_bool().map_err(|error| error.hint(hint))?.into());
                number::apply(Operator::Add, &total.unwrap_or(Value::Int(0)), &one)?
            }
            Builtin::Any | Builtin::All if item.as_bool()? != (self.builtin == Builtin::Any) => {
                return Ok(Flow::Continue);
            }
            Builtin::Any | Builtin::All | Builtin::First => {
                self.total = Some(item);
                return Ok(Flow::Stop);
            }
            Builtin::Last => item,
            Builtin::Min | Builtin::Max => match total {
                Some(best) if strict_order(&item, &best)?.is_lt() != (self.builtin == Builtin::Min) => best,
                _ => item,
            },
            Builtin::Gcd | Builtin::Lcm | Builtin::NimProduct => {
                let total = total.unwrap_or(Value::Int((self.builtin != Builtin::Gcd).into()));
                host.budget().spend((1 + total.words()) * (1 + item.words()) * 16)?;
                self.multiplicative(&total, &item)?
            }
            _ => {
                self.items.push(item);
                return Ok(Flow::Continue);
            }
        });
        Ok(Flow::Continue)
    }

    /// Games are only partly ordered, so `min` and `max` keep each item that no other beats or equals.
    fn push_game(&mut self, host: &mut dyn Host, item: Value) -> Result<()> {
        let beats = if self.builtin == Builtin::Min { Ordering::Less } else { Ordering::Greater };
        self.items.extend(self.total.take());
        let mut confused = vec![];
        for other in &self.items {
            match host.compare(&item.as_game()?, &other.as_game()?)? {
                None => confused.push(other.clone()),
                Some(order) if order == beats => {}
                Some(_) => return Ok(()),
            }
        }
        confused.push(item);
        self.items = confused;
        Ok(())
    }

    /// What it has made of its items, for [`Fold::merge`].
    pub fn into_partial(self) -> Vec<Value> {
        self.total.map_or(self.items, |total| vec![total])
    }

    /// Takes in what another fold of the same kind has made of the next items.
    pub fn merge(&mut self, host: &mut dyn Host, partial: Vec<Value>) -> Result<Flow> {
        for item in partial {
            if self.builtin == Builtin::Count {
                self.total = Some(number::apply(Operator::Add, self.total.as_ref().unwrap_or(&Value::Int(0)), &item)?);
            } else if self.push(host, item)? == Flow::Stop {
                return Ok(Flow::Stop);
            }
        }
        Ok(Flow::Continue)
    }

    fn multiplicative(&self, a: &Value, b: &Value) -> Result<Value> {
        if self.builtin == Builtin::NimProduct {
            let (a, b) = (a.as_natural()?, b.as_natural()?);
            if a.bits().max(b.bits()) > MAX_NIM_PRODUCT_BITS {
                return Err(Error::too_large(format!(
                    "too large for `nim_product`: the limit is {MAX_NIM_PRODUCT_BITS} bits"
                )));
            }
            return Ok(nimber::product(&a, &b).into());
        }
        if let (Builtin::Gcd, Value::Int(a), Value::Int(b)) = (self.builtin, a, b) {
            return Ok(num_integer::gcd(a.unsigned_abs(), b.unsigned_abs()).into());
        }
        let (a, b) = (a.as_integer()?, b.as_integer()?);
        let gcd = number::gcd(&a, &b)?;
        if self.builtin == Builtin::Gcd || gcd.is_zero() {
            Ok(gcd.into())
        } else {
            number::checked((&*a / gcd * &*b).abs())
        }
    }

    pub fn finish(self, options: &Arguments) -> Result<Value> {
        let Fold { builtin, total, mut items } = self;
        if let Some(total) = total {
            return Ok(total);
        }
        Ok(match builtin {
            Builtin::Sum | Builtin::Count | Builtin::NimSum | Builtin::Gcd => Value::Int(0),
            Builtin::Product | Builtin::Lcm | Builtin::NimProduct => Value::Int(1),
            Builtin::Any | Builtin::All => Value::Bool(builtin == Builtin::All),
            Builtin::First | Builtin::Last => Value::None,
            Builtin::Min | Builtin::Max if let [g, h, ..] = &items[..] => {
                let (g, h, name) = (g.brief(), h.brief(), builtin.name());
                return Err(Error::new(format!("these games have no `{name}`: {g} is confused with {h}"))
                    .hint("neither is at least the other; `confused(g, h)` tests for that"));
            }
            Builtin::Min | Builtin::Max if let Some(only) = items.pop() => only,
            Builtin::Min | Builtin::Max => options.option("default").cloned().ok_or_else(|| {
                let name = builtin.name();
                Error::new(format!("`{name}` of an empty collection")).hint(format!("write `{name}(xs, default: 0)`"))
            })?,
            Builtin::Mex => {
                let value = |item: &Value| Ok(item.as_integer()?.to_usize().unwrap_or(usize::MAX));
                nimber::mex(items.iter().map(value).collect::<Result<Vec<_>>>()?, items.len()).into()
            }
            Builtin::Set => set_of(items)?,
            Builtin::Sorted => {
                if let Some(game) = items.iter().find(|item| item.holds_game()) {
                    return Err(Error::new(format!(
                        "games have no total order, so {} cannot be sorted",
                        game.described()
                    ))
                    .hint("sort their `coords` or their Grundy values"));
                }
                items.sort();
                Value::list(items)
            }
            Builtin::Tally => {
                let mut members = items.into_iter().map(member).collect::<Result<Vec<_>>>()?;
                members.sort();
                members.chunk_by(Value::eq).map(|run| Value::tuple(vec![run[0].clone(), run.len().into()])).collect()
            }
            Builtin::Reversed => items.into_iter().rev().collect(),
            _ => {
                items.shrink_to_fit();
                Value::list(items)
            }
        })
    }
}
