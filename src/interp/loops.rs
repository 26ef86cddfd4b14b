//! Runs loop nests.

use super::iterate::{each, each_position, refuse_endless, refuse_signed};
use super::{Frame, Horizon};
use crate::base::{Error, Flow, Result, words};
use crate::ir::{Expr, Pattern, Slot, Step};
use crate::value::{Position, PositionStream, Range, Value};

type Body<'b> = &'b mut dyn FnMut(&mut Frame) -> Result<Flow>;
/// May finish the loop some other way, and then stops it. None asks to be called again later.
type HandOver<'b> = &'b mut dyn FnMut(&mut Frame) -> Result<Option<Flow>>;

/// A running loop nest.
pub(super) struct Nest<'b> {
    pub body: Body<'b>,
    /// With the budget's count of steps from which on the loop is hot.
    pub when_hot: Option<(u64, HandOver<'b>)>,
}

impl Nest<'_> {
    #[inline]
    fn turn(&mut self, frame: &mut Frame, inner: &[Step]) -> Result<Flow> {
        if let Some((hot, hand_over)) = &mut self.when_hot
            && frame.host.budget().steps() >= *hot
            && let Some(flow) = hand_over(frame)?
        {
            self.when_hot = None;
            if flow == Flow::Stop {
                return Ok(flow);
            }
        }
        frame.run_nest(inner, self)
    }
}

