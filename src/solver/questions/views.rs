//! The `graph` and `table` questions.

use std::sync::Arc;

use super::best::best_moves;
use super::scoring::shown_score;
use super::summary::{Worth, worth_within};
use crate::algorithms::search::Verdict;
use crate::algorithms::table::Cell;
use crate::base::{Error, Map, Name, Result, words};
use crate::builtin::Builtin;
use crate::interp::{self, Arguments, Constraints, Host};
use crate::ir::Function;
use crate::solver::answers::{exported, leads, nimber_form, single_outcome, winner};
use crate::solver::passes::noted_prospects;
use crate::solver::positions::{Move, distinct_moves, is_impartial};
use crate::solver::state::Solver;
use crate::theory::Player;
use crate::value::Linked;
use crate::value::{
    Atom, Axis, Coords, Detail, Game, Graph, GraphMove, GraphNode, Record, Ruleset, Table, Term, Value,
};

/// Where the outcome of a cell came without its value, this many positions go into looking for one.
const POSITIONS_FOR_A_CELL: usize = 5_000_000;

pub fn graph(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let start = arguments[0].as_playable()?;
    let mut numbers: Map<Game, u32> = [(start.clone(), 0)].into_iter().collect();
    let (mut games, mut nodes, mut edges) = (vec![start], vec![], 0);
    let (is_puzzle, is_scoring) = (games[0].puzzle().is_some(), games[0].is_scoring());
    let is_partizan = !is_impartial(&games[0])
        || (!is_puzzle
            && matches!(
                worth_within(solver, &games[0], usize::MAX)?,
                Some(Worth::Value(_) | Worth::Score(Value::Tuple(_)))
            ));
    while let Some(game) = games.get(nodes.len()).cloned() {
        let (outcome, value) = match game.position().filter(|_| is_puzzle) {
            Some(position) => (
                None,
                Constraints::of(&position.ruleset)
                    .is_goal(solver, &position.coords)?
                    .then(|| Value::text("goal"))
                    .into(),
            ),
            None if is_scoring => {
                let leads = leads(solver, &game)?;
                (single_outcome(leads.each_ref().map(Verdict::of_lead)), shown_score(solver, &game, is_partizan)?)
            }
            None => (
                single_outcome(noted_prospects(solver, &game, None)?),
                shown_value(solver, &game, is_partizan, &mut { usize::MAX })?,
            ),
        };
        // Numbers and nimbers are known by their names, and their trees would crowd out the rest.
        let is_leaf = matches!(game.terms(), [Term { atom: Atom::Value(value), .. }]
            if !game.is_misere() && (value.as_number().is_some() || value.as_nimber().is_some()));
        let mut gains = vec![];
        let mut options_of = |player| {
            if is_leaf {
                return Ok(vec![]);
            }
            let number = |option: Game| {
                *numbers.entry(option.clone()).or_insert_with(|| {
                    games.push(option);
                    games.len() as u32 - 1
                })
            };
            let moves = distinct_moves(solver, &game, player)?;
            if game.has_gains() {
                let best = best_moves(solver, &game, player)?;
                let is_best = |made: &Move| best.iter().any(|its| its.is_like(made));
                gains.extend(moves.iter().map(|made| GraphMove { gain: made.gain.clone(), is_best: is_best(made) }));
            }
            let options: Vec<u32> = moves.into_iter().map(|made| made.option).map(number).collect();
            edges += options.len();
            Ok::<_, Error>(options)
        };
        let (options, right_options) =
            (options_of(Player::Left)?, is_partizan.then(|| options_of(Player::Right)).transpose()?);
        nodes.push(GraphNode { game, outcome, value, options, right_options, gains });
    }
    let fields = vec![("nodes", nodes.len().into()), ("edges", edges.into())];
    Ok(Record::value("graph", fields, Detail::Graph(Graph { nodes })))
}

pub fn table(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let (subject, spans) = (arguments[0].clone(), &arguments[1..]);
    if let Some((title, names)) = signature(&subject, spans.len()) {
        let axes = axes(solver, &title, names, spans)?;
        let cells = function_cells(solver, &subject, &axes, &mut vec![])?;
        return Ok(Value::Table(Arc::new(Table { subject, title, quantity: "value".into(), axes, cells })));
    }
    let ruleset = arguments[0].as_ruleset()?;
    let axes = axes(solver, &ruleset.signature(), ruleset.coordinate_names(), spans)?;
    let largest = |axis: &Axis| axis.ticks.iter().max().and_then(Value::small);
    solver.expect(ruleset, &axes.iter().map(largest).collect::<Vec<_>>());
    let mut allowed = POSITIONS_FOR_A_CELL;
    let cells = table_cells(solver, ruleset, &axes, &mut Coords::new(), &mut Constraints::of(ruleset), &mut allowed)?;
    if allowed == 0 {
        let limit = words::plural(POSITIONS_FOR_A_CELL, "position");
        solver.notes.insert(format!(
            "the table of {} shows outcomes where the limit of {limit} was reached before a value",
            ruleset.brief()
        ));
    }
    let quantity = if ruleset.rules().is_scoring { "score" } else { "value" }.into();
    Ok(Value::Table(Arc::new(Table { subject, title: ruleset.signature(), quantity, axes, cells })))
}

