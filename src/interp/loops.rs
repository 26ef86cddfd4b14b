//! Runs loop nests, and iterates over collections and streams.

use num_traits::ToPrimitive;

use super::{Constraints, Frame, Horizon, Host};
use crate::base::{Error, Flow, Result, words};
use crate::ir::{Expr, Kind, Pattern, Slot, Step};
use crate::value::{Position, Range, Ruleset, Value};

type Body<'b> = &'b mut dyn FnMut(&mut Frame) -> Result<Flow>;
/// May finish the loop some other way, and then stops it. None asks to be called again later.
type HandOver<'b> = &'b mut dyn FnMut(&mut Frame) -> Result<Option<Flow>>;

/// A loop is hot after this many steps, which is about what compiling it costs.
const HOT: u64 = 50_000;

/// A running loop nest.
pub(super) struct Nest<'b> {
    pub body: Body<'b>,
    /// With the budget's count of steps when the loop began.
    pub when_hot: Option<(u64, HandOver<'b>)>,
    pub turns: u32,
}

impl Nest<'_> {
    #[inline]
    fn turn(&mut self, frame: &mut Frame, inner: &[Step]) -> Result<Flow> {
        self.turns = self.turns.wrapping_add(1);
        if self.turns.is_multiple_of(64)
            && let Some((started, hand_over)) = &mut self.when_hot
            && frame.host.budget().steps() > *started + HOT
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

/// Whatever lends a host to an iteration: the host itself, or a frame.
pub trait Context {
    fn host(&mut self) -> &mut dyn Host;
}

impl Context for Frame<'_> {
    fn host(&mut self) -> &mut dyn Host {
        self.host
    }
}

impl Context for dyn Host + '_ {
    fn host(&mut self) -> &mut dyn Host {
        self
    }
}

impl<H: Host> Context for H {
    fn host(&mut self) -> &mut dyn Host {
        self
    }
}