impl Frame<'_> {
    /// Calls `body` for each case of the steps, until it stops.
    pub fn run(&mut self, steps: &[Step], body: Body) -> Result<Flow> {
        self.run_nest(steps, &mut Nest { body, when_hot: None })
    }

    pub(super) fn run_nest(&mut self, steps: &[Step], nest: &mut Nest) -> Result<Flow> {
        let Some((step, inner)) = steps.split_first() else { return (nest.body)(self) };
        match step {
            Step::If(condition) if self.test(condition)? => self.run_nest(inner, nest),
            Step::If(_) => Ok(Flow::Continue),
            Step::With(pattern, value) => {
                let value = self.eval(value)?;
                self.bind(pattern, value)?;
                self.run_nest(inner, nest)
            }
            Step::Count { slot, start, end, inclusive } => match (self.eval(start)?, self.eval(end)?) {
                (Value::Int(first), Value::Int(end)) if end > i64::MIN => {
                    let last = end - i64::from(!inclusive);
                    self.ends.push((*slot, last));
                    let flow = self.count(*slot, first..=last, inner, nest);
                    self.ends.pop();
                    flow
                }
                _ => {
                    let range = Value::Range(self.range(start, end, *inclusive)?.into());
                    self.run_each(&Pattern::Slot(*slot), &range, inner, nest)
                }
            },
            Step::Each(pattern, source) if let Some(stream) = self.stream(source)? => {
                for coords in stream {
                    self.host.budget().tick()?;
                    self.bind_coords(pattern, &coords)?;
                    if nest.turn(self, inner)? == Flow::Stop {
                        return Ok(Flow::Stop);
                    }
                }
                Ok(Flow::Continue)
            }
            Step::Each(pattern, source) => {
                let collection = self.eval(source)?;
                if let Some(horizon) = self.horizon.filter(|_| refuse_endless(&collection).is_err()) {
                    if let Value::Positions(stream) = &collection {
                        refuse_signed(&stream.ruleset).map_err(|error| self.locate(error, source))?;
                    }
                    return self.run_to(horizon, pattern, &collection, inner, nest);
                }
                self.run_each(pattern, &collection, inner, nest).map_err(|error| self.locate(error, source))
            }
            Step::Amounts { slot, amounts, from, from_natural } => {
                self.amounts(*slot, amounts, from_natural.then_some(from), inner, nest)
            }
        }
    }

    fn count(
        &mut self,
        slot: Slot,
        range: std::ops::RangeInclusive<i64>,
        inner: &[Step],
        nest: &mut Nest,
    ) -> Result<Flow> {
        for n in range {
            self.host.budget().tick()?;
            self.slots[slot] = Value::Int(n);
            if nest.turn(self, inner)? == Flow::Stop {
                return Ok(Flow::Stop);
            }
        }
        Ok(Flow::Continue)
    }

    fn run_to(
        &mut self,
        horizon: Horizon,
        pattern: &Pattern,
        endless: &Value,
        inner: &[Step],
        nest: &mut Nest,
    ) -> Result<Flow> {
        let cut = match endless {
            Value::Positions(stream) => PositionStream::value(&stream.ruleset, Some(horizon.bound)),
            _ => Value::Range(Range { start: 0.into(), end: (horizon.bound + 1).into() }.into()),
        };
        let flow = each(self, &cut, &mut |frame, item| {
            let numbers = item.items().map_or(std::slice::from_ref(&item), |items| items);
            let largest = numbers.iter().filter_map(Value::small).fold(horizon.largest, i64::max);
            frame.horizon = Some(Horizon { largest, is_reached: true, ..horizon });
            frame.bind(pattern, item)?;
            nest.turn(frame, inner)
        });
        self.horizon = Some(Horizon { is_reached: true, ..horizon });
        flow
    }

    fn run_each(&mut self, pattern: &Pattern, collection: &Value, inner: &[Step], nest: &mut Nest) -> Result<Flow> {
        if let Value::Positions(stream) = collection {
            return each_position(self, &stream.ruleset, &stream.bounds, &mut |frame, coords| {
                frame.bind_coords(pattern, coords)?;
                nest.turn(frame, inner)
            });
        }
        each(self, collection, &mut |frame, item| {
            frame.bind(pattern, item)?;
            nest.turn(frame, inner)
        })
    }

    /// `most` reads the place subtracted from, where that cannot go below zero.
    fn amounts(
        &mut self,
        slot: Slot,
        amounts: &Expr,
        most: Option<&Expr>,
        inner: &[Step],
        nest: &mut Nest,
    ) -> Result<Flow> {
        let given = self.eval(amounts)?;
        let most = if matches!(given, Value::Range(_) | Value::Set(_)) {
            most.map(|most| self.eval(most)).transpose()?
        } else {
            None
        };
        let mut flow = Flow::Continue;
        let mut take = |frame: &mut Self, amount: Value| {
            check_amount(&amount).map_err(|error| error.at(amounts.span))?;
            // These ascend, so the rest would not fit either.
            if most.as_ref().is_some_and(|most| amount > *most) {
                return Ok(Flow::Stop);
            }
            frame.slots[slot] = amount;
            flow = nest.turn(frame, inner)?;
            Ok(flow)
        };
        match &given {
            Value::Set(items) => {
                items.last().map_or(Ok(()), check_amount).map_err(|error| error.at(amounts.span))?;
                each(self, &given, &mut take)?
            }
            Value::Tuple(_) | Value::List(_) | Value::Range(_) => each(self, &given, &mut take)?,
            _ => take(self, given)?,
        };
        Ok(flow)
    }

    /// For the commonest query loops: no tuple is built only to be taken apart.
    #[inline]
    fn bind_coords(&mut self, pattern: &Pattern, coords: &[Value]) -> Result<()> {
        match pattern {
            Pattern::Tuple(parts, _) if parts.len() == coords.len() && parts.len() > 1 => {
                parts.iter().zip(coords).try_for_each(|(part, coord)| match (part, coord) {
                    (Pattern::Slot(slot), Value::Int(n)) => {
                        self.slots[*slot] = Value::Int(*n);
                        Ok(())
                    }
                    _ => self.bind(part, coord.clone()),
                })
            }
            _ => self.bind(pattern, Position::coords_value(coords)),
        }
    }

    pub fn bind(&mut self, pattern: &Pattern, value: Value) -> Result<()> {
        match (pattern, &value) {
            (Pattern::Slot(slot), _) => self.slots[*slot] = value,
            (Pattern::Tuple(parts, _), Value::Tuple(items) | Value::List(items)) if parts.len() == items.len() => {
                for (part, item) in parts.iter().zip(items.iter()) {
                    self.bind(part, item.clone())?;
                }
            }
            (Pattern::Tuple(parts, span), _) => {
                return Err(value.is_not(&format!("a tuple of {}", words::plural(parts.len(), "item"))).at(*span));
            }
        }
        Ok(())
    }
}

fn check_amount(amount: &Value) -> Result<()> {
    match amount {
        Value::Int(1..) => Ok(()),
        Value::Big(_) if !amount.is_negative() => Ok(()),
        Value::Int(_) | Value::Big(_) => {
            Err(Error::new(format!("the amounts to subtract must be positive, and one is {}", amount.brief()))
                .hint("start the range at 1, or use `move`"))
        }
        _ => amount.as_integer().map(|_| ()),
    }
}
