//! Runs the rules that move.

use smallvec::SmallVec;

use super::call::nested;
use super::constraints::{Constraints, conform, rule_slots};
use super::{Frame, Host, Values, arithmetic, index};
use crate::base::{Flow, Result, words};
use crate::ir::{Collection, Expr, ExprKind, Kind, Target, Update};
use crate::value::{Game, Ruleset, Value};

/// Where a move leads.
pub enum Reached<'a> {
    /// A sum of positions of the same ruleset, mostly just one: their coordinates, one position after another.
    Own(&'a [Value]),
    Game(&'a Game),
}

impl Reached<'_> {
    pub fn to_game(&self, ruleset: &Ruleset) -> Game {
        match self {
            Reached::Own(all) => {
                Game::sum(all.chunks(ruleset.arity()).map(|coords| ruleset.at(coords.iter().cloned()).into()))
            }
            Reached::Game(game) => (*game).clone(),
        }
    }
}

/// Visits the moves from a position in rule order, repeats included. `wanted` picks rules by their index.
pub fn moves(
    host: &mut dyn Host,
    ruleset: &Ruleset,
    coords: &[Value],
    wanted: &dyn Fn(usize) -> bool,
    visit: &mut dyn FnMut(&mut dyn Host, Reached) -> Result<Flow>,
) -> Result<Flow> {
    let rules = ruleset.rules();
    let mut frame = Frame::with_slots(host, ruleset.definition(), rule_slots(ruleset));
    frame.slots[rules.parameters..][..coords.len()].clone_from_slice(coords);
    let mut mover = Mover { ruleset, from: coords, to: vec![], constraints: Constraints::of(ruleset) };
    let in_rule = |error: crate::base::Error| error.in_rule_at(|| ruleset.at(coords.iter().cloned()).brief());
    nested(&mut frame, |frame| {
        for (_, rule) in rules.moves.iter().enumerate().filter(|(index, _)| wanted(*index)) {
            let flow = frame.run(&rule.steps, &mut |frame| match mover.reach(frame, &rule.target)? {
                Some(game) => visit(frame.host, Reached::Game(&game)),
                None if mover.settle(frame.host)? => visit(frame.host, Reached::Own(&mover.to)),
                None => Ok(Flow::Continue),
            });
            if flow.map_err(|error| in_rule(if error.ends_the_run() { error } else { error.at(rule.span) }))?
                == Flow::Stop
            {
                return Ok(Flow::Stop);
            }
        }
        Ok(Flow::Continue)
    })
}

struct Mover<'a> {
    ruleset: &'a Ruleset,
    from: &'a [Value],
    /// The new coordinates.
    to: Vec<Value>,
    constraints: Constraints<'a>,
}

impl Mover<'_> {
    /// Evaluates a target: to the game that it is, or else into `self.to`.
    fn reach(&mut self, frame: &mut Frame, target: &Target) -> Result<Option<Game>> {
        self.to.clear();
        match target {
            Target::Updates(updates) => self.update(frame, updates).map(|()| None),
            Target::Value(expr) => self.evaluate(frame, expr).map_err(|error| frame.locate(error, expr)),
        }
    }

    fn evaluate(&mut self, frame: &mut Frame, target: &Expr) -> Result<Option<Game>> {
        let (rules, arity) = (self.ruleset.rules(), self.from.len());
        let spreads = |count: usize| rules.is_heap_game() || (count == arity && arity > 1);
        if let ExprKind::Collection(Collection::Tuple, items) = &target.kind
            && spreads(items.len())
        {
            for item in items {
                self.to.push(frame.eval(item)?);
            }
            return Ok(None);
        }
        match frame.eval(target)? {
            Value::Game(game) => return Ok(Some(game)),
            Value::Tuple(items) | Value::List(items) if spreads(items.len()) => self.to.extend_from_slice(&items),
            value if arity == 1 => self.to.push(value),
            value => {
                let hint =
                    format!("give every coordinate of `{}`, or update some: `move x -= 1`", self.ruleset.signature());
                return Err(value.is_not(&format!("a tuple of {}", words::plural(arity, "coordinate"))).hint(hint));
            }
        }
        Ok(None)
    }

    fn update(&mut self, frame: &mut Frame, updates: &[Update]) -> Result<()> {
        self.to.extend_from_slice(self.from);
        let mut done: SmallVec<[(&Update, Vec<Values>); 4]> = SmallVec::new();
        for update in updates {
            let path = update.indices.iter().map(|indices| frame.eval_all(indices)).collect::<Result<Vec<_>>>()?;
            let value = frame.eval(&update.value)?;
            let overlaps = |other: &[Values]| other.iter().zip(&path).all(|(a, b)| a == b);
            if let Some((earlier, _)) = done.iter().find(|(earlier, its_path)| {
                earlier.coordinate == update.coordinate && !earlier.adds_up_with(update) && overlaps(its_path)
            }) {
                return Err(earlier.conflict_with(update));
            }
            let place = &mut self.to[update.coordinate];
            let mut change = |old| match update.operator {
                Some(operator) => arithmetic::apply(frame.host, operator, old, &value),
                None => Ok(value.clone()),
            };
            *place = index::update(std::mem::take(place), &path, &mut change).map_err(|error| error.at(update.span))?;
            done.push((update, path));
        }
        Ok(())
    }

    /// Checks and clamps the new coordinates. False if the move is not offered.
    fn settle(&mut self, host: &mut dyn Host) -> Result<bool> {
        let rules = self.ruleset.rules();
        let mut exists = true;
        for (coordinate, value) in rules.coordinates.iter().cycle().zip(&mut self.to) {
            if matches!((coordinate.kind, &*value), (Kind::Natural | Kind::Int, Value::Game(_))) {
                return Err(value
                    .is_not("a number")
                    .hint("positions make a target by adding up: `move self(a) + self(b)`"));
            }
            exists &= conform(host, coordinate, value)?;
        }
        if !exists || !rules.has_constraints() {
            return Ok(exists);
        }
        let mut clamped = false;
        for coords in self.to.chunks_mut(self.from.len()) {
            match self.constraints.settle(host, coords)? {
                Some(changed) => clamped |= changed,
                None => return Ok(false),
            }
        }
        Ok(!(clamped && self.to == self.from))
    }
}