fn axes(solver: &mut Solver, title: &str, names: Vec<Name>, spans: &[Value]) -> Result<Vec<Axis>> {
    if spans.len() != names.len() {
        let wanted = words::plural(names.len(), "range");
        let message = format!("a table of `{title}` takes {wanted} or numbers, not {}", spans.len());
        return Err(Error::new(message).hint("for example: `table(Wythoff, 0..9, 0..9)`"));
    }
    let mut axes = vec![];
    for (name, span) in names.into_iter().zip(spans) {
        let ranges = matches!(span, Value::Range(_) | Value::List(_) | Value::Set(_));
        axes.push(Axis {
            name,
            ticks: if ranges { interp::to_vec(solver, span)? } else { vec![span.clone()] },
            ranges,
        });
    }
    solver.budget.reserve::<Value>(axes.iter().fold(1, |cells: usize, axis| cells.saturating_mul(axis.ticks.len())))?;
    Ok(axes)
}

/// How a function is headed, and the names of its parameters. A built-in one has as many as it is given.
fn signature(function: &Value, given: usize) -> Option<(String, Vec<Name>)> {
    let names =
        |owner: &Linked, its: &Function| its.parameters.iter().map(|&slot| owner.unit.slots[slot].clone()).collect();
    Some(match function {
        Value::Closure(closure) => (function.brief(), names(&closure.owner, &closure.function)),
        Value::Definition(linked) => (linked.heading(), names(linked, linked.function()?)),
        Value::Builtin(builtin) => {
            let names = Vec::from_iter(('a'..='z').take(given).map(|letter| Name::from(&*letter.to_string())));
            (format!("{}({})", builtin.name(), words::join(&names, ", ")), names)
        }
        _ => return None,
    })
}

fn function_cells(solver: &mut Solver, function: &Value, axes: &[Axis], chosen: &mut Vec<Value>) -> Result<Value> {
    let Some(axis) = axes.get(chosen.len()) else {
        solver.budget.tick()?;
        let arguments = Arguments { unnamed: chosen.iter().cloned().collect(), ..Arguments::default() };
        return interp::apply(solver, function, arguments).map_err(|error| {
            let settings = axes.iter().zip(&*chosen).map(|(axis, tick)| format!("{} = {}", axis.name, tick.brief()));
            error.note(format!("in the table at {}", words::join(settings, ", ")))
        });
    };
    let mut cells = Vec::with_capacity(axis.ticks.len());
    for tick in &axis.ticks {
        chosen.push(tick.clone());
        cells.push(function_cells(solver, function, axes, chosen)?);
        chosen.pop();
    }
    Ok(if axis.ranges { Value::list(cells) } else { cells.swap_remove(0) })
}

/// A value as a graph or table shows it: where the whole is partizan, even a nimber is a canonical form.
/// Once `allowed` positions have not been enough, it becomes 0, as play may have no end.
fn shown_value(solver: &mut Solver, game: &Game, is_partizan: bool, allowed: &mut usize) -> Result<Value> {
    let Some(worth) = worth_within(solver, game, *allowed)? else {
        *allowed = 0;
        return Ok(Value::None);
    };
    Ok(match worth {
        Worth::Grundy(size) if is_partizan => nimber_form(solver, &size).map(|form| exported(solver, form))?,
        worth => worth.value(),
    })
}

/// Where just one start is drawn, it is the pair of the winners when Left starts and when Right does.
fn shown_outcome(prospects: [Verdict; 2]) -> Value {
    let each = || Player::BOTH.map(|starter| Value::Outcome(winner(starter, prospects[starter as usize])));
    single_outcome(prospects).map_or_else(|| Value::tuple(each().into()), Value::Outcome)
}

/// The cells whose first coordinates are `coords`.
fn table_cells(
    solver: &mut Solver,
    ruleset: &Ruleset,
    axes: &[Axis],
    coords: &mut Coords,
    constraints: &mut Constraints,
    allowed: &mut usize,
) -> Result<Value> {
    let Some(axis) = axes.get(coords.len()) else {
        if ruleset.rules().is_scoring
            && let Some(cell) = coords.iter().map(Value::small).collect::<Option<Cell>>()
            && let Some(score) = solver.look_up(Builtin::Score, ruleset, &cell)
        {
            return Ok(score);
        }
        let mut position = ruleset.at(coords.iter().cloned());
        if !interp::exists(solver, constraints, &mut position.coords)? {
            return Ok(Value::None);
        }
        // A game without a value still has an outcome to show.
        let game = Value::from(ruleset.game_at(position.coords)).as_two_player()?;
        let rules = ruleset.rules();
        let names_a_winner = rules.has_sided_endings && rules.declares_a_result();
        return match if names_a_winner { Value::None } else { shown_value(solver, &game, rules.is_partizan, allowed)? }
        {
            Value::None => noted_prospects(solver, &game, None).map(shown_outcome),
            value => Ok(value),
        };
    };
    let mut cells = Vec::with_capacity(axis.ticks.len());
    for tick in &axis.ticks {
        solver.budget.tick()?;
        coords.push(tick.clone());
        cells.push(table_cells(solver, ruleset, axes, coords, constraints, allowed)?);
        coords.pop();
    }
    Ok(if axis.ranges { Value::list(cells) } else { cells.swap_remove(0) })
}
