//! Which positions exist: the kinds of coordinates, `clamp` and `require`.

use super::call::nested;
use super::eval::machine_integer;
use super::{Frame, Host, boards, iterate};
use crate::base::{Error, Result};
use crate::ir::{self, Coordinate, Expr, Kind, Quoted};
use crate::value::{Coords, Position, Ruleset, Value, number};

/// The position at coordinates that a user gave.
pub fn position(host: &mut dyn Host, ruleset: &Ruleset, mut coords: Coords) -> Result<Position> {
    for (coordinate, value) in ruleset.rules().coordinates.iter().zip(&mut coords) {
        if !conform(host, coordinate, value)? {
            let message =
                format!("`{}` of `{}` cannot be negative: found {}", coordinate.name, ruleset.brief(), value.brief());
            let mark = if coordinate.kind == Kind::List { "any" } else { "int" };
            let hint =
                format!("coordinates hold natural numbers; to allow negative ones write `{}: {mark}`", coordinate.name);
            return Err(Error::new(message).hint(hint));
        }
    }
    boards::check_symbols(host, ruleset, &coords)?;
    let position = Position { ruleset: ruleset.clone(), coords };
    match Constraints::of(ruleset).broken(host, &position.coords)? {
        Some(rule) => Err(Error::new(format!("there is no position {}: it breaks `{}`", position.brief(), rule.text))
            .related(rule.span, "the constraint")),
        None => Ok(position),
    }
}

/// Checks a value against its coordinate's kind, and converts it where that is plain. False if a natural is negative.
#[inline]
pub(super) fn conform(host: &mut dyn Host, coordinate: &Coordinate, value: &mut Value) -> Result<bool> {
    let wrong =
        |value: &Value, wanted: &str| value.is_not(&format!("{wanted} for the coordinate `{}`", coordinate.name));
    match (coordinate.kind, &*value) {
        (Kind::Natural, Value::Int(n)) => Ok(*n >= 0),
        (Kind::Natural, Value::Big(_)) => Ok(!value.is_negative()),
        (Kind::Int, Value::Int(_) | Value::Big(_)) | (Kind::Set, Value::Set(_)) | (Kind::Any, _) => Ok(true),
        (Kind::Natural | Kind::Int, Value::Fraction(_)) => {
            Err(wrong(value, "an integer").hint("`/` is exact; `a // b` and `⌊a / b⌋` round down"))
        }
        (Kind::Natural | Kind::Int, _) => Err(wrong(value, "an integer")
            .hint("mark a coordinate of another kind with `: list`, `: set`, `: grid` or `: any`")),
        (Kind::List, Value::List(items)) => match items.iter().find(|item| !item.is_integer()) {
            Some(item) => {
                Err(wrong(item, "integers in the list").hint("mark the coordinate `: any` to hold other items"))
            }
            None => Ok(!items.iter().any(Value::is_negative)),
        },
        (Kind::List, Value::Range(_)) => {
            *value = Value::list(iterate::to_vec(host, value)?);
            conform(host, coordinate, value)
        }
        (Kind::Set, Value::Range(_)) => {
            *value = Value::set(iterate::to_vec(host, value)?);
            Ok(true)
        }
        (Kind::Grid, _) => {
            *value = Value::Grid(value.as_grid()?);
            Ok(true)
        }
        (Kind::List, _) => Err(wrong(value, "a list")),
        (Kind::Set, _) => Err(wrong(value, "a set")),
    }
}

/// A frame's slots for the rules of a ruleset, with all but the coordinates filled in.
pub(super) fn rule_slots(ruleset: &Ruleset) -> Vec<Value> {
    let mut slots = vec![Value::None; ruleset.definition().unit.slots.len()];
    slots[..ruleset.parameters().len()].clone_from_slice(ruleset.parameters());
    if let Some(slot) = ruleset.rules().own_slot {
        // A rule asks about the ruleset as it is written, also under misère play.
        slots[slot] = Value::Ruleset(ruleset.with_misere(false));
    }
    slots
}

/// Evaluates the constraints of one ruleset at many coordinates.
pub struct Constraints<'r> {
    ruleset: &'r Ruleset,
    rules: &'r ir::Game,
    /// Empty until it is first needed.
    slots: Vec<Value>,
}

