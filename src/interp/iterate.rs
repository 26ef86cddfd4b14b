//! Iterates over collections and streams.

use num_traits::ToPrimitive;

use super::{Constraints, Frame, Host};
use crate::base::{Error, Flow, Result};
use crate::ir::Kind;
use crate::value::{Origin, Position, PositionStream, Range, Ruleset, Value};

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

/// Visits the items of anything that has them.
pub fn each<C: Context + ?Sized>(
    context: &mut C,
    collection: &Value,
    visit: &mut dyn FnMut(&mut C, Value) -> Result<Flow>,
) -> Result<Flow> {
    let items: &mut dyn Iterator<Item = Value> = match collection {
        Value::Positions(stream) => {
            return each_position(context, &stream.ruleset, &stream.bounds, &mut |context, coords| {
                visit(context, Position::coords_value(coords))
            });
        }
        Value::Range(range) => match (range.start.to_i64(), range.end.to_i64()) {
            (Some(start), Some(end)) => &mut (start..end).map(Value::Int),
            _ => &mut big_range(range),
        },
        Value::Dict(dict) => &mut dict.pairs(),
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

/// A finite stream, a range or a dict as a list. Anything else stays as it is.
pub fn listed(host: &mut dyn Host, value: &Value) -> Result<Value> {
    Ok(match value {
        Value::Positions(stream) => {
            Value::points(to_vec(host, value)?, Origin::Coordinates(stream.ruleset.coordinate_names()))
        }
        Value::Range(_) | Value::Dict(_) => Value::list(to_vec(host, value)?),
        _ => value.clone(),
    })
}

pub fn refuse_endless(collection: &Value) -> Result<()> {
    match collection {
        Value::Naturals => Err(Error::new("`naturals` has no end").hint("give a range: `0..n`")),
        Value::Positions(stream) if stream.is_endless() => Err(Error::new("`positions(G)` has no end")
            .hint("give a bound for the coordinates, `positions(G, 20)`, or write `prove`")),
        _ => Ok(()),
    }
}

/// `positions(G)` starts each coordinate at 0, so a proof over it would miss the negative values of an `int`.
pub fn refuse_signed(ruleset: &Ruleset) -> Result<()> {
    let Some(name) = ruleset.rules().coordinates.iter().find(|its| its.kind == Kind::Int).map(|its| &its.name) else {
        return Ok(());
    };
    Err(Error::new(format!(
        "`prove` cannot range over `positions` of {}, as the coordinate `{name}` is an `int` and may be negative",
        ruleset.brief()
    ))
    .hint(format!("drop `: int` if `{name}` is never negative, or write `for a in naturals for {name} in [a, -a]`")))
}

/// Visits the positions with every coordinate in `0..=bound`, in lexicographic order.
pub fn each_position<C: Context + ?Sized>(
    context: &mut C,
    ruleset: &Ruleset,
    bounds: &[Option<i64>],
    visit: &mut dyn FnMut(&mut C, &[Value]) -> Result<Flow>,
) -> Result<Flow> {
    if let Some(other) = ruleset.rules().coordinates.iter().find(|c| !matches!(c.kind, Kind::Natural | Kind::Int)) {
        return Err(Error::new(format!(
            "only numbers can be listed, and the coordinate `{}` is not a number",
            other.name
        ))
        .hint("build the coordinates with `tuples`, `subsets` or `partitions`"));
    }
    if bounds.contains(&None) && ruleset.arity() > 1 {
        refuse_endless(&PositionStream::value(ruleset, None))?;
    }
    context.host().expect(ruleset, bounds);
    let (last, mut constraints) = (|axis: usize| bounds[axis].unwrap_or(i64::MAX), Constraints::of(ruleset));
    let mut coords = vec![Value::Int(0); ruleset.arity()];
    if bounds.iter().flatten().any(|&bound| bound < 0) {
        return Ok(Flow::Continue);
    }
    loop {
        context.host().budget().tick()?;
        if constraints.admit(context.host(), &coords)? && visit(context, &coords)? == Flow::Stop {
            return Ok(Flow::Stop);
        }
        let Some(axis) = (0..coords.len()).rfind(|&axis| matches!(coords[axis], Value::Int(n) if n < last(axis)))
        else {
            break;
        };
        if let Value::Int(n) = &mut coords[axis] {
            *n += 1;
        }
        coords[axis + 1..].fill(Value::Int(0));
    }
    Ok(Flow::Continue)
}
