//! The `graph` and `table` questions.

use std::sync::Arc;

use super::Solver;
use crate::base::{Error, Map, Result, words};
use crate::interp::{self, Constraints, Host};
use crate::session::Worth;
use crate::theory::Player;
use crate::value::{Axis, Coords, Detail, Game, Graph, GraphNode, Record, Ruleset, Table, Value};

/// Where the outcome of a cell came without its value, this many positions go into looking for one.
const POSITIONS_FOR_A_CELL: usize = 5_000_000;

impl Solver {
    pub(super) fn graph(&mut self, start: Game) -> Result<Value> {
        let mut numbers: Map<Game, u32> = [(start.clone(), 0)].into_iter().collect();
        let (mut games, mut nodes, mut edges) = (vec![start], vec![], 0);
        let is_puzzle = games[0].puzzle().is_some();
        let is_partizan = !self.is_impartial(&games[0])
            || (!is_puzzle && matches!(self.worth_within(&games[0], usize::MAX)?, Some(Worth::Value(_))));
        while let Some(game) = games.get(nodes.len()).cloned() {
            let (outcome, value) = match game.position().filter(|_| is_puzzle) {
                Some(position) => (None, self.is_goal(position)?.then(|| Value::text("goal")).into()),
                None => (Some(self.outcome(&game, None)?), self.entry(&game, is_partizan, &mut { usize::MAX })?),
            };
            let mut options_of = |player| {
                let number = |option: Game| {
                    *numbers.entry(option.clone()).or_insert_with(|| {
                        games.push(option);
                        games.len() as u32 - 1
                    })
                };
                let options: Vec<u32> = self.options(&game, player)?.into_iter().map(number).collect();
                edges += options.len();
                Ok::<_, Error>(options)
            };
            let (options, right_options) =
                (options_of(Player::Left)?, is_partizan.then(|| options_of(Player::Right)).transpose()?);
            nodes.push(GraphNode { game, outcome, value, options, right_options });
        }
        let fields = vec![("nodes", nodes.len().into()), ("edges", edges.into())];
        Ok(Record::value("graph", fields, Detail::Graph(Graph { nodes })))
    }

    pub(super) fn table(&mut self, ruleset: &Ruleset, spans: &[Value]) -> Result<Value> {
        if spans.len() != ruleset.arity() {
            let wanted = words::plural(ruleset.arity(), "range");
            let message =
                format!("a table of `{}` takes {wanted} or numbers, not {}", ruleset.signature(), spans.len());
            return Err(Error::new(message).hint("for example: `table(Wythoff, 0..9, 0..9)`"));
        }
        let mut axes = vec![];
        for (coordinate, span) in ruleset.rules().coordinates.iter().zip(spans) {
            let ranges = matches!(span, Value::Range(_) | Value::List(_) | Value::Set(_));
            let ticks = if ranges { interp::to_vec(self, span)? } else { vec![span.clone()] };
            axes.push(Axis { name: coordinate.name.clone(), ticks, ranges });
        }
        self.budget
            .reserve::<Value>(axes.iter().fold(1, |cells: usize, axis| cells.saturating_mul(axis.ticks.len())))?;
        let largest = |axis: &Axis| axis.ticks.iter().max().and_then(Value::small);
        self.expect(ruleset, &axes.iter().map(largest).collect::<Vec<_>>());
        let mut allowed = POSITIONS_FOR_A_CELL;
        let cells = self.cells(ruleset, &axes, &mut Coords::new(), &mut Constraints::of(ruleset), &mut allowed)?;
        if allowed == 0 {
            let limit = words::plural(POSITIONS_FOR_A_CELL, "position");
            self.notes.insert(format!(
                "the table of {} shows outcomes where the limit of {limit} was reached before a value",
                ruleset.brief()
            ));
        }
        Ok(Value::Table(Arc::new(Table { ruleset: ruleset.clone(), axes, cells })))
    }

    /// A value as a graph or table shows it: where the whole is partizan, even a nimber is a canonical form.
    /// Once `allowed` positions have not been enough, it becomes 0, as play may have no end.
    fn entry(&mut self, game: &Game, is_partizan: bool, allowed: &mut usize) -> Result<Value> {
        let Some(worth) = self.worth_within(game, *allowed)? else {
            *allowed = 0;
            return Ok(Value::None);
        };
        Ok(match worth {
            Worth::Grundy(size) if is_partizan => self.nimber(&size).map(|form| self.exported(form))?,
            worth => worth.value(),
        })
    }

    /// The cells whose first coordinates are `coords`.
    fn cells(
        &mut self,
        ruleset: &Ruleset,
        axes: &[Axis],
        coords: &mut Coords,
        constraints: &mut Constraints,
        allowed: &mut usize,
    ) -> Result<Value> {
        let Some(axis) = axes.get(coords.len()) else {
            let mut position = ruleset.at(coords.iter().cloned());
            let exists =
                constraints.conform(self, &mut position.coords)? && constraints.admit(self, &position.coords)?;
            if !exists {
                return Ok(Value::None);
            }
            // A game without a value still has an outcome to show.
            let game = Value::from(ruleset.game_at(position.coords)).as_contest()?;
            return match self.entry(&game, ruleset.rules().is_partizan, allowed)? {
                Value::None => self.outcome(&game, None).map(Value::Outcome),
                value => Ok(value),
            };
        };
        let mut cells = Vec::with_capacity(axis.ticks.len());
        for tick in &axis.ticks {
            self.budget.tick()?;
            coords.push(tick.clone());
            cells.push(self.cells(ruleset, axes, coords, constraints, allowed)?);
            coords.pop();
        }
        Ok(if axis.ranges { Value::list(cells) } else { cells.swap_remove(0) })
    }
}