impl Frame<'_> {
    /// Calls `body` for each case of the steps, until it stops.
    pub fn run(&mut self, steps: &[Step], body: Body) -> Result<Flow> {
        self.run_nest(steps, &mut Nest { body, when_hot: None, turns: 0 })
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
            Step::Each(pattern, source) => {
                let collection = self.eval(source)?;
                if let Some(horizon) = self.horizon.filter(|_| refuse_endless(&collection).is_err()) {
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
            Value::Positions(stream) => Value::Positions((stream.0.clone(), Some(horizon.bound)).into()),
            _ => Value::Range(Range { start: 0.into(), end: (horizon.bound + 1).into() }.into()),
        };
        let flow = each(self, &cut, &mut |frame, item| {
            let numbers = item.items().map_or(std::slice::from_ref(&item), |items| items);
            let largest = numbers
                .iter()
                .fold(horizon.largest, |most, number| if let Value::Int(n) = number { most.max(*n) } else { most });
            frame.horizon = Some(Horizon { largest, is_reached: true, ..horizon });
            frame.bind(pattern, item)?;
            nest.turn(frame, inner)
        });
        self.horizon = Some(Horizon { is_reached: true, ..horizon });
        flow
    }

    fn run_each(&mut self, pattern: &Pattern, collection: &Value, inner: &[Step], nest: &mut Nest) -> Result<Flow> {
        if let (Value::Positions(stream), Pattern::Tuple(parts, _)) = (collection, pattern)
            && parts.len() == stream.0.arity()
            && parts.len() > 1
        {
            // The commonest query loop: no tuple is built only to be taken apart.
            return each_position(self, &stream.0, stream.1, &mut |frame, coords| {
                for (part, coord) in parts.iter().zip(coords) {
                    match (part, coord) {
                        (Pattern::Slot(slot), Value::Int(n)) => frame.slots[*slot] = Value::Int(*n),
                        _ => frame.bind(part, coord.clone())?,
                    }
                }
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

/// Visits the items of anything that has them.
pub fn each<C: Context + ?Sized>(
    context: &mut C,
    collection: &Value,
    visit: &mut dyn FnMut(&mut C, Value) -> Result<Flow>,
) -> Result<Flow> {
    let items: &mut dyn Iterator<Item = Value> = match collection {
        Value::Positions(stream) => {
            return each_position(context, &stream.0, stream.1, &mut |context, coords| {
                visit(context, Position::coords_value(coords))
            });
        }
        Value::Range(range) => match (range.start.to_i64(), range.end.to_i64()) {
            (Some(start), Some(end)) => &mut (start..end).map(Value::Int),
            _ => &mut big_range(range),
        },
        Value::Naturals => &mut (0..).map(Value::Int),
        Value::Text(text) => &mut text.iter().map(|&letter| Value::Text(std::sync::Arc::new([letter][..].into()))),
        _ => &mut collection.items().ok_or_else(|| not_a_collection(collection))?.iter().cloned(),
    };
    for item in items {
        context.host().budget().tick()?;
        if visit(context, item)? == Flow::Stop {
            return Ok(Flow::Stop);
        }
    }
    Ok(Flow::Continue)
}

fn big_range(range: &Range) -> impl Iterator<Item = Value> {
    std::iter::successors(Some(range.start.clone()), |n| Some(n + 1)).take_while(|n| *n < range.end).map(Value::from)
}

fn not_a_collection(value: &Value) -> Error {
    let hint = match value {
        Value::Int(_) | Value::Big(_) => Some("to count, write `for k < n` or `for k in 1..n`"),
        Value::Grid(_) => Some(r#"`cells(b, "x")` lists the cells that hold a symbol, and `str(b)` is a string"#),
        Value::Game(_) => Some("`options(g)` and `parts(g)` are lists"),
        Value::Ruleset(_) => Some("`positions(G, n)` gives its positions"),
        _ => None,
    };
    value.is_not("a collection").maybe_hint(hint)
}

/// The items of a finite collection.
pub fn to_vec(host: &mut dyn Host, collection: &Value) -> Result<Vec<Value>> {
    refuse_endless(collection)?;
    if let Value::Range(range) = collection {
        host.budget().reserve::<Value>(range.len().to_usize().unwrap_or(usize::MAX))?;
    }
    let mut items = vec![];
    each(host, collection, &mut |_, item| {
        items.push(item);
        Ok(Flow::Continue)
    })?;
    Ok(items)
}

pub fn refuse_endless(collection: &Value) -> Result<()> {
    match collection {
        Value::Naturals => Err(Error::new("`naturals` has no end").hint("give a range: `0..n`")),
        Value::Positions(stream) if stream.1.is_none() => Err(Error::new("`positions(G)` has no end")
            .hint("give a bound for the coordinates, `positions(G, 20)`, or write `prove`")),
        _ => Ok(()),
    }
}

/// Visits the positions with every coordinate in `0..=bound`, in lexicographic order.
pub fn each_position<C: Context + ?Sized>(
    context: &mut C,
    ruleset: &Ruleset,
    bound: Option<i64>,
    visit: &mut dyn FnMut(&mut C, &[Value]) -> Result<Flow>,
) -> Result<Flow> {
    if let Some(other) = ruleset.rules().coordinates.iter().find(|c| !matches!(c.kind, Kind::Natural | Kind::Int)) {
        return Err(Error::new(format!(
            "only numbers can be listed, and the coordinate `{}` is not a number",
            other.name
        ))
        .hint("build the coordinates with `tuples`, `subsets` or `partitions`"));
    }
    if bound.is_none() && ruleset.arity() > 1 {
        refuse_endless(&Value::Positions((ruleset.clone(), None).into()))?;
    }
    context.host().expect(ruleset, &vec![bound; ruleset.arity()]);
    let (last, mut constraints) = (bound.unwrap_or(i64::MAX), Constraints::of(ruleset));
    let mut coords = vec![Value::Int(0); ruleset.arity()];
    if last < 0 {
        return Ok(Flow::Continue);
    }
    loop {
        context.host().budget().tick()?;
        if constraints.admit(context.host(), &coords)? && visit(context, &coords)? == Flow::Stop {
            return Ok(Flow::Stop);
        }
        let Some(axis) = coords.iter().rposition(|coord| matches!(coord, Value::Int(n) if *n < last)) else { break };
        if let Value::Int(n) = &mut coords[axis] {
            *n += 1;
        }
        coords[axis + 1..].fill(Value::Int(0));
    }
    Ok(Flow::Continue)
}