impl<'r> Constraints<'r> {
    pub fn of(ruleset: &'r Ruleset) -> Constraints<'r> {
        Constraints { ruleset, rules: ruleset.rules(), slots: vec![] }
    }

    #[inline(always)]
    fn load(&mut self, coords: &[Value]) {
        if self.slots.is_empty() {
            self.slots = rule_slots(self.ruleset);
        }
        for (slot, coord) in self.slots[self.rules.parameters..].iter_mut().zip(coords) {
            match (slot, coord) {
                (Value::Int(old), Value::Int(new)) => *old = *new,
                (slot, _) => *slot = coord.clone(),
            }
        }
    }

    /// At the coordinates that are loaded.
    fn eval<T>(
        &mut self,
        host: &mut dyn Host,
        expr: &Expr,
        coords: &[Value],
        read: fn(Value) -> Result<T>,
    ) -> Result<T> {
        let ruleset = self.ruleset;
        let mut frame = Frame::with_slots(host, ruleset.definition(), std::mem::take(&mut self.slots));
        let result = nested(&mut frame, |frame| read(frame.eval(expr)?).map_err(|error| frame.locate(error, expr)));
        self.slots = frame.slots;
        result.map_err(|error| error.in_rule_at(|| ruleset.at(coords.iter().cloned()).brief()))
    }

    /// The bound of the clamp with this index, rounded down.
    #[inline]
    pub fn bound(&mut self, host: &mut dyn Host, index: usize, coords: &[Value]) -> Result<Value> {
        self.load(coords);
        if let Some(bound) = machine_integer(&self.rules.clamps[index].bound, &self.slots, self.ruleset.definition()) {
            return Ok(Value::Int(bound));
        }
        let floor = |bound: Value| if bound.is_integer() { Ok(bound) } else { number::floor(&bound) };
        self.eval(host, &self.rules.clamps[index].bound, coords, floor)
    }

    /// Whether the `require` with this index holds.
    pub fn meets(&mut self, host: &mut dyn Host, index: usize, coords: &[Value]) -> Result<bool> {
        self.holds(host, &self.rules.requires[index].condition, coords)
    }

    /// Any condition on the coordinates that stands in the rules.
    pub fn holds(&mut self, host: &mut dyn Host, condition: &Expr, coords: &[Value]) -> Result<bool> {
        self.load(coords);
        self.eval(host, condition, coords, |holds| holds.as_bool())
    }

    /// How play ends here, if the rules say so.
    pub fn ending(&mut self, host: &mut dyn Host, coords: &[Value]) -> Result<Option<ir::Ending>> {
        for (ending, condition) in &self.rules.endings {
            if self.holds(host, condition, coords)? {
                return Ok(Some(*ending));
            }
        }
        Ok(None)
    }

    /// The bound of a clamp, if the coordinates are above it.
    fn exceeded(&mut self, host: &mut dyn Host, index: usize, coords: &[Value]) -> Result<Option<Value>> {
        let (clamp, bound) = (&self.rules.clamps[index], self.bound(host, index, coords)?);
        match &coords[clamp.coordinate] {
            Value::Int(value) if let Value::Int(most) = bound => Ok((*value > most).then_some(bound)),
            value if value.is_number() => Ok((*value > bound).then_some(bound)),
            value => Err(value.is_not("a number to clamp").at(clamp.rule.span)),
        }
    }

    fn unmet(&mut self, host: &mut dyn Host, coords: &[Value]) -> Result<Option<&'r Quoted>> {
        for (index, require) in self.rules.requires.iter().enumerate() {
            if !self.meets(host, index, coords)? {
                return Ok(Some(&require.rule));
            }
        }
        Ok(None)
    }

    /// The first constraint that the coordinates break.
    #[inline]
    fn broken(&mut self, host: &mut dyn Host, coords: &[Value]) -> Result<Option<&'r Quoted>> {
        for (index, clamp) in self.rules.clamps.iter().enumerate() {
            self.load(coords);
            let bound = machine_integer(&clamp.bound, &self.slots, self.ruleset.definition());
            let is_above = match (&coords[clamp.coordinate], bound) {
                (Value::Int(value), Some(bound)) => *value > bound,
                _ => self.exceeded(host, index, coords)?.is_some(),
            };
            if is_above {
                return Ok(Some(&clamp.rule));
            }
        }
        self.unmet(host, coords)
    }

    /// Checks and converts the kinds of the coordinates. False if a natural is negative.
    pub fn conform(&self, host: &mut dyn Host, coords: &mut [Value]) -> Result<bool> {
        let mut pairs = self.rules.coordinates.iter().zip(coords);
        pairs.try_fold(true, |exists, (coordinate, value)| Ok(conform(host, coordinate, value)? && exists))
    }

    #[inline]
    pub fn admit(&mut self, host: &mut dyn Host, coords: &[Value]) -> Result<bool> {
        Ok(self.broken(host, coords)?.is_none())
    }

    /// Clamps the coordinates that a move reached. None if no position results; else whether a clamp applied.
    pub fn settle(&mut self, host: &mut dyn Host, coords: &mut [Value]) -> Result<Option<bool>> {
        let rules = self.rules;
        let mut clamped = false;
        loop {
            let mut changed = false;
            for (index, clamp) in rules.clamps.iter().enumerate() {
                match self.exceeded(host, index, coords)? {
                    Some(bound) if bound.is_negative() && rules.coordinates[clamp.coordinate].kind == Kind::Natural => {
                        return Ok(None);
                    }
                    Some(bound) => (coords[clamp.coordinate], changed) = (bound, true),
                    None => {}
                }
            }
            if !changed {
                return Ok(self.unmet(host, coords)?.is_none().then_some(clamped));
            }
            host.budget().tick()?;
            clamped = true;
        }
    }
}
