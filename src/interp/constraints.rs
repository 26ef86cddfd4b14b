//! Evaluates `clamp`, `require`, endings and goals: which positions exist, and where a move lands.

use super::machine::machine_integer;
use super::recursion::nested_rule;
use super::rule_frame::{rule_slots, set_mover};
use super::{Frame, Host};
use crate::base::{Error, Result};
use crate::ir::{self, Arrival, Expr, Kind, Player, Quoted};
use crate::value::{Ruleset, Value, number};

/// Evaluates the constraints of one ruleset at many coordinates.
pub struct Constraints<'r> {
    ruleset: &'r Ruleset,
    pub(super) rules: &'r ir::Game,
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
        let result =
            nested_rule(&mut frame, |frame| read(frame.eval(expr)?).map_err(|error| frame.locate(error, expr)));
        self.slots = frame.slots;
        result.map_err(|error| error.in_rule_at(|| ruleset.at(coords.iter().cloned()).brief()))
    }

    /// [`ir::Game::bound`], rounded down.
    #[inline]
    pub fn bound(&mut self, host: &mut dyn Host, index: usize, coords: &[Value]) -> Result<Value> {
        self.load(coords);
        let bound = self.rules.bound(index);
        if let Some(bound) = machine_integer(bound, &self.slots, self.ruleset.definition()) {
            return Ok(Value::Int(bound));
        }
        let floor = |bound: Value| if bound.is_integer() { Ok(bound) } else { number::floor(&bound) };
        self.eval(host, bound, coords, floor)
    }

    /// Whether the `require` with this index holds.
    pub fn meets(&mut self, host: &mut dyn Host, index: usize, coords: &[Value]) -> Result<bool> {
        self.holds(host, &self.rules.requires[index].condition, coords)
    }

    /// Any condition on the coordinates that stands in the rules.
    fn holds(&mut self, host: &mut dyn Host, condition: &Expr, coords: &[Value]) -> Result<bool> {
        self.load(coords);
        self.eval(host, condition, coords, |holds| holds.as_bool())
    }

    pub fn is_goal(&mut self, host: &mut dyn Host, coords: &[Value]) -> Result<bool> {
        self.rules.goals.iter().try_fold(false, |is_met, goal| Ok(is_met || self.holds(host, goal, coords)?))
    }

    /// How play ends here with this player to move, if the rules say so.
    pub fn ending(&mut self, host: &mut dyn Host, coords: &[Value], mover: Player) -> Result<Option<ir::Ending>> {
        if self.rules.has_sided_endings {
            self.load(coords);
            set_mover(&mut self.slots, self.rules, mover);
        }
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

    /// The first constraint that the coordinates break.
    #[inline]
    pub(super) fn broken(&mut self, host: &mut dyn Host, coords: &[Value]) -> Result<Option<&'r Quoted>> {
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
        for (index, require) in self.rules.requires.iter().enumerate() {
            if !self.meets(host, index, coords)? {
                return Ok(Some(&require.rule));
            }
        }
        Ok(None)
    }

    #[inline]
    pub fn admit(&mut self, host: &mut dyn Host, coords: &[Value]) -> Result<bool> {
        Ok(self.broken(host, coords)?.is_none())
    }

    /// Clamps the coordinates that a move reached. None if no position results; else whether a clamp applied.
    pub fn settle(&mut self, host: &mut dyn Host, coords: &mut [Value]) -> Result<Option<bool>> {
        let rules = self.rules;
        match (Values { constraints: self, host, coords }).land(rules.clamps.len(), rules.requires.len()) {
            Ok(is_clamped) => Ok(Some(is_clamped)),
            Err(stop) => stop.map_or(Ok(None), Err),
        }
    }
}

struct Values<'a, 'r> {
    constraints: &'a mut Constraints<'r>,
    host: &'a mut dyn Host,
    coords: &'a mut [Value],
}

impl Arrival for Values<'_, '_> {
    /// None if there is no position.
    type Stop = Option<Error>;

    fn clamp(&mut self, index: usize) -> std::result::Result<bool, Self::Stop> {
        let Some(bound) = self.constraints.exceeded(self.host, index, self.coords)? else { return Ok(false) };
        let (rules, coordinate) = (self.constraints.rules, self.constraints.rules.clamps[index].coordinate);
        if bound.is_negative() && rules.coordinates[coordinate].kind == Kind::Natural {
            return Err(None);
        }
        self.coords[coordinate] = bound;
        self.host.budget().tick()?;
        Ok(true)
    }

    fn require(&mut self, index: usize) -> std::result::Result<(), Self::Stop> {
        self.constraints.meets(self.host, index, self.coords)?.then_some(()).ok_or(None)
    }
}
